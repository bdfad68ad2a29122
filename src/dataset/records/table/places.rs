//! Where things lie in a row, for writing it back with changes.

use std::ops::Range;

use super::dialect::NO_DELIMITER;
use super::parse::Table;
use crate::dataset::records::text::lines::without_ending;

/// What two tables must share for their rows to be written to one file.
#[derive(Clone, Debug, PartialEq)]
pub struct TableShape {
    header: Option<Vec<u8>>,
    delimiter: u8,
    /// Without a header, only the number of fields and the puzzle's place among them say what the columns are.
    fields: Option<(usize, usize)>,
}

impl Table {
    pub fn shape(&self) -> TableShape {
        let header = self.header.as_ref().map(|(_, row)| without_ending(row).to_vec());
        let fields = header.is_none().then(|| (self.width, self.spans[self.roles.puzzle].first));
        TableShape { header, delimiter: self.dialect.delimiter, fields }
    }

    /// Whether it is a list of puzzles with any words beside them, rather than a table whose fields keep their places.
    pub fn is_list(&self) -> bool {
        self.header.is_none() && (self.dialect.is_loose() || !self.has_fields())
    }

    pub fn has_fields(&self) -> bool {
        self.dialect.delimiter != NO_DELIMITER
    }

    /// The delimiter to write before an added field.
    pub fn delimiter(&self) -> u8 {
        if self.has_fields() { self.dialect.delimiter } else { b',' }
    }

    /// How many empty fields a row needs to reach the last column. A negative number is how many it has too many.
    pub fn fields_lacking(&self, row: &[u8]) -> isize {
        let columns = self.spans.last().map_or(0, |last| last.first + last.fields);
        if self.is_list() { 0 } else { columns as isize - self.dialect.raw_fields(row).count() as isize }
    }

    /// How many empty fields the header needs to reach the last column. A header that is short because R has left its
    /// first name out needs none.
    pub fn fields_lacking_in_header(&self) -> usize {
        let ends_unnamed = self.roles.columns.last().is_some_and(|last| last.name.is_none());
        self.header
            .as_ref()
            .filter(|_| ends_unnamed)
            .map_or(0, |(_, header)| self.fields_lacking(header).max(0) as usize)
    }

    /// What a row has in the first field of a column.
    pub fn text_in(&self, row: &[u8], column: usize) -> String {
        let field = self.dialect.fields(row).nth(self.spans[column].first).unwrap_or_default();
        String::from_utf8_lossy(field).replace("\"\"", "\"")
    }

    /// Where a row's puzzle lies in it, and where its label does if it has one.
    pub fn grid_places(&self, row: &[u8]) -> [Option<Range<usize>>; 2] {
        let fields: Vec<&[u8]> = self.dialect.fields(row).collect();
        let offset = |field: &[u8]| field.as_ptr().addr() - row.as_ptr().addr();
        let place = |column: usize| {
            let span = self.spans[column];
            let first = fields.get(span.first)?;
            let last = fields.get(span.first + span.fields - 1)?;
            Some(offset(first)..offset(last) + last.len()).filter(|place| !place.is_empty())
        };
        // A puzzle that is not in its place gets an empty range, so that replacing it fails rather than being left out.
        let puzzle = place(self.roles.puzzle).unwrap_or(0..0);
        let is_grid_sized =
            |field: &&[u8]| field.len() >= self.roles.notation.symbols.unwrap_or_default().size().cells();
        let label = self.roles.label_or_late(|column| fields.get(self.spans[column].first).is_some_and(is_grid_sized));
        [Some(puzzle), label.and_then(place)]
    }
}
