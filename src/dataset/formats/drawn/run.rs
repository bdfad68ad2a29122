//! Cutting a run of rows into grids.

use crate::answer::{Cells, Found, Notation, Token};
use crate::puzzle::Fault;

/// A row of a drawn grid.
pub struct DrawnRow {
    pub line: u64,
    pub cells: Cells,
    /// Whether it is a spreadsheet's empty row, which may lie between grids instead.
    pub is_spacer: bool,
}

/// Cuts a run into grids, each with its first line. It tries bands, then empty rows between grids, and then cuts
/// evenly.
pub fn grids(rows: &[DrawnRow], notation: &Notation) -> Vec<(u64, Found)> {
    let side = notation.side;
    let found = |rows: &[DrawnRow]| (rows[0].line, assemble(rows, notation));
    if rows.len() == side {
        return vec![found(rows)];
    }
    if rows.iter().all(|row| row.is_spacer) {
        return Vec::new();
    }
    if let Some(grids) = by_bands(rows, notation).or_else(|| by_spacers(rows, notation)) {
        return grids.into_iter().map(found).collect();
    }
    let nearest_count = (rows.len() + side / 2) / side;
    if rows.len().is_multiple_of(side) {
        return rows.chunks(side).map(found).collect();
    }
    if nearest_count <= 1 {
        return vec![found(rows)];
    }
    // There is no telling where a row was lost, so every grid of the run is in doubt.
    let cause = out_of_step(rows[0].line, rows[rows.len() - 1].line);
    let in_doubt = |(line, found): (u64, Found)| {
        let cells = rows.iter().map(|row| row.cells.tokens.len()).take(side).sum();
        (line, Found { reading: Err(Fault::Mistyped { cause: cause.clone(), cells }), salvage: None, ..found })
    };
    rows.chunks(side).take(nearest_count).map(found).map(in_doubt).collect()
}

pub fn out_of_step(start: u64, end: u64) -> String {
    format!("rows are missing or extra in lines {start} to {end}, where nothing shows which grid they belong to")
}

/// Where gaps set the bands apart, so many bands are a grid, even if one has a row too few or too many.
fn by_bands<'a>(mut rows: &'a [DrawnRow], notation: &Notation) -> Option<Vec<&'a [DrawnRow]>> {
    let (height, bands_in_grid) = notation.symbols.size().box_shape();
    let heights: Vec<usize> =
        rows.chunk_by(|above, below| above.line + 1 == below.line).map(<[DrawnRow]>::len).collect();
    let are_bands = heights.iter().all(|other| other.abs_diff(height) <= 1)
        && 2 * heights.iter().filter(|&&other| other == height).count() > heights.len();
    if !are_bands || !heights.len().is_multiple_of(bands_in_grid) {
        return None;
    }
    heights.chunks(bands_in_grid).map(|heights| rows.split_off(..heights.iter().sum())).collect()
}

/// In a spreadsheet, one or two empty rows may lie above and between the grids, evenly.
fn by_spacers<'a>(rows: &'a [DrawnRow], notation: &Notation) -> Option<Vec<&'a [DrawnRow]>> {
    let side = notation.side;
    let are_spacers = |rows: &[DrawnRow]| rows.iter().all(|row| row.is_spacer);
    if rows.len() <= side || !rows.iter().any(|row| row.is_spacer) {
        return None;
    }
    let cut = |(above, between): (usize, usize)| {
        let grid_of = |rows: &'a [DrawnRow]| {
            rows.split_at_checked(side).filter(|(_, below)| are_spacers(below)).map(|(grid, _)| grid)
        };
        rows[above..]
            .chunks(side + between)
            .map(grid_of)
            .collect::<Option<Vec<_>>>()
            .filter(|_| are_spacers(&rows[..above]))
    };
    let has_clash = |rows: &&&[DrawnRow]| assemble(rows, notation).board().is_some_and(|board| board.violations() > 0);
    [(0, 1), (0, 2), (1, 1), (1, 2), (2, 2)]
        .into_iter()
        .filter_map(cut)
        .min_by_key(|grids| grids.iter().filter(has_clash).count())
}

/// The grid of some rows, which should be as many as its side.
pub fn assemble(rows: &[DrawnRow], notation: &Notation) -> Found {
    let side = notation.side;
    let start = rows[0].line;
    let mut cells = Cells { tokens: Vec::with_capacity(notation.cells()), stray: None };
    rows.iter().for_each(|row| cells.tokens.extend_from_slice(&row.cells.tokens));
    let mut found = Found::of_cells(&cells, notation);
    let cause = if rows.len() != side {
        format!(
            "the grid that starts at line {start} ends at line {}: {} rows found, {side} expected",
            rows[rows.len() - 1].line,
            rows.len()
        )
    } else if let Some(DrawnRow { line, cells, .. }) = rows.iter().find(|row| !row.cells.are_whole(side)) {
        let flaw = if cells.tokens.contains(&Token::Bad) {
            cells.complaint(notation)
        } else {
            format!("{} cells, {side} expected", cells.tokens.len())
        };
        format!("in the grid that starts at line {start}, line {line} has {flaw}")
    } else {
        return found;
    };
    found.reading = Err(Fault::Mistyped { cause, cells: cells.tokens.len() });
    found.salvage.take_if(|_| rows.iter().any(|row| row.cells.tokens.len() != side));
    found
}
