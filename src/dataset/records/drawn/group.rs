//! Groups of lines that repeat: a puzzle, perhaps its solution, and perhaps notes.

use super::scan::Item;
use crate::dataset::plan::decision::LabelPlace;
use crate::dataset::records::batch::Batch;
use crate::dataset::records::text::cells::Found;
use crate::fault::{Damage, Reading};
use crate::puzzle::Puzzle;
use crate::sized::Board;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Grouping {
    /// Where each puzzle's solution is, if it has one.
    pub label: Option<LabelPlace>,
    /// How many lines of notes lie between two puzzles.
    pub notes: usize,
}

impl Grouping {
    /// Finds the pattern in the first items of an input. `is_whole` says that nothing follows them.
    pub fn of(items: &[(u64, Item)], is_whole: bool, predictions: bool) -> Grouping {
        let label = label_place(items, predictions);
        // Words in the place of a prediction are a prediction, however regularly they come.
        let notes = if predictions && label.is_none() { 0 } else { notes(items, is_whole, label.is_some()) };
        Grouping { label, notes }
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
    let solves =
        |puzzle: &Found, label: &Found| match (Board::of(puzzle.reading.as_ref()), Board::of(label.reading.as_ref())) {
            (Ok(board), Ok(label)) => puzzle.has_blanks && label.solves(&board),
            _ => false,
        };
    let after = grids.windows(2).filter(|pair| solves(pair[0], pair[1])).count();
    let before = grids.windows(2).filter(|pair| solves(pair[1], pair[0])).count();
    let is_usual = 2 * after.max(before) > puzzles.max(grids.len() - puzzles);
    // Even wrong labels alternate with their puzzles. Predictions with and without blanks may do so by chance, briefly.
    let turns = grids.windows(2).filter(|pair| pair[0].has_blanks != pair[1].has_blanks).count();
    let alternates = 10 * (turns + 1) >= 9 * grids.len() && grids.len() >= if predictions { 10 } else { 4 };
    let has_pairs = items.iter().any(|(_, item)| matches!(item, Item::Pair(_)));
    let is_label_first = before > after || (before == after && grids.first().is_some_and(|first| !first.has_blanks));
    let place = if is_label_first { LabelPlace::Before } else { LabelPlace::After };
    ((is_usual || alternates) && !has_pairs).then_some(place)
}

/// The number of notes that nearly every puzzle has, or 0.
fn notes(items: &[(u64, Item)], is_whole: bool, has_labels: bool) -> usize {
    let is_puzzle = |(_, item): &(u64, Item)| match item {
        Item::Grid { found, .. } => found.has_blanks || !has_labels,
        item => matches!(item, Item::Pair(_) | Item::Absent(_)),
    };
    // Notes with words are counted apart, since a count above the first puzzle must not pass for a note of words.
    let count = |between: &[(u64, Item)]| {
        let notes = between.iter().filter_map(|(_, item)| if let Item::Note(note) = item { Some(note) } else { None });
        let with_words = notes.clone().filter(|note| note.skipped.text.contains(char::is_alphabetic)).count();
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
    wants_labels: bool,
    /// Whether every line of words is a note. If not, a line beyond the usual number of notes is a damaged grid.
    has_titles: bool,
    /// The first grid of a group whose second has not come.
    pending: Option<(u64, Reading)>,
    /// How many notes have followed the latest puzzle. `None` before the first puzzle.
    notes_since_puzzle: Option<usize>,
}

impl Grouper {
    pub fn new(grouping: Grouping, wants_labels: bool, has_titles: bool) -> Grouper {
        Grouper { grouping, wants_labels, has_titles, pending: None, notes_since_puzzle: None }
    }

    /// Takes the next item. A group that it completes becomes a record of `batch`. So does a group that it cuts short,
    /// with its puzzle or its label missing.
    pub fn add(&mut self, line: u64, item: Item, batch: &mut Batch) {
        let is_label_due = (self.grouping.label == Some(LabelPlace::After)) == self.pending.is_some();
        let (reading, is_label) = match item {
            Item::Grid { found, .. } => (found.reading, !found.has_blanks),
            Item::Pair([puzzle, label]) => {
                self.finish(batch);
                self.notes_since_puzzle = Some(0);
                return batch.push(line, puzzle.reading, self.wants_labels.then_some(label.reading));
            }
            Item::Absent(fault) => (Err(fault), is_label_due),
            Item::Note(note) if !self.has_titles && self.notes_since_puzzle >= Some(self.grouping.notes) => {
                (Err(note.fault), is_label_due)
            }
            Item::Note(note) => {
                self.notes_since_puzzle = self.notes_since_puzzle.map(|notes| notes + 1);
                return batch.skipped.add(note.skipped);
            }
            Item::Comment(skipped) => return batch.skipped.add(skipped),
        };
        if !is_label || self.grouping.label.is_none() {
            self.notes_since_puzzle = Some(0);
        }
        let Some(side) = self.grouping.label else { return batch.push(line, reading, None) };
        if is_label == (side == LabelPlace::Before) {
            self.finish(batch);
            self.pending = Some((line, reading));
        } else {
            let first = self.pending.take();
            self.push(first, Some((line, reading)), batch);
        }
    }

    /// Ends the group in progress.
    pub fn finish(&mut self, batch: &mut Batch) {
        if let Some(first) = self.pending.take() {
            self.push(Some(first), None, batch);
        }
    }

    fn push(&self, first: Option<(u64, Reading)>, second: Option<(u64, Reading)>, batch: &mut Batch) {
        let (puzzle, label) =
            if self.grouping.label == Some(LabelPlace::Before) { (second, first) } else { (first, second) };
        let line = puzzle.as_ref().or(label.as_ref()).map_or(0, |&(line, _)| line);
        let reading_or = |grid: Option<(u64, Reading)>, damage: Damage| {
            grid.map_or_else(|| Err(damage.into()), |(_, reading)| reading)
        };
        let puzzle = reading_or(puzzle, Damage::OnlyLabel);
        let label = self.wants_labels.then(|| reading_or(label, Damage::Missing));
        batch.push(line, puzzle, label);
    }
}
