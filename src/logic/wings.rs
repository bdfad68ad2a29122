//! XY-wings and XYZ-wings: whatever a pivot holds, it or one of two bivalue wings holds a certain digit.

use super::deduction::{Deduction, Justification};
use super::scale::Technique;
use super::view::View;
use crate::puzzle::{CellSet, Digit};

/// The wings of one kind that remove a candidate.
pub(super) fn find(view: &View, technique: Technique) -> Vec<Deduction> {
    let board = view.board;
    let places = view.places();
    let mut found = Vec::new();
    let is_xy = technique == Technique::XyWing;
    for pivot in if is_xy { places.bivalue } else { places.trivalue } {
        let digits = board.get(pivot);
        let mut in_one = CellSet::EMPTY;
        let mut in_two = CellSet::EMPTY;
        for digit in Digit::each(digits) {
            in_two |= in_one & places.of(digit);
            in_one |= places.of(digit);
        }
        // A wing shares one digit with the pivot of an XY-wing, and both with that of an XYZ-wing.
        let mut wings = pivot.peers() & places.bivalue & if is_xy { in_one - in_two } else { in_two };
        while let Some(first) = wings.next() {
            for second in wings {
                let shared = board.get(first) & board.get(second);
                let differing = board.get(first) ^ board.get(second);
                let pivot_needs = if is_xy { differing } else { differing | shared };
                if pivot_needs != digits || shared == 0 {
                    continue;
                }
                let digit = Digit::lowest(shared);
                let reach = first.peers() & second.peers() & if is_xy { CellSet::ALL } else { pivot.peers() };
                let cells = CellSet::from_iter([pivot, first, second]);
                let victims = board.among(reach & places.of(digit), shared);
                found.extend(Deduction::removing(
                    technique,
                    Justification::Wing { pivot, digits, digit },
                    cells,
                    victims,
                ));
            }
        }
    }
    found
}
