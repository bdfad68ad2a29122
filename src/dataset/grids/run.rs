//! Cutting a run of rows into grids.

use super::line::Row;
use crate::dataset::batch::{Batch, Reading};
use crate::dataset::error::Damage;
use crate::grid::Grid;

/// A row and its line.
pub(super) type Numbered = (u64, Row);

/// How many grids at the end of a run show whether it is still in step.
const WITNESSES: usize = 20;

/// Adds a record for each grid of a run.
pub(super) fn read(rows: &[Numbered], batch: &mut Batch) {
    if rows.iter().all(is_spacer) && rows.len() != 9 {
        return;
    }
    match by_bands(rows).or_else(|| by_spacers(rows)).or_else(|| by_nines(rows)) {
        Some(grids) => grids.into_iter().for_each(|rows| batch.push(rows[0].0, assemble(rows))),
        // There is no telling where a row was lost, so every grid of the run is in doubt.
        None => {
            let (start, end) = (rows[0].0, rows[rows.len() - 1].0);
            let damage = if rows.len() < 14 { miscount(rows) } else { Damage::Run { start, end } };
            for index in 0..((rows.len() + 4) / 9).max(1) {
                batch.push(rows[index * 9].0, Err(damage.clone().into()));
            }
        }
    }
}

/// Where gaps set the bands apart, three bands are a grid, even if one has a row too few or too many.
fn by_bands(mut rows: &[Numbered]) -> Option<Vec<&[Numbered]>> {
    let bands = rows.chunk_by(|above, below| above.0 + 1 == below.0).map(<[Numbered]>::len);
    let heights: Vec<usize> = bands.map(|height| (2..=4).contains(&height).then_some(height)).collect::<Option<_>>()?;
    let (grids, []) = heights.as_chunks::<3>() else { return None };
    grids.iter().map(|heights| rows.split_off(..heights.iter().sum())).collect()
}

/// In a spreadsheet, empty rows may lie above and between the grids, evenly.
fn by_spacers(rows: &[Numbered]) -> Option<Vec<&[Numbered]>> {
    if rows.len() <= 9 || !rows.iter().any(is_spacer) {
        return None;
    }
    let cut = |(above, stride): (usize, usize)| {
        let mut grids = Vec::new();
        for rows in rows[above..].chunks(stride) {
            let (grid, below) = rows.split_at_checked(9)?;
            grids.push(below.iter().all(is_spacer).then_some(grid)?);
        }
        rows[..above].iter().all(is_spacer).then_some(grids)
    };
    let patterns = [(0, 10), (0, 11), (1, 10), (1, 11), (2, 11)];
    patterns.into_iter().filter_map(cut).min_by_key(|grids| clashes(grids.iter().copied()))
}

fn by_nines(rows: &[Numbered]) -> Option<Vec<&[Numbered]>> {
    // A long run is read a part at a time, and the length of a part cannot show a lost row. Its clashes do.
    let is_out_of_step = rows.len().checked_sub(9 * (WITNESSES + 1)).is_some_and(|start| {
        let clashes_at = |offset: usize| clashes(rows[start + offset..].chunks_exact(9).take(WITNESSES));
        clashes_at(9) > WITNESSES / 2 && (1..9).any(|offset| clashes_at(offset) == 0)
    });
    (rows.len().is_multiple_of(9) && !is_out_of_step).then(|| rows.chunks(9).collect())
}

fn is_spacer((_, row): &Numbered) -> bool {
    matches!(row, Row::Empty)
}

fn clashes<'a>(grids: impl Iterator<Item = &'a [Numbered]>) -> usize {
    grids.filter(|rows| assemble(rows).is_ok_and(|grid| grid.first_clash().is_some())).count()
}

fn miscount(rows: &[Numbered]) -> Damage {
    Damage::Rows { start: rows[0].0, end: rows[rows.len() - 1].0, rows: rows.len() }
}

fn assemble(rows: &[Numbered]) -> Reading {
    if rows.len() != 9 {
        return Err(miscount(rows).into());
    }
    let start = rows[0].0;
    let mut grid = Grid::EMPTY;
    for (cells, &(line, ref row)) in grid.0.as_chunks_mut().0.iter_mut().zip(rows) {
        match *row {
            Row::Sound(row) => *cells = row,
            Row::Empty => {}
            Row::Miscounted(cells) => return Err(Damage::RowLength { start, line, cells }.into()),
            Row::Stray(ref value) => return Err(Damage::RowCharacter { start, line, value: value.clone() }.into()),
        }
    }
    Ok(grid)
}
