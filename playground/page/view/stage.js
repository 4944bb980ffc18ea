// The board in play, and the controls that run its moves forward and back.

/** @import { Game } from "../game/game.js" */
/** @import { Letter } from "../game/letters.js" */
/** @import { Move, Timeline } from "../game/timeline.js" */
/** @import { BoardView } from "./board.js" */

import { OPPOSITE } from "../game/letters.js";
import { Metronome } from "../game/metronome.js";
import { drawBoard } from "./board.js";
import { announce, byId, onClick, setText } from "./dom.js";
import { listenForGestures } from "./gestures.js";
import { listenForKeys } from "./keys.js";
import { listenForSeeks } from "./slider.js";
import { WAYS, inWords, numeral } from "./words.js";

const SLIDE_MS = 160;
const FASTEST_SLIDING_SPEED = 30;
const FASTEST_LISTED_SPEED = 300;

/** The automatic speed is one that eyes can follow, unless the line would then take longer than this. */
const AUTO_SPEED = 4;
const LONGEST_AUTO_PLAY_SECONDS = 60;

/**
 * @typedef {object} StageHandlers
 * @property {(move: Move) => void} onMove The player wants to make this move.
 * @property {() => void} onSeek The board has gone along its line.
 * @property {() => void} onPause Playback has ended.
 */

export class Stage {
  /** @type {Game | undefined} */
  #game;

  /** @type {BoardView | undefined} */
  #view;

  #board = byId("board", HTMLElement);
  #slider = byId("position", HTMLInputElement);
  #metronome = new Metronome(
    () => this.#speed,
    (moves) => this.#onBeat(moves),
  );
  #handlers;

  /** @param {StageHandlers} handlers */
  constructor(handlers) {
    this.#handlers = handlers;
    listenForGestures(this.#board, {
      onTouch: (click) => this.#move(this.#moveAt(click)),
      onSwipe: (press, way) => {
        const move = this.#moveAt(press);
        if (move?.way === way) this.#move(move);
      },
    });
    listenForKeys({
      onArrow: (way) => this.#push(way),
      onStep: (moves) => this.#step(moves),
      onSpace: () => this.#toggle(),
    });
    listenForSeeks(this.#slider, {
      onSeek: (moves) => this.#seek((timeline) => timeline.seekMove(moves)),
      onScroll: () => this.#drawControls(),
    });
    const steps = { first: -Infinity, undo: -1, redo: 1, last: Infinity };
    for (const [id, moves] of Object.entries(steps)) onClick(id, () => this.#step(moves));
    onClick("play", () => this.#toggle());
  }

  /** @param {Game} game */
  draw(game) {
    const { puzzle, timeline, advice, solved } = game;
    let slideMs = SLIDE_MS;
    if (this.#metronome.running) {
      slideMs = this.#speed > FASTEST_SLIDING_SPEED ? 0 : Math.min(2 * SLIDE_MS, 800 / this.#speed);
    }
    if (game !== this.#game) {
      this.#game = game;
      this.#view = drawBoard(this.#board, puzzle.start, puzzle.goal);
      this.#board.ariaLabel = `Board, ${puzzle.start.width} wide and ${puzzle.start.height} high`;
      slideMs = 0;
    }
    this.#view?.show(timeline.pieces, advice, slideMs);
    this.#board.classList.toggle("solved", solved);
    const next = advice.length > 0 ? `Next: slide ${advice.map(inWords).join(" or ")}` : "";
    setText("next", solved ? "At the goal" : next);
    this.#drawControls();
  }

  play() {
    if (this.#game && !this.#game.timeline.atEnd) this.#metronome.start();
    this.#drawControls();
  }

  pause() {
    if (!this.#metronome.running) return;
    this.#metronome.stop();
    this.#handlers.onPause();
  }

  /** Whether moves are going by too fast to be listed. */
  get racing() {
    return this.#metronome.running && this.#speed > FASTEST_LISTED_SPEED;
  }

  /** Gives the board the keys, and brings it into view: on a phone the form is a screen below. */
  focus() {
    this.#board.focus({ preventScroll: true });
    this.#board.scrollIntoView({ block: "nearest" });
  }

  get #speed() {
    const auto = Math.max(AUTO_SPEED, (this.#game?.timeline.moveCount ?? 0) / LONGEST_AUTO_PLAY_SECONDS);
    return Number(byId("speed", HTMLSelectElement).value) || auto;
  }

  #drawControls() {
    if (!this.#game) return;
    const { position, atEnd, movesMade, moveCount } = this.#game.timeline;
    const place = `Move ${numeral(movesMade)} of ${numeral(moveCount)}`;
    setText("place", place);
    Object.assign(this.#slider, { max: moveCount, value: movesMade, ariaValueText: place });
    const play = byId("play", HTMLButtonElement);
    play.ariaLabel = play.title = this.#metronome.running ? "Pause" : "Play";

    // Unlike `disabled`, this lets a button keep the focus when it reaches the end of the line.
    const idle = { first: position === 0, undo: position === 0, play: atEnd, redo: atEnd, last: atEnd };
    for (const [id, state] of Object.entries(idle)) byId(id, HTMLButtonElement).ariaDisabled = String(state);
  }

  #toggle() {
    if (this.#metronome.running) this.pause();
    else this.play();
  }

  /** @param {number} moves */
  #onBeat(moves) {
    if (!this.#game) return;
    this.#game.timeline.step(moves);
    this.#handlers.onSeek();
    if (!this.#game.timeline.atEnd) return;
    this.pause();
    announce(this.#game.solved ? "The board has reached the goal." : "That was the last move.");
  }

  /** @param {(timeline: Timeline) => void} go */
  #seek(go) {
    if (!this.#game) return;
    const { timeline } = this.#game;
    const { position } = timeline;
    go(timeline);
    this.pause();
    if (timeline.position !== position) this.#handlers.onSeek();
  }

  /** @param {number} moves */
  #step(moves) {
    this.#seek((timeline) => {
      const { blank, position } = timeline;
      timeline.step(moves);
      if (Math.abs(moves) === 1 && timeline.position !== position) this.#announceMove(blank);
      else announce(`Move ${timeline.movesMade} of ${timeline.moveCount}.`);
    });
  }

  /** @param {MouseEvent} event */
  #moveAt(event) {
    const cell = this.#view?.cellAt(event);
    return cell === undefined ? undefined : this.#game?.timeline.moveFrom(cell);
  }

  /** @param {Letter} way */
  #push(way) {
    const move = this.#game?.timeline.moveToward(way);
    if (!move) announce(`No tile can slide ${WAYS[way]}.`);
    this.#move(move);
  }

  /** @param {Move | undefined} move */
  #move(move) {
    if (!move || !this.#game) return;
    const { blank } = this.#game.timeline;
    this.pause();
    this.#handlers.onMove(move);
    this.#announceMove(blank);
  }

  /** @param {number} cell Where the blank was before the move. */
  #announceMove(cell) {
    const back = this.#game?.timeline.moveFrom(cell);
    if (!back || !this.#game) return;
    const { timeline, puzzle, advice } = this.#game;
    const way = OPPOSITE[back.way];
    const slid = back.count > 1 ? `${back.count} tiles` : back.tile;
    const { width } = puzzle.start;
    const [row, column] = [Math.floor(timeline.blank / width) + 1, (timeline.blank % width) + 1];
    const next = advice.length > 0 ? ` Next, slide ${advice.map(inWords).join(" or ")}.` : "";
    announce(`${slid} slid ${WAYS[way]}. The blank is in row ${row}, column ${column}.${next}`);
  }
}
