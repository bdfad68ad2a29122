//! What a result is to the writers: some typed columns.

use std::borrow::Cow;

use crate::dataset::records::npy::FILLER;
use crate::fault::Fault;
use crate::grid::Grid;
use crate::names::named;
use crate::puzzle::Puzzle;
use crate::sized::Board;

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
    #[cfg_attr(not(feature = "parquet"), expect(dead_code))]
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
    /// A board, which is written in its own symbols.
    Board(&'a Board),
}

impl<'a> Value<'a> {
    /// A grid, a board or nothing.
    #[inline(always)]
    pub fn of<P: Puzzle>(puzzle: Option<&'a P>) -> Value<'a> {
        match puzzle.map(|puzzle| (puzzle.as_grid(), puzzle.as_board())) {
            Some((Some(grid), _)) => Value::Grid(grid),
            Some((_, Some(board))) => Value::Board(board),
            _ => Value::Null,
        }
    }

    /// The puzzle or the label of a record, unless it is damaged.
    #[inline(always)]
    pub fn of_reading(reading: Result<&'a Grid, &'a Fault>) -> Value<'a> {
        reading.map_or_else(|fault| Value::of(fault.board()), Value::Grid)
    }

    /// The cells of a grid or a board, with 0 for a blank.
    #[inline(always)]
    pub(super) fn digits(&self) -> Option<&'a [u8]> {
        match *self {
            Value::Grid(grid) => Some(grid.digits()),
            Value::Board(board) => Some(board.digits()),
            _ => None,
        }
    }
}

impl<'a> From<Option<&'a Grid>> for Value<'a> {
    fn from(grid: Option<&'a Grid>) -> Value<'a> {
        grid.map_or(Value::Null, Value::Grid)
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
    /// The value that fills its row of an array if it has no [`grid`](Row::grid). Set this to `None` if the result is
    /// never a grid, so that a `.npy` output is refused.
    const FILLER: Option<u8> = Some(FILLER);
    /// Whether its first two columns replace the puzzle and the label of a kept row.
    const REPLACES_GRIDS: bool = false;

    /// Its value in the column at an index.
    fn value(&self, column: usize) -> Value<'_>;

    /// The grid that is its result, if it has one.
    fn grid(&self) -> Option<&Grid> {
        None
    }

    /// The grid or the board that is its result, if it has one.
    #[inline(always)]
    fn result(&self) -> Value<'_> {
        self.grid().into()
    }

    /// What [`Format::Line`] has after the grid, or in its place: a status word, or a result that is no grid.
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
pub struct Pair<P = Grid>([Option<P>; 2]);

impl Pair {
    /// Either may be missing.
    pub fn new(puzzle: Option<Grid>, solution: Option<Grid>) -> Pair {
        Pair([puzzle, solution])
    }
}

impl<P> From<[Option<P>; 2]> for Pair<P> {
    fn from(grids: [Option<P>; 2]) -> Pair<P> {
        Pair(grids)
    }
}

impl<P: Puzzle> Row for Pair<P> {
    const COLUMNS: &'static [Column] = &[Column::PUZZLE, Column::text("solution")];
    const REPLACES_GRIDS: bool = true;

    fn value(&self, column: usize) -> Value<'_> {
        Value::of(self.0[column].as_ref())
    }

    fn grid(&self) -> Option<&Grid> {
        self.0[0].as_ref()?.as_grid()
    }

    fn result(&self) -> Value<'_> {
        self.value(0)
    }
}

/// A kept row with nothing added.
impl Row for () {
    const COLUMNS: &'static [Column] = &[];

    fn value(&self, _: usize) -> Value<'_> {
        Value::Null
    }
}
