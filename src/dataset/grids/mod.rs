//! Inputs that draw each puzzle as nine rows.
//!
//! Rows are gathered into *runs*, with nothing between them but the gaps that this input has inside its grids. A run is
//! never split to complete a grid that is short of a row, so one damaged grid cannot shift the next.

mod line;
mod run;

use line::{Line, Row, Style};
use run::Numbered;

use super::batch::Batch;
use super::cells::{self, without_fractions};
use super::table::{is_record, is_status};
use super::text::{is_comment, lines};

/// Rows of the head that are enough to decide from.
const SAMPLE_ROWS: usize = 90;
/// A run is cut by here, a multiple of every stride, so that grids with nothing between them stream too.
const LONGEST_RUN: usize = 99_000;

/// What lies between two rows.
#[derive(Clone, Copy, Default, PartialEq)]
struct Gap {
    empty_lines: u64,
    rules: u64,
    comments: u64,
}

impl Gap {
    fn add(&mut self, line: &[u8]) {
        *match line.trim_ascii() {
            [] => &mut self.empty_lines,
            _ if is_comment(line) => &mut self.comments,
            _ => &mut self.rules,
        } += 1;
    }

    fn height(self) -> u64 {
        self.empty_lines + self.rules + self.comments
    }
}

#[derive(Default)]
pub(super) struct Grids {
    style: Style,
    /// The gaps between the rows and the bands of one grid.
    inner_gaps: Vec<Gap>,
    /// The rows of an unfinished grid, from earlier runs, and whether words came after them.
    unfinished: Vec<Numbered>,
    is_interrupted: bool,
    run: Vec<Numbered>,
    /// How many gaps the run has, and what has followed its last row.
    gaps_in_run: usize,
    gap: Gap,
    /// The latest title that was only a number.
    last_number: Option<u64>,
}

impl Grids {
    /// Learns the style of the head, and says how many of its first lines are sound rows and how many are records.
    pub fn survey(head: &[u8], newline: u8) -> (Grids, usize, usize) {
        let (mut records, mut sample) = (0, Vec::new());
        let texts = lines(head, newline, 1).map(|(_, line)| line).filter(|line| !is_status(line));
        for line in texts.clone() {
            if is_record(line) {
                records += 1;
            } else if line.len() >= 8 && matches!(Style::default().classify(line), Line::Row(_)) {
                sample.push(line);
            }
            if records * 9 + sample.len() >= SAMPLE_ROWS {
                break;
            }
        }
        let style = Style::of(&sample);
        let rows = sample.iter().filter(|line| matches!(style.classify(line), Line::Row(Row::Sound(_)))).count();
        let inner_gaps = if rows > 0 { inner_gaps(texts, &style) } else { Vec::new() };
        (Grids { style, inner_gaps, ..Grids::default() }, rows, records)
    }

    /// Reads some more lines. A grid that may go on is kept for the next call.
    pub fn parse(&mut self, text: &[u8], newline: u8, first_line: u64, batch: &mut Batch) {
        for (number, line) in lines(text, newline, first_line) {
            let line = &without_fractions(line);
            if is_status(line) || (line.len() >= cells::NEAR_MISS_CELLS && is_record(line)) {
                self.finish(batch);
                batch.push(number, cells::read(line));
                continue;
            }
            let earlier_rows = if self.is_interrupted { 0 } else { self.unfinished.len() };
            let inside_grid = !(earlier_rows + self.run.len()).is_multiple_of(9);
            match self.style.classify(line) {
                Line::Gap => self.gap.add(line),
                Line::Title { cells: 5.., stray } if inside_grid => self.push(number, Row::Stray(stray.into()), batch),
                // A count, or the number of the next puzzle.
                Line::Row(Row::Miscounted(..5)) if !inside_grid || self.is_next_number(line) => {
                    self.last_number = whole_number(line);
                    self.interrupt(batch);
                }
                Line::Title { .. } => self.interrupt(batch),
                Line::Row(row) => self.push(number, row, batch),
            }
        }
    }

    /// Ends the grid in progress, complete or not.
    pub fn finish(&mut self, batch: &mut Batch) {
        self.end_run(batch);
        self.flush(batch);
    }

    fn push(&mut self, line: u64, row: Row, batch: &mut Batch) {
        let gap = std::mem::take(&mut self.gap);
        if gap.height() > 0 && !self.run.is_empty() {
            self.gaps_in_run += 1;
            let is_due = self.run.len() >= LONGEST_RUN / 2 && self.gaps_in_run.is_multiple_of(9);
            if is_due || !self.inner_gaps.contains(&gap) {
                self.end_run(batch);
            }
        }
        self.run.push((line, row));
        if self.run.len() == LONGEST_RUN {
            self.end_run(batch);
        }
    }

    fn is_next_number(&self, line: &[u8]) -> bool {
        self.last_number.is_some_and(|last| whole_number(line) == Some(last + 1))
    }

    fn interrupt(&mut self, batch: &mut Batch) {
        self.end_run(batch);
        self.is_interrupted = true;
    }

    fn end_run(&mut self, batch: &mut Batch) {
        let Some(&(first, _)) = self.run.first() else { return };
        let widest_gap = self.inner_gaps.iter().map(|gap| gap.height()).fold(1, u64::max);
        let most_rows = match self.unfinished.last() {
            // Words may have taken the place of a row.
            _ if self.is_interrupted => 8,
            Some(&(last, _)) if first - last - 1 > widest_gap => 0,
            // Ten rows are one grid with a row too many, not a grid and a half.
            _ if self.run.len() < 9 => 10,
            _ => 9,
        };
        if self.unfinished.len() + self.run.len() > most_rows {
            self.flush(batch);
        }
        self.unfinished.append(&mut self.run);
        (self.is_interrupted, self.gaps_in_run) = (false, 0);
        if self.unfinished.len() >= 9 {
            self.flush(batch);
        }
    }

    fn flush(&mut self, batch: &mut Batch) {
        run::read(&self.unfinished, batch);
        self.unfinished.clear();
    }
}

/// The gaps among the first four rows, unless gaps are too rare to lie inside grids.
fn inner_gaps<'a>(lines: impl Iterator<Item = &'a [u8]>, style: &Style) -> Vec<Gap> {
    let (mut above_rows, mut gap) = (Vec::new(), Gap::default());
    for line in lines.take(3 * SAMPLE_ROWS) {
        match style.classify(line) {
            Line::Gap => gap.add(line),
            Line::Title { .. } | Line::Row(Row::Miscounted(..5)) => {}
            Line::Row(_) => above_rows.push(std::mem::take(&mut gap)),
        }
    }
    let gaps = above_rows.iter().skip(1).copied();
    // Gaps between grids alone come every nine rows, and between bands every three.
    let are_common = 5 * gaps.clone().filter(|gap| gap.height() > 0).count() >= above_rows.len();
    gaps.take(3).filter(|_| are_common).collect()
}

fn whole_number(line: &[u8]) -> Option<u64> {
    str::from_utf8(line).ok()?.trim().trim_end_matches(['.', ')']).parse().ok()
}
