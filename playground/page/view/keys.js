// The keys that play. They work wherever the focus is, unless its element has a use of its own for them.

/** @import { Letter } from "../game/letters.js" */

/** @type {Record<string, Letter | undefined>} */
const ARROWS = { ArrowUp: "U", ArrowDown: "D", ArrowLeft: "L", ArrowRight: "R" };

const TAKES_TEXT = "textarea, input:not([type=range], [type=checkbox])";
const TAKES_ARROWS = `${TAKES_TEXT}, select, [type=range], .scrolls`;

/**
 * @typedef {object} KeyHandlers
 * @property {(way: Letter) => void} onArrow
 * @property {(moves: number) => void} onStep -1 to undo, and 1 to redo.
 * @property {() => void} onSpace
 */

/** @param {KeyHandlers} handlers */
export function listenForKeys(handlers) {
  document.addEventListener("keydown", (event) => {
    const action = actionOf(event, handlers);
    if (!action) return;
    event.preventDefault();
    action();
  });
}

/**
 * @param {KeyboardEvent} event
 * @param {KeyHandlers} handlers
 */
function actionOf({ target, key, code, altKey, ctrlKey, metaKey, shiftKey }, { onArrow, onStep, onSpace }) {
  if (!(target instanceof Element) || altKey || target.matches(TAKES_TEXT)) return undefined;
  if (ctrlKey || metaKey) {
    // A keyboard with no Latin letters has these where a US one does.
    const letter = /^[ -~]$/.test(key) ? key.toUpperCase() : code.replace("Key", "");
    if (letter === "Z") return () => onStep(shiftKey ? 1 : -1);
    return letter === "Y" && ctrlKey ? () => onStep(1) : undefined;
  }
  if (key === " " && target.id === "board") return onSpace;
  const way = ARROWS[key];
  return way && !shiftKey && !target.matches(TAKES_ARROWS) ? () => onArrow(way) : undefined;
}
