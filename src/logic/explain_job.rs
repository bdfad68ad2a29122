//! `explain`.

use super::explain::{Ending, Explainer, Explanation};
use super::jobs::NOT_UNIQUE;
use super::json;
use crate::puzzle::{Column, Job, Needs, Puzzles, Records, Sizes, Status, Table, Tally};

/// Gives the columns `status` and `steps`, and for games in progress `mistakes`.
pub struct ExplainJob {
    /// The explainer and its options.
    pub explainer: Explainer,
    /// Whether each step is only `[technique, placements, removals]`, without words or chains.
    pub is_brief: bool,
}

impl ExplainJob {
    /// What a tally calls the explanations that end before they have done what was asked.
    pub const STOPPED_SHORT: &str = "stopped short";

    /// What the explanations of some puzzles came to.
    pub fn tally(puzzles: &Puzzles, explanations: &[Explanation]) -> Tally {
        let status = |explanation: &Explanation| match explanation.ending {
            Ending::Unrated(status) => status,
            _ => Status::Unique,
        };
        let mut tally = Tally::of(puzzles, &Vec::from_iter(explanations.iter().map(status)), &NOT_UNIQUE);
        for (row, explanation) in explanations.iter().enumerate() {
            let (what, cause) = match explanation.ending {
                Ending::Stuck => {
                    (ExplainJob::STOPPED_SHORT, Some("the explanation stops short, since it needs nested chains"))
                }
                Ending::Exhausted => {
                    (ExplainJob::STOPPED_SHORT, Some("the explanation stops short, even with nested chains"))
                }
                Ending::Mistaken => ("mistaken", None),
                _ => continue,
            };
            tally.counts[Status::Unique as usize].1 -= 1;
            tally.count(what, 1);
            tally.failures += 1;
            if let Some(cause) = cause {
                tally.remark(row, cause);
            }
        }
        tally
    }
}

impl Job for ExplainJob {
    fn needs(&self) -> Needs {
        // A path takes a hundred times the room of its puzzle, and with nested chains some megabytes.
        Needs { batch_size: if self.explainer.nested { 4 } else { 64 }, ..Needs::new("explain", Sizes::Classic) }
    }

    fn run(&self, records: &Records) -> Table {
        let explanations = self.explainer.explain_column(&records.puzzles);
        let endings = explanations.iter().map(|explanation| Some(explanation.ending.name().into()));
        let mut table = Table::new(explanations.len(), ExplainJob::tally(&records.puzzles, &explanations));
        table = table.with("status", Column::Texts(endings.collect()));
        if self.explainer.original.is_some() {
            table = table.with("mistakes", Column::Json(explanations.iter().map(json::mistakes).collect()));
        }
        let steps = if self.is_brief { json::brief_steps } else { json::steps };
        table.with("steps", Column::Json(explanations.iter().map(steps).collect()))
    }
}
