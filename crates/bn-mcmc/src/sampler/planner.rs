//! How each round follows from the one before.

use bn_graph::Timing;

use super::estimates::Estimates;
use super::plan::{Plan, Round};
use super::rung::{Move, Rung};
use super::survey::Effort;
use super::teams::{self, Budget, Findings, TEAMS};
use super::tuning::{Outlook, Tuning};
use super::worker::Worker;
use super::{focus, ladder, moves};
use crate::modes::{Modes, Search};
use crate::problem::Problem;
use crate::tables::{Candidates, SetWeights};
use crate::tempering::Swaps;
use crate::{Error, Generator, Heat, Method, Stop, streams};

/// The audit waits until the error is within this factor of the precision, so that a short run
/// gets its answer first.
const NEARLY_THERE: f64 = 1.5;
/// A round of this many estimated nanoseconds is long enough to begin with the audit anyway.
const LONG_ROUND: f64 = 10e9;
/// The work of the search for modes over that of a round: in any case, and more for each unit of
/// doubt. Its limit is in estimated nanoseconds.
const SEARCH_SHARE: f64 = 0.02;
const URGENT_SEARCH_SHARE: f64 = 1.5;
const MOST_SEARCH: f64 = 60e9;
/// An accepted jump is taken to be worth this many sweeps.
const JUMP_WORTH: f64 = 3.0;
/// An audit's search makes about this many annealings, within a limit in estimated nanoseconds.
const AUDIT_ANNEALINGS: f64 = 32.0;
const AUDIT_WORK: f64 = 1e9;
/// The longer the chains took to meet, the harder a further mode may be to find. So where jumps
/// succeed, the audit searches for this many times the work of the last round that left them in
/// different modes, up to a limit in estimated nanoseconds.
const PATIENCE: f64 = 150.0;
const MOST_PATIENCE: f64 = 30e9;
/// Estimated nanoseconds of an MC3 iteration: in any case, for each node, and for each pair of
/// nodes under the prior-based proposal.
const MC3_WORK: [f64; 3] = [100.0, 2.0, 5.0];

pub(super) struct Planner<'a> {
    pub problem: &'a Problem,
    pub workers: &'a [Worker],
    /// By team.
    pub modes: &'a [Modes],
    /// The last round, and the estimates after it.
    pub last: Option<(&'a Plan, &'a Estimates)>,
    /// The work of the last round that left the chains in different modes.
    pub parted: f64,
    pub stop: Stop<'a>,
}

/// A round, and how the chains enter it.
pub(super) struct Next {
    pub plan: Plan,
    /// For each rung, the old one that it takes over from.
    pub sources: Vec<usize>,
    /// By team; empty if there was no search.
    pub findings: Vec<Findings>,
}

impl Planner<'_> {
    pub fn next(&self, rng: &mut Generator) -> Result<Next, Error> {
        let (problem, last) = (self.problem, self.last.map(|(plan, _)| plan));
        let round = last.map_or(Round::first(problem), |plan| plan.round.next(problem));
        let (heats, swaps) = self.temperatures();
        let old_heats = last.map_or(vec![Heat::COLD], Plan::heats);
        let sources = Vec::from_iter(heats.iter().map(|&heat| nearest(&old_heats, heat)));
        let typical = &self.workers[0].replicas.state(0).graph;
        if problem.settings.method == Method::Mc3 {
            let rungs = heats.iter().map(|&heat| self.mc3_rung(heat)).collect();
            // MC3 is the published algorithm, with no search to wait for.
            let plan = Plan::new(problem, round, rungs, swaps, Some(0), typical);
            return Ok(Next { plan, sources, findings: Vec::new() });
        }

        let audits = self.is_audit_due(round);
        let findings = self.search(round, audits, rng)?;
        let needs = focus::needs(problem.target.nodes(), self.last.map(|(_, estimates)| estimates));
        let mut rungs = Vec::new();
        for (&heat, &source) in heats.iter().zip(&sources) {
            let tuning = Tuning {
                target: &problem.target,
                workers: self.workers,
                source,
                heat,
                round,
                work: round.work(problem) / heats.len() as f64,
                audits: audits && rungs.is_empty(),
                takes_census: problem.takes_census,
                findings: if rungs.is_empty() { &findings } else { &[] },
                needs: &needs,
                outlook: self.outlook(),
                stop: self.stop,
            };
            rungs.push(moves::rung(&tuning, last.map(|plan| &plan.rungs[source]), rng)?);
        }
        let audited = if audits { Some(round.number) } else { last.and_then(|plan| plan.audited) };
        Ok(Next {
            plan: Plan::new(problem, round, rungs, swaps, audited, typical),
            sources,
            findings,
        })
    }

    fn is_audit_due(&self, round: Round) -> bool {
        self.last.is_some_and(|(plan, estimates)| {
            let is_near = estimates.worst_mcse() < NEARLY_THERE * self.problem.settings.precision;
            plan.audited.is_none()
                && plan.round.is_full()
                && (is_near || round.work(self.problem) > LONG_ROUND)
        })
    }

    /// Searches for modes, if `round` is long enough to pay for it or follows an audit.
    fn search(
        &self,
        round: Round,
        audits: bool,
        rng: &mut Generator,
    ) -> Result<Vec<Findings>, Error> {
        let target = &self.problem.target;
        // A dynamic network has no order to search.
        let has_order = target.timing() == Timing::Static && target.nodes() > 1;
        let Some((plan, _)) = self.last.filter(|_| has_order) else {
            return Ok(Vec::new());
        };
        let unshared = match self.modes {
            [first, second] => first.unshared(second),
            _ => 0.0,
        };
        let share = search_share(self.outlook(), unshared);
        let mut work = (share * round.work(self.problem)).min(MOST_SEARCH);
        let annealing = Search::annealing_work(target);
        if audits {
            let least = (AUDIT_ANNEALINGS * annealing).min(AUDIT_WORK);
            work = work.max(least).max(patience(self.outlook(), self.parted));
        } else if work < annealing && self.modes.is_empty() {
            return Ok(Vec::new());
        }
        let cold = &plan.rungs[0];
        let weights = SetWeights::new(target, Heat::COLD, &cold.typical);
        let landmarks = |(node, table): (usize, &Candidates)| table.landmarks(node, &weights);
        let landmarks = Vec::from_iter(cold.tables.iter().enumerate().map(landmarks));
        teams::search(
            (&weights, &landmarks),
            (self.modes, self.workers),
            Budget { work, is_thorough: audits || plan.audited.is_some() },
            streams(rng, TEAMS),
            self.stop,
        )
    }

    fn outlook(&self) -> Outlook {
        let Some((plan, estimates)) = self.last else { return Outlook { apart: 1.0, worth: 0.0 } };
        let effort: Effort = self.workers.iter().map(|worker| worker.surveys[0].jumps).sum();
        let sweeps = effort.work / (plan.rungs[0].work * plan.sweep as f64);
        let worth = (JUMP_WORTH * effort.accepted / sweeps.max(1.0)).min(1.0);
        Outlook { apart: estimates.disagreement().min(1.0), worth }
    }

    fn temperatures(&self) -> (Vec<Heat>, Swaps) {
        let settings = &self.problem.settings;
        if let Some(fixed) = &settings.temperatures {
            let heats = fixed.iter().copied().map(Heat::at).collect();
            return (heats, Swaps::Random(settings.swap_probability));
        }
        let powers = match self.last {
            Some((plan, _)) if plan.rungs.len() > 1 => {
                let powers = Vec::from_iter(plan.rungs.iter().map(|rung| rung.heat.likelihood));
                ladder::retune(&powers, self.workers)
            }
            _ if settings.always_temper && settings.method != Method::Mc3 => ladder::FIRST.to_vec(),
            _ => vec![1.0],
        };
        let heats = powers.into_iter().map(|likelihood| Heat { likelihood, prior: 1.0 });
        (heats.collect(), Swaps::Alternating)
    }

    fn mc3_rung(&self, heat: Heat) -> Rung {
        let nodes = self.problem.target.nodes() as f64;
        let pairs =
            if self.problem.settings.proposal_strength.is_some() { nodes * nodes } else { 0.0 };
        Rung {
            heat,
            moves: vec![(Move::Mc3, 1.0)],
            tables: Vec::new(),
            typical: Vec::new(),
            work: MC3_WORK[0] + MC3_WORK[1] * nodes + MC3_WORK[2] * pairs,
            sweep: nodes as u64,
        }
    }
}

/// The work of the search over that of a round. Where jumps succeed, the search limits the result,
/// so it goes on while either search has an `unshared` mode, even if the chains agree.
fn search_share(outlook: Outlook, unshared: f64) -> f64 {
    let doubt = (outlook.apart * outlook.hope()).max(unshared.sqrt() * outlook.worth);
    SEARCH_SHARE + URGENT_SEARCH_SHARE * doubt
}

fn patience(outlook: Outlook, parted: f64) -> f64 {
    outlook.worth * (PATIENCE * parted).min(MOST_PATIENCE)
}

fn nearest(heats: &[Heat], heat: Heat) -> usize {
    let distance = |rung: &usize| (heats[*rung].likelihood / heat.likelihood).ln().abs();
    (0..heats.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn searches_that_differ_go_on_where_jumps_succeed() {
        let agreeing = |worth, unshared| search_share(Outlook { apart: 0.0, worth }, unshared);
        assert!(agreeing(1.0, 0.2) > 0.5 && agreeing(0.0, 0.2) == agreeing(1.0, 0.0));
    }

    #[test]
    fn an_audit_searches_longer_if_the_chains_met_late() {
        let patience = |worth, parted| patience(Outlook { apart: 0.0, worth }, parted);
        assert!(patience(1.0, 0.5e9) > 10e9 && patience(1.0, 1e6) < AUDIT_WORK);
        assert!(patience(1.0, 1e12) <= MOST_SEARCH && patience(0.0, 1e12) == 0.0);
    }

    #[test]
    fn chains_too_far_apart_to_stop_get_a_longer_search() {
        let search_share = |apart, worth| search_share(Outlook { apart, worth }, 0.0);
        let shares = [0.0, 0.1, 0.3, 0.5, 1.0].map(|apart| search_share(apart, 1.0));
        assert!(shares[0] > 0.0 && shares[1] > 5.0 * shares[0] && shares.is_sorted());
        assert!(search_share(1.0, 0.0) > 1.0 && search_share(0.1, 0.0) < 2.0 * shares[0]);
    }
}
