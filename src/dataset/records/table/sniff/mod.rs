//! A sample of a table's first rows, from which its delimiter, header and columns are worked out.

mod columns;
mod delimiter;
mod evidence;
mod header;

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::dialect::Dialect;
use super::parse::is_decoration;
use super::span::{has_a_field_for_each_cell, spread_grids};
use crate::dataset::limits::{SAMPLE_ROWS, sampler};
use crate::dataset::records::blocks::Extent;
use crate::dataset::records::text::cells::{whole_grid, without_fractions};
use crate::dataset::records::text::lines::without_ending;
use crate::dataset::records::value::{Kind, Notation, Value};

/// How many rows with a grid are sampled to choose a delimiter.
const DIALECT_ROWS: usize = 32;

/// The first rows of an input, split by one delimiter.
pub struct Sample<'a> {
    head: &'a [u8],
    is_whole: bool,
    notation: Notation,
    dialect: Dialect,
    /// The rows before the first with a grid, other than decoration.
    preamble: Vec<(Extent, &'a [u8])>,
    first_grid: Option<Extent>,
    grid_rows: Vec<Cow<'a, [u8]>>,
    /// The usual number of fields in a row.
    width: usize,
    stray_quotes: usize,
    /// Whether a quoted field holds a line break.
    spans_lines: bool,
}

impl<'a> Sample<'a> {
    /// Splits the head by one delimiter, and collects the first rows with a grid and the rows above them.
    fn split_by(delimiter: u8, head: &'a [u8], is_whole: bool, notation: Notation) -> Sample<'a> {
        let dialect = Dialect::new(delimiter, head);
        let mut preamble = Vec::new();
        let mut first_grid = None;
        let mut grid_rows = Vec::new();
        let mut stray_quotes = 0;
        let mut spans_lines = false;
        let mut is_sampled = sampler();
        for (start, raw) in dialect.rows(head, is_whole).filter(|(_, raw)| !is_decoration(without_ending(raw))) {
            let row = without_fractions(without_ending(raw));
            let fields: Vec<&[u8]> = dialect.fields(&row).collect();
            let has_stray = |field: &[u8]| memchr::memchr_iter(b'"', field).count() % 2 == 1;
            stray_quotes = stray_quotes.max(usize::from(dialect.raw_fields(&row).any(has_stray)));
            spans_lines |= row.contains(&b'\n') || (row.contains(&b'\r') && !dialect.is_pasted);
            let holds_grid = fields.iter().any(|&field| Value::from(field).with_notation(&notation).kind().is_grid())
                || (notation.symbols.is_none()
                    && (has_a_field_for_each_cell(&fields) || !spread_grids(&fields, &[]).is_empty()));
            if holds_grid {
                first_grid.get_or_insert(start);
                grid_rows.push(row);
            } else if first_grid.is_none() && preamble.len() < SAMPLE_ROWS {
                preamble.push((start, raw));
            }
            if grid_rows.len() == DIALECT_ROWS || (holds_grid && !is_sampled(raw.len())) {
                break;
            }
        }
        let mut sample = Sample {
            head,
            is_whole,
            notation,
            dialect,
            preamble,
            first_grid,
            grid_rows,
            width: 1,
            stray_quotes,
            spans_lines,
        };
        sample.width = sample.usual_width();
        sample
    }

    fn kind_of(&self, field: &[u8]) -> Kind {
        Value::from(field).with_notation(&self.notation).kind()
    }

    fn fields_of_grid_rows(&self) -> Vec<Vec<&[u8]>> {
        self.grid_rows.iter().map(|row| self.dialect.fields(row).collect()).collect()
    }

    fn names(&self, row: &'a [u8]) -> Vec<&'a [u8]> {
        self.dialect.fields(without_ending(row)).collect()
    }

    /// The number of fields in the rows that hold the most grids. The first row breaks a tie.
    fn usual_width(&self) -> usize {
        let mut rows = self.fields_of_grid_rows();
        if rows.is_empty() {
            rows = self.preamble.iter().take(DIALECT_ROWS).map(|(_, row)| self.names(row)).collect();
        }
        let mut votes = BTreeMap::<usize, usize>::new();
        for row in &rows {
            let grids = row.iter().filter_map(|field| whole_grid(field)).count() + spread_grids(row, &rows).len();
            *votes.entry(row.len()).or_default() += 1 + 2 * grids;
        }
        rows.iter().rev().map(Vec::len).max_by_key(|width| votes[width]).unwrap_or(1)
    }
}
