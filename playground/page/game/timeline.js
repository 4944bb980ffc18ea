// A board and the moves made on it, whether by the player or by the solver.

/** @import { Board } from "../rpc/messages.js" */

/** @typedef {"U" | "D" | "L" | "R"} Letter */

/** @type {Record<Letter, Letter>} */
export const OPPOSITE = { U: "D", D: "U", L: "R", R: "L" };

export class Timeline {
  /** How many of the moves have been made on `tiles`. */
  position = 0;

  /** The blank's cell at the start, and after each move. */
  #blanks;

  /**
   * @param {Board} start
   * @param {Board} goal
   */
  constructor(start, goal) {
    this.start = start;
    this.goal = goal;
    this.tiles = [...start.tiles];
    this.#blanks = [start.tiles.indexOf(0)];
  }

  get length() {
    return this.#blanks.length - 1;
  }

  get blank() {
    return this.#blanks[this.position];
  }

  /**
   * The cell whose tile moves next.
   * @returns {number | undefined}
   */
  get nextCell() {
    return this.#blanks[this.position + 1];
  }

  get solved() {
    return this.tiles.every((tile, cell) => tile === this.goal.tiles[cell]);
  }

  /** The present board, in the notation that the service reads. */
  get text() {
    if (this.position === 0) return this.start.text;
    const { width, height } = this.start;
    const rows = Array.from({ length: height }, (_, row) => this.tiles.slice(row * width, (row + 1) * width));
    return rows.map((row) => row.join(" ")).join("/") + (height === 1 ? "/" : "");
  }

  /** @param {number} position */
  seek(position) {
    const target = Math.max(0, Math.min(position, this.length));
    while (this.position !== target) {
      const from = this.blank;
      this.position += Math.sign(target - this.position);
      this.tiles[from] = this.tiles[this.blank];
      this.tiles[this.blank] = 0;
    }
  }

  /** Forgets the moves that lie ahead. */
  cut() {
    this.#blanks.length = this.position + 1;
  }

  /**
   * Adds a move at the end without making it.
   * @param {number} cell Where the blank goes.
   */
  append(cell) {
    this.#blanks.push(cell);
  }

  /**
   * @param {string} letters
   * @param {boolean} byTile Whether they name where the tile goes, rather than the blank.
   */
  appendLetters(letters, byTile) {
    for (const letter of letters) {
      const offset = this.#offset(/** @type {Letter} */ (letter));
      this.append(this.#blanks[this.length] + (byTile ? -offset : offset));
    }
  }

  /**
   * The moves between two positions.
   * @param {number} from
   * @param {number} to
   * @param {boolean} byTile Whether to name where the tile goes, rather than the blank.
   */
  letters(from, to, byTile) {
    const blanks = this.#blanks.slice(Math.max(from, 0), to + 1);
    const letters = blanks.slice(1).map((cell, index) => this.direction(blanks[index], cell));
    return letters.map((letter) => (byTile ? OPPOSITE[letter] : letter)).join("");
  }

  /**
   * The way from one cell to another in its row or column.
   * @param {number} from
   * @param {number} to
   * @returns {Letter}
   */
  direction(from, to) {
    if ((to - from) % this.start.width === 0) return to < from ? "U" : "D";
    return to < from ? "L" : "R";
  }

  /**
   * The cell next to the blank, unless that is off the board.
   * @param {Letter} letter
   */
  beside(letter) {
    const cell = this.blank + this.#offset(letter);
    const onBoard = cell >= 0 && cell < this.tiles.length && this.#inLine(cell);
    return onBoard && this.direction(this.blank, cell) === letter ? cell : undefined;
  }

  /**
   * The cells that the blank passes on its way to `cell`: none, unless they share a row or column.
   * @param {number} cell
   */
  route(cell) {
    if (cell === this.blank || !this.#inLine(cell)) return [];
    const offset = this.#offset(this.direction(this.blank, cell));
    return Array.from(
      { length: (cell - this.blank) / offset },
      (_, index) => this.blank + (index + 1) * offset,
    );
  }

  /** @param {number} cell */
  #inLine(cell) {
    const { width } = this.start;
    return cell % width === this.blank % width || Math.floor(cell / width) === Math.floor(this.blank / width);
  }

  /** @param {Letter} letter */
  #offset(letter) {
    return { U: -this.start.width, D: this.start.width, L: -1, R: 1 }[letter];
  }
}
