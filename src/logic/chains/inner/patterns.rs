//! The patterns that a branch may use: pointing, claiming, pairs and X-wings.

use crate::logic::board::LogicBoard;
use crate::logic::chains::inference::{Inference, Inferences, Premises, Rules};
use crate::logic::deduction::{Deduction, Justification};
use crate::logic::scale::Technique::{Claiming, HiddenPair, NakedPair, Pointing, XWing};
use crate::logic::view::View;
use crate::logic::{locked, sets};
use crate::puzzle::{ALL_DIGITS, Unit};

pub(in crate::logic::chains) struct Patterns;

impl Rules for Patterns {
    fn infer(&self, board: &LogicBoard) -> Inferences {
        first_patterns(board).into_iter().map(inference).collect()
    }
}

/// All patterns of the first kind that has any.
fn first_patterns(board: &LogicBoard) -> Vec<Deduction> {
    let view = View::new(board);
    let mut found = locked::find(board, Pointing);
    found.extend(locked::find(board, Claiming));
    if found.is_empty() {
        found = sets::hidden::<2>(&view, HiddenPair);
    }
    if found.is_empty() {
        found = sets::naked::<2>(&view, NakedPair);
    }
    if found.is_empty() {
        found = sets::fish::<2>(&view, XWing);
    }
    found
}

/// A pattern as an inference. Its premises are the candidates that must be off for the pattern to hold.
fn inference(mut deduction: Deduction) -> Inference {
    let mut premises = Premises::NONE;
    match deduction.pattern {
        Justification::Locked { digit, base, cover, .. } => premises.add(base.set() - cover.set(), digit.mask()),
        Justification::Fish { digit, bases, covers } => {
            premises.add(Unit::union(bases) - Unit::union(covers), digit.mask())
        }
        Justification::HiddenSet { unit, digits } => premises.add(unit.set() - deduction.cells, digits),
        Justification::NakedSet { digits, .. } => premises.add(deduction.cells, ALL_DIGITS & !digits),
        _ => {}
    }
    Inference {
        technique: deduction.technique,
        victims: std::mem::take(&mut deduction.remove),
        premises,
        nodes: 0,
        fingerprint: 0,
        step: Some(Box::new(deduction)),
    }
}
