//! The effect of setting one variable, under one graph and one draw of its parameters.
//!
//! Both arms of the experiment are simulated on the same cases with the same noise, so that only
//! what the cause changes is left in their difference. In a linear model that is exact.

use bn_graph::{Dag, Node, Timing};
use rand::{Rng, RngExt, SeedableRng};
use rand_distr::Exp1;

use super::noise::Noise;
use super::{Mechanism, Parameters, Units};
use crate::Table;

/// Half as many cases are simulated as the table has rows, within these limits, so that their noise
/// stays small beside the uncertainty of the parameters.
const CASES: (usize, usize) = (128, 2048);
/// How many times the rows are reweighted, for the uncertainty of ranks.
const RESAMPLES: u64 = 64;

/// What to set, and what to read.
#[derive(Clone, Debug, PartialEq)]
pub struct Contrast {
    /// The variable that is set.
    pub cause: Node,
    /// The value or code that it is set to in each arm. The effect is the second less the first.
    pub values: [f64; 2],
    /// The variables that are read.
    pub outcomes: Vec<Outcome>,
    /// In a time course, how long the cause is held before they are read. Otherwise 0.
    pub steps: usize,
}

/// A variable whose mean is wanted.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// The variable.
    pub node: Node,
    /// For a category, the number that each level counts as.
    pub worth: Option<Vec<f64>>,
}

/// A variable at one time, as `time * nodes + node`. A static network has one time.
type Slot = usize;

impl Contrast {
    /// For each outcome, whether `graph` lets the cause change it.
    pub fn reaches(&self, graph: &Dag) -> Vec<bool> {
        let changed = self.changed(graph);
        self.outcomes.iter().map(|outcome| changed[self.slot(graph, outcome)]).collect()
    }

    fn slot(&self, graph: &Dag, outcome: &Outcome) -> Slot {
        self.steps * graph.nodes() + outcome.node
    }

    fn is_set(&self, graph: &Dag, slot: Slot) -> bool {
        slot % graph.nodes() == self.cause && slot / graph.nodes() < self.steps.max(1)
    }

    /// Every slot, after its parents.
    fn order<'a>(&self, graph: &'a Dag) -> impl DoubleEndedIterator<Item = Slot> + use<'a> {
        let at =
            move |time: usize| graph.order().iter().map(move |node| time * graph.nodes() + node);
        (0..=self.steps).flat_map(at)
    }

    /// Nothing for a slot that is set, or that starts a time course.
    fn parents<'a>(&self, graph: &'a Dag, slot: Slot) -> impl Iterator<Item = Slot> + use<'a> {
        let (time, node) = (slot / graph.nodes(), slot % graph.nodes());
        let (parents, start): (&[Node], _) = match time.checked_sub(lag(graph)) {
            Some(time) if !self.is_set(graph, slot) => (graph.parents(node), time * graph.nodes()),
            _ => (&[], 0),
        };
        parents.iter().map(move |parent| start + parent)
    }

    /// Whether each slot can differ between the arms.
    fn changed(&self, graph: &Dag) -> Vec<bool> {
        let mut changed = vec![false; (self.steps + 1) * graph.nodes()];
        for slot in self.order(graph) {
            changed[slot] =
                self.is_set(graph, slot) || self.parents(graph, slot).any(|from| changed[from]);
        }
        changed
    }

    /// The slots on which the outcomes that can change depend, from the last to the first.
    fn needed(&self, graph: &Dag, changed: &[bool]) -> Vec<Slot> {
        let mut is_needed = vec![false; changed.len()];
        for slot in self.outcomes.iter().map(|outcome| self.slot(graph, outcome)) {
            is_needed[slot] = changed[slot];
        }
        let mut needed = Vec::new();
        for slot in self.order(graph).rev() {
            if is_needed[slot] {
                needed.push(slot);
                self.parents(graph, slot).for_each(|parent| is_needed[parent] = true);
            }
        }
        needed
    }
}

fn lag(graph: &Dag) -> usize {
    usize::from(graph.timing() == Timing::Dynamic)
}

/// A contrast that is ready to be simulated under many graphs.
pub struct Experiment<'a> {
    contrast: &'a Contrast,
    /// For each variable, one version of its units or several.
    units: Vec<Vec<Units>>,
    cases: usize,
}

impl<'a> Experiment<'a> {
    /// `table` is in the user's units. `None` if the cause cannot take the contrast's values.
    pub fn new<R: Rng + SeedableRng>(
        contrast: &'a Contrast,
        table: &Table,
        units: &[Units],
        rng: &mut R,
    ) -> Option<Self> {
        for value in contrast.values {
            units[contrast.cause].working(value)?;
        }
        // All columns see the same weights, so that what they share cancels as it does in the data.
        let seeds = Vec::from_iter((0..RESAMPLES).map(|_| rng.random()));
        let weights = |&seed| R::seed_from_u64(seed).sample_iter(Exp1).take(table.rows()).collect();
        let mut versions = Vec::from_iter(units.iter().map(|units| vec![units.clone()]));
        for node in contrast.outcomes.iter().map(|outcome| outcome.node).chain([contrast.cause]) {
            let values = &table.columns()[node].values;
            versions[node] = units[node].resampled(values, seeds.iter().map(weights));
        }
        Some(Self { contrast, units: versions, cases: (table.rows() / 2).clamp(CASES.0, CASES.1) })
    }

    /// One draw of the effect on each outcome that the cause reaches. Successive draws should have
    /// successive `number`s.
    pub fn draw(
        &self,
        parameters: &dyn Parameters,
        graph: &Dag,
        number: usize,
        rng: &mut impl Rng,
    ) -> Vec<Option<f64>> {
        let (contrast, nodes, cases) = (self.contrast, graph.nodes(), self.cases);
        let units = |node: Node| &self.units[node][number % self.units[node].len()];
        let changed = contrast.changed(graph);
        let needed = contrast.needed(graph, &changed);
        let starts = starts(parameters.table(), cases, Noise::new(needed.len(), rng));

        let mut mechanisms = Vec::from_iter((0..nodes).map(|_| None));
        // For each slot, its values in the first arm and, if they differ, in the second.
        let mut values: Vec<Vec<Vec<f64>>> = vec![Vec::new(); changed.len()];
        for (coordinate, &slot) in needed.iter().enumerate().rev() {
            let node = slot % nodes;
            values[slot] = if contrast.is_set(graph, slot) {
                let working = |value| units(node).working(value).expect("`new` has checked");
                contrast.values.map(|value| vec![working(value); cases]).into()
            } else if slot < nodes * lag(graph) {
                let column = &parameters.table().columns()[node].values;
                vec![column.select(starts.iter().copied()).as_numbers()]
            } else {
                let mechanism: &Mechanism = mechanisms[node]
                    .get_or_insert_with(|| parameters.draw(node, graph.parents(node), rng));
                let noise = Noise::new(coordinate, rng);
                let simulate = |arm| {
                    let inputs = self.inputs(graph, &values, slot, arm);
                    mechanism.simulate(units(node), &inputs, cases, noise)
                };
                (0..=usize::from(changed[slot])).map(simulate).collect()
            };
        }

        let effect = |outcome: &Outcome| {
            let (slot, units) = (contrast.slot(graph, outcome), units(outcome.node));
            let mechanism = mechanisms[outcome.node].as_ref().filter(|_| changed[slot])?;
            let [first, second] = [0, 1].map(|arm| {
                if units.steps.is_empty() {
                    return values[slot][arm].iter().map(|&working| units.value(working)).sum();
                }
                self.total(outcome, mechanism, units, &self.inputs(graph, &values, slot, arm))
            });
            Some((second - first) / cases as f64)
        };
        contrast.outcomes.iter().map(effect).collect()
    }

    fn inputs<'v>(
        &self,
        graph: &Dag,
        values: &'v [Vec<Vec<f64>>],
        slot: Slot,
        arm: usize,
    ) -> Vec<&'v [f64]> {
        let in_arm = |parent: Slot| &values[parent][arm.min(values[parent].len() - 1)][..];
        self.contrast.parents(graph, slot).map(in_arm).collect()
    }

    /// The sum over cases of the expected value of an outcome that comes in steps.
    fn total(
        &self,
        outcome: &Outcome,
        mechanism: &Mechanism,
        units: &Units,
        inputs: &[&[f64]],
    ) -> f64 {
        let mut counts = vec![0.0; units.steps.len()];
        mechanism.each_case(units, inputs, self.cases, |_, chances| {
            counts.iter_mut().zip(chances).for_each(|(count, chance)| *count += chance);
        });
        let worth = |value: f64| outcome.worth.as_ref().map_or(value, |by| by[value as usize]);
        units.steps.iter().zip(counts).map(|(step, count)| count * worth(step.value)).sum()
    }
}

/// The row at which each case of a time course starts: any from which a step was observed.
fn starts(table: &Table, cases: usize, noise: Noise) -> Vec<usize> {
    let Some(steps) = table.transitions() else { return Vec::new() };
    let start = |case| steps.get(noise.place(case, steps.len())).map_or(0, |step| step.before);
    (0..cases).map(start).collect()
}
