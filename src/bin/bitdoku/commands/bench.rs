use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bitdoku::dataset::{Reader, printable};
use bitdoku::sized::{Board, Size};
use bitdoku::unstable::Puzzle;
use bitdoku::{Engine, Grid, Transform};
use clap::builder::RangedU64ValueParser;
use clap::{Args, value_parser};

use super::Finish;
use crate::args::{IsaArg, LibraryArgs, one_of, percent, positive, sample_size, thread_count};
use crate::console::{Console, say, shown};
use crate::input::{self, Inputs, Needs};
use crate::measure::contender::{Contender, Runner};
use crate::measure::library::TIME_LIMIT;
use crate::measure::race::{self, Race};
use crate::measure::ratio::{GUESS_BUDGET, Ratio};
use crate::measure::row::{Row, Setting};
use crate::measure::sample::Sample;
use crate::output::{Destination, Output, OutputArg};
use crate::render::bench::{Report, contender};

/// More puzzles than this make a figure no better.
const MOST_PUZZLES: usize = 1_000_000;
const USUAL_SECONDS: f64 = 4.0;
/// The guess limit for `slow` in the rounds, which must be short.
const USUAL_GUESS_LIMIT: u64 = 200_000;

/// Measure how many puzzles a second each engine, or your solver, solves
#[derive(Args)]
#[command(
    after_help = "Example:\n  bitdoku bench puzzles.txt --library ./mine.so:solve --engine solo,simd --shuffle 1"
)]
pub struct Bench {
    /// Engines to race [default: all; solo,simd with --library; simd with --against]
    #[arg(short, long, value_delimiter = ',', value_parser = one_of(Engine::ALL, Engine::name))]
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
    /// Check the answers to the whole file, not only to the puzzles that are timed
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
    /// Show the change since an earlier --json run
    #[arg(long, value_name = "OLD.json")]
    baseline: Option<PathBuf>,
    /// End with status 1 if a row is slower than the baseline by more than this, and by more than the noise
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
        let baseline = self.baseline.as_deref().map(read_baseline).transpose()?;
        let paths = self.inputs.paths()?;
        let reports = [&self.csv, &self.html].map(|path| path.as_deref().map(Destination::Report));
        let sources = self.inputs.sources()?.and(self.libraries.paths()).and(self.baseline.as_deref());
        let (mut output, [mut csv, mut html]) =
            Output::open_together(Destination::Report(self.output.path()), reports, &sources)?;
        let mut contenders = self.outsiders()?;
        contenders.extend(self.engines(contenders.is_empty())?);
        let setting = Setting {
            cpu: cpu_name(),
            isa: self.isa.isa().to_string(),
            first: self.first,
            shuffle: self.shuffle,
            whole_process: !self.against.is_empty(),
            batch: self.batch,
        };
        warn_of_other_machine(baseline.as_deref().unwrap_or_default(), &setting);
        let mut datasets = Vec::new();
        let mut invalid = 0;
        for path in paths {
            let reader = input::open(path, &self.inputs.read.options(), console)?;
            let (mut rows, left_out) = if reader.size() == Size::CLASSIC {
                self.race_grids(reader, &mut contenders, &setting, console)?
            } else {
                self.race_boards(reader, &contenders, &setting, console)?
            };
            rows.iter_mut().for_each(|row| row.compare(baseline.as_deref().unwrap_or_default()));
            invalid += left_out;
            datasets.push(rows);
        }
        console.summarise_inputs();

        let report = Report {
            datasets: &datasets,
            setting: &setting,
            is_compared: baseline.is_some(),
            fail_above: self.fail_above,
        };
        csv.as_mut().map(|file| file.write(report.csv())).transpose()?;
        html.as_mut().map(|file| file.write(report.html())).transpose()?;
        output.write(match (self.json, self.markdown) {
            (true, _) => serde_json::to_string_pretty(&report.rows().collect::<Vec<_>>())? + "\n",
            (_, true) => report.markdown(),
            _ => report.text(),
        })?;
        Output::finish_together([csv, html, Some(output)])?;
        let failures = report.rows().filter(|row| row.wrong.is_some() || report.has_slowed(row)).count() as u64;
        if let Some(baseline) = baseline.as_ref().filter(|_| self.fail_above.is_some()) {
            let ungated = report.rows().filter(|row| row.lacks_baseline(baseline));
            let names: Vec<String> = ungated.map(|row| format!("{} on {}", contender(row), row.dataset)).collect();
            ensure!(
                names.is_empty(),
                "--fail-above has nothing to compare for {}: the baseline has no figure for the same file name, engine, threads and goal",
                names.join(", ")
            );
        }
        ensure!(
            self.fail_above.is_none() || failures > 0 || report.rows().any(|row| row.change.is_some()),
            "--fail-above has nothing to compare: every row gave up on some puzzle, so its time is only a bound"
        );
        Ok(Finish::with_findings(invalid + failures))
    }

    /// The rows of one input, and how many of its records are invalid.
    fn race_grids(
        &self,
        reader: Reader,
        contenders: &mut [Contender],
        setting: &Setting,
        console: &mut Console,
    ) -> Result<(Vec<Row>, u64)> {
        let mut sample = self.sample::<Grid>(reader, console)?;
        if let Some(seed) = self.shuffle {
            for (index, puzzle) in (0..).zip(&mut sample.puzzles) {
                *puzzle = Transform::random(seed, index).apply(puzzle);
            }
        }
        let race = self.race(&sample, setting);
        let mut rows = race.run(contenders)?;
        let puzzles = &sample.puzzles[..race.most.min(sample.puzzles.len())];
        let budget = (GUESS_BUDGET as f64 * self.time / USUAL_SECONDS) as u64;
        let solver = self.isa.solver()?.first(self.first);
        race::adopt(&mut rows, || Ratio::measure(puzzles, solver, budget.max(2 * USUAL_GUESS_LIMIT), self.max_guesses));
        Ok((rows, sample.invalid))
    }

    /// The same for another size than 9x9.
    fn race_boards(
        &self,
        reader: Reader,
        contenders: &[Contender],
        setting: &Setting,
        console: &mut Console,
    ) -> Result<(Vec<Row>, u64)> {
        let has_outsiders = contenders.iter().any(|contender| contender.is_outsider);
        for (flag, is_given) in [
            ("bench --against", !self.against.is_empty()),
            ("bench --library", has_outsiders),
            ("bench --engine", !self.engine.is_empty()),
            ("bench --batch", self.batch.is_some()),
        ] {
            if is_given {
                Needs::Classic(flag).check(&reader)?;
            }
        }
        let mut sample = self.sample::<Board>(reader, console)?;
        if let Some(seed) = self.shuffle {
            let shuffled = |(index, board)| Board::augmented([Some(board), None], seed, index, 0).into_iter().next()?;
            sample.puzzles = (0..).zip(&sample.puzzles).filter_map(shuffled).collect();
        }
        let rows =
            self.race(&sample, setting).run_boards(self.isa.solver()?.first(self.first), &self.thread_counts())?;
        Ok((rows, sample.invalid))
    }

    fn sample<P: Puzzle>(&self, reader: Reader, console: &mut Console) -> Result<Sample<P>> {
        let most = if self.verify { usize::MAX } else { self.sample.unwrap_or(MOST_PUZZLES) };
        let sample = Sample::read(vec![reader], most, console)?;
        console.track(None, false);
        Ok(sample)
    }

    fn race<'a, P>(&self, sample: &'a Sample<P>, setting: &'a Setting) -> Race<'a, P> {
        Race {
            sample,
            setting,
            budget: Duration::from_secs_f64(self.time),
            most: self.sample.unwrap_or(MOST_PUZZLES),
            is_fixed: self.sample.is_some(),
            verifies_all: self.verify,
        }
    }

    fn thread_counts(&self) -> Vec<usize> {
        if self.threads.is_empty() { vec![self.jobs.unwrap_or(1)] } else { self.threads.clone() }
    }

    fn time_limit(&self) -> Duration {
        Duration::from_secs_f64(self.time * 5.0).max(TIME_LIMIT)
    }

    /// They come before the engines, so that the first is the yardstick for the speed-up.
    fn outsiders(&self) -> Result<Vec<Contender>> {
        let mut contenders = Vec::new();
        if self.against.is_empty() {
            for (name, library) in self.libraries.load()? {
                let runner =
                    Runner::Library { library, limit: if self.first { 1 } else { 2 }, time_limit: self.time_limit() };
                contenders.push(Contender { name, threads: Some(1), max_guesses: None, is_outsider: true, runner });
            }
            return Ok(contenders);
        }
        for (name, line) in self.libraries.name_each(self.against.clone())?.into_iter().zip(&self.against) {
            let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
            let mut command = Command::new(shell);
            command.args([flag, line]);
            let runner = Runner::Process { command, first: self.first, time_limit: self.time_limit() };
            contenders.push(Contender { name, threads: None, max_guesses: None, is_outsider: true, runner });
        }
        Ok(contenders)
    }

    fn engines(&self, are_alone: bool) -> Result<Vec<Contender>> {
        let engines = match &self.engine[..] {
            [] if are_alone => Engine::ALL,
            [] if self.against.is_empty() => &[Engine::Solo, Engine::Simd],
            [] => &[Engine::Simd],
            chosen => chosen,
        };
        let mut contenders = Vec::new();
        for &engine in engines {
            let max_guesses = (engine == Engine::Slow).then_some(self.max_guesses.unwrap_or(USUAL_GUESS_LIMIT));
            for threads in self.thread_counts() {
                let runner = self.runner(engine, threads, max_guesses)?;
                contenders.push(Contender {
                    name: engine.to_string(),
                    threads: Some(threads),
                    max_guesses,
                    is_outsider: false,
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

fn read_baseline(path: &Path) -> Result<Vec<Row>> {
    let read = || -> Result<Vec<Row>> {
        // PowerShell saves redirected output as UTF-16.
        let file = encoding_rs_io::DecodeReaderBytes::new(std::fs::File::open(path)?);
        Ok(serde_json::from_reader(std::io::BufReader::new(file))?)
    };
    read().with_context(|| format!("cannot read {} as the output of bench --json", shown(path)))
}

fn warn_of_other_machine(baseline: &[Row], now: &Setting) {
    let differs = |old: &str, new: &str| !old.is_empty() && old != new;
    let mut settings = baseline.iter().map(|row| &row.setting);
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
