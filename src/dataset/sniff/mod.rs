//! Deciding how an input is laid out, once, from its head.

mod layout;
mod live;
mod size;

use std::time::Duration;

pub(super) use layout::{Keepable, Sniffed};
use layout::{head_length, text_layout};
pub(super) use live::line_by_line;

use super::decision::{Decision, Format};
use super::error::Refusal;
use super::foreign::explain;
use super::input::Input;
use super::limits::HEAD_BYTES;
use super::npy::Npy;
use super::options::ReadOptions;
use super::parquet::{self, Parquet};
use super::text::boards::not_of_size;
use super::text::lines::whole_lines_length;

/// How long a pipe may take over the head before a plan is made from what has come.
const HEAD_WAIT: Duration = Duration::from_millis(200);

pub(super) fn sniff(input: Input, options: &ReadOptions) -> Result<Sniffed, Refusal> {
    let compression = input.compression;
    let mut sniffed = sniff_input(input, options)?;
    sniffed.decision.compression = compression;
    Ok(sniffed)
}

/// A flag that cannot apply is an error.
pub(super) fn refuse_idle_flags(sniffed: &Sniffed, options: &ReadOptions) -> Result<(), Refusal> {
    let Decision { format, columns, .. } = &sniffed.decision;
    let lacks_columns = columns.is_empty() && !sniffed.is_empty;
    match (options.column_flag(), &options.answer_tag) {
        (Some(flag), _) if lacks_columns => Err(Refusal::NoColumns { flag, format: format.name() }),
        (_, Some(_)) if lacks_columns || *format == Format::Npz => {
            Err(Refusal::NoFields { flag: "--answer-tag", format: format.name() })
        }
        _ => Ok(()),
    }
}

fn sniff_input(mut input: Input, options: &ReadOptions) -> Result<Sniffed, Refusal> {
    let mut tried = 0;
    loop {
        input.fill_within(HEAD_BYTES + 1, HEAD_WAIT)?;
        input.fill_within(head_length(&input.buffer) + 1, HEAD_WAIT)?;
        if input.buffer.starts_with(b"PAR1") || input.buffer.starts_with(b"\x93NUMPY") {
            return sniff_binary(input, options);
        }
        if input.ended || input.buffer.len() > head_length(&input.buffer) {
            let head = &input.buffer[..head_length(&input.buffer).min(input.buffer.len())];
            let options = &size::detect(head, options)?;
            let symbols = options.notation().symbols;
            let suspicion = explain(&input.buffer).filter(|_| symbols.is_none());
            let sniffed =
                text_layout(&input.buffer, input.ended, options).and_then(|layout| layout.open(input, options));
            return match (sniffed, suspicion) {
                (Err(Refusal::NoPuzzle), Some(suspicion)) => Err(suspicion),
                (Err(Refusal::NoPuzzle), None) => Err(symbols.map_or(Refusal::NoPuzzle, |symbols| {
                    Refusal::AllDamaged { fault: not_of_size(symbols), place: "the start of the input".to_owned() }
                })),
                (sniffed, suspicion) => Ok(Sniffed { suspicion, ..sniffed? }),
            };
        }
        // A pipe has stalled. If what has come shows a puzzle, its results need not wait.
        if std::mem::replace(&mut tried, input.buffer.len()) < tried
            && let Ok(options) = &size::detect(&input.buffer[..whole_lines_length(&input.buffer)], options)
            && let Some(layout) = live::provisional_layout(&input.buffer, options)
        {
            return live::open_provisional(layout, input, options);
        }
    }
}

fn sniff_binary(input: Input, options: &ReadOptions) -> Result<Sniffed, Refusal> {
    if !input.buffer.starts_with(b"PAR1") {
        let npy = Npy::open(input, options)?;
        return Ok(Sniffed::new(Decision { symbols: npy.symbols(), ..Decision::of(Format::Npy) }, npy));
    }
    let file = parquet::open(input.into_stored()?)?;
    let options =
        &if options.detects_size() { size::detect(&parquet::first_rows(&file)?, options)? } else { options.clone() };
    let whole = options.columns.then(|| parquet::whole(&file)).transpose()?;
    Ok(match Parquet::open(file, whole.clone(), options)? {
        Some(parquet) => {
            let sniffed = Sniffed::with_columns(parquet.roles(), Format::Parquet);
            let keepable = parquet.whole().map_or(Keepable::Nothing, Keepable::Parquet);
            Sniffed { source: Box::new(parquet), keepable, ..sniffed }
        }
        None => Sniffed { keepable: whole.map_or(Keepable::Nothing, Keepable::Parquet), ..Sniffed::empty() },
    })
}
