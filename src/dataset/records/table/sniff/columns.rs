//! Turning a sample into a [`Table`], with its columns and their roles.

use super::{DIALECT_ROWS, Sample};
use crate::dataset::error::Refusal;
use crate::dataset::limits::{SAMPLE_ROWS, sampler};
use crate::dataset::options::ReadOptions;
use crate::dataset::plan::roles::{Column, Roles};
use crate::dataset::records::blocks::Extent;
use crate::dataset::records::summary::Skips;
use crate::dataset::records::table::parse::{Table, is_decoration, is_title};
use crate::dataset::records::table::span::{Span, are_numbered, has_a_field_for_each_cell, spread_grids};
use crate::dataset::records::text::cells::without_fractions;
use crate::dataset::records::text::lines::without_ending;
use crate::dataset::records::value::Kind;

impl<'a> Sample<'a> {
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
