//! One HTML file that works offline.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::section::Section;

/// Lets the page run its own style and script, and fetch nothing.
const CONTENT_POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

const SCRIPT: &str = concat!(
    include_str!("script/figure.js"),
    include_str!("script/neighbourhood.js"),
    include_str!("script/network.js"),
    include_str!("script/table.js"),
    include_str!("script/start.js"),
);

/// How a banner should strike the reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// All is well.
    Good,
    /// The results need care.
    Warning,
}

/// A page of banners and sections. Every string given to it is shown as plain text.
///
/// ```
/// use bn_report::report::{Page, Section, Table, Tone};
///
/// let table = Table::new(["Prior", "True positives"]).row(["Flat".into(), 12.into()]);
/// let page = Page::new("Synthetic experiment")
///     .banner(Tone::Warning, "Simulated data", "200 rows from a noisy-OR network.")
///     .section(Section::new("Results").prose("p < 0.05").table(table));
/// assert!(page.html().contains("p &lt; 0.05"));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Page {
    title: String,
    subtitle: String,
    banners: Vec<Markup>,
    sections: Vec<Section>,
}

impl Page {
    /// An empty page.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// Sets the line under the title.
    pub fn subtitle(mut self, subtitle: impl Into<String>) -> Self {
        self.subtitle = subtitle.into();
        self
    }

    /// Adds a coloured notice above the sections.
    pub fn banner(mut self, tone: Tone, headline: &str, detail: &str) -> Self {
        self.banners.push(html! {
            p.banner.warning[tone == Tone::Warning] { strong { (headline) } " " (detail) }
        });
        self
    }

    /// Adds a warning that says what to do, with any command on a line of its own.
    pub fn call_to_act(mut self, headline: &str, advice: &str, command: Option<&str>) -> Self {
        self.banners.push(html! {
            p.banner.warning {
                strong { (headline) } " " (advice)
                @if let Some(command) = command { " " code { (command) } }
            }
        });
        self
    }

    /// Adds a section and its entry in the navigation bar. `None` adds nothing.
    pub fn section(mut self, section: impl Into<Option<Section>>) -> Self {
        self.sections.extend(section.into());
        self
    }

    /// The whole file.
    pub fn html(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(CONTENT_POLICY);
                    title { (self.title) }
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body {
                    header { h1 { (self.title) } p { (self.subtitle) } }
                    nav { @for section in &self.sections { a href={ "#" (section.id()) } { (section.title) } } }
                    main {
                        @for banner in &self.banners { (banner) }
                        @for section in &self.sections { (section) }
                    }
                    footer { "Made by bn " (env!("CARGO_PKG_VERSION")) }
                    script { (PreEscaped("\"use strict\";\n")) (PreEscaped(SCRIPT)) }
                }
            }
        };
        page.into_string()
    }
}
