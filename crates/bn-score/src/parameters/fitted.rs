//! The parameters of this crate's own scores.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use bn_graph::{Node, ParentSet};
use hashbrown::HashMap;
use rand::Rng;

use super::chances::ChancesPosterior;
use super::gaussian::Gaussian;
use super::linear::LinearPosterior;
use super::mechanism::{Form, Mechanism};
use super::{Parameters, Units, products};
use crate::continuous::{Features, NormalWishart};
use crate::recipe::Recipe;
use crate::{ScoreKind, Table};

/// The memory of families is emptied when it holds this many.
const MOST_FAMILIES: usize = 50_000;

/// The posterior of a [`Form`].
enum Family {
    Measurement(LinearPosterior),
    Category(ChancesPosterior, Vec<(usize, LinearPosterior)>),
}

type Families = HashMap<(Node, ParentSet), Arc<Family>>;

pub(super) struct Fitted {
    kind: ScoreKind,
    ess: f64,
    /// If the score has a Gaussian part.
    prior: Option<NormalWishart>,
    table: Table,
    slices: Option<Table>,
    units: Arc<[Units]>,
    gaussian: OnceLock<Gaussian>,
    families: Mutex<Families>,
}

impl Fitted {
    /// `table` is on the scale of the score, and has no gaps.
    pub fn new(recipe: &Recipe, table: Table, units: Arc<[Units]>) -> Self {
        let (slices, prior) = (table.two_slices(), recipe.features.as_ref().map(|_| recipe.prior));
        let (gaussian, families) = Default::default();
        Self { kind: recipe.kind, ess: recipe.ess, prior, table, slices, units, gaussian, families }
    }

    /// One row for each observation.
    fn rows(&self) -> &Table {
        self.slices.as_ref().unwrap_or(&self.table)
    }

    /// The score's guard against ties is left out: it is there to doubt links, and would shrink
    /// the size of those that are real.
    fn gaussian(&self) -> Option<&Gaussian> {
        let prior = self.prior?;
        Some(self.gaussian.get_or_init(|| {
            let features =
                Features::new(self.rows(), &prior).expect("the recipe took these values");
            Gaussian::new(self.rows(), features, prior)
        }))
    }

    fn family(&self, node: Node, parents: &ParentSet) -> Arc<Family> {
        let lock = || self.families.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (node, parents.clone());
        if let Some(known) = lock().get(&key) {
            return Arc::clone(known);
        }
        let family = Arc::new(self.fit(node, parents));
        let mut known = lock();
        if known.len() >= MOST_FAMILIES {
            known.clear();
        }
        Arc::clone(known.entry(key).or_insert(family))
    }

    fn fit(&self, node: Node, parents: &[Node]) -> Family {
        let table = self.rows();
        let child = node + table.columns().len() - self.units.len();
        let (columns, last) = ([parents, &[child]].concat(), parents.len());
        let is_measured = |&input: &usize| table.columns()[columns[input]].numbers().is_some();
        if is_measured(&last) {
            return Family::Measurement(match self.gaussian() {
                Some(gaussian) => gaussian.regress(child, &columns, &Vec::from_iter(0..last), last),
                None => products::regress(table, child, parents),
            });
        }
        let (measured, mut given): (Vec<_>, Vec<_>) = (0..=last).partition(is_measured);
        let mut regressions = Vec::new();
        if let Some(gaussian) = self.gaussian() {
            for input in measured {
                regressions.push((input, gaussian.regress(child, &columns, &given, input)));
                given.push(input);
            }
        }
        let chances = ChancesPosterior::new(table, child, parents, self.kind, self.ess);
        Family::Category(chances, regressions)
    }
}

impl Parameters for Fitted {
    fn table(&self) -> &Table {
        &self.table
    }

    fn draw(&self, node: Node, parents: &ParentSet, rng: &mut dyn Rng) -> Mechanism {
        Mechanism(match &*self.family(node, parents) {
            Family::Measurement(linear) => Form::Measurement(linear.draw(rng)),
            Family::Category(chances, measured) => Form::Category(
                chances.draw(rng),
                measured.iter().map(|(input, linear)| (*input, linear.draw(rng))).collect(),
            ),
        })
    }

    fn predictive(&self, node: Node, parents: &ParentSet) -> Mechanism {
        Mechanism(match &*self.family(node, parents) {
            Family::Measurement(linear) => Form::Measurement(linear.predictive()),
            Family::Category(chances, measured) => Form::Category(
                chances.predictive(),
                measured.iter().map(|(input, linear)| (*input, linear.predictive())).collect(),
            ),
        })
    }

    fn units(&self, node: Node) -> Units {
        self.units[node].clone()
    }
}
