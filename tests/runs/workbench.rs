//! A scratch folder to run commands in, and runs that take a moment.
#![allow(dead_code, reason = "the tests of runs and of replays each use their own part of this")]

use crate::support::{contents, fail, morphevo, succeed};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Each study with small settings, in both of its treatments.
pub const LOCOMOTION: &str =
    "locomotion --set population=6 --set trial_seconds=0.4 --set environment=4";
pub const LOCOMOTION_WITH_COST: &str =
    "locomotion --set population=6 --set trial_seconds=0.4 --set cost=true";
pub const GATHERING: &str = "gathering --set population=6 --set trials=2 --set steps=200 \
    --set robots.count=6 --set arena.size=[7,5] --set arena.zone=[7,1.5] --set blocks.counts=[11,1,0]";
pub const GATHERING_WITH_COST: &str = "gathering --set population=6 --set trials=2 --set steps=200 \
    --set robots.count=6 --set arena.size=[7,5] --set arena.zone=[7,1.5] --set blocks.counts=[11,1,0] \
    --set cost=true";
pub const REVOLVE2: &str =
    "revolve2 --set population=6 --set trial_seconds=0.4 --set body.max_modules=8";
/// Luo's experiment, with short lives.
pub const LAMARCKISM: &str = "lamarckism --set population=6 --set children=3 --set trial_seconds=0.8 \
    --set learning.evaluations=9 --set learning.population=2";
/// A short life, for any `learning.method`.
pub const LEARNING: &str = "--set learning.evaluations=9 --set learning.population=2";
pub const BOTH: [&str; 2] = [LOCOMOTION, GATHERING];

pub type Files = BTreeMap<PathBuf, Vec<u8>>;

/// The command that runs `study` for some generations in the folder `out`.
pub fn run(study: &str, generations: u32, out: &str) -> String {
    format!("run {study} --set generations={generations} --out {out}")
}

pub struct Workbench(tempfile::TempDir);

impl Workbench {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// `morphevo` with the words of `line`.
    pub fn command(&self, line: &str) -> Command {
        morphevo(self.0.path(), &line.split_whitespace().collect::<Vec<_>>())
    }

    /// The same, under `limits` that a shell sets.
    pub fn limited(&self, limits: &str, line: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.current_dir(self.0.path()).arg("-c").arg(format!("{limits} && exec \"$0\" \"$@\""));
        shell.arg(env!("CARGO_BIN_EXE_morphevo")).args(line.split_whitespace());
        shell
    }

    #[track_caller]
    pub fn succeed(&self, line: &str) -> String {
        succeed(&mut self.command(line))
    }

    /// The command must fail, and say all of `phrases`.
    #[track_caller]
    pub fn refuse(&self, line: &str, phrases: &[&str]) {
        assert_says(&fail(&mut self.command(line)), phrases);
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn files(&self, folder: &str) -> Files {
        contents(&self.path(folder))
    }

    /// Names the files that differ, where `assert_eq!` would print all their bytes.
    #[track_caller]
    pub fn assert_holds(&self, folder: &str, expected: &Files) {
        let found = self.files(folder);
        let names = found.keys().chain(expected.keys());
        let differing: Vec<_> =
            names.filter(|&name| found.get(name) != expected.get(name)).collect();
        assert!(differing.is_empty(), "in {folder}, these differ: {differing:?}");
    }
}

#[track_caller]
pub fn assert_says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "expected `{phrase}` in: {text}");
    }
}
