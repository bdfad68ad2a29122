//! Making a hard puzzle harder, a few clues at a time.

use super::dig::{Draft, Invariant, dig};
use super::grade::guesses;
use super::options::Symmetry;
use crate::puzzle::{Cell, Digit, Grid};
use crate::solver::are_unique;
use crate::util::Random;

/// The climb ends at this many [`guesses`].
const ENOUGH_GUESSES: u32 = 100;
/// The climb also ends after this many steps. Strict symmetries can need that many.
const MOST_STEPS: usize = 400;
const NEIGHBOURS_PER_STEP: usize = 1024;

/// A puzzle with one solution and no spare orbit of clues, which takes at least as many guesses as `start`.
pub(super) fn climb(start: Grid, symmetry: Symmetry, random: &mut Random) -> Grid {
    let leaders = symmetry.leaders();
    let mut best = Scored::of(start, 0);
    let mut here = best;
    for _ in 0..MOST_STEPS {
        if best.guesses >= ENOUGH_GUESSES {
            break;
        }
        let mut neighbours: Vec<Grid> =
            (0..NEIGHBOURS_PER_STEP).filter_map(|_| neighbour(here.puzzle, symmetry, &leaders, random)).collect();
        neighbours.sort_unstable();
        neighbours.dedup();
        // Always moving on, even to an easier puzzle, keeps the climb from ending at a local maximum.
        let mut next: Option<Scored> = None;
        for (&puzzle, is_unique) in neighbours.iter().zip(are_unique(&neighbours)) {
            if is_unique && puzzle != here.puzzle {
                next = next.max(Some(Scored::of(puzzle, next.map_or(0, |next| next.guesses))));
            }
        }
        let mut draft = [Draft::shuffled(next.unwrap_or(here).puzzle, symmetry, random)];
        dig(&mut draft, symmetry, Invariant::Unique);
        here = Scored::of(draft[0].puzzle, 0);
        best = best.max(here);
    }
    best.puzzle
}

/// More guesses are better. The puzzle only breaks ties.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Scored {
    guesses: u32,
    puzzle: Grid,
}

impl Scored {
    /// Scores a puzzle. A score below `floor` need not be exact, since it has lost already.
    fn of(puzzle: Grid, floor: u32) -> Scored {
        Scored { guesses: guesses(&puzzle, floor), puzzle }
    }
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
