// The part of solver.proto that the page uses. A test holds the schemas to the proto.

/** @import { Schema, Type } from "./protobuf.js" */

/**
 * @typedef {{ text: string, width: number, height: number, tiles: number[] }} Board
 * @typedef {{ tile: number, fromCell: number }} Move
 * @typedef {{ timeLimit?: string, algorithm?: string, requireOptimal?: boolean, moveConvention?: string }} Options
 * @typedef {{ start: Partial<Board>, goal?: Partial<Board>, options?: Options }} Puzzle
 * @typedef {{ algorithm?: string, heuristic?: string, nodesExpanded?: number, elapsed?: string }} Stats
 */

/**
 * @typedef {object} Solution
 * @property {"OUTCOME_OPTIMAL" | "OUTCOME_FEASIBLE" | "OUTCOME_UNSOLVABLE" | "OUTCOME_LIMIT_REACHED"} outcome
 * @property {number} [moveCount]
 * @property {string} [moves]
 * @property {number} [lowerBound]
 * @property {string} [explanation]
 * @property {Board} start
 * @property {Board} goal
 * @property {Stats} [stats]
 */

/**
 * @typedef {object} Rpcs
 * @property {{ request: Puzzle, response: Solution }} Solve
 * @property {{
 *   request: Puzzle & { omitBoards: boolean },
 *   response: { move?: Move, summary?: Solution },
 * }} SolvePath
 * @property {{
 *   request: Puzzle,
 *   response: { bestMoves?: Move[], complete?: boolean, solution: Solution },
 * }} Hint
 * @property {{
 *   request: Puzzle & { moves: string, compare: boolean },
 *   response: { moveCount: number, best: Solution, excessMoves?: number },
 * }} Verify
 * @property {{
 *   request: { width: number, height: number, goal?: Partial<Board>, seed?: number, distance?: number, timeLimit?: string },
 *   response: { boards?: Board[], seed: number },
 * }} Scramble
 * @property {{
 *   request: {},
 *   response: { version: string, maxTimeLimit: string },
 * }} GetServerInfo
 */

export const SERVICE = "tilepath.v1.SolverService";

/** @type {(prefix: string, ...names: string[]) => Type} */
const enumeration = (prefix, ...names) => ({
  values: ["UNSPECIFIED", ...names].map((name) => `${prefix}_${name}`),
});

/** @type {Schema} */
const BOARD = { text: [1, "string"], width: [2, "int"], height: [3, "int"], tiles: [4, "int", "repeated"] };

/** @type {Schema} */
const MOVE = { tile: [2, "int"], fromCell: [3, "int"] };

/** @type {Schema} */
const OPTIONS = {
  timeLimit: [1, "duration"],
  algorithm: [2, enumeration("ALGORITHM", "A_STAR", "IDA_STAR", "BFS")],
  requireOptimal: [3, "bool"],
  moveConvention: [4, enumeration("MOVE_CONVENTION", "BLANK", "TILE")],
};

/** @type {Schema} */
const PUZZLE = {
  start: [1, { fields: BOARD }],
  goal: [2, { fields: BOARD }],
  options: [3, { fields: OPTIONS }],
};

/** @type {Schema} */
const STATS = {
  algorithm: [1, "string"],
  heuristic: [2, "string"],
  nodesExpanded: [3, "int"],
  elapsed: [4, "duration"],
};

/** @type {Schema} */
const SOLUTION = {
  outcome: [1, enumeration("OUTCOME", "OPTIMAL", "FEASIBLE", "UNSOLVABLE", "LIMIT_REACHED")],
  moveCount: [2, "int"],
  moves: [3, "string"],
  lowerBound: [4, "int"],
  explanation: [5, "string"],
  start: [6, { fields: BOARD }],
  goal: [7, { fields: BOARD }],
  stats: [8, { fields: STATS }],
};

/** @type {Record<keyof Rpcs, { request: Schema, response: Schema }>} */
export const RPCS = {
  Solve: { request: PUZZLE, response: SOLUTION },
  SolvePath: {
    request: { ...PUZZLE, omitBoards: [4, "bool"] },
    response: { move: [3, { fields: MOVE }], summary: [4, { fields: SOLUTION }] },
  },
  Hint: {
    request: PUZZLE,
    response: {
      bestMoves: [1, { fields: MOVE }, "repeated"],
      complete: [2, "bool"],
      solution: [3, { fields: SOLUTION }],
    },
  },
  Verify: {
    request: { ...PUZZLE, moves: [4, "string"], compare: [5, "bool"] },
    response: { moveCount: [2, "int"], best: [6, { fields: SOLUTION }], excessMoves: [7, "int"] },
  },
  Scramble: {
    request: {
      width: [1, "int"],
      height: [2, "int"],
      goal: [3, { fields: BOARD }],
      seed: [4, "int"],
      distance: [5, "int"],
      timeLimit: [7, "duration"],
    },
    response: { boards: [1, { fields: BOARD }, "repeated"], seed: [2, "int"] },
  },
  GetServerInfo: { request: {}, response: { version: [1, "string"], maxTimeLimit: [2, "duration"] } },
};

/** `google.rpc.Status`. @type {Schema} */
export const STATUS = {
  details: [3, { fields: { typeUrl: [1, "string"], value: [2, "bytes"] } }, "repeated"],
};

/** `google.rpc.BadRequest`. @type {Schema} */
export const BAD_REQUEST = { fieldViolations: [1, { fields: { field: [1, "string"] } }, "repeated"] };
