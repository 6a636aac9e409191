//! One robot per lane against glam's one vector per register, on the core of forward kinematics:
//! placing each link of a chain, and finding its axes and its centre of mass.
//!
//! Both sides do the same operations on the same numbers, and must give the same answer. Turning an
//! inertia is left out, as glam has no symmetric matrix and would do more arithmetic for it.

use bytemuck::Zeroable;
use criterion::{Bencher, Criterion, Throughput};
use glam::{Mat3A, Quat, Vec3A};
use morphevo_engine::Random;
use morphevo_engine::lanes::{self, InstructionSet, Kernel, Lanes, dispatch};
use morphevo_engine::lanes::{read_lane, write_lane};
use std::hint::black_box;

const ROBOTS: usize = 64;
const LINKS: usize = 12;
/// The libraries order their sums differently, so they round differently.
const TOLERANCE: f32 = 1e-5;

/// A link's turn from its parent, its child's anchor and its centre of mass, the last two in its own
/// frame.
type Link = (Quat, Vec3A, Vec3A);
type WideLink<L> = (lanes::Quat<L>, lanes::Vec3<L>, lanes::Vec3<L>);
/// A link's axes and centre of mass, in the world.
type Placed = (Mat3A, Vec3A);
type WidePlaced<L> = (lanes::Mat3<L>, lanes::Vec3<L>);

pub fn compare(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("placing links");
    group.throughput(Throughput::Elements((ROBOTS * LINKS) as u64));
    let links = random_links();
    let mut placed = vec![(Mat3A::ZERO, Vec3A::ZERO); links.len()];
    place_with_glam(&links, &mut placed);
    group.bench_function("glam", |bencher| {
        bencher.iter(|| place_with_glam(black_box(&links), black_box(&mut placed)))
    });
    for set in InstructionSet::available() {
        group.bench_function(format!("lanes, {set}"), |bencher| {
            dispatch(set, PlaceInLanes { bencher, links: &links, expected: &placed })
        });
    }
}

fn random_links() -> Vec<Link> {
    let mut random = Random::stream(1, "links", 0, 0);
    let mut vector = |size: f64| Vec3A::from([(); 3].map(|()| random.between(-size, size) as f32));
    let link = |_| (Quat::from_scaled_axis(vector(1.0).into()), vector(0.04), vector(0.02));
    (0..ROBOTS * LINKS).map(link).collect()
}

fn place_with_glam(links: &[Link], placed: &mut [Placed]) {
    for (chain, placed) in links.chunks(LINKS).zip(placed.chunks_mut(LINKS)) {
        let (mut rotation, mut position) = (Quat::IDENTITY, Vec3A::ZERO);
        for (&(turn, anchor, centre), placed) in chain.iter().zip(placed) {
            rotation *= turn;
            let axes = Mat3A::from_quat(rotation);
            *placed = (axes, position + axes * centre);
            position += axes * anchor;
        }
    }
}

#[inline(always)]
fn place_in_lanes<L: Lanes>(links: &[WideLink<L>], placed: &mut [WidePlaced<L>]) {
    for (chain, placed) in links.chunks(LINKS).zip(placed.chunks_mut(LINKS)) {
        let mut rotation = lanes::Quat { vector: lanes::Vec3::zero(), scalar: L::splat(1.0) };
        let mut position = lanes::Vec3::zero();
        for (&(turn, anchor, centre), placed) in chain.iter().zip(placed) {
            rotation = rotation * turn;
            let axes = rotation.to_matrix();
            *placed = (axes, position + axes * centre);
            position += axes * anchor;
        }
    }
}

struct PlaceInLanes<'a, 'b> {
    bencher: &'a mut Bencher<'b>,
    links: &'a [Link],
    expected: &'a [Placed],
}

impl Kernel for PlaceInLanes<'_, '_> {
    type Output = ();

    fn run<L: Lanes>(self) {
        let vector_and_lane = |index: usize| {
            let (robot, link) = (index / LINKS, index % LINKS);
            (robot / L::WIDTH * LINKS + link, robot % L::WIDTH)
        };
        let mut links: Vec<WideLink<L>> = vec![Zeroable::zeroed(); self.links.len() / L::WIDTH];
        for (index, (turn, anchor, centre)) in self.links.iter().enumerate() {
            let (vector, lane) = vector_and_lane(index);
            write_lane::<L, _, _>(&mut links[vector].0, lane, &turn.to_array());
            write_lane::<L, _, _>(&mut links[vector].1, lane, &anchor.to_array());
            write_lane::<L, _, _>(&mut links[vector].2, lane, &centre.to_array());
        }

        let mut placed: Vec<WidePlaced<L>> = vec![Zeroable::zeroed(); links.len()];
        self.bencher.iter(|| {
            L::vectorize(
                #[inline(always)]
                || place_in_lanes(black_box(&links), black_box(&mut placed)),
            )
        });

        for (index, expected) in self.expected.iter().enumerate() {
            let (vector, lane) = vector_and_lane(index);
            let axes = Mat3A::from_cols_array(&read_lane::<L, _, _>(&placed[vector].0, lane));
            let centre = Vec3A::from_array(read_lane::<L, _, _>(&placed[vector].1, lane));
            assert!(
                axes.abs_diff_eq(expected.0, TOLERANCE)
                    && centre.abs_diff_eq(expected.1, TOLERANCE),
                "lanes put link {index} at {centre}, and glam at {}",
                expected.1
            );
        }
    }
}
