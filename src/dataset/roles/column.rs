//! What a sample of one column holds.

use super::names::{Named, Sureness, meaning};
use crate::dataset::plan::PlannedColumn;
use crate::dataset::text::cells::STUB_CELLS;
use crate::dataset::value::{Kind, Value};

#[derive(Clone, Debug, Default)]
pub struct Column {
    pub name: Option<String>,
    /// Counted from 1, as `--column` does.
    pub number: usize,
    pub meaning: Option<(Named, Sureness)>,
    /// How many values are of each [`Kind`].
    counts: [usize; 6],
    /// Grids that lay among words, and puzzles that had their solution after them.
    pub among_words: usize,
    answered: usize,
    /// Whether some value without a grid is a list, or is long enough to state a puzzle in another notation.
    pub is_roomy: bool,
}

impl Column {
    pub fn new(name: Option<String>, number: usize) -> Column {
        Column { meaning: name.as_deref().and_then(meaning), name, number, ..Column::default() }
    }

    pub fn add(&mut self, value: &Value) -> Kind {
        let grids = value.grids();
        let kind = value.kind_given(&grids);
        self.counts[kind as usize] += 1;
        self.among_words += usize::from(kind.is_grid() && value.has_words());
        self.answered += usize::from(kind == Kind::Puzzle && grids.last().is_some_and(|last| !last.has_blanks));
        self.is_roomy |= kind == Kind::Words && !matches!(value, Value::Text(text) if text.len() < STUB_CELLS);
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
        let is_remark = self.name.is_none() && !self.is_empty() && !self.is_roomy;
        !self.has_grids() && !self.is_numeric() && !is_remark && self.named(Named::Detail).is_none()
    }

    pub fn planned(&self) -> PlannedColumn {
        let holds = match (self.holds_puzzles(), self.among_words > 0) {
            (true, true) => "puzzles inside text",
            (true, false) => "grids with blanks",
            (false, true) if self.sound_grids() > 0 => "complete grids inside text",
            _ if self.sound_grids() > 0 => "complete grids",
            _ if self.has_grids() => "damaged grids",
            _ if self.is_empty() => "nothing",
            _ if self.is_numeric() => "numbers",
            _ => "text",
        };
        PlannedColumn { number: self.number, name: self.name.clone(), roles: Vec::new(), holds }
    }
}
