// A puzzle, the moves made on it, and what the server has said of its positions.

/** @import { Metric } from "../rpc/messages.js" */
/** @import { Card } from "../view/cards.js" */
/** @import { Puzzle } from "./puzzle.js" */
/** @import { Move } from "./timeline.js" */

import { FREE } from "../rpc/messages.js";
import { between } from "./letters.js";
import { Timeline } from "./timeline.js";

/**
 * @typedef {object} Answer It holds for a stretch of the line, in one metric, and is shown nowhere else.
 * @property {number} from
 * @property {number} to A solution holds until its last move; any other answer, for one position.
 * @property {Metric} metric
 * @property {Card} card
 * @property {Move[]} [hinted]
 */

/**
 * @typedef {object} SavedGame
 * @property {Puzzle} puzzle
 * @property {Metric} metric
 * @property {string} letters
 * @property {number} position
 * @property {Answer[]} [answers]
 * @property {string} [plan]
 */

export class Game {
  /** Oldest first. @type {Answer[]} */
  #answers = [];

  /** The latest way found from the start to the goal. It need not be on the line. @type {string | undefined} */
  #plan;

  /**
   * @param {Puzzle} puzzle
   * @param {Metric} metric
   */
  constructor(puzzle, metric, letters = "") {
    this.puzzle = puzzle;
    this.timeline = new Timeline(puzzle.start, metric, letters);
  }

  /** @param {SavedGame} saved */
  static restore({ puzzle, metric, letters, position, answers = [], plan }) {
    const game = new Game(puzzle, metric, letters);
    game.timeline.seek(position);
    game.#answers = answers;
    game.#plan = plan;
    return game;
  }

  /** @returns {SavedGame} */
  save() {
    const { metric, letters, position } = this.timeline;
    return { puzzle: this.puzzle, metric, letters, position, answers: this.#answers, plan: this.#plan };
  }

  /**
   * The game for a puzzle that was just read. The same start keeps the moves, and the same goal all else.
   * @param {Puzzle} puzzle
   */
  continuedAs(puzzle) {
    const { metric, letters, position } = this.timeline;
    if (puzzle.start.text !== this.puzzle.start.text) return new Game(puzzle, metric);
    if (puzzle.goal.text !== this.puzzle.goal.text)
      return Game.restore({ puzzle, metric, letters, position });
    this.puzzle = { ...puzzle, doubt: this.puzzle.doubt };
    return this;
  }

  get solved() {
    const goal = this.puzzle.goal.tiles;
    return this.timeline.board.tiles.every((tile, cell) => goal[cell] === tile || goal[cell] === FREE);
  }

  /** The latest answer that holds for the board as it stands. */
  get answer() {
    const { position, metric } = this.timeline;
    return this.#answers.findLast(
      (answer) => answer.from <= position && position <= answer.to && answer.metric === metric,
    );
  }

  /** The moves that the answer advises now. */
  get advice() {
    const { answer, timeline } = this;
    if (!answer || timeline.position === answer.to) return answer?.hinted ?? [];
    return [/** @type {Move} */ (timeline.next)];
  }

  /** A solution of the board as it stands, by way of the plan. */
  get wayHome() {
    return this.#plan === undefined ? undefined : between(this.timeline.past, this.#plan);
  }

  /** @param {string | undefined} solution Of the board as it stands, if one was found. */
  adoptPlan(solution) {
    if (solution) this.#plan = this.timeline.past + solution;
  }

  /**
   * Files an answer for the board as it stands.
   * @param {Card} card
   * @param {{ slides?: number, hinted?: Move[] }} [extent] For how many slides more it holds, or what it hints.
   */
  record(card, { slides = 0, hinted } = {}) {
    const { position: from, metric } = this.timeline;
    const to = from + slides;
    this.#answers = this.#answers.filter((old) => old.from < from || old.to > to || old.metric !== metric);
    this.#answers.push({ from, to, metric, card, hinted });
  }

  /**
   * Puts these slides in place of those ahead. Answers go with the positions that they spoke of.
   * @param {string} letters
   */
  replaceAhead(letters) {
    const parting = this.timeline.partingFrom(letters);
    this.#answers = this.#answers.filter(({ to }) => to <= parting);
    this.timeline.replaceAhead(letters);
  }
}
