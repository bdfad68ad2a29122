//! The audits, streamed over files.

use super::check::{Audit, check_puzzles};
use super::dedupe::{Deduplicator, Fate};
use super::finding::Finding;
use super::score::{Mark, Marking, Score, score_records};
use crate::bulk::pipeline;
use crate::dataset::{Batch, Follower, ReadError, Reader, Record, Taken};
use crate::grid::Grid;
use crate::puzzle::Puzzle;
use crate::solver::Solver;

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
    visit: impl FnMut(&Batch, &[(usize, Finding)]) -> Result<(), E> + Send,
) -> Result<Audit, E> {
    check_stream(&Solver::new(), reader, minimal, visit)
}

/// [`check`] with a `solver` that may show its progress.
pub fn check_stream<E: From<ReadError> + Send>(
    solver: &Solver,
    reader: Reader,
    minimal: bool,
    mut visit: impl FnMut(&Batch, &[(usize, Finding)]) -> Result<(), E> + Send,
) -> Result<Audit, E> {
    let mut total = Audit::default();
    reader.process(
        |batch| (check_batch(solver, &batch, minimal), batch),
        |((audit, findings), batch)| {
            total += &audit;
            visit(&batch, &findings)
        },
    )?;
    Ok(total)
}

fn check_batch(solver: &Solver, batch: &Batch, minimal: bool) -> (Audit, Vec<(usize, Finding)>) {
    let record_at = |index| batch.record(index);
    match batch.boards() {
        Some(boards) => check_puzzles(solver, &boards, &record_at, minimal),
        None => check_puzzles(solver, batch.puzzles(), &record_at, minimal),
    }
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
            |batch| (key.entries(&Solver::new(), &batch.records().collect::<Vec<_>>()), batch),
            |(entries, batch)| {
                if self.excluded_files.last().is_none_or(|last| last != batch.name()) {
                    self.excluded_files.push(batch.name().to_owned());
                }
                visit(&batch, &self.excluded.add(entries, self.excluded_files.len() - 1));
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
        self.dedupe_with_sources(reader, |batch, fates, _| visit(batch, fates))
    }

    /// Like [`dedupe`](Deduplicator::dedupe), and `visit` also gets the name of the excluded file of each overlap.
    ///
    /// # Errors
    /// The first error from reading or from `visit`.
    pub fn dedupe_with_sources<E: From<ReadError> + Send>(
        &mut self,
        reader: Reader,
        mut visit: impl FnMut(&Batch, &[Fate], &[Option<&str>]) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let Deduplicator { key, seen, excluded, excluded_files } = self;
        reader.process(
            |batch| (excluded.sift(key.entries(&Solver::new(), &batch.records().collect::<Vec<_>>())), batch),
            |(candidates, batch)| {
                let (fates, files) = seen.admit(candidates);
                let names: Vec<_> = files.into_iter().map(|file| Some(excluded_files.get(file?)?.as_str())).collect();
                visit(&batch, &fates, &names)
            },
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
    if puzzles.size() == crate::sized::Size::CLASSIC {
        score_stream::<Grid, _>(puzzles, predictions, report, |_, _| Ok(()))
    } else {
        score_stream::<crate::sized::Board, _>(puzzles, predictions, report, |_, _| Ok(()))
    }
}

/// Like [`score`] for 9x9 puzzles, and `visit` gets each batch of `puzzles` in order, with a mark for each record that
/// is not left out.
///
/// # Errors
/// As for [`score`], or the first error from `visit`.
pub fn score_each<E: From<ScoreError> + Send>(
    puzzles: Reader,
    predictions: Reader,
    report: impl FnMut(&str, u64, &Finding) + Send,
    mut visit: impl FnMut(&Batch, &[Option<Mark>]) -> Result<(), E> + Send,
) -> Result<Score, E> {
    score_stream(puzzles, predictions, report, |batch, marks: Vec<Option<Marking<Grid>>>| {
        visit(batch, &marks.into_iter().map(|mark| mark.map(Mark::from)).collect::<Vec<_>>())
    })
}

/// [`score_each`] for any size.
pub fn score_stream<P: Puzzle, E: From<ScoreError> + Send>(
    puzzles: Reader,
    predictions: Reader,
    mut report: impl FnMut(&str, u64, &Finding) + Send,
    mut visit: impl FnMut(&Batch, Vec<Option<Marking<P>>>) -> Result<(), E> + Send,
) -> Result<Score, E> {
    let mut predictions = Follower::new(predictions);
    let mut total = Score::default();
    let mut count = 0;
    let pairs = puzzles.map(|batch| batch.and_then(|batch| Ok((predictions.draw(batch.puzzles().len())?, batch))));
    let work = |(drawn, batch): (Vec<Taken>, Batch)| {
        let records: Vec<_> = batch.records().take(drawn.len()).collect();
        let answer = |(index, record): (usize, &Record)| {
            let answer = drawn[index].answer();
            let answer = if batch.has_open_prompt(index) { answer.after_open_prompt() } else { answer };
            answer.to(P::of(record.puzzle).ok().as_deref())
        };
        let answers: Vec<Result<P, _>> = records.iter().enumerate().map(answer).collect();
        let grids: Vec<_> = answers.iter().map(|answer| answer.as_ref().ok().cloned()).collect();
        let marks = score_records(&Solver::new(), &records, &grids);
        (batch, drawn, answers, marks)
    };
    pipeline(
        pairs,
        |pair| pair.map(work),
        |scored| {
            let (batch, drawn, answers, marks) = scored.map_err(ScoreError::Read)?;
            count += batch.puzzles().len() as u64;
            for (((record, drawn), answer), mark) in batch.records().zip(drawn).zip(answers).zip(&marks) {
                let line = drawn.record().line;
                let own = drawn.own_puzzle::<P>();
                if P::of(record.puzzle).is_ok_and(|puzzle| own.is_some_and(|own| own.digits() != puzzle.digits())) {
                    let prediction = format!("{}:{line}", drawn.name());
                    let puzzle = format!("{}:{}", batch.name(), record.line);
                    return Err(ScoreError::OtherPuzzle { prediction, puzzle }.into());
                }
                match (mark, answer) {
                    (Err(finding), _) => report(batch.name(), record.line, finding),
                    (Ok(_), Err(fault)) => {
                        total.missing += u64::from(fault.is_missing() || fault.is_result());
                        report(drawn.name(), line, &Finding::Damaged(fault));
                    }
                    (Ok(_), Ok(_)) => {}
                }
                total.add_score(mark.as_ref().ok().map(Marking::score));
            }
            visit(&batch, marks.into_iter().map(Result::ok).collect())
        },
    )?;
    let predicted = predictions.total().map_err(ScoreError::Read)?;
    if count == predicted { Ok(total) } else { Err(ScoreError::Lengths(count, predicted).into()) }
}
