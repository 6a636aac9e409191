// Turns a mouse, a pen or fingers on a canvas into drags, zooms and clicks.

/** A press that travels fewer CSS pixels than this is a click. */
const CLICK_SLACK = 5;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {object} respond
 * @param {(right: number, down: number) => void} respond.drag in units of the canvas's shorter side
 * @param {(factor: number) => void} respond.zoom
 * @param {(x: number, y: number) => void} respond.click in CSS pixels from the canvas's corner
 * @param {() => void} respond.doubleClick comes in place of its second click, after the first
 */
export function watchGestures(canvas, respond) {
  /** @type {Map<number, PointerEvent>} */
  const pressed = new Map();
  let travelled = 0;
  let isDragging = false;
  /** @type {(a: PointerEvent, b: PointerEvent) => number} */
  const gap = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, event);
    travelled = 0;
    isDragging = false;
  });
  canvas.addEventListener("pointermove", (event) => {
    const before = pressed.get(event.pointerId);
    if (!before) return;
    travelled += gap(before, event);
    // A finger that starts up or down is about to scroll the page, and must not move the camera.
    const isSteep = Math.abs(event.clientY - before.clientY) > Math.abs(event.clientX - before.clientX);
    const mayScroll = event.pointerType === "touch" && pressed.size === 1 && !document.fullscreenElement;
    isDragging ||= !(mayScroll && isSteep);
    if (!isDragging) return;
    pressed.set(event.pointerId, event);
    const other = [...pressed.values()].find((pointer) => pointer !== event);
    const side = Math.min(canvas.clientWidth, canvas.clientHeight);
    if (other) respond.zoom((gap(event, other) + 1) / (gap(before, other) + 1));
    // Two fingers drag by their midpoint.
    const scale = 1 / (side * pressed.size);
    respond.drag((event.clientX - before.clientX) * scale, (event.clientY - before.clientY) * scale);
  });
  canvas.addEventListener("lostpointercapture", (event) => pressed.delete(event.pointerId));
  canvas.addEventListener("click", (event) => {
    if (travelled < CLICK_SLACK && event.detail <= 1) respond.click(event.offsetX, event.offsetY);
  });
  canvas.addEventListener("dblclick", respond.doubleClick);
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      respond.zoom(Math.exp(-pixels / 600));
    },
    { passive: false },
  );
}
