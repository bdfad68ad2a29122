//! What an audit can hold against a record.

use crate::puzzle::{Fault, Puzzle, Puzzles, Records, Status};
use crate::solver::Solver;

/// Something wrong with a record.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Finding {
    /// The puzzle could not be read, or its clues clash, for this cause.
    #[error("{0}")]
    Invalid(String),
    /// It has no solution.
    #[error("unsolvable: no solution exists")]
    Unsolvable,
    /// It has more than one.
    #[error("multiple solutions")]
    Multiple,
    /// Its label could not be read or is no solution, for this cause.
    #[error("wrong label: {0}")]
    WrongLabel(String),
    /// It stays unique without the clue in this cell.
    #[error("not minimal: the clue in {0} is spare")]
    SpareClue(String),
}

impl Finding {
    /// Why the puzzle in a row has no solution.
    pub(super) fn unsolved(puzzles: &Puzzles, row: usize) -> Finding {
        puzzles.flaw(row).map_or(Finding::Unsolvable, Finding::Invalid)
    }

    /// What is wrong with the `label` of a `puzzle` that has this `solution`.
    #[inline]
    pub(super) fn label(label: Result<Puzzle, &Fault>, puzzle: Puzzle, solution: Puzzle) -> Option<Finding> {
        let label = match label {
            Ok(label) if label.digits() == solution.digits() || label.solves(puzzle) => return None,
            Ok(label) => label,
            Err(fault) => return Some(Finding::WrongLabel(fault.to_string())),
        };
        let cell = label.digits().iter().zip(solution.digits()).position(|(given, right)| given != right);
        Some(Finding::WrongLabel(format!(
            "it does not solve the puzzle, from {} on",
            puzzle.name_of(cell.unwrap_or(0))
        )))
    }
}

/// The solutions that some records are meant to have.
pub(super) struct Intended {
    /// Each record's label, or the solver's solution if it has none. An empty label counts as none.
    pub solutions: Puzzles,
    /// Why a record has no solution here. One with [`Finding::Multiple`] has one all the same, but it is arbitrary.
    pub findings: Vec<Option<Finding>>,
}

impl Intended {
    /// A label that solves its puzzle is taken as it is, and only the other puzzles go to the solver.
    pub fn of(solver: &Solver, puzzles: &Puzzles, records: &Records) -> Intended {
        let right_label = |row: usize| {
            let puzzle = puzzles.row(row).ok()?;
            records.label(row)?.ok().filter(|label| label.solves(puzzle))
        };
        let labels: Vec<Option<Puzzle>> = (0..puzzles.len()).map(right_label).collect();
        let solved = solver.solve_column(&puzzles.select((0..puzzles.len()).filter(|&row| labels[row].is_none())));
        let mut results = solved.solutions.rows().zip(&solved.statuses);

        let mut intended = Intended { solutions: Puzzles::new(puzzles.symbols()), findings: vec![None; puzzles.len()] };
        for (row, label) in labels.into_iter().enumerate() {
            let solution = match (label, puzzles.row(row)) {
                (Some(label), _) => Ok(label),
                (None, puzzle) => match (puzzle, results.next()) {
                    (Ok(puzzle), Some((Ok(solution), &status))) => {
                        if status == Status::Multiple {
                            intended.findings[row] = Some(Finding::Multiple);
                        }
                        let label = records.label(row).filter(|label| *label != Err(&Fault::Missing));
                        label.and_then(|label| Finding::label(label, puzzle, solution)).map_or(Ok(solution), Err)
                    }
                    _ => Err(Finding::unsolved(puzzles, row)),
                },
            };
            match solution {
                Ok(solution) => intended.solutions.push(Ok(solution)),
                Err(finding) => {
                    intended.solutions.push_fault(Fault::Missing);
                    intended.findings[row] = Some(finding);
                }
            }
        }
        intended
    }
}
