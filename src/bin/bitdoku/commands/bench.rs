use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bitdoku::dataset::{Reader, ReportFormat};
use bitdoku::jobs::{Needs, Sizes};
use bitdoku::util::printable;
use bitdoku::{Engine, Size, Solver};
use clap::builder::RangedU64ValueParser;
use clap::{Args, value_parser};

use super::Finish;
use crate::args::{IsaArg, LibraryArgs, choice, percent, positive, sample_size, thread_count};
use crate::console::{Console, say, shown};
use crate::input::{self, Inputs};
use crate::measure::contender::{Contender, Runner, Standing};
use crate::measure::library::TIME_LIMIT;
use crate::measure::process::shell_command;
use crate::measure::race::Race;
use crate::measure::ratio::{Duel, GUESS_BUDGET};
use crate::measure::row::{self, Conditions, Row};
use crate::measure::sample::{Sample, shuffled};
use crate::output::{Destination, Output, OutputArg};
use crate::render::bench::{BenchReport, contender};

/// More puzzles than this make a figure no better.
const MOST_PUZZLES: usize = 1_000_000;
const USUAL_SECONDS: f64 = 4.0;
/// The guess limit for `slow` in the rounds, which must be short.
const USUAL_GUESS_LIMIT: u64 = 200_000;

/// Measure how many puzzles a second each engine, or your solver, solves
///
/// The name of the output may ask for .json, .md, .csv or .html.
#[derive(Args)]
#[command(
    after_help = "Example:\n  bitdoku bench puzzles.txt --library ./mine.so:solve --engine solo,simd --shuffle 1"
)]
pub struct Bench {
    /// Engines to race [default: all; solo,simd with --library; simd with --against]
    #[arg(short, long, value_delimiter = ',', value_parser = choice::<Engine>())]
    engine: Vec<Engine>,
    #[command(flatten)]
    libraries: LibraryArgs,
    /// Race a shell command that reads puzzle lines on standard input and prints solutions; may be repeated
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["library", "batch"])]
    against: Vec<String>,
    /// Thread counts to race [default: 1, or --jobs]
    #[arg(short, long, value_name = "N", value_delimiter = ',', value_parser = thread_count())]
    threads: Vec<usize>,
    #[arg(from_global)]
    jobs: Option<usize>,
    /// Stop at the first solution
    #[arg(long)]
    first: bool,
    /// Apply a random symmetry to each puzzle first
    #[arg(long, value_name = "SEED")]
    shuffle: Option<u64>,
    /// Give every contender the same seeded sample [default: as many as each has time for]
    #[arg(long, value_name = "N|all", value_parser = sample_size)]
    sample: Option<usize>,
    /// Give the engines this many puzzles a call [default: all]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    batch: Option<usize>,
    /// Check the answers to the whole file, even if that takes longer than the race
    #[arg(long)]
    verify: bool,
    /// The time to spend on each file
    #[arg(long, value_name = "SECONDS", default_value_t = USUAL_SECONDS, value_parser = positive)]
    time: f64,
    /// The guess limit for slow [default: 200,000 in the timed rounds]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    max_guesses: Option<u64>,
    /// Print the rows as JSON, with their raw samples
    #[arg(long, conflicts_with = "markdown")]
    json: bool,
    /// Print the table as Markdown
    #[arg(long)]
    markdown: bool,
    /// Also write the rows as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Also write a page with a chart
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Time the same puzzles as an earlier --json run, and show the change
    #[arg(long, value_name = "OLD.json")]
    baseline: Option<PathBuf>,
    /// End with status 1 if a row has slowed by more than this and than the noise; if outside solvers race, only they count
    #[arg(long, value_name = "PERCENT", requires = "baseline", value_parser = percent)]
    fail_above: Option<f64>,
    #[command(flatten)]
    isa: IsaArg,
    #[command(flatten)]
    output: OutputArg,
    #[command(flatten)]
    inputs: Inputs,
}

impl Bench {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let baseline = self.baseline.as_deref().map(read_baseline).transpose()?.unwrap_or_default();
        let given = [(self.json, ReportFormat::Json), (self.markdown, ReportFormat::Markdown)]
            .into_iter()
            .find(|&(is_given, _)| is_given);
        let offered = [ReportFormat::Json, ReportFormat::Markdown, ReportFormat::Csv, ReportFormat::Html];
        let format = self.output.report_format(given.map(|(_, format)| format), &offered)?;
        let formats = [ReportFormat::Csv, ReportFormat::Html, format];
        let others = [(&self.csv, formats[0]), (&self.html, formats[1])]
            .map(|(path, format)| Some(Destination::Report(path.as_deref()?, format)));
        let sources = self.inputs.sources()?.and(self.libraries.paths()).and(self.baseline.as_deref());
        let (output, [csv, html]) =
            Output::open_together(Destination::Report(self.output.path(), format), others, &sources)?;

        let mut outsiders = self.outsiders()?;
        let conditions = self.conditions();
        warn_of_other_machine(&baseline, &conditions);
        let mut datasets = Vec::new();
        for path in self.inputs.paths()? {
            let reader = input::open(path, &self.inputs.read.options(), console)?;
            datasets.push(self.race(reader, &mut outsiders, &conditions, &baseline, console)?);
        }
        console.summarise_inputs();

        let report = BenchReport {
            datasets: &datasets,
            conditions: &conditions,
            is_compared: self.baseline.is_some(),
            fail_above: self.fail_above,
        };
        let mut outputs = [csv, html, Some(output)];
        for (output, format) in outputs.iter_mut().zip(formats) {
            if let Some(output) = output {
                output.write(report.in_format(format)?)?;
            }
        }
        Output::finish_together(outputs)?;
        Ok(Finish::with_findings(console.total.failures + failures(&report, &baseline)?))
    }

    fn conditions(&self) -> Conditions {
        Conditions {
            cpu: cpu_name(),
            isa: self.isa.isa().to_string(),
            first: self.first,
            shuffle: self.shuffle,
            whole_process: !self.against.is_empty(),
            batch: self.batch,
        }
    }

    /// The rows of one input.
    fn race(
        &self,
        reader: Reader,
        outsiders: &mut [Contender],
        conditions: &Conditions,
        baseline: &[Row],
        console: &mut Console,
    ) -> Result<Vec<Row>> {
        let flags_of_classic = [
            ("bench --against", !self.against.is_empty()),
            ("bench --library", self.libraries.paths().next().is_some()),
            ("bench --engine", !self.engine.is_empty()),
            ("bench --batch", self.batch.is_some()),
        ];
        for (flag, is_given) in flags_of_classic {
            if is_given {
                input::require(&Needs::new(flag, Sizes::Classic), &reader)?;
            }
        }
        let mut engines = self.engines(reader.size(), outsiders.is_empty())?;
        let most = if self.verify { usize::MAX } else { self.sample.unwrap_or(0).max(MOST_PUZZLES) };
        let mut sample = Sample::read(vec![reader], most, console)?;
        console.total.failures += sample.invalid;
        console.track(None, false);
        if let Some(seed) = self.shuffle {
            sample.puzzles = shuffled(&sample.puzzles, seed);
        }

        // A row that has more grids than puzzles had all the puzzles of its race, filled out with their symmetries.
        let is_filled_out = |row: &&Row| row.dataset == sample.name() && row.grids > row.puzzles;
        let old_sample = baseline.iter().find(is_filled_out).map(|row| row.puzzles.max(1));
        let race = Race {
            sample: &sample,
            conditions,
            budget: Duration::from_secs_f64(self.time),
            most: self.sample.or(old_sample).unwrap_or(MOST_PUZZLES),
            is_fixed: self.sample.is_some(),
            verifies_all: self.verify,
            baseline,
        };
        // Any outside solvers come first, so that the speed-ups are over the first of them.
        let mut rows = race.run(&mut Vec::from_iter(outsiders.iter_mut().chain(&mut engines)))?;

        let grids = sample.puzzles.grids();
        let grids = &grids[..race.most.min(grids.len())];
        let budget = ((GUESS_BUDGET as f64 * self.time / USUAL_SECONDS) as u64).max(2 * USUAL_GUESS_LIMIT);
        let solver = self.isa.solver()?.first(self.first);
        row::adopt(&mut rows, || Duel::measure(grids, &sample.places, solver, budget, self.max_guesses).ratio());
        rows.iter_mut().for_each(|row| row.compare(baseline));
        Ok(rows)
    }

    fn thread_counts(&self) -> Vec<usize> {
        if self.threads.is_empty() { vec![self.jobs.unwrap_or(1)] } else { self.threads.clone() }
    }

    fn time_limit(&self) -> Duration {
        Duration::from_secs_f64(self.time * 5.0).max(TIME_LIMIT)
    }

    fn yardstick(&self) -> Result<Contender> {
        let solver = Solver::new().engine(Engine::Fast).first(self.first);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
        let runner = Runner::Engine { solver, pool, batch: None };
        Ok(Contender {
            name: String::new(),
            threads: Some(1),
            max_guesses: None,
            standing: Standing::Yardstick,
            runner,
        })
    }

    fn outsiders(&self) -> Result<Vec<Contender>> {
        let outsider = |name, threads, runner| Contender {
            name,
            threads,
            max_guesses: None,
            standing: Standing::Outsider,
            runner,
        };
        let time_limit = self.time_limit();
        if self.against.is_empty() {
            let limit = if self.first { 1 } else { 2 };
            let libraries = self.libraries.load()?.into_iter();
            return Ok(libraries
                .map(|(name, library)| outsider(name, Some(1), Runner::Library { library, limit, time_limit }))
                .collect());
        }
        let runner = |line: &String| Runner::Process { command: shell_command(line), first: self.first, time_limit };
        let names = self.libraries.name_each(self.against.clone())?;
        Ok(names.into_iter().zip(&self.against).map(|(name, line)| outsider(name, None, runner(line))).collect())
    }

    /// The contenders of our own. Beside outside solvers, the first is the yardstick.
    fn engines(&self, size: Size, are_alone: bool) -> Result<Vec<Contender>> {
        let engines = match &self.engine[..] {
            [] if size != Size::CLASSIC => &[Engine::Simd],
            [] if are_alone => Engine::ALL,
            [] if self.against.is_empty() => &[Engine::Solo, Engine::Simd],
            [] => &[Engine::Simd],
            chosen => chosen,
        };
        let mut contenders = if are_alone { Vec::new() } else { vec![self.yardstick()?] };
        for &engine in engines {
            // Any other size has one search, whatever the engine.
            let name = if size == Size::CLASSIC { engine.name() } else { "sized" };
            let max_guesses = (engine == Engine::Slow).then_some(self.max_guesses.unwrap_or(USUAL_GUESS_LIMIT));
            for threads in self.thread_counts() {
                let runner = self.runner(engine, threads, max_guesses)?;
                contenders.push(Contender {
                    name: name.to_owned(),
                    threads: Some(threads),
                    max_guesses,
                    standing: Standing::Engine,
                    runner,
                });
            }
        }
        Ok(contenders)
    }

    /// Against a whole process, an engine is a whole process too.
    fn runner(&self, engine: Engine, threads: usize, max_guesses: Option<u64>) -> Result<Runner> {
        let solver = self.isa.solver()?.engine(engine).first(self.first).max_guesses(max_guesses.unwrap_or(u64::MAX));
        if self.against.is_empty() {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
            return Ok(Runner::Engine { solver, pool, batch: self.batch });
        }
        let mut command = Command::new(std::env::current_exe()?);
        command
            .args([
                "solve",
                "-q",
                "-j",
                &threads.to_string(),
                "--engine",
                engine.name(),
                "--isa",
                self.isa.isa().name(),
            ])
            .args(self.first.then_some("--first"))
            .args(max_guesses.map(|limit| format!("--max-guesses={limit}")));
        Ok(Runner::Process { command, first: self.first, time_limit: self.time_limit() })
    }
}

/// How many rows are wrong, or have slowed. A gate that could not fail is an error.
fn failures(report: &BenchReport, baseline: &[Row]) -> Result<u64> {
    let failures = report.rows().filter(|row| row.wrong.is_some() || report.has_slowed(row)).count() as u64;
    let gated = || report.rows().filter(|row| report.is_gated(row));
    let names = Vec::from_iter(
        gated().filter(|row| row.lacks_baseline(baseline)).map(|row| format!("{} on {}", contender(row), row.dataset)),
    );
    ensure!(
        names.is_empty(),
        "--fail-above has nothing to compare for {}: the baseline has no figure for the same file name, engine, threads and goal",
        names.join(", ")
    );
    ensure!(
        report.fail_above.is_none() || failures > 0 || gated().any(|row| row.change.is_some()),
        "--fail-above has nothing to compare: every row gave up on some puzzle, so its time is only a bound"
    );
    let is_mostly_start_up = |row: &Row| row.heavy_start_up().is_some_and(|share| share > 0.5);
    ensure!(
        failures > 0 || !gated().any(is_mostly_start_up),
        "--fail-above cannot judge a solver whose time is mostly start-up; make the baseline with a larger --time"
    );
    Ok(failures)
}

fn read_baseline(path: &Path) -> Result<Vec<Row>> {
    let read = || -> Result<Vec<Row>> {
        // PowerShell saves redirected output as UTF-16.
        let file = encoding_rs_io::DecodeReaderBytes::new(std::fs::File::open(path)?);
        Ok(serde_json::from_reader(std::io::BufReader::new(file))?)
    };
    read().with_context(|| format!("cannot read {} as the output of bench --json", shown(path)))
}

fn warn_of_other_machine(baseline: &[Row], now: &Conditions) {
    let differs = |old: &str, new: &str| !old.is_empty() && old != new;
    let mut settings = baseline.iter().map(|row| &row.conditions);
    if let Some(old) = settings.find(|old| differs(&old.cpu, &now.cpu) || differs(&old.isa, &now.isa)) {
        say(format_args!(
            "warning: the baseline is from another CPU or instruction set ({}, {}) than this run ({}, {})",
            printable(&old.cpu),
            printable(&old.isa),
            now.cpu,
            now.isa
        ));
    }
}

fn cpu_name() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    model.map_or(format!("{} CPU", std::env::consts::ARCH), |(_, name)| name.trim().to_owned())
}
