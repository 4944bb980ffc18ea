// Solutions: the search, its answer, playback and the list of moves.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Client } from "../page/rpc/client.js";
import { frame } from "../page/rpc/frames.js";
import {
  EASY,
  HARD_5X5,
  answer,
  ask,
  button,
  choose,
  chooseGoal,
  copied,
  drawn,
  facts,
  hold,
  linkTo,
  listed,
  marked,
  numberIn,
  picture,
  place,
  press,
  scramble,
  tile,
  usePlayground,
  watch,
} from "./harness.js";

const { open } = usePlayground();

const STANDARD = "1 2 3/4 5 6/7 8 .";

test("a solution plays to a custom goal", async (t) => {
  const page = await open(t);
  await chooseGoal(page, "Custom");
  await page.locator("#start").fill("13524678.");
  await page.getByLabel("Custom goal").fill("46758123.");
  await choose(page, { "Time limit": "60 s" });
  await page.getByLabel("Speed").selectOption("30");
  const { outcome, headline } = await ask(page, "Solve");
  assert.deepEqual([outcome, headline, (await facts(page))["Lower bound"]], ["Optimal", "22 moves", "22"]);
  await page.clock.runFor(1000);
  assert.equal(await drawn(page), "4 6 7/5 8 1/2 3 .");
  assert.equal(await drawn(page, "preview"), "4 6 7/5 8 1/2 3 .");
  assert.equal(await button(page, "Play").getAttribute("aria-disabled"), "true");
});

test("playback pauses, steps, seeks and changes speed", async (t) => {
  const page = await open(t, linkTo("102754863"));
  await ask(page, "Solve");
  await page.clock.runFor(1000);
  assert.equal(await place(page), "Move 4 of 11");
  await page.getByLabel("Speed").selectOption("1");
  await page.clock.runFor(2000);
  assert.equal(await place(page), "Move 6 of 11");
  await button(page, "Pause").click();
  await page.clock.runFor(2000);
  assert.equal(await place(page), "Move 6 of 11");

  const before = await drawn(page);
  await button(page, "Redo").click();
  assert.notEqual(await drawn(page), before);
  await button(page, "Undo").click();
  assert.equal(await drawn(page), before);
  await button(page, "Go to the end").click();
  assert.equal(await drawn(page), STANDARD);
  await button(page, "Go to the start").click();
  assert.equal(await drawn(page), "1 . 2/7 5 4/8 6 3");
  await page.getByRole("slider").fill("6");
  assert.equal(await drawn(page), before);
});

test("a solution names and marks each next tile, and is copied in words or labelled letters", async (t) => {
  const page = await open(t, linkTo(EASY));
  await ask(page, "Solve");
  const next = () => page.locator("#next, [aria-current], [data-hint]").allTextContents();
  assert.deepEqual(await listed(page), ["4 left", "5 up", "8 left"]);
  assert.deepEqual(await next(), ["4", "Next: slide 4 left", "4 left"]);
  await press(page, "ArrowLeft");
  assert.deepEqual(await next(), ["5", "Next: slide 5 up", "5 up"]);
  assert.match(await page.locator("#announcer").innerText(), /Next, slide 5 up\.$/);

  for (const [label, text] of Object.entries({
    "In words": "4 left\n5 up\n8 left",
    "Letters: where the tile goes": "LUL",
    "Letters: where the blank goes": "RDR",
    "Tile numbers": "4 5 8",
  })) {
    await page.getByLabel("Write moves as").selectOption({ label });
    assert.equal(await copied(page, "copy-moves"), text);
    assert.equal((await listed(page)).join("").replaceAll(" ", ""), text.replace(/\s/g, ""));
  }
  await button(page, "Go to the end").click();
  assert.deepEqual(await next(), ["At the goal"]);
});

test("Solve during playback says from which move it counts, and is never longer", async (t) => {
  const page = await open(t);
  await scramble(page, 7, 7);
  await choose(page, { "Time limit": "First answer" });
  await page.getByLabel("Speed").selectOption("10");
  const first = numberIn((await ask(page, "Solve")).headline);
  await page.clock.runFor(1500);
  const { headline } = await ask(page, "Solve");
  assert.match(headline, /^[\d,]+ moves from move 15$/);
  assert.equal(await place(page), `Move 15 of ${(15 + numberIn(headline)).toLocaleString("en")}`);
  assert.ok(15 + numberIn(headline) <= first);
});

test("Solve at the end of playback leaves the card to follow the board", async (t) => {
  const page = await open(t, linkTo(EASY));
  const solution = await ask(page, "Solve");
  await page.clock.runFor(1000);
  assert.equal(await drawn(page), STANDARD);
  await ask(page, "Solve");
  assert.deepEqual(await ask(page, "Go to the start"), solution);
  assert.equal(solution.headline, "3 moves");
});

test("a solution holds from the player's moves on, until a move leaves it", async (t) => {
  const page = await open(t, linkTo(EASY));
  await tile(page, 1).click();
  assert.equal((await ask(page, "Solve")).headline, "4 moves from move 1");
  assert.deepEqual([(await ask(page, "Undo")).headline, await marked(page)], ["Your move", []]);
  assert.equal((await ask(page, "Redo")).headline, "4 moves from move 1");
  await tile(page, 2).click();
  assert.equal(await place(page), "Move 2 of 2");
  assert.equal((await ask(page, "Undo")).headline, "Your move");
});

test("a solution for a position that the board has left never comes", async (t) => {
  const page = await open(t, linkTo(EASY));
  const search = await hold(page, "SolveProgress", () => button(page, "Solve").click());
  await press(page, "ArrowDown");
  assert.equal(await search.release(), false);
  assert.deepEqual([await listed(page), (await answer(page)).headline], [["1 down"], "Your move"]);
});

test("an unsolvable board is explained, wherever its tiles go", async (t) => {
  const page = await open(t, linkTo("1 2 3 4/5 6 7 8/9 10 11 12/13 15 14 0"));
  const loaded = await answer(page);
  assert.equal(loaded.outcome, "Unsolvable");
  assert.match(loaded.detail, /parity.*blank-first/);
  assert.deepEqual(await ask(page, "Solve"), loaded);
  assert.deepEqual(await ask(page, "Hint"), loaded);
  await tile(page, 14).click();
  assert.deepEqual(await answer(page), loaded);
});

test("a long solution plays in a minute, is listed a page at a time, and is copied whole", async (t) => {
  const page = await open(t);
  await scramble(page, 21, 21);
  await choose(page, { "Time limit": "First answer" });
  const { outcome, headline } = await ask(page, "Solve");
  const count = numberIn(headline);
  assert.equal(outcome, "Feasible");
  await page.clock.runFor(600);
  assert.equal(Math.round(count / numberIn(await place(page)) / 10), 10);

  await page.getByLabel("Speed").selectOption("3000");
  await page.clock.runFor(50);
  assert.equal(await page.locator("#page").innerText(), "Pause to read them.");
  await button(page, "Pause").click();
  assert.equal(await page.locator("[aria-current]").isVisible(), true);

  await page.getByRole("slider").fill("2500");
  const all = (await copied(page, "copy-moves")).split("\n");
  assert.equal(all.length, count);
  assert.deepEqual(await listed(page), all.slice(2000, 3000));
  assert.equal(await page.locator("[aria-current]").textContent(), all[2500]);
  assert.match(await page.locator("#page").innerText(), /^Moves 2,001 to 3,000\./);

  await button(page, "Go to the end").click();
  assert.equal(await picture(page), await picture(page, "preview"));
  await button(page, "Undo").click();
  assert.notEqual(await picture(page), await picture(page, "preview"));

  // The last move brought a tile out of the corner, so a click there makes it again.
  const box = await page.locator("#board canvas").boundingBox();
  assert.ok(box);
  await page.mouse.click(box.x + box.width - 3, box.y + box.height - 3);
  assert.equal(await picture(page), await picture(page, "preview"));
});

test("a long search shows its progress, and Stop keeps the best so far", async (t) => {
  const page = await open(t, linkTo(HARD_5X5));
  await choose(page, { "Time limit": "60 s" });
  await button(page, "Solve").click();
  await page.getByText("Best so far").waitFor();
  const seen = await facts(page);
  const dropped = page.waitForEvent("requestfailed");
  const { outcome, headline } = await ask(page, "Stop");
  assert.match((await dropped).url(), /SolveProgress$/);
  assert.equal(outcome, "Stopped");
  assert.ok(numberIn(seen["Lower bound"]) < numberIn(headline));
  assert.ok(numberIn(headline) <= numberIn(seen["Best so far"]));
  assert.equal(await place(page), `Move 0 of ${numberIn(headline)}`);
  assert.equal(await page.evaluate(() => document.activeElement?.id), "solve");
  await button(page, "Go to the end").click();
  assert.equal(await drawn(page), await drawn(page, "preview"));
});

test("a move ends a search, and the next call starts from the best that it had found", async (t) => {
  const page = await open(t, linkTo(HARD_5X5));
  await choose(page, { "Time limit": "60 s" });
  await button(page, "Solve").click();
  await page.getByText("Best so far").waitFor();
  const best = numberIn((await facts(page))["Best so far"]);
  await press(page, "ArrowDown");
  assert.deepEqual([(await answer(page)).headline, await place(page)], ["Your move", "Move 1 of 1"]);

  const requests = watch(page, "Hint");
  await choose(page, { "Time limit": "First answer" });
  assert.equal((await ask(page, "Hint")).outcome, "Feasible");
  assert.ok(requests[0].options.knownSolution.length <= best + 1);
});

test("a proof shows its estimates, and stopped with no solution it leaves its bound", async (t) => {
  const page = await open(t, linkTo(HARD_5X5));
  // A real search gives estimates only as its clock falls, so this stream is made up.
  const progress = {
    best: { outcome: "OUTCOME_LIMIT_REACHED", lowerBound: 120 },
    shareDone: 0.25,
    timeLeft: "5400s",
  };
  await page.evaluate(
    (bytes) => {
      const body = new ReadableStream({ start: (stream) => stream.enqueue(Uint8Array.from(bytes)) });
      window.fetch = async () => new Response(body);
    },
    Array.from(frame(progress)),
  );
  await button(page, "Solve").click();
  await page.locator("progress[value='0.25']").waitFor();
  assert.deepEqual(await facts(page), { "Lower bound": "120", "A proof needs": "about 1.5 h more" });
  const { outcome, headline } = await ask(page, "Stop");
  assert.deepEqual([outcome, headline, await place(page)], ["Stopped", "At least 120 moves", "Move 0 of 0"]);
});

test("a search that finds no proof says so", async (t) => {
  const page = await open(t, linkTo(HARD_5X5));
  await choose(page, { "Time limit": "100 ms" });
  await page.getByLabel("Only a proven").check();
  const { outcome, headline } = await ask(page, "Solve");
  assert.equal(outcome, "Limit reached");
  assert.match(headline, /^At least \d+ moves$/);
});

test("a chosen heuristic gives the counts that the API gives, whatever was solved before", async (t) => {
  const text = "102754863";
  const page = await open(t, linkTo(text));
  const client = new Client(new URL(page.url()));
  await choose(page, { "Time limit": "60 s" });
  const expanded = [];
  for (const [label, heuristic] of Object.entries({
    "Misplaced tiles": "HEURISTIC_MISPLACED_TILES",
    Manhattan: "HEURISTIC_MANHATTAN",
    "Linear conflict": "HEURISTIC_LINEAR_CONFLICT",
    "Pattern tables": "HEURISTIC_PATTERN_TABLES",
  })) {
    await choose(page, { Heuristic: label });
    assert.equal((await ask(page, "Solve")).headline, "11 moves");
    const options = { heuristic, timeLimit: "60s" };
    const { stats = {} } = await client.unary("Solve", { start: { text }, options });
    const shown = await facts(page);
    assert.deepEqual(
      [shown.Search, shown.Heuristic, shown.Expanded, shown.Generated, shown["Most held"]],
      ["A*", stats.heuristic, stats.nodesExpanded, stats.nodesGenerated, stats.peakNodes],
    );
    expanded.push(Number(shown.Expanded));
  }
  assert.ok(expanded[0] > expanded[1]);

  await choose(page, { Heuristic: "Manhattan" });
  await page.getByLabel("Weight").fill("5");
  assert.equal((await ask(page, "Solve")).outcome, "Feasible");
  assert.equal(await page.locator("#chosen").textContent(), "60 s · Manhattan · Weight 5");
  await page.getByLabel("Weight").fill("");
  await choose(page, { Algorithm: "Breadth first" });
  assert.equal((await ask(page, "Solve")).headline, "Check the heuristic");
});
