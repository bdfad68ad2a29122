//! The sizes that bound what reading may cost.

/// The longest line or row. Anything longer is more likely a file without line breaks than a record.
pub(super) const MAX_LINE_BYTES: usize = 1 << 20;
/// A JSON document is held in memory.
pub(super) const MAX_DOCUMENT_BYTES: usize = 256 << 20;
/// Bounds the recursion over a JSON document.
pub(super) const MAX_DEPTH: usize = 32;
/// How much text a plan is made from: some thousands of plain rows.
pub(super) const HEAD_BYTES: usize = 256 << 10;
/// The head of an input whose rows may be long: room for a few rows at the line limit.
pub(super) const LONG_HEAD_BYTES: usize = 4 * MAX_LINE_BYTES;
/// The rows whose values tell what each column holds. Later rows are watched, so no result depends on this.
pub(super) const SAMPLE_ROWS: usize = 1000;
