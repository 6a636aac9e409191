//! The claims, figures and tables of Nagar, Furman and Nitschke (2019), numbered as there.
//!
//! The paper tests the best scorer of a single-objective run against the best-scoring knee point of
//! a multi-objective one. That is a run's *chosen* robot here. A knee point is simpler than a best
//! scorer even with no cost, so each claim is also judged between like robots.

use super::front::{self, KNEES};
use super::settings::Settings;
use crate::paper::Expected::{About, Same, Unstated};
use crate::paper::{Caption, Claim, Deciding, Evidence, Exhibit, LevelName, Pair};
use crate::paper::{Paper, RunData, Section};
use crate::stats;
use morphevo_engine::evolution::pareto;

/// Each environment's value and name, and the change of complexity and of score that is claimed for it.
const ENVIRONMENTS: [(&str, &str, Option<f64>, Option<f64>); 3] = [
    ("simple", "Simple", Some(-60.0), None),
    ("medium", "Medium", Some(-25.0), None),
    ("difficult", "Difficult", None, Some(15.0)),
];

const CHOSEN: &str = "A run's chosen robot is the one that the paper tests: its champion if it has no \
    cost, and the best scorer among its three knee points if it has one.";

const COMPARED: &[&str] = &[
    "chosen_fresh_score",
    "chosen_complexity",
    "fresh_score",
    "best_complexity",
    "knee_fresh_score",
    "knee_complexity",
];
const MORE: &[&str] = &[
    "chosen_score",
    "best_score",
    "knee_score",
    "chosen_fresh_steps",
    "fresh_steps",
    "best_steps",
    "chosen_simplicity",
    "chosen_sensors",
    "mean_complexity",
    "mean_sensors",
    "averaged_score",
    "averaged_simplicity",
    "hypervolume",
];

pub(super) fn paper(settings: &Settings) -> Paper {
    let names =
        ENVIRONMENTS.map(|(value, name, ..)| LevelName::new("environment", value, name, name));
    let arms = [
        LevelName::new("cost", false, "NEAT-M (SO)", "SO"),
        LevelName::new("cost", true, "NEAT-M-MODS (MO)", "MO"),
    ];
    let (pays, time_weight) = (settings.cost, settings.score.time_weight);
    let full_score = settings.score.value_weight + time_weight;
    Paper {
        citation: "Nagar, Furman and Nitschke (2019)",
        factors: &["environment", "cost"],
        fixed: &[
            "fitness",
            "search",
            "learning.method",
            "cost_strength",
            "objectives",
            "complexity",
            "score.signal",
            "blocks.counts",
        ],
        levels: names.into_iter().chain(arms).collect(),
        claims: claims(),
        method: "The paper sets a knee point with the cost against a champion without it: those are the \
            chosen robots. That makes bodies look simpler even if the cost does nothing, so champion is also \
            set against champion, and knee against knee (the one nearest to utopia). Simpler means less \
            complexity. Holm's correction is over the environments.",
        sections: sections(),
        extras: vec![Section("Pareto fronts", fronts("fronts", "Pareto fronts and knee points"))],
        deciding: Deciding::StudentT,
        // Teams that gather everything differ only in their points for time. A share of the whole
        // score would hide a team that is twice as slow; a share of these is that share of a trial.
        score_scale: (time_weight > 0.0).then_some(time_weight),
        labels: &[
            ("complexity", "Complexity (0 to 1)"),
            ("simplicity", "Simplicity (0 to 1)"),
            ("steps", "Steps used (count)"),
            ("sensors", "Sensors (count)"),
            ("hypervolume", "Hypervolume (0 to 1)"),
        ],
        unrelated: &[],
        fresh_measures: &["steps"],
        digest: Some(Box::new(move |run| digest(run, pays, full_score))),
    }
}

fn digest(run: &mut RunData, pays: bool, full_score: f64) {
    let [scores, complexities] =
        ["score", "complexity"].map(|name| run.of_survivors(name).to_vec());
    let place = |&survivor: &usize| (1.0 - complexities[survivor], scores[survivor]);
    let task_score = |one: usize| *run.of_survivors("task_score").get(one).unwrap_or(&scores[one]);
    let point = |one| front::point(task_score(one), complexities[one], full_score);
    let points: Vec<_> = (0..scores.len()).map(point).collect();
    let mut front = pareto::fronts(&points).swap_remove(0);
    let knees = pareto::knees(&points, [1.0, 1.0], KNEES);
    // Of equal scorers the front holds the simplest, which would flatter a search without a cost.
    let mut candidates = if pays { knees.clone() } else { vec![0] };
    // Survivors come by falling score, which along a front is by rising simplicity.
    candidates.sort_unstable();
    front.sort_unstable();
    run.front = front.iter().map(place).collect();
    run.candidates = candidates.iter().map(place).collect();

    let chosen = candidates[0];
    let (simplicities, averaged): (Vec<f64>, Vec<f64>) = run.candidates.iter().copied().unzip();
    run.set("best_simplicity", 1.0 - complexities[0]);
    for (name, survivor) in [("chosen", chosen), ("knee", knees[0])] {
        run.set(&format!("{name}_score"), scores[survivor]);
        run.set(&format!("{name}_complexity"), complexities[survivor]);
        run.set(&format!("{name}_simplicity"), 1.0 - complexities[survivor]);
        for measure in ["sensors", "steps"] {
            let value = run.of_survivors(measure).get(survivor).copied();
            run.set(&format!("{name}_{measure}"), value.unwrap_or(f64::NAN));
        }
        run.retried.push((name, survivor));
    }
    run.set("averaged_score", stats::mean(&averaged));
    run.set("averaged_simplicity", stats::mean(&simplicities));
    let simplicity = run.curve("mean_complexity").iter().map(|complexity| 1.0 - complexity);
    run.curves.insert("mean_simplicity".to_owned(), simplicity.collect());
}

fn claims() -> Vec<Claim> {
    let pair = |value: &str| -> Pair {
        [false, true].map(|cost| vec![("environment", value.into()), ("cost", cost.into())])
    };
    let pairs: Vec<Pair> = ENVIRONMENTS.iter().map(|(value, ..)| pair(value)).collect();
    let mut claims = Vec::new();
    for (index, (_, name, simpler, better)) in ENVIRONMENTS.into_iter().enumerate() {
        let bodies = simpler.map_or(("bodies are equally simple".to_owned(), Same), |change| {
            (format!("bodies are about {}% simpler", -change), About(change))
        });
        let scores = better.map_or(("performance is equal".to_owned(), Same), |change| {
            (format!("performance is about {change}% better"), About(change))
        });
        let statements: [(_, &[&'static str]); 3] = [
            (bodies, &["chosen_complexity", "best_complexity", "knee_complexity"]),
            (scores, &["chosen_fresh_score", "fresh_score", "knee_fresh_score"]),
            (("the time taken".to_owned(), Unstated), &["fresh_steps"]),
        ];
        for ((text, expected), columns) in statements {
            claims.extend(columns.iter().map(|&column| Claim {
                text: format!("{name}: {text}"),
                expected,
                column,
                treated: "with the cost",
                evidence: Evidence::OneOf(index, pairs.clone()),
            }));
        }
    }
    claims
}

fn sections() -> Vec<Section> {
    let outcomes = vec![
        Exhibit::Outcomes(
            Caption::new("figure-2", "Figure 2. Simplicity and task score", CHOSEN),
            &["chosen_simplicity", "best_score"],
        ),
        Exhibit::Relations(
            Caption::new("table-iii", "Table III. The methods compared", CHOSEN),
            COMPARED,
        ),
        Exhibit::Effects(COMPARED, MORE),
    ];
    let simplicity = "Figure 3, right. Mean simplicity by generation";
    let curves = vec![
        (Caption::new("figure-3-right", simplicity, ""), "mean_simplicity"),
        (Caption::new("best-score", "The best task score by generation", ""), "best_score"),
    ];
    let fronts = fronts("figure-3-left", "Figure 3, left. Pareto fronts and knee points");
    vec![
        Section("Performance and simplicity", outcomes),
        Section("Pareto fronts", fronts),
        Section("Progress", vec![Exhibit::Curves(curves), Exhibit::Trend]),
    ]
}

fn fronts(name: &str, title: &str) -> Vec<Exhibit> {
    let text = "Hypervolume is the area that a run's front dominates, as a share of all possible scores \
        and simplicities.";
    let sizes = Caption::new("hypervolume", "Hypervolume and sensors", text);
    vec![
        Exhibit::Fronts(Caption::new(name, title, CHOSEN)),
        Exhibit::Outcomes(sizes, &["hypervolume", "chosen_sensors"]),
    ]
}
