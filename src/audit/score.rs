//! Scoring predictions against a dataset.

use std::collections::VecDeque;

use super::finding::{Finding, solutions};
use crate::bulk::pipeline;
use crate::dataset::{Batch, Fault, ReadError, Reader, Record};
use crate::grid::Grid;

/// The counts of a [`score`]. Any valid solution is wholly right, whatever the label says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// The puzzles that were scored. They have 81 cells each.
    pub puzzles: u64,
    /// Those whose prediction is a solution.
    pub right_puzzles: u64,
    /// Those of them that differ from the label, or from the solver's solution where there is no label.
    pub other_solutions: u64,
    /// The cells that were predicted rightly, clues included.
    pub right_cells: u64,
    /// The cells that were blank in the puzzles.
    pub blank_cells: u64,
    /// Those of them that were predicted rightly.
    pub right_blank_cells: u64,
    /// Predictions that were no grid. They are scored as wrong in every cell.
    pub unreadable: u64,
    /// Records that were not scored, because the puzzle has no solution or a wrong label.
    pub left_out: u64,
}

/// Why there is no score.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ScoreError {
    /// An input could not be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The number of puzzles and the number of predictions, which differ.
    #[error(
        "unequal lengths: the puzzles number {0} and the predictions {1}, but each puzzle needs one prediction \
         (an empty line is none, so write `invalid` where one is missing)"
    )]
    Lengths(u64, u64),
}

/// A prediction and its line.
type Prediction = (u64, Result<Grid, Fault>);

/// Scores the records of `predictions` against those of `puzzles`, in order. Where a record of `predictions` has a
/// label, that is the prediction.
///
/// `report` gets the input's name, the line and the cause of each record that is left out or unreadable.
///
/// # Errors
/// If reading fails, or the inputs differ in length.
pub fn score(
    puzzles: Reader,
    mut predictions: Reader,
    mut report: impl FnMut(&str, u64, &Finding) + Send,
) -> Result<Score, ScoreError> {
    let names = [puzzles.name().to_owned(), predictions.name().to_owned()];
    let (mut waiting, mut lengths) = (VecDeque::<Prediction>::new(), [0, 0]);
    let mut draw = |wanted: usize, lengths: &mut [u64; 2]| {
        while waiting.len() < wanted
            && let Some(batch) = predictions.next().transpose()?
        {
            let grid =
                |record: Record| (record.line, record.label.unwrap_or(record.puzzle).copied().map_err(Fault::clone));
            waiting.extend(batch.records().map(grid));
            lengths[1] += batch.puzzles().len() as u64;
        }
        Ok::<Vec<Prediction>, ReadError>(waiting.drain(..wanted.min(waiting.len())).collect())
    };
    let mut total = Score::default();
    let pairs = puzzles.map(|batch| {
        let batch = batch?;
        lengths[0] += batch.puzzles().len() as u64;
        Ok((draw(batch.puzzles().len(), &mut lengths)?, batch))
    });
    pipeline(
        pairs,
        |pair: Result<_, ReadError>| pair.map(|(predictions, batch)| score_batch(&batch, predictions)),
        |scored| {
            let (score, problems) = scored?;
            total.add(score);
            problems.iter().for_each(|(input, line, finding)| report(&names[*input], *line, finding));
            Ok::<(), ReadError>(())
        },
    )?;
    while !draw(4096, &mut lengths)?.is_empty() {}
    if lengths[0] == lengths[1] { Ok(total) } else { Err(ScoreError::Lengths(lengths[0], lengths[1])) }
}

/// Also lists the problems, each with the number of its input and its line.
fn score_batch(batch: &Batch, predictions: Vec<Prediction>) -> (Score, Vec<(usize, u64, Finding)>) {
    let (mut score, mut problems) = (Score::default(), Vec::new());
    let solutions = solutions(&batch.records().collect::<Vec<_>>());
    for (index, (solution, (line, prediction))) in solutions.into_iter().zip(predictions).enumerate() {
        match (solution, prediction) {
            (Ok(solution), Ok(prediction)) => score.count(&batch.puzzles()[index], &solution, &prediction),
            (Ok(solution), Err(fault)) => {
                score.count(&batch.puzzles()[index], &solution, &Grid::EMPTY);
                score.unreadable += 1;
                problems.push((1, line, Finding::Damaged(fault)));
            }
            (Err(finding), _) => {
                score.left_out += 1;
                problems.push((0, batch.record(index).line, finding));
            }
        }
    }
    (score, problems)
}

impl Score {
    fn count(&mut self, puzzle: &Grid, solution: &Grid, prediction: &Grid) {
        let is_other = prediction != solution && prediction.solves(puzzle);
        let truth = if is_other { prediction } else { solution };
        self.puzzles += 1;
        self.right_puzzles += u64::from(prediction == truth);
        self.other_solutions += u64::from(is_other);
        for ((clue, right), predicted) in puzzle.0.iter().zip(truth.0).zip(prediction.0) {
            self.right_cells += u64::from(predicted == right);
            self.blank_cells += u64::from(*clue == 0);
            self.right_blank_cells += u64::from((*clue == 0) & (predicted == right));
        }
    }

    fn add(&mut self, other: Score) {
        self.puzzles += other.puzzles;
        self.right_puzzles += other.right_puzzles;
        self.other_solutions += other.other_solutions;
        self.right_cells += other.right_cells;
        self.blank_cells += other.blank_cells;
        self.right_blank_cells += other.right_blank_cells;
        self.unreadable += other.unreadable;
        self.left_out += other.left_out;
    }
}
