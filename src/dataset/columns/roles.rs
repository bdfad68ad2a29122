//! The role of each column, for tables, JSON and Parquet alike, and the record that a row then gives.

use super::batch::Batch;
use super::choose::{Chooser, setting_of};
use super::profile::ColumnProfile;
use crate::answer::names::{Named, Sureness};
use crate::answer::{Content, Notation, Value};
use crate::dataset::error::{ReadError, Setting};
use crate::dataset::options::{Predictions, ReadOptions};
use crate::dataset::plan::{InputFormat, Plan, Role};
use crate::puzzle::Fault;

/// The columns of an input, and the index among them of each that has a role.
#[derive(Clone, Debug, Default)]
pub struct Roles {
    pub columns: Vec<ColumnProfile>,
    /// Absent only in a file of predictions.
    pub puzzle: Option<usize>,
    pub label: Option<usize>,
    pub prediction: Option<usize>,
    pub group: Option<usize>,
    /// The column of prompts, if these records are scored. A prompt may open the model's reasoning.
    pub prompt: Option<usize>,
    /// If labels are wanted and none were found, the columns that are empty so far. A grid in one stops the run.
    pub vacant: Vec<usize>,
    pub notation: Notation,
    /// The same with the offset of the predictions.
    predictions_notation: Notation,
    answer_tag: Option<String>,
    is_scored: bool,
}

impl Roles {
    /// For an input in which each record is one value.
    pub fn of_one_column(options: &ReadOptions) -> Roles {
        let is_alone = options.predictions == Predictions::Alone;
        Roles {
            columns: vec![ColumnProfile::new(None, 1)],
            puzzle: if is_alone { None } else { Some(0) },
            prediction: is_alone.then_some(0),
            notation: options.notation(),
            predictions_notation: Notation::new(
                options.notation().symbols,
                options.predictions_offset.unwrap_or(options.offset),
            ),
            answer_tag: options.answer_tag.clone(),
            is_scored: options.predictions != Predictions::Nowhere,
            ..Roles::default()
        }
    }

    /// Gives the sampled `columns` their roles. The settings go first, so that no other role takes their columns.
    pub fn assign(mut columns: Vec<ColumnProfile>, options: &ReadOptions) -> Result<Roles, ReadError> {
        mark_unnamed_results(&mut columns);
        let mut roles = Roles { columns, ..Roles::of_one_column(options) };
        roles.follow_settings(options)?;
        if options.predictions == Predictions::Alone {
            roles.choose_among_predictions()?;
        } else if roles.puzzle.is_none() {
            roles.puzzle = Some(roles.choose_puzzle()?);
        }
        if options.predictions == Predictions::Beside && roles.prediction.is_none() {
            roles.prediction = Some(roles.choose_prediction(false)?.ok_or_else(Roles::no_predictions)?);
        }
        if !options.labels {
            roles.label = None;
        } else if roles.label.is_none() {
            roles.label = roles.choose_label()?;
        }
        if options.labels && roles.label.is_none() {
            roles.vacant =
                roles.chooser(Role::Label).matching(&|column| column.is_empty() && !column.is_named_as_answer());
        }
        if roles.is_scored {
            roles.prompt = roles.choose_prompt();
        }
        Ok(roles)
    }

    fn follow_settings(&mut self, options: &ReadOptions) -> Result<(), ReadError> {
        let find = |role, wanted: &Option<String>| match wanted {
            Some(name) => Chooser { columns: &self.columns, role, free: Vec::new() }.by_setting(name).map(Some),
            None => Ok(None),
        };
        self.puzzle = find(Role::Puzzle, &options.column)?;
        self.label = find(Role::Label, &options.label_column)?;
        self.prediction = find(Role::Prediction, &options.predictions_column)?;
        self.group = match find(Role::Group, &options.group_column) {
            Err(_) if options.group_is_optional => None,
            found => found?,
        };
        Ok(())
    }

    /// Of the columns that may be prompts, the one that most often ends inside some reasoning.
    fn choose_prompt(&self) -> Option<usize> {
        let may_be_prompt = |&index: &usize| {
            let column = &self.columns[index];
            let is_answer = [self.label, self.prediction].contains(&Some(index));
            !is_answer && (column.may_hold_prompts() || column.open_prompts > 0 && Some(index) == self.puzzle)
        };
        (0..self.columns.len()).filter(may_be_prompt).max_by_key(|&index| self.columns[index].open_prompts)
    }

    fn chooser(&self, role: Role) -> Chooser<'_> {
        let is_free = |index: &usize| ![self.puzzle, self.label, self.prediction].contains(&Some(*index));
        Chooser { columns: &self.columns, role, free: (0..self.columns.len()).filter(is_free).collect() }
    }

    /// A column of damaged or complete grids is the puzzle only if no column holds puzzles, or could yet.
    fn choose_puzzle(&self) -> Result<usize, ReadError> {
        let chooser = self.chooser(Role::Puzzle);
        let holds_puzzles = |column: &ColumnProfile| column.holds_puzzles() && !column.is_named_as_answer();
        if let Some(index) = chooser.by_name(Named::Puzzle, &holds_puzzles)? {
            return Ok(index);
        }
        if let Some(index) = chooser.by_contents(&holds_puzzles)? {
            // A model's working quotes some puzzle, but an empty column beside it may be the real puzzle column.
            let is_working = self.columns[index].ends_in_answers();
            return chooser.unrivalled(index, &|column| is_working && column.is_undecided() && column.is_empty());
        }
        if let Some(index) = chooser.by_contents(&|column| column.has_blanks() && !column.is_named_as_answer())? {
            return Ok(index);
        }
        let with_grids = chooser.matching(&ColumnProfile::has_grids);
        if let Some(&first) = with_grids.iter().min_by_key(|&&index| self.columns[index].is_named_as_answer()) {
            // A puzzle comes before its solution or right after it, so an empty, unnamed column further on is no rival.
            let is_near = |column: &ColumnProfile| column.number <= self.columns[first].number + 1;
            return chooser.unrivalled(first, &|column| {
                column.is_undecided() && (is_near(column) || column.name.is_some() || !column.is_empty())
            });
        }
        // A few empty values come from a stray delimiter in prose. Many may be puzzles that are yet to come.
        let is_awaited =
            |column: &ColumnProfile| column.is_undecided() && column.is_empty() && column.count(Content::Empty) >= 16;
        let awaited = chooser.by_contents(&|column| is_awaited(column) && !column.is_named_as_answer())?;
        let is_lone = matches!(&self.columns[..], [column] if column.is_unnamed_status() || self.label.is_some());
        awaited.or(is_lone.then_some(0)).ok_or_else(ReadError::unreadable)
    }

    /// A prediction is never the label. A model's turn is, in data for training, and so is a solution that follows the
    /// puzzle in its own column.
    fn choose_label(&self) -> Result<Option<usize>, ReadError> {
        let chooser = self.chooser(Role::Label);
        let fits = |column: &ColumnProfile| column.holds_solutions() && column.named(Named::Prediction).is_none();
        if let Some(index) = chooser.by_name(Named::Label, &fits)? {
            return Ok(Some(index));
        }
        let fitting = chooser.by_contents(&fits)?;
        if fitting.is_some() || self.is_scored {
            return Ok(fitting);
        }
        let reply = chooser.by_contents(&|column| column.is_reply() && column.has_grids())?;
        Ok(reply.or(self.puzzle.filter(|&puzzle| self.columns[puzzle].ends_in_answers())))
    }

    /// A column that is named as the label holds the predictions only if no other could, and if a command added it or
    /// the file `is_alone`.
    fn choose_prediction(&self, is_alone: bool) -> Result<Option<usize>, ReadError> {
        let mut chooser = self.chooser(Role::Prediction);
        chooser.free.retain(|&index| !self.columns[index].is_no_answer());
        let is_named = |column: &ColumnProfile| column.named(Named::Prediction).is_some() && column.has_grids();
        if let Some(index) = chooser.by_name(Named::Prediction, &is_named)? {
            return Ok(Some(index));
        }
        let is_label = |column: &ColumnProfile| column.named(Named::Label).is_some();
        let is_open = |column: &ColumnProfile| !is_label(column) && column.named(Named::Puzzle).is_none();
        let could_be = |column: &ColumnProfile| is_open(column) && (column.has_grids() || column.is_undecided());
        let shown = chooser.by_contents(&|column| is_open(column) && column.has_grids())?;
        if let Some(index) = shown {
            return chooser.unrivalled(index, &|column| could_be(column) && column.is_empty()).map(Some);
        }
        let is_stored_answer = |column: &ColumnProfile| {
            (is_alone || column.is_result)
                && (column.has_grids() && is_label(column)
                    || column.is_empty() && column.named(Named::Label) > Some(Sureness::Hint))
        };
        match chooser.matching(&|column| could_be(column) || is_stored_answer(column))[..] {
            [index] if is_stored_answer(&self.columns[index]) || chooser.matching(&is_label).is_empty() => {
                Ok(Some(index))
            }
            [] | [_] => Ok(None),
            ref several => Err(chooser.ambiguity(several.to_vec())),
        }
    }

    /// In a file of predictions, the puzzles only show which puzzle each is for. If there is nothing else, the one
    /// column of grids holds the predictions, blanks or not.
    fn choose_among_predictions(&mut self) -> Result<(), ReadError> {
        if self.puzzle.is_none() {
            let chooser = self.chooser(Role::Puzzle);
            let is_bare = |column: &ColumnProfile| {
                column.holds_puzzles() && !column.is_named_as_answer() && !column.ends_in_answers()
            };
            let named = chooser.matching(&|column| column.holds_puzzles() && column.named(Named::Puzzle).is_some());
            self.puzzle = named
                .into_iter()
                .chain(chooser.matching(&is_bare))
                .max_by_key(|&index| (self.columns[index].named(Named::Puzzle), usize::MAX - index));
        }
        if self.prediction.is_none() {
            self.prediction = self.choose_prediction(true)?;
        }
        if self.prediction.is_none() {
            self.prediction = self.chooser(Role::Prediction).by_contents(&ColumnProfile::has_grids)?;
        }
        if self.prediction.is_none() {
            // What looked like the puzzles must be predictions with blanks.
            self.prediction = self.puzzle.take();
        }
        match self.prediction {
            None if self.columns.len() == 1 => self.prediction = Some(0),
            None => return Err(ReadError::unreadable()),
            Some(_) => {}
        }
        Ok(())
    }

    pub fn plan(&self, format: InputFormat) -> Plan {
        let mut columns: Vec<_> = self.columns.iter().map(ColumnProfile::planned).collect();
        let roles = [
            (self.puzzle, Role::Puzzle),
            (self.label, Role::Label),
            (self.prediction, Role::Prediction),
            (self.group, Role::Group),
        ];
        for (index, role) in roles {
            if let Some(index) = index {
                columns[index].roles.push(role);
            }
        }
        Plan { columns, ..Plan::new(format, self.notation.symbols) }
    }

    /// The indexes of the columns that [`push_row`](Roles::push_row) reads.
    #[cfg(feature = "parquet")]
    pub fn used(&self) -> impl Iterator<Item = usize> {
        [self.puzzle, self.label, self.prediction, self.group, self.prompt]
            .into_iter()
            .flatten()
            .chain(self.vacant.iter().copied())
    }

    /// The notation in which the lists of a column are to be read.
    pub fn notation_of(&self, column: usize) -> &Notation {
        if Some(column) == self.prediction { &self.predictions_notation } else { &self.notation }
    }

    /// Whether a row needs only [`Batch::push_words`], as long as its vacant columns are empty.
    pub fn reads_plainly(&self) -> bool {
        self.label != self.puzzle && self.prediction.or(self.group).or(self.prompt).is_none()
    }

    pub fn new_batch(&self, records: usize) -> Batch {
        let answers = Vec::with_capacity(if self.prediction.is_some() { records } else { 0 });
        Batch { answers, ..Batch::new(&self.notation, self.label.is_some(), records) }
    }

    /// Adds the record of a row whose value in each column `value_of` gives.
    ///
    /// # Errors
    /// If a vacant column turns out to hold grids.
    pub fn push_row<'a>(
        &self,
        batch: &mut Batch,
        line: u64,
        value_of: &dyn Fn(usize) -> Value<'a>,
    ) -> Result<(), ReadError> {
        let notation = &self.notation;
        if let Some(&late) = self.vacant.iter().find(|&&index| value_of(index).has_sound_grid(notation)) {
            return Err(Roles::late_grid(Role::Label, &self.columns[late].planned().to_string()).at(line));
        }
        if self.prompt.is_some_and(|prompt| value_of(prompt).opens_reasoning()) {
            batch.open_prompts.push(batch.len());
        }
        if let Some(prediction) = self.prediction {
            batch.answers.push(value_of(prediction).prediction(self.answer_tag.as_deref(), &self.predictions_notation));
        }
        if let Some(group) = self.group {
            batch.groups.push(String::from_utf8_lossy(value_of(group).text().unwrap_or_default()).into_owned());
        }
        let puzzle = match self.puzzle {
            Some(index) => value_of(index).puzzle(self.columns[index].holds_puzzles(), self.is_scored, notation),
            None => Err(Fault::Missing),
        };
        batch.push(line, puzzle, || {
            let value = self.label.map_or(Value::Null, value_of);
            let label = if self.label == self.puzzle {
                value.answer_after_puzzle(notation)
            } else {
                Some(value.last_grid(notation))
            };
            label.map_or(Err(Fault::Missing), |label| label.reading)
        });
        Ok(())
    }

    pub fn no_predictions() -> ReadError {
        let cause = "no column can be told to hold predictions; give a second file, or name it with";
        ReadError::new(cause).advising(Setting::PredictionsColumn, "")
    }

    /// The role, if any, for which a column that the sample lacked would have been chosen instead.
    pub fn in_doubt(&self, options: &ReadOptions) -> Option<Role> {
        let column = |index: Option<usize>| index.map(|index| &self.columns[index]);
        let may_be_label = |column: &ColumnProfile| !column.has_blanks() && column.named(Named::Puzzle).is_none();
        let is_label = |column: &ColumnProfile| column.named(Named::Label).is_some();
        if options.column.is_none() && column(self.puzzle).is_some_and(may_be_label) {
            Some(Role::Puzzle)
        } else if options.predictions_column.is_none() && column(self.prediction).is_some_and(is_label) {
            Some(Role::Prediction)
        } else if options.labels && self.label.is_none() {
            Some(Role::Label)
        } else {
            None
        }
    }

    /// The refusal of a column that showed no grids at first, and then one that may have this `role`.
    pub fn late_grid(role: Role, column: &str) -> ReadError {
        let cause = format!("{column} had no grids at first, but has one here; if it is the {role}, name it with");
        ReadError::new(cause).advising(setting_of(role), "")
    }

    /// Whether the puzzle column showed no grid in the sample, so that its puzzles may still come in later rows.
    pub fn puzzles_may_follow(&self) -> bool {
        self.puzzle.is_some_and(|index| !self.columns[index].has_grids())
    }
}

/// Results that were added to a table without a header have no names, so they are found by their column of statuses.
/// They are that column and those after it. If it is the last, the column before it is a result too.
fn mark_unnamed_results(columns: &mut [ColumnProfile]) {
    let Some(status @ 1..) = columns.iter().rposition(ColumnProfile::is_unnamed_status) else { return };
    let first = if status > 1 && status + 1 == columns.len() { status - 1 } else { status };
    for column in &mut columns[first..] {
        column.is_result = true;
    }
}
