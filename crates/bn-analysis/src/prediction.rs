//! Filling the empty cells of new rows, and scoring the others.

use std::io::{self, Write};
use std::path::Path;

use bn_data::{InputColumn, NewColumn, NewRows, Scalar};
use bn_graph::Node;
use bn_report::export::CsvWriter;
use bn_score::Values;
use bn_score::parameters::{Fill, Guess, Predictor, Tally, Unpredictable};
use serde::Serialize;

use crate::fitting::{for_each_fitted, spread, thinned};
use crate::{Error, Run};

/// The graphs over which a prediction is averaged.
const GRAPHS: usize = 256;

/// New rows with their gaps filled.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Prediction {
    /// The input's columns, each that had a gap followed by its uncertainty (`NAME_sd`, or the
    /// level's `NAME_probability`), and last each row's `log_likelihood`.
    pub columns: Vec<PredictedColumn>,
    /// For each row, its row of the input, from 0. Only a time course is rearranged.
    pub input_rows: Vec<usize>,
    /// The number of cells that were filled.
    pub filled_cells: usize,
    /// The number of cells behind the log-likelihood.
    pub scored_cells: usize,
    /// The sum over rows of the log probability or density of the cells that were present.
    pub log_likelihood: f64,
    /// Whether the run is finished.
    pub converged: bool,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// A column of a [`Prediction`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PredictedColumn {
    /// Its name.
    pub name: String,
    /// Its cells. A column of uncertainties has none where nothing was filled.
    pub cells: Vec<Option<Scalar>>,
}

impl Run {
    /// Predicts the table at `path`, which is read as the run's own was.
    pub fn predict(&self, path: &Path) -> Result<Prediction, Error> {
        self.predict_rows(|settings, known| Ok(NewRows::read(path, settings, known)?))
    }

    /// The same for columns in memory.
    pub fn predict_columns(&self, columns: &[InputColumn]) -> Result<Prediction, Error> {
        self.predict_rows(|settings, known| Ok(NewRows::from_columns(columns, settings, known)?))
    }

    fn predict_rows(
        &self,
        read: impl FnOnce(&bn_data::DataSettings, &bn_score::Table) -> Result<NewRows, Error>,
    ) -> Result<Prediction, Error> {
        let (model, posterior, context) = (&self.model, self.posterior()?, self.context());
        let mut fitting = model.fitting()?;
        let rows = read(&model.config.data, &model.dataset.table)?;
        if rows.table.transitions().is_some() != model.dataset.table.transitions().is_some() {
            return Err(Error::NoTimes);
        }
        let predictor = Predictor::new(&rows.table, fitting.units(), &rows.logged).map_err(
            |Unpredictable { row, node }| Error::ThirdValue {
                row: rows.input_rows[row] + 1,
                variable: model.variables.names()[node].clone(),
            },
        )?;
        let mut total: Option<Tally> = None;
        for_each_fitted(
            &mut fitting,
            &spread(&thinned(posterior, GRAPHS), GRAPHS),
            &mut context.generator(),
            |_, graph, parameters, rng| predictor.given(parameters, graph, rng),
            |tally| match &mut total {
                Some(total) => total.add(&tally),
                None => total = Some(tally),
            },
        );
        let tally = total.ok_or(Error::NoResult)?;
        Ok(Prediction {
            columns: columns(&rows, &tally),
            filled_cells: tally.fills.len(),
            scored_cells: predictor.scored_cells(),
            log_likelihood: tally.log_likelihoods.iter().sum(),
            converged: posterior.converged,
            notes: [rows.notes, context.fitting_notes()].concat(),
            input_rows: rows.input_rows,
        })
    }
}

impl Prediction {
    /// Writes the columns as CSV.
    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        let mut csv = CsvWriter::new(out);
        csv.row(self.columns.iter().map(|column| &column.name))?;
        for row in 0..self.input_rows.len() {
            let cells = self.columns.iter().map(|column| column.cells[row].as_ref());
            csv.row(cells.map(|cell| cell.map(Scalar::to_string).unwrap_or_default()))?;
        }
        csv.finish()
    }
}

fn columns(rows: &NewRows, tally: &Tally) -> Vec<PredictedColumn> {
    let names = rows.table.names();
    let name_of = |column: &NewColumn| match column {
        NewColumn::Variable(node, _) => names[*node].clone(),
        NewColumn::Other(name, _) => name.clone(),
    };
    let mut taken = Vec::from_iter(rows.layout.iter().map(name_of));
    let mut added = |mut name: String, cells| {
        while taken.contains(&name) {
            name.push('_');
        }
        taken.push(name.clone());
        PredictedColumn { name, cells }
    };
    let mut columns = Vec::new();
    for column in &rows.layout {
        let (name, (cells, doubts)) = match column {
            NewColumn::Variable(node, values) => {
                (name_of(column), filled(*node, values, &tally.fills))
            }
            NewColumn::Other(name, cells) => {
                (name.clone(), (cells.iter().cloned().map(Scalar::Text).map(Some).collect(), None))
            }
        };
        let doubts = doubts.map(|(ending, cells)| added(format!("{name}_{ending}"), cells));
        columns.extend([PredictedColumn { name, cells }].into_iter().chain(doubts));
    }
    let logs = tally.log_likelihoods.iter().map(|&log| rounded(log));
    columns.push(added("log_likelihood".into(), logs.collect()));
    columns
}

type Cells = Vec<Option<Scalar>>;

/// A variable's cells and, if any was filled, their uncertainty with the ending of its name.
fn filled(node: Node, values: &Values, fills: &[Fill]) -> (Cells, Option<(&'static str, Cells)>) {
    let (levels, ending) = match values {
        Values::Categorical { levels, .. } => (Some(levels), "probability"),
        Values::Continuous(_) => (None, "sd"),
    };
    let cell = |value: f64| match levels {
        Some(levels) => Scalar::Text(levels[value as usize].clone()),
        None => Scalar::Number(value),
    };
    let mut cells = Vec::from_iter(values.as_numbers().into_iter().map(cell).map(Some));
    let mut doubts = vec![None; cells.len()];
    for Fill { row, guess, .. } in fills.iter().filter(|fill| fill.node == node) {
        (cells[*row], doubts[*row]) = match guess {
            Guess::Number { mean, deviation } => (rounded(*mean), rounded(*deviation)),
            Guess::Levels(chances) => {
                let best = (0..chances.len()).max_by(|&a, &b| chances[a].total_cmp(&chances[b]));
                (best.map(|code| cell(code as f64)), best.and_then(|code| rounded(chances[code])))
            }
        };
    }
    (cells, doubts.iter().any(Option::is_some).then_some((ending, doubts)))
}

/// To ten significant digits, which is ample beside the Monte Carlo error.
fn rounded(value: f64) -> Option<Scalar> {
    format!("{value:.9e}").parse().ok().map(Scalar::Number)
}
