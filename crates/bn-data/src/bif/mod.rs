//! Discrete Bayesian networks in the Bayesian Interchange Format.

mod problem;
mod tokens;

use std::path::Path;

use bn_graph::{Dag, Edge, Timing};
use bn_score::MAX_LEVELS;
use bn_score::simulate::{Model, ProbabilityTable};
use hashbrown::HashMap;

use crate::file::{self, FileError};
use crate::limits::MAX_VARIABLES;
use crate::names::UnknownName;
pub use problem::BifProblem;
use tokens::Tokens;

/// The most probabilities in one file, once its defaults are filled in.
const MAX_PROBABILITIES: usize = 50_000_000;

/// A network with its probabilities.
#[derive(Clone, Debug)]
pub struct Bif {
    /// The variables' names, in file order.
    pub names: Vec<String>,
    /// The graph.
    pub graph: Dag,
    /// The conditional probability tables, ready to simulate from.
    pub model: Model,
}

/// Reads a BIF file, gzipped or not.
pub fn read_bif(path: &Path) -> Result<Bif, FileError<BifProblem>> {
    let bif = file::read_text(path).map_err(Into::into).and_then(|text| parse(&text));
    bif.map_err(FileError::at(path))
}

struct Variable<'a> {
    name: &'a str,
    levels: Vec<&'a str>,
    parents: Vec<usize>,
    /// Empty until its block is read.
    probabilities: Vec<f64>,
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    variables: Vec<Variable<'a>>,
    nodes: HashMap<&'a str, usize>,
    stored: usize,
}

fn parse(text: &str) -> Result<Bif, BifProblem> {
    let mut parser = Parser {
        tokens: Tokens::new(text),
        variables: Vec::new(),
        nodes: HashMap::new(),
        stored: 0,
    };
    loop {
        match parser.tokens.next() {
            "network" => drop(parser.tokens.skip_past("}")),
            "variable" => parser.variable()?,
            "probability" => parser.probability()?,
            "" if !parser.variables.is_empty() => break,
            token => return Err(parser.tokens.unexpected(token, "variable")),
        }
    }
    let names: Vec<String> = parser.variables.iter().map(|variable| variable.name.into()).collect();
    let (mut graph, mut tables) = (Dag::empty(names.len(), Timing::Static), Vec::new());
    for (node, Variable { name, levels, parents, probabilities }) in
        parser.variables.into_iter().enumerate()
    {
        if probabilities.is_empty() {
            return Err(BifProblem::NoTable(name.into()));
        }
        for parent in parents {
            let cycle = |_| BifProblem::Cycle(names[parent].clone(), name.into());
            graph.add(Edge::new(parent, node)).map_err(cycle)?;
        }
        tables.push(ProbabilityTable {
            levels: levels.into_iter().map(String::from).collect(),
            probabilities,
        });
    }
    Ok(Bif { names, graph, model: Model::Tables(tables) })
}

impl Parser<'_> {
    fn variable(&mut self) -> Result<(), BifProblem> {
        let tokens = &mut self.tokens;
        let (name, mut levels) = (tokens.next(), Vec::new());
        if self.nodes.insert(name, self.variables.len()).is_some() {
            return Err(tokens.problem(format!("{name:?} is declared twice")));
        }
        if self.nodes.len() > MAX_VARIABLES {
            return Err(tokens.problem(format!("the limit is {MAX_VARIABLES} variables")));
        }
        tokens.expect("{")?;
        loop {
            match tokens.next() {
                "property" => drop(tokens.skip_past(";")),
                "type" => {
                    ["discrete", "["].into_iter().try_for_each(|word| tokens.expect(word))?;
                    let count = tokens.words_until("]")?.first().and_then(|n| n.parse().ok());
                    tokens.expect("{")?;
                    levels = tokens.levels_until("}", count.unwrap_or(0))?;
                    tokens.expect(";")?;
                }
                "}" => break,
                token => return Err(tokens.unexpected(token, "type")),
            }
        }
        let repeats = || (1..levels.len()).any(|at| levels[..at].contains(&levels[at]));
        if !(1..=MAX_LEVELS).contains(&levels.len()) || repeats() {
            return Err(
                tokens.problem(format!("{name:?} needs 1 to {MAX_LEVELS} different levels"))
            );
        }
        self.variables.push(Variable {
            name,
            levels,
            parents: Vec::new(),
            probabilities: Vec::new(),
        });
        Ok(())
    }

    fn probability(&mut self) -> Result<(), BifProblem> {
        self.tokens.expect("(")?;
        let family = self.tokens.words_until(")")?.into_iter().map(|name| {
            let known = self.variables.iter().map(|variable| variable.name);
            self.nodes
                .get(name)
                .copied()
                .ok_or_else(|| self.tokens.problem(UnknownName::new(name, known)))
        });
        let family = family.collect::<Result<Vec<_>, _>>()?;
        let fresh = |&(&child, _): &(&usize, _)| self.variables[child].probabilities.is_empty();
        let Some((&child, parents)) = family.split_first().filter(fresh) else {
            return Err(self.tokens.problem("expected a variable that has no probabilities yet"));
        };
        let size = family
            .iter()
            .map(|&node| self.variables[node].levels.len())
            .fold(1, usize::saturating_mul);
        self.stored = self.stored.saturating_add(size);
        if self.stored > MAX_PROBABILITIES || family.len() > MAX_VARIABLES {
            return Err(self
                .tokens
                .problem(format!("the limit is {MAX_PROBABILITIES} probabilities")));
        }
        self.variables[child].probabilities = self.entries(child, parents, size)?;
        self.variables[child].parents = parents.to_vec();
        Ok(())
    }

    /// The body of a `probability` block, rearranged for parents in node order.
    fn entries(
        &mut self,
        child: usize,
        parents: &[usize],
        size: usize,
    ) -> Result<Vec<f64>, BifProblem> {
        let (variables, tokens) = (&self.variables, &mut self.tokens);
        let (name, levels) = (variables[child].name, variables[child].levels.len());
        let count = |node: usize| variables[node].levels.len();
        let stride = |&parent: &usize| {
            levels
                * parents
                    .iter()
                    .filter(|&&later| later > parent)
                    .map(|&later| count(later))
                    .product::<usize>()
        };
        let strides: Vec<_> = parents.iter().map(stride).collect();
        let (mut table, mut default) = (vec![f64::NAN; size], vec![f64::NAN; levels]);
        tokens.expect("{")?;
        loop {
            match tokens.next() {
                "property" => drop(tokens.skip_past(";")),
                "default" => default = numbers(tokens, levels)?,
                // The last parent listed varies fastest, and the child slowest.
                "table" => {
                    for (mut at, number) in numbers(tokens, size)?.into_iter().enumerate() {
                        let mut start = 0;
                        for (&parent, stride) in parents.iter().zip(&strides).rev() {
                            start += at % count(parent) * stride;
                            at /= count(parent);
                        }
                        table[start + at] = number;
                    }
                }
                "(" => {
                    let (states, mut start) = (tokens.levels_until(")", parents.len())?, 0);
                    if states.len() != parents.len() {
                        return Err(tokens.problem("expected one level for each parent"));
                    }
                    for ((state, &parent), stride) in states.iter().zip(parents).zip(&strides) {
                        let known = &variables[parent].levels;
                        let unknown =
                            || tokens.problem(UnknownName::new(state, known.iter().copied()));
                        start += stride
                            * known.iter().position(|level| level == state).ok_or_else(unknown)?;
                    }
                    table[start..start + levels].copy_from_slice(&numbers(tokens, levels)?);
                }
                "}" => break,
                token => return Err(tokens.unexpected(token, "table")),
            }
        }
        table
            .chunks_mut(levels)
            .filter(|row| row[0].is_nan())
            .for_each(|row| row.copy_from_slice(&default));
        // Published files round to two or three digits.
        if table.chunks(levels).all(|row| (row.iter().sum::<f64>() - 1.0).abs() < 0.05) {
            return Ok(table);
        }
        Err(tokens.problem(format!(
            "{name:?} needs probabilities that sum to 1 for each configuration of its parents"
        )))
    }
}

fn numbers(tokens: &mut Tokens, count: usize) -> Result<Vec<f64>, BifProblem> {
    let probability = |word: &&str| word.parse().ok().filter(|number| (0.0..=1.0).contains(number));
    let numbers: Option<Vec<f64>> = tokens.words_until(";")?.iter().map(probability).collect();
    let numbers = numbers.filter(|numbers| numbers.len() == count);
    numbers.ok_or_else(|| tokens.problem(format!("expected {count} numbers from 0 to 1")))
}
