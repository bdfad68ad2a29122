//! An explanation, for a terminal or as a page.

use bitdoku::logic::{ChainLine, Deduction, Explanation, Position, walk};
use bitdoku::{Cell, Digit, Grid};
use serde_json::{Value, json};

use super::page::{notice, page_with_board};
use super::wrapped_at;
use crate::pick::Picked;

/// A step keeps to one line unless it is longer than this.
const MOST_COLUMNS: usize = 200;

/// The numbered steps, each with the links of its chains below it, and then the ending.
///
/// A hint that removes candidates starts with the candidates, since its reader may not have them.
pub fn text(explanation: &Explanation, is_hint: bool) -> String {
    let mut text = String::new();
    let removes = explanation.steps.iter().any(|step| !step.remove.is_empty());
    if let Some(start) = explanation.start.as_ref()
        && is_hint
        && removes
    {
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

/// The page that shows the board at each step. A game in progress has an `original`, whose clues look different.
pub fn page(picked: &Picked, original: Option<Grid>, explanation: &Explanation) -> String {
    let entered = picked.puzzles.row(0).map_or([0; 81], |puzzle| puzzle.digits().try_into().unwrap_or([0; 81]));
    let mut board: Vec<Value> =
        entered.iter().map(|&digit| if digit == 0 { json!("") } else { json!(digit) }).collect();
    let mut steps = Vec::new();
    if let Some(mut position) = explanation.start.clone() {
        for step in &explanation.steps {
            steps.push(encode_step(step, &position));
            position.apply(step);
        }
        board = encode_position(&position);
    }
    let mistakes = explanation.mistakes.iter();
    let summary =
        mistakes.clone().map(|mistake| format!("{mistake} ")).collect::<String>() + &explanation.ending.to_string();
    let end = json!({ "board": board, "summary": summary, "wrong": Vec::from_iter(mistakes.map(|mistake| mistake.cell.index())) });
    let clues = original.map_or(entered, |original| *original.digits());
    let data = json!({ "clues": clues[..], "entered": entered[..], "steps": steps, "end": end });
    let mut body = include_str!("explain.html").to_owned();
    if let Some(flaw) = picked.puzzles.flaw(0)
        && explanation.mistakes.is_empty()
    {
        body.insert_str(0, &notice(&format!("This puzzle is invalid: {flaw}.")));
    } else if picked.is_one_of_several {
        body.insert_str(0, &notice("This is one puzzle of several in its file. The option --line picks another."));
    }
    let scripts = [include_str!("chain.js"), include_str!("explain.js")].concat();
    page_with_board(&format!("Explaining {}", picked.place), &body, &data, &scripts)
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

fn encode_line(line: &ChainLine) -> Value {
    json!({
        "cell": line.link.cell.index(),
        "digit": line.link.digit.get(),
        "holds": line.link.holds,
        "depth": line.depth,
        "proves": line.proves,
        "case": line.case,
        "label": line.label,
        "sources": line.sources,
        "words": line.words,
        "description": line.link.by.map(|technique| format!("{technique}: {}", technique.description())),
    })
}
