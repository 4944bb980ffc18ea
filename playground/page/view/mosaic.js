// Draws a board that is too large for numbers as a picture, one pixel a tile.

/** @import { Grid } from "../game/puzzle.js" */
/** @import { Move } from "../game/timeline.js" */

/** The colours of the goal's corners, in reading order. The other tiles blend them. */
const CORNERS = [
  [40, 215, 160],
  [20, 110, 235],
  [255, 150, 130],
  [130, 50, 200],
];
const BLANK = [0, 0, 0, 255];
const HOMELESS = [150, 155, 170, 255];
const MARKED = [255, 220, 0, 255];

export class Mosaic {
  #canvas = document.createElement("canvas");

  /** Indexed by the piece. */
  #colours;

  /**
   * @param {HTMLElement} root
   * @param {Grid} start
   * @param {(number | undefined)[]} homes
   */
  constructor(root, { width, height, tiles }, homes) {
    this.#colours = homes.map((home, piece) => {
      if (tiles[piece] === 0) return BLANK;
      if (home === undefined) return HOMELESS;
      const [x, y] = [((home % width) + 0.5) / width, (Math.floor(home / width) + 0.5) / height];
      const shares = [(1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y];
      const blend = (/** @type {number} */ channel) =>
        CORNERS.reduce((sum, corner, index) => sum + corner[channel] * shares[index], 0);
      return [blend(0), blend(1), blend(2), 255];
    });
    Object.assign(this.#canvas, { width, height });
    root.role = root.tabIndex === 0 ? "application" : "img";
    root.replaceChildren(this.#canvas);
  }

  /**
   * @param {readonly number[]} pieces
   * @param {Move[]} marked
   */
  show(pieces, marked) {
    const image = new ImageData(this.#canvas.width, this.#canvas.height);
    pieces.forEach((piece, cell) => image.data.set(this.#colours[piece], 4 * cell));
    for (const { cell } of marked) image.data.set(MARKED, 4 * cell);
    this.#canvas.getContext("2d")?.putImageData(image, 0, 0);
  }

  /** @param {MouseEvent} event */
  cellAt({ clientX, clientY }) {
    const box = this.#canvas.getBoundingClientRect();
    const [x, y] = [(clientX - box.x) / box.width, (clientY - box.y) / box.height];
    if (Math.min(x, y) < 0 || Math.max(x, y) >= 1) return undefined;
    const { width, height } = this.#canvas;
    return Math.floor(y * height) * width + Math.floor(x * width);
  }
}
