// Turns clicks and swipes on the board into moves.

/** @import { Letter } from "../game/letters.js" */

const SHORTEST_SWIPE_PX = 20;

/**
 * @param {HTMLElement} board
 * @param {object} handlers
 * @param {(click: MouseEvent) => void} handlers.onTouch A tile was clicked or tapped.
 * @param {(press: MouseEvent, way: Letter) => void} handlers.onSwipe The pressed tile was pushed this way.
 */
export function listenForGestures(board, { onTouch, onSwipe }) {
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
    if (Math.abs(right) > Math.abs(down)) onSwipe(press, right > 0 ? "R" : "L");
    else onSwipe(press, down > 0 ? "D" : "U");
    press = undefined;
    swiped = true;
  });
  board.addEventListener("click", (event) => {
    // A drag with the mouse ends in a click as well.
    if (!swiped) onTouch(event);
    press = undefined;
    swiped = false;
  });
}
