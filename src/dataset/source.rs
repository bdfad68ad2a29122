//! What every format gives the reader.

use super::batch::Batch;
use super::error::Refusal;

/// The part of reading a batch that any thread can do. Jobs must be run in order, or at the same time.
pub(super) type Job = Box<dyn FnOnce() -> Result<Batch, Refusal> + Send>;

/// An input and its layout.
pub(super) trait Source: Send {
    /// Does the serial part of reading the next batch.
    fn next_job(&mut self) -> Result<Option<Job>, Refusal>;
}

pub(super) fn done(batch: Batch) -> Job {
    Box::new(|| Ok(batch))
}

/// An input that had to be read whole, or an empty one.
impl Source for Option<Batch> {
    fn next_job(&mut self) -> Result<Option<Job>, Refusal> {
        Ok(self.take().map(done))
    }
}
