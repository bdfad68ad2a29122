use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use bitdoku::{Engine, Transform};
use clap::{Args, value_parser};

use super::Finish;
use crate::args::{IsaArg, one_of, positive, thread_count};
use crate::console::{Console, shown};
use crate::input::{self, Inputs};
use crate::measure::contender::{Contender, Runner};
use crate::measure::race::{Row, Setting, race};
use crate::measure::sample::Sample;
use crate::output::{OutputArg, refuse_inputs_as_reports};
use crate::render;

/// More puzzles than this make a figure no better.
const MOST_PUZZLES: usize = 1_000_000;

/// Measure how many puzzles a second each engine solves
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku bench puzzles.txt --engine fast,simd --threads 1,2 --shuffle 1")]
pub struct Bench {
    /// Engines to race [default: all, or simd with --against]
    #[arg(short, long, value_delimiter = ',', value_parser = one_of(Engine::ALL, Engine::name))]
    engine: Vec<Engine>,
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
    /// The time to spend on each file
    #[arg(long, value_name = "SECONDS", default_value_t = 4.0, value_parser = positive)]
    time: f64,
    /// The guess limit for slow
    #[arg(long, value_name = "N", default_value_t = 200_000, value_parser = value_parser!(u64).range(1..))]
    max_guesses: u64,
    /// Race a shell command that reads puzzle lines on standard input and prints solutions; may be repeated
    #[arg(long, value_name = "COMMAND")]
    against: Vec<String>,
    /// Print the rows as JSON, with their raw samples
    #[arg(long, conflicts_with = "markdown")]
    json: bool,
    /// Print the table as Markdown
    #[arg(long)]
    markdown: bool,
    /// Show the change since an earlier --json run
    #[arg(long, value_name = "OLD.json")]
    baseline: Option<PathBuf>,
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
        refuse_inputs_as_reports(&self.inputs.paths()?, &[Some(self.output.path())])?;
        let output = self.output.open()?;
        let mut contenders = self.contenders()?;
        let setting = Setting {
            cpu: cpu_name(),
            isa: self.isa.isa().to_string(),
            first: self.first,
            shuffle: self.shuffle,
            whole_process: !self.against.is_empty(),
        };
        let referee = self.isa.solver()?.first(self.first);
        let (mut datasets, mut findings) = (Vec::new(), 0);
        for path in self.inputs.paths()? {
            let mut sample =
                Sample::read(input::open(path, &self.inputs.read.options(), console)?, MOST_PUZZLES, console)?;
            if let Some(seed) = self.shuffle {
                (0..)
                    .zip(&mut sample.puzzles)
                    .for_each(|(index, puzzle)| *puzzle = Transform::random(seed, index).apply(puzzle));
            }
            console.track(None, false);
            let mut rows = race(&sample, &mut contenders, referee, Duration::from_secs_f64(self.time), &setting)?;
            rows.iter_mut().for_each(|row| row.compare(baseline.as_deref().unwrap_or_default()));
            findings += sample.invalid + rows.iter().filter(|row| row.wrong.is_some()).count() as u64;
            datasets.push(rows);
        }
        console.summarise_inputs();
        output.finish_with(if self.json {
            serde_json::to_string_pretty(&datasets.iter().flatten().collect::<Vec<_>>())? + "\n"
        } else {
            render::bench::report(&datasets, &setting, baseline.is_some(), self.markdown)
        })?;
        Ok(Finish::with_findings(findings))
    }

    /// The first of them is the yardstick for the speed-up.
    fn contenders(&self) -> Result<Vec<Contender>> {
        let patience = Duration::from_secs_f64((self.time * 5.0).max(10.0));
        let outsider = |line: &String| {
            let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
            let mut command = Command::new(shell);
            command.args([flag, line]);
            Contender {
                name: line.clone(),
                threads: None,
                max_guesses: None,
                runner: Runner::Process(command, patience),
            }
        };
        let mut contenders: Vec<Contender> = self.against.iter().map(outsider).collect();
        let usual = if self.against.is_empty() { Engine::ALL } else { &[Engine::Simd] };
        for &engine in if self.engine.is_empty() { usual } else { &self.engine } {
            let max_guesses = (engine == Engine::Slow).then_some(self.max_guesses);
            let solver =
                self.isa.solver()?.engine(engine).first(self.first).max_guesses(max_guesses.unwrap_or(u64::MAX));
            for threads in self.threads.iter().copied().chain(self.threads.is_empty().then(|| self.jobs.unwrap_or(1))) {
                let runner = if self.against.is_empty() {
                    Runner::Library(solver, rayon::ThreadPoolBuilder::new().num_threads(threads).build()?)
                } else {
                    let mut command = Command::new(std::env::current_exe()?);
                    command.args([
                        "solve",
                        "-q",
                        "-j",
                        &threads.to_string(),
                        "--engine",
                        engine.name(),
                        "--isa",
                        self.isa.isa().name(),
                    ]);
                    command
                        .args(self.first.then_some("--first"))
                        .args(max_guesses.map(|limit| format!("--max-guesses={limit}")));
                    Runner::Process(command, patience)
                };
                contenders.push(Contender { name: engine.to_string(), threads: Some(threads), max_guesses, runner });
            }
        }
        Ok(contenders)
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

fn cpu_name() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    model.map_or(format!("{} CPU", std::env::consts::ARCH), |(_, name)| name.trim().to_owned())
}
