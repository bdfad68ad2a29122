//! Racing thread counts on boards of another size than 9x9, which have one engine.

use std::time::Instant;

use anyhow::Result;
use bitdoku::sized::{self, Board, Outcome, Transform};
use bitdoku::{Solver, Status};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::contender::Pass;
use super::race::{FEWEST_ROUNDS, MOST_ROUNDS, PASSES, Race, conclude, fit, record};
use super::row::{Row, WrongAnswer};

/// What the rows call the engine.
const ENGINE: &str = "sized";

impl Race<'_, Board> {
    /// A row for each of `thread_counts`. All get the same puzzles.
    pub fn run_boards(&self, solver: Solver, thread_counts: &[usize]) -> Result<Vec<Row>> {
        let start = Instant::now();
        let pools = thread_counts.iter().map(|&threads| ThreadPoolBuilder::new().num_threads(threads).build());
        let pools: Vec<ThreadPool> = pools.collect::<Result<_, _>>()?;
        let all = &self.sample.puzzles;
        let mut count = self.most.min(all.len());
        if !self.is_fixed {
            let slice = self.budget / (PASSES * pools.len() as u32);
            count = fit(count, slice, |count| Ok(pass(&solver, &pools[0], &all[..count]).0))?.0;
        }
        let checked = if self.verifies_all { &all[..] } else { &all[..count] };
        let truth = sized::solve_all(&Solver::new(), checked);
        let mut rows: Vec<Row> = thread_counts.iter().map(|&threads| self.row(threads, count, checked.len())).collect();
        for (row, pool) in rows.iter_mut().zip(&pools).filter(|_| checked.len() > count) {
            self.check(row, checked, &pass(&solver, pool, checked).1, &truth);
        }
        for round in (0..MOST_ROUNDS).take_while(|&round| round < FEWEST_ROUNDS || start.elapsed() < self.budget) {
            // After the first round the boards are disguised by symmetries, so that the CPU cannot learn them.
            let disguise =
                |(index, board): (u64, &Board)| Transform::of_copy(board.size(), 0, index, round).apply(board);
            let timed: Vec<Board> = if round == 0 {
                all[..count].to_vec()
            } else {
                (0..).zip(&all[..count]).filter_map(disguise).collect()
            };
            for (row, pool) in rows.iter_mut().zip(&pools) {
                let (pass, outcomes) = pass(&solver, pool, &timed);
                self.check(row, &timed, &outcomes, &truth);
                record(row, &pass);
            }
        }
        conclude(&mut rows);
        Ok(rows)
    }

    fn row(&self, threads: usize, puzzles: usize, verified: usize) -> Row {
        Row {
            dataset: self.sample.name(),
            engine: ENGINE.to_owned(),
            threads: Some(threads),
            puzzles,
            dataset_puzzles: self.sample.total,
            grids: puzzles,
            verified,
            setting: self.setting.clone(),
            ..Row::default()
        }
    }

    /// Marks the row if a solution breaks the rules, or a status is not that of the puzzle as the file has it.
    fn check(&self, row: &mut Row, boards: &[Board], outcomes: &[Outcome], truth: &[Outcome]) {
        for (index, (board, outcome)) in boards.iter().zip(outcomes).enumerate() {
            let is_status_right = outcome.status == truth[index].status
                || (outcome.status == Status::Solved && truth[index].solution.is_some());
            if row.wrong.is_none()
                && !(is_status_right && outcome.solution.as_ref().is_none_or(|solution| solution.solves(board)))
            {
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

fn pass(solver: &Solver, pool: &ThreadPool, boards: &[Board]) -> (Pass, Vec<Outcome>) {
    let (time, outcomes) = pool.install(|| {
        let start = Instant::now();
        let outcomes = sized::solve_all(solver, boards);
        (start.elapsed(), outcomes)
    });
    let guesses = outcomes.iter().map(|outcome| outcome.guesses).sum();
    let without_guess = outcomes.iter().filter(|outcome| outcome.guesses == 0).count() as u64;
    (Pass { time, guesses: Some((guesses, without_guess)), ..Pass::default() }, outcomes)
}
