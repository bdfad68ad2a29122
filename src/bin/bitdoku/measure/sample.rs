//! A seeded sample of a file's puzzles.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use anyhow::{Result, ensure};
use bitdoku::Grid;
use bitdoku::dataset::Reader;

use crate::console::Console;
use crate::stream::cause;

pub struct Sample {
    pub name: String,
    /// In a fixed random order, so that any prefix is a fair sample too.
    pub puzzles: Vec<Grid>,
    pub lines: Vec<u64>,
    /// The valid puzzles in the file, and the invalid records, which were reported and left out.
    pub total: usize,
    pub invalid: u64,
}

impl Sample {
    /// Keeps at most `most` puzzles, however long the file is.
    pub fn read(reader: Reader, most: usize, console: &mut Console) -> Result<Sample> {
        let name = reader.name().to_owned();
        let (mut total, mut invalid) = (0, 0);
        let mut kept: Vec<(u64, u64, Grid)> = Vec::new();
        for batch in reader {
            for record in batch?.records() {
                if let Some(cause) = cause(&record) {
                    console.complain(&name, record.line, cause);
                    invalid += 1;
                } else if let Ok(puzzle) = record.puzzle {
                    kept.push((
                        BuildHasherDefault::<DefaultHasher>::new().hash_one(total as u64),
                        record.line,
                        *puzzle,
                    ));
                    total += 1;
                }
            }
            if kept.len() / 2 > most {
                kept.select_nth_unstable(most);
                kept.truncate(most);
            }
        }
        console.settle();
        ensure!(total > 0, "{name}: no valid puzzle to measure");
        kept.sort_unstable();
        let (lines, puzzles) = kept.into_iter().take(most).map(|(_, line, puzzle)| (line, puzzle)).unzip();
        Ok(Sample { name, puzzles, lines, total, invalid })
    }
}
