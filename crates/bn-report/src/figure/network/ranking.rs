//! The layers that make the edges of an acyclic graph shortest in total.
//!
//! This linear program is the dual of a flow problem, solved here by the primal-dual method. A node
//! with more children than parents has a surplus: moving it down shortens the total. Surplus flows
//! to nodes with a deficit along tight edges, those that span one layer. Where it can reach none,
//! all that it does reach moves down together.

/// The layer of each node of a connected acyclic graph, from 0, with every edge pointing down.
pub(super) fn assign_layers(nodes: usize, edges: &[(usize, usize)]) -> Vec<usize> {
    let mut ranking = Ranking {
        edges,
        incident: vec![Vec::new(); nodes],
        layer: vec![0; nodes],
        surplus: vec![0; nodes],
        flow: vec![0; edges.len()],
    };
    for (edge, &(top, bottom)) in edges.iter().enumerate() {
        ranking.incident[top].push(edge);
        ranking.incident[bottom].push(edge);
        ranking.surplus[top] += 1;
        ranking.surplus[bottom] -= 1;
    }
    ranking.put_below_parents();
    for node in 0..nodes {
        while ranking.surplus[node] > 0 {
            ranking.discharge(node);
        }
    }
    let first = ranking.layer.iter().copied().min().unwrap_or(0);
    ranking.layer.into_iter().map(|layer| layer - first).collect()
}

struct Ranking<'a> {
    edges: &'a [(usize, usize)],
    incident: Vec<Vec<usize>>,
    layer: Vec<usize>,
    surplus: Vec<i32>,
    /// Only tight edges carry flow.
    flow: Vec<i32>,
}

impl Ranking<'_> {
    fn put_below_parents(&mut self) {
        let mut settled = false;
        while !std::mem::replace(&mut settled, true) {
            for &(top, bottom) in self.edges {
                if self.layer[bottom] <= self.layer[top] {
                    (self.layer[bottom], settled) = (self.layer[top] + 1, false);
                }
            }
        }
    }

    /// Sends one unit of surplus from `source` to a deficit, or else moves down what it reaches.
    fn discharge(&mut self, source: usize) {
        let mut arrived_by = vec![None; self.layer.len()];
        let mut reached = vec![source];
        let mut next = 0;
        while let Some(&node) = reached.get(next) {
            if self.surplus[node] < 0 {
                return self.send(node, &arrived_by);
            }
            for &edge in &self.incident[node] {
                let (top, bottom) = self.edges[edge];
                let (other, open) = if top == node {
                    (bottom, self.slack(edge) == 0)
                } else {
                    (top, self.flow[edge] > 0)
                };
                if open && other != source && arrived_by[other].is_none() {
                    arrived_by[other] = Some(edge);
                    reached.push(other);
                }
            }
            next += 1;
        }
        let outside = |node: usize| node != source && arrived_by[node].is_none();
        let leaving = reached
            .iter()
            .flat_map(|&node| &self.incident[node])
            .filter(|&&edge| outside(self.edges[edge].1));
        let shift =
            leaving.map(|&edge| self.slack(edge)).min().expect("a surplus has an edge to leave by");
        reached.into_iter().for_each(|node| self.layer[node] += shift);
    }

    fn send(&mut self, mut node: usize, arrived_by: &[Option<usize>]) {
        self.surplus[node] += 1;
        while let Some(edge) = arrived_by[node] {
            let (top, bottom) = self.edges[edge];
            self.flow[edge] += if bottom == node { 1 } else { -1 };
            node = top + bottom - node;
        }
        self.surplus[node] -= 1;
    }

    fn slack(&self, edge: usize) -> usize {
        let (top, bottom) = self.edges[edge];
        self.layer[bottom] - self.layer[top] - 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_branch_moves_down_to_where_it_joins() {
        let edges = [(0, 1), (1, 2), (2, 3), (3, 4), (5, 6), (7, 6), (6, 4), (5, 8)];
        assert_eq!(assign_layers(9, &edges), [0, 1, 2, 3, 4, 2, 3, 2, 3]);
    }
}
