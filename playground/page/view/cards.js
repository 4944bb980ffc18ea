// What the answer card says of each reply, and of a board that has none.

/** @import { Game } from "../game/game.js" */
/** @import { Move } from "../game/timeline.js" */
/** @import { RpcError } from "../rpc/error.js" */
/** @import { Hint, Progress, Solution, Verdict } from "../rpc/messages.js" */

import { forThePage, splitExplanation } from "../rpc/explanation.js";
import { duration, inWords, moves, numeral, sentence } from "./words.js";

/**
 * @typedef {object} Card
 * @property {"plain" | "busy" | "good" | "unsure" | "bad"} tone
 * @property {string} label
 * @property {string} headline
 * @property {string} [detail]
 * @property {[name: string, value: string][]} [facts]
 * @property {number} [shareDone]
 */

/** The parts of a request that the form calls by the same names. */
const NAMED_FIELDS = [
  "start",
  "goal",
  "blank",
  "size",
  "distance",
  "metric",
  "algorithm",
  "heuristic",
  "weight",
];

/**
 * @param {string} activity
 * @returns {Card}
 */
export const busyCard = (activity) => ({ tone: "busy", label: "Working", headline: `${activity}…` });

/**
 * For a position of which nothing has been asked.
 * @param {Game | undefined} game
 * @returns {Card}
 */
export function idleCard(game) {
  if (!game)
    return { tone: "plain", label: "Stopped", headline: "No board yet", detail: "Scramble or load one." };
  const [obstacle, movesMade, solved] = [game.puzzle.obstacle, game.timeline.movesMade, game.solved];
  if (obstacle) return unsolvableCard(obstacle);
  if (solved && movesMade)
    return { tone: "good", label: "Solved", headline: `Solved in ${moves(movesMade)}` };
  if (solved) return { tone: "good", label: "Solved", headline: "Already at the goal" };
  const detail = "Slide the tiles yourself, ask for a hint, or watch the solver.";
  return { tone: "plain", label: "Solvable", headline: "Your move", detail };
}

/**
 * The figures are all facts, which a screen reader is not told at each change.
 * @param {Progress} progress
 * @returns {Card}
 */
export function progressCard({ best: { moveCount, lowerBound = 0 }, shareDone, timeLeft }) {
  const facts = known({
    "Best so far": moveCount === undefined ? undefined : moves(moveCount),
    "Lower bound": numeral(lowerBound),
    "A proof needs": timeLeft && `about ${duration(timeLeft)} more`,
  });
  return { ...busyCard("Solving"), facts, shareDone };
}

/**
 * @param {Solution} solution
 * @param {number} after How many moves had been made when it was asked for.
 * @returns {Card}
 */
export function solutionCard(solution, after) {
  const { outcome, moveCount = 0, lowerBound = 0 } = solution;
  // A doubt here is about the board as it stands, which nobody typed. The puzzle has the one about its start.
  const { reason } = splitExplanation(solution.explanation);
  if (outcome === "OUTCOME_UNSOLVABLE") return unsolvableCard(reason);
  const [facts, origin] = [factsOf(solution), after ? ` from move ${numeral(after)}` : ""];
  if (outcome === "OUTCOME_LIMIT_REACHED") {
    const headline = `At least ${moves(lowerBound)}${origin}`;
    return { tone: "unsure", label: "Limit reached", headline, detail: reason, facts };
  }
  const headline = moves(moveCount) + origin;
  if (outcome === "OUTCOME_FEASIBLE") {
    return { tone: "unsure", label: "Feasible", headline, detail: "A shorter solution may exist.", facts };
  }
  const detail = `No shorter solution exists${after ? " from there" : ""}.`;
  return { tone: "good", label: "Optimal", headline, detail, facts };
}

/**
 * @param {Solution} best
 * @param {number} after
 * @returns {Card}
 */
export function stoppedCard(best, after) {
  const card = solutionCard(best, after);
  if (card.tone !== "unsure") return card;
  const detail = best.moves ? "The best so far. A shorter one may exist." : "The search had no solution yet.";
  return { ...card, label: "Stopped", detail };
}

/**
 * In the multi-tile metric, a solution may go on the way that the last move went. The line is then a move shorter
 * than the sum of its parts.
 * @param {Card} card
 * @param {number} after
 * @returns {Card}
 */
export function joinedCard(card, after) {
  const remark = `The first continues move ${numeral(after)}, so the two count as one.`;
  return { ...card, detail: `${card.detail} ${remark}` };
}

/**
 * @param {Hint} hint
 * @param {Move[]} hinted
 * @returns {Card}
 */
export function hintCard({ solution, complete }, hinted) {
  const card = solutionCard(solution, 0);
  if (hinted.length === 0) return card;
  const { tone, label, headline: length } = card;
  const detail =
    solution.outcome === "OUTCOME_OPTIMAL"
      ? `The goal is ${length} away.${complete ? "" : " Other moves may be as good."}`
      : `The goal is at most ${length} away.`;
  return { tone, label, headline: `Slide ${hinted.map(inWords).join(" or ")}`, detail };
}

/**
 * @param {Verdict} verdict
 * @returns {Card}
 */
export function verdictCard({ moveCount, best, excessMoves }) {
  const proven = best.outcome === "OUTCOME_OPTIMAL";
  const praise = proven ? "No shorter solution exists." : "The solver found nothing shorter.";
  const detail = excessMoves
    ? `That is ${numeral(excessMoves)} more than the ${proven ? "shortest solution" : "best one found"}.`
    : praise;
  return { tone: "good", label: "Solved", headline: `Solved in ${moves(moveCount)}`, detail };
}

/**
 * @param {number} distance
 * @returns {Card}
 */
export function noScrambleCard(distance) {
  const detail = `Time ran out before a board was proven to be ${moves(distance)} from the goal.`;
  return { tone: "unsure", label: "Limit reached", headline: "No board yet", detail };
}

/**
 * @param {RpcError} error
 * @returns {Card}
 */
export function damagedLinkCard({ message }) {
  const detail = sentence(forThePage(message));
  return { tone: "bad", label: "Error", headline: "This link is damaged", detail };
}

/**
 * @param {RpcError} error
 * @param {boolean} sentToken
 * @returns {Card}
 */
export function failureCard({ code, field = "", message }, sentToken) {
  if (code === "unauthenticated") {
    const detail = sentToken
      ? "That token was refused."
      : "This server answers only callers that have a token.";
    return { tone: "bad", label: "Error", headline: "Token needed", detail };
  }
  const headline =
    code === "invalid_argument"
      ? `Check the ${NAMED_FIELDS.includes(field) ? field : "input"}`
      : "The call failed";
  return { tone: "bad", label: "Error", headline, detail: sentence(forThePage(message)) };
}

/**
 * @param {string | undefined} detail
 * @returns {Card}
 */
const unsolvableCard = (detail) => ({ tone: "bad", label: "Unsolvable", headline: "No solution", detail });

/** @param {Solution} solution */
function factsOf({ lowerBound = 0, stats = {} }) {
  // The server counts nodes in full for the searches that users compare, such as any that is chosen by name.
  const isCounted = stats.peakNodes !== undefined;
  return known({
    "Lower bound": numeral(lowerBound),
    Time: stats.elapsed && duration(stats.elapsed),
    [isCounted ? "Expanded" : "Nodes"]: numeral(stats.nodesExpanded ?? 0),
    Generated: isCounted ? numeral(stats.nodesGenerated ?? 0) : undefined,
    "Most held": stats.peakNodes && numeral(stats.peakNodes),
    // The page passes its own earlier answers on, so the user knows of no "known solution".
    Search: stats.algorithm?.replace("the known solution", "an earlier answer, kept"),
    Heuristic: isCounted ? stats.heuristic : undefined,
  });
}

/** @param {Record<string, string | undefined>} facts */
const known = (facts) =>
  /** @type {[string, string][]} */ (Object.entries(facts).filter(([, value]) => value));
