use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use bitdoku::dataset::{Batch, Format, OutputName, ReportFormat};
use bitdoku::logic::{Rating, Technique};
use bitdoku::{Column, Difficulty, Generator, Order, Puzzles, Size, Symmetry, Table, sheet};
use clap::{ArgGroup, Args, value_parser};

use super::{Finish, MOST_ON_A_SHEET};
use crate::args::{FormatArg, FreshSeedArg, SizeArgs, choice, range};
use crate::console::{Console, watched_solver};
use crate::input;
use crate::output::{Destination, Output, OutputArg};
use crate::sources::Sources;

/// Make puzzles that have exactly one solution
///
/// The columns are puzzle and solution.
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku generate 1000 --seed 7 --difficulty hard -o hard.csv")]
#[command(group(ArgGroup::new("request").args(["clues", "rating", "technique", "pattern"]).multiple(true)))]
pub struct Generate {
    /// How many puzzles
    #[arg(value_name = "N")]
    count: u64,
    #[command(flatten)]
    seed: FreshSeedArg,
    /// easy: naked singles suffice; medium: needs hidden singles; hard: singles do not suffice; extreme: many guesses, not a high rating
    #[arg(short, long, default_value_t, value_parser = choice::<Difficulty>())]
    difficulty: Difficulty,
    /// The pattern of the clues
    #[arg(long, default_value_t, value_parser = choice::<Symmetry>())]
    symmetry: Symmetry,
    /// So many clues; at 9x9 from 22 to 80 [default: as few as each puzzle allows]
    #[arg(long, value_name = "A[-B]", value_parser = range::<usize>)]
    clues: Option<RangeInclusive<usize>>,
    /// Only puzzles that rate gives such a rating; several ranges get equal shares, in turn
    #[arg(long, value_name = "A[-B],...", value_delimiter = ',', value_parser = range::<Rating>)]
    rating: Vec<RangeInclusive<Rating>>,
    /// Only puzzles whose hardest step is this technique, as rate -f csv names it
    #[arg(long, value_name = "NAME")]
    technique: Option<Technique>,
    /// Put the clues exactly on these cells: 81 cells, or a file with a drawn grid; . and 0 are blank
    #[arg(long, value_name = "CELLS|FILE", allow_hyphen_values = true)]
    pattern: Option<PathBuf>,
    /// Give up once this many tries in a row have missed --clues, --rating, --technique or --pattern
    #[arg(long, value_name = "N", default_value_t = Order::TRIES, requires = "request", value_parser = value_parser!(u64).range(1..))]
    tries: u64,
    /// Also write a sheet to print, with the ratings, and the solutions at the end
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    output: OutputArg,
    #[command(flatten)]
    size: SizeArgs,
}

impl Generate {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let generator = Generator::new(self.seed.draw(console)).difficulty(self.difficulty).symmetry(self.symmetry);
        let mut order = self.order()?;
        let size = order.symbols.size();
        let (mut output, mut page) = self.open(size)?;
        let mut encoder = None;
        if let Some(output) = &mut output {
            order.has_solutions = self.output.table_format(self.format.format)?.is_some_and(Format::has_columns);
            encoder = Some(output.begin(
                self.format.format,
                Format::Line,
                &Table::of_pairs(Puzzles::default(), Puzzles::default()),
                None,
            )?);
        }
        let has_page = page.is_some();
        let mut for_page = Vec::new();
        console.track(Some(self.count), false);
        let mut done = 0;
        let made = generator.stream(&order, self.count, &watched_solver(), &mut |table, tries| {
            done += table.source_rows.len() as u64;
            console.advance(done, table.source_rows.len());
            if let Some(tries) = tries {
                console.show_tries(tries);
            }
            if has_page && let Column::Grids(puzzles) = &table.columns[0].1 {
                for_page.extend_from_slice(puzzles.grids());
            }
            if let Some((output, encoder)) = output.as_mut().zip(encoder.as_ref()) {
                let chunk = encoder.encode(&table, &Batch::default())?;
                console.aside(|| output.put(chunk))?;
            }
            Ok(())
        });
        made.map_err(anyhow::Error::from_boxed)?;
        if let Some(page) = &mut page {
            page.write(sheet(&for_page.into()).html)?;
        }
        Output::finish_together([output, page])?;
        if let Some(scarcity) = size.scarcity() {
            console.remark(scarcity);
        }
        Ok(console.conclude())
    }

    fn order(&self) -> Result<Order> {
        let mut order = Order::default();
        order.symbols = self.size.options().given_symbols()?.unwrap_or_default();
        order.clues.clone_from(&self.clues);
        order.ratings.clone_from(&self.rating);
        order.technique = self.technique;
        order.pattern = self.pattern.as_deref().map(input::pattern).transpose()?;
        order.tries = self.tries;
        Ok(order)
    }

    /// The outputs for the puzzles and for the sheet. A sheet may take the place of the puzzles.
    fn open(&self, size: Size) -> Result<(Option<Output>, Option<Output>)> {
        let path = self.output.path();
        let is_named_page = OutputName::of(path)
            .and_then(|name| name.report_format(None, &[ReportFormat::Html]))
            .is_ok_and(|format| format == ReportFormat::Html);
        let page = self.html.as_deref().or(Some(path).filter(|_| is_named_page && self.format.format.is_none()));
        let sources = Sources::default().and(self.pattern.as_deref());
        let Some(page) = page else { return Ok((Some(Output::open(Destination::Results(path), &sources)?), None)) };
        ensure!(size == Size::CLASSIC, "a sheet takes only 9x9, not {size}");
        ensure!(self.count <= MOST_ON_A_SHEET, "a sheet holds {MOST_ON_A_SHEET} puzzles at most");
        let sheet = Destination::Report(page, ReportFormat::Html);
        if page == path && (self.html.is_none() || self.output.is_stdout()) {
            return Ok((None, Some(Output::open(sheet, &sources)?)));
        }
        let (output, [page]) = Output::open_together(Destination::Results(path), [Some(sheet)], &sources)?;
        Ok((Some(output), page))
    }
}
