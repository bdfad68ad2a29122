//! The files that a command reads.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, ensure};
use bitdoku::dataset::{Layout, ReadOptions, Reader};
use bitdoku::{Grid, GridError};
use clap::Args;

use crate::args::one_of;
use crate::console::{Console, shown};
use crate::identity::Identity;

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
}

impl ReadArgs {
    pub fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.column.clone_from(&self.column);
        options.label_column.clone_from(&self.label_column);
        options.layout = self.layout;
        options
    }

    pub fn with_labels(&self) -> ReadOptions {
        let mut options = self.options();
        options.labels = true;
        options
    }
}

#[derive(Args)]
pub struct Inputs {
    /// Puzzle files, or 81 cells; none, or -, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    pub read: ReadArgs,
}

impl Inputs {
    /// Fails if any is missing, rather than after the work on those before it.
    pub fn paths(&self) -> anyhow::Result<Vec<&Path>> {
        for (index, path) in self.files.iter().enumerate().filter(|&(_, path)| path != "-" && !is_typed(path)) {
            path.metadata().with_context(|| shown(path))?;
            let grows = index > 0 && Identity::of_file(path).is_some_and(|file| Some(file) == Identity::of_stdout());
            ensure!(!grows, "{}: the results of the files before it would be read as its puzzles", shown(path));
        }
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
    (is_mistyped || !is_name) && !argument.exists()
}

pub fn open(path: &Path, options: &ReadOptions, console: &mut Console) -> anyhow::Result<Reader> {
    let reader = if is_typed(path) {
        let mut options = options.clone();
        options.line_buffered = true;
        let cells: String = path.to_string_lossy().split_whitespace().collect();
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

/// The size of a regular file.
pub fn size(path: &Path) -> Option<u64> {
    path.metadata().ok().filter(|file| path != "-" && file.is_file()).map(|file| file.len())
}
