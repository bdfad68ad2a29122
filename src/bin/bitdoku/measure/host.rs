//! The child process in which someone else's solver is loaded and timed, and what it says to its parent.
//!
//! Each message is a line of JSON after a tag. The tag tells it from whatever the solver prints.

use std::ffi::{OsStr, c_char};
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::console::shown;

/// The first argument by which the program becomes a host. The library's path and symbol follow.
pub const FLAG: &str = "--host-library";
pub const TAG: &str = "bitdoku-host:";
/// How often a busy host says which call it is in.
pub const HEARTBEAT: Duration = Duration::from_millis(250);
/// The calls that are timed together: few enough that their text stays in the cache, as in the solver's own harness.
const CHUNK: usize = 512;

/// The usual signature of Sudoku benchmarks:
///
/// `size_t f(const char *puzzle, size_t limit, uint32_t configuration, char *solution, size_t *guesses)`.
type Function = unsafe extern "C" fn(*const c_char, usize, u32, *mut c_char, *mut usize) -> usize;

/// 81 cells and then zeros, with room for a solver that reads or writes whole vectors.
type Text = [u8; 128];

#[derive(Serialize, Deserialize)]
pub struct HostRequest {
    /// 81 characters for each puzzle.
    pub cells: String,
    pub limit: usize,
    /// How many of the first puzzles only warm the caches.
    pub lead_in: usize,
    pub pace: Pace,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Pace {
    /// The clock is read around many calls.
    Together,
    /// The clock is read around each call.
    OneByOne,
    /// Each call is announced first, so that a crash can be traced to it.
    Announced,
}

#[derive(Serialize, Deserialize)]
pub enum HostMessage {
    Loaded,
    CannotLoad(String),
    /// The index of the puzzle that the solver is working on.
    At(usize),
    Replies(Vec<Reply>),
    Done,
}

/// What one call gave.
#[derive(Serialize, Deserialize)]
pub struct Reply {
    pub solutions: usize,
    pub guesses: usize,
    pub grid: String,
    /// Its share of the time of the calls that were timed with it.
    pub nanoseconds: f64,
}

/// The index of the call under way, or `IDLE`.
static CALL: AtomicUsize = AtomicUsize::new(0);
const IDLE: usize = usize::MAX;

/// Loads the library, and answers each line of standard input.
pub fn serve(path: &OsStr, symbol: &OsStr) -> Result<()> {
    std::thread::spawn(beat);
    let function = match load(path.as_ref(), &symbol.to_string_lossy()) {
        Ok(function) => function,
        Err(error) => return send(&HostMessage::CannotLoad(format!("{error:#}"))),
    };
    CALL.store(IDLE, Ordering::Relaxed);
    send(&HostMessage::Loaded)?;
    for line in io::stdin().lines() {
        let chunks = answer(function, &serde_json::from_str(&line?)?)?;
        CALL.store(IDLE, Ordering::Relaxed);
        // Nothing is sent before the last call, so that the parent sleeps while the solver is timed.
        for replies in chunks {
            send(&HostMessage::Replies(replies))?;
        }
        send(&HostMessage::Done)?;
    }
    Ok(())
}

/// Tells the parent at each heartbeat which call is under way, so that it can spot one that never ends. If the parent
/// has gone, this ends the process.
fn beat() {
    loop {
        std::thread::sleep(HEARTBEAT);
        let call = CALL.load(Ordering::Relaxed);
        if call != IDLE && send(&HostMessage::At(call)).is_err() {
            std::process::exit(1);
        }
    }
}

fn send(message: &HostMessage) -> Result<()> {
    let line = format!("{TAG}{}\n", serde_json::to_string(message)?);
    Ok(io::stdout().write_all(line.as_bytes())?)
}

#[allow(unsafe_code)]
fn load(path: &Path, symbol: &str) -> Result<Function> {
    let cannot_load = || format!("cannot load {}", shown(path));
    // Use the full path, since the loader does not look for a bare name in the current directory.
    let file = path.canonicalize().with_context(cannot_load)?;
    // SAFETY: the user named this library in order to have its code run, initialisers included.
    let library = unsafe { libloading::Library::new(&file) }.with_context(cannot_load)?;
    let library = Box::leak(Box::new(library));
    // SAFETY: `--library` is documented to take a function of this signature, and the library is never unloaded.
    let function = unsafe { library.get::<Function>(symbol.as_bytes()) };
    Ok(*function.with_context(|| format!("{} has no C function {symbol:?}", shown(path)))?)
}

/// The replies to the puzzles after the lead-in.
fn answer(function: Function, request: &HostRequest) -> Result<Vec<Vec<Reply>>> {
    let (puzzles, _) = request.cells.as_bytes().as_chunks::<81>();
    let size = if request.pace == Pace::Together { CHUNK } else { 1 };
    let (lead_in, timed) = puzzles.split_at(request.lead_in);
    let mut chunks = Vec::new();
    let mut first = 0;
    for chunk in lead_in.chunks(size).chain(timed.chunks(size)) {
        if request.pace == Pace::Announced {
            send(&HostMessage::At(first))?;
        }
        let replies = time_calls(function, chunk, first, request.limit);
        if first >= request.lead_in {
            chunks.push(replies);
        }
        first += chunk.len();
    }
    Ok(chunks)
}

/// Calls the solver on each puzzle, and times all the calls together. `first` is the index of the first call. Such
/// solvers often keep global state, so the calls are made one at a time.
#[allow(unsafe_code)]
fn time_calls(function: Function, puzzles: &[[u8; 81]], first: usize, limit: usize) -> Vec<Reply> {
    let mut texts: Vec<Text> = vec![[0; 128]; puzzles.len()];
    for (text, puzzle) in texts.iter_mut().zip(puzzles) {
        text[..81].copy_from_slice(puzzle);
    }
    let mut grids: Vec<Text> = vec![[b'.'; 128]; puzzles.len()];
    let mut counts = Vec::with_capacity(puzzles.len());
    let start = Instant::now();
    for (index, (text, grid)) in (first..).zip(texts.iter().zip(&mut grids)) {
        CALL.store(index, Ordering::Relaxed);
        let mut guesses = 0;
        // SAFETY: the puzzle ends in a zero byte, and the solution has room for 81 cells and one more.
        let solutions = unsafe { function(text.as_ptr().cast(), limit, 0, grid.as_mut_ptr().cast(), &mut guesses) };
        counts.push((solutions, guesses));
    }
    let nanoseconds = start.elapsed().as_nanos() as f64 / puzzles.len() as f64;
    let reply = |((solutions, guesses), grid): ((usize, usize), &Text)| Reply {
        solutions,
        guesses,
        grid: String::from_utf8_lossy(&grid[..81]).into_owned(),
        nanoseconds,
    };
    counts.into_iter().zip(&grids).map(reply).collect()
}
