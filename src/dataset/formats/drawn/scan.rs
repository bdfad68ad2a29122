//! Turning lines into grids and notes.
//!
//! Rows are gathered into *runs*, with nothing between them but the gaps that this input has inside its grids. A run is
//! never split to complete a grid that is short of a row, so one damaged grid cannot shift the next.

use super::run::{self, DrawnRow};
use super::style::{DrawnLine, Style, numbers_columns};
use crate::answer::strict::{diagnose, is_comment, status, without_fractions};
use crate::answer::{Cells, Found, Notation, Token, Value, is_placeholder};
use crate::dataset::columns::Skipped;
use crate::dataset::error::ReadError;
use crate::puzzle::Status;

/// The most grids that a run holds before it is handed on, so that grids with nothing between them stream too.
const LONGEST_RUN: usize = 11_000;

pub enum Item {
    Grid {
        found: Found,
        is_drawn: bool,
    },
    /// A word such as `unsolvable` in the place of a grid.
    Absent(Found),
    /// A line of words. Where there are no drawn grids, it comes with its fault, in case it stands for a grid.
    Note(Skipped, Option<Found>),
    Comment(Skipped),
}

/// What lies between two rows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Gap {
    empty_lines: u64,
    rules: u64,
    comments: u64,
}

impl Gap {
    fn add(&mut self, line: &[u8]) {
        if line.trim_ascii().is_empty() {
            self.empty_lines += 1;
        } else {
            self.rules += 1;
        }
    }

    fn height(self) -> u64 {
        self.empty_lines + self.rules + self.comments
    }
}

/// How the grids of one input are drawn.
#[derive(Clone, Debug)]
pub struct Drawing {
    style: Style,
    /// The gaps between the rows and the bands of one grid.
    inner_gaps: Vec<Gap>,
    /// Whether each grid has a row of column numbers above it.
    has_column_numbers: bool,
    /// How many of the sampled lines are as long as a row.
    pub rows: usize,
    /// How many of the sampled lines hold a whole grid.
    pub one_line_grids: usize,
}

impl Drawing {
    /// Learns from the first `lines` how rows are written, which gaps lie inside a grid, and whether columns are
    /// numbered. It is `None` if they should be grids `of_candidates`, and are not.
    pub fn of(lines: &[&[u8]], of_candidates: bool, notation: &Notation) -> Option<Drawing> {
        let side = notation.side;
        let candidates = if of_candidates { Some(Style::of_candidates(lines)?) } else { None };
        let is_grid =
            |line: &&[u8]| !of_candidates && !is_comment(line, notation) && !grids_of(line, notation).is_empty();
        let (grids, lines): (Vec<&[u8]>, Vec<&[u8]>) =
            lines.iter().copied().filter(|line| status(line).is_none()).partition(is_grid);
        let uncommented: Vec<&[u8]> = lines.iter().copied().filter(|line| !is_comment(line, notation)).collect();
        let style = candidates.unwrap_or_else(|| Style::of(&uncommented, notation));

        // For each row, the gap above it and whether it may number the columns.
        let mut rows = Vec::new();
        let mut gap = Gap::default();
        let mut whole_rows = 0;
        for line in lines {
            if is_comment(line, notation) {
                gap.comments += 1;
                continue;
            }
            let length = match style.classify(line) {
                DrawnLine::Gap => {
                    gap.add(line);
                    continue;
                }
                DrawnLine::Title(_) => 0,
                DrawnLine::Row(cells) => cells.tokens.len(),
                DrawnLine::Spacer => side + 1,
            };
            whole_rows += usize::from(length == side);
            if length >= notation.half_row() {
                rows.push((std::mem::take(&mut gap), numbers_columns(line, notation)));
            }
        }
        // A solution may start with 1 2 3 too, but then one row fewer follows.
        let adds_up = rows.len().is_multiple_of(side + 1) || rows.len() > 8 * side || side >= 9;
        let has_column_numbers =
            rows.len() > side && adds_up && rows.iter().step_by(side + 1).all(|row| row.1) && !rows[side].1;
        if has_column_numbers {
            rows = rows.chunks(side + 1).flat_map(|grid| &grid[1..]).copied().collect();
        }
        // The first band and the gap below it show every gap that lies inside a grid, if such gaps come often enough.
        let (box_rows, box_columns) = notation.symbols.size().box_shape();
        let gaps = rows.iter().skip(1).map(|&(gap, _)| gap);
        let are_common =
            gaps.clone().filter(|gap| gap.height() > 0).count() * side >= rows.len() * box_rows.min(3) * 3 / 5;
        let inner_gaps = if are_common { gaps.take(box_rows.max(box_columns)).collect() } else { Vec::new() };
        Some(Drawing { style, inner_gaps, has_column_numbers, rows: whole_rows, one_line_grids: grids.len() })
    }
}

/// The grids that lie wholly on a line.
fn grids_of(line: &[u8], notation: &Notation) -> Vec<Found> {
    // A row of a small grid, with its spaces and bars, is as long as half a grid.
    let cells = || line.iter().filter(|&&byte| notation.is_cell(byte)).count();
    let is_long = line.len() > notation.half_grid() && cells() > notation.half_grid().max(2 * notation.side);
    if is_long { Value::from(line).grids(notation) } else { Vec::new() }
}

#[derive(Default)]
pub struct Scanner {
    notation: Notation,
    /// Absent if every grid lies on one line.
    drawing: Option<Drawing>,
    /// What has been found, each with its line.
    pub items: Vec<(u64, Item)>,
    /// The rows of an unfinished grid, from earlier runs.
    unfinished: Vec<DrawnRow>,
    /// Whether words came after the unfinished rows.
    is_interrupted: bool,
    run: Vec<DrawnRow>,
    /// The first line of the run, if its start has been handed on.
    start_of_long_run: Option<u64>,
    /// What has followed the run's last row.
    gap: Gap,
    /// The latest title that was only a number.
    last_number: Option<u64>,
    is_below_column_numbers: bool,
}

impl Scanner {
    pub fn new(drawing: Option<Drawing>, notation: Notation) -> Scanner {
        Scanner { drawing, notation, ..Scanner::default() }
    }

    /// Reads a line. A grid that may go on is kept for later.
    pub fn scan(&mut self, number: u64, line: &[u8]) -> Result<(), ReadError> {
        let line = &without_fractions(line, &self.notation);
        if is_comment(line, &self.notation) {
            self.gap.comments += 1;
            self.items.push((number, Item::Comment(Skipped::line(number, line, &self.notation))));
            return Ok(());
        }
        let earlier_rows = if self.is_interrupted { 0 } else { self.unfinished.len() };
        let is_inside_grid = !(earlier_rows + self.run.len()).is_multiple_of(self.notation.side);
        let items = self.items_of(number, line, is_inside_grid);
        if !items.is_empty() {
            self.finish()?;
            self.items.extend(items.into_iter().map(|item| (number, item)));
            return Ok(());
        }
        let Some(drawing) = &self.drawing else { return Ok(()) };
        if drawing.has_column_numbers
            && !is_inside_grid
            && !self.is_below_column_numbers
            && numbers_columns(line, &self.notation)
        {
            self.is_below_column_numbers = true;
            return self.interrupt(number, line);
        }
        let is_short = |cells: &Cells| cells.tokens.len() < self.notation.half_row();
        let row = |cells, is_spacer| DrawnRow { line: number, cells, is_spacer };
        match drawing.style.classify(line) {
            DrawnLine::Gap => {
                self.gap.add(line);
                Ok(())
            }
            DrawnLine::Title(cells) if is_short(&cells) || !is_inside_grid => self.interrupt(number, line),
            // A count, or the number of the next puzzle.
            DrawnLine::Row(cells) if is_short(&cells) && (!is_inside_grid || self.is_next_number(line)) => {
                self.last_number = whole_number(line);
                self.interrupt(number, line)
            }
            DrawnLine::Title(cells) | DrawnLine::Row(cells) => self.push(row(cells, false)),
            DrawnLine::Spacer => {
                self.push(row(Cells { tokens: vec![Token::Blank; self.notation.side], stray: None }, true))
            }
        }
    }

    /// What a line is if it is no part of a drawing: grids on one line, a word in the place of one, or a caption.
    fn items_of(&self, number: u64, line: &[u8], is_inside_grid: bool) -> Vec<Item> {
        let notation = &self.notation;
        let skipped = || Skipped::line(number, line, notation);
        if line.iter().any(u8::is_ascii_alphabetic) && is_placeholder(line) {
            match status(line) {
                Some(status) if self.is_caption(number, status) => return vec![Item::Comment(skipped())],
                None if is_inside_grid => {}
                _ => return vec![Item::Absent(diagnose(line, notation))],
            }
        }
        let value = Value::from(line);
        let mut grids = if self.drawing.is_some() { grids_of(line, notation) } else { value.grids(notation) };
        if grids.len() > 1 {
            let label = value.answer_after_puzzle(notation);
            grids = [Found::from(value.puzzle(label.is_some(), false, notation))].into_iter().chain(label).collect();
        }
        if !grids.is_empty() || self.drawing.is_some() || line.trim_ascii().is_empty() {
            return grids.into_iter().map(|found| Item::Grid { found, is_drawn: false }).collect();
        }
        let has_words = line.iter().any(u8::is_ascii_alphanumeric);
        vec![if has_words { Item::Note(skipped(), Some(diagnose(line, notation))) } else { Item::Comment(skipped()) }]
    }

    /// Ends the grid in progress, complete or not.
    pub fn finish(&mut self) -> Result<(), ReadError> {
        self.end_run()?;
        self.flush();
        Ok(())
    }

    /// Whether a status on line `number` is said of the grid just above it, rather than written in place of the next.
    fn is_caption(&self, number: u64, status: Status) -> bool {
        let Some(start) = self.run.len().checked_sub(self.notation.side) else { return false };
        let is_unsolved =
            || run::assemble(&self.run[start..], &self.notation).board().is_some_and(|board| !board.solves(board));
        self.run.last().is_some_and(|last| last.line + 1 == number) && (status == Status::Multiple || is_unsolved())
    }

    fn inner_gaps(&self) -> &[Gap] {
        self.drawing.as_ref().map_or(&[], |drawing| &drawing.inner_gaps)
    }

    /// Adds a row to the run. The run is ended first if the gap above the row is not one that lies inside a grid.
    fn push(&mut self, row: DrawnRow) -> Result<(), ReadError> {
        let gap = std::mem::take(&mut self.gap);
        self.is_below_column_numbers = false;
        if gap.height() > 0 && !self.inner_gaps().contains(&gap) {
            self.end_run()?;
        }
        // A long run is cut where a grid ends, whether there are no spacers between its grids, or one or two.
        let side = self.notation.side;
        if self.run.len() >= LONGEST_RUN * side && self.run.len().is_multiple_of(side * (side + 1) * (side + 2)) {
            self.flush();
            self.start_of_long_run.get_or_insert(self.run[0].line);
            self.unfinished = std::mem::take(&mut self.run);
            self.flush();
        }
        self.run.push(row);
        Ok(())
    }

    fn is_next_number(&self, line: &[u8]) -> bool {
        self.last_number.is_some_and(|last| whole_number(line) == Some(last + 1))
    }

    /// Ends the run at a line of words, which becomes a note.
    fn interrupt(&mut self, number: u64, line: &[u8]) -> Result<(), ReadError> {
        self.end_run()?;
        self.is_interrupted = true;
        self.items.push((number, Item::Note(Skipped::line(number, line, &self.notation), None)));
        Ok(())
    }

    /// Ends the run. Its rows join the unfinished ones if both can belong to one grid, and otherwise those are handed
    /// on first. Afterwards the run is empty, and less than a grid is unfinished.
    ///
    /// # Errors
    /// If the start of the run has been handed on, and its end shows that a row was lost somewhere.
    fn end_run(&mut self) -> Result<(), ReadError> {
        let side = self.notation.side;
        let (Some(first), Some(last)) = (self.run.first(), self.run.last()) else { return Ok(()) };
        let rows = self.run.iter().filter(|row| !row.is_spacer).count();
        if let Some(start) = self.start_of_long_run.take()
            && rows == self.run.len()
            && !rows.is_multiple_of(side)
        {
            return Err(ReadError::new(run::out_of_step(start, last.line)).at(start));
        }
        let widest_gap = self.inner_gaps().iter().map(|gap| gap.height()).fold(1, u64::max);
        let most_rows = match self.unfinished.last() {
            // Words may have taken the place of a row.
            _ if self.is_interrupted => side - 1,
            Some(above) if first.line - above.line - 1 > widest_gap => 0,
            // One row more than a grid is a grid with a row too many, not a grid and a half.
            _ if self.run.len() < side => side + 1,
            _ => side,
        };
        if self.unfinished.len() + self.run.len() > most_rows {
            self.flush();
        }
        self.unfinished.append(&mut self.run);
        self.is_interrupted = false;
        if self.unfinished.len() >= side {
            self.flush();
        }
        Ok(())
    }

    /// Hands on the unfinished rows as grids, damaged or not.
    fn flush(&mut self) {
        let grids = run::grids(&self.unfinished, &self.notation);
        self.items.extend(grids.into_iter().map(|(line, found)| (line, Item::Grid { found, is_drawn: true })));
        self.unfinished.clear();
    }
}

fn whole_number(line: &[u8]) -> Option<u64> {
    str::from_utf8(line).ok()?.trim().trim_end_matches(['.', ')']).parse().ok()
}
