// What each action does to the game, and the calls that it makes. After any change, all is drawn from the game.

/** @import { SavedGame } from "./game/game.js" */
/** @import { Move } from "./game/timeline.js" */
/** @import { Client } from "./rpc/client.js" */
/** @import { Card } from "./view/cards.js" */
/** @import { Fields } from "./view/setup.js" */

import { Game } from "./game/game.js";
import { OPPOSITE } from "./game/letters.js";
import { STANDARD } from "./game/puzzle.js";
import { fragmentOf, parseFragment } from "./memory/address.js";
import { TabHistory } from "./memory/history.js";
import { RpcError, invalid } from "./rpc/error.js";
import { grpcurlCommand } from "./rpc/grpcurl.js";
import { readPuzzle, readings } from "./rpc/reader.js";
import { boardsOf, question, verifyRequest } from "./rpc/requests.js";
import { Task } from "./task.js";
import { askForToken, showCard } from "./view/answer.js";
import * as cards from "./view/cards.js";
import { CommandCard } from "./view/command.js";
import { announce, byId, setText } from "./view/dom.js";
import { MoveList } from "./view/move-list.js";
import { OptionsForm } from "./view/options.js";
import { Setup } from "./view/setup.js";
import { Stage } from "./view/stage.js";

export class Playground {
  #client;
  #stage = new Stage({
    onMove: (move) => this.#move(move),
    onSeek: () => this.#onBoardChange(),
    onPause: () => this.#draw(),
  });
  #moveList = new MoveList(() => this.#draw());
  #setup = new Setup({
    onScramble: () => this.#thenPlay(this.#fetchPuzzle("Scrambling", (signal) => this.#scramble(signal))),
    onLoad: () => this.#thenPlay(this.#load()),
    onChange: () => this.#load(),
  });
  #options = new OptionsForm(() => this.#changeMetric());
  #command = new CommandCard((rpc) => grpcurlCommand(this.#client, rpc, this.#requestFor(rpc)));

  /** @type {TabHistory<{ game: SavedGame | undefined, draft: Fields | undefined }>} */
  #history = new TabHistory({
    snapshot: () => ({ game: this.#game?.save(), draft: this.#setup.draft }),
    onArrive: () => this.#fetchPuzzle("Reading the link", (signal) => this.#arrive(signal)),
  });

  /** @type {Game | undefined} */
  #game;

  /** The latest task that brings a puzzle. Moves do not disturb it. @type {Task | undefined} */
  #fetching;

  /** The latest task that asks about a position. It ends if the board leaves that. @type {Task | undefined} */
  #asking;

  /** What went wrong with the last action. The next one clears it. @type {Card | undefined} */
  #notice;

  /** Does again what lacked a token. @type {() => unknown} */
  #retry = () => {};

  /** @param {Client} client */
  constructor(client) {
    this.#client = client;
  }

  open() {
    this.#fetchPuzzle("Connecting", async (signal) => {
      const { version, maxTimeLimit } = await this.#client.unary("GetServerInfo", {}, signal);
      setText("version", `v${version}`);
      this.#options.capTimeLimit(parseFloat(maxTimeLimit));
      await this.#arrive(signal);
    });
  }

  solve() {
    this.#askOnceLoaded("Solving", (game, task) => this.#solve(game, task));
  }

  hint() {
    this.#askOnceLoaded("Finding the best move", (game, { signal }) => this.#hint(game, signal));
  }

  stop() {
    const task = this.#pending;
    task?.drop();
    task?.onStop();
    announce("Stopped.");
    this.#draw();
  }

  /** @param {string} token */
  signIn(token) {
    this.#client.token = token;
    if (this.#game) this.#retry();
    else this.open();
  }

  // Tasks

  get #pending() {
    return [this.#fetching, this.#asking].find((task) => task?.pending);
  }

  /**
   * @param {string} activity
   * @param {(signal: AbortSignal) => Promise<void>} work
   * @returns {Promise<boolean>}
   */
  #fetchPuzzle(activity, work) {
    this.#fetching?.drop();
    this.#fetching = new Task(cards.busyCard(activity));
    this.#setup.blame();
    const again = () => this.#fetchPuzzle(activity, work);
    return this.#run(this.#fetching, ({ signal }) => work(signal), again);
  }

  /**
   * While `work` is pending the board is where it was, so whatever it records is of the right position.
   * @param {string} activity
   * @param {(game: Game, task: Task) => Promise<void>} work
   */
  #ask(activity, work) {
    const game = this.#game;
    if (!game) return;
    const { position, metric } = game.timeline;
    const isThere = () =>
      this.#game === game && game.timeline.position === position && game.timeline.metric === metric;
    this.#asking?.drop();
    this.#asking = new Task(cards.busyCard(activity), isThere);
    const again = () => this.#ask(activity, work);
    this.#run(this.#asking, (task) => work(game, task), again);
  }

  /**
   * Asks about the board that the form describes, unless that is at its goal.
   * @param {string} activity
   * @param {(game: Game, task: Task) => Promise<void>} work
   */
  async #askOnceLoaded(activity, work) {
    if (this.#fetching?.pending && !(await this.#fetching.done)) return;
    if (this.#setup.draft && !(await this.#load())) return;
    if (this.#game?.solved) announce("The board is at the goal.");
    else this.#ask(activity, work);
  }

  /**
   * @param {Task} task
   * @param {(task: Task) => Promise<void>} work
   * @param {() => unknown} again
   */
  #run(task, work, again) {
    this.#notice = undefined;
    this.#stage.pause();
    task.start(work, (error) => {
      if (error) this.#fail(error, again);
      else askForToken(false);
      this.#draw();
    });
    this.#draw();
    return task.done;
  }

  /**
   * @param {unknown} error
   * @param {() => unknown} again
   */
  #fail(error, again) {
    const failure = error instanceof RpcError ? error : new RpcError("unknown", String(error));
    this.#notice = cards.failureCard(failure, this.#client.token !== "");
    this.#setup.blame(failure.field, this.#notice.detail);
    this.#retry = again;
    askForToken(failure.code === "unauthenticated");
  }

  // Puzzles

  /**
   * Takes up the game of the tab's present entry, or else the puzzle in its address.
   * @param {AbortSignal} signal
   */
  async #arrive(signal) {
    const { game, draft } = this.#history.resume() ?? {};
    if (game) return this.#begin(Game.restore(game), draft);
    if (!location.hash) return this.#scramble(signal);
    try {
      const { metric, ...texts } = parseFragment(location.hash);
      const { puzzle } = await readPuzzle(this.#client, texts, signal);
      const linked = this.#game?.continuedAs(puzzle) ?? new Game(puzzle, metric);
      linked.timeline.metric = metric;
      this.#begin(linked);
    } catch (error) {
      if (!(error instanceof RpcError && error.field)) throw error;
      if (this.#game) this.#enter(this.#game);
      else await this.#scramble(signal);
      this.#notice = cards.damagedLinkCard(error);
    }
  }

  /** @param {AbortSignal} signal */
  async #scramble(signal) {
    if (!this.#setup.size) throw invalid("size", "The width and the height are each 1 to 100.");
    const request = this.#scrambleRequest;
    const { boards } = await this.#client.unary("Scramble", request, signal);
    if (!boards) {
      this.#notice = cards.noScrambleCard(request.distance ?? 0);
      return;
    }
    const texts = { start: boards[0].text, goal: request.goal?.text ?? STANDARD };
    const { puzzle } = await readPuzzle(this.#client, texts, signal);
    this.#history.setAside();
    this.#begin(new Game(puzzle, this.#options.metric));
  }

  #load() {
    return this.#fetchPuzzle("Reading the board", async (signal) => {
      const { fields, texts } = this.#setup;
      const reading = await readPuzzle(this.#client, texts, signal);
      const game = this.#game?.continuedAs(reading.puzzle) ?? new Game(reading.puzzle, this.#options.metric);
      this.#setup.accept(fields, reading);
      if (game !== this.#game) this.#history.setAside();
      this.#enter(game);
    });
  }

  /**
   * Hands the keys to the board once it has come, unless the user has gone on to something else.
   * @param {Promise<boolean>} fetched
   */
  async #thenPlay(fetched) {
    const focused = document.activeElement;
    if ((await fetched) && document.activeElement === focused) this.#stage.focus();
  }

  /**
   * Puts in play a game that did not come from the form.
   * @param {Game} game
   * @param {Fields} [draft]
   */
  #begin(game, draft) {
    this.#setup.show(game.puzzle, draft);
    this.#options.metric = game.timeline.metric;
    this.#enter(game);
  }

  /** @param {Game} game */
  #enter(game) {
    this.#stage.pause();
    this.#game = game;
    this.#history.claim(fragmentOf(game));
    this.#onBoardChange();
  }

  #changeMetric() {
    if (!this.#game) return;
    this.#game.timeline.metric = this.#options.metric;
    this.#enter(this.#game);
  }

  // Positions

  /** @param {Move} move */
  #move({ way, count }) {
    const game = this.#game;
    if (!game) return;
    const { timeline } = game;
    const letters = OPPOSITE[way].repeat(count);
    if (!timeline.letters.startsWith(letters, timeline.position)) this.#replaceAhead(game, letters);
    timeline.seek(timeline.position + count);
    this.#onBoardChange({ byHand: true });
  }

  /**
   * @param {Game} game
   * @param {string} letters
   */
  #replaceAhead(game, letters) {
    const lost = game.timeline.letters.length - game.timeline.partingFrom(letters);
    // One slide is made again sooner than it is fetched back.
    if (lost > 1) this.#history.setAside();
    game.replaceAhead(letters);
  }

  #onBoardChange({ byHand = false } = {}) {
    const game = this.#game;
    this.#notice = undefined;
    if (!this.#asking?.isWanted()) this.#asking?.drop();
    if (game?.solved && game.timeline.position > 0 && (byHand || !game.answer)) {
      this.#ask("Checking your solution", (game, { signal }) => this.#check(game, signal));
    }
    this.#draw();
  }

  /**
   * @param {Game} game
   * @param {Task} task
   */
  async #solve(game, task) {
    const options = this.#options.values;
    // A search that was chosen by name starts with nothing, so that its counts can be compared.
    const isNamed = options.algorithm ?? options.heuristic ?? options.weight;
    const request = question(boardsOf(game), {
      ...options,
      knownSolution: isNamed ? undefined : game.wayHome,
    });
    const after = game.timeline.movesMade;
    for await (const progress of this.#client.stream("SolveProgress", request, task.signal)) {
      const { best, done } = progress;
      game.adoptPlan(best.moves);
      if (done) return this.#showSolution(game, cards.solutionCard(best, after), best.moves);
      task.card = cards.progressCard(progress);
      task.onStop = () => this.#showSolution(game, cards.stoppedCard(best, after), best.moves);
      this.#draw();
    }
  }

  /**
   * @param {Game} game
   * @param {Card} card
   */
  #showSolution(game, card, letters = "") {
    if (letters) this.#replaceAhead(game, letters);
    game.record(card, { slides: letters.length });
    if (letters) this.#stage.play();
  }

  /**
   * @param {Game} game
   * @param {AbortSignal} signal
   */
  async #hint(game, signal) {
    // Fresh hints could go round in circles. With the plan, each one that is followed brings the goal nearer.
    const request = question(boardsOf(game), { ...this.#options.values, knownSolution: game.wayHome });
    const hint = await this.#client.unary("Hint", request, signal);
    const hinted = (hint.bestMoves ?? []).flatMap(({ fromCell }) => game.timeline.moveFrom(fromCell) ?? []);
    game.adoptPlan(hint.solution.moves);
    game.record(cards.hintCard(hint, hinted), { hinted });
  }

  /**
   * @param {Game} game
   * @param {AbortSignal} signal
   */
  async #check(game, signal) {
    const request = verifyRequest(game, this.#options.values);
    game.record(cards.verdictCard(await this.#client.unary("Verify", request, signal)));
  }

  // Drawing

  get #scrambleRequest() {
    const { timeLimit, metric } = this.#options.values;
    return { ...this.#setup.scramble, timeLimit, metric };
  }

  /** @param {string} rpc */
  #requestFor(rpc) {
    const game = this.#game;
    if (rpc === "Scramble") return this.#scrambleRequest;
    if (rpc === "Verify" && game) return verifyRequest(game, this.#options.values);
    const boards = game && !this.#setup.draft ? boardsOf(game) : readings(this.#setup.texts)[0];
    return question(boards, this.#options.values);
  }

  #draw() {
    const game = this.#game;
    if (game) {
      this.#stage.draw(game);
      this.#moveList.draw(game.timeline, this.#stage.racing);
    }
    showCard(this.#pending?.card ?? this.#notice ?? game?.answer?.card ?? cards.idleCard(game));
    this.#command.draw();
    byId("previous", HTMLElement).hidden = !this.#history.hasPrevious;
  }
}
