// The card that lists every move of the line, to read and to copy.

/** @import { Move, Timeline } from "../game/timeline.js" */

import { OPPOSITE } from "../game/letters.js";
import { copyOnClick } from "./clipboard.js";
import { byId, element, setText } from "./dom.js";
import { inWords, numeral } from "./words.js";

/** The largest boards take a million moves, which no browser would lay out. */
const PAGE_MOVES = 1000;

/** @type {Record<string, { write: (move: Move) => string, separator: string }>} */
const FORMATS = {
  words: { write: inWords, separator: "\n" },
  tile: { write: ({ way, count }) => way.repeat(count), separator: "" },
  blank: { write: ({ way, count }) => OPPOSITE[way].repeat(count), separator: "" },
  numbers: { write: ({ tile }) => String(tile), separator: " " },
};

export class MoveList {
  #list = byId("move-list", HTMLOListElement);
  #format = byId("format", HTMLSelectElement);

  /** @type {Timeline | undefined} */
  #timeline;

  /** All that the listed items depend on. @type {unknown[]} */
  #listed = [];

  /** @param {() => void} onFormat */
  constructor(onFormat) {
    this.#format.addEventListener("change", onFormat);
    copyOnClick("copy-moves", () => {
      const { write, separator } = FORMATS[this.#format.value];
      return this.#timeline?.moves(0, Infinity).map(write).join(separator) ?? "";
    });
  }

  /**
   * @param {Timeline} timeline
   * @param {boolean} racing Whether pages would turn so fast that laying them out would slow the board.
   */
  draw(timeline, racing) {
    this.#timeline = timeline;
    const { moveCount, movesFinished, letters, metric } = timeline;
    byId("moves", HTMLElement).hidden = moveCount === 0;
    this.#list.hidden = racing;
    if (racing) setText("page", "Pause to read them.");
    if (racing || moveCount === 0) return;
    const first = PAGE_MOVES * Math.floor(Math.min(movesFinished, moveCount - 1) / PAGE_MOVES);
    const wanted = [timeline, letters, metric, first, this.#format.value];
    if (wanted.some((part, index) => part !== this.#listed[index])) this.#fill(timeline, first);
    this.#listed = wanted;
    const range = `Moves ${numeral(first + 1)} to ${numeral(first + this.#list.children.length)}`;
    setText("page", moveCount > PAGE_MOVES ? `${range}. The list follows the board; Copy takes all.` : "");
    this.#mark(this.#list.children.item(movesFinished - first));
  }

  /**
   * @param {Timeline} timeline
   * @param {number} first How many moves come before the page.
   */
  #fill(timeline, first) {
    const { write } = FORMATS[this.#format.value];
    const page = timeline.moves(first, first + PAGE_MOVES).map(write);
    this.#list.start = first + 1;
    this.#list.style.setProperty("--digits", String(String(first + page.length).length));
    this.#list.style.setProperty("--longest", String(Math.max(...page.map(({ length }) => length))));
    this.#list.replaceChildren(...page.map((text) => element("li", {}, text)));
  }

  /** @param {Element | null} next At the end of the line there is none. */
  #mark(next) {
    const marked = this.#list.querySelector("[aria-current]");
    if (next && next === marked) return;
    marked?.removeAttribute("aria-current");
    next?.setAttribute("aria-current", "step");
    // Unlike scrollIntoView, this leaves the page where it is.
    const { offsetTop, offsetHeight } = /** @type {HTMLElement} */ (next ?? this.#list.lastElementChild);
    this.#list.scrollTop = offsetTop - 2 * offsetHeight;
  }
}
