//! What is to be seen of a team in its arena.

use super::clip::{Key, Symbol, distinct, round_up};
use super::theme::THEME;
use crate::recording::{Colour, Planar};
use serde::Serialize;

#[derive(Serialize)]
pub struct Arena<'a> {
    pub scene: &'a Planar,
    pub block_colours: Vec<Colour>,
    /// In m.
    pub grid_spacing: f64,
    /// The width that the follow camera shows, in m.
    pub follow_span: f64,
    /// How long a robot's trail lingers, in seconds.
    pub trail_time: f64,
}

impl<'a> Arena<'a> {
    pub fn new(scene: &'a Planar) -> Self {
        let side = f64::from(scene.size[0].max(scene.size[1]));
        Self {
            scene,
            block_colours: scene.blocks.iter().map(|block| block_colour(block.team)).collect(),
            grid_spacing: round_up(side / 10.0),
            follow_span: side.min(80.0 * f64::from(scene.robot_radius)),
            trail_time: 16.0,
        }
    }

    pub fn legend(&self) -> Vec<Key> {
        let robots = [
            Key::new(Symbol::Disc, THEME.free_robot, "robot"),
            Key::new(Symbol::Disc, THEME.holding_robot, "gripping"),
            Key::new(Symbol::Ring, THEME.chosen_robot, "chosen"),
        ];
        let mut teams: Vec<u32> = self.scene.blocks.iter().map(|block| block.team).collect();
        teams.sort_unstable();
        teams.dedup();
        let blocks = (teams.into_iter())
            .map(|team| Key::new(Symbol::Square, block_colour(team), format!("block for {team}")));
        let places = [
            Key::new(Symbol::Square, THEME.gathered, "gathered"),
            Key::new(Symbol::Square, THEME.zone, "zone"),
            Key::grid(self.grid_spacing),
        ];
        let cones = (self.scene.sensors.iter().filter(|sensor| sensor.range > 0.0))
            .map(|sensor| Key::new(Symbol::Line, sensor.colour, &sensor.kind));
        distinct(robots.into_iter().chain(blocks).chain(places).chain(cones))
    }
}

fn block_colour(team: u32) -> Colour {
    THEME.blocks[team.clamp(1, 3) as usize - 1]
}
