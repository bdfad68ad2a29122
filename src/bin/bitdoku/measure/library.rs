//! Someone else's solver, loaded into this process.

use std::ffi::c_char;
use std::path::Path;

use anyhow::{Context, Result};
use bitdoku::Grid;

use crate::console::shown;

/// The field's signature: `size_t f(const char *puzzle, size_t limit, uint32_t configuration, char *solution,
/// size_t *guesses)`.
type Function = unsafe extern "C" fn(*const c_char, usize, u32, *mut c_char, *mut usize) -> usize;

/// 81 cells and then zeros, with room for a solver that reads or writes whole vectors.
pub type Text = [u8; 128];

pub fn text_of(puzzle: &Grid) -> Text {
    let mut text = [0; 128];
    text[..81].copy_from_slice(&puzzle.to_ascii());
    text
}

pub struct Library {
    pub symbol: String,
    function: Function,
    /// Keeps `function` loaded.
    _library: libloading::Library,
}

/// What one call gave, apart from the grid.
#[derive(Clone, Copy)]
pub struct Reply {
    pub solutions: usize,
    pub guesses: usize,
}

impl Library {
    /// Loads `PATH:SYMBOL`.
    #[allow(unsafe_code)]
    pub fn load(argument: &str) -> Result<Library> {
        let parts = argument.rsplit_once(':').filter(|(path, symbol)| !path.is_empty() && !symbol.is_empty());
        let (path, symbol) = parts.with_context(|| format!("--library takes PATH:SYMBOL, not {argument:?}"))?;
        // The loader would look for a bare name everywhere but here.
        let file = Path::new(path).canonicalize().with_context(|| format!("cannot load {}", shown(path.as_ref())))?;
        // SAFETY: the user named this library in order to have its code run, initialisers included.
        let library = unsafe { libloading::Library::new(&file) }
            .with_context(|| format!("cannot load {}", shown(path.as_ref())))?;
        // SAFETY: `--library` is documented to take a function of this signature, and `library` outlives the pointer.
        let function = *unsafe { library.get::<Function>(symbol.as_bytes()) }
            .with_context(|| format!("{} has no C function {symbol:?}", shown(path.as_ref())))?;
        Ok(Library { symbol: bitdoku::dataset::printable(symbol), function, _library: library })
    }

    /// Such solvers often keep global state, so calls are made one at a time.
    #[allow(unsafe_code)]
    #[inline]
    pub fn solve(&mut self, puzzle: &Text, limit: usize, solution: &mut Text) -> Reply {
        let mut guesses = 0;
        // SAFETY: the puzzle ends in a zero byte, and the solution has room for 81 cells and one more.
        let solutions =
            unsafe { (self.function)(puzzle.as_ptr().cast(), limit, 0, solution.as_mut_ptr().cast(), &mut guesses) };
        Reply { solutions, guesses }
    }
}
