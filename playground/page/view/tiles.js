// Draws a board as a grid whose cells stay in reading order, so that a screen reader can walk it.

/** @import { Grid } from "../game/puzzle.js" */
/** @import { Move } from "../game/timeline.js" */

import { rowsOf } from "../game/puzzle.js";
import { FREE } from "../rpc/messages.js";
import { element } from "./dom.js";
import { WAYS } from "./words.js";

const FIRST_HUE = 175;
const LAST_HUE = 325;

/** With more tiles than this moving at once, sliding them would only blur the picture. */
const MOST_SLIDING_TILES = 24;

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export class Tiles {
  #start;
  #goal;
  #cells;

  /** Indexed by the piece. */
  #elements;

  /** The cell in which each piece is drawn. @type {number[]} */
  #places = [];

  /** @type {HTMLElement[]} */
  #marked = [];

  /**
   * @param {HTMLElement} root
   * @param {Grid} start
   * @param {Grid} goal
   * @param {(number | undefined)[]} homes
   */
  constructor(root, start, goal, homes) {
    const { width, tiles } = start;
    this.#start = start;
    this.#goal = goal;
    /** @param {number} cell */
    const fromCorner = (cell) => Math.floor(cell / width) + (cell % width);
    const farthest = Math.max(1, ...homes.map((home, piece) => (tiles[piece] ? fromCorner(home ?? 0) : 0)));
    this.#elements = tiles.map((tile, piece) => {
      if (tile === 0) return element("span", { class: "unseen" }, "blank");
      const home = homes[piece];
      if (home === undefined)
        return element("span", { class: "tile homeless" }, tile === FREE ? "?" : `${tile}`);
      const made = element("span", { class: "tile" }, `${tile}`);
      const along = fromCorner(home) / farthest;
      made.style.setProperty("--hue", (FIRST_HUE + along * (LAST_HUE - FIRST_HUE)).toFixed(0));
      return made;
    });
    const takesMoves = root.tabIndex === 0;
    this.#cells = tiles.map(() => element("div", { role: takesMoves ? "gridcell" : "cell" }));
    root.role = takesMoves ? "grid" : "table";
    root.style.setProperty("--digits", String(String(Math.max(1, ...tiles)).length));
    root.replaceChildren(...rowsOf(this.#cells, width).map((row) => element("div", { role: "row" }, ...row)));
  }

  /**
   * @param {readonly number[]} pieces
   * @param {Move[]} marked
   * @param {number} slideMs How long the tiles that moved take to arrive.
   */
  show(pieces, marked, slideMs) {
    /** @type {[piece: number, from: number][]} */
    const moved = [];
    pieces.forEach((piece, cell) => {
      if (this.#places[piece] === cell) return;
      const tile = this.#start.tiles[piece];
      if (tile) moved.push([piece, this.#places[piece]]);
      this.#places[piece] = cell;
      this.#cells[cell].append(this.#elements[piece]);
      this.#elements[piece].classList.toggle("home", tile > 0 && this.#goal.tiles[cell] === tile);
    });
    if (slideMs > 0 && moved.length <= MOST_SLIDING_TILES && !reducedMotion.matches) {
      for (const [piece, from] of moved) this.#slide(piece, from, slideMs);
    }

    for (const tile of this.#marked) delete tile.dataset.hint;
    this.#marked = marked.map(({ cell, way }) => {
      const tile = this.#elements[pieces[cell]];
      tile.dataset.hint = WAYS[way];
      return tile;
    });
  }

  /** @param {MouseEvent} event */
  cellAt({ target }) {
    const cell = target instanceof Element ? target.closest("[role=gridcell]") : null;
    return cell instanceof HTMLElement ? this.#cells.indexOf(cell) : undefined;
  }

  /**
   * @param {number} piece
   * @param {number} from
   * @param {number} duration
   */
  #slide(piece, from, duration) {
    const { width } = this.#goal;
    const to = this.#places[piece];
    const columns = (from % width) - (to % width);
    const rows = Math.floor(from / width) - Math.floor(to / width);
    this.#elements[piece].animate(
      { translate: [`${columns * 100}% ${rows * 100}%`, "0 0"] },
      { duration, easing: "cubic-bezier(0.3, 0, 0.2, 1)" },
    );
  }
}
