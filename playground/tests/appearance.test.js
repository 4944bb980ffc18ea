import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { DESKTOP, PHONE, ask, choose, load, scramble, usePlayground } from "./harness.js";

const open = usePlayground();

for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
  test(`axe finds no fault in the ${colorScheme} page`, async (t) => {
    const page = await open(t, { colorScheme, ...(colorScheme === "light" ? DESKTOP : PHONE) });
    await page.evaluate(axe.source);
    const faults = async () => {
      const { violations } = /** @type {axe.AxeResults} */ (await page.evaluate("axe.run()"));
      return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    };
    await choose(page, {});
    await load(page, "1 2 3 4/5 6 7 8/9 0 10 11/13 14 15 12");
    await ask(page, "Hint");
    assert.deepEqual(await faults(), []);
    await load(page, "1 1 2 3");
    assert.deepEqual(await faults(), []);
  });
}

test("boards of every shape fit a narrow phone", async (t) => {
  const page = await open(t, { ...PHONE, viewport: { width: 320, height: 568 } });
  for (const [width, height] of [
    [3, 3],
    [2, 12],
    [100, 1],
    [40, 40],
  ]) {
    await scramble(page, width, height);
    const [board, table] = [
      await page.locator("#board").boundingBox(),
      await page.locator("#stage .table").boundingBox(),
    ];
    assert.ok(board && board.y > -1, "the new board is in view");
    assert.ok(table && board.width <= table.width + 1 && board.height <= table.height + 1);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  }
});

test("tiles slide, unless less motion is asked for", async (t) => {
  const page = await open(t);
  await load(page, "123.46758");
  /** @param {string} key */
  const slides = (key) =>
    page.getByRole("grid").evaluate((board, key) => {
      for (const animation of board.getAnimations({ subtree: true })) animation.finish();
      board.dispatchEvent(new KeyboardEvent("keydown", { key }));
      return board.getAnimations({ subtree: true }).length;
    }, key);
  assert.equal(await slides("ArrowLeft"), 1);
  await page.emulateMedia({ reducedMotion: "reduce" });
  assert.equal(await slides("ArrowUp"), 0);
});
