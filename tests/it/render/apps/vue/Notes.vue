<script setup>
const visits = (localStorage.visits = Number(localStorage.visits ?? 0) + 1);
</script>

<template>
  <main>
    <h1>Keeping a sourdough starter</h1>
    <p>A starter is flour and water in which wild yeast has settled, and it lives for as long as somebody feeds it.</p>
    <p>Kept on the counter it wants fresh flour every day, while in the fridge it is content with one meal a week.</p>
    <p>It is ready for baking when it has doubled in size. This is your visit number {{ visits }} to these notes.</p>
  </main>
</template>

<style scoped>
main { max-width: 40em; }
</style>
