use bn_report::export::EdgeEstimates;
use bn_report::report::{
    BeliefCheck, BeliefResult, Estimate, ProbableGraph, QueryResult, RunReport, Sweep, Trace,
    Verdict,
};

use crate::{AWKWARD, chain, numbered, owned, texts};

fn bare<'a>(names: &'a [String], matrix: &'a [f64]) -> RunReport<'a> {
    let edges = EdgeEstimates { names, probability: matrix, mcse: matrix, ..Default::default() };
    RunReport { edges, ..RunReport::default() }
}

fn headings(html: &str) -> Vec<&str> {
    html.split("<h2>").skip(1).map(|rest| rest.split_once("</h2>").unwrap().0).collect()
}

#[test]
fn an_exact_run_shows_only_what_it_has() {
    let html = bare(&numbered(3), &chain(3)).html();
    assert!(html.contains("<strong>Exact.</strong>"));
    assert_eq!(headings(&html), ["Network", "Heat map", "Edges"]);
}

#[test]
fn text_stays_text_throughout_a_full_report() {
    let markup = || String::from("</script><img src=x>");
    let (names, matrix) = (owned(&AWKWARD), chain(AWKWARD.len()));
    let classes = vec![Some(markup()); names.len()];
    let report = RunReport {
        title: markup(),
        subtitle: markup(),
        stamp: Some(markup()),
        verdict: Verdict::Unfinished { reason: markup(), doubtful: vec![(0, 3)] },
        warnings: vec![markup()],
        classes: &classes,
        queries: vec![QueryResult { name: markup(), expression: markup(), ..Default::default() }],
        graphs: vec![
            ProbableGraph::default(),
            ProbableGraph { edges: vec![(0, 3)], ..Default::default() },
        ],
        beliefs: BeliefCheck {
            beliefs: vec![BeliefResult { name: markup(), ..Default::default() }],
            overruled: Some(vec![(0, 3)]),
            sweeps: vec![Sweep {
                belief: markup(),
                curves: vec![(markup(), vec![])],
                ..Default::default()
            }],
            ..BeliefCheck::default()
        },
        traces: vec![Trace { name: markup(), ..Default::default() }],
        input: vec![markup()],
        config: markup(),
        ..bare(&names, &matrix)
    };
    let html = report.html();
    assert_eq!(headings(&html).len(), 10);
    assert_eq!(["<script", "</script", "<img"].map(|tag| html.matches(tag).count()), [1, 1, 0]);
    for cell in ["&lt;script&gt;", "a&quot;b", "=1+1", "back\\", "R&amp;D", "&amp;amp;", "PKCα βγ"]
    {
        assert!(html.contains(&format!("<td>{cell}</td>")), "{cell}");
    }
    let figures = report.figures();
    assert_eq!(figures.len(), 5);
    for (_, figure) in figures {
        assert!(texts(&figure.svg(), "text").contains(&format!("{} · Unfinished run", markup())));
    }
}

#[test]
fn graphs_are_told_by_their_difference_from_the_best() {
    let graph = |edges: &[_]| ProbableGraph { edges: edges.to_vec(), ..Default::default() };
    let graphs = vec![graph(&[(0, 1), (1, 2)]), graph(&[(1, 0), (0, 2)])];
    let html = RunReport { graphs, ..bare(&numbered(3), &chain(3)) }.html();
    assert!(html.contains("<td>reverses V0 → V1; adds V0 → V2; drops V1 → V2</td>"));
}

#[test]
fn a_bayes_factor_is_read_beyond_its_error() {
    for (value, mcse, reading) in [
        (3.1, 0.0, "Strongly supported"),
        (3.1, 0.5, "Supported"),
        (3.1, 2.0, "Inconclusive"),
        (0.1, 9.0, "Inconclusive"),
        (-1.2, 0.0, "Contradicted"),
        (-9.0, 1.0, "Strongly contradicted"),
    ] {
        let belief =
            BeliefResult { log_bayes_factor: Estimate { value, mcse }, ..Default::default() };
        let beliefs = BeliefCheck { beliefs: vec![belief], ..Default::default() };
        let html = RunReport { beliefs, ..bare(&numbered(2), &chain(2)) }.html();
        assert!(html.contains(&format!("<td>{reading}</td>")), "{value} ± {mcse}");
    }
}
