//! The derived files of a run, for a caller that has no folder.

use std::io::Read;

use bn_report::export::{graphml, write_edges};
use bn_report::figure::NetworkStyle;
use flate2::read::GzDecoder;

use super::Findings;

impl Findings<'_> {
    /// The text of a file of the run's folder, such as `edges.csv` or `consensus.graphml`, or `None`
    /// if there is no such file. `draws.csv` comes unzipped, and the table of a check that was not
    /// made has only its header.
    pub fn file(&self, name: &str) -> Option<String> {
        let (mut bytes, classes) = (Vec::new(), self.classes());
        let (file, report) = (&mut bytes, || self.report(&classes));
        let written = match name {
            "edges.csv" => write_edges(file, &self.edges(), self.decimals()),
            "queries.csv" => self.write_queries(file),
            "graphs.csv" => self.write_graphs(file, &report().graphs),
            "traces.csv" => self.write_traces(file),
            "draws.csv" => {
                let mut zipped = Vec::new();
                self.write_draws(&mut zipped)
                    .and_then(|()| GzDecoder::new(&zipped[..]).read_to_end(file).map(drop))
            }
            "beliefs.csv" => self.write_beliefs(file),
            "belief-edges.csv" => self.write_flags(file),
            "sweep.csv" => self.write_sweeps(file),
            "shuffled.csv" => self.write_shuffled(file),
            "consensus.graphml" => return Some(graphml(&report().consensus())),
            "best-graph.graphml" => return Some(graphml(&report().best_graph()?)),
            "network.svg" => {
                let figure = report().consensus().figure(NetworkStyle::default());
                return Some(self.stamped(figure).svg());
            }
            _ => return None,
        };
        written.expect("memory takes every write");
        Some(String::from_utf8(bytes).expect("every table is text"))
    }
}
