//! What the tuning of one rung has to go on.

use super::plan::Round;
use super::teams::Findings;
use super::worker::Worker;
use crate::{Heat, Stop, Target};

/// How much care a rung takes over unlikely parent sets.
pub(super) struct Thoroughness {
    /// What the size of a table and the slack of its sets grow to.
    pub capacity: f64,
    pub slack: f64,
}

const COLD: Thoroughness = Thoroughness { capacity: 3000.0, slack: 8.0 };
/// A hot rung adds nothing to the estimates. It only carries graphs between modes.
const HOT: Thoroughness = Thoroughness { capacity: 600.0, slack: 6.5 };

/// How the last round went. Both numbers are from 0 to 1.
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    /// The largest difference between chains.
    pub apart: f64,
    /// How often jumps were accepted, for the work that they took.
    pub worth: f64,
}

impl Outlook {
    /// What jumps may yet be worth. Where they fail, a difference between chains is taken for slow
    /// mixing unless it is nearly total.
    pub fn hope(self) -> f64 {
        self.worth.max(self.apart.powi(3))
    }
}

pub(super) struct Tuning<'a> {
    pub target: &'a Target,
    pub workers: &'a [Worker],
    /// The old rung that this one takes over from.
    pub source: usize,
    pub heat: Heat,
    pub round: Round,
    /// What all chains together are to spend on this rung in the round.
    pub work: f64,
    /// Whether to search widely for sets that every chain has missed.
    pub audits: bool,
    /// Whether that includes a census.
    pub takes_census: bool,
    /// By team, if the rung is to make jumps.
    pub findings: &'a [Findings],
    pub outlook: Outlook,
    /// For each node, how much more sampling its edges need.
    pub needs: &'a [f64],
    pub stop: Stop<'a>,
}

impl Tuning<'_> {
    pub fn thoroughness(&self) -> &Thoroughness {
        if self.heat == Heat::COLD { &COLD } else { &HOT }
    }
}
