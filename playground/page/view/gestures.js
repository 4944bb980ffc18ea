// Turns clicks, swipes and keys on the board into moves.

/** @import { Letter } from "../game/timeline.js" */

const SHORTEST_SWIPE_PX = 20;

/** @type {Record<string, Letter | undefined>} */
const KEYS = { ArrowUp: "U", ArrowDown: "D", ArrowLeft: "L", ArrowRight: "R" };

/**
 * @param {HTMLElement} board
 * @param {object} handlers
 * @param {(click: MouseEvent) => void} handlers.onTouch A tile was clicked or tapped.
 * @param {(way: Letter, press?: MouseEvent) => void} handlers.onPush A tile should go this way.
 */
export function listenForMoves(board, { onTouch, onPush }) {
  /** @type {PointerEvent | undefined} */
  let press;
  let swiped = false;

  board.addEventListener("pointerdown", (event) => {
    press = event.isPrimary && event.button === 0 ? event : undefined;
    swiped = false;
  });
  board.addEventListener("pointermove", (event) => {
    if (!press || event.buttons === 0) return;
    const [right, down] = [event.clientX - press.clientX, event.clientY - press.clientY];
    if (Math.hypot(right, down) < SHORTEST_SWIPE_PX) return;
    if (Math.abs(right) > Math.abs(down)) onPush(right > 0 ? "R" : "L", press);
    else onPush(down > 0 ? "D" : "U", press);
    press = undefined;
    swiped = true;
  });
  board.addEventListener("click", (event) => {
    // A drag with the mouse ends in a click as well.
    if (!swiped) onTouch(event);
    press = undefined;
    swiped = false;
  });
  board.addEventListener("keydown", (event) => {
    const way = KEYS[event.key];
    if (!way || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    onPush(way);
  });
}
