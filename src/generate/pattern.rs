//! The cells on which a puzzle's clues are to lie.

use std::str::FromStr;

use crate::puzzle::{Cell, CellSet, Grid, Unit};

/// No puzzle has fewer clues, as McGuire, Tugemann and Civario proved.
const FEWEST_CLUES: usize = 17;

/// A set of cells. It parses from 81 cells, on one line or drawn, in which all but `.` and `0` mark a clue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pattern(pub(super) CellSet);

/// Some text that is no pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadPattern {
    /// It has this many cells.
    #[error("a pattern has 81 cells, with . or 0 for a blank, but this has {0}")]
    Length(usize),
    /// It has no `.` or `0`, so either it has no blank or its blanks are written in some other way.
    #[error("the pattern has no blank; write each as . or 0")]
    NoBlank,
}

impl From<&Grid> for Pattern {
    /// The cells of a puzzle's clues.
    fn from(puzzle: &Grid) -> Pattern {
        Pattern(puzzle.clues().map(|(cell, _)| cell).collect())
    }
}

impl FromStr for Pattern {
    type Err = BadPattern;

    fn from_str(text: &str) -> Result<Pattern, BadPattern> {
        let is_frame = |mark: char| mark.is_whitespace() || "|+,;\"'[]\u{feff}".contains(mark) || is_box_drawing(mark);
        let is_rule = |line: &str| ["--", "==", "──", "━━", "══"].iter().any(|dashes| line.contains(dashes));
        let cells_of = |line: &str| line.chars().filter(|&mark| !is_frame(mark)).collect::<Vec<char>>();
        // `#` may also mark a clue, so a line that starts with it is a comment only if it has a letter.
        let is_comment = |line: &str| cells_of(line).first() == Some(&'#') && line.contains(char::is_alphabetic);
        let cells: Vec<char> = match text.trim() {
            line if line.chars().count() == 81 && !line.contains(char::is_whitespace) => line.chars().collect(),
            drawn => drawn.lines().filter(|line| !is_rule(line) && !is_comment(line)).flat_map(cells_of).collect(),
        };
        if cells.len() != 81 {
            return Err(BadPattern::Length(cells.len()));
        }
        let clues = CellSet::matching(&cells, |mark| mark != '.' && mark != '0');
        if clues == CellSet::ALL { Err(BadPattern::NoBlank) } else { Ok(Pattern(clues)) }
    }
}

fn is_box_drawing(mark: char) -> bool {
    ('\u{2500}'..='\u{257f}').contains(&mark)
}

impl Pattern {
    /// Whether a clue is to lie on `cell`.
    pub fn has(&self, cell: Cell) -> bool {
        self.0.has(cell)
    }

    /// Why no puzzle has this pattern, if that is plain to see.
    pub(super) fn flaw(&self) -> Option<&'static str> {
        let empty_lines =
            |first: usize| (first..first + 3).filter(|&line| (Unit::at(line).set() & self.0).is_empty()).count();
        if self.0.len() < FEWEST_CLUES {
            Some("no puzzle with one solution has under 17 clues")
        } else if [0, 3, 6].into_iter().any(|band| empty_lines(band) >= 2) {
            Some("the pattern has two empty rows in a band, which could swap in any solution")
        } else if [9, 12, 15].into_iter().any(|stack| empty_lines(stack) >= 2) {
            Some("the pattern has two empty columns in a stack, which could swap in any solution")
        } else {
            None
        }
    }
}
