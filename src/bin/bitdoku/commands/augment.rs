use std::io;
use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use bitdoku::audit::{Augmenter, Finding};
use bitdoku::dataset::write::{Chunk, Encoder, Pair};
use bitdoku::dataset::{Batch, ReadError};
use bitdoku::sized::Board;
use bitdoku::unstable::{Puzzle, augment_records};
use bitdoku::{Grid, pipeline};
use clap::{Args, value_parser};

use super::Finish;
use crate::args::FreshSeedArg;
use crate::console::{Console, watched_solver};
use crate::stream::{Files, Rows};

/// Rows of output in one job, however many copies each puzzle gets.
const ROWS_PER_JOB: u64 = 8192;

/// Write random symmetries of each puzzle and its solution, as puzzle,solution CSV
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku augment train.csv --copies 100 --seed 7 -o augmented.csv.zst")]
pub struct Augment {
    /// How many symmetries of each puzzle
    #[arg(short, long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..=1 << 32))]
    copies: u64,
    #[command(flatten)]
    seed: FreshSeedArg,
    #[command(flatten)]
    files: Files,
}

/// Some of the output rows of a batch, whose first record has the number `first` in the whole input.
struct Job {
    batch: Arc<Batch>,
    first: u64,
    rows: Range<u64>,
}

impl Augment {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let mut records = 0;
        let mut left_out = 0;
        let mut arbitrary = 0;
        let augmenter = Augmenter::new(self.seed.draw(console), self.copies);
        self.files.for_each::<Pair>(
            Rows::Derived,
            self.files.inputs.read.with_labels(),
            self.files.csv_if_possible(),
            console,
            |reader, encoder, output, console| {
                let work = if reader.size().side() == 9 { Augment::work::<Grid> } else { Augment::work::<Board> };
                pipeline(
                    reader.flat_map(|batch| self.jobs(batch, &mut records)),
                    |job| job.map(|job| (work(&self, &augmenter, &job, encoder), job)),
                    |done| {
                        let ((chunk, problems), Job { batch, rows, .. }) = done?;
                        for (line, finding) in problems {
                            if finding == Finding::Multiple {
                                console.complain(
                                    batch.name(),
                                    line,
                                    "multiple solutions and no label, so its label is only one of them",
                                );
                                arbitrary += 1;
                            } else {
                                console.complain(batch.name(), line, finding);
                                left_out += 1;
                            }
                        }
                        console.advance(batch.progress(), (rows.end / self.copies - rows.start / self.copies) as usize);
                        output.put(chunk?)
                    },
                )
            },
        )?;
        console.summarise([
            ((records - left_out) * self.copies, "rows written"),
            (left_out, "left out"),
            (arbitrary, "with an arbitrary label"),
        ]);
        Ok(Finish::with_findings(left_out + arbitrary))
    }

    fn jobs(
        &self,
        batch: Result<Batch, ReadError>,
        records: &mut u64,
    ) -> impl Iterator<Item = Result<Job, ReadError>> + use<> {
        let (batch, error) = batch.map_or_else(|error| (Batch::default(), Some(error)), |batch| (batch, None));
        let first = *records;
        let count = batch.puzzles().len() as u64;
        let batch = Arc::new(batch);
        let total = count * self.copies;
        *records += count;
        let job = move |start: u64| {
            Ok(Job { batch: Arc::clone(&batch), first, rows: start..total.min(start + ROWS_PER_JOB) })
        };
        // Even an empty batch is a job, so that drawing one never waits long for a stalled pipe.
        (0..total.max(1)).step_by(ROWS_PER_JOB as usize).map(job).chain(error.map(Err))
    }

    /// The job's rows, and the line and finding of each record that starts in it and is left out, or gets one
    /// of several solutions.
    fn work<P: Puzzle>(
        &self,
        augmenter: &Augmenter,
        job: &Job,
        encoder: &Encoder,
    ) -> (io::Result<Chunk>, Vec<(u64, Finding)>) {
        let indexes = augmenter.records_of(&job.rows);
        let records: Vec<_> = indexes.clone().map(|index| job.batch.record(index as usize)).collect();
        let rows_before = job.first * self.copies;
        let mut rows = Vec::with_capacity(ROWS_PER_JOB as usize);
        let mut problems = Vec::new();
        for row in augment_records::<P>(
            augmenter,
            &watched_solver(),
            &records,
            job.first + indexes.start,
            rows_before + job.rows.start..rows_before + job.rows.end,
        ) {
            if row.is_arbitrary && row.copy == 0 {
                problems.push((records[row.index].line, Finding::Multiple));
            }
            match row.solution {
                Ok(solution) => {
                    rows.push((indexes.start as usize + row.index, Pair::from([row.puzzle, Some(solution)])))
                }
                Err(finding) => problems.extend((row.copy == 0).then_some((records[row.index].line, finding))),
            }
        }
        (encoder.encode_for(&job.batch, rows), problems)
    }
}
