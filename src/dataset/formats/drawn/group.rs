//! Groups of lines that repeat: a puzzle, perhaps its solution, and perhaps notes.

use super::scan::Item;
use crate::answer::{Found, Value};
use crate::dataset::columns::{Batch, ColumnProfile, Roles};
use crate::dataset::error::ReadError;
use crate::dataset::options::{Predictions, ReadOptions};
use crate::dataset::plan::LabelPlace;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Grouping {
    /// Where each puzzle's solution is, if it has one.
    pub label: Option<LabelPlace>,
    /// How many lines of notes lie between two puzzles.
    pub notes: usize,
}

impl Grouping {
    /// Finds the pattern in the first items of an input. `is_whole` says that nothing follows them.
    pub fn of(items: &[(u64, Item)], is_whole: bool, predictions: bool, is_drawn: bool) -> Grouping {
        // A puzzle and its solution on one line are a row of a table, unless they have notes or drawn grids around
        // them.
        let has_pairs = items.windows(2).any(|pair| pair[0].0 == pair[1].0);
        let label = if has_pairs { Some(LabelPlace::After) } else { label_place(items, predictions) };
        // Words in the place of a prediction are a prediction, however regularly they come.
        let notes = if predictions && label.is_none() { 0 } else { notes(items, is_whole, label.is_some()) };
        if has_pairs && notes == 0 && !is_drawn { Grouping::default() } else { Grouping { label, notes } }
    }
}

/// Whether labels come before or after their puzzles, or `None` if the grids do not pair up. They pair up if most
/// puzzles are solved by a neighbour, or if grids with and without blanks alternate.
fn label_place(items: &[(u64, Item)], predictions: bool) -> Option<LabelPlace> {
    let grids: Vec<&Found> = items
        .iter()
        .filter_map(|(_, item)| if let Item::Grid { found, .. } = item { Some(found) } else { None })
        .collect();
    let puzzles = grids.iter().filter(|found| found.has_blanks).count();
    let solves = |puzzle: &Found, label: &Found| {
        puzzle.has_blanks && label.board().zip(puzzle.board()).is_some_and(|(label, puzzle)| label.solves(puzzle))
    };
    let after = grids.windows(2).filter(|pair| solves(pair[0], pair[1])).count();
    let before = grids.windows(2).filter(|pair| solves(pair[1], pair[0])).count();
    let is_usual = 2 * after.max(before) > puzzles.max(grids.len() - puzzles);
    // Even wrong labels alternate with their puzzles. Predictions with and without blanks may do so by chance, briefly.
    let turns = grids.windows(2).filter(|pair| pair[0].has_blanks != pair[1].has_blanks).count();
    let alternates = 10 * (turns + 1) >= 9 * grids.len() && grids.len() >= if predictions { 10 } else { 4 };
    let is_label_first = before > after || (before == after && grids.first().is_some_and(|first| !first.has_blanks));
    let place = if is_label_first { LabelPlace::Before } else { LabelPlace::After };
    (is_usual || alternates).then_some(place)
}

/// The number of notes that nearly every puzzle has, or 0.
fn notes(items: &[(u64, Item)], is_whole: bool, has_labels: bool) -> usize {
    let is_puzzle = |(_, item): &(u64, Item)| match item {
        Item::Grid { found, .. } => found.has_blanks || !has_labels,
        item => matches!(item, Item::Absent(_)),
    };
    // Notes with words are counted apart, since a count above the first puzzle must not pass for a note of words.
    let count = |between: &[(u64, Item)]| {
        let notes =
            between.iter().filter_map(|(_, item)| if let Item::Note(note, _) = item { Some(note) } else { None });
        let with_words = notes.clone().filter(|note| note.text.contains(char::is_alphabetic)).count();
        (notes.count(), with_words)
    };
    let (counts, words): (Vec<usize>, Vec<usize>) = items.split(is_puzzle).map(count).unzip();
    let [first, ref inner @ .., last] = counts[..] else { return 0 };
    let has_words_at_ends = words[0] + words[inner.len() + 1] > 0 || words.iter().all(|&words| words == 0);
    let votes = |notes: usize| inner.iter().filter(|&&count| count == notes).count();
    // The notes before the first puzzle and after the last must together make one more full set.
    let fits_ends = |notes: usize| !is_whole || (first + last >= notes && has_words_at_ends);
    let repeats = |&notes: &usize| 3 * votes(notes) >= 2 * inner.len() && fits_ends(notes);
    inner.iter().copied().max_by_key(|&notes| votes(notes)).filter(repeats).unwrap_or(0)
}

/// Makes a record of each group.
pub struct Grouper {
    grouping: Grouping,
    /// The columns are the puzzle and the grid that goes with it.
    pub roles: Roles,
    /// Whether every line of words is a note. If not, a line beyond the usual number of notes is a damaged grid.
    has_titles: bool,
    /// The first grid of a group whose second has not come.
    pending: Option<(u64, Found)>,
    /// How many notes have followed the latest puzzle. `None` before the first puzzle.
    notes_since_puzzle: Option<usize>,
}

impl Grouper {
    pub fn new(grouping: Grouping, has_titles: bool, options: &ReadOptions) -> Grouper {
        let mut roles = Roles::of_one_column(options);
        if grouping.label.is_some() {
            roles.columns.push(ColumnProfile::new(None, 2));
            roles.puzzle = Some(0);
            roles.prediction = options.has_predictions().then_some(1);
            roles.label = (options.labels
                && matches!(options.predictions, Predictions::Nowhere | Predictions::Elsewhere))
            .then_some(1);
        }
        Grouper { grouping, roles, has_titles, pending: None, notes_since_puzzle: None }
    }

    /// Takes the next item. A group that it completes becomes a record of `batch`. So does a group that it cuts short,
    /// with its puzzle or its label missing.
    pub fn add(&mut self, line: u64, item: Item, batch: &mut Batch) -> Result<(), ReadError> {
        let is_label_due = (self.grouping.label == Some(LabelPlace::After)) == self.pending.is_some();
        let (is_label, found) = match item {
            Item::Grid { found, .. } => (!found.has_blanks, found),
            Item::Absent(found) => (is_label_due, found),
            Item::Note(_, Some(found)) if !self.has_titles && self.notes_since_puzzle >= Some(self.grouping.notes) => {
                (is_label_due, found)
            }
            Item::Note(skipped, _) => {
                self.notes_since_puzzle = self.notes_since_puzzle.map(|notes| notes + 1);
                batch.skipped.add(skipped);
                return Ok(());
            }
            Item::Comment(skipped) => {
                batch.skipped.add(skipped);
                return Ok(());
            }
        };
        if !is_label || self.grouping.label.is_none() {
            self.notes_since_puzzle = Some(0);
        }
        if self.grouping.label.is_some_and(|place| is_label == (place == LabelPlace::Before)) {
            self.finish(batch)?;
            self.pending = Some((line, found));
            return Ok(());
        }
        let first = self.pending.take();
        self.push(first, Some((line, found)), batch)
    }

    /// Ends the group in progress.
    pub fn finish(&mut self, batch: &mut Batch) -> Result<(), ReadError> {
        let Some(first) = self.pending.take() else { return Ok(()) };
        self.push(Some(first), None, batch)
    }

    fn push(
        &self,
        first: Option<(u64, Found)>,
        second: Option<(u64, Found)>,
        batch: &mut Batch,
    ) -> Result<(), ReadError> {
        let (puzzle, label) =
            if self.grouping.label == Some(LabelPlace::After) { (first, second) } else { (second, first) };
        let line = puzzle.as_ref().or(label.as_ref()).map_or(0, |&(line, _)| line);
        let puzzle = puzzle.map_or_else(|| Err(Value::only_label()).into(), |(_, found)| found);
        let label = label.map_or(Value::Null, |(_, found)| found.into());
        self.roles.push_row(batch, line, &|column| if column == 0 { puzzle.clone().into() } else { label.clone() })
    }
}
