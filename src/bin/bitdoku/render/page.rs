//! Self-contained HTML pages.

use std::collections::HashMap;

pub use bitdoku::util::escape;
use bitdoku::{Grid, Reason, Step};
use serde::Serialize;
use serde_json::{Value, json};

use super::playback::{Playback, Trace};

/// A whole page. `title` is text, and `body` is markup.
pub fn page(title: &str, body: &str) -> String {
    bitdoku::util::page(title, include_str!("page.css"), body)
}

/// A page whose `script` draws boards. It finds `data`, which must hold no text of a user's, as `DATA`.
pub fn page_with_board(title: &str, body: &str, data: &Value, script: &str) -> String {
    let board = include_str!("board.js");
    page(title, &format!("{body}<script>\nconst DATA = {data};\n{board}{script}</script>\n"))
}

/// Something that a reader must not miss.
pub fn notice(text: &str) -> String {
    format!("<p id=\"notice\">{}</p>\n", escape(text))
}

/// The page that plays `traces` side by side.
pub fn replay(name: &str, puzzle: Grid, traces: &[Trace]) -> String {
    let encoded: Vec<EncodedTrace> = traces.iter().map(|trace| encode(puzzle, trace)).collect();
    let data = json!({ "puzzle": puzzle.to_string(), "traces": encoded });
    let scripts = [include_str!("search.js"), include_str!("replay.js")].concat();
    let has_several = traces.iter().any(|trace| trace.has_several_solutions);
    let notice = if has_several {
        notice("This puzzle has several solutions, so the engines may end on different grids.")
    } else {
        String::new()
    };
    let body = format!("{notice}{}", include_str!("replay.html"));
    page_with_board(&format!("Solving {name}"), &body, &data, &scripts)
}

/// Long traces repeat a few hundred distinct steps, so each is listed once and then referred to by number.
#[derive(Serialize)]
struct EncodedTrace {
    engine: &'static str,
    distinct: Vec<EncodedStep>,
    steps: Vec<usize>,
    refuted: bool,
    ending: String,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum EncodedStep {
    Guess { cell: usize, digit: u8, words: String },
    Single { cell: usize, digit: u8, words: String },
    Backtrack { words: String, restarts: bool },
    Restart { words: String },
    Solution { words: String },
}

impl EncodedStep {
    fn new(step: Step, words: String, restarts: bool) -> EncodedStep {
        match step {
            Step::Place(cell, digit, Reason::Guess) => {
                EncodedStep::Guess { cell: cell.index(), digit: digit.get(), words }
            }
            Step::Place(cell, digit, _) => EncodedStep::Single { cell: cell.index(), digit: digit.get(), words },
            Step::Backtrack => EncodedStep::Backtrack { words, restarts },
            Step::Restart => EncodedStep::Restart { words },
            _ => EncodedStep::Solution { words },
        }
    }
}

fn encode(puzzle: Grid, trace: &Trace) -> EncodedTrace {
    let mut board = Playback::new(puzzle);
    let mut numbers = HashMap::new();
    let mut distinct = Vec::new();
    let mut steps = Vec::new();
    for &step in &trace.steps {
        let number = numbers.entry(board.apply(step)).or_insert_with_key(|words| {
            distinct.push(EncodedStep::new(step, words.clone(), board.is_restarting));
            distinct.len() - 1
        });
        steps.push(*number);
    }
    EncodedTrace { engine: trace.engine.name(), distinct, steps, refuted: trace.is_refuted(), ending: trace.ending() }
}
