//! An explanation as JSON. Rows and columns count from 1.

use serde::{Serialize, Serializer};

use super::deduction::{Deduction, Link};
use super::explain::Explanation;
use super::scale::Technique;
use crate::puzzle::{Cell, Digit};

fn position(cell: Cell) -> [usize; 2] {
    [cell.row() + 1, cell.column() + 1]
}

fn candidate(&(cell, digit): &(Cell, Digit)) -> [usize; 3] {
    [cell.row() + 1, cell.column() + 1, digit.get().into()]
}

fn text_of(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

pub(super) fn mistakes(explanation: &Explanation) -> String {
    text_of(&Vec::from_iter(explanation.mistakes.iter().map(|mistake| position(mistake.cell))))
}

pub(super) fn steps(explanation: &Explanation) -> String {
    text_of(&explanation.steps)
}

/// Each step as `[technique, placements, removals]`.
pub(super) fn brief_steps(explanation: &Explanation) -> String {
    let brief = |step: &Deduction| {
        let placements: Vec<_> = step.place.iter().map(candidate).collect();
        let removals: Vec<_> = step.remove.iter().map(candidate).collect();
        (step.technique.name(), placements, removals)
    };
    text_of(&Vec::from_iter(explanation.steps.iter().map(brief)))
}

impl Serialize for Deduction {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'a> {
            technique: &'static str,
            rating: f64,
            cells: Vec<[usize; 2]>,
            place: Vec<[usize; 3]>,
            remove: Vec<[usize; 3]>,
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            chains: &'a [Vec<Link>],
            text: String,
        }
        let fields = Fields {
            technique: self.technique.name(),
            rating: self.rating.into(),
            cells: self.cells().map(position).collect(),
            place: self.place.iter().map(candidate).collect(),
            remove: self.remove.iter().map(candidate).collect(),
            chains: self.chains(),
            text: self.to_string(),
        };
        fields.serialize(serializer)
    }
}

impl Serialize for Link {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct LinkFields<'a> {
            candidate: [usize; 3],
            holds: bool,
            because: &'a [usize],
            #[serde(skip_serializing_if = "Option::is_none")]
            by: Option<&'static str>,
            #[serde(skip_serializing_if = "Option::is_none")]
            inner: Option<&'a Deduction>,
        }
        let fields = LinkFields {
            candidate: candidate(&(self.cell, self.digit)),
            holds: self.holds,
            because: &self.because,
            by: self.by.map(Technique::name),
            inner: self.inner.as_deref(),
        };
        fields.serialize(serializer)
    }
}
