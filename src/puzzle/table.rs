//! What a job gives.

use std::borrow::Cow;

use super::job::Tally;
use super::puzzles::Puzzles;
use super::status::Status;

/// Named columns of results, for the writers and for Python.
#[derive(Clone, Debug, Default)]
pub struct Table {
    /// For each row, the record that it comes from.
    pub source_rows: Vec<u32>,
    /// What is written of that record before the columns.
    pub echo: Echo,
    /// The first is the main result, which is all that plain text shows.
    pub columns: Vec<(&'static str, Column)>,
    /// What plain text shows instead, where that column is not enough.
    pub plain: Option<Column>,
    /// What the records came to.
    pub tally: Tally,
}

/// What a table repeats of its records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Echo {
    /// The `line` and the `puzzle`.
    #[default]
    LineAndPuzzle,
    /// Only the `line`.
    Line,
    /// Nothing, since its own `puzzle` and `solution` make new records.
    Nothing,
}

/// One column of a [`Table`]. `None` is a value that is absent.
#[derive(Clone, Debug, PartialEq)]
pub enum Column {
    /// Grids, of which a faulty row is absent.
    Grids(Puzzles),
    /// Status words.
    Statuses(Vec<Option<Status>>),
    /// Whole numbers.
    Integers(Vec<Option<i64>>),
    /// Numbers with fractions.
    Reals(Vec<Option<f64>>),
    /// `true` and `false`.
    Booleans(Vec<Option<bool>>),
    /// Words.
    Texts(Vec<Option<Cow<'static, str>>>),
    /// Values with a structure, as JSON.
    Json(Vec<String>),
}

impl Table {
    /// A table without columns, which has a row for each of so many `records`.
    pub fn new(records: usize, tally: Tally) -> Table {
        Table { source_rows: (0..records as u32).collect(), tally, ..Table::default() }
    }

    /// New records, as the columns `puzzle` and `solution`.
    pub fn of_pairs(puzzles: Puzzles, solutions: Puzzles) -> Table {
        let table = Table { echo: Echo::Nothing, ..Table::new(puzzles.len(), Tally::default()) };
        table.with("puzzle", Column::Grids(puzzles)).with("solution", Column::Grids(solutions))
    }

    /// Adds a column.
    #[must_use]
    pub fn with(mut self, name: &'static str, column: Column) -> Table {
        self.columns.push((name, column));
        self
    }
}

impl Column {
    /// A column in which every row has a status.
    pub fn of_statuses(statuses: &[Status]) -> Column {
        Column::Statuses(statuses.iter().copied().map(Some).collect())
    }

    /// A column in which every row has a text.
    pub fn of_texts(texts: impl IntoIterator<Item = String>) -> Column {
        Column::Texts(texts.into_iter().map(|text| Some(text.into())).collect())
    }

    /// Whether a row has a value.
    #[inline]
    pub fn has_value(&self, row: usize) -> bool {
        match self {
            Column::Grids(grids) => grids.row(row).is_ok(),
            Column::Statuses(values) => values[row].is_some(),
            Column::Integers(values) => values[row].is_some(),
            Column::Reals(values) => values[row].is_some(),
            Column::Booleans(values) => values[row].is_some(),
            Column::Texts(values) => values[row].is_some(),
            Column::Json(_) => true,
        }
    }
}
