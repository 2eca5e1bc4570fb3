//! Seeded families of simulated tables whose graph is known.

use bn_graph::{Dag, Edge};
use bn_mcmc::Generator;
use bn_score::simulate::{Model, NoisyOr, ProbabilityTable};
use bn_score::{Column, Values};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_distr::{Exp1, Gamma, StandardNormal, StudentT};

pub struct Family {
    pub name: &'static str,
    /// The tables take these sizes in turn.
    pub rows: &'static [usize],
    pub nodes: usize,
    pub kind: Kind,
}

pub enum Kind {
    /// Independent columns, each drawn by this from its place and the number of rows.
    Noise(fn(usize, usize, &mut Generator) -> Values),
    /// Columns drawn by this from a random graph.
    Network(fn(&Dag, usize, &mut Generator) -> Vec<Column>),
}

const NOISE_ROWS: &[usize] = &[20, 50, 100, 300, 1000, 5000];
const NETWORK_ROWS: &[usize] = &[50, 200, 1000, 5000];

const fn noise(
    name: &'static str,
    nodes: usize,
    column: fn(usize, usize, &mut Generator) -> Values,
) -> Family {
    Family { name, rows: NOISE_ROWS, nodes, kind: Kind::Noise(column) }
}

const fn network(
    name: &'static str,
    table: fn(&Dag, usize, &mut Generator) -> Vec<Column>,
) -> Family {
    Family { name, rows: NETWORK_ROWS, nodes: 10, kind: Kind::Network(table) }
}

pub const FAMILIES: [Family; 26] = [
    noise("Normal", 10, |_, rows, rng| numbers(rows, || normal(rng))),
    noise("Log-normal", 10, |_, rows, rng| numbers(rows, || (1.5 * normal(rng)).exp())),
    noise("Heavy tails", 10, |_, rows, rng| {
        numbers(rows, || rng.sample(StudentT::new(1.5).expect("1.5 is positive")))
    }),
    noise("Rounded, with ties", 10, |_, rows, rng| {
        numbers(rows, || rng.sample::<f64, _>(Exp1).round())
    }),
    noise("70% zeros", 10, |_, rows, rng| mostly_zeros(0.7, rows, rng)),
    noise("95% zeros", 10, |_, rows, rng| mostly_zeros(0.95, rows, rng)),
    noise("5 coins", 5, |_, rows, rng| categories(&[1.0; 2], rows, rng)),
    noise("10 coins", 10, |_, rows, rng| categories(&[1.0; 2], rows, rng)),
    noise("Rare events", 10, |_, rows, rng| categories(&[19.0, 1.0], rows, rng)),
    noise("8 of seven levels", 8, |_, rows, rng| categories(&[1.0; 7], rows, rng)),
    noise("5 of twelve levels", 5, |_, rows, rng| categories(&[1.0; 12], rows, rng)),
    noise("Rare levels", 10, |_, rows, rng| categories(&RARE_LEVELS, rows, rng)),
    noise("Normal and binary", 10, |at, rows, rng| match at % 2 {
        0 => numbers(rows, || normal(rng)),
        _ => categories(&[1.0; 2], rows, rng),
    }),
    noise("Log-normal and three levels", 6, |at, rows, rng| match at % 2 {
        0 => numbers(rows, || (1.5 * normal(rng)).exp()),
        _ => categories(&[1.0; 3], rows, rng),
    }),
    noise("Zeros and rare levels", 10, |at, rows, rng| match at % 2 {
        0 => mostly_zeros(0.9, rows, rng),
        _ => categories(&RARE_LEVELS, rows, rng),
    }),
    network("Discrete", |graph, rows, rng| tables(graph, rows, 1.0, rng)),
    network("Discrete, sharp", |graph, rows, rng| tables(graph, rows, 0.2, rng)),
    network("Noisy OR", |graph, rows, rng| {
        simulated(&Model::NoisyOr(NoisyOr::default()), graph, rows, rng)
    }),
    network("XOR", xor),
    network("Linear", |graph, rows, rng| {
        additive(graph, rows, rng, normal, |_, sums, _| Values::Continuous(sums))
    }),
    network("Linear, skewed noise", |graph, rows, rng| {
        additive(graph, rows, rng, |rng| rng.sample(Exp1), |_, sums, _| Values::Continuous(sums))
    }),
    network("Log-normal", |graph, rows, rng| {
        let mut columns = additive(graph, rows, rng, normal, |_, sums, _| Values::Continuous(sums));
        for column in &mut columns {
            column.values =
                Values::Continuous(as_numbers(&column.values).into_iter().map(f64::exp).collect());
        }
        columns
    }),
    network("Ordinal", |graph, rows, rng| {
        let items =
            additive(graph, rows, rng, normal, |_, sums, _| cut(&sums, &[-1.3, -0.5, 0.4, 1.2]));
        items.into_iter().map(|item| Column { ordered: true, ..item }).collect()
    }),
    network("Ordinal, order not known", |graph, rows, rng| {
        additive(graph, rows, rng, normal, |_, sums, _| cut(&sums, &[-1.3, -0.5, 0.4, 1.2]))
    }),
    network("Categories as causes", |graph, rows, rng| {
        additive(graph, rows, rng, normal, |is_root, sums, rng| match is_root {
            true => categories(&[1.0; 3][..rng.random_range(2..=3)], sums.len(), rng),
            false => Values::Continuous(sums),
        })
    }),
    network("Categories as effects", |graph, rows, rng| {
        additive(graph, rows, rng, normal, |is_root, sums, rng| match !is_root && rng.random() {
            true => cut(&sums, &[0.2]),
            false => Values::Continuous(sums),
        })
    }),
];

const RARE_LEVELS: [f64; 8] = [64.0, 32.0, 16.0, 8.0, 4.0, 2.0, 1.0, 1.0];

impl Family {
    pub fn is_noise(&self) -> bool {
        matches!(self.kind, Kind::Noise(_))
    }

    /// The true graph and a table.
    pub fn draw(&self, rows: usize, rng: &mut Generator) -> (Dag, Vec<Column>) {
        match self.kind {
            Kind::Noise(values) => {
                let column = |at| Column::new(format!("X{at}"), values(at, rows, rng));
                (Dag::new(self.nodes), (0..self.nodes).map(column).collect())
            }
            Kind::Network(table) => {
                let graph = random_graph(self.nodes, rng);
                let columns = table(&graph, rows, rng);
                (graph, columns)
            }
        }
    }
}

/// Categories as their codes.
pub fn as_numbers(values: &Values) -> Vec<f64> {
    match values {
        Values::Continuous(values) => values.clone(),
        Values::Categorical { codes, .. } => codes.iter().copied().map(f64::from).collect(),
    }
}

/// Each node has up to three parents, and 1.3 on average.
fn random_graph(nodes: usize, rng: &mut Generator) -> Dag {
    let mut order = Vec::from_iter(0..nodes);
    order.shuffle(rng);
    let mut graph = Dag::new(nodes);
    for place in 1..nodes {
        let count = [0, 0, 1, 1, 1, 1, 2, 2, 2, 3][rng.random_range(0..10)];
        for &parent in order[..place].sample(rng, count) {
            graph.add(Edge::new(parent, order[place])).expect("edges follow the order");
        }
    }
    graph
}

fn normal(rng: &mut Generator) -> f64 {
    rng.sample(StandardNormal)
}

fn numbers(rows: usize, value: impl FnMut() -> f64) -> Values {
    Values::Continuous(std::iter::repeat_with(value).take(rows).collect())
}

fn mostly_zeros(share: f64, rows: usize, rng: &mut Generator) -> Values {
    numbers(rows, || if rng.random_bool(share) { 0.0 } else { normal(rng).exp() })
}

fn categories(weights: &[f64], rows: usize, rng: &mut Generator) -> Values {
    let levels = Vec::from_iter(0..weights.len() as u8);
    let mut code = || {
        *levels
            .choose_weighted(rng, |&level| weights[usize::from(level)])
            .expect("the weights are positive")
    };
    Values::coded(weights.len(), (0..rows).map(|_| code()).collect())
}

fn standardised(mut values: Vec<f64>) -> Vec<f64> {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let deviation = (values.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / count).sqrt();
    values.iter_mut().for_each(|x| *x = (*x - mean) / deviation.max(1e-9));
    values
}

/// Levels between `bounds`, in deviations from the mean.
fn cut(values: &[f64], bounds: &[f64]) -> Values {
    let code = |value: f64| bounds.iter().filter(|&&bound| bound < value).count() as u8;
    Values::coded(bounds.len() + 1, standardised(values.to_vec()).into_iter().map(code).collect())
}

/// Each variable is its noise plus 0.3 to 0.9 times, or minus that, each standardised parent.
/// `observe` is told whether it is a root, and turns those sums into its values.
fn additive(
    graph: &Dag,
    rows: usize,
    rng: &mut Generator,
    noise: fn(&mut Generator) -> f64,
    observe: fn(bool, Vec<f64>, &mut Generator) -> Values,
) -> Vec<Column> {
    let mut columns = Vec::from_iter(
        (0..graph.nodes()).map(|at| Column::new(format!("X{at}"), Values::Continuous(Vec::new()))),
    );
    for &node in graph.order() {
        let mut sums = Vec::from_iter((0..rows).map(|_| noise(rng)));
        for &parent in graph.parents(node).iter() {
            let weight = rng.random_range(0.3..0.9) * if rng.random() { 1.0 } else { -1.0 };
            let values = standardised(as_numbers(&columns[parent].values));
            sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value);
        }
        columns[node].values = observe(graph.parents(node).is_empty(), sums, rng);
    }
    columns
}

/// Two to four levels, with each distribution drawn from a Dirichlet of this concentration.
fn tables(graph: &Dag, rows: usize, concentration: f64, rng: &mut Generator) -> Vec<Column> {
    let levels = Vec::from_iter((0..graph.nodes()).map(|_| rng.random_range(2..=4)));
    let gamma = Gamma::new(concentration, 1.0).expect("the concentration is positive");
    let table = |node: usize| {
        let cells: usize = graph.parents(node).iter().map(|&parent| levels[parent]).product();
        let weights = (0..cells * levels[node]).map(|_| rng.sample(gamma) + 1e-9);
        probability_table(levels[node], weights.collect())
    };
    simulated(&Model::Tables((0..graph.nodes()).map(table).collect()), graph, rows, rng)
}

/// The parity of the parents, nine times in ten.
fn xor(graph: &Dag, rows: usize, rng: &mut Generator) -> Vec<Column> {
    let table = |node: usize| {
        let parents = graph.parents(node).len();
        let weights = |cell: u32| match parents {
            0 => [1.0, 1.0],
            _ => [[9.0, 1.0], [1.0, 9.0]][cell.count_ones() as usize % 2],
        };
        probability_table(2, (0..1 << parents).flat_map(weights).collect())
    };
    simulated(&Model::Tables((0..graph.nodes()).map(table).collect()), graph, rows, rng)
}

fn probability_table(levels: usize, probabilities: Vec<f64>) -> ProbabilityTable {
    ProbabilityTable { levels: (0..levels).map(|level| level.to_string()).collect(), probabilities }
}

fn simulated(model: &Model, graph: &Dag, rows: usize, rng: &mut Generator) -> Vec<Column> {
    let names = Vec::from_iter((0..graph.nodes()).map(|at| format!("X{at}")));
    model.simulate(graph, &names, rows, rng).expect("the model fits the graph").columns().to_vec()
}
