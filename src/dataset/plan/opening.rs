//! Judging a file by its first records, before any result is written.

use std::collections::VecDeque;

use crate::dataset::error::Refusal;
use crate::dataset::limits::SAMPLE_ROWS;
use crate::dataset::options::ReadOptions;
use crate::dataset::plan::decision::{Decision, Format};
use crate::dataset::plan::foreign::explain;
use crate::dataset::plan::sniff::Sniffed;
use crate::dataset::plan::words::Role;
use crate::dataset::records::batch::{Batch, Readings};
use crate::dataset::records::source::{Job, Source, ready_job};
use crate::fault::Fault;
use crate::grid::Grid;
use crate::puzzle::Puzzle;
use crate::shift::{offset_of, usual_offset};
use crate::sized::Board;

/// An input that starts with this many damaged records is refused at once, rather than at its end.
const MOST_LEADING_FAULTS: usize = 20_000;
/// Up to this many mistyped puzzles each get their own message, even with no sound puzzle among them. If there are
/// more, the whole file is refused.
const FEW_FAULTS: usize = 64;

/// What the first records showed.
#[derive(Default)]
pub(crate) struct Opening {
    /// The refusal to give at the end of the input, unless a puzzle turns up before then.
    pub pending_refusal: Option<Refusal>,
    /// Whether every one of its first puzzles is complete, as in a file of labels.
    pub is_solved: bool,
}

/// Reads up to the first puzzle, and refuses an input whose first records are shifted or all damaged.
///
/// The batches that were read are put back, so that `sniffed.source` still starts at the first record.
pub(crate) fn read_opening(sniffed: &mut Sniffed, options: &ReadOptions) -> Result<Opening, Refusal> {
    // A co-process sends a line only when it wants an answer, so reading ahead could wait for ever.
    if options.line_buffered || sniffed.is_empty {
        return Ok(Opening::default());
    }
    let mut ahead = VecDeque::<Batch>::new();
    let mut records = 0;
    let mut has_ended = false;
    // Every prediction may be damaged, so among predictions any first record is enough.
    let is_enough = |batch: &Batch| batch.has_puzzle() || (options.predictions && !batch.lines.is_empty());
    while records < MOST_LEADING_FAULTS && !has_ended && !ahead.back().is_some_and(is_enough) {
        let mut batch = sniffed.source.next_job()?.map(|job| job()).transpose()?;
        batch.iter_mut().filter(|_| !options.candidates).for_each(Batch::refuse_candidates);
        has_ended = batch.is_none();
        records += batch.as_ref().map_or(0, |batch| batch.lines.len());
        ahead.extend(batch);
    }
    let first = ahead.iter().find(|batch| !batch.lines.is_empty());
    if let Some(shift) = first.and_then(|batch| shift(batch, &sniffed.decision, options)) {
        return Err(Refusal::Shifted { offset: options.offset.saturating_add(shift.into()) });
    }
    let mut opening = Opening::default();
    match ahead.back().filter(|batch| is_enough(batch)) {
        Some(batch) => {
            opening.is_solved = batch.records().flat_map(|record| record.puzzle).all(|grid| grid.clue_count() == 81)
                && !batch.sound_boards().any(Board::has_blanks);
        }
        None if options.predictions || sniffed.decision.format == Format::Npy && records == 0 => {}
        None => opening.pending_refusal = judge_damaged_opening(sniffed, &ahead, records, has_ended)?,
    }
    let rest = std::mem::replace(&mut sniffed.source, Box::new(None));
    sniffed.source = Box::new(Resumed { ahead, rest });
    Ok(opening)
}

/// The offset that most of the first puzzles, labels or predictions need, if their values look shifted.
fn shift(batch: &Batch, decision: &Decision, options: &ReadOptions) -> Option<i8> {
    let has_arrays =
        decision.format == Format::Npy || decision.column_of(Role::Prediction).is_some_and(|column| column.has_arrays);
    let of_readings = |readings: &Readings, are_predictions: bool| {
        let offset = |reading: Result<&Grid, &Fault>| match Board::of(reading) {
            Err(fault) => fault.looks_shifted().then_some(1),
            Ok(grid) => offset_of(grid.digits()).filter(|_| are_predictions && has_arrays),
        };
        let present = (0..batch.lines.len().min(SAMPLE_ROWS)).filter_map(|index| readings.get(index));
        let offsets: Vec<_> = present.filter(|reading| !reading.is_err_and(Fault::is_missing)).map(offset).collect();
        usual_offset(offsets.into_iter())
    };
    let has_own_puzzles = decision.column_of(Role::Puzzle).is_some();
    of_readings(&batch.puzzles, options.predictions && !has_own_puzzles)
        .or(of_readings(&batch.labels, options.predictions))
}

/// Judges an input whose first `records` are all damaged.
///
/// Returns `Err` to refuse it now, `Ok(Some(_))` to refuse it at its end unless a puzzle turns up, and `Ok(None)` to
/// let each record get its own message.
fn judge_damaged_opening(
    sniffed: &mut Sniffed,
    ahead: &VecDeque<Batch>,
    records: usize,
    has_ended: bool,
) -> Result<Option<Refusal>, Refusal> {
    // The output of a run in which no puzzle got a grid is still a valid input: it has a result for each puzzle.
    let is_result = |batch: &Batch| batch.records().all(|record| record.puzzle.is_err_and(Fault::is_result));
    let names = sniffed.decision.columns.iter().filter_map(|column| column.name.as_deref());
    let has_result_columns = names.filter(|&name| ["line", "puzzle"].contains(&name)).count() == 2;
    if records > 0 && (has_result_columns || ahead.iter().all(is_result)) {
        return Ok(None);
    }
    let place = match has_ended || sniffed.puzzles_may_follow {
        true => "the whole input".to_owned(),
        false => format!("the first {records} records"),
    };
    let refusal = match (ahead.iter().find_map(Batch::first_fault), explain(&sniffed.start)) {
        (Some((line, fault)), _) if fault.is_other_size() => Refusal::AllDamaged { fault, place }.at(line),
        (_, Some(diagnosis)) => diagnosis,
        (Some((_, fault)), None) if records <= FEW_FAULTS && fault.is_near_miss() => return Ok(None),
        (Some((line, fault)), None) => Refusal::AllDamaged { fault, place }.at(line),
        (None, None) => Refusal::NoPuzzle,
    };
    if has_ended || !sniffed.puzzles_may_follow { Err(refusal) } else { Ok(Some(refusal)) }
}

/// Batches that were read ahead, and then the rest of their source.
struct Resumed {
    ahead: VecDeque<Batch>,
    rest: Box<dyn Source>,
}

impl Source for Resumed {
    fn next_job(&mut self) -> Result<Option<Job>, Refusal> {
        self.ahead.pop_front().map_or_else(|| self.rest.next_job(), |batch| Ok(Some(ready_job(batch))))
    }
}
