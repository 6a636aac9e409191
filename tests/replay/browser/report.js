// Opens reports on a phone: `node report.js PAGE...`.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { PHONE, assertLegibleDrawings, visit } from "./chromium.js";

await visit(process.argv.slice(2), PHONE, async (page, path) => {
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
  await assertLegibleDrawings(page);

  const [download] = await Promise.all([page.waitForEvent("download"), page.tap("a:text-is('SVG')")]);
  const figure = join(dirname(path), "figures", download.suggestedFilename());
  assert.equal(readFileSync(await download.path(), "utf8"), readFileSync(figure, "utf8"));
});
