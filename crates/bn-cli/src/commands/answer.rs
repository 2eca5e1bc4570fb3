//! What the commands that put a question to a run have in common.

use std::fmt::Display;

use bn_analysis::Run;
use serde::Serialize;

use crate::error::Error;
use crate::terminal::{Status, warn};

pub(super) fn json(answer: &impl Serialize) -> String {
    serde_json::to_string(answer).expect("an answer has a JSON form")
}

/// Prints the notes on an answer, and any reason not to rely on the run.
pub(super) fn conclude(
    run: &Run,
    notes: impl IntoIterator<Item = impl Display>,
) -> Result<Status, Error> {
    notes.into_iter().for_each(|note| warn(format_args!("note: {note}")));
    run.context().former_score_warning().inspect(|warning| warn(warning));
    if run.posterior()?.converged {
        return Ok(Status::Done);
    }
    warn(format_args!("unfinished: do not rely on this yet.\n{}", run.context().advice()));
    Ok(Status::Unfinished)
}
