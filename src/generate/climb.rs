//! Making a hard puzzle harder, a few clues at a time.

use super::dig::{Draft, Keep, are_unique, dig};
use super::grade::guesses;
use super::options::Symmetry;
use crate::grid::{Cell, Digit, Grid};
use crate::random::Random;

/// The climb ends at this many [`guesses`].
const ENOUGH_GUESSES: u32 = 100;
/// Or after this many steps, which strict symmetries can need.
const MOST_STEPS: usize = 400;
const NEIGHBOURS_PER_STEP: usize = 1024;

/// A puzzle with one solution and no spare orbit of clues, which takes at least as many guesses as `start`.
pub(super) fn climb(start: Grid, symmetry: Symmetry, random: &mut Random) -> Grid {
    let leaders = symmetry.leaders();
    let mut best = (guesses(&start, 0), start);
    let mut here = best;
    for _ in 0..MOST_STEPS {
        if best.0 >= ENOUGH_GUESSES {
            break;
        }
        let mut neighbours: Vec<Grid> =
            (0..NEIGHBOURS_PER_STEP).filter_map(|_| neighbour(here.1, symmetry, &leaders, random)).collect();
        neighbours.sort_unstable();
        neighbours.dedup();
        // Always moving on, even downhill, keeps the climb off the foothills.
        let mut next = None;
        for (puzzle, _) in
            neighbours.iter().zip(are_unique(&neighbours)).filter(|&(puzzle, unique)| unique && *puzzle != here.1)
        {
            next = next.max(Some((guesses(puzzle, next.map_or(0, |(height, _)| height)), *puzzle)));
        }
        let mut draft = [Draft::shuffled(next.unwrap_or(here).1, symmetry, random)];
        dig(&mut draft, symmetry, Keep::Unique);
        here = (guesses(&draft[0].puzzle, 0), draft[0].puzzle);
        best = best.max(here);
    }
    best.1
}

/// `puzzle` with one orbit of clues taken out and one or two put in at random, unless no digit fits.
fn neighbour(mut puzzle: Grid, symmetry: Symmetry, leaders: &[Cell], random: &mut Random) -> Option<Grid> {
    let leaving = pick(leaders.iter().copied().filter(|&cell| puzzle.get(cell).is_some()), random)?;
    symmetry.orbit(leaving).for_each(|cell| puzzle.set(cell, None));
    for _ in 0..=random.below(2) {
        let coming = pick(leaders.iter().copied().filter(|&cell| puzzle.get(cell).is_none()), random)?;
        for cell in symmetry.orbit(coming) {
            puzzle.set(cell, Some(pick(Digit::each(puzzle.candidates(cell)), random)?));
        }
    }
    Some(puzzle)
}

fn pick<T>(mut items: impl Iterator<Item = T> + Clone, random: &mut Random) -> Option<T> {
    items.nth(random.below(items.clone().count()))
}
