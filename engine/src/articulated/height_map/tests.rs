//! Each query agrees with a plain search over many points.

use super::{GridBox, HeightMap, HeightMapError};
use crate::Random;
use crate::lanes::Vec3;
use glam::{DQuat, DVec2, DVec3};

/// Jagged ground, of 2 to 20 points a side that are 1 to 10 cm apart.
fn random_map(random: &mut Random) -> HeightMap {
    let [columns, rows] = [(); 2].map(|()| 2 + random.index(19));
    let spacing = DVec2::from([(); 2].map(|()| random.between(0.01, 0.1)));
    let tilt = random.between(-0.03, 0.03);
    let height = |index| (random.between(-0.02, 0.02) + tilt * (index % columns) as f64) as f32;
    HeightMap::new(columns, spacing, (0..columns * rows).map(height).collect()).unwrap()
}

/// On the map or somewhat beyond it.
fn random_place(map: &HeightMap, random: &mut Random) -> DVec2 {
    map.size() * DVec2::from([(); 2].map(|()| random.between(-0.8, 0.8)))
}

fn random_direction(random: &mut Random) -> DVec3 {
    DVec3::from([(); 3].map(|()| random.normal())).normalize()
}

#[test]
fn cells_split_along_their_rising_diagonal_and_edges_go_on_for_ever() {
    let map = HeightMap::new(2, DVec2::new(2.0, 4.0), vec![0.0, 1.0, 2.0, 8.0]).unwrap();
    let places = [[0.0, 0.0], [0.5, -1.0], [-0.5, 1.0], [50.0, 0.0], [0.0, -9.0], [-7.0, 1e6]];
    assert_eq!(places.map(|place| map.height_at(place.into())), [4.0, 2.5, 3.0, 4.5, 0.5, 2.0]);
}

#[test]
fn unsound_maps_are_refused() {
    let new = |columns, spacing, heights| HeightMap::new(columns, DVec2::splat(spacing), heights);
    assert_eq!(new(2, 0.1, vec![0.0; 5]), Err(HeightMapError::Ragged));
    assert_eq!(new(0, 0.1, vec![]), Err(HeightMapError::TooSmall { columns: 0, rows: 0 }));
    assert_eq!(new(2, f64::NAN, vec![0.0; 4]), Err(HeightMapError::TooFine));
    assert_eq!(new(2, 1001.0, vec![0.0; 4]), Err(HeightMapError::TooWide(1001.0)));
    assert!(matches!(new(2, 0.1, vec![f32::NAN; 4]), Err(HeightMapError::TooHigh(_))));
    assert!(HeightMap::check_size(usize::MAX, usize::MAX).is_err());
}

#[test]
fn a_box_is_lifted_just_clear_of_the_ground_and_its_roof_hides_nothing() {
    const SAMPLES: i32 = 60;
    for seed in 0..200 {
        let random = &mut Random::stream(seed, "height map", 0, 0);
        let map = random_map(random);
        let tilt = random.unit() * random.unit() * 3.0;
        let rotation = DQuat::from_axis_angle(random_direction(random), tilt);
        let sides = DVec3::AXES.map(|axis| rotation * axis * random.between(0.002, 0.06));
        let centre = random_place(&map, random).extend(0.0);
        let mut deepest = f64::NEG_INFINITY;
        for (face, index) in
            (0..6).flat_map(|face| (0..SAMPLES * SAMPLES).map(move |it| (face, it)))
        {
            let [a, b] = [index % SAMPLES, index / SAMPLES]
                .map(|step| 2.0 * f64::from(step) / f64::from(SAMPLES - 1) - 1.0);
            let point = centre
                + sides[face % 3] * if face < 3 { 1.0 } else { -1.0 }
                + sides[(face + 1) % 3] * a
                + sides[(face + 2) % 3] * b;
            deepest = deepest.max(map.height_at(point.truncate()) - point.z);
        }

        let surface = map.surface();
        let shape = GridBox::<f32> {
            centre: surface.to_grid(centre.into()),
            sides: sides.map(|side| surface.stretch(side.into())),
        };
        let lift = f64::from(shape.lift(surface, f32::NEG_INFINITY));
        // No point of a face is over 1.5 mm from a sample.
        let missed = 0.0015 * (1.0 + 1.5 * f64::from(surface.steepness));
        assert!((deepest - 1e-5..deepest + missed).contains(&lift), "{seed}: {lift}, {deepest}");
        assert!(f64::from(-shape.gap(&shape.roof(surface))) > lift - 1e-5, "{seed}");
    }
}

#[test]
fn a_ray_stops_where_it_first_meets_the_ground() {
    let mut hits = 0;
    for seed in 0..500 {
        let random = &mut Random::stream(seed, "height map", 1, 0);
        let map = random_map(random);
        let place = random_place(&map, random);
        let start = place.extend(map.height_at(place) + random.between(0.001, 0.05));
        let direction = random_direction(random);
        let gap = |length: f64| {
            let point = start + direction * length;
            point.z - map.height_at(point.truncate())
        };
        let length = f64::from(map.surface().cast(start.into(), Vec3::from(direction), 1.0));
        assert!(
            (0..1000).all(|step| gap(length.min(1.0) * f64::from(step) / 1e3) > -1e-5),
            "{seed}"
        );
        if length.is_finite() {
            assert!(gap(length).abs() < 1e-5, "{seed}");
            hits += 1;
        }
    }
    assert!((200..400).contains(&hits), "{hits}");
}
