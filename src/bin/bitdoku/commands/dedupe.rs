use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use bitdoku::audit::{Classifier, Deduplicator, Fate, Sameness};
use bitdoku::dataset::{Batch, Format, ReadOptions, Reader, Setting, files_of};
use bitdoku::jobs::UnsupportedSize;
use bitdoku::{Column, Echo, Table};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, ValueEnum, value_parser};

use super::Finish;
use crate::args::one_of;
use crate::console::{Account, Console, grouped, shown, watched_solver};
use crate::input::{self, Inputs};
use crate::keep;
use crate::output::{Destination, Output, OutputArg};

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
    /// The format of records that have no other columns to lose [default: as the output is named, or the input's]
    #[arg(short, long, value_parser = one_of::<Format>(&["line", "csv", "tsv", "jsonl", "grid"]))]
    format: Option<Format>,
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

/// The overlaps with the training sets.
#[derive(Default)]
struct Leaks {
    /// The files of the training sets, by their numbers.
    train_files: Vec<String>,
    /// Whether more than two files are compared, so that lines alone would not say which are meant.
    names_files: bool,
    exact: u64,
    disguised: u64,
}

impl Dedupe {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let training = &self.against.paths;
        self.refuse_lost_input()?;
        let sources = self.inputs.sources()?.and(training.iter().map(PathBuf::as_path));
        let overlaps = self.overlaps.as_deref().map(Destination::Results);
        let (mut output, [mut overlaps]) =
            Output::open_together(Destination::KeptRows(self.output.path()), [overlaps], &sources)?;
        let mut options = self.inputs.read.options_for(&self.classifier().needs());
        keep::prepare(&output, self.format, &mut options);
        let mut deduplicator = Deduplicator::with(self.classifier());
        let mut leaks = Leaks { names_files: sources.puzzles.len() > 1, ..Leaks::default() };
        for path in training {
            let excluded = self.exclude(&mut deduplicator, path, &mut leaks, console);
            excluded.map_err(|error| anyhow!(input::with_flags(&error, &[(Setting::Column, "--against-column")])))?;
        }
        for path in self.inputs.paths()? {
            let reader = self.open(path, &options, self.output.is_stdout(), console)?;
            console.watch_for_labels(&reader);
            leaks.names_files |= reader.plan().files.len() > 1 || leaks.train_files.len() > 1;
            let encoder = keep::begin(&mut output, self.format, &reader, &sources, console)?;
            let columns = leaks.table(&Batch::default(), &[]);
            let leak_encoder =
                overlaps.as_mut().map(|file| file.begin(None, Format::Csv, &columns, None)).transpose()?;
            let work = |batch: Batch| (deduplicator.sift(&batch.records), batch);
            reader.process(work, |(sifted, batch)| {
                let (fates, mut tally) = deduplicator.admit(sifted);
                let table = leaks.table(&batch, &fates);
                if let Some((file, encoder)) = overlaps.as_mut().zip(leak_encoder.as_ref()) {
                    file.put(encoder.encode(&table, &batch)?)?;
                }
                table.tally.messages.into_iter().for_each(|(row, message)| tally.remark(row, message));
                console.absorb(Account::new(&batch, tally));
                output.put(encoder.encode_records(
                    &batch,
                    (0..fates.len() as u32).filter(|&row| fates[row as usize].is_kept()).collect(),
                )?)
            })?;
        }
        Output::finish_together([overlaps, Some(output)])?;
        console.settle();
        if !training.is_empty() {
            let name = |path: &PathBuf| if path == "-" { "stdin".to_owned() } else { shown(path) };
            let train = Vec::from_iter(training.iter().map(name)).join(", ");
            console.note(format_args!(
                "overlaps with {train}: {} exact, {} disguised",
                grouped(leaks.exact),
                grouped(leaks.disguised)
            ));
        }
        Ok(console.conclude())
    }

    fn refuse_lost_input(&self) -> Result<()> {
        ensure!(
            self.inputs.are_named() || !self.against.has_run_of_names,
            "--against takes every name that follows it, which leaves no input; put the input first, or - for a pipe: \
bitdoku dedupe TEST --against TRAIN..."
        );
        for train in self.against.paths.iter().filter(|&train| train != "-" && !input::is_typed(train)) {
            files_of(train).with_context(|| shown(train))?;
        }
        Ok(())
    }

    fn classifier(&self) -> Classifier {
        let sameness = if self.exact { Sameness::Exact } else { Sameness::Symmetry };
        Classifier { sameness, by_solution: self.by == By::Solution, solver: watched_solver() }
    }

    fn open(&self, path: &Path, options: &ReadOptions, writes_stdout: bool, console: &mut Console) -> Result<Reader> {
        let reader = input::open_for(&self.classifier().needs(), path, options, writes_stdout, console);
        reader.map_err(|error| if error.is::<UnsupportedSize>() { anyhow!("{error:#}; add --exact") } else { error })
    }

    /// Reads a training set.
    fn exclude(
        &self,
        deduplicator: &mut Deduplicator,
        path: &Path,
        leaks: &mut Leaks,
        console: &mut Console,
    ) -> Result<()> {
        let classifier = self.classifier();
        let mut options = self.inputs.read.options_for(&classifier.needs());
        if options.label_file.take().is_some() || self.by == By::Puzzle || self.against_column.is_some() {
            options.label_column = None;
        }
        options.column.clone_from(&self.against_column);
        let reader = self.open(path, &options, false, console)?;
        let name = reader.name().to_owned();
        let work = |batch: Batch| (classifier.classify(&batch.records), batch);
        reader.process(work, |(classes, batch)| {
            if leaks.train_files.last().is_none_or(|last| last != batch.name()) {
                leaks.train_files.push(batch.name().to_owned());
            }
            deduplicator.exclude(&classes, leaks.train_files.len() - 1, batch.lines().iter().copied());
            console.absorb(Account::new(&batch, classes.tally).aside());
            anyhow::Ok(())
        })?;
        console.settle();
        deduplicator.end_training_set().context(name)
    }
}

impl Leaks {
    /// Counts the overlaps of a batch, and gives a row and a message for each.
    fn table(&mut self, batch: &Batch, fates: &[Fate]) -> Table {
        let mut table = Table { echo: Echo::Line, ..Table::default() };
        let mut lines = Vec::new();
        let mut kinds = Vec::new();
        let mut train_files = Vec::new();
        for (row, fate) in fates.iter().enumerate() {
            let Fate::Overlap(overlap) = fate else { continue };
            let (kind, count) =
                if overlap.is_exact { ("exact", &mut self.exact) } else { ("disguised", &mut self.disguised) };
            *count += 1;
            let train_file = &self.train_files[overlap.file];
            table.tally.remark(row, format_args!("{kind} overlap with {train_file}:{}", overlap.line));
            table.source_rows.push(row as u32);
            lines.push(Some(overlap.line as i64));
            kinds.push(kind.to_owned());
            train_files.push(train_file.clone());
        }
        table = table.with("train_line", Column::Integers(lines)).with("kind", Column::of_texts(kinds));
        if self.names_files {
            table = table.with("file", Column::of_texts(vec![batch.name().to_owned(); train_files.len()]));
            table = table.with("train_file", Column::of_texts(train_files));
        }
        table
    }
}
