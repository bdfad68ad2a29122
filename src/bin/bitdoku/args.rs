//! Flags that several commands share.

use std::fmt::Display;
use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;

use anyhow::ensure;
use bitdoku::dataset::{Format, ReadOptions};
use bitdoku::util::printable;
use bitdoku::{Engine, Isa, Size, Solver, Symbols};
use clap::Args;
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use strum::VariantNames;

use crate::console::{Console, watched_solver};
use crate::measure::library::Library;

/// Parses one of the library's named choices, and lists them in help and completions.
pub fn choice<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantNames + Copy + Send + Sync + FromStr<Err = strum::ParseError> + 'static,
{
    one_of(T::VARIANTS)
}

/// The same for only some of them.
pub fn one_of<T>(words: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync + FromStr<Err = strum::ParseError> + 'static,
{
    PossibleValuesParser::new(words).try_map(|word| word.parse::<T>())
}

#[derive(Args)]
pub struct FormatArg {
    /// The result alone, every column, or a drawn grid [default: as the output is named]
    #[arg(short, long, value_parser = one_of::<Format>(&["line", "csv", "tsv", "jsonl", "grid"]))]
    pub format: Option<Format>,
}

pub fn thread_count() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=1024)
}

/// A number that is safe to turn into a time, or to divide by.
pub fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number| (1e-3..=1e9).contains(number)).ok_or("expected a number from 0.001 to 1e9")
}

pub fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|number| (0.0..=1e9).contains(number)).ok_or("expected a percentage from 0")
}

/// `A` or `A-B`.
pub fn range<T: FromStr<Err: Display>>(text: &str) -> Result<RangeInclusive<T>, String> {
    let (start, end) = text.split_once(['-', '–']).unwrap_or((text, text));
    let parse = |end: &str| end.trim().parse().map_err(|error| format!("expected A or A-B: {error}"));
    Ok(parse(start)?..=parse(end)?)
}

pub fn sample_size(text: &str) -> Result<usize, &'static str> {
    let size = if text == "all" { Some(usize::MAX) } else { text.parse().ok() };
    size.filter(|&size| size > 0).ok_or("expected a number from 1, or all")
}

#[derive(Args)]
pub struct LibraryArgs {
    /// Load a solver with the field's C signature from a shared library; may be repeated
    #[arg(long, value_name = "PATH:SYMBOL")]
    library: Vec<String>,
    /// What to call each outside solver, in order
    #[arg(long, value_delimiter = ',')]
    name: Vec<String>,
}

impl LibraryArgs {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.library.iter().filter_map(|argument| Some(Path::new(argument.rsplit_once(':')?.0)))
    }

    pub fn load(&self) -> anyhow::Result<Vec<(String, Library)>> {
        let libraries: Vec<Library> =
            self.library.iter().map(|argument| Library::load(argument)).collect::<Result<_, _>>()?;
        let usual_name = |(library, argument): (&Library, &String)| {
            let namesakes = libraries.iter().filter(|other| other.symbol == library.symbol).count();
            if namesakes > 1 || library.symbol.parse::<Engine>().is_ok() {
                printable(argument)
            } else {
                printable(&library.symbol)
            }
        };
        let names = self.name_each(libraries.iter().zip(&self.library).map(usual_name).collect())?;
        Ok(names.into_iter().zip(libraries).collect())
    }

    /// `usual` names, with those that were given in place of the first.
    pub fn name_each(&self, mut usual: Vec<String>) -> anyhow::Result<Vec<String>> {
        ensure!(self.name.len() <= usual.len(), "--name has more names than there are outside solvers");
        for (index, name) in self.name.iter().enumerate() {
            let is_taken = name.parse::<Engine>().is_ok() || self.name[..index].contains(name);
            ensure!(!is_taken, "--name {name:?} is taken: rows with one name could not be told apart");
            usual[index] = printable(name);
        }
        Ok(usual)
    }
}

#[derive(Args)]
pub struct IsaArg {
    /// Instruction set for simd and solo [default: the best that this CPU has]
    #[arg(long, value_parser = choice::<Isa>())]
    isa: Option<Isa>,
}

impl IsaArg {
    pub fn isa(&self) -> Isa {
        self.isa.unwrap_or_else(Isa::best)
    }

    pub fn solver(&self) -> anyhow::Result<Solver> {
        Ok(Solver::new().isa(self.isa())?)
    }
}

#[derive(Args)]
pub struct SolverArgs {
    /// Algorithm
    #[arg(short, long, default_value_t, value_parser = choice::<Engine>())]
    engine: Engine,
    /// Give up on a puzzle that needs more guesses than this
    #[arg(long, value_name = "N")]
    max_guesses: Option<u64>,
    #[command(flatten)]
    isa: IsaArg,
}

impl SolverArgs {
    pub fn solver(&self) -> anyhow::Result<Solver> {
        Ok(watched_solver().isa(self.isa.isa())?.engine(self.engine).max_guesses(self.max_guesses.unwrap_or(u64::MAX)))
    }
}

#[derive(Args)]
pub struct SeedArg {
    /// The same seed gives the same output, on any machine
    #[arg(short, long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
}

/// The seed of a command that makes new puzzles. Two runs must not make the same ones unless they are asked to.
#[derive(Args)]
pub struct FreshSeedArg {
    /// The same seed gives the same output, on any machine [default: a new one, which the summary names]
    #[arg(short, long, value_name = "S")]
    seed: Option<u64>,
}

impl FreshSeedArg {
    pub fn draw(&self, console: &mut Console) -> u64 {
        // The keys of a hasher come from the system.
        *console.seed.insert(self.seed.unwrap_or_else(|| RandomState::new().hash_one(())))
    }
}

#[derive(Args)]
pub struct SizeArgs {
    /// The side of the puzzles: 4, 6, 8, 9, 12, 16 or 25; or 3x2, 4x2 or 4x3 for tall boxes [default: as in the input, or 9]
    #[arg(long, value_name = "N", help_heading = "Size")]
    pub size: Option<Size>,
    /// The digits in order, such as 0123456789ABCDEF, or 1-16 for separated numbers [default: as in the input]
    #[arg(long, value_name = "TEXT", help_heading = "Size")]
    pub symbols: Option<Symbols>,
}

impl SizeArgs {
    pub fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.size = self.size;
        options.symbols = self.symbols;
        options
    }
}
