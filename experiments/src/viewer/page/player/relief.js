// Draws a height map's triangles, in the order that `relief.rs` gives them.

import { unpack } from "./motion.js";
import { pack } from "./raster.js";
import { addScaled, cross, dot } from "./vectors.js";

export class Relief {
  /**
   * @param {PackedRelief} packed
   * @param {Vector} origin of its places
   */
  constructor(packed, origin) {
    const [xs, ys] = [unpack(packed.xs), unpack(packed.ys)];
    this.columns = xs.length;
    this.points = unpack(packed.heights).map(([z], at) =>
      addScaled(origin, [xs[at % xs.length][0], ys[Math.floor(at / xs.length)][0], z], 1),
    );
    this.samples = unpack(packed.colours).map(([red, green, blue]) => pack(red, green, blue));
  }

  /**
   * @param {import("./raster.js").Raster} raster
   * @param {(point: Vector) => Vector} see takes a point of the world into the camera's frame
   */
  draw(raster, see) {
    const { columns, samples } = this;
    const seen = this.points.map(see);
    const [across, down] = [raster.width, raster.height].map((side) => side / 2 / raster.focalLength);
    // A bit for each side of the view that a point lies beyond.
    const beyond = seen.map(
      ([x, y, z]) => +(x > across * z) + 2 * +(-x > across * z) + 4 * +(y > down * z) + 8 * +(-y > down * z),
    );
    /** @type {(a: number, b: number, c: number, sample: number) => void} */
    const triangle = (a, b, c, sample) => {
      if (beyond[a] & beyond[b] & beyond[c]) return;
      if (dot(cross(seen[b], seen[c]), seen[a]) < 0) raster.face([seen[a], seen[b], seen[c]], sample, 0);
    };
    for (let at = 0, next = 0; at < seen.length - columns; at++) {
      if (at % columns === columns - 1) continue;
      triangle(at, at + 1, at + columns + 1, samples[next++]);
      triangle(at, at + columns + 1, at + columns, samples[next++]);
    }
  }
}
