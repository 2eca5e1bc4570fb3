//! Sets of nodes as bits.

use smallvec::SmallVec;

use crate::Node;

/// A set of nodes below a fixed bound, one bit each. Up to 256 nodes it does not allocate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeSet {
    words: SmallVec<u64, 4>,
}

impl NodeSet {
    /// An empty set with room for the nodes below `nodes`.
    #[inline]
    pub fn new(nodes: usize) -> Self {
        Self { words: std::iter::repeat_n(0, nodes.div_ceil(64)).collect() }
    }

    /// The set of `members`, with room for the nodes below `nodes`.
    pub fn of(nodes: usize, members: impl IntoIterator<Item = Node>) -> Self {
        let mut set = Self::new(nodes);
        members.into_iter().for_each(|node| set.insert(node));
        set
    }

    /// Whether `node` is a member.
    #[inline]
    pub fn contains(&self, node: Node) -> bool {
        self.words[node / 64] >> (node % 64) & 1 == 1
    }

    /// Whether any of `nodes` is a member.
    #[inline]
    pub fn contains_any(&self, nodes: &[Node]) -> bool {
        nodes.iter().any(|&node| self.contains(node))
    }

    /// Adds `node`.
    #[inline]
    pub fn insert(&mut self, node: Node) {
        self.words[node / 64] |= 1 << (node % 64);
    }

    /// Takes `node` out.
    #[inline]
    pub fn remove(&mut self, node: Node) {
        self.words[node / 64] &= !(1 << (node % 64));
    }

    /// Adds every member of `other`.
    pub fn union_with(&mut self, other: &Self) {
        self.words.iter_mut().zip(&other.words).for_each(|(word, other)| *word |= other);
    }

    /// The number of members.
    pub fn len(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Whether there is no member.
    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    /// The members, ascending.
    pub fn iter(&self) -> impl Iterator<Item = Node> + '_ {
        self.words.iter().enumerate().flat_map(|(index, &word)| {
            let rest = |&bits: &u64| Some(bits & (bits - 1)).filter(|&bits| bits != 0);
            std::iter::successors((word != 0).then_some(word), rest)
                .map(move |bits| index * 64 + bits.trailing_zeros() as usize)
        })
    }
}
