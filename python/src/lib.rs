//! The native half of the Python package. It takes and returns arrays with a row of bytes for each grid; `bitdoku/` does the rest.

mod audit;
mod augment;
mod errors;
mod logic;
mod make;
mod messages;
mod pool;
mod read;
mod rows;
mod solve;
mod strings;

use pyo3::prelude::*;

#[pymodule(gil_used = true)]
mod _native {
    use bitdoku::Status;
    use bitdoku::logic::Technique;
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        audit::{check, dedupe, offset, score},
        augment::{augment, canonical, transforms},
        logic::{candidates, depth, explain, explain_flat, guesses, rate},
        make::{generate, generate_sized, minimize, neighbors, neighbors_cost, select, sheet},
        messages::{predictions_in, rewards},
        read::read,
        solve::{count, enumerate, estimate, solve, solve_string},
        strings::{notation, parse, spell},
    };

    #[pymodule_export]
    const INVALID: u8 = crate::rows::INVALID;
    #[pymodule_export]
    const MISSING: u8 = crate::rows::MISSING;
    #[pymodule_export]
    const TRIES: u64 = bitdoku::Selection::TRIES;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The status words, in the order of their codes.
    #[pyfunction]
    fn statuses() -> Vec<&'static str> {
        Status::ALL.map(Status::name).into()
    }

    /// The techniques, likewise.
    #[pyfunction]
    fn techniques() -> Vec<&'static str> {
        Technique::ALL.iter().map(|technique| technique.name()).collect()
    }
}
