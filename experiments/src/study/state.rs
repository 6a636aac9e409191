//! A run between two generations, as the bytes that a checkpoint holds.

use super::ancestry::{Brain, grow};
use super::evolution::{Progress, Run, ScoredIn};
use super::experiment::Setup;
use super::learning::InnateScore;
use super::{Encoding, GenomeOf, Member, Study};
use morphevo_engine::evolution::{Id, Novelty, Species};
use morphevo_engine::snapshot::{self, SnapshotError};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Serialize, Deserialize)]
struct State<Genome> {
    progress: Progress,
    /// Oldest first.
    survivors: Vec<Survivor<Genome>>,
    search_memory: Vec<u8>,
}

/// The components that cannot be derived again.
#[derive(Serialize, Deserialize)]
struct Survivor<Genome> {
    member: Member,
    genome: Genome,
    novelty: Novelty,
    species: Option<Species>,
    brain: Option<Brain>,
    innate_score: Option<InnateScore>,
}

fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<(), SnapshotError> {
    if holds { Ok(()) } else { Err(SnapshotError::Damaged(fault())) }
}

fn check_genome<E: Encoding>(
    encoding: &E,
    id: Id,
    genome: &E::Genome,
) -> Result<(), SnapshotError> {
    require(encoding.is_valid(genome), || format!("the genome of individual {} is not valid", id.0))
}

impl<S: Study> Run<S> {
    pub(super) fn encode(&self) -> Result<Vec<u8>, SnapshotError> {
        let survivors =
            self.population.query::<(&Id, &GenomeOf<S>, &Novelty, Option<&Species>), _>(
                |(&id, genome, &novelty, species)| Survivor {
                    member: self.member(id),
                    genome: genome.clone(),
                    novelty,
                    species: species.copied(),
                    brain: self.population.find::<Brain>(id).as_deref().cloned(),
                    innate_score: self.population.find::<InnateScore>(id).as_deref().copied(),
                },
            );
        let (progress, search_memory) = (self.progress.clone(), self.search.save()?);
        snapshot::encode(&State { progress, survivors, search_memory })
    }

    /// A checksum shows only that a file is as it was written, so all that the systems rely on is
    /// checked here.
    pub(super) fn decode(setup: Arc<Setup<S>>, bytes: &[u8]) -> Result<Self, SnapshotError> {
        let State { progress, survivors, search_memory } = snapshot::decode(bytes)?;
        let scoring = &setup.scoring;
        let is_a_place = |place: &[f64]| {
            place.len() == scoring.descriptor_count() && place.iter().all(|it| it.is_finite())
        };
        let is_sound = progress.archive.iter().all(|entry| is_a_place(&entry.descriptor))
            && progress.generation < 1 << 30
            && progress.births < 1 << 50
            && (progress.generation == 0) == (progress.births == 0)
            && (progress.generation == 0) == survivors.is_empty();
        require(is_sound, || "its counts or its archive are not valid".to_owned())?;

        let mut run = Self::new(setup.clone());
        run.search = setup.choice.search.clone().resume(&search_memory)?;
        for Survivor::<GenomeOf<S>> { member, genome, novelty, species, brain, innate_score } in
            survivors
        {
            let Member { id, lineage, scored_in, outcome } = member;
            check_genome(setup.study.encoding(), id, &genome)?;
            let is_sound = (1..=progress.births).contains(&id.0)
                && lineage.born <= progress.generation
                && outcome.measures.len() == scoring.measures.len()
                && scoring.is_sound(&outcome);
            require(is_sound, || format!("the record of individual {} is not valid", id.0))?;
            run.population.spawn(id, lineage, (genome, outcome, ScoredIn(scored_in), novelty));
            species.into_iter().for_each(|species| run.population.set(id, species));
            brain.into_iter().for_each(|brain| run.population.set(id, brain));
            innate_score.into_iter().for_each(|score| run.population.set(id, score));
        }
        run.progress = progress;
        if run.progress.generation > 0 {
            run.develop();
            scoring.describe(&mut run.population);
            run.place_in_grid();
            run.set_objectives(run.progress.generation);
        }
        Ok(run)
    }
}

/// The robots of the `wanted` in a state of any format and model version. `survivors` is its
/// checkpoint's list.
pub(super) fn robots<E: Encoding>(
    encoding: &E,
    (format_version, state): (u16, &[u8]),
    survivors: &[Member],
    wanted: &[Id],
) -> Result<Vec<E::Robot>, SnapshotError> {
    let stored: BTreeMap<Id, (E::Genome, Option<Brain>)> = match format_version {
        1 => genomes_of_format_1(state, survivors)?
            .into_iter()
            .map(|(id, it)| (id, (it, None)))
            .collect(),
        _ => {
            let State { survivors, .. } = snapshot::decode(state)?;
            survivors.into_iter().map(|it| (it.member.id, (it.genome, it.brain))).collect()
        }
    };
    stored.iter().try_for_each(|(&id, (genome, _))| check_genome(encoding, id, genome))?;
    let robots =
        wanted.iter().map(|id| stored.get(id).map(|it| grow(encoding, &it.0, it.1.as_ref())));
    let missing = || SnapshotError::Damaged("a survivor's genome is missing".to_owned());
    robots.collect::<Option<_>>().ok_or_else(missing)
}

/// Format 1 has each survivor's [`Member`] and genome, oldest first, between values whose types
/// belonged to the study's own search. Those are passed over by looking for the next member's bytes.
fn genomes_of_format_1<Genome: serde::de::DeserializeOwned>(
    mut state: &[u8],
    survivors: &[Member],
) -> Result<BTreeMap<Id, Genome>, SnapshotError> {
    let oldest_first: BTreeMap<Id, &Member> = survivors.iter().map(|it| (it.id, it)).collect();
    let mut genomes = BTreeMap::new();
    for (id, member) in oldest_first {
        let bytes = snapshot::encode(member)?;
        let start = state.windows(bytes.len()).position(|window| window == bytes);
        let missing =
            || SnapshotError::Damaged(format!("it has no genome for individual {}", id.0));
        let (genome, rest) =
            snapshot::decode_start(&state[start.ok_or_else(missing)? + bytes.len()..])?;
        genomes.insert(id, genome);
        state = rest;
    }
    Ok(genomes)
}
