//! What an experiment writes: a page, each figure as SVG, and each set of numbers as CSV.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use bn_report::export::CsvWriter;
use bn_report::figure::Figure;
use bn_report::report::{Cell, Page, Section, Table, Tone};

const SIMULATED: &str = "Simulated data";

/// A row of a [`Sheet`], from anything that converts to cells.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$(bn_report::report::Cell::from($cell)),*] };
}
pub(super) use row;

/// Rows under a header, for the page and for CSV.
pub struct Sheet {
    header: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

impl Sheet {
    pub fn new(
        header: impl IntoIterator<Item = impl Into<String>>,
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> Self {
        let header = header.into_iter().map(Into::into).collect();
        Self { header, rows: rows.into_iter().collect() }
    }

    /// Numbers keep all their digits. A last column says where the data came from.
    fn csv(&self, origin: &str) -> std::io::Result<Vec<u8>> {
        let field = |cell: &Cell| match cell {
            Cell::Text(text) | Cell::Warning(text) => text.clone(),
            Cell::Number(value, _) | Cell::Probability(value) if value.is_nan() => String::new(),
            Cell::Number(value, _) | Cell::Probability(value) => value.to_string(),
        };
        let mut bytes = Vec::new();
        let mut csv = CsvWriter::new(&mut bytes);
        csv.row(self.header.iter().map(String::as_str).chain(["Data"]))?;
        for row in &self.rows {
            csv.row(row.iter().map(field).chain([origin.to_owned()]))?;
        }
        csv.finish()?;
        Ok(bytes)
    }
}

/// An experiment's results, held until all are there so that a failure overwrites nothing.
pub struct Report {
    simulated: bool,
    sections: Vec<Section>,
    figures: Vec<(&'static str, Figure)>,
    sheets: Vec<(&'static str, Sheet)>,
}

impl Report {
    pub fn new(simulated: bool) -> Self {
        Self { simulated, sections: Vec::new(), figures: Vec::new(), sheets: Vec::new() }
    }

    /// Starts a section with a paragraph.
    pub fn section(&mut self, title: &str, prose: &str) {
        self.sections.push(Section::new(title).prose(prose));
    }

    /// Shows a table, and saves it as `name.csv`.
    pub fn table(&mut self, name: &'static str, heading: &str, sheet: Sheet) {
        let table = Table::new(&sheet.header).rows(sheet.rows.clone());
        self.extend(|section| section.heading(heading).table(table));
        self.numbers(name, sheet);
    }

    /// Shows a figure, and saves it as `name.svg` with its numbers as `name.csv`.
    pub fn figure(&mut self, name: &'static str, figure: Figure, caption: &str, numbers: Sheet) {
        let figure = if self.simulated { figure.stamp(SIMULATED) } else { figure };
        self.extend(|section| section.figure(&figure, caption));
        self.figures.push((name, figure));
        self.numbers(name, numbers);
    }

    /// Saves numbers as `name.csv` without showing them.
    pub fn numbers(&mut self, name: &'static str, sheet: Sheet) {
        self.sheets.push((name, sheet));
    }

    fn extend(&mut self, add: impl FnOnce(Section) -> Section) {
        let last = self.sections.pop().expect("a section comes first");
        self.sections.push(add(last));
    }

    /// The content of each file, by name. The page ends with the `config`.
    pub fn files(self, title: &str, config: &str) -> Result<Files> {
        let mut files = BTreeMap::new();
        for (name, figure) in &self.figures {
            files.insert(format!("{name}.svg"), figure.svg().into_bytes());
        }
        for (name, sheet) in &self.sheets {
            let origin = if self.simulated { "simulated" } else { "from file" };
            files.insert(format!("{name}.csv"), sheet.csv(origin)?);
        }
        let mut page = Page::new(title);
        if self.simulated {
            page = page.banner(Tone::Warning, SIMULATED, "No result here comes from measurements.");
        }
        let sections = self.sections.into_iter().chain([Section::new("Config").code(config)]);
        files.insert("report.html".into(), sections.fold(page, Page::section).html().into_bytes());
        Ok(Files(files))
    }
}

/// The content of each file of results, by name.
pub struct Files(pub BTreeMap<String, Vec<u8>>);

impl Files {
    pub fn write(&self, folder: &Path) -> Result<()> {
        let failure = || format!("cannot write to {}", folder.display());
        fs::create_dir_all(folder).with_context(failure)?;
        let write = |(name, content)| fs::write(folder.join::<&String>(name), content);
        self.0.iter().try_for_each(write).with_context(failure)
    }
}
