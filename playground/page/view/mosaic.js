// Draws a board that is too large for numbers as a picture, one pixel a tile.

/** @import { Board } from "../rpc/messages.js" */

/** The colours of the goal's corners, in reading order. The other tiles blend them. */
const CORNERS = [
  [40, 215, 160],
  [20, 110, 235],
  [255, 150, 130],
  [130, 50, 200],
];
const BLANK = [0, 0, 0, 255];
const HINTED = [255, 220, 0, 255];

export class Mosaic {
  #canvas = document.createElement("canvas");

  /** Indexed by the tile's number. @type {number[][]} */
  #colours;

  /** @type {number[]} */
  #shown = [];

  /** @type {number[]} */
  #hinted = [];

  /**
   * @param {HTMLElement} root
   * @param {Board} goal
   */
  constructor(root, { width, height, tiles }) {
    this.#colours = new Array(tiles.length);
    tiles.forEach((tile, cell) => {
      const [x, y] = [((cell % width) + 0.5) / width, (Math.floor(cell / width) + 0.5) / height];
      const shares = [(1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y];
      const blend = (/** @type {number} */ channel) =>
        CORNERS.reduce((sum, corner, index) => sum + corner[channel] * shares[index], 0);
      this.#colours[tile] = tile === 0 ? BLANK : [blend(0), blend(1), blend(2), 255];
    });
    Object.assign(this.#canvas, { width, height });
    root.role = root.tabIndex === 0 ? "application" : "img";
    root.replaceChildren(this.#canvas);
  }

  /** @param {number[]} tiles */
  show(tiles) {
    if (tiles.every((tile, cell) => tile === this.#shown[cell])) return false;
    this.#shown = [...tiles];
    this.#paint();
    return true;
  }

  /** @param {{ tile: number }[]} hints */
  hint(hints) {
    if (hints.length === 0 && this.#hinted.length === 0) return;
    this.#hinted = hints.map(({ tile }) => tile);
    this.#paint();
  }

  /** @param {MouseEvent} event */
  cellAt({ clientX, clientY }) {
    const box = this.#canvas.getBoundingClientRect();
    const [x, y] = [(clientX - box.x) / box.width, (clientY - box.y) / box.height];
    if (Math.min(x, y) < 0 || Math.max(x, y) >= 1) return undefined;
    const { width, height } = this.#canvas;
    return Math.floor(y * height) * width + Math.floor(x * width);
  }

  #paint() {
    const image = new ImageData(this.#canvas.width, this.#canvas.height);
    this.#shown.forEach((tile, cell) => {
      image.data.set(this.#hinted.includes(tile) ? HINTED : this.#colours[tile], 4 * cell);
    });
    this.#canvas.getContext("2d")?.putImageData(image, 0, 0);
  }
}
