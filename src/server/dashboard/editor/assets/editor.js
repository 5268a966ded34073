// @ts-check
// Joins the writing surface, the panel and the saving of the draft.

import { rove, tabs, update } from "./panel.js";
import { markdownOf } from "./paste.js";
import { Saver } from "./saving.js";
import { Repeater, post, postInTurn } from "./server.js";
import { Surface } from "./surface.js";

const SCORE_DELAY = 200;
const STATES = { saved: "Saved", saving: "Saving…", unsaved: "Not saved", conflict: "Not saved" };
/** @type {Record<string, string>} */
const SHORTCUTS = { b: "bold", i: "italic", k: "link" };

const element = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const editor = element("editor");
const area = /** @type {HTMLTextAreaElement} */ (element("draft"));
const { url = "", revision = "", fileName = "", maxBytes = "" } = editor.dataset;

/** What is wrong at the moment, by what went wrong. @type {Record<string, string>} */
const problems = {};

/** @param {"save" | "score" | "action"} kind @param {string} sentence */
function complain(kind, sentence) {
  problems[kind] = sentence;
  const shown = problems.action || problems.save || problems.score || "";
  if (element("problem").textContent !== shown) element("problem").textContent = shown;
}

const saver = new Saver(area, `${url}/draft`, revision, (state, problem) => {
  element("saving").textContent = STATES[state];
  element("saving").dataset.state = state;
  element("conflict").hidden = state !== "conflict";
  if (state !== "saving") complain("save", problem);
});
const surface = new Surface(area, element("mirror"));
const scores = new Repeater(score, SCORE_DELAY, (error) =>
  complain("score", `The score is not current. ${error.message}`),
);
/** The latest change to the comparison. */
let choosing = Promise.resolve();

async function score() {
  const [text, chosen] = [area.value, choosing];
  await chosen;
  const { panel, marks } = await post(`${url}/score`, { text });
  if (chosen !== choosing) return;
  update(panel);
  editor.ariaBusy = "false";
  if (text === area.value) surface.mirror.highlight(marks);
  complain("score", "");
}

/** Changes what the draft is compared with. @param {object} change */
function choose(change) {
  editor.ariaBusy = "true";
  complain("action", "");
  choosing = postInTurn(`${url}/choices`, change).catch((error) => complain("action", error.message));
  scores.request(0);
}

/** @param {File} file */
async function open(file) {
  if (file.size > Number(maxBytes))
    throw new Error(`${file.name} is too large for a draft: open one article at a time.`);
  // Unlike `file.text()`, a reader follows a byte order mark.
  const reader = new FileReader();
  await new Promise((resolve, reject) => {
    Object.assign(reader, { onload: resolve, onerror: () => reject(reader.error) }).readAsText(file);
  });
  const text = String(reader.result);
  if (/[\0\uFFFD]/.test(text)) {
    throw new Error(`${file.name} is not UTF-8 text. Save it as UTF-8, or copy its content and paste it here.`);
  }
  surface.replaceAll((/\.html?$/i.test(file.name) && markdownOf(text)) || text);
}

async function copy() {
  if (!navigator.clipboard) throw new Error("Browsers allow copying only over HTTPS. Download the draft instead.");
  const text = area.value;
  const html = post(`${url}/html`, { text }).then((reply) => new Blob([reply.html], { type: "text/html" }));
  const plain = new Blob([text], { type: "text/plain" });
  await navigator.clipboard.write([new ClipboardItem({ "text/html": html, "text/plain": plain })]);
  element("done").textContent = "Copied with its formatting";
  setTimeout(() => (element("done").textContent = ""), 2500);
}

function download() {
  const href = URL.createObjectURL(new Blob([area.value], { type: "text/markdown" }));
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** On a phone the panel is a sheet over the draft. @param {boolean} opened */
function showSheet(opened) {
  element("sheet").ariaExpanded = String(opened);
}

/** What each button's `data-action` does with its `value`. @type {Record<string, (value: string) => unknown>} */
const actions = {
  prefix: (prefix) => surface.togglePrefix(prefix),
  bold: () => surface.toggleWrap("**", "**"),
  italic: () => surface.toggleWrap("_", "_"),
  link: () => {
    surface.toggleWrap("[", "](https://)");
    const end = area.selectionEnd + "](https://".length;
    if (area.value.startsWith("](https://", area.selectionEnd)) area.setSelectionRange(end - "https://".length, end);
  },
  begin: (text) => surface.replaceAll(text),
  insert: (block) => surface.insertBlock(block),
  find: (term) => surface.selectNext(Number(term)),
  hide: (term) => choose({ hide: term }),
  show: (term) => choose({ show: term }),
  reset: () => choose({ reset: null }),
  highlight: () => (element("highlight").ariaPressed = String(element("highlight").ariaPressed !== "true")),
  sheet: () => showSheet(element("sheet").ariaExpanded !== "true"),
  open: () => element("file").click(),
  mine: () => {
    saver.settle();
    area.focus();
  },
  theirs: () => surface.replaceAll(saver.settle()),
  copy,
  download,
};

/** @param {() => unknown} action */
async function attempt(action) {
  complain("action", "");
  try {
    await action();
  } catch (error) {
    complain("action", /** @type {Error} */ (error).message);
  }
}

editor.addEventListener("click", ({ target }) => {
  const button = target instanceof Element ? target.closest("button") : null;
  const action = actions[button?.dataset.action ?? ""];
  if (button && action) attempt(() => action(button.value));
});

editor.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement)) return;
  const file = target.files?.[0];
  if (file) attempt(() => open(file).finally(() => (target.value = "")));
  if (target.name === "page") choose({ [target.checked ? "include" : "exclude"]: Number(target.value) });
  if (target.name === "intent") choose({ intent: target.value || null });
});

editor.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && element("sheet").ariaExpanded === "true") {
    showSheet(false);
    element("sheet").focus();
  }
  if (!(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey) return;
  const action = event.target === area && actions[SHORTCUTS[event.key]];
  // Saving needs no key, but habit presses one, and the browser would offer to save the page.
  if (action || event.key === "s") event.preventDefault();
  if (action) action("");
});

area.addEventListener("input", () => {
  complain("action", "");
  scores.request();
});
area.addEventListener("focus", () => showSheet(false));
area.addEventListener("paste", (event) => {
  const markdown = markdownOf(event.clipboardData?.getData("text/html") ?? "");
  if (!markdown) return;
  event.preventDefault();
  const midLine = /[^\n]$/.test(area.value.slice(Math.max(0, area.selectionStart - 1), area.selectionStart));
  surface.insert(midLine && /^(#{1,6}|-|1\.|\|) /.test(markdown) ? `\n\n${markdown}` : markdown);
});

tabs(element("tabs"));
rove(element("formats"));
scores.request(0);
