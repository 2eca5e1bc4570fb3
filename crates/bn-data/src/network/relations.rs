//! The words that say how two nodes are related.

/// Relations without a direction, from Cytoscape and Pathway Commons.
const UNDIRECTED: [&str; 8] = [
    "--",
    "<->",
    "pp",
    "interacts",
    "interacts with",
    "interacts-with",
    "in-complex-with",
    "neighbor-of",
];
const REVERSED: &str = "<-";
const DIRECTED: [&str; 14] = [
    REVERSED,
    "1",
    "-1",
    "+1",
    "+",
    "-",
    "->",
    "-|",
    "pd",
    "activates",
    "inhibits",
    "activation",
    "inhibition",
    "regulates",
];

/// Whether a word says how two nodes are related.
pub(super) fn is_relation(word: &str) -> bool {
    let word = word.to_lowercase();
    UNDIRECTED.contains(&&*word) || DIRECTED.contains(&&*word) || word.starts_with("controls-")
}

pub(super) fn is_undirected(relation: &str) -> bool {
    UNDIRECTED.iter().any(|word| word.eq_ignore_ascii_case(relation))
}

/// The parent and the child of an edge as it is written.
pub(super) fn oriented<'a>(left: &'a str, relation: &str, right: &'a str) -> [&'a str; 2] {
    if relation == REVERSED { [right, left] } else { [left, right] }
}
