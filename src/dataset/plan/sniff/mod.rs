//! Deciding how an input is laid out, once, from its head.

mod layout;
mod live;
#[cfg(feature = "parquet")]
mod parquet;
pub(crate) mod size;
mod sniffed;

use std::time::Duration;

use layout::{head_length, text_layout};
pub(crate) use live::line_by_line;
pub(crate) use sniffed::{RowFormat, Sniffed};

use crate::dataset::bytes::Input;
use crate::dataset::error::Refusal;
use crate::dataset::limits::HEAD_BYTES;
use crate::dataset::options::ReadOptions;
use crate::dataset::plan::decision::{Decision, Format};
use crate::dataset::plan::foreign::{explain, start_of};
use crate::dataset::records::npy::Npy;
use crate::dataset::records::text::boards::not_of_size;
use crate::dataset::records::text::lines::whole_lines_length;

/// How long to wait for a pipe to fill the head. After that, a plan is tried on what has come.
const HEAD_WAIT: Duration = Duration::from_millis(200);

pub(crate) fn sniff(input: Input, options: &ReadOptions) -> Result<Sniffed, Refusal> {
    let compression = input.compression;
    let mut sniffed = sniff_input(input, options)?;
    sniffed.decision.compression = compression;
    Ok(sniffed)
}

/// Refuses a flag that cannot apply to this input, such as `--column` where there are no columns.
pub(crate) fn refuse_inapplicable_flags(sniffed: &Sniffed, options: &ReadOptions) -> Result<(), Refusal> {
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

/// Reads the head of an input, and opens it as Parquet, NumPy or text.
///
/// While a pipe stalls, this tries a provisional plan each time that more text has come.
fn sniff_input(mut input: Input, options: &ReadOptions) -> Result<Sniffed, Refusal> {
    let mut tried_length = 0;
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
            let start = if symbols.is_none() { start_of(head) } else { Vec::new() };
            let sniffed =
                text_layout(&input.buffer, input.ended, options).and_then(|layout| layout.open(input, options));
            return match (sniffed, symbols) {
                (Err(Refusal::NoPuzzle), None) => Err(explain(&start).unwrap_or(Refusal::NoPuzzle)),
                (Err(Refusal::NoPuzzle), Some(symbols)) => {
                    Err(Refusal::AllDamaged { fault: not_of_size(symbols), place: "the start of the input".to_owned() })
                }
                (sniffed, _) => Ok(Sniffed { start, ..sniffed? }),
            };
        }
        // A pipe has stalled. If what has come shows a puzzle, its results need not wait.
        let has_grown = tried_length < input.buffer.len();
        tried_length = input.buffer.len();
        if has_grown
            && let Ok(options) = &size::detect(&input.buffer[..whole_lines_length(&input.buffer)], options)
            && let Some(layout) = live::provisional_layout(&input.buffer, options)
        {
            return live::open_provisional(layout, input, options);
        }
    }
}
