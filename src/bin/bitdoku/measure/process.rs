//! Timing a solver that is a program of its own.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use bitdoku::Grid;

/// A run that ended by itself.
pub struct Finished {
    pub time: Duration,
    pub status: ExitStatus,
    pub output: File,
    /// The last line of its standard error.
    pub last_words: String,
}

/// Runs a command on `puzzles`. If it takes longer than `time_limit`, it is killed, and the result is `None`.
///
/// Input and output are files, so that this process does nothing while the other is timed.
pub fn run(command: &mut Command, puzzles: &[Grid], time_limit: Duration) -> io::Result<Option<Finished>> {
    let mut input = tempfile::tempfile()?;
    let mut output = tempfile::tempfile()?;
    let mut errors = tempfile::tempfile()?;
    let lines = puzzles.iter().flat_map(|puzzle| puzzle.to_ascii().into_iter().chain(*b"\n"));
    input.write_all(&lines.collect::<Vec<u8>>())?;
    input.rewind()?;
    command.stdin(input).stdout(output.try_clone()?).stderr(errors.try_clone()?);

    let watchdog = start_watchdog(command)?;
    let start = Instant::now();
    let mut child = command.spawn()?;
    let ending = loop {
        match child.try_wait()? {
            None if start.elapsed() < time_limit => {
                std::thread::sleep((start.elapsed() / 200).clamp(Duration::from_micros(20), Duration::from_millis(5)));
            }
            ending => break ending,
        }
    };
    let time = start.elapsed();
    child.kill()?;
    child.wait()?;
    watchdog.map(|mut watchdog| watchdog.wait()).transpose()?;
    let Some(status) = ending else { return Ok(None) };

    let mut tail = Vec::new();
    errors.seek(SeekFrom::Start(errors.metadata()?.len().saturating_sub(200)))?;
    errors.read_to_end(&mut tail)?;
    let last_words = String::from_utf8_lossy(&tail).trim().lines().last().unwrap_or_default().to_owned();
    output.rewind()?;
    Ok(Some(Finished { time, status, output, last_words }))
}

/// Starts a shell that kills `command` and all its children once its input closes: when it is waited for, or when this
/// process ends in any way. Killing `command` alone would leave a pipeline running, to spoil the later timings.
#[cfg(unix)]
fn start_watchdog(command: &mut Command) -> io::Result<Option<Child>> {
    use std::os::unix::process::CommandExt;

    let mut shell = Command::new("sh");
    shell.args(["-c", "echo; read _; kill -KILL 0"]);
    let mut watchdog =
        shell.stdin(std::process::Stdio::piped()).stdout(std::process::Stdio::piped()).process_group(0).spawn()?;
    // Wait until the shell is ready, so that its start-up is not timed.
    watchdog.stdout.as_mut().map(|ready| ready.read_exact(&mut [0])).transpose()?;
    command.process_group(watchdog.id().cast_signed());
    Ok(Some(watchdog))
}

#[cfg(not(unix))]
fn start_watchdog(_: &mut Command) -> io::Result<Option<Child>> {
    Ok(None)
}
