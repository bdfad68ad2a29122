//! What can be wrong with one record.

// Only the reader finds most of these.
#![cfg_attr(not(feature = "files"), allow(dead_code))]

use crate::grid::Grid;
use crate::sized::{Board, Size};

/// Why one record is not a grid. The records around it are unharmed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct Fault(Box<Damage>);

pub(crate) const ONLY_CLASSIC: &str =
    "only 9x9 is read here, since one input has one size and this one was not found or allowed (see --size)";

/// A grid, or why there is none.
pub(crate) type Reading = Result<Grid, Fault>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Damage {
    #[error("the grid is missing")]
    Missing,
    #[error("not a grid")]
    NoGrid,
    #[error("it is missing, or not a grid")]
    NoLabel,
    #[error("there is no <{}> outside the reasoning", .0.escape_debug())]
    NoTag(String),
    #[error("the prompt opened some reasoning, and the model never left it")]
    InReasoning,
    #[error("the answer is empty, or all reasoning")]
    NoAnswer,
    /// A status word, which a command writes in the place of a grid.
    #[error("{0:?} is not a grid")]
    Status(String),
    #[error("the row is filler, which stands for a result without a grid")]
    Filler,
    #[error("the puzzle is missing: the only grid here is complete, so it is taken for the solution")]
    OnlyLabel,
    #[error("{0:?} is not a grid")]
    Text(String),
    #[error("two rows on one line; a line break was lost, perhaps where files were joined")]
    Joined,
    #[error("{0} puzzles in one record; give each a row of its own")]
    Several(usize),
    #[error("the row has {found} fields where the others have {usual}, so its columns cannot be told apart")]
    Fields { found: usize, usual: usize },
    #[error("{0} cells found, 81 expected")]
    Length(usize),
    #[error("81 cells found, but in groups of uneven size")]
    Uneven,
    #[error("{0} digits found, 81 expected; leading zeros were probably dropped, so import the column as text")]
    LeadingZeros(usize),
    #[error(
        "{0} is not a puzzle: a spreadsheet turned the puzzle into a number and the digits are lost; \
         import the original column as text"
    )]
    Scientific(String),
    #[error("{} cells, which looks like {side}x{side}; {ONLY_CLASSIC}", side * side)]
    OtherSize { side: usize },
    #[error("729 characters, which looks like pencil marks, but some are not the digit of their place or a dot")]
    PencilMarks,
    #[error("{0:?} is no list of deleted candidates, each a digit, a row and a column")]
    Deleted(String),
    /// A sound puzzle or label that is no [`Grid`]. Only a reader that was asked for such gives it.
    #[error("this is {}, which a 9x9 grid cannot hold", if .0.candidates().is_some() { "given as candidates".into() } else { .0.size().to_string() })]
    SoundBoard(Board),
    #[error(
        "this puzzle is given as candidates (pencil marks), which only solve, count, enumerate, check, rate and explain honour, and check not with --minimal"
    )]
    Candidates,
    #[error("not a {size} puzzle of {} cells, with the symbols {symbols} and one kind of blank", size.cells())]
    NotOfSize { size: Size, symbols: String },
    #[error("{found} cells found, {} expected", size.cells())]
    BoardLength { found: usize, size: Size },
    #[error("lines {start} to {end} have {rows} rows, where a grid has {side}")]
    BoardRows { start: u64, end: u64, rows: usize, side: usize },
    #[error("in the grid that starts at line {start}, line {line} is not a row of {side} cells")]
    BoardRow { start: u64, line: u64, side: usize },
    /// `rest` is the board with a blank in the place of the bad cell.
    #[error("cell {position} is neither one of the symbols {} nor a blank", rest.symbols())]
    BadBoardCell { position: usize, rest: Board, looks_shifted: bool },
    #[error("cell {position} is {value:?}, which is neither a digit from 1 to 9 nor a blank")]
    Cell { position: usize, value: String, rest: Salvage, looks_shifted: bool },
    #[error("cell {position} is neither a digit from 1 to 9 nor a blank")]
    BadCell { position: usize, rest: Box<Grid> },
    #[error("the grid that starts at line {start} ends at line {end}: {rows} rows found, 9 expected")]
    Rows { start: u64, end: u64, rows: usize },
    #[error("rows are missing or extra in lines {start} to {end}, where nothing shows which grid they belong to")]
    Run { start: u64, end: u64 },
    #[error("in the grid that starts at line {start}, line {line} has {cells} cells, 9 expected")]
    RowLength { start: u64, line: u64, cells: usize },
    #[error("in the grid that starts at line {start}, line {line} has {value:?}, which is neither a digit nor a blank")]
    RowCharacter { start: u64, line: u64, value: String, rest: Salvage },
    #[error("{0} rows found, 9 expected")]
    ArrayRows(usize),
    #[error("row {row} has {cells} cells, 9 expected")]
    ArrayRow { row: usize, cells: usize },
    #[error("not valid JSON: {0}")]
    Json(String),
}

/// The grid with a blank for each bad cell, if all 81 cells are in their places.
pub(crate) type Salvage = Option<Box<Grid>>;

impl Fault {
    pub(crate) fn is_missing(&self) -> bool {
        *self.0 == Damage::Missing
    }

    /// Whether a command wrote the record, for a result that has no grid.
    pub(crate) fn is_result(&self) -> bool {
        matches!(*self.0, Damage::Status(_) | Damage::Filler)
    }

    /// Whether its values seem to be shifted up by one, as some models store them.
    pub(crate) fn looks_shifted(&self) -> bool {
        matches!(*self.0, Damage::Cell { looks_shifted: true, .. } | Damage::BadBoardCell { looks_shifted: true, .. })
    }

    /// Whether this fault makes sense in an input whose `size` is not 9x9. It does if it holds a board of that size, or
    /// if its message does not assume 81 cells.
    pub(crate) fn suits(&self, size: Size) -> bool {
        use Damage::*;
        match &*self.0 {
            SoundBoard(board) => board.size() == size,
            Missing | NoTag(_) | Status(_) | Filler | OnlyLabel | Joined | Several(_) | Fields { .. } | Json(_) => true,
            InReasoning | NoAnswer => true,
            NotOfSize { .. } | BoardLength { .. } | BoardRows { .. } | BoardRow { .. } | BadBoardCell { .. } => true,
            _ => false,
        }
    }

    pub(crate) fn is_other_size(&self) -> bool {
        matches!(*self.0, Damage::OtherSize { .. } | Damage::NotOfSize { .. })
    }

    /// The puzzle or label, if it is sound but no grid: it has another size, or is given as candidates.
    #[inline]
    pub fn board(&self) -> Option<&Board> {
        if let Damage::SoundBoard(board) = &*self.0 { Some(board) } else { None }
    }

    /// Whether the record is a 9x9 puzzle, although a damaged one, rather than something else or nothing.
    pub(crate) fn is_near_miss(&self) -> bool {
        use Damage::*;
        match *self.0 {
            Length(cells) => cells.abs_diff(81) < 81 / 2,
            Missing | OnlyLabel | Text(_) | Scientific(_) | OtherSize { .. } | PencilMarks | Json(_) => false,
            Several(_) | Fields { .. } | SoundBoard(_) | Candidates | NotOfSize { .. } | BoardLength { .. } => false,
            _ => true,
        }
    }

    /// If bad cells are all that is wrong with a prediction, the grid or board with blanks in their place. Any other
    /// fault is returned as it is.
    pub(crate) fn salvaged(self) -> Reading {
        match *self.0 {
            Damage::BadBoardCell { rest, .. } => Err(Damage::SoundBoard(rest).into()),
            _ => self.salvage().copied().ok_or(self),
        }
    }

    pub(crate) fn into_damage(self) -> Damage {
        *self.0
    }

    /// If bad values are all that is wrong with a grid, that grid with blanks in their place.
    pub(crate) fn salvage(&self) -> Option<&Grid> {
        match &*self.0 {
            Damage::Cell { rest, .. } | Damage::RowCharacter { rest, .. } => rest.as_deref(),
            Damage::BadCell { rest, .. } => Some(rest),
            _ => None,
        }
    }
}

impl From<Damage> for Fault {
    fn from(damage: Damage) -> Fault {
        Fault(Box::new(damage))
    }
}

/// The start of some input, for a message.
pub(crate) fn excerpt(text: &[u8]) -> String {
    let start: String = String::from_utf8_lossy(&text[..text.len().min(160)]).chars().take(40).collect();
    if start.len() < text.len() { start + "…" } else { start }
}
