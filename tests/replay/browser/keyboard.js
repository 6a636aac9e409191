// Drives pages by keyboard alone: `node keyboard.js PAGE...`.

import assert from "node:assert/strict";
import { assertChangesEveryView, ring, singledOut, time, visit } from "./chromium.js";

/** @typedef {import("playwright-core").Page} Page */

/**
 * Presses Tab until the focus is on the next such element, and has moved.
 * @param {Page} page
 * @param {string} selector
 */
async function tabTo(page, selector) {
  for (let presses = 0; presses < 12; presses++) {
    await page.keyboard.press("Tab");
    if (await page.locator(`${selector}:focus-visible`).count()) return;
  }
  assert.fail(`Tab does not reach ${selector}`);
}

/** @param {Page} page */
async function checkChoosing(page) {
  await tabTo(page, "#robot");
  const first = await ring(page);
  await page.keyboard.press("ArrowDown");
  assert.equal(await page.inputValue("#robot"), "Robot 2");
  assert.notDeepEqual(await ring(page), first, "the mark moves");
  await page.keyboard.press("p");
  assert.deepEqual(await ring(page), first);
  await page.keyboard.press("p");
  assert.equal(await page.inputValue("#robot"), "Robot 6");
  await assertChangesEveryView(page, "the next robot", () => page.keyboard.press("n"));
}

/**
 * The next drawing's menu holds all its names, and the arrow keys go through them.
 * @param {Page} page
 * @param {RegExp} sought
 */
async function checkNaming(page, sought) {
  await tabTo(page, ".names");
  const card = page.locator("section:has(:focus)");
  const names = (await card.locator("option").allTextContents()).slice(1);
  assert.deepEqual(new Set(names), new Set(await singledOut(card)));
  const place = names.findIndex((name) => sought.test(name));
  assert.ok(place >= 0, `${sought} is among ${names}`);
  for (let step = 0; step <= place; step++) await page.keyboard.press("ArrowDown");
  assert.deepEqual(await singledOut(card), [names[place]]);
}

await visit(process.argv.slice(2), { viewport: { width: 900, height: 800 } }, async (page) => {
  await tabTo(page, "#play");
  await page.keyboard.press(" ");
  assert.equal(await page.textContent("#play"), "Play");
  await tabTo(page, "#time");
  await page.keyboard.press("Home");
  await page.keyboard.press("ArrowRight");
  assert.ok((await time(page)) > 0);
  await tabTo(page, "#camera");
  await assertChangesEveryView(page, "moving the camera", () => page.keyboard.press("a"));
  const isTeam = await page.isVisible("#robot");
  if (isTeam) await checkChoosing(page);

  await tabTo(page, "#trail");
  await page.keyboard.press(" ");
  assert.equal(await page.getAttribute("#trail", "aria-pressed"), "false", "Space presses the button in focus");
  assert.equal(await page.textContent("#play"), "Play");

  await checkNaming(page, isTeam ? / m, \d+°$/ : /\(.+\)$/);
  await checkNaming(page, / to .+: -?\d+\.\d\d$/);
});
