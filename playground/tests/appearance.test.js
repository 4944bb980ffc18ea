import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import {
  DESKTOP,
  EASY,
  HARD_4X4,
  PHONE,
  PHONE_ON_ITS_SIDE,
  answer,
  ask,
  button,
  hold,
  linkTo,
  load,
  press,
  scramble,
  unfold,
  usePlayground,
} from "./harness.js";

const { openApart } = usePlayground();

/** Runs in the page. axe cannot judge tiles, so a canvas turns their colours into pixels as a screen would. */
function tileContrasts() {
  const canvas = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  /** @param {string} colour */
  const luminance = (colour) => {
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
    const [red, green, blue] = Array.from(canvas.getImageData(0, 0, 1, 1).data, (byte) =>
      byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
    );
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  return Array.from(document.querySelectorAll(".tile"), (tile) => {
    const { color, backgroundColor } = getComputedStyle(tile);
    const ratio = luminance(color) / luminance(backgroundColor);
    return Math.max(ratio, 1 / ratio);
  });
}

for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
  test(`axe finds no fault in the ${colorScheme} page`, async (t) => {
    const page = await openApart(t, linkTo(HARD_4X4), {
      colorScheme,
      ...(colorScheme === "light" ? DESKTOP : PHONE),
    });
    await page.evaluate(axe.source);
    const faults = async () => {
      const { violations } = /** @type {axe.AxeResults} */ (await page.evaluate("axe.run()"));
      return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    };
    await unfold(page, "options");
    await unfold(page, "grpcurl");
    await ask(page, "Solve");
    await button(page, "Go to the start").click();
    assert.deepEqual(await faults(), []);
    await page.getByLabel("Goal", { exact: true }).selectOption("Custom");
    await load(page, "1 1 2 3");
    assert.deepEqual(await faults(), []);
    await page.getByLabel("Goal", { exact: true }).selectOption("Standard");
    await load(page, "[0,1,2,3,4,5,6,8,7]");
    assert.deepEqual(await faults(), []);
  });
}

test("the number on every kind of tile has a contrast of 4.5 to 1, light and dark", async (t) => {
  // The board has every hue away from home, and the goal's preview has it at home. The last tile has no home.
  const numbers = Array.from({ length: 100 }, (_, tile) => tile);
  const page = await openApart(
    t,
    linkTo(numbers.join(" "), { goal: `${numbers.slice(1, -1).join(" ")} ? 0` }),
  );
  for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
    await page.emulateMedia({ colorScheme });
    const contrasts = await page.evaluate(tileContrasts);
    assert.equal(contrasts.length, 2 * 99);
    assert.ok(Math.min(...contrasts) >= 4.5, `${colorScheme}: ${Math.min(...contrasts)}`);
  }
});

test("a phone shows the board, Undo, Stop and the verdict at once, upright or on its side", async (t) => {
  const page = await openApart(t, linkTo(EASY), PHONE);
  /** @param {string[]} ids */
  const assertOnScreen = async (...ids) => {
    for (const viewport of [
      PHONE.viewport,
      PHONE_ON_ITS_SIDE.viewport,
      { width: 568, height: 320 },
      { width: 932, height: 430 },
    ]) {
      await page.setViewportSize(viewport);
      await page.evaluate(() => scrollTo(0, 0));
      for (const id of ids) {
        const box = await page.locator(`#${id}`).boundingBox();
        const fits = box && box.x + box.width <= viewport.width && box.y + box.height <= viewport.height;
        assert.ok(fits, `#${id} at ${JSON.stringify(viewport)}`);
      }
    }
  };
  const check = await hold(page, "Verify", () => press(page, "ArrowLeft", "ArrowUp", "ArrowLeft"));
  await assertOnScreen("stop");
  await check.release();
  assert.equal((await answer(page)).outcome, "Solved");
  await assertOnScreen("board", "undo", "headline", "detail");
});

test("boards of every shape fit a narrow phone", async (t) => {
  const page = await openApart(t, "", { ...PHONE, viewport: { width: 320, height: 568 } });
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
  const page = await openApart(t, linkTo(EASY));
  /** @param {string} key */
  const slides = (key) =>
    page.getByRole("grid").evaluate((board, key) => {
      for (const animation of board.getAnimations({ subtree: true })) animation.finish();
      board.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
      return board.getAnimations({ subtree: true }).length;
    }, key);
  assert.equal(await slides("ArrowLeft"), 1);
  await page.emulateMedia({ reducedMotion: "reduce" });
  assert.equal(await slides("ArrowUp"), 0);
});
