//! What Revolve2's robots inherit, and how founders and children get it.

use super::body::Body;
use super::design::Design;
use super::settings::{BrainEncoding, CppnSettings, Settings};
use super::{grid, growth, mutation};
use crate::study::Parents;
use crate::walking::tree::unshared_parts;
use glam::IVec3;
use morphevo_engine::Random;
use morphevo_engine::neural::cppn::{Cppn, Crossover};
use serde::{Deserialize, Serialize};

/// A brain's CPPN sees 1, and the cells of two hinges.
const BRAIN_INPUTS: usize = 7;
/// The grid's genes have a row for each x and y, and wrap round beyond these.
const GRID_ROWS: i32 = 483;
const GRID_WIDTH: i32 = 22;
const GRID_ORIGIN: i32 = 242;
/// A row has its hinge's internal weight, and one for each level offset within two steps.
const GRID_COLUMNS: usize = 14;
/// What it adds to a distance if shared genes differ by 1 on average: NEAT's c₃.
const WEIGHT_FACTOR: f64 = 0.4;

/// What makes a body, and what makes its brain.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Genome {
    body: BodyGenes,
    brain: BrainGenes,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum BodyGenes {
    Cppn(Cppn),
    Tree(Body),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum BrainGenes {
    Cppn(Cppn),
    /// The grid's genes, or one for each weight.
    Weights(Vec<f32>),
}

impl Genome {
    /// A random one. Genes of the grid are standard normal, and direct ones uniform in ±1.
    pub fn founder(settings: &Settings, random: &mut Random) -> Self {
        let cppn = &settings.cppn;
        let body = match settings.body.grows_from_cppn() {
            true => BodyGenes::Cppn(cppn.found(
                growth::INPUTS,
                growth::outputs(settings.body.version),
                random,
            )),
            false => BodyGenes::Tree(mutation::found(&settings.body, random)),
        };
        let genes = 0..gene_count(settings);
        let brain = match settings.brain.encoding {
            BrainEncoding::Cppn => BrainGenes::Cppn(cppn.found(BRAIN_INPUTS, 1, random)),
            BrainEncoding::Grid => {
                BrainGenes::Weights(genes.map(|_| settings.bounded(random.normal())).collect())
            }
            BrainEncoding::Direct => BrainGenes::Weights(
                genes.map(|_| settings.bounded(random.between(-1.0, 1.0))).collect(),
            ),
        };
        Self { body, brain }
    }

    /// A child, and whether the mate had a share in it. CPPNs are crossed, a tree comes from the
    /// parent, and weights come from the fitter of the two.
    pub fn child(parents: Parents<Self>, settings: &Settings, random: &mut Random) -> (Self, bool) {
        let (parent, mate) = (parents.parent, parents.mate.unwrap_or(parents.parent));
        let body = match (&parent.body, &mate.body) {
            (BodyGenes::Cppn(own), BodyGenes::Cppn(other)) => {
                BodyGenes::Cppn(settings.cppn.breed(own, other, random))
            }
            (BodyGenes::Tree(own), _) => {
                BodyGenes::Tree(mutation::mutate(own, &settings.body, random))
            }
            (own, _) => own.clone(),
        };
        let fitter = if parents.mate_is_fitter { mate } else { parent };
        let brain = match (&parent.brain, &mate.brain, &fitter.brain) {
            (BrainGenes::Cppn(own), BrainGenes::Cppn(other), _) => {
                BrainGenes::Cppn(settings.cppn.breed(own, other, random))
            }
            (_, _, BrainGenes::Weights(genes)) => {
                let mutate = |&gene: &f32| match random.chance(settings.brain.mutation) {
                    true => settings
                        .bounded(f64::from(gene) + settings.brain.mutation_step * random.normal()),
                    false => gene,
                };
                BrainGenes::Weights(genes.iter().map(mutate).collect())
            }
            (own, ..) => own.clone(),
        };
        let has_cppn = matches!(body, BodyGenes::Cppn(_)) || matches!(brain, BrainGenes::Cppn(_));
        (Self { body, brain }, parents.mate.is_some() && (has_cppn || parents.mate_is_fitter))
    }

    /// The body with its brain.
    pub fn design(&self, settings: &Settings) -> Design {
        let body = match &self.body {
            BodyGenes::Cppn(cppn) => growth::grow(cppn, settings),
            BodyGenes::Tree(body) => body.clone(),
        };
        let mut design = Design::new(body, settings.brain.pair_siblings);
        let weights: Vec<f32> = match &self.brain {
            BrainGenes::Weights(genes) => {
                loci(&design, settings).iter().map(|&it| genes[it]).collect()
            }
            BrainGenes::Cppn(cppn) => {
                let mut scratch = Vec::new();
                let weight = |ends: [IVec3; 2]| {
                    let [[a, b, c], [x, y, z]] = ends.map(|cell| cell.as_dvec3().to_array());
                    let sums = cppn.query_sums(
                        &[1.0, a, b, c, x, y, z],
                        settings.cppn.steepness,
                        &mut scratch,
                    );
                    settings.bounded(growth::sine(sums[0]))
                };
                ends(&design).into_iter().map(weight).collect()
            }
        };
        design.set_weights(weights);
        design
    }

    /// Writes the weights of the design that it gave, once that has learnt, into their genes. Says
    /// whether it has such genes.
    pub(super) fn inherit(&mut self, learnt: &Design, settings: &Settings) -> bool {
        let BrainGenes::Weights(genes) = &mut self.brain else { return false };
        for (locus, weight) in loci(learnt, settings).into_iter().zip(learnt.weights()) {
            genes[locus] = weight;
        }
        true
    }

    /// Whether it is of the kind and size that the settings give. One from a file may not be.
    pub(super) fn is_valid(&self, settings: &Settings) -> bool {
        let body = &settings.body;
        let has_its_body = match &self.body {
            BodyGenes::Cppn(cppn) => {
                body.grows_from_cppn()
                    && cppn.is_valid(growth::INPUTS, growth::outputs(body.version))
            }
            BodyGenes::Tree(own) if !body.evolves => *own == body.seed(),
            BodyGenes::Tree(own) => Body::new(own.version(), own.modules().to_vec()).is_ok(),
        };
        let has_cppn = settings.brain.encoding == BrainEncoding::Cppn;
        has_its_body
            && match &self.brain {
                BrainGenes::Cppn(cppn) => has_cppn && cppn.is_valid(BRAIN_INPUTS, 1),
                BrainGenes::Weights(genes) => !has_cppn && genes.len() == gene_count(settings),
            }
    }

    /// 1 for each module of a tree and each CPPN link that only one of them has, and a little for
    /// the weights that both have.
    pub(super) fn distance(&self, other: &Self) -> f64 {
        let of_cppns = |own: &Cppn, other: &Cppn| {
            let (unshared, differences) = own.compare(other);
            unshared as f64 + weighted_mean(differences.into_iter())
        };
        let bodies = match (&self.body, &other.body) {
            (BodyGenes::Cppn(own), BodyGenes::Cppn(other)) => of_cppns(own, other),
            (BodyGenes::Tree(own), BodyGenes::Tree(other)) => {
                unshared_parts([own.modules(), other.modules()], |it| it.kind as u64) as f64
            }
            _ => 0.0,
        };
        bodies
            + match (&self.brain, &other.brain) {
                (BrainGenes::Cppn(own), BrainGenes::Cppn(other)) => of_cppns(own, other),
                (BrainGenes::Weights(own), BrainGenes::Weights(other)) => {
                    weighted_mean(own.iter().zip(other).map(|(own, other)| f64::from(own - other)))
                }
                _ => 0.0,
            }
    }
}

fn weighted_mean(differences: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = differences.len().max(1) as f64;
    WEIGHT_FACTOR * differences.map(f64::abs).sum::<f64>() / count
}

fn gene_count(settings: &Settings) -> usize {
    match settings.brain.encoding {
        BrainEncoding::Direct => {
            Design::new(settings.body.seed(), settings.brain.pair_siblings).weights().count()
        }
        _ => GRID_ROWS as usize * GRID_COLUMNS,
    }
}

/// For each weight of a design, the cells of its two hinges. An internal weight has the same twice.
fn ends(design: &Design) -> Vec<[IVec3; 2]> {
    let (cells, hinges) = (grid::cells(design.body()), design.body().hinges());
    let numbers = (0..hinges.len()).map(|hinge| [hinge; 2]);
    let numbers = numbers.chain(design.pairs().iter().map(|pair| pair.hinges));
    numbers.map(|pair| pair.map(|hinge| cells[hinges[hinge]])).collect()
}

/// For each weight of a design, the index of its gene. On the grid, a pair has the higher of its two
/// rows, and hinges above one another share their genes.
fn loci(design: &Design, settings: &Settings) -> Vec<usize> {
    if settings.brain.encoding == BrainEncoding::Direct {
        return (0..design.weights().count()).collect();
    }
    let row =
        |cell: IVec3| (cell.x + GRID_WIDTH * cell.y + GRID_ORIGIN).rem_euclid(GRID_ROWS) as usize;
    let offsets = (-2..=2_i32).flat_map(|x| (x.abs() - 2..=2 - x.abs()).map(move |y| [x, y]));
    let locus = |(index, mut ends): (usize, [IVec3; 2])| {
        ends.sort_by_key(|&cell| row(cell));
        let offset = (ends[0] - ends[1]).truncate().to_array();
        let column = offsets.clone().position(|it| it == offset).map_or(0, |place| place + 1);
        row(ends[1]) * GRID_COLUMNS + if index < design.internal().len() { 0 } else { column }
    };
    ends(design).into_iter().enumerate().map(locus).collect()
}

impl Settings {
    /// A weight within its limits. One that is not a number becomes 0.
    pub(super) fn bounded(&self, weight: f64) -> f32 {
        let limit = if self.brain.clip_weights {
            self.brain.weight_limit
        } else {
            super::file::WEIGHT_LIMIT
        };
        if weight.is_nan() { 0.0 } else { weight.clamp(-limit, limit) as f32 }
    }
}

impl CppnSettings {
    fn found(&self, inputs: usize, outputs: usize, random: &mut Random) -> Cppn {
        let mut cppn = Cppn::random(inputs, outputs, random);
        (0..self.founder_mutations).for_each(|_| cppn.mutate(&self.one_mutation(), random));
        cppn
    }

    fn breed(&self, first: &Cppn, second: &Cppn, random: &mut Random) -> Cppn {
        let mut child = first.cross(second, Crossover::Pick, random);
        child.mutate(&self.one_mutation(), random);
        child
    }
}
