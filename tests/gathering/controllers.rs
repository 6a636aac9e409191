//! A controller file reads the same however it was saved, or gets an error with its line.

use crate::setup::*;
use morphevo::engine::planar::Controller;
use morphevo::study::RobotFile;
use morphevo::{Encoding, Study};

fn read(text: &str) -> (morphevo::Result<Controller>, Vec<String>) {
    let mut warnings = Vec::new();
    (study().encoding().read_robot(&RobotFile::new("team.json", text), &mut warnings), warnings)
}

#[test]
fn line_ends_letter_case_and_spelling_change_nothing() {
    let text = reference_file("bred_a").text;
    for variant in [
        text.replace('\n', "\r\n\r\n"),
        text.replace("  ", "\t"),
        text.replace("\"colour\"", "\"Color\"").replace("\"left\"", "\"LEFT\""),
        text.replace("\"from\": 0,", "\"from\": 0.0,"),
    ] {
        assert_eq!(read(&variant).0, Ok(reference_controller("bred_a")));
    }
}

#[test]
fn neurons_may_come_in_any_order() {
    let shuffled = r#"{"sensors": [{"type": "ground"}], "neurons": ["right", "left", "input", "bias"],
                       "links": [{"from": 2, "to": 1, "weight": 0}]}"#;
    assert_eq!(read(shuffled).0, Ok(reference_controller("still")));
}

#[test]
fn faults_are_named_with_their_line() {
    let text = reference_file("designed_hidden").text;
    for (old, new, expected) in [
        (
            "\"infrared\"",
            "\"infrred\"",
            "team.json:8: sensor 4: `infrred` is not a choice; did you mean `infrared`?",
        ),
        (", \"fov\": 0.9", "", "team.json:7: sensor 3: `fov` is missing"),
        ("\"fov\": 0.9", "\"fov\": 90", "team.json:7: sensor 3: `range` must be"),
        ("\"left\", ", "", "team.json:10: `neurons` has 0 of role `left` and needs 1"),
        (
            "\"to\": 7, \"weight\": 0.3",
            "\"to\": 8, \"weight\": 0.3",
            "team.json:15: link 4: there is no neuron 8",
        ),
        ("\"to\": 5", "\"to\": 2", "team.json:12: link 1: it leads to neuron 2"),
        ("\"weight\": 0.4", "\"weight\": 1e30", "team.json:20: link 9: its weight is over"),
        (
            "\"weight\": 0.4",
            "\"weight\": 0.4, \"enabled\": false",
            "team.json:20: unknown field `enabled`",
        ),
        ("-0.5}\n  ]", "-0.5}", "team.json:22: expected `,` or `]`"),
    ] {
        let error = read(&text.replace(old, new)).0.unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn a_sensor_outside_the_papers_intervals_is_used_with_a_warning() {
    let (controller, warnings) =
        read(&reference_file("designed_camera").text.replace("12.0", "30.0"));
    assert!(
        controller.is_ok() && warnings[0].contains("sensor 1 has a `range` of 30"),
        "{warnings:?}"
    );
}

#[test]
fn two_links_with_the_same_ends_get_a_warning_with_both_lines() {
    let text = r#"{"sensors": [], "neurons": ["bias", "left", "right"], "links": [
        {"from": 0, "to": 1, "weight": 1},
        {"from": 0, "to": 2, "weight": 1},
        {"from": 0, "to": 1, "weight": -1}]}"#;
    let expected =
        "team.json:4: link 3 joins the same neurons as link 1 on line 2, so their weights add up";
    assert_eq!(read(text).1, [expected]);
    assert_eq!(
        read(&text.replace(r#"0, "to": 1, "weight": -"#, r#"2, "to": 1, "weight": "#)).1,
        [""; 0]
    );
}
