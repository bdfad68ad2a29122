//! Options with which a caller overrides what the reader would detect.

use std::path::PathBuf;

use super::error::{ReadError, Setting};
use super::limits::SAMPLE_ROWS;
use crate::answer::Notation;
use crate::puzzle::{Size, Symbols};

/// How to read an input. The defaults suit any file that has one reading.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The name of the puzzle column, or its number from 1.
    pub column: Option<String>,
    /// The same for the labels.
    pub label_column: Option<String>,
    /// The same for the predictions.
    pub predictions_column: Option<String>,
    /// The same for a column whose values are wanted as [text](super::Batch::groups).
    pub group_column: Option<String>,
    /// Whether that column may be absent.
    pub group_is_optional: bool,
    /// Whether to read the solution that is stored beside each puzzle.
    pub labels: bool,
    /// A file that has the labels, in the same order. `label_column` is then a column of that file.
    pub label_file: Option<PathBuf>,
    /// Where the predictions are, if the puzzles are to be scored.
    pub predictions: Predictions,
    /// The name of the tag that a model's answer must lie inside.
    pub answer_tag: Option<String>,
    /// Subtracted from every number of an array or a list of cells.
    pub offset: i64,
    /// The same for the predictions, if theirs is another.
    pub predictions_offset: Option<i64>,
    /// The layout, if it is not to be detected.
    pub layout: Option<Layout>,
    /// The size, likewise.
    pub size: Option<Size>,
    /// The symbols, likewise.
    pub symbols: Option<Symbols>,
    /// Which rows a [`Writer`](super::Writer) is going to write back.
    pub keep: Keep,
    /// Whether to wait for a pipe that stalls, so that neither the plan nor the batches depend on timing.
    pub waits: bool,
    /// Whether every line is one record, to be handed on as soon as it ends. Nothing is detected or skipped.
    pub line_buffered: bool,
    /// About how many records a batch should hold. The default suits the `simd` engine.
    pub batch_size: Option<usize>,
    /// The symbols that are tried first, since an earlier shard had them.
    pub(super) likely_symbols: Option<Symbols>,
    /// Whether the input is only being tried, to see whether it has some size.
    pub(super) is_trial: bool,
}

/// Where the predictions for an input's puzzles are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Predictions {
    /// There are none.
    #[default]
    Nowhere,
    /// In a column beside the puzzles.
    Beside,
    /// In another input, which is to be [joined](super::Reader::join_predictions) to this one.
    Elsewhere,
    /// This is that other input. It need not have the puzzles.
    Alone,
}

/// The rows of an input that are to be written back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Keep {
    /// None.
    #[default]
    Nothing,
    /// Each once, with its grids unchanged.
    Every,
    /// Any, any number of times.
    Chosen,
}

/// A way to read text, for an input that fits more than one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Layout {
    /// `records`: a puzzle on each line or table row.
    Records,
    /// `grids`: each grid drawn as rows.
    Grids,
    /// `classroom`: nine lines, in which a space is a blank.
    Classroom,
    /// `json`: JSON or JSON Lines.
    Json,
}

impl ReadOptions {
    /// The symbols that `size` and `symbols` come to, if either is given.
    ///
    /// # Errors
    /// If they disagree.
    pub fn given_symbols(&self) -> Result<Option<Symbols>, ReadError> {
        let (Some(size), Some(symbols)) = (self.size, self.symbols) else {
            return Ok(self.symbols.or(self.size.map(Symbols::usual)));
        };
        let cause = || ReadError::new(format_args!("the size is {size}, but {} is that of", symbols.size()));
        symbols.for_size(size).map(Some).ok_or_else(|| cause().advising(Setting::Symbols, symbols))
    }

    pub(super) fn with_symbols(&self, symbols: Symbols) -> ReadOptions {
        ReadOptions { symbols: Some(symbols), size: Some(symbols.size()), ..self.clone() }
    }

    /// The options for a format whose chosen records may be written as just their grids, which must include the labels.
    pub(super) fn for_grids_alone(&self) -> ReadOptions {
        ReadOptions { labels: self.labels || self.keep == Keep::Chosen, ..self.clone() }
    }

    /// The options for a file that is read in step with this input, whose puzzles have some `symbols`.
    fn for_companion(&self, symbols: Symbols) -> ReadOptions {
        ReadOptions { offset: self.offset, waits: true, ..ReadOptions::default().with_symbols(symbols) }
    }

    pub(super) fn for_label_file(&self, symbols: Symbols) -> ReadOptions {
        ReadOptions {
            labels: self.label_column.is_none(),
            column: self.label_column.clone(),
            ..self.for_companion(symbols)
        }
    }

    pub(super) fn for_predictions(&self, symbols: Symbols) -> ReadOptions {
        ReadOptions {
            predictions: Predictions::Alone,
            predictions_offset: self.predictions_offset,
            answer_tag: self.answer_tag.clone(),
            ..self.for_companion(symbols)
        }
    }

    /// The first setting that names a column, if any does.
    pub(super) fn column_setting(&self) -> Option<Setting> {
        let settings = [
            (&self.predictions_column, Setting::PredictionsColumn),
            (&self.label_column, Setting::LabelColumn),
            (&self.column, Setting::Column),
        ];
        settings.into_iter().find(|(name, _)| name.is_some()).map(|(_, setting)| setting)
    }

    pub(super) fn has_predictions(&self) -> bool {
        matches!(self.predictions, Predictions::Beside | Predictions::Alone)
    }

    pub(super) fn notation(&self) -> Notation {
        Notation::new(self.given_symbols().ok().flatten().unwrap_or_default(), self.offset)
    }

    pub(super) fn sample_rows(&self) -> usize {
        if self.is_trial { 64 } else { SAMPLE_ROWS }
    }

    pub(super) fn records_per_batch(&self) -> usize {
        // Large boards take long, and results and progress should keep coming.
        let is_large = self.symbols.is_some_and(|symbols| symbols.size().side() > 9);
        self.batch_size.unwrap_or(8192).clamp(1, if is_large { 512 } else { 1 << 20 })
    }
}
