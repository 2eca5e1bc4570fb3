//! The checks on shuffled and on resampled tables.

use super::data::{FragileEdge, RunReport, Shuffled};
use super::rows::{ends, with_list};
use crate::report::section::Section;
use crate::report::table::{Cell, Table};

impl RunReport<'_> {
    pub(super) fn reliability_section(&self) -> Option<Section> {
        let (shuffled, fragile) = (self.reliability.shuffled, &self.reliability.fragile);
        if shuffled.is_none() && fragile.is_none() {
            return None;
        }
        let mut section = Section::new("Noise and stability");
        if let Some(shuffled) = shuffled {
            section = self.with_noise(section, shuffled);
        }
        if let Some(fragile) = fragile {
            section = self.with_fragile(section, fragile);
        }
        Some(section)
    }

    fn with_noise(&self, section: Section, shuffled: Shuffled) -> Section {
        let row = |name: String, edges, links| {
            [name.into(), Cell::Number(edges, 1), Cell::Number(links, 1)]
        };
        let (edges, links) = (self.edges.probability.iter().sum(), self.consensus().links.len());
        let noise = format!("Shuffled, mean of {}", shuffled.tables);
        let table = Table::new(["Table", "Expected edges", "Links from 0.5"])
            .row(row("As given".into(), edges, links as f64))
            .row(row(noise, shuffled.expected_edges, shuffled.links));
        let meaning = "The same analysis, with each column shuffled so that no variable depends on \
                       another. Whatever it finds there comes from chance, the score or the beliefs.";
        section.heading("What noise alone gives").prose(meaning).table(table)
    }

    fn with_fragile(&self, section: Section, fragile: &[FragileEdge]) -> Section {
        let row = |found: &FragileEdge| {
            let cells = vec![
                if found.direction_only { "The direction" } else { "The link" }.into(),
                Cell::Probability(found.probability),
                Cell::Probability(found.stable),
            ];
            [ends(&self.edges, found.edge), cells].concat()
        };
        let section = section.heading("Sure findings that do not hold up on parts of the table");
        let meaning = "These are nearly certain on the whole table, but much less so on random parts \
                       of it. They rest on a few rows, or on barely enough of them.";
        let header = ["From", "To", "What fails", "Whole table", "Random parts"];
        with_list(section, meaning, &header, fragile.iter().map(row))
    }
}
