// Numbers, times and moves as people read them.

/** @import { Move } from "../game/timeline.js" */

export const WAYS = Object.freeze({ U: "up", D: "down", L: "left", R: "right" });

const NUMERALS = new Intl.NumberFormat("en");

/** @type {[unit: string, seconds: number][]} */
const UNITS = [
  ["years", 365 * 86400],
  ["days", 86400],
  ["h", 3600],
  ["min", 60],
  ["s", 1],
  ["ms", 1e-3],
];

/** @param {number | string} number JSON has 64-bit numbers as text. */
export const numeral = (number) => NUMERALS.format(Number(number));

/** @param {number} count */
export const moves = (count) => `${numeral(count)} ${count === 1 ? "move" : "moves"}`;

/** @param {Move} move */
export const inWords = ({ tile, way, count }) =>
  `${tile} ${WAYS[way]}${count > 1 ? ` (${count} tiles)` : ""}`;

/** @param {string} json Such as `0.250s`. */
export function duration(json) {
  const seconds = parseFloat(json);
  const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? ["µs", 1e-6];
  return `${(seconds / size).toLocaleString("en", { maximumSignificantDigits: 3 })} ${unit}`;
}

/** @param {string} text */
export const sentence = (text) =>
  text.replace(/^./, (first) => first.toUpperCase()).replace(/(?<![.?])$/, ".");
