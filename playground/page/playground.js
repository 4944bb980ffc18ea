// What each button does: the calls that it makes, and what it shows of their replies.

/** @import { Board, Puzzle, Rpcs } from "./rpc/messages.js" */
/** @import { Client } from "./rpc/client.js" */
/** @import { Answer } from "./view/answer.js" */
/** @typedef {(signal: AbortSignal) => Promise<void>} Task */

import { Timeline } from "./game/timeline.js";
import { Code, RpcError } from "./rpc/grpc-web.js";
import { grpcurlCommand } from "./rpc/grpcurl.js";
import { describe, describeFailure, showAnswer } from "./view/answer.js";
import { showCommand } from "./view/command.js";
import { byId, moves } from "./view/dom.js";
import { Setup } from "./view/setup.js";
import { Stage } from "./view/stage.js";

export class Playground {
  #client;
  #stage = new Stage((strayed) => this.#onMoveByHand(strayed));
  #setup = new Setup({
    onScramble: () => this.#run("Scrambling", (signal) => this.#scramble(signal)),
    onLoad: () => this.#run("Reading the board", (signal) => this.#load(signal)),
  });

  /** The task under way. A new one replaces it. @type {AbortController | undefined} */
  #running;

  /** Runs again the task that lacked a token. */
  #retry = () => {};

  /** The goal of the board in play, as requests give it. @type {Partial<Board> | undefined} */
  #goal;

  /** The answer for the board in play, if it cannot reach its goal. @type {Answer | undefined} */
  #unsolvable;

  /** The position from which the timeline is a solution that is not proven shortest. */
  #unprovenFrom = Infinity;

  /** The options that found that solution, as JSON. Others may find a better one. */
  #unprovenOptions = "";

  /** @param {Client} client */
  constructor(client) {
    this.#client = client;
  }

  open() {
    this.#run("Connecting", async (signal) => {
      const { version, maxTimeLimit } = await this.#client.unary("GetServerInfo", {}, signal);
      byId("version", HTMLElement).textContent = `v${version}`;
      this.#setup.capTimeLimit(parseFloat(maxTimeLimit));
      await this.#scramble(signal);
    });
  }

  solve() {
    this.#run("Solving", async (signal) => this.#solve(await this.#boardInPlay(signal), signal));
  }

  hint() {
    this.#run("Finding the best move", async (signal) => this.#hint(await this.#boardInPlay(signal), signal));
  }

  cancel() {
    this.#running?.abort();
    showAnswer({ tone: "plain", label: "Cancelled", headline: "Your move" });
  }

  /** @param {string} token */
  signIn(token) {
    this.#client.token = token;
    this.#retry();
  }

  /**
   * @param {string} activity
   * @param {Task} task
   */
  async #run(activity, task) {
    this.#running?.abort();
    const running = (this.#running = new AbortController());
    const signIn = byId("sign-in", HTMLFormElement);
    this.#stage.clearHint();
    this.#stage.pause();
    this.#setup.blame();
    showAnswer({ tone: "busy", label: "Working", headline: `${activity}…` });
    try {
      await task(running.signal);
      if (signIn.contains(document.activeElement)) byId("board", HTMLElement).focus();
      signIn.hidden = true;
    } catch (error) {
      if (running.signal.aborted) return;
      const failure = error instanceof RpcError ? error : new RpcError(Code.UNKNOWN, String(error));
      const answer = describeFailure(failure);
      if (failure.code === Code.UNAUTHENTICATED && this.#client.token)
        answer.detail = "That token was refused.";
      showAnswer(answer);
      this.#setup.blame(failure.field, answer.detail);
      signIn.hidden = failure.code !== Code.UNAUTHENTICATED;
      if (!signIn.hidden) byId("token", HTMLInputElement).focus();
      this.#retry = () => (this.#stage.timeline ? this.#run(activity, task) : this.open());
    } finally {
      if (this.#running === running) this.#running = undefined;
    }
  }

  /** @param {AbortSignal} signal */
  async #scramble(signal) {
    const { size, distance, options } = this.#setup;
    if (!size) throw new RpcError(Code.INVALID_ARGUMENT, "The width and the height are each 1 to 100.");
    this.#setup.fitGoalTo(size);
    const request = { ...size, goal: this.#setup.goal, distance, timeLimit: options?.timeLimit };
    const { boards, seed } = await this.#call("Scramble", request, signal);
    if (!boards) {
      const detail = `Time ran out before a board was proven to be ${moves(distance ?? 0)} from the goal.`;
      return showAnswer({ tone: "unsure", label: "Limit reached", headline: "No board yet", detail });
    }
    this.#setup.fillStart(boards[0]);
    await this.#load(signal);
    showCommand(grpcurlCommand(this.#client, "Scramble", { ...request, seed }));
    // On a phone the button is a screen below the board.
    byId("board", HTMLElement).scrollIntoView({ block: "nearest" });
  }

  /**
   * Has the server read the fields, so that the page knows every notation that it does.
   * @param {AbortSignal} signal
   */
  async #load(signal) {
    const { startText, goal } = this.#setup;
    const solution = await this.#read(startText, goal, signal);
    refusePattern(solution.goal);
    this.#goal = goal;
    this.#unsolvable = solution.outcome === "OUTCOME_UNSOLVABLE" ? describe(solution) : undefined;
    this.#unprovenFrom = Infinity;
    this.#setup.showLoaded({ startText, goalText: goal?.text, goal: solution.goal });
    const timeline = new Timeline(solution.start, solution.goal);
    this.#stage.load(timeline);
    showCommand(grpcurlCommand(this.#client, "Solve", this.#puzzle(timeline)));
    if (timeline.solved) showAnswer(describe(solution));
    else this.#invite();
  }

  /**
   * The picked size settles text that shows none, and gives way to text that does.
   * @param {string} text
   * @param {Partial<Board> | undefined} goal
   * @param {AbortSignal} signal
   */
  async #read(text, goal, signal) {
    const { size } = this.#setup;
    const options = { timeLimit: "0s" };
    /** @param {Partial<Board>} start */
    const attempt = (start) => this.#call("Solve", { start, goal, options }, signal);
    if (!size || size.width === size.height) return attempt({ text });
    try {
      return await attempt({ text, ...size });
    } catch (error) {
      if (!(error instanceof RpcError && error.field?.startsWith("start"))) throw error;
      const hasRows = /[\n/]/.test(text.trim());
      return attempt({ text }).catch((unsized) => Promise.reject(hasRows ? unsized : error));
    }
  }

  /**
   * Loads first whatever has been typed since.
   * @param {AbortSignal} signal
   */
  async #boardInPlay(signal) {
    if (this.#setup.edited) {
      await this.#load(signal);
      showAnswer({ tone: "busy", label: "Working", headline: "Solving…" });
    }
    return /** @type {Timeline} */ (this.#stage.timeline);
  }

  /**
   * @param {Timeline} timeline
   * @param {AbortSignal} signal
   */
  async #solve(timeline, signal) {
    const { position } = timeline;
    const request = { ...this.#puzzle(timeline), omitBoards: true };
    showCommand(grpcurlCommand(this.#client, "SolvePath", request));
    let unproven = false;
    try {
      for await (const steps of this.#client.stream("SolvePath", request, signal)) {
        for (const { summary, move } of steps) {
          if (move) timeline.append(move.fromCell);
          if (!summary) continue;
          showAnswer(describe(summary));
          unproven = summary.outcome === "OUTCOME_FEASIBLE";
          if ((summary.moveCount ?? 0) > 0) this.#awaitPath(timeline, position);
        }
        this.#stage.draw();
      }
    } finally {
      this.#stage.receiving = false;
    }
    if (unproven) this.#noteUnproven(position, request);
  }

  /**
   * @param {number} position
   * @param {Puzzle} request
   */
  #noteUnproven(position, { options }) {
    this.#unprovenFrom = position;
    this.#unprovenOptions = JSON.stringify(options ?? {});
  }

  /**
   * Makes room for a path, and plays it as it arrives.
   * @param {Timeline} timeline
   * @param {number} position Where the path begins.
   */
  #awaitPath(timeline, position) {
    timeline.seek(position);
    timeline.cut();
    this.#unprovenFrom = Infinity;
    this.#stage.receiving = true;
    this.#stage.play();
  }

  /**
   * @param {Timeline} timeline
   * @param {AbortSignal} signal
   */
  async #hint(timeline, signal) {
    const next = timeline.nextCell;
    const hasSameOptions = JSON.stringify(this.#setup.options ?? {}) === this.#unprovenOptions;
    if (timeline.position >= this.#unprovenFrom && next !== undefined && hasSameOptions) {
      // Fresh hints could go round in circles, so an unproven solution is followed to its end.
      const detail = `This path reaches the goal in ${moves(timeline.length - timeline.position)}.`;
      return showAnswer({ tone: "unsure", label: "Feasible", headline: this.#advice([next]), detail });
    }
    const { position } = timeline;
    const request = this.#puzzle(timeline);
    const { bestMoves, complete, solution } = await this.#call("Hint", request, signal);
    timeline.seek(position);
    const answer = describe(solution);
    this.#unprovenFrom = Infinity;
    if (bestMoves && solution.outcome === "OUTCOME_FEASIBLE") {
      timeline.cut();
      timeline.appendLetters(
        solution.moves ?? "",
        request.options?.moveConvention === "MOVE_CONVENTION_TILE",
      );
      this.#noteUnproven(position, request);
    }
    this.#stage.pause();
    if (!bestMoves) return showAnswer(answer);
    const detail =
      solution.outcome === "OUTCOME_OPTIMAL"
        ? `The goal is ${answer.headline} away.${complete ? "" : " Other moves may be as good."}`
        : `This path reaches the goal in ${answer.headline}. A shorter one may exist.`;
    showAnswer({ ...answer, headline: this.#advice(bestMoves.map(({ fromCell }) => fromCell)), detail });
  }

  /** @param {number[]} cells */
  #advice(cells) {
    return `Slide ${this.#stage.hint(cells, () => this.#invite())}`;
  }

  /** @param {boolean} strayed */
  #onMoveByHand(strayed) {
    const { timeline } = this.#stage;
    if (!timeline) return;
    if (strayed) {
      this.#running?.abort();
      this.#unprovenFrom = Infinity;
    }
    if (timeline.solved) this.#run("Checking your solution", (signal) => this.#grade(timeline, signal));
    else if (strayed) this.#invite();
  }

  /**
   * @param {Timeline} timeline
   * @param {AbortSignal} signal
   */
  async #grade(timeline, signal) {
    const { timeLimit, moveConvention } = this.#setup.options ?? {};
    const request = {
      start: { text: timeline.start.text },
      goal: this.#goal,
      options: timeLimit || moveConvention ? { timeLimit, moveConvention } : undefined,
      moves: timeline.letters(0, timeline.position, moveConvention === "MOVE_CONVENTION_TILE"),
      compare: true,
    };
    const { moveCount, best, excessMoves } = await this.#call("Verify", request, signal);
    const proven = best.outcome === "OUTCOME_OPTIMAL";
    const comparison = `That is ${excessMoves} more than the ${proven ? "shortest solution" : "best one found"}.`;
    const praise = proven ? "No shorter solution exists." : "The solver found nothing shorter.";
    const { facts } = describe(best);
    const headline = `Solved in ${moves(moveCount)}`;
    showAnswer({ tone: "good", label: "Solved", headline, detail: excessMoves ? comparison : praise, facts });
    this.#stage.hint([], () => this.#invite());
  }

  #invite() {
    const detail = "Slide the tiles yourself, ask for a hint, or watch the solver.";
    showAnswer(this.#unsolvable ?? { tone: "plain", label: "Solvable", headline: "Your move", detail });
  }

  /**
   * @param {Timeline} timeline
   * @returns {Puzzle}
   */
  #puzzle(timeline) {
    return { start: { text: timeline.text }, goal: this.#goal, options: this.#setup.options };
  }

  /**
   * Makes a call, and shows it as a command.
   * @template {keyof Rpcs} Name
   * @param {Name} name
   * @param {Rpcs[Name]["request"]} request
   * @param {AbortSignal} signal
   */
  #call(name, request, signal) {
    showCommand(grpcurlCommand(this.#client, name, request));
    return this.#client.unary(name, request, signal);
  }
}

/**
 * The views know a tile by its number, so each must stand in the goal once.
 * @param {Board} goal A free cell is negative.
 */
function refusePattern({ tiles }) {
  if (new Set(tiles.filter((tile) => tile >= 0)).size === tiles.length) return;
  const message = "This page cannot draw twins or free cells; use the command line or the API.";
  throw new RpcError(Code.INVALID_ARGUMENT, message);
}
