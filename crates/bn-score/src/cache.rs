//! Remembering scores within a fixed amount of memory.

use std::sync::{Arc, Mutex, PoisonError};

use bn_graph::{Node, ParentSet};
use hashbrown::HashMap;

use crate::LocalScore;

/// A score with a memory of bounded size. What it holds changes its speed, never its answers.
pub struct ScoreCache {
    score: Arc<dyn LocalScore>,
    /// Bytes allowed to the map, which is emptied when it is full.
    budget: usize,
    known: HashMap<Key, f64>,
}

/// A set and its owner in 128 bits: exact up to seven members, a digest beyond.
type Key = (u64, u64);

/// The owner of the set scores that all nodes share.
const SHARED: usize = usize::MAX;
/// A map entry with its share of empty slots.
const ENTRY_BYTES: usize = 64;

impl ScoreCache {
    /// A cache that grows to about `bytes`.
    pub fn new(score: Arc<dyn LocalScore>, bytes: usize) -> Self {
        Self { score, budget: bytes, known: HashMap::new() }
    }

    /// As [`LocalScore::score`].
    #[inline]
    pub fn score(&mut self, node: Node, parents: &ParentSet) -> f64 {
        let key = key(node, parents);
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let value = self.score_once(node, parents);
        self.remember(key, value)
    }

    /// The same value, for a set that will not be asked for again: only the parts that other
    /// nodes share are remembered.
    pub fn score_once(&mut self, node: Node, parents: &ParentSet) -> f64 {
        if self.score.shared_set_score(node).is_none() {
            return self.score.score(node, parents);
        }
        self.set_score(node, &parents.with(node)) - self.set_score(node, parents)
    }

    /// The number of results held.
    pub fn entries(&self) -> usize {
        self.known.len()
    }

    fn set_score(&mut self, node: Node, set: &ParentSet) -> f64 {
        let key = key(SHARED, set);
        self.known.get(&key).copied().unwrap_or_else(|| {
            let shared = self.score.shared_set_score(node).expect("the caller checked");
            self.remember(key, shared.set_score(set))
        })
    }

    fn remember(&mut self, key: Key, value: f64) -> f64 {
        if self.known.len() * ENTRY_BYTES > self.budget {
            self.known.clear();
        }
        self.known.insert(key, value);
        value
    }
}

/// [`LocalScore::score_extensions`] with a memory of bounded size that threads share.
pub struct ExtensionCache {
    score: Arc<dyn LocalScore>,
    /// Entries allowed to each node's map, which is emptied when it is full.
    capacity: usize,
    by_node: Vec<Mutex<Extensions>>,
}

type Extensions = HashMap<Key, Arc<[f64]>>;

impl ExtensionCache {
    /// A cache that grows to about `bytes`.
    pub fn new(score: Arc<dyn LocalScore>, bytes: usize) -> Self {
        let nodes = score.nodes();
        let capacity = bytes / (nodes.max(1) * (ENTRY_BYTES + 8 * nodes));
        Self { score, capacity, by_node: (0..nodes).map(|_| Mutex::default()).collect() }
    }

    /// For each node that could be added to `parents`, the score with it.
    pub fn get(&self, node: Node, parents: &ParentSet) -> Arc<[f64]> {
        let lock = || self.by_node[node].lock().unwrap_or_else(PoisonError::into_inner);
        let key = key(node, parents);
        if let Some(known) = lock().get(&key) {
            return Arc::clone(known);
        }
        let mut scores = vec![0.0; self.by_node.len()];
        self.score.score_extensions(node, parents, &mut scores);
        let mut known = lock();
        if known.len() >= self.capacity {
            known.clear();
        }
        Arc::clone(known.entry(key).or_insert(scores.into()))
    }
}

/// Up to seven members are packed exactly; each further seven scramble what came before.
#[inline]
fn key(owner: usize, set: &[Node]) -> Key {
    let pack = |members: &[Node]| members.iter().fold(0, |bits, &m| bits << 16 | (m as u128 + 1));
    let mut digest = (owner as u128) << 112;
    for (index, members) in set.chunks(7).enumerate() {
        for _ in 0..if index == 0 { 0 } else { 2 } {
            digest =
                (digest ^ digest >> 64).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835);
        }
        digest ^= pack(members);
    }
    (digest as u64, (digest >> 64) as u64)
}
