// The address, reloads, and the way back to an earlier game.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  EASY,
  answer,
  ask,
  button,
  choose,
  chooseGoal,
  copied,
  drawn,
  hold,
  linkTo,
  listed,
  load,
  marked,
  place,
  press,
  scramble,
  tile,
  usePlayground,
} from "./harness.js";

/** @import { Page } from "playwright-core" */

const { open, openApart } = usePlayground();

/**
 * Does something that takes the tab to another entry of its history, and waits for that entry's game.
 * @param {Page} page
 * @param {() => Promise<unknown>} go
 */
async function travel(page, go) {
  const arrival = await page.evaluateHandle(() => ({
    done: new Promise((resolve) => addEventListener("popstate", () => resolve(true), { once: true })),
  }));
  await go();
  await arrival.evaluate(({ done }) => done);
  return answer(page);
}

/** @param {Page} page */
const previous = (page) => travel(page, () => button(page, "Previous game").click());

/** @param {Page} page */
async function reload(page) {
  await page.reload();
  return answer(page);
}

test("a link shares the start, the goal and the metric, and no moves", async (t) => {
  const page = await open(t);
  await choose(page, { Metric: "Multi-tile" });
  await chooseGoal(page, "Custom");
  await page.getByLabel("Custom goal").fill("1 1 1/? ? ?");
  await load(page, "1 0 1/2 1 2");
  await press(page, "ArrowLeft");
  // As on plain HTTP, where a page has only the older way to copy.
  await page.evaluate(() => (navigator.clipboard.writeText = () => Promise.reject(new Error("refused"))));
  const { hash } = new URL(await copied(page, "copy-link"));
  assert.equal(hash, "#metric=multi&goal=1,1,1/?,?,?&start=1,0,1/2,1,2");

  const other = await openApart(t, hash);
  assert.deepEqual(
    [
      await drawn(other),
      await drawn(other, "preview"),
      await place(other),
      await other.locator("#chosen").textContent(),
    ],
    ["1 . 1/2 1 2", "1 1 1/? ? ?", "Move 0 of 0", "Multi-tile"],
  );
  await travel(other, () => other.evaluate(() => (location.hash = "goal=snail&start=1,0,2/")));
  assert.deepEqual([await drawn(other), await other.locator("#goal-name").inputValue()], ["1 . 2", "snail"]);
});

test("a reload keeps the board, the moves, the answer and what was typed", async (t) => {
  const page = await open(t);
  const opening = await drawn(page);
  await reload(page);
  assert.equal(await drawn(page), opening);

  await load(page, EASY);
  await tile(page, 1).click();
  const solution = await ask(page, "Solve");
  await button(page, "Go to the end").click();
  await button(page, "Undo").click();
  await page.locator("#start").fill("half a bo");
  assert.deepEqual(await reload(page), solution);
  assert.deepEqual(
    [await drawn(page), await place(page), await marked(page), await page.locator("#start").inputValue()],
    ["1 2 3/4 5 6/7 . 8", "Move 4 of 5", ["8"], "half a bo"],
  );
});

test("a game that Scramble or Load replaced comes back, with what was typed over it", async (t) => {
  const page = await open(t, linkTo(EASY));
  await press(page, "ArrowLeft", "ArrowUp");
  await load(page, "1 2/0 3");
  await page.locator("#start").fill("half a bo");
  await scramble(page, 4, 4);
  const scrambled = await drawn(page);

  await previous(page);
  assert.deepEqual([await drawn(page), await page.locator("#start").inputValue()], ["1 2/. 3", "half a bo"]);
  await previous(page);
  assert.equal((await ask(page, "Hint")).headline, "Slide 8 left");
  assert.deepEqual([await place(page), await button(page, "Previous game").count()], ["Move 2 of 2", 0]);
  await travel(page, () => page.evaluate(() => history.go(2)));
  assert.equal(await drawn(page), scrambled);
});

test("moves that another move or a solution replaced come back", async (t) => {
  const page = await open(t, linkTo(EASY));
  await press(page, "ArrowDown", "ArrowLeft", "ArrowLeft");
  await button(page, "Go to the start").click();
  for (const replace of [() => tile(page, 7).click(), () => ask(page, "Solve")]) {
    await replace();
    assert.notEqual((await listed(page))[0], "1 down");
    await previous(page);
    assert.deepEqual(await listed(page), ["1 down", "2 left", "3 left"]);
  }
});

test("a damaged link gets a plain message and a working page", async (t) => {
  const page = await open(t, "#start=1,2,3/4,0,6/7");
  const { headline, detail } = await answer(page);
  assert.equal(headline, "This link is damaged");
  assert.match(detail, /row 3 has 1 cell/);
  assert.match(await drawn(page), /^. . .\/. . .\/. . .$/);

  await load(page, EASY);
  await press(page, "ArrowLeft");
  for (const [fragment, reason] of Object.entries({
    "%E0%A4%A": /no board/,
    "start=1230&metric=constructor": /neither single nor multi/,
    "start=1230&goal=11": /goal/,
    "start=1+2/<img>+0": /</,
  })) {
    const { headline, detail } = await travel(page, () =>
      page.evaluate((hash) => (location.hash = hash), fragment),
    );
    assert.equal(headline, "This link is damaged");
    assert.match(detail, reason);
  }
  assert.equal(await page.locator("main img").count(), 0);
  assert.equal(new URL(page.url()).hash, "#start=1,2,3/0,4,6/7,5,8");
  assert.equal((await ask(page, "Hint")).headline, "Slide 5 up");
});

test("a link that is stopped or fails gives the address back to the game in play", async (t) => {
  const page = await open(t, linkTo(EASY));
  const follow = () => page.evaluate(() => (location.hash = "start=1,2/0,3"));
  const reading = await hold(page, "Solve", follow);
  await ask(page, "Stop");
  await reading.release();
  assert.equal(await page.evaluate(() => location.hash), "#start=1,2,3/0,4,6/7,5,8");

  await page.route("**/Solve", (route) => route.abort(), { times: 1 });
  assert.equal((await travel(page, follow)).headline, "The call failed");
  await tile(page, 4).click();
  await reload(page);
  assert.deepEqual([await drawn(page), await place(page)], ["1 2 3/4 . 6/7 5 8", "Move 1 of 1"]);
});

test("full storage forgets the oldest games, and with none the address still has the puzzle", async (t) => {
  const page = await openApart(t, linkTo(EASY));
  await press(page, "ArrowLeft");
  await page.evaluate(() => {
    const oldKey = history.state.key.replace(/\d+-0\..*/, "0");
    for (let size = 2 ** 22; size >= 1; size /= 2) {
      try {
        sessionStorage.setItem(`${oldKey}-${size}`, "x".repeat(size));
      } catch {
        // Less may fit.
      }
    }
  });
  const stored = () => page.evaluate(() => sessionStorage.length);
  const before = await stored();
  await reload(page);
  assert.equal(await place(page), "Move 1 of 1");
  assert.ok((await stored()) <= before, "a game went to make room");

  await page.addInitScript(() => {
    Object.defineProperty(window, "sessionStorage", {
      get() {
        throw new DOMException("Access is denied.", "SecurityError");
      },
    });
  });
  await reload(page);
  await load(page, "1 2/0 3");
  await previous(page);
  assert.deepEqual([await drawn(page), await place(page)], ["1 2 3/. 4 6/7 5 8", "Move 0 of 0"]);
});
