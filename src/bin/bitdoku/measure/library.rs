//! Someone else's solver, kept in a child process, so that its crashes and endless loops are its own.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use bitdoku::Grid;
use bitdoku::util::printable;
use wait_timeout::ChildExt;

use super::host::{self, HostMessage, HostRequest, Pace, Reply};

/// The least time after which an outside solver is taken to be in an endless loop.
pub const TIME_LIMIT: Duration = Duration::from_secs(10);

pub struct Library {
    path: String,
    pub symbol: String,
    /// Absent after a breakdown, until the next request.
    host: Option<Host>,
}

/// The puzzles of one request.
#[derive(Clone, Copy)]
pub struct Calls<'a> {
    /// Solved before the clock starts.
    pub lead_in: &'a [Grid],
    pub puzzles: &'a [Grid],
    /// The most solutions to look for.
    pub limit: usize,
    /// How long one call may take.
    pub time_limit: Duration,
}

/// A request that got no replies.
pub struct Breakdown {
    /// The index of the puzzle to blame, counting the lead-in.
    pub call: Option<usize>,
    /// How the process ended, unless it had to be stopped.
    pub crash: Option<ExitStatus>,
}

impl Breakdown {
    pub fn cause(&self) -> &'static str {
        if self.crash.is_some() { "a crash" } else { "no answer in time" }
    }

    pub fn describe(&self, time_limit: Duration) -> String {
        match self.crash {
            Some(status) => format!("it crashed ({status})"),
            None => format!("no answer within {time_limit:.0?}"),
        }
    }
}

impl Library {
    /// Loads `PATH:SYMBOL`.
    pub fn load(argument: &str) -> Result<Library> {
        let parts = argument.rsplit_once(':').filter(|(path, symbol)| !path.is_empty() && !symbol.is_empty());
        let (path, symbol) = parts.with_context(|| format!("--library takes PATH:SYMBOL, not {argument:?}"))?;
        Ok(Library { path: path.to_owned(), symbol: symbol.to_owned(), host: Some(Host::start(path, symbol)?) })
    }

    /// Ends the process, so that the next request meets a solver that remembers nothing.
    pub fn forget(&mut self) {
        self.host = None;
    }

    /// A reply for each puzzle after the lead-in.
    pub fn solve(&mut self, calls: Calls, pace: Pace) -> Result<Result<Vec<Reply>, Breakdown>> {
        let mut host = match self.host.take() {
            Some(host) => host,
            None => Host::start(&self.path, &self.symbol)?,
        };
        let mut breakdown = match host.ask(calls, pace)? {
            Ok(replies) => {
                self.host = Some(host);
                return Ok(Ok(replies));
            }
            Err(breakdown) => breakdown,
        };
        // A crash does not say which puzzle caused it, so the calls are made again, and each is announced first.
        if breakdown.crash.is_some() && pace != Pace::Announced {
            breakdown.call = self.solve(calls, Pace::Announced)?.err().and_then(|again| again.call);
        }
        Ok(Err(breakdown))
    }
}

struct Host {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Host {
    fn start(path: &str, symbol: &str) -> Result<Host> {
        /// Some solvers build large tables as they load.
        const TIME_TO_LOAD: Duration = Duration::from_secs(300);
        let mut command = Command::new(std::env::current_exe()?);
        command.args([host::FLAG, path, symbol]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().context("cannot start a process for the library")?;
        let output = BufReader::new(child.stdout.take().context("the library's process has no output")?);
        let mut host = Host { child, output };
        if let Err(breakdown) = host.listen(TIME_TO_LOAD)? {
            bail!("cannot load {}: {}", printable(path), breakdown.describe(TIME_TO_LOAD));
        }
        Ok(host)
    }

    fn ask(&mut self, calls: Calls, pace: Pace) -> Result<Result<Vec<Reply>, Breakdown>> {
        let cells = calls.lead_in.iter().chain(calls.puzzles).flat_map(Grid::to_ascii).collect();
        let request =
            HostRequest { cells: String::from_utf8(cells)?, limit: calls.limit, lead_in: calls.lead_in.len(), pace };
        let line = serde_json::to_string(&request)? + "\n";
        // This fails only if the host has died, which listening finds out.
        self.child.stdin.as_mut().map(|input| input.write_all(line.as_bytes()));
        self.listen(calls.time_limit)
    }

    /// Reads messages until the host is ready for another request.
    fn listen(&mut self, time_limit: Duration) -> Result<Result<Vec<Reply>, Breakdown>> {
        let mut replies = Vec::new();
        let mut call = None;
        // Time is counted in heartbeats rather than by the clock, so that a run that was suspended does not time out.
        let mut time_in_call = Duration::ZERO;
        while let Some(message) = self.next_message()? {
            match message {
                HostMessage::Loaded | HostMessage::Done => return Ok(Ok(replies)),
                HostMessage::CannotLoad(cause) => bail!(cause),
                HostMessage::Replies(more) => replies.extend(more),
                HostMessage::At(index) if call == Some(index) => time_in_call += host::HEARTBEAT,
                HostMessage::At(index) => {
                    call = Some(index);
                    time_in_call = Duration::ZERO;
                }
            }
            if time_in_call >= time_limit {
                return Ok(Err(Breakdown { call, crash: None }));
            }
        }
        Ok(Err(Breakdown { call, crash: Some(self.child.wait()?) }))
    }

    /// The host's next message, or `None` once its output has closed. What the solver itself prints goes to standard
    /// error, where it cannot spoil a report.
    fn next_message(&mut self) -> Result<Option<HostMessage>> {
        loop {
            let mut line = Vec::new();
            if self.output.read_until(b'\n', &mut line)? == 0 {
                return Ok(None);
            }
            let line = String::from_utf8_lossy(&line);
            let (printed, message) = line.split_once(host::TAG).unwrap_or((&line, ""));
            io::stderr().write_all(printed.as_bytes()).ok();
            if message.ends_with('\n') {
                return Ok(Some(serde_json::from_str(message).context("the library's process sent a garbled reply")?));
            }
        }
    }
}

impl Drop for Host {
    /// Gives an idle host time to end by itself, so that a solver can write its final output and its profiles.
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        if let Ok(Some(_)) = self.child.wait_timeout(Duration::from_millis(200)) {
            io::copy(&mut self.output, &mut io::stderr()).ok();
            return;
        }
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
