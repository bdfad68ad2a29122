//! A sheet of puzzles to print, with their solutions at the end.

use crate::logic::Rater;
use crate::puzzle::{Grid, Puzzle, Puzzles, Status};
use crate::solver::Solver;
use crate::util::page;

const PUZZLES_PER_PAGE: usize = 6;

/// What [`sheet`] makes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sheet {
    /// A self-contained page.
    pub html: String,
    /// The status of each puzzle.
    pub statuses: Vec<Status>,
}

/// A page to print: the puzzles with their ratings, six to a sheet of paper, and then their solutions.
///
/// A puzzle that does not have exactly one solution is marked as unsound, and is given no solution.
/// Only plain 9x9 puzzles are valid.
pub fn sheet(puzzles: &Puzzles) -> Sheet {
    let puzzles = puzzles.without_candidates();
    let solutions = Solver::new().solve_column(&puzzles).solutions;
    let ratings = Rater::new().rate_column(&puzzles);
    let statuses: Vec<Status> = ratings.iter().map(|ratings| ratings.hardest.status()).collect();
    let grid = |column: &Puzzles, row| column.row(row).ok().and_then(Puzzle::grid).unwrap_or(Grid::EMPTY);
    let mut questions = Vec::new();
    let mut answers = String::new();
    for (index, &status) in statuses.iter().enumerate() {
        let puzzle = &grid(&puzzles, index);
        let number = format!("<b>{}</b>", index + 1);
        if status == Status::Unique {
            let rated = ratings[index].hardest;
            let technique = rated.technique().map(|technique| format!(", {technique}")).unwrap_or_default();
            questions.push(figure("", &format!("{number} Rating {rated}{technique}"), puzzle, puzzle));
            answers += &figure("", &number, &grid(&solutions, index), puzzle);
        } else {
            let flaw = match status {
                Status::Multiple => "multiple solutions",
                Status::Unsolvable => "no solution",
                _ => "invalid",
            };
            let caption = format!("{number} <b>Unsound: {flaw}</b>");
            questions.push(figure(" class=\"unsound\"", &caption, puzzle, puzzle));
            answers += &figure(" class=\"unsound\"", &caption, &Grid::EMPTY, &Grid::EMPTY);
        }
    }
    let mut body = String::new();
    for figures in questions.chunks(PUZZLES_PER_PAGE) {
        body += &format!("<section class=\"puzzles\">\n{}</section>\n", figures.concat());
    }
    body += &format!("<section class=\"solutions\">\n<h2>Solutions</h2>\n{answers}</section>\n");
    Sheet { html: page("Sudoku", include_str!("sheet.css"), &body), statuses }
}

/// `grid`, with the clues of `puzzle` in bold.
fn figure(attributes: &str, caption: &str, grid: &Grid, puzzle: &Grid) -> String {
    let mut cells = String::new();
    for (index, (digit, clue)) in grid.digits().iter().zip(puzzle.digits()).enumerate() {
        cells += if index % 9 == 0 { "\n<tr>" } else { "" };
        cells += &match (digit, clue) {
            (0, _) => "<td></td>".to_owned(),
            (_, 0) => format!("<td>{digit}</td>"),
            _ => format!("<td><b>{digit}</b></td>"),
        };
    }
    format!("<figure{attributes}><figcaption>{caption}</figcaption><table>{cells}</table></figure>\n")
}
