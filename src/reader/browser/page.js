// What wellread asks of a page. Web components keep their text in shadow trees, which `outerHTML` leaves out.
{
  children(node) {
    const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    return slotted.length ? slotted : (node.shadowRoot ?? node).childNodes;
  },

  isCode(node) {
    return node instanceof HTMLStyleElement || (node instanceof HTMLScriptElement && !node.type.includes("ld+json"));
  },

  // Visits the nodes in the order shown, handing each what `visit` returned for its parent.
  walk(visit, start) {
    const stack = [[document.documentElement, start]];
    while (stack.length) {
      const [node, above] = stack.pop();
      // With scripts running, a <noscript> is never shown.
      if (!node || node.localName === "noscript") continue;
      const made = visit(node, above);
      if (this.isCode(node)) continue;
      for (const child of [...this.children(node)].reverse()) stack.push([child, made]);
    }
  },

  // The length alone, so that a clock or a carousel soon stops being news.
  measure() {
    let length = 0;
    this.walk((node) => (length += node instanceof Text ? node.length : 0));
    return `${document.readyState} ${length}`;
  },

  html(limit) {
    // Copies in a document without a window run nothing and load nothing.
    const inert = document.implementation.createHTMLDocument();
    const holder = inert.createElement("div");
    this.walk((node, parent) => parent.appendChild(inert.importNode(node)), holder);
    // Half of a surrogate pair would not survive as JSON.
    return `<!doctype html>${holder.innerHTML}`.slice(0, limit).toWellFormed();
  },
}
