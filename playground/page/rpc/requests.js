// The requests that a game and the form make as they stand, for calls and for commands alike.

/** @import { Game } from "../game/game.js" */
/** @import { Options, Question } from "./messages.js" */

import { goalField, goalText, written } from "../game/puzzle.js";

/** @param {Options} options */
const unlessEmpty = (options) =>
  Object.values(options).some((value) => value !== undefined) ? options : undefined;

/**
 * @param {Question} boards
 * @param {Options} options
 * @returns {Question}
 */
export const requestWith = (boards, options) => ({ ...boards, options: unlessEmpty(options) });

/**
 * The board as it stands, and its goal.
 * @param {Game} game
 * @returns {Question}
 */
export function boardsOf({ puzzle, timeline }) {
  return { start: { text: written(timeline.board) }, goal: goalField(goalText(puzzle)) };
}

/**
 * The comparison is with the best solution to be had, so it takes no choice of search.
 * @param {Game} game
 * @param {Options} options
 */
export function verifyRequest(game, { timeLimit, metric }) {
  const boards = { ...boardsOf(game), start: { text: written(game.puzzle.start) } };
  return { ...requestWith(boards, { timeLimit, metric }), moves: game.timeline.past, compare: true };
}
