//! Each technique on a pattern of its own, drawn on an otherwise blank board.

use super::board::LogicBoard;
use super::chains::Want;
use super::ladder;
use super::scale::Technique::{self, *};
use super::view::View;
use crate::puzzle::{ALL_DIGITS, Cell, Digit, Grid};

/// `r1c2=38` leaves a cell only those digits, and `r12c345-7` takes a digit out of several cells.
fn board(drawing: &str) -> LogicBoard {
    let mut board = LogicBoard::new(&Grid::EMPTY, Grid::EMPTY);
    for word in drawing.split_whitespace() {
        let numbers =
            |index: usize| word[1..].split(['c', '=', '-']).nth(index).unwrap().bytes().map(|byte| byte - b'1');
        let digits = numbers(2).fold(0, |digits, digit| digits | 1 << digit);
        for cell in numbers(0).flat_map(|row| numbers(1).map(move |column| Cell::at((row * 9 + column).into()))) {
            board.remove(cell, if word.contains('=') { ALL_DIGITS & !digits } else { digits });
        }
    }
    board
}

#[track_caller]
fn check(technique: Technique, drawing: &str, rating: &str, words: &str) {
    let step = ladder::find(&View::new(&board(drawing)), technique, Want::Easiest, None).remove(0);
    assert_eq!((step.technique, &*step.rating.to_string()), (technique, rating));
    assert!(step.to_string().contains(words), "{step}");
    assert_eq!(ladder::find(&View::new(&board("")), technique, Want::Easiest, None), []);
}

#[test]
fn singles() {
    check(LastCell, "r1c12345678-123456789 r1c9=4", "1.0", "Only one cell of row 1 is blank. Place 4 in r1c9.");
    check(HiddenSingleInBox, "r12c123-5 r3c12-5", "1.2", "In box 1, 5 fits only one cell. Place 5 in r3c3.");
    check(HiddenSingleInLine, "r12345678c4-5", "1.5", "In column 4, 5 fits only one cell. Place 5 in r9c4.");
    check(NakedSingle, "r5c6=7", "2.3", "r5c6 can hold only 7. Place 7 in r5c6.");
}

#[test]
fn locked_candidates() {
    check(Pointing, "r23c123-5", "2.6", "Remove 5 from r1c4, r1c5, r1c6, r1c7, r1c8 and r1c9.");
    check(Claiming, "r123456c1-5", "2.8", "Remove 5 from r7c2, r7c3, r8c2, r8c3, r9c2 and r9c3.");
    check(DirectPointing, "r23c12345-5 r2c6-5", "1.7", "leaves 5 one place in box 2. Place 5 in r3c6.");
    check(DirectClaiming, "r12c45678-5 r1c9-5", "1.9", "leaves 5 one place in row 2. Place 5 in r2c9.");
}

#[test]
fn naked_sets() {
    check(NakedPair, "r4c27=38", "3.0", "r4c2 and r4c7 can hold only 3 and 8, so no other cell of row 4 can.");
    check(NakedTriplet, "r1c1=12 r1c4=23 r1c7=13", "3.6", "can hold only 1, 2 and 3, so no other cell of row 1 can");
    check(NakedQuad, "r1c1=12 r2c1=23 r4c1=34 r7c1=14", "5.0", "; 4 from r3c1, r5c1, r6c1, r8c1 and r9c1.");
}

#[test]
fn hidden_sets() {
    check(HiddenPair, "r1c2345678-12", "3.4", "In row 1, 1 and 2 fit only r1c1 and r1c9");
    check(HiddenTriplet, "r1c235689-123", "4.0", "Remove 4 from r1c1, r1c4 and r1c7;");
    check(HiddenQuad, "r1c35689-1234", "5.4", "Remove 5 from r1c1, r1c2, r1c4 and r1c7;");
    check(DirectHiddenPair, "r1c2345678-12 r1c234678-7", "2.0", "Place 7 in r1c5.");
    check(DirectHiddenTriplet, "r1c235689-123 r1c23568-7", "2.5", "Place 7 in r1c9.");
}

#[test]
fn fish() {
    check(XWing, "r15c2346789-7", "3.2", "In row 1 and row 5, 7 fits only cells of column 1 and column 5");
    check(Swordfish, "r234678c159-7", "3.8", "Remove 7 from r1c2, r1c3, r1c4, r1c6,");
    check(Jellyfish, "r1247c35689-7", "5.2", "Remove 7 from r3c1, r3c2, r3c4, r3c7, r5c1,");
}

#[test]
fn wings() {
    check(XyWing, "r1c1=12 r1c5=13 r5c1=23", "4.2", "Whether r1c1 is 1 or 2, r1c5 or r5c1 must be 3");
    check(XyWing, "r1c1=12 r1c5=13 r5c1=23", "4.2", "Remove 3 from r5c5.");
    check(XyzWing, "r1c1=123 r1c5=13 r2c2=23", "4.4", "Remove 3 from r1c2 and r1c3.");
}

#[test]
fn unique_loops_of_each_type() {
    check(UniqueLoop, "r1c14=12 r2c1=12 r2c4=125", "4.5", "Remove 1 from r2c4; 2 from r2c4.");
    check(UniqueLoop, "r1c14=12 r2c14=125", "4.5", "Remove 5 from r2c2, r2c3, r2c5,");
    check(UniqueLoop, "r1c14=12 r2c1=125 r2c4=126 r2c9=56", "4.6", "With r2c9, that uses up 5 and 6 in row 2.");
    check(UniqueLoop, "r1c14=12 r2c235678-12", "4.5", "Remove 3 from r2c9;");
    check(UniqueLoop, "r1c14=12 r2c2356789-1", "4.5", "Remove 2 from r2c1 and r2c4.");
    let six_cells = "r456789c123456789-12 r123c235689-12 r1c7-12 r2c1-12 r3c4-12 r1c14=12 r2c47=12 r3c1=12";
    check(UniqueLoop, six_cells, "4.6", "Remove 1 from r3c7; 2 from r3c7.");
}

#[test]
fn chain_lengths_add_tenths() {
    let rated = [4, 6, 7, 8, 9, 10, 11, 14, 15, 18, 19, 26, 27, 34, 35, 50, 51]
        .map(|nodes| MixedChain.rating_for(nodes).tenths());
    assert_eq!(rated, [70, 70, 71, 71, 72, 72, 73, 73, 74, 74, 75, 75, 76, 76, 77, 77, 78]);
}

#[test]
fn placing_a_digit_clears_its_cell_and_its_peers() {
    let mut puzzle = Grid::EMPTY;
    puzzle.set(Cell::at(40), Digit::new(5));
    let board = LogicBoard::new(&puzzle, Grid::EMPTY);
    assert!(Cell::all().all(|cell| board.get(cell) == if cell.index() == 40 { 0 } else { puzzle.candidates(cell) }));
}
