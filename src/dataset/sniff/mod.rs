//! Deciding how an input is laid out, once, from its head.

mod layout;
mod live;

use std::time::Duration;

pub(super) use layout::{Keepable, Sniffed};
use layout::{head_length, text_layout};

use super::error::Refusal;
use super::foreign::explain;
use super::input::{Bytes, Input};
use super::limits::HEAD_BYTES;
use super::npy::Npy;
use super::options::ReadOptions;
use super::parquet::Parquet;
use super::plan::Plan;

/// How long a pipe may take over the head before a plan is made from what has come.
const HEAD_PATIENCE: Duration = Duration::from_millis(200);

pub(super) fn sniff(bytes: Bytes, options: &ReadOptions) -> Result<Sniffed, Refusal> {
    let sniffed = if options.line_buffered {
        live::line_by_line(bytes, options)
    } else {
        let input = Input::open(if options.waits { bytes.waited_for() } else { bytes })?;
        let compression = input.compression;
        let mut sniffed = sniff_input(input, options)?;
        sniffed.plan.compression = compression;
        sniffed
    };
    match options.column_flag() {
        Some(flag) if sniffed.plan.columns.is_empty() && sniffed.plan.format != "empty" => {
            Err(Refusal::NoColumns { flag, format: sniffed.plan.format })
        }
        _ => Ok(sniffed),
    }
}

fn sniff_input(mut input: Input, options: &ReadOptions) -> Result<Sniffed, Refusal> {
    let mut tried = 0;
    loop {
        input.fill_within(HEAD_BYTES + 1, HEAD_PATIENCE)?;
        input.fill_within(head_length(&input.buffer) + 1, HEAD_PATIENCE)?;
        if input.buffer.starts_with(b"PAR1") || input.buffer.starts_with(b"\x93NUMPY") {
            return sniff_binary(input, options);
        }
        if input.ended || input.buffer.len() > head_length(&input.buffer) {
            let suspicion = explain(&input.buffer);
            let sniffed =
                text_layout(&input.buffer, input.ended, options).and_then(|layout| layout.open(input, options));
            return match (sniffed, suspicion) {
                (Err(Refusal::NoPuzzle), Some(suspicion)) => Err(suspicion),
                (sniffed, suspicion) => Ok(Sniffed { suspicion, ..sniffed? }),
            };
        }
        // A pipe has stalled. If what has come shows a puzzle, its results need not wait.
        if std::mem::replace(&mut tried, input.buffer.len()) < tried
            && let Some(layout) = live::provisional_layout(&input.buffer, options)
        {
            return live::open_provisional(layout, input, options);
        }
    }
}

fn sniff_binary(input: Input, options: &ReadOptions) -> Result<Sniffed, Refusal> {
    if !input.buffer.starts_with(b"PAR1") {
        return Ok(Sniffed::new(Plan::of("npy"), Npy::open(input, options)?));
    }
    Ok(match Parquet::open(input.into_stored()?, options)? {
        Some(parquet) => {
            let sniffed = Sniffed::with_columns(parquet.roles(), "parquet");
            let keepable = parquet.whole().map_or(Keepable::Nothing, Keepable::Parquet);
            Sniffed { source: Box::new(parquet), keepable, ..sniffed }
        }
        None => Sniffed::empty(),
    })
}
