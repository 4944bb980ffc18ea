// The work that waits for the server: at most one task that fetches a puzzle, and one that asks about a position.

/** @import { Game } from "./game/game.js" */
/** @import { Card } from "./view/cards.js" */

import { busyCard } from "./view/cards.js";

/**
 * @typedef {object} Task
 * @property {AbortSignal} signal Aborted once the task is no longer wanted, so that none of its calls answers.
 * @property {(card: Card, keep: () => void) => void} report Shows progress. If the user stops the task, `keep`
 *   is called to save what it has found.
 */

/**
 * @typedef {(task: Task) => Promise<void>} Work
 * @typedef {{ controller: AbortController, card: Card, keep?: () => void, done?: Promise<boolean> }} Running
 */

export class Tasks {
  /** @type {{ fetching?: Running, asking?: Running }} */
  #running = {};

  /** Whether a game is at the position that is being asked about. @type {(game: Game) => boolean} */
  #isInPlace = () => true;

  #handlers;

  /**
   * @param {object} handlers
   * @param {() => void} handlers.onStart
   * @param {() => void} handlers.onProgress
   * @param {(error?: unknown) => void} handlers.onEnd Not called for a task that was dropped.
   */
  constructor(handlers) {
    this.#handlers = handlers;
  }

  /** What to show while a task is under way. */
  get card() {
    return (this.#running.fetching ?? this.#running.asking)?.card;
  }

  /** If a puzzle is on its way, this resolves to whether it came. */
  get fetched() {
    return this.#running.fetching?.done;
  }

  /**
   * Moves do not disturb this kind of task.
   * @param {string} activity
   * @param {Work} work
   * @returns {Promise<boolean>} Whether the work ran to its end.
   */
  fetch(activity, work) {
    return this.#run("fetching", activity, work);
  }

  /**
   * As long as `work` runs, the board is where it was. So whatever it records is of the right position.
   * @param {Game} game
   * @param {string} activity
   * @param {Work} work
   */
  ask(game, activity, work) {
    const { position, metric } = game.timeline;
    this.#isInPlace = (now) =>
      now === game && now.timeline.position === position && now.timeline.metric === metric;
    this.#run("asking", activity, work);
  }

  /**
   * Must be told of every change to the board.
   * @param {Game} game
   */
  follow(game) {
    if (!this.#isInPlace(game)) this.#drop("asking");
  }

  /** Ends the task whose card is shown. */
  stop() {
    this.#drop(this.#running.fetching ? "fetching" : "asking")?.keep?.();
  }

  /**
   * @param {"fetching" | "asking"} kind
   * @param {string} activity
   * @param {Work} work
   */
  #run(kind, activity, work) {
    this.#drop(kind);
    /** @type {Running} */
    const running = (this.#running[kind] = { controller: new AbortController(), card: busyCard(activity) });
    const { signal } = running.controller;
    /** @type {Task["report"]} */
    const report = (card, keep) => {
      Object.assign(running, { card, keep });
      this.#handlers.onProgress();
    };
    /** @param {unknown} [error] */
    const end = (error) => {
      if (signal.aborted) return false;
      this.#drop(kind);
      this.#handlers.onEnd(error);
      return !error;
    };
    this.#handlers.onStart();
    return (running.done = work({ signal, report }).then(() => end(), end));
  }

  /** @param {"fetching" | "asking"} kind */
  #drop(kind) {
    const running = this.#running[kind];
    running?.controller.abort();
    delete this.#running[kind];
    return running;
  }
}
