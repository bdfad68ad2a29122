//! A little of everything that the core does, checked against what every other platform gives.
//!
//! `.ci/check-targets` runs it as WebAssembly, where there are no threads and no clock.

use bitdoku::logic::Rater;

use bitdoku::{Board, Count, Engine, Generator, Grid, Neighborhood, Outcome, Solver, Status};

const PUZZLE: &str = ".....7..4.....6..386.2.....5.9.82...64.....8.......7.........42.1..3....7.3.....9";
const SOLUTION: &str = "321597864497816253865243197579182436642375981138964725986751342214639578753428619";
const NEEDS_NESTED_CHAINS: &str = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";
const FIRST_OF_SEED_7: &str = ".45.19...17.52.....6.......53......9..418.7......5...4..64..1.2......37...8....4.";
const FIRST_WITH_30_CLUES: &str = ".3.........487.936....2..81.93...5...5....6...1.25...45..7...93..9.4....64.9.31..";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let puzzle: Grid = PUZZLE.parse()?;
    for &engine in Engine::ALL {
        assert_eq!(Solver::new().engine(engine).solve(&puzzle), Outcome::Unique(SOLUTION.parse()?));
    }

    let generated = Generator::new(7).generate(0..1000);
    assert_eq!(generated[0], FIRST_OF_SEED_7.parse()?);
    assert_eq!(Generator::new(7).select(Some(30..=30), None)?.generate(1)?, [FIRST_WITH_30_CLUES.parse()?]);
    for (puzzle, outcome) in generated.iter().zip(Solver::new().solve_all(&generated)) {
        assert!(matches!(outcome, Outcome::Unique(solution) if solution.solves(puzzle)));
    }
    assert_eq!(Solver::new().count_all(&[Grid::EMPTY], 100_000), [Count::AtLeast(100_000)]);
    assert!(!Neighborhood::new(1, 1).of(&puzzle).is_empty());

    assert_eq!(Rater::new().rate(&puzzle).to_string(), "2.6");
    assert_eq!(Rater::new().nested(true).rate(&NEEDS_NESTED_CHAINS.parse()?).to_string(), "10.7");

    let six_by_six: Board = "36.....5....1....5....6......4.345..".parse()?;
    assert_eq!(Solver::new().solve_column(&six_by_six.view().into()).statuses[0], Status::Unique);
    Ok(())
}
