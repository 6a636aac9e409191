//! Sensors read what their definitions say, however the solver prunes its work.

use crate::scenes::*;
use glam::DVec2;
use morphevo_engine::planar::*;
use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, SQRT_2};

fn cone(kind: ConeKind) -> Sensor {
    Sensor::Cone(Cone {
        kind,
        bearing: 0.0,
        orientation: 0.0,
        range: 4.0,
        field_of_view: FRAC_PI_2,
    })
}

/// What the first robot reads, with a block for each team size.
fn read(sensor: Sensor, robots: &[Placement], blocks: &[(u32, Placement)]) -> f64 {
    let (teams, blocks): (Vec<u32>, Vec<Placement>) = blocks.iter().copied().unzip();
    let controller = wired(vec![sensor], |_, _| 1.0);
    let mut world =
        world(&arena(robots.len() as u32, &teams), &controller, State::start(robots, &blocks));
    world.advance(1);
    world.reading(0, 0).unwrap().into()
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 2e-4, "{found} is not {expected}");
}

/// Its apex is at (20, 20), and it looks along x.
fn viewer() -> Placement {
    at(20.0 - RADIUS, 20.0, 0.0)
}

#[test]
fn each_cone_reads_each_kind_of_object() {
    // For each distance: the infrared and ultrasonic readings, and a colour sensor's shade.
    for (gap, infrared, ultrasonic, shade) in
        [(0.06, 1.0, 1.0, 0.0075), (0.2, 0.188_141, 1.0, 0.025), (2.0, 0.0, 0.526_316, 0.25)]
    {
        let robot = |kind| read(cone(kind), &[viewer(), at(20.0 + gap + RADIUS, 20.0, 1.0)], &[]);
        let face = |kind| read(cone(kind), &[viewer()], &[(2, at(20.3 + gap, 20.0, 0.0))]);
        let corner = |kind| {
            read(cone(kind), &[viewer()], &[(2, at(20.0 + 0.3 * SQRT_2 + gap, 20.0, FRAC_PI_4))])
        };
        let wall = |kind| read(cone(kind), &[at(40.0 - gap - RADIUS, 20.0, 0.0)], &[]);
        let objects: [(&dyn Fn(_) -> _, _, _); 4] = [
            (&robot, 0.0, 0.0),
            (&face, 0.5, 0.5 + shade),
            (&corner, 0.5, 0.5 + shade),
            (&wall, 0.0, shade),
        ];
        for (object, camera, colour) in objects {
            for (kind, expected) in
                CONE_KINDS.into_iter().zip([infrared, ultrasonic, camera, colour])
            {
                assert_near(object(kind), expected);
            }
        }
    }
}

#[test]
fn what_is_out_of_range_aside_or_behind_is_unseen() {
    for kind in CONE_KINDS {
        for place in [at(24.3, 20.0, 0.0), at(21.0, 21.5, 0.0), at(19.3, 20.0, 0.0)] {
            assert_eq!(read(cone(kind), &[viewer()], &[(1, place)]), 0.0);
            assert_eq!(read(cone(kind), &[viewer(), place], &[]), 0.0);
        }
    }
}

#[test]
fn a_wall_beside_the_cone_is_seen_along_its_edge() {
    let reading = read(cone(ConeKind::Ultrasonic), &[at(20.0, 39.0, 0.0)], &[]);
    assert_near(reading, (1.0 - SQRT_2 / 4.0) / 0.95);
}

#[test]
fn a_camera_compares_the_robots_in_sight_with_those_needed() {
    let robots = [viewer(), at(21.0, 20.0, 0.0), at(22.0, 20.0, 0.0)];
    let blocks = [(1, at(23.0, 21.0, 0.0)), (3, at(23.0, 19.0, 0.0))];
    assert_near(read(cone(ConeKind::Camera), &robots, &blocks), 3.0 / 4.0);
    assert_near(read(cone(ConeKind::Camera), &robots, &blocks[1..]), 1.0);
    assert_near(read(cone(ConeKind::Camera), &robots, &blocks[..1]), 0.0);
}

#[test]
fn the_ground_sensor_reads_one_in_the_zone() {
    let places = [
        (20.0, 4.0, 0.0),
        (20.0, 8.1, -FRAC_PI_2),
        (20.0, 8.1, 0.0),
        (9.0, 4.0, 0.0),
        (29.9, 4.0, 0.0),
    ];
    let readings = places.map(|(x, y, heading)| read(Sensor::Ground, &[at(x, y, heading)], &[]));
    assert_eq!(readings, [1.0, 1.0, 0.0, 0.0, 0.0]);
}

/// A cone's reading from angles, with every object tested. `slack` widens and lengthens the cone.
fn plain_reading(arena: &Arena, state: &State, robot: usize, cone: Cone, slack: f64) -> f64 {
    let own = state.robots[robot].placement;
    let outwards = f64::from(own.angle) + cone.bearing;
    let (apex, axis) =
        (centre(own) + DVec2::from_angle(outwards) * RADIUS, outwards + cone.orientation);
    let beyond_edge =
        |angle: f64| (wrap(angle - axis).abs() - cone.field_of_view / 2.0 - slack).max(0.0);
    let sees = |offset: DVec2, radius: f64| {
        let distance = offset.length();
        distance <= cone.range + radius + slack
            && (distance <= radius + slack
                || beyond_edge(offset.to_angle()) <= libm::asin(radius / distance))
    };

    // Each is a distance, and a colour sensor's base for it.
    let mut seen: Vec<(f64, Option<f64>)> = Vec::new();
    let (mut robots, mut places) = (1.0, 0.0);
    for (_, other) in state.robots.iter().enumerate().filter(|&(index, _)| index != robot) {
        let offset = centre(other.placement) - apex;
        if sees(offset, RADIUS) {
            seen.push(((offset.length() - RADIUS).max(0.0), None));
            robots += 1.0;
        }
    }
    for (block, build) in state.blocks.iter().zip(&arena.blocks) {
        let (offset, half) = (centre(block.placement) - apex, f64::from(build.side) / 2.0);
        if sees(offset, half * SQRT_2) {
            let local = DVec2::from_angle(-f64::from(block.placement.angle)).rotate(offset);
            seen.push(((local.abs() - half).max(DVec2::ZERO).length(), Some(0.5)));
            places += f64::from(build.team);
        }
    }
    let [width, height] = arena.size.map(f64::from);
    for (gap, normal) in
        [(width - apex.x, 0.0), (height - apex.y, FRAC_PI_2), (apex.x, PI), (apex.y, -FRAC_PI_2)]
    {
        let distance = gap.max(0.0) / libm::cos(beyond_edge(normal));
        if beyond_edge(normal) < FRAC_PI_2 && distance <= cone.range + slack {
            seen.push((distance, Some(0.0)));
        }
    }

    let Some((distance, base)) = seen.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)) else {
        return 0.0;
    };
    let share = (distance / cone.range).min(1.0);
    match cone.kind {
        ConeKind::Infrared => 0.88299 * libm::pow(200.0 * share, 1.5) * libm::exp(-100.0 * share),
        ConeKind::Ultrasonic => (1.0 - share) / 0.95,
        ConeKind::Camera if robots <= places => robots / places,
        ConeKind::Camera => 0.0,
        ConeKind::Colour => base.map_or(0.0, |base| base + share / 2.0),
    }
    .min(1.0)
}

#[test]
fn fast_sensing_matches_a_plain_reference_on_moving_random_scenes() {
    let arena = |seed| if seed % 4 == 0 { crowded_arena(30) } else { mixed_arena(20) };
    compare_with_plain_readings((0..16).map(arena), 60, 16);
}

#[test]
fn a_large_team_senses_across_the_cells_of_its_arena() {
    let narrow = Arena { size: [300.0, 21.0], zone: [10.0, 0.0, 30.0, 8.0], ..large_arena(4) };
    compare_with_plain_readings([large_arena(16), large_arena(5), narrow].into_iter(), 30, 7);
}

/// Makes this many `looks` at a trial in each arena, with some `steps` between them.
fn compare_with_plain_readings(arenas: impl Iterator<Item = Arena>, looks: u32, steps: u32) {
    let (mut compared, mut borderline, mut stirring) = (0, 0, [0; 4]);
    for (seed, arena) in (0..).zip(arenas) {
        let controller = wanderer(seed);
        let mut world = world(&arena, &controller, State::scatter(&arena, seed).unwrap());
        for _ in 0..looks {
            world.advance(steps);
            let state = world.state();
            world.advance(1);
            let free = (0..state.robots.len()).filter(|&robot| state.robots[robot].grip.is_none());
            for (robot, sensor) in free.flat_map(|robot| (0..4).map(move |sensor| (robot, sensor)))
            {
                let Sensor::Cone(cone) = controller.sensors[sensor] else { unreachable!() };
                let fast = f64::from(world.reading(robot, sensor).unwrap());
                let matches =
                    |slack| (plain_reading(&arena, &state, robot, cone, slack) - fast).abs() < 2e-3;
                // An object on the cone's very edge may fall to either side of it.
                if !matches(0.0) {
                    assert!(
                        matches(-1e-4) || matches(1e-4),
                        "seed {seed}, step {}, robot {robot}, {cone:?}",
                        state.step
                    );
                    borderline += 1;
                }
                compared += 1;
                stirring[sensor] += usize::from(fast > 0.01);
            }
        }
    }
    assert!(compared > 50_000 && borderline < compared / 1000, "{borderline} of {compared}");
    assert!(stirring.iter().all(|&count| count > 500), "{stirring:?}");
}
