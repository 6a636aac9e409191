// Drives pages with a mouse: `node player.js TEXT PAGE...`. Each must draw, play, scrub and obey its
// controls, and must show TEXT as text. `browser.rs` makes the pages, and beside each a PAGE.png of
// its first view at the end.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { assertChangesEveryView, pictures, ring, time, visit } from "./chromium.js";

/** @typedef {import("playwright-core").Page} Page */

/** @param {Page} page */
async function checkPlayback(page) {
  await page.waitForFunction(() => Number(document.querySelector("input")?.value) > 0);
  await page.click("#play");
  const paused = [await pictures(page), await time(page)];
  assert.deepEqual([await pictures(page), await time(page)], paused, "it stands still when paused");

  await page.keyboard.press("Home");
  const start = await pictures(page);
  assert.ok(start.length > 0 && start.every(({ colours }) => colours > 30), "it draws");
  await assertChangesEveryView(page, "scrubbing", () => page.click("#time"));
  const duration = Number(await page.getAttribute("#time", "max"));
  assert.ok(Math.abs((await time(page)) / duration - 0.5) < 0.05, "the middle of the slider is half time");

  await page.keyboard.press("End");
  await pictures(page);
  const shown = await page.locator("figcaption output").allTextContents();
  const scored = await page.locator(".facts dd:first-of-type").allTextContents();
  shown.forEach((score, view) => assert.ok(Math.abs(Number(score) - Number(scored[view])) < 0.02, `${score} at the end`));

  await page.click("#loop");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press(" ");
  await page.waitForFunction(() => document.querySelector("#play")?.textContent === "Play");
  assert.ok(Math.abs((await time(page)) - duration) < 1e-6, "without the loop it stops at the end");
  await page.keyboard.press("Home");
  assert.deepEqual(await pictures(page), start, "the same time gives the same picture");
}

/** @param {Page} page */
async function checkCamera(page) {
  await page.click("#time");
  const original = await pictures(page);
  await page.hover("canvas");
  await assertChangesEveryView(page, "the wheel", () => page.mouse.wheel(0, 200));
  await assertChangesEveryView(page, "dragging", async () => {
    await page.mouse.down();
    await page.mouse.move(100, 200);
    await page.mouse.up();
  });
  await page.keyboard.press("r");
  assert.deepEqual(await pictures(page), original, "the camera resets");
  await assertChangesEveryView(page, "the other camera", () => page.keyboard.press("c"));
  const speed = Number(await page.inputValue("#speed"));
  await page.keyboard.press("]");
  assert.equal(Number(await page.inputValue("#speed")), 2 * speed);
}

/**
 * The software renderer's pictures are checked against known geometry, so the page must agree with
 * its still of the end.
 * @param {Page} page
 * @param {Buffer} png
 */
async function checkAgainstStill(page, png) {
  const [width, height, heading] = [400, 300, 26];
  await page.addStyleTag({ content: `canvas { width: ${width}px; height: ${height}px; }` });
  await page.keyboard.press("End");
  await pictures(page);
  const strays = await page.evaluate(
    async (still) => {
      const image = Object.assign(new Image(), { src: still.address });
      await image.decode();
      const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(still.width, still.height).getContext("2d"));
      pen.drawImage(image, 0, -still.heading);
      const expected = pen.getImageData(0, 0, still.width, still.height).data;
      pen.drawImage(document.querySelectorAll("canvas")[0], 0, 0, still.width, still.height);
      const found = pen.getImageData(0, 0, still.width, still.height).data;
      // The two smooth their edges differently, so a value may lie anywhere among its neighbours'.
      const offsets = [-still.width, 0, still.width].flatMap((row) => [row - 1, row, row + 1]);
      return found.filter((value, index) => {
        const near = offsets.map((offset) => expected[index + 4 * offset] ?? value);
        return value < Math.min(...near) - 24 || value > Math.max(...near) + 24;
      }).length;
    },
    { address: `data:image/png;base64,${png.toString("base64")}`, width, height, heading },
  );
  assert.ok(strays < 600, `${strays} colour values differ from the still's`);
}

/** @param {Page} page whose first view is of a team */
async function checkPicking(page) {
  await page.selectOption("#camera", "overview");
  await page.selectOption("#robot", "Robot 2");
  const second = await ring(page);
  await page.selectOption("#robot", "Robot 1");
  const original = await pictures(page);
  await page.keyboard.press("d");
  await page.selectOption("#robot", "Robot 2");
  const moved = await ring(page);
  await page.selectOption("#robot", "Robot 1");
  await page.mouse.dblclick(moved.x, moved.y);
  assert.deepEqual(await pictures(page), original, "a double click on a robot resets the camera, and no more");
  await page.mouse.click(second.x, second.y);
  assert.equal(await page.inputValue("#robot"), "Robot 2");
  await page.click("canvas", { position: { x: 2, y: 2 } });
  assert.equal(await page.inputValue("#robot"), "Robot 2", "a click far from any robot chooses none");
}

const [text, ...paths] = process.argv.slice(2);
await visit(paths, { viewport: { width: 900, height: 640 } }, async (page, path) => {
  await checkPlayback(page);
  await checkAgainstStill(page, readFileSync(`${path}.png`));
  await checkCamera(page);
  if (await page.isHidden("#orbit-help")) await checkPicking(page);
  assert.ok((await page.innerText("body")).includes(text), `it shows ${text}`);
  assert.equal(await page.locator("script").count(), 2);
  assert.equal(await page.locator("#intruder").count(), 0);
});
