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
    check_records(puzzles, Record::all(puzzles, labels).into_iter(), minimal)
}

/// `puzzles` has a grid for each record, which clashes if the record is damaged.
pub(super) fn check_records<'a>(
    puzzles: &[Grid],
    records: impl Iterator<Item = Record<'a>>,
    minimal: bool,
) -> (Audit, Vec<(usize, Finding)>) {
    let outcomes = Solver::new().solve_all(puzzles);
    let mut audit = Audit { puzzles: outcomes.len() as u64, clues: vec![0; 82], ..Audit::default() };
    let mut findings = Vec::new();
    for (index, (record, outcome)) in records.zip(&outcomes).enumerate() {
        match outcome {
            Outcome::Invalid(_) => audit.invalid += 1,
            Outcome::Unique(_) => audit.unique += 1,
            Outcome::Multiple(_) => {
                audit.multiple += 1;
                findings.push((index, Finding::Multiple));
            }
            _ => audit.unsolvable += 1,
        }
        audit.clues[puzzles[index].clue_count()] += u64::from(!matches!(outcome, Outcome::Invalid(_)));
        let Some(solution) = outcome.solution() else {
            findings.push((index, Finding::unsolved(&record, outcome)));
            continue;
        };
        audit.labels += u64::from(record.label.is_some());
        if let Some(finding) = Finding::label(&record, solution) {
            audit.wrong_labels += 1;
            findings.push((index, finding));
        }
    }
    if minimal {
        let unique: Vec<usize> =
            (0..outcomes.len()).filter(|&index| matches!(outcomes[index], Outcome::Unique(_))).collect();
        let grids: Vec<Grid> = unique.iter().map(|&index| puzzles[index]).collect();
        for (index, spare) in unique.into_iter().zip(spare_clues(&grids)) {
            audit.not_minimal += u64::from(spare.is_some());
            findings.extend(spare.map(|cell| (index, Finding::SpareClue(cell))));
        }
        findings.sort_by_key(|&(index, _)| index);
    }
    (audit, findings)
}
