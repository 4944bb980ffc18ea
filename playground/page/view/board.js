// Chooses how to draw a board.

/** @import { Board } from "../rpc/messages.js" */

import { Mosaic } from "./mosaic.js";
import { Tiles } from "./tiles.js";

const LONGEST_NUMBERED_SIDE = 20;

/**
 * @typedef {object} BoardView
 * @property {(tiles: number[], slideMs: number) => boolean} show Returns whether any tile moved.
 * @property {(hints: { tile: number, way: string }[]) => void} hint Marks tiles, and unmarks the others.
 * @property {(event: MouseEvent) => number | undefined} cellAt
 */

/**
 * Fills `root` with a board. Tiles take their colours from the goal, so a solved board is one gradient.
 * @param {HTMLElement} root It takes moves if it can have the focus.
 * @param {Board} goal
 * @returns {BoardView} A view that has yet to be shown its tiles.
 */
export function drawBoard(root, goal) {
  root.style.setProperty("--columns", String(goal.width));
  root.style.setProperty("--rows", String(goal.height));
  const isNumbered = Math.max(goal.width, goal.height) <= LONGEST_NUMBERED_SIDE;
  return isNumbered ? new Tiles(root, goal) : new Mosaic(root, goal);
}
