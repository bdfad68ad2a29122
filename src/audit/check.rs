//! Checking every puzzle and label of a dataset.

use std::ops::AddAssign;

use super::finding::Finding;
use crate::grid::Grid;
use crate::puzzle::{DAMAGED, Puzzle};
use crate::record::{Label, Record, Records};
use crate::sized::Board;
use crate::solver::{Solver, Status};

/// The counts of a check. Each puzzle is one of unique, multiple, unsolvable and invalid.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Audit {
    /// All records.
    pub puzzles: u64,
    /// Puzzles with one solution.
    pub unique: u64,
    /// Puzzles with several.
    pub multiple: u64,
    /// Puzzles with none, although their clues do not clash.
    pub unsolvable: u64,
    /// Damaged records, and puzzles whose clues clash.
    pub invalid: u64,
    /// Solvable puzzles that have a label.
    pub labels: u64,
    /// Those whose label is empty, damaged or no solution.
    pub wrong_labels: u64,
    /// Unique puzzles with a spare clue, if that was checked.
    pub not_minimal: u64,
    /// At index `n`, the valid puzzles with `n` clues.
    pub clues: Vec<u64>,
}

impl AddAssign<&Audit> for Audit {
    fn add_assign(&mut self, other: &Audit) {
        self.puzzles += other.puzzles;
        self.unique += other.unique;
        self.multiple += other.multiple;
        self.unsolvable += other.unsolvable;
        self.invalid += other.invalid;
        self.labels += other.labels;
        self.wrong_labels += other.wrong_labels;
        self.not_minimal += other.not_minimal;
        self.clues.resize(self.clues.len().max(other.clues.len()).max(82), 0);
        self.clues.iter_mut().zip(&other.clues).for_each(|(total, more)| *total += more);
    }
}

/// Checks each puzzle, and its label if `labels` has one. With `minimal`, a spare clue is a finding too.
///
/// The findings come by ascending index.
///
/// ```
/// use bitdoku::audit::{Finding, check_all};
///
/// let (audit, findings) = check_all(&[bitdoku::Grid::EMPTY], &[], false);
/// assert_eq!((audit.multiple, findings), (1, vec![(0, Finding::Multiple)]));
/// ```
pub fn check_all(puzzles: &[Grid], labels: &[Grid], minimal: bool) -> (Audit, Vec<(usize, Finding)>) {
    let records = Record::all(puzzles, labels);
    check_puzzles(&Solver::new(), puzzles, &|index| records[index], minimal)
}

/// [`check_all`] for boards. `labels` may be empty. A puzzle that is given as candidates has no spare clue.
pub fn check_boards(puzzles: &[Board], labels: &[Board], minimal: bool) -> (Audit, Vec<(usize, Finding)>) {
    let mut records = Records::default();
    for (index, puzzle) in puzzles.iter().enumerate() {
        let label = labels.get(index);
        records.push(Some(puzzle.clone()), label.cloned().map(Label::Grid));
    }
    check_records(&Solver::new(), &records.all(), minimal)
}

/// [`check_all`] for records of any size, some of which may be damaged.
pub fn check_records(solver: &Solver, records: &[Record], minimal: bool) -> (Audit, Vec<(usize, Finding)>) {
    if records.iter().any(Record::has_board) {
        let boards: Vec<Board> = records.iter().map(Record::board_to_solve).collect();
        check_puzzles(solver, &boards, &|index| records[index], minimal)
    } else {
        let grids: Vec<Grid> = records.iter().map(|record| record.puzzle.map_or(DAMAGED, |&grid| grid)).collect();
        check_puzzles(solver, &grids, &|index| records[index], minimal)
    }
}

/// Checks the puzzles of some records, which `record_at` gives by index. A damaged record's puzzle has clues that clash.
pub(super) fn check_puzzles<'a, P: Puzzle>(
    solver: &Solver,
    puzzles: &[P],
    record_at: &dyn Fn(usize) -> Record<'a>,
    minimal: bool,
) -> (Audit, Vec<(usize, Finding)>) {
    let mut audit = Audit { puzzles: puzzles.len() as u64, ..Audit::default() };
    let mut findings = Vec::new();
    audit.clues = vec![0; 1 + puzzles.iter().map(|puzzle| puzzle.digits().len()).fold(81, usize::max)];
    let outcomes = P::solve_all(solver, puzzles);
    for (index, (puzzle, outcome)) in puzzles.iter().zip(&outcomes).enumerate() {
        let status = P::status(outcome);
        match status {
            Status::Invalid => audit.invalid += 1,
            Status::Unique => audit.unique += 1,
            Status::Multiple => {
                audit.multiple += 1;
                findings.push((index, Finding::Multiple));
            }
            _ => audit.unsolvable += 1,
        }
        audit.clues[puzzle.clue_count()] += u64::from(status != Status::Invalid);
        let record = record_at(index);
        let Some(solution) = P::solution(outcome) else {
            let damage = P::of(record.puzzle).err().cloned();
            findings.push((index, damage.map_or_else(|| Finding::unsolved(puzzle), Finding::Damaged)));
            continue;
        };
        audit.labels += u64::from(record.label.is_some());
        if let Some(finding) = Finding::label(&record, puzzle, solution) {
            audit.wrong_labels += 1;
            findings.push((index, finding));
        }
    }
    if minimal {
        let has_clues = |at: usize| puzzles[at].as_board().is_none_or(|board| board.candidates().is_none());
        let unique: Vec<usize> =
            (0..outcomes.len()).filter(|&at| P::status(&outcomes[at]) == Status::Unique && has_clues(at)).collect();
        let tested: Vec<P> = unique.iter().map(|&at| puzzles[at].clone()).collect();
        for (at, spare) in unique.into_iter().zip(P::spare_clues(solver, &tested)) {
            audit.not_minimal += u64::from(spare.is_some());
            findings.extend(spare.map(|cell| (at, Finding::spare_clue(&puzzles[at], cell))));
        }
    }
    findings.sort_by_key(|&(index, _)| index);
    (audit, findings)
}
