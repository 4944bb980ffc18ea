// The framing of a Connect stream: a byte of flags, four of length, and a message in JSON.

import { RpcError } from "./error.js";

const HEADER_BYTES = 5;
const END_FLAG = 2;

/** @param {object} message */
export function frame(message) {
  const framed = concat(new Uint8Array(HEADER_BYTES), new TextEncoder().encode(JSON.stringify(message)));
  new DataView(framed.buffer).setUint32(1, framed.length - HEADER_BYTES);
  return framed;
}

/**
 * Yields each message, and throws unless the last frame reports success.
 * @param {() => Promise<Uint8Array | undefined>} nextChunk
 * @returns {AsyncGenerator<unknown>}
 */
export async function* unframe(nextChunk) {
  let unread = new Uint8Array();
  /** @param {number} count */
  const take = async (count) => {
    while (unread.length < count) {
      const chunk = await nextChunk();
      if (!chunk) throw new RpcError("unavailable", "The server's reply was cut short.");
      unread = concat(unread, chunk);
    }
    const taken = unread.subarray(0, count);
    unread = unread.subarray(count);
    return taken;
  };
  for (;;) {
    const header = await take(HEADER_BYTES);
    const length = new DataView(header.buffer, header.byteOffset).getUint32(1);
    const message = JSON.parse(new TextDecoder().decode(await take(length)));
    if (!(header[0] & END_FLAG)) yield message;
    else if (message.error) throw RpcError.fromJson(message.error);
    else return;
  }
}

/**
 * @param {Uint8Array} first
 * @param {Uint8Array} second
 */
function concat(first, second) {
  const both = new Uint8Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}
