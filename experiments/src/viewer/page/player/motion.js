// A recording's frames, decoded and blended.

import { clamp } from "./vectors.js";

/**
 * The rows that `page/reel.rs` packed.
 * @param {Packed} packed
 */
export function unpack({ resolutions, changes }) {
  const [bytes, steps, rows] = [atob(changes), new Int32Array(resolutions.length), /** @type {Float32Array[]} */ ([])];
  for (let offset = 0; offset < bytes.length; ) {
    const row = new Float32Array(steps.length);
    for (let column = 0; column < steps.length; column++) {
      let zigzag = 0;
      for (let shift = 0, byte = 0x80; byte >= 0x80; shift += 7) {
        byte = bytes.charCodeAt(offset++);
        zigzag |= (byte & 0x7f) << shift;
      }
      steps[column] += (zigzag >>> 1) ^ -(zigzag & 1);
      row[column] = steps[column] * resolutions[column];
    }
    rows.push(row);
  }
  return rows;
}

export class Motion {
  /** @param {Reel} reel */
  constructor(reel) {
    this.reel = reel;
    this.frames = unpack(reel.frames);
  }

  /**
   * A time as a number of frames. After its end a recording stands still.
   * @param {number} time
   */
  position(time) {
    return clamp(time / this.reel.frame_time + 1e-9, 0, this.frames.length - 1);
  }

  /**
   * Every channel's value.
   * @param {number} time
   */
  at(time) {
    const position = this.position(time);
    const [before, after] = [this.frames[Math.floor(position)], this.frames[Math.ceil(position)]];
    return before.map((value, channel) =>
      this.reel.held[channel] ? value : value + (after[channel] - value) * (position % 1),
    );
  }
}
