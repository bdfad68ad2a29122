//! Rewards for reinforcement learning: a number for each completion.

use super::finding::Finding;
use super::score::{Marking, ScoreJob};
use crate::dataset::{Message, ReadOptions, symbols_of};
use crate::puzzle::{Board, Fault, Puzzles, Records, Size, Symbols};
use crate::solver::Solver;

/// One row of a training step.
pub struct Episode {
    /// Where the puzzle may be, likeliest first. A null among them says that the row has none.
    pub questions: Vec<Message>,
    /// The solution, or null if there is none.
    pub label: Message,
    /// All that the model was shown.
    pub prompt: Message,
    /// What it wrote.
    pub completion: Message,
}

/// How completions are read and rewarded.
pub struct Reward<'a> {
    /// Whether a wrong answer earns the share of the blanks that it has right, rather than nothing.
    pub by_blank_cells: bool,
    /// The tag that an answer must lie inside.
    pub answer_tag: Option<&'a str>,
    /// The size of the puzzles, if it is not to be detected.
    pub size: Option<Size>,
    /// Their symbols, likewise.
    pub symbols: Option<Symbols>,
}

impl Reward<'_> {
    /// The reward of each episode, or `None` for one of another task. One whose puzzle is damaged or has no solution,
    /// or whose label is wrong, gets that finding, since no reward for it would be right.
    pub fn of(&self, solver: &Solver, episodes: &[Episode]) -> Vec<Result<Option<f64>, Finding>> {
        let questions: Vec<&Message> = episodes.iter().filter_map(|episode| episode.questions.first()).collect();
        let usual = self.symbols_of(&questions);
        let reward = |episode: &Episode| {
            let Some(puzzle) = self.puzzle_of(episode, usual) else { return Ok(None) };
            let puzzle = puzzle.map_err(|fault| Finding::Invalid(fault.to_string()))?;
            // A small matrix can pass for a board, but then its answer is no grid.
            if puzzle.view().size().side() < 9 && episode.label.is_other_answer(puzzle.view().symbols()) {
                return Ok(None);
            }
            Ok(Some(self.of_mark(&self.mark(solver, episode, puzzle)?)))
        };
        episodes.iter().map(reward).collect()
    }

    fn symbols_of(&self, questions: &[&Message]) -> Option<Symbols> {
        let mut options = ReadOptions::default();
        options.size = self.size;
        options.symbols = self.symbols;
        symbols_of(questions, &options).ok()
    }

    /// A dataset may mix sizes, so each question is read in its own symbols. Where it alone does not show them, it is
    /// read in those that are `usual` among the others.
    fn puzzle_of(&self, episode: &Episode, usual: Option<Symbols>) -> Option<Result<Board, Fault>> {
        let mut questions = episode.questions.iter().take_while(|question| !matches!(question, Message::Null));
        questions.find_map(|question| {
            let own = self.symbols_of(&[question]);
            let readings = [own, usual].into_iter().flatten().filter_map(|symbols| question.puzzle(symbols));
            readings.min_by_key(Result::is_err)
        })
    }

    fn mark(&self, solver: &Solver, episode: &Episode, puzzle: Board) -> Result<Marking, Finding> {
        let puzzle = puzzle.view();
        let symbols = puzzle.symbols();
        let mut labels = Puzzles::new(symbols);
        if let Some(label) = episode.label.label(symbols) {
            labels.push(label.as_ref().map(Board::view));
        }
        let mut predictions = Puzzles::new(symbols);
        predictions
            .push_board(episode.completion.answer(&episode.prompt, Some(puzzle), self.answer_tag, symbols).as_ref());
        let records = Records { puzzles: puzzle.into(), labels: Some(labels), predictions: Some(predictions) };
        ScoreJob { solver: *solver }.mark(&records).remove(0)
    }

    fn of_mark(&self, mark: &Marking) -> f64 {
        if mark.solved || !self.by_blank_cells {
            return f64::from(u8::from(mark.solved));
        }
        // Right blanks beside a changed clue are not a solution, so each such clue costs a blank.
        f64::from(mark.right_blank_cells.saturating_sub(mark.changed_clues)) / f64::from(mark.blank_cells.max(1))
    }
}
