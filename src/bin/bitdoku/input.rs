//! The files that a command reads.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, anyhow, ensure};
use bitdoku::audit::Measure;
use bitdoku::dataset::{Layout, ReadError, ReadOptions, Reader, Role, Setting, files_of};
use bitdoku::jobs::Needs;
use bitdoku::{Board, Grid, GridError, Pattern};
use clap::Args;

use crate::args::{SizeArgs, choice};
use crate::console::{Console, shown};
use crate::identity::Identity;
use crate::sources::Sources;

#[derive(Args)]
pub struct ReadArgs {
    /// The puzzle column, where two could be
    #[arg(long, value_name = "NAME|NUMBER", help_heading = "Input")]
    column: Option<String>,
    /// The column of the stored solutions
    #[arg(long, value_name = "NAME|NUMBER", help_heading = "Input")]
    label_column: Option<String>,
    /// How to read a file that fits two readings
    #[arg(long, value_parser = choice::<Layout>(), help_heading = "Input")]
    layout: Option<Layout>,
    /// The stored solutions, in a file of their own and in the same order
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    labels: Option<PathBuf>,
    /// Subtract this from every number of an array; 1 if each cell is stored plus one
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true, help_heading = "Input")]
    offset: i64,
    #[command(flatten)]
    size: SizeArgs,
}

impl ReadArgs {
    pub fn options(&self) -> ReadOptions {
        let mut options = self.size.options();
        options.column.clone_from(&self.column);
        options.label_column.clone_from(&self.label_column);
        options.layout = self.layout;
        options.label_file.clone_from(&self.labels);
        options.offset = self.offset;
        options
    }

    /// Some inputs of puzzles, and their labels.
    pub fn sources<'a>(&'a self, puzzles: Vec<&'a Path>) -> Sources<'a> {
        Sources { puzzles, others: Vec::from_iter(self.labels.as_deref()) }
    }

    /// The options for a job that has some `needs`.
    pub fn options_for(&self, needs: &Needs) -> ReadOptions {
        let mut options = self.options();
        options.labels = needs.labels;
        options.batch_size = Some(needs.batch_size);
        options
    }
}

#[derive(Args)]
pub struct Inputs {
    /// Puzzle files, folders or zips of them, or 81 cells; none, or -, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    pub read: ReadArgs,
}

impl Inputs {
    pub fn are_named(&self) -> bool {
        !self.files.is_empty()
    }

    pub fn sources(&self) -> Result<Sources<'_>> {
        Ok(self.read.sources(self.paths()?))
    }

    /// Fails if any is missing, rather than after the work on those before it.
    pub fn paths(&self) -> Result<Vec<&Path>> {
        for (index, path) in self.files.iter().enumerate().filter(|&(_, path)| path != "-" && !is_typed(path)) {
            for (shard, file) in files_of(path).with_context(|| shown(path))?.iter().enumerate() {
                let is_output = Identity::of_file(file).is_some_and(|file| Some(file) == Identity::of_stdout());
                let grows = is_output && index + shard > 0;
                ensure!(!grows, "{}: the results of the files before it would be read as its puzzles", shown(file));
            }
        }
        ensure!(!is_split_puzzle(&self.files), "the puzzle is split among several arguments; put it in quotes");
        ensure!(
            self.read.labels.is_none() || self.files.len() <= 1,
            "--labels goes with one input; for several files, name their folder or a quoted pattern"
        );
        Ok(if self.files.is_empty() { vec![Path::new("-")] } else { self.files.iter().map(PathBuf::as_path).collect() })
    }
}

/// Whether an argument is a puzzle, perhaps mistyped, rather than the name of a file.
pub fn is_typed(argument: &Path) -> bool {
    let text = argument.to_string_lossy();
    let is_mistyped = text.len() >= 81 && text.chars().filter(|character| character.is_alphabetic()).count() < 4;
    let is_name = matches!(text.parse::<Grid>(), Err(GridError::Character(_) | GridError::Length(..9)));
    (is_mistyped || !is_name || text.parse::<Board>().is_ok()) && files_of(argument).is_err()
}

/// Whether the arguments are the pieces of one puzzle, which was typed with spaces and without quotes.
fn is_split_puzzle(arguments: &[PathBuf]) -> bool {
    let joined: String = arguments.iter().map(|argument| argument.to_string_lossy()).collect();
    arguments.len() > 1 && joined.parse::<Grid>().is_ok() && arguments.iter().all(|argument| is_typed(argument))
}

pub fn open(path: &Path, options: &ReadOptions, console: &mut Console) -> Result<Reader> {
    let reader = if is_typed(path) {
        Reader::of_text("the puzzle", &path.to_string_lossy(), options)?
    } else if path == "-" {
        static IS_TAKEN: AtomicBool = AtomicBool::new(false);
        ensure!(!IS_TAKEN.swap(true, Ordering::Relaxed), "only one of the inputs can be standard input");
        let is_expected = options.line_buffered || !io::stdin().is_terminal();
        ensure!(is_expected, "no input: name a puzzle file, or pipe puzzles in (--help has an example)");
        Reader::stdin(options)?
    } else {
        Reader::open(path, options)?
    };
    console.follow(&reader);
    Ok(reader)
}

/// Opens an input for a job that has some `needs`, and starts its progress bar.
pub fn open_for(
    needs: &Needs,
    path: &Path,
    options: &ReadOptions,
    writes_stdout: bool,
    console: &mut Console,
) -> Result<Reader> {
    let reader = open(path, options, console)?;
    require(needs, &reader)?;
    console.track(size(path), writes_stdout);
    Ok(reader)
}

pub fn require(needs: &Needs, reader: &Reader) -> Result<()> {
    needs.check(reader.size()).with_context(|| reader.name().to_owned())
}

/// Asks for the groups that `name` gives, which is a column or a [`Measure`].
pub fn ask_for_groups(name: Option<&str>, options: &mut ReadOptions) {
    options.group_column = name.map(str::to_owned);
    options.group_is_optional = name.is_some_and(|name| name.parse::<Measure>().is_ok());
}

/// What must be measured for those groups, unless the input has them as a column.
pub fn measure_for(name: Option<&str>, reader: &Reader) -> Result<Option<Measure>> {
    let measure =
        name.and_then(|name| name.parse::<Measure>().ok()).filter(|_| reader.plan().column_of(Role::Group).is_none());
    if let Some(measure) = measure {
        require(&measure.needs(), reader)?;
    }
    Ok(measure)
}

/// The message of an error, with any advice as the flags to type. Some commands have `own_flags` for some settings.
pub fn with_flags(error: &anyhow::Error, own_flags: &[(Setting, &str)]) -> String {
    let spell = |setting: Setting, value: &str| {
        let usual = [(Setting::LabelFile, "--labels"), (Setting::GroupColumn, "--by")];
        match own_flags.iter().chain(&usual).find(|&&(other, _)| other == setting) {
            Some((_, flag)) => format!("{flag} {value}"),
            None if setting == Setting::PredictionsOffset => {
                format!("--predictions-offset {value}, which is --offset for the predictions alone")
            }
            None => format!("--{} {value}", setting.to_string().replace('_', "-")),
        }
    };
    let words = |cause: &(dyn std::error::Error + 'static)| {
        cause.downcast_ref::<ReadError>().map_or(cause.to_string(), |error| error.worded(spell))
    };
    Vec::from_iter(error.chain().map(words)).join(": ")
}

/// The one 9x9 grid that an argument spells out, or that the file which it names holds.
pub fn only_grid(source: &Path, console: &mut Console) -> Result<Grid> {
    let reader = open(source, &ReadOptions::default(), console)?;
    let name = reader.name().to_owned();
    let mut found = None;
    for batch in reader {
        let batch = batch?;
        for (line, puzzle) in batch.lines().iter().zip(batch.records.puzzles.rows()) {
            let grid = puzzle.map_err(|fault| anyhow!("{name}:{line}: {fault}"))?.grid();
            let grid = grid.ok_or_else(|| anyhow!("{name}:{line}: a 9x9 puzzle without candidates is needed"))?;
            ensure!(found.replace(grid).is_none(), "{name} has several puzzles, where one is needed");
        }
    }
    found.ok_or_else(|| anyhow!("{name}: there is no puzzle"))
}

/// The pattern that an argument spells out, or that the file which it names holds.
pub fn pattern(source: &Path) -> Result<Pattern> {
    let Ok(file) = File::open(source) else {
        return source.to_string_lossy().parse().context("--pattern is neither a file nor 81 cells");
    };
    let mut text = String::new();
    let mut decoded = encoding_rs_io::DecodeReaderBytes::new(file).take(1 << 20);
    decoded.read_to_string(&mut text).with_context(|| shown(source))?;
    text.parse().with_context(|| shown(source))
}

/// The size of a regular file.
pub fn size(path: &Path) -> Option<u64> {
    path.metadata().ok().filter(|file| path != "-" && file.is_file()).map(|file| file.len())
}

/// Whether an output would replace a file of an input. Each file is opened in turn, since a folder may have thousands.
pub fn includes(input: &Path, output: &Path) -> bool {
    let Some(output) = Identity::of_file(output).filter(|_| output != "-") else { return false };
    let files = if input == "-" { vec![input.to_owned()] } else { files_of(input).unwrap_or_default() };
    files.iter().any(|file| Identity::of_input(file).as_ref() == Some(&output))
}
