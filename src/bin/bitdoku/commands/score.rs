use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bitdoku::Grid;
use bitdoku::audit::GroupScores;
use bitdoku::dataset::write::{Column, Encoder, Format, Row, Value};
use bitdoku::dataset::{ReadOptions, Reader};
use bitdoku::sized::{Board, Size};
use bitdoku::unstable::{Marking, Puzzle, score_stream, scored_apart};
use clap::Args;

use super::Finish;
use crate::console::Console;
use crate::input::{self, ReadArgs};
use crate::output::{Destination, Output, OutputArg};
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
        let sources = self.read.sources(vec![&self.file]).and(self.predictions.as_deref());
        let rows = self.per_puzzle.as_deref().map(Destination::Results);
        let (mut output, [mut rows]) =
            Output::open_together(Destination::Report(self.output.path()), [rows], &sources)?;
        let format = self.per_puzzle.as_deref().map(format_of);
        let encoder = rows.as_mut().map(|rows| rows.begin::<Marked<Grid>>(format, None)).transpose()?;
        let (puzzles, predictions) = self.open(console)?;
        let per_puzzle = rows.as_mut().zip(encoder.as_ref());
        let score = if puzzles.size() == Size::CLASSIC { Score::score::<Grid> } else { Score::score::<Board> };
        let (report, findings) = score(&self, puzzles, predictions, per_puzzle, console)?;
        let column = self.by.as_deref().unwrap_or_default();
        output.write(if self.json { serde_json::to_string_pretty(&report)? + "\n" } else { report.text(column) })?;
        Output::finish_together([rows, Some(output)])?;
        console.summarise([]);
        Ok(Finish::with_findings(findings))
    }

    /// The report, and how many predictions were missing or records left out.
    fn score<P: Puzzle>(
        &self,
        puzzles: Reader,
        predictions: Reader,
        mut per_puzzle: Option<(&mut Output, &Encoder)>,
        console: &mut Console,
    ) -> Result<(Report, u64)> {
        let field = self.by.as_ref().map(|column| puzzles.field(column, "--by")).transpose()?;
        console.track(None, false);
        let mut groups = GroupScores::default();
        let watchdog = console.watchdog.clone();
        let complain = |file: &str, line, finding: &_| console.complain(file, line, finding);
        let score = score_stream::<P, anyhow::Error>(puzzles, predictions, complain, |batch, marks| {
            watchdog.note_result();
            for (value, mark) in field.iter().flat_map(|field| field.values(batch)).zip(&marks) {
                groups.add(value, mark.as_ref().map(Marking::score)).context("the column of --by")?;
            }
            let Some((rows, encoder)) = &mut per_puzzle else { return Ok(()) };
            let marked = batch.records().zip(marks).map(|(record, mark)| Marked { line: record.line, mark });
            rows.put(encoder.encode(marked)?)
        })?;
        console.advance(0, (score.puzzles + score.left_out) as usize);
        console.settle();

        let mut report = Report::from(score);
        let groups = groups.into_sorted().into_iter().map(|(value, score)| Group { value, report: score.into() });
        report.groups = field.map(|_| groups.collect());
        Ok((report, score.missing + score.left_out))
    }

    /// The readers of the puzzles and of the predictions.
    fn open(&self, console: &mut Console) -> Result<(Reader, Reader)> {
        let mut options = ReadOptions::default();
        options.label_column.clone_from(&self.predictions_column);
        options.answer_tag = self.answer_tag.as_deref().map(|tag| tag.trim_matches(['<', '>']).to_owned());
        options.offset = self.predictions_offset.unwrap_or(self.read.offset);
        options.labels = true;
        options.predictions = true;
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
        if path != &self.file && !input::includes(&self.file, path) {
            // The puzzles show their size better than a model's answers do.
            let puzzles = open(&self.file, None, &scored_apart(&puzzle_options))?;
            options.symbols = Some(puzzles.symbols());
            return Ok((puzzles, open(path, None, &options)?));
        }
        options.other_sizes = true;
        options.size = puzzle_options.size;
        options.symbols = puzzle_options.symbols;
        let predictions = open(path, prediction_copy, &options)?;
        if is_alone && self.predictions_column.is_none() {
            predictions.require_both()?;
        }
        let puzzles = open(&self.file, puzzle_copy, &predictions.options_for_puzzles(&puzzle_options, true))?;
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

struct Marked<P> {
    line: u64,
    /// Absent if the puzzle is left out.
    mark: Option<Marking<P>>,
}

impl<P: Puzzle> Row for Marked<P> {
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
            (3, Some(mark)) => Value::Boolean(mark.answer.is_some()),
            (9, Some(mark)) => Value::of(mark.answer.as_ref()),
            (_, Some(mark)) => {
                let counts =
                    [mark.right_cells, mark.right_blank_cells, mark.blank_cells, mark.violations, mark.changed_clues];
                Value::Integer(counts[column - 4].into())
            }
        }
    }
}
