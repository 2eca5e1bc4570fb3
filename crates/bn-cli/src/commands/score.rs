//! `bn score`.

use std::io;
use std::path::{Path, PathBuf};

use bn_analysis::findings::SCORED_AGAIN;
use bn_analysis::{Model, Run};
use bn_data::{GraphFile, jkl};
use bn_graph::{Node, ParentSet, Timing, quote};
use bn_prior::Strength;
use bn_report::export::CsvWriter;
use rayon::prelude::*;

use super::flags::ModelFlags;
use crate::error::Error;
use crate::files::{in_the_way, write_new};
use crate::terminal::{Status, done, warn};

/// The most parent sets in a file, which then takes some 150 MB.
const MAX_SETS: f64 = 5e6;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("job").required(true))]
pub struct Args {
    #[command(flatten)]
    model: ModelFlags,
    /// Print, as CSV, the score of each node of this network, or of the best graph of this run
    #[arg(long, value_name = "FILE|DIR", group = "job")]
    graph: Option<PathBuf>,
    /// Write the score of every parent set to this new .jkl file
    #[arg(long, value_name = "FILE", group = "job")]
    jkl: Option<PathBuf>,
    /// Add the base prior, the hard constraints and the beliefs about edges to those scores
    #[arg(long, conflicts_with = "graph")]
    with_prior: bool,
    /// Label the nodes by name, and not by number as Gibby needs
    #[arg(long, conflicts_with = "graph")]
    names: bool,
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        let run = self.graph.as_deref().filter(|path| path.is_dir()).map(Run::read).transpose()?;
        let model = match &run {
            Some(run) if self.model.data.is_none() && self.model.config.is_none() => {
                let Model { config, dataset, networks, .. } = run.model.clone();
                run.provenance()
                    .has_former_score
                    .then(|| warn(format_args!("note: {SCORED_AGAIN}")));
                Model::new(self.model.apply(config), dataset, networks)?
            }
            _ => Model::load(self.model.config()?)?,
        };
        if model.target.gaps().is_some() {
            return Err(Error::Usage(bn_score::ScoreError::Gaps.to_string()));
        }
        warn(model.input_lines().join("\n"));
        if model.config.beliefs.iter().any(|belief| belief.strength == Strength::Auto) {
            warn("note: \"auto\" counts as strength 1 here; a run's config.toml has its value");
        }
        match (&self.graph, &self.jkl) {
            (Some(path), _) => {
                let names = model.variables.names();
                let graph = match run {
                    Some(run) => run.best_graph_among(names)?,
                    None => GraphFile::among(path, names)?,
                };
                score_graph(&model, &graph)
            }
            (_, path) => self.write_scores(&model, path.as_ref().expect("one job is required")),
        }
    }

    fn write_scores(&self, model: &Model, path: &Path) -> Result<Status, Error> {
        let (score, prior) = (model.target.score(), model.target.prior());
        self.refuse_what_cannot_be_written(model, path)?;
        let scores = |node: Node| {
            let mut parent_sets = Vec::new();
            let mut waiting = vec![ParentSet::new()];
            while let Some(set) = waiting.pop() {
                let log_prior = if self.with_prior { prior.log_local(node, &set) } else { 0.0 };
                let total = Some(score.score(node, &set) + log_prior).filter(|t| t.is_finite());
                parent_sets.extend(total.map(|total| (set.to_vec(), total)));
                if set.len() < prior.max_parents() {
                    let later = set.last().map_or(0, |last| last + 1)..prior.nodes();
                    waiting.extend(later.rev().filter(|&v| v != node).map(|v| set.with(v)));
                }
            }
            let label = if self.names { &model.variables.names()[node] } else { &node.to_string() };
            jkl::NodeScores { label: label.clone(), parent_sets }
        };
        let nodes: Vec<_> = (0..prior.nodes()).into_par_iter().map(scores).collect();
        write_new(path, |file| jkl::write(&nodes, file))?;
        let sets: usize = nodes.iter().map(|node| node.parent_sets.len()).sum();
        let content = match self.with_prior {
            true => "They include the prior, so add none when you use them",
            false => "They are log marginal likelihoods, with no prior",
        };
        let numbered = model.variables.names().iter().enumerate().filter(|_| !self.names);
        let key = String::from_iter(numbered.map(|(node, name)| format!("\n{node}\t{name}")));
        done(format!("Wrote {sets} scores to {}. {content}.{key}", path.display()))
    }

    fn refuse_what_cannot_be_written(&self, model: &Model, path: &Path) -> Result<(), Error> {
        let prior = model.target.prior();
        let by_size = (0..prior.max_parents().min(prior.nodes() - 1)).scan(1.0, |count, size| {
            *count *= (prior.nodes() - 1 - size) as f64 / (size + 1) as f64;
            Some(*count)
        });
        let sets = prior.nodes() as f64 * (1.0 + by_size.sum::<f64>());
        let spaced = model.variables.names().iter().find(|name| name.contains(char::is_whitespace));
        let reason = if path.exists() {
            return Err(in_the_way(path));
        } else if prior.timing() == Timing::Dynamic {
            "a .jkl file cannot describe a dynamic network".into()
        } else if sets > MAX_SETS {
            format!("there are more than {MAX_SETS} parent sets; lower `--max-parents`")
        } else if let Some(belief) = prior.global_beliefs().first().filter(|_| self.with_prior) {
            format!(
                "the belief {:?} is about the whole graph, and has no local score",
                belief.name()
            )
        } else if let Some(name) = spaced.filter(|_| self.names) {
            format!("a .jkl label must be one word, unlike {name:?}; leave out `--names`")
        } else {
            return Ok(());
        };
        Err(Error::Usage(reason))
    }
}

/// The last row, with no name, is the whole graph. Its prior includes the whole-graph beliefs.
fn score_graph(model: &Model, file: &GraphFile) -> Result<Status, Error> {
    let (names, score, prior) =
        (model.variables.names(), model.target.score(), model.target.prior());
    file.note().inspect(|note| warn(note));
    let graph = file.dag(prior.timing())?;
    let text = || -> io::Result<Vec<u8>> {
        let mut text = Vec::new();
        let mut csv = CsvWriter::new(&mut text);
        csv.row(["variable", "parents", "log_likelihood", "log_prior"])?;
        for (node, name) in names.iter().enumerate() {
            let set = graph.parents(node);
            let parents = Vec::from_iter(set.iter().map(|&parent| quote(&names[parent]))).join(" ");
            csv.mixed_row(&[name, &parents, &score.score(node, set), &prior.log_local(node, set)])?;
        }
        csv.mixed_row(&[&"", &"", &score.score_graph(&graph), &prior.log_weight(&graph)])?;
        csv.finish().map(|()| text)
    };
    done(String::from_utf8_lossy(&text().expect("memory takes every write")).trim_end())
}
