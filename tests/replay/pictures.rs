//! The software renderer puts things where they are, hides what is behind, and casts shadows; and
//! its GIFs and tables hold the motion.

use crate::scenes::{self, AWKWARD, cuboid};
use crate::support::rows;
use morphevo::engine::articulated::HeightMap;
use morphevo::engine::glam::DVec2;
use morphevo::recording::{Recording, Scene};
use morphevo::viewer::{Camera, Caption, Clip, Film, FilmOptions, motion_csv};
use tiny_skia::Pixmap;

/// The height of the line of text above a small view.
const HEADING: u32 = 26;
const SIDE: u32 = 200;

fn film<T>(recording: &Recording, options: FilmOptions, make: impl Fn(&Film) -> T) -> T {
    let (caption, clip) = (Caption::default(), Clip::new(recording).unwrap());
    let options = FilmOptions { size: Some([SIDE; 2]), stills: Some(1), ..options };
    make(&Film::new(&[(&caption, &clip)], &options).unwrap())
}

fn still(recording: &Recording, time: f64) -> Pixmap {
    let options =
        FilmOptions { to: Some(time), camera: Some(Camera::Overview), ..Default::default() };
    Pixmap::decode_png(&film(recording, options, |film| film.strip().unwrap())).unwrap()
}

/// The view's pixels whose colour passes `test`, as column and row.
fn find(picture: &Pixmap, test: impl Fn([i32; 3]) -> bool) -> Vec<[u32; 2]> {
    let places = (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| [x, y]));
    let colour = |[x, y]: [u32; 2]| {
        let pixel = picture.pixel(x, y + HEADING).unwrap();
        [pixel.red(), pixel.green(), pixel.blue()].map(i32::from)
    };
    places.filter(|&place| test(colour(place))).collect()
}

fn centre(places: &[[u32; 2]]) -> [f64; 2] {
    [0, 1].map(|axis| {
        places.iter().map(|place| f64::from(place[axis]) + 0.5).sum::<f64>() / places.len() as f64
    })
}

fn is_red([red, green, blue]: [i32; 3]) -> bool {
    red > 80 && green < 40 && blue < 40
}

#[test]
fn a_robot_moves_smoothly_between_frames_and_keeps_its_shape() {
    let flier = scenes::flier(Vec::new());
    let cubes = [0.0, 0.5, 1.0].map(|time| find(&still(&flier, time), is_red));
    let [start, between, end] = cubes.each_ref().map(|cube| centre(cube)[0]);
    assert!(
        end - start > 30.0 && (between - start.midpoint(end)).abs() < 4.0,
        "{start} {between} {end}"
    );
    let [first, middle, last] = cubes.map(|cube| cube.len());
    assert!(middle.abs_diff(first.midpoint(last)) < middle / 10, "{first} {middle} {last}");
}

#[test]
fn a_wall_hides_a_robot_only_from_the_front() {
    let seen_with_wall_at = |y| {
        let wall = cuboid([0.5, y, 0.25], [2.0, 0.01, 0.25]);
        find(&still(&scenes::flier(vec![wall]), 1.0), is_red).len()
    };
    assert!(seen_with_wall_at(0.2) > 120);
    assert_eq!(seen_with_wall_at(-0.2), 0);
}

#[test]
fn solids_that_pass_through_each_other_are_cut_where_they_meet() {
    let seen_above = |top: f32| {
        let ground = cuboid([0.5, 0.0, top / 2.0], [30.0, 30.0, top / 2.0]);
        find(&still(&scenes::flier(vec![ground]), 1.0), is_red).len()
    };
    let [whole, half, none] = [0.04, 0.1, 0.16].map(seen_above);
    assert!(none == 0 && half > whole / 2 && half < whole * 4 / 5, "{whole} {half} {none}");
}

#[test]
fn a_shadow_falls_on_the_floor_and_on_terrain() {
    let is_shaded_grey =
        |[red, green, blue]: [i32; 3]| (red - green).abs() < 12 && (160..200).contains(&blue);
    let on_floor = still(&scenes::flier(Vec::new()), 1.0);
    let shadow = find(&on_floor, is_shaded_grey);
    assert!(shadow.len() > 25, "{}", shadow.len());
    assert!(centre(&shadow)[0] > centre(&find(&on_floor, is_red))[0], "the sun is on the left");

    let is_shaded_sand =
        |[red, green, blue]: [i32; 3]| (170..190).contains(&red) && green > 165 && blue < red;
    let slab = cuboid([0.5, 0.0, 0.01], [30.0, 30.0, 0.01]);
    let on_slab = find(&still(&scenes::flier(vec![slab]), 1.0), is_shaded_sand).len();
    assert!((25..1000).contains(&on_slab), "{on_slab}");
}

#[test]
fn a_camera_that_stands_in_a_shadow_sees_light_and_shade_rightly() {
    let sunlit_floor_with_roof_up_to = |y: f32| {
        let roof = cuboid([0.0, y - 100.0, 3.0], [100.0, 100.0, 0.1]);
        find(&still(&scenes::flier(vec![roof]), 1.0), |[_, _, blue]| blue > 220).len()
    };
    assert!(sunlit_floor_with_roof_up_to(-0.8) > 30_000);
    assert_eq!(sunlit_floor_with_roof_up_to(100.0), 0);
}

#[test]
fn an_arena_is_drawn_to_scale_with_north_up() {
    let carrier = scenes::carrier();
    let block = find(&still(&carrier, 0.5), |colour| colour == [240, 178, 36]);
    let [x, y] = centre(&block);
    assert!((x - 100.0).abs() < 1.0 && (y - (100.0 - 0.5 * 19.6)).abs() < 2.0, "{x} {y}");
    assert!((250..384).contains(&block.len()), "{}", block.len());
    let is_gripping = |colour| colour == [22, 30, 46];
    assert!(find(&still(&carrier, 1.9), is_gripping).len() > 100);
    let end = still(&carrier, 2.0);
    assert!(find(&end, is_gripping).is_empty());
    assert!(centre(&find(&end, |colour| colour == [34, 139, 84]))[1] > 170.0);
}

#[test]
fn a_gif_plays_in_real_time_and_ends_on_the_last_still() {
    let flier = scenes::flier(Vec::new());
    let options =
        FilmOptions { rate: Some(5.0), camera: Some(Camera::Overview), ..Default::default() };
    let bytes = film(&flier, options, |film| film.gif().unwrap());
    let mut decoding = gif::DecodeOptions::new();
    decoding.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = decoding.read_info(&bytes[..]).unwrap();
    let expected = still(&flier, 2.0);
    let (mut shown, mut delays) = (vec![[0; 4]; expected.pixels().len()], Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let covered = shown.iter_mut().skip(usize::from(frame.top) * SIDE as usize);
        let changes = covered.zip(frame.buffer.as_chunks::<4>().0).filter(|(_, new)| new[3] > 0);
        changes.for_each(|(old, new)| *old = *new);
        delays.push(frame.delay);
    }
    assert_eq!(delays, [vec![20; 10], vec![120]].concat());
    let errors = shown.as_flattened().iter().zip(expected.data()).map(|(a, b)| a.abs_diff(*b));
    // Edges are sampled a little differently; a pixel left over from another frame would be far off.
    assert!(errors.clone().max().unwrap() < 100);
    assert!(errors.map(usize::from).sum::<usize>() < 2 * shown.len());
}

#[test]
fn a_large_team_and_a_dense_terrain_are_drawn() {
    let grid = (0..10_000)
        .map(|index| [(index % 100) as f32, (index / 100) as f32].map(|at| at / 20.0 - 2.0));
    let terrain = grid.map(|[x, y]| cuboid([x, y, 0.0], [0.02, 0.02, 0.01])).collect();
    assert!(find(&still(&scenes::flier(terrain), 1.0), is_red).len() > 120);

    let mut team = scenes::carrier();
    let Scene::Planar(scene) = &mut team.scene else { unreachable!() };
    (scene.robots, scene.robot_radius, scene.blocks) = (200, 0.2, Vec::new());
    let robots =
        (0..200).flat_map(|index| [(index % 20) as f32 / 2.0, (index / 20) as f32, 0.0, -1.0]);
    team.motion =
        morphevo::recording::Motion::new(1.0, vec![0.01; 801], &[robots.chain([0.0]).collect()]);
    assert!(find(&still(&team, 0.0), |colour| colour == [37, 110, 212]).len() > 200 * 15);
}

#[test]
fn a_frame_owes_nothing_to_the_frames_before_or_to_the_number_of_threads() {
    let (flier, carrier) =
        (scenes::flier(vec![cuboid([0.5, 0.3, 0.05], [0.4, 0.4, 0.05])]), scenes::carrier());
    let caption = Caption { title: "title".to_owned(), ..Caption::default() };
    let [flier, carrier] = [&flier, &carrier].map(|recording| Clip::new(recording).unwrap());
    let clips = [(&caption, &flier), (&caption, &carrier)];
    let options = FilmOptions {
        size: Some([101, 67]),
        rate: Some(2.0),
        stills: Some(3),
        ..Default::default()
    };
    // With 8 threads, every frame and every still is drawn on fresh memory.
    let [one, three, eight] = [1, 3, 8].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let film = Film::new(&clips, &options).unwrap();
        pool.install(|| (film.gif().unwrap(), film.strip().unwrap()))
    });
    assert!(one == three && one == eight);
}

#[test]
fn a_robot_far_from_the_origin_looks_as_it_does_near_it() {
    let at = |x: f32| {
        let mut flier = scenes::flier(Vec::new());
        let frame = vec![x, 0.0, 0.125, 0.0, 0.0, 0.0, 1.0, 0.0];
        flier.motion = morphevo::recording::Motion::new(1.0, vec![0.125; 8], &[frame]);
        find(&still(&flier, 0.0), is_red)
    };
    assert!(at(0.0).len() > 500 && at(0.0) == at(1e6));
}

#[test]
fn the_motion_table_gives_places_in_the_world() {
    let table = |recording: &Recording| {
        let caption = Caption { title: "first".to_owned(), ..Caption::default() };
        rows(&motion_csv(&[(&caption, &Clip::new(recording).unwrap())]).unwrap())
    };
    let flight = table(&scenes::flier(Vec::new()));
    assert_eq!(flight.len(), 6);
    assert_eq!(flight[0]["part"], format!("'{AWKWARD}"));
    let wheel = ["replay", "time", "part", "x", "y", "z", "score"].map(|column| &flight[3][column]);
    assert_eq!(wheel, ["first", "1", "wheel", "0.62", "0", "0.1", "0.5"]);

    let haul = table(&scenes::carrier());
    let cells = |row: usize| {
        ["object", "number", "y", "holds", "gathered"].map(|column| &haul[row][column])
    };
    assert_eq!(cells(3), ["robot", "1", "8", "", ""]);
    assert_eq!(cells(4), ["robot", "2", "5", "1", ""]);
    assert_eq!(cells(8), ["block", "1", "1", "", "1"]);
}

#[test]
fn a_height_map_hides_what_is_under_it_or_behind_its_hills() {
    // Its rows are 0.1 m apart, from y = -0.3 m. The camera looks along +y.
    let seen_over = |rows: [f32; 7]| {
        let mut flier = scenes::flier(Vec::new());
        let Scene::Spatial(scene) = &mut flier.scene else { unreachable!() };
        let heights = rows.into_iter().flat_map(|height| [height; 2]).collect();
        scene.height_map = Some(HeightMap::new(2, DVec2::splat(0.1), heights).unwrap());
        scene.floor = false;
        find(&still(&flier, 1.0), is_red).len()
    };
    let [whole, half, none] = [0.04, 0.1, 0.16].map(|height| seen_over([height; 7]));
    assert!(
        whole > 120 && (whole / 3..whole * 4 / 5).contains(&half) && none == 0,
        "{whole} {half}"
    );
    assert!(seen_over([0.0, 0.0, 0.0, 0.0, 0.0, 0.5, 0.0]) > 120);
    assert_eq!(seen_over([0.0, 0.5, 0.0, 0.0, 0.0, 0.0, 0.0]), 0);
}

#[test]
fn the_overview_shows_a_target_far_from_the_robots_path() {
    let green_pixels = |targets| {
        let mut flier = scenes::flier(Vec::new());
        let Scene::Spatial(scene) = &mut flier.scene else { unreachable!() };
        scene.parts.truncate(1);
        scene.targets = targets;
        find(&still(&flier, 1.0), |[red, green, blue]| red < 60 && green > red + 70 && blue < green)
            .len()
    };
    assert_eq!(green_pixels(Vec::new()), 0);
    assert!(green_pixels(vec![[5.0, -2.0, 0.3]]) > 15);
}
