//! One puzzle of an input, for a command that shows just one.

use anyhow::{Result, bail};
use bitdoku::Puzzles;
use bitdoku::dataset::Reader;

use crate::console::Console;

pub struct Picked {
    /// What to call it: `FILE:LINE`, unless it was typed.
    pub place: String,
    /// A column with its one row.
    pub puzzles: Puzzles,
    pub is_one_of_several: bool,
}

impl Picked {
    /// The first record, at or after any `line`.
    pub fn from(mut reader: Reader, line: Option<u64>, is_typed: bool) -> Result<Picked> {
        let name = reader.name().to_owned();
        let mut records = 0;
        while let Some(batch) = reader.next().transpose()? {
            records += batch.len();
            let Some(row) = batch.lines().iter().position(|&own| is_typed || Some(own) >= line) else { continue };
            let place = if is_typed { name } else { format!("{}:{}", batch.name(), batch.lines()[row]) };
            let is_one_of_several = records > 1 || reader.take(2).flatten().any(|batch| !batch.is_empty());
            return Ok(Picked { place, puzzles: batch.records.puzzles.select([row]), is_one_of_several });
        }
        match line {
            Some(line) => bail!("{name}: no puzzle at or after line {line}"),
            None => bail!("{name}: there is no puzzle"),
        }
    }

    /// Says that there are others, unless a `line` has chosen among them.
    pub fn announce(&self, line: Option<u64>, console: &Console) {
        if self.is_one_of_several && line.is_none() {
            console.note(format_args!("{}: showing the first puzzle; --line picks another", self.place));
        }
    }
}
