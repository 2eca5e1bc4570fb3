//! The order and position of the slots within each layer.

use super::layers::{Layers, explore};

/// Small graphs are ordered from several starts, about this many slots in all.
const ORDER_BUDGET: usize = 2_000;
const MAX_ATTEMPTS: usize = 16;
const ORDER_SWEEPS: usize = 8;
const PLACEMENT_SWEEPS: usize = 30;

impl Layers {
    /// Orders each layer so that few edges cross: barycentre sweeps, then swaps of neighbours.
    pub fn untangle(&mut self) {
        let slots = self.layer.len();
        let attempts = (ORDER_BUDGET / slots).clamp(1, slots.min(MAX_ATTEMPTS));
        let mut best = (usize::MAX, Vec::new());
        'search: for attempt in 0..attempts {
            let mut place = self.order_depth_first(attempt * slots / attempts);
            for sweep in 0..ORDER_SWEEPS {
                let downwards = (sweep + attempt) % 2 == 0;
                for layer in self.sweep_order(downwards) {
                    self.sort_by_barycentre(layer, downwards, &mut place);
                }
                for layer in self.sweep_order(downwards) {
                    self.swap_neighbours(layer, &mut place);
                }
                let crossings = self.crossings(&place);
                if crossings < best.0 {
                    best = (crossings, self.rows.clone());
                }
                if crossings == 0 {
                    break 'search;
                }
            }
        }
        self.rows = best.1;
    }

    /// The centre of each slot along its layer, near its neighbours, given the room each needs.
    pub fn positions(&self, room: &[f64], nodes: usize) -> Vec<f64> {
        let mut position = vec![0.0; room.len()];
        // Bends pull hardest on each other, which straightens long edges.
        let pull =
            |a: usize, b: usize| [1.0, 2.0, 8.0][usize::from(a >= nodes) + usize::from(b >= nodes)];
        for sweep in 0..PLACEMENT_SWEEPS {
            for layer in self.sweep_order(sweep % 2 == 0) {
                let wish = |&slot: &usize| {
                    let (mut sum, mut weight) = (1e-3 * position[slot], 1e-3);
                    for &other in self.above[slot].iter().chain(&self.below[slot]) {
                        sum += pull(slot, other) * position[other];
                        weight += pull(slot, other);
                    }
                    Wish { position: sum / weight, weight, room: room[slot] }
                };
                let settled = settle(self.rows[layer].iter().map(wish));
                for (&slot, centre) in self.rows[layer].iter().zip(settled) {
                    position[slot] = centre;
                }
            }
        }
        position
    }

    /// Fills the rows so that each branch is in one piece, and gives each slot's place in its row.
    fn order_depth_first(&mut self, first: usize) -> Vec<usize> {
        let slots = self.layer.len();
        let (mut place, mut seen) = (vec![0; slots], vec![false; slots]);
        self.rows.iter_mut().for_each(Vec::clear);
        for start in (first..slots).chain(0..first) {
            for slot in
                explore(start, &mut seen, |slot| self.above[slot].iter().chain(&self.below[slot]))
            {
                place[slot] = self.rows[self.layer[slot]].len();
                self.rows[self.layer[slot]].push(slot);
            }
        }
        place
    }

    fn sweep_order(&self, downwards: bool) -> impl Iterator<Item = usize> + use<> {
        let count = self.rows.len();
        (0..count).map(move |step| if downwards { step } else { count - 1 - step })
    }

    /// Sorts the slots that have neighbours on the fixed side; the others stay where they are.
    fn sort_by_barycentre(&mut self, layer: usize, downwards: bool, place: &mut [usize]) {
        let fixed = if downwards { &self.above } else { &self.below };
        let centre = |slot: usize| {
            fixed[slot].iter().map(|&other| place[other]).sum::<usize>() as f64
                / fixed[slot].len() as f64
        };
        let row = &mut self.rows[layer];
        let open: Vec<usize> =
            (0..row.len()).filter(|&index| !fixed[row[index]].is_empty()).collect();
        let mut sorted: Vec<(f64, usize)> =
            open.iter().map(|&index| (centre(row[index]), row[index])).collect();
        sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (index, (_, slot)) in open.into_iter().zip(sorted) {
            (row[index], place[slot]) = (slot, index);
        }
    }

    /// Moves each slot leftwards for as long as that removes crossings.
    fn swap_neighbours(&mut self, layer: usize, place: &mut [usize]) {
        let row = &mut self.rows[layer];
        for start in 1..row.len() {
            for index in (1..=start).rev() {
                let (left, right) = (row[index - 1], row[index]);
                let mut gain = 0;
                for side in [&self.above, &self.below] {
                    for &a in &side[left] {
                        gain += side[right]
                            .iter()
                            .map(|&b| place[a].cmp(&place[b]) as i32)
                            .sum::<i32>();
                    }
                }
                if gain <= 0 {
                    break;
                }
                row.swap(index - 1, index);
                place.swap(left, right);
            }
        }
    }

    fn crossings(&self, place: &[usize]) -> usize {
        let mut total = 0;
        for row in &self.rows {
            let mut ends: Vec<usize> = Vec::new();
            for &slot in row {
                let own = || self.below[slot].iter().map(|&other| place[other]);
                total += own()
                    .map(|end| ends.len() - ends.partition_point(|&e| e <= end))
                    .sum::<usize>();
                own().for_each(|end| ends.insert(ends.partition_point(|&e| e <= end), end));
            }
        }
        total
    }
}

/// Where a slot would like to be, how much that matters, and the room that it takes.
struct Wish {
    position: f64,
    weight: f64,
    room: f64,
}

/// The positions nearest to the wishes, in least squares, that keep their order and do not overlap.
///
/// With the room before each slot taken away this is isotonic regression: pool adjacent violators.
fn settle(wishes: impl Iterator<Item = Wish>) -> Vec<f64> {
    let mut centres = Vec::new();
    let mut pools: Vec<(f64, f64, usize)> = Vec::new();
    let mut used = 0.0;
    for wish in wishes {
        let offset = used + wish.room / 2.0;
        let (mut mean, mut weight, mut first) =
            (wish.position - offset, wish.weight, centres.len());
        while let Some((other_mean, other_weight, other_first)) = pools.pop_if(|pool| pool.0 > mean)
        {
            mean = (mean * weight + other_mean * other_weight) / (weight + other_weight);
            (weight, first) = (weight + other_weight, other_first);
        }
        pools.push((mean, weight, first));
        centres.push(offset);
        used += wish.room;
    }
    let mut end = centres.len();
    for &(mean, _, first) in pools.iter().rev() {
        centres[first..end].iter_mut().for_each(|centre| *centre += mean);
        end = first;
    }
    centres
}
