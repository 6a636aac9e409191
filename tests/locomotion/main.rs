//! The locomotion study, through its public API and the binary.

#[path = "../support/mod.rs"]
mod support;

mod assembly;
mod audit;
mod batch;
mod brains;
mod confs;
mod limits;
mod measures;
mod mutation;
mod robogen_files;
mod robot_files;
mod scenes;
mod searches;
mod trials;

use morphevo::locomotion::{Design, Locomotion, Settings};
use morphevo::settings::Assignment;
use morphevo::{Catalog, Config, Result, Study};
use std::path::Path;

/// The default settings, with `KEY=VALUE` pairs on top.
fn config(assignments: &[&str]) -> Result<Config> {
    let assignments: Vec<Assignment> = assignments.iter().map(|it| it.parse().unwrap()).collect();
    Catalog::builtin().load("locomotion")?.with(&assignments)
}

/// The message with which some settings are refused.
fn refusal(assignments: &[&str]) -> String {
    let checked = config(assignments).and_then(|config| config.experiment());
    checked.err().expect("the settings are refused").to_string()
}

/// The study with its defaults changed by `change`.
fn study(change: impl FnOnce(&mut Settings)) -> Locomotion {
    let mut settings = Settings::default();
    change(&mut settings);
    Locomotion::new(settings).unwrap()
}

fn parse(text: &str) -> Result<Design> {
    Design::parse(Path::new("robot"), text, &mut Vec::new())
}

/// One of the robots that RoboGen evolved, such as `r015`.
fn evolved(name: &str) -> Design {
    Design::load(support::fixture(&format!("locomotion/robots/{name}.json"))).unwrap()
}

fn fixture_text(name: &str) -> String {
    std::fs::read_to_string(support::fixture("locomotion").join(name)).unwrap()
}

/// Two driven wheels of radius 40 mm at full speed, and two free ones. It drives towards +x.
const BUGGY: &str = "\
0 CoreComponent Core 0
\t0 FixedBrick Back 0
\t\t0 FixedBrick Tail 0
\t\t\t1 PassiveWheel TailLeft 0 0.04
\t\t\t2 PassiveWheel TailRight 0 0.04
\t2 ActiveWheel Right 0 0.04
\t3 ActiveWheel Left 0 0.04

Right 0 -100
Left 0 100
";

/// `text` as other editors and systems would save it.
fn respellings(text: &str) -> Vec<String> {
    vec![
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\t', "    "),
        text.replace(' ', "\t"),
        text.replace(' ', "  "),
        text.replace('\n', " \t\n"),
        text.replace('\n', "\n\n"),
        text.replace("\n\n", "\n"),
        text.replace('\n', " # a note\n# a line of notes\n"),
        format!("\u{feff}{text}"),
        format!("\n\n{}", text.trim_end()),
    ]
}
