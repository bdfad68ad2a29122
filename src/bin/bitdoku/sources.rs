//! The one check that keeps an output from replacing a file that its run reads.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::console::shown;
use crate::input::includes;

/// The files that a run reads.
#[derive(Default)]
pub struct Sources<'a> {
    /// The inputs whose rows the command works on.
    pub puzzles: Vec<&'a Path>,
    /// All the rest, such as labels, predictions and training sets.
    pub others: Vec<&'a Path>,
}

impl<'a> Sources<'a> {
    pub fn and(mut self, others: impl IntoIterator<Item = &'a Path>) -> Sources<'a> {
        self.others.extend(others);
        self
    }

    pub fn is_replaced_by(&self, output: &Path) -> bool {
        self.puzzles.iter().any(|input| includes(input, output))
    }

    /// An output may take the place of one whole file of puzzles, if it `keeps_rows`, and of nothing else.
    pub fn refuse_loss(&self, output: &Path, keeps_rows: bool) -> Result<()> {
        let name = shown(output);
        for input in self.puzzles.iter().filter(|input| includes(input, output)) {
            ensure!(input.is_file() || *input == "-", "cannot write to {name}: it is a part of the input");
            ensure!(keeps_rows, "cannot write to {name}: it is an input, whose rows would be lost; name another file");
        }
        let is_read = self.others.iter().any(|input| includes(input, output));
        ensure!(!is_read, "cannot write to {name}: it is an input, which would be lost; name another file");
        Ok(())
    }
}
