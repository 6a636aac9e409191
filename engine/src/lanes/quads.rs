//! Records of four numbers, and their conversion to and from lanes.
//!
//! Loading whole records and transposing them is several times faster than a CPU's own gather.
#![allow(unsafe_code, reason = "a bounds check for each lane doubles the cost of a gather")]

use super::Lanes;

/// Four numbers that are loaded and stored together.
pub type Quad = [f32; 4];

/// The fields of the first `L::WIDTH` records, with one record in each lane.
#[inline(always)]
pub fn load_quads<L: Lanes>(quads: &[Quad]) -> [L; 4] {
    let quads = &quads[..L::WIDTH];
    read(
        #[inline(always)]
        |lane| quads[lane],
    )
}

/// The inverse of [`load_quads`].
#[inline(always)]
pub fn store_quads<L: Lanes>(quads: &mut [Quad], fields: [L; 4]) {
    let quads = &mut quads[..L::WIDTH];
    write(
        fields,
        #[inline(always)]
        |lane, quad| quads[lane] = quad,
    );
}

/// The four numbers from each lane's index on. Indices count numbers, not records, which spares a
/// shift for each lane.
#[inline(always)]
pub fn gather<L: Lanes>(numbers: &[f32], indices: &[u32]) -> [L; 4] {
    let indices = checked::<L>(indices, numbers);
    read(
        #[inline(always)]
        // SAFETY: `checked` has found four numbers at every index, and a `Quad` is aligned as one is.
        |lane| unsafe { *numbers.as_ptr().add(from_memory(&indices[lane])).cast::<Quad>() },
    )
}

/// The inverse of [`gather`]. Lanes with the same index must hold the same record.
#[inline(always)]
pub fn scatter<L: Lanes>(numbers: &mut [f32], indices: &[u32], fields: [L; 4]) {
    let indices = checked::<L>(indices, numbers);
    write(
        fields,
        #[inline(always)]
        // SAFETY: as in `gather`.
        |lane, quad| unsafe {
            *numbers.as_mut_ptr().add(from_memory(&indices[lane])).cast::<Quad>() = quad;
        },
    );
}

#[inline(always)]
pub(super) fn read<L: Lanes>(quad: impl Fn(usize) -> Quad) -> [L; 4] {
    if L::WIDTH == 1 {
        return quad(0).map(L::splat);
    }
    let mut vectors = [L::zero(); 4];
    for (first, vector) in vectors.iter_mut().enumerate() {
        *vector = L::from_quads(|group| quad(4 * group + first));
    }
    transpose(vectors)
}

#[inline(always)]
fn write<L: Lanes>(fields: [L; 4], mut put: impl FnMut(usize, Quad)) {
    let vectors = transpose(fields);
    let quads: &[Quad] = bytemuck::cast_slice(&vectors);
    for lane in 0..L::WIDTH {
        put(lane, quads[lane % 4 * L::WIDTH.div_ceil(4) + lane / 4]);
    }
}

/// Loads an index. The compiler would rather pick it out of the vector that [`checked`] loaded,
/// which makes a gather twice as slow.
#[inline(always)]
fn from_memory(index: &u32) -> usize {
    // SAFETY: a reference is valid for reads.
    unsafe { std::ptr::read_volatile(index) as usize }
}

/// One index for each lane, all of them in range. Without a branch for each, this is one comparison.
#[inline(always)]
fn checked<'a, L: Lanes>(indices: &'a [u32], numbers: &[f32]) -> &'a [u32] {
    let indices = &indices[..L::WIDTH];
    assert!(L::are_below(indices, numbers.len().saturating_sub(3) as u32));
    indices
}

/// Transposes each block of four lanes by four vectors.
#[inline(always)]
fn transpose<L: Lanes>([a, b, c, d]: [L; 4]) -> [L; 4] {
    if L::WIDTH == 1 {
        return [a, b, c, d];
    }
    let ([low_ac, high_ac], [low_bd, high_bd]) = (a.zip_quads(c), b.zip_quads(d));
    let ([first, second], [third, fourth]) = (low_ac.zip_quads(low_bd), high_ac.zip_quads(high_bd));
    [first, second, third, fourth]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lanes::{InstructionSet, Kernel, dispatch};

    struct RoundTrips;

    impl Kernel for RoundTrips {
        type Output = ();
        fn run<L: Lanes>(self) {
            let records: Vec<Quad> =
                (0..40).map(|record| [0.0, 0.1, 0.2, 0.3].map(|x| x + record as f32)).collect();
            let indices: Vec<u32> =
                (0..L::WIDTH as u32).map(|lane| (7 * lane + 3) % 40 * 4).collect();
            let fields = gather::<L>(records.as_flattened(), &indices);
            let mut in_order = vec![[0.0; 4]; L::WIDTH];
            store_quads(&mut in_order, fields);
            let mut copies = vec![[-1.0; 4]; records.len()];
            scatter(copies.as_flattened_mut(), &indices, load_quads::<L>(&in_order));
            for (lane, index) in indices.into_iter().map(|index| index as usize / 4).enumerate() {
                assert_eq!(fields.map(|field| field.lane(lane)), records[index]);
                assert_eq!([in_order[lane], copies[index]], [records[index]; 2]);
            }
            assert_eq!(copies.iter().filter(|copy| copy[0] >= 0.0).count(), L::WIDTH);
        }
    }

    struct PastTheEnd;

    impl Kernel for PastTheEnd {
        type Output = ();
        fn run<L: Lanes>(self) {
            for bad in [3, 1 << 31, u32::MAX] {
                let mut indices = vec![2; L::WIDTH];
                indices[L::WIDTH - 1] = bad;
                assert!(std::panic::catch_unwind(|| gather::<L>(&[0.0; 6], &indices)).is_err());
            }
        }
    }

    #[test]
    fn an_index_past_the_end_is_never_read() {
        InstructionSet::available().into_iter().for_each(|set| dispatch(set, PastTheEnd));
    }

    #[test]
    fn records_reach_their_lanes_and_return_at_every_width() {
        InstructionSet::available().into_iter().for_each(|set| dispatch(set, RoundTrips));
    }
}
