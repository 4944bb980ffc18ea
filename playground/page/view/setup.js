// The fields that describe a puzzle and how to solve it.

/** @import { Board, Options } from "../rpc/messages.js" */

import { drawBoard } from "./board.js";
import { byId } from "./dom.js";

/**
 * @typedef {{ width: number, height: number }} Size
 * @typedef {{ startText: string, goalText?: string, goal: Board }} Loaded The fields, and the goal that they gave.
 */

const CUSTOM = "custom";

export class Setup {
  #width = byId("width", HTMLInputElement);
  #height = byId("height", HTMLInputElement);
  #distance = byId("distance", HTMLInputElement);
  #start = byId("start", HTMLTextAreaElement);
  #goalName = byId("goal-name", HTMLSelectElement);
  #goal = byId("goal", HTMLTextAreaElement);
  #goalField = byId("custom-goal", HTMLElement);

  /** @type {Loaded | undefined} */
  #loaded;

  /**
   * @param {object} handlers
   * @param {() => void} handlers.onScramble
   * @param {() => void} handlers.onLoad
   */
  constructor({ onScramble, onLoad }) {
    const [scrambleForm, loadForm] = [byId("scramble", HTMLFormElement), byId("load", HTMLFormElement)];
    scrambleForm.addEventListener("submit", onScramble);
    loadForm.addEventListener("submit", onLoad);
    this.#goalName.addEventListener("change", () => {
      this.#goalField.hidden = this.#goalName.value !== CUSTOM;
      // The field begins with the goal in play, so the game goes on until that is edited.
      if (this.#goalField.hidden) onLoad();
      else if (this.#loaded) this.#loaded.goalText = this.#goal.value = inRows(this.#loaded.goal);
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

  /** Whether the fields differ from those that gave the board in play. */
  get edited() {
    return this.startText !== this.#loaded?.startText || this.goal?.text !== this.#loaded.goalText;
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
   * @param {Size} size
   */
  fitGoalTo(size) {
    const isInUse = this.#goalName.value === CUSTOM && this.#goal.value === this.#loaded?.goalText;
    if (!isInUse || this.#hasLoadedSize(size)) return;
    this.#goalName.value = "standard";
    this.#goalField.hidden = true;
  }

  /** @param {Board} board */
  fillStart(board) {
    this.#start.value = inRows(board);
  }

  /**
   * Shows the size and the goal as the server read them. What was typed is left as it is.
   * @param {Loaded} loaded
   */
  showLoaded(loaded) {
    const { goal } = loaded;
    // A size that was picked for the next scramble outlasts a change of goal.
    if (!this.#hasLoadedSize(goal)) {
      this.#width.valueAsNumber = goal.width;
      this.#height.valueAsNumber = goal.height;
    }
    this.#loaded = loaded;
    if (this.#goalName.value !== CUSTOM) this.#goal.value = inRows(goal);
    drawBoard(byId("preview", HTMLElement), goal).show(goal.tiles, 0);
  }

  /** @param {Size} size */
  #hasLoadedSize({ width, height }) {
    return this.#loaded?.goal.width === width && this.#loaded.goal.height === height;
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
