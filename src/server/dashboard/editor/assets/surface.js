// @ts-check
// The writing surface: a real text area, so that undo, spelling and input methods are the browser's own.

import { Mirror } from "./mirror.js";

const FEW_LINES = 8;

export class Surface {
  /** @param {HTMLTextAreaElement} area @param {HTMLElement} behind */
  constructor(area, behind) {
    this.area = area;
    this.mirror = new Mirror(behind);
    this.mirror.follow(area.value);
    area.addEventListener("input", () => this.mirror.follow(area.value));
    area.addEventListener("beforeinput", (event) => this.#continueList(event));
  }

  /** Replaces a range as typing would, so that it can be undone. @param {string} typed */
  insert(typed, start = this.area.selectionStart, end = this.area.selectionEnd) {
    const text = typed.replace(/\r\n?/g, "\n");
    const wanted = this.area.value.slice(0, start) + text + this.area.value.slice(end);
    if (wanted === this.area.value) return;
    this.area.focus({ preventScroll: true });
    this.area.setSelectionRange(start, end);
    // Chromium's insertText lays the page out again for each line, which takes seconds for an article.
    const isLong = text.split("\n").length > FEW_LINES;
    const isDone =
      isLong && document.execCommand("insertHTML", false, text.replaceAll("&", "&amp;").replaceAll("<", "&lt;"));
    if (!isDone) document.execCommand(text ? "insertText" : "delete", false, text);
    // These commands differ between browsers, and the text matters more than its undoing.
    if (this.area.value !== wanted) {
      this.area.value = wanted;
      this.area.dispatchEvent(new Event("input"));
    }
    this.area.setSelectionRange(start + text.length, start + text.length);
  }

  /** @param {string} text */
  replaceAll(text) {
    this.insert(text, 0, this.area.value.length);
    this.area.setSelectionRange(0, 0);
  }

  /** Adds a block at the end of the section that holds the caret. @param {string} block */
  insertBlock(block) {
    const { value, selectionEnd } = this.area;
    const toHeading = value.slice(selectionEnd).search(/\n#{1,6} /);
    const end = toHeading < 0 ? value.length : selectionEnd + toHeading + 1;
    const start = value.slice(0, end).trimEnd().length;
    const added = `${start ? "\n\n" : ""}${block}\n\n`;
    this.insert(toHeading < 0 ? added : `${added}\n\n`, start, end);
    this.#select(start + added.length, start + added.length);
  }

  /** Enter in a list starts the next item, or ends the list at an empty one. @param {InputEvent} event */
  #continueList(event) {
    const { value, selectionStart: caret, selectionEnd } = this.area;
    if (event.inputType !== "insertLineBreak" || caret !== selectionEnd) return;
    const start = value.slice(0, caret).lastIndexOf("\n") + 1;
    const item = /^( *)(?:([-*])|(\d+)\.) /.exec(value.slice(start, caret));
    if (!item) return;
    event.preventDefault();
    const [marker, indent, bullet, number] = item;
    const isEmpty = start + marker.length === caret && (value[caret] ?? "\n") === "\n";
    if (isEmpty) this.insert("\n", start, caret);
    else this.insert(`\n${indent}${bullet ?? `${Number(number) + 1}.`} `);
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
    const uses = this.mirror.marks.filter((mark) => mark[2] === term);
    const next = uses.find(([start]) => start >= this.area.selectionEnd) ?? uses[0];
    if (next) this.#select(next[0], next[1]);
  }

  /** @param {number} start @param {number} end */
  #select(start, end) {
    this.area.focus({ preventScroll: true });
    this.area.setSelectionRange(start, end);
    const line = this.area.value.slice(0, start).split("\n").length - 1;
    this.mirror.element.children[line]?.scrollIntoView({ block: "center" });
  }
}
