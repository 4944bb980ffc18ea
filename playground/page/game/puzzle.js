// A start and a goal, as the server read them.

/** @import { Board } from "../rpc/messages.js" */

import { FREE } from "../rpc/messages.js";

/**
 * @typedef {{ width: number, height: number }} Size
 * @typedef {Size & { tiles: number[] }} Grid
 */

/**
 * @typedef {object} Puzzle
 * @property {Board} start
 * @property {Board} goal
 * @property {string} [goalName] Unless the goal was written out.
 * @property {string} [obstacle] Why the goal cannot be reached, if it cannot.
 * @property {Doubt} [doubt]
 */

/**
 * @typedef {object} Doubt Another reading of the start, which is far nearer to solved.
 * @property {string} text
 * @property {{ goalName?: string, blank?: string }} meant
 */

/** The goal of a request that gives none. */
export const STANDARD = "standard";

export const GOAL_NAMES = [STANDARD, "blank-first", "snail", "top-row", "left-column", "fringe"];

/**
 * A goal as a request gives it.
 * @param {string} text A name or a board.
 */
export const goalField = (text) => (text === STANDARD ? undefined : { text });

/** @param {Puzzle} puzzle */
export const goalText = ({ goalName, goal }) => goalName ?? written(goal);

/**
 * @template T
 * @param {T[]} cells
 * @param {number} width
 */
export function rowsOf(cells, width) {
  return Array.from({ length: cells.length / width }, (_, row) =>
    cells.slice(row * width, (row + 1) * width),
  );
}

/**
 * A board on one line, which shows its size and has nothing that an address must escape.
 * @param {Grid} grid
 */
export function written({ width, height, tiles }) {
  const cells = tiles.map((tile) => (tile === FREE ? "?" : tile));
  return rowsOf(cells, width).join("/") + (height === 1 ? "/" : "");
}

/**
 * A board with one row a line, in columns.
 * @param {Board} board
 * @param {string} zero How to write 0.
 */
export function inRows(board, zero = ".") {
  const { text, width, height, tiles } = board;
  if (height === 1 || width === 1) return zero === "." ? text : written(board);
  const digits = String(Math.max(...tiles)).length;
  const cells = tiles.map((tile) => String(tile === FREE ? "?" : tile || zero).padStart(digits));
  return rowsOf(cells, width)
    .map((row) => row.join(" "))
    .join("\n");
}

/**
 * @param {Size} one
 * @param {Size} other
 */
export const sameSize = (one, other) => one.width === other.width && one.height === other.height;
