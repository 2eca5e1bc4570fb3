//! A run, as `Fit` holds it.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use bn_analysis::findings::Context;
use bn_analysis::{CheckSettings, Control, Error, Findings, Model};
use pyo3::prelude::*;

use crate::columns::Columns;
use crate::config::{Request, overridden};
use crate::error::Failure;
use crate::table::{self, Column};
use crate::worker::Worker;

/// The columns of a run's files that hold users' names.
const NAMES: [&str; 5] = ["from", "to", "name", "expression", "belief"];

/// A model and its results. Calls from several threads take turns.
#[pyclass(frozen, module = "bninfer._native")]
pub struct Run {
    run: Arc<Mutex<bn_analysis::Run>>,
    worker: Worker,
}

/// Where a run stands.
#[derive(IntoPyObject)]
struct Status {
    has_result: bool,
    is_exact: bool,
    largest_mcse: Option<f64>,
    shortfall: Option<String>,
    input: Vec<String>,
    input_warnings: Vec<String>,
    warnings: Vec<String>,
}

enum NewRows {
    File(PathBuf),
    Frame(Columns),
}

/// A probability, its error, and whether it is exact.
type Answer = (f64, f64, bool);

#[pymethods]
impl Run {
    /// Reads `table`, or without one the files that the config names.
    #[new]
    fn new(
        py: Python<'_>,
        request: Request,
        table: Option<Columns>,
        threads: usize,
    ) -> PyResult<Self> {
        Self::made(py, Worker { threads }, move || {
            let mut config = request.config()?;
            let model = match table {
                Some(mut table) => {
                    config.data.path = None;
                    Model::from_columns(config, &table.take())?
                }
                None => Model::load(config)?,
            };
            Ok(bn_analysis::Run::new(model)?)
        })
    }

    #[staticmethod]
    fn read(py: Python<'_>, path: PathBuf, threads: usize) -> PyResult<Self> {
        Self::made(py, Worker { threads }, move || Ok(bn_analysis::Run::read(&path)?))
    }

    /// With `out`, the run is kept in that folder as it goes.
    fn compute(
        &self,
        show: &Bound<'_, PyAny>,
        check: bool,
        out: Option<PathBuf>,
        force: bool,
    ) -> PyResult<()> {
        let work = move |run: &mut bn_analysis::Run, control: Control<'_>| {
            let kept = out.map_or(Ok(()), |out| run.keep_in(Some(&out), force));
            let computed = kept.and_then(|()| run.compute(&control.with_check(check)));
            run.release_folder();
            Ok(computed?)
        };
        self.worker.watch(show, self.locked(work))
    }

    /// Sets new limits for `compute`, and returns what the user should know first.
    fn prepare_to_resume(
        &self,
        py: Python<'_>,
        lines: Vec<(String, String)>,
    ) -> PyResult<Option<&'static str>> {
        self.with(py, move |run| {
            let warning = run.prepare_to_resume()?;
            let settings = overridden(&run.model.config, &lines)?.sampler;
            settings.check()?;
            run.model.config.sampler = settings;
            Ok(warning)
        })
    }

    /// Returns whether there was time for all of it.
    fn check(
        &self,
        show: &Bound<'_, PyAny>,
        shuffles: Option<usize>,
        resamples: Option<usize>,
        max_time: Option<f64>,
    ) -> PyResult<bool> {
        let mut settings = CheckSettings::default();
        settings.shuffles = shuffles.unwrap_or(settings.shuffles);
        settings.resamples = resamples.unwrap_or(settings.resamples);
        settings.max_time = max_time.unwrap_or(settings.max_time);
        self.worker
            .watch(show, self.locked(move |run, control| Ok(run.check(&settings, &control)?)))
    }

    fn save(&self, py: Python<'_>, path: PathBuf, force: bool) -> PyResult<()> {
        self.with(py, move |run| {
            let kept = run.keep_in(Some(&path), force);
            run.release_folder();
            Ok(kept?)
        })
    }

    fn status(&self, py: Python<'_>) -> PyResult<Status> {
        self.with(py, |run| {
            let findings = match run.brief_findings() {
                Err(Error::NoResult) => None,
                findings => Some(findings?),
            };
            let (findings, model) = (findings.as_ref(), &run.model);
            Ok(Status {
                has_result: findings.is_some(),
                is_exact: findings.is_some_and(Findings::is_exact),
                largest_mcse: findings.map(|findings| findings.posterior.worst_mcse()),
                shortfall: findings.map_or(Some(Context::NO_RESULT.into()), Findings::shortfall),
                input: model.input_lines(),
                input_warnings: model.dataset.description.warnings.clone(),
                warnings: findings.map(Findings::warnings).unwrap_or_default(),
            })
        })
    }

    /// The text of a file of the run's folder.
    fn file(&self, py: Python<'_>, name: String) -> PyResult<String> {
        self.with(py, move |run| file(run, &name))
    }

    /// The columns of a CSV file of the run's folder.
    fn table(&self, py: Python<'_>, name: String) -> PyResult<Vec<Column>> {
        self.with(py, move |run| {
            Ok(table::columns(file(run, &name)?.as_bytes(), |name| NAMES.contains(&name)))
        })
    }

    /// For each child, the probability of each parent.
    fn matrix(&self, py: Python<'_>) -> PyResult<Vec<Column>> {
        self.with(py, |run| {
            let findings = run.brief_findings()?;
            let edges = findings.edges();
            let column = |(to, name): (usize, &String)| {
                let parents = 0..edges.names.len();
                table::numbers(name, parents.map(|from| edges.estimate(from, to).value))
            };
            Ok(edges.names.iter().enumerate().map(column).collect())
        })
    }

    fn query(&self, py: Python<'_>, expression: String) -> PyResult<Answer> {
        self.with(py, move |run| {
            let answer = run.query(&expression)?;
            let estimate = answer.estimate;
            Ok((estimate.probability, estimate.mcse, answer.log_probability.is_some()))
        })
    }

    /// The estimate, and the lower and upper ends of its interval.
    fn odds(
        &self,
        py: Python<'_>,
        expression: String,
        over: String,
    ) -> PyResult<(Option<f64>, f64, Option<f64>)> {
        self.with(py, move |run| {
            let answers = run.query_all(&[&expression, &over])?;
            let bn_mcmc::Odds { estimate, lower, upper, .. } =
                run.odds(&answers[0], &answers[1])?;
            Ok((estimate, lower, upper))
        })
    }

    /// As JSON: the config's effects, or those that `lines` put in their place.
    fn effects(&self, py: Python<'_>, lines: Vec<(String, String)>) -> PyResult<String> {
        self.with(py, move |run| {
            let mut effects = Vec::new();
            for settings in overridden(&run.model.config, &lines)?.effects {
                effects.extend(run.effects(&settings)?);
            }
            Ok(serde_json::to_string(&effects).expect("an effect has a JSON form"))
        })
    }

    /// The filled table, the row of the input behind each of its rows, and notes.
    fn predict(
        &self,
        py: Python<'_>,
        rows: &Bound<'_, PyAny>,
    ) -> PyResult<(Vec<Column>, Vec<usize>, Vec<String>)> {
        let rows = match rows.extract() {
            Ok(path) => NewRows::File(path),
            Err(_) => NewRows::Frame(rows.extract()?),
        };
        self.with(py, move |run| {
            let (texts, prediction) = match rows {
                NewRows::File(path) => (Vec::new(), run.predict(&path)?),
                NewRows::Frame(mut rows) => (rows.text_names(), run.predict_columns(&rows.take())?),
            };
            let mut csv = Vec::new();
            prediction.write_csv(&mut csv).expect("memory takes every write");
            let columns = table::columns(&csv, |name| texts.iter().any(|text| text == name));
            Ok((columns, prediction.input_rows, prediction.notes))
        })
    }

    /// The text, and notes.
    fn export(&self, py: Python<'_>, format: &str) -> PyResult<(String, Vec<String>)> {
        let format = format.parse().map_err(|error| Failure::config(format!("format: {error}")))?;
        self.with(py, move |run| Ok(run.export(format).map(|made| (made.text, made.notes))?))
    }
}

impl Run {
    fn made(
        py: Python<'_>,
        worker: Worker,
        make: impl FnOnce() -> Result<bn_analysis::Run, Failure> + Send + 'static,
    ) -> PyResult<Self> {
        Ok(Self { run: Arc::new(Mutex::new(worker.run(py, |_| make())?)), worker })
    }

    fn with<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut bn_analysis::Run) -> Result<T, Failure> + Send + 'static,
    ) -> PyResult<T> {
        self.worker.run(py, self.locked(|run, _| work(run)))
    }

    /// `work`, which first waits for its turn at the run.
    fn locked<T, F>(&self, work: F) -> impl FnOnce(Control<'_>) -> Result<T, Failure> + use<T, F>
    where
        F: FnOnce(&mut bn_analysis::Run, Control<'_>) -> Result<T, Failure>,
    {
        let run = Arc::clone(&self.run);
        move |control| work(&mut run.lock().unwrap_or_else(PoisonError::into_inner), control)
    }
}

fn file(run: &bn_analysis::Run, name: &str) -> Result<String, Failure> {
    let text = match name {
        "config.toml" => Some(run.model.config.to_toml()),
        "summary.json" => Some(run.brief_findings()?.summary_json()),
        "report.html" if !run.has_result() => Some(run.context().html_without_result()),
        "report.html" => Some(run.findings()?.html()),
        _ => run.findings()?.file(name),
    };
    text.ok_or_else(|| Failure::input(format!("this run has no {name}")))
}
