// grpc-js loses no call to a connection's age, and no step of a path to a stop.
// It runs from examples/node, whose packages and lints it shares: node closing.js ADDRESS SERVER_PID

/** @import { ProtoGrpcType } from "./generated/solver.js" */

import assert from "node:assert/strict";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

const [address, serverPid] = process.argv.slice(2);
const definition = loadSync(fileURLToPath(new URL("../../proto/tilepath/v1/solver.proto", import.meta.url)));
const proto = /** @type {ProtoGrpcType} */ (/** @type {unknown} */ (grpc.loadPackageDefinition(definition)));
const solver = new proto.tilepath.v1.SolverService(address, grpc.credentials.createInsecure());

/** @returns {Promise<void>} */
function solve() {
  return new Promise((resolve, reject) => {
    solver.solve({ start: { text: "123.46758" } }, (error) => (error ? reject(error) : resolve()));
  });
}

/**
 * A path whose first step has arrived.
 * @param {number} side A multiple of 4, so that the tiles in reverse order, with two swapped, can be solved.
 */
async function beginPath(side) {
  const goal = Array.from({ length: side * side }, (_, cell) => (cell + 1) % (side * side));
  const tiles = [...goal.slice(2, -1).reverse(), 1, 2, 0];
  // A channel of its own, so that one reader's connection is not kept open by the other's.
  const reader = new proto.tilepath.v1.SolverService(address, grpc.credentials.createInsecure(), {
    "grpc.use_local_subchannel_pool": 1,
  });
  const path = reader.solvePath({ start: { text: tiles.join(" ") }, options: { timeLimit: { seconds: 0 } } });
  await once(path, "readable");
  return { path, goal };
}

for (let round = 0; round < 200; round++) {
  await Promise.all([solve(), solve(), sleep(3)]);
}

// One path fits in the client's window, and one does not.
const paths = await Promise.all([4, 8].map(beginPath));
process.kill(Number(serverPid), "SIGTERM");
await sleep(3000);
for (const { path, goal } of paths) {
  let last;
  for await (const step of path) {
    last = step;
    await sleep(1);
  }
  assert.deepEqual(last.board.tiles, goal);
}
solver.close();
