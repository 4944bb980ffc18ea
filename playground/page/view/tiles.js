// Draws a board as a grid whose cells stay in reading order, so that a screen reader can walk it.

/** @import { Board } from "../rpc/messages.js" */

import { element } from "./dom.js";

const FIRST_HUE = 175;
const LAST_HUE = 325;

/** With more tiles than this moving at once, sliding them would only blur the picture. */
const MOST_SLIDING_TILES = 24;

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export class Tiles {
  #goal;
  #cells;

  /** Indexed by the tile's number; 0 is the blank. @type {HTMLElement[]} */
  #tiles;

  /** The cell in which each tile is drawn. @type {number[]} */
  #places = [];

  /** @type {HTMLElement[]} */
  #hinted = [];

  /**
   * @param {HTMLElement} root
   * @param {Board} goal
   */
  constructor(root, goal) {
    const { width, height, tiles } = goal;
    this.#goal = goal;
    this.#tiles = new Array(tiles.length);
    tiles.forEach((tile, cell) => {
      const made = element("span", { class: tile ? "tile" : "unseen" }, tile ? String(tile) : "blank");
      const along = (Math.floor(cell / width) + (cell % width)) / (width + height - 2);
      made.style.setProperty("--hue", (FIRST_HUE + along * (LAST_HUE - FIRST_HUE)).toFixed(0));
      this.#tiles[tile] = made;
    });
    const takesMoves = root.tabIndex === 0;
    this.#cells = tiles.map(() => element("div", { role: takesMoves ? "gridcell" : "cell" }));
    const rows = Array.from({ length: height }, (_, row) =>
      element("div", { role: "row" }, ...this.#cells.slice(row * width, (row + 1) * width)),
    );
    root.role = takesMoves ? "grid" : "table";
    root.style.setProperty("--digits", String(String(tiles.length - 1).length));
    root.replaceChildren(...rows);
  }

  /**
   * @param {number[]} tiles
   * @param {number} slideMs How long the tiles that moved take to arrive.
   */
  show(tiles, slideMs) {
    /** @type {[tile: number, from: number][]} */
    const moved = [];
    tiles.forEach((tile, cell) => {
      if (this.#places[tile] === cell) return;
      if (tile) moved.push([tile, this.#places[tile]]);
      this.#places[tile] = cell;
      this.#cells[cell].append(this.#tiles[tile]);
      this.#tiles[tile].classList.toggle("home", this.#goal.tiles[cell] === tile);
    });
    if (slideMs > 0 && moved.length <= MOST_SLIDING_TILES && !reducedMotion.matches) {
      for (const [tile, from] of moved) this.#slide(tile, from, slideMs);
    }
    return moved.length > 0;
  }

  /**
   * Marks tiles with the way in which they should slide.
   * @param {{ tile: number, way: string }[]} hints
   */
  hint(hints) {
    for (const tile of this.#hinted) delete tile.dataset.hint;
    this.#hinted = hints.map(({ tile, way }) => {
      this.#tiles[tile].dataset.hint = way;
      return this.#tiles[tile];
    });
  }

  /** @param {MouseEvent} event */
  cellAt({ target }) {
    const cell = target instanceof Element ? target.closest("[role=gridcell]") : null;
    return cell instanceof HTMLElement ? this.#cells.indexOf(cell) : undefined;
  }

  /**
   * @param {number} tile
   * @param {number} from
   * @param {number} duration
   */
  #slide(tile, from, duration) {
    const { width } = this.#goal;
    const to = this.#places[tile];
    const columns = (from % width) - (to % width);
    const rows = Math.floor(from / width) - Math.floor(to / width);
    this.#tiles[tile].animate(
      { translate: [`${columns * 100}% ${rows * 100}%`, "0 0"] },
      { duration, easing: "cubic-bezier(0.3, 0, 0.2, 1)" },
    );
  }
}
