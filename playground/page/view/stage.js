// The board in play, and the controls that run its moves forward and back.

/** @import { BoardView } from "./board.js" */
/** @import { Letter, Timeline } from "../game/timeline.js" */

import { Metronome } from "../game/metronome.js";
import { OPPOSITE } from "../game/timeline.js";
import { drawBoard } from "./board.js";
import { DIRECTION_WORDS, announce, byId, numeral } from "./dom.js";
import { listenForMoves } from "./gestures.js";

const SLIDE_MS = 160;
const FASTEST_SLIDING_SPEED = 30;
const RIBBON_LETTERS = 40;

export class Stage {
  /** @type {Timeline | undefined} */
  timeline;

  /** Whether more of the path is on its way, so that playback should wait for it. */
  receiving = false;

  /** @type {BoardView | undefined} */
  #view;

  #board = byId("board", HTMLElement);
  #slider = byId("position", HTMLInputElement);
  #speed = byId("speed", HTMLSelectElement);
  #convention = byId("convention", HTMLSelectElement);
  #metronome = new Metronome((moves) => this.#onBeat(moves));
  #onMove;

  /** Told when the board moves on from the position of a hint. @type {(() => void) | undefined} */
  #onHintSpent;

  /** @param {(strayed: boolean) => void} onMove Told of each move by hand, and if it left the path ahead. */
  constructor(onMove) {
    this.#onMove = onMove;
    listenForMoves(this.#board, {
      onTouch: (click) => this.#moveByHand(this.#view?.cellAt(click)),
      onPush: (way, press) => this.#push(way, press && this.#view?.cellAt(press)),
    });
    const jumps = { first: -Infinity, back: -1, forward: 1, last: Infinity };
    for (const [id, moves] of Object.entries(jumps)) {
      byId(id, HTMLButtonElement).addEventListener("click", () => this.#jump(moves));
    }
    byId("play", HTMLButtonElement).addEventListener("click", () => this.#toggle());
    this.#board.addEventListener("keydown", (event) => {
      if (event.key !== " ") return;
      event.preventDefault();
      this.#toggle();
    });
    this.#slider.addEventListener("input", () => {
      this.timeline?.seek(this.#slider.valueAsNumber);
      this.pause();
    });
    this.#speed.addEventListener(
      "change",
      () => (this.#metronome.movesPerSecond = Number(this.#speed.value)),
    );
    this.#convention.addEventListener("change", () => this.draw());
  }

  /** @param {Timeline} timeline */
  load(timeline) {
    this.timeline = timeline;
    this.#view = drawBoard(this.#board, timeline.goal);
    this.#view.show(timeline.tiles, 0);
    this.#board.ariaLabel = `Board, ${timeline.start.width} wide and ${timeline.start.height} high`;
    this.pause();
  }

  play() {
    this.#metronome.movesPerSecond = Number(this.#speed.value);
    this.#metronome.start();
    this.draw();
  }

  pause() {
    this.#metronome.stop();
    this.draw();
  }

  /**
   * Marks the tiles in these cells, and says in words where they should slide.
   * @param {number[]} cells
   * @param {() => void} onSpent
   */
  hint(cells, onSpent) {
    const { timeline } = this;
    if (!timeline) return "";
    const hints = cells.map((cell) => ({
      tile: timeline.tiles[cell],
      way: DIRECTION_WORDS[timeline.direction(cell, timeline.blank)],
    }));
    this.#view?.hint(hints);
    this.#onHintSpent = onSpent;
    return hints.map(({ tile, way }) => `${tile} ${way}`).join(" or ");
  }

  clearHint() {
    this.#view?.hint([]);
    this.#onHintSpent = undefined;
  }

  draw(slideMs = SLIDE_MS) {
    const { timeline } = this;
    if (!timeline) return;
    const { position, length } = timeline;
    if (this.#view?.show(timeline.tiles, slideMs)) {
      this.#onHintSpent?.();
      this.clearHint();
    }
    this.#board.classList.toggle("solved", timeline.solved);

    const place = `Move ${numeral(position)} of ${numeral(length)}`;
    byId("place", HTMLElement).textContent = place;
    Object.assign(this.#slider, { max: length, value: position, ariaValueText: place });
    const play = byId("play", HTMLButtonElement);
    play.ariaLabel = play.title = this.#metronome.running ? "Pause" : "Play";

    // Unlike `disabled`, this lets a button keep the focus when it reaches the end of the path.
    const [atStart, atEnd] = [position === 0, position === length];
    const idle = { first: atStart, back: atStart, play: length === 0, forward: atEnd, last: atEnd };
    for (const [id, state] of Object.entries(idle)) byId(id, HTMLButtonElement).ariaDisabled = String(state);

    const byTile = this.#convention.value === "MOVE_CONVENTION_TILE";
    byId("made", HTMLElement).textContent = timeline.letters(position - RIBBON_LETTERS, position, byTile);
    byId("ahead", HTMLElement).textContent = timeline.letters(position, position + RIBBON_LETTERS, byTile);
  }

  #toggle() {
    if (this.#metronome.running) return this.pause();
    if (!this.timeline?.length) return;
    if (this.timeline.position === this.timeline.length) this.timeline.seek(0);
    this.play();
  }

  /** @param {number} moves */
  #onBeat(moves) {
    const { timeline } = this;
    if (!timeline) return;
    timeline.seek(timeline.position + moves);
    if (timeline.position === timeline.length && !this.receiving) {
      this.#metronome.stop();
      announce(timeline.solved ? "The board has reached the goal." : "That was the last move.");
    }
    const speed = this.#metronome.movesPerSecond;
    this.draw(speed > FASTEST_SLIDING_SPEED ? 0 : Math.min(2 * SLIDE_MS, 800 / speed));
  }

  /** @param {number} moves */
  #jump(moves) {
    const { timeline } = this;
    if (!timeline) return;
    const { blank, position } = timeline;
    timeline.seek(position + moves);
    this.pause();
    if (Math.abs(timeline.position - position) === 1) this.#announceMove(timeline, blank);
    else announce(`Move ${timeline.position} of ${timeline.length}.`);
  }

  /**
   * Slides the touched tile if it can go this way, and otherwise the one that can.
   * @param {Letter} way
   * @param {number | undefined} touched
   */
  #push(way, touched) {
    const { timeline } = this;
    if (!timeline) return;
    const canGo =
      touched !== undefined &&
      timeline.route(touched).length > 0 &&
      timeline.direction(touched, timeline.blank) === way;
    const cell = canGo ? touched : timeline.beside(OPPOSITE[way]);
    if (cell === undefined) announce(`No tile can slide ${DIRECTION_WORDS[way]}.`);
    this.#moveByHand(cell);
  }

  /** @param {number | undefined} cell Its tile slides, and pushes any between it and the blank. */
  #moveByHand(cell) {
    const { timeline } = this;
    const route = cell === undefined ? undefined : timeline?.route(cell);
    if (!timeline || !route?.length) return;
    let strayed = false;
    for (const next of route) {
      if (next !== timeline.nextCell) {
        strayed = true;
        timeline.cut();
        timeline.append(next);
      }
      const { blank } = timeline;
      timeline.seek(timeline.position + 1);
      this.#announceMove(timeline, blank);
    }
    this.pause();
    this.#onMove(strayed);
  }

  /**
   * @param {Timeline} timeline
   * @param {number} cell Where the tile has arrived.
   */
  #announceMove(timeline, cell) {
    const { blank, start } = timeline;
    const way = DIRECTION_WORDS[timeline.direction(blank, cell)];
    const [row, column] = [Math.floor(blank / start.width) + 1, (blank % start.width) + 1];
    announce(`${timeline.tiles[cell]} slid ${way}. The blank is in row ${row}, column ${column}.`);
  }
}
