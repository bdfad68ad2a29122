//! Solving, counting and listing. Boards have only one engine, so a [`Solver`] supplies just the limits and the
//! instruction set.

use super::board::Board;
use super::search::search;
use crate::grid::Mask;
use crate::parallel::parallel_map;
use crate::solver::{Count, Goal, Listing, Progress, Report, Solver, Status};

/// The solutions that one listing may hold.
const LISTING_LENGTH: usize = 4096;

/// The result of solving one board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// What was found out.
    pub status: Status,
    /// Its solution, or one of them.
    pub solution: Option<Board>,
    /// The guesses that it took.
    pub guesses: u64,
}

/// Solves each board on the current rayon pool. A result does not depend on the others, the threads or the CPU.
pub fn solve_all(solver: &Solver, boards: &[Board]) -> Vec<Outcome> {
    parallel_map(boards.len(), boards_per_task(boards), |index| solve(solver, &boards[index]))
}

/// Counts each board's solutions up to `limit`, on the current rayon pool. One whose clues clash has none.
pub fn count_all(solver: &Solver, boards: &[Board], limit: u64) -> Vec<Count> {
    let goal = solver.counting(limit);
    let count = |board: &Board| match board.grid() {
        Some(grid) => solver.count(&grid, limit),
        None => count_of(first_solution(solver, board, goal).0, goal),
    };
    parallel_map(boards.len(), boards_per_task(boards), |index| count(&boards[index]))
}

/// How many boards a thread takes at a time. One large board may take as long as thousands of small ones.
fn boards_per_task(boards: &[Board]) -> usize {
    if boards.iter().all(|board| board.size().side() < 9) { 512 } else { 1 }
}

pub(super) fn solve(solver: &Solver, board: &Board) -> Outcome {
    if let Some(grid) = board.grid() {
        let outcome = solver.solve(&grid);
        return Outcome { status: outcome.status(), solution: outcome.solution().map(|&grid| grid.into()), guesses: 0 };
    }
    let goal = solver.solving();
    let (report, first) = first_solution(solver, board, goal);
    let status = match count_of(report, goal).status() {
        Status::Unsolvable if board.has_clash() => Status::Invalid,
        status => status,
    };
    Outcome {
        status,
        solution: first.filter(|_| status != Status::GaveUp),
        guesses: report.guesses.min(goal.max_guesses),
    }
}

fn first_solution(solver: &Solver, board: &Board, goal: Goal) -> (Report, Option<Board>) {
    if let Some(candidates) = board.candidates() {
        let Progress { report, first } = search_candidates(solver, candidates, goal);
        return (report, first.map(Board::from));
    }
    let mut first = None;
    let report = search(solver.level(), board.size(), |cell| board.allowed(cell), goal, &mut |digits| {
        first.get_or_insert_with(|| board.with_digits(digits));
        true
    });
    (report, first)
}

/// Searches a 9x9 puzzle of candidates with the 9x9 engines. Each subtree on which they use up their budgets goes to
/// this module's search, which can fall back on clause learning.
pub(super) fn search_candidates(solver: &Solver, candidates: &[Mask; 81], goal: Goal) -> Progress {
    solver.search_among(candidates, goal, |part, progress| {
        let Progress { report, first } = progress;
        let rest =
            Goal { limit: goal.limit - report.solutions, max_guesses: goal.max_guesses - report.guesses, ..goal };
        let more = search(solver.level(), super::Size::CLASSIC, |cell| part[cell].into(), rest, &mut |digits| {
            *first = first.or(digits.try_into().ok().map(crate::Grid));
            true
        });
        report.solutions += more.solutions;
        report.guesses += more.guesses;
    })
}

/// Lists up to `limit` solutions of each board, each once, and shows them to `visit` in order.
///
/// # Errors
/// The first error from `visit`.
pub fn enumerate<E: Send>(
    solver: &Solver,
    boards: &[Board],
    limit: u64,
    mut visit: impl FnMut(Vec<Listing<Board>>) -> Result<(), E>,
) -> Result<(), E> {
    let mut shown = Ok(());
    list_all(solver, boards, limit, &mut |listings| {
        shown = visit(listings);
        if shown.is_ok() { Ok(()) } else { Err(Stopped) }
    })
    .ok();
    shown
}

/// A visitor wants no more listings.
struct Stopped;

/// The body of [`enumerate`]. It is not generic, so that the search is not compiled again for each caller.
fn list_all(
    solver: &Solver,
    boards: &[Board],
    limit: u64,
    visit: &mut dyn FnMut(Vec<Listing<Board>>) -> Result<(), Stopped>,
) -> Result<(), Stopped> {
    /// How many boards have their first listing made in parallel.
    const WAVE: usize = 64;
    for (first, wave) in (0..).step_by(WAVE).zip(boards.chunks(WAVE)) {
        // Gives a board's solutions if they fit in one listing. A longer list is made again below, and passed to
        // `visit` a listing at a time.
        let whole_list = |index: usize| {
            let mut whole = None;
            list(solver, &wave[index], first + index, limit, &mut |listing| {
                whole = Some(listing).filter(|listing| listing.total.is_some());
                Err(Stopped)
            })
            .ok();
            whole
        };
        let mut short = Vec::new();
        for (index, whole) in parallel_map(wave.len(), 1, whole_list).into_iter().enumerate() {
            match whole {
                Some(listing) => short.push(listing),
                None => {
                    visit(std::mem::take(&mut short))?;
                    list(solver, &wave[index], first + index, limit, &mut |listing| visit(vec![listing]))?;
                }
            }
        }
        visit(short)?;
    }
    Ok(())
}

/// Passes up to `limit` solutions of one board to `visit`, a listing at a time. Only the last listing has a total.
fn list(
    solver: &Solver,
    board: &Board,
    index: usize,
    limit: u64,
    visit: &mut dyn FnMut(Listing<Board>) -> Result<(), Stopped>,
) -> Result<(), Stopped> {
    if let Some(grid) = board.grid() {
        return crate::enumerate(&[grid], limit).flatten().try_for_each(|Listing { solutions, total, .. }| {
            visit(Listing { index, solutions: solutions.into_iter().map(Board::from).collect(), total })
        });
    }
    // Looking for one solution more than the limit shows whether any are left out.
    let goal = Goal { limit: limit.saturating_add(1), ..solver.solving() };
    let mut solutions = Vec::new();
    let mut room = limit;
    let mut shown = Ok(());
    let report = search(solver.level(), board.size(), |cell| board.allowed(cell), goal, &mut |digits| {
        if room > 0 {
            room -= 1;
            solutions.push(board.with_digits(digits));
        }
        if solutions.len() == LISTING_LENGTH {
            shown = visit(Listing { index, solutions: std::mem::take(&mut solutions), total: None });
        }
        shown.is_ok()
    });
    shown?;
    let total = match count_of(report, goal) {
        Count::AtLeast(_) => Count::AtLeast(limit),
        count => count,
    };
    visit(Listing { index, solutions, total: Some(total) })
}

fn count_of(report: Report, goal: Goal) -> Count {
    match report.solutions {
        _ if report.gave_up(goal) => Count::GaveUp,
        solutions if solutions >= goal.limit => Count::AtLeast(goal.limit),
        solutions => Count::Exactly(solutions),
    }
}
