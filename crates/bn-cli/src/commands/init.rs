//! `bn init`.

use std::io::Write;
use std::path::{Path, PathBuf};

use bn_analysis::{Config, Model, shell_word};
use bn_graph::quote;
use bn_score::ScoreKind;

use crate::error::Error;
use crate::files::write_new;
use crate::terminal::{Status, done};

#[derive(clap::Args)]
pub struct Args {
    /// The table
    data: PathBuf,
    /// The config to write, which must not exist yet
    #[arg(long, value_name = "FILE", default_value = "bn.toml")]
    out: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        if self.data == Path::new("-") {
            return Err(Error::Usage("a config needs a file to name, not standard input".into()));
        }
        let mut config = Config::default();
        config.data.path = Some(self.data.clone().into());
        // Only the columns matter here, so no score is computed.
        config.score.kind = Some(ScoreKind::NoData);
        let model = Model::load(config)?;
        let path = match self.out.parent() == Some(Path::new("")) {
            true => self.data.clone(),
            false => std::path::absolute(&self.data).unwrap_or_else(|_| self.data.clone()),
        };
        write_new(&self.out, |file| file.write_all(template(&model, &path).as_bytes()))?;
        let (read, out) = (model.input_lines().join("\n"), shell_word(&self.out));
        done(format!("{read}\nAdd your beliefs to {out}, then run: bn infer --config {out}"))
    }
}

/// A TOML string on one line, so that it can stand in a comment.
fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}

/// Lines that start with `#` and no space are settings, ready to be switched on.
fn template(model: &Model, path: &Path) -> String {
    let (names, description) = (model.variables.names(), &model.dataset.description);
    let columns = description.variables.iter().map(|variable| {
        let kind = match variable.levels.len() {
            _ if variable.constant => "constant".into(),
            0 => "continuous".into(),
            levels => format!("{levels} levels"),
        };
        format!("#  {},  # {kind}\n", string(&variable.name))
    });
    let mut class = String::from("inputs");
    while description.names().contains(&class) {
        class.push('_');
    }
    let [first, second, last] = [0, 1, usize::MAX].map(|node| &names[node.min(names.len() - 1)]);
    let edge = |from, arrow, to| string(&format!("{} {arrow} {}", quote(from), quote(to)));
    format!(
        include_str!("init.toml"),
        path = string(&path.to_string_lossy()),
        columns = String::from_iter(columns),
        nodes = names.len(),
        first = string(first),
        class = class,
        edge = edge(first, "->", second),
        backward = edge(last, "->", first),
        path_query = edge(first, "~>", last),
    )
}
