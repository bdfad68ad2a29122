//! Working out a table's delimiter, header and columns from its first rows.

use std::collections::BTreeMap;

use super::{Dialect, Span, Table, is_decoration, is_group, is_status, join_groups};
use crate::dataset::ReadOptions;
use crate::dataset::cells::{annotated_grid, is_cell, is_near_miss, whole_grid};
use crate::dataset::columns::{self, Column, names_label, names_puzzle};
use crate::dataset::error::Refusal;
use crate::dataset::text::without_ending;
use crate::grid::Grid;

/// In order of preference, for rows that read equally well under several.
const DELIMITERS: [u8; 6] = *b",\t;|: ";
const SAMPLE_ROWS: usize = 32;

/// Whether a line holds a puzzle or what is left of one, rather than a title, a count or a header.
pub(in crate::dataset) fn is_record(row: &[u8]) -> bool {
    let holds_grid = |delimiter: &u8| {
        let fields: Vec<&[u8]> = Dialect { delimiter: *delimiter, newline: b'\n' }.fields(row).collect();
        // A header of column numbers is all digits too, but its fields are no cells.
        let spread = fields.len() > 27;
        let cells = || fields.iter().filter(|field| is_group(field, 1)).count();
        let filled = || fields.iter().filter(|field| matches!(field, [byte] if is_cell(*byte))).count();
        if spread {
            cells() >= 60 && filled() > 1
        } else {
            fields.iter().any(|field| is_near_miss(field) && !is_numbering(field))
        }
    };
    let is_bare_cells = row.len() >= 12 && row.iter().all(|&byte| is_cell(byte));
    !is_decoration(row) && (is_bare_cells || is_status(row) || DELIMITERS.iter().any(holds_grid))
}

/// Whether the first rows of an input are a table with a grid drawn inside a quoted field.
pub(in crate::dataset) fn has_quoted_grids(head: &[u8], newline: u8) -> bool {
    let rows = |delimiter| Dialect { delimiter, newline }.rows(head, 1).take(4).map(|(_, row)| without_ending(row));
    DELIMITERS[..3].iter().copied().flat_map(rows).any(|row| row.contains(&newline) && is_record(row))
}

/// Whether `text` is many short words that are not single cells, such as `r1c1,r1c2,..` or `0,1,..,80`.
fn is_numbering(text: &[u8]) -> bool {
    let words = || text.split(|byte| DELIMITERS.contains(byte)).filter(|word| !word.is_empty());
    words().filter(|word| (2..9).contains(&word.len())).count() > 60 && words().all(|word| word.len() < 9)
}

/// The first records of a table, split by one delimiter.
struct Sample<'a> {
    dialect: Dialect,
    /// The rows before the first record, other than decoration, and their lines.
    preamble: Vec<(u64, &'a [u8])>,
    first_line: u64,
    rows: Vec<Vec<&'a [u8]>>,
}

impl Table {
    /// Decides the layout from the head of an input.
    pub fn survey(head: &[u8], newline: u8, options: &ReadOptions) -> Result<Table, Refusal> {
        let samples = DELIMITERS.iter().rev().map(|&delimiter| Sample::new(head, Dialect { delimiter, newline }));
        let sample =
            samples.max_by_key(Sample::fit).filter(|sample| !sample.rows.is_empty()).ok_or(Refusal::NoPuzzle)?;
        let width = sample.usual_width();
        let header = sample.header(width);
        let names: Vec<&[u8]> = header.iter().flat_map(|(_, row)| sample.dialect.fields(without_ending(row))).collect();
        // R leaves its column of row names out of the header.
        let unnamed = usize::from(names.len() + 1 == width && sample.counts_rows());

        let (mut found, side_by_side) = sample.columns();
        for (span, column) in &mut found {
            let name = span.first.checked_sub(unnamed).and_then(|index| names.get(index));
            column.name = name.filter(|name| !name.is_empty()).map(|name| String::from_utf8_lossy(name).into_owned());
        }
        let (spans, columns): (Vec<Span>, Vec<Column>) = found.into_iter().unzip();
        let (puzzle, label) = match columns::assign(&columns, options, side_by_side) {
            Ok(roles) => (spans[roles.puzzle], roles.label.map(|label| spans[label])),
            // Every record is damaged past recognition. Each still gets its own message.
            Err(Refusal::NoPuzzle) => (Span { first: 0, fields: if width >= 60 { 81 } else { 1 } }, None),
            Err(refusal) => return Err(refusal),
        };
        let is_title = |&(_, row): &(u64, &[u8])| row.iter().any(u8::is_ascii_alphabetic);
        // A model may answer in words, so among predictions a sentence is no title.
        let is_answer = |(_, row): &&(u64, &[u8])| options.predictions && row.trim_ascii().contains(&b' ');
        let first_line = sample.preamble.iter().find(is_answer).map_or(sample.first_line, |&(line, _)| line);
        Ok(Table {
            dialect: sample.dialect,
            puzzle,
            label,
            width: if puzzle.fields == 81 && columns.iter().all(|column| column.grids() == 0) { 81 } else { width },
            shortest: sample
                .rows
                .iter()
                .filter(|row| row.len() == width)
                .map(|row| row.concat().len() + width)
                .min()
                .unwrap_or(0),
            may_wander: !side_by_side && options.column.is_none(),
            header: header.map_or(Vec::new(), |(_, row)| row.to_vec()),
            first_line: header.map_or(first_line, |(line, _)| line + 1),
            has_titles: header.is_none() && !options.predictions && sample.preamble.iter().any(is_title),
        })
    }
}

impl<'a> Sample<'a> {
    fn new(head: &'a [u8], dialect: Dialect) -> Sample<'a> {
        let mut sample = Sample { dialect, preamble: Vec::new(), first_line: 0, rows: Vec::new() };
        for (line, raw) in dialect.rows(head, 1) {
            let row = without_ending(raw);
            if is_record(row) {
                if sample.rows.is_empty() {
                    sample.first_line = line;
                }
                // Status words tell nothing about columns, however many there are.
                if sample.rows.is_empty() || !is_status(row) {
                    sample.rows.push(dialect.fields(row).collect());
                }
            } else if sample.rows.is_empty() && !is_decoration(row) {
                sample.preamble.push((line, raw));
            }
            if sample.rows.len() == SAMPLE_ROWS {
                break;
            }
        }
        sample
    }

    /// How well this delimiter sets the grids apart.
    fn fit(&self) -> usize {
        let of_field = |field: &&[u8]| match whole_grid(field) {
            Some(_) => 4,
            None if annotated_grid(field).is_some() => 3,
            None => {
                usize::from(is_near_miss(field))
                    + usize::from(field.len() >= 60 && field.iter().all(|&byte| is_cell(byte)))
            }
        };
        let of_row = |row: &Vec<&[u8]>| row.iter().map(of_field).sum::<usize>() + 4 * self.spread_grids(row).len();
        self.rows.iter().map(of_row).sum()
    }

    /// The number of fields in the rows that hold the most grids. The first row breaks a tie.
    fn usual_width(&self) -> usize {
        let grids =
            |row: &Vec<&[u8]>| row.iter().filter_map(|field| whole_grid(field)).count() + self.spread_grids(row).len();
        let mut votes = BTreeMap::<usize, usize>::new();
        self.rows.iter().for_each(|row| *votes.entry(row.len()).or_default() += 1 + 2 * grids(row));
        self.rows.iter().rev().map(Vec::len).max_by_key(|width| votes[width]).unwrap_or(1)
    }

    /// Whether the first field numbers the rows.
    fn counts_rows(&self) -> bool {
        let number = |row: &Vec<&[u8]>| str::from_utf8(row.first()?).ok()?.parse::<u32>().ok().map(u64::from);
        let follows = |pair: &[Vec<&[u8]>]| number(&pair[0]).is_some_and(|id| Some(id + 1) == number(&pair[1]));
        self.rows.len() > 1 && self.rows.windows(2).all(follows)
    }

    /// The grids of a row that lie across many fields.
    fn spread_grids(&self, row: &[&[u8]]) -> Vec<(Span, Grid)> {
        let mut grids = Vec::new();
        let mut first = 0;
        while let Some(field) = row.get(first) {
            let width = field.len().max(1);
            let run = row[first..].iter().take_while(|field| is_group(field, width)).count();
            let end = first + run.max(1);
            if matches!(width, 1 | 3 | 9) && run * width >= 81 {
                let fields = 81 / width;
                let has_id = run % fields == 1 && first == 0 && self.counts_rows();
                let cells = &row[first + usize::from(has_id)..end];
                // A row may end in a delimiter. Where empty fields are blanks, all rows must agree on that.
                let has_trailer = cells.iter().position(|field| field.is_empty()) == Some(cells.len() - 1)
                    || (self.rows.len() > 1
                        && self.rows.iter().all(|other| other.len() == end && other[end - 1].is_empty()));
                if cells.len().is_multiple_of(fields) || (has_trailer && cells.len() % fields == 1) {
                    for (index, groups) in cells.chunks_exact(fields).enumerate() {
                        let span = Span { first: end - cells.len() + index * fields, fields };
                        grids.extend(join_groups(groups, width).map(|grid| (span, grid)));
                    }
                }
            }
            first = end;
        }
        grids
    }

    /// What each column holds, and whether any row has two grids with blanks.
    fn columns(&self) -> (BTreeMap<Span, Column>, bool) {
        let mut columns = BTreeMap::<Span, Column>::new();
        let mut side_by_side = false;
        for row in &self.rows {
            let open_before: usize = columns.values().map(|column| column.open).sum();
            let spread = self.spread_grids(row);
            for (span, grid) in &spread {
                columns.entry(*span).or_default().count_grid(grid);
            }
            for (first, field) in row.iter().enumerate() {
                if !spread.iter().any(|(span, _)| span.first == first) {
                    columns.entry(Span { first, fields: 1 }).or_default().count_text(field);
                }
            }
            side_by_side |= columns.values().map(|column| column.open).sum::<usize>() > open_before + 1;
        }
        columns.iter_mut().for_each(|(span, column)| column.number = span.first + 1);
        (columns, side_by_side)
    }

    /// The header: the first row above the records that names a column as people do, or else the last that fits them.
    fn header(&self, width: usize) -> Option<(u64, &'a [u8])> {
        let names = |row: &'a [u8]| self.dialect.fields(without_ending(row)).filter(|name| !name.is_empty());
        let is_known = |name: &[u8]| str::from_utf8(name).is_ok_and(|name| names_puzzle(name) || names_label(name));
        let fits = |row: &'a [u8]| match self.dialect.delimiter {
            b' ' | b':' => names(row).count() == width && names(row).all(|name| name[0].is_ascii_alphabetic()),
            _ => names(row).count() >= width.min(2) && self.dialect.fields(row).count() + 1 >= width,
        };
        let candidates = || self.preamble.iter().copied().filter(|(_, row)| fits(row));
        candidates()
            .find(|(_, row)| names(row).any(is_known))
            .or_else(|| candidates().next_back().filter(|_| width > 1))
    }
}
