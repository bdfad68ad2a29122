//! What a sample of one column holds.

use crate::answer::chat::CHAT_COLUMNS;
use crate::answer::names::{Named, Sureness, is_reasoning, is_reply, last_part, meaning};
use crate::answer::strict::{STUB_CELLS, status};
use crate::answer::{Content, Notation, Value};
use crate::dataset::plan::{Holds, PlannedColumn};
use crate::puzzle::Status;

#[derive(Clone, Debug, Default)]
pub struct ColumnProfile {
    pub name: Option<String>,
    /// Counted from 1.
    pub number: usize,
    pub meaning: Option<(Named, Sureness)>,
    /// How many values have each [`Content`].
    counts: [usize; 6],
    /// How many of the damaged grids have blanks.
    damaged_puzzles: usize,
    /// How many values had their grid among words.
    pub among_words: usize,
    /// How many puzzles had a solution after them in the same value.
    answered: usize,
    /// Whether some value without a grid is a list, or is long enough to state a puzzle in another notation.
    has_long_values: bool,
    /// Whether its grids come as numbers, which may be shifted.
    pub has_arrays: bool,
    /// How many values end inside some reasoning, as a prompt may.
    pub open_prompts: usize,
    /// How many values are a status, as the commands write.
    statuses: usize,
    /// Whether one of the commands added it to the table.
    pub is_result: bool,
}

impl ColumnProfile {
    pub fn new(name: Option<String>, number: usize) -> ColumnProfile {
        let is_result = name.as_deref().is_some_and(|name| name.starts_with("bitdoku_"));
        ColumnProfile {
            is_result,
            meaning: name.as_deref().and_then(meaning),
            name,
            number,
            ..ColumnProfile::default()
        }
    }

    /// Counts one more value of the sample.
    pub fn add(&mut self, value: &Value, notation: &Notation) {
        let grids = value.grids(notation);
        let content = match value.text().and_then(status) {
            // The word `multiple` is a remark on the grid before it, not a placeholder for a missing value.
            Some(Status::Multiple) => Content::Words,
            _ => value.content_given(&grids),
        };
        self.counts[content as usize] += 1;
        self.open_prompts += usize::from(value.opens_reasoning());
        self.has_arrays |= matches!(value, Value::Cells(_));
        let is_named_status = |text: &[u8]| Status::ALL.iter().any(|status| text == status.name().as_bytes());
        self.statuses += usize::from(value.text().is_some_and(|text| is_named_status(text) || status(text).is_some()));
        match content {
            Content::Puzzle | Content::Complete => self.among_words += usize::from(value.has_words(notation)),
            Content::Damaged => self.damaged_puzzles += usize::from(grids.iter().any(|found| found.has_blanks)),
            Content::Words => self.has_long_values |= value.text().is_none_or(|text| text.len() >= STUB_CELLS),
            Content::Empty | Content::Number => {}
        }
        self.answered += usize::from(content == Content::Puzzle && grids.last().is_some_and(|last| !last.has_blanks));
    }

    pub fn count(&self, content: Content) -> usize {
        self.counts[content as usize]
    }

    fn sound_grids(&self) -> usize {
        self.count(Content::Puzzle) + self.count(Content::Complete)
    }

    pub fn has_grids(&self) -> bool {
        self.sound_grids() + self.count(Content::Damaged) > 0
    }

    pub fn holds_puzzles(&self) -> bool {
        self.count(Content::Puzzle) > self.count(Content::Complete)
    }

    /// Whether it has any grid with blanks, sound or damaged.
    pub fn has_blanks(&self) -> bool {
        self.count(Content::Puzzle) > 0 || self.damaged_puzzles > self.sound_grids()
    }

    pub fn holds_solutions(&self) -> bool {
        self.ends_in_answers() || (self.sound_grids() > 0 && !self.holds_puzzles())
    }

    /// Whether most of its puzzles have their solution after them, as a model's working has.
    pub fn ends_in_answers(&self) -> bool {
        2 * self.answered > self.count(Content::Puzzle)
    }

    pub fn is_empty(&self) -> bool {
        !self.has_grids() && self.count(Content::Number) + self.count(Content::Words) == 0
    }

    pub fn is_numeric(&self) -> bool {
        !self.has_grids() && self.count(Content::Number) > 0 && self.count(Content::Words) == 0
    }

    /// How surely its name gives it a role.
    pub fn named(&self, role: Named) -> Option<Sureness> {
        // Puzzles under a key such as `ground_truth.board` are puzzles, although the outer key names a label.
        let inner = self.name.as_deref().filter(|name| name.contains('.') && self.holds_puzzles()).map(last_part);
        let meaning = match (self.meaning, inner.and_then(meaning)) {
            (Some((Named::Label, _)), inner @ Some((Named::Puzzle, _))) => inner,
            (outer, _) => outer,
        };
        meaning.filter(|&(named, _)| named == role).map(|(_, sureness)| sureness)
    }

    pub fn is_named_as_answer(&self) -> bool {
        self.named(Named::Label).or(self.named(Named::Prediction)).is_some()
    }

    pub fn is_reply(&self) -> bool {
        self.name.as_deref().is_some_and(is_reply)
    }

    /// Whether it has a model's working, or what was said to the model.
    pub fn is_no_answer(&self) -> bool {
        let name = last_part(self.name.as_deref().unwrap_or_default());
        is_reasoning(name.as_bytes()) || name == CHAT_COLUMNS[0]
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
        is_named && self.among_words + self.count(Content::Words) > 0
    }

    /// The column as a plan has it, without roles.
    pub fn planned(&self) -> PlannedColumn {
        let holds = if self.holds_puzzles() {
            if self.among_words > 0 { Holds::PuzzlesInText } else { Holds::Puzzles }
        } else if self.sound_grids() > 0 {
            if self.among_words > 0 { Holds::SolutionsInText } else { Holds::Solutions }
        } else if self.has_grids() {
            Holds::DamagedGrids
        } else if self.is_empty() {
            Holds::Nothing
        } else if self.is_numeric() {
            Holds::Numbers
        } else {
            Holds::Text
        };
        PlannedColumn { number: self.number, name: self.name.clone(), roles: Vec::new(), holds }
    }
}
