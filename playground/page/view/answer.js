// The card that says what the server answered.

/** @import { Solution, Stats } from "../rpc/messages.js" */

import { byId, element, moves, numeral } from "./dom.js";

/**
 * @typedef {object} Answer
 * @property {"plain" | "busy" | "good" | "unsure" | "bad"} tone
 * @property {string} label
 * @property {string} headline
 * @property {string} [detail]
 * @property {[name: string, value: string][]} [facts]
 */

/** @param {Answer} answer */
export function showAnswer({ tone, label, headline, detail = "", facts = [] }) {
  byId("answer", HTMLElement).dataset.tone = tone;
  byId("outcome", HTMLElement).textContent = label;
  byId("headline", HTMLElement).textContent = headline;
  byId("detail", HTMLElement).textContent = detail;
  byId("facts", HTMLElement).replaceChildren(
    ...facts.map(([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value))),
  );
}

/**
 * @param {Solution} solution
 * @returns {Answer}
 */
export function describe({ outcome, moveCount = 0, lowerBound = 0, explanation: detail, stats = {} }) {
  const facts = factsOf(lowerBound, stats);
  switch (outcome) {
    case "OUTCOME_OPTIMAL": {
      const proof = moveCount === 0 ? "The board is already at the goal." : "No shorter solution exists.";
      return { tone: "good", label: "Optimal", headline: moves(moveCount), detail: proof, facts };
    }
    case "OUTCOME_FEASIBLE":
      return { tone: "unsure", label: "Feasible", headline: moves(moveCount), detail, facts };
    case "OUTCOME_UNSOLVABLE":
      return { tone: "bad", label: "Unsolvable", headline: "No solution", detail };
    case "OUTCOME_LIMIT_REACHED":
      return {
        tone: "unsure",
        label: "Limit reached",
        headline: `At least ${moves(lowerBound)}`,
        detail,
        facts,
      };
  }
}

/**
 * @param {number} lowerBound
 * @param {Stats} stats
 * @returns {[string, string][]}
 */
function factsOf(lowerBound, { algorithm = "none", nodesExpanded = 0, elapsed = "0s" }) {
  return [
    ["Lower bound", numeral(lowerBound)],
    ["Time", duration(parseFloat(elapsed))],
    ["Nodes", numeral(nodesExpanded)],
    ["Search", algorithm],
  ];
}

/** @param {number} seconds */
function duration(seconds) {
  const [scale, unit] = seconds >= 1 ? [1, "s"] : seconds >= 1e-3 ? [1e3, "ms"] : [1e6, "µs"];
  return `${(seconds * scale).toLocaleString("en", { maximumSignificantDigits: 3 })} ${unit}`;
}
