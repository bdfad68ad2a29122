//! What this project's own program, bindings and benchmarks share. It is not part of the API, and may change in any
//! release.

#![allow(missing_docs)]

#[cfg(feature = "files")]
pub use crate::audit::{Episode, Reward, check_stream, score_stream};
pub use crate::audit::{
    Marking, TrainingCensus, augment_records, check_records, dedupe_records, exclude_records, score_records,
    why_classless,
};
#[cfg(feature = "files")]
pub use crate::dataset::{Message, files_of, holds_only_solutions, scored_apart};
pub use crate::logic::explain::explain_puzzles;
pub use crate::logic::rate::{depths_of_puzzles, rate_puzzles};
pub use crate::logic::walk::{Line, walk};
pub use crate::page::{escape, page};
pub use crate::parallel::{parallel_for_each, parallel_map};
pub use crate::pool::own_pool;
pub use crate::puzzle::{Puzzle, damaged_board};
pub use crate::record::{Label, Records};
pub use crate::shift::{offset_of, usual_offset};
pub use crate::sized::parse::notation_of_words;
pub use crate::solver::kernels::{Kernel, lanes, repeat};
