// Has the server read a puzzle, so that the page knows every notation that it does.

/** @import { Puzzle, Size } from "../game/puzzle.js" */
/** @import { Client } from "./client.js" */
/** @import { Board, Question } from "./messages.js" */

import { GOAL_NAMES, STANDARD, goalField, written } from "../game/puzzle.js";
import { RpcError, invalid } from "./error.js";
import { splitExplanation } from "./explanation.js";

/**
 * @typedef {object} Texts
 * @property {string} start It may hold a goal too, which then counts.
 * @property {string} goal A name or a board.
 * @property {Size} [size] It settles a start that shows none, and gives way to one that does.
 * @property {number} [blank] The number that stands for the blank in the start's text.
 */

/**
 * @param {Client} client
 * @param {Texts} texts
 * @param {AbortSignal} signal
 * @returns {Promise<{ puzzle: Puzzle, goalWasInStart: boolean }>}
 */
export async function readPuzzle(client, texts, signal) {
  if (!texts.start.trim()) throw invalid("start", "Type or paste a board, or press Scramble.");
  if (!texts.goal.trim()) throw invalid("goal", "Type or paste a goal, or choose a named one.");
  if (texts.blank !== undefined && texts.blank !== (texts.blank | 0))
    throw invalid("blank", "Give a whole number, or leave it empty.");
  if (texts.blank !== undefined && !GOAL_NAMES.includes(texts.goal)) {
    // A custom goal is in the numbers that the board shows, and the server would take it to be in the start's.
    const alone = await readPuzzle(client, { ...texts, goal: STANDARD }, signal);
    if (alone.goalWasInStart) return alone;
    return readPuzzle(client, { start: written(alone.puzzle.start), goal: texts.goal }, signal);
  }
  let firstFault;
  for (const reading of readings(texts)) {
    try {
      const request = { ...reading, options: { timeLimit: "0s" } };
      const { start, goal, outcome, explanation } = await client.unary("Solve", request, signal);
      const name = reading.goal?.text ?? (isStandard(goal) ? STANDARD : undefined);
      const goalName = GOAL_NAMES.find((known) => known === name);
      const { reason, doubt } = splitExplanation(explanation);
      const obstacle = outcome === "OUTCOME_UNSOLVABLE" ? reason : undefined;
      return { puzzle: { start, goal, goalName, obstacle, doubt }, goalWasInStart: name !== texts.goal };
    } catch (error) {
      if (!(error instanceof RpcError && error.field === "start")) throw error;
      firstFault ??= error;
    }
  }
  throw firstFault;
}

/**
 * The requests that the texts may mean, likeliest first.
 * @param {Texts} texts
 * @returns {Question[]}
 */
export function readings({ start: text, goal, size, blank }) {
  const starts = [{ text, blank }];
  if (size) starts.splice(isListOf(text, size.width * size.height) ? 0 : 1, 0, { text, blank, ...size });
  const goals = new Set([goalField(goal), undefined]);
  return [...goals].flatMap((goal) => starts.map((start) => ({ start, goal })));
}

/**
 * Whether a text looks like so many cells with no rows. A wrong guess only changes the order of the readings.
 * @param {string} text
 * @param {number} count
 */
function isListOf(text, count) {
  const lines = text.split(/[\n/;]|\]\s*,?\s*\[/).filter((line) => /\d/.test(line));
  if (lines.length !== 1) return lines.length === count;
  const [numbers, characters] = [lines[0].match(/-?\d+|[^\s,:()[\]{}\p{L}]|\b\p{L}\b/gu), lines[0].trim()];
  return numbers?.length === count || (!/[\s,]/.test(characters) && characters.length === count);
}

/** @param {Board} board */
const isStandard = ({ tiles }) => tiles.every((tile, cell) => tile === (cell + 1) % tiles.length);
