//! An explanation, for a terminal or as a page.

use bitdoku::logic::{Deduction, Explanation, Position};
use bitdoku::unstable::{Line, walk};
use bitdoku::{Cell, Digit};
use serde_json::{Value, json};

use super::page::page_with_board;
use super::wrapped_at;

/// A step keeps to one line unless it is longer than this.
const MOST_COLUMNS: usize = 200;

/// The numbered steps, each with the links of its chains below it, and then the ending.
///
/// A hint that removes candidates starts with the candidates, since its reader may not have them.
pub fn text(explanation: &Explanation, is_hint: bool) -> String {
    let mut text = String::new();
    let removes = explanation.steps.iter().any(|step| !step.remove.is_empty());
    if let Some(start) = explanation.start.as_ref().filter(|_| is_hint && removes) {
        text += &format!("{start}\n");
    }
    for (number, step) in (1..).zip(&explanation.steps) {
        let words = format!("[{} {}] {}", step.rating, step.technique, step.summary());
        text += &wrapped_at(MOST_COLUMNS, &words, &format!("{number:>3}. "));
        for line in walk(step) {
            let indent = " ".repeat(7 + 4 * line.depth);
            text += &wrapped_at(MOST_COLUMNS, &line.words, &format!("{indent}({}) ", line.label));
        }
    }
    text + &explanation.ending.to_string()
}

/// The page that shows the board at each step from `start`.
pub fn page(name: &str, start: &Position, explanation: &Explanation) -> String {
    let mut position = start.clone();
    let mut steps = Vec::new();
    for step in &explanation.steps {
        steps.push(encode_step(step, &position));
        position.apply(step);
    }
    let end = json!({ "board": encode_position(&position), "summary": explanation.ending.to_string() });
    let data = json!({ "clues": start.grid().to_string(), "steps": steps, "end": end });
    page_with_board(&format!("Explaining {name}"), include_str!("explain.html"), &data, include_str!("explain.js"))
}

/// For each cell, its digit as a number, or else its candidates as text.
fn encode_position(position: &Position) -> Vec<Value> {
    let encode = |cell: Cell| match position.grid().get(cell) {
        Some(digit) => json!(digit.get()),
        None => json!(position.candidates(cell).map(|digit| digit.to_string()).collect::<String>()),
    };
    Cell::all().map(encode).collect()
}

fn encode_candidate(&(cell, digit): &(Cell, Digit)) -> Value {
    json!({ "cell": cell.index(), "digit": digit.get() })
}

fn encode_step(step: &Deduction, before: &Position) -> Value {
    json!({
        "board": encode_position(before),
        "technique": step.technique.name(),
        "description": step.technique.description(),
        "rating": step.rating.to_string(),
        "summary": step.summary(),
        "cells": step.cells().map(Cell::index).collect::<Vec<_>>(),
        "place": step.place.iter().map(encode_candidate).collect::<Vec<_>>(),
        "remove": step.remove.iter().map(encode_candidate).collect::<Vec<_>>(),
        "links": walk(step).iter().map(encode_line).collect::<Vec<_>>(),
    })
}

fn encode_line(line: &Line) -> Value {
    json!({
        "cell": line.link.cell.index(),
        "digit": line.link.digit.get(),
        "holds": line.link.holds,
        "depth": line.depth,
        "label": line.label,
        "sources": line.sources,
        "words": line.words,
        "description": line.link.by.map(|technique| format!("{technique}: {}", technique.description())),
    })
}
