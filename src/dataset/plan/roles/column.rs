//! What a sample of one column holds.

use crate::dataset::plan::decision::{DecidedColumn, Holds};
use crate::dataset::records::text::cells::{STUB_CELLS, status};
use crate::dataset::records::value::{Kind, Value};
use crate::role_names::{Named, Sureness, is_reasoning, last_part, meaning};
use crate::solver::Status;

#[derive(Clone, Debug, Default)]
pub struct Column {
    pub name: Option<String>,
    /// Counted from 1, as `--column` does.
    pub number: usize,
    pub meaning: Option<(Named, Sureness)>,
    /// How many values are of each [`Kind`].
    counts: [usize; 6],
    /// How many values had their grid among words.
    pub among_words: usize,
    /// How many puzzles had a solution after them in the same value.
    answered: usize,
    /// Whether some value without a grid is a list, or is long enough to state a puzzle in another notation.
    pub has_long_values: bool,
    has_arrays: bool,
    /// How many values end inside some reasoning, as a prompt may.
    pub open_prompts: usize,
    /// How many values are a status, as the commands write.
    statuses: usize,
    /// Whether one of the commands added it to the table.
    pub is_result: bool,
}

impl Column {
    pub fn new(name: Option<String>, number: usize) -> Column {
        let is_result = name.as_deref().is_some_and(|name| name.starts_with("bitdoku_"));
        Column { is_result, meaning: name.as_deref().and_then(meaning), name, number, ..Column::default() }
    }

    /// Counts one more value of the sample, and returns its kind.
    pub fn add(&mut self, value: &Value) -> Kind {
        let grids = value.grids();
        let kind = match value {
            // The word `multiple` is a remark on the grid before it, not a placeholder for a missing value.
            Value::Text(text) if status(text) == Some(Status::Multiple) => Kind::Words,
            _ => value.kind_given(&grids),
        };
        self.counts[kind as usize] += 1;
        self.among_words += usize::from(matches!(kind, Kind::Puzzle | Kind::Complete) && value.has_words());
        self.open_prompts += usize::from(value.opens_reasoning());
        self.has_arrays |= matches!(value, Value::Cells(_));
        let is_status = |text: &[u8]| text == b"unique" || text == b"solved" || status(text).is_some();
        self.statuses += usize::from(matches!(value, Value::Text(text) if is_status(text)));
        self.answered += usize::from(kind == Kind::Puzzle && grids.last().is_some_and(|last| !last.has_blanks));
        self.has_long_values |= kind == Kind::Words && !matches!(value, Value::Text(text) if text.len() < STUB_CELLS);
        kind
    }

    pub fn count(&self, kind: Kind) -> usize {
        self.counts[kind as usize]
    }

    pub fn sound_grids(&self) -> usize {
        self.count(Kind::Puzzle) + self.count(Kind::Complete)
    }

    pub fn has_grids(&self) -> bool {
        self.sound_grids() + self.count(Kind::Damaged) > 0
    }

    pub fn holds_puzzles(&self) -> bool {
        self.count(Kind::Puzzle) > self.count(Kind::Complete)
    }

    /// Whether most of its puzzles have their solution after them, as a model's working has.
    pub fn ends_in_answers(&self) -> bool {
        2 * self.answered > self.count(Kind::Puzzle)
    }

    pub fn is_empty(&self) -> bool {
        !self.has_grids() && self.count(Kind::Number) + self.count(Kind::Words) == 0
    }

    pub fn is_numeric(&self) -> bool {
        !self.has_grids() && self.count(Kind::Number) > 0 && self.count(Kind::Words) == 0
    }

    /// How surely its name gives it a role.
    pub fn named(&self, role: Named) -> Option<Sureness> {
        self.meaning.filter(|&(named, _)| named == role).map(|(_, sureness)| sureness)
    }

    pub fn is_named_as_answer(&self) -> bool {
        self.named(Named::Label).or(self.named(Named::Prediction)).is_some()
    }

    /// Whether it shows no grid, but might be where the grids belong.
    pub fn is_undecided(&self) -> bool {
        let is_remark = self.name.is_none() && !self.is_empty() && !self.has_long_values;
        !self.has_grids() && !self.is_numeric() && !is_remark && self.named(Named::Detail).is_none()
    }

    /// Whether it has no name, and nothing but statuses, as the last column that a command adds has.
    pub fn is_unnamed_status(&self) -> bool {
        self.name.is_none() && self.statuses > 0 && self.statuses == self.counts.iter().sum::<usize>()
    }

    /// Whether it has words, and its name is that of a question or lies under one, as `prompt.assistant` does.
    pub fn may_hold_prompts(&self) -> bool {
        let outer = self.name.as_deref().and_then(|name| meaning(name.split('.').next()?));
        let is_named = self.named(Named::Puzzle).is_some() || matches!(outer, Some((Named::Puzzle, _)));
        is_named && self.among_words + self.count(Kind::Words) > 0
    }

    pub fn is_reasoning(&self) -> bool {
        self.name.as_deref().is_some_and(|name| is_reasoning(last_part(name).as_bytes()))
    }

    /// Lets the innermost key decide the meaning where it names the puzzle. Puzzles under a key such as
    /// `ground_truth.board` are puzzles, although the outer key names a label.
    pub fn let_inner_name_prevail(&mut self) {
        let inner = self.name.as_deref().map(last_part).and_then(meaning);
        if self.holds_puzzles() && self.named(Named::Label).is_some() && matches!(inner, Some((Named::Puzzle, _))) {
            self.meaning = inner;
        }
    }

    pub fn decided(&self) -> DecidedColumn {
        let holds = match (self.holds_puzzles(), self.among_words > 0) {
            (true, true) => Holds::PuzzlesInText,
            (true, false) => Holds::Puzzles,
            (false, true) => Holds::SolutionsInText,
            _ if self.sound_grids() > 0 => Holds::Solutions,
            _ if self.has_grids() => Holds::DamagedGrids,
            _ if self.is_empty() => Holds::Nothing,
            _ if self.is_numeric() => Holds::Numbers,
            _ => Holds::Text,
        };
        let name = self.name.clone();
        DecidedColumn { number: self.number, name, roles: Vec::new(), holds, has_arrays: self.has_arrays }
    }

    /// The column's name in messages.
    pub fn title(&self) -> String {
        self.decided().planned().to_string()
    }
}
