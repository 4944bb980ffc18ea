// Writes a call as a command for a POSIX shell.

import { SERVICE } from "./messages.js";

/** @param {string} text */
const quoted = (text) => `'${text.replaceAll("'", `'\\''`)}'`;

/**
 * The token itself is left out, since commands get shared.
 * @param {{ server: URL, token: string }} client
 * @param {string} rpc
 * @param {object} request
 */
export function grpcurlCommand({ server, token }, rpc, request) {
  const secure = server.protocol === "https:";
  const address = `${server.hostname}:${server.port || (secure ? 443 : 80)}`;
  const lines = [
    `grpcurl${secure ? "" : " -plaintext"}${token ? ' -H "authorization: Bearer $TOKEN"' : ""}`,
    `-d ${quoted(JSON.stringify(request))}`,
    `${/^[\w.:-]+$/.test(address) ? address : quoted(address)} ${SERVICE}/${rpc}`,
  ];
  return lines.join(" \\\n  ");
}
