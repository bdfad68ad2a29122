//! What every format gives the reader.

use crate::dataset::error::Refusal;
use crate::dataset::records::batch::Batch;

/// The part of reading a batch that any thread can do. Jobs must be run in order, or at the same time.
pub(crate) type Job = Box<dyn FnOnce() -> Result<Batch, Refusal> + Send>;

/// An input whose layout is known, and which hands out a job for each batch.
pub(crate) trait Source: Send {
    /// Does the serial part of reading the next batch.
    fn next_job(&mut self) -> Result<Option<Job>, Refusal>;
}

/// A job with nothing left to do, for a batch that has been read already.
pub(crate) fn ready_job(batch: Batch) -> Job {
    Box::new(|| Ok(batch))
}

/// An input that had to be read whole, or an empty one.
impl Source for Option<Batch> {
    fn next_job(&mut self) -> Result<Option<Job>, Refusal> {
        Ok(self.take().map(ready_job))
    }
}
