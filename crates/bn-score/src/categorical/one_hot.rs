//! Scoring every one-parent extension of a family in one pass over the rows.
//!
//! A row is written as one byte for each level of each variable. Adding up the rows of a cell
//! then counts that cell against every candidate parent at once, 64 levels to a vector addition.

use bn_graph::Node;
use multiversion::multiversion;

use super::cells::{Groups, WeightedRow};
use super::rows::DistinctRows;

const LANES: usize = 64;
/// Past this size, extensions are scored one by one.
const MAX_BYTES: usize = 1 << 30;

type Counts = [u32; LANES];

#[derive(Clone)]
#[repr(align(64))]
struct Indicators([u8; LANES]);

/// The indicators of up to 64 levels in every row.
struct Strip {
    /// The variable behind each lane, and its number of levels.
    owners: Vec<(Node, usize)>,
    rows: Vec<Indicators>,
}

pub(super) struct OneHot {
    strips: Vec<Strip>,
}

impl OneHot {
    /// The bytes that one row takes, unless all rows together would take too many.
    pub fn width(rows: &DistinctRows) -> Option<usize> {
        Some(rows.total_levels().next_multiple_of(LANES)).filter(|w| w * rows.len() <= MAX_BYTES)
    }

    pub fn new(rows: &DistinctRows) -> Option<Self> {
        let blank = || Strip { owners: Vec::new(), rows: vec![Indicators([0; LANES]); rows.len()] };
        let mut strips: Vec<_> = (0..Self::width(rows)? / LANES).map(|_| blank()).collect();
        // Variables with equally many levels share a pseudocount, so they stand together.
        let mut nodes = Vec::from_iter(0..rows.variables());
        nodes.sort_by_key(|&node| rows.factor(node).levels);
        let mut first = 0;
        for node in nodes {
            let factor = rows.factor(node);
            for lane in first..first + factor.levels {
                strips[lane / LANES].owners.push((node, factor.levels));
            }
            for (row, &code) in factor.codes.iter().enumerate() {
                let lane = first + usize::from(code);
                strips[lane / LANES].rows[row].0[lane % LANES] = 1;
            }
            first += factor.levels;
        }
        Some(Self { strips })
    }

    /// Adds to `sums`, for each variable as one more parent of the family in `groups`, a term for
    /// each cell of the family and for each of the parents. `terms` maps that parent's number of
    /// levels to those two functions of a count.
    pub fn add_up<const N: usize, F: Fn(u32) -> [f64; N]>(
        &self,
        groups: &Groups,
        terms: impl Fn(usize) -> [F; 2],
        sums: &mut [[[f64; N]; 2]],
    ) {
        let parent_cells = groups.cells.last().map_or(0, |(_, parents)| parents + 1);
        let mut family = vec![[0; LANES]; groups.cells.len()];
        let mut margin = vec![[0; LANES]; parent_cells];
        for strip in &self.strips {
            count(&strip.rows, groups, &mut family, &mut margin);
            let mut first = 0;
            for owners in strip.owners.chunk_by(|a, b| a.1 == b.1) {
                let lanes = first..first + owners.len();
                for (side, term) in terms(owners[0].1).iter().enumerate() {
                    let by_lane = sum_lanes(term, [&family, &margin][side], lanes.clone());
                    for (lane, &(node, _)) in lanes.clone().zip(owners) {
                        add(&mut sums[node][side], by_lane[lane]);
                    }
                }
                first += owners.len();
            }
        }
    }
}

fn sum_lanes<const N: usize>(
    term: impl Fn(u32) -> [f64; N],
    cells: &[Counts],
    lanes: std::ops::Range<usize>,
) -> [[f64; N]; LANES] {
    let mut sums = [[0.0; N]; LANES];
    for counts in cells {
        for (sum, &count) in sums[lanes.clone()].iter_mut().zip(&counts[lanes.clone()]) {
            add(sum, term(count));
        }
    }
    sums
}

#[inline(always)]
fn add<const N: usize>(sum: &mut [f64; N], terms: [f64; N]) {
    sum.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}

#[multiversion(targets = "simd")]
fn count(strip: &[Indicators], groups: &Groups, family: &mut [Counts], margin: &mut [Counts]) {
    margin.fill([0; LANES]);
    for ((range, parents), counts) in groups.cells.iter().zip(family) {
        *counts = [0; LANES];
        // 256 rows of weight 255 just fit in 16 bits.
        for rows in groups.rows[range.clone()].chunks(256) {
            let mut partial = [0_u16; LANES];
            for &WeightedRow { row, weight } in rows {
                let indicators = &strip[row as usize].0;
                for lane in 0..LANES {
                    let added = u16::from(indicators[lane]).wrapping_mul(weight);
                    partial[lane] = partial[lane].wrapping_add(added);
                }
            }
            for lane in 0..LANES {
                counts[lane] = counts[lane].wrapping_add(partial[lane].into());
            }
        }
        for (total, count) in margin[*parents].iter_mut().zip(counts) {
            *total = total.wrapping_add(*count);
        }
    }
}
