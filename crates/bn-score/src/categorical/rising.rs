//! Log rising factorials, the only transcendental function in the categorical scores.

use std::cell::RefCell;
use std::rc::Rc;

use hashbrown::HashMap;

/// Counts below this are looked up. From here Stirling's series is exact to double precision.
const TABULATED: usize = 512;
/// Each thread keeps the tables of this many pseudocounts.
const MAX_TABLES: usize = 4096;

/// The function `n ↦ ln Γ(α + n) - ln Γ(α)`.
#[derive(Clone)]
pub(crate) struct Rising(Rc<Tables>);

struct Tables {
    alpha: f64,
    ln_gamma_alpha: f64,
    small: [f64; TABULATED],
}

impl From<f64> for Rising {
    fn from(alpha: f64) -> Self {
        thread_local! {
            static KNOWN: RefCell<HashMap<u64, Rising>> = RefCell::default();
        }
        // Hundreds of parents make the pseudocount underflow.
        let alpha = alpha.max(f64::MIN_POSITIVE);
        KNOWN.with_borrow_mut(|known| {
            if known.len() > MAX_TABLES {
                known.clear();
            }
            known.entry(alpha.to_bits()).or_insert_with(|| Self::tabulate(alpha)).clone()
        })
    }
}

impl Rising {
    fn tabulate(alpha: f64) -> Self {
        let mut small = [0.0; TABULATED];
        for count in 1..TABULATED {
            small[count] = small[count - 1] + (alpha + (count - 1) as f64).ln();
        }
        Self(Rc::new(Tables { alpha, ln_gamma_alpha: libm::lgamma(alpha), small }))
    }

    #[inline(always)]
    pub fn at(&self, count: u32) -> f64 {
        self.0.small.get(count as usize).copied().unwrap_or_else(|| self.by_stirling(count))
    }

    pub fn sum(&self, counts: &[u32]) -> f64 {
        // Four sums at a time, so that no addition waits for the one before.
        let (quads, rest) = counts.as_chunks::<4>();
        let sums = quads
            .iter()
            .fold([0.0; 4], |sums, quad| std::array::from_fn(|i| sums[i] + self.at(quad[i])));
        sums.into_iter().chain(rest.iter().map(|&count| self.at(count))).sum()
    }

    #[inline(never)]
    fn by_stirling(&self, count: u32) -> f64 {
        const HALF_LN_TAU: f64 = 0.918_938_533_204_672_7;
        let x = self.0.alpha + f64::from(count);
        let inverse = x.recip();
        let series = inverse * (1.0 / 12.0 - inverse * inverse / 360.0);
        (x - 0.5) * x.ln() - x + HALF_LN_TAU + series - self.0.ln_gamma_alpha
    }
}
