// Calls tilepath from Node. The proto is loaded when the program runs; only its types are generated.
//
//   npm install
//   npm run generate
//   node client.js localhost:50051

/** @import { ProtoGrpcType } from "./generated/solver.js" */
/** @import { SolveRequest } from "./generated/tilepath/v1/SolveRequest.js" */
/** @import { SolveResponse__Output } from "./generated/tilepath/v1/SolveResponse.js" */

import { fileURLToPath } from "node:url";
import grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

const protoFile = fileURLToPath(new URL("../../proto/tilepath/v1/solver.proto", import.meta.url));
const definition = loadSync(protoFile, { enums: String, longs: String, defaults: true });
const proto = /** @type {ProtoGrpcType} */ (/** @type {unknown} */ (grpc.loadPackageDefinition(definition)));

const address = process.argv[2] ?? "localhost:50051";
const solver = new proto.tilepath.v1.SolverService(address, grpc.credentials.createInsecure());

/** The search ends before the deadline, and answers with the best that it has. */
const withDeadline = () => ({ deadline: Date.now() + 10_000 });

/**
 * @param {SolveRequest} request
 * @returns {Promise<SolveResponse__Output>}
 */
function solve(request) {
  return new Promise((resolve, reject) => {
    solver.solve(request, withDeadline(), (error, answer) => (answer ? resolve(answer) : reject(error)));
  });
}

const puzzle = { start: { text: "12345678." }, goal: { text: "123.46758" } };

const answer = await solve(puzzle);
if (answer.outcome === "OUTCOME_OPTIMAL") {
  console.log(`shortest: ${answer.moveCount} moves, ${answer.moves}`);
} else if (answer.outcome === "OUTCOME_FEASIBLE") {
  console.log(`not proven shortest: ${answer.moveCount} moves, ${answer.moves}`);
} else {
  console.log(`no solution: ${answer.explanation}`);
}

for await (const { step, board } of solver.solvePath(puzzle, withDeadline())) {
  console.log(`step ${step}: ${board.text}`);
}

await solve({ start: { text: "11345678." } }).catch((/** @type {grpc.ServiceError} */ error) => {
  if (error.code !== grpc.status.INVALID_ARGUMENT) throw error;
  console.log(`refused: ${error.details}`);
});

solver.close();
