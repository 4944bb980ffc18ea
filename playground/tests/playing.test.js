// Moves by hand: touches, keys, undo, hints and the verdict.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  EASY,
  HARD_4X4,
  HARD_5X5,
  PHONE,
  answer,
  ask,
  button,
  choose,
  chooseGoal,
  drag,
  drawn,
  hold,
  linkTo,
  listed,
  load,
  marked,
  numberIn,
  place,
  press,
  scramble,
  tile,
  usePlayground,
  watch,
} from "./harness.js";

const { open, openApart } = usePlayground();

const WIN_EASY = ["ArrowLeft", "ArrowUp", "ArrowLeft"];

test("a click slides a tile, or a row of them, and no other", async (t) => {
  const page = await open(t, linkTo("123456.78"));
  await tile(page, 5).click();
  assert.equal(await drawn(page), "1 2 3/4 5 6/. 7 8");
  await tile(page, 4).click();
  assert.equal(await drawn(page), "1 2 3/. 5 6/4 7 8");
  await tile(page, 4).click();
  await tile(page, 8).click();
  assert.deepEqual(await answer(page), {
    outcome: "Solved",
    headline: "Solved in 4 moves",
    detail: "That is 2 more than the shortest solution.",
  });
});

test("a swipe moves the touched tile toward the blank, or nothing", async (t) => {
  const page = await openApart(t, linkTo(EASY), { ...PHONE, reducedMotion: "reduce" });
  await tile(page, 4).tap();
  assert.equal(await drawn(page), "1 2 3/4 . 6/7 5 8");
  await drag(tile(page, 1), 0, 60);
  await drag(tile(page, 6), 0, 60);
  await drag(tile(page, 5), 0, -60);
  await page.getByText("5 slid up").waitFor();
  assert.deepEqual(await listed(page), ["4 left", "5 up"]);
});

test("the keyboard alone plays a game, and each move is announced", async (t) => {
  const page = await open(t);
  const announced = () => page.locator("#announcer").textContent();
  await page.locator("#start").fill(EASY);
  await press(page, "Control+Enter");
  await page.locator("#board:focus").waitFor();

  await press(page, "ArrowRight");
  assert.equal(await announced(), "No tile can slide right.");
  await press(page, "ArrowLeft");
  assert.equal(await announced(), "4 slid left. The blank is in row 2, column 2.");
  assert.match(await page.getByRole("grid").ariaSnapshot(), /row "4 blank 6"/);
  await press(page, "ArrowUp", "ArrowLeft");
  const { headline, detail } = await answer(page);
  assert.deepEqual([headline, detail], ["Solved in 3 moves", "No shorter solution exists."]);
});

test("arrow keys slide on opening, and after Scramble, Hint or Undo", async (t) => {
  const page = await open(t, linkTo(EASY));
  await press(page, "ArrowLeft");
  assert.equal(await place(page), "Move 1 of 1");
  await ask(page, "Hint");
  await press(page, "ArrowUp");
  assert.equal(await place(page), "Move 2 of 2");
  await button(page, "Undo").click();
  await press(page, "ArrowDown");
  assert.deepEqual(await listed(page), ["4 left", "2 down"]);

  // At no distance, the blank is in the last corner.
  await scramble(page, 3, 3, 0);
  await press(page, "ArrowDown");
  assert.deepEqual(await listed(page), ["6 down"]);
  await page.getByLabel("Distance").press("Enter");
  await answer(page);
  await press(page, "ArrowRight");
  assert.deepEqual(await listed(page), ["8 right"]);
  await page.getByLabel("Height").press("Enter");
  await answer(page);
  await press(page, "ArrowDown");
  assert.deepEqual(await listed(page), ["8 right", "5 down"]);
  assert.equal(await page.getByLabel("Height").inputValue(), "3");
});

test("undo and redo have the usual keys, which a text field keeps for itself", async (t) => {
  const page = await open(t, linkTo(EASY));
  await press(page, "ArrowLeft", "ArrowUp");
  for (const [key, made] of Object.entries({
    "Control+z": 1,
    "Meta+z": 0,
    "Control+Shift+Z": 1,
    "Control+y": 2,
  })) {
    await press(page, key);
    assert.equal(await place(page), `Move ${made} of 2`);
  }
  await page.locator("#start").focus();
  await press(page, "Control+z", "ArrowRight");
  assert.deepEqual([await place(page), await drawn(page)], ["Move 2 of 2", "1 2 3/4 5 6/7 . 8"]);
});

test("Space after moves by hand keeps them", async (t) => {
  const page = await open(t, linkTo(EASY));
  await page.getByRole("grid").focus();
  await press(page, "ArrowLeft", "ArrowUp", "Space", "ArrowRight");
  assert.deepEqual(await listed(page), ["4 left", "5 up", "7 right"]);
  await press(page, "Control+z", "Control+z", "Space");
  await page.clock.runFor(1000);
  assert.equal(await place(page), "Move 3 of 3");
});

test("a scroll that starts on the slider keeps the game, and a tap or a drag seeks", async (t) => {
  const page = await openApart(t, linkTo(EASY), PHONE);
  const slider = page.getByRole("slider");
  await press(page, "ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown");
  await slider.tap();
  await page.getByText("Move 2 of 4").waitFor();
  await drag(slider, 160, 0);
  await page.getByText("Move 4 of 4").waitFor();

  await drag(slider, 0, -150);
  await page.waitForFunction(() => scrollY > 0);
  assert.deepEqual([await place(page), await slider.inputValue()], ["Move 4 of 4", "4"]);
});

test("single rows and columns play too", async (t) => {
  const page = await open(t);
  for (const [start, sideways, along] of [
    ["0 1 2 3/", "ArrowUp", "ArrowLeft"],
    ["0/1/2/3", "ArrowLeft", "ArrowUp"],
  ]) {
    await load(page, start);
    await press(page, sideways, along);
    assert.match((await ask(page, "Hint")).detail, /2 moves away/);
    await tile(page, 3).click();
    assert.equal((await answer(page)).headline, "Solved in 3 moves");
  }
});

test("following the hints solves a board in the fewest moves", async (t) => {
  const page = await open(t);
  await scramble(page, 3, 3, 4);
  for (let left = 4; left > 0; left--) {
    const { headline, detail } = await ask(page, "Hint");
    assert.match(detail, new RegExp(`^The goal is ${left} moves? away`));
    const tiles = await marked(page);
    assert.deepEqual(tiles.sort(), headline.match(/\d+/g)?.sort());
    await tile(page, tiles[0]).click();
    assert.deepEqual(await marked(page), []);
    assert.doesNotMatch((await answer(page)).headline, /^Slide/);
  }
  assert.equal((await answer(page)).headline, "Solved in 4 moves");
});

test("an unproven hint shows one move, and hints lead home even after a stray move", async (t) => {
  const page = await open(t, linkTo(HARD_5X5));
  await choose(page, { "Time limit": "First answer" });
  const requests = watch(page, "Hint");
  const first = await ask(page, "Hint");
  assert.equal(first.outcome, "Feasible");
  assert.match(first.headline, /^Slide \d+ \w+$/);
  assert.deepEqual(
    [(await marked(page)).length, await place(page), await listed(page)],
    [1, "Move 0 of 0", []],
  );

  await page.locator("[data-hint]").click();
  const second = numberIn((await ask(page, "Hint")).detail);
  assert.equal(requests[1].options.knownSolution.length, numberIn(first.detail) - 1);
  assert.ok(second < numberIn(first.detail));

  // Of the two tiles that can always move, this is the one that is not advised.
  await press(page, (await page.locator("[data-hint=down]").count()) ? "ArrowRight" : "ArrowDown");
  assert.ok(numberIn((await ask(page, "Hint")).detail) <= second + 1);
  assert.equal(requests[2].options.knownSolution.length, second + 1);
});

test("a hint is found afresh with other options", async (t) => {
  const page = await open(t, linkTo(HARD_4X4));
  await choose(page, { Heuristic: "Manhattan", "Time limit": "60 s" });
  await page.getByLabel("Weight").fill("5");
  assert.equal((await ask(page, "Hint")).outcome, "Feasible");
  await page.getByLabel("Weight").fill("");
  assert.match((await ask(page, "Hint")).detail, /^The goal is 28 moves away/);
});

test("the verdict belongs to the goal: it outlasts undo and redo, Hint and Solve", async (t) => {
  const page = await open(t, linkTo(EASY));
  const checks = watch(page, "Verify");
  await press(page, ...WIN_EASY);
  const verdict = await answer(page);
  assert.equal(verdict.headline, "Solved in 3 moves");
  assert.equal((await ask(page, "Undo")).headline, "Your move");
  assert.equal((await ask(page, "Hint")).headline, "Slide 8 left");
  for (const name of ["Redo", "Hint", "Solve"]) assert.deepEqual(await ask(page, name), verdict);
  assert.equal(checks.length, 1);
});

test("undo stands while a hint is on its way", async (t) => {
  const page = await open(t, linkTo(HARD_5X5));
  await press(page, "ArrowRight", "ArrowRight", "ArrowDown");
  const hint = await hold(page, "Hint", () => button(page, "Hint").click());
  await press(page, "Control+z", "Control+z");
  assert.equal(await hint.release(), false);
  assert.deepEqual(
    [await place(page), (await answer(page)).headline, await marked(page)],
    ["Move 1 of 3", "Your move", []],
  );
});

test("undo stands during the check, and redo checks again", async (t) => {
  const page = await open(t, linkTo(EASY));
  const check = await hold(page, "Verify", () => press(page, ...WIN_EASY));
  await button(page, "Undo").click();
  assert.equal(await check.release(), false);
  assert.deepEqual([await place(page), (await answer(page)).headline], ["Move 2 of 3", "Your move"]);
  assert.equal((await ask(page, "Redo")).detail, "No shorter solution exists.");
});

test("in the multi-tile metric a row of tiles is one move, to hint, count, undo and list", async (t) => {
  const page = await open(t, linkTo(".23156478"));
  assert.equal((await ask(page, "Hint")).detail, "The goal is 4 moves away.");
  await choose(page, { Metric: "Multi-tile" });
  assert.equal((await answer(page)).headline, "Your move");
  const { headline, detail } = await ask(page, "Hint");
  assert.deepEqual(
    [headline, detail, await marked(page)],
    ["Slide 4 up (2 tiles)", "The goal is 2 moves away.", ["4"]],
  );
  await tile(page, 4).click();
  await press(page, "ArrowLeft", "ArrowLeft");
  assert.equal((await answer(page)).headline, "Solved in 2 moves");
  assert.deepEqual(await listed(page), ["4 up (2 tiles)", "8 left (2 tiles)"]);

  await choose(page, { Metric: "Single-tile" });
  assert.deepEqual([(await answer(page)).headline, await place(page)], ["Solved in 4 moves", "Move 4 of 4"]);
  await button(page, "Undo").click();
  await choose(page, { Metric: "Multi-tile" });
  assert.deepEqual(await ask(page, "Solve"), {
    outcome: "Optimal",
    headline: "1 move from move 2",
    detail: "No shorter solution exists from there. The first continues move 2, so the two count as one.",
  });
  await button(page, "Undo").click();
  assert.deepEqual([await drawn(page), await place(page)], ["1 2 3/4 5 6/. 7 8", "Move 1 of 2"]);

  await scramble(page, 3, 3, 5);
  assert.equal((await ask(page, "Solve")).headline, "5 moves");
});

test("twins are drawn apart, and any of them will do", async (t) => {
  const page = await open(t);
  await chooseGoal(page, "Custom");
  await page.getByLabel("Custom goal").fill("1 1 1/2 2 2/3 3 0");
  await load(page, "1 1 1/2 0 2/3 2 3");
  assert.equal(await page.locator("#board .home").count(), 6);
  assert.equal((await ask(page, "Hint")).headline, "Slide 2 up");
  assert.equal(await page.locator("#board [role=row]:last-child [data-hint]").count(), 1);
  await press(page, "ArrowUp", "ArrowLeft");
  assert.equal((await answer(page)).headline, "Solved in 2 moves");
});

test("free cells may hold anything, the blank too", async (t) => {
  const page = await open(t, linkTo("1.2543876"));
  await chooseGoal(page, "Top row");
  assert.equal(await drawn(page, "preview"), "1 2 3/? ? ?/? ? ?");
  assert.deepEqual(await page.locator("#board .homeless").allTextContents(), ["5", "4", "8", "7", "6"]);
  await tile(page, 2).click();
  await tile(page, 3).click();
  assert.deepEqual(
    [(await answer(page)).headline, await drawn(page)],
    ["Solved in 2 moves", "1 2 3/5 4 ./8 7 6"],
  );
});
