use anyhow::Result;
use bitdoku::Grid;
use bitdoku::dataset::{Fault, Plan, Record};
use clap::Args;
use serde::Serialize;

use super::Finish;
use crate::console::Console;
use crate::input::Input;
use crate::output::{OutputArg, refuse_inputs_as_reports};

/// Show how a file is read: its plan and its first record
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku inspect train.parquet --json")]
pub struct Inspect {
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Read the file as score reads its predictions
    #[arg(long)]
    predictions: bool,
    #[command(flatten)]
    output: OutputArg,
    #[command(flatten)]
    input: Input,
}

#[derive(Serialize)]
struct Report {
    file: String,
    #[serde(flatten)]
    plan: Plan,
    first_record: Option<First>,
}

#[derive(Serialize)]
struct First {
    line: u64,
    puzzle: Option<String>,
    puzzle_fault: Option<String>,
    label: Option<String>,
    label_fault: Option<String>,
}

impl Inspect {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        refuse_inputs_as_reports(&[&self.input.file], &[Some(self.output.path())])?;
        let (output, mut options) = (self.output.open()?, self.input.read.with_labels());
        options.predictions = self.predictions;
        let mut reader = self.input.open(&options, console)?;
        let first = reader.find(|batch| !batch.as_ref().is_ok_and(|batch| batch.puzzles().is_empty())).transpose()?;
        let first_record = first.map(|batch| First::of(batch.record(0)));
        let report = Report { file: reader.name().to_owned(), plan: reader.plan().clone(), first_record };
        output.finish_with(if self.json { serde_json::to_string_pretty(&report)? + "\n" } else { report.text() })?;
        Ok(Finish::Clean)
    }
}

impl First {
    fn of(record: Record) -> First {
        let spell = |grid: Result<&Grid, &Fault>| (grid.ok().map(Grid::to_string), grid.err().map(Fault::to_string));
        let ((puzzle, puzzle_fault), (label, label_fault)) =
            (spell(record.puzzle), record.label.map(spell).unwrap_or_default());
        First { line: record.line, puzzle, puzzle_fault, label, label_fault }
    }
}

impl Report {
    fn text(self) -> String {
        let Report { file, plan, first_record } = self;
        let mut facts = vec![
            ("file", Some(file)),
            ("format", Some(plan.format.to_owned())),
            ("compression", plan.compression.map(str::to_owned)),
            ("delimiter", plan.delimiter.map(|delimiter| format!("{delimiter:?}"))),
            ("header", plan.header_line.map(|line| format!("line {line}"))),
            ("solution", plan.label_position.map(str::to_owned)),
            ("notes", (plan.note_lines > 0).then(|| format!("{} lines for each puzzle", plan.note_lines))),
        ];
        for column in &plan.columns {
            let roles: Vec<String> = column.roles.iter().map(|role| format!("the {role}")).collect();
            let read_as =
                if roles.is_empty() { "not used".to_owned() } else { format!("read as {}", roles.join(" and ")) };
            facts.push(("column", Some(format!("{column} holds {}: {read_as}", column.holds))));
        }
        if let Some(first) = first_record {
            facts.push(("first record", Some(format!("line {}", first.line))));
            facts.push(("  puzzle", first.puzzle.or(first.puzzle_fault)));
            facts.push(("  label", first.label.or(first.label_fault)));
        }
        facts.into_iter().filter_map(|(name, fact)| Some(format!("{name:<13} {}\n", fact?))).collect()
    }
}
