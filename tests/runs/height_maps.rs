//! Height maps as users give them: each form of a file gives the same ground or a clear refusal, and
//! a run or sweep no longer needs the file once it has begun.

use crate::support::{fixture, rows};
use crate::workbench::{LOCOMOTION, Workbench, assert_says, run};
use morphevo::engine::articulated::HeightMap;
use morphevo::engine::glam::DVec2;
use morphevo::settings::{Setting, toml::Value as Toml};
use morphevo::walking::WorldSettings;
use png::{BitDepth, ColorType};

const TABLE: &str = "0,0.25,0.5\n0.125,1,-0.75\n";

/// The map of these settings, after each has been written as a run's folder would hold it.
fn ground(bench: &Workbench, settings: &[(&str, Toml)]) -> Result<HeightMap, String> {
    let mut world = WorldSettings::default();
    for (key, value) in settings {
        let mut field = world.fields().into_iter().find(|field| field.key == *key).unwrap();
        field.set(value, &bench.path(""))?;
        field.set(&field.get(), "nowhere".as_ref())?;
    }
    Ok(world.ground().map_err(|invalid| invalid.message)?.unwrap())
}

fn of_file(name: &str, content: impl AsRef<[u8]>) -> Result<HeightMap, String> {
    let bench = Workbench::new();
    bench.write(name, content);
    ground(&bench, &[("height_map", name.into())])
}

fn image(size: [u32; 2], colour: ColorType, depth: BitDepth, samples: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size[0], size[1]);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        encoder.set_palette(vec![255, 255, 255, 51, 51, 51, 0, 0, 0]);
    }
    let mut writer = encoder.write_header().unwrap();
    if !samples.is_empty() {
        writer.write_image_data(samples).unwrap();
    }
    drop(writer);
    bytes
}

#[test]
fn a_tables_lines_run_along_y_and_its_centre_is_the_origin() {
    let text = std::fs::read_to_string(fixture("revolve2/heightmap.csv")).unwrap();
    let map = of_file("map.csv", &text).unwrap();
    for (line, column) in [(0, 0), (0, 60), (60, 0), (17, 42)] {
        let cell = text.lines().nth(line).unwrap().split(',').nth(column).unwrap();
        let place = DVec2::new(column as f64, line as f64) * 0.1 - 3.0;
        assert!((map.height_at(place) - cell.parse::<f64>().unwrap()).abs() < 1e-6);
    }
}

#[test]
fn a_table_gives_the_same_map_however_it_was_saved() {
    let clean = of_file("map.csv", TABLE).unwrap();
    assert_eq!(
        (clean.points(), clean.heights()),
        ([3, 2], &[0.0, 0.25, 0.5, 0.125, 1.0, -0.75][..])
    );
    for text in [
        format!("\u{feff}{}", TABLE.replace('\n', "\r\n")),
        TABLE.replace(',', ";").replace('.', ","),
        TABLE.replace(',', "\t"),
        format!(",,,\n{}\n,,,\n", TABLE.replace('\n', ",\n\n")),
        "# metres\n-0.0e+00 2.5e-01  5.0E-01\n\n1.25e-01 1.0e+00 -7.5e-01".to_owned(),
        "\"0\",\"0.25\",\"0.5\"\n\"0.125\",\"1\",\"-0.75\"".to_owned(),
    ] {
        assert_eq!(of_file("MAP.TXT", &text), Ok(clean.clone()), "{text}");
    }
    let lists: Toml = vec![vec![0.0, 0.25, 0.5], vec![0.125, 1.0, -0.75]].into();
    assert_eq!(ground(&Workbench::new(), &[("height_map", lists)]), Ok(clean));
}

#[test]
fn a_bad_table_is_refused_with_its_line() {
    let long_line = "0,".repeat(HeightMap::SIDE_LIMIT + 1);
    for (text, phrase) in [
        ("0,0,0\n\n0,0\n", "map.csv:3: this row has 2 heights, and the first has 3"),
        ("0,0,0\n0,,0\n", "map.csv:2: cell 2 is empty"),
        ("0\t0\t0\n0\t\t0\n", "map.csv:2: cell 2 is empty"),
        ("0,0,0\n,,\n0,0,0\n", "map.csv:2: this row's cells are all empty"),
        (",0,1\n0,0.1,0.1\n1,0.1,0.1\n", "`header=False, index=False`"),
        ("0,0\n0,NaN\n", "map.csv:2: `NaN` is not a number"),
        ("0,0\n#DIV/0!,0\n", "map.csv:2: `#DIV/0!` is not a number"),
        ("V1,V2\n0,0\n0,0\n", "map.csv:1: this is a title or a header"),
        ("0,1,2\n0.1,0.1,0.1\n0.1,0.2,0.1\n", "map.csv:1: this row numbers the columns"),
        ("0,0.1,0.1\n1,0.1,0.1\n2,0.2,0.1\n", "map.csv:1: the first column numbers the rows"),
        ("0,0,0\n", "map.csv: a height map needs at least 2 by 2 points, and this has 3 by 1"),
        ("", "at least 2 by 2"),
        (&long_line, "map.csv:1: a height map may have 4097 points along a side"),
        ("0,0\n0,2000\n", "one is 2000 m; see `world.height_map_scale`"),
    ] {
        assert_says(&of_file("map.csv", text).unwrap_err(), &[phrase]);
    }
    assert!(of_file("ramp.csv", "0,1,2\n0,1,2\n").is_ok());
    assert_says(&of_file("map.xlsx", "PK").unwrap_err(), &["as a CSV of heights or as a grey PNG"]);
    let of_value = |value: Toml| ground(&Workbench::new(), &[("height_map", value)]).unwrap_err();
    assert_says(&of_value("hils".into()), &["did you mean `hills`?"]);
    assert_says(&of_value(vec!["2 x 2 packed heights", "AAAA"].into()), &["damaged"]);
}

#[test]
fn every_kind_of_grey_image_gives_the_same_map_with_its_top_at_plus_y() {
    use {BitDepth::*, ColorType::*};
    let grey = [255, 51, 0, 0];
    let forms: [(_, _, Vec<u8>); 5] = [
        (Grayscale, Eight, grey.into()),
        (Grayscale, Sixteen, grey.map(|it| [it; 2]).concat()),
        (GrayscaleAlpha, Eight, grey.map(|it| [it, 255]).concat()),
        (Rgba, Eight, grey.map(|it| [it, it, it, 255]).concat()),
        (Indexed, Eight, vec![0, 1, 2, 2]),
    ];
    for (colour, depth, samples) in forms {
        let map = of_file("map.PNG", image([2, 2], colour, depth, &samples)).unwrap();
        assert_eq!(map.heights(), [0.0, 0.0, 1.0, 0.2], "{colour:?}, {depth:?}");
    }
    let fine = of_file("map.png", image([2, 2], Grayscale, Sixteen, &[0, 0, 0, 0, 0, 1, 1, 0]));
    assert_eq!(fine.unwrap().heights()[..2], [1.0 / 65535.0, 256.0 / 65535.0]);
}

#[test]
fn a_bad_image_is_refused_and_a_huge_one_from_its_header() {
    use {BitDepth::Eight, ColorType::*};
    let sound = image([2, 2], Grayscale, Eight, &[0; 4]);
    for (bytes, phrase) in [
        (image([60_000, 50_000], Grayscale, Eight, &[]), "this has 60000 by 50000; resize it"),
        (image([2, 2], Rgb, Eight, &[0, 0, 0, 0, 9, 0, 0, 0, 0, 0, 0, 0]), "(1, 0) is coloured"),
        (image([2, 2], GrayscaleAlpha, Eight, &[0; 8]), "is transparent"),
        (sound[..45].to_vec(), "no sound PNG"),
        (TABLE.into(), "no sound PNG"),
    ] {
        assert_says(&of_file("map.png", bytes).unwrap_err(), &["map.png: ", phrase]);
    }
}

#[test]
fn generated_ground_follows_its_seed_and_scale_and_is_only_sampled_by_its_spacing() {
    let bench = Workbench::new();
    for (kind, top) in [("rough", 0.04), ("hills", 0.4), ("steps", 0.045)] {
        let with = |key, value: f64| {
            ground(&bench, &[("height_map", kind.into()), (key, value.into())]).unwrap()
        };
        let map = with("height_map_seed", 1.0);
        let highest = map.heights().iter().copied().fold(0.0, f32::max);
        assert!(
            (0.85 * top..=top).contains(&highest) && map.size() == DVec2::splat(20.0),
            "{kind}"
        );
        assert!(map != with("height_map_seed", 2.0));
        let (finer, doubled) = (with("height_map_spacing", 0.05), with("height_map_scale", 2.0));
        for place in [[0.0, 0.0], [1.3, -0.4], [-7.7, 9.1]].map(DVec2::from) {
            assert!((finer.height_at(place) - map.height_at(place)).abs() < 1e-5);
            assert!((doubled.height_at(place) - 2.0 * map.height_at(place)).abs() < 1e-6);
        }
    }
}

#[test]
fn a_run_and_a_sweep_keep_their_maps_when_the_files_are_gone() {
    let bench = Workbench::new();
    bench.write("bumps.csv", std::fs::read(fixture("revolve2/heightmap.csv")).unwrap());
    let study = format!("{LOCOMOTION} --set world.height_map=bumps.csv");
    bench.succeed(&run(&study, 2, "run"));
    bench.write(
        "plan.toml",
        "extends = 'run/config.toml'\nworld.height_map = ['none', 'bumps.csv']",
    );
    bench.succeed("sweep plan.toml --runs 1 --out sweep");
    std::fs::remove_file(bench.path("bumps.csv")).unwrap();

    bench.succeed("report sweep");
    let runs = rows(&bench.text("sweep/report/runs.csv"));
    assert_eq!([&runs[0]["world.height_map"], &runs[1]["world.height_map"]], ["none", "bumps.csv"]);
    assert_ne!(runs[0]["best_score"], runs[1]["best_score"]);
    let (_, file) = runs[1]["command"].rsplit_once(' ').unwrap();
    bench.succeed(&format!("run sweep/{} --out again", file.trim_matches('\'')));
    assert!(bench.read("again/best.snap") == bench.read("run/best.snap"));
}

#[test]
fn a_robot_that_the_map_would_lift_too_far_has_no_score() {
    let bench = Workbench::new();
    let output = (bench.command("eval gecko_v1 --set world.height_map=[[-1,1],[-1,1]]")).output();
    let warning = String::from_utf8(output.unwrap().stderr).unwrap();
    assert_says(&warning, &["does not fit at start 1", "to clear the height map"]);
}

#[test]
fn robogens_rugged_terrain_stretches_its_image_over_its_length_and_width() {
    let bench = Workbench::new();
    let samples = [255, 0, 0, 0, 0, 51];
    bench.write("dunes.png", image([3, 2], ColorType::Grayscale, BitDepth::Eight, &samples));
    let conf =
        "terrainType=rugged\nterrainHeightField=dunes.png\nterrainLength=4\nterrainWidth=3\n";
    bench.write("sim.conf", format!("{conf}terrainHeight=0.5\n"));
    let config =
        morphevo::Catalog::builtin().load(bench.path("sim.conf").to_str().unwrap()).unwrap();
    let settings = ["height_map", "height_map_spacing", "height_map_scale"]
        .map(|key| (key, config.get(&format!("world.{key}")).unwrap().clone()));
    let map = ground(&bench, &settings).unwrap();
    assert_eq!(
        (map.size(), map.heights()),
        (DVec2::new(4.0, 3.0), &[0.0, 0.0, 0.1, 0.5, 0.0, 0.0][..])
    );
}

#[test]
fn an_exported_model_has_the_map_in_the_floors_place() {
    let bench = Workbench::new();
    bench.write("map.csv", TABLE);

    let model = bench.succeed("export gecko_v1 --to mjcf --set world.height_map=map.csv");
    let field = "nrow=\"2\" ncol=\"3\" size=\"0.1 0.05 1.75 0.1\" elevation=\"\n0.125 1 -0.75\n0 0.25 0.5\"";
    assert_says(&model, &[field, "hfield=\"ground\" pos=\"0 0 -0.75\""]);
    assert!(!model.contains("plane"));
}
