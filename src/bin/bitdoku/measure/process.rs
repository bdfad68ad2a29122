//! Timing a solver that is a program of its own.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use bitdoku::Grid;
use wait_timeout::ChildExt;

/// A run that ended by itself.
pub struct Finished {
    pub time: Duration,
    pub status: ExitStatus,
    pub output: File,
    /// The last line of its standard error.
    pub last_words: String,
}

/// A line as the system's shell runs it.
#[cfg(not(windows))]
pub fn shell_command(line: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", line]);
    command
}

/// `cmd` has its own rules for quotes, so the line is passed on untouched, inside the pair that `/S` takes off.
#[cfg(windows)]
pub fn shell_command(line: &str) -> Command {
    use std::os::windows::process::CommandExt;

    let mut command = Command::new("cmd");
    command.args(["/S", "/C"]).raw_arg(format!("\"{line}\""));
    command
}

/// Runs a command on `puzzles`. If it takes longer than `time_limit`, it is killed, and the result is `None`.
///
/// Input and output are files, so that this process does nothing while the other is timed.
pub fn run(command: &mut Command, puzzles: &[Grid], time_limit: Duration) -> io::Result<Option<Finished>> {
    let mut input = tempfile::tempfile()?;
    let mut output = tempfile::tempfile()?;
    let mut errors = tempfile::tempfile()?;
    input.write_all(&Grid::to_lines(puzzles))?;
    input.rewind()?;
    command.stdin(input).stdout(output.try_clone()?).stderr(errors.try_clone()?);

    let watchdog = start_watchdog(command)?;
    let start = Instant::now();
    let mut child = command.spawn()?;
    let ending = child.wait_timeout(time_limit)?;
    let time = start.elapsed();
    child.kill()?;
    child.wait()?;
    if let Some(mut watchdog) = watchdog {
        watchdog.wait()?;
    }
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
    if let Some(ready) = &mut watchdog.stdout {
        ready.read_exact(&mut [0])?;
    }
    command.process_group(watchdog.id().cast_signed());
    Ok(Some(watchdog))
}

#[cfg(not(unix))]
fn start_watchdog(_: &mut Command) -> io::Result<Option<Child>> {
    Ok(None)
}
