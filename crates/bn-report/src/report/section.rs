//! A titled run of prose, figures and tables.

use maud::{Markup, PreEscaped, Render, html};

use super::cell_values::CellValues;
use super::table::Table;
use crate::figure::Figure;

/// One part of a [`Page`](super::Page). Its content appears in the order that it is added.
#[derive(Clone, Debug)]
pub struct Section {
    pub(super) title: String,
    blocks: Vec<Markup>,
}

impl Section {
    /// An empty section.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), blocks: Vec::new() }
    }

    /// Adds a subheading.
    pub fn heading(self, text: &str) -> Self {
        self.block(html! { h3 { (text) } })
    }

    /// Adds a paragraph.
    pub fn prose(self, text: &str) -> Self {
        self.block(html! { p { (text) } })
    }

    /// Adds a bulleted list.
    pub fn list(self, items: &[impl AsRef<str>]) -> Self {
        self.block(html! { ul { @for item in items { li { (item.as_ref()) } } } })
    }

    /// Adds preformatted text, such as a config.
    pub fn code(self, text: &str) -> Self {
        self.block(html! { pre { code { (text) } } })
    }

    /// Adds a table.
    pub fn table(self, table: Table) -> Self {
        self.block(table.render())
    }

    /// Adds a figure that the reader can save as SVG, and zoom if it is scaled down.
    pub fn figure(self, figure: &Figure, caption: &str) -> Self {
        self.figure_with(figure, caption, &html! {}, &html! {})
    }

    /// Adds a network, with a slider that hides weak links and a search for a variable.
    pub(super) fn network(self, figure: &Figure, caption: &str, least: f64, start: f64) -> Self {
        let controls = html! {
            label {
                "Probability ≥"
                input.threshold type="range" min=(least) max="1" step="0.01" value=(start) autocomplete="off";
                output.count {}
            }
            input.find type="search" placeholder="Find a variable" aria-label="Find a variable" autocomplete="off";
            label { input.alone type="checkbox" autocomplete="off"; "Only its neighbours" }
        };
        let hint = "Point at a link or tap it for its probability. Pick a variable to see its \
                    neighbours. Tab, the arrow keys and Enter do the same.";
        self.figure_with(figure, caption, &controls, &html! { output.readout { (hint) } })
    }

    /// Adds the heat map of `matrix`, whose cells tell their numbers.
    pub(super) fn heat_map(self, figure: &Figure, caption: &str, matrix: &[f64]) -> Self {
        let CellValues { least, encoded } = CellValues::new(matrix);
        let readout = html! {
            output.readout data-least=(least) data-values=(encoded) {
                "Point at a cell or tap it for its probability."
            }
        };
        self.figure_with(figure, caption, &html! {}, &readout)
    }

    pub(super) fn id(&self) -> String {
        self.title.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "-")
    }

    fn figure_with(
        self,
        figure: &Figure,
        caption: &str,
        controls: &Markup,
        readout: &Markup,
    ) -> Self {
        self.block(html! {
            figure.shrunk[figure.is_shrunk()] {
                div.controls {
                    (controls)
                    label { "Zoom" input.zoom type="range" min="0" max="5" step="0.1" value="0" autocomplete="off"; }
                    button.save type="button" { "Save SVG" }
                    span.more { "Scroll within the figure for the rest." }
                }
                div.canvas.tall[figure.is_tall()] { (PreEscaped(figure.svg())) }
                (readout)
                figcaption { (caption) }
            }
        })
    }

    fn block(mut self, block: Markup) -> Self {
        self.blocks.push(block);
        self
    }
}

impl Render for Section {
    fn render(&self) -> Markup {
        html! { section id=(self.id()) { h2 { (self.title) } @for block in &self.blocks { (block) } } }
    }
}
