//! Finding a network file's format, and reading it.

use std::path::Path;

use super::edge_list::{self, EdgeList};
use super::layout::{Layout, Row};
use super::links::Network;
use super::matrix::{self, Matrix};
use super::meaning;
use super::problem::{NetworkFileError, NetworkProblem};
use super::sentences::{self, Eda, Tetrad};
use super::settings::{NetworkFormat, NetworkSettings, Numbers};
use super::sif::{self, Sif};
use crate::file::{FileError, ReadProblem};
use crate::input::InputColumn;
use crate::number::Notation;
use crate::records::{Dialect, Record, Records};

/// Reads an edge list, a STRING or OmniPath export, an adjacency matrix, or a SIF, EDA or Tetrad
/// file. Numbers of unknown meaning are refused.
pub fn read_network(path: &Path, settings: &NetworkSettings) -> Result<Network, NetworkFileError> {
    read_file(path, settings, None).map_err(FileError::at(path))
}

/// Reads a file that gives one graph, so that any number but 0 is an edge.
pub(crate) fn read_graph(path: &Path) -> Result<Network, NetworkFileError> {
    read_file(path, &NetworkSettings::default(), Some(Numbers::Presence))
        .map_err(FileError::at(path))
}

/// Reads an edge list or an adjacency matrix in memory as [`read_network`] reads its CSV file.
/// `name` stands for that file in messages.
pub fn network_from_columns(
    name: &str,
    columns: &[InputColumn],
    settings: &NetworkSettings,
) -> Result<Network, NetworkFileError> {
    let header = Vec::from_iter(columns.iter().map(|column| column.name.clone()));
    let row = |row| Vec::from_iter(columns.iter().map(|column| column.cells.text(row)));
    let rows = columns.iter().map(|column| column.cells.rows()).max().unwrap_or(0);
    let rows = (1..).zip(std::iter::once(header).chain((0..rows).map(row)));
    let records = Records::of(rows.map(|(line, cells)| Record::new(line, &cells)).collect());
    let path = Path::new(name);
    let network = records
        .map_err(Into::into)
        .and_then(|records| read(path, records, settings.format, settings, None));
    network.map_err(FileError::at(path))
}

fn read_file(
    path: &Path,
    settings: &NetworkSettings,
    fallback: Option<Numbers>,
) -> Result<Network, NetworkProblem> {
    let name = path.to_string_lossy().to_lowercase();
    let format = settings.format.or(match name.trim_end_matches(".gz").rsplit('.').next() {
        Some("sif") => Some(NetworkFormat::Sif),
        Some("eda") => Some(NetworkFormat::Eda),
        _ => None,
    });
    let (encoding, sheet) = (settings.encoding.as_deref(), settings.sheet.as_deref());
    let ragged = !matches!(format, None | Some(NetworkFormat::Edges | NetworkFormat::Matrix));
    let dialect = Dialect { delimiter: settings.delimiter, encoding, sheet, ragged };
    read(path, Records::open(path, dialect)?, format, settings, fallback)
}

fn read(
    path: &Path,
    mut records: Records,
    format: Option<NetworkFormat>,
    settings: &NetworkSettings,
    fallback: Option<Numbers>,
) -> Result<Network, NetworkProblem> {
    let delimiter = records.delimiter.map_or(' ', char::from);
    let is_tetrad = sentences::starts_tetrad(&records.sample[0].texts()?);
    let format = format.or(is_tetrad.then_some(NetworkFormat::Tetrad));
    if matches!(format, None | Some(NetworkFormat::Edges | NetworkFormat::Matrix)) {
        let width = records.width().min(4);
        let start = records.sample.iter().position(|record| !record.is_title(width));
        records.sample.drain(..start.unwrap_or(0));
    }
    let sample = records.sample.iter().map(|record| Ok((record.line, record.texts()?)));
    let sample = sample.collect::<Result<Vec<Row>, ReadProblem>>()?;
    let cells = sample.iter().flat_map(|(_, cells)| cells).map(String::as_str);
    let notation = Notation::of(settings.decimal, records.delimiter, cells);

    let format = format.unwrap_or_else(|| guess(&sample, settings, notation));
    let mut layout: Box<dyn Layout> = match format {
        NetworkFormat::Edges => Box::new(EdgeList::new(&sample, settings, notation)?),
        NetworkFormat::Sif => Box::new(Sif::new(&sample[0])),
        NetworkFormat::Matrix => Box::new(Matrix::new(&sample, settings, notation)),
        NetworkFormat::Eda => Box::new(Eda::new(delimiter, notation)),
        NetworkFormat::Tetrad => Box::new(Tetrad::new(delimiter)),
    };
    let mut network = Network::new(path);
    records.try_for_each(|record| {
        let row = (record.line, record.texts()?);
        if row.1[0].starts_with('#') { Ok(()) } else { layout.read(&row, &mut network) }
    })?;
    let evidence = layout.finish(&mut network)?;
    meaning::weigh(&mut network, evidence, settings, fallback)?;
    network.bypass_gates()?;
    if let Some(undirected) = settings.undirected {
        network.links.iter_mut().for_each(|link| link.undirected = undirected);
    }
    if network.links.is_empty() { Err(NetworkProblem::NoEdges) } else { Ok(network) }
}

fn guess(sample: &[Row], settings: &NetworkSettings, notation: Notation) -> NetworkFormat {
    if settings.from.is_some() || edge_list::known_ends(&sample[0].1).is_some() {
        NetworkFormat::Edges
    } else if sentences::fits_eda(sample) {
        NetworkFormat::Eda
    } else if sif::fits(sample, notation) {
        NetworkFormat::Sif
    } else if matrix::fits(sample, notation) {
        NetworkFormat::Matrix
    } else {
        NetworkFormat::Edges
    }
}
