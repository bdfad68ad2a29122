//! Standard error: messages about records, the progress bar, and the summary.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use bitdoku::Solver;
use bitdoku::dataset::{Batch, Reader, Summary};
use bitdoku::jobs::Tally;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};

use crate::commands::Finish;
use crate::watchdog::Watchdog;

/// Messages about single records beyond this many are only counted.
pub const MOST_MESSAGES: usize = 20;

/// The guesses of long searches, which the progress bar shows while no puzzle gets done.
static GUESSES: AtomicU64 = AtomicU64::new(0);

/// A solver whose long searches show on the progress bar.
pub fn watched_solver() -> Solver {
    Solver::new().count_guesses_in(&GUESSES)
}

/// The guesses of the long searches that are going on, as a remark, or nothing if there are none.
pub fn guesses_since_result() -> String {
    match GUESSES.load(Ordering::Relaxed) {
        0 => String::new(),
        count => format!(" ({} guesses since)", grouped(count)),
    }
}

/// Prints a line on standard error, where there is no one to tell if that fails.
pub fn say(message: impl Display) {
    writeln!(io::stderr(), "{message}").ok();
}

/// A path in which no character can steer a terminal.
pub fn shown(path: &Path) -> String {
    bitdoku::util::printable(&path.to_string_lossy())
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// `1 puzzle` or `2 puzzles`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// What a batch came to. It is made on any thread, and does not keep the batch in memory.
pub struct Account {
    file: String,
    /// The line of each message of the tally.
    lines: Vec<u64>,
    tally: Tally,
    records: usize,
    progress: u64,
}

impl Account {
    pub fn new(batch: &Batch, tally: Tally) -> Account {
        let lines = tally.messages.iter().map(|&(row, _)| batch.lines()[row]).collect();
        Account { file: batch.name().to_owned(), lines, tally, records: batch.len(), progress: batch.progress() }
    }

    /// The same for records that do not count among the run's puzzles.
    pub fn aside(self) -> Account {
        Account { records: 0, ..self }
    }
}

pub struct Console {
    quiet: bool,
    started: Instant,
    bar: ProgressBar,
    /// Speaks up in a run that has no bar.
    pub watchdog: Watchdog,
    messages: u64,
    puzzles: u64,
    /// The counts and the failures of the whole run.
    pub total: Tally,
    /// The seed that repeats the run, if it draws any.
    pub seed: Option<u64>,
    /// Each input, and what was decided about it.
    inputs: Vec<(String, Summary)>,
    /// The first input whose puzzles have blanks, and the first whose puzzles have none.
    first_of_kind: [Option<String>; 2],
}

impl Console {
    pub fn new(command: &str, quiet: bool) -> Console {
        Console {
            quiet,
            started: Instant::now(),
            bar: ProgressBar::hidden(),
            watchdog: Watchdog::new(command, quiet),
            seed: None,
            messages: 0,
            puzzles: 0,
            total: Tally::default(),
            inputs: Vec::new(),
            first_of_kind: [None, None],
        }
    }

    /// Notes an input for the summary.
    pub fn follow(&mut self, reader: &Reader) {
        self.watchdog.set_input(reader.name());
        self.inputs.push((reader.name().to_owned(), reader.summary()));
    }

    /// Says so if one of several inputs of puzzles looks like the labels of another.
    pub fn watch_for_labels(&mut self, reader: &Reader) {
        if let Some(message) = self.labels_among_inputs(reader) {
            self.note(message);
        }
    }

    /// A message, if with this input one of them looks like the labels of another.
    pub fn labels_among_inputs(&mut self, reader: &Reader) -> Option<String> {
        let slot = &mut self.first_of_kind[usize::from(reader.is_solved())];
        if slot.is_some() || reader.plan().has_labels() {
            return None;
        }
        *slot = Some(reader.name().to_owned());
        let [Some(puzzles), Some(labels)] = &self.first_of_kind else { return None };
        Some(format!(
            "{labels}: its grids are complete, and are read as puzzles; if they are the labels of {puzzles}, pass them with --labels"
        ))
    }

    /// Names the skipped things that hold a grid.
    fn report_skipped_grids(&self) {
        let grids = self.inputs.iter().flat_map(|(_, summary)| summary.skipped()).filter(|skipped| skipped.holds_grid);
        let mut total: u64 = self.inputs.iter().map(|(_, summary)| summary.skipped_grids()).sum();
        for skipped in grids.take(MOST_MESSAGES) {
            say(format_args!("{skipped} is skipped, although it holds a grid"));
            total -= 1;
        }
        if total > 0 {
            say(format_args!("and {} more with a grid", grouped(total)));
        }
    }

    /// The columns used and the lines skipped: once if all inputs agree, or else for each.
    fn decisions(&self) -> String {
        let mut all: Vec<(&String, String)> =
            self.inputs.iter().map(|(name, summary)| (name, summary.to_string())).collect();
        let are_alike = all.iter().all(|(_, decided)| *decided == all[0].1);
        if are_alike && (all.len() == 1 || self.inputs.iter().all(|(_, summary)| summary.skipped_count() == 0)) {
            return all.pop().map(|(_, decided)| decided).unwrap_or_default();
        }
        all.retain(|(_, decided)| !decided.is_empty());
        all.iter().map(|(name, decided)| format!("{name}: {decided}")).collect::<Vec<_>>().join("; ")
    }

    /// Ends a run that has no counts to give.
    pub fn summarise_inputs(&mut self) {
        self.settle();
        self.report_skipped_grids();
        let decisions = self.decisions();
        if !self.quiet && !decisions.is_empty() {
            say(decisions);
        }
    }

    /// Shows progress towards `total` on a terminal, unless results are about to scroll past on it.
    pub fn track(&mut self, total: Option<u64>, writes_stdout: bool) {
        self.bar.finish_and_clear();
        self.watchdog.restart();
        if self.quiet || !io::stderr().is_terminal() || (writes_stdout && io::stdout().is_terminal()) {
            return;
        }
        let template = if total.is_some() {
            "{bar:40} {percent:>3}% {clock} {msg}{guesses}"
        } else {
            "{spinner} {clock} {msg}{guesses}"
        };
        let clock = |state: &ProgressState, text: &mut dyn std::fmt::Write| {
            write!(text, "{:.0} s", state.elapsed().as_secs_f64()).ok();
        };
        let guesses = |_: &ProgressState, text: &mut dyn std::fmt::Write| {
            text.write_str(&guesses_since_result()).ok();
        };
        let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        self.bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::stderr())
            .with_style(style.with_key("clock", clock).with_key("guesses", guesses));
        self.bar.set_message(counted(self.puzzles, "puzzle"));
        self.watchdog.pause();
        self.bar.enable_steady_tick(Duration::from_millis(200));
    }

    /// Notes that some more puzzles are done, and how far along the bar that is.
    pub fn advance(&mut self, position: u64, puzzles: usize) {
        self.puzzles += puzzles as u64;
        self.bar.set_position(position.min(self.bar.length().unwrap_or(u64::MAX)));
        if puzzles > 0 {
            GUESSES.store(0, Ordering::Relaxed);
            self.watchdog.note_result();
            self.show(counted(self.puzzles, "puzzle"));
        }
    }

    /// Shows how many tries the puzzles so far have taken.
    pub fn show_tries(&self, tries: u64) {
        self.show(format!("{} from {} tries", counted(self.puzzles, "puzzle"), grouped(tries)));
    }

    /// Shows how many results the puzzles so far have given.
    pub fn show_listed(&self, listed: u64) {
        self.show(format!("{}, {} listed", counted(self.puzzles, "puzzle"), grouped(listed)));
    }

    fn show(&self, done: String) {
        self.bar.set_message(done.clone());
        self.watchdog.set_done(done);
    }

    /// Adds to the summary.
    pub fn remark(&self, message: impl Display) {
        if !self.quiet {
            self.note(message);
        }
    }

    /// Says something that `--quiet` must not hide.
    pub fn note(&self, message: impl Display) {
        self.aside(|| say(message));
    }

    /// Takes the bar off the terminal while `write` may write there.
    pub fn aside<T>(&self, write: impl FnOnce() -> T) -> T {
        self.bar.suspend(write)
    }

    /// Reports a record as `FILE:LINE: cause`.
    pub fn complain(&mut self, file: &str, line: u64, cause: impl Display) {
        self.messages += 1;
        if self.messages <= MOST_MESSAGES as u64 {
            self.note(format_args!("{file}:{line}: {cause}"));
        }
    }

    /// Prints the messages of a batch, adds its counts, and moves the bar on.
    pub fn absorb(&mut self, account: Account) {
        for (&line, (_, cause)) in account.lines.iter().zip(&account.tally.messages) {
            self.complain(&account.file, line, cause);
        }
        for (what, count) in account.tally.counts {
            self.total.count(what, count);
        }
        self.total.failures += account.tally.failures;
        self.advance(account.progress, account.records);
    }

    /// One of the counts of the whole run.
    pub fn count_of(&self, what: &str) -> u64 {
        self.total.counts.iter().find(|&&(name, _)| name == what).map_or(0, |&(_, count)| count)
    }

    /// Clears the bar, and says how many messages were left out.
    pub fn settle(&mut self) {
        self.bar.finish_and_clear();
        let total = std::mem::take(&mut self.messages);
        if total > MOST_MESSAGES as u64 {
            say(format_args!("and {} more, {} in all", grouped(total - MOST_MESSAGES as u64), grouped(total)));
        }
    }

    /// Ends a run with one line: the puzzles, the speed, the counts that are not zero, and how the inputs were read.
    pub fn conclude(&mut self) -> Finish {
        self.settle();
        self.report_skipped_grids();
        let seconds = self.started.elapsed().as_secs_f64();
        let speed = grouped((self.puzzles as f64 / seconds) as u64);
        let mut line = format!("{} in {seconds:.3} s ({speed} puzzles/s)", counted(self.puzzles, "puzzle"));
        for (index, (what, count)) in self.total.counts.iter().filter(|&&(_, count)| count > 0).enumerate() {
            line += &format!("{} {} {what}", if index == 0 { ":" } else { "," }, grouped(*count));
        }
        let decisions = self.decisions();
        if !decisions.is_empty() {
            line += &format!("; {decisions}");
        }
        if let Some(seed) = self.seed {
            line += &format!("; repeat with --seed {seed}");
        }
        self.remark(line);
        Finish::with_findings(self.total.failures)
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
