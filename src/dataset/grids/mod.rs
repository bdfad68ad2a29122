//! Inputs that draw each puzzle as nine rows.
//!
//! Rows are gathered into *runs* with nothing between them, and runs into grids. A run is never split to complete a
//! grid that is short of a row, so one damaged grid cannot shift the next.

mod line;

use line::{Line, Row, Style};

use super::batch::{Batch, Reading};
use super::cells;
use super::error::Damage;
use super::table::is_record;
use super::text::lines;
use crate::grid::Grid;

/// Rows of the head that are enough to decide from.
const SAMPLE_ROWS: usize = 90;
/// A run is cut here, a multiple of both strides, so that grids with nothing between them stream too.
const LONGEST_RUN: usize = 90_000;

type Rows = Vec<(u64, Row)>;

#[derive(Default)]
pub(super) struct Grids {
    style: Style,
    /// The most lines that lie between two rows of one grid.
    inner_gap: u64,
    /// The rows so far of a grid, from earlier runs.
    grid: Rows,
    run: Rows,
}

impl Grids {
    /// Learns the style of the head, and says how many of its first lines are sound rows and how many are records.
    pub fn survey(head: &[u8], newline: u8) -> (Grids, usize, usize) {
        let mut grids = Grids::default();
        let mut records = 0;
        let mut sample = Vec::new();
        for (number, line) in lines(head, newline, 1) {
            if is_record(line) {
                records += 1;
            } else if line.len() >= 8 && !matches!(Style::default().classify(line), Line::Gap | Line::Title { .. }) {
                sample.push((number, line));
            }
            if records * 9 + sample.len() >= SAMPLE_ROWS {
                break;
            }
        }
        grids.style = Style::of(&sample.iter().map(|&(_, line)| line).collect::<Vec<_>>());
        sample.retain(|(_, line)| matches!(grids.style.classify(line), Line::Row(Row::Sound(_))));
        let gaps = sample.windows(2).take(6).map(|pair| pair[1].0 - pair[0].0 - 1);
        grids.inner_gap = gaps.max().unwrap_or(0).max(1);
        (grids, sample.len(), records)
    }

    /// Reads some more lines. A grid that may go on is kept for the next call.
    pub fn parse(&mut self, text: &[u8], newline: u8, first_line: u64, batch: &mut Batch) {
        for (number, line) in lines(text, newline, first_line) {
            if line.len() >= cells::NEAR_MISS_CELLS && is_record(line) {
                self.finish(batch);
                batch.push(number, cells::read(line));
                continue;
            }
            let inside_grid = !(self.grid.len() + self.run.len()).is_multiple_of(9);
            match self.style.classify(line) {
                Line::Gap => self.end_run(batch),
                Line::Title { cells: 5.., stray } if inside_grid => self.run.push((number, Row::Stray(stray.into()))),
                // A count, or the number of the next puzzle.
                Line::Row(Row::Miscounted(..5)) if !inside_grid => self.finish(batch),
                Line::Title { .. } => self.finish(batch),
                Line::Row(row) => self.run.push((number, row)),
            }
            if self.run.len() == LONGEST_RUN {
                self.end_run(batch);
            }
        }
    }

    /// Ends the grid in progress, complete or not.
    pub fn finish(&mut self, batch: &mut Batch) {
        self.end_run(batch);
        self.end_grid(batch);
    }

    fn end_run(&mut self, batch: &mut Batch) {
        let (Some(&(first, _)), last) = (self.run.first(), self.grid.last()) else { return };
        // Ten rows are one grid with a row too many, not a grid and a half.
        let fits = self.grid.len() + self.run.len() <= if self.run.len() < 9 { 10 } else { 9 };
        if !fits || last.is_some_and(|&(last, _)| first - last - 1 > self.inner_gap) {
            self.end_grid(batch);
        }
        self.grid.append(&mut self.run);
        if self.grid.len() >= 9 {
            self.end_grid(batch);
        }
    }

    fn end_grid(&mut self, batch: &mut Batch) {
        let rows = std::mem::take(&mut self.grid);
        let is_spacer = |(_, row): &(u64, Row)| matches!(row, Row::Empty);
        if rows.iter().all(is_spacer) && rows.len() != 9 {
            return;
        }
        let spaced =
            rows.len() > 9 && matches!(rows.len() % 10, 0 | 9) && rows.iter().skip(9).step_by(10).all(is_spacer);
        if spaced || rows.len().is_multiple_of(9) {
            rows.chunks(if spaced { 10 } else { 9 }).for_each(|rows| batch.push(rows[0].0, assemble(&rows[..9])));
            return;
        }
        // There is no telling where a row was lost, so every grid of the run is in doubt.
        let damage = Damage::Rows { start: rows[0].0, end: rows[rows.len() - 1].0, rows: rows.len() };
        for index in 0..((rows.len() + 4) / 9).max(1) {
            batch.push(rows[index * 9].0, Err(damage.clone().into()));
        }
    }
}

fn assemble(rows: &[(u64, Row)]) -> Reading {
    let start = rows[0].0;
    let mut grid = Grid::EMPTY;
    for (cells, &(line, ref row)) in grid.0.as_chunks_mut().0.iter_mut().zip(rows) {
        match *row {
            Row::Sound(row) => *cells = row,
            Row::Empty => {}
            Row::Miscounted(cells) => return Err(Damage::RowLength { start, line, cells }.into()),
            Row::Stray(ref value) => return Err(Damage::RowCharacter { start, line, value: value.clone() }.into()),
        }
    }
    Ok(grid)
}
