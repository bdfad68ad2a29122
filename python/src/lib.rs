//! The native half of the Python package. It takes and returns arrays with a row of bytes for each grid; `bitdoku/` does the rest.

mod audit;
mod errors;
mod jobs;
mod lists;
mod logic;
mod messages;
mod pool;
mod read;
mod rows;
mod strings;
mod table;

use pyo3::prelude::*;

#[pymodule(gil_used = true)]
mod _native {
    use bitdoku::Status;
    use bitdoku::logic::Technique;
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        audit::{dedupe, groups, in_order, offset, split},
        jobs::{canonical, check, count, depth, estimate, minimize, rate, score, solve, solve_string},
        lists::{augment, enumerate, generate, neighbors, sheet, transforms},
        logic::{candidates, explain, explain_flat},
        messages::{predictions_in, rewards},
        read::read,
        strings::{notation, parse, spell},
    };

    #[pymodule_export]
    const INVALID: u8 = bitdoku::FILLER;
    #[pymodule_export]
    const MISSING: u8 = crate::rows::MISSING;
    #[pymodule_export]
    const TRIES: u64 = bitdoku::Order::TRIES;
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
