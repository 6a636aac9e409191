//! The claims of Luo, Miras, Tomczak and Eiben (2023), and the figures that bear on them.

use super::settings::{BrainEncoding, Settings};
use crate::paper::Expected::{Higher, Unstated};
use crate::paper::{
    Caption, Claim, Deciding, Evidence, Exhibit, LevelName, Paper, RunData, Section,
};
use crate::stats;
use crate::walking::Scenario;

const FACTOR: &str = "learning.inherit";
/// Columns of `generations.csv`, and of `runs.csv` for their means over the last third of a run.
const LATE: [[&str; 2]; 3] = [
    ["score_before_learning", "late_score_before_learning"],
    ["score_after_learning", "late_score_after_learning"],
    ["learning_gain", "late_learning_gain"],
];
const COMPARED: &[&str] = &[LATE[0][1], LATE[1][1], LATE[2][1], "fresh_score", "best_score"];
const MORE: &[&str] = &["mean_score", "mean_parts", "mean_motors", "mean_symmetry"];

/// Its claims are about its own genes and tasks, so other settings get none.
pub(super) fn paper(settings: &Settings) -> Paper {
    let labels = &[
        ("complexity", "Complexity (0 to 1)"),
        (LATE[0][0], "Newborns' score before learning"),
        (LATE[1][0], "Newborns' score after learning"),
        (LATE[2][0], "Newborns' gain by learning"),
        (LATE[0][1], "Late newborns' score before learning"),
        (LATE[1][1], "Late newborns' score after learning"),
        (LATE[2][1], "Late newborns' gain by learning"),
    ];
    let is_its_task = matches!(settings.task, Scenario::Waypoints | Scenario::Turning);
    if !is_its_task || settings.brain.encoding != BrainEncoding::Grid {
        return Paper { labels, ..Paper::default() };
    }
    Paper {
        citation: "Luo, Miras, Tomczak and Eiben (2023)",
        factors: &[FACTOR],
        fixed: &[
            "fitness",
            "search",
            "cost",
            "environment",
            "obstacles",
            "world.floor",
            "world.height_map",
            "world.gravity",
        ],
        levels: vec![
            LevelName::new(FACTOR, false, "Darwinian", "D"),
            LevelName::new(FACTOR, true, "Lamarckian", "L"),
        ],
        claims: claims(),
        method: "A body learns better if its score rises by more during its life. A late value is the \
            mean over the newborns of the last third of the generations.",
        sections: sections(),
        deciding: Deciding::MannWhitney,
        labels,
        digest: Some(Box::new(digest)),
        ..Paper::default()
    }
}

fn digest(run: &mut RunData) {
    for [column, late] in LATE {
        let curve = run.curve(column);
        run.set(late, stats::mean(&curve[curve.len() * 2 / 3..]));
    }
}

fn claims() -> Vec<Claim> {
    let claim = |(text, expected, column): (&str, _, _)| Claim {
        text: text.to_owned(),
        expected,
        column,
        treated: "when Lamarckian",
        evidence: Evidence::OneOf(0, vec![[false, true].map(|it| vec![(FACTOR, it.into())])]),
    };
    let claims = [
        ("Lamarckian inheritance makes bodies learn better", Higher, LATE[2][1]),
        ("Lamarckian newborns are fitter", Higher, LATE[0][1]),
        ("Newborns' scores after learning", Unstated, LATE[1][1]),
        ("Champions' scores", Unstated, "fresh_score"),
    ];
    claims.map(claim).into()
}

fn sections() -> Vec<Section> {
    let curve = |name, title, column| (Caption::new(name, title, ""), column);
    let curves = vec![
        curve("mean-score", "The survivors' mean score by generation", "mean_score"),
        curve("newborns", "The newborns' mean score before learning", LATE[0][0]),
        curve("learning-gain", "What the newborns gain by learning", LATE[2][0]),
    ];
    let outcomes = Caption::new("outcomes", "Late newborns, and champions", "");
    vec![
        Section("Progress", vec![Exhibit::Curves(curves)]),
        Section(
            "Outcomes",
            vec![Exhibit::Outcomes(outcomes, COMPARED), Exhibit::Effects(COMPARED, MORE)],
        ),
    ]
}
