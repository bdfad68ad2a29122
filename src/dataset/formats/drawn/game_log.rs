//! Telling a list of puzzles from a log or a saved game, in which each puzzle comes with more grids than a label.

use super::scan::Item;
use crate::dataset::error::{ReadError, Setting};
use crate::dataset::options::Layout;
use crate::puzzle::Puzzle;

/// A grid, and what tells it from the others of its group.
struct ShownGrid<'a> {
    line: u64,
    grid: Puzzle<'a>,
    is_drawn: bool,
    /// The note above it.
    caption: Option<&'a str>,
}

impl ShownGrid<'_> {
    fn keeps_clues_of(&self, puzzle: &ShownGrid) -> bool {
        puzzle.grid.digits().iter().zip(self.grid.digits()).all(|(&clue, &digit)| clue == 0 || clue == digit)
    }

    fn is_complete(&self) -> bool {
        !self.grid.has_blanks()
    }

    /// Whether both have the same caption. Only letters count, so `Grid 01` and `Grid 02` are the same.
    fn has_caption_of(&self, other: &ShownGrid) -> bool {
        let words =
            |shown: &ShownGrid| shown.caption.unwrap_or_default().replace(|mark: char| !mark.is_alphabetic(), "");
        words(self) == words(other)
    }
}

/// Refuses the first items of an input if most of their puzzles are shown again, or have several solutions after them.
pub fn refuse_game_log(items: &[(u64, Item)], layout: Layout) -> Result<(), ReadError> {
    let mut groups: Vec<Vec<ShownGrid>> = Vec::new();
    let mut caption = None;
    for (line, item) in items {
        let shown = match item {
            Item::Note(note, _) => {
                caption = Some(note.text.as_str());
                continue;
            }
            Item::Grid { found, is_drawn } => {
                let Some(grid) = found.board() else { continue };
                ShownGrid { line: *line, grid, is_drawn: *is_drawn, caption: caption.take() }
            }
            _ => continue,
        };
        // A group is a puzzle, its later states, and then complete grids, or the puzzle again under other words.
        let goes_on = |group: &Vec<ShownGrid>| {
            let is_shown_again = shown.grid == group[0].grid && !shown.has_caption_of(&group[0]);
            shown.is_complete()
                || is_shown_again
                || (shown.keeps_clues_of(&group[0]) && !group.iter().any(ShownGrid::is_complete))
        };
        match groups.last_mut().filter(|group| goes_on(group)) {
            Some(group) => group.push(shown),
            None => groups.push(vec![shown]),
        }
    }
    groups.retain(|group| !group[0].is_complete());
    let has_pattern = groups.len() > 1 || items.iter().any(|(_, item)| matches!(item, Item::Note(..)));
    let surplus: Vec<&ShownGrid> = groups.iter().filter_map(|group| surplus(group)).collect();
    match surplus.first() {
        Some(shown) if has_pattern && 2 * surplus.len() > groups.len() => {
            let caption = shown.caption.map(|caption| format!(", as under {caption:?}")).unwrap_or_default();
            let cause = format!(
                "a puzzle is followed by more grids of the same game{caption}, so it is unclear which make a record; \
                 delete those, or make each grid a record with"
            );
            Err(ReadError::new(cause).advising(Setting::Layout, layout).at(shown.line))
        }
        _ => Ok(()),
    }
}

/// A grid of a group that is neither its puzzle nor its label, and is no puzzle of its own either.
fn surplus<'g, 'a>(group: &'g [ShownGrid<'a>]) -> Option<&'g ShownGrid<'a>> {
    let (puzzle, rest) = group.split_first()?;
    let is_solved = rest.iter().any(|shown| shown.is_complete() && shown.keeps_clues_of(puzzle));
    let is_state = |shown: &&ShownGrid| {
        !shown.is_complete() && (is_solved || !shown.has_caption_of(puzzle) || shown.is_drawn != puzzle.is_drawn)
    };
    rest.iter().find(is_state).or(rest.get(1).filter(|_| is_solved))
}
