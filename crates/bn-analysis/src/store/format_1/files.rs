//! Format 1 kept no ledger, so its derived files are known by their names and first bytes.

const SVG: &str = "fill=\"#1f2933\" font-size=\"12\" font-family=\"Helvetica, Arial, 'Liberation";
const DOT: &str = "digraph network {\n  node [shape=box, style=\"rounded,filled\"";
const GRAPHML: &str = "<key id=\"probability\" for=\"edge\"";

/// Whether format 1 wrote a file of this name, whose first 512 bytes are `start`.
pub fn wrote(name: &str, start: &str) -> bool {
    let sweep = name.strip_prefix("sweep-").and_then(|rest| rest.strip_suffix(".svg"));
    let mark = match name {
        "summary.json" => "{\n  \"format_version\": ",
        "config.toml" => "\nskip_lines = [",
        "edges.csv" => "from,to,probability,mcse,adjacent,compelled",
        "queries.csv" => "name,expression,probability,mcse\n",
        "report.html" => "content=\"default-src 'none'; style-src 'unsafe-inline'; script-src",
        "matrix.csv" => "from,",
        "graphs.csv" => "rank,probability,log_score,from,to\n",
        "traces.csv" => "chain,draw,log_score,edges\n",
        // A gzip header with no name and no time.
        "draws.csv.gz" => "\u{8}\0\0\0\0\0",
        "beliefs.csv" => "name,strength,log_bayes_factor,mcse,prior_concordance,",
        "belief-edges.csv" => "from,to,finding,belief,prior,probability,without_beliefs\n",
        "sweep.csv" => "belief,strength,kind,name,value,mcse\n",
        "shuffled.csv" => "shuffle,expected_edges,links\n",
        "comparison.csv" => "true_edges,roc_area,average_precision,",
        "roc.csv" => "threshold,true_positives,false_positives,false_positive_rate,",
        "consensus.dot" | "best-graph.dot" => DOT,
        "consensus.graphml" | "best-graph.graphml" => GRAPHML,
        "network.svg" | "heat-map.svg" | "best-graph.svg" | "traces.svg" | "roc.svg" => SVG,
        _ if sweep.is_some_and(|number| number.parse::<usize>().is_ok()) => SVG,
        _ => return false,
    };
    start.contains(mark)
}
