//! Turning lines into grids and notes.
//!
//! Rows are gathered into *runs*, with nothing between them but the gaps that this input has inside its grids. A run is
//! never split to complete a grid that is short of a row, so one damaged grid cannot shift the next.

use super::run;
use crate::dataset::records::summary::Skipped;
use crate::dataset::records::text::cells::{
    Found, NEAR_MISS_CELLS, NEAR_MISS_ROW_CELLS, diagnose, status, without_fractions,
};
use crate::dataset::records::text::row::{Line, Numbered, Row, Style, assemble, is_comment, numbers_columns};
use crate::dataset::records::value::{Kind, Value};
use crate::fault::Fault;
use crate::solver::Status;

/// The most rows that a run holds before its start is handed on, so that grids with nothing between them stream too. It
/// is a multiple of every stride (9, 10 and 11 rows).
const LONGEST_RUN: usize = 99_000;

pub enum Item {
    Grid {
        found: Found,
        is_drawn: bool,
    },
    /// A puzzle and its label on one line.
    Pair([Found; 2]),
    /// A word such as `unsolvable` in the place of a grid.
    Absent(Fault),
    Note(Note),
    Comment(Skipped),
}

/// A line of words. It has a `fault` in case it stands for a grid, and a `skipped` in case it is only a note.
pub struct Note {
    pub fault: Fault,
    pub skipped: Skipped,
}

impl Note {
    pub fn of(number: u64, line: &[u8]) -> Note {
        Note { fault: diagnose(line).into(), skipped: Skipped::line(number, line) }
    }
}

/// Turns lines into items.
pub trait Scan: Send {
    /// Reads a line. A grid that may go on is kept for later.
    fn scan(&mut self, number: u64, line: &[u8]);

    /// Ends the grid in progress, complete or not.
    fn finish(&mut self);

    /// Called while the input stalls. Ends any grids that no later line could change.
    fn settle(&mut self) {}

    /// What has been found, each with its line.
    fn items(&mut self) -> &mut Vec<(u64, Item)>;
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

/// How the grids of one input are drawn.
#[derive(Clone, Debug, Default)]
pub struct Drawing {
    style: Style,
    /// The gaps between the rows and the bands of one grid.
    inner_gaps: Vec<Gap>,
    /// Whether each grid has a row of column numbers above it.
    has_column_numbers: bool,
    /// How many of the sampled lines have nine cells.
    pub rows: usize,
    /// How many of the sampled lines hold a whole grid.
    pub one_line_grids: usize,
}

impl Drawing {
    /// Learns from the first `lines` how rows are written, which gaps lie inside a grid, and whether columns are
    /// numbered.
    pub fn of(lines: &[&[u8]]) -> Drawing {
        let one_line_grids = lines.iter().filter(|line| is_one_line_grid(line)).count();
        let lines: Vec<&[u8]> =
            lines.iter().copied().filter(|line| status(line).is_none() && !is_one_line_grid(line)).collect();
        let style = Style::of(&lines);
        let mut rows = Vec::new();
        let mut gap = Gap::default();
        let mut sound_rows = 0;
        for line in lines {
            match style.classify(line) {
                Line::Gap => gap.add(line),
                Line::Title { .. } | Line::Row(Row::Miscounted(..NEAR_MISS_ROW_CELLS)) => {}
                Line::Row(row) => {
                    sound_rows += usize::from(matches!(row, Row::Sound(_) | Row::Stray(_, Some(_))));
                    rows.push((std::mem::take(&mut gap), numbers_columns(line)));
                }
            }
        }
        // A solution may start with 123456789 too, but then only eight rows follow.
        let has_column_numbers = rows.len() >= 10 && rows.iter().step_by(10).all(|&(_, numbers)| numbers) && !rows[9].1;
        if has_column_numbers {
            rows = rows.chunks(10).flat_map(|grid| &grid[1..]).copied().collect();
        }
        let gaps = rows.iter().skip(1).map(|&(gap, _)| gap);
        // Gaps only between grids come every nine rows, and gaps between bands every three. So gaps that come at least
        // every five rows lie inside the grids too.
        let are_common = 5 * gaps.clone().filter(|gap| gap.height() > 0).count() >= rows.len();
        Drawing {
            style,
            inner_gaps: gaps.take(3).filter(|_| are_common).collect(),
            has_column_numbers,
            rows: sound_rows,
            one_line_grids,
        }
    }
}

fn is_one_line_grid(line: &[u8]) -> bool {
    line.len() >= NEAR_MISS_CELLS && !is_comment(line) && Value::from(line).kind().is_grid()
}

#[derive(Default)]
pub struct Scanner {
    /// Absent if every grid lies on one line.
    drawing: Option<Drawing>,
    items: Vec<(u64, Item)>,
    /// The rows of an unfinished grid, from earlier runs.
    unfinished: Vec<Numbered>,
    /// Whether words came after the unfinished rows.
    is_interrupted: bool,
    run: Vec<Numbered>,
    /// How many gaps the run has.
    gaps_in_run: usize,
    /// What has followed the run's last row.
    gap: Gap,
    /// The latest title that was only a number.
    last_number: Option<u64>,
    is_below_column_numbers: bool,
}

impl Scanner {
    pub fn new(drawing: Option<Drawing>) -> Scanner {
        Scanner { drawing, ..Scanner::default() }
    }
}

impl Scan for Scanner {
    fn scan(&mut self, number: u64, line: &[u8]) {
        let line = &without_fractions(line);
        let value = Value::from(&line[..]);
        let earlier_rows = if self.is_interrupted { 0 } else { self.unfinished.len() };
        let inside_grid = !(earlier_rows + self.run.len()).is_multiple_of(9);
        if is_comment(line) {
            self.gap.add(line);
            return self.items.push((number, Item::Comment(Skipped::line(number, line))));
        }
        if status(line).is_some_and(|status| self.is_caption(number, status)) {
            self.finish();
            return self.items.push((number, Item::Comment(Skipped::line(number, line))));
        }
        let mut grids =
            if self.drawing.is_none() || line.len() >= NEAR_MISS_CELLS { value.grids() } else { Vec::new() };
        let is_word = line.iter().any(u8::is_ascii_alphabetic);
        let is_absent = is_word && value.kind_given(&grids) == Kind::Empty && (!inside_grid || status(line).is_some());
        if is_absent || !grids.is_empty() {
            self.finish();
            let item = match (grids.pop(), value.answer_after_puzzle()) {
                (None, _) => Item::Absent(diagnose(line).into()),
                (Some(label), Some(_)) => Item::Pair([Found::new(value.puzzle(true)), label]),
                (Some(_), None) if !grids.is_empty() => {
                    Item::Grid { found: Found::new(value.puzzle(false)), is_drawn: false }
                }
                (Some(found), None) => Item::Grid { found, is_drawn: false },
            };
            return self.items.push((number, item));
        }
        let Some(drawing) = &self.drawing else {
            return self.items.extend(match line.trim_ascii() {
                [] => None,
                text if text.iter().any(u8::is_ascii_alphanumeric) => {
                    Some((number, Item::Note(Note::of(number, line))))
                }
                _ => Some((number, Item::Comment(Skipped::line(number, line)))),
            });
        };
        if drawing.has_column_numbers && !inside_grid && !self.is_below_column_numbers && numbers_columns(line) {
            self.is_below_column_numbers = true;
            return self.interrupt(number, line);
        }
        match drawing.style.classify(line) {
            Line::Gap => self.gap.add(line),
            Line::Title { cells: NEAR_MISS_ROW_CELLS.., stray } if inside_grid => {
                self.push(number, Row::Stray(stray.into(), None))
            }
            // A count, or the number of the next puzzle.
            Line::Row(Row::Miscounted(..NEAR_MISS_ROW_CELLS)) if !inside_grid || self.is_next_number(line) => {
                self.last_number = whole_number(line);
                self.interrupt(number, line);
            }
            Line::Title { .. } => self.interrupt(number, line),
            Line::Row(row) => self.push(number, row),
        }
    }

    fn finish(&mut self) {
        self.end_run();
        self.flush();
    }

    /// Ends a run of whole grids that a gap has followed, since no row can join it.
    fn settle(&mut self) {
        if self.gap.height() > 0 && self.unfinished.is_empty() && self.run.len().is_multiple_of(9) {
            self.end_run();
        }
    }

    fn items(&mut self) -> &mut Vec<(u64, Item)> {
        &mut self.items
    }
}

impl Scanner {
    /// Whether a status on line `number` is said of the grid just above it, rather than written in place of the next.
    fn is_caption(&self, number: u64, status: Status) -> bool {
        let Some(rows) = self.run.last_chunk::<9>().filter(|rows| rows[8].0 + 1 == number) else { return false };
        status == Status::Multiple || assemble(rows).is_ok_and(|grid| !grid.solves(&grid))
    }

    fn inner_gaps(&self) -> &[Gap] {
        self.drawing.as_ref().map_or(&[], |drawing| &drawing.inner_gaps)
    }

    /// Adds a row to the run. The run is ended first if the gap above the row is not one that lies inside a grid, or if
    /// the run is very long and this gap lies between two grids.
    fn push(&mut self, line: u64, row: Row) {
        let gap = std::mem::take(&mut self.gap);
        self.is_below_column_numbers = false;
        if gap.height() > 0 && !self.run.is_empty() {
            self.gaps_in_run += 1;
            let is_due = self.run.len() >= LONGEST_RUN / 2 && self.gaps_in_run.is_multiple_of(9);
            if is_due || !self.inner_gaps().contains(&gap) {
                self.end_run();
            }
        }
        self.run.push((line, row));
        if self.run.len() >= LONGEST_RUN {
            self.hand_on_start_of_run();
        }
    }

    /// Hands on all but the last grids of a very long run.
    ///
    /// The last grids show whether those before them are in step. They stay in the run until later grids show the same
    /// for them.
    fn hand_on_start_of_run(&mut self) {
        self.flush();
        let mut grids = run::grids(&self.run);
        let waiting = grids.split_off(grids.len().saturating_sub(run::STEP_CHECK_GRIDS + 1));
        self.run.retain(|&(line, _)| waiting.first().is_some_and(|&(first, _)| line >= first));
        self.items.extend(grids.into_iter().map(|(line, found)| (line, Item::Grid { found, is_drawn: true })));
    }

    fn is_next_number(&self, line: &[u8]) -> bool {
        self.last_number.is_some_and(|last| whole_number(line) == Some(last + 1))
    }

    /// Ends the run at a line of words, which becomes a note.
    fn interrupt(&mut self, number: u64, line: &[u8]) {
        self.end_run();
        self.is_interrupted = true;
        self.items.push((number, Item::Note(Note::of(number, line))));
    }

    /// Ends the run. Its rows join the unfinished ones if both can belong to one grid, and otherwise those are handed
    /// on first. Afterwards the run is empty, and fewer than nine rows are unfinished.
    fn end_run(&mut self) {
        let Some(&(first, _)) = self.run.first() else { return };
        let widest_gap = self.inner_gaps().iter().map(|gap| gap.height()).fold(1, u64::max);
        let most_rows = match self.unfinished.last() {
            // Words may have taken the place of a row.
            _ if self.is_interrupted => 8,
            Some(&(last, _)) if first - last - 1 > widest_gap => 0,
            // Ten rows are one grid with a row too many, not a grid and a half.
            _ if self.run.len() < 9 => 10,
            _ => 9,
        };
        if self.unfinished.len() + self.run.len() > most_rows {
            self.flush();
        }
        self.unfinished.append(&mut self.run);
        self.is_interrupted = false;
        self.gaps_in_run = 0;
        if self.unfinished.len() >= 9 {
            self.flush();
        }
    }

    /// Hands on the unfinished rows as grids, damaged or not.
    fn flush(&mut self) {
        self.items.extend(
            run::grids(&self.unfinished).into_iter().map(|(line, found)| (line, Item::Grid { found, is_drawn: true })),
        );
        self.unfinished.clear();
    }
}

fn whole_number(line: &[u8]) -> Option<u64> {
    str::from_utf8(line).ok()?.trim().trim_end_matches(['.', ')']).parse().ok()
}
