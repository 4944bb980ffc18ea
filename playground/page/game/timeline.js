// A board and one line of slides on it, whether by the player or by the solver.
// A position counts slides, of one tile each. How many of them make a move depends on the metric.

/** @import { Metric } from "../rpc/messages.js" */
/** @import { Letter } from "./letters.js" */
/** @import { Grid } from "./puzzle.js" */

import { OPPOSITE } from "./letters.js";

/**
 * @typedef {object} Move
 * @property {number} cell Where the tile to touch stands.
 * @property {number} tile Its number.
 * @property {Letter} way Where it goes.
 * @property {number} count How many tiles slide, itself included.
 */

export class Timeline {
  #start;
  #metric;
  #letters;
  #position = 0;
  #blank;

  /** For each cell, the cell in which its piece began. That tells twins apart. */
  #pieces;

  /** The position at the start, and after each move. */
  #stops = [0];

  /**
   * @param {Grid} start
   * @param {Metric} metric
   */
  constructor(start, metric, letters = "") {
    this.#start = start;
    this.#metric = metric;
    this.#letters = letters;
    this.#blank = start.tiles.indexOf(0);
    this.#pieces = start.tiles.map((_, cell) => cell);
    this.#findStops();
  }

  get metric() {
    return this.#metric;
  }

  set metric(metric) {
    this.#metric = metric;
    this.#findStops();
  }

  /** The whole line. */
  get letters() {
    return this.#letters;
  }

  /** The part of the line that has been made. */
  get past() {
    return this.#letters.slice(0, this.#position);
  }

  get position() {
    return this.#position;
  }

  get atEnd() {
    return this.#position === this.#letters.length;
  }

  get blank() {
    return this.#blank;
  }

  /** @returns {readonly number[]} */
  get pieces() {
    return this.#pieces;
  }

  /** @returns {Grid} */
  get board() {
    const { width, height, tiles } = this.#start;
    return { width, height, tiles: this.#pieces.map((piece) => tiles[piece]) };
  }

  get moveCount() {
    return this.#stops.length - 1;
  }

  /** How many moves have been made. One that is made in part counts. */
  get movesMade() {
    let [low, high] = [0, this.moveCount];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#stops[middle] < this.#position) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** How many moves have been made in full. */
  get movesFinished() {
    const made = this.movesMade;
    return this.#stops[made] === this.#position ? made : made - 1;
  }

  /** The next move of the line, or what is left of it. */
  get next() {
    if (this.atEnd) return undefined;
    const count = this.#stops[this.movesFinished + 1] - this.#position;
    return this.moveFrom(this.#blank + count * this.#offset(this.#letters[this.#position]));
  }

  /** @param {number} position */
  seek(position) {
    while (this.#position < position) this.#slide(this.#letters[this.#position++]);
    while (this.#position > position) this.#slide(OPPOSITE[this.#letters[--this.#position]]);
  }

  /** @param {number} moves How many are then made, as far as the line goes. */
  seekMove(moves) {
    this.seek(this.#stops[Math.max(0, Math.min(moves, this.moveCount))]);
  }

  /** @param {number} moves Negative to go back. */
  step(moves) {
    this.seekMove((moves > 0 ? this.movesFinished : this.movesMade) + moves);
  }

  /**
   * Lists the moves of the line from one count of moves to another.
   * @param {number} from
   * @param {number} to
   */
  moves(from, to) {
    const { position } = this;
    const moves = [];
    for (this.seekMove(from); moves.length < to - from; this.step(1)) {
      const { next } = this;
      if (!next) break;
      moves.push(next);
    }
    this.seek(position);
    return moves;
  }

  /**
   * The position up to which the line stays as it is, if these slides replace those ahead.
   * @param {string} letters
   */
  partingFrom(letters) {
    let shared = 0;
    while (shared < letters.length && letters[shared] === this.#letters[this.#position + shared]) shared++;
    return this.#position + shared;
  }

  /** @param {string} letters */
  replaceAhead(letters) {
    this.#letters = this.past + letters;
    this.#findStops();
  }

  /**
   * The move that a touch on a cell would make: none, unless it shares a row or column with the blank.
   * @param {number} cell
   * @returns {Move | undefined}
   */
  moveFrom(cell) {
    const { width, tiles } = this.#start;
    const down = Math.floor(this.#blank / width) - Math.floor(cell / width);
    const right = (this.#blank % width) - (cell % width);
    if (!(cell in tiles) || (down === 0) === (right === 0)) return undefined;
    const way = down ? (down > 0 ? "D" : "U") : right > 0 ? "R" : "L";
    return { cell, tile: tiles[this.#pieces[cell]], way, count: Math.abs(down + right) };
  }

  /**
   * The move of the one tile beside the blank that can go this way, if there is one.
   * @param {Letter} way
   */
  moveToward(way) {
    const move = this.moveFrom(this.#blank - this.#offset(way));
    return move?.way === way ? move : undefined;
  }

  #findStops() {
    const letters = this.#letters;
    this.#stops = [0];
    for (let end = 1; end <= letters.length; end++) {
      if (!this.#metric || letters[end] !== letters[end - 1]) this.#stops.push(end);
    }
  }

  /** @param {string} letter */
  #slide(letter) {
    const [from, to] = [this.#blank, this.#blank + this.#offset(letter)];
    [this.#pieces[from], this.#pieces[to]] = [this.#pieces[to], this.#pieces[from]];
    this.#blank = to;
  }

  /** @param {string} letter */
  #offset(letter) {
    return (
      (letter === "U" || letter === "L" ? -1 : 1) * (letter === "U" || letter === "D" ? this.#start.width : 1)
    );
  }
}
