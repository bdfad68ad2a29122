//! What a reader has used and skipped.

use std::fmt;
use std::sync::{Arc, Mutex};

use crate::dataset::columns::{Skipped, SkippedKind, Skips};
use crate::dataset::plan::{Holds, Plan};
use crate::util::lock;

/// The skips of a whole input, which the threads that read it add to.
#[derive(Clone, Debug, Default)]
pub struct Ledger(Arc<Mutex<Skips>>);

impl Ledger {
    pub fn enter(&self, file: &str, skips: Skips) {
        if !skips.is_empty() {
            lock(&self.0).absorb(file, skips);
        }
    }
}

/// What a [`Reader`](super::Reader) uses and skips. It outlives the reader, and keeps up with it.
///
/// It prints as `puzzle from "quiz" (column 2), 3 lines skipped`, or as nothing if there is nothing to say.
#[derive(Clone, Debug)]
pub struct Summary {
    pub(super) plan: Arc<Plan>,
    pub(super) ledger: Ledger,
}

impl Summary {
    /// How many lines, values and files have been passed over so far. Empty lines and the header are not counted.
    pub fn skipped_count(&self) -> u64 {
        lock(&self.ledger.0).counts.iter().sum()
    }

    /// How many of those hold a grid.
    pub fn skipped_grids(&self) -> u64 {
        lock(&self.ledger.0).with_grids
    }

    /// The first hundred of them, and the first hundred that hold a grid.
    pub fn skipped(&self) -> Vec<Skipped> {
        lock(&self.ledger.0).named.clone()
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        let columns = &self.plan.columns;
        for column in columns.iter().filter(|column| column.name.is_some() || columns.len() > 1) {
            parts.extend(column.roles.iter().map(|role| format!("{role} from {column}")));
        }
        for column in columns.iter().filter(|column| column.roles.is_empty() && column.holds == Holds::Puzzles) {
            parts.push(format!("puzzles in {column} not used"));
        }
        if let Some(position) = self.plan.label_position {
            parts.push(format!("solution {position}"));
        }
        let skips = lock(&self.ledger.0);
        for (kind, noun) in [(SkippedKind::Line, "line"), (SkippedKind::Value, "value"), (SkippedKind::File, "file")] {
            match skips.counts[kind as usize] {
                0 => {}
                1 => parts.push(format!("1 {noun} skipped{}", first_names(&skips, kind))),
                count => parts.push(format!("{count} {noun}s skipped{}", first_names(&skips, kind))),
            }
        }
        f.write_str(&parts.join(", "))
    }
}

/// Values and files are few, so the summary has room for some of their names, in brackets.
fn first_names(skips: &Skips, kind: SkippedKind) -> String {
    const MOST_LISTED: usize = 3;
    let named = skips.named.iter().filter(|skipped| skipped.kind == kind && kind != SkippedKind::Line);
    let name =
        |skipped: &Skipped| format!("{:?}", if kind == SkippedKind::File { &skipped.file } else { &skipped.text });
    let names = Vec::from_iter(named.take(MOST_LISTED).map(name)).join(", ");
    let more = if skips.counts[kind as usize] > MOST_LISTED as u64 { ", …" } else { "" };
    if names.is_empty() { names } else { format!(" ({names}{more})") }
}
