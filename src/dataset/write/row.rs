//! What a result is to the writers: some typed columns.

use std::borrow::Cow;

use crate::board::Board;
use crate::dataset::npy::FILLER;
use crate::grid::Grid;
use crate::names::named;

/// How results are written as text. The name of the output chooses Parquet or NumPy instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// `line`: the result alone.
    Line,
    /// `csv`: every column, under a header.
    Csv,
    /// `jsonl`: every column, as JSON Lines.
    Jsonl,
    /// `grid`: nine rows, or a sentence.
    Grid,
}

named!(Format, "--format", [Line => "line", Csv => "csv", Jsonl => "jsonl", Grid => "grid"]);

/// A column of results.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    pub(super) name: &'static str,
    pub(super) kind: Kind,
    /// Whether it is added to a kept row, which has its own puzzle and place.
    pub(super) is_added: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Text,
    Integer,
    Real,
    Boolean,
}

impl Column {
    /// The line of the record.
    pub const LINE: Column = Column { is_added: false, ..Column::integer("line") };
    /// The puzzle of the record.
    pub const PUZZLE: Column = Column { is_added: false, ..Column::text("puzzle") };

    /// A column of grids or words.
    pub const fn text(name: &'static str) -> Column {
        Column { name, kind: Kind::Text, is_added: true }
    }

    /// A column of whole numbers.
    pub const fn integer(name: &'static str) -> Column {
        Column { kind: Kind::Integer, ..Column::text(name) }
    }

    /// A column of numbers with fractions.
    pub const fn real(name: &'static str) -> Column {
        Column { kind: Kind::Real, ..Column::text(name) }
    }

    /// A column of `true` and `false`.
    pub const fn boolean(name: &'static str) -> Column {
        Column { kind: Kind::Boolean, ..Column::text(name) }
    }

    pub(super) fn kept_name(self) -> String {
        format!("bitdoku_{}", self.name)
    }
}

/// What a row has in one column.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Value<'a> {
    /// Nothing.
    Null,
    /// A grid, which is written as 81 cells.
    Grid(&'a Grid),
    /// Some words of bitdoku's own, with no quote, backslash or line break.
    Text(Cow<'a, str>),
    /// A whole number.
    Integer(u64),
    /// A number with a fraction.
    Real(f64),
    /// `true` or `false`.
    Boolean(bool),
}

impl<'a> From<Option<&'a Grid>> for Value<'a> {
    fn from(grid: Option<&'a Grid>) -> Value<'a> {
        grid.map_or(Value::Null, Value::Grid)
    }
}

impl From<&Board> for Value<'_> {
    fn from(board: &Board) -> Self {
        Value::Text(board.to_string().into())
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Value<'a> {
        Value::Text(Cow::Borrowed(text))
    }
}

/// One result.
pub trait Row {
    /// Its columns, in order.
    const COLUMNS: &'static [Column];
    /// The value that fills its row of an array if it has no [`grid`](Row::grid), or `None` if it never has one.
    const FILLER: Option<u8> = Some(FILLER);
    /// Whether its first two columns replace the puzzle and the label of a kept row.
    const REPLACES_GRIDS: bool = false;

    /// Its value in the column at an index.
    fn value(&self, column: usize) -> Value<'_>;

    /// The grid that it comes to.
    fn grid(&self) -> Option<&Grid> {
        None
    }

    /// The board that it comes to, in place of a grid.
    fn board(&self) -> Option<&Board> {
        None
    }

    /// What [`Format::Line`] has after the grid, or in its place.
    fn word(&self) -> Value<'_> {
        Value::Null
    }

    /// What [`Format::Grid`] has after the grid, or in its place. If it is empty, the [`word`](Row::word) serves.
    fn sentence(&self) -> &'static str {
        ""
    }
}

/// A puzzle and its solution.
#[derive(Clone, Copy, Debug)]
pub struct Pair([Option<Grid>; 2]);

impl Pair {
    /// Either may be missing.
    pub fn new(puzzle: Option<Grid>, solution: Option<Grid>) -> Pair {
        Pair([puzzle, solution])
    }
}

impl Row for Pair {
    const COLUMNS: &'static [Column] = &[Column::PUZZLE, Column::text("solution")];
    const REPLACES_GRIDS: bool = true;

    fn value(&self, column: usize) -> Value<'_> {
        self.0[column].as_ref().into()
    }

    fn grid(&self) -> Option<&Grid> {
        self.0[0].as_ref()
    }
}

/// A kept row with nothing added.
impl Row for () {
    const COLUMNS: &'static [Column] = &[];

    fn value(&self, _: usize) -> Value<'_> {
        Value::Null
    }
}
