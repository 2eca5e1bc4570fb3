//! The terms of the recurrence for one subset, as a tree.

use std::ops::Range;

use super::{SubsetSums, Tail, members, power_of_two};

/// The graphs on a subset U in which all of some T are roots.
#[derive(Clone, Copy, Default)]
pub(super) struct Term {
    /// U∖T.
    pub rest: u32,
    /// The term for T less its last member.
    parent: u32,
    /// (-1)^|T| Π A_v, scaled so that the term's weight is this times the sum of `rest`.
    pub factor: f64,
    /// The signed weight of the term; after [`Terms::fold`], of its subtree.
    pub value: f64,
    /// The level of `rest`.
    level: i64,
}

/// A term only shrinks as T grows, so dropping a small one drops its whole subtree.
#[derive(Default)]
pub(super) struct Terms {
    /// Longer than the terms in use, so that building needs no branch.
    buffer: Vec<Term>,
    /// Each member that can be a root, with the terms whose T ends in it.
    pub stages: Vec<(usize, Range<usize>)>,
    /// How many terms have been tried, as a measure of work.
    pub count: usize,
}

impl Terms {
    /// Lists the terms of `subset` above `threshold`, and returns the sum of the recurrence.
    #[inline]
    pub fn build(
        &mut self,
        subset: usize,
        tails: &[Tail],
        sums: &SubsetSums,
        threshold: f64,
    ) -> f64 {
        let before = (tails.len() - 1) ^ subset;
        let Tail { level, sum } = tails[subset];
        self.stages.clear();
        self.reserve(1);
        self.buffer[0] = Term { rest: subset as u32, parent: 0, factor: 1.0, value: sum, level };
        let (mut length, mut total) = (1, 0.0);
        for member in members(subset as u64) {
            let (mantissa, exponent) = sums.get(member, before);
            let extend = |term: &Term, parent: u32| {
                let rest = term.rest ^ (1 << member);
                let Tail { level, sum } = tails[rest as usize];
                let factor = -term.factor * mantissa * power_of_two(exponent + level - term.level);
                Term { rest, parent, factor, value: factor * sum, level }
            };
            if extend(&self.buffer[0], 0).value.abs() <= threshold {
                continue;
            }
            self.reserve(2 * length);
            let (earlier, fresh) = self.buffer.split_at_mut(length);
            let mut kept = 0;
            for (parent, term) in (0..).zip(&*earlier) {
                let term = extend(term, parent);
                fresh[kept] = term;
                kept += usize::from(term.value.abs() > threshold);
                total -= term.value;
            }
            self.stages.push((member, length..length + kept));
            self.count += length + 2;
            length += kept;
        }
        total
    }

    fn reserve(&mut self, length: usize) {
        if self.buffer.len() < length {
            self.buffer.resize(length, Term::default());
        }
    }

    pub fn get(&self, stage: &Range<usize>) -> &[Term] {
        &self.buffer[stage.clone()]
    }

    /// Adds each term, times the `discount` of its last member, into its parent. Returns the sum
    /// over the whole tree, the empty T included.
    #[inline]
    pub fn fold(&mut self, discount: impl Fn(usize) -> f64) -> f64 {
        for (member, stage) in self.stages.iter().rev() {
            let discount = discount(*member);
            let (earlier, later) = self.buffer.split_at_mut(stage.start);
            for term in &later[..stage.len()] {
                earlier[term.parent as usize].value += discount * term.value;
            }
        }
        self.buffer[0].value
    }
}
