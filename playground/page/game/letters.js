// Slides as the service writes them: a letter for each, which says where the blank goes.

/** @typedef {"U" | "D" | "L" | "R"} Letter */

/** @type {Readonly<Record<string, Letter>>} */
export const OPPOSITE = { U: "D", D: "U", L: "R", R: "L" };

/**
 * The slides that lead from the end of one path to the end of another, when both have the same beginning.
 * @param {string} from
 * @param {string} to
 */
export function between(from, to) {
  /** @type {string[]} */
  const way = [];
  /** @param {string} letter */
  const add = (letter) => (way.at(-1) === OPPOSITE[letter] ? way.pop() : way.push(letter));
  for (let index = from.length - 1; index >= 0; index--) add(OPPOSITE[from[index]]);
  for (const letter of to) add(letter);
  return way.join("");
}
