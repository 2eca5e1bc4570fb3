//! The check of beliefs as CSV.

use std::io::{self, Write};

use bn_mcmc::check::Measured;
use bn_report::export::CsvWriter;
use bn_report::report::Estimate;

use super::Curve;
use crate::Findings;
use crate::{Folder, FolderError};

impl Findings<'_> {
    pub(in crate::findings) fn write_check(&self, folder: &Folder) -> Result<(), FolderError> {
        if self.results().next().is_some() {
            folder.write("beliefs.csv", |file| self.write_beliefs(file))?;
            folder.write("belief-edges.csv", |file| self.write_flags(file))?;
        }
        if self.sweeps().next().is_some() {
            folder.write("sweep.csv", |file| self.write_sweeps(file))?;
        }
        if !self.shuffled().is_empty() {
            folder.write("shuffled.csv", |file| self.write_shuffled(file))?;
        }
        Ok(())
    }

    pub(in crate::findings) fn write_beliefs(&self, file: &mut dyn Write) -> io::Result<()> {
        let mut csv = CsvWriter::new(file);
        let header = "name,strength,log_bayes_factor,mcse,prior_concordance,prior_mcse,\
                      posterior_concordance,posterior_mcse,reading,converged";
        csv.row(header.split(','))?;
        for (evidence, result) in self.results() {
            let Estimate { value, mcse } = result.log_bayes_factor;
            let (before, after) = (evidence.prior_concordance, evidence.posterior_concordance);
            let numbers =
                [result.strength, value, mcse, before.value, before.mcse, after.value, after.mcse];
            let words = [result.reading().into(), self.is_check_settled().to_string()];
            csv.row([result.name].into_iter().chain(numbers.map(number)).chain(words))?;
        }
        csv.finish()
    }

    pub(in crate::findings) fn write_flags(&self, file: &mut dyn Write) -> io::Result<()> {
        let mut csv = CsvWriter::new(file);
        let header = "from,to,finding,belief,prior,probability,without_beliefs,without_this_belief";
        csv.row(header.split(','))?;
        for flag in self.flags().iter().flatten() {
            let Some((from, to)) = self.pair(flag.edge) else { continue };
            let belief = flag.belief.map_or("", |belief| self.belief_name(belief));
            let [before, after] = self.before_and_after(flag.edge).map(number);
            let [without_any, without_this] = [flag.without_beliefs, flag.without_this_belief]
                .map(|value| value.map(number).unwrap_or_default());
            let (from, to) = (&*self.names[from], &*self.names[to]);
            csv.row([
                from,
                to,
                flag.finding,
                belief,
                &before,
                &after,
                &without_any,
                &without_this,
            ])?;
        }
        csv.finish()
    }

    pub(in crate::findings) fn write_sweeps(&self, file: &mut dyn Write) -> io::Result<()> {
        let mut csv = CsvWriter::new(file);
        csv.row(["belief", "strength", "kind", "name", "value", "mcse"])?;
        for (belief, points) in self.sweeps() {
            let curves = self.curves(points);
            for (index, point) in points.iter().enumerate() {
                let mut row = |kind, name, value, mcse| {
                    let [strength, value, mcse] = [point.strength, value, mcse].map(number);
                    csv.row([belief, &strength, kind, name, &value, &mcse])
                };
                let Measured { value, mcse } = point.log_bayes_factor;
                row("evidence", "log Bayes factor", value, mcse)?;
                for Curve { kind, name, estimates } in &curves {
                    row(kind, name, estimates[index].probability, estimates[index].mcse)?;
                }
            }
        }
        csv.finish()
    }

    pub(in crate::findings) fn write_shuffled(&self, file: &mut dyn Write) -> io::Result<()> {
        let mut csv = CsvWriter::new(file);
        csv.row(["shuffle", "expected_edges", "links"])?;
        for (count, shuffle) in self.shuffled().iter().zip(1..) {
            csv.mixed_row(&[&shuffle, &number(count.expected), &count.links])?;
        }
        csv.finish()
    }
}

/// An unknown number is an empty cell.
fn number(value: f64) -> String {
    if value.is_nan() { String::new() } else { format!("{value:.6}") }
}
