use anyhow::Result;
use bitdoku::dataset::Batch;
use bitdoku::dataset::write::{Column, Format, Row, Value};
use bitdoku::{Grid, Neighborhood, Solver, Status};
use clap::{Args, value_parser};

use super::Finish;
use crate::args::one_of;
use crate::console::Console;
use crate::input::{self, Inputs, Needs};
use crate::output::{Destination, Output, OutputArg};
use crate::render::rough_time;
use crate::stream::Tally;

/// Few enough that the progress bar moves, and enough that the threads seldom wait for the last of them.
const BATCH_SIZE: usize = 256;
/// The seconds for one puzzle from which its cost is announced.
const WORTH_A_WARNING: f64 = 2.0;

/// List the unique puzzles that are N clues out and M clues in from each
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku neighbors puzzles.txt --remove 2 --add 1 -o near.csv")]
pub struct Neighbors {
    /// The clues to take out
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(..=81))]
    remove: u8,
    /// The clues to put in
    #[arg(long, value_name = "M", default_value_t = 1, value_parser = value_parser!(u8).range(..=81))]
    add: u8,
    /// The puzzle alone; line,puzzle; the same as JSON Lines; or nine rows [default: csv]
    #[arg(short, long, value_parser = one_of(Format::ALL, Format::name))]
    format: Option<Format>,
    #[command(flatten)]
    output: OutputArg,
    #[command(flatten)]
    inputs: Inputs,
}

impl Neighbors {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let neighborhood = Neighborhood::new(self.remove.into(), self.add.into());
        let mut output = Output::open(Destination::Results(self.output.path()), &self.inputs.sources()?)?;
        let encoder = output.begin::<Neighbor>(self.format.or(self.output.csv_unless_array()), None)?;
        let mut options = self.inputs.read.options();
        options.batch_size = Some(BATCH_SIZE);
        let mut total = Tally::default();
        let mut listed = 0;
        let mut announced = WORTH_A_WARNING;
        for path in self.inputs.paths()? {
            let reader = input::open(path, &options, console)?;
            Needs::Classic("neighbors").check(&reader)?;
            console.track(input::size(path), self.output.is_stdout());
            for batch in reader {
                let batch = batch?;
                total.absorb(statuses(&batch), batch.name(), console);
                self.announce_cost(neighborhood, &batch, &mut announced, console);
                neighborhood.stream(batch.puzzles(), |index, puzzles| {
                    let line = batch.record(index).line;
                    listed += puzzles.len() as u64;
                    console.show_listed(listed);
                    output.put(encoder.encode(puzzles.iter().map(|puzzle| Neighbor { line, puzzle }))?)
                })?;
                console.advance(batch.progress(), batch.puzzles().len());
            }
        }
        output.finish()?;
        console.summarise(total.counts().into_iter().chain([(listed, "neighbours listed")]));
        Ok(Finish::with_findings(total.of(&[Status::Invalid])))
    }

    /// Says what the slowest puzzle of a batch will take, if that is more than `threshold` seconds, which then rises.
    fn announce_cost(&self, neighborhood: Neighborhood, batch: &Batch, threshold: &mut f64, console: &Console) {
        let seconds = batch.puzzles().iter().map(|puzzle| neighborhood.rough_seconds(puzzle)).fold(0.0, f64::max);
        if seconds > *threshold {
            *threshold = 10.0 * seconds;
            let time = rough_time(seconds / rayon::current_num_threads() as f64);
            console.note(format_args!("{{-{}+{}}} will take roughly {time} for each puzzle", self.remove, self.add));
        }
    }
}

fn statuses(batch: &Batch) -> Tally {
    let mut tally = Tally::default();
    for (index, count) in Solver::new().count_all(batch.puzzles(), 2).into_iter().enumerate() {
        tally.add(count.status(), batch, index);
    }
    tally
}

struct Neighbor<'a> {
    line: u64,
    puzzle: &'a Grid,
}

impl Row for Neighbor<'_> {
    const COLUMNS: &'static [Column] = &[Column::LINE, Column::PUZZLE];

    fn value(&self, column: usize) -> Value<'_> {
        if column == 0 { Value::Integer(self.line) } else { self.result() }
    }

    fn grid(&self) -> Option<&Grid> {
        Some(self.puzzle)
    }
}
