// Small helpers for the page's elements. Text only ever goes in as text nodes.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new TypeError(`The page has no ${type.name} #${id}.`);
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * Tells a screen reader what sighted users see happen.
 * @param {string} text
 */
export function announce(text) {
  byId("announcer", HTMLElement).textContent = text;
}

/** @param {number} number */
export const numeral = (number) => number.toLocaleString("en");

/** @param {number} count */
export const moves = (count) => `${numeral(count)} ${count === 1 ? "move" : "moves"}`;

export const DIRECTION_WORDS = Object.freeze({ U: "up", D: "down", L: "left", R: "right" });
