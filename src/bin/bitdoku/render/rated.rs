//! The rows that `rate` writes.

use bitdoku::Status;
use bitdoku::dataset::Record;
use bitdoku::dataset::write::{Column, Row, Value};
use bitdoku::logic::{Rated, Ratings};
use bitdoku::unstable::Puzzle;

/// What a format without columns has.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    Alone,
    AfterPuzzle,
    /// The puzzle, and then ER, EP and ED.
    ThreeRatings,
}

pub struct RatedRow<'a, const IS_NUMERIC: bool> {
    pub record: Record<'a>,
    pub ratings: Ratings,
    pub guesses: Option<f64>,
    pub layout: Layout,
}

const TECHNIQUE: Column = Column::text("technique");
const CLUES: Column = Column::integer("clues");
const GUESSES: Column = Column::real("guesses");
/// A column of numbers cannot hold a status word, so the status gets a column of its own.
const STATUS: Column = Column::text("status");

impl<const IS_NUMERIC: bool> Row for RatedRow<'_, IS_NUMERIC> {
    const COLUMNS: &'static [Column] = if IS_NUMERIC {
        &[Column::LINE, Column::PUZZLE, Column::real("rating"), TECHNIQUE, CLUES, GUESSES, STATUS]
    } else {
        &[Column::LINE, Column::PUZZLE, Column::text("rating"), TECHNIQUE, CLUES, GUESSES]
    };
    const FILLER: Option<u8> = None;

    fn value(&self, column: usize) -> Value<'_> {
        let rated = self.ratings.hardest;
        match column {
            0 => Value::Integer(self.record.line),
            1 => Value::of_reading(self.record.puzzle),
            2 if IS_NUMERIC => as_number(rated).map_or(Value::Null, Value::Real),
            2 => Value::Text(rated.to_string().into()),
            3 => rated.technique().map_or(Value::Null, |technique| technique.name().into()),
            4 => clues(&self.record),
            5 => self.guesses.map_or(Value::Null, Value::Real),
            _ => rated.status().name().into(),
        }
    }

    fn result(&self) -> Value<'_> {
        if self.layout == Layout::Alone { Value::Null } else { self.value(1) }
    }

    fn word(&self) -> Value<'_> {
        match (self.layout, self.ratings.hardest) {
            (Layout::ThreeRatings, _) => Value::Text(self.ratings.to_string().into()),
            (_, Rated::Unrated(status)) => status.name().into(),
            _ => self.value(2),
        }
    }
}

fn as_number(rated: Rated) -> Option<f64> {
    if let Rated::Beyond(_) = rated { Some(f64::INFINITY) } else { rated.rating().map(f64::from) }
}

pub struct DepthRow<'a> {
    pub record: Record<'a>,
    pub depth: Result<u8, Status>,
    pub guesses: Option<f64>,
    pub layout: Layout,
}

impl Row for DepthRow<'_> {
    const COLUMNS: &'static [Column] =
        &[Column::LINE, Column::PUZZLE, Column::integer("depth"), CLUES, GUESSES, STATUS];
    const FILLER: Option<u8> = None;

    fn value(&self, column: usize) -> Value<'_> {
        match column {
            0 => Value::Integer(self.record.line),
            1 => Value::of_reading(self.record.puzzle),
            2 => self.depth.map_or(Value::Null, |depth| Value::Integer(depth.into())),
            3 => clues(&self.record),
            4 => self.guesses.map_or(Value::Null, Value::Real),
            _ => self.depth.err().unwrap_or(Status::Unique).name().into(),
        }
    }

    fn result(&self) -> Value<'_> {
        if self.layout == Layout::Alone { Value::Null } else { self.value(1) }
    }

    fn word(&self) -> Value<'_> {
        self.depth.map_or_else(|status| status.name().into(), |depth| Value::Integer(depth.into()))
    }
}

fn clues(record: &Record) -> Value<'static> {
    let count = match record.puzzle {
        Ok(grid) => Some(grid.clue_count()),
        Err(fault) => fault.board().map(Puzzle::clue_count),
    };
    count.map_or(Value::Null, |count| Value::Integer(count as u64))
}
