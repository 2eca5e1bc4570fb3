//! The drawn graphs, each with the parameters that go with it.

use bn_graph::Dag;
use bn_mcmc::{Draw, Generator, Posterior};
use bn_score::parameters::{Fitting, Parameters};
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use crate::findings::{Context, SCORED_AGAIN};
use crate::{Error, Model};

/// How many fillings of a table's gaps, or results of a graph, are in memory at once.
const BATCH: usize = 16;

impl Model {
    /// The parameters of the score. One that was computed elsewhere has no kind in the config.
    pub(crate) fn fitting(&self) -> Result<Fitting, Error> {
        if self.config.score.kind.is_none() {
            return self.target.score().parameters().map(Fitting::from).ok_or(Error::NoParameters);
        }
        let fitting = self.config.score.fitting(&self.dataset.table);
        fitting
            .map_err(|error| self.config.source.blame(&["score"], error))?
            .ok_or(Error::PriorOnly)
    }
}

impl Context<'_> {
    /// The generator of whatever is worked out after the run, so that its seed fixes that too.
    pub(crate) fn generator(&self) -> Generator {
        Generator::seed_from_u64(!self.model.config.sampler.seed)
    }

    /// What the user should know of anything that rests on fitted parameters.
    pub(crate) fn fitting_notes(&self) -> Vec<String> {
        Vec::from_iter(self.provenance.has_former_score.then(|| SCORED_AGAIN.into()))
    }
}

/// `count` of `items`, evenly spread and in order. If there are fewer, they repeat.
pub(crate) fn spread<T: Copy>(items: &[T], count: usize) -> Vec<T> {
    (0..count).filter_map(|at| items.get(at * items.len() / count).copied()).collect()
}

/// At most `most` of the draws, chain after chain.
pub(crate) fn thinned(posterior: &Posterior, most: usize) -> Vec<&Draw> {
    let draws = Vec::from_iter(posterior.draws.iter());
    spread(&draws, most.min(draws.len()))
}

/// Does `work` for each of `draws`, given its place among them, and hands over the results in order.
/// Each has a generator of its own, so that threads change nothing.
pub(crate) fn for_each_fitted<T: Send>(
    fitting: &mut Fitting,
    draws: &[&Draw],
    rng: &mut Generator,
    work: impl Fn(usize, &Dag, &dyn Parameters, &mut Generator) -> T + Sync,
    mut take: impl FnMut(T),
) {
    for (batch, draws) in draws.chunks(BATCH).enumerate() {
        let graphs = draws.iter().flat_map(|draw| draw.graph.unpack());
        let jobs =
            Vec::from_iter(graphs.map(|graph| (fitting.given(&graph, rng), rng.random(), graph)));
        let results = jobs.par_iter().enumerate().map(|(at, (parameters, seed, graph))| {
            work(batch * BATCH + at, graph, &**parameters, &mut Generator::seed_from_u64(*seed))
        });
        results.collect::<Vec<_>>().into_iter().for_each(&mut take);
    }
}
