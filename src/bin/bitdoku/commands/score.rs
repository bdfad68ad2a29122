use std::path::PathBuf;

use anyhow::Result;
use bitdoku::audit::score;
use bitdoku::dataset::{ReadOptions, Reader};
use clap::Args;
use serde_json::json;

use super::Finish;
use crate::console::Console;
use crate::input::{self, ReadArgs};
use crate::output::{OutputArg, refuse_inputs_as_reports};

/// Score predicted solutions against a dataset
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku score test.csv predictions.txt --json")]
pub struct Score {
    /// The puzzles, with or without labels
    file: PathBuf,
    /// A grid for each puzzle, in the same order
    predictions: PathBuf,
    /// The column of PREDICTIONS [default: one named prediction, or else the complete grids]
    #[arg(long, value_name = "NAME|NUMBER", help_heading = "Input")]
    predictions_column: Option<String>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: OutputArg,
    #[command(flatten)]
    read: ReadArgs,
}

impl Score {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        refuse_inputs_as_reports(&[&self.file, &self.predictions], &[Some(self.output.path())])?;
        let output = self.output.open()?;
        let puzzles = input::open(&self.file, &self.read.with_labels(), console)?;
        let predictions = self.open_predictions(console)?;
        console.track(None, false);
        let score = score(puzzles, predictions, |file, line, finding| console.complain(file, line, finding))?;
        console.advance(0, (score.puzzles + score.left_out) as usize);
        console.settle();

        let accuracies = [
            ("whole-puzzle accuracy", "puzzle", score.right_puzzles, score.puzzles),
            ("cell accuracy", "cell", score.right_cells, 81 * score.puzzles),
            ("blank-cell accuracy", "blank_cell", score.right_blank_cells, score.blank_cells),
        ];
        let remarks = [
            ("valid solutions that differ from the label, counted as right", "other_solutions", score.other_solutions),
            ("unreadable predictions, counted as wrong", "unreadable", score.unreadable),
            ("puzzles left out for having no solution or a wrong label", "left_out", score.left_out),
        ];
        let (mut text, mut report) = (String::new(), json!({}));
        for (name, key, right, all) in accuracies {
            let share = (all > 0).then(|| right as f64 / all as f64);
            let percent = share.map_or("-".to_owned(), |share| format!("{:.2}%", 100.0 * share));
            text += &format!("{name:<22} {percent:>7}  {right}/{all}\n");
            report[format!("{key}_accuracy")] = json!(share);
            (report[format!("right_{key}s")], report[format!("{key}s")]) = (right.into(), all.into());
        }
        for (name, key, count) in remarks {
            text.extend((count > 0).then(|| format!("{name}: {count}\n")));
            report[key] = count.into();
        }
        output.finish_with(if self.json { format!("{report:#}\n") } else { text })?;
        console.summarise([]);
        Ok(Finish::with_findings(score.unreadable + score.left_out))
    }

    fn open_predictions(&self, console: &mut Console) -> Result<Reader> {
        let mut options = ReadOptions::default();
        options.label_column.clone_from(&self.predictions_column);
        (options.labels, options.predictions) = (true, true);
        input::open(&self.predictions, &options, console)
    }
}
