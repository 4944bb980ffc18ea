// A slider that a finger can scroll across.

const SHORTEST_DRAG_PX = 10;

/**
 * Browsers move the thumb as soon as a finger lands, before they know that it means to scroll. So a touch
 * counts only once it has gone sideways or been lifted.
 * @param {HTMLInputElement} slider
 * @param {object} handlers
 * @param {(value: number) => void} handlers.onSeek
 * @param {() => void} handlers.onScroll The thumb may have moved, and should be put back.
 */
export function listenForSeeks(slider, { onSeek, onScroll }) {
  /** @type {{ x: number, y: number, value?: number } | undefined} */
  let undecided;
  const accept = () => {
    const value = undecided?.value;
    undecided = undefined;
    if (value !== undefined) onSeek(value);
  };

  slider.addEventListener("pointerdown", ({ pointerType, x, y }) => {
    undecided = pointerType === "mouse" ? undefined : { x, y };
  });
  slider.addEventListener("input", () => {
    if (undecided) undecided.value = slider.valueAsNumber;
    else onSeek(slider.valueAsNumber);
  });
  slider.addEventListener("pointermove", ({ x, y }) => {
    if (undecided && Math.abs(x - undecided.x) > Math.max(SHORTEST_DRAG_PX, Math.abs(y - undecided.y)))
      accept();
  });
  slider.addEventListener("pointerup", accept);
  slider.addEventListener("pointercancel", () => {
    undecided = undefined;
    onScroll();
  });
}
