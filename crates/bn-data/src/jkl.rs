//! Local scores in the `.jkl` format of GOBNILP and Gibby.
//!
//! A file gives the number of nodes; then, for each node, a line with its label and its number of
//! parent sets; then, for each set, a line with its log score, its size and its members' labels.

use std::io::{self, Write};
use std::path::Path;

use crate::file::{self, FileError, ReadProblem};
use crate::names::{Index, UnknownName, shorten};

/// One node's scored parent sets.
#[derive(Clone, Debug, PartialEq)]
pub struct NodeScores {
    /// The node's number or name. It holds no white space.
    pub label: String,
    /// Each set's members, as ascending indices into the list of nodes, and its log score.
    pub parent_sets: Vec<(Vec<usize>, f64)>,
}

/// Why a file holds no local scores.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum JklProblem {
    #[error(transparent)]
    Read(#[from] ReadProblem),
    #[error("line {line}: expected {expected}, but found {found:?}")]
    Syntax { line: usize, expected: &'static str, found: String },
    #[error("it ends where {0} should be; is it cut short?")]
    Truncated(&'static str),
    #[error("line {line}: among the nodes, {name}")]
    UnknownParent { line: usize, name: UnknownName },
}

/// Reads local scores. Where the labels are the numbers from 0, node `i` is the one labelled `i`;
/// otherwise the nodes are in file order.
pub fn read(path: &Path) -> Result<Vec<NodeScores>, FileError<JklProblem>> {
    let nodes = file::read_text(path).map_err(Into::into).and_then(|text| parse(&text));
    nodes.map_err(FileError::at(path))
}

/// Writes local scores with every digit. Gibby needs the labels to be the numbers from 0.
pub fn write(nodes: &[NodeScores], out: impl Write) -> io::Result<()> {
    let invalid = |message: String| io::Error::new(io::ErrorKind::InvalidInput, message);
    let label = |node: usize| match nodes.get(node).map(|node| &node.label) {
        Some(label) if !label.is_empty() && !label.contains(char::is_whitespace) => Ok(label),
        Some(label) => Err(invalid(format!("a .jkl label must be one word, unlike {label:?}"))),
        None => Err(invalid(format!("parent {node} is not a node"))),
    };
    let mut out = io::BufWriter::new(out);
    writeln!(out, "{}", nodes.len())?;
    for (node, scores) in nodes.iter().enumerate() {
        writeln!(out, "{} {}", label(node)?, scores.parent_sets.len())?;
        for (parents, score) in &scores.parent_sets {
            write!(out, "{score:?} {}", parents.len())?;
            parents.iter().try_for_each(|&parent| write!(out, " {}", label(parent)?))?;
            writeln!(out)?;
        }
    }
    out.flush()
}

/// A line's number and text.
type Line<'a> = (usize, &'a str);

fn syntax((line, text): Line, expected: &'static str) -> JklProblem {
    JklProblem::Syntax { line, expected, found: shorten(text) }
}

fn parse(text: &str) -> Result<Vec<NodeScores>, JklProblem> {
    const COUNT: &str = "the number of nodes";
    const NODE: &str = "a new node's label and its number of parent sets";
    let lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim));
    let mut lines = lines.filter(|(_, text)| !text.is_empty() && !text.starts_with('#'));
    let mut next = |expected| lines.next().ok_or(JklProblem::Truncated(expected));
    let first = next(COUNT)?;
    let mut blocks = Vec::new();
    for _ in 0..first.1.parse::<usize>().map_err(|_| syntax(first, COUNT))? {
        let head = next(NODE)?;
        let (label, sets) =
            head.1.split_once(char::is_whitespace).ok_or_else(|| syntax(head, NODE))?;
        let sets: usize = sets.trim().parse().map_err(|_| syntax(head, NODE))?;
        let sets: Vec<_> = (0..sets).map(|_| next("a parent set")).collect::<Result<_, _>>()?;
        blocks.push((label, head, sets));
    }
    if let Some(line) = lines.next() {
        return Err(syntax(line, "the end of the file"));
    }
    if blocks.iter().all(|block| block.0.parse().is_ok_and(|node: usize| node < blocks.len())) {
        blocks.sort_by_key(|block| block.0.parse::<usize>().ok());
    }
    let labels = Index::new(blocks.iter().map(|block| block.0));
    let mut nodes = Vec::new();
    for (node, (label, head, sets)) in blocks.iter().enumerate() {
        if labels.get(label) != Some(node) {
            return Err(syntax(*head, NODE));
        }
        let parent_sets = sets.iter().map(|&line| parse_set(line, node, &labels));
        let parent_sets = parent_sets.collect::<Result<_, _>>()?;
        nodes.push(NodeScores { label: (*label).into(), parent_sets });
    }
    Ok(nodes)
}

fn parse_set(line: Line, node: usize, labels: &Index) -> Result<(Vec<usize>, f64), JklProblem> {
    let malformed = || syntax(line, "a log score, a count, and that many different other nodes");
    let mut words = line.1.split_whitespace();
    let score = words.next().and_then(|word| word.parse().ok());
    let score = score.filter(|&score| score < f64::INFINITY).ok_or_else(malformed)?;
    let size: usize = words.next().and_then(|word| word.parse().ok()).ok_or_else(malformed)?;
    let parents: Result<Vec<_>, _> = words.map(|word| labels.position(word)).collect();
    let mut parents = parents.map_err(|name| JklProblem::UnknownParent { line: line.0, name })?;
    parents.sort_unstable();
    let valid =
        parents.len() == size && parents.is_sorted_by(|a, b| a < b) && !parents.contains(&node);
    valid.then_some((parents, score)).ok_or_else(malformed)
}
