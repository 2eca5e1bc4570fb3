use bn_report::export::EdgeEstimates;
use bn_report::report::{
    BeliefCheck, BeliefOnlyEdge, BeliefResult, EffectResult, EffectSize, Estimate, GraphSearch,
    OverruledEdge, ProbableGraph, QueryResult, RunReport, Sweep, Trace, Verdict,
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
        verdict: Verdict::Unfinished {
            advice: markup(),
            command: Some(markup()),
            reason: markup(),
            doubtful: vec![(0, 3)],
        },
        warnings: vec![markup()],
        classes: &classes,
        queries: vec![QueryResult { name: markup(), expression: markup(), ..Default::default() }],
        graphs: vec![
            ProbableGraph::default(),
            ProbableGraph { edges: vec![(0, 3)], ..Default::default() },
        ],
        beliefs: BeliefCheck {
            beliefs: vec![BeliefResult { name: markup(), ..Default::default() }],
            overruled: Some(vec![OverruledEdge { edge: (0, 3), belief: markup(), likely: true }]),
            belief_only: Some(vec![BeliefOnlyEdge {
                belief: Some(markup()),
                ..Default::default()
            }]),
            sweeps: vec![Sweep {
                belief: markup(),
                curves: vec![(markup(), vec![])],
                ..Default::default()
            }],
        },
        adjusted_for: vec![markup()],
        effects: vec![EffectResult {
            label: markup(),
            contrast: markup(),
            units: markup(),
            ..Default::default()
        }],
        traces: vec![Trace { name: markup(), ..Default::default() }],
        input: vec![markup()],
        config: markup(),
        ..bare(&names, &matrix)
    };
    let html = report.html();
    assert_eq!(headings(&html).len(), 11);
    assert_eq!(["<script", "</script", "<img"].map(|tag| html.matches(tag).count()), [1, 1, 0]);
    for cell in ["&lt;script&gt;", "a&quot;b", "=1+1", "back\\", "R&amp;D", "&amp;amp;", "PKCα βγ"]
    {
        assert!(html.contains(&format!("<td>{cell}</td>")), "{cell}");
    }
    let figures = report.figures();
    assert_eq!(figures.len(), 6);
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

#[test]
fn only_an_exact_search_claims_the_most_probable_graph() {
    let (names, matrix) = (numbered(3), chain(3));
    for graph_search in [GraphSearch::Exact, GraphSearch::Climbed, GraphSearch::Drawn] {
        let graphs = vec![ProbableGraph::default()];
        let html = RunReport { graphs, graph_search, ..bare(&names, &matrix) }.html();
        let is_exact = graph_search == GraphSearch::Exact;
        assert_eq!(headings(&html).contains(&"Most probable graph"), is_exact);
        assert_eq!(html.contains("may exist"), !is_exact);
    }
}

#[test]
fn an_unfinished_page_leads_with_the_command_and_marks_its_doubts() {
    let verdict = Verdict::Unfinished {
        advice: "Continue with:".into(),
        command: Some("bn resume run".into()),
        reason: "R-hat is 2.".into(),
        doubtful: vec![(1, 2)],
    };
    let html = RunReport { verdict, ..bare(&numbered(3), &chain(3)) }.html();
    let (top, sections) = html.split_once("<section").unwrap();
    assert!(top.contains("<code>bn resume run</code>") && !top.contains("R-hat"));
    assert!(sections.contains("R-hat is 2.") && sections.contains("V1 → V2: 0.750 · not settled"));
    assert!(sections.contains("V0 → V1: 0.750</title>"));
    assert_eq!(sections.matches("<td class=\"warning\">yes</td>").count(), 1);
}

#[test]
fn a_time_course_has_no_column_for_either_way() {
    let (names, matrix) = (numbered(3), chain(3));
    let mut report = bare(&names, &matrix);
    assert!(report.html().contains("Adjacent"));
    report.edges.dynamic = true;
    assert!(!report.html().contains("Adjacent"));
}

#[test]
fn an_undecided_effect_shows_both_cases() {
    let (names, matrix) = (numbered(3), chain(3));
    let effect = EffectResult {
        overall: EffectSize { mean: 1.2, lower: 0.0, upper: 3.4 },
        probability_nonzero: 0.4,
        given_path: Some(EffectSize { mean: 3.0, lower: 2.5, upper: 3.5 }),
        ..Default::default()
    };
    let adjusted_for = owned(&["batch", "site"]);
    let html = RunReport { effects: vec![effect], adjusted_for, ..bare(&names, &matrix) }.html();
    for part in ["If a path exists (0.40)", "If none does (0.60)", "2.50 to 3.50", "batch, site."] {
        assert!(html.contains(part), "{part}");
    }
}
