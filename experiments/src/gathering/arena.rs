//! The arena that the settings describe.

use super::settings::Settings;
use crate::settings::Invalid;
use morphevo_engine::planar::{Arena, BLOCK_LIMIT, Block, Chassis, Gripping, State, Unsound};

/// The greatest share of the floor outside the zone that the boxes around bodies may cover. Random
/// placement stalls at a little over a half.
const COVER_LIMIT: f64 = 0.35;
/// The settings that decide whether everything fits.
const CROWDING_KEYS: &[&str] =
    &["robots.count", "blocks.counts", "arena.size", "arena.zone", "robots.radius", "blocks.sides"];

pub(super) fn build(settings: &Settings) -> Result<Arena, Invalid> {
    let (floor, robots, grip) = (&settings.arena, &settings.robots, &settings.grip);
    let west = (floor.size[0] - floor.zone[0]) / 2.0;
    let arena = Arena {
        size: floor.size.map(|side| side as f32),
        zone: [west, 0.0, floor.size[0] - west, floor.zone[1]].map(|edge| edge as f32),
        wall_friction: floor.friction as f32,
        robots: robots.count,
        chassis: Chassis {
            radius: robots.radius as f32,
            mass: robots.mass as f32,
            friction: robots.friction as f32,
            track: robots.track as f32,
            top_speed: robots.top_speed as f32,
        },
        blocks: blocks(settings)?,
        gripping: grip.enabled.then_some(Gripping {
            reach: grip.reach as f32,
            patience: Some(grip.patience).filter(|&steps| steps > 0),
        }),
        time_step: floor.time_step as f32,
        steps: settings.steps,
    };
    arena.check().and_then(|()| check_room(&arena)).map_err(|fault| blame(fault, &arena))?;
    Ok(arena)
}

/// A warning if some blocks need more carriers than there are robots.
pub(super) fn small_team_warning(arena: &Arena) -> Option<String> {
    let too_heavy = || arena.blocks.iter().filter(|block| block.team > arena.robots);
    let most = too_heavy().map(|block| block.team).max().filter(|_| arena.gripping.is_some())?;
    Some(format!(
        "`robots.count` is {}, so {} of the {} blocks can never be gathered: they take up to {most} \
         robots to carry (`blocks.teams`)",
        arena.robots,
        too_heavy().count(),
        arena.blocks.len()
    ))
}

fn blocks(settings: &Settings) -> Result<Vec<Block>, Invalid> {
    let (kinds, mix) = (&settings.blocks, settings.environment.block_counts());
    let counts = if kinds.counts.is_empty() { &mix[..] } else { &kinds.counts };
    let lengths = [kinds.sides.len(), kinds.masses.len(), kinds.values.len(), kinds.teams.len()];
    if lengths != [counts.len(); 4] {
        let keys =
            ["blocks.counts", "blocks.sides", "blocks.masses", "blocks.values", "blocks.teams"];
        let [sides, masses, values, teams] = lengths;
        let message = format!(
            "the lists in `blocks` need one entry for each kind of block, but there are {} counts, \
             {sides} sides, {masses} masses, {values} values and {teams} teams",
            counts.len()
        );
        return Err(Invalid::new(&keys, message));
    }
    let total: usize = counts.iter().map(|&count| count as usize).sum();
    if !(1..=BLOCK_LIMIT).contains(&total) {
        let message =
            format!("`blocks.counts` gives {total} blocks; choose from 1 to {BLOCK_LIMIT}");
        return Err(Invalid::new(&["blocks.counts"], message));
    }
    let of_kind = |(kind, &count): (usize, &u32)| {
        let block = Block {
            side: kinds.sides[kind] as f32,
            mass: kinds.masses[kind] as f32,
            friction: kinds.friction as f32,
            value: kinds.values[kind] as f32,
            team: kinds.teams[kind],
        };
        std::iter::repeat_n(block, count as usize)
    };
    Ok(counts.iter().enumerate().flat_map(of_kind).collect())
}

fn check_room(arena: &Arena) -> Result<(), Unsound> {
    let area = |width: f32, height: f32| f64::from(width) * f64::from(height);
    let [west, south, east, north] = arena.zone;
    let floor = area(arena.size[0], arena.size[1]) - area(east - west, north - south);
    let robots = std::iter::repeat_n(arena.chassis.radius, arena.robots as usize);
    let radii = arena.blocks.iter().map(Block::bounding_radius).chain(robots);
    if radii.map(|radius| 4.0 * area(radius, radius)).sum::<f64>() > COVER_LIMIT * floor {
        return Err(Unsound::Crowded);
    }
    // The floor may be large enough, but of a shape that nothing fits into.
    (0..3).try_for_each(|layout| State::scatter(arena, layout).map(drop))
}

fn blame(fault: Unsound, arena: &Arena) -> Invalid {
    match fault {
        Unsound::Zone => Invalid::new(
            &["arena.zone", "arena.size", "blocks.sides", "robots.radius"],
            format!(
                "{fault}; change `arena.zone`, which is {} by {} m",
                arena.zone[2] - arena.zone[0],
                arena.zone[3]
            ),
        ),
        Unsound::Stride => Invalid::new(
            &[
                "robots.top_speed",
                "arena.time_step",
                "robots.radius",
                "robots.track",
                "blocks.sides",
            ],
            format!("{fault} (`robots.top_speed`, `arena.time_step`)"),
        ),
        _ => Invalid::new(CROWDING_KEYS, format!("{fault}; use fewer, or a larger `arena.size`")),
    }
}
