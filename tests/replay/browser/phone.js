// Drives pages with fingers, in a window of 390 by 720: `node phone.js PAGE...`.

import assert from "node:assert/strict";
import { PHONE, assertChangesEveryView, assertLegibleDrawings, pictures, ring, singledOut, visit } from "./chromium.js";

/** @typedef {import("playwright-core").Page} Page */

/**
 * Moves fingers at once, each from (x, y) by (right, down).
 * @param {Page} page
 * @param {number[][]} fingers
 */
async function swipe(page, ...fingers) {
  const session = await page.context().newCDPSession(page);
  for (let step = 0; step <= 5; step++) {
    const touchPoints = fingers.map(([x, y, right, down]) => ({ x: x + (right * step) / 5, y: y + (down * step) / 5 }));
    await session.send("Input.dispatchTouchEvent", { type: step ? "touchMove" : "touchStart", touchPoints });
  }
  // Resting before it lifts, a finger flings nothing.
  await page.waitForTimeout(150);
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

/** @param {Page} page */
async function checkLayout(page) {
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
  const play = await page.locator("#play").boundingBox();
  assert.ok(play && play.y + play.height <= PHONE.viewport.height && play.height >= 40, "Play is in reach");

  const titles = page.locator("figcaption b");
  assert.equal(new Set(await titles.allTextContents()).size, 4);
  assert.ok(await titles.evaluateAll((all) => all.every((title) => title.scrollWidth <= title.clientWidth)), "no title is cut");

  await assertLegibleDrawings(page);
}

/** @param {Page} page */
async function checkGestures(page) {
  const original = await pictures(page);
  await swipe(page, [100, 220, 0, -100]);
  assert.ok((await page.evaluate(() => scrollY)) > 50, "a swipe up a view scrolls the page");
  await page.evaluate(() => scrollTo(0, 0));
  assert.deepEqual(await pictures(page), original, "and leaves the camera alone");

  await assertChangesEveryView(page, "a sideways drag", () => swipe(page, [60, 200, 60, 0]));
  await assertChangesEveryView(page, "a pinch", () => swipe(page, [80, 200, -30, 0], [120, 200, 30, 0]));
  await page.touchscreen.tap(100, 200);
  await page.touchscreen.tap(100, 200);
  assert.deepEqual(await pictures(page), original, "two taps reset the camera");
}

/** @param {Page} page */
async function checkPicking(page) {
  await page.selectOption("#robot", "Robot 3");
  const { x, y } = await ring(page);
  await page.selectOption("#robot", "Robot 1");
  await page.touchscreen.tap(x, y);
  assert.deepEqual(await ring(page), { x, y });
  assert.equal(await page.inputValue("#robot"), "Robot 3");
}

/**
 * A tap on the topmost shape of this kind names it.
 * @param {Page} page
 * @param {string} heading
 * @param {string} kind
 */
async function checkNaming(page, heading, kind) {
  const card = page.locator("section", { has: page.locator("h3", { hasText: heading }) }).first();
  const shape = card.locator(`${kind}:has(> title)`).last();
  await shape.evaluate((element) => element.scrollIntoView({ block: "center" }));
  const { x, y } = await shape.evaluate((/** @type {SVGGeometryElement} */ element) => {
    const box = element.getBBox();
    const middle = new DOMPoint(box.x + box.width / 2, box.y + box.height / 2);
    const point = element.matches("path") ? DOMPoint.fromPoint(element.getPointAtLength(element.getTotalLength() / 3)) : middle;
    return point.matrixTransform(element.getScreenCTM() ?? undefined).toJSON();
  });
  await page.touchscreen.tap(x, y);
  const name = await shape.locator("title").textContent();
  assert.equal(await card.locator("select").inputValue(), name);
  assert.deepEqual(await singledOut(card), [name]);
}

await visit(process.argv.slice(2), PHONE, async (page) => {
  await checkLayout(page);
  await page.tap("#play");
  assert.equal(await page.textContent("#play"), "Play");
  await checkGestures(page);
  const isTeam = await page.isVisible("#robot");
  if (isTeam) await checkPicking(page);
  await checkNaming(page, "Body", isTeam ? "circle[stroke]" : "polygon");
  await checkNaming(page, "Brain", "path");
});
