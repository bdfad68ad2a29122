//! The patterns that a branch may use: pointing, claiming, pairs and X-wings.

use crate::grid::{ALL_DIGITS, Unit};
use crate::logic::board::Board;
use crate::logic::chains::inference::{Inference, Inferences, Premises, Rules};
use crate::logic::deduction::{Deduction, Pattern};
use crate::logic::scale::Technique::{Claiming, HiddenPair, NakedPair, Pointing, XWing};
use crate::logic::view::View;
use crate::logic::{locked, sets};

pub(in crate::logic::chains) struct Patterns;

impl Rules for Patterns {
    fn infer(&self, board: &Board) -> Inferences {
        first_patterns(board).into_iter().map(inference).collect()
    }
}

/// All patterns of the first kind that has any.
fn first_patterns(board: &Board) -> Vec<Deduction> {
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
fn inference(deduction: Deduction) -> Inference {
    let mut premises = Premises::NONE;
    match deduction.pattern {
        Pattern::Locked { digit, base, cover, .. } => premises.add(base.set() - cover.set(), digit.mask()),
        Pattern::Fish { digit, bases, covers } => premises.add(Unit::union(bases) - Unit::union(covers), digit.mask()),
        Pattern::HiddenSet { unit, digits } => premises.add(unit.set() - deduction.cells, digits),
        Pattern::NakedSet { digits, .. } => premises.add(deduction.cells, ALL_DIGITS & !digits),
        _ => {}
    }
    Inference {
        technique: deduction.technique,
        victims: deduction.remove,
        premises,
        nodes: 0,
        fingerprint: 0,
        step: None,
    }
}
