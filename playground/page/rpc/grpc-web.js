// gRPC-Web over fetch: length-prefixed frames, of which the last holds the status.

import { BAD_REQUEST, STATUS } from "./messages.js";
import { decode } from "./protobuf.js";

const HEADER_BYTES = 5;
const TRAILERS_FLAG = 0x80;

export const Code = Object.freeze({ UNKNOWN: 2, INVALID_ARGUMENT: 3, UNAVAILABLE: 14, UNAUTHENTICATED: 16 });

export class RpcError extends Error {
  /**
   * @param {number} code
   * @param {string} message
   * @param {string} [field] The request's field at fault, such as `start.text`.
   */
  constructor(code, message, field) {
    super(message);
    this.code = code;
    this.field = field;
  }
}

/**
 * Makes one call, and yields the messages of its reply in the groups in which they arrive.
 * @param {URL} url
 * @param {Uint8Array} request
 * @param {{ headers?: Record<string, string>, signal?: AbortSignal }} options
 * @returns {AsyncGenerator<Uint8Array[]>}
 */
export async function* call(url, request, { headers, signal }) {
  /** @returns {never} */
  const lost = () => {
    signal?.throwIfAborted();
    throw new RpcError(Code.UNAVAILABLE, "The server cannot be reached. Is it still running?");
  };
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/grpc-web+proto", "x-grpc-web": "1", ...headers },
    body: frame(request),
    signal,
  }).catch(lost);
  if (response.headers.has("grpc-status")) return checkStatus(response.headers);
  if (!response.ok || !response.body) {
    const reason = response.headers.get("content-type")?.startsWith("text/plain")
      ? await response.text()
      : "";
    throw new RpcError(Code.UNKNOWN, `The server answered with HTTP ${response.status}. ${reason}`.trim());
  }

  const reader = response.body.getReader();
  let rest = /** @type {Uint8Array} */ (new Uint8Array());
  for (;;) {
    const { value: chunk } = await reader.read().catch(lost);
    signal?.throwIfAborted();
    if (!chunk) throw new RpcError(Code.UNAVAILABLE, "The server's reply was cut short.");
    const frames = splitFrames(concat(rest, chunk));
    if (frames.messages.length > 0) yield frames.messages;
    if (frames.trailers) return checkStatus(frames.trailers);
    rest = frames.rest;
  }
}

/** @param {Uint8Array} message */
function frame(message) {
  const framed = concat(new Uint8Array(HEADER_BYTES), message);
  new DataView(framed.buffer).setUint32(1, message.length);
  return framed;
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

/**
 * Takes the whole frames from the front of `bytes`.
 * @param {Uint8Array} bytes
 * @returns {{ messages: Uint8Array[], trailers?: Headers, rest: Uint8Array }}
 */
function splitFrames(bytes) {
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const messages = [];
  let trailers;
  let start = 0;
  while (start + HEADER_BYTES <= bytes.length) {
    const end = start + HEADER_BYTES + view.getUint32(start + 1);
    if (end > bytes.length) break;
    const payload = bytes.subarray(start + HEADER_BYTES, end);
    if (bytes[start] & TRAILERS_FLAG) trailers = parseTrailers(payload);
    else messages.push(payload);
    start = end;
  }
  return { messages, trailers, rest: bytes.subarray(start) };
}

/** @param {Uint8Array} payload */
function parseTrailers(payload) {
  const lines = new TextDecoder().decode(payload).matchAll(/^([^:\r\n]+):(.*)$/gm);
  return new Headers(Array.from(lines, ([, name, value]) => /** @type {[string, string]} */ ([name, value])));
}

/** @param {Headers} trailers */
function checkStatus(trailers) {
  const code = Number(trailers.get("grpc-status") ?? Code.UNKNOWN);
  if (code === 0) return;
  const message = percentDecode(trailers.get("grpc-message") ?? `The call failed with gRPC status ${code}.`);
  throw new RpcError(code, message, fieldAtFault(trailers.get("grpc-status-details-bin") ?? ""));
}

/**
 * The protocol asks that a badly encoded message is kept rather than refused.
 * @param {string} text
 */
function percentDecode(text) {
  return text.replace(/(%[0-9a-f]{2})+/gi, (run) =>
    new TextDecoder().decode(Uint8Array.from(run.slice(1).split("%"), (hex) => parseInt(hex, 16))),
  );
}

/** @param {string} base64 A `google.rpc.Status`. */
function fieldAtFault(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  /** @type {{ details?: { typeUrl?: string, value?: Uint8Array }[] }} */
  const status = decode(STATUS, bytes);
  const detail = status.details?.find(({ typeUrl }) => typeUrl?.endsWith("/google.rpc.BadRequest"));
  /** @type {{ fieldViolations?: { field?: string }[] }} */
  const badRequest = decode(BAD_REQUEST, detail?.value ?? new Uint8Array());
  return badRequest.fieldViolations?.[0].field;
}
