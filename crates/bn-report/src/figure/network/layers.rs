//! The first step of a layered drawing: a layer for each node, and a slot wherever an edge crosses one.

use super::ranking::assign_layers;

/// Edges that span more layers than this get no slots, which bounds the work on deep graphs.
const MAX_SPAN: usize = 30;

/// A connected graph in layers. Its first slots are the nodes; the others are bends of edges.
pub(super) struct Layers {
    /// The slots of each layer, in drawing order.
    pub rows: Vec<Vec<usize>>,
    /// The neighbours of each slot in the layer before.
    pub above: Vec<Vec<usize>>,
    /// The neighbours of each slot in the layer after.
    pub below: Vec<Vec<usize>>,
    /// The layer of each slot.
    pub layer: Vec<usize>,
    /// The slots of each edge from the top down, or none if it is too long to route.
    pub chains: Vec<Vec<usize>>,
}

impl Layers {
    /// Layers a connected graph. Earlier edges point down; a later one that closes a cycle points up.
    pub fn new(nodes: usize, edges: &[(usize, usize)]) -> Self {
        let downward = without_cycles(nodes, edges);
        let layer = assign_layers(nodes, &downward);
        let mut layers = Self {
            rows: vec![Vec::new(); layer.iter().max().map_or(0, |last| last + 1)],
            above: vec![Vec::new(); nodes],
            below: vec![Vec::new(); nodes],
            layer,
            chains: Vec::new(),
        };
        for (top, bottom) in downward {
            let chain = layers.add_chain(top, bottom);
            layers.chains.push(chain);
        }
        layers
    }

    fn add_chain(&mut self, top: usize, bottom: usize) -> Vec<usize> {
        if self.layer[bottom] - self.layer[top] > MAX_SPAN {
            return Vec::new();
        }
        let mut chain = vec![top];
        for layer in self.layer[top] + 1..self.layer[bottom] {
            chain.push(self.layer.len());
            self.layer.push(layer);
            self.above.push(Vec::new());
            self.below.push(Vec::new());
        }
        chain.push(bottom);
        for pair in chain.windows(2) {
            self.below[pair[0]].push(pair[1]);
            self.above[pair[1]].push(pair[0]);
        }
        chain
    }
}

/// The slots that can be reached from `start` and are not yet `seen`, depth first.
pub(super) fn explore<'a, I: IntoIterator<Item = &'a usize>>(
    start: usize,
    seen: &mut [bool],
    neighbours: impl Fn(usize) -> I,
) -> Vec<usize> {
    let (mut found, mut stack) = (Vec::new(), vec![start]);
    while let Some(slot) = stack.pop() {
        if !std::mem::replace(&mut seen[slot], true) {
            found.push(slot);
            stack.extend(neighbours(slot));
        }
    }
    found
}

fn without_cycles(nodes: usize, edges: &[(usize, usize)]) -> Vec<(usize, usize)> {
    let mut children = vec![Vec::new(); nodes];
    let orient = |&(from, to): &(usize, usize)| {
        let mut descends = vec![false; nodes];
        explore(to, &mut descends, |node| &children[node]);
        let (top, bottom) = if descends[from] { (to, from) } else { (from, to) };
        children[top].push(bottom);
        (top, bottom)
    };
    edges.iter().map(orient).collect()
}
