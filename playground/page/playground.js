// What each action does to the game. After any change, all is drawn from the game.

/** @import { SavedGame } from "./game/game.js" */
/** @import { Move } from "./game/timeline.js" */
/** @import { Asking } from "./questions.js" */
/** @import { Client } from "./rpc/client.js" */
/** @import { Card } from "./view/cards.js" */
/** @import { Fields } from "./view/setup.js" */

import { Game } from "./game/game.js";
import { OPPOSITE } from "./game/letters.js";
import { STANDARD } from "./game/puzzle.js";
import { fragmentOf, parseFragment } from "./memory/address.js";
import { TabHistory } from "./memory/history.js";
import { check, hint, solve } from "./questions.js";
import { RpcError, invalid } from "./rpc/error.js";
import { grpcurlCommand } from "./rpc/grpcurl.js";
import { readPuzzle, readings } from "./rpc/reader.js";
import { boardsOf, requestWith, verifyRequest } from "./rpc/requests.js";
import { Tasks } from "./tasks.js";
import { askForToken, showCard, showDoubt } from "./view/answer.js";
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

  #tasks = new Tasks({
    onStart: () => this.#onTaskStart(),
    onProgress: () => this.#draw(),
    onEnd: (error) => this.#onTaskEnd(error),
  });

  /** @type {Game | undefined} */
  #game;

  /** What went wrong with the last action. The next one clears it. @type {Card | undefined} */
  #notice;

  /** Does the last task again, for when it lacked a token. @type {() => unknown} */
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
    this.#askOnceLoaded("Solving", (asking) =>
      solve(asking, (letters) => {
        this.#replaceAhead(asking.game, letters);
        this.#stage.play();
      }),
    );
  }

  hint() {
    this.#askOnceLoaded("Finding the best move", hint);
  }

  /** Reads the start in the way that was most likely meant. */
  reread() {
    const puzzle = this.#game?.puzzle;
    if (!puzzle?.doubt) return;
    this.#setup.reread(puzzle, puzzle.doubt.meant);
    this.#stage.focus();
    this.#load();
  }

  stop() {
    this.#tasks.stop();
    this.#reclaimAddress();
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

  /**
   * @param {string} activity
   * @param {(signal: AbortSignal) => Promise<void>} work
   * @returns {Promise<boolean>}
   */
  #fetchPuzzle(activity, work) {
    this.#retry = () => this.#fetchPuzzle(activity, work);
    this.#setup.blame();
    return this.#tasks.fetch(activity, ({ signal }) => work(signal));
  }

  /**
   * @param {string} activity
   * @param {(asking: Asking) => Promise<void>} question
   */
  #ask(activity, question) {
    const [client, game, options] = [this.#client, this.#game, this.#options.values];
    if (game) this.#tasks.ask(game, activity, (task) => question({ ...task, client, game, options }));
  }

  /**
   * Asks about the board that the form describes, unless that is at its goal.
   * @param {string} activity
   * @param {(asking: Asking) => Promise<void>} question
   */
  async #askOnceLoaded(activity, question) {
    if ((await this.#tasks.fetched) === false) return;
    if (this.#setup.draft && !(await this.#load())) return;
    this.#retry = () => this.#askOnceLoaded(activity, question);
    if (this.#game?.solved) announce("The board is at the goal.");
    else this.#ask(activity, question);
  }

  #onTaskStart() {
    this.#notice = undefined;
    this.#stage.pause();
    this.#draw();
  }

  /** @param {unknown} error */
  #onTaskEnd(error) {
    const failure = error ? RpcError.from(error) : undefined;
    if (failure) {
      this.#notice = cards.failureCard(failure, this.#client.token !== "");
      this.#setup.blame(failure.field, this.#notice.detail);
    }
    askForToken(failure?.code === "unauthenticated");
    this.#draw();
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
    // Nobody wrote this board, so another reading is nearer only by chance.
    this.#begin(new Game({ ...puzzle, doubt: undefined }, this.#options.metric));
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

  /** If a link was given up, the address must go back to the game that is still in play. */
  #reclaimAddress() {
    if (this.#game && !this.#history.isClaimed && !this.#tasks.fetched)
      this.#history.claim(fragmentOf(this.#game));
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
    if (!game) return;
    this.#notice = undefined;
    this.#reclaimAddress();
    this.#tasks.follow(game);
    if (game.solved && game.timeline.position > 0 && (byHand || !game.answer)) {
      this.#retry = () => this.#onBoardChange({ byHand });
      this.#ask("Checking your solution", check);
    }
    this.#draw();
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
    return requestWith(boards, this.#options.values);
  }

  #draw() {
    const game = this.#game;
    if (game) {
      this.#stage.draw(game);
      this.#moveList.draw(game.timeline, this.#stage.racing);
    }
    showCard(this.#tasks.card ?? this.#notice ?? game?.answer?.card ?? cards.idleCard(game));
    showDoubt(game?.puzzle.doubt);
    this.#options.summarize();
    this.#command.draw();
    byId("previous", HTMLElement).hidden = !this.#history.hasPrevious;
  }
}
