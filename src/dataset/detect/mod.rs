//! Deciding how an input is read, once, from its head.
//!
//! ```text
//! foreign   refuses files of other kinds, and says what they are
//! text      asks each format of text whether the head is its own
//! size      opens the head at each size, and sees which gives puzzles
//! opening   tests the result on the first records, before anything is written
//! live      reads a pipe that cannot wait for all that
//! ```

mod foreign;
mod live;
mod opening;
pub(super) mod size;
mod text;

use std::sync::Arc;
use std::time::Duration;

pub(super) use live::line_by_line;
pub(super) use opening::{FirstRecords, judge};
use text::{Head, head_length};

use super::error::{ReadError, Setting};
use super::formats::json::{self, Document, JsonKind};
use super::formats::{Opened, npy, xml};
use super::limits::HEAD_BYTES;
use super::options::{Layout, ReadOptions};
use super::source::Input;

/// How long to wait for a pipe to fill the head. After that, it may be read as a plain list.
const HEAD_WAIT: Duration = Duration::from_millis(200);

/// Reads the head of an input, and opens it in its format.
pub(super) fn open(mut input: Input, options: &ReadOptions) -> Result<Opened, ReadError> {
    let compression = input.compression;
    let mut tried_length = 0;
    let mut opened = loop {
        input.fill_within(HEAD_BYTES + 1, HEAD_WAIT)?;
        input.fill_within(head_length(&input.buffer) + 1, HEAD_WAIT)?;
        if input.buffer.starts_with(b"PAR1") {
            break open_parquet(input, options)?;
        }
        if npy::probe(&input.buffer) {
            break npy::open(input, options)?;
        }
        if input.ended || input.buffer.len() > head_length(&input.buffer) {
            break open_text(input, options)?;
        }
        let has_grown = std::mem::replace(&mut tried_length, input.buffer.len()) < input.buffer.len();
        if has_grown && let Some(options) = live::probe_plain_list(&input.buffer, options) {
            break live::open_plain_list(input, &options)?;
        }
    };
    opened.plan.compression = compression;
    Ok(opened)
}

/// Opens something that can be opened again and again, once its size is settled.
fn open_at_its_size(options: &ReadOptions, open: size::Opener) -> Result<Opened, ReadError> {
    let symbols = size::settle(options, &[open])?;
    open(&options.with_symbols(symbols).for_grids_alone())
}

#[cfg(feature = "parquet")]
fn open_parquet(input: Input, options: &ReadOptions) -> Result<Opened, ReadError> {
    use super::formats::parquet;

    let file = parquet::ParquetInput::new(input.into_stored()?)?;
    open_at_its_size(options, &|options| parquet::open(&file, options))
}

#[cfg(not(feature = "parquet"))]
fn open_parquet(_: Input, _: &ReadOptions) -> Result<Opened, ReadError> {
    Err(ReadError::new(super::formats::NO_PARQUET))
}

fn open_text(input: Input, options: &ReadOptions) -> Result<Opened, ReadError> {
    let head = Head::of(&input.buffer, input.ended);
    foreign::refuse_other_files(head.start)?;
    if head.is_blank() && options.layout != Some(Layout::Classroom) {
        return Ok(Opened::empty());
    }
    if options.layout.is_none() && xml::probe(head.start, options.has_predictions()) {
        let document: Arc<[u8]> = input.into_document()?.into();
        return open_at_its_size(options, &|options| xml::open(&document, options));
    }
    let probe_json = || json::probe(if head.text.is_empty() { head.start } else { head.text }, head.is_whole, options);
    let json = match options.layout {
        None => probe_json(),
        Some(Layout::Json) => probe_json().or(Some(JsonKind::Document)),
        Some(_) => None,
    };
    if json == Some(JsonKind::Document) {
        let document = Document::new(input.into_document()?, options)?;
        return open_at_its_size(options, &|options| document.open(options));
    }
    let try_head = |head: Head, options: &ReadOptions| {
        text::probe(head, json.is_some(), options)?.open(Input::of_text(head.text.to_vec()), options)
    };
    let symbols =
        size::settle(options, &[&|options| try_head(head.shortened(), options), &|options| try_head(head, options)])?;
    let options = &options.with_symbols(symbols);
    text::probe(head, json.is_some(), options)?.open(input, options)
}

/// Refuses a setting that cannot apply to this input, such as the name of a column where there are none.
fn refuse_idle_settings(opened: &Opened, options: &ReadOptions) -> Result<(), ReadError> {
    let format = opened.plan.format;
    let lacks_columns = opened.plan.columns.is_empty();
    let lacks_text = lacks_columns || opened.predicts_numbers;
    let setting = match options.column_setting() {
        Some(setting) if lacks_columns => setting,
        _ if lacks_columns && options.group_column.is_some() && !options.group_is_optional => Setting::GroupColumn,
        _ if lacks_text && options.answer_tag.is_some() && options.has_predictions() => Setting::AnswerTag,
        _ => return Ok(()),
    };
    let lacking = if lacks_columns { "columns" } else { "text" };
    Err(ReadError::new(format_args!("this input is read as {format}, and has no {lacking} for")).advising(setting, ""))
}
