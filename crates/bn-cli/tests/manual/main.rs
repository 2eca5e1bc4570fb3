//! The manual is true: its commands run, its configs build and its links lead somewhere.
//! docs/architecture.md says what each kind of code block must do.

mod page;
mod reader;

use std::fs;
use std::path::{Path, PathBuf};

use page::Page;
use rayon::prelude::*;
use reader::Reader;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

fn entries(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().path())
}

fn pages() -> Vec<Page> {
    let folders = [".", "docs", "examples"].map(PathBuf::from).into_iter().chain(entries("crates"));
    let paths = folders.flat_map(entries).filter(|path| path.extension() == Some("md".as_ref()));
    paths.map(|path| Page::read(&path)).collect()
}

#[test]
fn commands_run_and_configs_build() {
    pages().par_iter().for_each(|page| {
        let mut reader = Reader::new();
        for block in &page.blocks {
            if let Err(problem) = reader.follow(block) {
                panic!("{}:{}: {problem}", page.path.display(), block.line);
            }
        }
    });
}

#[test]
fn relative_links_resolve() {
    for page in pages() {
        for (path, anchor) in page.local_links() {
            let place = format!("{} links to {}", page.path.display(), path.display());
            assert!(path.exists(), "{place}, which does not exist");
            if let Some(anchor) = anchor {
                let anchors = Page::read(&path).anchors;
                assert!(anchors.iter().any(|known| known == anchor), "{place}, with no #{anchor}");
            }
        }
    }
}

#[test]
fn rust_blocks_quote_a_linked_source_file() {
    let bare = |code: &str| String::from_iter(code.replace("//!", "").split_whitespace());
    for page in pages() {
        let paths = page.local_links().map(|(path, _)| path);
        let sources = paths.filter(|path| path.extension() == Some("rs".as_ref()));
        let sources = Vec::from_iter(sources.map(|path| bare(&fs::read_to_string(path).unwrap())));
        for block in page.blocks.iter().filter(|block| block.fence == "rust") {
            let quoted = sources.iter().any(|source| source.contains(&bare(&block.text)));
            assert!(quoted, "{}:{}: no linked file has this code", page.path.display(), block.line);
        }
    }
}

#[test]
fn the_example_finds_its_cascade_and_is_stamped() {
    let reader = Reader::new();
    reader.run("bn infer --config examples/egfr.toml").unwrap();
    let answer = reader.run("bn query bn-run 'RAF -> MEK' --json").unwrap();
    let answer: serde_json::Value = serde_json::from_str(&answer).unwrap();
    assert!(answer["probability"].as_f64().unwrap() > 0.9);
    let figure = fs::read_to_string(reader.path("bn-run/network.svg")).unwrap();
    assert!(figure.contains("Simulated data") && figure.contains("receptor"));
}
