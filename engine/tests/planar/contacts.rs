//! Bodies are solid: nothing stays sunk in anything, or leaves the arena.

use crate::scenes::*;
use glam::DVec2;
use morphevo_engine::lanes::InstructionSet;
use morphevo_engine::planar::*;
use std::collections::BTreeMap;
use std::f64::consts::{FRAC_PI_2, PI};

#[test]
fn a_robot_pushes_a_block_at_the_speed_that_keeps_its_momentum() {
    for (team, mass) in [(1, 1.0), (2, 3.0), (3, 6.0)] {
        let arena = Arena { gripping: None, ..arena(1, &[team]) };
        let robot = at(20.0 - f64::from(arena.blocks[0].side) / 2.0 - RADIUS, 20.0, 0.0);
        let end =
            run(&arena, &constant([1.0; 2]), State::start(&[robot], &[at(20.0, 20.0, 0.0)]), 100);
        let expected = DVec2::new(20.0 + 3.0 * 0.7 / (0.7 + mass), 20.0);
        assert!(centre(end.blocks[0].placement).distance(expected) < 1e-3, "{end:?}");
    }
}

#[test]
fn a_push_off_centre_turns_a_block() {
    let arena = Arena { gripping: None, ..arena(1, &[1]) };
    let start = State::start(&[at(19.65, 19.85, 0.0)], &[at(20.0, 20.0, 0.0)]);
    assert!(run(&arena, &constant([1.0; 2]), start, 5).blocks[0].placement.angle > 0.05);
}

#[test]
fn two_robots_that_meet_head_on_stop_rim_to_rim() {
    let start = State::start(&[at(20.0, 20.0, 0.0), at(21.0, 20.0, PI)], &[]);
    let end = run(&arena(2, &[]), &constant([1.0; 2]), start, 15);
    let xs = [0, 1].map(|robot| end.robots[robot].placement.x);
    assert!((xs[0] - 20.35).abs() < 1e-4 && (xs[1] - 20.65).abs() < 1e-4, "{xs:?}");
}

#[test]
fn a_free_robot_cannot_move_a_waiting_team() {
    let start =
        State::start(&[at(20.0, 20.6, 0.0), at(20.0, 21.5, -FRAC_PI_2)], &[at(20.0, 20.0, 0.0)]);
    let mut world = world(&arena(2, &[3]), &constant([1.0; 2]), start);
    world.advance(26);
    let state = world.state();
    assert!(centre(state.robots[1].placement).distance(centre(state.robots[0].placement)) < 0.301);
    assert_eq!(state.blocks[0].placement, at(20.0, 20.0, 0.0));
}

/// A disc, or a square with these corners.
enum Shape {
    Disc(DVec2),
    Square([DVec2; 4]),
}

impl Shape {
    /// Its least and greatest extent along a unit vector.
    fn span(&self, axis: DVec2) -> (f64, f64) {
        match self {
            Self::Disc(centre) => (centre.dot(axis) - RADIUS, centre.dot(axis) + RADIUS),
            Self::Square(corners) => {
                let along = corners.map(|corner| corner.dot(axis));
                (
                    along.into_iter().fold(f64::MAX, f64::min),
                    along.into_iter().fold(f64::MIN, f64::max),
                )
            }
        }
    }

    fn points(&self) -> &[DVec2] {
        match self {
            Self::Disc(centre) => std::slice::from_ref(centre),
            Self::Square(corners) => corners,
        }
    }

    /// The least overlap along any line through two of the shapes' points, which takes in every
    /// axis that could separate them.
    fn overlap(&self, other: &Self) -> f64 {
        if self.points()[0].distance(other.points()[0]) > 2.3 {
            return 0.0;
        }
        let points = [self.points(), other.points()].concat();
        let pairs = (0..points.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let along = |axis| {
            let (own, theirs) = (self.span(axis), other.span(axis));
            (own.1 - theirs.0).min(theirs.1 - own.0)
        };
        pairs
            .filter_map(|(a, b)| (points[a] - points[b]).try_normalize())
            .map(along)
            .fold(f64::MAX, f64::min)
    }
}

fn shapes(arena: &Arena, state: &State) -> Vec<Shape> {
    let square = |(block, build): (&BlockState, &Block)| {
        let facing = DVec2::from_angle(block.placement.angle.into()) * f64::from(build.side) / 2.0;
        let corners = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)];
        Shape::Square(corners.map(|corner| centre(block.placement) + facing.rotate(corner.into())))
    };
    let discs = state.robots.iter().map(|robot| Shape::Disc(centre(robot.placement)));
    discs.chain(state.blocks.iter().zip(&arena.blocks).map(square)).collect()
}

#[test]
fn the_deepest_overlap_is_that_of_the_worst_pair_or_wall() {
    let arena = arena(2, &[1, 3]);
    let mut random = morphevo_engine::Random::stream(1, "overlaps", 0, 0);
    for _ in 0..300 {
        let [x, y] = [0; 2].map(|_| [1.0, 20.0, 39.0][random.index(3)]);
        let [a, b, c, d] = [0; 4].map(|_| {
            let [east, north] = [0; 2].map(|_| random.between(-1.0, 1.0));
            at(x + east, y + north, random.between(-PI, PI))
        });
        let state = State::start(&[a, b], &[c, d]);
        let (shapes, mut expected) = (shapes(&arena, &state), 0.0_f64);
        for (index, shape) in shapes.iter().enumerate() {
            let spans = [DVec2::X, DVec2::Y].map(|axis| shape.span(axis));
            let walls = spans.map(|(low, high)| (high - 40.0).max(-low));
            let pairs = shapes[..index].iter().map(|other| shape.overlap(other));
            expected = pairs.chain(walls).fold(expected, f64::max);
        }
        assert!((state.deepest_overlap(&arena) - expected).abs() < 1e-6, "{state:?}");
    }
}

#[test]
fn in_a_crowd_nothing_overlaps_for_long_or_leaves_the_arena() {
    const DEEP: f64 = 0.02;
    let (mut touches, mut deepest, mut longest) = (0, 0.0_f64, 0);
    for seed in 0..8 {
        let mut arena = crowded_arena(30);
        arena.gripping = arena.gripping.filter(|_| seed % 4 != 3);
        let controller = if seed % 2 == 1 { seeker(12.0) } else { wanderer(seed) };
        let mut world = world(&arena, &controller, State::scatter(&arena, seed).unwrap());
        let mut sunk_for: BTreeMap<(usize, usize), u32> = BTreeMap::new();
        for _ in 0..400 {
            world.advance(4);
            let shapes = shapes(&arena, &world.state());
            let before = std::mem::take(&mut sunk_for);
            for (index, shape) in shapes.iter().enumerate() {
                for (low, high) in [DVec2::X, DVec2::Y].map(|axis| shape.span(axis)) {
                    assert!(
                        low > -1e-4 && high < 12.0001,
                        "seed {seed}: body {index} is in a wall"
                    );
                }
                for (earlier, other) in shapes[..index].iter().enumerate() {
                    let overlap = shape.overlap(other);
                    (touches, deepest) =
                        (touches + usize::from(overlap > 0.0), deepest.max(overlap));
                    if overlap > DEEP {
                        let steps = before.get(&(earlier, index)).map_or(4, |steps| steps + 4);
                        sunk_for.insert((earlier, index), steps);
                        longest = longest.max(steps);
                    }
                }
            }
        }
    }
    println!(
        "{touches} touches; the deepest {deepest:.4} m; deeper than {DEEP} m for {longest} steps"
    );
    assert!(touches > 5000 && deepest < 0.04 && longest <= 12);
}

#[test]
fn a_large_team_collides_across_the_cells_of_its_arena() {
    let arena = Arena {
        size: [40.0, 40.0],
        zone: [10.0, 0.0, 30.0, 8.0],
        gripping: None,
        ..large_arena(10)
    };
    let mut world = world(&arena, &constant([1.0; 2]), State::scatter(&arena, 1).unwrap());
    let step = |_| {
        world.advance(1);
        world.state().deepest_overlap(&arena)
    };
    // One contact that was missed would sink in by a stride, 0.03 m, in each step.
    let deepest = (0..600).map(step).fold(0.0, f64::max);
    assert!(deepest > 0.0 && deepest < 0.02, "{deepest}");
}

#[test]
fn a_block_with_more_contacts_than_there_are_colours_stops_them_all() {
    let mut arena = Arena { gripping: None, zone: [0.0, 0.0, 40.0, 15.0], ..arena(60, &[1]) };
    (arena.blocks[0].side, arena.blocks[0].mass) = (10.0, 1e5);
    let robot = |index| {
        at(
            15.5 + 0.31 * f64::from(index / 2),
            [19.8, 30.2][index as usize % 2],
            [FRAC_PI_2, -FRAC_PI_2][index as usize % 2],
        )
    };
    let start = State::start(&(0..60).map(robot).collect::<Vec<_>>(), &[at(20.0, 25.0, 0.0)]);
    let ends: Vec<State> = InstructionSet::available()
        .into_iter()
        .map(|set| {
            let mut world = World::new(&arena, &constant([1.0; 2]), start.clone(), set).unwrap();
            world.advance(20);
            world.state()
        })
        .collect();
    assert!(ends.iter().all(|end| *end == ends[0]));
    for robot in &ends[0].robots {
        assert!(((robot.placement.y - 25.0).abs() - 5.15).abs() < 1e-3, "{robot:?}");
    }
}
