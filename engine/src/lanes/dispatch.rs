//! The choice of instruction set at run time.

use super::{Lanes, wide};
use std::fmt;
use std::str::FromStr;
use std::sync::atomic::{AtomicUsize, Ordering};

/// A computation that can run at any width.
pub trait Kernel {
    /// What it gives back.
    type Output;
    /// Runs it with `L`. Hot code inside must go through [`Lanes::vectorize`].
    fn run<L: Lanes>(self) -> Self::Output;
}

/// A set of vector instructions that this CPU has. All give the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InstructionSet(Level);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Sse2,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "aarch64")]
    Neon,
}

/// The default's position in [`InstructionSet::available`]; past its end means the widest.
static DEFAULT: AtomicUsize = AtomicUsize::new(usize::MAX);

impl InstructionSet {
    /// One lane, on any CPU.
    pub const SCALAR: Self = Self(Level::Scalar);

    /// The sets that this CPU has, narrowest first.
    ///
    /// AVX-512 counts only with all the extensions of Intel's Ice Lake, which AMD has from Zen 4
    /// on. Skylake and Cascade Lake servers get AVX2.
    pub fn available() -> Vec<Self> {
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        let cpu = fearless_simd::Level::new();
        let levels = [
            Some(Level::Scalar),
            #[cfg(target_arch = "x86_64")]
            cpu.as_sse2().map(|_| Level::Sse2),
            #[cfg(target_arch = "x86_64")]
            cpu.as_avx2().map(|_| Level::Avx2),
            #[cfg(target_arch = "x86_64")]
            cpu.as_avx512().map(|_| Level::Avx512),
            #[cfg(target_arch = "aarch64")]
            cpu.as_neon().map(|_| Level::Neon),
        ];
        levels.into_iter().flatten().map(Self).collect()
    }

    /// Makes this the process's [`Default`], in place of the widest set.
    pub fn make_default(self) {
        let position = Self::available().iter().position(|&set| set == self);
        DEFAULT.store(position.unwrap_or(usize::MAX), Ordering::Relaxed);
    }

    /// The number of trials that it steps at once.
    pub fn width(self) -> usize {
        struct Width;
        impl Kernel for Width {
            type Output = usize;
            fn run<L: Lanes>(self) -> usize {
                L::WIDTH
            }
        }
        dispatch(self, Width)
    }

    /// Its name, which [`FromStr`] reads.
    pub fn name(self) -> &'static str {
        match self.0 {
            Level::Scalar => "scalar",
            #[cfg(target_arch = "x86_64")]
            Level::Sse2 => "sse2",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => "avx512",
            #[cfg(target_arch = "aarch64")]
            Level::Neon => "neon",
        }
    }
}

impl Default for InstructionSet {
    fn default() -> Self {
        let available = Self::available();
        available[DEFAULT.load(Ordering::Relaxed).min(available.len() - 1)]
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// A name that is not one of this CPU's instruction sets.
#[derive(Debug, thiserror::Error)]
#[error("this CPU has no instruction set `{name}`; it has {available}")]
pub struct UnknownInstructionSet {
    name: String,
    available: String,
}

impl FromStr for InstructionSet {
    type Err = UnknownInstructionSet;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let available = Self::available();
        let found = available.iter().find(|set| set.name().eq_ignore_ascii_case(name.trim()));
        found.copied().ok_or_else(|| UnknownInstructionSet {
            name: name.to_owned(),
            available: available.iter().map(|set| set.name()).collect::<Vec<_>>().join(", "),
        })
    }
}

/// Runs `kernel` with the lane type of `set`.
pub fn dispatch<K: Kernel>(set: InstructionSet, kernel: K) -> K::Output {
    // An `InstructionSet` exists only if `available` found it, which the types in `wide` rely on.
    match set.0 {
        Level::Scalar => kernel.run::<f32>(),
        #[cfg(target_arch = "x86_64")]
        Level::Sse2 => kernel.run::<wide::Sse2>(),
        #[cfg(target_arch = "x86_64")]
        Level::Avx2 => kernel.run::<wide::Avx2>(),
        #[cfg(target_arch = "x86_64")]
        Level::Avx512 => kernel.run::<wide::Avx512>(),
        #[cfg(target_arch = "aarch64")]
        Level::Neon => kernel.run::<wide::Neon>(),
    }
}
