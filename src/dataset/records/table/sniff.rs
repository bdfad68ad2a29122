//! Working out a table's delimiter, header and columns from its first rows.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::dialect::{Dialect, NO_DELIMITER};
use super::parse::{Table, is_decoration, is_title};
use super::span::{Span, are_numbered, has_a_field_for_each_cell, spread_grids};
use crate::dataset::error::Refusal;
use crate::dataset::limits::{SAMPLE_ROWS, sampler};
use crate::dataset::options::ReadOptions;
use crate::dataset::plan::roles::{Column, Roles};
use crate::dataset::records::blocks::Extent;
use crate::dataset::records::summary::Skips;
use crate::dataset::records::text::cells::{is_cell, whole_grid, without_fractions};
use crate::dataset::records::text::lines::without_ending;
use crate::dataset::records::value::{Kind, Notation, Value, is_placeholder};
use crate::role_names::{Named, meaning};

/// In order of preference, for rows that read equally well under several.
const DELIMITERS: [u8; 7] = [NO_DELIMITER, b',', b'\t', b';', b'|', b':', b' '];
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

/// How well a delimiter suits an input. The first field that differs decides.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    is_pasted: bool,
    names_a_role: bool,
    stray_quotes: Reverse<usize>,
    grids_set_apart: usize,
    fields: usize,
}

impl<'a> Sample<'a> {
    /// Tries each delimiter on the head of an input, and keeps the best [`Fit`]. `is_whole` says that nothing follows.
    pub fn of(head: &'a [u8], is_whole: bool, notation: Notation) -> Sample<'a> {
        let present = DELIMITERS.into_iter().skip(1).filter(|&delimiter| memchr::memchr(delimiter, head).is_some());
        let mut samples = Vec::new();
        for sample in present.map(|delimiter| Sample::split_by(delimiter, head, is_whole, notation)) {
            // Any other delimiter would break up its quoted texts, and take long to find that out.
            if sample.spans_lines && sample.width > 1 && sample.stray_quotes == 0 && sample.fit().names_a_role {
                return sample;
            }
            samples.push(sample);
        }
        let mut best = Sample::split_by(NO_DELIMITER, head, is_whole, notation);
        for sample in samples {
            if sample.width > 1 && sample.fit() > best.fit() {
                best = sample;
            }
        }
        if best.has_fixed_fields() { best } else { Sample::split_by(NO_DELIMITER, head, is_whole, notation) }
    }

    pub fn of_whole_lines(head: &'a [u8], is_whole: bool, notation: Notation) -> Sample<'a> {
        Sample::split_by(NO_DELIMITER, head, is_whole, notation)
    }

    pub fn has_header(&self) -> bool {
        self.header().is_some()
    }

    pub fn spans_lines(&self) -> bool {
        self.spans_lines
    }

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

    fn fit(&self) -> Fit {
        let rows = self.fields_of_grid_rows();
        // A field that is a grid counts for more than one that has a grid in it, and that for more than a near miss.
        let of_field = |&field: &&[u8]| match self.kind_of(field) {
            _ if whole_grid(field).is_some() => 4,
            Kind::Puzzle | Kind::Complete => 3,
            Kind::Damaged => 1 + usize::from(field.iter().all(|&byte| is_cell(byte))),
            _ => 0,
        };
        let of_row = |row: &Vec<&[u8]>| {
            let spread = (4 * spread_grids(row, &rows).len()).max(2 * usize::from(has_a_field_for_each_cell(row)));
            row.iter().map(of_field).sum::<usize>() + spread
        };
        let names_a_role = !self.dialect.is_loose() && self.named_header().is_some();
        let is_regular =
            !self.dialect.is_loose() && self.header().is_some() && rows.iter().all(|row| row.len() == self.width);
        Fit {
            is_pasted: self.dialect.is_pasted,
            names_a_role,
            stray_quotes: Reverse(self.stray_quotes),
            grids_set_apart: rows.iter().map(of_row).sum(),
            fields: if is_regular { self.width } else { 1 },
        }
    }

    /// Whether grids keep to their fields. In a list whose lines start with any number of words, they do not.
    fn has_fixed_fields(&self) -> bool {
        let rows = self.fields_of_grid_rows();
        let first_grid = |row: &Vec<&[u8]>| row.iter().position(|&field| self.kind_of(field).is_grid());
        let places: BTreeSet<usize> = rows.iter().filter_map(first_grid).collect();
        let is_ragged = rows.iter().any(|row| row.len() != self.width);
        places.len() <= 1 || self.header().is_some() || !(self.dialect.is_loose() || is_ragged && self.width == 1)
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
    fn named_header(&self) -> Option<(Extent, &'a [u8])> {
        let names_a_role = |name: &&[u8]| {
            let is_one_name = !name.iter().any(|byte| b",;\t|=".contains(byte));
            is_one_name && meaning(&String::from_utf8_lossy(name)).is_some_and(|(named, _)| named != Named::Detail)
        };
        let mut rows = self.preamble.iter().copied().take(DIALECT_ROWS).filter(|(_, row)| self.fits(row));
        rows.find(|(_, row)| self.names(row).iter().any(names_a_role) && !self.is_like_a_record(row))
    }

    /// The header: a row that names a role, or else the first that fits the records and is not one of them.
    fn header(&self) -> Option<(Extent, &'a [u8])> {
        let first = || self.preamble.iter().copied().find(|(_, row)| self.fits(row));
        let is_header = |(_, row): &(Extent, &'a [u8])| {
            self.width > 1
                && !self.is_like_a_record(row)
                && !self.names(row).iter().skip(1).any(|name| name.len() > 1 && is_placeholder(name))
        };
        self.named_header().or_else(|| first().filter(is_header))
    }

    /// The header of a single column whose name says nothing: the only word above the puzzles and among them, or the
    /// `0` that pandas gives a series.
    fn lone_header(&self, options: &ReadOptions) -> Option<(Extent, &'a [u8])> {
        let &(start, row) = self.preamble.first().filter(|_| self.width == 1 && self.first_grid.is_some())?;
        let name = self.names(row)[0];
        let is_word = name.first().is_some_and(u8::is_ascii_alphabetic) && self.fits(row) && !is_placeholder(name);
        let later = self.dialect.rows(self.head, self.is_whole).filter(|(other, _)| other.bytes > start.bytes);
        let mut later = later.map(|(_, row)| without_ending(row)).filter(|row| !is_decoration(row)).take(SAMPLE_ROWS);
        let is_header = match name {
            b"0" => !later.any(|row| Value::from(row).kind() == Kind::Number),
            _ => {
                is_word
                    && !options.predictions
                    && (row.starts_with(b"\"") || !later.any(|row| is_title(row, &self.notation)))
            }
        };
        is_header.then_some((start, row))
    }

    /// Whether a row without a grid has the values of a record, such as an id, rather than names.
    fn is_like_a_record(&self, row: &'a [u8]) -> bool {
        let names = self.names(row);
        let rows = self.fields_of_grid_rows();
        let Some(record) = rows.iter().find(|record| record.len() == names.len()) else { return false };
        // A data frame without names numbers its columns.
        let numbers: Vec<_> = names
            .iter()
            .filter(|name| !name.is_empty())
            .map(|name| str::from_utf8(name).ok()?.parse::<u64>().ok())
            .collect();
        let is_numbering = numbers.len() > 1
            && numbers[0] <= Some(1)
            && numbers.windows(2).all(|pair| pair[0].is_some_and(|number| Some(number + 1) == pair[1]));
        let without_digits =
            |field: &[u8]| field.iter().copied().filter(|byte| !byte.is_ascii_digit()).collect::<Vec<u8>>();
        let is_alike = |(name, value): (&&[u8], &&[u8])| {
            let has_digits = [name, value].iter().all(|field| field.iter().any(u8::is_ascii_digit));
            (!name.is_empty() && name == value) || (has_digits && without_digits(name) == without_digits(value))
        };
        let lacks_grid = |(name, &value): (&&[u8], &&[u8])| is_placeholder(name) && self.kind_of(value).is_grid();
        !is_numbering && (names.iter().zip(record).any(is_alike) || names.iter().zip(record).any(lacks_grid))
    }

    /// Where the records start in a table without a header. Above that are titles and counts.
    fn first_record(&self, options: &ReadOptions) -> Option<Extent> {
        let is_record = |&&(_, row): &&(Extent, &'a [u8])| {
            let value = Value::from(if self.width == 1 { self.names(row)[0] } else { without_ending(row) });
            let is_count = value.kind() == Kind::Number;
            let is_cut_short = without_ending(row).len() > 9 && without_ending(row).iter().all(|&byte| is_cell(byte));
            let is_a_row = self.width > 1 && self.names(row).len() == self.width && self.is_like_a_record(row);
            // A model may answer in words, so among predictions words are no title.
            value.kind() == Kind::Empty || is_cut_short || is_a_row || (options.predictions && !is_count)
        };
        self.preamble.iter().find(is_record).map(|&(start, _)| start).or(self.first_grid)
    }

    /// Settles the header, the first record, the columns and their roles.
    ///
    /// The columns are judged by a sample of the first rows. If grids may start only after that sample, some rows from
    /// the first grid onwards are added to it.
    pub fn into_table(self, options: &ReadOptions) -> Result<Table, Refusal> {
        let lone_header = self.lone_header(options).filter(|_| self.header().is_none());
        let header = self.header().or(lone_header);
        let rows = || self.dialect.rows(self.head, self.is_whole);
        let start = match header {
            Some((start, row)) => {
                let lines = self.dialect.row_extent(row, true).map_or(1, |row| row.lines);
                Extent { bytes: start.bytes + row.len() as u64, lines: start.lines + lines }
            }
            None => self.first_record(options).ok_or(Refusal::NoPuzzle)?,
        };
        let above = || rows().take_while(|(row, _)| row.bytes < header.map_or(start, |(start, _)| start).bytes);
        let mut titles = Skips::default();
        above().for_each(|(start, row)| titles.add_line(start.lines, without_ending(row)));

        let grid_rows = self.fields_of_grid_rows();
        let names = header.map_or(Vec::new(), |(_, row)| self.names(row));
        let spans = self.spans(&grid_rows, names.len());
        let unnamed = usize::from(names.len() + 1 == self.width && are_numbered(&grid_rows));
        let name = |span: &Span| {
            let name = names.get(span.first.checked_sub(unnamed)?).filter(|name| !name.is_empty())?;
            Some(String::from_utf8_lossy(name).replace("\"\"", "\""))
        };
        let mut columns: Vec<Column> = spans.iter().map(|span| Column::new(name(span), span.first + 1)).collect();
        let records = rows().filter(|(row, raw)| row.bytes >= start.bytes && !is_decoration(without_ending(raw)));
        let first_grid = self.first_grid.unwrap_or_default().bytes;
        // A sentence that mentions puzzles is no header.
        let is_name = |name: &&[u8]| name.split(|&byte| byte == b' ').count() <= 2;
        let is_empty = self.is_whole
            && self.named_header().is_some()
            && names.iter().all(is_name)
            && records.clone().next().is_none();
        let mut is_sampled = sampler();
        let sampled = records.clone().take_while(|(_, raw)| is_sampled(raw.len())).count();
        let late = records.clone().skip(sampled).filter(|(row, _)| row.bytes >= first_grid);
        let is_grid_late =
            records.clone().nth(sampled).is_some_and(|(row, _)| row.bytes <= first_grid || sampled == SAMPLE_ROWS);
        for (_, raw) in records.take(sampled).chain(late.take(if is_grid_late { DIALECT_ROWS } else { 0 })) {
            let row = without_fractions(without_ending(raw));
            let fields: Vec<&[u8]> = self.dialect.fields(&row).collect();
            if fields.len() == self.width {
                for (span, column) in spans.iter().zip(&mut columns) {
                    let value = span.value(&fields, self.width, self.dialect.delimiter == b' ');
                    column.add(&value.with_notation(&self.notation));
                }
            }
        }
        let roles = match Roles::assign(columns, options) {
            Err(Refusal::NoPuzzle | Refusal::AmbiguousColumn { .. }) if is_empty => Roles::of_one_column(options),
            roles => roles?,
        };
        let rivals = |test: fn(&Column) -> bool| roles.columns.iter().filter(|column| test(column)).count() > 1;
        let has_rival =
            rivals(Column::holds_puzzles) || rivals(|column| column.count(Kind::Complete) > column.count(Kind::Puzzle));
        let mut table = Table {
            dialect: self.dialect,
            width: if spans.len() == 1 { spans[0].fields } else { self.width },
            spans,
            header: header.map(|(start, row)| (start.lines, row.to_vec())),
            start,
            titles,
            is_empty,
            has_titles: match lone_header {
                // The header may really be the first of several titles, with the next one past the sample.
                Some((_, row)) => row[0].is_ascii_alphabetic(),
                None => {
                    header.is_none()
                        && !options.predictions
                        && above().any(|(_, row)| {
                            !is_decoration(without_ending(row)) && is_title(without_ending(row), &self.notation)
                        })
                }
            },
            falls_back_to_text: !has_rival
                && options.column_flag().is_none()
                && !(options.predictions && header.is_some()),
            predictions: options.predictions,
            steps: Vec::new(),
            roles,
        };
        table.steps = table.plain_steps();
        Ok(table)
    }

    /// The columns: the grids that are spread over fields, and each other field.
    fn spans(&self, rows: &[Vec<&[u8]>], names: usize) -> Vec<Span> {
        let usual = rows.iter().filter(|row| row.len() == self.width);
        let mut spread = usual.map(|row| spread_grids(row, rows)).rev().max_by_key(Vec::len).unwrap_or_default();
        // Every record is damaged. Each still gets its own message.
        if spread.is_empty()
            && !rows.is_empty()
            && rows.iter().all(|row| has_a_field_for_each_cell(row) && row.iter().all(|field| field.len() < 81))
        {
            return vec![Span { first: 0, fields: 81 }];
        }
        let is_alone =
            |first: &usize| !spread.iter().any(|span| (span.first..span.first + span.fields).contains(first));
        let alone: Vec<Span> =
            (0..self.width.max(names)).filter(is_alone).map(|first| Span { first, fields: 1 }).collect();
        spread.extend(alone);
        spread.sort();
        spread
    }
}
