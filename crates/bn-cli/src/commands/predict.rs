//! `bn predict`.

use std::path::PathBuf;

use bn_analysis::Run;

use super::answer::conclude;
use crate::error::Error;
use crate::files::{in_the_way, write_new};
use crate::terminal::{Status, say};

#[derive(clap::Args)]
pub struct Args {
    /// The run's folder
    dir: PathBuf,
    /// New rows, with the run's columns; empty cells and absent columns are filled
    table: PathBuf,
    /// The new CSV file for the filled table
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        if self.out.exists() {
            return Err(in_the_way(&self.out));
        }
        let run = Run::read(&self.dir)?;
        let prediction = run.predict(&self.table)?;
        write_new(&self.out, |file| prediction.write_csv(file))?;
        let (rows, total) = (prediction.input_rows.len(), prediction.log_likelihood);
        say(format_args!(
            "Wrote {}. Rows: {rows}; cells filled: {}; cells scored: {}\n\
             Held-out log-likelihood {total:.4}, or {:.4} a row",
            self.out.display(),
            prediction.filled_cells,
            prediction.scored_cells,
            total / rows as f64
        ))?;
        conclude(&run, &prediction.notes)
    }
}
