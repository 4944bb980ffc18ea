// Paces playback by the display's frames.

/** A hidden tab gets no frames; on its return, playback goes on from where it was. */
const LONGEST_FRAME_MS = 100;

export class Metronome {
  /** @type {number | undefined} */
  #frame;

  #movesPerSecond;
  #onBeat;

  /**
   * @param {() => number} movesPerSecond
   * @param {(moves: number) => void} onBeat Told how many moves have fallen due.
   */
  constructor(movesPerSecond, onBeat) {
    this.#movesPerSecond = movesPerSecond;
    this.#onBeat = onBeat;
  }

  get running() {
    return this.#frame !== undefined;
  }

  start() {
    this.stop();
    let due = 0.5;
    let last = performance.now();
    /** @param {number} now */
    const onFrame = (now) => {
      due += (Math.min(now - last, LONGEST_FRAME_MS) * this.#movesPerSecond()) / 1000;
      last = now;
      this.#frame = requestAnimationFrame(onFrame);
      if (due >= 1) {
        this.#onBeat(Math.floor(due));
        due %= 1;
      }
    };
    this.#frame = requestAnimationFrame(onFrame);
  }

  stop() {
    if (this.#frame !== undefined) cancelAnimationFrame(this.#frame);
    this.#frame = undefined;
  }
}
