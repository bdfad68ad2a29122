//! The role of each column, for tables, JSON and Parquet alike, and the record that a row then gives.

mod choose;
mod column;

use choose::{Choice, Chooser};
pub(crate) use column::Column;

use crate::dataset::error::Refusal;
use crate::dataset::options::{ReadOptions, Scoring};
use crate::dataset::plan::decision::{Decision, Format};
use crate::dataset::plan::words::Role;
use crate::dataset::records::batch::Batch;
use crate::dataset::records::text::boards::not_of_size;
use crate::dataset::records::value::{Kind, Notation, Value};
use crate::fault::{Damage, Reading};
use crate::role_names::Named;

/// The columns of an input, and the positions among them of the puzzle and the label.
#[derive(Clone, Debug)]
pub(crate) struct Roles {
    pub columns: Vec<Column>,
    /// Where a record's puzzle comes from. Among predictions that have no puzzles, this is the prediction.
    pub puzzle: usize,
    /// Where its label or prediction comes from, if that is wanted.
    pub label: Option<usize>,
    /// The column of prompts beside the puzzle's, if these records are scored. A prompt may open the model's reasoning.
    pub prompt: Option<usize>,
    is_scored: bool,
    pub notation: Notation,
    predictions: bool,
    answer_tag: Option<String>,
    /// A choice that the sample could not make sure of: its role, its flag and its column.
    doubt: Option<(&'static str, &'static str, usize)>,
    /// Whether a complete grid in a column that showed none is its row's label.
    takes_late_labels: bool,
}

impl Roles {
    /// Gives the sampled `columns` their roles. A flag decides first, then names, then contents.
    ///
    /// A choice that later rows could still prove wrong is kept in `doubt`, and [`push`](Roles::push) checks each row
    /// against it.
    pub fn assign(mut columns: Vec<Column>, options: &ReadOptions) -> Result<Roles, Refusal> {
        columns.iter_mut().for_each(Column::let_inner_name_prevail);
        // Results that were added to a table without a header have no names, so they are found by their column of
        // statuses. They are that column and those after it. If it is the last, the column before it is a result too.
        if let Some(status) = columns.iter().rposition(Column::is_unnamed_status).filter(|&status| status > 0) {
            let is_last = status > 1 && status + 1 == columns.len();
            columns[status - usize::from(is_last)..].iter_mut().for_each(|column| column.is_result = true);
        }
        // A column has only one role, so a column of predictions cannot also be the label.
        let may_be_label = |column: &Column| match options.scoring {
            _ if options.predictions => !column.is_reasoning(),
            Some(scoring) => {
                column.named(Named::Prediction).is_none() && scoring != Scoring::Beside(Some(column.number))
            }
            None => true,
        };
        let puzzles = Chooser { columns: &columns, role: "puzzle", flag: "--column", taken: None, allows: &|_| true };
        let role = if options.predictions { "prediction" } else { "label" };
        let labels = Chooser { role, flag: options.label_flag(), allows: &may_be_label, ..puzzles };
        let flagged =
            |chooser: &Chooser, wanted: &Option<String>| wanted.as_deref().map(|name| chooser.wanted(name)).transpose();
        let puzzle = flagged(&puzzles, &options.column)?;
        let label = flagged(&labels, &options.label_column)?;
        let puzzles = Chooser { taken: label.map(|label| label.index).filter(|_| columns.len() > 1), ..puzzles };

        let (puzzle, label, doubt) = if options.predictions && (puzzle.is_none() || label.is_some()) {
            let own = puzzle.map(|puzzle| puzzle.index).or_else(|| puzzles.puzzle_of_predictions());
            let prediction = if label.is_some() { label } else { Chooser { taken: own, ..labels }.prediction()? };
            let lone = || (columns.len() == 1).then_some(0);
            let prediction = prediction.or(own.or_else(lone).map(|index| Choice { index, is_sure: false }));
            let Choice { index, is_sure } = prediction.ok_or(Refusal::NoPuzzle)?;
            let own = own.filter(|&own| own != index && options.labels);
            (own.unwrap_or(index), own.map(|_| index), (!is_sure).then_some((role, labels.flag, index)))
        } else {
            let Choice { index, is_sure } =
                puzzle.map_or_else(|| puzzles.preferring_originals(|chooser| chooser.puzzle(), |_| true), Ok)?;
            let label = match label {
                None if options.labels && !options.predictions => Chooser { taken: Some(index), ..labels }
                    .preferring_originals(|chooser| chooser.label(), Option::is_some)?,
                label => label.filter(|_| options.labels),
            };
            (index, label.map(|label| label.index), (!is_sure).then_some(("puzzle", puzzles.flag, index)))
        };
        let takes_late_labels = options.labels && !options.predictions && label.is_none() && options.scoring.is_none();
        let plain = Roles::of_one_column(options);
        let others = (0..columns.len()).filter(|&index| plain.is_scored && index != puzzle && Some(index) != label);
        let prompts = others.filter(|&index| columns[index].may_hold_prompts());
        let prompt = prompts.max_by_key(|&index| columns[index].open_prompts);
        Ok(Roles { columns, puzzle, label, prompt, doubt, takes_late_labels, ..plain })
    }

    /// For an input in which each record is one value.
    pub fn of_one_column(options: &ReadOptions) -> Roles {
        Roles {
            columns: vec![Column::new(None, 1)],
            puzzle: 0,
            label: None,
            prompt: None,
            is_scored: options.predictions || options.scoring.is_some(),
            notation: options.notation(),
            predictions: options.predictions,
            answer_tag: options.answer_tag.clone(),
            doubt: None,
            takes_late_labels: options.labels,
        }
    }

    pub fn decision(&self, format: Format) -> Decision {
        let mut columns: Vec<_> = self.columns.iter().map(Column::decided).collect();
        let label_role = if self.predictions { Role::Prediction } else { Role::Label };
        columns[self.puzzle].roles.push(if self.is_only_predictions() { label_role } else { Role::Puzzle });
        if let Some(label) = self.label {
            columns[label].roles.push(label_role);
        }
        Decision { columns, symbols: self.notation.symbols.unwrap_or_default(), ..Decision::of(format) }
    }

    fn is_only_predictions(&self) -> bool {
        self.predictions && self.label.is_none()
    }

    /// Whether a grid in a column that the sample never had, or that showed none, would change a record.
    pub fn watches_new_columns(&self) -> bool {
        self.doubt.is_some() || self.takes_late_labels
    }

    /// Whether the column at `index` is *watched*: it has no role and showed no sound grid in the sample, but a later
    /// grid in it would be its row's label, or would put the plan in doubt.
    pub fn watches(&self, index: usize) -> bool {
        let is_used = index == self.puzzle || Some(index) == self.label;
        self.watches_new_columns() && !is_used && self.columns[index].sound_grids() == 0
    }

    /// The label's column. If there is none, the first watched column that passes `test`, which may hold a late label.
    pub fn label_or_late(&self, test: impl Fn(usize) -> bool) -> Option<usize> {
        self.label.or_else(|| (0..self.columns.len()).find(|&index| self.watches(index) && test(index)))
    }

    /// Whether plain grids in the puzzle's column and the label's can be taken as they are, which the fast paths need.
    pub fn reads_plainly(&self) -> bool {
        self.label != Some(self.puzzle) && self.answer_tag.is_none() && self.prompt.is_none()
    }

    /// Notes whether a prompt of the record that is pushed next opens the model's reasoning.
    pub fn note_prompt(&self, batch: &mut Batch, prompt: &Value) {
        if self.is_scored && prompt.opens_reasoning() {
            batch.open_prompts.push(batch.lines.len());
        }
    }

    /// Adds the record of a row. `watched` has the row's values in the watched columns, each with a way to name it.
    ///
    /// # Errors
    /// If a watched value shows that the plan chose the wrong column.
    pub fn push<'a>(
        &self,
        batch: &mut Batch,
        line: u64,
        [puzzle, label]: [&Value; 2],
        watched: impl Iterator<Item = (&'a Value<'a>, impl FnOnce() -> String)>,
    ) -> Result<(), Refusal> {
        let answer = self
            .predictions
            .then(|| if self.label.is_some() { label } else { puzzle }.prediction(self.answer_tag.as_deref()));
        let mut label = match self.label {
            _ if self.predictions => None,
            Some(column) if column == self.puzzle => {
                Some(puzzle.answer_after_puzzle().unwrap_or(Err(Damage::Missing.into())))
            }
            Some(_) => Some(label.label()),
            None => self.takes_late_labels.then(|| puzzle.answer_after_puzzle()).flatten(),
        };
        for (value, name) in watched {
            match (value.kind(), self.doubt) {
                (kind, Some((role, flag, chosen)))
                    if kind == Kind::Puzzle || (self.predictions && kind == Kind::Complete) =>
                {
                    let columns = format!("{}, {}", self.columns[chosen].title(), name());
                    return Err(Refusal::AmbiguousColumn { role, columns, flag }.at(line));
                }
                _ if self.takes_late_labels && label.is_none() => {
                    label = value.grids().pop().filter(|last| !last.has_blanks).map(|last| last.reading);
                }
                _ => {}
            }
        }
        if !self.is_only_predictions() {
            self.note_prompt(batch, puzzle);
        }
        let read_puzzle = || self.of_own_size(puzzle.puzzle(self.columns[self.puzzle].holds_puzzles()));
        let Some(answer) = answer else {
            batch.push(line, read_puzzle(), label.map(|label| self.of_own_size(label)));
            return Ok(());
        };
        if answer.follows_reasoning {
            batch.after_reasoning.push(batch.lines.len());
        }
        batch.before_copies.extend(answer.before_copies.map(|reading| (batch.lines.len(), reading)));
        match self.label {
            Some(_) => batch.push(line, read_puzzle(), Some(self.of_own_size(answer.last))),
            None => batch.push(line, self.of_own_size(answer.last), None),
        }
        Ok(())
    }

    /// One input has one size. Among boards of another size than 9x9, whatever is not such a board is damaged.
    fn of_own_size(&self, reading: Reading) -> Reading {
        let Some(symbols) = self.notation.symbols else { return reading };
        match reading {
            Err(fault) if fault.suits(symbols.size()) => Err(fault),
            _ => Err(not_of_size(symbols)),
        }
    }

    /// Adds the record of a row whose value in each column `value_of` gives.
    pub fn push_row<'a>(
        &self,
        batch: &mut Batch,
        line: u64,
        value_of: impl Fn(usize) -> Value<'a>,
    ) -> Result<(), Refusal> {
        let indexes = 0..if self.watches_new_columns() { self.columns.len() } else { 0 };
        let watched: Vec<_> =
            indexes.filter(|&index| self.watches(index)).map(|index| (value_of(index), index)).collect();
        let named = watched.iter().map(|(value, index)| (value, || self.columns[*index].title()));
        self.note_prompt(batch, &self.prompt.map_or(Value::Null, &value_of));
        self.push(batch, line, [&value_of(self.puzzle), &self.label.map_or(Value::Null, &value_of)], named)
    }

    /// Whether the puzzle column showed no grid in the sample, so that its puzzles may still come in later rows.
    pub fn puzzles_may_follow(&self) -> bool {
        !self.columns[self.puzzle].has_grids()
    }
}
