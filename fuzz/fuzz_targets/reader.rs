//! Any bytes give records in line order or a printable message, whatever the size of a batch.

#![no_main]

use std::io::Cursor;

use bitdoku::Grid;
use bitdoku::dataset::{ReadOptions, Reader, answer_in, is_decoding};

fn read(bytes: &[u8], batch_size: usize) -> Result<Vec<(String, u64, Option<Grid>)>, String> {
    let mut options = ReadOptions::default();
    options.labels = true;
    options.predictions = bytes.len().is_multiple_of(4);
    options.batch_size = Some(batch_size);
    options.columns = bytes.len().is_multiple_of(3);
    let mut records = Vec::new();
    for batch in Reader::new("in", Cursor::new(bytes.to_vec()), &options).map_err(|error| error.to_string())? {
        let batch = batch.map_err(|error| error.to_string())?;
        records
            .extend(batch.records().map(|record| (batch.name().to_owned(), record.line, record.puzzle.ok().copied())));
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
