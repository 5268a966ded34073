// @ts-check
// Requests to the dashboard, with failures as sentences for the writer.

/** A failure that asking again will not mend. */
export class Refusal extends Error {}

/**
 * @param {string} url
 * @param {object} body
 * @returns {Promise<any>} The reply's JSON; a conflict is a reply too.
 */
export async function post(url, body) {
  const token = document.querySelector("meta[name=csrf]")?.getAttribute("content") ?? "";
  const headers = { "content-type": "application/json", "x-csrf-token": token };
  // A pasted half of a surrogate pair is no Unicode, and the server would refuse the whole text for it.
  const json = JSON.stringify(body, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));
  /** @type {RequestInit} */
  const request = { method: "POST", headers, body: json, redirect: "manual", signal: AbortSignal.timeout(30_000) };
  const response = await fetch(url, request).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (response.headers.get("content-type") === "application/json") return response.json();
  if (response.type === "opaqueredirect" || [401, 403].includes(response.status)) {
    throw new Refusal("Your session has ended: reload the page to sign in.");
  }
  const problem = await response.json().catch(() => ({}));
  const sentence = problem.detail ?? `The server answered ${response.status}.`;
  throw response.status < 500 && response.status !== 429 ? new Refusal(sentence) : new Error(sentence);
}

/** @type {Promise<unknown>} */
let lastChange = Promise.resolve();

/**
 * Posts a change once the earlier ones are answered. Each rewrites the stored report, so they must not overlap.
 * @param {string} url
 * @param {object} body
 */
export function postInTurn(url, body) {
  const reply = lastChange.then(() => post(url, body));
  lastChange = reply.catch(() => {});
  return reply;
}

/** Runs a task soon after each `request`, never twice at once, and again after a failure that may pass. */
export class Repeater {
  #timer = 0;
  #wanted = false;
  #failures = 0;

  /** @param {() => Promise<void>} task @param {number} delay @param {(error: Error) => void} onFailure */
  constructor(task, delay, onFailure) {
    this.task = task;
    this.delay = delay;
    this.onFailure = onFailure;
  }

  request(delay = this.delay) {
    this.#wanted = true;
    this.#timer ||= setTimeout(() => this.#run(), delay);
  }

  async #run() {
    this.#wanted = false;
    try {
      await this.task();
      this.#failures = 0;
    } catch (error) {
      this.onFailure(/** @type {Error} */ (error));
      this.#wanted ||= !(error instanceof Refusal);
      this.#failures++;
    }
    this.#timer = 0;
    if (this.#wanted) this.request(this.delay + Math.min(this.#failures, 10) * 1000);
  }
}
