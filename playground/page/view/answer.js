// The card that says what the server answered.

/** @import { RpcError } from "../rpc/grpc-web.js" */
/** @import { Solution, Stats } from "../rpc/messages.js" */

import { Code } from "../rpc/grpc-web.js";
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
  for (const [id, text] of Object.entries({ outcome: label, headline, detail })) {
    // A screen reader would read even an unchanged text again.
    const line = byId(id, HTMLElement);
    if (line.textContent !== text) line.textContent = text;
  }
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
    case "OUTCOME_FEASIBLE": {
      const caveat = "Not proven shortest. More time may shorten it.";
      return { tone: "unsure", label: "Feasible", headline: moves(moveCount), detail: caveat, facts };
    }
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
 * @param {RpcError} error
 * @returns {Answer & { detail: string }}
 */
export function describeFailure({ code, field, message }) {
  const reason = field && message.startsWith(`${field}: `) ? message.slice(field.length + 2) : message;
  const detail = reason.replace(/^./, (first) => first.toUpperCase()).replace(/(?<![.?])$/, ".");
  let headline = "The call failed";
  if (code === Code.UNAUTHENTICATED) headline = "Token needed";
  if (code === Code.INVALID_ARGUMENT) headline = `Check the ${field?.split(".")[0] ?? "input"}`;
  return { tone: "bad", label: "Error", headline, detail };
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
