//! Choosing the column for each role.
//!
//! Names count before contents. A label is not taken for the puzzle or the prediction while another column could be
//! that. If several columns fit equally well, the input is refused.

use super::column::Column;
use crate::dataset::error::Refusal;
use crate::dataset::records::value::Kind;
use crate::role_names::{Named, Sureness, is_called};

/// The most columns that a message lists.
const MOST_LISTED: usize = 20;
/// An empty column may be one whose puzzles are yet to come, if it has at least this many rows. With fewer, it comes
/// from a stray delimiter in prose.
const FEWEST_EMPTY_ROWS: usize = 16;

/// A column, and whether a later row could still show that another should have been chosen.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub index: usize,
    pub is_sure: bool,
}

/// The search for the column of one role.
#[derive(Clone, Copy)]
pub struct Chooser<'a> {
    pub columns: &'a [Column],
    pub role: &'static str,
    pub flag: &'static str,
    /// A column that has another role already.
    pub taken: Option<usize>,
    /// Whether a column may have this role at all.
    pub allows: &'a dyn Fn(&Column) -> bool,
}

impl Chooser<'_> {
    /// The column that a flag names: by exact name, by a loose match, by number, or else as a part of a chat or a
    /// struct.
    pub fn wanted(&self, wanted: &str) -> Result<Choice, Refusal> {
        let called = |test: &dyn Fn(&str) -> bool| {
            let all = 0..self.columns.len();
            all.filter(|&index| self.columns[index].name.as_deref().is_some_and(test)).collect::<Vec<_>>()
        };
        let numbered = self.columns.iter().position(|column| wanted.parse() == Ok(column.number));
        let found = self.only(called(&|name| name == wanted))?;
        let found = if found.is_some() { found } else { self.only(called(&|name| is_called(name, wanted)))? };
        // The name of a whole chat or struct means whichever of its parts suits the role best.
        let part = || {
            let mut parts = called(&|name| name.rsplit_once('.').is_some_and(|(whole, _)| is_called(whole, wanted)));
            parts.sort_by_key(|&index| {
                let column = &self.columns[index];
                let lacks_grids = !column.has_grids();
                let suits_other_role = column.is_named_as_answer() == (self.role == "puzzle");
                (lacks_grids, suits_other_role)
            });
            parts.first().copied()
        };
        found.or(numbered).or_else(part).map(sure).ok_or_else(|| Refusal::UnknownColumn {
            wanted: wanted.to_owned(),
            columns: self.list(0..self.columns.len()),
            flag: self.flag,
        })
    }

    /// Chooses among the user's own columns, and among those that a command added only if that finds nothing.
    pub fn preferring_originals<T>(
        &self,
        choose: impl Fn(&Chooser) -> Result<T, Refusal>,
        is_found: impl Fn(&T) -> bool,
    ) -> Result<T, Refusal> {
        let allows = |column: &Column| !column.is_result && (self.allows)(column);
        match choose(&Chooser { allows: &allows, ..*self }) {
            Err(Refusal::NoPuzzle) => choose(self),
            Ok(found) if !is_found(&found) => choose(self),
            chosen => chosen,
        }
    }

    /// Chooses the puzzle column. It takes the first of these that exists: a column that is named as the puzzle and
    /// holds puzzles; one that is so named and may yet hold them; the only column of puzzles that is not named as an
    /// answer; a column of damaged or complete grids.
    pub fn puzzle(&self) -> Result<Choice, Refusal> {
        let named = |column: &Column| column.named(Named::Puzzle);
        if let Some(index) = self.best(|column| column.holds_puzzles(), named)? {
            return Ok(sure(index));
        }
        let with_puzzles = self.matching(|column| column.holds_puzzles() && !column.is_named_as_answer());
        // A column named `puzzle` that holds ids or titles gives way to a column of puzzles, and is watched.
        let is_candidate = |column: &Column| {
            let is_vacant = column.is_empty() && named(column) > Some(Sureness::Hint);
            if with_puzzles.is_empty() { !column.is_numeric() } else { column.has_grids() || is_vacant }
        };
        let shown = self.best(|column| is_candidate(column) && column.has_grids(), named)?;
        if let Some(index) = if shown.is_some() { shown } else { self.best(is_candidate, named)? } {
            let column = &self.columns[index];
            let is_sure = column.has_grids() || named(column) > Some(Sureness::Hint);
            return Ok(Choice { index, is_sure });
        }
        if let Some(index) = self.only(with_puzzles)? {
            // A model's working quotes some puzzle, but an empty column beside it may be the real puzzle column.
            let rivals = self.matching(|column| column.is_undecided() && column.is_empty());
            if self.columns[index].ends_in_answers() && !rivals.is_empty() {
                return Err(self.ambiguity(rivals.into_iter().chain([index])));
            }
            return Ok(Choice { index, is_sure: self.matching(|column| named(column).is_some()).is_empty() });
        }
        self.puzzle_without_blanks().map(unsure)
    }

    /// Chooses the puzzle column when no column holds mostly puzzles. It takes a column of damaged grids, or else a
    /// column of complete grids if no other column could be the puzzle. With no grids at all, it takes the only column
    /// that is empty so far, or a lone column of statuses.
    fn puzzle_without_blanks(&self) -> Result<usize, Refusal> {
        let has_damaged_puzzles =
            |column: &Column| column.count(Kind::Puzzle) > 0 || column.count(Kind::Damaged) > column.sound_grids();
        if let Some(&index) =
            self.matching(|column| has_damaged_puzzles(column) && !column.is_named_as_answer()).first()
        {
            return Ok(index);
        }
        let with_grids = self.matching(Column::has_grids);
        let first = with_grids.iter().find(|&&index| !self.columns[index].is_named_as_answer()).or(with_grids.first());
        let Some(&first) = first else {
            let is_awaited = |column: &Column| column.is_empty() && column.count(Kind::Empty) >= FEWEST_EMPTY_ROWS;
            let empty =
                self.matching(|column| column.is_undecided() && is_awaited(column) && !column.is_named_as_answer());
            let only_statuses = matches!(self.columns, [column] if column.is_unnamed_status());
            return self.only(empty)?.or(only_statuses.then_some(0)).ok_or(Refusal::NoPuzzle);
        };
        let mut rivals = self.matching(Column::is_undecided);
        // A puzzle comes before its solution or right after it, so an empty, unnamed column further on is no rival.
        rivals.retain(|&index| {
            index <= first + 1 || self.columns[index].name.is_some() || !self.columns[index].is_empty()
        });
        if rivals.is_empty() { Ok(first) } else { Err(self.ambiguity(rivals.into_iter().chain([first]))) }
    }

    /// Chooses the label column, if there is one. It takes the first of these that exists: a column that is named as
    /// the label and has grids; one that is so named and may yet have them; the only column of solutions that is not
    /// named as an answer; a column of predictions; the puzzle's own column, if solutions follow the puzzles in it.
    pub fn label(&self) -> Result<Option<Choice>, Refusal> {
        let named = |column: &Column| column.named(Named::Label);
        if let Some(index) = self.best(Column::has_grids, named)? {
            return Ok(Some(sure(index)));
        }
        let answers =
            self.matching(|column| column.ends_in_answers() || (column.sound_grids() > 0 && !column.holds_puzzles()));
        let is_vacant = |column: &Column| match named(column) {
            Some(Sureness::Hint) => false,
            _ => column.is_empty() || (answers.is_empty() && !column.is_numeric()),
        };
        if let Some(index) = self.best(is_vacant, named)? {
            return Ok(Some(sure(index)));
        }
        let unnamed = answers.iter().copied().filter(|&index| !self.columns[index].is_named_as_answer());
        let found = match self.only(unnamed.collect())? {
            None => self.best(Column::has_grids, |column| column.named(Named::Prediction))?,
            found => found,
        };
        let own =
            self.taken.filter(|&puzzle| self.columns[puzzle].ends_in_answers() && (self.allows)(&self.columns[puzzle]));
        Ok(found.or(own).map(sure))
    }

    /// The column that shows which puzzle each prediction is for.
    pub fn puzzle_of_predictions(&self) -> Option<usize> {
        let named = self.best(Column::holds_puzzles, |column| column.named(Named::Puzzle)).ok().flatten();
        let is_bare =
            |column: &Column| column.holds_puzzles() && !column.is_named_as_answer() && !column.ends_in_answers();
        named.or_else(|| self.matching(is_bare).first().copied())
    }

    /// Chooses the prediction column, if there is one. Only a name that means exactly that makes the choice sure.
    ///
    /// Otherwise it looks among the *open* columns, which are named as neither label nor puzzle and may hold grids. A
    /// label column is taken only if no column is open.
    pub fn prediction(&self) -> Result<Option<Choice>, Refusal> {
        let named = |column: &Column| column.named(Named::Prediction);
        let is_exact = |column: &Column| named(column) == Some(Sureness::Exact) && !column.is_numeric();
        if let Some(index) = self.only(self.matching(is_exact))? {
            return Ok(Some(sure(index)));
        }
        let is_open = |column: &Column| column.named(Named::Label).or(column.named(Named::Puzzle)).is_none();
        let open = self.matching(|column| is_open(column) && (column.has_grids() || column.is_undecided()));
        let labels = self.matching(|column| column.named(Named::Label).is_some() && !column.is_numeric());
        let mut likely = self.matching(|column| is_open(column) && (column.has_grids() || named(column).is_some()));
        likely.retain(|index| open.contains(index));
        if likely.iter().any(|&index| named(&self.columns[index]).is_some() && !self.columns[index].is_empty()) {
            likely.retain(|&index| !self.columns[index].is_empty());
        }
        let index = match (&likely[..], &open[..]) {
            (&[index], _) if named(&self.columns[index]).is_some() => Some(index),
            (&[index], _) | ([], &[index]) if labels.is_empty() => Some(index),
            (_, []) => {
                let shown: Vec<usize> =
                    labels.iter().copied().filter(|&index| self.columns[index].has_grids()).collect();
                let is_vacant = |&index: &usize| self.columns[index].named(Named::Label) > Some(Sureness::Hint);
                let rivals = labels.iter().copied().filter(|index| shown.contains(index) || is_vacant(index));
                self.only(rivals.collect())?
            }
            _ => return Err(self.ambiguity(open.iter().chain(&labels).copied())),
        };
        let last_resort = || self.only(self.matching(Column::has_grids));
        Ok(if index.is_some() { index } else { last_resort()? }.map(unsure))
    }

    /// The indexes of the columns that pass `test`, among those that are allowed and not taken.
    fn matching(&self, test: impl Fn(&Column) -> bool) -> Vec<usize> {
        (0..self.columns.len())
            .filter(|&index| {
                Some(index) != self.taken && (self.allows)(&self.columns[index]) && test(&self.columns[index])
            })
            .collect()
    }

    /// Of the columns that pass `test`, the one with the surest name. Bare grids rank above grids inside text.
    fn best(
        &self,
        test: impl Fn(&Column) -> bool,
        named: impl Fn(&Column) -> Option<Sureness>,
    ) -> Result<Option<usize>, Refusal> {
        let rank = |index: &usize| (named(&self.columns[*index]), self.columns[*index].among_words == 0);
        let mut found = self.matching(|column| test(column) && named(column).is_some());
        let top = found.iter().map(rank).max();
        found.retain(|index| Some(rank(index)) == top);
        self.only(found)
    }

    /// The one index in `found`, if there is any. Several are an error.
    fn only(&self, found: Vec<usize>) -> Result<Option<usize>, Refusal> {
        if found.len() > 1 { Err(self.ambiguity(found)) } else { Ok(found.first().copied()) }
    }

    fn ambiguity(&self, indexes: impl IntoIterator<Item = usize>) -> Refusal {
        Refusal::AmbiguousColumn { role: self.role, columns: self.list(indexes), flag: self.flag }
    }

    fn list(&self, indexes: impl IntoIterator<Item = usize>) -> String {
        let mut indexes: Vec<usize> = indexes.into_iter().take(MOST_LISTED).collect();
        indexes.sort_unstable();
        indexes.iter().map(|&index| self.columns[index].title()).collect::<Vec<_>>().join(", ")
    }
}

fn sure(index: usize) -> Choice {
    Choice { index, is_sure: true }
}

fn unsure(index: usize) -> Choice {
    Choice { index, is_sure: false }
}
