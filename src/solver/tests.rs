//! The rare paths, which need budgets and hand-overs that the public API hides.

use std::sync::Mutex;
use std::time::Duration;

use super::handover::{HandOver, REACHED};
use super::report::{Answer, Budgets, Goal};
use super::solo::Walk;
use crate::bulk::lock;
use crate::{Clash, Count, Engine, Generator, Grid, Outcome, Solver};

/// So small that ordinary puzzles take the rare paths.
static TINY: Budgets =
    Budgets { lane: 2, shared_count: 2, solo: 2, before_conflict_driven: 2, first_restart: 2, ..super::BUDGETS };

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
    assert_eq!(reaching(HandOver::LoneLaneToSolo, || count(Engine::Simd, limited)), expected);

    let setup = Solver::new().setup;
    let list =
        |goal| puzzles.iter().map(|puzzle| setup.list(&mut Walk::new(setup.level, puzzle), 100_000, goal)).collect();
    let lists: Vec<Vec<Grid>> =
        reaching(HandOver::WalkToFast, || list(Goal { budgets: &TINY, ..Solver::new().solving() }));
    assert!(lists.iter().map(|list| Count::Exactly(list.len() as u64)).eq(expected));
    assert_eq!(lists, list(Solver::new().solving()));
}

#[test]
fn the_answer_is_the_same_alone_and_in_bulk_whatever_the_budgets() {
    let (puzzles, _) = counted();
    let solver = Solver::new().confined();
    for goal in [solver.solving(), Goal { budgets: &TINY, ..solver.solving() }] {
        let alone =
            || puzzles.iter().map(|puzzle| solver.setup.answer_one(puzzle, goal, &mut Default::default())).collect();
        let alone: Vec<Outcome> = reaching(HandOver::SoloToLoneLane, alone);
        assert_eq!(solver.setup.search_all::<Outcome>(&puzzles, goal).0, alone);
    }
    let sparse = [Grid::EMPTY; 40];
    assert_eq!(reaching(HandOver::FewToLanes, || solver.solve_all(&sparse)), sparse.map(|grid| solver.solve(&grid)));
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

/// Waits for a second thread to give an answer too, and says whether one did.
#[derive(Clone, Copy)]
struct Meeting(bool);

impl Answer for Meeting {
    const GAVE_UP: Meeting = Meeting(false);

    fn invalid(_: Clash) -> Meeting {
        Meeting(false)
    }

    fn settle(&mut self, _: u64, _: Option<&Grid>, _: Goal) {
        static THREADS: Mutex<Vec<std::thread::ThreadId>> = Mutex::new(Vec::new());
        static SECOND_THREAD: std::sync::Condvar = std::sync::Condvar::new();
        let mut threads = lock(&THREADS);
        let this = std::thread::current().id();
        if !threads.contains(&this) {
            threads.push(this);
            SECOND_THREAD.notify_all();
            threads = SECOND_THREAD
                .wait_timeout_while(threads, Duration::from_secs(20), |threads| threads.len() < 2)
                .unwrap()
                .0;
        }
        self.0 = threads.len() == 2;
    }
}

#[test]
fn a_long_slice_is_shared_among_the_threads() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let answers =
        pool.install(|| Solver::new().setup.answer_all::<Meeting>(&[Grid::EMPTY; 3000], Solver::new().solving()));
    assert!(answers.iter().all(|answer| answer.0));
}
