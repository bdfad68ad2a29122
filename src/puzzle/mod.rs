//! Puzzles, columns of them, and tables of results. There is no algorithm here.
//!
//! ```text
//! Grid      one 9x9 puzzle or solution, as the engines take it
//! Board     one of any size, perhaps given as candidates; a Puzzle is a borrowed one
//! Puzzles   a column of them, in which a row may have a Fault instead
//! Records   the columns that a Job takes
//! Table     the columns that it gives
//! ```

mod board;
mod cell_set;
mod fault;
mod geometry;
mod grid;
mod grid_text;
mod job;
pub(crate) mod pencilmarks;
mod puzzles;
mod records;
mod size;
mod status;
mod symbols;
mod table;

pub(crate) use board::allowed_by;
pub use board::{BadBoard, Board, Puzzle};
pub(crate) use cell_set::CellSet;
pub use fault::Fault;
pub(crate) use geometry::{ALL_DIGITS, Mask, ones};
pub use geometry::{Cell, Digit, Unit};
pub use grid::{Clash, Grid, GridError};
#[cfg(feature = "files")]
pub(crate) use grid_text::BLANKS;
pub use job::{Halt, Job, ListJob, Needs, Sink, Sizes, Tally, UnsupportedSize};
pub use puzzles::{FILLER, Puzzles};
pub use records::Records;
pub(crate) use size::{Digits, MOST_CELLS, MOST_DIGITS, MOST_UNITS, Units};
pub use size::{Size, UnknownSize};
pub use status::Status;
pub use symbols::{BadSymbols, Symbols};
pub use table::{Column, Echo, Table};
