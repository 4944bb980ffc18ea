// What the gRPC port says to plain HTTP.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:http2";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { Client } from "../page/rpc/client.js";
import { SERVICE } from "../page/rpc/messages.js";
import { startServer } from "./harness.js";

const PUZZLE = { start: { text: "123.46758" } };

/** That puzzle in protobuf, after a gRPC frame's header: field 1 of 11 bytes, which holds field 1 of 9. */
const FRAME = Buffer.from(`\0\0\0\0\x0d\x0a\x0b\x0a\x09${PUZZLE.start.text}`);

test("--no-playground removes the page and keeps the calls", async (t) => {
  const { url, stop } = await startServer("--no-playground");
  t.after(stop);
  for (const path of ["", "index.html", "main.js"]) assert.equal((await fetch(url + path)).status, 404);
  assert.equal((await new Client(new URL(url)).unary("Solve", PUZZLE)).moves, "RDR");
});

test("an origin that no browser would send stops the start", async () => {
  await assert.rejects(startServer("--allow-origin", "example.com"), /a scheme, a host/);
});

test("the port answers each kind of request", async (t) => {
  const { url, stop } = await startServer();
  t.after(stop);
  const solve = `${url}${SERVICE}/Solve`;
  /** @param {Record<string, string>} headers */
  const post = (headers, body = new Uint8Array(FRAME)) => fetch(solve, { method: "POST", headers, body });

  await t.test("the page, with its policy", async () => {
    const { headers } = await fetch(url);
    assert.match(headers.get("content-security-policy") ?? "", /^default-src 'none'/);
    assert.equal(headers.get("x-content-type-options"), "nosniff");
  });

  await t.test("gRPC-Web as base64 text", async () => {
    const type = "application/grpc-web-text";
    const body = new TextEncoder().encode(FRAME.toString("base64"));
    const text = await (await post({ "content-type": type, accept: type }, body)).text();
    assert.match(
      text
        .match(/[^=]+=*/g)
        ?.map(atob)
        .join("") ?? "",
      /RDR.*grpc-status:0/s,
    );
  });

  await t.test("refusals that name the remedy", async () => {
    const stranger = await post({ "content-type": "application/grpc-web", origin: "https://other.test" });
    assert.equal(stranger.status, 403);
    assert.match(await stranger.text(), /--allow-origin/);
    const xml = await post({ "content-type": "application/xml" });
    assert.equal(xml.status, 415);
    assert.match(await xml.text(), /grpc-web/);
    assert.equal((await fetch(solve, { method: "PUT" })).status, 405);
  });

  await t.test("the same over HTTP/2, which browsers speak under TLS", async () => {
    const session = connect(url);
    /** @type {(method: string, path: string, type?: string) => Promise<[number, string]>} */
    const send = async (method, path, type) => {
      const stream = session.request({ ":method": method, ":path": path, "content-type": type });
      if (type) stream.end(FRAME);
      const [[headers], body] = await Promise.all([once(stream, "response"), buffer(stream)]);
      return [headers[":status"], body.toString()];
    };
    assert.match((await send("GET", "/"))[1], /<title>tilepath/);
    assert.deepEqual(await send("HEAD", "/"), [200, ""]);
    assert.match((await send("POST", `/${SERVICE}/Solve`, "application/grpc-web"))[1], /RDR.*grpc-status:0/s);
    // Any page can send this type with no preflight, so it must never reach a handler.
    assert.equal((await send("POST", `/${SERVICE}/Solve`, "text/plain"))[0], 415);
    session.close();
  });
});
