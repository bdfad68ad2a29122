//! The audits, streamed over files.

use std::collections::VecDeque;

use super::check::{Audit, check_records};
use super::dedupe::{Deduplicator, Fate};
use super::finding::{Finding, solutions};
use super::score::{Mark, Score};
use crate::bulk::pipeline;
use crate::dataset::{Batch, ReadError, Reader};
use crate::fault::Fault;
use crate::grid::Grid;
use crate::record::Record;

/// Checks every record of `reader`, which must have been asked for [labels](crate::dataset::ReadOptions::labels) if
/// those are to be checked. With `minimal`, a spare clue is a finding too.
///
/// `visit` gets each batch in order, with its findings by ascending record index.
///
/// # Errors
/// The first error from reading or from `visit`.
///
/// ```
/// use bitdoku::dataset::{ReadError, ReadOptions, Reader};
///
/// let reader = Reader::open("datasets/hard.txt", &ReadOptions::default())?;
/// let audit = bitdoku::audit::check(reader, false, |_batch, _findings| Ok::<(), ReadError>(()))?;
/// assert_eq!(audit.unique, audit.puzzles);
/// # Ok::<(), ReadError>(())
/// ```
pub fn check<E: From<ReadError> + Send>(
    reader: Reader,
    minimal: bool,
    mut visit: impl FnMut(&Batch, &[(usize, Finding)]) -> Result<(), E> + Send,
) -> Result<Audit, E> {
    let mut total = Audit::default();
    reader.process(
        |batch| (check_records(batch.puzzles(), batch.records(), minimal), batch),
        |((audit, findings), batch)| {
            total += &audit;
            visit(&batch, &findings)
        },
    )?;
    Ok(total)
}

impl Deduplicator {
    /// Takes note of the puzzles that later records must not overlap. `visit` gets each batch in order, with the
    /// indexes of its invalid records.
    ///
    /// # Errors
    /// If reading fails.
    pub fn exclude(&mut self, reader: Reader, mut visit: impl FnMut(&Batch, &[usize]) + Send) -> Result<(), ReadError> {
        let key = self.key;
        let read = reader.process(
            |batch| (key.entries(&batch.records().collect::<Vec<_>>()), batch),
            |(entries, batch)| {
                visit(&batch, &self.excluded.add(entries));
                Ok(())
            },
        );
        self.excluded.tidy();
        read
    }

    /// Decides each record's fate. `visit` gets each batch in order, with a fate for each record.
    ///
    /// # Errors
    /// The first error from reading or from `visit`.
    pub fn dedupe<E: From<ReadError> + Send>(
        &mut self,
        reader: Reader,
        mut visit: impl FnMut(&Batch, &[Fate]) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let Deduplicator { key, seen, excluded } = self;
        reader.process(
            |batch| (excluded.sift(key.entries(&batch.records().collect::<Vec<_>>())), batch),
            |(candidates, batch)| visit(&batch, &seen.admit(candidates)),
        )
    }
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
    /// A prediction came with a puzzle that is not the one in its place. Each is given as `NAME:LINE`.
    #[error("{prediction}: this prediction is for another puzzle than {puzzle}; the files must have the same order")]
    #[non_exhaustive]
    OtherPuzzle {
        /// Where the prediction is.
        prediction: String,
        /// Where the dataset's puzzle is.
        puzzle: String,
    },
}

struct Prediction {
    line: u64,
    /// The puzzle that it says it is for.
    puzzle: Option<Grid>,
    grid: Result<Grid, Fault>,
}

impl Prediction {
    fn of(record: Record) -> Prediction {
        // A bad cell costs only itself.
        let grid = record.label.unwrap_or(record.puzzle).or_else(|fault| fault.salvage().ok_or(fault));
        let puzzle = record.label.and(record.puzzle.ok().copied());
        Prediction { line: record.line, puzzle, grid: grid.copied().map_err(Fault::clone) }
    }
}

/// The predictions of a file, so many at a time.
struct Predictions {
    reader: Reader,
    waiting: VecDeque<Prediction>,
    count: u64,
}

impl Predictions {
    fn draw(&mut self, wanted: usize) -> Result<Vec<Prediction>, ReadError> {
        while self.waiting.len() < wanted
            && let Some(batch) = self.reader.next().transpose()?
        {
            self.waiting.extend(batch.records().map(Prediction::of));
            self.count += batch.puzzles().len() as u64;
        }
        Ok(self.waiting.drain(..wanted.min(self.waiting.len())).collect())
    }
}

/// Scores the records of `predictions` against those of `puzzles`, in order. Where a record of `predictions` has a
/// label, that is the prediction, and its puzzle must be the dataset's.
///
/// `report` gets the input's name, the line and the cause of each record that is left out or unreadable.
///
/// # Errors
/// If reading fails, or the inputs differ in length or in their puzzles.
pub fn score(
    puzzles: Reader,
    predictions: Reader,
    report: impl FnMut(&str, u64, &Finding) + Send,
) -> Result<Score, ScoreError> {
    score_each(puzzles, predictions, report, |_, _| Ok(()))
}

/// Like [`score`], and `visit` gets each batch of `puzzles` in order, with a mark for each record that is not left out.
///
/// # Errors
/// As for [`score`], or the first error from `visit`.
pub fn score_each<E: From<ScoreError> + Send>(
    puzzles: Reader,
    predictions: Reader,
    mut report: impl FnMut(&str, u64, &Finding) + Send,
    mut visit: impl FnMut(&Batch, &[Option<Mark>]) -> Result<(), E> + Send,
) -> Result<Score, E> {
    let (dataset, model) = (puzzles.name().to_owned(), predictions.name().to_owned());
    let mut predictions = Predictions { reader: predictions, waiting: VecDeque::new(), count: 0 };
    let (mut total, mut count) = (Score::default(), 0);
    let pairs = puzzles.map(|batch| batch.and_then(|batch| Ok((predictions.draw(batch.puzzles().len())?, batch))));
    let work = |(drawn, batch): (Vec<Prediction>, Batch)| {
        let solutions = solutions(&batch.records().collect::<Vec<_>>());
        let mut marks = Vec::with_capacity(drawn.len());
        for ((puzzle, solution), prediction) in batch.puzzles().iter().zip(solutions).zip(&drawn) {
            marks.push(solution.map(|solution| Mark::of(puzzle, &solution, prediction.grid.as_ref().ok())));
        }
        (batch, drawn, marks)
    };
    pipeline(
        pairs,
        |pair| pair.map(work),
        |scored| {
            let (batch, drawn, marks) = scored.map_err(ScoreError::Read)?;
            count += batch.puzzles().len() as u64;
            for ((record, prediction), mark) in batch.records().zip(drawn).zip(&marks) {
                if record.puzzle.is_ok_and(|puzzle| prediction.puzzle.is_some_and(|own| own != *puzzle)) {
                    let (prediction, puzzle) =
                        (format!("{model}:{}", prediction.line), format!("{dataset}:{}", record.line));
                    return Err(ScoreError::OtherPuzzle { prediction, puzzle }.into());
                }
                match (mark, prediction.grid) {
                    (Err(finding), _) => report(&dataset, record.line, finding),
                    (Ok(_), Err(fault)) => report(&model, prediction.line, &Finding::Damaged(fault)),
                    (Ok(_), Ok(_)) => {}
                }
                total.add(mark.as_ref().ok());
            }
            visit(&batch, &marks.into_iter().map(Result::ok).collect::<Vec<_>>())
        },
    )?;
    while !predictions.draw(4096).map_err(ScoreError::Read)?.is_empty() {}
    if count == predictions.count { Ok(total) } else { Err(ScoreError::Lengths(count, predictions.count).into()) }
}
