//! The weight A_v(M) of each member's sets within each mask, and its derivatives.

use std::array::from_fn;

use multiversion::multiversion;

use super::power_of_two;
use crate::tables::{Open, SetTable};

/// The exponent of a weight of 0: below every real one, yet safe to subtract from any.
const NOTHING: i32 = -(1 << 30);

/// Weights as mantissa × 2^exponent, by mask and then by member, so that every step of a subset
/// transform is a vector operation on adjacent cells.
#[derive(Default)]
pub(super) struct SubsetSums {
    size: usize,
    mantissas: Vec<f64>,
    exponents: Vec<i32>,
    /// The derivative of the log total by each mantissa.
    slopes: Vec<f64>,
}

impl SubsetSums {
    pub fn reset(&mut self, size: usize) {
        self.size = size;
        refill(&mut self.mantissas, size << size, 0.0);
        refill(&mut self.exponents, size << size, NOTHING);
    }

    /// Adds each set's weight at its mask.
    pub fn add_table(&mut self, member: usize, table: &SetTable, open: &[Open]) {
        for &Open { index, mask } in open {
            let (mantissa, exponent) = table.weight(index as usize);
            let cell = mask as usize * self.size + member;
            // Sets come heaviest first, so the first in a cell fixes its exponent.
            let top = self.exponents[cell].max(exponent);
            self.exponents[cell] = top;
            self.mantissas[cell] += mantissa * power_of_two((exponent - top).into());
        }
    }

    /// Turns the weight at each mask into the weight within it.
    pub fn accumulate(&mut self) {
        accumulate(self.size, &mut self.mantissas, &mut self.exponents);
    }

    /// A_member(`mask`), with a mantissa in [1, 2) unless it is 0.
    #[inline(always)]
    pub fn get(&self, member: usize, mask: usize) -> (f64, i64) {
        let cell = mask * self.size + member;
        (self.mantissas[cell], self.exponents[cell].into())
    }

    /// The exponent of every member's weight within `mask`.
    #[inline(always)]
    pub fn exponents(&self, mask: usize) -> &[i32] {
        &self.exponents[mask * self.size..][..self.size]
    }

    pub fn clear_slopes(&mut self) {
        refill(&mut self.slopes, self.mantissas.len(), 0.0);
    }

    /// Records the share of the total that passes through A_member(`mask`).
    pub fn set_share(&mut self, member: usize, mask: usize, share: f64) {
        let cell = mask * self.size + member;
        self.slopes[cell] = share / self.mantissas[cell].max(1.0);
    }

    /// The reverse of [`Self::accumulate`]: passes each slope down to the masks within it.
    pub fn distribute(&mut self) {
        distribute(self.size, &mut self.slopes, &mut self.exponents);
    }

    /// The probability of a set with this mask and weight.
    #[inline(always)]
    pub fn probability(&self, member: usize, mask: u32, (mantissa, exponent): (f64, i32)) -> f64 {
        let cell = mask as usize * self.size + member;
        self.slopes[cell] * mantissa * power_of_two((exponent - self.exponents[cell]).into())
    }
}

pub(super) fn refill<T: Clone>(buffer: &mut Vec<T>, length: usize, value: T) {
    buffer.clear();
    buffer.resize(length, value);
}

/// Calls `$step::<LANES>` for each bit of the mask, with as many lanes as divide the distance
/// between the cells that it pairs. A fixed count lets even short runs of cells vectorise.
macro_rules! for_each_bit {
    ($size:expr, $step:ident($($argument:expr),*)) => {
        for half in (0..$size).map(|bit| $size << bit) {
            match half.trailing_zeros() {
                0 => $step::<1>(half, $($argument),*),
                1 => $step::<2>(half, $($argument),*),
                2 => $step::<4>(half, $($argument),*),
                _ => $step::<8>(half, $($argument),*),
            }
        }
    };
}

#[multiversion(targets = "simd")]
fn accumulate(size: usize, mantissas: &mut [f64], exponents: &mut [i32]) {
    for_each_bit!(size, add_upwards(mantissas, exponents));
    for (mantissa, exponent) in mantissas.iter_mut().zip(exponents) {
        let excess = ((mantissa.to_bits() >> 52) as i64).wrapping_sub(1023).max(0);
        *mantissa *= power_of_two(excess.wrapping_neg());
        *exponent = exponent.wrapping_add(excess as i32);
    }
}

#[multiversion(targets = "simd")]
fn distribute(size: usize, slopes: &mut [f64], exponents: &mut [i32]) {
    for_each_bit!(size, add_downwards(slopes, exponents));
}

#[inline(always)]
fn add_upwards<const LANES: usize>(half: usize, mantissas: &mut [f64], exponents: &mut [i32]) {
    for_each_pair::<LANES>(
        half,
        mantissas,
        exponents,
        |[low, high], [low_exponent, high_exponent]| {
            let top: [i32; LANES] = from_fn(|lane| low_exponent[lane].max(high_exponent[lane]));
            let (low, high_was) =
                (rescaled(*low, *low_exponent, top), rescaled(*high, *high_exponent, top));
            (*high, *high_exponent) = (from_fn(|lane| low[lane] + high_was[lane]), top);
        },
    );
}

#[inline(always)]
fn add_downwards<const LANES: usize>(half: usize, slopes: &mut [f64], exponents: &mut [i32]) {
    for_each_pair::<LANES>(
        half,
        slopes,
        exponents,
        |[low, high], [low_exponent, high_exponent]| {
            let passed = rescaled(*high, *low_exponent, *high_exponent);
            *low = from_fn(|lane| low[lane] + passed[lane]);
        },
    );
}

/// `values` × 2^(`from` - `to`).
#[inline(always)]
fn rescaled<const LANES: usize>(
    values: [f64; LANES],
    from: [i32; LANES],
    to: [i32; LANES],
) -> [f64; LANES] {
    from_fn(|lane| values[lane] * power_of_two(from[lane].wrapping_sub(to[lane]).into()))
}

/// Visits the cells that stand `half` apart, whose masks differ in one bit: without it, then with.
#[inline(always)]
fn for_each_pair<const LANES: usize>(
    half: usize,
    values: &mut [f64],
    exponents: &mut [i32],
    visit: impl Fn([&mut [f64; LANES]; 2], [&mut [i32; LANES]; 2]),
) {
    let half = half / LANES;
    let values = values.as_chunks_mut::<LANES>().0.chunks_exact_mut(2 * half);
    for (values, exponents) in
        values.zip(exponents.as_chunks_mut::<LANES>().0.chunks_exact_mut(2 * half))
    {
        let ((low, high), (low_exponents, high_exponents)) =
            (values.split_at_mut(half), exponents.split_at_mut(half));
        for index in 0..half {
            visit(
                [&mut low[index], &mut high[index]],
                [&mut low_exponents[index], &mut high_exponents[index]],
            );
        }
    }
}
