// Typed calls to the solver service, in the Connect protocol's JSON. An aborted call gives no more replies.

/** @import { Rpcs } from "./messages.js" */

import { RpcError } from "./error.js";
import { frame, unframe } from "./frames.js";
import { SERVICE } from "./messages.js";

export class Client {
  /** The bearer token, if the server asks for one. It lives in memory only. */
  token = "";

  /** @param {URL} server */
  constructor(server) {
    this.server = server;
  }

  /**
   * @template {keyof Rpcs} Name
   * @param {Name} name
   * @param {Rpcs[Name]["request"]} request
   * @param {AbortSignal} [signal]
   * @returns {Promise<Rpcs[Name]["response"]>}
   */
  async unary(name, request, signal) {
    const response = await this.#post(name, "application/json", JSON.stringify(request), signal);
    const reply = await response.json().catch(unreachable);
    signal?.throwIfAborted();
    return reply;
  }

  /**
   * @template {keyof Rpcs} Name
   * @param {Name} name
   * @param {Rpcs[Name]["request"]} request
   * @param {AbortSignal} [signal]
   */
  async *stream(name, request, signal) {
    const { body } = await this.#post(name, "application/connect+json", frame(request), signal);
    const reader = body?.getReader();
    for await (const reply of unframe(async () => (await reader?.read().catch(unreachable))?.value)) {
      signal?.throwIfAborted();
      yield /** @type {Rpcs[Name]["response"]} */ (reply);
    }
  }

  /**
   * @param {string} name
   * @param {string} type
   * @param {BodyInit} body
   * @param {AbortSignal} [signal]
   */
  async #post(name, type, body, signal) {
    if (/[^ -~]/.test(this.token))
      throw new RpcError("unauthenticated", "A token has only ASCII characters.");
    const headers = { "content-type": type, ...(this.token && { authorization: `Bearer ${this.token}` }) };
    const url = new URL(`${SERVICE}/${name}`, this.server);
    const response = await fetch(url, { method: "POST", headers, body, signal }).catch(unreachable);
    if (response.ok) return response;
    // A proxy may answer in a form of its own.
    const error = await response.json().catch(() => undefined);
    if (typeof error?.code === "string") throw RpcError.fromJson(error);
    throw new RpcError("unknown", `The server answered with HTTP ${response.status}.`);
  }
}

/** @returns {never} */
function unreachable() {
  throw new RpcError("unavailable", "The server cannot be reached. Is it still running?");
}
