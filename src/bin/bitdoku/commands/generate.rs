use std::io;
use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use bitdoku::dataset::write::{Chunk, Encoder, Format, Pair};
use bitdoku::logic::{Rating, Technique};
use bitdoku::sized::{Size, Symbols};
use bitdoku::{Difficulty, Generator, Grid, Selection, Solver, Symmetry, pipeline, sheet};
use clap::{ArgGroup, Args, value_parser};

use super::{Finish, MOST_ON_A_SHEET};
use crate::args::{FreshSeedArg, SizeArgs, one_of, range};
use crate::console::{Console, watched_solver};
use crate::input;
use crate::output::{Destination, Output, OutputArg};
use crate::sources::Sources;

/// Make puzzles that have exactly one solution
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku generate 1000 --seed 7 --difficulty hard --format csv -o hard.csv")]
#[command(group(ArgGroup::new("request").args(["clues", "rating", "technique", "pattern"]).multiple(true)))]
pub struct Generate {
    /// How many puzzles
    #[arg(value_name = "N")]
    count: u64,
    #[command(flatten)]
    seed: FreshSeedArg,
    /// easy: naked singles suffice; medium: needs hidden singles; hard: singles do not suffice; extreme: many guesses, not a high rating
    #[arg(short, long, default_value_t, value_parser = one_of(Difficulty::ALL, Difficulty::name))]
    difficulty: Difficulty,
    /// The pattern of the clues
    #[arg(long, default_value_t, value_parser = one_of(Symmetry::ALL, Symmetry::name))]
    symmetry: Symmetry,
    /// So many clues; at 9x9 from 22 to 80 [default: as few as each puzzle allows]
    #[arg(long, value_name = "A[-B]", value_parser = range::<usize>)]
    clues: Option<RangeInclusive<usize>>,
    /// Only puzzles that rate gives such a rating
    #[arg(long, value_name = "A[-B]", value_parser = range::<Rating>)]
    rating: Option<RangeInclusive<Rating>>,
    /// Only puzzles whose hardest step is this technique, as rate -f csv names it
    #[arg(long, value_name = "NAME")]
    technique: Option<Technique>,
    /// Put the clues exactly on these cells: 81 cells, or a file with a drawn grid; . and 0 are blank
    #[arg(long, value_name = "CELLS|FILE", allow_hyphen_values = true)]
    pattern: Option<PathBuf>,
    /// Give up once this many tries in a row have missed --clues, --rating, --technique or --pattern
    #[arg(long, value_name = "N", default_value_t = Selection::TRIES, requires = "request", value_parser = value_parser!(u64).range(1..))]
    tries: u64,
    /// Also write a sheet to print, with the ratings, and the solutions at the end
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// 81 cells with dots for blanks; puzzle,solution; the same as JSON Lines; or nine rows [default: line]
    #[arg(short, long, value_parser = one_of(Format::ALL, Format::name))]
    format: Option<Format>,
    #[command(flatten)]
    output: OutputArg,
    #[command(flatten)]
    size: SizeArgs,
}

impl Generate {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let generator = Generator::new(self.seed.draw(console)).difficulty(self.difficulty).symmetry(self.symmetry);
        if let Some(symbols) = self.size.symbols_or_usual()?.filter(|symbols| symbols.size() != Size::CLASSIC) {
            return self.run_sized(generator, symbols, console);
        }
        let selection = self.selection(generator)?;
        let (mut output, mut page) = self.open()?;
        let encoder = output.begin::<Pair>(self.format, None)?;
        let is_page_alone = self.is_page_alone();
        let mut for_page = page.as_ref().map(|_| Vec::new());
        console.track(Some(self.count), self.output.is_stdout() && selection.is_none());

        let mut done = 0;
        let mut put = |puzzles: &[Grid], chunk: io::Result<Chunk>, console: &mut Console| {
            done += puzzles.len() as u64;
            console.advance(done, puzzles.len());
            for_page.iter_mut().for_each(|all| all.extend_from_slice(puzzles));
            if is_page_alone { Ok(()) } else { console.aside(|| output.put(chunk?)) }
        };
        if let Some(selection) = selection {
            selection.tries(self.tries).stream(self.count, |puzzles, tries| {
                put(puzzles, encode(puzzles, &encoder), console).map(|()| console.show_tries(tries))
            })?;
        } else {
            let work = |numbers| {
                let puzzles = generator.generate(numbers);
                (encode(&puzzles, &encoder), puzzles)
            };
            pipeline(
                self.batches(if self.difficulty == Difficulty::Extreme { 1 } else { 2048 }),
                work,
                |(chunk, puzzles)| put(&puzzles, chunk, console),
            )?;
        }
        if let (Some(page), Some(puzzles)) = (&mut page, for_page) {
            page.write(sheet(&puzzles).html)?;
        }
        Output::finish_together([(!is_page_alone).then_some(output), page])?;
        console.summarise([]);
        Ok(Finish::Clean)
    }

    /// The series that is made to order, if any flag asks for one.
    fn selection(&self, generator: Generator) -> Result<Option<Selection>> {
        if self.clues.is_none() && self.rating.is_none() && self.technique.is_none() && self.pattern.is_none() {
            return Ok(None);
        }
        let mut selection = match &self.pattern {
            Some(source) => generator.select_on(input::pattern(source)?, self.clues.clone(), self.rating.clone())?,
            None => generator.select(self.clues.clone(), self.rating.clone())?,
        };
        if let Some(technique) = self.technique {
            selection = selection.technique(technique)?;
        }
        Ok(Some(selection))
    }

    fn run_sized(&self, generator: Generator, symbols: Symbols, console: &mut Console) -> Result<Finish> {
        for (flag, is_given) in [
            ("--rating", self.rating.is_some()),
            ("--technique", self.technique.is_some()),
            ("--pattern", self.pattern.is_some()),
            ("--html", self.html.is_some()),
        ] {
            ensure!(!is_given, "generate {flag} takes only 9x9, not {}", symbols.size());
        }
        let series = generator.sized(symbols, self.clues.clone())?.tries(self.tries);
        let (mut output, _) = self.open()?;
        let encoder = output.begin::<Pair>(self.format, None)?;
        console.track(Some(self.count), self.output.is_stdout());
        let work = |numbers: Range<u64>| -> Result<_> {
            let made = series.generate(&watched_solver(), numbers.clone())?;
            let pairs = made.into_iter().map(|(puzzle, solution)| Pair::from([Some(puzzle), Some(solution)]));
            Ok((encoder.encode(pairs)?, numbers))
        };
        pipeline(self.batches(if symbols.size() < Size::CLASSIC { 1024 } else { 4 }), work, |made| {
            let (chunk, numbers) = made?;
            console.advance(numbers.end, numbers.count());
            output.put(chunk)
        })?;
        output.finish()?;
        if let Some(scarcity) = symbols.size().scarcity() {
            console.remark(scarcity);
        }
        console.summarise([]);
        Ok(Finish::Clean)
    }

    fn open(&self) -> Result<(Output, Option<Output>)> {
        ensure!(
            self.html.is_none() || self.count <= MOST_ON_A_SHEET,
            "a sheet holds {MOST_ON_A_SHEET} puzzles at most"
        );
        let sources = Sources::default().and(self.pattern.as_deref());
        let page = self.html.as_deref().map(Destination::Report);
        let (output, [page]) = Output::open_together(Destination::Results(self.output.path()), [page], &sources)?;
        Ok((output, page))
    }

    /// Whether the sheet takes the puzzles' place on standard output.
    fn is_page_alone(&self) -> bool {
        self.output.is_stdout() && self.html.as_ref().is_some_and(|path| path == "-")
    }

    /// The same for every thread count, so that a compressed file is too.
    fn batches(&self, size: u64) -> impl Iterator<Item = Range<u64>> {
        (0..self.count).step_by(size as usize).map(move |start| start..start.saturating_add(size).min(self.count))
    }
}

fn encode(puzzles: &[Grid], encoder: &Encoder) -> io::Result<Chunk> {
    let outcomes = Solver::new().solve_all(if encoder.writes_columns() { puzzles } else { &[] });
    let solution = |index: usize| outcomes.get(index)?.solution().copied();
    encoder.encode(puzzles.iter().enumerate().map(|(index, &puzzle)| Pair::new(Some(puzzle), solution(index))))
}
