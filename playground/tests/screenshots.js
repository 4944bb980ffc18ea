// Saves pictures of the page in light, dark and phone form: npm run screenshots -- FOLDER

import { join } from "node:path";
import { DESKTOP, PHONE, answer, ask, button, load, scramble, startBrowser, startServer } from "./harness.js";

const folder = process.argv[2] ?? "../target/screenshots";
const browser = await startBrowser();
const server = await startServer();
try {
  for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
    for (const [device, options] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
      const page = await browser.newPage({ colorScheme, ...options });
      /** @param {string} scene */
      const save = (scene) =>
        page.screenshot({
          path: join(folder, `${scene}-${device}-${colorScheme}.png`),
          fullPage: true,
          animations: "disabled",
        });
      await page.goto(server.url);
      await answer(page);

      await load(page, " 1  3 12  4\n 2  9 10  7\n . 14  8 15\n 5  6 13 11");
      await ask(page, "Hint");
      await save("hint");
      await ask(page, "Solve");
      await page.getByText("of 28").waitFor();
      await page.getByRole("slider").fill("11");
      await save("path");
      await load(page, "134802765");
      await save("unsolvable");
      await load(page, "1 2 3\n4 4 6\n7 8 .");
      await page.getByText("Solver options").click();
      await save("error");
      await scramble(page, 30, 24);
      await ask(page, "Solve");
      await button(page, "Pause").click();
      await save("large");
      await page.close();
    }
  }
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
