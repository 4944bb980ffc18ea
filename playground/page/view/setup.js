// The fields that describe a puzzle and how to solve it.

/** @import { Board, Options } from "../rpc/messages.js" */

import { BoardView } from "./board.js";
import { byId } from "./dom.js";

const CUSTOM = "custom";

export class Setup {
  /** Whether the start or the goal has been changed since the board was loaded. */
  edited = false;

  #width = byId("width", HTMLInputElement);
  #height = byId("height", HTMLInputElement);
  #distance = byId("distance", HTMLInputElement);
  #start = byId("start", HTMLTextAreaElement);
  #goalName = byId("goal-name", HTMLSelectElement);
  #goal = byId("goal", HTMLTextAreaElement);
  #goalField = byId("custom-goal", HTMLElement);
  #preview = new BoardView(byId("preview", HTMLElement));

  /** The goal of the board in play. @type {Board | undefined} */
  #loadedGoal;

  /**
   * @param {object} handlers
   * @param {() => void} handlers.onScramble
   * @param {() => void} handlers.onLoad
   */
  constructor({ onScramble, onLoad }) {
    const [scrambleForm, loadForm] = [byId("scramble", HTMLFormElement), byId("load", HTMLFormElement)];
    scrambleForm.addEventListener("submit", onScramble);
    loadForm.addEventListener("submit", onLoad);
    loadForm.addEventListener("input", () => (this.edited = true));
    this.#goalName.addEventListener("change", () => {
      this.#goalField.hidden = this.#goalName.value !== CUSTOM;
      onLoad();
    });
    for (const field of [this.#start, this.#goal]) {
      field.addEventListener("input", (event) => {
        if (event instanceof InputEvent && event.inputType === "insertFromPaste") onLoad();
      });
      field.addEventListener("keydown", (event) => {
        if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) onLoad();
      });
    }
  }

  /** The size that is picked, if it is a possible one. */
  get size() {
    const valid = this.#width.validity.valid && this.#height.validity.valid;
    return valid ? { width: this.#width.valueAsNumber, height: this.#height.valueAsNumber } : undefined;
  }

  get distance() {
    return this.#distance.value === "" ? undefined : this.#distance.valueAsNumber;
  }

  get startText() {
    return this.#start.value;
  }

  /** The goal as a request gives it. The standard one is left out. */
  get goal() {
    const name = this.#goalName.value;
    return name === "standard" ? undefined : { text: name === CUSTOM ? this.#goal.value : name };
  }

  /**
   * The options that differ from their defaults, if any do.
   * @returns {Options | undefined}
   */
  get options() {
    const options = {
      timeLimit: byId("time-limit", HTMLSelectElement).value || undefined,
      algorithm: byId("algorithm", HTMLSelectElement).value || undefined,
      requireOptimal: byId("require-optimal", HTMLInputElement).checked || undefined,
      moveConvention: byId("convention", HTMLSelectElement).value || undefined,
    };
    return Object.values(options).some(Boolean) ? options : undefined;
  }

  /**
   * A custom goal fits one size only, so another size goes back to the standard goal.
   * @param {{ width: number, height: number }} size
   */
  fitGoalTo({ width, height }) {
    const goal = this.#loadedGoal;
    if (this.#goalName.value !== CUSTOM || !goal || this.edited) return;
    if (goal.width === width && goal.height === height) return;
    this.#goalName.value = "standard";
    this.#goalField.hidden = true;
  }

  /** @param {Board} board */
  fillStart(board) {
    this.#start.value = inRows(board);
  }

  /**
   * Shows the size and the goal as the server read them. What was typed is left as it is.
   * @param {Board} goal
   */
  showLoaded(goal) {
    this.edited = false;
    this.#loadedGoal = goal;
    this.#width.valueAsNumber = goal.width;
    this.#height.valueAsNumber = goal.height;
    if (this.#goalName.value !== CUSTOM) this.#goal.value = inRows(goal);
    this.#preview.reset(goal, goal.tiles);
  }

  /** @param {number} seconds The most that the server allows. */
  capTimeLimit(seconds) {
    for (const option of byId("time-limit", HTMLSelectElement).options) {
      option.disabled = parseFloat(option.value) > seconds;
    }
  }

  /**
   * Puts a message under the field at fault, and clears the others.
   * @param {string} [field] As the server names it, such as `start.text`.
   * @param {string} [message]
   */
  blame(field = "", message = "") {
    for (const input of [this.#distance, this.#start, this.#goal]) {
      const atFault = field.split(".")[0] === input.id;
      input.ariaInvalid = String(atFault);
      byId(`${input.id}-fault`, HTMLElement).textContent = atFault ? message : "";
    }
  }
}

/**
 * One row a line, in columns.
 * @param {Board} board
 */
function inRows({ text, width, height, tiles }) {
  if (height === 1 || width === 1) return text;
  const digits = String(tiles.length - 1).length;
  const cells = tiles.map((tile) => String(tile || ".").padStart(digits));
  return Array.from({ length: height }, (_, row) =>
    cells.slice(row * width, (row + 1) * width).join(" "),
  ).join("\n");
}
