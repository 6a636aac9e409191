//! Recordings whose geometry is known, made without any physics.

use morphevo::recording::{
    Block, Brain, Colour, Layer, Motion, Node, Part, Planar, Recording, Scene, Sensor, Solid,
    Spatial,
};
use morphevo::replay::{Replay, Role};
use morphevo::study::{Outcome, Trial};

pub const RED: Colour = [220, 30, 30];
pub const GREEN: Colour = [30, 200, 30];
/// Text that would end a script, open an element and start a formula, if it were not kept as text.
pub const AWKWARD: &str = "=</script><b id=\"intruder\">'&<!--";

pub fn cuboid(position: [f32; 3], half: [f32; 3]) -> Solid {
    Solid { is_cylinder: false, half, position, rotation: [0.0, 0.0, 0.0, 1.0] }
}

fn recording(scene: Scene, frame_time: f64, frames: &[Vec<f32>]) -> Recording {
    let node = |label: &str, layer| Node { label: label.to_owned(), layer, oscillates: false };
    Recording {
        scene,
        motion: Motion::new(frame_time, vec![1e-4; frames[0].len()], frames),
        step_hashes: vec![1, 2, 3],
        brain: Brain {
            nodes: vec![
                node(AWKWARD, Layer::Input),
                node("h", Layer::Hidden),
                node("m", Layer::Output),
            ],
            links: vec![(0, 1, 1.0), (1, 1, -0.5), (1, 2, -2.0)],
        },
    }
}

/// A red cube and a green cylinder on one body, which flies 1 m along x in 2 s, 0.1 m up.
pub fn flier(obstacles: Vec<Solid>) -> Recording {
    let part = |name: &str, kind: &str, colour, parent, solid| Part {
        name: name.to_owned(),
        kind: kind.to_owned(),
        colour,
        parent,
        solids: vec![(0, solid)],
    };
    let wheel = Solid { is_cylinder: true, ..cuboid([0.12, 0.0, 0.0], [0.04, 0.04, 0.02]) };
    let parts = vec![
        part(AWKWARD, "cube", RED, None, cuboid([0.0; 3], [0.05; 3])),
        part("wheel", AWKWARD, GREEN, Some(0), wheel),
    ];
    // Both signs of a quaternion are the same rotation.
    let frames =
        [(0.0, 1.0), (0.5, -1.0), (1.0, 1.0)].map(|(x, w)| vec![x, 0.0, 0.1, 0.0, 0.0, 0.0, w, x]);
    let scene =
        Spatial { parts, bodies: 1, floor: true, obstacles, scored_at: 2.0, ..Spatial::default() };
    recording(Scene::Spatial(scene), 1.0, &frames)
}

/// In a 10 m arena, a robot carries a block south into the zone in 2 s, while another looks on.
pub fn carrier() -> Recording {
    let sensor = Sensor {
        kind: AWKWARD.to_owned(),
        colour: RED,
        bearing: 0.0,
        orientation: 0.0,
        range: 3.0,
        field_of_view: 1.0,
    };
    let scene = Planar {
        size: [10.0, 10.0],
        zone: [2.0, 0.0, 8.0, 2.0],
        robots: 2,
        robot_radius: 0.4,
        sensors: vec![sensor],
        blocks: vec![Block { side: 1.0, team: 1 }],
    };
    let frames =
        [(7.0, 0.0, 0.0), (4.0, 0.0, 0.0), (1.0, -1.0, 1.0)].map(|(y, holds, gathered)| {
            let objects =
                [[2.0, 8.0, 0.0, -1.0], [5.0, y + 1.0, 3.1, holds], [5.0, y, 0.0, gathered]];
            [objects.as_flattened(), &[100.0 * gathered]].concat()
        });
    recording(Scene::Planar(scene), 1.0, &frames)
}

/// A trial of a study that no program knows.
pub fn foreign_replay(recording: Recording) -> Replay {
    let score = recording.motion.frames().concat().pop().unwrap().into();
    let outcome = Outcome { score, complexity: 0.25, measures: vec![3.0] };
    Replay {
        model_version: 999,
        title: AWKWARD.to_owned(),
        config: format!(
            "study = \"flying\"\nseed = 4\nenvironment = {}\n",
            toml::Value::from(AWKWARD)
        ),
        robot: "{}".to_owned(),
        trial: Trial::fresh(0),
        role: Role::Typical,
        trials: 1,
        score_label: AWKWARD.to_owned(),
        measures: vec![AWKWARD.to_owned()],
        outcome: outcome.clone(),
        evaluation: outcome,
        recording: Some(recording),
    }
}
