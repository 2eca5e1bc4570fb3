//! `bn query`.

use std::path::PathBuf;

use bn_analysis::Run;
use bn_mcmc::{Estimate, Odds};
use serde::Serialize;

use super::answer::{conclude, json};
use crate::error::Error;
use crate::terminal::{Status, say};

#[derive(clap::Args)]
pub struct Args {
    /// The run's folder
    dir: PathBuf,
    /// Such as "RAF -> MEK and not EGFR ~> ERK"
    #[arg(allow_hyphen_values = true)]
    expression: String,
    /// Also give the posterior odds of the first expression over this one
    #[arg(long, value_name = "EXPRESSION", allow_hyphen_values = true)]
    over: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Reply<'a> {
    #[serde(flatten)]
    answer: Answer<'a>,
    converged: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    over: Option<Answer<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    odds: Option<Odds>,
}

#[derive(Serialize)]
struct Answer<'a> {
    expression: &'a str,
    #[serde(flatten)]
    estimate: Estimate,
    #[serde(skip)]
    is_exact: bool,
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        let run = Run::read(&self.dir)?;
        let posterior = run.posterior()?;
        let expressions =
            Vec::from_iter([&self.expression].into_iter().chain(&self.over).map(String::as_str));
        let answers = run.query_all(&expressions)?;
        let odds = answers.get(1).map(|over| run.odds(&answers[0], over)).transpose()?;
        let shown = |at: usize| Answer {
            expression: expressions[at],
            estimate: answers[at].estimate,
            is_exact: answers[at].log_probability.is_some(),
        };
        let (answer, over) = (shown(0), odds.map(|_| shown(1)));

        let reply = Reply { answer, converged: posterior.converged, over, odds };
        if self.json {
            say(json(&reply))?;
        } else {
            let answers = std::iter::once(&reply.answer).chain(&reply.over).map(Answer::line);
            say(Vec::from_iter(answers.chain(odds.map(odds_line))).join("\n"))?;
        }
        conclude(&run, None::<&str>)
    }
}

impl Answer<'_> {
    fn line(&self) -> String {
        let (expression, Estimate { probability, mcse }) = (self.expression, self.estimate);
        if self.is_exact {
            format!("P({expression}) = {} (exact)", number(probability))
        } else {
            format!("P({expression}) = {probability:.4} ± {mcse:.4}")
        }
    }
}

fn odds_line(odds: Odds) -> String {
    let lower = number(odds.lower);
    match (odds.estimate.map(number), odds.upper.map(number)) {
        (Some(estimate), _) if odds.upper == Some(odds.lower) => format!("odds {estimate} (exact)"),
        (Some(estimate), Some(upper)) => {
            format!("odds {estimate} (95% interval {lower} to {upper})")
        }
        (None, Some(upper)) => format!("odds at most {upper}: no graph had the first"),
        _ if odds.lower > 0.0 => format!("odds at least {lower}: no graph had the second"),
        _ => "odds unknown: no graph had either".into(),
    }
}

fn number(value: f64) -> String {
    if value == 0.0 || (1e-3..1e6).contains(&value) {
        format!("{value:.4}")
    } else {
        format!("{value:.3e}")
    }
}
