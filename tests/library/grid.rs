use bitdoku::{Cell, Digit, Grid, GridError};

use crate::common::{A, SA, SM, padded};
use crate::grid;

#[test]
fn text_and_rows_round_trip() {
    let puzzle = grid(A);
    assert_eq!(puzzle.to_string(), A);
    assert_eq!(grid(&A.replace('.', "0")), puzzle);
    assert_eq!(grid(&A.replace('.', "_")), puzzle);
    assert_eq!(grid(&format!("{puzzle:#}")), puzzle);
    let rows: [[u8; 9]; 9] = puzzle.into();
    assert_eq!(rows[2], [8, 6, 0, 2, 0, 0, 0, 0, 0]);
    assert_eq!(Grid::try_from(rows), Ok(puzzle));
}

#[test]
fn bad_text_and_values_are_named() {
    assert_eq!(A[1..].parse::<Grid>(), Err(GridError::Length(80)));
    assert_eq!(format!("{A}1").parse::<Grid>(), Err(GridError::Length(82)));
    assert_eq!(A.replace('7', "é").parse::<Grid>(), Err(GridError::Character('é')));
    assert_eq!(Grid::try_from([[10; 9]; 9]), Err(GridError::Value(10)));
    assert_eq!((Cell::new(9, 0), Digit::new(0), Digit::new(10)), (None, None, None));
}

#[test]
fn a_digit_may_go_where_no_unit_has_it() {
    let allowed = |row, column| {
        let fits = |&value: &u8| grid(A).can_place(Cell::new(row, column).unwrap(), Digit::new(value).unwrap());
        (1..=9).filter(fits).collect::<Vec<_>>()
    };
    assert_eq!(allowed(0, 0), [1, 2, 3, 9]);
    assert_eq!(allowed(0, 5), [0; 0]);
}

#[test]
fn the_first_clash_names_its_unit() {
    let clash = |start: &str| grid(&padded(start)).first_clash().map(|clash| clash.to_string());
    assert_eq!(clash("4........4").unwrap(), "digit 4 appears twice in column 1, at r1c1 and r2c1");
    assert_eq!(clash("...4.........4").unwrap(), "digit 4 appears twice in box 2, at r1c4 and r2c5");
    assert_eq!(clash(A), None);
}

#[test]
fn a_solution_is_complete_and_keeps_the_clues_and_the_rules() {
    assert!(grid(SA).solves(&grid(A)));
    assert!(!grid(SM).solves(&grid(A)));
    assert!(!grid(A).solves(&grid(A)));
    assert!(!grid(&SA.replacen('3', "9", 1)).solves(&Grid::EMPTY));
}
