//! What this project's own program, bindings and benchmarks share. It is not part of the API, and may change in any
//! release.

#![allow(missing_docs)]

pub use crate::audit::{check_records, score_records};
pub use crate::board::{BadSymbols, Board, Size, Symbols, UnknownSize};
#[cfg(feature = "dataset")]
pub use crate::dataset::{boards_of, files_of, holds_only_solutions, taking_boards};
pub use crate::pool::own_pool;
pub use crate::record::Records;
pub use crate::shift::{offset_of, usual_offset};
pub use crate::solver::kernels::{Kernel, lanes, repeat};
pub use crate::solver::{count_boards, list_solutions, solve_boards};
