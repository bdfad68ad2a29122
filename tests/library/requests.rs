//! Puzzles on a pattern, for a technique, and in several ranges of ratings.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use bitdoku::logic::{Rater, Rating, Technique};
use bitdoku::{BadPattern, Generator, Grid, Order, Pattern, Symmetry, Unmet};

use crate::common::{A, SA};
use crate::{grid, made, on_threads};

fn on(pattern: Pattern, count: u64, adjust: impl FnOnce(&mut Order)) -> Result<Vec<Grid>, Unmet> {
    made(Generator::new(4), count, |order| {
        order.pattern = Some(pattern);
        adjust(order);
    })
}

fn for_technique(technique: Technique) -> Result<Vec<Grid>, Unmet> {
    made(Generator::new(4), 2, |order| order.technique = Some(technique))
}

fn ratings(lowest: &str, highest: &str) -> RangeInclusive<Rating> {
    lowest.parse().unwrap()..=highest.parse().unwrap()
}

#[test]
fn a_full_pattern_may_rate_as_low_as_it_goes() {
    let pattern: Pattern = "xxxxxxxx.x".repeat(9)[..81].parse().unwrap();
    let lowest = Technique::LastCell.rating();
    let puzzles = on(pattern, 2, |order| order.ratings.push(lowest..=lowest)).unwrap();
    assert!(Rater::new().rate_all(&puzzles).iter().all(|rated| rated.rating() == Some(lowest)));
}

#[test]
fn puzzles_are_unique_distinct_on_their_pattern_and_of_their_technique() {
    let pattern = Pattern::from(&Generator::new(1).select(Some(26..=26), None).unwrap().generate(1).unwrap()[0]);
    let first = |count| on(pattern, count, |order| order.technique = Some(Technique::NakedPair)).unwrap();
    let puzzles = on_threads(3, || first(6));
    assert!(puzzles.iter().all(|puzzle| Pattern::from(puzzle) == pattern));
    assert!(Rater::new().rate_all(&puzzles).iter().all(|rated| rated.technique() == Some(Technique::NakedPair)));
    assert_eq!(puzzles.iter().map(|puzzle| puzzle.canonical().unwrap()).collect::<BTreeSet<_>>().len(), 6);
    assert_eq!(on_threads(1, || first(3)), puzzles[..3]);
}

#[test]
fn a_sparse_pattern_is_reached() {
    let puzzle = on(A.parse().unwrap(), 1, |_| {}).unwrap()[0];
    assert!(Pattern::from(&puzzle) == Pattern::from(&grid(A)) && Rater::new().rate(&puzzle).rating().is_some());
}

#[test]
fn a_technique_is_the_hardest_step() {
    for name in ["XY-wing", "x wing", "mixed forcing chain", "Hidden_Single_In_A_Line"] {
        let technique: Technique = name.parse().unwrap();
        let puzzles = for_technique(technique).unwrap();
        assert!(Rater::new().rate_all(&puzzles).iter().all(|rated| rated.technique() == Some(technique)));
    }
    assert!("sword".parse::<Technique>().unwrap_err().to_string().contains("swordfish, hidden triplet"));
}

#[test]
fn several_ranges_take_turns_whatever_the_count_and_the_threads() {
    let ranges = [ratings("1", "2.3"), ratings("2.5", "4.4"), ratings("4.5", "9")];
    let first = |count| made(Generator::new(4), count, |order| order.ratings = ranges.to_vec()).unwrap();
    let puzzles = on_threads(3, || first(100));
    assert_eq!(puzzles.iter().collect::<BTreeSet<_>>().len(), 100);
    for (rated, range) in Rater::new().rate_all(&puzzles).iter().zip(ranges.iter().cycle()) {
        assert!(range.contains(&rated.rating().unwrap()));
    }
    assert_eq!(on_threads(1, || first(31)), puzzles[..31]);
}

#[test]
fn plainly_impossible_requests_are_refused_with_the_reason() {
    let on = |cells: String| on(cells.parse().unwrap(), 1, |_| {});
    let too_hard = made(Generator::new(4), 1, |order| {
        order.ratings.push(ratings("7", "8"));
        order.technique = Some(Technique::XWing);
    });
    let askew = made(Generator::new(4).symmetry(Symmetry::Flip), 1, |order| order.pattern = A.parse().ok());
    for (request, reason) in [
        (on("x....".repeat(16) + "."), "under 17"),
        (on(".".repeat(18) + &"x".repeat(63)), "two empty rows"),
        (on("xxx.x.xxx".repeat(9)), "two empty columns"),
        (for_technique(Technique::DirectClaiming), "direct pointing"),
        (for_technique(Technique::NestedForcingChains), "nested"),
        (for_technique(Technique::LastCell), "54 clues"),
        (too_hard, "no such rating"),
        (askew, "symmetry"),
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
