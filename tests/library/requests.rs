//! Puzzles on a pattern, and for a technique.

use std::collections::BTreeSet;

use bitdoku::logic::{Rater, Technique};
use bitdoku::{BadPattern, Generator, Pattern, Selection, Symmetry, Unmet};

use crate::common::{A, SA};
use crate::{grid, on_threads};

fn any() -> Selection {
    Generator::new(4).select(None, None).unwrap()
}

fn on(pattern: Pattern) -> Result<Selection, Unmet> {
    Generator::new(4).select_on(pattern, None, None)
}

#[test]
fn a_full_pattern_may_rate_as_low_as_it_goes() {
    let pattern: Pattern = "xxxxxxxx.x".repeat(9)[..81].parse().unwrap();
    let lowest = Technique::LastCell.rating();
    let puzzles = Generator::new(4).select_on(pattern, None, Some(lowest..=lowest)).unwrap().generate(2).unwrap();
    assert!(Rater::new().rate_all(&puzzles).iter().all(|rated| rated.rating() == Some(lowest)));
}

#[test]
fn puzzles_are_unique_distinct_on_their_pattern_and_of_their_technique() {
    let pattern = Pattern::from(&Generator::new(1).select(Some(26..=26), None).unwrap().generate(1).unwrap()[0]);
    let selection = on(pattern).unwrap().technique(Technique::NakedPair).unwrap();
    let puzzles = on_threads(3, || selection.generate(6).unwrap());
    assert!(puzzles.iter().all(|puzzle| Pattern::from(puzzle) == pattern));
    assert!(Rater::new().rate_all(&puzzles).iter().all(|rated| rated.technique() == Some(Technique::NakedPair)));
    assert_eq!(puzzles.iter().map(|puzzle| puzzle.canonical().unwrap()).collect::<BTreeSet<_>>().len(), 6);
    assert_eq!(on_threads(1, || selection.generate(3).unwrap()), puzzles[..3]);
}

#[test]
fn a_sparse_pattern_is_reached() {
    let puzzle = on(A.parse().unwrap()).unwrap().generate(1).unwrap()[0];
    assert!(Pattern::from(&puzzle) == Pattern::from(&grid(A)) && Rater::new().rate(&puzzle).rating().is_some());
}

#[test]
fn a_technique_is_the_hardest_step() {
    for name in ["XY-wing", "x wing", "mixed forcing chain", "Hidden_Single_In_A_Line"] {
        let technique: Technique = name.parse().unwrap();
        let puzzles = any().technique(technique).unwrap().generate(2).unwrap();
        assert!(Rater::new().rate_all(&puzzles).iter().all(|rated| rated.technique() == Some(technique)));
    }
    assert!("sword".parse::<Technique>().unwrap_err().to_string().contains("swordfish, hidden triplet"));
}

#[test]
fn plainly_impossible_requests_are_refused_with_the_reason() {
    let on = |cells: String| on(cells.parse().unwrap());
    let rated = Generator::new(4).select(None, Some("7".parse().unwrap()..="8".parse().unwrap())).unwrap();
    for (request, reason) in [
        (on("x....".repeat(16) + "."), "under 17"),
        (on(".".repeat(18) + &"x".repeat(63)), "two empty rows"),
        (on("xxx.x.xxx".repeat(9)), "two empty columns"),
        (any().technique(Technique::DirectClaiming), "direct pointing"),
        (any().technique(Technique::NestedForcingChains), "nested"),
        (any().technique(Technique::LastCell), "54 clues"),
        (rated.technique(Technique::XWing), "no such rating"),
        (Generator::new(4).symmetry(Symmetry::Flip).select_on(A.parse().unwrap(), None, None), "symmetry"),
    ] {
        assert!(matches!(request, Err(Unmet::Impossible(why)) if why.contains(reason)), "{reason}");
    }
}

#[test]
fn a_pattern_is_read_however_it_is_drawn() {
    let marks = A.replace(char::is_numeric, "#");
    let rows: Vec<String> = (0..9)
        .map(|row| &marks[9 * row..])
        .map(|row| format!("| {} | {} | {} |", &row[..3], &row[3..6], &row[6..9]))
        .collect();
    let boxed = format!("\u{feff}# my pattern\r\n*-----*\r\n{}\r\n.-----.\r\n", rows.join("\r\n"));
    for text in [marks.clone(), marks.replace('.', "0"), format!("{:#}", grid(A)), boxed] {
        assert_eq!(text.parse(), Ok(Pattern::from(&grid(A))), "{text}");
    }
    assert_eq!(marks[1..].parse::<Pattern>(), Err(BadPattern::Length(80)));
    assert_eq!([SA, &marks.replace('.', "-")].map(str::parse::<Pattern>), [Err(BadPattern::NoBlank); 2]);
}
