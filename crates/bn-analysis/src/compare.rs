//! Comparing a run with a known network.

use std::collections::BTreeSet;
use std::io::{self, Write};

use bn_data::GraphFile;
use bn_graph::{Cpdag, Dag, Edge, Interventions, Roc, RocPoint, Timing, hamming_distance};
use bn_report::export::CsvWriter;
use bn_report::figure::{Axis, Chart, Figure, Reference, Series};

use crate::check::consensus;
use crate::{Error, Findings, Run};

const FILES: [&str; 3] = ["comparison.csv", "roc.csv", "roc.svg"];

/// A column of `comparison.csv`, the same in words, and its value where it is defined.
pub type Measure = (&'static str, &'static str, Option<String>);

/// How well a run recovers a known network, among the variables that the network names.
#[non_exhaustive]
pub struct Comparison {
    /// How well the probabilities rank the true edges, and how far the graphs are from the truth.
    pub measures: Vec<Measure>,
    /// The ranking of the edges.
    pub roc: Roc,
    /// The ROC and precision-recall curves.
    pub figure: Figure,
}

impl Run {
    /// Compares the result with `truth`, which was read [among](GraphFile::among) the names of all
    /// its variables. A run that is kept in a folder writes the comparison there.
    pub fn compare(&self, truth: &GraphFile) -> Result<Comparison, Error> {
        let findings = Findings::plain(self.context(), self.posterior()?, None);
        let known = Known::new(&findings, truth);
        let (edges, true_edges) = (findings.edges(), BTreeSet::from_iter(&known.edges));
        let score = |edge: Edge| {
            let index = edges.index(known.columns[edge.from], known.columns[edge.to]);
            // Round-off must not break the ties between equivalent directions.
            (edges.probability[index] * 1e12).round() / 1e12
        };
        let roc =
            Roc::of_edges(known.columns.len(), known.timing, score, |e| true_edges.contains(&e));
        let mut measures = ranking(&roc);
        measures.extend(distances(&findings, &known));
        let figure = findings.stamped(figure(&roc));

        if let Some(folder) = self.folder() {
            folder.refuse_clashes(&FILES.map(String::from))?;
            let [table, points, picture] = FILES;
            folder.write(points, |file| write_points(file, &roc))?;
            folder.write_text(picture, &figure.svg())?;
            folder.write(table, |file| {
                let mut csv = CsvWriter::new(file);
                csv.row(measures.iter().map(|measure| measure.0))?;
                csv.row(measures.iter().map(|measure| measure.2.as_deref().unwrap_or("")))?;
                csv.finish()
            })?;
        }
        Ok(Comparison { measures, roc, figure })
    }
}

/// The true graph, whose nodes are the variables that its file names.
struct Known {
    /// The table's column for each node, ascending.
    columns: Vec<usize>,
    edges: Vec<Edge>,
    timing: Timing,
}

impl Known {
    fn new(findings: &Findings<'_>, truth: &GraphFile) -> Self {
        let absent = BTreeSet::from_iter(&truth.absent);
        let columns = (0..truth.names.len()).filter(|&at| !absent.contains(&truth.names[at]));
        let timing = findings.context.model.target.timing();
        let mut known = Self { columns: columns.collect(), edges: Vec::new(), timing };
        let possible = truth.edges.iter().filter(|&&edge| timing.admits(edge));
        known.edges = known.among(possible.map(|edge| (edge.from, edge.to)));
        known
    }

    /// Those pairs of columns that join two of the nodes.
    fn among(&self, pairs: impl Iterator<Item = (usize, usize)>) -> Vec<Edge> {
        let node = |column| self.columns.binary_search(&column).ok();
        pairs.filter_map(|(from, to)| Some(Edge::new(node(from)?, node(to)?))).collect()
    }
}

fn ranking(roc: &Roc) -> Vec<Measure> {
    let area = |area: f64| area.is_finite().then(|| format!("{area:.4}"));
    let count = |count: usize| Some(count.to_string());
    vec![
        ("true_edges", "True edges", count(roc.positives())),
        ("roc_area", "Area under the ROC curve", area(roc.area())),
        ("average_precision", "Area under precision-recall", area(roc.average_precision())),
        ("true_before_false", "True before the first false", count(roc.true_before_first_false())),
        ("false_to_find_all", "False to find all true", count(roc.false_to_find_all())),
    ]
}

/// A graph with a cycle has no equivalence class.
fn distances(findings: &Findings<'_>, known: &Known) -> [Measure; 4] {
    let (model, posterior, timing) = (findings.context.model, findings.posterior, known.timing);
    let interventions = Interventions::new(known.columns.iter().map(|&column| {
        let node = model.variables.node(&findings.names[column]);
        node.map_or(&[][..], |node| &model.dataset.table.columns()[node].forced)
    }));
    let class = |edges: &[Edge]| {
        let graph = Dag::from_edges(known.columns.len(), timing, edges.iter().copied()).ok()?;
        Some(Cpdag::with_interventions(&graph, &interventions))
    };
    let between = |edges: Vec<Edge>| {
        let edges = known.among(edges.into_iter().filter_map(|edge| findings.pair(edge)));
        let graphs = hamming_distance(edges.iter().copied(), known.edges.iter().copied(), timing);
        let classes = match timing {
            Timing::Dynamic => Some(graphs),
            Timing::Static => class(&edges).zip(class(&known.edges)).map(|(a, b)| a.distance(&b)),
        };
        [Some(graphs), classes].map(|distance| Some(distance?.to_string()))
    };
    let (best, _) = findings.best_graphs();
    let [best, best_class] =
        between(best.iter().take(1).flat_map(|best| best.draw.graph.edges()).collect());
    let [links, links_class] = between(consensus(&posterior.edges, timing).collect());
    [
        ("consensus_shd", "Hamming distance of the consensus", links),
        ("consensus_class_shd", "  between equivalence classes", links_class),
        ("best_graph_shd", "Hamming distance of the best graph", best),
        ("best_graph_class_shd", "  between equivalence classes", best_class),
    ]
}

/// The false and the true positive rate.
fn rates(roc: &Roc, point: &RocPoint) -> (f64, f64) {
    let share = |count: usize, all: usize| count as f64 / all.max(1) as f64;
    (share(point.false_positives, roc.negatives()), share(point.true_positives, roc.positives()))
}

fn write_points(file: &mut dyn Write, roc: &Roc) -> io::Result<()> {
    let mut csv = CsvWriter::new(file);
    let header = "threshold,true_positives,false_positives,false_positive_rate,recall,precision";
    csv.row(header.split(','))?;
    for point in roc.points() {
        let RocPoint { threshold, true_positives, false_positives } = point;
        let ((fallout, recall), precision) = (rates(roc, point), point.precision());
        csv.mixed_row(&[
            threshold,
            true_positives,
            false_positives,
            &fallout,
            &recall,
            &precision,
        ])?;
    }
    csv.finish()
}

fn figure(roc: &Roc) -> Figure {
    let chart = |x, y| {
        let [x, y] = [x, y].map(|label: &str| Axis::linear(label).range(0.0, 1.0));
        Chart::new(x, y).size(260.0, 260.0)
    };
    let steps = roc.points().windows(2).flat_map(|step| {
        [&step[0], &step[1]].map(|point| (rates(roc, point).1, step[1].precision()))
    });
    let panels = [
        chart("False positive rate", "True positive rate")
            .title(format!("ROC: area {:.3}", roc.area()))
            .reference(Reference::Diagonal, "")
            .series(Series::line("", roc.points().iter().map(|point| rates(roc, point)))),
        chart("Recall", "Precision")
            .title(format!("Precision-recall: area {:.3}", roc.average_precision()))
            .series(Series::line("", steps)),
    ];
    Chart::grid(&panels, 2)
}
