//! bitdoku for C. `include/bitdoku.h` documents each function, and what its caller must provide.

// Safety is the caller's, as the header states it.
#![allow(clippy::missing_safety_doc)]

use std::ffi::{c_char, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind};

use engine::{Count, Grid, Outcome, Solver};

const CLASH: i8 = -1;
const BAD_CELL: i8 = -2;
const BAD_ARGUMENT: i8 = -3;
const INTERNAL: i8 = -4;

/// Puzzles converted at a time, so that memory does not grow with a call.
const BATCH: usize = 1 << 18;

unsafe extern "C" {
    fn strnlen(text: *const c_char, most: usize) -> usize;
}

/// Runs `body`, and turns its error or its panic into a code.
fn guarded(body: impl FnOnce() -> Result<i64, i8>) -> i64 {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or(Err(INTERNAL)).unwrap_or_else(i64::from)
}

fn require(holds: bool) -> Result<(), i8> {
    if holds { Ok(()) } else { Err(BAD_ARGUMENT) }
}

/// `text` must be null, or have 81 bytes or a zero byte before then.
#[inline]
unsafe fn read(text: *const c_char) -> Result<Grid, i8> {
    require(!text.is_null())?;
    // SAFETY: `strnlen` reads no further than the caller promises, and the slice has only the bytes that it has read.
    let bytes = unsafe { std::slice::from_raw_parts(text.cast(), strnlen(text, 81)) };
    str::from_utf8(bytes).ok().and_then(|text| text.parse().ok()).ok_or(BAD_CELL)
}

/// `text` must have room for 81 bytes.
#[inline]
unsafe fn write(solution: Option<&Grid>, text: *mut c_char) {
    if let Some(solution) = solution {
        // SAFETY: the caller promises the room, and bytes need no alignment.
        unsafe { text.cast::<[u8; 81]>().write(solution.to_ascii()) }
    }
}

fn status(outcome: &Outcome) -> i8 {
    match outcome {
        Outcome::Unsolvable => 0,
        Outcome::Unique(_) | Outcome::Solved(_) => 1,
        Outcome::Multiple(_) => 2,
        Outcome::Invalid(_) => CLASH,
        Outcome::GaveUp => INTERNAL,
    }
}

fn number(count: Count) -> i64 {
    match count {
        Count::Exactly(count) | Count::AtLeast(count) => count.try_into().unwrap_or(i64::MAX),
        Count::Invalid(_) => CLASH.into(),
        Count::GaveUp => INTERNAL.into(),
    }
}

/// Gives `answer` the puzzles a batch at a time, and `deliver` each index with its answer, if its cells were sound.
///
/// `puzzles` must be null, or have `count` puzzles `stride` bytes apart.
unsafe fn for_each<T>(
    (puzzles, count, stride): (*const c_char, usize, usize),
    answer: impl Fn(&[Grid]) -> Vec<T>,
    mut deliver: impl FnMut(usize, Option<T>),
) -> Result<i64, i8> {
    require(
        !puzzles.is_null() && stride >= 81 && count.checked_mul(stride).is_some_and(|size| size <= isize::MAX as usize),
    )?;
    for first in (0..count).step_by(BATCH) {
        let mut grids = Vec::new();
        let mut indexes = Vec::new();
        for index in first..count.min(first + BATCH) {
            // SAFETY: the caller promises a puzzle at each of these offsets.
            match unsafe { read(puzzles.add(index * stride)) } {
                Ok(grid) => {
                    grids.push(grid);
                    indexes.push(index);
                }
                Err(_) => deliver(index, None),
            }
        }
        indexes.into_iter().zip(answer(&grids)).for_each(|(index, answer)| deliver(index, Some(answer)));
    }
    Ok(0)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitdoku_solve(puzzle: *const c_char, solution: *mut c_char) -> c_int {
    guarded(|| {
        require(!solution.is_null())?;
        // SAFETY: the header asks for a puzzle.
        let outcome = Solver::new().solve(&unsafe { read(puzzle) }?);
        // SAFETY: and for room for a solution.
        unsafe { write(outcome.solution(), solution) };
        Ok(status(&outcome).into())
    }) as c_int
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitdoku_count(puzzle: *const c_char, limit: u64) -> i64 {
    guarded(|| {
        require(limit > 0)?;
        // SAFETY: the header asks for a puzzle.
        Ok(number(Solver::new().count(&unsafe { read(puzzle) }?, limit)))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitdoku_solve_many(
    puzzles: *const c_char,
    count: usize,
    stride: usize,
    solutions: *mut c_char,
    statuses: *mut i8,
) -> c_int {
    guarded(|| {
        require(!solutions.is_null() && !statuses.is_null())?;
        // SAFETY: the header asks for room for a solution and a status at each index.
        let deliver = |index: usize, outcome: Option<Outcome>| unsafe {
            write(outcome.as_ref().and_then(Outcome::solution), solutions.add(index * stride));
            statuses.add(index).write(outcome.as_ref().map_or(BAD_CELL, status));
        };
        // SAFETY: and for that many puzzles.
        unsafe { for_each((puzzles, count, stride), |grids| Solver::new().solve_all(grids), deliver) }
    }) as c_int
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitdoku_count_many(
    puzzles: *const c_char,
    count: usize,
    stride: usize,
    limit: u64,
    counts: *mut i64,
) -> c_int {
    guarded(|| {
        require(!counts.is_null() && limit > 0)?;
        // SAFETY: the header asks for room for a count at each index.
        let deliver = |index: usize, count: Option<Count>| unsafe {
            counts.add(index).write(count.map_or(BAD_CELL.into(), number));
        };
        // SAFETY: and for that many puzzles.
        unsafe { for_each((puzzles, count, stride), |grids| Solver::new().count_all(grids, limit), deliver) }
    }) as c_int
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitdoku_solver(
    puzzle: *const c_char,
    limit: usize,
    _configuration: u32,
    solution: *mut c_char,
    guesses: *mut usize,
) -> usize {
    guarded(|| {
        require(!solution.is_null() && limit > 0)?;
        // SAFETY: the header asks for a puzzle.
        let search = Solver::new().search(&unsafe { read(puzzle) }?, limit as u64);
        // SAFETY: and for room for a solution, and for the guesses unless that is null.
        unsafe {
            write(search.solution.as_ref(), solution);
            if let Some(guesses) = guesses.as_mut() {
                *guesses = search.guesses as usize;
            }
        }
        Ok(number(search.count).max(0))
    }) as usize
}
