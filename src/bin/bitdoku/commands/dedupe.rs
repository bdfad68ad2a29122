use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use bitdoku::audit::{Deduplicator, Fate, Sameness};
use bitdoku::dataset::ReadOptions;
use bitdoku::unstable::{TrainingCensus, files_of, why_classless};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, ValueEnum, value_parser};

use super::Finish;
use crate::console::{Console, grouped, shown};
use crate::input::{self, Inputs, Needs};
use crate::keep::Keeper;
use crate::output::{Destination, Output, OutputArg};
use crate::render::csv_field;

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
    #[command(flatten)]
    against: Against,
    /// Write every overlap with TRAIN, as line,train_line,kind; among several files, also file,train_file
    #[arg(long, value_name = "FILE", requires = "against")]
    overlaps: Option<PathBuf>,
    /// The puzzle column of TRAIN [default: detected]
    #[arg(long, value_name = "NAME|NUMBER", requires = "against", help_heading = "Input")]
    against_column: Option<String>,
    #[command(flatten)]
    output: OutputArg,
    #[command(flatten)]
    inputs: Inputs,
}

/// The training sets. It is parsed by hand, since it matters how many names follow each flag.
struct Against {
    paths: Vec<PathBuf>,
    has_run_of_names: bool,
}

impl Args for Against {
    fn augment_args(command: Command) -> Command {
        let help = "Also drop the puzzles that occur in any of these files or folders; name the input before it";
        let flag = Arg::new("against").long("against").value_name("TRAIN").help(help);
        command.arg(flag.num_args(1..).action(ArgAction::Append).value_parser(value_parser!(PathBuf)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Against::augment_args(command)
    }
}

impl FromArgMatches for Against {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Against, clap::Error> {
        let runs = || matches.get_occurrences::<PathBuf>("against").into_iter().flatten();
        Ok(Against { paths: runs().flatten().cloned().collect(), has_run_of_names: runs().any(|run| run.len() > 1) })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Against::from_arg_matches(matches).map(|against| *self = against)
    }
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
        let training = &self.against.paths;
        ensure!(
            self.inputs.are_named() || !self.against.has_run_of_names,
            "--against takes every name that follows it, which leaves no input; put the input first, or - for a pipe: \
             bitdoku dedupe TEST --against TRAIN..."
        );
        for train in training.iter().filter(|&train| train != "-" && !input::is_typed(train)) {
            files_of(train).with_context(|| shown(train))?;
        }
        let sources = self.inputs.sources()?.and(training.iter().map(PathBuf::as_path));
        let mut has_several_files = sources.puzzles.len() > 1;
        let overlaps = self.overlaps.as_deref().map(Destination::Report);
        let (output, [mut overlaps]) =
            Output::open_together(Destination::KeptRows(self.output.path()), [overlaps], &sources)?;
        let mut options = self.options();
        let mut keeper = Keeper::new(output, &mut options);
        let sameness = if self.exact { Sameness::Exact } else { Sameness::Symmetry };
        let mut deduplicator = match self.by {
            By::Puzzle => Deduplicator::new(sameness),
            By::Solution => Deduplicator::by_solution(sameness),
        };
        let mut invalid_in_train = 0;
        for path in training {
            let (files, invalid) = self.exclude(&mut deduplicator, path, console)?;
            has_several_files |= files > 1 || training.len() > 1;
            invalid_in_train += invalid;
        }

        let mut counts = Counts::default();
        for (index, path) in self.inputs.paths()?.into_iter().enumerate() {
            let reader = input::open(path, &options, console)?;
            self.needs().check(&reader)?;
            console.watch_for_labels(&reader);
            has_several_files |= reader.plan().files.len() > 1;
            if let Some(file) = overlaps.as_mut().filter(|_| index == 0) {
                file.write(if has_several_files {
                    "line,train_line,kind,file,train_file\n"
                } else {
                    "line,train_line,kind\n"
                })?;
            }
            keeper.begin(&reader, &sources, console)?;
            console.track(input::size(path), self.output.is_stdout());
            deduplicator.dedupe_with_sources(reader, |batch, fates, trains| {
                console.advance(batch.progress(), fates.len());
                let mut rows = String::new();
                for ((record, &fate), train) in batch.records().zip(fates).zip(trains) {
                    if let Some((kind, line)) = counts.add(fate) {
                        let train = train.unwrap_or_default();
                        console.complain(batch.name(), record.line, format_args!("{kind} overlap with {train}:{line}"));
                        rows += &format!("{},{line},{kind}", record.line);
                        rows.extend(
                            has_several_files.then(|| format!(",{},{}", csv_field(batch.name()), csv_field(train))),
                        );
                        rows.push('\n');
                    } else if fate == Fate::Invalid {
                        console.complain(batch.name(), record.line, why_classless(record));
                    }
                }
                overlaps.as_mut().map(|file| file.write(rows)).transpose()?;
                keeper.keep(batch, (0..fates.len()).filter(|&index| fates[index].is_kept()))
            })?;
        }
        Output::finish_together([overlaps, Some(keeper.into_output())])?;
        console.settle();
        if !training.is_empty() {
            let name = |path: &PathBuf| if path == "-" { "stdin".to_owned() } else { shown(path) };
            let train = training.iter().map(name).collect::<Vec<_>>().join(", ");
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

    fn needs(&self) -> Needs {
        if self.exact { Needs::AnySize } else { Needs::CanonicalForm("dedupe") }
    }

    fn options(&self) -> ReadOptions {
        if self.by == By::Solution { self.inputs.read.with_labels() } else { self.inputs.read.options() }
    }

    /// Reads a training set, and returns how many files it has, and how many of its records are invalid.
    fn exclude(&self, deduplicator: &mut Deduplicator, path: &Path, console: &mut Console) -> Result<(usize, u64)> {
        let mut options = self.options();
        options.label_column.take_if(|_| options.label_file.is_some());
        options.label_file = None;
        options.column = self.against_column.clone();
        options.label_column.take_if(|_| self.by == By::Puzzle || self.against_column.is_some());
        let reader = input::open(path, &options, console)
            .map_err(|error| anyhow!(format!("{error:#}").replace("--column", "--against-column")))?;
        self.needs().check(&reader)?;
        let name = reader.name().to_owned();
        let mut census = TrainingCensus::default();
        let files = reader.plan().files.len();
        let mut count = 0;
        console.track(input::size(path), false);
        deduplicator.exclude(reader, |batch, invalid| {
            console.advance(batch.progress(), 0);
            census.add(batch.records());
            count += invalid.len() as u64;
            for record in invalid.iter().map(|&index| batch.record(index)) {
                console.complain(batch.name(), record.line, why_classless(record));
            }
        })?;
        console.settle();
        census.vet(deduplicator).context(name)?;
        Ok((files, count))
    }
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
