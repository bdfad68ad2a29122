use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::Result;
use bitdoku::audit::{GroupScores, Mark, score_each};
use bitdoku::dataset::write::{Column, Format, Row, Value};
use bitdoku::dataset::{ReadOptions, Reader};
use clap::Args;

use super::Finish;
use crate::console::Console;
use crate::input::{self, ReadArgs};
use crate::output::{Output, OutputArg, refuse_inputs_as_reports, refuse_to_replace};
use crate::render::score::{Group, Report};

/// Score predicted solutions against a dataset
#[derive(Args)]
#[command(
    after_help = "Example:\n  bitdoku score test.csv predictions.txt --json\n  bitdoku score run.jsonl --answer-tag answer"
)]
pub struct Score {
    /// The puzzles, with or without labels
    file: PathBuf,
    /// A grid or a model's answer for each puzzle, in the same order [default: a column of FILE]
    predictions: Option<PathBuf>,
    /// Count only what lies inside <NAME>; an answer without that tag is none
    #[arg(long, value_name = "NAME")]
    answer_tag: Option<String>,
    /// Subtract this from the numbers of PREDICTIONS [default: as --offset]
    #[arg(long, value_name = "N", allow_negative_numbers = true, help_heading = "Input")]
    predictions_offset: Option<i64>,
    /// The column of PREDICTIONS [default: one named prediction, or else the complete grids]
    #[arg(long, value_name = "NAME|NUMBER", help_heading = "Input")]
    predictions_column: Option<String>,
    /// Also report the accuracy for each value of this column of FILE, such as a rating
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,
    /// Also write each puzzle's marks, as CSV, or as .jsonl or .parquet if it is so named
    #[arg(long, value_name = "FILE")]
    per_puzzle: Option<PathBuf>,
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
        let inputs: Vec<&Path> =
            [Some(&*self.file), self.predictions.as_deref(), self.read.label_file()].into_iter().flatten().collect();
        refuse_inputs_as_reports(&inputs, &[Some(self.output.path())])?;
        self.per_puzzle.iter().try_for_each(|path| refuse_to_replace(&inputs, path))?;
        let (mut output, [mut rows]) = Output::open_together(self.output.path(), [self.per_puzzle.as_deref()])?;
        let format = self.per_puzzle.as_deref().map(format_of);
        let encoder = rows.as_mut().map(|rows| rows.begin::<Marked>(format, None)).transpose()?;
        let (puzzles, predictions) = self.open(console)?;
        let field = self.by.as_ref().map(|column| puzzles.field(column, "--by")).transpose()?;

        console.track(None, false);
        let mut groups = GroupScores::default();
        let complain = |file: &str, line, finding: &_| console.complain(file, line, finding);
        let score = score_each(puzzles, predictions, complain, |batch, marks| -> Result<()> {
            for (value, mark) in field.iter().flat_map(|field| field.values(batch)).zip(marks) {
                groups.add(value, mark.as_ref());
            }
            let (Some(rows), Some(encoder)) = (&mut rows, &encoder) else { return Ok(()) };
            let marked = batch.records().zip(marks).map(|(record, &mark)| Marked { line: record.line, mark });
            rows.put(encoder.encode(marked)?)
        })?;
        console.advance(0, (score.puzzles + score.left_out) as usize);
        console.settle();

        let mut report = Report::from(score);
        let groups = groups.into_sorted().into_iter().map(|(value, score)| Group { value, report: score.into() });
        report.groups = field.map(|_| groups.collect());
        let column = self.by.as_deref().unwrap_or_default();
        output.write(if self.json { serde_json::to_string_pretty(&report)? + "\n" } else { report.text(column) })?;
        Output::finish_together([rows, Some(output)])?;
        console.summarise([]);
        Ok(Finish::with_findings(score.unreadable + score.left_out))
    }

    /// The readers of the puzzles and of the predictions.
    fn open(&self, console: &mut Console) -> Result<(Reader, Reader)> {
        let mut options = ReadOptions::default();
        options.label_column.clone_from(&self.predictions_column);
        options.answer_tag = self.answer_tag.as_deref().map(|tag| tag.trim_matches(['<', '>']).to_owned());
        options.offset = self.predictions_offset.unwrap_or(self.read.offset);
        (options.labels, options.predictions) = (true, true);
        let mut puzzle_options = self.read.with_labels();
        puzzle_options.columns = self.by.is_some();

        let is_alone = self.predictions.is_none();
        let copies = if is_alone { input::twice_if_piped(&self.file)? } else { None };
        let (puzzle_copy, prediction_copy) = copies.unzip();
        let mut open = |path: &Path, copy: Option<File>, options: &ReadOptions| match copy {
            Some(copy) => input::open_copy(path, copy, options, console),
            None => input::open(path, options, console),
        };
        let path = self.predictions.as_ref().unwrap_or(&self.file);
        let predictions = open(path, prediction_copy, &options)?;
        if is_alone && self.predictions_column.is_none() {
            predictions.require_both()?;
        }
        let is_same_input = path == &self.file || input::includes(&self.file, path);
        let puzzles = open(&self.file, puzzle_copy, &predictions.options_for_puzzles(&puzzle_options, is_same_input))?;
        Ok((puzzles, predictions))
    }
}

fn format_of(path: &Path) -> Format {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if name.split('.').skip(1).any(|ending| ["json", "jsonl", "ndjson"].contains(&ending)) {
        Format::Jsonl
    } else {
        Format::Csv
    }
}

struct Marked {
    line: u64,
    /// Absent if the puzzle is left out.
    mark: Option<Mark>,
}

impl Row for Marked {
    const COLUMNS: &'static [Column] = &[
        Column::LINE,
        Column::boolean("scored"),
        Column::boolean("solved"),
        Column::boolean("found"),
        Column::integer("right_cells"),
        Column::integer("right_blank_cells"),
        Column::integer("blank_cells"),
        Column::integer("violations"),
        Column::integer("changed_clues"),
        Column::text("answer"),
    ];
    const FILLER: Option<u8> = None;

    fn value(&self, column: usize) -> Value<'_> {
        match (column, &self.mark) {
            (0, _) => Value::Integer(self.line),
            (1, mark) => Value::Boolean(mark.is_some()),
            (_, None) => Value::Null,
            (2, Some(mark)) => Value::Boolean(mark.solved),
            (3, Some(mark)) => Value::Boolean(mark.found),
            (9, Some(mark)) => mark.answer.as_ref().into(),
            (_, Some(mark)) => {
                let counts =
                    [mark.right_cells, mark.right_blank_cells, mark.blank_cells, mark.violations, mark.changed_clues];
                Value::Integer(counts[column - 4].into())
            }
        }
    }
}
