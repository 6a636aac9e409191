//! A checksum proves only that a file is as it was written. Whatever lies behind a valid one, nothing
//! panics.

use crate::support::fixture;
use crate::workbench::{GATHERING_WITH_COST, LOCOMOTION, REVOLVE2, Workbench, run};
use morphevo::Catalog;
use morphevo::engine::Random;
use morphevo::run::Checkpoint;

/// Changes a few bytes of a run's state in each case, and uses whatever is still accepted.
fn forge(study: &str, cases: u64) {
    let bench = Workbench::new();
    bench.succeed(&(run(study, 3, "run") + " --set population=2"));
    let sound = Checkpoint::read(&bench.path("run/checkpoint.snap")).unwrap();
    let config = Catalog::builtin().parse("run".as_ref(), &sound.config).unwrap();
    let experiment = config.experiment().unwrap();
    let ids = Vec::from_iter(sound.survivors.iter().map(|member| member.id));

    let mut accepted = 0;
    for case in 0..cases {
        let (mut forged, mut random) = (sound.clone(), Random::stream(1, study, 0, case));
        for _ in 0..=random.index(3) {
            let place = random.index(forged.state.len());
            let old = forged.state[place];
            let choices =
                [0, 0x7f, 0xff, old.wrapping_add(1), old.wrapping_sub(1), random.bits() as u8];
            forged.state[place] = choices[random.index(choices.len())];
        }
        forged.write(&bench.path("forged.snap")).unwrap();
        let forged = Checkpoint::read(&bench.path("forged.snap")).unwrap();
        let _ = forged.survivor_robots(&*experiment, &ids);
        if let Ok(mut evolution) = experiment.resume(&forged.state) {
            accepted += 1;
            let _ = evolution.advance().and_then(|_| evolution.save());
            evolution.tables();
        }
    }
    assert!(cases / 10 < accepted && accepted < cases * 9 / 10, "{study}: {accepted} of {cases}");
}

/// More cases can be asked for, to look for rare faults.
fn cases() -> u64 {
    std::env::var("MORPHEVO_CASES").map_or(120, |text| text.parse().unwrap())
}

#[test]
fn changed_genomes_of_walkers_never_panic() {
    let brief = format!(
        "{LOCOMOTION} --set trial_seconds=0.05 --set cppn.mutation=1 --set cppn.add_node=0.5"
    );
    forge(&format!("{brief} --set search=neat"), cases());
    forge(&format!("{brief} --set brain.encoding=direct"), cases());
    forge(
        &format!(
            "{brief} --set search=cma-es --set body.seed_robot=core --set body.founder_parts=[2,2]"
        ),
        cases() / 2,
    );
}

#[test]
fn changed_genomes_of_revolve2s_robots_never_panic() {
    let brief = format!("{REVOLVE2} --set trial_seconds=0.06 --set cppn.add_node=0.5");
    forge(&format!("{brief} --set search=neat"), cases());
    forge(&format!("{brief} --set body.encoding=tree"), cases());
    let fixed =
        "--set body.evolves=false --set body.seed_robot=gecko_v2 --set brain.encoding=direct";
    forge(&format!("{brief} {fixed}"), cases() / 2);
}

#[test]
fn changed_genomes_of_teams_never_panic() {
    let brief =
        format!("{GATHERING_WITH_COST} --set steps=5 --set trials=1 --set variation.add_neuron=1");
    forge(&brief, cases());
    forge(&format!("{brief} --set search=cma-es"), cases());
}

#[test]
fn a_genome_that_is_not_valid_is_named() {
    for name in ["bad-body", "bad-cppn", "bad-links"] {
        let bench = Workbench::new();
        bench.write(
            "bad.snap",
            std::fs::read(fixture(&format!("snapshots/forged/{name}.snap"))).unwrap(),
        );
        bench.refuse(
            "replay bad.snap --member 1,2",
            &["bad.snap", "genome of individual", "not valid"],
        );
    }
}
