use std::path::{Path, PathBuf};

use anyhow::Result;
use bitdoku::audit::{Deduplicator, Fate, Sameness, intended_solutions};
use bitdoku::dataset::{ReadOptions, Record};
use clap::{Args, ValueEnum};

use super::Finish;
use crate::console::{Console, grouped};
use crate::input::{self, Inputs};
use crate::keep::Keeper;
use crate::output::{Output, OutputArg, refuse_inputs_as_reports};
use crate::stream::cause;

/// Keep the first record of each class of equivalent puzzles
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku dedupe test.csv --against train.csv --overlaps leaks.csv -o clean.csv")]
pub struct Dedupe {
    /// Drop only literal repeats, not symmetric ones
    #[arg(long)]
    exact: bool,
    /// What to compare: the clues, or the solution, which is the label if there is one
    #[arg(long, value_enum, default_value_t = By::Puzzle)]
    by: By,
    /// Also drop the puzzles that occur in this file
    #[arg(long, value_name = "TRAIN")]
    against: Option<PathBuf>,
    /// Write every overlap with TRAIN, as line,train_line,kind
    #[arg(long, value_name = "FILE", requires = "against")]
    overlaps: Option<PathBuf>,
    /// The puzzle column of TRAIN [default: as --column]
    #[arg(long, value_name = "NAME|NUMBER", requires = "against", help_heading = "Input")]
    against_column: Option<String>,
    #[command(flatten)]
    output: OutputArg,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum By {
    Puzzle,
    Solution,
}

#[derive(Default)]
struct Counts {
    kept: u64,
    repeated: u64,
    exact: u64,
    disguised: u64,
    invalid: u64,
}

impl Dedupe {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let inputs: Vec<&Path> = self.inputs.paths()?.into_iter().chain(self.against.as_deref()).collect();
        refuse_inputs_as_reports(&inputs, &[self.overlaps.as_deref()])?;
        let (output, [mut overlaps]) = Output::open_together(self.output.path(), [self.overlaps.as_deref()])?;
        let mut options = self.options();
        let mut keeper = Keeper::new(output, &mut options);
        overlaps.as_mut().map(|file| file.write("line,train_line,kind\n")).transpose()?;
        let sameness = if self.exact { Sameness::Exact } else { Sameness::Symmetry };
        let mut deduplicator = match self.by {
            By::Puzzle => Deduplicator::new(sameness),
            By::Solution => Deduplicator::by_solution(sameness),
        };
        let train = self.against.as_deref().map(|path| self.exclude(&mut deduplicator, path, console)).transpose()?;
        let (train, invalid_in_train) = train.unwrap_or_default();

        let mut counts = Counts::default();
        for path in self.inputs.paths()? {
            let reader = input::open(path, &options, console)?;
            let name = reader.name().to_owned();
            keeper.begin(&reader, console)?;
            console.track(input::size(path), self.output.is_stdout());
            deduplicator.dedupe(reader, |batch, fates| {
                console.advance(batch.progress(), fates.len());
                let mut rows = String::new();
                for (record, &fate) in batch.records().zip(fates) {
                    if let Some((kind, line)) = counts.add(fate) {
                        console.complain(&name, record.line, format_args!("{kind} overlap with {train}:{line}"));
                        rows += &format!("{},{line},{kind}\n", record.line);
                    } else if fate == Fate::Invalid {
                        console.complain(&name, record.line, why_classless(record));
                    }
                }
                overlaps.as_mut().map(|file| file.write(rows)).transpose()?;
                keeper.keep(batch, (0..fates.len()).filter(|&index| fates[index].is_kept()))
            })?;
        }
        Output::finish_together([overlaps, Some(keeper.into_output())])?;
        console.settle();
        if self.against.is_some() {
            console.note(format_args!(
                "overlaps with {train}: {} exact, {} disguised",
                grouped(counts.exact),
                grouped(counts.disguised)
            ));
        }
        let Counts { kept, repeated, exact, disguised, invalid } = counts;
        console.summarise([
            (kept, "distinct"),
            (repeated, "repeated"),
            (exact + disguised, "overlapping"),
            (invalid, "invalid"),
        ]);
        Ok(Finish::with_findings(invalid + invalid_in_train))
    }

    fn options(&self) -> ReadOptions {
        if self.by == By::Solution { self.inputs.read.with_labels() } else { self.inputs.read.options() }
    }

    /// Reads the training set, and returns its name and how many of its records are invalid.
    fn exclude(&self, deduplicator: &mut Deduplicator, path: &Path, console: &mut Console) -> Result<(String, u64)> {
        let mut options = self.options();
        options.column = self.against_column.clone().or(options.column);
        options.label_column.take_if(|_| self.by == By::Puzzle || self.against_column.is_some());
        let reader = input::open(path, &options, console)?;
        let (name, mut count) = (reader.name().to_owned(), 0);
        console.track(input::size(path), false);
        deduplicator.exclude(reader, |batch, invalid| {
            console.advance(batch.progress(), 0);
            count += invalid.len() as u64;
            for record in invalid.iter().map(|&index| batch.record(index)) {
                console.complain(&name, record.line, why_classless(record));
            }
        })?;
        console.settle();
        Ok((name, count))
    }
}

fn why_classless(record: Record) -> String {
    let lacks_solution = || intended_solutions(&[record]).pop()?.err().map(|finding| finding.to_string());
    cause(&record).or_else(lacks_solution).unwrap_or_default()
}

impl Counts {
    /// Counts a fate. If it is an overlap, returns its kind and its line in the training set.
    fn add(&mut self, fate: Fate) -> Option<(&'static str, u64)> {
        let (count, overlap) = match fate {
            Fate::First => (&mut self.kept, None),
            Fate::Repeat => (&mut self.repeated, None),
            Fate::ExactOverlap(line) => (&mut self.exact, Some(("exact", line))),
            Fate::DisguisedOverlap(line) => (&mut self.disguised, Some(("disguised", line))),
            _ => (&mut self.invalid, None),
        };
        *count += 1;
        overlap
    }
}
