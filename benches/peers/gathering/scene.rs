//! A moment of a trial, as the task's rules and the robots' sensors see it.

use super::physics::Pose;
use glam::Vec2;
use morphevo_engine::planar::{Arena, State};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Robot {
    pub pose: Pose,
    /// The block that it holds, and its own place in that block's frame.
    pub grip: Option<(usize, Vec2)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    pub pose: Pose,
    pub holders: u32,
    pub is_gathered: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub robots: Vec<Robot>,
    pub blocks: Vec<Block>,
}

impl Scene {
    pub fn new(state: &State) -> Self {
        let blocks = state.blocks.iter().map(|block| Block {
            pose: block.placement.into(),
            holders: 0,
            is_gathered: block.is_gathered,
        });
        let mut blocks: Vec<Block> = blocks.collect();
        let robots = state.robots.iter().map(|robot| {
            let pose = Pose::from(robot.placement);
            let grip = robot.grip.map(|grip| grip.block as usize).map(|block| {
                blocks[block].holders += 1;
                (block, blocks[block].pose.to_local(pose.centre))
            });
            Robot { pose, grip }
        });
        Self { robots: robots.collect(), blocks }
    }

    pub fn blocks_gathered(&self) -> usize {
        self.blocks.iter().filter(|block| block.is_gathered).count()
    }

    /// How often a robot has taken hold. None lets go before its block is gathered.
    pub fn grips(&self, arena: &Arena) -> u32 {
        let blocks = self.blocks.iter().zip(&arena.blocks);
        blocks
            .map(|(block, build)| if block.is_gathered { build.team } else { block.holders })
            .sum()
    }

    /// Whether too few robots are free to fill any team. It is so once all is gathered.
    pub fn is_deadlocked(&self, arena: &Arena) -> bool {
        let free = self.robots.iter().filter(|robot| robot.grip.is_none()).count() as u32;
        let mut blocks = self.blocks.iter().zip(&arena.blocks);
        blocks.all(|(block, build)| block.is_gathered || block.holders + free < build.team)
    }

    /// The least distance from a robot's centre to anything else, in metres. It is less than a
    /// radius where they overlap, and 0 where the centre is inside.
    pub fn least_clearance(&self, arena: &Arena) -> f32 {
        let clearance = |(index, robot): (usize, &Robot)| {
            let centre = robot.pose.centre;
            let wall = centre.min(Vec2::from(arena.size) - centre).min_element();
            let robots = self.robots[..index].iter();
            let robots =
                robots.map(|other| other.pose.centre.distance(centre) - arena.chassis.radius);
            let blocks = self.blocks.iter().zip(&arena.blocks);
            let blocks =
                blocks.map(|(block, build)| block.pose.distance_to_square(build.side, centre));
            // `max` also turns a position that is not a number into 0.
            robots.chain(blocks).fold(wall, f32::min).max(0.0)
        };
        self.robots.iter().enumerate().map(clearance).fold(f32::INFINITY, f32::min)
    }
}
