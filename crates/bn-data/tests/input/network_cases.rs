//! Networks that have been misread, each standing for its kind. The files are in `cases/priors`.

use std::path::{Path, PathBuf};

use bn_data::{
    GraphFile, InputCells, InputColumn, NameMap, Network, NetworkFileError, network_from_columns,
    read_bif, read_network,
};
use bn_score::simulate::Model;

use crate::networks::edges;
use crate::{file, mentions};

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/input/cases/priors").join(name)
}

fn variables() -> [String; 7] {
    ["A", "B", "C", "D", "E", "F", "HLA-A,B"].map(String::from)
}

/// The edges, or the message.
fn shown(network: Result<Network, NetworkFileError>) -> String {
    let matched = network.and_then(|network| network.matched(&variables(), &NameMap::new()));
    matched.map_or_else(|error| error.to_string(), |matched| edges(&matched))
}

fn case(name: &str, config: &str) -> String {
    shown(read_network(&path(name), &toml::from_str(config).unwrap()))
}

#[test]
fn documented_formats_need_no_settings() {
    for (name, expected) in [
        ("zero-rows.tsv", "A>B 1, C>D 1"),
        ("probabilities.csv", "A>B 0.9, C>D 0.01"),
        ("scores.eda", "A>B 0.95, C>D 0.001"),
        ("boot-strength.csv", "A>B 1"),
        ("substrate-first.csv", "A>B 1, C>D 1"),
        ("and.sif", "A>B 1, A>D 1, C>D 1"),
        ("omni.tsv", "A>B 1, C>E 1, D>E 1"),
        ("tab-and-space.sif", "A>B 1, A>D 1, C>D 1"),
        ("tabs.sif", "A>B 1, A>C 1, D>E 1"),
        ("comma.sif", "A>B 1, A>D 1, B>E 1, B>F 1, C>D 1, F>HLA-A,B 1"),
        ("r-subset.txt", "A>D 1, C>D 1"),
        ("logical-matrix.csv", "A>B 1"),
        ("na-diagonal.csv", "A>B 1"),
    ] {
        assert_eq!(case(name, ""), expected, "{name}");
    }
    assert_eq!(GraphFile::read(&path("lone.sif")).unwrap().names, ["A", "B", "C", "F"]);
    assert_eq!(GraphFile::read(&path("and.sif")).unwrap().names, ["A", "C", "D", "B"]);
}

#[test]
fn other_numbers_are_refused_until_their_meaning_is_given() {
    for (name, config, expected) in [
        ("collectri.csv", "numbers = 'sign'", "A>B 1, C>D 1"),
        ("collectri.csv", "weight = 'weight'", "A>B 1, C>D -1"),
        ("arc-strength.csv", "scale = [0, -200]", "A>B 0.504, A>D 0.94"),
        ("p-values.csv", "numbers = 'p-value'", "A>B 1, C>D 0.481"),
        ("score-10.csv", "scale = [0, 10]", "A>B 0.3, C>D 1"),
        ("score-10.5.csv", "scale = [0, 10]", "A>B 0.3, C>D 1"),
        ("score-10.5.csv", "numbers = 'ignore'", "A>B 1, C>D 1"),
        ("unknown-is-minus-one.csv", "numbers = 'gcastle'", "A>B 1, A>D -1"),
    ] {
        mentions(case(name, ""), &format!("`file = {{ path = {name:?}, numbers = "));
        assert_eq!(case(name, config), expected, "{name}");
    }
    mentions(case("p-values.csv", "weight = 'padj'"), "numbers = \"p-value\"");
    mentions(case("score-10.csv", "numbers = 'probability'"), "line 2: 3 is not from 0 to 1");
    mentions(case("score-10.csv", "numbers = 'score'"), "need `scale");
    mentions(case("and.sif", "numbers = 'p-value'"), "no column holds numbers");
}

#[test]
fn a_header_of_unknown_words_is_not_an_edge() {
    let list = file(".csv", "Ziel,Quelle\nB,A\nD,C\n");
    let read = |config| shown(read_network(list.path(), &toml::from_str(config).unwrap()));
    mentions(read(""), "line 1: cannot tell which columns");
    assert_eq!(read("from = 'Quelle'\nto = 'Ziel'"), "A>B 1, C>D 1");
}

#[test]
fn tetrad_graphs_are_read() {
    for mark in [";", ","] {
        let text = format!(
            "Graph Nodes:\n{}\n\nGraph Edges:\n1. A --> B dd nl\n2. C --- D\n3. A <-> D\n4. E o-> B\n\n\
             Graph Attributes:\nScore: -12.5\n",
            ["A", "B", "C", "D", "E", "F"].join(mark)
        );
        let file = file(".txt", text);
        assert_eq!(
            shown(read_network(file.path(), &Default::default())),
            "A>B 1, C>D 1, D>C 1, E>B 1"
        );
        assert_eq!(GraphFile::among(file.path(), &variables()).unwrap().absent, ["HLA-A,B"]);
    }
}

#[test]
fn a_name_map_comes_from_a_file() {
    let network = file(".csv", "from,to\nMAP2K1,MAPK3\nAKT1,MAPK1\n");
    let network = read_network(network.path(), &Default::default()).unwrap();
    let map = file(".csv", "slide,antibody,gene\n1,A,MAP2K1\n2,B,MAPK1 MAPK3\n3,unmeasured,AKT1\n");
    let map = network.read_name_map(map.path(), &variables()).unwrap();
    assert_eq!(edges(&network.matched(&variables(), &map).unwrap()), "A>B 1");
    let useless = file(".csv", "x,y\nu,v\n");
    mentions(
        network.read_name_map(useless.path(), &variables()).unwrap_err(),
        "no line holds both",
    );
}

#[test]
fn a_network_in_memory_is_read_as_its_file() {
    let columns = [
        InputColumn::new("from", InputCells::Text(vec![Some("A"), Some("C")])),
        InputColumn::new("to", InputCells::Text(vec![Some("B"), Some("D")])),
        InputColumn::new("prob", InputCells::Numbers(vec![0.9, 0.01])),
    ];
    let network = network_from_columns("frame", &columns, &Default::default());
    assert_eq!(shown(network), case("probabilities.csv", ""));
    mentions(shown(network_from_columns("frame", &[], &Default::default())), "it is empty");
}

#[test]
fn bif_levels_are_read_as_bnlearn_writes_them() {
    let child = "variable B { type discrete [ 2 ] { no, yes }; }
        probability ( B | A ) { (very low) 0.25, 0.75; (high) 1.0, 0.0; }";
    let spaced = file(".bif", std::fs::read_to_string(path("spaced-level.bif")).unwrap() + child);
    for (path, levels) in
        [(spaced.path(), ["very low", "high"]), (&path("interval-level.bif"), ["[0_1]", "_1_2]"])]
    {
        let Model::Tables(tables) = read_bif(path).unwrap().model else { panic!("not tables") };
        assert_eq!(tables[0].levels, levels);
    }
}
