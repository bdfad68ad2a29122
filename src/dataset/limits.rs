//! The sizes that bound what reading may cost.

/// The longest line or row. Anything longer is more likely a file without line breaks than a record.
pub(super) const MAX_LINE_BYTES: usize = 1 << 20;
/// The largest JSON or XML document. A document is held in memory whole.
pub(super) const MAX_DOCUMENT_BYTES: usize = 256 << 20;
/// The most items in one list or object. The largest document has room for no more grids than this, so a longer list or
/// object holds something else.
pub(super) const MAX_ITEMS: usize = MAX_DOCUMENT_BYTES / 81;
/// The most values that the rows of a document may be put together from. Each takes up to 28 bytes to keep track of.
pub(super) const MAX_VALUES: usize = 12 << 20;
/// The most columns that a document may have.
pub(super) const MAX_COLUMNS: usize = u16::MAX as usize;
/// Bounds the recursion over a JSON document.
pub(super) const MAX_DEPTH: usize = 32;
/// How much text a plan is made from: some thousands of plain rows.
pub(super) const HEAD_BYTES: usize = 256 << 10;
/// The head of an input whose rows may be long: room for a few rows at the line limit.
pub(super) const LONG_HEAD_BYTES: usize = 4 * MAX_LINE_BYTES;
/// How many rows are sampled to tell what each column holds.
pub(super) const SAMPLE_ROWS: usize = 1000;
/// Long rows take long to classify, so a sample ends after this much text, once it has [`FEWEST_SAMPLE_ROWS`].
const SAMPLE_BYTES: usize = 32 << 10;
const FEWEST_SAMPLE_ROWS: usize = 16;
/// Rows up to this length are quick to classify.
const SHORT_ROW_BYTES: usize = 1024;

/// Returns a function that is given the length of each row in turn, and says whether that row belongs to the sample.
pub(super) fn sampler(most_rows: usize) -> impl FnMut(usize) -> bool + Clone {
    let mut rows = 0;
    let mut bytes = 0;
    move |length| {
        rows += 1;
        bytes += if length > SHORT_ROW_BYTES { length } else { 0 };
        rows <= most_rows && (rows <= FEWEST_SAMPLE_ROWS || bytes <= SAMPLE_BYTES)
    }
}
