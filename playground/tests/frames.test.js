import assert from "node:assert/strict";
import { test } from "node:test";
import { frame, unframe } from "../page/rpc/frames.js";

/** @param {object} message */
const lastFrame = (message) => [2, ...frame(message).subarray(1)];

/**
 * @param {number[]} bytes
 * @param {number} chunkBytes
 */
async function read(bytes, chunkBytes) {
  const nextChunk = async () => (bytes.length > 0 ? Uint8Array.from(bytes.splice(0, chunkBytes)) : undefined);
  const received = [];
  try {
    for await (const message of unframe(nextChunk)) received.push(message);
  } catch (error) {
    received.push(String(error));
  }
  return received;
}

test("frames may be split anywhere, and a stream with no last frame is not a success", async () => {
  const messages = [{ text: "é".repeat(200) }, {}];
  const bytes = messages.flatMap((message) => [...frame(message)]);
  const error = { code: "resource_exhausted", message: "café is full" };
  for (const size of [1, 7, 1000]) {
    assert.deepEqual(await read([...bytes, ...lastFrame({})], size), messages);
    assert.deepEqual(await read([...bytes, ...lastFrame({ error })], size), [
      ...messages,
      "Error: café is full",
    ]);
    assert.deepEqual(await read([...bytes], size), [...messages, "Error: The server's reply was cut short."]);
  }
});
