//! Checkpoints of format 1, which held a run's whole history.

use super::History;
use crate::study::Member;
use crate::{Error, Result};
use morphevo_engine::evolution::Id;
use morphevo_engine::snapshot::{Kind, Snapshot};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;

#[derive(Deserialize)]
pub(super) struct OldCheckpoint {
    pub config: String,
    pub generations: u32,
    pub measures: Vec<String>,
    pub history: History,
    /// One for each generation.
    champions: Vec<Member>,
    champion_robots: BTreeMap<Id, String>,
    pub survivors: Vec<Member>,
    pub state: Vec<u8>,
}

impl OldCheckpoint {
    pub fn from_snapshot(path: &Path, snapshot: &Snapshot) -> Result<Self> {
        snapshot.content(Kind::Checkpoint).map_err(|cause| Error::in_file(path, cause))
    }

    /// The champion of a generation, counted from 1, with its robot.
    pub fn champion(&self, generation: u32) -> Option<(Member, String)> {
        let member = self.champions.get(generation.checked_sub(1)? as usize)?;
        Some((member.clone(), self.champion_robots.get(&member.id)?.clone()))
    }
}
