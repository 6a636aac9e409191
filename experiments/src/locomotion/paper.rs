//! The claims, figures and tables of Stewart (2020), numbered as there.

use super::{Scenario, Settings};
use crate::paper::Expected::{Higher, NotHigher, Same, Unstated, Unsteady};
use crate::paper::{Caption, Claim, Condition, Deciding, Evidence, Exhibit, LevelName, Pair};
use crate::paper::{Paper, RunData, Section, Window};
use std::ops::RangeInclusive;

/// Environments 1 to 12 are each of these terrains at each of these frictions.
const TERRAINS: [&str; 4] = ["flat", "regular obstacles", "irregular obstacles", "slope"];
const FRICTIONS: [&str; 3] = ["1.0", "0.6", "0.2"];

/// The outcomes on which the cost is tested.
const COMPARED: &[&str] = &[
    "fresh_score",
    "best_score",
    "fresh_full_distance",
    "best_full_distance",
    "mean_score",
    "mean_full_distance",
    "best_complexity",
    "mean_complexity",
];

pub(super) fn paper(settings: &Settings) -> Paper {
    let name = |number: u32| {
        let (terrain, friction) = (TERRAINS[terrain(number)], FRICTIONS[friction(number)]);
        let name = format!("{number}: {terrain}, μ = {friction}");
        LevelName::new("environment", number, &name, &number.to_string())
    };
    let arms = [
        LevelName::new("cost", false, "Baseline", "B"),
        LevelName::new("cost", true, "Complexity cost", "CC"),
    ];
    let races = settings.task == Scenario::Racing;
    Paper {
        citation: "Stewart (2020)",
        factors: &["environment", "cost"],
        fixed: &[
            "task",
            "fitness",
            "search",
            "learning.method",
            "body.evolves",
            "cost_strength",
            "descriptors",
            "obstacles",
            "world.friction",
            "world.floor",
            "world.height_map",
            "world.gravity",
        ],
        levels: (1..=12).map(name).chain(arms).collect(),
        claims: claims(),
        method: "Obstacles are set against flat ground of the same friction, and friction 0.2 against \
            1.0. The arrow is the rise of a line fitted to each run's greatest complexity. These three \
            use the runs without the cost.",
        sections: sections(),
        extras: vec![Section("Bodies and end positions", vec![motor_cap(), end_positions()])],
        deciding: Deciding::MannWhitney,
        score_scale: None,
        labels: &[
            ("full_distance", "Full-time distance (m)"),
            ("complexity", "Complexity (0 to 1)"),
            ("at_motor_cap_percent", "Survivors at the motor cap (%)"),
        ],
        unrelated: if races { &[] } else { &["full_distance"] },
        fresh_measures: if races { &["full_distance"] } else { &[] },
        digest: Some(Box::new(digest)),
    }
}

fn terrain(environment: u32) -> usize {
    (environment as usize - 1) / FRICTIONS.len()
}

fn friction(environment: u32) -> usize {
    (environment as usize - 1) % FRICTIONS.len()
}

fn condition(environment: u32, cost: bool) -> Condition {
    vec![("environment", environment.into()), ("cost", cost.into())]
}

/// Two environments without the cost.
fn between(baseline: u32, treated: u32) -> Pair {
    [baseline, treated].map(|environment| condition(environment, false))
}

fn digest(run: &mut RunData) {
    // Under a cost, the best scorer need not be the robot that goes furthest in the full time.
    let distances = run.of_survivors("full_distance").iter().copied();
    run.set("max_full_distance", distances.fold(f64::NAN, f64::max));
    run.set("at_motor_cap_percent", 100.0 * run.get("mean_at_motor_cap"));
    let [x, y] = ["end_x", "end_y"].map(|axis| run.of_survivors(axis).iter().copied());
    run.positions = x.zip(y).collect();
}

fn claims() -> Vec<Claim> {
    let claim = |text: &str, expected, column, (treated, evidence)| Claim {
        text: text.to_owned(),
        expected,
        column,
        treated,
        evidence,
    };
    let cost = |environments: RangeInclusive<u32>| {
        let pair = |environment| [false, true].map(|cost| condition(environment, cost));
        ("with the cost", Evidence::Pooled(environments.map(pair).collect()))
    };
    let rough = (4..=9).map(|rough| between(1 + friction(rough) as u32, rough));
    let obstacles = ("among obstacles", Evidence::Pooled(rough.collect()));
    let slippery = [1, 4, 7, 10].map(|firm| between(firm, firm + 2));
    let slippery = ("at friction 0.2", Evidence::Pooled(slippery.into()));
    let arrow = |window| {
        let conditions = (1..=12).map(|environment| condition(environment, false));
        ("at the end", Evidence::Trend(window, conditions.collect()))
    };
    let (performance, complexity) =
        ("The cost does not change performance", "The cost does not change complexity");
    let (unsteady, no_arrow) = ("Friction has no steady effect", "There is no arrow of complexity");
    vec![
        claim(performance, Same, "fresh_score", cost(1..=12)),
        claim(performance, Same, "fresh_full_distance", cost(1..=12)),
        claim("The same, on flat ground", Unstated, "fresh_full_distance", cost(1..=3)),
        claim("The same, off flat ground", Unstated, "fresh_full_distance", cost(4..=12)),
        claim(performance, Same, "mean_score", cost(1..=12)),
        claim(performance, Same, "mean_full_distance", cost(1..=12)),
        claim(complexity, Same, "best_complexity", cost(1..=12)),
        claim(complexity, Same, "mean_complexity", cost(1..=12)),
        claim("Obstacles raise complexity", Higher, "best_complexity", obstacles),
        claim(unsteady, Unsteady, "best_complexity", slippery.clone()),
        claim(unsteady, Unsteady, "fresh_score", slippery),
        claim(no_arrow, NotHigher, "max_complexity", arrow(Window::Whole)),
        claim(no_arrow, NotHigher, "max_complexity", arrow(Window::SecondHalf)),
    ]
}

fn sections() -> Vec<Section> {
    let plain = |name, title| Caption::new(name, title, "");
    let charged = "Under the cost a robot is scored before its trial ends, so the champion's distance \
        in the full time is shown too.";
    let one_sided =
        "The paper's own values are consistent with one-sided tests, which give half of these.";
    let outcomes = vec![
        Exhibit::Outcomes(
            Caption::new("figure-3", "Figure 3. Best distance", charged),
            &["best_score", "best_full_distance"],
        ),
        Exhibit::Outcomes(
            plain("figure-4", "Figure 4. The champion's complexity"),
            &["best_complexity"],
        ),
        Exhibit::Relations(plain("table-3", "Table 3. The treatments compared"), COMPARED),
        Exhibit::PValues(Caption::new("table-6", "Table 6. P-values", one_sided), COMPARED),
        Exhibit::Effects(
            COMPARED,
            &["max_full_distance", "max_complexity", "at_motor_cap_percent"],
        ),
    ];
    let environments = vec![
        pairs_sharing("table-4", "Table 4. The champion's complexity between frictions", |one| {
            TERRAINS[terrain(one)].to_owned()
        }),
        pairs_sharing("table-5", "Table 5. The champion's complexity between terrains", |one| {
            format!("μ = {}", FRICTIONS[friction(one)])
        }),
    ];
    let greatest = plain("figure-5", "Figure 5. The greatest complexity by generation");
    let greatest = Exhibit::Overlay(greatest, "max_complexity", FRICTIONS.len());
    let curves = vec![
        (plain("figure-6", "Figure 6. Mean distance by generation"), "mean_score"),
        (plain("figure-6-full-time", "Figure 6, in the full time"), "mean_full_distance"),
        (plain("figure-7", "Figure 7. Mean complexity by generation"), "mean_complexity"),
        (plain("figure-8", "Figure 8. Best distance by generation"), "best_score"),
        (plain("figure-8-full-time", "Figure 8, in the full time"), "best_full_distance"),
        (plain("figure-9", "Figure 9. The champion's complexity by generation"), "best_complexity"),
    ];
    vec![
        Section("Performance and complexity", outcomes),
        Section("Environments", environments),
        Section("The arrow of complexity", vec![greatest, Exhibit::Trend, motor_cap()]),
        Section("Progress", vec![Exhibit::Curves(curves)]),
        Section("End positions", vec![end_positions()]),
    ]
}

/// Compares every two environments that have the same `heading`.
fn pairs_sharing(name: &str, title: &str, heading: fn(u32) -> String) -> Exhibit {
    let all = (1..=12).flat_map(|first| (first + 1..=12).map(move |second| (first, second)));
    let alike = all.filter(|&(first, second)| heading(first) == heading(second));
    let mut pairs: Vec<(String, Pair)> =
        alike.map(|(first, second)| (heading(first), between(first, second))).collect();
    pairs.sort_by_key(|(own, _)| (1..=12).position(|one| heading(one) == *own));
    Exhibit::Pairs(Caption::new(name, title, "Runs without the cost."), "best_complexity", pairs)
}

fn motor_cap() -> Exhibit {
    let text = "A population that presses against the most motors allowed cannot show a further rise in them.";
    let caption = Caption::new("motor-cap", "Robots at the motor cap", text);
    Exhibit::Outcomes(caption, &["at_motor_cap_percent"])
}

fn end_positions() -> Exhibit {
    let text = "Where the last survivors were when they were scored, seen from above.";
    let caption = Caption::new("end-positions", "End positions", text);
    Exhibit::Positions(caption, ["End position, x (m)", "End position, y (m)"])
}
