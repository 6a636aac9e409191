// The clock and the controls that all views share.

import { watchGestures } from "./gestures.js";
import { connectDrawing } from "./inspect.js";
import { Motion } from "./motion.js";
import { PlanarView } from "./planar.js";
import { SpatialView } from "./spatial.js";
import { clamp } from "./vectors.js";

/** How long the last frame rests before a loop, in ms. */
const FINAL_PAUSE = 1000;
/** While things move, the resolution drops when a picture takes longer than this, in ms. */
const SLOW_PICTURE = 36;
/** How long after the last change the picture is drawn in full, in ms. */
const SETTLING = 150;

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} parent
 */
function find(selector, type, parent = document) {
  const element = parent.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the page lacks ${selector}`);
  return element;
}

/** @type {Show} */
const show = JSON.parse(find("#show", HTMLScriptElement).text);
const [playButton, trailButton, loopButton, fullscreenButton] = ["#play", "#trail", "#loop", "#fullscreen"].map((id) =>
  find(id, HTMLButtonElement),
);
const [speedMenu, cameraMenu, robotMenu, conesMenu] = ["#speed", "#camera", "#robot", "#cones"].map((id) =>
  find(id, HTMLSelectElement),
);
const slider = find("#time", HTMLInputElement);
const hasStage = show.reels.some(({ set }) => set.kind === "stage");
const hasArena = show.reels.some(({ set }) => set.kind === "arena");

/** @type {Choices} */
const choices = { time: 0, camera: "", cones: "", robot: 0, trail: true, zoom: 1, drag: [0, 0] };
const playback = { playing: false, lastTick: 0, rested: 0, request: 0, settling: 0, quality: 1, cost: 0 };

/**
 * The views that are in sight. Only these are decoded and drawn, so that a page of hundreds opens
 * and plays like a page of a few.
 * @type {Map<Element, { motion: Motion, view: View, score: HTMLOutputElement }>}
 */
const inSight = new Map();

/** @type {(canvas: HTMLCanvasElement, reel: Reel) => void} */
const bringIntoSight = (canvas, reel) => {
  const motion = new Motion(reel);
  const view =
    reel.set.kind === "stage"
      ? new SpatialView(canvas, reel.set, motion, show)
      : new PlanarView(canvas, reel.set, motion, show);
  inSight.set(canvas, { motion, view, score: find("output", HTMLOutputElement, canvas.closest(".view") ?? document) });
};

/** @param {HTMLButtonElement} button */
const isPressed = (button) => button.getAttribute("aria-pressed") === "true";

/** @param {number} quality */
function drawAll(quality) {
  Object.assign(choices, { camera: cameraMenu.value, cones: conesMenu.value, trail: isPressed(trailButton) });
  choices.robot = robotMenu.selectedIndex;
  for (const { motion, view, score } of inSight.values()) {
    view.draw(choices, quality);
    score.value = (motion.at(choices.time).at(-1) ?? 0).toFixed(2);
  }
  const digits = show.duration < 100 ? 1 : 0;
  find("#clock", HTMLOutputElement).value = `${choices.time.toFixed(digits)} / ${show.duration.toFixed(digits)} s`;
  slider.valueAsNumber = choices.time;
}

/**
 * Trades resolution for smooth motion on a slow machine.
 * @param {number} cost of the last picture, in ms
 */
function adaptQuality(cost) {
  playback.cost += (cost - playback.cost) / 8;
  const step = playback.cost > SLOW_PICTURE ? 0.85 : playback.cost < SLOW_PICTURE / 2.5 ? 1 / 0.85 : 1;
  const quality = clamp(playback.quality * step, 0.5 / devicePixelRatio, 1);
  if (quality !== playback.quality) Object.assign(playback, { quality, cost: SLOW_PICTURE / 1.5 });
}

/** @param {number} elapsed in ms */
function advance(elapsed) {
  if (choices.time < show.duration) {
    choices.time = Math.min(choices.time + (elapsed / 1000) * Number(speedMenu.value), show.duration);
    playback.rested = 0;
  } else if (!isPressed(loopButton)) {
    setPlaying(false);
  } else if ((playback.rested += elapsed) > FINAL_PAUSE) {
    choices.time = 0;
  }
}

function tick() {
  const now = performance.now();
  // A hidden tab gets no ticks, and goes on from where it was.
  if (playback.playing) advance(Math.min(now - playback.lastTick, 250));
  Object.assign(playback, { lastTick: now, request: 0 });
  drawAll(playback.quality);
  adaptQuality(performance.now() - now);
  if (playback.playing) redraw();
  else playback.settling = window.setTimeout(drawAll, SETTLING, 1);
}

function redraw() {
  clearTimeout(playback.settling);
  playback.request ||= requestAnimationFrame(tick);
}

/** @param {boolean} playing */
function setPlaying(playing) {
  if (playing && choices.time >= show.duration) choices.time = 0;
  Object.assign(playback, { playing, lastTick: performance.now() });
  playButton.textContent = playing ? "Pause" : "Play";
  redraw();
}

/** @param {number} time */
function seek(time) {
  choices.time = clamp(time, 0, show.duration);
  setPlaying(false);
}

/** @param {number} factor */
function zoomBy(factor) {
  choices.zoom = clamp(choices.zoom * factor, 0.03, 30);
  redraw();
}

/** @type {(right: number, down: number) => void} */
const dragBy = (right, down) => {
  // An arena is panned, so it must move with the pointer at any zoom.
  const scale = hasStage ? 1 : 1 / choices.zoom;
  choices.drag = [choices.drag[0] + right * scale, choices.drag[1] + down * scale];
  redraw();
};

function resetCamera() {
  Object.assign(choices, { zoom: 1, drag: [0, 0] });
  redraw();
}

/** @type {(menu: HTMLSelectElement, index: number) => void} */
const choose = (menu, index) => {
  menu.selectedIndex = clamp(index, 0, menu.length - 1);
  menu.dispatchEvent(new Event("change"));
};

/** @type {(step: number) => void} */
const stepRobot = (step) => choose(robotMenu, (robotMenu.selectedIndex + step + robotMenu.length) % robotMenu.length);

/** @type {Record<string, () => void>} */
const KEYS = {
  " ": () => playButton.click(),
  arrowleft: () => seek(choices.time - Number(speedMenu.value) / 25),
  arrowright: () => seek(choices.time + Number(speedMenu.value) / 25),
  home: () => seek(0),
  end: () => seek(show.duration),
  "[": () => choose(speedMenu, speedMenu.selectedIndex - 1),
  "]": () => choose(speedMenu, speedMenu.selectedIndex + 1),
  w: () => dragBy(0, 0.04),
  a: () => dragBy(0.04, 0),
  s: () => dragBy(0, -0.04),
  d: () => dragBy(-0.04, 0),
  "+": () => zoomBy(1.2),
  "=": () => zoomBy(1.2),
  "-": () => zoomBy(1 / 1.2),
  c: () => choose(cameraMenu, 1 - cameraMenu.selectedIndex),
  n: () => stepRobot(1),
  p: () => stepRobot(-1),
  r: resetCamera,
  t: () => trailButton.click(),
  f: () => fullscreenButton.click(),
};

function connectControls() {
  playButton.addEventListener("click", () => setPlaying(!playback.playing));
  slider.addEventListener("input", () => seek(slider.valueAsNumber));
  cameraMenu.addEventListener("change", resetCamera);
  for (const menu of [robotMenu, conesMenu]) menu.addEventListener("change", redraw);
  for (const button of [trailButton, loopButton]) {
    button.addEventListener("click", () => {
      button.setAttribute("aria-pressed", String(!isPressed(button)));
      redraw();
    });
  }
  fullscreenButton.addEventListener("click", () =>
    document.fullscreenElement ? document.exitFullscreen() : find("#player", HTMLElement).requestFullscreen(),
  );
}

function connectKeys() {
  // A control that was reached with Tab keeps its own keys. One that was clicked leaves them to the player.
  let isTabbing = false;
  document.addEventListener("pointerdown", () => (isTabbing = false));
  /** @param {KeyboardEvent} event */
  const actionFor = ({ key, target, ctrlKey, metaKey, altKey }) => {
    const isInMenu = target instanceof HTMLSelectElement;
    const isTaken = key === " " ? isInMenu || target instanceof HTMLButtonElement : isInMenu && key.length > 1;
    // Letters search a list of names.
    const isInNames = isInMenu && target.matches(".names");
    return ctrlKey || metaKey || altKey || isInNames || (isTabbing && isTaken) ? undefined : KEYS[key.toLowerCase()];
  };
  document.addEventListener("keydown", (event) => {
    isTabbing ||= event.key === "Tab";
    const action = actionFor(event);
    if (action) {
      event.preventDefault();
      action();
    }
  });
  // Some browsers press a focused button when the space bar comes up.
  document.addEventListener("keyup", (event) => actionFor(event) && event.preventDefault());
}

function connectCanvases() {
  const canvases = [...document.querySelectorAll("canvas")];
  /** @param {IntersectionObserverEntry[]} changes */
  const updateSight = (changes) => {
    for (const { target, isIntersecting } of changes) {
      const index = canvases.findIndex((canvas) => canvas === target);
      if (isIntersecting) bringIntoSight(canvases[index], show.reels[index]);
      else inSight.delete(target);
    }
    redraw();
  };
  const sight = new IntersectionObserver(updateSight, { root: document, rootMargin: "100px" });
  const sizes = new ResizeObserver(redraw);
  let robotBeforeClick = 0;
  for (const canvas of canvases) {
    /** @type {(x: number, y: number) => void} */
    const click = (x, y) => {
      robotBeforeClick = robotMenu.selectedIndex;
      choose(robotMenu, inSight.get(canvas)?.view.pick?.(x, y) ?? robotBeforeClick);
    };
    // Its first click could not be told from a single one, and is taken back.
    const doubleClick = () => {
      choose(robotMenu, robotBeforeClick);
      resetCamera();
    };
    watchGestures(canvas, { drag: dragBy, zoom: zoomBy, click, doubleClick });
    sight.observe(canvas);
    sizes.observe(canvas);
  }
}

/** An address that ends in `#t=4.5&camera=overview` opens paused at that moment. */
function start() {
  const wishes = new URLSearchParams(location.hash.slice(1));
  const speeds = new Set([...[0.1, 0.25, 0.5, 1, 2, 4].map((factor) => factor * show.speed), 1].sort((a, b) => a - b));
  for (const speed of speeds) {
    speedMenu.add(new Option(`${Number(speed.toPrecision(3))}×`, String(speed), false, speed === show.speed));
  }
  const camera = wishes.get("camera") ?? show.camera ?? (hasStage ? "follow" : "overview");
  cameraMenu.value = camera === "overview" ? "overview" : "follow";
  slider.max = String(show.duration);
  fullscreenButton.hidden = !document.fullscreenEnabled;
  const team = Math.max(...show.reels.map(({ set }) => (set.kind === "arena" ? set.scene.robots : 1)));
  for (let robot = 1; robot <= team; robot++) robotMenu.add(new Option(`Robot ${robot}`));
  robotMenu.hidden = conesMenu.hidden = find("#team-keys", HTMLElement).hidden = !hasArena;
  find("#pan-help", HTMLElement).hidden = !hasArena;
  find("#orbit-help", HTMLElement).hidden = !hasStage;
  connectControls();
  connectKeys();
  connectCanvases();
  for (const menu of document.querySelectorAll("select.names")) {
    const drawing = find("svg", SVGSVGElement, menu.parentElement ?? document);
    if (menu instanceof HTMLSelectElement) connectDrawing(drawing, menu);
  }
  seek(Number(wishes.get("t")) || 0);
  setPlaying(!wishes.has("t") && !matchMedia("(prefers-reduced-motion: reduce)").matches);
}

start();
