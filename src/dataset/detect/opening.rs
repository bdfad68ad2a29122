//! Judging a file by its first records, before any result is written.

use std::collections::VecDeque;

use super::refuse_idle_settings;
use super::size::refuse_tall_boxes;
use crate::answer::shift::{offset_of_digits, usual_offset};
use crate::dataset::columns::{Batch, Roles};
use crate::dataset::error::{ReadError, Setting};
use crate::dataset::formats::Opened;
use crate::dataset::limits::SAMPLE_ROWS;
use crate::dataset::options::{Predictions, ReadOptions};
use crate::puzzle::{Board, Fault, Puzzle, Puzzles};

/// An input that starts with this many damaged records is refused at once, rather than at its end.
const MOST_LEADING_FAULTS: usize = 20_000;
/// Up to this many mistyped puzzles each get their own message, even with no sound puzzle among them.
const FEW_FAULTS: usize = 64;

/// What the first records showed.
#[derive(Default)]
pub struct FirstRecords {
    /// The refusal to give at the end of the input, unless a puzzle turns up before then.
    pub pending_refusal: Option<ReadError>,
    /// Whether every one of its first puzzles is complete, as in a file of labels.
    pub is_solved: bool,
}

/// Reads up to the first puzzle, and refuses an input whose first records are shifted or all damaged.
///
/// The batches that were read are put back.
pub fn judge(mut opened: Opened, options: &ReadOptions) -> Result<(Opened, FirstRecords), ReadError> {
    let mut opening = FirstRecords::default();
    if opened.is_empty {
        return Ok((opened, opening));
    }
    refuse_idle_settings(&opened, options)?;
    if options.predictions == Predictions::Beside && !opened.has_predictions() {
        return Err(Roles::no_predictions());
    }
    // A co-process sends a line only when it wants an answer, so reading ahead could wait for ever.
    if options.line_buffered {
        return Ok((opened, opening));
    }
    // Every prediction may be damaged, so among predictions any first record is enough.
    let are_predictions = options.predictions == Predictions::Alone;
    let is_enough = |batch: &&Batch| batch.has_puzzle() || (are_predictions && !batch.is_empty());
    let mut ahead = VecDeque::new();
    let mut records = 0;
    let mut has_ended = false;
    while records < MOST_LEADING_FAULTS && !has_ended && ahead.back().filter(is_enough).is_none() {
        let batch = opened.source.next_batch()?;
        has_ended = batch.is_none();
        records += batch.as_ref().map_or(0, Batch::len);
        ahead.extend(batch);
    }
    if let Some(first) = ahead.iter().find(|batch| !batch.is_empty()) {
        refuse_shift(first, opened.predicts_numbers, options)?;
    }
    if let Some(batch) = ahead.back().filter(is_enough) {
        opening.is_solved = !batch.records.puzzles.rows().flatten().any(Puzzle::has_blanks);
        if options.size.is_none() {
            refuse_tall_boxes(&batch.records.puzzles)?;
        }
    } else if !are_predictions && let Some(refusal) = refusal_of_damage(&opened, &ahead, has_ended) {
        if has_ended || !opened.puzzles_may_follow {
            return Err(refusal);
        }
        opening.pending_refusal = Some(refusal);
    }
    Ok((opened.unread(ahead), opening))
}

/// The offset that most of some grids need. Predictions as numbers may need one although they are all in range.
fn shift<'a>(grids: impl Iterator<Item = Result<Puzzle<'a>, &'a Fault>>, are_suspect: bool) -> Option<i64> {
    let offset = |grid: Result<Puzzle, &Fault>| match grid {
        Ok(grid) if are_suspect => offset_of_digits(grid.digits()),
        Err(&Fault::Shifted { offset, .. }) => Some(offset),
        _ => None,
    };
    usual_offset(&Vec::from_iter(
        grids.take(SAMPLE_ROWS).filter(|grid| !grid.is_err_and(Fault::is_absence)).map(offset),
    ))
}

fn refuse_shift(batch: &Batch, predicts_numbers: bool, options: &ReadOptions) -> Result<(), ReadError> {
    let refuse = |setting, offset: i64, shift| {
        let error = ReadError::new("the values look shifted, as models store them; pass");
        Err(error.advising(setting, offset.saturating_add(shift)))
    };
    let of_column = |column: &Puzzles| shift(column.rows(), false);
    if let Some(shift) = of_column(&batch.records.puzzles).or_else(|| of_column(batch.records.labels.as_ref()?)) {
        return refuse(Setting::Offset, options.offset, shift);
    }
    match shift(batch.answers.iter().map(|answer| answer.last.reading.as_ref().map(Board::view)), predicts_numbers) {
        Some(shift) => refuse(Setting::PredictionsOffset, options.predictions_offset.unwrap_or(options.offset), shift),
        None => Ok(()),
    }
}

/// Why an input cannot be read whose first records are all damaged, unless each is to get its own message.
fn refusal_of_damage(opened: &Opened, ahead: &VecDeque<Batch>, has_ended: bool) -> Option<ReadError> {
    let of_batch = |batch: &Batch| {
        Vec::from_iter(batch.records.puzzles.faults().iter().map(|(row, fault)| (batch.lines[*row], fault.clone())))
    };
    let faults: Vec<(u64, Fault)> = ahead.iter().flat_map(of_batch).collect();
    let Some((line, first)) = faults.first() else { return Some(ReadError::unreadable()) };
    // The output of a run in which no puzzle got a grid is still a valid input: it has a result for each puzzle.
    let has_column = |name: &str| opened.plan.columns.iter().any(|column| column.name.as_deref() == Some(name));
    let are_results = (has_column("line") && has_column("puzzle"))
        || faults.iter().all(|(_, fault)| matches!(fault, Fault::NoResult(_)));
    let wanted = opened.plan.symbols.size().cells();
    let is_near_miss = match *first {
        Fault::Mistyped { cells, .. } => cells.abs_diff(wanted) < wanted / 2,
        Fault::Shifted { .. } => true,
        _ => false,
    };
    if are_results || (is_near_miss && faults.len() <= FEW_FAULTS) {
        return None;
    }
    let is_whole = has_ended || opened.puzzles_may_follow;
    let place = if is_whole { "the whole input".to_owned() } else { format!("the first {} records", faults.len()) };
    Some(ReadError::no_puzzle(format_args!("{first}; no puzzle found in {place}")).at(*line))
}
