//! Deciding how an input is laid out, once, from its head.

mod layout;
mod live;
#[cfg(feature = "parquet")]
mod parquet;
mod size;
mod sniffed;

use std::time::Duration;

use layout::{head_length, text_layout};
pub(crate) use live::line_by_line;
pub(crate) use sniffed::{Keepable, Sniffed};

use crate::dataset::bytes::Input;
use crate::dataset::error::Refusal;
use crate::dataset::limits::HEAD_BYTES;
use crate::dataset::options::ReadOptions;
use crate::dataset::plan::decision::{Decision, Format};
use crate::dataset::plan::foreign::explain;
use crate::dataset::records::npy::Npy;
use crate::dataset::records::text::boards::not_of_size;
use crate::dataset::records::text::lines::whole_lines_length;

/// How long a pipe may take over the head before a plan is made from what has come.
const HEAD_WAIT: Duration = Duration::from_millis(200);

pub(crate) fn sniff(input: Input, options: &ReadOptions) -> Result<Sniffed, Refusal> {
    let compression = input.compression;
    let mut sniffed = sniff_input(input, options)?;
    sniffed.decision.compression = compression;
    Ok(sniffed)
}

/// A flag that cannot apply is an error.
pub(crate) fn refuse_idle_flags(sniffed: &Sniffed, options: &ReadOptions) -> Result<(), Refusal> {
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
        if input.buffer.starts_with(b"PAR1") {
            #[cfg(feature = "parquet")]
            return parquet::sniff(input, options);
            #[cfg(not(feature = "parquet"))]
            return Err(Refusal::Foreign(crate::dataset::records::parquet::LEFT_OUT));
        }
        if input.buffer.starts_with(b"\x93NUMPY") {
            let npy = Npy::open(input, options)?;
            return Ok(Sniffed::new(Decision { symbols: npy.symbols(), ..Decision::of(Format::Npy) }, npy));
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
