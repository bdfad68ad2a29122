//! The files that a command reads.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, anyhow, ensure};
use bitdoku::dataset::{Layout, ReadOptions, Reader};
use bitdoku::sized::{Board, Size};
use bitdoku::unstable::{files_of, notation_of_words};
use bitdoku::{Grid, GridError, Pattern};
use clap::Args;

use crate::args::{SizeArgs, one_of};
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
    #[arg(long, value_parser = one_of(Layout::ALL, Layout::name), help_heading = "Input")]
    layout: Option<Layout>,
    /// The stored solutions, in a file of their own and in the same order
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    labels: Option<PathBuf>,
    /// Subtract this from every number of an array; 1 if each cell is stored plus one
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true, help_heading = "Input")]
    pub offset: i64,
    #[command(flatten)]
    size: SizeArgs,
}

impl ReadArgs {
    pub fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.column.clone_from(&self.column);
        options.label_column.clone_from(&self.label_column);
        options.layout = self.layout;
        options.label_file.clone_from(&self.labels);
        options.offset = self.offset;
        options.other_sizes = true;
        options.size = self.size.size;
        options.symbols = self.size.symbols;
        options
    }

    /// Some inputs of puzzles, and their labels.
    pub fn sources<'a>(&'a self, puzzles: Vec<&'a Path>) -> Sources<'a> {
        Sources { puzzles, others: Vec::from_iter(self.labels.as_deref()) }
    }

    pub fn with_labels(&self) -> ReadOptions {
        let mut options = self.options();
        options.labels = true;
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

    pub fn sources(&self) -> anyhow::Result<Sources<'_>> {
        Ok(self.read.sources(self.paths()?))
    }

    /// Fails if any is missing, rather than after the work on those before it.
    pub fn paths(&self) -> anyhow::Result<Vec<&Path>> {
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

#[derive(Args)]
pub struct Input {
    /// A puzzle file; none, or -, is standard input
    #[arg(default_value = "-", hide_default_value = true)]
    pub file: PathBuf,
    #[command(flatten)]
    pub read: ReadArgs,
}

impl Input {
    pub fn open(&self, options: &ReadOptions, console: &mut Console) -> anyhow::Result<Reader> {
        open(&self.file, options, console)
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

pub fn open(path: &Path, options: &ReadOptions, console: &mut Console) -> anyhow::Result<Reader> {
    SizeArgs { size: options.size, symbols: options.symbols }.symbols_or_usual()?;
    let reader = if is_typed(path) {
        let mut options = options.clone();
        options.line_buffered = true;
        let text = path.to_string_lossy();
        if options.symbols.is_none() {
            let doubt =
                |[one, other]: [_; 2]| anyhow!("the digits could be {one} or {other}; say which with --symbols");
            options.symbols = notation_of_words(&[&text], options.size).map_err(doubt)?;
        }
        // The puzzle must come to one line.
        let cells = match (options.symbols, text.parse::<Board>()) {
            (Some(symbols), _) if symbols.size() != Size::CLASSIC => text.replace(['\n', '\r'], " "),
            (_, Ok(board)) if board.candidates().is_some() => board.to_string(),
            _ => text.split_whitespace().collect(),
        };
        Reader::new("the puzzle", io::Cursor::new(cells), &options)?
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

/// The one 9x9 grid that an argument spells out, or that the file which it names holds.
pub fn only_grid(source: &Path, console: &mut Console) -> anyhow::Result<Grid> {
    let reader = open(source, &ReadOptions::default(), console)?;
    let name = reader.name().to_owned();
    let mut found = None;
    for batch in reader {
        for record in batch?.records() {
            let grid = record.puzzle.map_err(|fault| anyhow!("{name}:{}: {fault}", record.line))?;
            ensure!(found.replace(*grid).is_none(), "{name} has several puzzles, where one is needed");
        }
    }
    found.ok_or_else(|| anyhow!("{name}: there is no puzzle"))
}

/// The pattern that an argument spells out, or that the file which it names holds.
pub fn pattern(source: &Path) -> anyhow::Result<Pattern> {
    let Ok(file) = File::open(source) else {
        return source.to_string_lossy().parse().context("--pattern is neither a file nor 81 cells");
    };
    let mut text = String::new();
    let mut decoded = encoding_rs_io::DecodeReaderBytes::new(file).take(1 << 20);
    decoded.read_to_string(&mut text).with_context(|| shown(source))?;
    text.parse().with_context(|| shown(source))
}

/// What a command needs of the size of its puzzles.
#[derive(Clone, Copy, Default)]
pub enum Needs {
    #[default]
    AnySize,
    /// The command or flag of this name has only 9x9.
    Classic(&'static str),
    /// It compares puzzles up to symmetry.
    CanonicalForm(&'static str),
}

impl Needs {
    /// Refuses, by name, what the size of an input lacks.
    pub fn check(self, reader: &Reader) -> anyhow::Result<()> {
        let name = reader.name();
        let size = reader.size();
        match self {
            Needs::AnySize => {}
            Needs::Classic(what) => {
                ensure!(size == Size::CLASSIC, "{name}: the puzzles are {size}, and {what} takes only 9x9")
            }
            Needs::CanonicalForm(what) => ensure!(
                size.has_canonical_form(),
                "{name}: the puzzles are {size}, and {what} compares symmetries only at 4x4, 6x6 and 9x9; dedupe --exact takes any size"
            ),
        }
        Ok(())
    }
}

/// Two handles on a copy of an input that could be read only once, such as a pipe.
pub fn twice_if_piped(path: &Path) -> anyhow::Result<Option<(File, File)>> {
    let mut stream: Box<dyn io::Read> = match path.metadata() {
        _ if path == "-" => Box::new(io::stdin()),
        Ok(kind) if !kind.is_file() && !kind.is_dir() => Box::new(File::open(path).with_context(|| shown(path))?),
        _ => return Ok(None),
    };
    let mut copy = tempfile::NamedTempFile::new()?;
    io::copy(&mut stream, &mut copy).with_context(|| shown(path))?;
    Ok(Some((copy.reopen()?, copy.reopen()?)))
}

/// Reads such a copy, under the name of the original.
pub fn open_copy(path: &Path, copy: File, options: &ReadOptions, console: &mut Console) -> anyhow::Result<Reader> {
    let reader = Reader::new(&if path == "-" { "stdin".to_owned() } else { shown(path) }, copy, options)?;
    console.follow(&reader);
    Ok(reader)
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
