//! Prior networks.

use bn_data::{Matched, read_network};

use crate::{file, mentions};

pub fn matched(suffix: &str, content: impl AsRef<[u8]>, name_map: &str) -> Result<Matched, String> {
    let variables = ["RAF", "MEK", "ERK1", "ERK2"].map(String::from);
    read_network(file(suffix, content).path(), &Default::default())
        .and_then(|network| network.matched(&variables, &toml::from_str(name_map).unwrap()))
        .map_err(|error| error.to_string())
}

pub fn edges(matched: &Matched) -> String {
    let rounded = |weight: f64| (weight * 1e3).round() / 1e3;
    let edges = matched.edges.iter().map(|e| format!("{}>{} {}", e.from, e.to, rounded(e.weight)));
    edges.collect::<Vec<_>>().join(", ")
}

#[test]
fn each_format_gives_its_edges() {
    let chain = "RAF>MEK 1, MEK>ERK1 1";
    let cases = [
        (".csv", "RAF,MEK\nMEK,ERK1\n", chain),
        (".csv", "My network\n\nto,from\nMEK,RAF\nERK1,MEK\n", chain),
        (".tsv", "RAF\tMEK\t1\nMEK\tERK1\t-1\n", chain),
        (".tsv", "source\tinteraction\ttarget\nRAF\t1\tMEK\nMEK\t-1\tERK1\n", chain),
        (".txt", "raf 1 mek\nmek -1 erk1\n", chain),
        (".sif", "RAF binds MEK JNK\nlonely\nMEK pd ERK1\n", chain),
        (".csv", "RAF,MEK,ERK1\n0,1,0\n0,0,1\n0,0,0\n", chain),
        (".csv", "Substrate,Kinase,pmid\nMEK,RAF,123\nERK1,MEK,456\n", chain),
        (".csv", "Target gene,Transcription factor\nMEK,RAF\nERK1,MEK\n", chain),
        (".sif", "MEK <- RAF\nMEK -> ERK1\n", chain),
        (".sif", "RAF -- MEK\n", "RAF>MEK 1, MEK>RAF 1"),
        (".csv", "from,to\nMEK,MEK\n", "MEK>MEK 1"),
        (".sif", "RAF\tpp\tMEK\n", "RAF>MEK 1, MEK>RAF 1"),
        (".tsv", "#node1\tnode2\tcombined_score\nRAF\tMEK\t0.9\n", "RAF>MEK 0.9, MEK>RAF 0.9"),
        (".txt", "protein1 protein2 combined_score\nRAF MEK 900\n", "RAF>MEK 0.9, MEK>RAF 0.9"),
        (
            ".csv",
            "source,target,source_genesymbol,target_genesymbol,is_directed\nP1,P2,RAF,MEK,0\n",
            "RAF>MEK 1, MEK>RAF 1",
        ),
    ];
    for (suffix, content, expected) in cases {
        assert_eq!(
            matched(suffix, content, "").map(|found| edges(&found)).as_deref(),
            Ok(expected),
            "{content}"
        );
    }
}

#[test]
fn declared_weights_are_taken_as_they_are() {
    for content in [
        ",RAF,MEK,ERK1\nMEK,0,0,-1\nRAF,0,25.5,0\nERK1,0,0,0\n",
        "RAF MEK ERK1\nRAF 0 25.5 0\nMEK 0 0 -1\nERK1 0 0 0\n",
        "a;b;w\nRAF;MEK;25,5\nMEK;ERK1;-1\n",
        "RAF,MEK,25.5\nMEK,ERK1,-1\nRAF,MEK,1\n",
    ] {
        mentions(matched(".csv", content, "").unwrap_err(), "from -1.0 to 25.5");
        let settings = toml::from_str("numbers = 'weight'").unwrap();
        let network = read_network(file(".csv", content).path(), &settings).unwrap();
        let found = network.matched(&["RAF", "MEK", "ERK1"].map(String::from), &Default::default());
        assert_eq!(edges(&found.unwrap()), "RAF>MEK 25.5, MEK>ERK1 -1", "{content}");
    }
}

#[test]
fn a_name_can_stand_for_several_variables() {
    let content = "from,to\nMAP2K1,MAPK\nMAPK,JUN\n";
    let found = matched(".csv", content, "MAP2K1 = ['MEK']\nMAPK = ['ERK*']").unwrap();
    assert_eq!(edges(&found), "MEK>ERK1 1, MEK>ERK2 1");
    mentions(&found, "1 of 2 edges matched, giving 2 ordered pairs, such as \"MEK\" -> \"ERK1\"");
    mentions(found, "not in the file: \"RAF\"");
    mentions(matched(".csv", content, "").unwrap_err(), "none of its 2 edges");
    mentions(matched(".csv", content, "MAPK = ['MEKK']").unwrap_err(), "did you mean \"MEK\"");
}

#[test]
fn faults_are_placed() {
    for (content, message) in [
        ("from,to,weight\nRAF,MEK,high\n", "line 2, column 3"),
        ("from,to,prob\nRAF,MEK,0.5\nMEK,ERK1,NA\n", "line 3, column 3"),
        (",RAF,MEK\nRAF,0,1\nMEK,0,l\n", "line 3, column 3"),
        ("RAF,MEK,ERK1\n0,1,0\n0,0,1\n", "square matrix"),
        ("RAF,MEK,ERK1\nMEK,ERK1,RAF\n", "set `from` and `to`"),
    ] {
        mentions(matched(".csv", content, "").unwrap_err(), message);
    }
}
