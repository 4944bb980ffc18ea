// Why a call, or the input for one, was refused.

/**
 * @typedef {object} ConnectError
 * @property {string} code
 * @property {string} [message]
 * @property {{ debug?: { fieldViolations?: { field?: string }[] } }[]} [details]
 */

export class RpcError extends Error {
  /**
   * @param {string} code As the Connect protocol spells it, such as `invalid_argument`.
   * @param {string} message
   * @param {string} [field] The part of the request that is at fault, such as `start` or the option `weight`.
   */
  constructor(code, message, field) {
    super(message);
    this.code = code;
    this.field = field;
  }

  /** @param {unknown} thrown */
  static from(thrown) {
    return thrown instanceof RpcError ? thrown : new RpcError("unknown", String(thrown));
  }

  /** @param {ConnectError} error */
  static fromJson({ code, message = code, details = [] }) {
    const path = details.flatMap(({ debug }) => debug?.fieldViolations ?? [])[0]?.field;
    const reason = message.startsWith(`${path}: `) ? message.slice(`${path}: `.length) : message;
    return new RpcError(code, reason, path?.replace(/^options\./, "").split(".")[0]);
  }
}

/**
 * @param {string} field
 * @param {string} message
 */
export const invalid = (field, message) => new RpcError("invalid_argument", message, field);
