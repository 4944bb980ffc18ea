// The puzzle in the page's address. It is in the fragment, which no server or proxy sees, logs or limits.

/** @import { Game } from "../game/game.js" */
/** @import { Metric } from "../rpc/messages.js" */

import { STANDARD, goalText, written } from "../game/puzzle.js";
import { invalid } from "../rpc/error.js";
import { MULTI_TILE } from "../rpc/messages.js";

/** @type {Map<string, Metric>} */
const METRICS = new Map([
  ["single", undefined],
  ["multi", MULTI_TILE],
]);

/** @param {Game} game */
export function fragmentOf({ puzzle, timeline }) {
  const goal = goalText(puzzle);
  // The start comes last, as programs that spot links in text would leave off a goal's final "?".
  const parts = [
    timeline.metric && "metric=multi",
    goal !== STANDARD && `goal=${goal}`,
    `start=${written(puzzle.start)}`,
  ];
  return `#${parts.filter(Boolean).join("&")}`;
}

/** @param {string} fragment */
export function parseFragment(fragment) {
  const parts = new URLSearchParams(fragment.slice(1));
  const [start, metric] = [parts.get("start")?.trim(), parts.get("metric") ?? "single"];
  if (!start) throw invalid("start", "It has no board.");
  if (!METRICS.has(metric)) throw invalid("metric", "Its metric is neither single nor multi.");
  return { start, goal: parts.get("goal")?.trim() || STANDARD, metric: METRICS.get(metric) };
}
