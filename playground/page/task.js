// Work that waits for the server.

/** @import { Card } from "./view/cards.js" */

export class Task {
  #controller = new AbortController();

  /** Called if the user stops the task, to keep what it has found. */
  onStop = () => {};

  /** Resolves to whether the work ran to its end. */
  done = Promise.resolve(false);

  /**
   * @param {Card} card What to show meanwhile.
   * @param {() => boolean} isWanted Whether what it was begun for is still so.
   */
  constructor(card, isWanted = () => true) {
    this.card = card;
    this.isWanted = isWanted;
  }

  get signal() {
    return this.#controller.signal;
  }

  get pending() {
    return !this.signal.aborted;
  }

  /**
   * @param {(task: Task) => Promise<void>} work
   * @param {(error?: unknown) => void} onEnd Not called for a task that was dropped.
   */
  start(work, onEnd) {
    /** @param {unknown} [error] */
    const end = (error) => {
      if (!this.pending) return false;
      this.drop();
      onEnd(error);
      return error === undefined;
    };
    this.done = work(this).then(() => end(), end);
    return this.done;
  }

  /** Ends the task's calls, so that none of them answers. */
  drop() {
    this.#controller.abort();
  }
}
