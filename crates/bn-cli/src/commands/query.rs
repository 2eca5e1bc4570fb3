//! `bn query`.

use std::path::PathBuf;

use bn_graph::Feature;
use bn_mcmc::{Estimate, Exact, Odds, Posterior};
use serde::Serialize;

use super::{Status, say, warn};
use crate::run::{Run, is_exact};
use crate::{Error, Model};

#[derive(clap::Args)]
pub(super) struct Args {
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
    /// Known only where the answer is exact.
    #[serde(skip)]
    log_probability: Option<f64>,
    #[serde(skip)]
    feature: Feature,
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        let run = Run::read(&self.dir)?;
        let posterior = run.posterior()?;
        let parse = |text| Feature::parse(text, &run.model.variables).map(|parsed| (text, parsed));
        let (first, second) =
            (parse(&self.expression)?, self.over.as_deref().map(parse).transpose()?);
        let target = &run.model.target;
        let mut features = std::iter::once(&first).chain(&second).map(|(_, feature)| feature);
        let is_summed =
            is_exact(&posterior) && features.any(|feature| Exact::can_sum(target.prior(), feature));
        let exact = is_summed.then(|| Exact::new(target, &|| false)).transpose()?;
        let ask = |question| Answer::new(question, &run.model, &posterior, exact.as_ref());
        let (answer, over) = (ask(first)?, second.map(ask).transpose()?);
        let odds = over.as_ref().map(|over| match (answer.log_probability, over.log_probability) {
            (Some(first), Some(second)) => Odds::exact(first, second),
            _ => posterior.draws.odds(&answer.feature, &over.feature),
        });

        let reply = Reply { answer, converged: posterior.converged, over, odds };
        if self.json {
            say(serde_json::to_string(&reply).expect("a reply has a JSON form"))?;
        } else {
            let answers = std::iter::once(&reply.answer).chain(&reply.over).map(Answer::line);
            say(Vec::from_iter(answers.chain(odds.map(odds_line))).join("\n"))?;
        }
        if posterior.converged {
            return Ok(Status::Done);
        }
        warn(format_args!("unfinished: do not rely on this yet.\n{}", run.advice()));
        Ok(Status::Unfinished)
    }
}

impl<'a> Answer<'a> {
    fn new(
        (expression, feature): (&'a str, Feature),
        model: &Model,
        posterior: &Posterior,
        exact: Option<&Exact>,
    ) -> Result<Self, Error> {
        let summed = exact.map(|exact| exact.log_probability(&feature, &|| false));
        let log_probability = summed.transpose()?.flatten();
        // The run followed the config's queries at every step, and not only in the stored draws.
        let followed = model.config.queries.values().position(|query| query == expression);
        let estimate = match (log_probability, followed) {
            (Some(log), _) => Estimate::exact(log.exp()),
            (None, Some(index)) => posterior.queries[index],
            (None, None) => posterior.draws.probability(&feature),
        };
        Ok(Self { expression, estimate, log_probability, feature })
    }

    fn line(&self) -> String {
        let (expression, Estimate { probability, mcse }) = (self.expression, self.estimate);
        match self.log_probability {
            Some(_) => format!("P({expression}) = {} (exact)", number(probability)),
            None => format!("P({expression}) = {probability:.4} ± {mcse:.4}"),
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
