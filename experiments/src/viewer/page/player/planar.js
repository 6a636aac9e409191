// Draws a team in its arena. `film/planar.rs` draws the same.

/** How far a click or tap may miss a robot, in CSS pixels. */
const PICK_REACH = 24;

/** @type {(colour: number[], opacity?: number) => string} */
const css = (colour, opacity = 1) => `rgb(${colour.join(" ")} / ${opacity})`;

/** @implements {View} */
export class PlanarView {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Arena} arena
   * @param {import("./motion.js").Motion} motion
   * @param {Show} show
   */
  constructor(canvas, arena, motion, show) {
    this.canvas = canvas;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
    this.arena = arena;
    this.motion = motion;
    this.theme = show.theme;
    /** @type {Float32Array[]} Each robot's x, y, heading and held block. */
    this.robots = [];
    /** @type {Float32Array[]} Each block's x, y, angle and whether it is gathered. */
    this.blocks = [];
    /** The width of a thin line, in m. */
    this.thin = 1;
  }

  /** @param {Choices} choices */
  draw(choices) {
    const frame = this.motion.at(choices.time);
    const states = Array.from({ length: frame.length >> 2 }, (_, index) => frame.subarray(4 * index, 4 * index + 4));
    this.robots = states.slice(0, this.arena.scene.robots);
    this.blocks = states.slice(this.arena.scene.robots);
    const chosen = this.robots[Math.min(choices.robot, this.robots.length - 1)];
    this.aim(choices, chosen);
    this.drawGround();
    this.drawCones({ one: [chosen], all: this.robots }[choices.cones] ?? []);
    if (choices.trail) this.drawTrails(choices.time);
    this.drawBlocks();
    this.robots.forEach((state) => this.drawRobot(state));
    const ring = circle(chosen, this.robotRadius() + 4 * this.thin);
    this.stroke(ring, css(this.theme.chosen_robot), 2 * this.thin);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  pick(x, y) {
    const point = this.pen.getTransform().inverse().transformPoint({ x: x * devicePixelRatio, y: y * devicePixelRatio });
    const distances = this.robots.map((state) => Math.hypot(state[0] - point.x, state[1] - point.y));
    const least = Math.min(...distances);
    const reach = this.robotRadius() + (PICK_REACH * devicePixelRatio) / this.pen.getTransform().a;
    return least <= reach ? distances.indexOf(least) : undefined;
  }

  /**
   * Clears the canvas, and sets the pen to draw in metres with y up.
   * @param {Choices} choices
   * @param {Float32Array} chosen the robot to follow
   */
  aim({ camera, zoom, drag }, chosen) {
    const { canvas, pen } = this;
    const { size } = this.arena.scene;
    const width = Math.max(Math.round(canvas.clientWidth * devicePixelRatio), 1);
    const height = Math.max(Math.round(canvas.clientHeight * devicePixelRatio), 1);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const side = Math.min(width, height);
    const fit = camera === "follow" ? side / this.arena.follow_span : 0.98 * Math.min(width / size[0], height / size[1]);
    const [x, y] = camera === "follow" ? chosen : size.map((length) => length / 2);
    pen.resetTransform();
    pen.fillStyle = css(this.theme.paper);
    pen.fillRect(0, 0, width, height);
    pen.translate(width / 2 + drag[0] * side * zoom, height / 2 + drag[1] * side * zoom);
    pen.scale(fit * zoom, -fit * zoom);
    pen.translate(-x, -y);
    pen.lineCap = pen.lineJoin = "round";
    this.thin = Math.max(side / 600, devicePixelRatio) / (fit * zoom);
  }

  /**
   * @param {Path2D} path
   * @param {string} style
   */
  fill(path, style) {
    this.pen.fillStyle = style;
    this.pen.fill(path);
  }

  /**
   * @param {Path2D} path
   * @param {string} style
   * @param {number} width
   */
  stroke(path, style, width) {
    Object.assign(this.pen, { strokeStyle: style, lineWidth: width });
    this.pen.stroke(path);
  }

  drawGround() {
    const { scene, grid_spacing: spacing } = this.arena;
    const [[width, height], [left, bottom, right, top]] = [scene.size, scene.zone];
    const [walls, grid] = [rectangle(0, 0, width, height), new Path2D()];
    for (let x = spacing; x < width; x += spacing) grid.addPath(polyline([[x, 0], [x, height]]));
    for (let y = spacing; y < height; y += spacing) grid.addPath(polyline([[0, y], [width, y]]));
    this.fill(walls, css(this.theme.sky));
    this.fill(rectangle(left, bottom, right, top), css(this.theme.zone));
    this.stroke(grid, css(this.theme.grid, 0.16), this.thin);
    this.stroke(walls, css(this.theme.faint_ink), 1.5 * this.thin);
  }

  /** @param {Float32Array[]} robots */
  drawCones(robots) {
    const { sensors, size, robot_radius: radius } = this.arena.scene;
    const strength = 1 / Math.sqrt(robots.length);
    this.pen.save();
    this.pen.clip(rectangle(0, 0, ...size));
    for (const state of robots) {
      for (const sensor of sensors.filter(({ range }) => range > 0)) {
        const bearing = state[2] + sensor.bearing;
        const [[x, y], aim] = [towards(state, bearing, radius), bearing + sensor.orientation];
        const cone = polyline([[x, y]]);
        cone.arc(x, y, sensor.range, aim - sensor.field_of_view / 2, aim + sensor.field_of_view / 2);
        cone.closePath();
        this.fill(cone, css(sensor.colour, 0.07 * strength));
        this.stroke(cone, css(sensor.colour, 0.45 * strength), this.thin);
      }
    }
    this.pen.restore();
  }

  /** @param {number} time */
  drawTrails(time) {
    const start = Math.ceil(this.motion.position(time - this.arena.trail_time));
    const past = this.motion.frames.slice(start, Math.floor(this.motion.position(time)) + 1);
    this.robots.forEach((state, robot) => {
      const trail = polyline([...past.map((frame) => frame.subarray(4 * robot)), state]);
      this.stroke(trail, css(this.theme.free_robot, 0.28), 1.5 * this.thin);
    });
  }

  drawBlocks() {
    this.blocks.forEach((state, block) => {
      const reach = Math.max(this.arena.scene.blocks[block].side, 4 * this.thin) / Math.SQRT2;
      const square = polyline([1, 3, 5, 7].map((eighth) => towards(state, state[2] + (eighth * Math.PI) / 4, reach)));
      square.closePath();
      const colour = state[3] > 0.5 ? this.theme.gathered : this.arena.block_colours[block];
      this.fill(square, css(colour));
      this.stroke(square, css(colour.map((value, channel) => (value * this.theme.outline[channel]) >> 8)), this.thin);
    });
  }

  /** As drawn, in m. */
  robotRadius() {
    return Math.max(this.arena.scene.robot_radius, 2.6 * this.thin);
  }

  /** @param {Float32Array} state */
  drawRobot(state) {
    const { theme } = this;
    const radius = this.robotRadius();
    const held = this.blocks[Math.round(state[3])];
    if (held) this.stroke(polyline([state, held]), css(theme.holding_robot), Math.max(radius / 4, this.thin));
    this.fill(circle(state, radius), css(held ? theme.holding_robot : theme.free_robot));
    const nose = polyline([0.2, 0.8].map((share) => towards(state, state[2], share * radius)));
    this.stroke(nose, css(theme.paper), radius / 4);
  }
}

/** @type {(origin: ArrayLike<number>, angle: number, length: number) => number[]} */
const towards = (origin, angle, length) => [origin[0] + length * Math.cos(angle), origin[1] + length * Math.sin(angle)];

/** @param {ArrayLike<number>[]} points */
function polyline(points) {
  const path = new Path2D();
  points.forEach((point) => path.lineTo(point[0], point[1]));
  return path;
}

/** @type {(centre: ArrayLike<number>, radius: number) => Path2D} */
const circle = (centre, radius) => {
  const path = new Path2D();
  path.arc(centre[0], centre[1], radius, 0, 2 * Math.PI);
  return path;
};

/** @type {(left: number, bottom: number, right: number, top: number) => Path2D} */
const rectangle = (left, bottom, right, top) => {
  const path = new Path2D();
  path.rect(left, bottom, right - left, top - bottom);
  return path;
};
