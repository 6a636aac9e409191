//! What must hold of a decoded recording before anything draws it.

use crate::recording::{Brain, Motion, Planar, Recording, Scene, Sensor, Solid, Spatial};

/// The most parts, solids, robots, blocks, sensors, lamps or neurons in one recording.
const COUNT_LIMIT: usize = 20_000;
const OBSTACLE_LIMIT: usize = 1_000_000;
/// The greatest length, in m. Sums and squares of lengths then stay finite.
const LENGTH_LIMIT: f32 = 1e9;

type Verdict = Result<(), &'static str>;

fn require(condition: bool, fault: &'static str) -> Verdict {
    if condition { Ok(()) } else { Err(fault) }
}

fn are_bounded<'a>(numbers: impl IntoIterator<Item = &'a f32>) -> bool {
    numbers.into_iter().all(|number| number.abs() <= LENGTH_LIMIT)
}

pub fn check(recording: &Recording) -> Verdict {
    let channels = match &recording.scene {
        Scene::Spatial(scene) => check_spatial(scene).map(|()| 7 * scene.bodies as usize + 1),
        Scene::Planar(scene) => {
            check_planar(scene).map(|()| 4 * (scene.robots as usize + scene.blocks.len()) + 1)
        }
    }?;
    check_motion(&recording.motion, channels)?;
    check_brain(&recording.brain)
}

fn is_sound(solid: &Solid) -> bool {
    are_bounded(solid.half.iter().chain(&solid.position).chain(&solid.rotation))
        && solid.half.iter().all(|&half| half >= 0.0)
}

fn check_spatial(scene: &Spatial) -> Verdict {
    let solids = || scene.parts.iter().flat_map(|part| &part.solids);
    let counts = [scene.parts.len(), solids().count(), scene.bodies as usize, scene.lights.len()];
    require(counts.iter().all(|&count| count <= COUNT_LIMIT), "its robot is too large")?;
    require(scene.obstacles.len() <= OBSTACLE_LIMIT, "it has too many obstacles")?;
    require(solids().next().is_some(), "its robot has no solid")?;
    require(solids().all(|(body, _)| *body < scene.bodies), "a solid is on a missing body")?;
    let mut parents = scene.parts.iter().filter_map(|part| part.parent);
    require(parents.all(|parent| (parent as usize) < scene.parts.len()), "a parent is missing")?;
    let mut all_solids = solids().map(|(_, solid)| solid).chain(&scene.obstacles);
    require(all_solids.all(is_sound), "a solid has an impossible size or place")?;
    require(are_bounded(scene.lights.as_flattened()), "a lamp has an impossible place")?;
    require(scene.targets.len() <= COUNT_LIMIT, "it has too many targets")?;
    require(are_bounded(scene.targets.as_flattened()), "a target has an impossible place")?;
    require(!scene.scored_at.is_nan(), "its time of scoring is not a number")
}

fn check_planar(scene: &Planar) -> Verdict {
    let counts = [scene.robots as usize, scene.blocks.len(), scene.sensors.len()];
    require(counts.iter().all(|&count| count <= COUNT_LIMIT), "its arena is too full")?;
    require(scene.robots > 0, "it has no robot")?;
    let sides = scene.blocks.iter().map(|block| &block.side);
    let mut sizes = scene.size.iter().chain([&scene.robot_radius]).chain(sides);
    require(
        sizes.all(|size| (1e-9..=LENGTH_LIMIT).contains(size)) && are_bounded(&scene.zone),
        "something in its arena has an impossible size",
    )?;
    let is_sound = |sensor: &Sensor| {
        are_bounded([&sensor.bearing, &sensor.orientation])
            && (0.0..=LENGTH_LIMIT).contains(&sensor.range)
            && (0.0..=LENGTH_LIMIT).contains(&sensor.field_of_view)
    };
    require(scene.sensors.iter().all(is_sound), "a sensor has an impossible cone")
}

fn check_motion(motion: &Motion, channels: usize) -> Verdict {
    require(
        motion.resolutions().len() == channels && motion.changes().len().is_multiple_of(channels),
        "its motion does not fit its scene",
    )?;
    require(!motion.changes().is_empty(), "it has no frame")?;
    require((1e-9..=1e9).contains(&motion.frame_time()), "its frames have an impossible spacing")?;
    let mut resolutions = motion.resolutions().iter();
    require(
        resolutions.all(|resolution| (1e-12..=LENGTH_LIMIT).contains(resolution)),
        "its motion has an impossible resolution",
    )
}

fn check_brain(brain: &Brain) -> Verdict {
    require(brain.nodes.len() <= COUNT_LIMIT, "its brain is too large")?;
    let mut ends = brain.links.iter().flat_map(|&(from, to, _)| [from, to]);
    require(ends.all(|end| (end as usize) < brain.nodes.len()), "a link ends on a missing neuron")
}
