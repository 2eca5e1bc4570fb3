//! A frame's columns, copied out of Python so that they can be read without its lock.

use bn_data::{InputCells, InputColumn};
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;

/// The columns of a table.
pub struct Columns(Vec<(String, Cells)>);

enum Cells {
    Numbers(Vec<f64>),
    Coded { kind: String, texts: Vec<String>, codes: Vec<i32> },
}

/// A `Column` of `_columns.py`.
#[derive(FromPyObject)]
struct Column<'py> {
    name: String,
    kind: String,
    values: Bound<'py, PyAny>,
    texts: Vec<String>,
}

impl<'py> FromPyObject<'_, 'py> for Columns {
    type Error = PyErr;

    /// Takes the columns one by one, so that Python need hold only one copy at a time.
    fn extract(columns: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let copy = |column: PyResult<Bound<'py, PyAny>>| {
            let Column { name, kind, values, texts } = column?.extract()?;
            let cells = match &*kind {
                "numbers" => Cells::Numbers(PyBuffer::get(&values)?.to_vec(values.py())?),
                _ => Cells::Coded {
                    kind,
                    texts,
                    codes: PyBuffer::get(&values)?.to_vec(values.py())?,
                },
            };
            Ok((name, cells))
        };
        columns.try_iter()?.map(copy).collect::<PyResult<_>>().map(Self)
    }
}

impl Columns {
    /// The names of the columns that came as text.
    pub fn text_names(&self) -> Vec<String> {
        let is_text = |cells: &Cells| matches!(cells, Cells::Coded { kind, .. } if kind == "text");
        self.0.iter().filter(|(_, cells)| is_text(cells)).map(|(name, _)| name.clone()).collect()
    }

    /// The columns as the readers take them. The numbers are moved out.
    pub fn take(&mut self) -> Vec<InputColumn<'_>> {
        self.0.iter_mut().map(|(name, cells)| InputColumn::new(&**name, cells.take())).collect()
    }
}

impl Cells {
    fn take(&mut self) -> InputCells<'_> {
        let (kind, texts, codes) = match self {
            Self::Numbers(numbers) => return InputCells::Numbers(std::mem::take(numbers)),
            Self::Coded { kind, texts, codes } => (&**kind, &*texts, std::mem::take(codes)),
        };
        let codes = codes.into_iter().map(|code| u32::try_from(code).ok());
        match kind {
            "booleans" => InputCells::Booleans(codes.map(|code| Some(code? == 1)).collect()),
            "text" => {
                InputCells::Text(codes.map(|code| Some(&**texts.get(code? as usize)?)).collect())
            }
            _ => InputCells::Categories {
                levels: texts.clone(),
                codes: codes.collect(),
                ordered: kind == "ordered",
            },
        }
    }
}
