// @ts-check
// The writing surface: a real text area, so that undo, spelling and input methods are the browser's own, over a
// mirror of its text that shows headings and terms. The mirror's styles never change a letter's width.

/** @typedef {[start: number, end: number, term: number, overused: boolean]} Mark */

export class Surface {
  /** @type {Mark[]} */
  #marks = [];
  /** What each line of the mirror was drawn from. @type {string[]} */
  #drawn = [];
  #text = "";

  /** @param {HTMLTextAreaElement} area @param {HTMLElement} mirror */
  constructor(area, mirror) {
    this.area = area;
    this.mirror = mirror;
    area.addEventListener("input", () => this.#follow());
    this.#follow();
  }

  /** @param {Mark[]} marks In order, for the text as it is now. */
  highlight(marks) {
    this.#marks = marks;
    this.#draw();
  }

  /** Replaces a range as typing would, so that it can be undone. @param {string} text */
  insert(text, start = this.area.selectionStart, end = this.area.selectionEnd) {
    this.area.focus({ preventScroll: true });
    this.area.setSelectionRange(start, end);
    document.execCommand(text ? "insertText" : "delete", false, text);
  }

  /** @param {string} text */
  replaceAll(text) {
    this.insert(text, 0, this.area.value.length);
    this.area.setSelectionRange(0, 0);
  }

  /** Adds a block after the one that holds the caret. @param {string} block */
  insertBlock(block) {
    const text = this.area.value;
    const gap = text.indexOf("\n\n", Math.max(0, this.area.selectionEnd - 1));
    const start = text.slice(0, gap < 0 ? undefined : gap).trimEnd().length;
    this.insert(`${start ? "\n\n" : ""}${block}\n\n`, start, gap < 0 ? text.length : start);
    this.#reveal(this.area.selectionEnd);
  }

  /** Starts the selected lines with `prefix`, or takes it off if they have it. @param {string} prefix */
  togglePrefix(prefix) {
    const { value, selectionStart, selectionEnd } = this.area;
    const start = value.slice(0, selectionStart).lastIndexOf("\n") + 1;
    const end = `${value}\n`.indexOf("\n", Math.max(selectionStart, selectionEnd - 1));
    const lines = value.slice(start, end).split("\n");
    const added = lines[0].startsWith(prefix) ? "" : prefix;
    const change = (/** @type {string} */ line) =>
      line || lines.length === 1 ? added + line.replace(/^(#{1,6}|[-*>]|\d+\.) /, "") : line;
    this.insert(lines.map(change).join("\n"), start, end);
  }

  /** Puts signs around the selection, or takes them off. @param {string} before @param {string} after */
  toggleWrap(before, after) {
    const { value, selectionStart, selectionEnd } = this.area;
    const chosen = value.slice(selectionStart, selectionEnd).trim();
    const start = value.indexOf(chosen, selectionStart);
    const end = start + chosen.length;
    const wrapped = value.slice(0, start).endsWith(before) && value.startsWith(after, end);
    if (wrapped) this.insert(chosen, start - before.length, end + after.length);
    else this.insert(before + chosen + after, start, end);
    const moved = wrapped ? -before.length : before.length;
    this.area.setSelectionRange(start + moved, end + moved);
  }

  /** Selects a term's next use after the caret. @param {number} term */
  selectNext(term) {
    const uses = this.#marks.filter((mark) => mark[2] === term);
    const next = uses.find(([start]) => start >= this.area.selectionEnd) ?? uses[0];
    if (!next) return;
    this.area.focus({ preventScroll: true });
    this.area.setSelectionRange(next[0], next[1]);
    this.#reveal(next[0]);
  }

  /** @param {number} place */
  #reveal(place) {
    const line = this.area.value.slice(0, place).split("\n").length - 1;
    this.mirror.children[line]?.scrollIntoView({ block: "center" });
  }

  /** Moves the marks with an edit, so that they do not flicker while the new ones are on their way. */
  #follow() {
    const [was, now] = [this.#text, this.area.value];
    const head = sameAtStart(was, now);
    const editEnd = was.length - sameAtEnd(was, now, head);
    const moved = now.length - was.length;
    this.#marks = this.#marks
      .filter(([start, end]) => end <= head || start >= editEnd)
      .map(([start, end, ...rest]) => (end <= head ? [start, end, ...rest] : [start + moved, end + moved, ...rest]));
    this.#text = now;
    this.#draw();
  }

  /** Redraws the lines that differ. */
  #draw() {
    const mirrored = this.#text.length <= Number(this.mirror.dataset.longest);
    this.mirror.hidden = !mirrored;
    const lines = mirrored ? splitLines(this.#text, this.#marks) : [];
    const wanted = lines.map(({ text, marks }) => `${text}\n${marks}`);
    const head = sameAtStart(this.#drawn, wanted);
    const tail = sameAtEnd(this.#drawn, wanted, head);
    const old = [...this.mirror.children];
    const fresh = document.createDocumentFragment();
    for (const line of lines.slice(head, lines.length - tail)) fresh.append(drawLine(line));
    for (const line of old.slice(head, old.length - tail)) line.remove();
    this.mirror.insertBefore(fresh, old[old.length - tail] ?? null);
    this.#drawn = wanted;
  }
}

/** @typedef {{text: string, marks: Mark[]}} Line */

/** @param {string} whole @param {Mark[]} marks @returns {Line[]} */
function splitLines(whole, marks) {
  let offset = 0;
  let next = 0;
  return whole.split("\n").map((text) => {
    /** @type {Mark[]} */
    const own = [];
    for (; next < marks.length && marks[next][0] < offset + text.length; next++) {
      const [start, end, term, overused] = marks[next];
      own.push([Math.max(0, start - offset), end - offset, term, overused]);
    }
    offset += text.length + 1;
    return { text, marks: own };
  });
}

/** @param {Line} line */
function drawLine({ text, marks }) {
  const line = document.createElement("div");
  if (/^#{1,6} /.test(text)) line.className = "heading";
  let at = 0;
  for (const [start, end, , overused] of marks) {
    const mark = document.createElement("mark");
    mark.textContent = text.slice(start, end);
    mark.classList.toggle("overused", overused);
    line.append(...withSigns(text.slice(at, start), at === 0), mark);
    at = end;
  }
  line.append(...withSigns(text.slice(at), at === 0));
  return line;
}

/** Text with Markdown's signs set apart, to be dimmed. @param {string} text @param {boolean} startsLine */
function withSigns(text, startsLine) {
  const signs = startsLine ? /(^\s*(?:#{1,6}|[-*>]|\d+\.) |\*\*|\[|\]\([^)\s]*\))/ : /(\*\*|\[|\]\([^)\s]*\))/;
  return text.split(signs).map((part, index) => {
    if (index % 2 === 0) return part;
    return Object.assign(document.createElement("span"), { textContent: part });
  });
}

/** @param {ArrayLike<string>} a @param {ArrayLike<string>} b */
function sameAtStart(a, b) {
  let count = 0;
  while (count < Math.min(a.length, b.length) && a[count] === b[count]) count++;
  return count;
}

/** @param {ArrayLike<string>} a @param {ArrayLike<string>} b @param {number} head What is already matched. */
function sameAtEnd(a, b, head) {
  let count = 0;
  while (count < Math.min(a.length, b.length) - head && a[a.length - 1 - count] === b[b.length - 1 - count]) count++;
  return count;
}
