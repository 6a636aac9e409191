//! Whether one factor's effect differs between the levels of another.

use super::describe::mean;
use statrs::distribution::{ContinuousCDF, FisherSnedecor};

/// An interaction this small beside the values themselves, in squares, is rounding.
const ROUNDING: f64 = 1e-24;

/// The interaction term of an analysis of variance with repeated measures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interaction {
    /// The F statistic.
    pub f: f64,
    /// Its degrees of freedom: the effect's, and the error's.
    pub freedom: [f64; 2],
    /// Its p, if all contrasts between the levels vary alike (sphericity).
    pub p: f64,
    /// How nearly they do, up to 1 (Greenhouse and Geisser, 1959).
    pub epsilon: f64,
    /// Its p with both degrees of freedom multiplied by `epsilon`, which needs no sphericity.
    pub corrected_p: f64,
}

/// The interaction of two factors, from one table for each unit, with a row for each level of the
/// first and a column for each level of the second: statsmodels' `AnovaRM`.
///
/// A table less its row and column means is the interaction as that unit saw it. F sets the mean
/// of these against their scatter S over the units, and ε = (tr S)² / (freedom × tr S²).
pub fn interaction(units: &[Vec<Vec<f64>>]) -> Interaction {
    let seen: Vec<Vec<f64>> = units.iter().map(|table| doubly_centred(table)).collect();
    let by_cell = transposed(&seen);
    let means: Vec<f64> = by_cell.iter().map(|cell| mean(cell)).collect();
    let errors: Vec<Vec<f64>> = by_cell.iter().map(|cell| centred(cell)).collect();
    let effect = units.len() as f64 * dot(&means, &means);
    let error: f64 = errors.iter().map(|cell| dot(cell, cell)).sum();
    let total: f64 = units.iter().flatten().map(|row| dot(row, row)).sum();

    let rows = units.first().map_or(1, Vec::len).max(1) as f64;
    let contrasts = (rows - 1.0) * (means.len() as f64 / rows - 1.0).max(0.0);
    let freedom = [contrasts, contrasts * (units.len() as f64 - 1.0)];
    let f = match effect + error > ROUNDING * total {
        true => (effect / freedom[0]) / (error / freedom[1]),
        false => f64::NAN,
    };
    // E Eᵀ and Eᵀ E have the same sum of squares, so the smaller is taken.
    let vectors = if errors.len() <= units.len() { errors } else { transposed(&errors) };
    let products = vectors.iter().flat_map(|one| vectors.iter().map(|other| dot(one, other)));
    let squares: f64 = products.map(|product| product * product).sum();
    let epsilon = (error * error / (contrasts * squares)).min(1.0);
    let tail = |share: f64| match FisherSnedecor::new(share * freedom[0], share * freedom[1]) {
        Ok(_) if f == f64::INFINITY => 0.0,
        Ok(distribution) if !f.is_nan() => distribution.sf(f),
        _ => f64::NAN,
    };
    let epsilon = if f.is_nan() { f64::NAN } else { epsilon };
    Interaction { f, freedom, p: tail(1.0), epsilon, corrected_p: tail(epsilon) }
}

fn doubly_centred(table: &[Vec<f64>]) -> Vec<f64> {
    let rows: Vec<Vec<f64>> = table.iter().map(|row| centred(row)).collect();
    transposed(&rows).iter().flat_map(|column| centred(column)).collect()
}

fn centred(values: &[f64]) -> Vec<f64> {
    let centre = mean(values);
    values.iter().map(|value| value - centre).collect()
}

fn transposed(rows: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let column = |index: usize| rows.iter().map(|row| row[index]).collect();
    (0..rows.first().map_or(0, Vec::len)).map(column).collect()
}

fn dot(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(a, b)| a * b).sum()
}
