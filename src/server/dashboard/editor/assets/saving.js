// @ts-check
// Keeps the draft. Every change is in this browser's storage at once, and leaves it once the server has it.

import { Repeater, postInTurn } from "./server.js";

const SAVE_DELAY = 800;

/** @typedef {{text: string, revision: string}} Version */
/** @typedef {"saved" | "saving" | "unsaved" | "conflict"} State */

export class Saver {
  /** What the server is known to have. @type {Version} */
  #saved;
  /** The last text sent, which the server may have although its reply never came. @type {string | undefined} */
  #sent;
  /** What was saved elsewhere, until the writer chooses. @type {Version | undefined} */
  #other;
  #keptHere = true;

  /**
   * Puts back in `area` whatever this browser holds that never reached the server.
   * @param {HTMLTextAreaElement} area
   * @param {string} url
   * @param {string} revision
   * @param {(state: State, message: string) => void} show
   */
  constructor(area, url, revision, show) {
    this.area = area;
    this.url = url;
    this.show = show;
    this.#saved = { text: area.value, revision };
    this.saves = new Repeater(
      () => this.#save(),
      SAVE_DELAY,
      (error) =>
        show(
          "unsaved",
          `${error.message} ${this.#keptHere ? "The draft is kept in this browser." : "Download the draft to keep it."}`,
        ),
    );
    this.#restore();
    area.addEventListener("input", () => this.#changed());
    // Tabs share the storage, so another may have cleared this one's copy.
    addEventListener("pagehide", () => area.value === this.#saved.text || this.#keep());
    addEventListener("beforeunload", (event) => {
      if (!this.#keptHere && area.value !== this.#saved.text) event.preventDefault();
    });
  }

  /** Ends a conflict; the next save replaces the other version. @returns {string} The other version's text. */
  settle() {
    this.#saved = this.#other ?? this.#saved;
    this.#other = undefined;
    this.#changed();
    return this.#saved.text;
  }

  #restore() {
    const kept = this.#withStorage((storage) => JSON.parse(storage.getItem(this.url) ?? "null"));
    if (!kept || kept.text === this.#saved.text) return this.#keep();
    this.area.value = kept.text;
    if (kept.revision !== this.#saved.revision && kept.sent !== this.#saved.text) {
      this.#other = this.#saved;
      this.#saved = { text: this.#other.text, revision: kept.revision };
    }
    this.#changed();
  }

  #changed() {
    this.#keep();
    if (this.#other) return this.show("conflict", "");
    this.show("saving", "");
    this.saves.request();
  }

  async #save() {
    const text = this.area.value;
    const earlier = this.#sent;
    if (this.#other) return;
    if (text !== this.#saved.text || earlier !== undefined) {
      this.#sent = text;
      this.#keep();
      /** @type {{revision: string, other?: string}} */
      const { revision, other } = await postInTurn(this.url, { text, revision: this.#saved.revision });
      this.#sent = undefined;
      if (other !== undefined && other !== earlier) {
        this.#other = { text: other, revision };
        return this.show("conflict", "");
      }
      this.#saved = { text: other ?? text, revision };
      this.#keep();
    }
    if (this.area.value === this.#saved.text) this.show("saved", "");
    else this.saves.request();
  }

  #keep() {
    const text = this.area.value;
    const kept = { text, revision: this.#saved.revision, sent: this.#sent };
    const isSaved = text === this.#saved.text && this.#sent === undefined;
    this.#withStorage((storage) =>
      isSaved ? storage.removeItem(this.url) : storage.setItem(this.url, JSON.stringify(kept)),
    );
  }

  /** Storage may be full or switched off. @template T @param {(storage: Storage) => T} use */
  #withStorage(use) {
    try {
      const result = use(localStorage);
      this.#keptHere = true;
      return result;
    } catch {
      this.#keptHere = false;
      return undefined;
    }
  }
}
