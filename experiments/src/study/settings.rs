//! The settings that every study gets.

use morphevo_engine::evolution::learning::{Method, Schooling};

/// The most robots that a population, or one generation's children, can number.
pub(super) const POPULATION_LIMIT: usize = 100_000;

crate::settings! {
    /// The settings that every study gets.
    pub struct EvolutionSettings {
        /// The seed of all random numbers. Runs with one seed share their founders and trials.
        seed: u64 = 1;
        /// The number of generations, of which the founders are the first.
        generations: u32 = 100, in 1..=100_000;
        /// The number of founders, and of survivors in each generation.
        population: usize = 100, in 1..=POPULATION_LIMIT;
        /// The number of children in each generation; 0 makes as many as `population`.
        children: usize = 0, in 0..=POPULATION_LIMIT;
        /// What selection favours: "fitness" (also called "distance"), "novelty", "random",
        /// "novelty-and-simplicity", "novelty-with-local-competition", "map-elites", "nsga2", "neat"
        /// or "cma-es".
        search: super::searches::SearchName = "fitness".into();
        /// The score, as a formula over the columns of `eval --csv`. If empty, it is the task's own.
        fitness: String = String::new();
        /// Two or more formulas that "nsga2" and "neat" maximise together. They can also use
        /// `novelty` and `outscored`. If empty, "nsga2" takes the score and simplicity.
        objectives: Vec<String> = Vec::new();
        /// One or more formulas that span the space of novelty and the grid of "map-elites". If
        /// empty, they are the study's own.
        descriptors: Vec<String> = Vec::new();
        /// Whether to write individuals.csv, with a row for everyone ever born.
        individuals: bool = true;
        /// Tournaments.
        selection: SelectionSettings = SelectionSettings::default();
        /// Novelty.
        novelty: NoveltySettings = NoveltySettings::default();
        /// The grid of MAP-Elites.
        map: MapSettings = MapSettings::default();
        /// NEAT's species.
        species: SpeciesSettings = SpeciesSettings::default();
        /// CMA-ES.
        cma: CmaSettings = CmaSettings::default();
        /// Learning.
        learning: LearningSettings = LearningSettings::default();
    }

    /// Who breeds and who survives, under all searches but "neat" and "cma-es".
    pub struct SelectionSettings {
        /// How many survivors compete to be each parent. More is greedier.
        tournament: usize = 2, in 1..=100;
        /// What a tournament compares: "search", which is whatever `search` favours, or "distance",
        /// which is the score, as in the first paper's program.
        parents_by: ParentsBy = ParentsBy::Search;
        /// Who can survive: "plus" is parents and children, and "comma" is children alone. Under
        /// "worst", the children take the places of the worst parents.
        replacement: Replacement = Replacement::Plus;
    }

    /// How novelty is measured.
    pub struct NoveltySettings {
        /// Novelty is the mean distance to this many nearest others among parents, children and archive.
        neighbours: usize = 15, in 1..=1000;
        /// The chance of a newborn to enter the archive.
        archive_probability: f64 = 0.3, in 0.0..=1.0;
        /// The most that the archive holds. After that, a newcomer replaces a random entry.
        archive_size: usize = 50, in 0..=1_000_000;
        /// Whether survivors' novelty is measured again in every generation, as Lehman and Stanley
        /// do, and not only at birth.
        rescore: bool = true;
    }

    /// The grid over `descriptors`, in each cell of which MAP-Elites keeps the best robot.
    pub struct MapSettings {
        /// The number of cells along each of the `descriptors`, or one number for all. If empty, 10.
        bins: Vec<u32> = Vec::new(), in 1..=10_000;
        /// The least and greatest value of each of the `descriptors`; the outer cells also take all
        /// beyond. If empty, the grid spans all values met so far.
        ranges: Vec<[f64; 2]> = Vec::new(), in -1e12..=1e12;
    }

    /// Species, and who breeds in them, under "neat".
    pub struct SpeciesSettings {
        /// The share, from the best, that may be parents: of each species on one objective, and of
        /// the whole population on several.
        parent_share: f64 = 0.3, in 0.0..=1.0;
        /// On one objective, the best of a species with this many members survives, as does the
        /// best of all.
        elite_size: usize = 6, in 1..=POPULATION_LIMIT;
        /// The distance within which a genome joins a species, at first. A link or part that only
        /// one of two genomes has counts 1.
        threshold: f64 = 3.0, in 0.0..=1000.0;
        /// How far the threshold moves while it gives too few species or too many.
        threshold_step: f64 = 0.2, in 0.0..=100.0;
        /// With fewer species than this, the threshold falls.
        fewest: usize = 5, in 1..=POPULATION_LIMIT;
        /// The most species: on one objective, and on several. The threshold rises rather than give more.
        most: [usize; 2] = [15, 15], in 1..=POPULATION_LIMIT;
        /// The generations that a species may go without a new best score and still breed: on one
        /// objective, and on several.
        stall_limit: [u32; 2] = [15, 250], in 0..=1_000_000;
    }

    /// How "cma-es" tunes the brain of the best founder.
    pub struct CmaSettings {
        /// The standard deviation of the first samples, as a share of each parameter's range.
        step: f64 = 0.2, in 0.0001..=1.0;
    }

    /// How each newborn tunes its brain before it is scored.
    pub struct LearningSettings {
        /// The optimiser: "none", "cma-es" or "revde".
        method: LearningMethod = LearningMethod::None;
        /// The evaluations in one life, of which the first is of the inherited brain.
        evaluations: usize = 280, in 1..=1_000_000;
        /// Whether children get what their parents learnt (Lamarckian) or not (Darwinian).
        inherit: bool = false;
        /// The number of CMA-ES's samples in a round, or of RevDE's members. 0 is the usual: 4 + 3 ln n
        /// for n numbers, or 10.
        population: usize = 0, in 0..=1000;
        /// The standard deviation of the first tries, as a share of each number's range.
        step: f64 = 0.25, in 0.0001..=10.0;
        /// Whether the founders pass on what they learnt even without `inherit`.
        founders_inherit: bool = false;
        /// Whether the fitter of two parents, where a cross favours one, is judged before learning.
        compare_mates_at_birth: bool = false;
    }
}

crate::choice! {
    /// An optimiser for one life.
    pub enum LearningMethod {
        /// Brains stay as they were inherited.
        None = "none",
        /// The covariance matrix adaptation evolution strategy.
        CmaEs = "cma-es",
        /// Reversible differential evolution.
        RevDe = "revde",
    }

    /// What a tournament compares.
    pub enum ParentsBy {
        /// Whatever the search favours.
        Search = "search",
        /// The score.
        Distance = "distance",
    }

    /// Who can survive a generation.
    pub enum Replacement {
        /// Parents and children.
        Plus = "plus",
        /// Children alone.
        Comma = "comma",
        /// All children, and the best parents.
        Worst = "worst",
    }
}

impl LearningSettings {
    pub(super) fn schooling(&self, is_bounded: bool) -> Option<Schooling> {
        let method = match self.method {
            LearningMethod::None => return None,
            LearningMethod::CmaEs => Method::CmaEs,
            LearningMethod::RevDe => Method::RevDe,
        };
        let population = (self.population > 0).then_some(self.population.max(2));
        Some(Schooling {
            method,
            evaluations: self.evaluations,
            population,
            step: self.step,
            is_bounded,
        })
    }

    pub(crate) fn is_on(&self) -> bool {
        self.method != LearningMethod::None
    }

    pub(super) fn is_inherited(&self, is_founder: bool) -> bool {
        self.inherit || is_founder && self.founders_inherit
    }
}

impl EvolutionSettings {
    /// The number of children in each generation.
    pub(crate) fn brood(&self) -> usize {
        if self.children == 0 { self.population } else { self.children }
    }

    /// The founders and children of the first `generations`.
    pub(crate) fn births(&self, generations: u32) -> usize {
        self.population + self.brood() * (generations.max(1) as usize - 1)
    }
}
