// The part of solver.proto that the page uses, as proto JSON has it: zeros and empty values are left out.

/**
 * @typedef {{ text: string, width: number, height: number, tiles: number[] }} Board
 * @typedef {"METRIC_MULTI_TILE" | undefined} Metric Left out, each tile that slides is a move.
 * @typedef {{ start: Partial<Board> & { blank?: number }, goal?: Partial<Board>, options?: Options }} Question
 */

/**
 * @typedef {object} Options
 * @property {string} [timeLimit]
 * @property {string} [algorithm]
 * @property {string} [heuristic]
 * @property {number} [weight]
 * @property {boolean} [requireOptimal]
 * @property {Metric} [metric]
 * @property {string} [knownSolution]
 */

/**
 * @typedef {object} Stats
 * @property {string} [algorithm]
 * @property {string} [heuristic]
 * @property {string} [nodesExpanded]
 * @property {string} [nodesGenerated]
 * @property {string} [peakNodes]
 * @property {string} [elapsed]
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
 * @typedef {{ best: Solution, done?: boolean, shareDone?: number, timeLeft?: string }} Progress
 * @typedef {{ bestMoves?: { fromCell: number }[], complete?: boolean, solution: Solution }} Hint
 * @typedef {{ moveCount: number, best: Solution, excessMoves?: number }} Verdict
 */

/**
 * @typedef {object} ScrambleRequest
 * @property {number} [width]
 * @property {number} [height]
 * @property {Partial<Board>} [goal]
 * @property {number} [distance]
 * @property {string} [timeLimit]
 * @property {Metric} [metric]
 */

/**
 * @typedef {object} Rpcs
 * @property {{ request: Question, response: Solution }} Solve
 * @property {{ request: Question, response: Progress }} SolveProgress
 * @property {{ request: Question, response: Hint }} Hint
 * @property {{ request: Question & { moves: string, compare: boolean }, response: Verdict }} Verify
 * @property {{ request: ScrambleRequest, response: { boards?: Board[] } }} Scramble
 * @property {{ request: {}, response: { version: string, maxTimeLimit: string } }} GetServerInfo
 */

export const SERVICE = "tilepath.v1.SolverService";

export const MULTI_TILE = "METRIC_MULTI_TILE";

/** In a goal's tiles, a cell whose content does not matter. */
export const FREE = -2;
