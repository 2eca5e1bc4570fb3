//! Figures, pages and exports, through their public interface.

mod exports;
mod figures;
mod page;

/// Names that mean something to HTML, XML, DOT, CSV or a spreadsheet.
const AWKWARD: [&str; 10] =
    ["<script>", "a\"b", "=1+1", "</script>", "back\\", "R&D", "&amp;", "PKCα βγ", "x,y", "]]>"];

fn owned(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

fn numbered(count: usize) -> Vec<String> {
    (0..count).map(|index| format!("V{index}")).collect()
}

/// A matrix in which each variable is the parent of the next with probability 0.75.
fn chain(count: usize) -> Vec<f64> {
    (0..count * count).map(|index| if index % (count + 1) == 1 { 0.75 } else { 0.0 }).collect()
}

/// The content of every element of one kind. Fails unless `xml` is well formed.
fn texts(xml: &str, tag: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(xml).expect("well-formed XML");
    let elements = document.descendants().filter(|node| node.has_tag_name(tag));
    elements.filter_map(|node| Some(node.text()?.to_owned())).collect()
}
