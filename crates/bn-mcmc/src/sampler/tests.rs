//! What cannot be seen from outside: which graphs reach a team's lattices, and which are recorded.

use bn_graph::{Dag, Edge, PackedDag, Timing};
use bn_prior::{Base, Prior};
use rand::SeedableRng;

use super::*;
use crate::{Generator, Method, SamplerSettings, Target};

const NODES: usize = 12;

/// A sampler of sparse graphs, at the start of a round.
fn warmed_up() -> (Problem, Sampler) {
    let target = Target::prior_only(Prior::new(NODES, Timing::Static, Base::Sparse)).unwrap();
    let settings = SamplerSettings { method: Method::Gibbs, precision: 1e-4, ..Default::default() };
    let problem =
        Problem { target, queries: Vec::new(), settings, takes_census: true, extras: Vec::new() };
    let mut sampler = Sampler::new(&problem);
    while sampler.state.iterations < 500 || sampler.state.position > 0 {
        sampler.step(&problem, &|| false);
    }
    (problem, sampler)
}

#[test]
fn a_chain_that_is_moved_settles_before_it_counts() {
    let (problem, Sampler { mut state, mut tools, .. }) = warmed_up();
    let edges = (0..NODES).flat_map(|to| (0..to).map(move |from| Edge::new(from, to)));
    let complete = Dag::from_edges(NODES, Timing::Static, edges).unwrap();
    let (plan, worker) = (state.plan.as_ref().unwrap(), &mut state.workers[0]);
    worker.move_to(complete, &mut tools[0], &problem, plan);
    worker.run(&mut tools[0], &problem, plan, 0..plan.sweep);
    worker.close_batch(&tools[0]);
    let batch = worker.batches.last().unwrap();
    let observed = batch.nodes.iter().filter(|sums| sums.count > 0.0);
    let edges: f64 =
        observed.flat_map(|sums| sums.parents.iter().map(|p| f64::from(p.1) / sums.count)).sum();
    assert!(batch.asked == 1.0 && edges < 2.0 * NODES as f64, "{edges}");
}

#[test]
fn a_lattice_is_made_from_no_graph_of_the_other_team() {
    let (_, Sampler { state, .. }) = warmed_up();
    let drawn_by = |chains: [usize; 2], graph: &PackedDag| {
        let batches = chains.iter().flat_map(|&chain| &state.workers[chain].batches);
        batches.flat_map(|batch| &batch.draws).any(|draw| draw.graph == *graph)
    };
    let (found, rng) = (teams::Findings::default(), &mut Generator::seed_from_u64(1));
    for (team, chains) in [[0, 2], [1, 3]].into_iter().enumerate() {
        let graphs = lattices::graphs(team, &found, &state.workers, 50, rng);
        assert!(graphs.len() > 50 && graphs.iter().all(|graph| drawn_by(chains, &graph.into())));
    }
}

#[test]
fn earlier_rounds_are_forgotten_only_after_new_mass_that_jumps_reach() {
    let end_round = |has_new_mass, left_out, precision| {
        let (mut problem, mut sampler) = warmed_up();
        while sampler.state.position < sampler.state.plan.as_ref().unwrap().round_length() {
            sampler.state.has_new_mass = false;
            sampler.step(&problem, &|| false);
        }
        let state = &mut sampler.state;
        (state.has_new_mass, problem.settings.precision) = (has_new_mass, precision);
        state.plan.as_mut().unwrap().audited = Some(0);
        let jumps = survey::Effort { chosen: 100.0, left_out, ..Default::default() };
        state.workers.iter_mut().for_each(|worker| worker.surveys[0].jumps = jumps);
        sampler.end_round(&problem);
        let plan = sampler.state.plan.unwrap();
        (sampler.state.workers[0].batches.len() as u64 > plan.round.batches, plan.audited.is_some())
    };
    assert_eq!(end_round(true, 1.0, 1e-4), (false, false));
    for (has_new_mass, left_out, precision) in
        [(false, 1.0, 1e-4), (true, 50.0, 1e-4), (true, 1.0, 0.3)]
    {
        assert_eq!(end_round(has_new_mass, left_out, precision), (true, true));
    }
}
