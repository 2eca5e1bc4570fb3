//! `bn compare`.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::PathBuf;

use bn_graph::{Cpdag, Dag, Edge, Roc, RocPoint, hamming_distance};
use bn_mcmc::Posterior;

use super::{Status, done, warn};
use crate::Error;
use crate::check::consensus;
use crate::export::CsvWriter;
use crate::figure::{Axis, Chart, Figure, Reference, Series};
use crate::input::GraphFile;
use crate::output::{Findings, table};
use crate::run::{Folder, Run};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The run's folder
    dir: PathBuf,
    /// The true network: an edge list, SIF, an adjacency matrix or BIF
    truth: PathBuf,
}

/// A column of `comparison.csv`, the same in words, and its value where it is defined.
type Measure = (&'static str, &'static str, Option<String>);

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        let mut run = Run::open(Folder::reopen(&self.dir)?)?;
        run.model.config.report.skip = true;
        let posterior = run.posterior()?;
        let findings = Findings::new(&run, &posterior);
        let (edges, timing) = (findings.edges(), run.model.target.timing());
        let mut truth = GraphFile::among(&self.truth, edges.names)?;
        truth.edges.retain(|&edge| timing.admits(edge));
        truth.note().inspect(|note| warn(note));

        let true_edges = BTreeSet::from_iter(&truth.edges);
        // Round-off must not break the ties between equivalent directions.
        let score = |e: Edge| (edges.probability[edges.index(e.from, e.to)] * 1e12).round() / 1e12;
        let roc = Roc::of_edges(edges.names.len(), timing, score, |e| true_edges.contains(&e));
        let mut measures = ranking(&roc);
        measures.extend(distances(&findings, &truth));

        run.folder.write("roc.csv", |file| write_points(file, &roc))?;
        run.folder.write_text("roc.svg", &figure(&roc, &run, &posterior).svg())?;
        run.folder.write("comparison.csv", |file| {
            let mut csv = CsvWriter::new(file);
            csv.row(measures.iter().map(|measure| measure.0))?;
            csv.row(measures.iter().map(|measure| measure.2.as_deref().unwrap_or("")))?;
            csv.finish()
        })?;
        if !posterior.converged {
            warn("warning: the run is unfinished, so these figures may change");
        }
        let row = |(_, words, value): Measure| (words.into(), value.unwrap_or("undefined".into()));
        let lines = table("Against the truth", "value", measures.into_iter().map(row).collect());
        done(format!("{}\n\nSee {}", lines[1..].join("\n"), self.dir.join("roc.svg").display()))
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
fn distances(findings: &Findings, truth: &GraphFile) -> [Measure; 4] {
    let (model, posterior) = (&findings.run.model, findings.posterior);
    let timing = model.target.timing();
    let by_column = |edge| {
        let (from, to) = findings.pair(edge);
        Edge { from, to }
    };
    let forced = Vec::from_iter(model.forced().iter().map(|&v| by_column(Edge::new(v, v)).to));
    let class = |edges: &[Edge]| {
        let graph = Dag::from_edges(truth.names.len(), timing, edges.iter().copied()).ok()?;
        Some(Cpdag::with_interventions(&graph, &forced))
    };
    let between = |edges: Vec<Edge>| {
        let graphs = hamming_distance(edges.iter().copied(), truth.edges.iter().copied(), timing);
        let classes = match findings.edges().dynamic {
            true => Some(graphs),
            false => class(&edges).zip(class(&truth.edges)).map(|(a, b)| a.distance(&b)),
        };
        [Some(graphs), classes].map(|distance| Some(distance?.to_string()))
    };
    let best = posterior.draws.most_probable(1, posterior.log_total);
    let [best, best_class] =
        between(best.iter().flat_map(|best| best.draw.graph.edges()).map(by_column).collect());
    let [links, links_class] =
        between(consensus(&posterior.edges, timing).map(by_column).collect());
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

fn write_points(file: &mut File, roc: &Roc) -> io::Result<()> {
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

fn figure(roc: &Roc, run: &Run, posterior: &Posterior) -> Figure {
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
    let unfinished = (!posterior.converged).then_some("Unfinished run");
    let stamp = run.model.config.report.stamp.as_deref();
    let marks = Vec::from_iter(stamp.into_iter().chain(unfinished));
    let figure = Chart::grid(&panels, 2);
    if marks.is_empty() { figure } else { figure.stamp(marks.join(" · ")) }
}
