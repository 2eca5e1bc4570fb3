//! Summing over, and drawing from, all acyclic choices of parent sets for a block of nodes.
//!
//! A parent set matters to acyclicity only through its *mask*: the members of the block that it
//! descends from. So the problem is one of graphs on the block, which the inclusion-exclusion
//! recurrence of Tian and He (UAI 2009) solves. With A_v(M) the weight of v's sets whose mask is
//! within M, the weight F(U) of all choices for the members U that come last in the block B is
//!
//! ```text
//! F(U) = Σ over non-empty T ⊆ U of (-1)^(|T|+1) · F(U∖T) · Π_{v∈T} A_v(B∖U)
//! ```
//!
//! The block kernel and the exact method are both this module.

mod best;
mod layers;
mod marginals;
mod recurrence;
mod subset_sums;
mod terms;

use subset_sums::SubsetSums;
use terms::Terms;

use crate::Stop;
use crate::bits::{members, power_of_two};
use crate::tables::{Open, SetTable};

/// Estimated nanoseconds for each set that a member may take.
const OPEN_SET_WORK: f64 = 8.0;

/// How small a contribution may be before it is dropped, in bits below the total.
#[derive(Clone, Copy, Default)]
pub(crate) struct Accuracy {
    /// For the weights that draws follow.
    bits: i64,
    /// For the conditional probabilities, whose errors do not build up along a chain.
    marginal_bits: i64,
}

impl Accuracy {
    pub const SAMPLING: Self = Self { bits: 26, marginal_bits: 20 };
    pub const EXACT: Self = Self { bits: 56, marginal_bits: 52 };
}

/// F(U) for one subset, as `sum` × 2^`level`.
#[derive(Clone, Copy, Default)]
struct Tail {
    /// About the binary log of the weight of the best order of U. Weights span thousands of orders
    /// of magnitude; scaling by this keeps every sum in the range of a float.
    level: i64,
    /// 0 if the subset is too unlikely to come last.
    sum: f64,
}

/// One solved block. Its buffers are reused from one to the next.
#[derive(Default)]
pub(crate) struct Block {
    size: usize,
    accuracy: Accuracy,
    /// For each member, the sets of its table that it may take.
    open: Vec<Vec<Open>>,
    sums: SubsetSums,
    tails: Vec<Tail>,
    /// As [`Tail::level`], for the members before each subset.
    head_levels: Vec<i64>,
    /// The subsets that could come last, descending.
    live: Vec<u32>,
    /// The derivative of log F(B) by each [`Tail::sum`].
    adjoints: Vec<f64>,
    terms: Terms,
}

impl Block {
    /// Solves the block whose members have these tables, given the mask of each node. Returns
    /// false if it was stopped.
    pub fn solve(
        &mut self,
        tables: &[&SetTable],
        node_masks: &[u64],
        accuracy: Accuracy,
        stop: Stop<'_>,
    ) -> bool {
        (self.size, self.accuracy, self.terms.count) = (tables.len(), accuracy, 0);
        self.open.resize(self.open.len().max(self.size), Vec::new());
        self.sums.reset(self.size);
        for (member, (table, open)) in tables.iter().zip(&mut self.open).enumerate() {
            table.open_sets(node_masks, 1 << member, open);
            self.sums.add_table(member, table, open);
        }
        self.sums.accumulate();
        self.find_live_subsets();
        self.sum_tails(stop)
    }

    /// The natural log of the total weight, given the tables that it was solved with.
    pub fn log_total(&self, tables: &[&SetTable]) -> f64 {
        let Tail { level, sum } = self.tails[self.all()];
        let offsets: f64 = tables.iter().map(|table| table.log_scale()).sum();
        sum.ln() + level as f64 * std::f64::consts::LN_2 + offsets
    }

    /// Estimated nanoseconds spent since [`Self::solve`] began.
    pub fn work(&self) -> f64 {
        let sets: usize = self.open[..self.size].iter().map(Vec::len).sum();
        Self::fixed_work(self.size) + OPEN_SET_WORK * sets as f64 + 2.5 * self.terms.count as f64
    }

    /// The part of the work that depends on the size alone.
    pub fn fixed_work(size: usize) -> f64 {
        let cells = (size << size) as f64;
        400.0 + 150.0 * size as f64 + cells * (0.8 + 0.1 * size as f64)
    }

    /// Every member, as a subset.
    fn all(&self) -> usize {
        (1 << self.size) - 1
    }
}
