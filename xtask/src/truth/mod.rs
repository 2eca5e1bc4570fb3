//! Checking the model against the truth, as `calibrate` checks the sampler against the model.

mod families;
mod links;

use anyhow::Result;

/// The arguments of `cargo xtask truth`.
#[derive(clap::Args)]
pub struct Truth {
    /// How many simulated tables of each family to analyse
    #[arg(long, value_name = "N", default_value_t = 40)]
    tables: u16,
    /// Fixes the tables
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
    /// Only the families whose name contains this
    #[arg(long, value_name = "TEXT", default_value = "")]
    only: String,
}

impl Truth {
    pub fn run(self) -> Result<()> {
        let missed = links::report(self.tables.into(), self.seed.into(), &self.only)?;
        if !missed.is_empty() {
            println!("\nShort of the target: {}", missed.join("; "));
        }
        Ok(())
    }
}
