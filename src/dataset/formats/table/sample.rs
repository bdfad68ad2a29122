//! A sample of a table's first rows, and the delimiter that suits them best.

use std::borrow::Cow;
use std::cmp::Reverse;

use super::dialect::{Dialect, NO_DELIMITER};
use super::rows::is_decoration;
use super::span::{FieldSpan, are_column_numbers, has_a_field_for_each_cell, spread_grids};
use crate::answer::lines::without_ending;
use crate::answer::strict::{whole, without_fractions};
use crate::answer::{Content, Notation, Value};
use crate::dataset::formats::blocks::Extent;
use crate::dataset::limits::{SAMPLE_ROWS, sampler};
use crate::util::sort_by_key;

/// How many rows with a grid are sampled to choose a delimiter.
pub(super) const DIALECT_ROWS: usize = 32;
/// In order of preference, for rows that read equally well under several.
const DELIMITERS: &[u8] = b",\t;|: ";

/// A row with its ending, and where it starts.
pub(super) type PlacedRow<'a> = (Extent, &'a [u8]);

/// The first rows of an input, split by one delimiter.
pub struct TableSample<'a> {
    head: &'a [u8],
    /// Whether nothing follows the head.
    pub(super) is_whole: bool,
    pub(super) notation: &'a Notation,
    pub(super) dialect: Dialect,
    /// The rows before the first with a grid, other than decoration.
    pub(super) preamble: Vec<PlacedRow<'a>>,
    pub(super) first_grid: Option<Extent>,
    grid_rows: Vec<Cow<'a, [u8]>>,
    /// The usual number of fields in a row.
    pub(super) width: usize,
    has_stray_quotes: bool,
    /// Whether a quoted field holds a line break.
    pub spans_lines: bool,
}

/// How well a delimiter suits an input. The first field that differs decides.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Suitability {
    names_a_role: bool,
    numbers_the_cells: bool,
    has_stray_quotes: Reverse<bool>,
    grids_set_apart: usize,
    fields: usize,
}

impl<'a> TableSample<'a> {
    /// Tries each delimiter on the head of an input, and keeps the one that suits best.
    pub fn of(head: &'a [u8], is_whole: bool, notation: &'a Notation) -> TableSample<'a> {
        let mut samples = Vec::new();
        for &delimiter in DELIMITERS.iter().filter(|&&delimiter| memchr::memchr(delimiter, head).is_some()) {
            let sample = TableSample::split_by(delimiter, head, is_whole, notation);
            // Any other delimiter would break up its quoted texts, and take long to find that out.
            if sample.spans_lines && sample.width > 1 && !sample.has_stray_quotes && sample.suitability().names_a_role {
                return sample;
            }
            samples.push(sample);
        }
        let mut best = TableSample::of_whole_lines(head, is_whole, notation);
        for sample in samples {
            if sample.width > 1 && sample.suitability() > best.suitability() {
                best = sample;
            }
        }
        if best.has_fixed_fields() { best } else { TableSample::of_whole_lines(head, is_whole, notation) }
    }

    pub fn of_whole_lines(head: &'a [u8], is_whole: bool, notation: &'a Notation) -> TableSample<'a> {
        TableSample::split_by(NO_DELIMITER, head, is_whole, notation)
    }

    /// Splits the head by one delimiter, and collects the first rows with a grid and the rows above them.
    fn split_by(delimiter: u8, head: &'a [u8], is_whole: bool, notation: &'a Notation) -> TableSample<'a> {
        let dialect = Dialect { delimiter };
        let mut sample = TableSample {
            head,
            is_whole,
            notation,
            dialect,
            preamble: Vec::new(),
            first_grid: None,
            grid_rows: Vec::new(),
            width: 1,
            has_stray_quotes: false,
            spans_lines: false,
        };
        let mut is_sampled = sampler(DIALECT_ROWS - 1);
        for (start, raw) in sample.records(Extent::default()) {
            let row = without_fractions(without_ending(raw), notation);
            let fields: Vec<&[u8]> = dialect.fields(&row).collect();
            sample.has_stray_quotes |=
                dialect.raw_fields(&row).any(|field| memchr::memchr_iter(b'"', field).count() % 2 == 1);
            sample.spans_lines |= memchr::memchr2(b'\n', b'\r', &row).is_some();
            let is_spread =
                || has_a_field_for_each_cell(&fields, notation) || !spread_grids(&fields, &[], notation).is_empty();
            if fields.iter().any(|field| sample.content_of(field).is_grid())
                || (is_spread() && !are_column_numbers(&fields))
            {
                sample.first_grid.get_or_insert(start);
                sample.grid_rows.push(row);
                if !is_sampled(raw.len()) {
                    break;
                }
            } else if sample.first_grid.is_none() && sample.preamble.len() < SAMPLE_ROWS {
                sample.preamble.push((start, raw));
            }
        }
        sample.width = sample.usual_width();
        sample
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = PlacedRow<'a>> + use<'a> {
        self.dialect.rows(self.head, self.is_whole)
    }

    /// The rows from `start` on, other than decoration.
    pub(super) fn records(&self, start: Extent) -> impl Iterator<Item = PlacedRow<'a>> + use<'a> {
        let notation = self.notation;
        self.rows()
            .filter(move |(place, row)| place.bytes >= start.bytes && !is_decoration(without_ending(row), notation))
    }

    pub(super) fn content_of(&self, field: &[u8]) -> Content {
        Value::from(field).content(self.notation)
    }

    pub(super) fn fields_of_grid_rows(&self) -> Vec<Vec<&[u8]>> {
        self.grid_rows.iter().map(|row| self.dialect.fields(row).collect()).collect()
    }

    pub(super) fn names(&self, row: &'a [u8]) -> Vec<&'a [u8]> {
        self.dialect.fields(without_ending(row)).collect()
    }

    /// The number of fields in the rows that hold the most grids. The first row breaks a tie.
    fn usual_width(&self) -> usize {
        let mut rows = self.fields_of_grid_rows();
        if rows.is_empty() {
            rows = self.preamble.iter().take(DIALECT_ROWS).map(|(_, row)| self.names(row)).collect();
        }
        let mut votes = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0) + 1];
        for row in &rows {
            let grids = row.iter().filter_map(|field| whole(field, self.notation)).count()
                + spread_grids(row, &rows, self.notation).len();
            votes[row.len()] += 1 + 2 * grids;
        }
        rows.iter().rev().map(Vec::len).max_by_key(|&width| votes[width]).unwrap_or(1)
    }

    fn suitability(&self) -> Suitability {
        let notation = self.notation;
        let rows = self.fields_of_grid_rows();
        // A field that is a grid counts for more than one that has a grid in it, and that for more than a near miss.
        let of_field = |&field: &&[u8]| match self.content_of(field) {
            Content::Puzzle | Content::Complete => 3 + usize::from(whole(field, notation).is_some()),
            Content::Damaged => 1 + usize::from(field.iter().all(|&byte| notation.is_cell(byte))),
            _ => 0,
        };
        let of_row = |row: &Vec<&[u8]>| {
            let spread = (4 * spread_grids(row, &rows, notation).len())
                .max(2 * usize::from(has_a_field_for_each_cell(row, notation)));
            row.iter().map(of_field).sum::<usize>() + spread
        };
        let is_regular =
            !self.dialect.is_loose() && self.header().is_some() && rows.iter().all(|row| row.len() == self.width);
        Suitability {
            names_a_role: !self.dialect.is_loose() && self.named_header().is_some(),
            numbers_the_cells: self.width >= notation.cells()
                && self.header().is_some_and(|(_, row)| are_column_numbers(&self.names(row))),
            has_stray_quotes: Reverse(self.has_stray_quotes),
            grids_set_apart: rows.iter().map(of_row).sum(),
            fields: if is_regular { self.width } else { 1 },
        }
    }

    /// Whether grids keep to their fields. In a list whose lines start with any number of words, they do not.
    fn has_fixed_fields(&self) -> bool {
        let rows = self.fields_of_grid_rows();
        let first_grid = |row: &Vec<&[u8]>| row.iter().position(|&field| self.content_of(field).is_grid());
        let places: Vec<usize> = rows.iter().filter_map(first_grid).collect();
        places.iter().all(|&place| place == places[0]) || self.header().is_some() || !self.dialect.is_loose()
    }

    /// The columns: the grids that are spread over fields, and each other field. The header has so many `names`.
    pub(super) fn spans(&self, names: usize) -> Vec<FieldSpan> {
        let rows = self.fields_of_grid_rows();
        let usual = rows.iter().filter(|row| row.len() == self.width);
        let mut spans =
            usual.map(|row| spread_grids(row, &rows, self.notation)).rev().max_by_key(Vec::len).unwrap_or_default();
        // Every record is damaged. Each still gets its own message.
        let is_damaged = |row: &Vec<&[u8]>| {
            has_a_field_for_each_cell(row, self.notation) && row.iter().all(|field| field.len() < self.notation.cells())
        };
        if spans.is_empty() && !rows.is_empty() && rows.iter().all(is_damaged) {
            return vec![FieldSpan { first: 0, fields: self.notation.cells() }];
        }
        let is_alone = |first: &usize| !spans.iter().any(|span| (span.first..span.first + span.fields).contains(first));
        let alone: Vec<_> =
            (0..self.width.max(names)).filter(is_alone).map(|first| FieldSpan { first, fields: 1 }).collect();
        spans.extend(alone);
        sort_by_key(&mut spans, |span| span.first);
        spans
    }

    /// Whether the input is surely a table, even if some of its lines look like the rows of a drawn grid.
    pub fn is_surely_a_table(&self) -> bool {
        let has_names = |(_, row): PlacedRow<'a>| self.names(row).iter().filter(|name| !name.is_empty()).count() > 1;
        (self.spans_lines && self.first_grid.is_some())
            || (!self.dialect.is_loose() && self.named_header().is_some_and(has_names))
    }

    /// Whether its lines might rather repeat in groups: they have no header, and no fields that they all share.
    pub fn may_be_groups(&self) -> bool {
        let rows = || self.records(Extent::default()).take(DIALECT_ROWS).map(|(_, row)| without_ending(row));
        let is_repeated = |(_, header): PlacedRow| rows().filter(|&row| row == without_ending(header)).count() > 1;
        let is_ragged = || rows().any(|row| self.dialect.fields(row).count() != self.width);
        self.header().is_none_or(is_repeated)
            && !self.spans_lines
            && (self.width == 1 || self.dialect.is_loose() || is_ragged())
    }
}
