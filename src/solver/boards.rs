//! What a [`Solver`] does with boards of other sizes and puzzles given as candidates. They have one engine.

use rayon::prelude::*;

use super::report::{Goal, Report};
use super::{Count, Solver, Status};
use crate::board::{Board, search};

/// The status of each board, and its solution if it has any, on the current rayon pool.
pub fn solve_boards(solver: &Solver, boards: &[&Board]) -> Vec<(Status, Option<Board>)> {
    let goal = solver.solving();
    let solve = |board: &&Board| {
        let mut first = None;
        let report = search(board, goal, &mut |solution| {
            first.get_or_insert_with(|| solution.clone());
            true
        });
        let status = count_of(report, goal).status();
        (status, first.filter(|_| status != Status::GaveUp))
    };
    boards.par_iter().map(solve).collect()
}

/// Counts each board's solutions up to `limit`, on the current rayon pool.
pub fn count_boards(solver: &Solver, boards: &[&Board], limit: u64) -> Vec<Count> {
    let goal = solver.counting(limit);
    boards.par_iter().map(|board| count_of(search(board, goal, &mut |_| true), goal)).collect()
}

/// Shows up to `limit` solutions to `visit`, until that returns false. The count is [`Count::AtLeast`] only if there is another.
pub fn list_solutions(board: &Board, limit: u64, mut visit: impl FnMut(&Board) -> bool) -> Count {
    let goal = Solver::new().counting(limit.saturating_add(1));
    let mut found = 0;
    let report = search(board, goal, &mut |solution| {
        found += 1;
        found <= limit && visit(solution)
    });
    if report.solutions > limit { Count::AtLeast(limit) } else { Count::Exactly(report.solutions) }
}

fn count_of(report: Report, goal: Goal) -> Count {
    match report.solutions {
        _ if report.gave_up(goal) => Count::GaveUp,
        solutions if solutions >= goal.limit => Count::AtLeast(goal.limit),
        solutions => Count::Exactly(solutions),
    }
}
