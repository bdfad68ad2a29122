//! Telling the puzzle column from its label, for tables, JSON and Parquet alike.

use super::cells::{annotated_grid, is_near_miss, whole_grid};
use super::error::Refusal;
use crate::dataset::ReadOptions;
use crate::grid::Grid;

/// What a sample of one column holds.
#[derive(Clone, Debug, Default)]
pub(super) struct Column {
    pub name: Option<String>,
    /// Counted from 1, as `--column` does.
    pub number: usize,
    /// Grids with blanks, complete grids, and near misses.
    pub open: usize,
    pub complete: usize,
    pub damaged: usize,
}

impl Column {
    pub fn count_grid(&mut self, grid: &Grid) {
        *(if grid.clue_count() < 81 { &mut self.open } else { &mut self.complete }) += 1;
    }

    pub fn count_text(&mut self, text: &[u8]) {
        match whole_grid(text).or_else(|| annotated_grid(text)) {
            Some(grid) => self.count_grid(&grid),
            None => self.damaged += usize::from(is_near_miss(text)),
        }
    }

    pub fn grids(&self) -> usize {
        self.open + self.complete
    }

    pub fn holds_puzzles(&self) -> bool {
        self.open > self.complete && !self.name.as_deref().is_some_and(names_prediction)
    }

    pub fn is_named_as_label(&self) -> bool {
        self.name.as_deref().is_some_and(names_label)
    }

    fn is_named_as_puzzle(&self) -> bool {
        self.name.as_deref().is_some_and(names_puzzle)
    }

    fn describe(&self) -> String {
        self.name
            .as_ref()
            .map_or(format!("column {}", self.number), |name| format!("{name:?} (column {})", self.number))
    }
}

/// Whether the last part of a name such as `data.Puzzles` is one of `stems`, or its plural.
fn is_named(name: &str, stems: &[&str]) -> bool {
    let word = name.rsplit('.').next().unwrap_or(name).to_ascii_lowercase();
    stems.iter().any(|stem| word.strip_prefix(stem).is_some_and(|rest| ["", "s", "zes"].contains(&rest)))
}

pub(super) fn names_puzzle(name: &str) -> bool {
    is_named(name, &["puzzle", "quiz", "question", "problem", "board", "grid", "sudoku", "input"])
}

pub(super) fn names_label(name: &str) -> bool {
    is_named(name, &["solution", "answer"]) || names_prediction(name)
}

pub(super) fn names_prediction(name: &str) -> bool {
    is_named(name, &["prediction", "predicted", "pred"])
}

/// Positions in a list of columns.
#[derive(Clone, Copy, Debug)]
pub(super) struct Roles {
    pub puzzle: usize,
    pub label: Option<usize>,
}

/// Picks the puzzle column and its label. Contents decide, and names only break ties.
///
/// `side_by_side` says that a row had two grids with blanks. Without that, several columns of puzzles are one column
/// that wanders, as in a list whose rows start with a varying number of words.
pub(super) fn assign(columns: &[Column], options: &ReadOptions, side_by_side: bool) -> Result<Roles, Refusal> {
    let predicted = find_prediction(columns, options)?;
    let puzzle = match &options.column {
        Some(wanted) => find_wanted(columns, wanted)?,
        None => find_puzzle(columns, side_by_side)?,
    };
    let others = || (0..columns.len()).filter(|&index| index != puzzle);
    let complete = |&index: &usize| columns[index].complete > 0 && !columns[index].holds_puzzles();
    let named = |&index: &usize| columns[index].is_named_as_label();
    let label = predicted
        .or_else(|| others().filter(complete).find(named))
        .or_else(|| others().find(complete))
        .or_else(|| others().filter(named).find(|&index| columns[index].grids() + columns[index].damaged > 0));
    Ok(Roles { puzzle, label: label.filter(|&label| label != puzzle) })
}

/// The column that is named as the prediction, if predictions are wanted. Without one, there must be no choice.
fn find_prediction(columns: &[Column], options: &ReadOptions) -> Result<Option<usize>, Refusal> {
    if !options.predictions || options.column.is_some() {
        return Ok(None);
    }
    let named = columns.iter().position(|column| column.name.as_deref().is_some_and(names_prediction));
    let puzzle = columns.iter().position(Column::holds_puzzles);
    let is_candidate =
        |&(index, column): &(usize, &Column)| Some(index) != puzzle && column.name.is_some() && column.grids() > 0;
    let candidates = || columns.iter().enumerate().filter(is_candidate).map(|(_, column)| column);
    if named.is_none() && candidates().count() > 1 {
        return Err(Refusal::AmbiguousPrediction(list(candidates())));
    }
    Ok(named)
}

fn find_wanted(columns: &[Column], wanted: &str) -> Result<usize, Refusal> {
    let is_called = |name: &str| {
        [name, name.rsplit('.').next().unwrap_or(name)].iter().any(|name| name.eq_ignore_ascii_case(wanted))
    };
    let by_name = columns.iter().position(|column| column.name.as_deref().is_some_and(is_called));
    by_name
        .or_else(|| columns.iter().position(|column| wanted.parse() == Ok(column.number)))
        .ok_or_else(|| Refusal::UnknownColumn { wanted: wanted.to_owned(), columns: list(columns.iter()) })
}

fn find_puzzle(columns: &[Column], side_by_side: bool) -> Result<usize, Refusal> {
    let candidates = || columns.iter().filter(|column| column.holds_puzzles());
    if side_by_side && candidates().count() > 1 {
        return Err(Refusal::AmbiguousColumn(list(candidates())));
    }
    // A column of damaged puzzles outranks any complete grid, so that a label never stands in for its puzzle.
    let rank = |column: &Column| {
        let ruined = column.damaged > column.grids() && !column.is_named_as_label();
        (
            column.holds_puzzles(),
            column.is_named_as_puzzle(),
            column.open * usize::from(!column.is_named_as_label()),
            ruined,
            !column.is_named_as_label(),
        )
    };
    let in_play = |column: &Column| column.grids() + column.damaged > 0;
    let ranked =
        (0..columns.len()).rev().filter(|&index| in_play(&columns[index]) || columns[index].is_named_as_puzzle());
    let best = ranked.max_by_key(|&index| rank(&columns[index]));
    best.filter(|_| columns.iter().any(in_play)).ok_or(Refusal::NoPuzzle)
}

fn list<'a>(columns: impl Iterator<Item = &'a Column>) -> String {
    columns.take(20).map(Column::describe).collect::<Vec<_>>().join(", ")
}
