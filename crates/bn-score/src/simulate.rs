//! Simulating a table from a graph. The same generator state gives the same table.

use bn_graph::{Dag, Node, Timing};
use rand::{Rng, RngExt};
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

use crate::{Column, MAX_LEVELS, Table, TableError, Transition, Values};

/// How each variable depends on its parents.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Model {
    /// Binary variables that tend to be 1 when a parent is.
    NoisyOr(NoisyOr),
    /// Normal variables whose parents interact.
    Gaussian(Gaussian),
    /// Categorical variables, with one table per node.
    #[serde(skip)]
    Tables(Vec<ProbabilityTable>),
}

/// The probabilities that a binary variable is 1. The defaults are Mukherjee and Speed's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct NoisyOr {
    /// With no parents.
    pub root: f64,
    /// When some parent is 1.
    pub on: f64,
    /// When every parent is 0.
    pub off: f64,
}

impl Default for NoisyOr {
    fn default() -> Self {
        Self { root: 0.5, on: 0.8, off: 0.2 }
    }
}

/// A child of A and B is normal with mean `slope (A + B) + gamma A B` (Barker, Hill and Mukherjee
/// 2011, whose slope is 1). With more parents, every pair interacts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Gaussian {
    /// The weight of each parent. A long time course needs less than 1 to stay bounded.
    pub slope: f64,
    /// The weight of each product of two parents.
    pub gamma: f64,
    /// The standard deviation of the noise.
    pub sigma: f64,
}

impl Default for Gaussian {
    fn default() -> Self {
        Self { slope: 1.0, gamma: 1.0, sigma: 1.0 }
    }
}

/// The distribution of a categorical variable for each configuration of its parents.
#[derive(Clone, Debug, PartialEq)]
pub struct ProbabilityTable {
    /// The name of each level.
    pub levels: Vec<String>,
    /// One weight per level, for each configuration in turn. The parents are in node order, and
    /// the last one varies fastest.
    pub probabilities: Vec<f64>,
}

/// Why a model gives no table.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SimulateError {
    /// The number of names or of tables is not the number of nodes.
    #[error("the graph needs one name for each node, and one table if the model has tables")]
    Mismatch,
    /// The graph is of the other kind.
    #[error("independent rows need a static graph, and a time course needs a dynamic one")]
    Timing,
    /// A parameter is out of range.
    #[error("`root`, `on` and `off` must be from 0 to 1, and `sigma` must be positive")]
    Parameter,
    /// A node's table has the wrong size or is not a distribution.
    #[error("the table of {0:?} needs a distribution for each configuration of its parents")]
    BadTable(String),
    /// The values overflowed.
    #[error("{0}; lower `slope` or `gamma`")]
    Diverged(#[from] TableError),
}

impl Model {
    /// Independent rows from a static graph.
    pub fn simulate(
        &self,
        graph: &Dag,
        names: &[String],
        rows: usize,
        rng: &mut impl Rng,
    ) -> Result<Table, SimulateError> {
        self.check(graph, names, Timing::Static)?;
        let mut values = vec![Values::Continuous(Vec::new()); graph.nodes()];
        for &node in graph.order() {
            values[node] = self.draw(node, &parent_values(graph, node, &values), rows, rng);
        }
        table(names, values)
    }

    /// Time courses from a dynamic graph, one after the other, each with `times` rows. At the
    /// first time every variable is drawn as a root or, if it has a table, uniformly.
    pub fn simulate_time_course(
        &self,
        graph: &Dag,
        names: &[String],
        series: usize,
        times: usize,
        rng: &mut impl Rng,
    ) -> Result<Table, SimulateError> {
        self.check(graph, names, Timing::Dynamic)?;
        let nodes = 0..graph.nodes();
        let mut slice: Vec<_> = nodes.clone().map(|node| self.start(node, series, rng)).collect();
        let mut by_time = slice.clone();
        for _ in 1..times {
            let next = |node| self.draw(node, &parent_values(graph, node, &slice), series, rng);
            slice = nodes.clone().map(next).collect();
            by_time.iter_mut().zip(&slice).for_each(|(all, new)| append(all, new));
        }
        let rows = 0..series * times;
        let order = rows.clone().map(|row| row % times * series + row / times);
        let values = by_time.iter().map(|values| values.select(order.clone())).collect();
        let later = rows.filter(|row| row % times > 0);
        let transitions = later.map(|after| Transition { before: after - 1, after }).collect();
        Ok(table(names, values)?.with_transitions(transitions)?)
    }

    fn check(&self, graph: &Dag, names: &[String], timing: Timing) -> Result<(), SimulateError> {
        let require = |holds: bool, error| if holds { Ok(()) } else { Err(error) };
        require(graph.timing() == timing, SimulateError::Timing)?;
        require(names.len() == graph.nodes(), SimulateError::Mismatch)?;
        match self {
            Self::NoisyOr(NoisyOr { root, on, off }) => {
                let valid = [root, on, off].iter().all(|&chance| (0.0..=1.0).contains(chance));
                require(valid, SimulateError::Parameter)
            }
            Self::Gaussian(model) => require(model.sigma > 0.0, SimulateError::Parameter),
            Self::Tables(tables) => {
                require(tables.len() == graph.nodes(), SimulateError::Mismatch)?;
                tables.iter().enumerate().try_for_each(|(node, table)| {
                    let levels = graph.parents(node).iter().map(|&from| tables[from].levels.len());
                    let fits = table.fits(levels.fold(1, usize::saturating_mul));
                    require(fits, SimulateError::BadTable(names[node].clone()))
                })
            }
        }
    }

    fn start(&self, node: Node, rows: usize, rng: &mut impl Rng) -> Values {
        let Self::Tables(tables) = self else { return self.draw(node, &[], rows, rng) };
        let levels = tables[node].levels.clone();
        ProbabilityTable { probabilities: vec![1.0; levels.len()], levels }.draw(&[], rows, rng)
    }

    fn draw(&self, node: Node, parents: &[&Values], rows: usize, rng: &mut impl Rng) -> Values {
        match self {
            Self::NoisyOr(model) => model.draw(parents, rows, rng),
            Self::Gaussian(model) => model.draw(parents, rows, rng),
            Self::Tables(tables) => tables[node].draw(parents, rows, rng),
        }
    }
}

impl NoisyOr {
    fn draw(&self, parents: &[&Values], rows: usize, rng: &mut impl Rng) -> Values {
        let chance = |row: usize| match parents {
            [] => self.root,
            _ if categories(parents).any(|(_, codes)| codes[row] == 1) => self.on,
            _ => self.off,
        };
        Values::coded(2, (0..rows).map(|row| rng.random_bool(chance(row)).into()).collect())
    }
}

impl Gaussian {
    fn draw(&self, parents: &[&Values], rows: usize, rng: &mut impl Rng) -> Values {
        let value = |row: usize| {
            let (mut sum, mut products) = (0.0, 0.0);
            for parent in parents {
                if let Values::Continuous(values) = parent {
                    products += sum * values[row];
                    sum += values[row];
                }
            }
            let noise: f64 = rng.sample(StandardNormal);
            self.slope * sum + self.gamma * products + self.sigma * noise
        };
        Values::Continuous((0..rows).map(value).collect())
    }
}

impl ProbabilityTable {
    fn fits(&self, configurations: usize) -> bool {
        let is_distribution = |weights: &[f64]| {
            weights.iter().all(|&weight| weight >= 0.0) && weights.iter().sum::<f64>().is_normal()
        };
        (1..=MAX_LEVELS).contains(&self.levels.len())
            && self.probabilities.len() == configurations.saturating_mul(self.levels.len())
            && self.probabilities.chunks(self.levels.len()).all(is_distribution)
    }

    fn draw(&self, parents: &[&Values], rows: usize, rng: &mut impl Rng) -> Values {
        let levels = self.levels.len();
        let mut cumulative = self.probabilities.clone();
        for weights in cumulative.chunks_mut(levels) {
            (1..levels).for_each(|level| weights[level] += weights[level - 1]);
        }
        let mut configurations = vec![0; rows];
        for (levels, codes) in categories(parents) {
            for (configuration, &code) in configurations.iter_mut().zip(codes) {
                *configuration = *configuration * levels + usize::from(code);
            }
        }
        let code = |configuration: &usize| {
            let sums = &cumulative[configuration * levels..][..levels];
            let point = rng.random::<f64>() * sums[levels - 1];
            sums[..levels - 1].iter().filter(|&&sum| sum <= point).count() as u8
        };
        let codes = configurations.iter().map(code).collect();
        Values::Categorical { levels: self.levels.clone(), codes }
    }
}

fn parent_values<'a>(graph: &Dag, node: Node, values: &'a [Values]) -> Vec<&'a Values> {
    graph.parents(node).iter().map(|&parent| &values[parent]).collect()
}

/// The number of levels and the codes of each categorical parent.
fn categories<'a>(parents: &[&'a Values]) -> impl Iterator<Item = (usize, &'a [u8])> {
    parents.iter().filter_map(|parent| match parent {
        Values::Categorical { levels, codes } => Some((levels.len(), codes.as_slice())),
        Values::Continuous(_) => None,
    })
}

fn append(all: &mut Values, new: &Values) {
    match (all, new) {
        (Values::Continuous(all), Values::Continuous(new)) => all.extend(new),
        (Values::Categorical { codes, .. }, Values::Categorical { codes: new, .. }) => {
            codes.extend(new)
        }
        _ => unreachable!("a model gives a variable one kind"),
    }
}

fn table(names: &[String], values: Vec<Values>) -> Result<Table, SimulateError> {
    Ok(Table::new(
        names.iter().zip(values).map(|(name, values)| Column::new(name, values)).collect(),
    )?)
}

#[cfg(test)]
mod tests;
