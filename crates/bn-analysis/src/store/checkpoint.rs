//! A sampler's state: what lasts, and the tuning that another version may rebuild.

use bn_graph::{Dag, Edge, Feature};
use bn_mcmc::{Error, Generator, Inference, Position, SamplerSettings, Target};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

#[derive(Serialize, Deserialize)]
pub(crate) struct Checkpoint {
    pub(super) chains: Vec<StoredChain>,
    pub(super) tuning: Option<Tuning>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredChain {
    /// As parent and child.
    pub edges: Vec<(usize, usize)>,
    pub generator: Generator,
}

/// The whole private state of the sampler, which only the same version understands.
#[derive(Serialize, Deserialize)]
pub(super) struct Tuning {
    pub version: u32,
    pub postcard: ByteBuf,
}

impl Checkpoint {
    /// `None` for the exact method, which starts again.
    pub fn of(inference: &Inference) -> Option<Self> {
        let chain = |Position { graph, generator }| StoredChain {
            edges: graph.edges().map(|edge| (edge.from, edge.to)).collect(),
            generator,
        };
        let chains = Vec::from_iter(inference.positions().into_iter().map(chain));
        let state = postcard::to_vec(&inference.checkpoint()).expect("it has a postcard form");
        let tuning = Tuning { version: bn_mcmc::Checkpoint::VERSION, postcard: state.into() };
        (!chains.is_empty()).then_some(Self { chains, tuning: Some(tuning) })
    }

    pub fn resume(
        &self,
        target: &Target,
        queries: &[Feature],
        settings: &SamplerSettings,
    ) -> Result<Inference, Error> {
        if let Some(Tuning { version: bn_mcmc::Checkpoint::VERSION, postcard }) = &self.tuning
            && let Ok(state) = postcard::from_bytes_exact(postcard)
        {
            return Inference::resume(target, queries, settings, state);
        }
        let position = |chain: &StoredChain| {
            let edges = chain.edges.iter().map(|&(from, to)| Edge::new(from, to));
            let graph = Dag::from_edges(target.nodes(), target.timing(), edges);
            let graph = graph.map_err(|_| Error::OtherModel)?;
            Ok(Position { graph, generator: chain.generator.clone() })
        };
        let positions = self.chains.iter().map(position).collect::<Result<_, Error>>()?;
        Inference::new(target, queries, settings)?.starting_from(positions)
    }
}
