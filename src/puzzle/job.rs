//! What a command does to puzzles: records go in, and a table comes out.

use super::puzzles::Puzzles;
use super::records::Records;
use super::size::Size;
use super::status::Status;
use super::table::Table;

/// Work that gives a row for each record. Any thread may run it on any batch.
pub trait Job: Sync {
    /// What it asks of its input.
    fn needs(&self) -> Needs;

    /// The results of some records. Without any, the table still has its columns.
    fn run(&self, records: &Records) -> Table;
}

/// Work that gives any number of rows for each record, and hands them on as they come.
pub trait ListJob: Sync {
    /// What it asks of its input.
    fn needs(&self) -> Needs;

    /// A table with its columns, and no rows.
    fn columns(&self) -> Table;

    /// Gives `sink` the rows of some records, in order. `first` is the number of the first of them in its dataset.
    ///
    /// # Errors
    /// The first error from `sink`.
    fn list(&self, records: &Records, first: u64, sink: Sink) -> Result<Tally, Halt>;
}

/// Takes the next tables. Several come at once, so that threads can share the work on them.
pub type Sink<'a> = &'a mut (dyn FnMut(Vec<Table>) -> Result<(), Halt> + Send);

/// Whatever ends a run early.
pub type Halt = Box<dyn std::error::Error + Send + Sync>;

/// What a job asks of its input.
#[derive(Clone, Copy, Debug)]
pub struct Needs {
    /// What refusals call the job.
    pub name: &'static str,
    /// The sizes that it takes.
    pub sizes: Sizes,
    /// Whether it uses the labels.
    pub labels: bool,
    /// About how many records it wants at a time: enough to fill the lanes, and few enough that results keep coming.
    pub batch_size: usize,
}

/// The sizes that a job takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sizes {
    /// All.
    Any,
    /// Only 9x9.
    Classic,
    /// Those that [have a canonical form](Size::has_canonical_form).
    Canonical,
}

/// A job was given puzzles of a size that it lacks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the puzzles are {size}, and {job} {limit}")]
pub struct UnsupportedSize {
    size: Size,
    job: &'static str,
    limit: &'static str,
}

impl Needs {
    /// The needs of a quick job that takes some `sizes`, and no labels.
    pub const fn new(name: &'static str, sizes: Sizes) -> Needs {
        Needs { name, sizes, labels: false, batch_size: 8192 }
    }

    /// Refuses, by name, a size that the job lacks.
    ///
    /// # Errors
    /// If it lacks this one.
    pub fn check(&self, size: Size) -> Result<(), UnsupportedSize> {
        let limit = match self.sizes {
            Sizes::Classic if size != Size::CLASSIC => "takes only 9x9",
            Sizes::Canonical if !size.has_canonical_form() => "compares symmetries only at 4x4, 6x6 and 9x9",
            _ => return Ok(()),
        };
        Err(UnsupportedSize { size, job: self.name, limit })
    }
}

/// What some records came to.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// What the summary counts, such as the puzzles of each status.
    pub counts: Vec<(&'static str, u64)>,
    /// What is to be said about single records, by ascending row.
    pub messages: Vec<(usize, String)>,
    /// How many records were invalid, or did not get what was asked for.
    pub failures: u64,
}

impl Tally {
    /// Counts the `statuses` of some puzzles, and words the flaw of each invalid one. Those fail, as do the `failing`.
    pub fn of(puzzles: &Puzzles, statuses: &[Status], failing: &[Status]) -> Tally {
        let mut tally = Tally::default();
        for status in Status::ALL {
            let count = statuses.iter().map(|&other| u32::from(other == status)).sum::<u32>().into();
            tally.count(status.name(), count);
            if failing.contains(&status) {
                tally.failures += count;
            }
            if status == Status::Invalid && count > 0 {
                for row in (0..statuses.len()).filter(|&row| statuses[row] == status) {
                    tally.fail(row, puzzles.flaw(row).unwrap_or_default());
                }
            }
        }
        tally
    }

    /// Adds to one of the counts.
    pub fn count(&mut self, what: &'static str, more: u64) {
        match self.counts.iter_mut().find(|(name, _)| *name == what) {
            Some((_, count)) => *count += more,
            None => self.counts.push((what, more)),
        }
    }

    /// Notes something about a record.
    pub fn remark(&mut self, row: usize, message: impl ToString) {
        let place = self.messages.partition_point(|&(other, _)| other <= row);
        self.messages.insert(place, (row, message.to_string()));
    }

    /// Notes why a record failed.
    pub fn fail(&mut self, row: usize, cause: impl ToString) {
        self.failures += 1;
        self.remark(row, cause);
    }
}
