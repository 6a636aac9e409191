//! All threads have work until the last runs, memory follows the runs in flight, and no run's
//! failure or interruption harms another.

use crate::support::contents;
use crate::toy::{Probe, Toy, catalog, execute, open, sweep};
use morphevo::Catalog;
use morphevo::sweep::{self, Event, State, SweepFolder};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Condvar, Mutex};
use std::time::Duration;
use tempfile::tempdir;

const THREADS: usize = 64;

/// Holds each thread until a whole crowd has come, then lets them go together. Inside packs, the
/// number of crowds counts the rounds in which every thread had work, whatever the machine's speed
/// or cores. The first round that cannot fill ends the counting.
///
/// Where there are fewer runs than threads, the runs first meet at one of their own. Else a run that
/// is still breeding may steal another's pack while it waits, and be held with its own packs unmade.
struct Turnstile {
    crowd: usize,
    /// The threads waiting, the full rounds, and whether counting has ended.
    state: Mutex<(usize, usize, bool)>,
    opened: Condvar,
}

impl Turnstile {
    const fn new(crowd: usize) -> Self {
        Self { crowd, state: Mutex::new((0, 0, false)), opened: Condvar::new() }
    }

    fn pass(&self, rounds_wanted: usize) {
        let mut state = self.state.lock().unwrap();
        let round = state.1;
        state.0 += 1;
        if state.2 {
            return;
        } else if state.0 == self.crowd {
            *state = (0, round + 1, round + 1 == rounds_wanted);
        } else {
            let is_shut = |state: &mut (usize, usize, bool)| state.1 == round && !state.2;
            let waited;
            (state, waited) =
                self.opened.wait_timeout_while(state, Duration::from_secs(60), is_shut).unwrap();
            if !waited.timed_out() {
                return;
            }
            state.2 = true;
        }
        self.opened.notify_all();
    }

    fn full_rounds(&self) -> usize {
        self.state.lock().unwrap().1
    }
}

/// Sweeps `runs` runs of 13 packs and 2 generations on 64 threads.
fn crowd<P: Probe>(runs: usize) -> sweep::Tally {
    let (catalog, folder) = (Catalog::default().with::<Toy<P>>(), tempdir().unwrap());
    let lines = format!("runs = {runs}\npopulation = 100\ngenerations = 2");
    execute(&catalog, &open(&catalog, folder.path(), &lines).unwrap(), THREADS)
}

#[test]
fn all_64_threads_have_work_until_the_last_runs() {
    // A run makes 27 packs, the last to record its champion. So the first 128 runs make 54 rounds'
    // worth, and in every one of those all threads must be inside a pack at once.
    static TURNSTILE: Turnstile = Turnstile::new(THREADS);
    static LAST_RUNS: Turnstile = Turnstile::new(10);
    struct Many;
    impl Probe for Many {
        type Token = ();
        fn batch() {
            if TURNSTILE.full_rounds() == 54 {
                LAST_RUNS.pass(1);
            }
        }
        fn pack() {
            TURNSTILE.pass(55);
        }
    }
    let tally = crowd::<Many>(138);
    assert_eq!((tally.finished, tally.most_at_once), (138, 64));
    // In the 55th, only 10 runs are left, and the other 54 threads have stolen their packs.
    assert_eq!(TURNSTILE.full_rounds(), 55);
    assert_eq!(LAST_RUNS.full_rounds(), 1);
}

#[test]
fn the_packs_of_six_runs_fill_64_threads() {
    static TURNSTILE: Turnstile = Turnstile::new(THREADS);
    static RUNS: Turnstile = Turnstile::new(6);
    struct Few;
    impl Probe for Few {
        type Token = ();
        fn batch() {
            RUNS.pass(1);
        }
        fn pack() {
            TURNSTILE.pass(1);
        }
    }
    assert_eq!(crowd::<Few>(6).finished, 6);
    assert_eq!(TURNSTILE.full_rounds(), 1);
}

#[test]
fn ten_times_the_runs_hold_no_more_robots_in_memory() {
    static ALIVE: AtomicUsize = AtomicUsize::new(0);
    static PEAK: AtomicUsize = AtomicUsize::new(0);
    struct Counted;
    impl Default for Counted {
        fn default() -> Self {
            PEAK.fetch_max(ALIVE.fetch_add(1, SeqCst) + 1, SeqCst);
            Self
        }
    }
    impl Drop for Counted {
        fn drop(&mut self) {
            ALIVE.fetch_sub(1, SeqCst);
        }
    }
    impl Probe for Counted {
        type Token = Self;
    }

    let catalog = Catalog::default().with::<Toy<Counted>>();
    for runs in [8, 80] {
        let folder = tempdir().unwrap();
        let plan =
            open(&catalog, folder.path(), &format!("runs = {runs}\npopulation = 50")).unwrap();
        assert_eq!(execute(&catalog, &plan, 4).finished, runs);
        // A run holds its 50 parents and 50 children.
        assert!((100..=4 * 100).contains(&PEAK.swap(0, SeqCst)));
        assert_eq!(ALIVE.load(SeqCst), 0);
    }
}

#[test]
fn failed_runs_are_recorded_and_the_rest_finish() {
    let (catalog, folder) = (catalog(), tempdir().unwrap());
    let lines = "runs = 5\ndiverges_with = 2\npanics_with = 3";
    let tally = sweep(folder.path(), lines);
    assert_eq!((tally.finished, tally.failed), (3, 2));

    std::fs::write(folder.path().join("runs/seed=4/checkpoint.snap"), "damaged").unwrap();
    std::fs::remove_dir_all(folder.path().join("runs/seed=5")).unwrap();
    let states = SweepFolder::read(&catalog, folder.path()).unwrap().states(&catalog).unwrap();
    assert!(states.iter().map(State::name).eq(["done", "failed", "failed", "failed", "missing"]));
    assert!(states[1].detail().contains("no individual survived generation 1"));
    assert!(states[2].detail().contains("the toy is broken"));

    let tally = sweep(folder.path(), lines);
    assert_eq!((tally.skipped, tally.failed, tally.finished), (1, 3, 1));
    assert_eq!(
        std::fs::read(folder.path().join("runs/seed=4/checkpoint.snap")).unwrap(),
        b"damaged"
    );
}

#[test]
fn a_stopped_sweep_goes_on_to_the_same_bytes_and_leaves_busy_runs_alone() {
    let (catalog, whole, broken) = (catalog(), tempdir().unwrap(), tempdir().unwrap());
    sweep(whole.path(), "runs = 3");

    let plan = open(&catalog, broken.path(), "runs = 3").unwrap();
    let (stop, generations) = (AtomicBool::new(false), AtomicUsize::new(0));
    let stop_at_five = |_, event: Event| {
        if matches!(event, Event::Advanced) && generations.fetch_add(1, SeqCst) == 4 {
            stop.store(true, SeqCst);
        }
    };
    sweep::execute(&catalog, &plan, 1, &stop, &stop_at_five).unwrap();
    assert_eq!(plan.states(&catalog).unwrap(), [State::Done, State::Stopped(2), State::Missing]);

    let lock = plan.run_folder(plan.runs[1]).lock().unwrap();
    assert_eq!(execute(&catalog, &plan, 2).busy, 1);
    assert_eq!(plan.states(&catalog).unwrap(), [State::Done, State::Running(2), State::Done]);
    assert!(open(&catalog, broken.path(), "[factors]\nbonus = [0, 1]").is_err());
    drop(lock);
    assert_eq!(execute(&catalog, &plan, 2).finished, 1);
    assert!(contents(whole.path()) == contents(broken.path()));
}
