//! The evidence that some categorical variables are associated.
//!
//! It is the better of two Bayes factors against independence. BDeu's suits strong, nearly
//! deterministic dependence. The other comes from the likelihood-ratio statistic, which leaves the
//! margins alone and can see weak dependence spread over many cells.

use std::sync::LazyLock;

use bn_graph::Node;

use super::rising::Rising;

/// A variable on its own is scored by BDeu at the best of these multiples of `ess`. Under the first
/// alone, even levels cost so much that any parents which give each row a cell of its own look
/// like an improvement.
const SIZES: [f64; 6] = [1.0, 4.0, 16.0, 64.0, 256.0, 1024.0];
/// The statistic's prior is fitted to each set, as the shrinkage 1/(1 + g) of a g-prior. A prior that
/// shrinks more than this could not be told from independence.
const MOST_SHRINKAGE: f64 = 1.0 / 3.0;
/// The evidence pays this power of the shrinkage for the fit, for each member after the first. Paid
/// once, it would cancel between a family and its parents, and large families would come cheap.
const RELUCTANCE: f64 = 0.5;

/// Each variable on its own, on some rows.
pub(crate) struct Margins {
    pub members: Vec<Members>,
    /// What the sums over cells lack, for BDeu and for the maximum likelihood.
    offsets: [f64; 2],
    /// The shrinkage under a prior that is worth one row, and its logarithm.
    least_shrinkage: (f64, f64),
}

/// What a set's evidence needs to know of its members apart.
#[derive(Clone, Copy)]
pub(crate) struct Members {
    count: usize,
    pub log_evidence: f64,
    log_likelihood: f64,
    /// Of the levels that occur: their combinations, and the parameters of the margins.
    cells: f64,
    parameters: f64,
}

impl Members {
    pub const NONE: Self =
        Self { count: 0, log_evidence: 0.0, log_likelihood: 0.0, cells: 1.0, parameters: 0.0 };

    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            log_evidence: self.log_evidence + other.log_evidence,
            log_likelihood: self.log_likelihood + other.log_likelihood,
            cells: self.cells * other.cells,
            parameters: self.parameters + other.parameters,
        }
    }
}

/// Scores one variable on its own, whatever its counts.
pub(crate) struct Solo {
    /// For each size, the function of a count and what the sum over counts lacks.
    sizes: [(Rising, f64); SIZES.len()],
    terms: CellTerms,
    offset: f64,
}

impl Solo {
    pub fn new(levels: usize, rows: u32, ess: f64) -> Self {
        let size = |size: f64| {
            (Rising::from(ess * size / levels as f64), -Rising::from(ess * size).at(rows))
        };
        Self { sizes: SIZES.map(size), terms: CellTerms::new(ess), offset: -n_log_n(rows) }
    }

    pub fn members(&self, counts: &[u32]) -> Members {
        let bdeu = self.sizes.iter().map(|(rising, offset)| {
            counts.iter().map(|&count| rising.at(count)).sum::<f64>() + offset
        });
        let levels = counts.iter().filter(|&&count| count > 0).count().max(1) as f64;
        Members {
            count: 1,
            log_evidence: bdeu.fold(f64::MIN, f64::max),
            log_likelihood: counts.iter().map(|&count| self.terms.at(count)[1]).sum::<f64>()
                + self.offset,
            cells: levels,
            parameters: levels - 1.0,
        }
    }
}

impl Margins {
    pub fn new(members: Vec<Members>, rows: u32, ess: f64) -> Self {
        let least = (1.0 + f64::from(rows)).recip();
        let offsets = [-Rising::from(ess).at(rows), -n_log_n(rows)];
        Self { members, offsets, least_shrinkage: (least, least.ln()) }
    }

    pub fn of(&self, set: &[Node]) -> Members {
        set.iter().fold(Members::NONE, |members, &node| members.and(self.members[node]))
    }

    /// The log Bayes factor for association among `members`, from the sums of [`CellTerms`].
    #[inline]
    pub fn evidence(&self, members: Members, [rising, n_log_n]: [f64; 2]) -> f64 {
        if members.count < 2 {
            return 0.0;
        }
        let by_bdeu = rising + self.offsets[0] - members.log_evidence;
        let half_statistic = (n_log_n + self.offsets[1] - members.log_likelihood).max(1e-9);
        let half_freedom = ((members.cells - 1.0 - members.parameters) / 2.0).min(1e100);
        let (least, log_least) = self.least_shrinkage;
        let reluctance = RELUCTANCE * (members.count - 1) as f64;
        let shrinkage =
            ((half_freedom - reluctance) / half_statistic).min(MOST_SHRINKAGE).max(least);
        let log_shrinkage = shrinkage.ln();
        let by_statistic = (1.0 - shrinkage) * half_statistic + half_freedom * log_shrinkage
            - reluctance * (log_shrinkage - log_least);
        by_bdeu.max(by_statistic)
    }

    /// The score of a child given its parents, from the sums of both sets.
    #[inline]
    pub fn conditional(
        &self,
        own: Members,
        parents: Members,
        [family, margin]: [[f64; 2]; 2],
    ) -> f64 {
        own.log_evidence + self.evidence(parents.and(own), family) - self.evidence(parents, margin)
    }
}

/// What a count adds to the sums of a set: for BDeu, and for the maximum likelihood.
pub(crate) struct CellTerms(Rising, &'static [f64]);

impl CellTerms {
    /// For a set whose cells each have this pseudocount.
    pub fn new(pseudocount: f64) -> Self {
        Self(Rising::from(pseudocount), &*N_LOG_N)
    }

    #[inline(always)]
    pub fn at(&self, count: u32) -> [f64; 2] {
        [self.0.at(count), self.1.get(count as usize).copied().unwrap_or_else(|| n_log_n(count))]
    }
}

static N_LOG_N: LazyLock<[f64; 4096]> =
    LazyLock::new(|| std::array::from_fn(|n| n_log_n(n as u32)));

#[inline(never)]
fn n_log_n(count: u32) -> f64 {
    f64::from(count) * f64::from(count.max(1)).ln()
}
