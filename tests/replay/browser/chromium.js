// Opens pages in headless Chromium, with no GPU and no network.
// CHROMIUM names the browser, if it is not `chromium` on the PATH.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

export const PHONE = { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 };
/** The smallest type that counts as legible, in CSS pixels. */
const LEAST_TYPE = 10;

/**
 * Each canvas once the picture has settled: a hash, and the number of distinct colours.
 * @param {Page} page
 */
export async function pictures(page) {
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 200))));
  return page.evaluate(() =>
    [...document.querySelectorAll("canvas")].map((canvas) => {
      const image = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height);
      const samples = new Int32Array(image?.data.buffer ?? new ArrayBuffer(0));
      return { hash: samples.reduce((hash, sample) => Math.imul(hash ^ sample, 16777619)), colours: new Set(samples).size };
    }),
  );
}

/** @param {Page} page */
export const time = async (page) => Number(await page.inputValue("#time"));

/**
 * @param {Page} page
 * @param {string} what
 * @param {() => Promise<unknown>} act
 */
export async function assertChangesEveryView(page, what, act) {
  const before = await pictures(page);
  await act();
  (await pictures(page)).forEach(({ hash }, view) => assert.notEqual(hash, before[view].hash, `${what}, view ${view}`));
}

/**
 * The middle of the ring around the chosen robot in the first view, in CSS pixels of the window.
 * @param {Page} page
 */
export async function ring(page) {
  await pictures(page);
  return page.evaluate(() => {
    const [canvas] = document.querySelectorAll("canvas");
    const { width, height } = canvas;
    const samples = new Uint32Array(canvas.getContext("2d")?.getImageData(0, 0, width, height).data.buffer ?? new ArrayBuffer(0));
    const places = [...samples.keys()].filter((index) => samples[index] === 0xff621ec8);
    if (places.length === 0) throw new Error("no robot is marked");
    const middle = (/** @type {number[]} */ values) => (Math.min(...values) + Math.max(...values) + 1) / 2 / devicePixelRatio;
    const { left, top } = canvas.getBoundingClientRect();
    return { x: left + middle(places.map((index) => index % width)), y: top + middle(places.map((index) => Math.floor(index / width))) };
  });
}

/**
 * The titles of the shapes that a drawing singles out.
 * @param {import("playwright-core").Locator} card
 */
export const singledOut = async (card) => [...new Set(await card.locator(":not(.dimmed) > title").allTextContents())];

/** @param {Page} page */
export async function assertLegibleDrawings(page) {
  const sizes = await page.locator("svg text").evaluateAll((all) =>
    all.map((/** @type {Element} */ text) => {
      const { a, b } = /** @type {SVGTextElement} */ (text).getScreenCTM() ?? { a: 0, b: 0 };
      return parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
    }),
  );
  assert.ok(sizes.length > 20 && Math.min(...sizes) >= LEAST_TYPE, `type of ${Math.min(...sizes)} px`);
}

/**
 * Runs `check` on each page, which must cause no console error and no request.
 * @param {string[]} paths
 * @param {import("playwright-core").BrowserContextOptions} device
 * @param {(page: Page, path: string) => Promise<void>} check
 */
export async function visit(paths, device, check) {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-3d-apis", "--disable-quic"],
  });
  /** @type {string[]} */
  const faults = [];
  try {
    for (const path of paths) {
      const [page, address] = [await browser.newPage({ ...device, offline: true }), pathToFileURL(path).href];
      // Reading pixels back, as these tests do, earns a hint about speed.
      page.on("console", (message) => message.text().includes("willReadFrequently") || faults.push(message.text()));
      page.on("pageerror", (error) => faults.push(String(error)));
      page.on("request", (request) => request.url() === address || request.url().startsWith("data:") || faults.push(`request for ${request.url()}`));
      await page.goto(address);
      await check(page, path);
      await page.close();
    }
  } finally {
    await browser.close();
    assert.deepEqual(faults, []);
  }
}
