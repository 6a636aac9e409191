// Draws a robot on its terrain. `film/spatial.rs` draws the same.

import { unpack } from "./motion.js";
import { Raster, blend, pack } from "./raster.js";
import { Relief } from "./relief.js";
import { addScaled, clamp, cross, dot, lerp, normalise, rigidMotion, subtract } from "./vectors.js";

/** The most samples in one picture. */
const SAMPLE_LIMIT = 9e6;

/**
 * A prop where it now is in the world.
 * @typedef {object} Placed
 * @property {Shape} shape
 * @property {Vector[]} corners
 * @property {Vector[]} normals
 * @property {number[]} samples each face's colour before shadows
 * @property {number} fall the length of its shadow
 * @property {Vector} centre of a sphere around it and its shadow
 * @property {number} radius of that sphere
 */

/** @implements {View} */
export class SpatialView {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Stage} stage
   * @param {import("./motion.js").Motion} motion
   * @param {Show} show
   */
  constructor(canvas, stage, motion, show) {
    this.canvas = canvas;
    this.stage = stage;
    this.motion = motion;
    this.show = show;
    this.raster = new Raster(1, 1, show.theme);
    const lists = /** @type {Lists} */ (motion.reel.lists);
    /** @type {(row: Float32Array, at: number) => Vector} */
    const point = (row, at) => addScaled(stage.overview_target, [row[at], row[at + 1], row[at + 2]], 1);
    /** @type {(row: Float32Array) => Mark} */
    const mark = (row) => ({
      ends: [point(row, 0), point(row, 3)],
      opacity: [row[6], row[7]],
      colour: [row[8], row[9], row[10]],
      width: row[11],
      since: row[12] < 0 ? null : row[12] * motion.reel.frame_time,
    });
    this.track = unpack(lists.track).map((row) => point(row, 0));
    this.floorMarks = unpack(lists.floor_marks).map(mark);
    this.terrainMarks = unpack(lists.terrain_marks).map(mark);
    this.relief = lists.relief && new Relief(lists.relief, stage.overview_target);
    this.terrain = stage.terrain.map((prop) => this.place(prop, new Float32Array()));
    /** @type {Vector} */
    this.eye = [0, 0, 0];
    /** @type {Vector[]} The camera's right, down and forward. */
    this.axes = [];
    this.distance = 1;
    /** Samples in the width of a thin line. */
    this.stroke = 1;
  }

  /**
   * @param {Choices} choices
   * @param {number} quality
   */
  draw(choices, quality) {
    this.resize(quality);
    this.aim(choices);
    const frame = this.motion.at(choices.time);
    const terrain = this.terrain.filter((placed) => this.mayShow(placed));
    const robot = this.stage.robot.map((prop) => this.place(prop, frame));
    this.drawBackground();
    this.floorMarks.forEach((mark) => this.drawMark(mark, choices));
    this.relief?.draw(this.raster, (point) => this.seen(point));
    terrain.forEach((placed) => this.drawProp(placed));
    this.terrainMarks.forEach((mark) => this.drawMark(mark, choices));
    robot.forEach((placed) => this.drawProp(placed));
    this.raster.darkenShadows(terrain.concat(robot).filter((placed) => this.drawShadow(placed)).length);
    this.canvas.getContext("2d", { alpha: false })?.putImageData(this.raster.image, 0, 0);
  }

  /**
   * The browser scales the samples down to its pixels, which smooths the edges.
   * @param {number} quality
   */
  resize(quality) {
    const { clientWidth, clientHeight } = this.canvas;
    const density = quality * Math.min(2 * devicePixelRatio, Math.sqrt(SAMPLE_LIMIT / (clientWidth * clientHeight)));
    const [width, height] = [clientWidth, clientHeight].map((side) => Math.max(Math.round(side * density), 1));
    if (width !== this.raster.width || height !== this.raster.height) {
      this.raster = new Raster(width, height, this.show.theme);
      Object.assign(this.canvas, { width, height });
    }
    this.stroke = Math.max(Math.min(width, height) / 560, 0.8 * density);
  }

  /** @param {Choices} choices */
  aim({ time, camera, zoom, drag }) {
    const { stage, raster } = this;
    const position = this.motion.position(time);
    const followed = lerp(this.track[Math.floor(position)], this.track[Math.ceil(position)], position % 1);
    const [target, distance] =
      camera === "follow" ? [followed, stage.follow_distance] : [stage.overview_target, stage.overview_distance];
    // Written back, so that dragging past a limit does not have to be undone.
    drag[1] = (clamp(stage.elevation + 2 * drag[1], 0.04, 1.55) - stage.elevation) / 2;
    const [azimuth, elevation] = [stage.azimuth - 3 * drag[0], stage.elevation + 2 * drag[1]];
    const level = Math.cos(elevation);
    /** @type {Vector} */
    const forward = [-Math.cos(azimuth) * level, -Math.sin(azimuth) * level, -Math.sin(elevation)];
    const right = normalise(cross(forward, [0, 0, 1]));
    this.axes = [right, cross(forward, right), forward];
    this.distance = distance / zoom;
    this.eye = addScaled(target, forward, -this.distance);
    raster.focalLength = stage.focal_length * Math.min(raster.width / stage.aspect, raster.height);
    raster.near = this.distance / 2000;
  }

  /**
   * @param {Vector} point in the world
   * @returns {Vector} in the camera's frame
   */
  seen(point) {
    const offset = subtract(point, this.eye);
    return [dot(offset, this.axes[0]), dot(offset, this.axes[1]), dot(offset, this.axes[2])];
  }

  /**
   * @param {Prop} prop
   * @param {Float32Array} frame
   * @returns {Placed}
   */
  place({ solid, colour, body }, frame) {
    const { sun, depths } = this.stage;
    const shape = this.show.shapes[Number(solid.is_cylinder)];
    const pose = body === null ? new Float32Array(7) : frame.subarray(7 * body);
    const [inBody, inWorld] = [rigidMotion(solid.rotation, solid.position), rigidMotion(pose.subarray(3), pose)];
    const corners = shape.corners.map(([x, y, z]) =>
      inWorld(inBody([x * solid.half[0], y * solid.half[1], z * solid.half[2]])),
    );
    const normals = shape.faces.map(({ corners: [first, second, third] }) =>
      normalise(cross(subtract(corners[second], corners[first]), subtract(corners[third], corners[second]))),
    );
    const samples = normals.map((normal) => {
      const brightness = 0.82 + 0.1 * normal[2] + 0.18 * Math.max(dot(normal, sun), 0);
      const [red, green, blue] = colour.map((channel) => Math.min(channel * brightness, 255));
      return pack(red, green, blue);
    });
    const fall = (Math.max(depths, ...corners.map((corner) => corner[2])) - depths) / sun[2];
    const centre = addScaled(inWorld(solid.position), sun, -fall / 2);
    return { shape, corners, normals, samples, fall, centre, radius: Math.hypot(...solid.half) + fall / 2 };
  }

  /** @param {Placed} placed */
  mayShow({ centre, radius }) {
    const [x, y, z] = this.seen(centre);
    const spread = (z + radius) / this.raster.focalLength / 2;
    return Math.abs(x) - radius < spread * this.raster.width && Math.abs(y) - radius < spread * this.raster.height;
  }

  /** The camera never rolls, so each row meets the floor at one depth. */
  drawBackground() {
    const { raster } = this;
    const { sky, floor } = this.show.theme;
    for (let row = 0; row < raster.height; row++) {
      const down = (row + 0.5 - raster.height / 2) / raster.focalLength;
      const meets = -(this.axes[1][2] * down + this.axes[2][2]) / this.eye[2];
      const nearness = this.stage.floor && meets > 0 ? meets : 0;
      raster.fillRow(row, blend(pack(...sky), floor, Math.min(nearness * this.distance * 2, 1)), nearness);
    }
  }

  /**
   * @param {Mark} mark
   * @param {Choices} choices
   */
  drawMark(mark, { time, trail }) {
    if (mark.since === null || (trail && mark.since <= time + 1e-5)) {
      const fadeFrom = mark.since === null ? 1.4 * this.distance : Infinity;
      this.raster.line(mark.ends.map((end) => this.seen(end)), mark, this.stroke * mark.width, fadeFrom);
    }
  }

  /** @param {Placed} placed */
  drawProp({ shape, corners, normals, samples }) {
    const seen = corners.map((corner) => this.seen(corner));
    shape.faces.forEach((face, index) => {
      if (dot(normals[index], subtract(this.eye, corners[face.corners[0]])) > 0) {
        const outline = face.outlined ? Math.round(this.stroke / 2) : 0;
        this.raster.face(face.corners.map((at) => seen[at]), samples[index], outline);
      }
    });
  }

  /**
   * The volume lies behind the prop's lit faces, within walls that run from their outline to below
   * the ground. Says whether the eye is inside it.
   * @param {Placed} placed
   */
  drawShadow({ shape, corners, normals, fall }) {
    const { sun } = this.stage;
    const isLit = normals.map((normal) => dot(normal, sun) > 0);
    let holdsEye = isLit.includes(true);
    shape.faces.forEach((face, index) => {
      if (!isLit[index]) return;
      holdsEye &&= dot(normals[index], subtract(this.eye, corners[face.corners[0]])) < 0;
      face.neighbours.forEach((neighbour, edge) => {
        if (isLit[neighbour]) return;
        const [from, to] = [corners[face.corners[edge]], corners[face.corners[(edge + 1) % face.corners.length]]];
        holdsEye &&= dot(cross(subtract(to, from), sun), subtract(this.eye, from)) < 0;
        const wall = [to, from, addScaled(from, sun, -fall), addScaled(to, sun, -fall)];
        this.raster.shadowWall(wall.map((corner) => this.seen(corner)));
      });
    });
    return holdsEye;
  }
}
