/** @import { Schema } from "../page/rpc/protobuf.js" */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { call } from "../page/rpc/grpc-web.js";
import { RPCS } from "../page/rpc/messages.js";
import { decode, encode } from "../page/rpc/protobuf.js";
import { ROOT } from "./harness.js";

/**
 * Has buf, which reads the real proto, turn JSON into bytes.
 * @param {string} type
 * @param {object} message
 */
function encodedByBuf(type, message) {
  const flags = [`--type=tilepath.v1.${type}`, "--from=-#format=json", "--to=-#format=binpb"];
  const input = JSON.stringify(message);
  return new Uint8Array(execFileSync("buf", ["convert", "proto", ...flags], { cwd: ROOT, input }));
}

/**
 * A message with every field set, each to a value of its own.
 * @param {Schema} schema
 * @returns {Record<string, unknown>}
 */
function filled(schema, choice = 0) {
  const fields = Object.entries(schema).map(([name, [number, type, repeated]]) => {
    const scalars = {
      int: number * -300 + choice * 1e5,
      bool: true,
      string: `é${name}`,
      duration: "1.000000025s",
    };
    let value;
    if (typeof type === "string") value = scalars[/** @type {keyof typeof scalars} */ (type)];
    else if ("fields" in type) value = filled(type.fields, choice);
    else value = type.values[1 + (choice % (type.values.length - 1))];
    return [name, repeated ? [value, value] : value];
  });
  return Object.fromEntries(fields);
}

test("the schemas and the codec agree with the proto", () => {
  for (const [rpc, schemas] of Object.entries(RPCS)) {
    for (const [suffix, schema] of Object.entries({ Request: schemas.request, Response: schemas.response })) {
      // Solve's messages hold every enum, so they go round once for each value.
      for (let choice = 0; choice < (rpc === "Solve" ? 4 : 1); choice++) {
        const message = filled(schema, choice);
        assert.deepEqual(decode(schema, encodedByBuf(rpc + suffix, message)), message);
        assert.deepEqual(decode(schema, encode(schema, message)), message);
      }
    }
  }
});

test("frames may be split anywhere, and a stream with no status is not a success", async (t) => {
  const trailers = new TextEncoder().encode("grpc-status:8\r\ngrpc-message:caf%C3%A9 is 100% full\r\n");
  const messages = [0, 0, 0, 0, 2, 7, 8, 0, 0, 0, 0, 0];
  /** @param {number[]} bytes */
  const read = async (bytes) => {
    const body = new ReadableStream({
      start(stream) {
        for (const byte of bytes) stream.enqueue(Uint8Array.of(byte));
        stream.close();
      },
    });
    t.mock.method(globalThis, "fetch", async () => new Response(body));
    const received = [];
    try {
      for await (const group of call(new URL("about:blank"), new Uint8Array(), {}))
        received.push(group.join());
    } catch (error) {
      received.push(String(error));
    }
    return received;
  };
  assert.deepEqual(await read([...messages, 0x80, 0, 0, 0, trailers.length, ...trailers]), [
    "7,8",
    "",
    "Error: café is 100% full",
  ]);
  assert.deepEqual(await read(messages), ["7,8", "", "Error: The server's reply was cut short."]);
});
