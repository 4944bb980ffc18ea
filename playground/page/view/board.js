// Chooses how to draw a board, and what gives each tile its colour.

/** @import { Grid } from "../game/puzzle.js" */
/** @import { Move } from "../game/timeline.js" */

import { FREE } from "../rpc/messages.js";
import { Mosaic } from "./mosaic.js";
import { Tiles } from "./tiles.js";

const LONGEST_NUMBERED_SIDE = 20;

/**
 * @typedef {object} BoardView
 * @property {(pieces: readonly number[], marked: Move[], slideMs: number) => void} show For each cell, it
 *   takes the cell of the start whose piece is there now.
 * @property {(event: MouseEvent) => number | undefined} cellAt
 */

/**
 * Fills `root` with a board. Tiles take their colours from the goal, so a solved board is one gradient.
 * @param {HTMLElement} root It takes moves if it can have the focus.
 * @param {Grid} start
 * @param {Grid} goal
 * @returns {BoardView}
 */
export function drawBoard(root, start, goal) {
  root.style.setProperty("--columns", String(goal.width));
  root.style.setProperty("--rows", String(goal.height));
  // Twins share the first of their homes. A tile that the goal does not ask for has none.
  const homeOf = new Map(goal.tiles.map((tile, cell) => /** @type {const} */ ([tile, cell])).reverse());
  homeOf.delete(FREE);
  const homes = start.tiles.map((tile) => homeOf.get(tile));
  const isNumbered = Math.max(goal.width, goal.height) <= LONGEST_NUMBERED_SIDE;
  const view = isNumbered ? new Tiles(root, start, goal, homes) : new Mosaic(root, start, homes);
  view.show([...start.tiles.keys()], [], 0);
  return view;
}
