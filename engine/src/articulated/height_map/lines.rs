//! Straight lines over the ground, one at a time.
//!
//! The ground is flat between its *creases*, the sides of its triangles. So the depth of a line
//! under it changes linearly from one crease to the next.

use super::Surface;
use crate::lanes::{Lanes, Vec3};

/// One family of parallel creases.
pub(in crate::articulated) struct Creases {
    /// They lie where this times (x, y) is a whole number.
    across: [f32; 2],
    /// The way that they run.
    pub along: [f32; 2],
}

/// Those along y, along x, and along the diagonals.
pub(in crate::articulated) const CREASES: [Creases; 3] = [
    Creases { across: [1.0, 0.0], along: [0.0, 1.0] },
    Creases { across: [0.0, 1.0], along: [1.0, 0.0] },
    Creases { across: [1.0, -1.0], along: [1.0, 1.0] },
];

impl Creases {
    /// The number of the crease through a point, with a fraction between two.
    #[inline(always)]
    pub fn number<L: Lanes>(&self, point: Vec3<L>) -> L {
        point.x * self.across[0] + point.y * self.across[1]
    }

    /// The least and greatest number that a crease of this map has.
    #[inline(always)]
    pub fn range(&self, surface: &Surface) -> [f32; 2] {
        let [x, y] = [self.across[0] * surface.cells[0], self.across[1] * surface.cells[1]];
        [y.min(0.0), x + y.max(0.0)]
    }
}

impl Surface {
    /// Follows the line `start` + t `direction` for t from 0 to `length`. Gives t and the line's
    /// depth under the ground at both ends, and at each crease between them.
    pub fn profile(
        &self,
        start: Vec3<f32>,
        direction: Vec3<f32>,
        length: f32,
    ) -> impl Iterator<Item = (f32, f32)> {
        let mut families = CREASES.each_ref().map(|creases| {
            let (from, rate) = (creases.number(start), creases.number(direction));
            // Counted the other way round, the numbers of a line that goes backwards rise too.
            let (sign, [low, high]) = (rate.signum(), creases.range(self));
            let (from, rate) = (from * sign, rate * sign);
            let [first, last] = if sign > 0.0 { [low, high] } else { [-high, -low] };
            let numbers = (from.floor() + 1.0).max(first) as i32..=last as i32;
            let crossings = numbers.map(move |number| (number as f32 - from) / rate);
            crossings.take_while(move |&t| t < length).peekable()
        });
        let crossings = std::iter::from_fn(move || {
            let next = families.each_mut().map(|family| *family.peek().unwrap_or(&f32::INFINITY));
            families[(0..3).min_by(|&a, &b| next[a].total_cmp(&next[b]))?].next()
        });
        [0.0].into_iter().chain(crossings).chain([length]).map(move |t| {
            let point = start + direction * t;
            (t, self.under(point).height - point.z)
        })
    }

    /// How far a ray of the world goes before it meets the ground, or ∞ if that is beyond `range`.
    pub fn cast(&self, start: Vec3<f32>, direction: Vec3<f32>, range: f32) -> f32 {
        let to_sky = (self.top - start.z) / direction.z;
        let length = if direction.z > 0.0 { to_sky.lesser(range).greater(0.0) } else { range };
        let mut last = None;
        for (t, depth) in self.profile(self.to_grid(start), self.stretch(direction), length) {
            if depth > 0.0 {
                return last.map_or(0.0, |(from, gap)| from + (t - from) * gap / (gap + depth));
            }
            last = Some((t, -depth));
        }
        f32::INFINITY
    }
}
