//! Checking the model against the truth, as `calibrate` checks the sampler against the model.

mod effects;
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
    /// Judge effects, and not links, on this many problems
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "210", conflicts_with_all = ["tables", "only"])]
    effects: Option<u16>,
}

impl Truth {
    pub fn run(self) -> Result<()> {
        let missed = match self.effects {
            Some(problems) => effects::report(problems.into(), self.seed.into())?,
            None => {
                let missed = links::report(self.tables.into(), self.seed.into(), &self.only)?;
                missed.into_iter().map(String::from).collect()
            }
        };
        if !missed.is_empty() {
            println!("\nShort of the target: {}", missed.join("; "));
        }
        Ok(())
    }
}
