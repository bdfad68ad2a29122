//! Self-contained HTML pages.

use std::collections::HashMap;

use bitdoku::{Grid, Reason, Step};
use serde_json::{Value, json};

use super::playback::{Playback, Trace};

/// Text that a page shows as it is.
pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// A whole page. `title` is text, and `body` is markup.
pub fn page(title: &str, body: &str) -> String {
    format!(include_str!("page.html"), title = escape(title), style = include_str!("page.css"), body = body)
}

/// The page that plays `traces` side by side.
pub fn replay(name: &str, puzzle: Grid, traces: &[Trace]) -> String {
    let data = json!({ "puzzle": puzzle.to_string(), "traces": traces.iter().map(|trace| encode(puzzle, trace)).collect::<Value>() });
    let scripts = [include_str!("search.js"), include_str!("replay.js")].concat();
    let notice = match traces.iter().any(|trace| trace.has_several_solutions) {
        true => "<p id=\"notice\">This puzzle has several solutions, so the engines may end on different grids.</p>\n",
        false => "",
    };
    let body = format!("{notice}{}<script>\nconst DATA = {data};\n{scripts}</script>\n", include_str!("replay.html"));
    page(&format!("Solving {name}"), &body)
}

/// Long traces repeat a few hundred distinct steps, so each is listed once and then referred to by number.
fn encode(puzzle: Grid, trace: &Trace) -> Value {
    let mut board = Playback::new(puzzle);
    let (mut numbers, mut distinct, mut steps) = (HashMap::new(), Vec::new(), Vec::new());
    for &step in &trace.steps {
        steps.push(*numbers.entry(board.apply(step)).or_insert_with_key(|words| {
            distinct.push(match step {
                Step::Place(cell, digit, reason) => {
                    let kind = if reason == Reason::Guess { "guess" } else { "single" };
                    json!({ "kind": kind, "cell": cell.index(), "digit": digit.get(), "words": words })
                }
                Step::Backtrack => json!({ "kind": "backtrack", "words": words }),
                _ => json!({ "kind": "solution", "words": words }),
            });
            distinct.len() - 1
        }));
    }
    json!({ "engine": trace.engine.name(), "distinct": distinct, "steps": steps, "cut": trace.is_cut, "ending": trace.ending() })
}
