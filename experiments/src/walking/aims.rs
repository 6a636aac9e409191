//! What searches tell walkers apart by, unless `descriptors` says otherwise.

use super::Course;
use super::settings::{Rules, Space};
use crate::study::{Aims, MapAxis};
use morphevo_engine::evolution::grid::Axis;

impl Course {
    pub(crate) fn aims(&self) -> Aims {
        let Rules { novelty, map, .. } = &self.rules;
        let descriptors: &[&str] = match novelty.space {
            Space::EndPosition => &["end_x", "end_y"],
            // Over those of a large robot, which gives the three a like weight.
            Space::Morphology => &["reach / 0.5", "mass / 0.5", "motors / 8"],
        };
        let axis = |label: &str, formula: &str, bins, range| MapAxis {
            label: label.to_owned(),
            formula: formula.to_owned(),
            axis: Axis { bins, range: Some(range) },
        };
        let map = vec![
            axis("complexity", "complexity", map.complexity_bins, [0.0, 1.0]),
            axis("x", "end_x", map.position_bins, [-map.reach, map.reach]),
            axis("y", "end_y", map.position_bins, [-map.reach, map.reach]),
        ];
        Aims {
            descriptors: descriptors.iter().map(|&it| it.to_owned()).collect(),
            map,
            simplicity: None,
        }
    }
}
