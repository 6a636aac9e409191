// The data that `page/mod.rs` writes into a page, and what the player's modules share.
// The Rust types of the same names document each field.

type Vector = [number, number, number];
type Colour = [number, number, number];

interface Show {
  theme: Theme;
  shapes: Shape[];
  camera: string | null;
  speed: number;
  duration: number;
  reels: Reel[];
}

type Theme = Record<
  | "paper" | "faint_ink" | "sky" | "floor" | "grid" | "shadow" | "outline"
  | "zone" | "gathered" | "free_robot" | "holding_robot" | "chosen_robot",
  Colour
>;

interface Shape {
  corners: Vector[];
  faces: { corners: number[]; neighbours: number[]; outlined: boolean }[];
}

interface Reel {
  set: Stage | Arena;
  frame_time: number;
  held: boolean[];
  frames: Packed;
  lists: Lists | null;
}

type Lists = Record<"track" | "floor_marks" | "terrain_marks", Packed> & { relief: PackedRelief | null };
type PackedRelief = Record<"xs" | "ys" | "heights" | "colours", Packed>;

interface Packed {
  resolutions: number[];
  changes: string;
}

interface Stage {
  kind: "stage";
  floor: boolean;
  depths: number;
  terrain: Prop[];
  robot: Prop[];
  follow_distance: number;
  overview_target: Vector;
  overview_distance: number;
  azimuth: number;
  elevation: number;
  focal_length: number;
  aspect: number;
  sun: Vector;
}

interface Prop {
  solid: { is_cylinder: boolean; half: Vector; position: Vector; rotation: number[] };
  colour: Colour;
  body: number | null;
}

interface Mark {
  ends: [Vector, Vector];
  opacity: [number, number];
  colour: Colour;
  width: number;
  since: number | null;
}

interface Arena {
  kind: "arena";
  scene: {
    size: [number, number];
    zone: number[];
    robots: number;
    robot_radius: number;
    sensors: { colour: Colour; bearing: number; orientation: number; range: number; field_of_view: number }[];
    blocks: { side: number }[];
  };
  block_colours: Colour[];
  grid_spacing: number;
  follow_span: number;
  trail_time: number;
}

/** What the user has chosen. All views share it, so that robots side by side stay comparable. */
interface Choices {
  time: number;
  camera: string;
  cones: string;
  /** The index of the robot of a team that is marked and followed, and whose cones are shown. */
  robot: number;
  trail: boolean;
  zoom: number;
  /** How far the view has been dragged, in units of its shorter side. */
  drag: [number, number];
}

interface View {
  /** `quality` is the share of the full resolution to draw at, up to 1. */
  draw(choices: Choices, quality: number): void;
  /** The robot of a team at this place on the canvas, in CSS pixels, if there is one. */
  pick?(x: number, y: number): number | undefined;
}
