//! Tables that the reader can sort and search.

use maud::{Markup, Render, html};

/// What a table shows in one place.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// Text, aligned left.
    Text(String),
    /// Text that the reader should not miss.
    Warning(String),
    /// A number and its count of decimals, aligned right. NaN shows as a dash.
    Number(f64, usize),
    /// A probability, over a bar of its length. A tiny one is written with an exponent.
    Probability(f64),
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::Number(count as f64, 0)
    }
}

impl Cell {
    fn is_numeric(&self) -> bool {
        !matches!(self, Self::Text(_) | Self::Warning(_))
    }
}

impl Render for Cell {
    fn render(&self) -> Markup {
        match *self {
            Self::Text(ref text) => html! { td { (text) } },
            Self::Warning(ref text) => html! { td.warning { (text) } },
            Self::Number(value, _) | Self::Probability(value) if value.is_nan() => {
                html! { td.number { "–" } }
            }
            Self::Number(value, decimals) => {
                let text = format!("{value:.decimals$}");
                let is_zero = text.bytes().all(|byte| b"-0.".contains(&byte));
                html! { td.number { (if is_zero { text.trim_start_matches('-') } else { &text }) } }
            }
            Self::Probability(value) => html! {
                td.number.bar style={ "--p:" ((value * 100.0).round() as u8) "%" } {
                    @if value > 0.0 && value < 1e-3 { (format!("{value:.1e}")) } @else { (format!("{value:.3}")) }
                }
            },
        }
    }
}

/// Rows under a header. A click on a column's name sorts by it.
#[derive(Clone, Debug, Default)]
pub struct Table {
    header: Vec<String>,
    rows: Vec<Vec<Cell>>,
    searchable: bool,
}

impl Table {
    /// A table with these column names and no rows.
    pub fn new(header: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { header: header.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Adds a row.
    pub fn row(self, cells: impl IntoIterator<Item = Cell>) -> Self {
        self.rows([cells])
    }

    /// Adds several rows.
    pub fn rows(mut self, rows: impl IntoIterator<Item = impl IntoIterator<Item = Cell>>) -> Self {
        self.rows.extend(rows.into_iter().map(|cells| cells.into_iter().collect()));
        self
    }

    /// Adds a box that finds rows by the names in their first two columns: `A`, or `A -> B`.
    pub fn searchable(self) -> Self {
        Self { searchable: true, ..self }
    }
}

impl Render for Table {
    fn render(&self) -> Markup {
        let numeric = |column: usize| {
            self.rows.first().and_then(|row| row.get(column)).is_some_and(Cell::is_numeric)
        };
        html! {
            div.table {
                @if self.searchable {
                    div.controls {
                        input type="search" placeholder="A name, or A -> B" aria-label="Search by name" autocomplete="off";
                        output {}
                    }
                }
                div.rows tabindex="0" {
                    table {
                        thead { tr {
                            @for (column, name) in self.header.iter().enumerate() {
                                th.number[numeric(column)] scope="col" { button type="button" { (name) } }
                            }
                        } }
                        tbody { @for row in &self.rows { tr { @for cell in row { (cell) } } } }
                    }
                }
            }
        }
    }
}
