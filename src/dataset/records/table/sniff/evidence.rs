//! The signs that an input is a table, rather than drawn grids or lines that repeat in groups.

use super::{DIALECT_ROWS, Sample};
use crate::dataset::records::blocks::Extent;
use crate::dataset::records::table::parse::is_decoration;
use crate::dataset::records::text::lines::without_ending;

impl<'a> Sample<'a> {
    pub fn has_header(&self) -> bool {
        self.header().is_some()
    }

    pub fn spans_lines(&self) -> bool {
        self.spans_lines
    }

    /// Whether the input is surely a table, even if some of its lines look like the rows of a drawn grid.
    pub fn is_surely_a_table(&self) -> bool {
        let has_names =
            |(_, row): (Extent, &'a [u8])| self.names(row).iter().filter(|name| !name.is_empty()).count() > 1;
        (self.spans_lines && self.first_grid.is_some())
            || (!self.dialect.is_loose() && self.named_header().is_some_and(has_names))
    }

    /// Whether its lines might rather repeat in groups: they have no header, and no fields that they all share.
    pub fn may_be_groups(&self) -> bool {
        let rows =
            || self.dialect.rows(self.head, self.is_whole).take(DIALECT_ROWS).map(|(_, row)| without_ending(row));
        let is_repeated =
            |(_, header): (Extent, &[u8])| rows().filter(|&row| row == without_ending(header)).count() > 1;
        let is_ragged = || rows().any(|row| !is_decoration(row) && self.dialect.fields(row).count() != self.width);
        self.header().is_none_or(is_repeated)
            && !self.spans_lines
            && (self.width == 1 || self.dialect.is_loose() || is_ragged())
    }
}
