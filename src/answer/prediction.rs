//! Finding the answer in what a model wrote.
//!
//! A prediction may be a training reward, so a false reward is worse than a miss. The answer is found first, and only
//! then read. If it is wrong or unreadable, no earlier grid takes its place.
//!
//! ```text
//! 1  reasoning   drop the reasoning
//! 2  marks       narrow to a marked answer, if there is one
//! 3  block       take the last block of lines that looks like a grid
//! 4  lenient     read that block as a stream of cells
//! ```

use super::block::blocks_from_the_end;
use super::found::{Found, Reading, excerpt};
use super::lenient::Purpose;
use super::notation::Notation;
use super::{marks, reasoning, strict};
use crate::puzzle::{Board, Fault, Grid, Puzzle};

/// The last grid of a text, and a fallback for when that grid is only a copy of the puzzle.
#[derive(Clone, Debug)]
pub(crate) struct Answer {
    pub last: Found,
    /// The nearest earlier block that differs from `last`. It is looked for only if `last` has blanks.
    before_copies: Option<Box<Found>>,
    /// Whether the text closes some reasoning before its answer.
    follows_reasoning: bool,
}

impl From<Found> for Answer {
    fn from(last: Found) -> Answer {
        Answer { last, before_copies: None, follows_reasoning: false }
    }
}

fn no_answer(cause: impl ToString) -> Answer {
    Found::from(Err(Fault::Other(cause.to_string()))).into()
}

impl Answer {
    /// Finds the answer in `text`. With a `tag`, only what lies inside `<tag>` counts.
    pub fn find(text: &[u8], tag: Option<&str>, notation: &Notation) -> Answer {
        if tag.is_none()
            && let Some(board) = strict::word(text, notation).filter(|board| !board.view().has_blanks())
        {
            return Found::from(Ok(board)).into();
        }
        let said = reasoning::without_reasoning(text);
        Answer { follows_reasoning: said.follows_reasoning, ..Answer::outside_reasoning(said.text, tag, notation) }
    }

    fn outside_reasoning(text: &[u8], tag: Option<&str>, notation: &Notation) -> Answer {
        let Some(marked) = marks::narrow(text, tag) else {
            return no_answer(format_args!(
                "there is no <{}> outside the reasoning",
                tag.unwrap_or_default().escape_debug()
            ));
        };
        let mut blocks = blocks_from_the_end(marked, notation, Purpose::Answer).map(|block| block.found);
        let Some(last) = blocks.next() else {
            return match marked.trim_ascii() {
                [] => no_answer("the answer is empty, or all reasoning"),
                words => no_answer(format_args!("{:?} is not a grid", excerpt(words))),
            };
        };
        let before_copies = if last.has_blanks { blocks.find(|block| block.reading != last.reading) } else { None };
        Answer { before_copies: before_copies.map(Box::new), ..last.into() }
    }

    /// What is left of it if the prompt had opened some reasoning.
    pub fn after_open_prompt(self) -> Answer {
        if self.follows_reasoning {
            self
        } else {
            no_answer("the prompt opened some reasoning, and the model never left it")
        }
    }

    /// The grid that it gives for `puzzle`. A bad cell becomes a blank, so that the other cells still count.
    pub fn to(self, puzzle: Option<Puzzle>) -> Reading {
        let is_copy = self.last.board().is_some_and(|last| Some(last.digits()) == puzzle.map(Puzzle::digits));
        let found = match self.before_copies {
            Some(earlier) if is_copy => *earlier,
            _ => self.last,
        };
        found.salvage.map_or(found.reading, Ok)
    }
}

/// The grid that a model's text gives as its answer to `puzzle`, as `score` reads it. A bad cell becomes a blank.
///
/// Reasoning never counts. With a `tag`, such as `"answer"`, a text that lacks `<answer>` has no answer.
///
/// ```
/// use bitdoku::dataset::answer_in;
///
/// let digits = "123456789".repeat(9);
/// assert!(answer_in(&format!("So: \\boxed{{{digits}}}"), None, None).is_some());
/// assert_eq!(answer_in(&format!("<think>{digits}</think> I give up."), None, None), None);
/// assert_eq!(answer_in(&digits, None, Some("answer")), None);
/// ```
pub fn answer_in(text: &str, puzzle: Option<&Grid>, tag: Option<&str>) -> Option<Grid> {
    let puzzle = puzzle.copied().map(Board::from);
    let answer = Answer::find(text.as_bytes(), tag, &Notation::default());
    answer.to(puzzle.as_ref().map(Board::view)).ok()?.view().grid()
}

/// [`answer_in`], where the puzzle is not known and no tag is required.
///
/// ```
/// let answer = format!("I think it is {}.", "123456789".repeat(9));
/// assert_eq!(bitdoku::dataset::prediction_in(&answer).map(|grid| grid.clue_count()), Some(81));
/// assert_eq!(bitdoku::dataset::prediction_in("I give up."), None);
/// ```
pub fn prediction_in(text: &str) -> Option<Grid> {
    answer_in(text, None, None)
}
