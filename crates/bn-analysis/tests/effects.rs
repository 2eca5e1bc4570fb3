//! Effects, paths and blankets against sums over every graph. All tables are simulated.

use std::sync::Arc;

use bn_analysis::{Control, EffectSettings, Error, Model, Run};
use bn_data::Scalar;
use bn_graph::{Dag, Edge, Node, NodeSet, ParentSet, Timing};
use bn_mcmc::testing::enumerate;
use bn_mcmc::{Generator, Target};
use bn_score::parameters::{Mechanism, Parameters};
use bn_score::simulate::{self, Gaussian, NoisyOr};
use bn_score::{LocalScore, Table};
use rand::{Rng, SeedableRng};

/// A confounds the effect of B on D, which runs through C.
fn run(score: &str, nodes: usize, beliefs: &str) -> Run {
    let edges = [(0, 1), (0, 3), (1, 2), (2, 3), (4, 1)].map(|(from, to)| Edge::new(from, to));
    let graph = Dag::from_edges(nodes, Timing::Static, edges.into_iter().take(nodes)).unwrap();
    let model = match score {
        "bge" => simulate::Model::Gaussian(Gaussian { slope: 0.7, gamma: 0.0, sigma: 3.0 }),
        _ => simulate::Model::NoisyOr(NoisyOr::default()),
    };
    let names = ["A", "B", "C", "D", "E"].map(String::from);
    let table =
        model.simulate(&graph, &names[..nodes], 80, &mut Generator::seed_from_u64(1)).unwrap();
    let config = format!("score.kind = '{score}'\n{beliefs}").parse().unwrap();
    let mut run = Run::new(Model::from_table(config, &table).unwrap()).unwrap();
    run.compute(&Control::new().with_check(false)).unwrap();
    run
}

fn expected(run: &Run, value: impl Fn(&Dag) -> f64) -> f64 {
    let graphs = enumerate(&run.model.target).into_iter().filter(|&(_, weight)| weight > 1e-8);
    graphs.map(|(graph, weight)| weight * value(&graph)).sum()
}

fn columns(run: &Run) -> Vec<Vec<f64>> {
    run.model.dataset.table.columns().iter().map(|column| column.values.as_numbers()).collect()
}

fn has_path(graph: &Dag, from: Node, to: Node) -> f64 {
    graph.reachable_from(&NodeSet::of(graph.nodes(), [from])).contains(to).into()
}

/// Of B on D, from 0 to 1.
fn check(run: &Run, under: impl Fn(&Dag) -> f64) {
    let [from, to] = [0.0, 1.0].map(|value| Some(Scalar::Number(value)));
    let effect = run.effect(&EffectSettings { from, to, ..EffectSettings::new("B", "D") }).unwrap();
    let truth = expected(run, under);
    assert!((effect.size.mean - truth).abs() < 4.0 * effect.mcse, "{effect:?}, not {truth}");
    assert!(effect.mcse < 0.1 * truth.abs(), "{effect:?}");
    assert!((effect.probability_nonzero - expected(run, |g| has_path(g, 1, 3))).abs() < 0.03);
    assert!((effect.probability_reversed - expected(run, |g| has_path(g, 3, 1))).abs() < 0.03);
}

const CASES: [(usize, &str); 3] =
    [(4, ""), (5, ""), (4, "belief = [{ kind = 'edges', likely = ['B -> C', 'A -> B'] }]")];

#[test]
fn bdeu_effects_are_the_truncated_product_of_mean_probabilities() {
    for (nodes, beliefs) in CASES {
        let run = run("bdeu", nodes, beliefs);
        let mut counts = vec![0.0; 1 << nodes];
        let columns = columns(&run);
        (0..80).for_each(|row| {
            counts[(0..nodes).map(|v| (columns[v][row] as usize) << v).sum::<usize>()] += 1.0
        });
        let weight = |set: usize, state: usize| {
            let rows =
                (0..1 << nodes).filter(|other| (other ^ state) & set == 0).map(|at| counts[at]);
            rows.sum::<f64>() + 0.5_f64.powi(set.count_ones() as i32)
        };
        let weights =
            Vec::from_iter((0..1 << (2 * nodes)).map(|at| weight(at >> nodes, at % (1 << nodes))));
        check(&run, |graph| {
            let term = |state: usize| {
                let factor = |node: Node| {
                    let parents: usize = graph.parents(node).iter().map(|parent| 1 << parent).sum();
                    weights[(parents | 1 << node) << nodes | state]
                        / weights[parents << nodes | state]
                };
                let chance: f64 = (0..nodes).filter(|&node| node != 1).map(factor).product();
                if state & 2 == 0 { -chance } else { chance }
            };
            (0..1 << nodes).filter(|state| state & 8 != 0).map(term).sum()
        });
    }
}

#[test]
fn bge_effects_are_sums_over_paths_of_mean_slopes() {
    for (nodes, beliefs) in CASES {
        let run = run("bge", nodes, beliefs);
        let columns = columns(&run);
        let scatter = |i: usize, j: usize| {
            let [a, b] = [i, j].map(|at| columns[at].iter().sum::<f64>() / 80.0);
            let products: f64 =
                (0..80).map(|row| (columns[i][row] - a) * (columns[j][row] - b)).sum();
            // The prior adds a half to each standardised sum of squares, which is 79.
            products * if i == j { 79.5 / 79.0 } else { 1.0 }
        };
        let matrix =
            Vec::from_iter((0..nodes).map(|i| Vec::from_iter((0..nodes).map(|j| scatter(i, j)))));
        check(&run, |graph| {
            let mut change = vec![0.0; nodes];
            for &node in graph.order() {
                // Gauss-Jordan elimination leaves the slopes in the child's column.
                let (parents, mut rows) = (graph.parents(node), matrix.clone());
                for &pivot in parents.iter() {
                    let unit = Vec::from_iter(rows[pivot].iter().map(|x| x / rows[pivot][pivot]));
                    for row in &mut rows {
                        *row =
                            row.iter().zip(&unit).map(|(x, unit)| x - row[pivot] * unit).collect();
                    }
                    rows[pivot] = unit;
                }
                let passed_on =
                    parents.iter().map(|&parent| rows[parent][node] * change[parent]).sum();
                change[node] = if node == 1 { 1.0 } else { passed_on };
            }
            change[3]
        });
    }
}

#[test]
fn paths_and_blankets_match_enumeration() {
    let run = run("bge", 4, "");
    let findings = run.findings().unwrap();
    let edges = findings.edges();
    for (from, to) in edges.pairs() {
        let in_blanket = |graph: &Dag| {
            let holds = |child: Node, node| child == node || graph.has(Edge::new(node, child));
            f64::from((0..4).any(|child| holds(child, from) && holds(child, to)))
        };
        let at = edges.index(from, to);
        assert!(
            (edges.reaches.unwrap()[at] - expected(&run, |g| has_path(g, from, to))).abs() < 0.04
        );
        assert!((edges.blanket.unwrap()[at] - expected(&run, in_blanket)).abs() < 0.04);
    }
    assert!(edges.sign.unwrap()[edges.index(1, 2)] > 0.99);
}

/// Under this score every slope is 2, if it has parameters at all.
#[derive(Clone)]
struct Outside(Option<Table>);

impl LocalScore for Outside {
    fn nodes(&self) -> usize {
        4
    }

    fn score(&self, _: Node, parents: &ParentSet) -> f64 {
        -100.0 * parents.len() as f64
    }

    fn parameters(&self) -> Option<Arc<dyn Parameters>> {
        self.0.is_some().then(|| Arc::new(self.clone()) as _)
    }
}

impl Parameters for Outside {
    fn table(&self) -> &Table {
        self.0.as_ref().unwrap()
    }

    fn draw(&self, node: Node, parents: &ParentSet, _: &mut dyn Rng) -> Mechanism {
        self.predictive(node, parents)
    }

    fn predictive(&self, _: Node, parents: &ParentSet) -> Mechanism {
        Mechanism::linear(0.0, vec![2.0; parents.len()], 1.0)
    }
}

#[test]
fn an_outside_score_may_have_parameters_or_not() {
    let model = run("bge", 4, "prior.require = ['B -> C', 'C -> D']").model;
    let effect = |table| {
        let mut model = model.clone();
        model.config.score.kind = None;
        model.target = Target::new(Arc::new(Outside(table)), model.target.prior().clone()).unwrap();
        let mut run = Run::new(model).unwrap();
        run.compute(&Control::new()).unwrap();
        let [from, to] = [0.0, 1.0].map(|value| Some(Scalar::Number(value)));
        run.effect(&EffectSettings { from, to, ..EffectSettings::new("B", "D") })
    };
    assert!(matches!(effect(None), Err(Error::NoParameters)));
    assert!((effect(Some(model.dataset.table.clone())).unwrap().size.mean - 4.0).abs() < 1e-9);
}
