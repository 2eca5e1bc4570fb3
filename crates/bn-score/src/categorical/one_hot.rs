//! Scoring every one-parent extension of a family in one pass over the rows.
//!
//! A row is written as one byte for each level of each variable, which holds the row's weight or 0.
//! Adding up the rows of a cell then counts that cell against every candidate parent at once. The
//! last level of a variable needs no byte, since it has what the others leave.

use bn_graph::Node;
use multiversion::multiversion;

use super::cells::Groups;
use super::rows::DistinctRows;

const LANES: usize = 32;
/// Past this size, extensions are scored one by one.
const MAX_BYTES: usize = 1 << 30;

#[derive(Clone)]
#[repr(align(32))]
struct Chunk([u8; LANES]);

/// Variables with equally many levels. They share a pseudocount, and stand together in a row.
struct Band {
    levels: usize,
    /// Ascending.
    nodes: Vec<Node>,
    first_lane: usize,
}

pub(super) struct OneHot {
    bands: Vec<Band>,
    /// Row by row. The first byte of a row is its weight.
    chunks: Vec<Chunk>,
    row_length: usize,
    weights: Vec<u8>,
}

fn lanes(levels: usize) -> usize {
    levels.max(2) - 1
}

impl OneHot {
    /// The bytes that one row takes, unless all rows together would take too many.
    pub fn width(rows: &DistinctRows) -> Option<usize> {
        let used: usize = (0..rows.variables()).map(|node| lanes(rows.factor(node).levels)).sum();
        Some((1 + used).next_multiple_of(LANES)).filter(|width| width * rows.len() <= MAX_BYTES)
    }

    pub fn new(rows: &DistinctRows) -> Option<Self> {
        let row_length = Self::width(rows)? / LANES;
        let mut chunks = vec![Chunk([0; LANES]); row_length * rows.len()];
        for (row, &weight) in chunks.chunks_exact_mut(row_length).zip(rows.weights()) {
            row[0].0[0] = weight;
        }
        let levels = |&node: &Node| rows.factor(node).levels;
        let mut nodes = Vec::from_iter(0..rows.variables());
        nodes.sort_by_key(levels);
        let (mut bands, mut first_lane) = (Vec::new(), 1);
        for nodes in nodes.chunk_by(|a, b| levels(a) == levels(b)) {
            let levels = levels(&nodes[0]);
            bands.push(Band { levels, nodes: nodes.to_vec(), first_lane });
            for &node in nodes {
                for (row, &code) in chunks.chunks_exact_mut(row_length).zip(rows.factor(node).codes)
                {
                    let has_lane = usize::from(code) < lanes(levels);
                    let lane = first_lane + usize::from(code).min(lanes(levels) - 1);
                    row[lane / LANES].0[lane % LANES] = row[0].0[0] * u8::from(has_lane);
                }
                first_lane += lanes(levels);
            }
        }
        Some(Self { bands, chunks, row_length, weights: rows.weights().to_vec() })
    }

    /// For each of the first `variables` as one more parent of the family in `groups`, the sum of a
    /// term for each cell of the family, and of one for each cell of the parents. `terms` maps that
    /// parent's number of levels to those two functions of a count, which must be 0 at 0.
    pub fn add_up<const N: usize, F: Fn(u32) -> [f64; N]>(
        &self,
        groups: &Groups,
        terms: impl Fn(usize) -> [F; 2],
        variables: usize,
    ) -> Vec<[[f64; N]; 2]> {
        let start = |band: &Band| {
            let wanted = band.nodes.partition_point(|&node| node < variables);
            terms(band.levels).map(|term| Sums { term, each: vec![[0.0; N]; wanted], lone_rows: 0 })
        };
        let mut sums = Vec::from_iter(self.bands.iter().map(start));
        let mut add = |side: usize, counts: &[[u32; LANES]]| {
            let bands = self.bands.iter().zip(&mut sums);
            bands.for_each(|(band, sums)| sums[side].add(band, counts.as_flattened()));
        };
        let [mut family, mut margin] = [(); 2].map(|()| vec![[0; LANES]; self.row_length]);
        for cells in groups.cells.chunk_by(|a, b| a.1 == b.1) {
            margin.fill([0; LANES]);
            for (range, _) in cells {
                count(self, &groups.rows[range.clone()], &mut family, &mut margin);
                add(0, &family);
            }
            add(1, &margin);
        }
        let mut by_node = vec![[[0.0; N]; 2]; variables];
        for (band, [family, margin]) in self.bands.iter().zip(&sums) {
            for (&node, both) in band.nodes.iter().zip(family.totals().zip(margin.totals())) {
                by_node[node] = both.into();
            }
        }
        by_node
    }
}

/// The sums of one term for the variables of a band.
struct Sums<const N: usize, F> {
    term: F,
    each: Vec<[f64; N]>,
    /// The cells of one row, which add the same to every variable.
    lone_rows: u32,
}

impl<const N: usize, F: Fn(u32) -> [f64; N]> Sums<N, F> {
    #[inline]
    fn add(&mut self, band: &Band, counts: &[u32]) {
        match (counts[0], lanes(band.levels)) {
            (1, _) => self.lone_rows += 1,
            // A constant width lets the compiler unroll the levels.
            (total, 1) => self.add_levels(1, total, &counts[band.first_lane..]),
            (total, 2) => self.add_levels(2, total, &counts[band.first_lane..]),
            (total, 3) => self.add_levels(3, total, &counts[band.first_lane..]),
            (total, width) => self.add_levels(width, total, &counts[band.first_lane..]),
        }
    }

    #[inline(always)]
    fn add_levels(&mut self, width: usize, total: u32, counts: &[u32]) {
        for (sum, counts) in self.each.iter_mut().zip(counts.chunks_exact(width)) {
            let last = (self.term)(total - counts.iter().sum::<u32>());
            let terms = counts.iter().fold(last, |terms, &count| plus(terms, (self.term)(count)));
            *sum = plus(*sum, terms);
        }
    }

    fn totals(&self) -> impl Iterator<Item = [f64; N]> {
        let lone = (self.term)(1).map(|term| term * f64::from(self.lone_rows));
        self.each.iter().map(move |&sum| plus(sum, lone))
    }
}

#[inline(always)]
fn plus<const N: usize>(first: [f64; N], second: [f64; N]) -> [f64; N] {
    std::array::from_fn(|index| first[index] + second[index])
}

/// Sets `family` to the sum of `rows`, and adds that to `margin`.
#[multiversion(targets = "simd")]
fn count(one_hot: &OneHot, rows: &[u32], family: &mut [[u32; LANES]], margin: &mut [[u32; LANES]]) {
    let (chunks, weights, row_length) = (&one_hot.chunks[..], &one_hot.weights[..], family.len());
    family.fill([0; LANES]);
    let mut left = rows;
    while !left.is_empty() {
        let run;
        (run, left) = left.split_at(run_length(left, weights));
        let (eights, rest) = family.as_chunks_mut::<8>();
        for (index, counts) in eights.iter_mut().enumerate() {
            add_rows::<8>(&chunks[8 * index..], row_length, run, counts);
        }
        let first = row_length - rest.len();
        for (index, counts) in rest.chunks_mut(3).enumerate() {
            let chunks = &chunks[first + 3 * index..];
            match counts.len() {
                1 => add_rows::<1>(chunks, row_length, run, counts),
                2 => add_rows::<2>(chunks, row_length, run, counts),
                _ => add_rows::<3>(chunks, row_length, run, counts),
            }
        }
    }
    for (total, count) in margin.as_flattened_mut().iter_mut().zip(family.as_flattened()) {
        *total = total.wrapping_add(*count);
    }
}

/// How many of the first `rows` have a total weight that fits in a byte.
#[inline(always)]
fn run_length(rows: &[u32], weights: &[u8]) -> usize {
    let mut total = 0;
    let overflows = |&row: &u32| {
        total += u32::from(weights[row as usize]);
        total > u8::MAX.into()
    };
    rows.iter().position(overflows).unwrap_or(rows.len())
}

/// Adds the first few chunks of `rows` to `counts`, with the partial sums in registers.
#[inline(always)]
fn add_rows<const CHUNKS: usize>(
    chunks: &[Chunk],
    row_length: usize,
    rows: &[u32],
    counts: &mut [[u32; LANES]],
) {
    let mut partial = [[0_u8; LANES]; CHUNKS];
    for &row in rows {
        let row = &chunks[row as usize * row_length..][..CHUNKS];
        for (partial, Chunk(bytes)) in partial.iter_mut().zip(row) {
            *partial = std::array::from_fn(|lane| partial[lane].wrapping_add(bytes[lane]));
        }
    }
    for (count, &partial) in counts.as_flattened_mut().iter_mut().zip(partial.as_flattened()) {
        *count = count.wrapping_add(partial.into());
    }
}
