//! The page draws, plays and scrubs in a browser with no GPU and no network, and users' text stays
//! text in it. It can be used on a phone, and by keyboard alone. The
//! scripts in `browser/` drive it.

use crate::scenes::{self, AWKWARD};
use crate::support::{repository, succeed};
use crate::workbench::{GATHERING, LOCOMOTION, Workbench, run};
use std::process::Command;

const STILL: &str = "--stills 1 --size 400x300";

fn drive(bench: &Workbench, script: &str, arguments: &[&str]) {
    let script = repository(&format!("tests/replay/browser/{script}"));
    succeed(Command::new("node").current_dir(bench.path("")).arg(script).args(arguments));
}

#[test]
#[ignore = "needs Chromium and the packages that .ci/browser installs"]
fn awkward_names_stay_text_while_both_kinds_of_scene_play_side_by_side() {
    let bench = Workbench::new();
    for (name, recording) in
        [("</script>", scenes::flier(Vec::new())), ("arena.snap", scenes::carrier())]
    {
        bench.write(name, scenes::foreign_replay(recording).to_bytes().unwrap());
    }
    bench.succeed("replay </script> arena.snap --out both.html");
    bench.succeed(&format!("replay </script> {STILL} --out both.html.png"));
    drive(&bench, "player.js", &[&format!("</script>: {AWKWARD}"), "both.html"]);
}

#[test]
#[ignore = "needs Chromium and the packages that .ci/browser installs"]
fn the_page_of_each_studys_run_plays() {
    let bench = Workbench::new();
    let on_rough_ground = format!("{LOCOMOTION} --set environment=7 --set starts=[[0.6,0.6,0]]");
    let in_hills = format!("{LOCOMOTION} --set world.height_map=hills --set task=waypoints");
    for (study, folder) in
        [(&*on_rough_ground, "walkers"), (&in_hills, "hills"), (GATHERING, "teams")]
    {
        bench.succeed(&run(study, 2, folder));
        bench.succeed(&format!("replay {folder} {STILL} --out {folder}/index.html.png"));
    }
    drive(
        &bench,
        "player.js",
        &["Champion of generation 2", "walkers/index.html", "hills/index.html", "teams/index.html"],
    );
}

/// A page for each study, of four champions whose titles differ only at their ends.
fn pages_of_four() -> Workbench {
    let bench = Workbench::new();
    for (study, name) in [(LOCOMOTION, "walkers"), (GATHERING, "teams")] {
        bench.succeed(&run(study, 4, name));
        bench.succeed(&format!("replay {name} --generation 1,2,3,4 --out {name}.html"));
    }
    bench
}

#[test]
#[ignore = "needs Chromium and the packages that .ci/browser installs"]
fn a_page_of_four_robots_works_on_a_phone() {
    drive(&pages_of_four(), "phone.js", &["walkers.html", "teams.html"]);
}

#[test]
#[ignore = "needs Chromium and the packages that .ci/browser installs"]
fn a_page_works_by_keyboard_alone() {
    drive(&pages_of_four(), "keyboard.js", &["walkers.html", "teams.html"]);
}

#[test]
#[ignore = "needs Chromium and the packages that .ci/browser installs"]
fn a_reports_charts_can_be_read_on_a_phone_and_saved() {
    let bench = Workbench::new();
    let tiny = "--set environment=4 --set population=2 --set trial_seconds=0.1 --set generations=2";
    bench.succeed(&format!("sweep locomotion-study --out sweep --runs 2 {tiny}"));
    bench.succeed("report sweep");
    drive(&bench, "report.js", &["sweep/report/index.html"]);
}
