//! Telling a table's header and titles from its records.

use super::rows::is_title;
use super::sample::{DIALECT_ROWS, PlacedRow, TableSample};
use super::span::are_column_numbers;
use crate::answer::lines::without_ending;
use crate::answer::names::{Named, meaning};
use crate::answer::{Content, is_placeholder};
use crate::dataset::formats::blocks::Extent;
use crate::dataset::options::ReadOptions;

impl<'a> TableSample<'a> {
    /// Whether a row has about as many fields as the records. It may have one fewer, since R leaves the first name out,
    /// and some rows end in a delimiter.
    fn fits(&self, row: &'a [u8]) -> bool {
        let names = self.names(row);
        let filled = names.iter().filter(|name| !name.is_empty()).count();
        match self.width {
            _ if self.dialect.is_loose() => {
                names.len() == self.width && names.iter().all(|name| name.first().is_some_and(u8::is_ascii_alphabetic))
            }
            1 => !names[0].contains(&b' ') && !names[0].contains(&b','),
            width => names.len() + 1 >= width && names.len() > 1 && (filled > 1 || filled + 1 == names.len()),
        }
    }

    /// The first row above the grids that names a column as people do.
    pub(super) fn named_header(&self) -> Option<PlacedRow<'a>> {
        let names_a_role = |name: &&[u8]| {
            let is_one_name = !name.iter().any(|byte| b",;\t|=".contains(byte));
            is_one_name && meaning(&String::from_utf8_lossy(name)).is_some_and(|(named, _)| named != Named::Detail)
        };
        let mut rows = self.preamble.iter().copied().take(DIALECT_ROWS).filter(|(_, row)| self.fits(row));
        rows.find(|(_, row)| self.names(row).iter().any(names_a_role) && !self.is_like_a_record(row))
    }

    /// The header: a row that names a role, or else the first that fits the records and is not one of them.
    pub fn header(&self) -> Option<PlacedRow<'a>> {
        let first = || self.preamble.iter().copied().find(|(_, row)| self.fits(row));
        let is_header = |(_, row): &PlacedRow<'a>| {
            self.width > 1
                && !self.is_like_a_record(row)
                && !self.names(row).iter().skip(1).any(|name| name.len() > 1 && is_placeholder(name))
        };
        self.named_header().or_else(|| first().filter(is_header))
    }

    /// The header of a single column whose name says nothing: the only word above the puzzles and among them, or the
    /// `0` that pandas gives a series.
    pub(super) fn lone_header(&self, options: &ReadOptions) -> Option<PlacedRow<'a>> {
        let &(start, row) = self.preamble.first().filter(|_| self.width == 1 && self.first_grid.is_some())?;
        let name = self.names(row)[0];
        let is_word = name.first().is_some_and(u8::is_ascii_alphabetic) && self.fits(row) && !is_placeholder(name);
        let later = self.records(Extent { bytes: start.bytes + 1, ..start });
        let mut later = later.map(|(_, row)| without_ending(row)).take(options.sample_rows());
        let is_header = match name {
            b"0" => !later.any(|row| self.content_of(row) == Content::Number),
            _ => {
                is_word
                    && !options.has_predictions()
                    && (row.starts_with(b"\"") || !later.any(|row| is_title(row, self.notation)))
            }
        };
        is_header.then_some((start, row))
    }

    /// Whether a row without a grid has the values of a record, such as an id, rather than names.
    fn is_like_a_record(&self, row: &'a [u8]) -> bool {
        let names = self.names(row);
        let rows = self.fields_of_grid_rows();
        let Some(record) = rows.iter().find(|record| record.len() == names.len()) else { return false };
        let without_digits =
            |field: &[u8]| field.iter().copied().filter(|byte| !byte.is_ascii_digit()).collect::<Vec<u8>>();
        let is_alike = |(name, value): (&&[u8], &&[u8])| {
            let has_digits = [name, value].iter().all(|field| field.iter().any(u8::is_ascii_digit));
            (!name.is_empty() && name == value) || (has_digits && without_digits(name) == without_digits(value))
        };
        let lacks_grid = |(name, &value): (&&[u8], &&[u8])| is_placeholder(name) && self.content_of(value).is_grid();
        !are_column_numbers(&names)
            && (names.iter().zip(record).any(is_alike) || names.iter().zip(record).any(lacks_grid))
    }

    /// Where the records start in a table without a header. Above that are titles and counts.
    pub(super) fn first_record(&self, options: &ReadOptions) -> Option<Extent> {
        let is_record = |&&(_, row): &&PlacedRow<'a>| {
            let content = self.content_of(if self.width == 1 { self.names(row)[0] } else { without_ending(row) });
            let is_count = content == Content::Number;
            let is_cut_short = without_ending(row).len() > self.notation.side.max(9)
                && without_ending(row).iter().all(|&byte| self.notation.is_cell(byte));
            let is_a_row = self.width > 1 && self.names(row).len() == self.width && self.is_like_a_record(row);
            // A model may answer in words, so among predictions words are no title.
            content == Content::Empty || is_cut_short || is_a_row || (options.has_predictions() && !is_count)
        };
        self.preamble.iter().find(is_record).map(|&(start, _)| start).or(self.first_grid)
    }
}
