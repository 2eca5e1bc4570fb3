//! The posterior behind the `regression` score: all products of the parents, under a g-prior.

use bn_graph::Node;

use super::linear::{Evidence, Factor, LinearPosterior, Term};
use crate::Table;
use crate::continuous::{Moments, Standard};

/// Only this many parents enter products, whose number doubles with each.
const MOST_FACTORS: usize = 10;
/// This share of the rows is added to each sum of squares, so that collinear terms share a weight.
const RIDGE: f64 = 1e-9;

/// Every column of `table` is a measurement.
pub(super) fn regress(table: &Table, child: Node, parents: &[Node]) -> LinearPosterior {
    let all = |node: Node| table.columns()[node].numbers().unwrap_or_default();
    let observed = table.columns()[child].observed();
    let own = |node| {
        Vec::from_iter(all(node).iter().zip(&observed).filter(|cell| *cell.1).map(|cell| *cell.0))
    };
    let factor = |input, values: &[f64]| {
        let (centre, scale) = Standard::of(values).centre_and_scale();
        Factor { input, centre, scale }
    };

    let mut products: Vec<Vec<Factor>> = Vec::new();
    for (input, &parent) in parents.iter().enumerate() {
        let single = factor(input, all(parent));
        for earlier in 0..if input < MOST_FACTORS { products.len() } else { 0 } {
            products.push([&products[earlier][..], &[single]].concat());
        }
        products.push(vec![single]);
    }
    let terms = Vec::from_iter(products.into_iter().map(Term::Product));

    let (inputs, values) = (Vec::from_iter(parents.iter().copied().map(own)), own(child));
    let inputs = Vec::from_iter(inputs.iter().map(Vec::as_slice));
    let response = factor(parents.len(), &values);
    let mut design = vec![vec![0.0; values.len()]; terms.len()];
    terms.iter().zip(&mut design).for_each(|(term, column)| term.add_to(column, 1.0, &inputs));
    design.push(values.iter().map(|&value| response.of(value)).collect());

    let (moments, rows, last) =
        (Moments::of(values.len(), &design), values.len().max(1) as f64, terms.len());
    let scatter = |i: usize, j: usize| {
        let prior = if i < last && j < last { 1.0 / rows } else { 0.0 };
        moments.scatter(i, j) * (1.0 + prior) + if i == j { RIDGE * rows } else { 0.0 }
    };
    let means = moments.sums.iter().map(|sum| sum / rows).collect();
    let evidence = Evidence { scatter, floor: RIDGE * rows, means, rows, freedom: rows };
    LinearPosterior::new(terms, response, evidence)
}
