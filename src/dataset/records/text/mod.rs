//! The grid rules: what cells, lines and rows are, and where the grids lie in any piece of text.

pub(crate) mod boards;
pub(crate) mod candidates;
pub(crate) mod cells;
pub(crate) mod find;
pub(crate) mod lines;
pub(crate) mod plain;
pub(crate) mod row;
