//! Checking answers against the truth: each puzzle's number of solutions, up to two.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek};

use bitdoku::dataset::{Predictions, ReadOptions, Reader};
use bitdoku::{Grid, Puzzle, Puzzles, Size, Status};

use super::claims::{Line, false_claims};
use super::host::Reply;

/// The index of a puzzle, and what is wrong with its answer.
pub type Slip = (usize, &'static str);

const WRONG_GRID: &str = "wrong answer";
pub const NO_GRID: &str = "no solution printed";
const STALE_GRID: &str = "a grid, although there is no solution";
const WRONG_COUNT: &str = "wrong number of solutions";

/// What is wrong with an engine's result, if anything.
pub fn check_result(puzzle: Puzzle, status: Status, solution: Option<Puzzle>, truth: u8) -> Option<&'static str> {
    if solution.is_some_and(|solution| !solution.solves(puzzle)) {
        return Some(WRONG_GRID);
    }
    let is_count_right = match status {
        Status::GaveUp => true,
        Status::Solved => truth > 0,
        Status::Unique => truth == 1,
        Status::Multiple => truth == 2,
        _ => truth == 0,
    };
    if is_count_right { None } else { Some(WRONG_COUNT) }
}

/// What is wrong with a library's reply, if anything. Above a `limit` of 1 it need not give a grid, so only a complete
/// one is judged.
pub fn check_reply(puzzle: &Grid, limit: usize, reply: &Reply, truth: u8) -> Option<&'static str> {
    let grid = reply.grid.parse::<Grid>().ok();
    let owes_grid = truth > 0 && (limit == 1 || (truth == 1 && grid.is_some_and(|grid| grid.clue_count() == 81)));
    if reply.solutions.min(limit) != usize::from(truth).min(limit) {
        Some(WRONG_COUNT)
    } else {
        (owes_grid && !grid.is_some_and(|grid| grid.solves(puzzle))).then_some(WRONG_GRID)
    }
}

/// Checks what a program printed: line by line if it has a line for each puzzle, or else by its grids in order.
pub fn check_printed(puzzles: &[Grid], mut output: File, truth: &[u8], first: bool) -> io::Result<Vec<Slip>> {
    let mut lines = Vec::new();
    for line in BufReader::new(&output).split(b'\n') {
        let line = String::from_utf8_lossy(&line?).into_owned();
        if !line.trim().is_empty() {
            lines.push(Line::new(&line));
        }
    }
    output.rewind()?;
    let grids = complete_grids(output);
    let has_header = lines.len() == puzzles.len() + 1 && lines[0].solution.is_none();
    let lines = &lines[usize::from(has_header)..];
    let counts = lines.iter().filter(|line| line.solution.is_none() && line.says_several()).count();
    // A program may print only a count for a puzzle with several solutions. The next grid may then solve both that
    // puzzle and the one after it, so both readings are tried, and the one with fewer mistakes is taken.
    let [counts_first, grids_first] =
        [true, false].map(|counts_first| check_in_order(puzzles, &grids, counts, counts_first, truth));
    let in_order = if counts_first.len() < grids_first.len() { counts_first } else { grids_first };
    if lines.len() != puzzles.len() || lines.iter().filter(|line| line.solution.is_some()).count() < grids.len() {
        return Ok(in_order);
    }
    let is_claim_false = false_claims(lines, truth, first);
    let check = |index: usize| match (lines[index].solution, truth[index]) {
        (Some(_), 0) => Some((index, STALE_GRID)),
        (Some(grid), _) if !grid.solves(&puzzles[index]) => Some((index, WRONG_GRID)),
        (None, 1) => Some((index, NO_GRID)),
        (None, 2) if !lines[index].says_several() => Some((index, NO_GRID)),
        _ => is_claim_false[index].then_some((index, WRONG_COUNT)),
    };
    let by_line: Vec<Slip> = (0..puzzles.len()).filter_map(check).collect();
    // A footer in place of an unsolvable puzzle's line makes the count of lines right by chance.
    let has_footer =
        in_order.is_empty() && lines.last().is_some_and(|line| line.solution.is_none()) && truth.last() == Some(&1);
    Ok(if has_footer { in_order } else { by_line })
}

/// The complete grids of an output, in any layout that can be read.
pub fn complete_grids(output: File) -> Vec<Grid> {
    let mut options = ReadOptions::default();
    options.predictions = Predictions::Alone;
    options.size = Some(Size::CLASSIC);
    let mut grids: Vec<Grid> = Vec::new();
    for batch in Reader::new("output", output, &options).into_iter().flatten().flatten() {
        grids.extend(batch.records.predictions.iter().flat_map(Puzzles::grids));
    }
    grids.retain(|grid| grid.clue_count() == 81);
    grids
}

/// Matches `grids` to their puzzles in order, and returns the mistakes.
///
/// Up to `counts` puzzles with several solutions may have no grid. With `counts_first`, those are the first such
/// puzzles. Without it, they are the ones that the next grid does not solve.
fn check_in_order(
    puzzles: &[Grid],
    mut grids: &[Grid],
    mut counts: usize,
    counts_first: bool,
    truth: &[u8],
) -> Vec<Slip> {
    /// How many puzzles ahead a grid may belong, before it is taken for a wrong answer to this one.
    const REACH: usize = 64;
    let mut mistakes = Vec::new();
    for (index, puzzle) in puzzles.iter().enumerate() {
        let later = || (index + 1..puzzles.len()).take(REACH);
        let solves = |puzzle: &Grid| grids.first().is_some_and(|grid| grid.solves(puzzle));
        let is_counted = truth[index] == 2 && counts > 0;
        if is_counted && counts_first {
            counts -= 1;
            continue;
        }
        if solves(puzzle) {
            grids = &grids[1..];
            continue;
        }
        let may_lie_beyond = truth[index] != 1 && later().len() == REACH && later().all(|later| truth[later] != 1);
        let belongs_later = may_lie_beyond || later().any(|later| solves(&puzzles[later]));
        if !grids.is_empty() && !belongs_later {
            mistakes.push((index, if truth[index] == 0 { STALE_GRID } else { WRONG_GRID }));
            grids = &grids[1..];
        } else if is_counted {
            counts -= 1;
        } else if truth[index] > 0 {
            mistakes.push((index, NO_GRID));
        }
    }
    if !grids.is_empty() && mistakes.is_empty() {
        let culprit = truth.iter().rposition(|&solutions| solutions == 0);
        mistakes.push(culprit.map_or((puzzles.len() - 1, "more grids than puzzles"), |index| (index, STALE_GRID)));
    }
    mistakes
}
