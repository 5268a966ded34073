// @ts-check
// A copy of the draft behind its text area, which shows headings and terms. Its styles never change a letter's width.

/** @typedef {[start: number, end: number, term: number | null, overused: boolean]} Mark */

/** Where they overlap, the later one wins. @type {[style: string, pattern: RegExp][]} */
const STYLES = [
  ["bold", /\*\*[^*]+\*\*/g],
  ["link", /\[[^[\]]*\]\(/g],
  ["sign", /^\s*(#{1,6}|[-*>]|\d+\.) |\*\*|\[(?=[^[\]]*\]\()|\]\([^()\s]*\)/g],
];

export class Mirror {
  /** @type {Mark[]} */
  marks = [];
  /** What each line was drawn from. @type {string[]} */
  #drawn = [];
  #text = "";

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
  }

  /** @param {Mark[]} marks In order, for the text as it is now. */
  highlight(marks) {
    this.marks = marks;
    this.#draw();
  }

  /** Takes in an edit. The marks move with it, so that they do not flicker until new ones come. @param {string} now */
  follow(now) {
    const was = this.#text;
    const head = sameAtStart(was, now);
    const editEnd = was.length - sameAtEnd(was, now, head);
    const moved = now.length - was.length;
    this.marks = this.marks
      .filter(([start, end]) => end <= head || start >= editEnd)
      .map(([start, end, ...rest]) => (end <= head ? [start, end, ...rest] : [start + moved, end + moved, ...rest]));
    this.#text = now;
    this.#draw();
  }

  /** Redraws the lines that differ. */
  #draw() {
    this.element.hidden = this.#text.length > Number(this.element.dataset.longest);
    const lines = this.element.hidden ? [] : splitLines(this.#text, this.marks);
    const wanted = lines.map(({ text, marks }) => `${text}\n${marks}`);
    const head = sameAtStart(this.#drawn, wanted);
    const tail = sameAtEnd(this.#drawn, wanted, head);
    const old = [...this.element.children];
    const fresh = document.createDocumentFragment();
    for (const line of lines.slice(head, lines.length - tail)) fresh.append(drawLine(line));
    for (const line of old.slice(head, old.length - tail)) line.remove();
    this.element.insertBefore(fresh, old[old.length - tail] ?? null);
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
  const styles = Array(text.length).fill("");
  for (const [style, pattern] of STYLES) {
    for (const { index, 0: found } of text.matchAll(pattern)) styles.fill(style, index, index + found.length);
  }
  /** The text from `start` to `end`, in runs of one style. @param {number} start @param {number} end */
  const runs = (start, end) => {
    const nodes = document.createDocumentFragment();
    for (let at = start + 1; at <= end; at++) {
      if (at < end && styles[at] === styles[start]) continue;
      const textContent = text.slice(start, at);
      nodes.append(
        styles[start]
          ? Object.assign(document.createElement("span"), { className: styles[start], textContent })
          : textContent,
      );
      start = at;
    }
    return nodes;
  };

  const line = document.createElement("div");
  if (/^#{1,6} /.test(text)) line.className = "title";
  let at = 0;
  for (const [start, end, , overused] of marks) {
    const mark = document.createElement("mark");
    mark.classList.toggle("overused", overused);
    mark.append(runs(start, end));
    line.append(runs(at, start), mark);
    at = end;
  }
  line.append(runs(at, text.length));
  return line;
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
