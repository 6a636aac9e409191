//! MuJoCo's law for contacts and limits, over one step.
//!
//! A row that is violated by a depth r, and parts at the speed s, pushes with a force f ≥ 0 so that
//! s' + R f = -b s + k d r. The impedance d rises from 0.9 to 0.95 over the first 0.001 of depth,
//! R = w (1 - d) / d for an inverse mass w, and a time constant T gives b = 2 / τ and
//! k = 1 / τ², with τ = 0.95 T. Over a step h with the impulse λ = h f, that is
//!
//! ```text
//! s + c R λ = β s₀ + c h k d r        z = exp(-h / τ)    β = z²    c = (1 - z)² / (h² k)
//! ```
//!
//! A depth then fades exactly as fast as in continuous time, at any step, and a load sinks as deep.
//! Euler's β = 1 - h b and c = 1 would make contacts at 5 ms a quarter too hard.
//!
//! Every row has the same β, so the solver works on u - β u₀, and no row needs its old speed s₀.

use super::rows::Speeds;
use crate::articulated::DampedContacts;
use crate::articulated::components::Columns;
use crate::lanes::Lanes;

const IMPEDANCE: [f32; 2] = [0.9, 0.95];
/// The depth over which the impedance rises, in m or rad.
const IMPEDANCE_WIDTH: f32 = 0.001;

/// [`DampedContacts`] in the form that the kernels use.
#[derive(Clone, Copy)]
pub(in crate::articulated) struct Damping {
    /// β.
    pub kept: f32,
    /// c h k, in 1/s.
    recovery_rate: f32,
    /// c.
    scale: f32,
    pub sweeps: u32,
}

impl Damping {
    pub fn new(contacts: DampedContacts, time_step: f64) -> Self {
        let time = f64::from(IMPEDANCE[1]) * contacts.time_constant;
        let faded = -libm::expm1(-time_step / time);
        Self {
            kept: ((1.0 - faded) * (1.0 - faded)) as f32,
            recovery_rate: (faded * faded / time_step) as f32,
            scale: (faded * faded * time * time / (time_step * time_step)) as f32,
            sweeps: contacts.sweeps,
        }
    }

    /// For a row at some `depth`, the speed c h k d r and the ratio c R / w.
    #[inline(always)]
    pub fn at_depth<L: Lanes>(&self, depth: L) -> (L, L) {
        let one = L::splat(1.0);
        let share = (depth * (1.0 / IMPEDANCE_WIDTH)).within(L::zero(), one);
        let (rising, levelling) = (share * share * 2.0, one - (one - share) * (one - share) * 2.0);
        let eased = share.below(L::splat(0.5)).select(rising, levelling);
        let impedance = eased * (IMPEDANCE[1] - IMPEDANCE[0]) + IMPEDANCE[0];
        (impedance * depth * self.recovery_rate, (one - impedance) * self.scale / impedance)
    }
}

impl<L: Lanes> Speeds<L> {
    /// Becomes u₀ = Lᵀ v₀, for the motion before the step. It undoes what `integrate` does.
    #[inline(always)]
    pub(super) fn recall(&mut self, columns: &Columns<L>) {
        self.root = columns.root.factor.speeds(columns.root.twist);
        for slot in 1..columns.links.len() {
            // A hinge's own motion is S s, and -U / √D · S = -(D - ε) / √D. So its parent's twist is
            // not needed.
            let (pivot, speed) = (&columns.pivots[slot], columns.turns[slot].speed);
            let twist = columns.root.twist + columns.placements[slot].twist;
            let own = speed * columns.hinges[slot].armature * pivot.scale;
            self.hinges[slot] = own - pivot.reaction.dot(twist);
        }
    }

    /// Adds `other` times `scale`, in a pack of so many `slots`.
    #[inline(always)]
    pub(super) fn add_scaled(&mut self, other: &Self, scale: f32, slots: usize) {
        let scale = L::splat(scale);
        for (speed, &other) in self.root.iter_mut().zip(&other.root) {
            *speed = other.mul_add(scale, *speed);
        }
        for (speed, &other) in self.hinges[1..slots].iter_mut().zip(&other.hinges[1..]) {
            *speed = other.mul_add(scale, *speed);
        }
    }
}
