//! The grid rules: what cells, lines and rows are, and where the grids lie in any piece of text.

pub(super) mod boards;
pub(super) mod candidates;
pub(super) mod cells;
pub(super) mod find;
pub(super) mod lines;
pub(super) mod row;
