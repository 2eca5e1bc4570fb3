//! `bn simulate`.

use std::io::Write;
use std::path::PathBuf;

use bn_analysis::config::ReportSettings;
use bn_analysis::shell_word;
use bn_data::{DataSettings, GraphFile, MAX_ROWS, write_table};
use bn_graph::Timing;
use bn_mcmc::Generator;
use bn_score::simulate::{Gaussian, Model, NoisyOr};
use rand::SeedableRng;

use crate::error::Error;
use crate::files::{in_the_way, write_new};
use crate::terminal::{Status, done};

/// The most cells, which take 8 bytes each while they are drawn.
const MAX_CELLS: usize = 60_000_000;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    /// The network: an edge list, SIF, an adjacency matrix, a Tetrad graph or BIF
    graph: PathBuf,
    /// The number of rows, or with --times of time courses
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    rows: u32,
    /// Simulate time courses of this many points, each edge leading to the next point
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..))]
    times: Option<u32>,
    /// How variables depend on their parents [default: a BIF file's tables, or else noisy-or]
    #[arg(long)]
    model: Option<Kind>,
    /// For noisy-or: the chance of a 1 with no parents
    #[arg(long, value_name = "P", default_value_t = NoisyOr::default().root, requires = "model")]
    root: f64,
    /// For noisy-or: the chance of a 1 when some parent is 1
    #[arg(long, value_name = "P", default_value_t = NoisyOr::default().on, requires = "model")]
    on: f64,
    /// For noisy-or: the chance of a 1 when no parent is
    #[arg(long, value_name = "P", default_value_t = NoisyOr::default().off, requires = "model")]
    off: f64,
    /// For gaussian: the weight of each parent
    #[arg(long, value_name = "X", default_value_t = Gaussian::default().slope, requires = "model")]
    slope: f64,
    /// For gaussian: the weight of each product of two parents
    #[arg(long, value_name = "X", default_value_t = Gaussian::default().gamma, requires = "model")]
    gamma: f64,
    /// For gaussian: the standard deviation of the noise
    #[arg(long, value_name = "X", default_value_t = Gaussian::default().sigma, requires = "model")]
    sigma: f64,
    /// Fixes every random choice
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The table to write. A config that labels it as simulated goes beside it
    #[arg(long, value_name = "FILE", default_value = "simulated.csv")]
    out: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// Binary variables that tend to be 1 when a parent is
    NoisyOr,
    /// Normal variables whose parents interact
    Gaussian,
}

/// The config beside a simulated table.
#[derive(serde::Serialize)]
struct Label {
    report: ReportSettings,
    data: DataSettings,
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        let Self { root, on, off, slope, gamma, sigma, seed, .. } = self;
        let config_path = self.out.with_extension("toml");
        if config_path == self.out {
            return Err(Error::Usage("`--out` names the table, such as simulated.csv".into()));
        }
        if let Some(taken) = [&self.out, &config_path].into_iter().find(|path| path.exists()) {
            return Err(in_the_way(taken));
        }
        let mut file = GraphFile::read(&self.graph)?;
        let (series, times) = (self.rows as usize, self.times.unwrap_or(1) as usize);
        let most_rows = MAX_ROWS.min(MAX_CELLS / file.names.len().max(1));
        if series.saturating_mul(times) > most_rows {
            return Err(Error::Usage(format!("the limit for this network is {most_rows} rows")));
        }
        let model = match (self.model, file.model.take()) {
            (None, Some(tables)) => tables,
            (Some(Kind::Gaussian), _) => Model::Gaussian(Gaussian { slope, gamma, sigma }),
            _ => Model::NoisyOr(NoisyOr { root, on, off }),
        };
        let (names, rng) = (&file.names, &mut Generator::seed_from_u64(seed));
        let table = if self.times.is_some() {
            model.simulate_time_course(&file.dag(Timing::Dynamic)?, names, series, times, rng)?
        } else {
            model.simulate(&file.dag(Timing::Static)?, names, series, rng)?
        };

        let data = write_new(&self.out, |file| write_table(&table, file))?;
        let path = self.out.file_name().map(|name| name.to_string_lossy().into_owned().into());
        let label = Label {
            report: ReportSettings::default().with_stamp(Some("Simulated data".into())),
            data: data.with_path(path),
        };
        let settings = toml::to_string(&label).expect("every setting has a TOML form");
        let heading =
            format!("# Simulated by `bn simulate` from {:?} with seed {seed}.", self.graph);
        write_new(&config_path, |file| write!(file, "{heading}\n\n{settings}"))?;
        done(format!(
            "Simulated {} rows of {} variables in {}. Analyse them with: bn infer --config {}",
            table.rows(),
            names.len(),
            self.out.display(),
            shell_word(&config_path)
        ))
    }
}
