// Starts a real server and a real Chromium. TILEPATH and CHROMIUM say where they are.

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */
/** @import { TestContext } from "node:test" */

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, before } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 375, height: 720 }, hasTouch: true, isMobile: true };

/** @param {string[]} flags */
export async function startServer(...flags) {
  const tables = mkdtempSync(join(tmpdir(), "tilepath-"));
  const binary = resolve(ROOT, process.env.TILEPATH ?? "target/release/tilepath");
  const child = spawn(binary, ["serve", "--listen", "127.0.0.1:0", "--table-dir", tables, ...flags]);
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  const exit = once(child, "close");
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), exit]);
  assert.match(String(line), /^listening on /, log);
  return {
    url: `http://${line.replace("listening on ", "")}/`,
    async stop() {
      child.kill("SIGKILL");
      await exit;
      rmSync(tables, { recursive: true, force: true });
    },
  };
}

export function startBrowser() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert.ok(executablePath, "Put chromium on PATH, or set CHROMIUM.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Starts a browser and a server for the tests of one file, and returns a way to open the page. */
export function usePlayground() {
  /** @type {Browser} */
  let browser;
  /** @type {Awaited<ReturnType<typeof startServer>>} */
  let server;
  before(async () => {
    browser = await startBrowser();
    server = await startServer();
  });
  after(() => Promise.all([browser?.close(), server?.stop()]));

  /**
   * The test fails if the page throws, breaks its security policy, or asks another origin for anything.
   * @param {TestContext} test
   * @param {BrowserContextOptions & { url?: string }} options
   */
  return async (test, { url = server.url, ...options } = {}) => {
    const page = await browser.newPage({ ...DESKTOP, ...options });
    /** @type {string[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Security Policy/.test(message.text()) && faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
    test.after(async () => {
      await page.close();
      assert.deepEqual(faults, []);
    });
    await page.goto(url);
    await answer(page);
    return page;
  };
}

/**
 * Waits until the page has an answer, and reads it.
 * @param {Page} page
 */
export async function answer(page) {
  await page.locator("#answer:not([data-tone=busy])").waitFor();
  const [headline, outcome, detail] = await page.locator("#summary p").allTextContents();
  return { outcome, headline, detail };
}

/**
 * @param {Page} page
 * @param {string} name
 */
export const button = (page, name) => page.getByRole("button", { name, exact: true });

/**
 * @param {Page} page
 * @param {string} name Of a button that makes a call.
 */
export async function ask(page, name) {
  await button(page, name).click();
  return answer(page);
}

/**
 * @param {Page} page
 * @param {string} text
 */
export async function load(page, text) {
  await page.locator("#start").fill(text);
  return ask(page, "Load");
}

/**
 * @param {Page} page
 * @param {number} width
 * @param {number} height
 * @param {number} [distance]
 */
export async function scramble(page, width, height, distance) {
  await page.getByLabel("Width").fill(String(width));
  await page.getByLabel("Height").fill(String(height));
  await page.getByLabel("Distance").fill(String(distance ?? ""));
  return ask(page, "Scramble");
}

/**
 * @param {Page} page
 * @param {Record<string, string>} choices By the labels of the solver's options.
 */
export async function choose(page, choices) {
  await page.locator("details").evaluate((details) => details.setAttribute("open", ""));
  for (const [name, label] of Object.entries(choices)) await page.getByLabel(name).selectOption({ label });
}

/**
 * The board as it is drawn, in rows with slashes.
 * @param {Page} page
 */
export function drawn(page, id = "board") {
  return page.locator(`#${id} [role=row]`).evaluateAll((rows) =>
    rows
      .map((row) => Array.from(row.children, (cell) => cell.textContent).join(" "))
      .join("/")
      .replace("blank", "."),
  );
}

/**
 * A large board as it is painted.
 * @param {Page} page
 */
export function picture(page, id = "board") {
  return page
    .locator(`#${id} canvas`)
    .evaluate((/** @type {HTMLCanvasElement} */ canvas) => canvas.toDataURL());
}

/**
 * @param {Page} page
 * @param {number | string} number
 */
export const tile = (page, number) => page.getByRole("gridcell", { name: String(number), exact: true });
