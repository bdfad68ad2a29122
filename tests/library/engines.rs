use bitdoku::{Count, Engine, Generator, Grid, Isa, Outcome, Solver, Status};
use proptest::prelude::*;

use crate::common::{A, A2, M, SA, SM, padded, unsolvable};
use crate::{grid, on_threads, seeded};

fn simd_solvers() -> impl Iterator<Item = Solver> {
    Isa::available().map(|isa| Solver::new().isa(isa).unwrap())
}

fn quick_solvers() -> impl Iterator<Item = Solver> {
    simd_solvers().flat_map(|solver| [solver, solver.engine(Engine::Solo)]).chain([Solver::new().engine(Engine::Fast)])
}

fn all_solvers() -> impl Iterator<Item = Solver> {
    quick_solvers().chain([Solver::new().engine(Engine::Slow)])
}

/// Solves alone and in a crowd, since `simd` may take another path for a few puzzles.
fn solve(solver: Solver, text: &str) -> Outcome {
    let alone = solver.solve_all(&[grid(text)])[0];
    let crowd: Vec<Grid> = [grid(text)].into_iter().chain([grid(SA); 450]).collect();
    assert_eq!(solver.solve_all(&crowd)[0], alone);
    alone
}

/// Some clues of a solution, and a few random digits that may contradict them.
fn any_grid() -> impl Strategy<Value = Grid> {
    let order = Just((0..81).collect::<Vec<usize>>()).prop_shuffle();
    (order, 0..=81_usize, prop::collection::vec((0..81_usize, 1..=9_u8), 0..3)).prop_map(|(order, clues, noise)| {
        let mut cells = [0; 81];
        order[..clues].iter().for_each(|&cell| cells[cell] = grid(SA).digits()[cell]);
        noise.into_iter().for_each(|(cell, digit)| cells[cell] = digit);
        Grid::try_from(cells).unwrap()
    })
}

/// Puzzles that finish at very different times, with every status.
fn mixed(count: usize) -> Vec<Grid> {
    let spoil = |(index, puzzle): (usize, Grid)| {
        let mut cells = *puzzle.digits();
        match index % 5 {
            0 => cells[..index % 60].fill(0),
            1 => cells[index % 81] = (index % 9 + 1) as u8,
            _ => {}
        }
        Grid::try_from(cells).unwrap()
    };
    Generator::new(3).generate(0..count as u64).into_iter().enumerate().map(spoil).collect()
}

#[test]
fn a_unique_puzzle_is_solved_and_proved() {
    for solver in all_solvers() {
        assert_eq!(solve(solver, A), Outcome::Unique(grid(SA)));
        assert_eq!(solve(solver.first(true), A), Outcome::Solved(grid(SA)));
        assert_eq!(solver.count(&grid(A), 10), Count::Exactly(1));
        assert_eq!(solver.count(&grid(A), 1), Count::AtLeast(1));
    }
}

#[test]
fn clashing_clues_are_invalid_even_in_a_full_or_nearly_empty_grid() {
    for solver in all_solvers() {
        for (text, digit) in [(format!("2{}", &SA[1..]), 2), (padded("11"), 1)] {
            let Outcome::Invalid(clash) = solve(solver, &text) else { panic!("{solver:?} accepted {text}") };
            assert_eq!(clash.to_string(), format!("digit {digit} appears twice in row 1, at r1c1 and r1c2"));
            assert_eq!(solver.count(&grid(&text), 5), Count::Invalid(clash));
        }
    }
}

#[test]
fn clues_that_do_not_clash_may_have_no_solution() {
    for solver in all_solvers() {
        assert_eq!(solve(solver, &unsolvable()), Outcome::Unsolvable);
        assert_eq!(solver.count(&grid(&unsolvable()), 5), Count::Exactly(0));
    }
}

#[test]
fn several_solutions_are_noticed() {
    for solver in all_solvers() {
        assert!([SA, SM].map(|solution| Outcome::Multiple(grid(solution))).contains(&solve(solver, M)));
        assert_eq!(solver.count(&grid(M), 1000), Count::Exactly(2));
        assert_eq!(solver.count(&Grid::EMPTY, 3000), Count::AtLeast(3000));
    }
}

#[test]
fn one_puzzle_gets_the_solution_of_solo() {
    for puzzle in mixed(100) {
        assert_eq!(Solver::new().solve(&puzzle), Solver::new().engine(Engine::Solo).solve(&puzzle));
    }
}

#[test]
fn every_instruction_set_searches_the_same_trees() {
    let puzzles = mixed(600);
    let search = |solver: Solver| {
        let (outcomes, effort) = solver.max_guesses(900).solve_all_with_effort(&puzzles);
        (outcomes, effort.guesses)
    };
    let expected = search(Solver::new());
    assert!(expected.1 > 1000 && simd_solvers().all(|solver| search(solver) == expected));
}

#[test]
fn a_guess_limit_is_exact() {
    for solver in all_solvers() {
        let puzzle = grid(&padded(&A2[..60]));
        let needed = solver.max_guesses(1 << 40).solve_all_with_effort(&[puzzle]).1.guesses;
        assert_eq!(solve(solver.max_guesses(needed), &puzzle.to_string()).status(), Status::Multiple);
        assert_eq!(solve(solver.max_guesses(needed - 1), &puzzle.to_string()), Outcome::GaveUp);
        assert_eq!(solver.max_guesses(0).count(&puzzle, 5), Count::GaveUp);
    }
}

#[test]
fn a_small_contradiction_in_a_sparse_grid_takes_few_guesses() {
    // Four digits must share three cells of the last box.
    let mut rows = [[0; 9]; 9];
    rows[6][..4].copy_from_slice(&[1, 2, 3, 4]);
    (1..=4).for_each(|digit| rows[usize::from(digit) - 1][6] = digit % 4 + 1);
    rows[8][8] = 5;
    let puzzle = Grid::try_from(rows).unwrap();
    assert_eq!(puzzle.first_clash(), None);
    for solver in quick_solvers() {
        assert_eq!(solver.max_guesses(20_000).solve(&puzzle), Outcome::Unsolvable);
    }
    assert_eq!(Solver::new().engine(Engine::Slow).max_guesses(20_000).solve(&puzzle), Outcome::GaveUp);
}

#[test]
fn every_batch_size_around_a_lane_width_gives_the_same_outcomes() {
    let puzzles = mixed(1025);
    let expected = Solver::new().solve_all(&puzzles);
    for (puzzle, outcome) in puzzles.iter().zip(&expected) {
        assert_eq!(outcome.status(), Solver::new().engine(Engine::Fast).solve(puzzle).status());
        assert!(outcome.solution().is_none_or(|solution| solution.solves(puzzle)));
    }
    for solver in simd_solvers() {
        for size in [0, 1, 2, 10, 63, 64, 65, 127, 128, 129, 255, 256, 257, 511, 512, 513, 1025] {
            assert_eq!(on_threads(1, || solver.solve_all(&puzzles[..size])), expected[..size], "{size} on {solver:?}");
        }
    }
}

#[test]
fn a_result_depends_on_neither_threads_nor_neighbours() {
    let puzzles = mixed(600);
    for solver in [Solver::new(), Solver::new().first(true), Solver::new().max_guesses(3)] {
        let alone: Vec<Outcome> = puzzles.chunks(1).flat_map(|one| solver.solve_all(one)).collect();
        assert_eq!(puzzles.chunks(30).flat_map(|few| solver.solve_all(few)).collect::<Vec<_>>(), alone);
        for threads in [1, 2, 7] {
            assert_eq!(on_threads(threads, || solver.solve_all(&puzzles)), alone);
        }
    }
}

#[test]
fn a_raised_flag_ends_an_endless_count() {
    static RAISED: std::sync::atomic::AtomicBool = std::sync::atomic::AtomicBool::new(true);
    for solver in all_solvers() {
        assert_eq!(solver.stop_when(&RAISED).count(&Grid::EMPTY, u64::MAX), Count::GaveUp);
    }
}

#[test]
fn an_instruction_set_of_another_cpu_is_refused() {
    let foreign = if cfg!(target_arch = "aarch64") { Isa::Avx2 } else { Isa::Neon };
    assert!(Solver::new().isa(foreign).unwrap_err().to_string().contains(&format!("lacks {foreign}")));
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn the_engines_agree(puzzles in prop::collection::vec(any_grid(), 100)) {
        let fast = Solver::new().engine(Engine::Fast);
        let outcomes = fast.solve_all(&puzzles);
        let counts = fast.count_all(&puzzles, 20);
        let slow = Solver::new().engine(Engine::Slow).max_guesses(20_000);
        for (solver, may_give_up) in quick_solvers().map(|solver| (solver, false)).chain([(slow, true)]) {
            let mut verdicts = 0;
            let results = solver.solve_all(&puzzles).into_iter().zip(solver.count_all(&puzzles, 20));
            for (index, (outcome, count)) in results.enumerate() {
                prop_assert!(outcome.solution().is_none_or(|solution| solution.solves(&puzzles[index])));
                if !(may_give_up && count == Count::GaveUp) {
                    prop_assert_eq!((outcome.status(), count), (outcomes[index].status(), counts[index]));
                    verdicts += 1;
                }
            }
            // The oracle must not get by on giving up.
            prop_assert!(verdicts >= 75, "{verdicts} verdicts from {solver:?}");
        }
    }
}

#[test]
fn a_search_that_runs_out_of_guesses_keeps_its_count_and_its_answer() {
    // Grids that `examples/climb.rs` found, with no solution and with several.
    let tails = [
        "....2......1.....9...............3..9..........8..9..............5...79....2.....",
        "......2.....2.....................8......5.3......8.6.........8........6....9...3",
        "....5.9.....4......5.....7.........4..4.....2.....5.....2.4....8.....3.16......5.",
        ".3.....9..2...473...............326...7......8..9..........7.......6.......5..326",
        ".93.8......893...............9...............7.6.4..9........8......4.3..........",
    ]
    .map(grid);
    let crowd: Vec<Grid> = tails.into_iter().chain([grid(A); 450]).collect();
    let counts = Solver::new().engine(Engine::Fast).count_all(&tails, 300);
    for solver in quick_solvers() {
        assert_eq!(solver.count_all(&crowd, 300)[..tails.len()], counts);
        for solver in [solver, solver.first(true), solver.max_guesses(200_000)] {
            let alone = tails.map(|tail| solver.solve_all(&[tail])[0]);
            assert_eq!(tails.map(|tail| solver.solve(&tail).status()), alone.map(|outcome| outcome.status()));
            assert!(!alone.contains(&Outcome::GaveUp));
            assert_eq!(solver.solve_all(&crowd)[..tails.len()], alone);
        }
    }
}

/// Guesses are exact, unlike times, so they can show that a rule or a heuristic has been lost.
#[test]
fn each_engine_keeps_within_its_budget_of_guesses() {
    let puzzles: Vec<Grid> = include_str!("../../datasets/hard.txt").lines().map(grid).collect();
    for (engine, budget) in [(Engine::Fast, 31_000), (Engine::Solo, 8_800), (Engine::Simd, 8_800)] {
        let solver = Solver::new().engine(engine).max_guesses(1000);
        let guesses = solver.solve_all_with_effort(&puzzles).1.guesses;
        assert!((5000..budget).contains(&guesses), "{engine} made {guesses} guesses");
    }
    let needs_restarts = grid(".93.8......893...............9...............7.6.4..9........8......4.3..........");
    assert_eq!(Solver::new().engine(Engine::Fast).max_guesses(10_000).solve(&needs_restarts), Outcome::Unsolvable);
}

#[test]
fn the_default_instruction_set_has_the_most_lanes() {
    let lanes: Vec<usize> = Isa::available().map(bitdoku::kernels::lanes).collect();
    assert!(lanes.iter().rev().is_sorted() && bitdoku::kernels::lanes(Isa::best()) == lanes[0], "{lanes:?}");
}
