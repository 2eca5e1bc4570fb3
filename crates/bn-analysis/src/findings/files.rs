//! The derived files of a run folder.

use std::io::{self, Write};

use bn_mcmc::Draw;
use bn_report::export::{CsvWriter, dot, encoded, graphml, write_edges, write_matrix};
use bn_report::report::ProbableGraph;
use flate2::Compression;
use flate2::write::GzEncoder;

use super::Findings;
use super::context::QUERY_HEADER;
use super::summary::Summary;
use crate::{Folder, FolderError, Model};

/// `draws.csv.gz` is thinned to about this many graphs and this many rows.
const MOST_EXPORTED_DRAWS: usize = 1000;
const MOST_EXPORTED_EDGES: usize = 250_000;

const RESULTS: [&str; 3] = ["edges.csv", "queries.csv", "summary.json"];
const REPORT: [&str; 14] = [
    "report.html",
    "network.svg",
    "heat-map.svg",
    "effects.svg",
    "best-graph.svg",
    "traces.svg",
    "consensus.dot",
    "consensus.graphml",
    "best-graph.dot",
    "best-graph.graphml",
    "matrix.csv",
    "graphs.csv",
    "traces.csv",
    "draws.csv.gz",
];

/// The derived files that a run of `model` may write, so that a clash shows before any work.
pub(crate) fn file_names(model: &Model, with_full_check: bool) -> Vec<String> {
    let (beliefs, has_report) = (model.config.beliefs.len(), !model.config.report.skip);
    let groups: [(&[&str], bool); 5] = [
        (&RESULTS, true),
        (&REPORT, has_report),
        (&["beliefs.csv", "belief-edges.csv"], beliefs > 0),
        (&["sweep.csv"], beliefs > 0 && with_full_check),
        (&["shuffled.csv"], with_full_check),
    ];
    let names = groups.into_iter().filter(|(_, applies)| *applies).flat_map(|(names, _)| names);
    let sweeps = 1..=if has_report && with_full_check { beliefs } else { 0 };
    names.map(|&name| name.into()).chain(sweeps.map(|at| format!("sweep-{at}.svg"))).collect()
}

impl Findings<'_> {
    /// The content of `summary.json`.
    pub fn summary_json(&self) -> String {
        Summary::new(self.model, self.context.provenance, self.posterior, self.shortfall()).json()
    }

    /// Writes every derived file that the config asks for, and `summary.json` last.
    pub(crate) fn write_files(&self, folder: &Folder) -> Result<(), FolderError> {
        // No page or figure of an earlier stage may outlive the numbers that it shows.
        folder.remove_outputs_except(&["edges.csv", "queries.csv"])?;
        folder.write("edges.csv", |file| write_edges(file, &self.edges(), self.decimals()))?;
        folder.write("queries.csv", |file| self.write_queries(file))?;
        self.write_check(folder)?;
        if !self.model.config.report.skip {
            self.write_report(folder)?;
        }
        folder.write_text("summary.json", &self.summary_json())
    }

    fn write_report(&self, folder: &Folder) -> Result<(), FolderError> {
        let classes = self.classes();
        let report = self.report(&classes);
        folder.write_text("report.html", &report.html())?;
        for (stem, figure) in report.figures() {
            folder.write_text(&format!("{stem}.svg"), &figure.svg())?;
        }
        let networks =
            [("consensus", Some(report.consensus())), ("best-graph", report.best_graph())];
        for (stem, network) in networks {
            let Some(network) = network else { continue };
            folder.write_text(&format!("{stem}.dot"), &dot(&network))?;
            folder.write_text(&format!("{stem}.graphml"), &graphml(&network))?;
        }
        folder.write("matrix.csv", |file| {
            write_matrix(io::BufWriter::new(file), &self.names, &self.probability, self.decimals())
        })?;
        folder.write("graphs.csv", |file| self.write_graphs(file, &report.graphs))?;
        folder.write("traces.csv", |file| self.write_traces(file))?;
        folder.write("draws.csv.gz", |file| self.write_draws(file))
    }

    pub(super) fn write_queries(&self, file: &mut dyn Write) -> io::Result<()> {
        let mut csv = CsvWriter::new(file);
        csv.row(QUERY_HEADER.split(','))?;
        for (name, expression, estimate) in self.queries() {
            let [probability, mcse] = [estimate.probability, estimate.mcse]
                .map(|value| format!("{value:.*}", self.decimals()));
            csv.row([name, expression, &probability, &mcse])?;
        }
        csv.finish()
    }

    /// One row for each edge of each graph, and one without an edge for an empty graph.
    pub(super) fn write_graphs(
        &self,
        file: &mut dyn Write,
        graphs: &[ProbableGraph],
    ) -> io::Result<()> {
        let mut csv = CsvWriter::new(file);
        csv.row(["rank", "probability", "log_score", "from", "to"])?;
        for (graph, rank) in graphs.iter().zip(1..) {
            let probability = graph.probability.map(|p| format!("{p:.6e}")).unwrap_or_default();
            let log_score = format!("{:.6}", graph.log_score);
            let edges =
                graph.edges.iter().map(|&(from, to)| (&*self.names[from], &*self.names[to]));
            for (from, to) in edges.chain(graph.edges.is_empty().then_some(("", ""))) {
                csv.mixed_row(&[&rank, &probability, &log_score, &from, &to])?;
            }
        }
        csv.finish()
    }

    pub(super) fn write_traces(&self, file: &mut dyn Write) -> io::Result<()> {
        let mut text = b"chain,draw,log_score,edges\n".to_vec();
        for (chain, number, draw) in self.numbered_draws(1) {
            let edges = draw.graph.edges().len();
            writeln!(text, "{chain},{number},{:.6},{edges}", draw.log_weight)?;
        }
        file.write_all(&text)
    }

    /// In the same long form as the graphs.
    pub(super) fn write_draws(&self, file: &mut dyn Write) -> io::Result<()> {
        let draws = || self.posterior.draws.iter();
        let edges: usize = draws().map(|draw| draw.graph.edges().len()).sum();
        let stride = draws().count().div_ceil(MOST_EXPORTED_DRAWS);
        let stride = stride.max(edges.div_ceil(MOST_EXPORTED_EDGES)).max(1);
        let names = encoded(self.model.variables.names())?;
        let mut text = b"chain,draw,from,to\n".to_vec();
        for (chain, number, draw) in self.numbered_draws(stride) {
            let start = format!("{chain},{number},");
            let length = text.len();
            for edge in draw.graph.edges().filter(|&edge| self.model.is_finding(edge)) {
                text.extend_from_slice(start.as_bytes());
                text.extend_from_slice(&names[edge.from]);
                text.extend_from_slice(&names[edge.to]);
                text.pop();
                text.push(b'\n');
            }
            if text.len() == length {
                writeln!(text, "{start},")?;
            }
        }
        let mut gzip = GzEncoder::new(file, Compression::fast());
        gzip.write_all(&text)?;
        gzip.try_finish()
    }

    /// Every `stride`th draw, after the number of its chain and its own, both from 1.
    fn numbered_draws(&self, stride: usize) -> impl Iterator<Item = (usize, usize, &Draw)> {
        self.posterior.draws.chains().iter().zip(1..).flat_map(move |(draws, chain)| {
            draws.iter().zip(1..).step_by(stride).map(move |(draw, number)| (chain, number, draw))
        })
    }
}
