//! Prior networks, as databases export them.

mod edge_list;
mod matching;
mod matrix;
mod sif;

use std::path::Path;

use hashbrown::HashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use matching::{Matched, NameMap, WeightedEdge};

use super::names::shorten;
use super::number::Notation;
use super::records::{Dialect, Records};
use super::{DecimalMark, FileError, ReadProblem, UnknownName};

use crate::limits::MAX_EDGES;
/// Numbers larger than this are scores on a scale of their own.
const LARGEST_WEIGHT: f64 = 10.0;

/// Overrides for the guesses about a network file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NetworkSettings {
    /// The layout. Default: guessed.
    pub format: Option<NetworkFormat>,
    /// Whether every edge counts both ways. Default: those that the source marks as undirected.
    pub undirected: Option<bool>,
    /// An edge list's column of parents.
    pub from: Option<String>,
    /// An edge list's column of children.
    pub to: Option<String>,
    /// An edge list's column of weights.
    pub weight: Option<String>,
    /// The mark between cells. Default: guessed.
    pub delimiter: Option<char>,
    /// The decimal mark. Default: guessed.
    pub decimal: Option<DecimalMark>,
    /// The encoding of the text. Default: UTF-8, or the byte-order mark's.
    pub encoding: Option<String>,
    /// The sheet of a workbook.
    pub sheet: Option<String>,
}

/// The layout of a network file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum NetworkFormat {
    /// One edge a line; STRING and OmniPath exports are of this kind.
    Edges,
    /// A source, a relation and targets on each line.
    Sif,
    /// An adjacency matrix whose rows are parents.
    Matrix,
}

/// Why a file gives no [`Network`], or none that fits the variables.
pub type NetworkFileError = FileError<NetworkProblem>;

/// What can be wrong with a network file.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum NetworkProblem {
    #[error(transparent)]
    Read(#[from] ReadProblem),
    #[error("it holds no edges")]
    NoEdges,
    #[error("it holds more than the limit of {MAX_EDGES} edges")]
    TooLarge,
    #[error("line {0} lacks one end of its edge; complete it, or set `format` or `delimiter`")]
    Incomplete(u64),
    #[error(
        "line {line}, column {column}: {cell:?} is not a finite number; correct it, or set `decimal`"
    )]
    NotANumber { line: u64, column: usize, cell: String },
    #[error("line {0} does not fit a square matrix with one row for each name in the header")]
    NotSquare(u64),
    #[error(
        "line {0}: cannot tell which columns are the ends of the edges; set `from` and `to`, or `format`"
    )]
    UnknownLayout(u64),
    #[error("among the columns, {0}")]
    UnknownColumn(UnknownName),
    #[error("the name map: among the variables, {0}")]
    UnknownVariable(UnknownName),
    #[error(
        "none of its {edges} edges joins two variables: it names {file_names}, and the table has {variables}; give a name map"
    )]
    NoMatch { edges: usize, file_names: String, variables: String },
}

/// The edges of a file, under the file's own names.
#[derive(Clone, Debug)]
pub struct Network {
    path: std::path::PathBuf,
    nodes: HashMap<String, u32>,
    links: Vec<Link>,
    weighted: bool,
    divisor: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
struct Link {
    from: u32,
    to: u32,
    weight: f64,
    undirected: bool,
}

/// A line's number and cells.
type Row = (u64, Vec<String>);

/// Reads the lines of one format.
trait Layout {
    fn read(&mut self, row: &Row, network: &mut Network) -> Result<(), NetworkProblem>;

    fn finish(&self, _network: &mut Network) -> Result<(), NetworkProblem> {
        Ok(())
    }
}

/// Reads an edge list, a SIF file, a STRING or OmniPath export, or an adjacency matrix.
pub fn read_network(path: &Path, settings: &NetworkSettings) -> Result<Network, NetworkFileError> {
    read(path, settings).map_err(FileError::at(path))
}

fn read(path: &Path, settings: &NetworkSettings) -> Result<Network, NetworkProblem> {
    let name = path.to_string_lossy().to_lowercase();
    let named_sif = name.trim_end_matches(".gz").ends_with(".sif");
    let format = settings.format.or(named_sif.then_some(NetworkFormat::Sif));
    let (encoding, sheet) = (settings.encoding.as_deref(), settings.sheet.as_deref());
    let ragged = format == Some(NetworkFormat::Sif);
    let mut records =
        Records::open(path, Dialect { delimiter: settings.delimiter, encoding, sheet, ragged })?;
    let width = records.width();
    let start = records.sample.iter().position(|record| !record.is_title(width.min(4)));
    records.sample.drain(..start.filter(|_| !ragged).unwrap_or(0));
    let sample = records.sample.iter().map(|record| Ok((record.line, record.texts()?)));
    let sample = sample.collect::<Result<Vec<Row>, ReadProblem>>()?;
    let cells = sample.iter().flat_map(|(_, cells)| cells).map(String::as_str);
    let notation = Notation::of(settings.decimal, records.delimiter, cells);

    let mut layout: Box<dyn Layout> = match format
        .unwrap_or_else(|| guess(&sample, settings, notation))
    {
        NetworkFormat::Edges => Box::new(edge_list::EdgeList::new(&sample, settings, notation)?),
        NetworkFormat::Sif => Box::new(sif::Sif::new(&sample[0])),
        NetworkFormat::Matrix => Box::new(matrix::Matrix::new(&sample, notation)),
    };
    let mut network = Network {
        path: path.into(),
        nodes: HashMap::new(),
        links: Vec::new(),
        weighted: false,
        divisor: None,
    };
    records.try_for_each(|record| {
        let row = (record.line, record.texts()?);
        if row.1[0].starts_with('#') { Ok(()) } else { layout.read(&row, &mut network) }
    })?;
    layout.finish(&mut network)?;
    if let Some(undirected) = settings.undirected {
        network.links.iter_mut().for_each(|link| link.undirected = undirected);
    }
    if network.links.is_empty() { Err(NetworkProblem::NoEdges) } else { Ok(network) }
}

fn guess(sample: &[Row], settings: &NetworkSettings, notation: Notation) -> NetworkFormat {
    if settings.from.is_some() || edge_list::known_ends(&sample[0].1).is_some() {
        NetworkFormat::Edges
    } else if sif::fits(sample, notation) {
        NetworkFormat::Sif
    } else if matrix::fits(sample, notation) {
        NetworkFormat::Matrix
    } else {
        NetworkFormat::Edges
    }
}

fn number((line, cells): &Row, at: usize, notation: Notation) -> Result<f64, NetworkProblem> {
    let cell = cells.get(at).map_or("", String::as_str);
    notation.parse(cell).ok_or_else(|| NetworkProblem::NotANumber {
        line: *line,
        column: at + 1,
        cell: shorten(cell),
    })
}

impl Network {
    /// The names in the file, in order of appearance.
    pub fn names(&self) -> Vec<String> {
        let mut names = Vec::from_iter(self.nodes.keys().cloned());
        names.sort_by_key(|name| self.nodes[name]);
        names
    }

    fn add(
        &mut self,
        from: &str,
        to: &str,
        weight: f64,
        undirected: bool,
    ) -> Result<(), NetworkProblem> {
        let [from, to] = [from, to].map(|name| {
            let next = self.nodes.len() as u32;
            *self.nodes.entry_ref(name).or_insert(next)
        });
        self.links.push(Link { from, to, weight, undirected });
        if self.links.len() > MAX_EDGES { Err(NetworkProblem::TooLarge) } else { Ok(()) }
    }

    /// A weight is a power of the strength, so scores such as 0 to 100 would be hard constraints.
    fn rescale(&mut self) {
        let largest = self.links.iter().map(|link| link.weight.abs()).fold(0.0, f64::max);
        if largest > LARGEST_WEIGHT {
            self.links.iter_mut().for_each(|link| link.weight /= largest);
            self.divisor = Some(largest);
        }
    }

    /// Numbers that are all 1 or -1 say activation or inhibition, not how likely an edge is.
    fn drop_signs(&mut self) {
        self.weighted = self.links.iter().any(|link| link.weight.abs() != 1.0);
        if !self.weighted {
            self.links.iter_mut().for_each(|link| link.weight = 1.0);
        }
    }
}
