//! One node's score given its parents, kept current as cells change.

use bn_graph::{Node, ParentSet};

use super::counts::Counts;
use super::layout::Layout;
use super::scatter::Scatter;
use crate::recipe::Recipe;

pub(super) struct Family<'a> {
    layout: &'a Layout,
    /// The categorical parents, the other parents, and last the child.
    members: Vec<Node>,
    categorical_parents: usize,
    counts: Option<Counts>,
    scatter: Option<Scatter<'a>>,
    /// Of the members, in the observation at hand.
    values: Vec<f64>,
}

impl<'a> Family<'a> {
    /// `table` has every cell, by column.
    pub fn new(
        recipe: &'a Recipe,
        layout: &'a Layout,
        node: Node,
        parents: &ParentSet,
        table: &[Vec<f64>],
    ) -> Self {
        let levels = |member: Node| layout.columns[member].levels;
        let (mut members, measured): (Vec<_>, Vec<_>) =
            parents.iter().partition(|&&parent| levels(parent).is_some());
        let categorical_parents = members.len();
        members.extend(measured.into_iter().chain([node]));
        let observed = &layout.columns[node].observed;
        let rows = layout.observations.iter().filter(|step| observed[step.after]).count();

        let is_category = levels(node).is_some();
        let counts = is_category.then(|| {
            Counts::new(recipe, members.iter().filter_map(|&m| levels(m)).collect(), rows)
        });
        let is_gaussian = members.iter().any(|&member| levels(member).is_none());
        let scatter = recipe.features.as_deref().filter(|_| is_gaussian).map(|features| {
            let child = parents.len();
            // Of a time course's features, the children's follow all the parents'.
            let span = |place: usize| {
                let shift =
                    if place == child && layout.is_dynamic { layout.columns.len() } else { 0 };
                features.spans[members[place] + shift].clone()
            };
            let of_member = |place| span(place).map(move |feature| (place, &features.all[feature]));
            let counted =
                is_category.then(|| (0..categorical_parents).map(|at| span(at).len()).sum());
            Scatter::new(
                (0..=child).flat_map(of_member).collect(),
                span(child).len(),
                counted,
                recipe.prior,
                rows,
            )
        });
        let values = vec![0.0; members.len()];
        let mut family = Self { layout, members, categorical_parents, counts, scatter, values };
        (0..layout.observations.len()).for_each(|observation| family.add(table, observation, 1));
        family
    }

    /// Adds an observation if `step` is 1, and takes it out if that is -1. One in which the child
    /// was forced does not count.
    #[inline]
    pub fn add(&mut self, table: &[Vec<f64>], observation: usize, step: i32) {
        let (rows, child) = (self.layout.observations[observation], self.members.len() - 1);
        if !self.layout.columns[self.members[child]].observed[rows.after] {
            return;
        }
        for (place, (value, &member)) in self.values.iter_mut().zip(&self.members).enumerate() {
            *value = table[member][if place == child { rows.after } else { rows.before }];
        }
        if let Some(counts) = &mut self.counts {
            let codes = self.values[..self.categorical_parents].iter().chain([&self.values[child]]);
            counts.add(codes.map(|&code| code as u8 as usize), step);
        }
        if let Some(scatter) = &mut self.scatter {
            scatter.add(&self.values, step.into());
        }
    }

    /// The score, less a constant.
    pub fn score(&mut self) -> f64 {
        self.counts.as_mut().map_or(0.0, Counts::score)
            + self.scatter.as_mut().map_or(0.0, Scatter::score)
    }
}
