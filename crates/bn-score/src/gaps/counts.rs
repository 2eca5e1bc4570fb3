//! The categorical part of one family's score, kept current as observations come and go.

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::ScoreKind;
use crate::categorical::{CellTerms, Margins, Members, Pseudocounts, Solo};
use crate::recipe::Recipe;

/// Up to this many cells are kept in a list.
const DENSE: f64 = 65536.0;

pub(super) struct Counts {
    /// Of the categorical parents, and last the child.
    levels: Vec<usize>,
    family: Tally,
    parents: Tally,
    /// What only the default score needs.
    association: Option<(Margins, Vec<Member>)>,
}

struct Tally {
    dense: Vec<u32>,
    sparse: HashMap<u128, u32>,
    terms: CellTerms,
    sums: [f64; 2],
}

/// One variable on its own.
struct Member {
    solo: Solo,
    counts: Vec<u32>,
    /// Its last summary, and the counts that it was made from.
    known: (Members, SmallVec<u32, 8>),
}

impl Counts {
    /// For `rows` observations, none of which is in yet.
    pub fn new(recipe: &Recipe, levels: Vec<usize>, rows: usize) -> Self {
        let cells: f64 = levels.iter().map(|&levels| levels as f64).product();
        let own = levels[levels.len() - 1] as f64;
        let pseudocounts = if recipe.kind == ScoreKind::K2 {
            Pseudocounts::One
        } else {
            Pseudocounts::Spread(recipe.ess)
        };
        let each = pseudocounts.per_cell(cells);
        let member = |&levels: &usize| Member {
            solo: Solo::new(levels, rows as u32, recipe.ess),
            counts: vec![0; levels],
            known: (Members::NONE, SmallVec::new()),
        };
        let association = (recipe.kind == ScoreKind::Mixed).then(|| {
            (Margins::new(Vec::new(), rows as u32, recipe.ess), levels.iter().map(member).collect())
        });
        Self {
            family: Tally::new(cells, each),
            parents: Tally::new(cells / own, each * own),
            association,
            levels,
        }
    }

    /// Adds an observation with these codes if `step` is 1, and takes it out if that is -1.
    #[inline]
    pub fn add(&mut self, codes: impl Iterator<Item = usize>, step: i32) {
        let (mut parents, mut family) = (0, 0_u128);
        for (place, code) in codes.enumerate() {
            (parents, family) = (
                family,
                family.wrapping_mul(self.levels[place] as u128).wrapping_add(code as u128),
            );
            if let Some((_, members)) = &mut self.association {
                let count = &mut members[place].counts[code];
                *count = count.wrapping_add_signed(step);
            }
        }
        self.family.add(family, step);
        self.parents.add(parents, step);
    }

    pub fn score(&mut self) -> f64 {
        let Some((margins, members)) = &mut self.association else {
            return self.family.sums[0] - self.parents.sums[0];
        };
        let (child, parents) = members.split_last_mut().expect("a family has a child");
        let parents = parents.iter_mut().fold(Members::NONE, |all, one| all.and(one.summary()));
        margins.conditional(child.summary(), parents, [self.family.sums, self.parents.sums])
    }
}

impl Tally {
    fn new(cells: f64, pseudocount: f64) -> Self {
        let dense = if cells <= DENSE { vec![0; cells as usize] } else { Vec::new() };
        Self { dense, sparse: HashMap::new(), terms: CellTerms::new(pseudocount), sums: [0.0; 2] }
    }

    #[inline]
    fn add(&mut self, cell: u128, step: i32) {
        let count = match self.dense.is_empty() {
            true => self.sparse.entry(cell).or_default(),
            false => &mut self.dense[cell as usize],
        };
        let before = self.terms.at(*count);
        *count = count.wrapping_add_signed(step);
        let after = self.terms.at(*count);
        self.sums = [0, 1].map(|term| self.sums[term] + (after[term] - before[term]));
    }
}

impl Member {
    fn summary(&mut self) -> Members {
        if self.known.1[..] != self.counts[..] {
            self.known = (self.solo.members(&self.counts), SmallVec::from(&self.counts[..]));
        }
        self.known.0
    }
}
