use anyhow::Result;
use bitdoku::{Grid, Status};
use clap::Args;
use rayon::prelude::*;

use super::Finish;
use crate::console::Console;
use crate::stream::{Frame, Piece, Stream, transform};

/// Print each grid's strict minlex form, which equivalent grids share
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku canon puzzles.txt | sort | uniq -c")]
pub struct Canon {
    #[command(flatten)]
    stream: Stream,
}

impl Canon {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let tally = transform(&self.stream, None, Frame::default(), console, |batch| {
            let forms: Vec<_> = batch.puzzles().par_iter().with_min_len(64).map(Grid::canonical).collect();
            let mut piece = Piece::default();
            for (record, form) in batch.records().zip(forms) {
                if let Ok(form) = form {
                    piece.push(form.to_ascii());
                } else {
                    piece.reject(&record);
                    piece.push(Status::Invalid.name());
                }
                piece.push("\n");
            }
            piece
        })?;
        Ok(Finish::with_findings(tally.of(Status::Invalid)))
    }
}
