//! Varying the strength of beliefs: a sweep, and the strengths with the highest evidence.

use serde::{Deserialize, Serialize};

use super::{Checker, Measured, in_time, with_entry};
use crate::{EdgeProbabilities, Error, Estimate};

/// The cap on a strength chosen by evidence. The evidence for a belief that the data never
/// contradict rises without end.
pub const MAX_AUTO_STRENGTH: f64 = 1000.0;

const GRID: [f64; 7] = [1.0, 2.0, 5.0, 10.0, 30.0, 100.0, MAX_AUTO_STRENGTH];
/// The scan of the grid ends once the log evidence is this far below its best.
const HOPELESS: f64 = 3.0;
/// A change in log evidence, or in its slope by log strength, too small to chase.
const FLAT: f64 = 0.005;
/// Beliefs are fitted in turn until no turn moves a log strength by this much.
const SETTLED: f64 = 0.05;
const MOST_CYCLES: usize = 8;
const MOST_STEPS: usize = 30;

/// The answer at one strength of a belief, the others being as held.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SweepPoint {
    /// The strength.
    pub strength: f64,
    /// The log Bayes factor against a strength of 1.
    pub log_bayes_factor: Measured,
    /// The posterior probability of every edge.
    pub edges: EdgeProbabilities,
    /// The posterior probability of each query.
    pub queries: Vec<Estimate>,
}

/// How far a search for strengths has come: the state after its last whole turn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Search {
    /// The turns taken, each of which fits one belief.
    pub turns: usize,
    /// How many beliefs in a row stand where the others leave them.
    pub unmoved: usize,
    /// The log strength of each belief that is being fitted. Empty before the first turn.
    pub log_strengths: Vec<f64>,
}

impl Checker<'_> {
    /// The answer at strengths from 1 to [`MAX_AUTO_STRENGTH`] and at the one held, or at as many
    /// of the weaker ones as there is time for.
    pub fn sweep(&mut self, belief: usize) -> Result<Vec<SweepPoint>, Error> {
        let held = self.log_strengths[belief];
        let mut stops = Vec::from_iter(GRID.map(f64::ln));
        stops.retain(|&stop| stop == 0.0 || (stop - held).abs() > 1e-9);
        stops.extend((held > 0.0).then_some(held));
        stops.sort_by(f64::total_cmp);
        for index in 0..stops.len() {
            if in_time(self.slope(belief, stops[index]))?.is_none() {
                stops.truncate(index);
                break;
            }
        }
        let evidence = self.log_bayes_factors(belief, &stops)?;
        let point = |(stop, log_bayes_factor): (f64, Measured)| {
            let member = self.posterior.at(&with_entry(&self.log_strengths, belief, stop))?;
            let (edges, queries) = (member.edges.clone(), member.queries.clone());
            Ok(SweepPoint { strength: stop.exp(), log_bayes_factor, edges, queries })
        };
        stops.into_iter().zip(evidence).map(point).collect()
    }

    /// Empirical Bayes: the strengths of `beliefs`, from 1 to [`MAX_AUTO_STRENGTH`], that together
    /// have the highest evidence, or the best found in time. Later answers hold these strengths.
    pub fn fit(&mut self, beliefs: &[usize]) -> Result<Vec<f64>, Error> {
        self.continue_fit(beliefs, &mut Search::default())
    }

    /// [`Self::fit`] from where `search` stands. If time runs out, another checker of the same
    /// target can go on from there, and reaches the same strengths.
    pub fn continue_fit(
        &mut self,
        beliefs: &[usize],
        search: &mut Search,
    ) -> Result<Vec<f64>, Error> {
        for (place, &belief) in beliefs.iter().enumerate() {
            self.log_strengths[belief] = search.log_strengths.get(place).copied().unwrap_or(0.0);
        }
        in_time(self.fit_in_turn(beliefs, search))?;
        let strength = |&belief: &usize| self.log_strengths[belief].exp().min(MAX_AUTO_STRENGTH);
        Ok(beliefs.iter().map(strength).collect())
    }

    fn fit_in_turn(&mut self, beliefs: &[usize], search: &mut Search) -> Result<(), Error> {
        let (mut turns, mut unmoved) = (search.turns, search.unmoved);
        while unmoved < beliefs.len() && turns < MOST_CYCLES * beliefs.len() {
            let belief = beliefs[turns % beliefs.len()];
            let before = self.log_strengths[belief];
            if turns < beliefs.len() {
                self.scan(belief)?;
            }
            self.ascend(belief)?;
            let moved = (self.log_strengths[belief] - before).abs() > SETTLED;
            unmoved = if moved { 1 } else { unmoved + 1 };
            turns += 1;
            if self.is_settled() {
                let log_strengths = beliefs.iter().map(|&b| self.log_strengths[b]).collect();
                *search = Search { turns, unmoved, log_strengths };
            }
        }
        Ok(())
    }

    /// Moves to the best strength of the grid, in case there are several peaks. A stronger one must
    /// be better by more than the error.
    fn scan(&mut self, belief: usize) -> Result<(), Error> {
        self.log_strengths[belief] = 0.0;
        let stops = GRID.map(f64::ln);
        let mut best = 0;
        for next in 1..stops.len() {
            let gain = self.log_bayes_factors(belief, &stops[best..=next])?[next - best];
            if gain.value > FLAT + gain.mcse {
                (best, self.log_strengths[belief]) = (next, stops[next]);
            } else if gain.value < -HOPELESS {
                break;
            }
        }
        Ok(())
    }

    /// Moves uphill in doubling steps until the slope changes sign, and then closes in on its zero.
    fn ascend(&mut self, belief: usize) -> Result<(), Error> {
        let (mut rising, mut falling, mut step) = (None, None, 0.25);
        for _ in 0..MOST_STEPS {
            let here = self.log_strengths[belief];
            let slope = self.slope(belief, here)?;
            if slope.value.abs() <= FLAT + 2.0 * slope.mcse {
                break;
            }
            *if slope.value > 0.0 { &mut rising } else { &mut falling } = Some((here, slope.value));
            let next = match (rising, falling) {
                (Some((low, up)), Some((high, down))) => {
                    low + (high - low) * f64::clamp(up / (up - down), 0.1, 0.9)
                }
                _ => (here + step * slope.value.signum()).clamp(0.0, MAX_AUTO_STRENGTH.ln()),
            };
            if next == here {
                break;
            }
            (self.log_strengths[belief], step) = (next, 2.0 * step);
        }
        Ok(())
    }

    /// The slope of the log evidence: how far the data raise the expected concordance.
    fn slope(&mut self, belief: usize, log_strength: f64) -> Result<Measured, Error> {
        let held = with_entry(&self.log_strengths, belief, log_strength);
        let (posterior, prior) = (self.posterior.at(&held)?, self.prior.at(&held)?);
        Ok(posterior.concordances[belief] - prior.concordances[belief])
    }
}
