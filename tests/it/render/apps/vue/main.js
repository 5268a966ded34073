import { createApp } from "vue";
import { RouterView, createRouter, createWebHistory } from "vue-router";

const routes = [
  { path: "/", redirect: "/notes" },
  { path: "/notes", component: () => import("./Notes.vue") },
];

createApp(RouterView).use(createRouter({ history: createWebHistory(), routes })).mount("#root");
