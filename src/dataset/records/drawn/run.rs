//! Cutting a run of rows into grids.

use crate::dataset::records::text::cells::Found;
use crate::dataset::records::text::row::{Numbered, Row, assemble, have_blanks};
use crate::fault::Damage;

/// How many grids at the end of a run are checked for clashes, to tell whether its rows still fall into grids by nines.
pub(super) const STEP_CHECK_GRIDS: usize = 20;

/// Cuts a run into grids, each with its first line. It tries bands, then empty rows between grids, then every nine
/// rows.
pub(super) fn grids(rows: &[Numbered]) -> Vec<(u64, Found)> {
    if rows.iter().all(is_spacer) && rows.len() != 9 {
        return Vec::new();
    }
    let found = |rows: &[Numbered]| (rows[0].0, Found { reading: assemble(rows), has_blanks: have_blanks(rows) });
    let nearest_count = (rows.len() + 4) / 9;
    match by_bands(rows).or_else(|| by_spacers(rows)).or_else(|| by_nines(rows)) {
        Some(grids) => grids.into_iter().map(found).collect(),
        None if nearest_count <= 1 => vec![found(rows)],
        // There is no telling where a row was lost, so every grid of the run is in doubt.
        None => {
            let reading = Err(Damage::Run { start: rows[0].0, end: rows[rows.len() - 1].0 }.into());
            let in_doubt =
                |rows: &[Numbered]| (rows[0].0, Found { reading: reading.clone(), has_blanks: have_blanks(rows) });
            rows.chunks(9).take(nearest_count).map(in_doubt).collect()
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

/// Cuts a run every nine rows, unless its length or the clashes in its last grids show that it is out of step.
fn by_nines(rows: &[Numbered]) -> Option<Vec<&[Numbered]>> {
    // A long run is read a part at a time, so the length of a part cannot show a lost row. Clashes show it instead:
    // most of the last grids clash as they are cut, but none does if the cut is moved by some rows.
    let is_out_of_step = rows.len().checked_sub(9 * (STEP_CHECK_GRIDS + 1)).is_some_and(|start| {
        let clashes_at = |offset: usize| clashes(rows[start + offset..].chunks_exact(9).take(STEP_CHECK_GRIDS));
        clashes_at(9) > STEP_CHECK_GRIDS / 2 && (1..9).any(|offset| clashes_at(offset) == 0)
    });
    (rows.len().is_multiple_of(9) && !is_out_of_step).then(|| rows.chunks(9).collect())
}

fn is_spacer((_, row): &Numbered) -> bool {
    matches!(row, Row::Empty)
}

fn clashes<'a>(grids: impl Iterator<Item = &'a [Numbered]>) -> usize {
    grids.filter(|rows| assemble(rows).is_ok_and(|grid| grid.first_clash().is_some())).count()
}
