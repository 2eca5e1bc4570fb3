//! Where a result came from.

use bn_data::Dataset;
use bn_graph::ParentSet;
use bn_score::{LocalScore, Values};

/// What sets a run apart from others of the same config.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Provenance {
    /// The seed, or for a merged run the seeds of all its parts.
    pub seeds: Vec<u64>,
    /// A CRC-32 of the prepared table.
    pub data_fingerprint: u32,
    /// Whether the results were computed under a definition of the score that has been replaced.
    pub has_former_score: bool,
}

impl Provenance {
    pub(crate) fn new(dataset: &Dataset, seed: u64) -> Self {
        Self { seeds: vec![seed], data_fingerprint: fingerprint(dataset), has_former_score: false }
    }

    /// Whether this pools several runs, and so has no chains of its own.
    pub fn is_merged(&self) -> bool {
        self.seeds.len() > 1
    }
}

fn fingerprint(Dataset { table, scores, .. }: &Dataset) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    let mut add = |numbers: &mut dyn Iterator<Item = u64>| {
        hasher.update(&Vec::from_iter(numbers.flat_map(u64::to_le_bytes)));
    };
    for (node, column) in table.columns().iter().enumerate() {
        add(&mut column.name.bytes().map(u64::from));
        add(&mut column.forced.iter().map(|&row| row as u64));
        match &column.values {
            Values::Continuous(values) => add(&mut values.iter().map(|value| value.to_bits())),
            Values::Categorical { codes, .. } => {
                add(&mut [crc32fast::hash(codes).into()].into_iter());
            }
        }
        if let Some(scores) = scores {
            let bits = |set: ParentSet| scores.score(node, &set).to_bits();
            add(&mut scores.listed_sets(node).into_iter().flatten().map(bits));
        }
    }
    let steps = table.transitions().unwrap_or_default().iter();
    add(&mut steps.flat_map(|step| [step.before as u64, step.after as u64]));
    hasher.finalize()
}
