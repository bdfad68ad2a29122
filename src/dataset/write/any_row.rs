//! A row whose type is known only at run time.
//!
//! Each command has a type of row, and most formats take much code. With these, that code is compiled once for all.
//! Only lines and tables are compiled for each type, since they are written so quickly that a call for each value shows.

use super::row::{Column, Row, Value};

/// The constants of a type of [`Row`].
#[derive(Clone, Copy)]
pub(super) struct RowKind {
    pub columns: &'static [Column],
    pub filler: Option<u8>,
    pub replaces_grids: bool,
}

impl RowKind {
    #[inline]
    pub fn of<R: Row>() -> RowKind {
        RowKind { columns: R::COLUMNS, filler: R::FILLER, replaces_grids: R::REPLACES_GRIDS }
    }

    /// The columns that are added to a kept row, with their indexes.
    #[inline]
    pub fn added(self) -> impl Iterator<Item = (usize, &'static Column)> {
        self.columns.iter().enumerate().filter(|(_, column)| column.is_added)
    }
}

/// The methods of a [`Row`], without the constants that keep it from being a trait object.
pub(super) trait AnyRow {
    fn value_at(&self, column: usize) -> Value<'_>;

    /// What is drawn, and what goes below it.
    fn drawing(&self) -> (Value<'_>, Value<'_>);
}

impl<R: Row> AnyRow for R {
    fn value_at(&self, column: usize) -> Value<'_> {
        self.value(column)
    }

    fn drawing(&self) -> (Value<'_>, Value<'_>) {
        let sentence = self.sentence();
        (self.result(), if sentence.is_empty() { self.word() } else { sentence.into() })
    }
}
