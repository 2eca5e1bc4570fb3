//! A network for Graphviz and for Cytoscape.

use maud::{PreEscaped, html};

use crate::figure::{Network, Sign, printable};

/// The network in Graphviz's DOT language. Undecided links are dashed and have no arrowhead.
/// Where signs are in use, inhibition ends in a bar and an unclear sign in an open diamond.
pub fn dot(network: &Network) -> String {
    let id = |node: usize| quoted(&network.names[node]);
    let mut dot = String::from(
        "digraph network {\n  node [shape=box, style=\"rounded,filled\", fontname=Helvetica];\n  \
         edge [fontname=Helvetica, fontsize=10];\n",
    );
    for (node, name) in network.names.iter().enumerate() {
        // Graphviz expands entities in labels.
        let label = quoted(&name.replace('&', "&amp;"));
        let class = network.class(node).map(|class| format!(", class={}", quoted(class)));
        let (class, fill) = (class.unwrap_or_default(), network.fill(node));
        dot += &format!("  {} [label={label}, fillcolor=\"{fill}\"{class}];\n", id(node));
    }
    for link in &network.links {
        let (from, to, probability) = (id(link.from), id(link.to), link.probability);
        let width = 0.5 + 2.0 * probability;
        let ending = match link.sign {
            _ if link.undecided => ", dir=none, style=dashed",
            Some(Sign::Inhibition) => ", arrowhead=tee",
            Some(Sign::Unclear) => ", arrowhead=odiamond",
            Some(Sign::Activation) | None => "",
        };
        let mark = link.sign_mark().map(|mark| format!(" ({mark})")).unwrap_or_default();
        let interaction = link.sign.map(|sign| format!(", interaction={}", sign.name()));
        dot += &format!(
            "  {from} -> {to} [probability={probability:.6}, label=\"{probability:.2}{mark}\", \
             penwidth={width:.2}{ending}{}];\n",
            interaction.unwrap_or_default()
        );
    }
    if network.has_signs() {
        dot += "  fontname=Helvetica; fontsize=10;\n  \
                label=\"Arrowhead: activation. Bar: inhibition. Diamond: sign unclear.\";\n";
    }
    dot + "}\n"
}

fn quoted(text: &str) -> String {
    format!(
        "\"{}\"",
        printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n")
    )
}

/// The network as GraphML, with `name` and `class` on nodes, `probability` and `undecided` on edges.
/// Where signs are in use, an edge's `interaction` is `activation`, `inhibition` or `unclear`.
pub fn graphml(network: &Network) -> String {
    const KEYS: [(&str, &str, &str); 5] = [
        ("name", "node", "string"),
        ("class", "node", "string"),
        ("probability", "edge", "double"),
        ("undecided", "edge", "boolean"),
        ("interaction", "edge", "string"),
    ];
    let names: Vec<String> = network.names.iter().map(|name| printable(name)).collect();
    let document = html! {
        (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
        graphml xmlns="http://graphml.graphdrawing.org/xmlns" {
            "\n"
            @for (name, owner, kind) in KEYS {
                key id=(name) for=(owner) "attr.name"=(name) "attr.type"=(kind) {} "\n"
            }
            graph id="network" edgedefault="directed" {
                "\n"
                @for (index, name) in names.iter().enumerate() {
                    node id=(name) {
                        data key="name" { (name) }
                        @if let Some(class) = network.class(index) { data key="class" { (printable(class)) } }
                    }
                    "\n"
                }
                @for link in &network.links {
                    edge source=(names[link.from]) target=(names[link.to]) {
                        data key="probability" { (link.probability) }
                        data key="undecided" { (link.undecided) }
                        @if let Some(sign) = link.sign { data key="interaction" { (sign.name()) } }
                    }
                    "\n"
                }
            }
        }
        "\n"
    };
    document.into_string()
}
