//! What can be said of a run with or without a result.

use std::path::Path;

use bn_report::report::{Page, Section};

use super::summary::Summary;
use crate::{Folder, FolderError, Model, Provenance, shell_word};

/// What to say before work that scores a run of a replaced score again.
pub const SCORED_AGAIN: &str = "this run's score has since been replaced, and what is computed now \
                                uses the present one";
const FORMER_SCORE: &str = "These results were computed under an earlier definition of the score, \
                            which could invent links. `bn resume` computes them again under the \
                            present one.";
pub(super) const QUERY_HEADER: &str = "name,expression,probability,mcse";

/// A run, apart from its results.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// Its model.
    pub model: &'a Model,
    /// Its seeds and its data's fingerprint.
    pub provenance: &'a Provenance,
    /// Its folder, if it has one.
    pub path: Option<&'a Path>,
}

impl Context<'_> {
    /// Why there is nothing to show, for a run without a result.
    pub const NO_RESULT: &'static str = "There is no result: the run stopped before the exact sum \
                                         was done or any graph was sampled.";

    /// What to do if the run is unfinished.
    pub fn advice(&self) -> String {
        match self.next_step() {
            (words, Some(command)) => format!("{words} {command}"),
            (words, None) => words.into(),
        }
    }

    /// The same as words, and the command that follows them.
    pub(super) fn next_step(&self) -> (&'static str, Option<String>) {
        if self.provenance.is_merged() {
            return (
                "Continue the runs with `bn resume`, or add more, and merge them again.",
                None,
            );
        }
        let command = self.command("resume");
        (if command.is_some() { "Continue with:" } else { "Resume it to go on." }, command)
    }

    /// That the results are those of a score which has been replaced, if they are.
    pub fn former_score_warning(&self) -> Option<&'static str> {
        self.provenance.has_former_score.then_some(FORMER_SCORE)
    }

    /// A command of `bn` on the run's folder.
    pub(super) fn command(&self, verb: &str) -> Option<String> {
        Some(format!("bn {verb} {}", shell_word(self.path?)))
    }

    /// The same for files that may be sent to others, and so must not tell where the folder is.
    pub(super) fn shareable(self) -> Self {
        Self {
            path: self.path.map(|path| path.file_name().map_or("DIR".as_ref(), Path::new)),
            ..self
        }
    }

    pub(super) fn title(&self) -> String {
        let config = &self.model.config;
        let file_name =
            || Some(config.data.path.as_ref()?.first().file_name()?.display().to_string());
        let title = config.report.title.clone().or_else(file_name).filter(|title| title != "-");
        title.unwrap_or_else(|| "Posterior network".into())
    }

    /// The page of a run without a result.
    pub fn html_without_result(&self) -> String {
        let (advice, command) = self.shareable().next_step();
        let advice = format!("{} {advice}", Self::NO_RESULT);
        Page::new(self.title())
            .call_to_act("Unfinished.", &advice, command.as_deref())
            .section(Section::new("What was read").list(&self.model.input_lines()))
            .html()
    }

    /// The tables have their headers and no rows, so that no number can be taken for a finding.
    pub(crate) fn write_files_without_result(&self, folder: &Folder) -> Result<(), FolderError> {
        folder.remove_outputs_except(&[])?;
        folder.write_text("edges.csv", "from,to,probability,mcse,adjacent,compelled\n")?;
        folder.write_text("queries.csv", &format!("{QUERY_HEADER}\n"))?;
        if !self.model.config.report.skip {
            folder.write_text("report.html", &self.html_without_result())?;
        }
        folder.write_text(
            "summary.json",
            &Summary::without_result(self.model, self.provenance, Self::NO_RESULT).json(),
        )
    }
}
