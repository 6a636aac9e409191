//! A robot file gives the same robot however it was saved, and a faulty one gets its line and cause.

use crate::{evolved, fixture_text, parse, respellings, study, support};
use morphevo::engine::neural::recurrent::Neuron;
use morphevo::locomotion::{Design, Motors, PartKind, Robot};
use std::path::Path;

const ROBOT: &str = "\
0 CoreComponent Core 0
\t0 ActiveHinge Hip 1
\t\t0 FixedBrick Leg 0
\t\t\t2 ParametricJoint Arm 0 0.05 -30 0
\t3 LightSensor Eye 2

Core Oscillator

Eye 0 Hip 0 -1.5
Core 6 Hip 0 0.25

Hip 0 Sigmoid 0.5
Core 6 Oscillator 0.8 -0.25 0.75
";

#[test]
fn the_text_form_gives_parts_slots_neurons_and_weights() {
    let design = parse(ROBOT).unwrap();
    let parts = design.body().parts();
    let mounts: Vec<_> = parts.iter().map(|it| (&*it.name, it.parent, it.slot)).collect();
    let expected =
        [("Hip", Some(0), 0), ("Leg", Some(1), 1), ("Arm", Some(2), 3), ("Eye", Some(0), 3)];
    assert_eq!(mounts[1..], expected);
    assert_eq!(
        (parts[3].kind, &*parts[3].parameters),
        (PartKind::ParametricJoint, &[0.05, -30.0, 0.0][..])
    );
    let brain = design.brain();
    let oscillator = Neuron::Oscillator { period: 0.8, phase: -0.25, gain: 0.75 };
    assert_eq!(brain.neurons, [oscillator, Neuron::Sigmoid { bias: 0.5, gain: 1.0 }]);
    assert_eq!((brain.inputs, brain.weight(6, 1), brain.weight(7, 1)), (7, -1.5, 0.25));
}

#[test]
fn every_spelling_gives_the_same_robot() {
    let design = parse(ROBOT).unwrap();
    let types = ["CoreComponent", "ActiveHinge", "Oscillator", "Sigmoid"];
    let shout = |text: &str| {
        types.iter().fold(text.to_owned(), |text, it| text.replace(it, &it.to_uppercase()))
    };
    let json = design.to_json();
    let others = [
        shout(ROBOT),
        ROBOT.replace("FixedBrick", "f").replace("Sigmoid ", ""),
        format!("{ROBOT}Eye 0 Hip 0 -1.5\nHip 0 0.5\n"),
        shout(&json),
        format!("\u{feff}{}", json.replace('\n', " \r\n\r\n")),
    ];
    for text in respellings(ROBOT).into_iter().chain(others) {
        assert_eq!(parse(&text).as_ref(), Ok(&design), "{text:?}");
    }
}

#[test]
fn faults_in_text_get_their_line_and_cause() {
    let cases = [
        (
            "FixedBrick",
            "FixedBrik",
            "robot:3: unknown part type `FixedBrik`; did you mean `FixedBrick`?",
        ),
        ("LightSensor", "TouchSensor", "robot:5: the part type TouchSensor is not supported"),
        ("\t2 Para", "\t3 Para", "robot:4: FixedBrick has no child slot 3"),
        ("\t3 Light", "\t0 Light", "robot:5: part `Eye` is on a slot of `Core` that is taken"),
        ("\t3 Light", "  3 Light", "robot:5: the indent matches no part above"),
        ("\t3 Light", "3 Light", "robot:5: only the core may be unindented"),
        ("Leg 0", "Hip 0", "robot:3: part `Hip` has the name of an earlier part"),
        ("Leg 0", "Leg 4", "robot:3: part `Leg` has orientation 4"),
        ("Leg 0", "Leg", "robot:3: the orientation is missing"),
        ("0.05", "50", "robot:4: part `Arm` has a length in m of 50; choose from 0.02 to 0.1"),
        ("0.05", "0,05", "robot:4: `0,05` is not a number"),
        (" -30 0", "", "robot:4: part `Arm` has 1 parameters"),
        ("-1.5", "nan", "robot:9: `nan` is not a number"),
        ("Eye 0 Hip", "Eye 1 Hip", "robot:9: part `Eye` has no neuron 1"),
        ("Eye 0 Hip", "Hip 0 Eye", "robot:9: `Eye` 0 is a sensor"),
        ("Sigmoid", "ctrnn_sigmoid", "robot:12: the neuron type `ctrnn_sigmoid` is not supported"),
        (" 0.75", "", "robot:13: expected a part"),
        ("Core 6 Hip", "#REF! 6 Hip", "robot:10: no part is named `#REF!`"),
        (
            "Core 6 Hip",
            "Eye 0 Hip",
            "robot:10: the link from `Eye` 0 to `Hip` 0 already has the weight -1.5, on line 9",
        ),
        (
            "Core 6 Osc",
            "Hip 0 Osc",
            "robot:13: neuron `Hip` 0 already has other values, on line 12",
        ),
        ("Leg", &"g".repeat(129), "robot:3: this part's name is over the limit of 128 bytes"),
    ];
    for (old, new, expected) in cases {
        let message = parse(&ROBOT.replacen(old, new, 1)).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn faults_in_json_get_a_line_in_their_item() {
    let json = parse(ROBOT).unwrap().to_json();
    let cases = [
        ("\"FixedBrick\"", "\"Wing\"", "unknown part type `Wing`"),
        ("\"dest\": \"Leg\"", "\"dest\": \"Lag\"", "no part is named `Lag`"),
        ("\"dest\": \"Leg\"", "\"dest\": \"Hip\"", "`Hip` already has a parent"),
        ("\"weight\": -1.5", "\"wieght\": -1.5", "unknown field `wieght`"),
        ("\"weight\": -1.5", "\"weight\": 1e60", ""),
        ("\"src\": \"Eye-0\"", "\"src\": \"Eye-1\"", "no neuron has the id `Eye-1`"),
        ("\"src\": \"Core-6\"", "\"src\": \"Eye-0\"", "already has the weight -1.5, on line"),
        ("\"layer\": \"hidden\"", "\"layer\": \"output\"", "has no output neuron"),
    ];
    for (old, new, cause) in cases {
        let line = morphevo::files::line_of(&json, json.find(old).unwrap());
        let message = parse(&json.replacen(old, new, 1)).unwrap_err().to_string();
        let named: usize = message.split(':').nth(1).unwrap().parse().unwrap();
        assert!((line - 3..=line + 1).contains(&named) && message.contains(cause), "{message}");
    }
    let in_a_loop = json.replace(
        "\"src\": \"Core\",\n        \"dest\": \"Hip\"",
        "\"src\": \"Leg\", \"dest\": \"Hip\"",
    );
    assert!(
        parse(&in_a_loop.replacen("\"srcSlot\": 0", "\"srcSlot\": 1", 1))
            .unwrap_err()
            .to_string()
            .contains("not connected")
    );
}

#[test]
fn no_cut_or_deletion_makes_a_reader_panic() {
    for text in [ROBOT.to_owned(), fixture_text("poses/other_parts.json")] {
        let mut refused = 0;
        for place in 0..text.len() {
            for damaged in [text[..place].to_owned(), [&text[..place], &text[place + 1..]].concat()]
            {
                match parse(&damaged) {
                    Ok(design) => {
                        assert!(Robot::new(design, &Motors::default()).model().check().is_ok())
                    }
                    Err(_) => refused += 1,
                }
            }
        }
        assert!(refused > text.len() / 2);
    }
}

fn chain(kind: &str, parts: usize) -> String {
    let line = |depth: usize| format!("{}0 {kind} P{depth} 0\n", "\t".repeat(depth));
    "0 E Core 0\n".to_owned() + &(1..parts).map(line).collect::<String>()
}

#[test]
fn bodies_load_up_to_the_limits_and_are_refused_beyond_them() {
    let longest = parse(&chain("F", 1000)).unwrap();
    assert_eq!(parse(&longest.to_json()).as_ref(), Ok(&longest));
    assert_eq!(longest.body().intersection(), None);
    assert!(
        Robot::new(parse(&chain("H", 256)).unwrap(), &Motors::default()).model().check().is_ok()
    );

    let refusal = |text: &str| parse(text).unwrap_err().to_string();
    assert_eq!(refusal(&chain("F", 1001)), "robot:1001: this is over the limit of 1000 parts");
    assert_eq!(refusal(&chain("H", 257)), "robot:257: part `P256` is over the limit of 255 joints");
    assert!(refusal(&(chain("F", 1) + &"Core sigmoid\n".repeat(513))).contains("512 neurons"));
    assert!(
        refusal(&format!("{{\"body\": {{\"part\": [{}", "[".repeat(100_000)))
            .starts_with("robot:1:")
    );
}

#[test]
fn the_largest_brain_fits_in_a_robot_file() {
    // A weight with the longest names and number, times the most that there can be: a brick has
    // three slots, so at most two in three parts are sensors.
    let name = "n".repeat(128);
    let body = format!("0 E {name} 0\n") + &format!("{name} Sigmoid\n").repeat(512);
    let weight = format!("{name} 517 {name} 517 -0.000011754944\n");
    let length = |text: &str| parse(text).unwrap().to_json().len();
    let each = length(&(body.clone() + &weight)) - length(&body);
    let most = (6 + 1000 * 2 / 3 + 3 + 512) * 512;
    assert!((each * most) as u64 + (1 << 20) < morphevo::files::ROBOT_LIMIT, "{each} bytes each");

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("best.json");
    std::fs::write(&path, parse(ROBOT).unwrap().to_json() + &" ".repeat(17 << 20)).unwrap();
    assert_eq!(Design::load(path), parse(ROBOT));
}

#[test]
fn a_robot_of_200_parts_is_scored() {
    let outcome = study(|it| it.trial_seconds = 0.1).evaluate(&[parse(&chain("I", 200)).unwrap()]);
    assert!(outcome[0].score < 0.01 && outcome[0].complexity == 0.7, "{outcome:?}");
}

#[test]
fn period_zero_warns_and_locks_what_robogen_locks() {
    let text =
        "0 E Core 0\n 0 I A 0\n 1 I B 0\n 2 I C 0\nA 0 Oscillator 0 0 1\nB 0 Oscillator 1 0 1";
    let mut warnings = Vec::new();
    let design = Design::parse(Path::new("robot"), text, &mut warnings).unwrap();
    assert!(warnings[0].contains("`A` has period 0"));
    let robot = Robot::new(design, &Motors::default());
    let motors = robot.model().bodies.iter().filter_map(|body| body.joint?.motor);
    assert_eq!(Vec::from_iter(motors.map(|motor| motor.max_speed == 0.0)), [true, false, true]);
}

#[test]
fn export_then_import_gives_the_same_robot_and_score() {
    for design in (1..=100).map(|number| evolved(&format!("r{number:03}"))) {
        assert_eq!(parse(&design.to_json()), Ok(design));
    }
    let folder = tempfile::tempdir().unwrap();
    let run =
        |arguments: &[&str]| support::succeed(&mut support::morphevo(folder.path(), arguments));
    std::fs::write(folder.path().join("a.txt"), ROBOT).unwrap();
    std::fs::write(folder.path().join("b.json"), run(&["export", "a.txt", "--to", "robogen"]))
        .unwrap();
    let rows =
        support::rows(&run(&["eval", "a.txt", "b.json", "--csv", "--set", "trial_seconds=2"]));
    assert!(rows[0]["score"] == rows[1]["score"] && rows[0]["score"] != "0");
}

#[test]
fn mjcf_has_the_terrain_a_servo_for_each_motor_and_names_as_text() {
    use morphevo::Task;
    let study = study(|it| it.environment = 6);
    let robot = study.assemble(parse(&ROBOT.replace("Hip", "<a&\"b>")).unwrap());
    let xml = study.export(&robot, "mjcf").unwrap();
    let count = |text: &str| xml.matches(text).count();
    let shapes: usize = robot.model().bodies.iter().map(|body| body.shapes.len()).sum();
    assert_eq!((count("<geom type"), count("<body"), count("</body>")), (shapes + 13, 2, 2));
    assert_eq!((count("<velocity"), count("forcerange=\"-0.17658 0.17658\"")), (1, 1));
    assert_eq!((count("friction=\"0.2 "), count("1_&lt;a&amp;&quot;b&gt;")), (1, 4));
}

#[test]
fn mjcf_has_the_round_cone_of_friction_or_says_why_not() {
    use morphevo::Task;
    use morphevo::locomotion::FrictionShape;
    let xml = |shape| {
        let study = study(|it| it.physics.friction_model = shape);
        study.export(&study.assemble(Design::seed()), "mjcf").unwrap()
    };
    let (cone, square) = (xml(FrictionShape::Cone), xml(FrictionShape::Box));
    assert!(cone.contains("cone=\"elliptic\"") && !cone.contains("<!--"));
    assert!(square.contains("cone=\"pyramidal\"") && square.contains("<!-- MuJoCo has no box"));
}
