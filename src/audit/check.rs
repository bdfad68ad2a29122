//! Checking every puzzle and label of a dataset.

use std::ops::AddAssign;

use super::finding::Finding;
#[cfg(feature = "files")]
use crate::dataset::{Batch, ReadError, Reader};
use crate::generate::spare_clues;
use crate::puzzle::{Column, Grid, Job, Needs, Records, Sizes, Status, Table, Tally};
use crate::solver::Solver;
use crate::util::sort_by_key;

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
    CheckJob { solver: Solver::new(), minimal }.audit(&Records::of_grids(puzzles, labels))
}

/// Checks every record of `reader`, which must have been asked for [labels](crate::dataset::ReadOptions::labels) if
/// those are to be checked. `visit` gets each batch in order, with its findings by ascending row.
///
/// # Errors
/// The first error from reading or from `visit`.
///
/// ```
/// use bitdoku::dataset::{ReadError, ReadOptions, Reader};
///
/// let reader = Reader::open("datasets/hard.txt", &ReadOptions::default())?;
/// let audit = bitdoku::audit::check(reader, false, |_batch, _findings| Ok::<(), ReadError>(()))?;
/// assert_eq!(audit.unique, audit.puzzles);
/// # Ok::<(), ReadError>(())
/// ```
#[cfg(feature = "files")]
pub fn check<E: From<ReadError> + Send>(
    reader: Reader,
    minimal: bool,
    mut visit: impl FnMut(&Batch, &[(usize, Finding)]) -> Result<(), E> + Send,
) -> Result<Audit, E> {
    let job = CheckJob { solver: Solver::new(), minimal };
    let mut total = Audit::default();
    reader.process(
        |batch| (job.audit(&batch.records), batch),
        |((audit, findings), batch)| {
            total += &audit;
            visit(&batch, &findings)
        },
    )?;
    Ok(total)
}

/// Gives the columns `status`, `wrong_label` and `not_minimal`, and a failure for each finding.
pub struct CheckJob {
    /// Proves the puzzles unique.
    pub solver: Solver,
    /// Whether a spare clue is a finding too.
    pub minimal: bool,
}

impl CheckJob {
    /// The counts of some records, and their findings by ascending row.
    pub fn audit(&self, records: &Records) -> (Audit, Vec<(usize, Finding)>) {
        let plain = self.minimal.then(|| records.puzzles.without_candidates());
        let puzzles = plain.as_deref().unwrap_or(&records.puzzles);
        let solved = self.solver.solve_column(puzzles);
        let mut audit =
            Audit { puzzles: puzzles.len() as u64, clues: vec![0; 1 + puzzles.size().cells()], ..Audit::default() };
        let mut findings = Vec::new();
        for (row, &status) in solved.statuses.iter().enumerate() {
            match status {
                Status::Invalid => audit.invalid += 1,
                Status::Unique => audit.unique += 1,
                Status::Multiple => {
                    audit.multiple += 1;
                    findings.push((row, Finding::Multiple));
                }
                _ => audit.unsolvable += 1,
            }
            if let Ok(puzzle) = puzzles.row(row) {
                audit.clues[puzzle.clue_count()] += u64::from(status != Status::Invalid);
            }
            let (Ok(puzzle), Ok(solution)) = (puzzles.row(row), solved.solutions.row(row)) else {
                findings.push((row, Finding::unsolved(puzzles, row)));
                continue;
            };
            let Some(label) = records.label(row) else { continue };
            audit.labels += 1;
            if let Some(finding) = Finding::label(label, puzzle, solution) {
                audit.wrong_labels += 1;
                findings.push((row, finding));
            }
        }
        if self.minimal {
            let unique = || (0..puzzles.len()).filter(|&row| solved.statuses[row] == Status::Unique);
            for (row, spare) in unique().zip(spare_clues(&self.solver, &puzzles.select(unique()))) {
                if let (Some(cell), Ok(puzzle)) = (spare, puzzles.row(row)) {
                    audit.not_minimal += 1;
                    findings.push((row, Finding::SpareClue(puzzle.name_of(cell))));
                }
            }
            sort_by_key(&mut findings, |&(row, _)| row);
        }
        (audit, findings)
    }
}

impl Job for CheckJob {
    fn needs(&self) -> Needs {
        Needs { labels: true, ..Needs::new("check", Sizes::Any) }
    }

    fn run(&self, records: &Records) -> Table {
        let rows = records.puzzles.len();
        let mut statuses = vec![Status::Unique; rows];
        let mut wrong_labels = vec![Some(false); rows];
        let mut spare_clues = vec![Some(false); rows];
        let mut tally = Tally::default();
        for (row, finding) in self.audit(records).1 {
            match finding {
                Finding::Invalid(_) => statuses[row] = Status::Invalid,
                Finding::Unsolvable => statuses[row] = Status::Unsolvable,
                Finding::Multiple => statuses[row] = Status::Multiple,
                Finding::WrongLabel(_) => wrong_labels[row] = Some(true),
                Finding::SpareClue(_) => spare_clues[row] = Some(true),
            }
            tally.fail(row, finding);
        }
        Table::new(rows, tally)
            .with("status", Column::of_statuses(&statuses))
            .with("wrong_label", Column::Booleans(wrong_labels))
            .with("not_minimal", Column::Booleans(spare_clues))
    }
}
