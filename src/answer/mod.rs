//! Finding the answer in what a model wrote.
//!
//! A prediction may be a training reward, so a false reward is worse than a miss. The answer is found first, and only
//! then read. If it is wrong or unreadable, no earlier grid takes its place.
//!
//! ```text
//! 1  reasoning   drop the reasoning
//! 2  marks       narrow to a marked answer, if there is one
//! 3  block       take the last block of lines that looks like a grid
//! 4  row         read that block as a stream of cells
//! ```

mod block;
mod marks;
mod reasoning;
mod row;
mod tag;

use std::borrow::Cow;

pub(crate) use block::{Block, blocks_from_the_end, cells_of_line};
pub(crate) use marks::has_marks;
pub(crate) use reasoning::{has_open_reasoning, opens_reasoning};
pub(crate) use row::Cell;

use crate::fault::{Damage, Fault, Reading, excerpt};
use crate::grid::Grid;
use crate::puzzle::Puzzle;
use crate::sized::{Size, Symbols};

/// The last grid of a text, and a fallback for when that grid is only a copy of the puzzle.
#[derive(Clone, Debug)]
pub(crate) struct Answer {
    pub last: Reading,
    /// The nearest earlier block that differs from `last`. It is looked for only if `last` has blanks.
    pub before_copies: Option<Reading>,
    /// Whether the text closes some reasoning before its answer.
    pub follows_reasoning: bool,
}

impl From<Reading> for Answer {
    fn from(last: Reading) -> Answer {
        Answer { last, before_copies: None, follows_reasoning: false }
    }
}

impl Answer {
    /// Finds the answer in `text`. With a `tag`, only what lies inside `<tag>` counts.
    pub fn find(text: &[u8], tag: Option<&str>, symbols: Symbols) -> Answer {
        let is_plain = tag.is_none() && symbols.size() == Size::CLASSIC;
        if let Some(grid) = text.try_into().ok().and_then(Grid::from_plain).filter(|_| is_plain) {
            return Ok(grid).into();
        }
        if text.trim_ascii().is_empty() {
            return Err(Damage::Missing.into()).into();
        }
        let said = reasoning::without_reasoning(text);
        Answer { follows_reasoning: said.follows_reasoning, ..Answer::outside_reasoning(said.text, tag, symbols) }
    }

    fn outside_reasoning(text: &[u8], tag: Option<&str>, symbols: Symbols) -> Answer {
        let marked = match marks::narrow(text, tag) {
            Ok(marked) => marked,
            Err(damage) => return Err(damage.into()).into(),
        };
        let mut blocks = blocks_from_the_end(marked, symbols);
        let Some(Block { reading: last, has_blanks: may_be_a_copy, .. }) = blocks.next() else {
            let words = marked.trim_ascii();
            return Err(if words.is_empty() { Damage::NoAnswer } else { Damage::Text(excerpt(words)) }.into()).into();
        };
        let before_copies =
            if may_be_a_copy { blocks.map(|block| block.reading).find(|block| *block != last) } else { None };
        Answer { before_copies, ..last.into() }
    }

    /// What is left of it if the prompt had opened some reasoning.
    pub fn after_open_prompt(self) -> Answer {
        if self.follows_reasoning { self } else { Err(Damage::InReasoning.into()).into() }
    }

    /// The grid that it gives for `puzzle`. A bad cell becomes a blank, so that the other cells still count.
    pub fn to<P: Puzzle>(self, puzzle: Option<&P>) -> Result<P, Fault> {
        let is_copy = P::of(self.last.as_ref()).is_ok_and(|last| Some(last.digits()) == puzzle.map(P::digits));
        let reading = self.before_copies.filter(|_| is_copy).unwrap_or(self.last).or_else(Fault::salvaged);
        P::of(reading.as_ref()).map(Cow::into_owned).map_err(Fault::clone)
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
    Answer::find(text.as_bytes(), tag, Symbols::default()).to(puzzle).ok()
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
