//! Robot files give the same robot however they were saved, and bad ones get a line and a cause.

use crate::{design, reference_designs, study};
use morphevo::engine::Random;
use morphevo::revolve2::{Design, Pair};
use morphevo::walking::Walking;
use morphevo::{Catalog, RobotFile};

const ROBOT: &str = r#"{
"version": "v2",
"modules": [{"type": "core"},
{"type": "hinge", "parent": 0, "slot": 0, "cell": 6, "rotation": 1},
{"type": "hinge", "parent": 1, "slot": 0},
{"type": "brick", "parent": 0, "slot": 0, "cell": 2}],
"hinges": [1, 2],
"internal": [0.5, -0.25],
"pairs": [[0, 1, 0.75]]
}"#;

fn read(text: &str) -> (morphevo::Result<Design>, Vec<String>) {
    let mut warnings = Vec::new();
    (Design::parse(&RobotFile::new("r.json", text), false, &mut warnings), warnings)
}

#[test]
fn every_reference_and_named_robot_is_written_and_read_back_unchanged() {
    let named = Catalog::builtin().named_robots();
    assert_eq!(named.len(), 26);
    for (file, (_, reference)) in named.iter().zip(reference_designs()) {
        assert_eq!(design(&file.text).body(), reference.body(), "{}", file.path.display());
    }
    for (_, original) in reference_designs() {
        assert_eq!(read(&original.to_json()), (Ok(original), Vec::new()));
    }
}

#[test]
fn other_spellings_and_another_order_of_hinges_give_the_same_robot() {
    let expected = design(ROBOT);
    assert_eq!(expected.pairs(), [Pair { hinges: [0, 1], weight: 0.75 }]);
    let reordered = ROBOT
        .replace("[1, 2]", "[2, 1]")
        .replace("0.5, -0.25", "-0.25, 0.5")
        .replace("0.75", "-0.75");
    let spelt =
        ROBOT.replace("v2", "V2").replace("\"hinge\"", "\"Hinge\"").replace("[0, 1,", "[0.0, 1.0,");
    let saved = format!("\u{feff}{}", ROBOT.replace('\n', "\r\n"));
    for text in [reordered, spelt, saved, ROBOT.replace("\"hinges\": [1, 2],", "")] {
        assert_eq!(design(&text), expected, "{text}");
    }
}

#[test]
fn a_body_alone_reads_with_a_warning() {
    let (body, warnings) = read(&format!("{}]}}", ROBOT.split("],").next().unwrap()));
    assert_eq!(Vec::from_iter(body.unwrap().weights()), [0.0; 3]);
    assert_eq!(warnings, ["r.json: it has no `internal` weights, so they are all 0"]);
    let (_, warnings) = read(&ROBOT.replace("pairs", "pair"));
    assert_eq!(warnings, ["r.json: it has no `pairs`, so no hinge is coupled to another"]);
}

#[test]
fn bad_robots_get_their_line_and_cause() {
    let cases = [
        ("\"v2\"", "\"v3\"", "2: `v3` is not a choice"),
        ("\"v2\"", "\"v1\"", "4: module 1: only a module on a v2 core has a `cell`"),
        ("\"core\"", "\"brick\"", "3: module 0 must be a core"),
        ("\"brick\"", "\"brik\"", "6: module 3: `brik` is not a choice; did you mean `brick`"),
        ("\"parent\": 1", "\"parent\": 2", "5: module 2 needs a `parent` that comes before"),
        ("\"parent\": 1", "\"parent\": -1", "5: -1 is not a whole number"),
        ("1, \"slot\": 0", "1, \"slot\": 1", "5: module 2 is on slot 1 of a hinge"),
        ("1, \"slot\": 0", "1, \"slots\": 0", "5: unknown field `slots`"),
        ("\"rotation\": 1", "\"rotation\": 90", "4: module 1 has rotation 90; give quarter turns"),
        ("\"cell\": 2", "\"cell\": 4", "6: module 3 is on a cell that touches that of module 1"),
        (", \"cell\": 2", "", "6: module 3: `cell` is missing"),
        ("[1, 2]", "[1, 3]", "7: `hinges` must list each of the modules [1, 2] once"),
        ("0.5, ", "", "8: `internal` has 1 weights for 2 hinges"),
        ("0.5", "1e30", "8: the weight 1e30 is over the limit"),
        ("[0, 1,", "[1, 2,", "9: the pair of hinges 1 and 2 is beyond the 2 hinges"),
        ("[0, 1,", "[1, 0,", "9: the pair of hinges 1 and 0 must give the lower"),
        ("]]", "], [0, 1, 0]]", "9: the pair of hinges 0 and 1 is listed twice"),
    ];
    for (old, new, expected) in cases {
        let error = read(&ROBOT.replacen(old, new, 1)).0.unwrap_err().to_string();
        assert!(error.starts_with(&format!("r.json:{expected}")), "{error}");
    }
}

#[test]
fn chains_are_taken_up_to_the_limits_and_refused_past_them() {
    let chain = |kind: &str, length: usize| {
        let link = |parent| format!(r#",{{"type":"{kind}","parent":{parent},"slot":0}}"#);
        let links: String = (0..length).map(link).collect();
        read(&format!(r#"{{"version":"v1","modules":[{{"type":"core"}}{links}]}}"#)).0
    };
    let largest = [chain("hinge", 255).unwrap(), chain("brick", 999).unwrap()];
    assert!(study(|it| it.trial_seconds = 0.06).evaluate(&largest).iter().all(|it| !it.failed()));
    assert!(chain("hinge", 256).unwrap_err().to_string().ends_with("limit of 255 hinges"));
    assert!(chain("brick", 20_000).unwrap_err().to_string().ends_with("limit of 1000 modules"));
}

#[test]
fn changed_files_never_panic() {
    let (study, mut accepted) = (study(|it| it.trial_seconds = 0.06), Vec::new());
    for case in 0..2000 {
        let (mut text, mut random) =
            (ROBOT.as_bytes().to_vec(), Random::stream(1, "files", 0, case));
        let digits = Vec::from_iter((0..text.len()).filter(|&place| text[place].is_ascii_digit()));
        for _ in 0..=random.index(3) {
            text[*random.choose(&digits).unwrap()] = *random.choose(b"0123489-e").unwrap();
        }
        accepted.extend(read(std::str::from_utf8(&text).unwrap()).0);
    }
    assert!((100..1900).contains(&study.evaluate(&accepted).len()));
}
