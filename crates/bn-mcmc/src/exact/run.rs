//! The exact method as an inference: the sums, then independent draws for what has no exact form.

use rand::SeedableRng;

use crate::problem::Problem;
use crate::{Draw, Draws, Error, Estimate, Exact, Generator, Method, Posterior, Progress, Stop};

/// The draws of the first step. Later ones take a quarter of those so far, up to `LARGEST_STEP`.
const FIRST_STEP: usize = 16;
const LARGEST_STEP: usize = 256;

pub(crate) struct ExactRun {
    exact: Exact,
    answers: Vec<Answer>,
    rng: Generator,
    drawn: usize,
    kept: Vec<Draw>,
    best: Option<Draw>,
}

enum Answer {
    Exact(f64),
    Hits(usize),
}

impl ExactRun {
    pub fn new(problem: &Problem, stop: Stop<'_>) -> Result<Self, Error> {
        let mut exact = Exact::new(&problem.target, stop)?;
        let best = exact.best().map(|(graph, log_weight)| Draw { graph: graph.into(), log_weight });
        let answer = |query| {
            Ok(exact
                .log_probability(query, stop)?
                .map_or(Answer::Hits(0), |log| Answer::Exact(log.exp())))
        };
        let answers = problem.queries.iter().map(answer).collect::<Result<_, Error>>()?;
        let rng = Generator::seed_from_u64(problem.settings.seed);
        let mut run = Self { exact, answers, rng, drawn: 0, kept: Vec::new(), best };
        run.draw_more(problem);
        Ok(run)
    }

    pub fn draw_more(&mut self, problem: &Problem) -> Progress {
        let wanted = problem.draws_wanted();
        for (graph, log_weight) in
            self.exact.draws((self.drawn / 4).clamp(FIRST_STEP, LARGEST_STEP), &mut self.rng)
        {
            for (query, answer) in problem.queries.iter().zip(&mut self.answers) {
                if let Answer::Hits(hits) = answer {
                    *hits += usize::from(query.holds(&graph));
                }
            }
            self.drawn += 1;
            if self.kept.len() < wanted {
                self.kept.push(Draw { graph: graph.into(), log_weight });
            }
        }
        let worst = self.worst_mcse();
        let finished = self.drawn >= wanted && worst <= problem.settings.precision;
        Progress {
            iterations: self.drawn as u64,
            worst_mcse: Some(worst),
            temperatures: 1,
            finished,
        }
    }

    fn queries(&self) -> impl Iterator<Item = Estimate> {
        self.answers.iter().map(|answer| match *answer {
            Answer::Exact(probability) => Estimate::exact(probability),
            Answer::Hits(hits) => {
                let (share, count) = (hits as f64 / self.drawn as f64, self.drawn as f64);
                Estimate::sampled(share, (share * (1.0 - share) / count).sqrt(), count)
            }
        })
    }

    fn worst_mcse(&self) -> f64 {
        self.queries().map(|estimate| estimate.mcse).fold(0.0, f64::max)
    }

    pub fn posterior(&self, problem: &Problem) -> Posterior {
        Posterior {
            method: Method::Exact,
            converged: self.worst_mcse() <= problem.settings.precision,
            edges: self.exact.edges().clone(),
            queries: self.queries().collect(),
            draws: Draws::new(vec![self.kept.clone()]),
            log_total: Some(self.exact.log_total()),
            best: self.best.clone(),
            diagnostics: None,
        }
    }
}
