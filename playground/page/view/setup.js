// The fields that describe a puzzle.

/** @import { Doubt, Puzzle } from "../game/puzzle.js" */
/** @import { Texts } from "../rpc/reader.js" */

import { STANDARD, goalField, inRows, sameSize, written } from "../game/puzzle.js";
import { drawBoard } from "./board.js";
import { byId, setText } from "./dom.js";

/** @typedef {Record<"width" | "height" | "start" | "blank" | "goalName" | "goal", string>} Fields As they were typed. */

const CUSTOM = "custom";

/** Those that decide what the start is. */
const START_FIELDS = /** @type {const} */ (["start", "blank", "width", "height"]);

export class Setup {
  #inputs = {
    width: byId("width", HTMLInputElement),
    height: byId("height", HTMLInputElement),
    start: byId("start", HTMLTextAreaElement),
    blank: byId("blank", HTMLInputElement),
    goalName: byId("goal-name", HTMLSelectElement),
    goal: byId("goal", HTMLTextAreaElement),
  };
  #distance = byId("distance", HTMLInputElement);

  /** The puzzle in play, and the fields that gave it. @type {{ puzzle: Puzzle, fields: Fields } | undefined} */
  #loaded;

  /**
   * @param {object} handlers
   * @param {() => void} handlers.onScramble
   * @param {() => void} handlers.onLoad The user has finished with the form.
   * @param {() => void} handlers.onChange The fields are worth reading, but the user may not have finished.
   */
  constructor({ onScramble, onLoad, onChange }) {
    const { start, goal, goalName } = this.#inputs;
    byId("scramble", HTMLFormElement).addEventListener("submit", onScramble);
    byId("load", HTMLFormElement).addEventListener("submit", onLoad);
    goalName.addEventListener("change", () => {
      this.#revealCustomGoal();
      onChange();
    });
    for (const field of [start, goal]) {
      field.addEventListener("input", (event) => {
        if (event instanceof InputEvent && event.inputType === "insertFromPaste") onChange();
      });
      field.addEventListener("keydown", (event) => {
        if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) onLoad();
      });
    }
  }

  get fields() {
    return /** @type {Fields} */ (
      Object.fromEntries(Object.entries(this.#inputs).map(([name, { value }]) => [name, value]))
    );
  }

  /** The fields, if they differ from those that gave the puzzle in play. */
  get draft() {
    const { fields } = this;
    return this.#hasLoadedStart && goalOf(fields) === this.#loadedGoal ? undefined : fields;
  }

  /** The size that is picked, if it is a possible one. */
  get size() {
    const { width, height } = this.#inputs;
    const valid = width.validity.valid && height.validity.valid;
    return valid ? { width: width.valueAsNumber, height: height.valueAsNumber } : undefined;
  }

  /** @returns {Texts} */
  get texts() {
    const { fields, size } = this;
    // A start that was read once is not read again, so a goal in its text does not undo a later choice.
    if (this.#hasLoadedStart && this.#loaded)
      return { start: written(this.#loaded.puzzle.start), goal: goalOf(fields) };
    const blank = fields.blank === "" ? undefined : Number(fields.blank);
    return { start: fields.start, goal: goalOf(fields), size, blank };
  }

  /** What a scramble needs of these fields. */
  get scramble() {
    const { fields, size } = this;
    // The custom goal in play fits one size only, so another size goes back to the standard goal.
    const isInPlay = fields.goalName === CUSTOM && fields.goal === this.#loadedGoal;
    const isOutgrown = isInPlay && size && this.#loaded && !sameSize(size, this.#loaded.puzzle.goal);
    const distance = this.#distance.value === "" ? undefined : this.#distance.valueAsNumber;
    return { ...size, goal: goalField(isOutgrown ? STANDARD : goalOf(fields)), distance };
  }

  /**
   * Fills the fields with a puzzle that did not come from them.
   * @param {Puzzle} puzzle
   * @param {Fields} [draft] What had been typed over it.
   */
  show(puzzle, draft) {
    this.#fill({ ...sizeFields(puzzle), start: inRows(puzzle.start), blank: "", ...goalFields(puzzle) });
    this.#noteLoaded(puzzle, this.fields);
    if (draft) this.#fill(draft);
  }

  /**
   * Fills the fields with another reading of a puzzle.
   * @param {Puzzle} puzzle
   * @param {Doubt["meant"]} meant
   */
  reread(puzzle, meant) {
    // A number can be named as the blank only in a text that has no other mark for it.
    this.#fill(meant.blank ? { ...meant, ...sizeFields(puzzle), start: inRows(puzzle.start, "0") } : meant);
  }

  /**
   * Notes the puzzle that some fields gave, and shows what their text implied. The text is left as it is.
   * @param {Fields} fields
   * @param {{ puzzle: Puzzle, goalWasInStart: boolean }} reading
   */
  accept(fields, { puzzle, goalWasInStart }) {
    // A size that was picked for the next scramble outlasts a change of goal.
    const isResized = !this.#loaded || !sameSize(puzzle.start, this.#loaded.puzzle.start);
    const implied = { ...(isResized && sizeFields(puzzle)), ...(goalWasInStart && goalFields(puzzle)) };
    // What was typed while the server read is newer.
    if (JSON.stringify(this.fields) === JSON.stringify(fields)) this.#fill(implied);
    this.#noteLoaded(puzzle, { ...fields, ...implied });
  }

  /**
   * Puts a message under the field at fault, and clears the others.
   * @param {string} [field]
   * @param {string} [message]
   */
  blame(field, message = "") {
    for (const input of [this.#distance, this.#inputs.start, this.#inputs.goal]) {
      input.ariaInvalid = String(field === input.id);
      setText(`${input.id}-fault`, field === input.id ? message : "");
    }
  }

  get #hasLoadedStart() {
    const [now, then] = [this.fields, this.#loaded?.fields];
    return START_FIELDS.every((name) => now[name] === then?.[name]);
  }

  get #loadedGoal() {
    return this.#loaded && goalOf(this.#loaded.fields);
  }

  /**
   * @param {Puzzle} puzzle
   * @param {Fields} fields
   */
  #noteLoaded(puzzle, fields) {
    this.#loaded = { puzzle, fields };
    // A custom goal begins as the one in play. A default never replaces what the user has typed.
    if (fields.goalName !== CUSTOM) this.#inputs.goal.defaultValue = inRows(puzzle.goal);
    drawBoard(byId("preview", HTMLElement), puzzle.goal, puzzle.goal);
  }

  /** @param {Partial<Fields>} fields */
  #fill(fields) {
    for (const [name, value] of Object.entries(fields)) {
      const input = this.#inputs[/** @type {keyof Fields} */ (name)];
      if (input.value !== value) input.value = value;
    }
    this.#revealCustomGoal();
  }

  #revealCustomGoal() {
    byId("custom-goal", HTMLElement).hidden = this.#inputs.goalName.value !== CUSTOM;
  }
}

/** @param {Fields} fields */
const goalOf = ({ goalName, goal }) => (goalName === CUSTOM ? goal : goalName);

/** @param {Puzzle} puzzle */
const sizeFields = ({ start }) => ({ width: String(start.width), height: String(start.height) });

/** @param {Puzzle} puzzle */
const goalFields = ({ goalName, goal }) =>
  goalName ? { goalName } : { goalName: CUSTOM, goal: inRows(goal) };
