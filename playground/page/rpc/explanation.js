// The server's sentences name flags and request fields, which the page does not have.

/** @import { Doubt } from "../game/puzzle.js" */

const DOUBT =
  /\s*(The start is far nearer to solved [^.]*\.) If that was meant[^:]*: --(goal|blank) (\S+)\.$/;

/**
 * Parts what is said of an outcome from any doubt about how the board was read.
 * @returns {{ reason: string, doubt?: Doubt }}
 */
export function splitExplanation(explanation = "") {
  const found = DOUBT.exec(explanation);
  if (!found) return { reason: explanation };
  const [, text, flag, value] = found;
  const meant = flag === "goal" ? { goalName: value } : { blank: value };
  return { reason: explanation.slice(0, found.index), doubt: { text, meant } };
}

/** @param {string} message Of an error. */
export const forThePage = (message) => message.replace(/\(--blank, [^()]*\)/, "under Options");
