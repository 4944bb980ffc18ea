// Typed calls to the solver service.

/** @import { Rpcs } from "./messages.js" */

import { Code, RpcError, call } from "./grpc-web.js";
import { RPCS, SERVICE } from "./messages.js";
import { decode, encode } from "./protobuf.js";

export class Client {
  /** The bearer token, if the server asks for one. It lives in memory only. */
  token = "";

  /** @param {URL} server */
  constructor(server) {
    this.server = server;
  }

  /**
   * Yields the responses in groups, since a long path has millions.
   * @template {keyof Rpcs} Name
   * @param {Name} name
   * @param {Rpcs[Name]["request"]} request
   * @param {AbortSignal} [signal]
   * @returns {AsyncGenerator<Rpcs[Name]["response"][]>}
   */
  async *stream(name, request, signal) {
    if (/[^ -~]/.test(this.token))
      throw new RpcError(Code.UNAUTHENTICATED, "A token has only ASCII characters.");
    const schemas = RPCS[name];
    const url = new URL(`${SERVICE}/${name}`, this.server);
    const headers = this.token ? { authorization: `Bearer ${this.token}` } : undefined;
    for await (const group of call(url, encode(schemas.request, request), { headers, signal })) {
      yield group.map((bytes) => /** @type {Rpcs[Name]["response"]} */ (decode(schemas.response, bytes)));
    }
  }

  /**
   * @template {keyof Rpcs} Name
   * @param {Name} name
   * @param {Rpcs[Name]["request"]} request
   * @param {AbortSignal} [signal]
   * @returns {Promise<Rpcs[Name]["response"]>}
   */
  async unary(name, request, signal) {
    let response;
    for await (const group of this.stream(name, request, signal)) [response] = group;
    if (!response) throw new RpcError(Code.UNKNOWN, "The server's reply was empty.");
    return response;
  }
}
