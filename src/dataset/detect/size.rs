//! Settling the size of an input's puzzles, and the symbols that they are written in.
//!
//! The input is opened on trial at one size after another, and only what its puzzle column then gives is evidence.

use crate::dataset::columns::Batch;
use crate::dataset::error::{ReadError, Setting};
use crate::dataset::formats::Opened;
use crate::dataset::options::{Keep, Predictions, ReadOptions};
use crate::puzzle::{Fault, Puzzle, Puzzles, Size, Status, Symbols};
use crate::solver::Solver;

/// How many records a trial looks at.
const TRIAL_RECORDS: usize = 16;

/// Opens the start of an input with some options.
pub type Opener<'a> = &'a dyn Fn(&ReadOptions) -> Result<Opened, ReadError>;

/// What a trial gave. The first field that differs decides between two. Grids count by their cells, since sixteen
/// puzzles of 4x4 take as much room as one of 16x16.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Evidence {
    /// Most records are puzzles, or there are grids that can be grouped in two ways.
    is_conclusive: bool,
    /// Grids with some clues, none of which clash.
    puzzles: usize,
    /// A setting would settle how it is read.
    needs_setting: bool,
    /// Any grids.
    grids: usize,
    /// Grids with a typing error.
    near_misses: usize,
}

struct SizeTrial {
    evidence: Evidence,
    symbols: Symbols,
    has_numbers: bool,
    /// Its puzzles use every one of its symbols, so no other set could read them.
    is_certain: bool,
}

/// The symbols that `options` gives, or else those with the best evidence. Each of `openers` is tried only if those
/// before it gave none.
///
/// # Errors
/// If two sets of symbols are equally good.
pub fn settle(options: &ReadOptions, openers: &[Opener]) -> Result<Symbols, ReadError> {
    let given = options.given_symbols()?;
    let usual = given.or(options.likely_symbols).unwrap_or_default();
    if options.symbols.is_some() || options.size == Some(Size::CLASSIC) {
        return Ok(usual);
    }
    let mut rounds = vec![Symbols::customary(usual.size())];
    if given.is_none() && options.likely_symbols.is_some() {
        rounds.insert(0, vec![usual]);
    }
    if options.size.is_none() {
        // The largest go first, since a value that is too short for a size is quickly seen to be no grid.
        rounds.extend(Size::all().rev().filter(|size| size.side() != usual.size().side()).map(Symbols::customary));
    }
    for open in openers {
        if let Some(symbols) = choose(&best_trials(&rounds, options, open))? {
            return Ok(symbols);
        }
    }
    Ok(usual)
}

/// The trials with the most evidence. Each round has the sets of symbols of one size, and a conclusive one is the last.
fn best_trials(rounds: &[Vec<Symbols>], options: &ReadOptions, open: Opener) -> Vec<SizeTrial> {
    let mut best = Vec::new();
    let mut most = Evidence::default();
    for round in rounds {
        let mut trials = Vec::new();
        for &symbols in round {
            let trial = SizeTrial::of(symbols, options, open);
            let is_certain = trial.is_certain;
            trials.push(trial);
            if is_certain {
                break;
            }
        }
        let evidence = trials.iter().map(|trial| trial.evidence).max().unwrap_or_default();
        if evidence > most {
            most = evidence;
            best = trials.into_iter().filter(|trial| trial.evidence == most).collect();
        }
        if most.is_conclusive {
            break;
        }
    }
    best
}

/// Chooses among trials of one size that have the same evidence.
fn choose(trials: &[SizeTrial]) -> Result<Option<Symbols>, ReadError> {
    match trials {
        [first, ..] if first.has_numbers => Ok(Some(Symbols::numbers(first.symbols.size()))),
        [one, other, ..] if one.symbols.size().side() > 9 && one.evidence.grids > 0 => {
            let cause = format!("the digits could be {} or {}; say which with", one.symbols, other.symbols);
            Err(ReadError::new(cause).advising(Setting::Symbols, ""))
        }
        _ => Ok(trials.first().map(|trial| trial.symbols)),
    }
}

impl SizeTrial {
    fn of(symbols: Symbols, options: &ReadOptions, open: Opener) -> SizeTrial {
        let mut options = options.with_symbols(symbols);
        options.is_trial = true;
        options.batch_size = Some(TRIAL_RECORDS);
        options.keep = Keep::Nothing;
        options.labels = false;
        let mut trial = SizeTrial { evidence: Evidence::default(), symbols, has_numbers: false, is_certain: false };
        match open(&options).and_then(|opened| trial.first_rows(opened, &options)) {
            Ok(rows) => {
                let is_used = |digit: u8| rows.rows().flatten().any(|puzzle| puzzle.digits().contains(&digit));
                trial.evidence = Evidence::of(&rows);
                trial.is_certain = trial.evidence.is_conclusive && (1..=symbols.size().side() as u8).all(is_used);
            }
            Err(error) => {
                trial.evidence.is_conclusive = error.setting() == Some(Setting::Layout);
                trial.evidence.needs_setting = error.setting().is_some();
            }
        }
        trial
    }

    /// The first puzzles, or in a file of predictions that has none, the first of those. Empty values are left out.
    fn first_rows(&mut self, mut opened: Opened, options: &ReadOptions) -> Result<Puzzles, ReadError> {
        let mut rows = Puzzles::new(self.symbols);
        let mut records = 0;
        while rows.len() < TRIAL_RECORDS
            && records < 64 * TRIAL_RECORDS
            && let Some(mut batch) = opened.source.next_batch()?
        {
            records += batch.len();
            self.has_numbers |= batch.has_numbers;
            if options.predictions == Predictions::Alone && !batch.has_puzzle() {
                batch.settle_answers();
            }
            let Batch { records, .. } = batch;
            let column = records.predictions.unwrap_or(records.puzzles);
            column.rows().filter(|row| !row.is_err_and(Fault::is_absence)).for_each(|row| rows.push(row));
        }
        Ok(rows)
    }
}

impl Evidence {
    fn of(rows: &Puzzles) -> Evidence {
        let size = rows.size();
        let cells = size.cells();
        // An id can pass for a small board with hardly a clue.
        let is_puzzle =
            |grid: &Puzzle| grid.violations() == 0 && (size == Size::CLASSIC || grid.clue_count() + 1 >= size.side());
        let puzzles = rows.rows().flatten().filter(is_puzzle).count();
        let grids = rows.len() - rows.faults().len();
        let is_near = |fault: &Fault| match *fault {
            Fault::Mistyped { cells: count, .. } => count.abs_diff(cells) <= cells / 16,
            Fault::Shifted { .. } => true,
            _ => false,
        };
        let near_misses = rows.faults().iter().filter(|(_, fault)| is_near(fault)).count();
        // A 9x9 puzzle that is cut short can pass for 8x8 by chance, but hardly for one with a single solution.
        if size.side() == 8 && puzzles < 3 && !quick_statuses(rows).contains(&Status::Unique) {
            return Evidence::default();
        }
        Evidence {
            is_conclusive: 2 * puzzles > rows.len(),
            puzzles: puzzles * cells,
            needs_setting: false,
            grids: grids * cells,
            near_misses: near_misses * cells,
        }
    }
}

/// What a short search says of some puzzles.
fn quick_statuses(puzzles: &Puzzles) -> Vec<Status> {
    Solver::new().max_guesses(10_000).solve_column(puzzles).statuses
}

/// Refuses puzzles of which most have a single solution only if their boxes are tall.
pub fn refuse_tall_boxes(puzzles: &Puzzles) -> Result<(), ReadError> {
    let tall_size = puzzles.size().transposed();
    let Some(tall_symbols) = puzzles.symbols().for_size(tall_size).filter(|_| tall_size.is_tall()) else {
        return Ok(());
    };
    let wide = puzzles.select((0..puzzles.len()).filter(|&row| puzzles.row(row).is_ok()).take(TRIAL_RECORDS));
    let mut tall = Puzzles::new(tall_symbols);
    for (puzzle, status) in wide.rows().zip(quick_statuses(&wide)) {
        if status != Status::Unique {
            tall.push(puzzle);
        }
    }
    if 2 * quick_statuses(&tall).iter().filter(|&&status| status == Status::Unique).count() <= wide.len() {
        return Ok(());
    }
    let (rows, columns) = tall_size.box_shape();
    let cause = format!(
        "the puzzles are sound only if their boxes are {rows} rows tall and {columns} columns wide; say so with"
    );
    Err(ReadError::new(cause).advising(Setting::Size, format_args!("{rows}x{columns}")))
}
