//! A sheet of puzzles to print, with their solutions at the end.

use bitdoku::logic::Rater;
use bitdoku::{Grid, Solver};

use super::page::page;

const PUZZLES_PER_PAGE: usize = 6;

pub fn sheet(puzzles: &[Grid]) -> String {
    let (mut questions, mut answers) = (Vec::new(), String::new());
    let results = Rater::new().rate_all(puzzles).into_iter().zip(Solver::new().solve_all(puzzles));
    for ((number, puzzle), (rated, outcome)) in (1..).zip(puzzles).zip(results) {
        let technique = rated.technique().map(|technique| format!(", {technique}")).unwrap_or_default();
        questions.push(figure(&format!("<b>{number}</b> Rating {rated}{technique}"), puzzle, puzzle));
        answers += &figure(&format!("<b>{number}</b>"), outcome.solution().unwrap_or(puzzle), puzzle);
    }
    let mut body = format!("<style>\n{}</style>\n", include_str!("sheet.css"));
    for figures in questions.chunks(PUZZLES_PER_PAGE) {
        body += &format!("<section class=\"puzzles\">\n{}</section>\n", figures.concat());
    }
    body += &format!("<section class=\"solutions\">\n<h2>Solutions</h2>\n{answers}</section>\n");
    page("Sudoku", &body)
}

/// `grid`, with the clues of `puzzle` in bold.
fn figure(caption: &str, grid: &Grid, puzzle: &Grid) -> String {
    let mut cells = String::new();
    for (index, (digit, clue)) in grid.digits().iter().zip(puzzle.digits()).enumerate() {
        cells += if index % 9 == 0 { "\n<tr>" } else { "" };
        cells += &match (digit, clue) {
            (0, _) => "<td></td>".to_owned(),
            (_, 0) => format!("<td>{digit}</td>"),
            _ => format!("<td><b>{digit}</b></td>"),
        };
    }
    format!("<figure><figcaption>{caption}</figcaption><table>{cells}</table></figure>\n")
}
