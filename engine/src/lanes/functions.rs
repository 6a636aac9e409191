//! Elementary functions from exactly rounded operations, so that they agree on every CPU.

use super::Lanes;
use std::f32::consts::{FRAC_PI_2, LOG2_E, PI, TAU};

/// 1.5 · 2²³. Adding it leaves no bits for a fraction, so the sum is rounded to an integer.
const ROUNDER: f32 = 12_582_912.0;

/// The nearest integer, ties to even, for values below 2²² in size.
#[inline(always)]
pub fn round<L: Lanes>(x: L) -> L {
    (x + ROUNDER) - ROUNDER
}

/// The same direction as an angle in -π..π.
#[inline(always)]
pub fn wrap_angle<L: Lanes>(angle: L) -> L {
    angle - round(angle * (1.0 / TAU)) * TAU
}

/// The sine and cosine of an angle in -π..π (see [`wrap_angle`]), to 3e-7.
#[inline(always)]
pub fn sin_cos<L: Lanes>(angle: L) -> (L, L) {
    sine_and_cosine::<L, false>(angle)
}

/// [`sin_cos`] with [fused](Lanes::mul_add) multiply-adds, which give other last bits.
#[inline(always)]
pub fn fused_sin_cos<L: Lanes>(angle: L) -> (L, L) {
    sine_and_cosine::<L, true>(angle)
}

#[inline(always)]
fn sine_and_cosine<L: Lanes, const IS_FUSED: bool>(angle: L) -> (L, L) {
    // Reflect into -π/2..π/2, where Taylor's series to x¹² are exact to `f32`.
    let is_far = angle.magnitude().above(L::splat(FRAC_PI_2));
    let half_turn = angle.below(L::zero()).negate(L::splat(PI));
    let x = is_far.select(half_turn - angle, angle);
    let square = x * x;
    let odd = [-1.0 / 39_916_800.0, 1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0];
    let even =
        [1.0 / 479_001_600.0, -1.0 / 3_628_800.0, 1.0 / 40_320.0, -1.0 / 720.0, 1.0 / 24.0, -0.5];
    let sine =
        multiply_add::<L, IS_FUSED>(x * square, polynomial::<L, IS_FUSED, _>(square, odd), x);
    let cosine = multiply_add::<L, IS_FUSED>(
        square,
        polynomial::<L, IS_FUSED, _>(square, even),
        L::splat(1.0),
    );
    (sine, is_far.negate(cosine))
}

/// eˣ to a relative 3e-7, with `x` held to ±80 so that the result is a normal number.
#[inline(always)]
pub fn exp<L: Lanes>(x: L) -> L {
    exponential::<L, false>(x.within(L::splat(-80.0), L::splat(80.0)))
}

/// [`exp`] with [fused](Lanes::mul_add) multiply-adds.
#[inline(always)]
pub fn fused_exp<L: Lanes>(x: L) -> L {
    exponential::<L, true>(x.within(L::splat(-80.0), L::splat(80.0)))
}

#[inline(always)]
fn exponential<L: Lanes, const IS_FUSED: bool>(x: L) -> L {
    // eˣ = 2ⁿ eʳ with |r| ≤ ln 2 / 2. ln 2 is split so that n times its head is exact.
    const LN_2_HEAD: f32 = 355.0 / 512.0;
    const LN_2_TAIL: f32 = (std::f64::consts::LN_2 - LN_2_HEAD as f64) as f32;
    let biased = multiply_add::<L, IS_FUSED>(x, L::splat(LOG2_E), L::splat(ROUNDER + 127.0));
    let n = biased - (ROUNDER + 127.0);
    let r = multiply_add::<L, IS_FUSED>(n, L::splat(-LN_2_HEAD), x);
    let r = multiply_add::<L, IS_FUSED>(n, L::splat(-LN_2_TAIL), r);
    let series = [1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];
    polynomial::<L, IS_FUSED, _>(r, series) * biased.low_bits_to_exponent()
}

/// 1 / (1 + e⁻ˣ). It saturates at e⁻³⁰, so that products of outputs stay clear of the subnormal
/// numbers, which some CPUs compute a hundred times slower.
#[inline(always)]
pub fn sigmoid<L: Lanes>(x: L) -> L {
    (exp((-x).lesser(L::splat(30.0))) + 1.0).inverse()
}

/// [`sigmoid`] with [fused](Lanes::mul_add) multiply-adds.
#[inline(always)]
pub fn fused_sigmoid<L: Lanes>(x: L) -> L {
    (exponential::<L, true>((-x).within(L::splat(-30.0), L::splat(30.0))) + 1.0).inverse()
}

/// A polynomial with [fused](Lanes::mul_add) multiply-adds, highest power first.
#[inline(always)]
pub fn fused_polynomial<L: Lanes, const N: usize>(x: L, coefficients: [f32; N]) -> L {
    polynomial::<L, true, N>(x, coefficients)
}

#[inline(always)]
fn multiply_add<L: Lanes, const IS_FUSED: bool>(a: L, b: L, addend: L) -> L {
    if IS_FUSED { a.mul_add(b, addend) } else { a * b + addend }
}

/// Horner's rule, highest power first.
#[inline(always)]
fn polynomial<L: Lanes, const IS_FUSED: bool, const N: usize>(x: L, coefficients: [f32; N]) -> L {
    let mut sum = L::splat(coefficients[0]);
    for &coefficient in &coefficients[1..] {
        sum = multiply_add::<L, IS_FUSED>(sum, x, L::splat(coefficient));
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lanes::{InstructionSet, Kernel, dispatch};

    fn samples(limit: f32) -> impl Iterator<Item = f32> {
        (-20_000..=20_000).map(move |index| index as f32 / 20_000.0 * limit)
    }

    #[test]
    fn sine_and_cosine_match_libm() {
        for angle in samples(PI) {
            for (sine, cosine) in [sin_cos(angle), fused_sin_cos(angle)] {
                assert!((f64::from(sine) - libm::sin(angle.into())).abs() < 3e-7, "{angle}");
                assert!((f64::from(cosine) - libm::cos(angle.into())).abs() < 3e-7, "{angle}");
            }
        }
    }

    #[test]
    fn exponential_matches_libm() {
        for x in samples(80.0) {
            for found in [exp(x), fused_exp(x)] {
                assert!((f64::from(found) / libm::exp(x.into()) - 1.0).abs() < 3e-7, "{x}");
            }
        }
    }

    struct Table;

    impl Kernel for Table {
        type Output = Vec<u32>;
        fn run<L: Lanes>(self) -> Vec<u32> {
            let inputs: Vec<f32> = samples(100.0).take(40_000).collect();
            let mut bits = Vec::new();
            for chunk in inputs.chunks(L::WIDTH) {
                let x = L::from_fn(|lane| chunk[lane]);
                let (sine, cosine) = sin_cos(wrap_angle(x));
                let not_a_number = L::splat(f32::NAN);
                let results = [
                    sine,
                    cosine,
                    sigmoid(x),
                    fused_sigmoid(x),
                    sine.mul_add(x * 1e-38, cosine * 1e-38),
                    sine.lesser_unsigned(cosine),
                    sine.greater_signed(cosine),
                    not_a_number.lesser(x),
                    not_a_number.greater(x),
                ];
                for lane in 0..L::WIDTH {
                    bits.extend(results.map(|result| result.lane(lane).to_bits()));
                }
            }
            bits
        }
    }

    #[test]
    fn every_instruction_set_gives_the_same_bits() {
        let expected = dispatch(InstructionSet::SCALAR, Table);
        for set in InstructionSet::available() {
            assert!(dispatch(set, Table) == expected, "{set}");
        }
    }
}
