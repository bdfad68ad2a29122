//! The report of `check`.

use std::collections::BTreeMap;

use bitdoku::audit::Audit;
use serde::Serialize;

use super::bar;
use super::table::TextTable;
use crate::console::grouped;

#[derive(Serialize)]
pub struct CheckReport {
    clues: BTreeMap<usize, u64>,
    invalid: u64,
    labels: u64,
    multiple: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    not_minimal: Option<u64>,
    offenders: Vec<Offender>,
    puzzles: u64,
    unique: u64,
    unsolvable: u64,
    wrong_labels: u64,
}

#[derive(Serialize)]
pub struct Offender {
    pub cause: String,
    pub file: String,
    pub line: u64,
}

impl CheckReport {
    pub fn new(audit: &Audit, is_minimality_checked: bool, offenders: Vec<Offender>) -> CheckReport {
        let Audit { puzzles, unique, multiple, unsolvable, invalid, labels, wrong_labels, .. } = *audit;
        let clues = audit.clues.iter().copied().enumerate().filter(|&(_, count)| count > 0).collect();
        let not_minimal = is_minimality_checked.then_some(audit.not_minimal);
        CheckReport {
            clues,
            invalid,
            labels,
            multiple,
            not_minimal,
            offenders,
            puzzles,
            unique,
            unsolvable,
            wrong_labels,
        }
    }

    /// There were so many `findings`, of which the offenders are the first.
    pub fn text(&self, findings: u64) -> String {
        let mut counts = vec![
            ("puzzles", self.puzzles),
            ("unique", self.unique),
            ("multiple", self.multiple),
            ("unsolvable", self.unsolvable),
            ("invalid", self.invalid),
            ("labels", self.labels),
            ("wrong labels", self.wrong_labels),
        ];
        counts.extend(self.not_minimal.map(|count| ("not minimal", count)));
        let mut text: String =
            counts.iter().map(|(name, count)| format!("{name:<12} {:>13}\n", grouped(*count))).collect();

        let mut table = TextTable::new(2, ["clues", "puzzles"]);
        let tallest = self.clues.values().copied().max().unwrap_or(1);
        for (clues, &count) in &self.clues {
            table.push([format!("{clues:>5}"), bar(count, tallest)]);
        }
        text += &format!("\n{}\n", table.text());

        text += &match self.offenders.len() as u64 {
            0 => "No findings.\n".to_owned(),
            shown if shown == findings => "Findings:\n".to_owned(),
            shown => format!("The first {shown} of {} findings:\n", grouped(findings)),
        };
        for Offender { file, line, cause } in &self.offenders {
            text += &format!("{file}:{line}: {cause}\n");
        }
        text
    }
}
