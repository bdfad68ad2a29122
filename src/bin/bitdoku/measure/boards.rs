//! Racing thread counts on boards of another size than 9x9, which have one engine.

use std::time::{Duration, Instant};

use anyhow::Result;
use bitdoku::{Board, Puzzles, Solved, Solver, Status, Transform};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::contender::Pass;
use super::fit::{Room, fit};
use super::race::{FEWEST_ROUNDS, MOST_ROUNDS, PASSES, Race};
use super::row::{Row, WrongAnswer, conclude};

/// What the rows call the engine.
const ENGINE: &str = "sized";

impl Race<'_, Board> {
    /// A row for each of `thread_counts`. All get the same puzzles.
    pub fn run_boards(&self, solver: Solver, thread_counts: &[usize]) -> Result<Vec<Row>> {
        let start = Instant::now();
        let pools = thread_counts.iter().map(|&threads| ThreadPoolBuilder::new().num_threads(threads).build());
        let pools: Vec<ThreadPool> = pools.collect::<Result<_, _>>()?;
        let all = &self.sample.puzzles;
        // From the second round on, the boards are disguised by symmetries, so that the CPU cannot learn them.
        let column = |count: usize, round: u64| {
            let mut column = Puzzles::new(all[0].view().symbols());
            let mut image = vec![0; column.size().cells()];
            for (index, board) in (0..).zip(&all[..count]) {
                Transform::of_copy(column.size(), 0, index, round).apply_to_cells(board.view().digits(), &mut image);
                column.push_digits(if round == 0 { board.view().digits() } else { &image });
            }
            column
        };
        let mut rows: Vec<Row> = thread_counts.iter().map(|&threads| self.new_row(ENGINE, Some(threads))).collect();
        let slice = if self.is_fixed { Duration::MAX } else { self.budget / (PASSES * pools.len() as u32) };
        let room = Room::of(self.most.min(all.len()), slice);
        let mut old_row = None;
        for row in &rows {
            old_row = old_row.or(self.baseline_of(row)?);
        }
        let count = match old_row {
            Some(old) => old.puzzles.min(all.len()),
            None => fit(room, |count| Ok(pass(&solver, &pools[0], &column(count, 0)).0))?.count,
        };
        let checked = column(if self.verifies_all { all.len() } else { count }, 0);
        let truth = Solver::new().solve_column(&checked).statuses;
        for (row, pool) in rows.iter_mut().zip(&pools) {
            row.puzzles = count;
            row.grids = count;
            row.verified = checked.len();
            let (pass, solved) = pass(&solver, pool, &checked);
            row.note_guesses(&pass, checked.len());
            self.check(row, &checked, &solved, &truth);
        }
        for round in (0..MOST_ROUNDS).take_while(|&round| round < FEWEST_ROUNDS || start.elapsed() < self.budget) {
            let timed = column(count, round);
            for (row, pool) in rows.iter_mut().zip(&pools) {
                let (pass, solved) = pass(&solver, pool, &timed);
                self.check(row, &timed, &solved, &truth);
                row.record(&pass);
            }
        }
        conclude(&mut rows);
        Ok(rows)
    }

    /// Marks the row if a solution breaks the rules, or a status is not that of the puzzle as the file has it.
    fn check(&self, row: &mut Row, boards: &Puzzles, solved: &Solved, truth: &[Status]) {
        for (index, board) in boards.rows().flatten().enumerate() {
            let status = solved.statuses[index];
            let is_status_right =
                status == truth[index] || (status == Status::Solved && truth[index] != Status::Unsolvable);
            let is_grid_wrong = solved.solutions.row(index).is_ok_and(|solution| !solution.solves(board));
            if row.wrong.is_none() && (is_grid_wrong || !is_status_right) {
                let line = self.sample.places[index].line;
                row.wrong = Some(format!("wrong answer for line {line}, {board}"));
                row.wrong_answers.push(WrongAnswer {
                    line,
                    cause: "wrong answer".to_owned(),
                    puzzle: board.to_string(),
                });
            }
        }
    }
}

fn pass(solver: &Solver, pool: &ThreadPool, boards: &Puzzles) -> (Pass, Solved) {
    let (time, solved) = pool.install(|| {
        let start = Instant::now();
        let solved = solver.solve_column(boards);
        (start.elapsed(), solved)
    });
    let without_guess = solved.guesses.iter().filter(|&&guesses| guesses == 0).count() as u64;
    (Pass { time, guesses: Some((solved.guesses.iter().sum(), without_guess)), ..Pass::default() }, solved)
}
