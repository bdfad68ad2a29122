//! Checking every puzzle and label of a dataset.

use std::ops::AddAssign;

use super::finding::Finding;
use crate::generate::spare_clues;
use crate::grid::Grid;
use crate::record::Record;
use crate::solver::{Outcome, Solver};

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
        self.clues.resize(82, 0);
        self.clues.iter_mut().zip(&other.clues).for_each(|(total, more)| *total += more);
    }
}

/// Checks each puzzle, and its label if `labels` has one that is not empty. With `minimal`, a spare clue is a finding too.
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
    check_records(&Record::all(puzzles, labels), minimal)
}

/// [`check_all`] for records, some of which may be damaged.
pub fn check_records(records: &[Record], minimal: bool) -> (Audit, Vec<(usize, Finding)>) {
    let mut audit = Audit { puzzles: records.len() as u64, clues: vec![0; 82], ..Audit::default() };
    let mut findings = Vec::new();
    let mut puzzles = Vec::with_capacity(records.len());
    let mut indexes = Vec::with_capacity(records.len());
    for (index, record) in records.iter().enumerate() {
        match record.puzzle {
            Ok(puzzle) => {
                puzzles.push(*puzzle);
                indexes.push(index);
            }
            Err(fault) => {
                audit.invalid += 1;
                findings.push((index, Finding::Damaged(fault.clone())));
            }
        }
    }
    let outcomes = Solver::new().solve_all(&puzzles);
    for ((&index, puzzle), outcome) in indexes.iter().zip(&puzzles).zip(&outcomes) {
        match outcome {
            Outcome::Invalid(_) => audit.invalid += 1,
            Outcome::Unique(_) => audit.unique += 1,
            Outcome::Multiple(_) => {
                audit.multiple += 1;
                findings.push((index, Finding::Multiple));
            }
            _ => audit.unsolvable += 1,
        }
        audit.clues[puzzle.clue_count()] += u64::from(!matches!(outcome, Outcome::Invalid(_)));
        let record = records[index];
        let Some(solution) = outcome.solution() else {
            findings.push((index, Finding::unsolved(outcome)));
            continue;
        };
        audit.labels += u64::from(record.label.is_some());
        if let Some(finding) = Finding::label(&record, solution) {
            audit.wrong_labels += 1;
            findings.push((index, finding));
        }
    }
    if minimal {
        let unique: Vec<usize> = (0..outcomes.len()).filter(|&at| matches!(outcomes[at], Outcome::Unique(_))).collect();
        let grids: Vec<Grid> = unique.iter().map(|&at| puzzles[at]).collect();
        for (at, spare) in unique.into_iter().zip(spare_clues(&grids)) {
            audit.not_minimal += u64::from(spare.is_some());
            findings.extend(spare.map(|cell| (indexes[at], Finding::SpareClue(cell))));
        }
    }
    findings.sort_by_key(|&(index, _)| index);
    (audit, findings)
}
