//! Running Gibby (Nikzad et al. 2026) once, and reading its running averages as it goes.

use std::fs;
use std::io::Read;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use bn_data::{DataSettings, Kind, read_table};
use bn_score::Values;

use super::{Case, Ladder};

/// The error before the first average has been written.
pub const NO_ANSWER: f64 = f64::INFINITY;

#[derive(Clone, Copy)]
pub enum Mix {
    Default,
    /// A tenth of the moves between two recorded graphs.
    Light,
}

pub fn climb(program: &Path, case: &Case, mix: Mix, seed: u64, limit: f64) -> Result<Ladder> {
    let scratch = tempfile::tempdir()?;
    fs::write(scratch.path().join("table.dat"), as_codes(case)?)?;
    let cells = case.variables().pow(2);
    // Averages are written rarely enough that writing them costs a few percent at most.
    let (moves, every) = match mix {
        Mix::Default => ("", (cells / 200).clamp(1, 20)),
        Mix::Light => ("-FBM 1000 -REV 20 -MBR 10", (cells / 20).clamp(5, 200)),
    };
    let flags = format!(
        "table.dat -d {} -p 1 -R {seed} -burnin 0 -iter 10000000 -iPPE {every} {moves}",
        case.max_parents.context("Gibby needs a limit on parents")?
    );
    let mut command = Command::new(program);
    command
        .args(flags.split_whitespace())
        .current_dir(scratch.path())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let mut running = Running(command.spawn()?);
    let mut averages = Averages::default();
    Ladder::climb(case, limit, |budget| {
        running.wait_for_cpu(budget)?;
        averages.read_new(&scratch.path().join("results"))?;
        Ok((
            budget,
            averages.after_burn_in(cells).map_or(NO_ANSWER, |estimate| case.error(estimate)),
        ))
    })
}

/// A line of column numbers, a line of level counts, then the rows.
fn as_codes(case: &Case) -> Result<String> {
    let settings = DataSettings::default()
        .with_path(Some(case.table.clone().into()))
        .with_integers(Some(Kind::Categorical));
    let table = read_table(&settings)?.table;
    let mut lines = vec![Vec::new(); table.rows() + 2];
    for (index, column) in table.columns().iter().enumerate() {
        let Values::Categorical { levels, codes } = &column.values else {
            bail!("{} is continuous", column.name)
        };
        let numbers =
            [index, levels.len()].into_iter().chain(codes.iter().map(|&code| code.into()));
        lines.iter_mut().zip(numbers).for_each(|(line, number)| line.push(number.to_string()));
    }
    Ok(lines.iter().map(|line| line.join(" ") + "\n").collect())
}

/// A process that is killed when it is dropped.
struct Running(Child);

impl Running {
    fn wait_for_cpu(&mut self, seconds: f64) -> Result<()> {
        loop {
            if let Some(status) = self.0.try_wait()? {
                bail!("Gibby ended early: {status}");
            }
            let statistics = fs::read_to_string(format!("/proc/{}/schedstat", self.0.id()))?;
            let used =
                statistics.split(' ').next().context("empty schedstat")?.parse::<f64>()? * 1e-9;
            if used >= seconds {
                return Ok(());
            }
            std::thread::sleep(Duration::from_secs_f64(seconds - used));
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// The running averages written so far, one matrix after another.
#[derive(Default)]
struct Averages {
    file: Option<fs::File>,
    unparsed: String,
    values: Vec<f32>,
}

impl Averages {
    fn read_new(&mut self, folder: &Path) -> Result<()> {
        if self.file.is_none() {
            let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
            let found = entries.find(|entry| entry.file_name().to_string_lossy().contains("iPPE"));
            self.file = found.map(|entry| fs::File::open(entry.path())).transpose()?;
        }
        if let Some(file) = &mut self.file {
            file.read_to_string(&mut self.unparsed)?;
            let whole_lines = self.unparsed.rfind('\n').unwrap_or(0);
            for number in self.unparsed.drain(..whole_lines).as_str().split_whitespace() {
                self.values.push(number.parse()?);
            }
        }
        Ok(())
    }

    /// The latest average with its first tenth taken out.
    fn after_burn_in(&self, cells: usize) -> Option<impl Iterator<Item = f64>> {
        let count = Some(self.values.len() / cells).filter(|&count| count > 0)?;
        let total = move |upto: usize, cell: usize| match upto {
            0 => 0.0,
            _ => upto as f64 * f64::from(self.values[(upto - 1) * cells + cell]),
        };
        Some((0..cells).map(move |cell| {
            (total(count, cell) - total(count / 10, cell)) / (count - count / 10) as f64
        }))
    }
}
