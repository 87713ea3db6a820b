// Work that waits on the server, and can be called off or tried again.

import { byId, capital, notify } from "./dom.js";

/** Says what went wrong, with a way to try again. @type {(error: unknown, retry?: () => unknown) => void} */
export function complain(error, retry) {
  notify(capital(error instanceof Error ? error.message : `${error}`), retry && { label: "Try again", run: retry });
}

/** How to take up each task that has failed since the message went up. When the server is down several do. @type {Map<Task, () => unknown>} */
const failed = new Map();

function retryAll() {
  const retries = [...failed.values()];
  failed.clear();
  retries.forEach((retry) => retry());
}

/** Runs one piece of work at a time. */
export class Task {
  /** @type {?AbortController} */
  #running = null;

  get isRunning() {
    return this.#running !== null;
  }

  stop() {
    failed.delete(this);
    this.#running?.abort();
    this.#running = null;
  }

  /** Calls off whatever came before.
   * @param {(signal: AbortSignal) => Promise<unknown>} work
   * @param {() => unknown} [retry] What "Try again" does, if not the same work.
   * @returns {Promise<boolean>} Whether it ran to its end. */
  async start(work, retry = () => this.start(work)) {
    this.stop();
    const { signal } = (this.#running = new AbortController());
    try {
      await work(signal);
      return !signal.aborted;
    } catch (error) {
      if (signal.aborted) return false;
      if (byId("alert").hidden) failed.clear();
      failed.set(this, retry);
      complain(error, retryAll);
      return false;
    } finally {
      if (!signal.aborted) this.#running = null;
    }
  }
}
