// What the page asks the server about the board as it stands, and how it files each answer in the game.

/** @import { Game } from "./game/game.js" */
/** @import { Client } from "./rpc/client.js" */
/** @import { Options } from "./rpc/messages.js" */
/** @import { Task } from "./tasks.js" */
/** @import { Card } from "./view/cards.js" */

import { boardsOf, requestWith, verifyRequest } from "./rpc/requests.js";
import { hintCard, joinedCard, progressCard, solutionCard, stoppedCard, verdictCard } from "./view/cards.js";

/** @typedef {Task & { client: Client, game: Game, options: Options }} Asking */

/**
 * @param {Asking} asking
 * @param {(letters: string) => void} play Puts a solution ahead on the line, and plays it.
 */
export async function solve({ client, game, options, signal, report }, play) {
  // A search that was chosen by name starts with nothing, so that its counts can be compared.
  const isNamed = options.algorithm ?? options.heuristic ?? options.weight;
  const request = requestWith(boardsOf(game), {
    ...options,
    knownSolution: isNamed ? undefined : game.wayHome,
  });
  const after = game.timeline.movesMade;
  /** @param {Card} card */
  const keep = (card, letters = "") => {
    if (letters) play(letters);
    const joinsLastMove = letters !== "" && game.timeline.movesFinished < after;
    game.record(joinsLastMove ? joinedCard(card, after) : card, { slides: letters.length });
  };
  for await (const progress of client.stream("SolveProgress", request, signal)) {
    const { best, done } = progress;
    game.adoptPlan(best.moves);
    if (done) return keep(solutionCard(best, after), best.moves);
    report(progressCard(progress), () => keep(stoppedCard(best, after), best.moves));
  }
}

/** @param {Asking} asking */
export async function hint({ client, game, options, signal }) {
  // Fresh hints could go round in circles. With the plan, each one that is followed brings the goal nearer.
  const request = requestWith(boardsOf(game), { ...options, knownSolution: game.wayHome });
  const reply = await client.unary("Hint", request, signal);
  const hinted = (reply.bestMoves ?? []).flatMap(({ fromCell }) => game.timeline.moveFrom(fromCell) ?? []);
  game.adoptPlan(reply.solution.moves);
  game.record(hintCard(reply, hinted), { hinted });
}

/** @param {Asking} asking */
export async function check({ client, game, options, signal }) {
  game.record(verdictCard(await client.unary("Verify", verifyRequest(game, options), signal)));
}
