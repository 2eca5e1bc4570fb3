//! A new score, for counts: `cargo run --example poisson`.

use std::collections::BTreeMap;
use std::sync::Arc;

use bn_graph::{Node, ParentSet, Timing};
use bn_mcmc::{Error, SamplerSettings, Target, infer};
use bn_prior::{Base, Prior};
use bn_score::LocalScore;
use libm::lgamma;

/// Each count is Poisson, with one rate for each pattern of zeros among its parents. The rates
/// have independent exponential priors, and are integrated out.
struct Poisson {
    columns: Vec<Vec<u32>>,
    prior_mean: f64,
}

impl LocalScore for Poisson {
    fn nodes(&self) -> usize {
        self.columns.len()
    }

    fn score(&self, node: Node, parents: &ParentSet) -> f64 {
        // An ordered map, so that every call rounds the sum in the same way.
        let mut groups = BTreeMap::<Vec<bool>, Vec<f64>>::new();
        for (row, &count) in self.columns[node].iter().enumerate() {
            let zeros = parents.iter().map(|&parent| self.columns[parent][row] == 0);
            groups.entry(zeros.collect()).or_default().push(count.into());
        }
        groups.values().map(|counts| self.log_evidence(counts)).sum()
    }
}

impl Poisson {
    /// The log marginal likelihood of counts that share a rate.
    fn log_evidence(&self, counts: &[f64]) -> f64 {
        let (shape, decay) = (1.0 + counts.iter().sum::<f64>(), self.prior_mean.recip());
        let log_factorials: f64 = counts.iter().map(|count| lgamma(count + 1.0)).sum();
        decay.ln() + lgamma(shape) - shape * (decay + counts.len() as f64).ln() - log_factorials
    }
}

/// Made-up counts: 1 is high where 0 is present, 2 is high where 1 is, and 3 is unrelated.
fn target() -> Result<Target, Error> {
    let columns = vec![
        vec![0, 2, 0, 1, 3, 0, 0, 1, 2, 0, 1, 0],
        vec![0, 4, 1, 3, 5, 0, 0, 2, 4, 0, 3, 1],
        vec![1, 3, 4, 2, 3, 0, 1, 5, 2, 0, 4, 3],
        vec![2, 1, 0, 2, 1, 3, 1, 0, 2, 1, 1, 2],
    ];
    let prior = Prior::new(columns.len(), Timing::Static, Base::Sparse);
    Target::new(Arc::new(Poisson { columns, prior_mean: 2.0 }), prior)
}

fn main() -> Result<(), Error> {
    let posterior = infer(&target()?, &[], &SamplerSettings::default())?;
    for (edge, estimate) in posterior.edges.iter() {
        println!("{} -> {}  {:.3}", edge.from, edge.to, estimate.probability);
    }
    Ok(())
}

#[test]
fn a_single_count_is_geometric() {
    let score = Poisson { columns: vec![vec![3]], prior_mean: 2.0 };
    let geometric = (1.0 / 3.0) * (2.0_f64 / 3.0).powi(3);
    assert!((score.score(0, &ParentSet::new()) - geometric.ln()).abs() < 1e-12);
}

#[test]
fn agrees_with_enumeration() -> Result<(), Error> {
    bn_mcmc::testing::assert_matches_enumeration(&target()?, |inference| inference);
    Ok(())
}
