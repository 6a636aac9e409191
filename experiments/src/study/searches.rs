//! The searches by name: what each ranks on, and which of the engine's it is.

use super::settings::{EvolutionSettings, ParentsBy, Replacement};
use crate::settings::{Invalid, Value, suggest};
use morphevo_engine::evolution::search::{Favour, MapElites, Neat, Speciation, Tournament, Tuning};
use morphevo_engine::evolution::{Birth, Generation, Population, Search};
use morphevo_engine::snapshot::{self, SnapshotError};
use std::path::Path;
use std::sync::Arc;

const SCORE: &str = "score";
const SIMPLICITY: &str = "-complexity";

/// Each name, its method, and what it ranks on unless `objectives` says otherwise.
const BUILT_IN: [(&str, Method, &[&str]); 10] = [
    ("fitness", Method::Tournament, &[SCORE]),
    ("distance", Method::Tournament, &[SCORE]),
    ("novelty", Method::Tournament, &["novelty"]),
    ("random", Method::Drift, &[SCORE]),
    ("novelty-and-simplicity", Method::Tournament, &["novelty", SIMPLICITY]),
    ("novelty-with-local-competition", Method::Tournament, &["novelty", "outscored"]),
    ("map-elites", Method::MapElites, &[SCORE]),
    ("nsga2", Method::Nsga2, &[SCORE, SIMPLICITY]),
    ("neat", Method::Neat, &[SCORE]),
    ("cma-es", Method::CmaEs, &[SCORE]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    Tournament,
    Nsga2,
    Drift,
    MapElites,
    Neat,
    CmaEs,
    /// One that a user's program added to the catalog, at this place.
    Own(usize),
}

/// The name of a search, in lower case and with `-` between words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SearchName(String);

impl From<&str> for SearchName {
    fn from(name: &str) -> Self {
        Self(name.trim().to_lowercase().replace('_', "-"))
    }
}

impl Value for SearchName {
    fn read(value: &toml::Value, folder: &Path) -> Result<Self, String> {
        String::read(value, folder).map(|name| name.as_str().into())
    }

    fn write(&self) -> toml::Value {
        self.0.write()
    }
}

/// The searches that a user's program has added.
#[derive(Clone, Default)]
pub(super) struct OwnSearches(Vec<(SearchName, Arc<dyn AnySearch>)>);

impl OwnSearches {
    pub fn add(&mut self, name: &str, search: impl Search) {
        let name = SearchName::from(name);
        assert!(self.names().all(|known| known != name.0), "two searches are named {}", name.0);
        self.0.push((name, Arc::new(search)));
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        BUILT_IN.iter().map(|row| row.0).chain(self.0.iter().map(|(name, _)| name.0.as_str()))
    }
}

/// The search that some settings ask for.
pub(super) struct Choice {
    pub method: Method,
    pub search: Arc<dyn AnySearch>,
    /// The formulas that it ranks on.
    pub objectives: Vec<String>,
    /// The place of simplicity among them, if it is there as a cost.
    pub cost: Option<usize>,
    /// Whether a generation is its children, and at most a few elites.
    pub replaces_parents: bool,
    pub warnings: Vec<String>,
}

impl Choice {
    /// With `has_cost`, simplicity is one more objective. `is_bounded` is said of brains' numbers.
    pub fn new(
        settings: &EvolutionSettings,
        has_cost: bool,
        is_bounded: bool,
        own: &OwnSearches,
    ) -> Result<Self, Invalid> {
        let name = &settings.search.0;
        let place = own.names().position(|known| known == name).ok_or_else(|| {
            let hint = suggest(name, own.names());
            Invalid::new(&["search"], format!("`search`: `{name}` is not a choice{hint}"))
        })?;
        let (method, defaults) = match BUILT_IN.get(place) {
            Some(&(_, method, objectives)) => (method, objectives),
            None => (Method::Own(place - BUILT_IN.len()), &[SCORE][..]),
        };
        check(settings, method)?;

        let takes_objectives = matches!(method, Method::Nsga2 | Method::Neat | Method::Own(_));
        let mut objectives = match takes_objectives && !settings.objectives.is_empty() {
            true => settings.objectives.clone(),
            false => defaults.iter().map(|&formula| formula.to_owned()).collect(),
        };
        if has_cost && !objectives.iter().any(|formula| formula == SIMPLICITY) {
            objectives.push(SIMPLICITY.to_owned());
        }
        let cost = objectives.iter().position(|formula| has_cost && formula == SIMPLICITY);
        let is_plain_neat = method == Method::Neat && objectives.len() == 1;
        if is_plain_neat && settings.brood() < settings.population {
            let message = "under \"neat\" children replace their parents, so it needs at least as many \
                           `children` as `population`";
            return Err(Invalid::new(&["children", "search"], message));
        }
        let replaces_parents = is_plain_neat
            || method == Method::CmaEs
            || settings.selection.replacement == Replacement::Comma;

        let ignores_score = method == Method::Drift
            || [&["novelty"][..], &["novelty", SIMPLICITY]].contains(&defaults);
        let doubts = [
            (
                !settings.objectives.is_empty() && !takes_objectives,
                "does not select on `objectives`; \"nsga2\" and \"neat\" do",
            ),
            (
                !settings.fitness.trim().is_empty() && ignores_score,
                "reports `fitness` but does not select on it; \"fitness\" does",
            ),
            (
                has_cost && method == Method::MapElites,
                "ranks on the score alone, so `cost` does nothing; subtract complexity in `fitness`",
            ),
        ];
        let doubts = doubts.into_iter().filter(|(holds, _)| *holds);
        let warnings = doubts.map(|(_, doubt)| format!("the search \"{name}\" {doubt}")).collect();
        let search = build(method, settings, objectives.len(), is_bounded, own);
        Ok(Self { method, search, objectives, cost, replaces_parents, warnings })
    }
}

fn check(settings: &EvolutionSettings, method: Method) -> Result<(), Invalid> {
    let replacement = settings.selection.replacement;
    let species = &settings.species;
    if replacement == Replacement::Comma && settings.brood() < settings.population {
        let message = "comma replacement needs at least as many `children` as `population`";
        Err(Invalid::new(&["selection.replacement", "children"], message))
    } else if replacement != Replacement::Plus && method == Method::MapElites {
        let message =
            "MAP-Elites keeps each elite until it is beaten, so it needs plus replacement";
        Err(Invalid::new(&["selection.replacement", "search"], message))
    } else if method == Method::CmaEs && settings.learning.is_on() {
        let message =
            "\"cma-es\" already tunes brains; choose another search, or no `learning.method`";
        Err(Invalid::new(&["learning.method", "search"], message))
    } else if method == Method::CmaEs && settings.brood() < 2 {
        let message = "\"cma-es\" learns by comparing children, so it needs two or more";
        Err(Invalid::new(&["children", "population", "search"], message))
    } else if settings.objectives.len() == 1 {
        let message = "`objectives` needs two or more formulas; give a single one as `fitness`";
        Err(Invalid::new(&["objectives"], message))
    } else if species.most.iter().any(|&most| most < species.fewest) && method == Method::Neat {
        let message = "`species.most` must be at least `species.fewest`";
        Err(Invalid::new(&["species.most", "species.fewest"], message))
    } else {
        Ok(())
    }
}

fn build(
    method: Method,
    settings: &EvolutionSettings,
    objectives: usize,
    is_bounded: bool,
    own: &OwnSearches,
) -> Arc<dyn AnySearch> {
    let (selection, species, several) =
        (&settings.selection, &settings.species, usize::from(objectives > 1));
    let is_blind = matches!(method, Method::Drift | Method::MapElites);
    let survivors = if is_blind { Favour::Chance } else { Favour::Objectives };
    let parents =
        if selection.parents_by == ParentsBy::Search { survivors } else { Favour::Fitness };
    let size = selection.tournament;
    let elders = match selection.replacement {
        Replacement::Plus => usize::MAX,
        Replacement::Comma => 0,
        Replacement::Worst => settings.population.saturating_sub(settings.brood()),
    };
    match method {
        Method::Tournament | Method::Nsga2 | Method::Drift => {
            Arc::new(Tournament { size, parents, survivors, elders })
        }
        Method::MapElites => Arc::new(MapElites { size, parents }),
        Method::Neat => Arc::new(Neat {
            speciation: Speciation {
                threshold: species.threshold,
                threshold_step: species.threshold_step,
                bounds: [species.fewest, species.most[several]],
                stall_limit: species.stall_limit[several],
            },
            parent_share: species.parent_share,
            elite_species_size: species.elite_size,
        }),
        Method::CmaEs => Arc::new(Tuning { step: settings.cma.step, is_bounded }),
        Method::Own(place) => own.0[place].1.clone(),
    }
}

/// A [`Search`] with the type of its memory hidden.
pub(super) trait AnySearch: Send + Sync {
    fn start(self: Arc<Self>) -> Box<dyn Searching>;
    fn resume(self: Arc<Self>, memory: &[u8]) -> Result<Box<dyn Searching>, SnapshotError>;
}

/// A [`Search`] with its memory.
pub(super) trait Searching: Send {
    fn ask(&mut self, population: &mut Population, generation: &Generation) -> Vec<Birth>;
    fn tell(&mut self, population: &mut Population, generation: &Generation);
    fn statistics(&self) -> Vec<(&'static str, f64)>;
    fn save(&self) -> Result<Vec<u8>, SnapshotError>;
}

impl<S: Search> AnySearch for S {
    fn start(self: Arc<Self>) -> Box<dyn Searching> {
        Box::new((self, S::Memory::default()))
    }

    fn resume(self: Arc<Self>, memory: &[u8]) -> Result<Box<dyn Searching>, SnapshotError> {
        let memory = snapshot::decode(memory)?;
        if !self.accepts(&memory) {
            return Err(SnapshotError::Damaged("its search's memory is not valid".to_owned()));
        }
        Ok(Box::new((self, memory)))
    }
}

impl<S: Search> Searching for (Arc<S>, S::Memory) {
    fn ask(&mut self, population: &mut Population, generation: &Generation) -> Vec<Birth> {
        self.0.ask(population, &mut self.1, generation)
    }

    fn tell(&mut self, population: &mut Population, generation: &Generation) {
        self.0.tell(population, &mut self.1, generation);
    }

    fn statistics(&self) -> Vec<(&'static str, f64)> {
        self.0.statistics(&self.1)
    }

    fn save(&self) -> Result<Vec<u8>, SnapshotError> {
        snapshot::encode(&self.1)
    }
}
