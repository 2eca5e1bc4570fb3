//! Evenly spread noise for simulated cases.

use std::sync::LazyLock;

use rand::{Rng, RngExt};

use crate::normal_quantile;

const QUANTILE_BITS: u32 = 11;

/// The fractional parts of the square roots of the first primes, in units of 2⁻³².
static STRIDES: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let is_prime = |&number: &u32| (2..=number.isqrt()).all(|by| !number.is_multiple_of(by));
    let stride = |prime| (f64::from(prime).sqrt().fract() * 2_f64.powi(32)) as u32;
    (2..).filter(is_prime).take(128).map(stride).collect()
});

static QUANTILES: LazyLock<Vec<f64>> = LazyLock::new(|| {
    let (count, mut quantile) = (1 << QUANTILE_BITS, 0.0);
    let next = |at| {
        quantile = normal_quantile((f64::from(at) + 0.5) / f64::from(count), quantile);
        quantile
    };
    (0..count).map(next).collect()
});

/// One coordinate of a Kronecker sequence with a random shift. Each case is uniform and independent
/// between coordinates, so that averages are unbiased, but together the cases leave no holes.
#[derive(Clone, Copy)]
pub(super) struct Noise {
    shift: u32,
    stride: u32,
}

impl Noise {
    /// The first few coordinates are spread best.
    pub fn new(coordinate: usize, rng: &mut impl Rng) -> Self {
        let stride = STRIDES.get(coordinate).copied().unwrap_or_else(|| rng.random());
        Self { shift: rng.random(), stride }
    }

    fn bits(self, case: usize) -> u32 {
        self.shift.wrapping_add(self.stride.wrapping_mul(case as u32))
    }

    pub fn uniform(self, case: usize) -> f64 {
        f64::from(self.bits(case)) / (1_u64 << 32) as f64
    }

    /// One of `count` places, all equally likely.
    pub fn place(self, case: usize, count: usize) -> usize {
        (self.uniform(case) * count as f64) as usize
    }

    /// A place drawn in proportion to `chances`, which sum to 1.
    pub fn choose(self, case: usize, chances: &[f64]) -> usize {
        let (mut left, mut place) = (self.uniform(case), 0);
        for chance in &chances[..chances.len() - 1] {
            left -= chance;
            place += usize::from(left >= 0.0);
        }
        place
    }

    pub fn add_normal(self, values: &mut [f64], deviation: f64) {
        let quantiles = &QUANTILES[..];
        for (case, value) in values.iter_mut().enumerate() {
            *value += deviation * quantiles[(self.bits(case) >> (32 - QUANTILE_BITS)) as usize];
        }
    }
}
