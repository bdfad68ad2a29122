//! Any bytes give records in line order or a printable message, whatever the size of a batch.

#![no_main]

use std::io::Cursor;

use bitdoku::dataset::{Keep, Predictions, ReadOptions, Reader, answer_in, is_decoding};
use bitdoku::{Board, Grid, Puzzle};

fn read(bytes: &[u8], batch_size: usize) -> Result<Vec<(String, u64, Option<Board>)>, String> {
    let mut options = ReadOptions::default();
    options.labels = true;
    if bytes.len().is_multiple_of(4) {
        options.predictions = Predictions::Beside;
    }
    options.batch_size = Some(batch_size);
    if bytes.len().is_multiple_of(3) {
        options.keep = Keep::Every;
    }
    let mut records = Vec::new();
    for batch in Reader::new("in", Cursor::new(bytes.to_vec()), &options).map_err(|error| error.to_string())? {
        let batch = batch.map_err(|error| error.to_string())?;
        for (&line, puzzle) in batch.lines().iter().zip(batch.records.puzzles.rows()) {
            records.push((batch.name().to_owned(), line, puzzle.ok().map(Puzzle::to_board)));
        }
    }
    Ok(records)
}

/// The fuzzer aborts on any panic, even one of the Parquet decoder that the reader turns into an error.
fn spare_the_decoder() {
    let abort = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !is_decoding() {
            abort(panic);
        }
    }));
}

libfuzzer_sys::fuzz_target!(init: spare_the_decoder(), |bytes: &[u8]| {
    answer_in(&String::from_utf8_lossy(bytes), Some(&Grid::EMPTY), None);
    match (read(bytes, 8192), read(bytes, 1)) {
        (Ok(whole), Ok(piecemeal)) => {
            assert!(whole.is_sorted_by(|above, below| above.0 != below.0 || above.1 <= below.1) && whole == piecemeal)
        }
        (Err(message), _) | (_, Err(message)) => assert!(!message.contains(char::is_control)),
    }
});
