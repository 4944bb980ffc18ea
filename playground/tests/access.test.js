import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { EASY, answer, ask, button, drawn, linkTo, startServer, unfold, usePlayground } from "./harness.js";

/** @import { TestContext } from "node:test" */

const { openApart, openBlank } = usePlayground();

const TOKEN = "a-token-for-this-test";

/** @param {TestContext} t */
function scratchFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "tilepath-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/**
 * @param {TestContext} t
 * @param {string[]} flags
 */
async function serverWithToken(t, ...flags) {
  const folder = scratchFolder(t);
  writeFileSync(join(folder, "tokens"), `${TOKEN}\n`);
  const server = await startServer("--token-file", join(folder, "tokens"), ...flags);
  t.after(server.stop);
  return server;
}

/**
 * An empty page on an origin of its own.
 * @param {TestContext} t
 */
async function otherSite(t) {
  const site = createServer((_, response) => response.setHeader("content-type", "text/html").end());
  await once(site.listen(0, "127.0.0.1"), "listening");
  t.after(() => site.close().closeAllConnections());
  return `http://127.0.0.1:${/** @type {{ port: number }} */ (site.address()).port}`;
}

test("the page asks for a token, and keeps it out of the command", async (t) => {
  const page = await openApart(t, linkTo(EASY), { url: (await serverWithToken(t)).url });
  assert.equal((await answer(page)).headline, "Token needed");
  for (const wrong of ["wrong", "schlüssel→"]) {
    await page.getByLabel("Token").fill(wrong);
    const { headline, detail } = await ask(page, "Use token");
    assert.deepEqual([headline, detail], ["Token needed", "That token was refused."]);
  }
  await page.getByLabel("Token").fill(` ${TOKEN} `);
  assert.equal((await ask(page, "Use token")).headline, "Your move");
  assert.equal(await page.evaluate(() => document.activeElement?.id), "board");
  assert.equal(await drawn(page), "1 2 3/. 4 6/7 5 8");
  assert.equal((await ask(page, "Solve")).outcome, "Optimal");
  await unfold(page, "grpcurl");
  assert.match(await page.locator("#command:not(:empty)").innerText(), /-H "authorization: Bearer \$TOKEN"/);
  await button(page, "Scramble").click();
  await button(page, "Previous game").waitFor();
  const kept = await page.evaluate(() => JSON.stringify([location.href, history.state, sessionStorage]));
  assert.ok(!(kept + (await page.content())).includes(TOKEN));
});

test("only an allowed origin can call by gRPC-Web, and it can read the status", async (t) => {
  const [allowed, stranger] = [await otherSite(t), await otherSite(t)];
  const server = await serverWithToken(t, "--allow-origin", allowed);
  const page = await openBlank(t);
  /** @param {string} token */
  const call = (token) =>
    page.evaluate(
      async ([url, token]) => {
        const headers = { "content-type": "application/grpc-web", authorization: `Bearer ${token}` };
        const response = await fetch(url, { method: "POST", headers, body: new Uint8Array(5) });
        return (
          response.headers.get("grpc-status") ?? (await response.text()).match(/grpc-status: ?(\d+)/)?.[1]
        );
      },
      [`${server.url}tilepath.v1.SolverService/GetServerInfo`, token],
    );

  await page.goto(allowed);
  assert.equal(await call(TOKEN), "0");
  assert.equal(await call("wrong"), "16");
  await page.goto(stranger);
  await assert.rejects(call(TOKEN), /Failed to fetch/);
});

test("a named origin can fetch JSON with credentials, and `*` only without", async (t) => {
  const [named, other] = [await otherSite(t), await otherSite(t)];
  const server = await serverWithToken(t, "--allow-origin", `${named},*`);
  const page = await openBlank(t);
  /** @type {(token: string, credentials: RequestCredentials) => Promise<string>} */
  const call = (token, credentials) =>
    page.evaluate(
      async ({ url, token, credentials }) => {
        const headers = { "content-type": "application/json", authorization: `Bearer ${token}` };
        const body = JSON.stringify({ start: { text: "123.46758" } });
        return (await fetch(url, { method: "POST", headers, body, credentials })).text();
      },
      { url: `${server.url}tilepath.v1.SolverService/Solve`, token, credentials },
    );

  await page.goto(named);
  assert.match(await call(TOKEN, "include"), /"moves":"RDR"/);
  assert.match(await call("wrong", "include"), /"code":"unauthenticated"/);
  await page.goto(other);
  assert.match(await call(TOKEN, "omit"), /"moves":"RDR"/);
  await assert.rejects(call(TOKEN, "include"), /Failed to fetch/);
});

test("the page works under TLS", async (t) => {
  const cwd = scratchFolder(t);
  const selfSigned = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key -out cert";
  execFileSync("openssl", selfSigned.split(" "), { cwd, stdio: "pipe" });
  const server = await startServer("--tls-cert", join(cwd, "cert"), "--tls-key", join(cwd, "key"));
  t.after(server.stop);
  const page = await openApart(t, linkTo(EASY), {
    url: server.url.replace("http:", "https:"),
    ignoreHTTPSErrors: true,
  });
  assert.equal((await ask(page, "Solve")).outcome, "Optimal");
  await unfold(page, "grpcurl");
  assert.doesNotMatch(await page.locator("#command:not(:empty)").innerText(), /-plaintext/);
});

test("a server that has gone is reported", async (t) => {
  const server = await startServer();
  t.after(server.stop);
  const page = await openApart(t, linkTo(EASY), { url: server.url });
  await server.stop();
  assert.match((await ask(page, "Solve")).detail, /cannot be reached/);
});
