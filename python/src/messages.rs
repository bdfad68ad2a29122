//! Prompts and a model's answers: texts, chats and lists of cells, which the library reads.

use bitdoku::audit::{Episode, Reward};
use bitdoku::dataset::Message;
use bitdoku::{Board, Fault, Puzzles, Solver, Symbols};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList};

use crate::errors::{Notation, choice, options_of, refusal};
use crate::pool::{in_batches, run};
use crate::rows::{Array, Input, append, array_of};
use crate::strings::string_or_null;

/// Python passes a text as it is, and anything with a structure as the bytes of its JSON.
fn message(item: &Bound<'_, PyAny>, noun: &str, index: usize) -> PyResult<Message> {
    if let Ok(json) = item.cast::<PyBytes>() {
        return Ok(Message::of_json(&String::from_utf8_lossy(json.as_bytes())));
    }
    let text = string_or_null(item, noun, index)?;
    Ok(text.map_or(Message::Null, |text| Message::Text(text.to_string_lossy().into_owned())))
}

/// A row for each text: its answer, or an invalid row. Each of `puzzles` has the same number of texts.
#[pyfunction]
pub fn predictions_in<'py>(
    texts: &Bound<'py, PyList>,
    puzzles: Input<'py>,
    symbols: &str,
    tag: Option<&str>,
    threads: usize,
) -> PyResult<Array<'py>> {
    let messages = texts.iter().enumerate().map(|(index, item)| message(&item, "prediction", index));
    let messages = messages.collect::<PyResult<Vec<_>>>()?;
    let symbols: Symbols = choice("symbols", symbols)?;
    let rows = puzzles.rows()?;
    let puzzles = rows.puzzles(0..rows.len());
    let samples = (messages.len() / puzzles.len().max(1)).max(1);
    let found = in_batches(texts.py(), threads, messages.len(), 256, |range, _| {
        let mut answers = Puzzles::new(symbols);
        for index in range {
            let answer = messages[index].answer(&Message::Null, puzzles.row(index / samples).ok(), tag, symbols);
            answers.push(answer.as_ref().map(Board::view).ok_or(&Fault::Missing));
        }
        let mut cells = Vec::new();
        append(&mut cells, &answers);
        cells
    })?;
    array_of(texts.py(), found.concat(), symbols.size().cells())
}

/// The fields of an [`Episode`].
type Fields<'py> = (Vec<Bound<'py, PyAny>>, Bound<'py, PyAny>, Bound<'py, PyAny>, Bound<'py, PyAny>);

fn episode(row: usize, (questions, label, prompt, completion): &Fields) -> PyResult<Episode> {
    Ok(Episode {
        questions: questions.iter().map(|question| message(question, "puzzle", row)).collect::<PyResult<_>>()?,
        label: message(label, "solution", row)?,
        prompt: message(prompt, "prompt", row)?,
        completion: message(completion, "completion", row)?,
    })
}

#[pyfunction]
pub fn rewards(
    py: Python<'_>,
    episodes: Vec<Fields<'_>>,
    by_blank_cells: bool,
    tag: Option<&str>,
    notation: Notation,
) -> PyResult<Vec<Option<f64>>> {
    let episodes = episodes.iter().enumerate().map(|(row, fields)| episode(row, fields));
    let episodes = episodes.collect::<PyResult<Vec<_>>>()?;
    let options = options_of(notation)?;
    let reward = Reward { by_blank_cells, answer_tag: tag, size: options.size, symbols: options.symbols };
    let rewards = run(py, 1, |stop| reward.of(&Solver::new().stop_when(stop), &episodes))?;
    let unscorable = |row: usize, finding| refusal(format_args!("row {row} cannot be scored: {finding}"));
    rewards.into_iter().enumerate().map(|(row, reward)| reward.map_err(|finding| unscorable(row, finding))).collect()
}
