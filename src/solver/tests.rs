//! The rare paths, which need budgets and hand-overs that the public API hides.

use std::sync::{Barrier, Mutex};

use super::handover::{HandOver, REACHED};
use super::report::{Budgets, Goal};
use super::solo::Walk;
use crate::util::lock;
use crate::{Count, Engine, Generator, Grid, Outcome, Solver};

/// So small that ordinary puzzles take the rare paths.
static TINY: Budgets =
    Budgets { lane: 2, shared: 8, solo: 2, before_conflict_driven: 2, first_restart: 2, ..super::BUDGETS };

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// Runs `work` on this thread, and fails unless it makes the hand-over.
#[track_caller]
fn reaching<T>(hand_over: HandOver, work: impl FnOnce() -> T) -> T {
    REACHED.take();
    let result = work();
    assert!(REACHED.take().contains(&hand_over), "{hand_over:?} was not reached");
    result
}

/// Puzzles with one solution and with several, and their counts.
fn counted() -> (Vec<Grid>, Vec<Count>) {
    let mut puzzles = Generator::new(5).select(Some(26..=26), None).unwrap().generate(48).unwrap();
    for (index, puzzle) in puzzles.iter_mut().enumerate() {
        puzzle.0[..index % 8].fill(0);
    }
    let counts = Solver::new().engine(Engine::Slow).count_all(&puzzles, u64::MAX);
    assert!(counts.iter().filter(|&&count| count != Count::Exactly(1)).count() > 10);
    (puzzles, counts)
}

#[test]
fn no_hand_over_or_restart_loses_or_repeats_a_solution() {
    let (puzzles, expected) = counted();
    let goal = Goal { budgets: &TINY, ..Solver::new().counting(100_000) };
    let count = |engine, goal| Solver::new().engine(engine).confined().setup.search_all::<Count>(&puzzles, goal).0;
    assert_eq!(count(Engine::Fast, goal), expected);
    assert_eq!(reaching(HandOver::SoloToFast, || count(Engine::Solo, goal)), expected);
    assert_eq!(reaching(HandOver::LanesToSolo, || count(Engine::Simd, goal)), expected);
    let limited = Goal { max_guesses: 1 << 30, ..goal };
    assert_eq!(reaching(HandOver::LanesToSolo, || count(Engine::Simd, limited)), expected);

    let setup = Solver::new().setup;
    let list =
        |goal| puzzles.iter().map(|puzzle| setup.list(&mut Walk::new(setup.level, puzzle), 100_000, goal)).collect();
    let lists: Vec<Vec<Grid>> =
        reaching(HandOver::WalkToFast, || list(Goal { budgets: &TINY, ..Solver::new().solving() }));
    assert!(lists.iter().map(|list| Count::Exactly(list.len() as u64)).eq(expected));
    assert_eq!(lists, list(Solver::new().solving()));
}

#[test]
fn the_answer_is_the_same_in_any_batch_whatever_the_budgets() {
    let (puzzles, _) = counted();
    let crowd = puzzles.repeat(30);
    let solver = Solver::new().confined();
    let answer = |puzzles: &[Grid], goal| solver.setup.answer_all::<Outcome>(puzzles, goal);
    for limit in [1, 2] {
        for budgets in [&super::BUDGETS, &TINY] {
            let goal = Goal { limit, budgets, ..solver.solving() };
            let alone = || puzzles.chunks(1).flat_map(|puzzle| answer(puzzle, goal)).collect();
            let alone: Vec<Outcome> = reaching(HandOver::SeveralToLanes, alone);
            assert_eq!(answer(&crowd, goal), alone.repeat(30));
        }
    }
    reaching(HandOver::SoloToLoneLane, || answer(&crowd, Goal { budgets: &TINY, ..solver.solving() }));
    reaching(HandOver::FewToLanes, || solver.count_all(&[Grid::EMPTY; 40], 900));
}

#[test]
fn a_large_count_is_exact_on_any_number_of_threads() {
    let puzzle: Grid =
        format!("{:.<81}", ".....7..4.....6..386.2.....5.9.82...64.....8.......7.........42.1").parse().unwrap();
    let expected = Solver::new().engine(Engine::Fast).count(&puzzle, u64::MAX);
    let Count::Exactly(count) = expected else { panic!("{expected}") };
    for (threads, hand_over) in [(1, HandOver::CountToLanes), (3, HandOver::CountToThreads)] {
        let count_to = |limit| on_threads(threads, || reaching(hand_over, || Solver::new().count(&puzzle, limit)));
        assert_eq!([count_to(count + 1), count_to(count)], [expected, Count::AtLeast(count)]);
    }
}

#[test]
fn a_long_slice_is_shared_among_the_threads() {
    let solver = Solver::new();
    let threads = |count| on_threads(2, || solver.setup.useful_threads(&vec![Grid::EMPTY; count], solver.solving()));
    assert_eq!([threads(3), threads(3000)], [1, 2]);
    let seen = Mutex::new(Vec::new());
    let both = Barrier::new(2);
    on_threads(2, || {
        crate::util::pool::share(2, || {
            both.wait();
            lock(&seen).push(std::thread::current().id());
        });
    });
    assert!(matches!(lock(&seen)[..], [one, other] if one != other));
}
