// Saves pictures of the page on each kind of screen, light and dark: npm run screenshots -- FOLDER
// The one named playground.png is the picture in docs/.

/** @import { Page } from "playwright-core" */

import { join } from "node:path";
import {
  DESKTOP,
  HARD_4X4,
  HARD_5X5,
  PHONE,
  PHONE_ON_ITS_SIDE,
  answer,
  ask,
  button,
  choose,
  linkTo,
  load,
  scramble,
  startBrowser,
  startServer,
  unfold,
} from "./harness.js";

const folder = process.argv[2] ?? "../target/screenshots";
const SCREENS = { desktop: DESKTOP, phone: PHONE, sideways: PHONE_ON_ITS_SIDE };

/** @param {Page} page */
async function partWay(page) {
  await ask(page, "Solve");
  await page.getByRole("slider").fill("17");
  await page.getByRole("slider").blur();
}

/** Each begins at a link. @type {Record<string, [string, (page: Page) => Promise<unknown>]>} */
const SCENES = {
  opening: ["", async () => {}],
  path: [linkTo(HARD_4X4), partWay],
  pattern: [
    linkTo("3 1 2 4/2 0 3 1/1 2 4 3/4 1 3 2", { goal: "1 1 1 1/2 2 2 2/? ? ? ?/? ? ? ?", metric: "multi" }),
    async (page) => {
      await ask(page, "Solve");
      await page.getByRole("slider").fill("2");
      await unfold(page, "options");
      await unfold(page, "grpcurl");
    },
  ],
  searching: [
    linkTo(HARD_5X5),
    async (page) => {
      await choose(page, { "Time limit": "60 s" });
      await button(page, "Solve").click();
      await page.getByText("Best so far").waitFor();
    },
  ],
  error: [linkTo("134802765"), (page) => load(page, "1 2 3\n4 4 6\n7 8 .")],
  large: [
    "",
    async (page) => {
      await scramble(page, 30, 24);
      await partWay(page);
    },
  ],
};

const browser = await startBrowser();
const server = await startServer();

/**
 * @param {string} name
 * @param {import("playwright-core").BrowserContextOptions} options
 * @param {(typeof SCENES)[string]} scene
 */
async function save(name, options, [fragment, act]) {
  const page = await browser.newPage(options);
  await page.goto(server.url + fragment);
  await answer(page);
  await act(page);
  await page.evaluate(() => scrollTo(0, 0));
  const fullPage = !name.includes("sideways");
  await page.screenshot({ path: join(folder, `${name}.png`), fullPage, animations: "disabled" });
  await page.close();
}

try {
  await save("playground", { viewport: { width: 1100, height: 760 } }, SCENES.path);
  for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
    for (const [screen, options] of Object.entries(SCREENS)) {
      for (const [name, scene] of Object.entries(SCENES)) {
        await save(`${name}-${screen}-${colorScheme}`, { colorScheme, ...options }, scene);
      }
    }
  }
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
