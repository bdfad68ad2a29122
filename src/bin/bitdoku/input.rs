//! The files that a command reads.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, ensure};
use bitdoku::dataset::{Layout, ReadOptions, Reader};
use clap::Args;

use crate::args::one_of;

#[derive(Args)]
pub struct ReadArgs {
    /// The puzzle column, where two could be
    #[arg(long, value_name = "NAME|NUMBER", help_heading = "Input")]
    column: Option<String>,
    /// How to read a file that fits two readings
    #[arg(long, value_parser = one_of(Layout::ALL, Layout::name), help_heading = "Input")]
    layout: Option<Layout>,
}

impl ReadArgs {
    pub fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.column.clone_from(&self.column);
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
    /// Puzzle files; none, or -, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    pub read: ReadArgs,
}

impl Inputs {
    /// Fails if any is missing, rather than after the work on those before it.
    pub fn paths(&self) -> anyhow::Result<Vec<&Path>> {
        for path in self.files.iter().filter(|&path| path != "-") {
            path.metadata().with_context(|| path.display().to_string())?;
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
    pub fn open(&self, options: &ReadOptions) -> anyhow::Result<Reader> {
        open(&self.file, options)
    }
}

pub fn open(path: &Path, options: &ReadOptions) -> anyhow::Result<Reader> {
    if path != "-" {
        return Ok(Reader::open(path, options)?);
    }
    static IS_TAKEN: AtomicBool = AtomicBool::new(false);
    ensure!(!IS_TAKEN.swap(true, Ordering::Relaxed), "only one of the inputs can be standard input");
    ensure!(!io::stdin().is_terminal(), "no input: name a puzzle file, or pipe puzzles in (--help has an example)");
    Ok(Reader::new("stdin", io::stdin(), options)?)
}

/// The size of a regular file.
pub fn size(path: &Path) -> Option<u64> {
    path.metadata().ok().filter(|file| path != "-" && file.is_file()).map(|file| file.len())
}
