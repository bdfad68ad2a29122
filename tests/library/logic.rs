use std::sync::atomic::AtomicBool;

use bitdoku::logic::{Deduction, Ending, Explainer, Link, Rated, Rater, Rating, Technique, explain, mean_guesses};
use bitdoku::{Cell, Digit, Generator, Grid, Solver, Status, Transform};
use proptest::prelude::*;

use crate::common::{A, M, SA, padded, unsolvable};
use crate::{grid, on_threads, seeded};

/// Arto Inkala's puzzle of 2012.
const INKALA: &str = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";

/// *Loki*, by Philip Newman: the first puzzle known to need trial and error of depth 3.
const DEPTH_THREE: &str = "57....9..........8.1.........168..4......28.9..2.9416.....2.....6.9.82.4...41.6..";

fn rating(text: &str) -> Rating {
    text.parse().unwrap()
}

fn truth() -> Vec<(Grid, Rating)> {
    include_str!("../rated/random-5000.txt").lines().map(|line| (grid(&line[..81]), rating(&line[82..]))).collect()
}

fn extreme() -> Vec<Grid> {
    include_str!("../../datasets/extreme.txt").lines().map(grid).collect()
}

#[test]
fn ratings_agree_with_the_scale_in_each_band() {
    let (puzzles, expected): (Vec<Grid>, Vec<Rating>) = truth().into_iter().unzip();
    let rated = Rater::new().rate_all(&puzzles);
    for (band, most_wrong) in [(0..=62, 0), (63..=75, 2), (76..=93, 1)] {
        let in_band = expected.iter().zip(&rated).filter(|(expected, _)| band.contains(&expected.tenths()));
        let wrong = in_band.filter(|(expected, rated)| rated.to_string() != expected.to_string()).count();
        assert!(wrong <= most_wrong, "{wrong} wrong in {band:?}");
    }
    assert_eq!(on_threads(1, || Rater::new().rate_all(&puzzles[..300])), rated[..300]);
}

#[test]
fn a_limit_changes_only_the_ratings_above_it() {
    let puzzles: Vec<Grid> = truth().iter().take(400).map(|&(puzzle, _)| puzzle).collect();
    let full = Rater::new().rate_all(&puzzles);
    for limit in ["0", "1.2", "2.3", "2.7", "4.5", "6.2", "6.5", "7.1", "8.3"].map(rating) {
        let expected =
            full.iter().map(|&rated| if rated.rating() > Some(limit) { Rated::Beyond(limit) } else { rated });
        assert_eq!(Rater::new().max_rating(limit).rate_all(&puzzles), expected.collect::<Vec<_>>(), "{limit}");
    }
}

/// The candidates on a player's paper.
#[derive(Clone)]
struct Paper(Vec<(Cell, Digit)>);

fn are_rivals(a: (Cell, Digit), b: (Cell, Digit)) -> bool {
    let block = |cell: Cell| (cell.row() / 3, cell.column() / 3);
    let sees = a.0.row() == b.0.row() || a.0.column() == b.0.column() || block(a.0) == block(b.0);
    a != b && (a.0 == b.0 || (a.1 == b.1 && sees))
}

/// A candidate's cell, and its digit in its row, its column and its box.
fn groups((cell, digit): (Cell, Digit)) -> [(usize, u8); 4] {
    let block = cell.row() / 3 * 3 + cell.column() / 3;
    [(cell.index(), 0), (cell.row(), digit.get()), (cell.column(), digit.get()), (block, digit.get())]
}

impl Paper {
    fn new(puzzle: &Grid) -> Paper {
        let all = Cell::all().flat_map(|cell| (1..=9).map(move |digit| (cell, Digit::new(digit).unwrap())));
        Paper(all.filter(|&(cell, digit)| puzzle.can_place(cell, digit)).collect())
    }

    /// A link that is off follows from one rival, and one that is on from all the rest of its cell or of its unit.
    fn check_link(&self, chain: &[Link], index: usize) {
        let link = &chain[index];
        let own = (chain[index].cell, chain[index].digit);
        assert!(
            self.0.contains(&own)
                && link.because.is_empty() == (index == 0)
                && link.because.iter().all(|&at| at < index)
        );
        let sources: Vec<(Cell, Digit)> = link.because.iter().map(|&at| (chain[at].cell, chain[at].digit)).collect();
        assert!(link.because.iter().all(|&at| chain[at].holds == (!link.holds && link.by.is_none())), "{chain:?}");
        if index > 0 && link.by.is_none() {
            assert!(sources.iter().all(|&source| are_rivals(source, own)), "{chain:?}");
        }
        if index > 0 && link.holds {
            let is_last_of = |kind: usize| {
                self.0
                    .iter()
                    .all(|&other| other == own || groups(other)[kind] != groups(own)[kind] || sources.contains(&other))
            };
            assert!((0..4).any(is_last_of), "{chain:?}");
        }
    }

    /// An inner step must hold on this paper with only its link's sources gone, and must remove that link's candidate.
    fn check_inner(&self, chain: &[Link], link: &Link) {
        assert_eq!(link.inner.is_some(), link.by.is_some_and(|technique| technique >= Technique::OneDigitCycle));
        let Some(inner) = &link.inner else { return };
        let mut paper = self.clone();
        paper.0.retain(|&candidate| link.because.iter().all(|&at| (chain[at].cell, chain[at].digit) != candidate));
        paper.check_chains(inner);
        let own = (link.cell, link.digit);
        assert!(inner.remove == [own] || inner.place.is_some_and(|placed| are_rivals(placed, own)), "{inner}");
    }

    /// Every link follows, and the chains refute the opposite of the conclusion, or else cover all cases and agree.
    fn check_chains(&self, step: &Deduction) {
        for chain in step.chains() {
            (0..chain.len()).for_each(|index| self.check_link(chain, index));
            chain.iter().for_each(|link| self.check_inner(chain, link));
        }
        let says = |link: &Link| ((link.cell, link.digit), link.holds);
        let starts: Vec<_> = step.chains().iter().map(|chain| says(&chain[0])).collect();
        let ends: Vec<_> = step.chains().iter().map(|chain| says(&chain[chain.len() - 1])).collect();
        if starts.is_empty() || step.summary().contains("This loop") {
            return;
        }
        let (settled, holds) = step.place.map_or_else(|| (step.remove[0], false), |placed| (placed, true));
        let all_agree = ends.iter().all(|&end| end == (settled, holds));
        if starts.iter().all(|&start| start == (settled, !holds)) {
            assert!(all_agree || ends[0] == (ends[1].0, !ends[1].1), "{step}");
            return;
        }
        let cases: Vec<_> = starts.iter().filter(|start| start.1).map(|start| start.0).collect();
        let is_whole_group = |kind: usize| {
            let is_member = |other: &&(Cell, Digit)| groups(**other)[kind] == groups(cases[0])[kind];
            self.0.iter().filter(is_member).all(|member| cases.contains(member))
        };
        assert!(all_agree && (starts.contains(&(cases[0], false)) || (0..4).any(is_whole_group)), "{step}");
    }

    fn apply(&mut self, step: &Deduction, solution: &Grid) {
        assert!(step.place.is_some() == step.remove.is_empty() && step.cells().count() > 0, "{step}");
        assert_eq!(
            step.chains().is_empty(),
            step.rating < rating("6.5") || step.technique == Technique::AlignedTriplet
        );
        self.check_chains(step);
        for gone in &step.remove {
            assert!(self.0.contains(gone) && solution.get(gone.0) != Some(gone.1), "{step}");
        }
        self.0.retain(|candidate| !step.remove.contains(candidate));
        if let Some(placed) = step.place {
            assert!(self.0.contains(&placed) && solution.get(placed.0) == Some(placed.1), "{step}");
            self.0.retain(|&other| other != placed && !are_rivals(other, placed));
        }
    }
}

/// Follows a puzzle's explanation on paper, and returns its steps.
fn follow(puzzle: &Grid) -> Vec<Deduction> {
    follow_by(Explainer::new().nested(true), puzzle)
}

fn follow_by(explainer: Explainer, puzzle: &Grid) -> Vec<Deduction> {
    let explanation = explainer.explain(puzzle);
    let solution = *Solver::new().solve(puzzle).solution().unwrap();
    let mut paper = Paper::new(puzzle);
    let mut filled = *puzzle;
    for step in &explanation.steps {
        paper.apply(step, &solution);
        step.place.into_iter().for_each(|(cell, digit)| filled.set(cell, Some(digit)));
    }
    assert_eq!(filled == solution, explanation.ending == Ending::Solved);
    let rated = Rater::new().rate(puzzle);
    let hardest = explanation.steps.iter().map(|step| step.rating).max();
    if rated.rating().min(hardest) <= Some(rating("6.2")) && explanation.ending == Ending::Solved {
        assert_eq!(rated.rating(), hardest, "{puzzle}");
    }
    explanation.steps
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_step_is_true_and_the_path_ends_in_the_solution(seed: u64) {
        prop_assert!(!follow(&Generator::new(seed).generate(0..1)[0]).is_empty());
    }
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn nested_steps_are_sound_in_any_disguise(seed: u64) {
        let steps = follow(&Transform::random(seed, 0).apply(&grid(INKALA)));
        prop_assert!(steps.iter().any(|step| step.chains().iter().flatten().any(|link| link.inner.is_some())));
    }
}

#[test]
fn nested_ratings_are_the_published_ones() {
    let rater = Rater::new().nested(true);
    assert_eq!(rater.rate_column(&vec![grid(INKALA)].into())[0].to_string(), "ED=10.7/10.7/9.7");
    // It is published as 11.9.
    assert!(rater.rate(&grid(DEPTH_THREE)).rating().is_some_and(|found| found.tenths().abs_diff(119) <= 1));
    assert_eq!(rater.rate_column(&vec![grid(A)].into())[0].to_string(), "ED=2.6/1.2/1.2");
    assert_eq!(rater.rate_column(&vec![grid(M)].into())[0].to_string(), "multiple");
    assert_eq!(
        rater.max_rating(rating("10")).rate_column(&vec![grid(INKALA)].into())[0].to_string(),
        "ED=10.0+/10.0+/9.7"
    );
}

#[test]
fn a_stopped_search_gives_no_rating() {
    static STOP: AtomicBool = AtomicBool::new(true);
    let rater = Rater::new().nested(true).stop_when(&STOP);
    assert_eq!(rater.rate(&grid(INKALA)), Rated::Unrated(Status::GaveUp));
    assert_eq!(rater.depths(&vec![grid(INKALA)].into()), [Err(Status::GaveUp)]);
    let explainer = Explainer::new().nested(true).stop_when(&STOP);
    assert_eq!(explainer.explain(&grid(INKALA)).ending, Ending::Unrated(Status::GaveUp));
}

#[test]
fn depth_is_the_same_for_every_disguise() {
    for (puzzle, depth) in [(SA, Ok(0)), (A, Ok(1)), (INKALA, Ok(2)), (DEPTH_THREE, Ok(3)), (M, Err(Status::Multiple))]
    {
        let disguises: Vec<Grid> = (0..4).map(|index| Transform::random(1, index).apply(&grid(puzzle))).collect();
        assert_eq!(Rater::new().depths(&disguises.into()), [depth; 4]);
    }
}

#[test]
fn depth_is_zero_just_where_singles_suffice() {
    for (difficulty, needs_trials) in [(bitdoku::Difficulty::Medium, false), (bitdoku::Difficulty::Hard, true)] {
        let depths = Rater::new().depths(&Generator::new(3).difficulty(difficulty).generate(0..200).into());
        assert!(depths.iter().all(|&depth| (depth != Ok(0)) == needs_trials));
    }
}

#[test]
fn each_technique_that_needs_a_whole_puzzle_is_met_and_sound() {
    let mut puzzles = truth();
    puzzles.sort_by_key(|&(_, rating)| rating);
    let mut puzzles: Vec<Grid> =
        puzzles.chunk_by(|a, b| a.1 == b.1).flat_map(|alike| alike.iter().take(5)).map(|&(puzzle, _)| puzzle).collect();
    puzzles.push(grid(INKALA));
    let mut steps: Vec<Deduction> = puzzles.iter().flat_map(follow).collect();
    steps.extend(follow(&grid(DEPTH_THREE)));
    for &technique in Technique::ALL
        .iter()
        .filter(|&technique| (Technique::BivalueGrave..=Technique::NestedDynamicChains).contains(technique))
    {
        let step = steps.iter().find(|step| step.technique == technique).unwrap_or_else(|| panic!("no {technique}"));
        assert!(step.rating >= technique.rating() && step.to_string().ends_with('.'));
    }
}

#[test]
fn where_the_techniques_run_out_both_say_so() {
    let hardest = grid(INKALA);
    assert_eq!(Rater::new().rate(&hardest).to_string(), "9.5+");
    assert_eq!(Rater::new().max_rating(rating("12")).rate(&hardest).to_string(), "9.5+");
    assert_eq!(explain(&hardest, usize::MAX).ending, Ending::Stuck);
}

#[test]
fn only_a_puzzle_with_one_solution_is_rated() {
    for (puzzle, status) in
        [(M.to_owned(), Status::Multiple), (unsolvable(), Status::Unsolvable), (padded("11"), Status::Invalid)]
    {
        let puzzle = grid(&puzzle);
        assert_eq!((Rater::new().rate(&puzzle), mean_guesses(&puzzle)), (Rated::Unrated(status), None));
        assert_eq!(explain(&puzzle, 1).ending, Ending::Unrated(status));
    }
    assert_eq!(Rater::new().rate(&grid(SA)).to_string(), "0.0");
    assert_eq!(Rater::new().rate(&grid(&SA.replacen('3', ".", 1))).to_string(), "1.0");
    let hint = explain(&grid(A), 1);
    assert_eq!((hint.steps.len(), hint.ending), (1, Ending::StepLimit));
}

#[test]
fn guesses_are_fixed_and_the_same_for_every_disguise() {
    let puzzles = &extreme()[..4];
    let guesses: Vec<f64> = puzzles.iter().filter_map(mean_guesses).collect();
    assert_eq!(guesses, [79.5, 114.0, 125.5, 85.25]);
    for (index, puzzle) in puzzles.iter().enumerate() {
        assert_eq!(mean_guesses(&Transform::random(5, index as u64).apply(puzzle)), Some(guesses[index]));
    }
}

#[test]
fn a_rating_has_one_decimal() {
    assert_eq!(["7.2", "9", " 1.20"].map(|text| rating(text).tenths()), [72, 90, 12]);
    assert!(["7.25", "-1", "nan", "1e9", "hard", ""].iter().all(|text| text.parse::<Rating>().is_err()));
}
