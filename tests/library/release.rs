//! Every public item of release 0.1.0, used as a program written against it may. Add to these tests; never loosen them.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;
use std::sync::atomic::AtomicBool;

use bitdoku::{
    Cell, Clash, Count, Difficulty, Digit, Effort, Engine, Generator, Grid, GridError, Isa, Outcome, Reason, Solver,
    Status, Step, Symmetry, Transform, Unit, UnknownName, UnsupportedIsa, augment, pipeline,
};

use crate::common::{A, M, SA, padded, released};
use crate::grid;

fn is_key<T: Copy + Debug + Display + Ord + Hash + Send + Sync>() {}
fn is_error<T: std::error::Error + Send + Sync + 'static>() {}

fn has_names<T>(all: &[T], name: fn(T) -> &'static str, choices: &[(T, &str)])
where
    T: Copy + Debug + Display + Eq + FromStr<Err = UnknownName>,
{
    for &(choice, word) in choices {
        assert!(all.contains(&choice) && name(choice) == word && choice.to_string() == word);
        assert_eq!(word.parse(), Ok(choice));
    }
    assert!("?".parse::<T>().is_err());
}

#[test]
fn grids() {
    let _ = (is_key::<Grid>, is_key::<Cell>, is_key::<Digit>, is_key::<Unit>);
    let _ = (is_error::<Clash>, is_error::<GridError>, is_error::<UnknownName>, is_error::<UnsupportedIsa>);
    const CELL: Cell = Cell::new(1, 2).unwrap();
    const SEVEN: Digit = Digit::new(7).unwrap();
    assert_eq!((CELL.index(), CELL.row(), CELL.column(), SEVEN.get(), Cell::all().count()), (11, 1, 2, 7, 81));
    let mut puzzle = Grid::EMPTY;
    assert!(puzzle.can_place(CELL, SEVEN));
    puzzle.set(CELL, Some(SEVEN));
    assert_eq!((puzzle.get(CELL), puzzle.clue_count(), puzzle.to_ascii()[11]), (Some(SEVEN), 1, b'7'));
    assert_eq!(Grid::try_from(*puzzle.digits()), Grid::try_from(<[[u8; 9]; 9]>::from(puzzle)));
    assert_eq!(puzzle.canonical(), Ok(grid(&format!("{:.>81}", 1))));
    let Clash { digit, unit, cells } = grid(&padded("77")).first_clash().unwrap();
    assert_eq!((digit, &unit.cells()[..2]), (SEVEN, &cells[..]));
    assert_eq!(["1", "é"].map(str::parse::<Grid>), [Err(GridError::Length(1)), Err(GridError::Character('é'))]);
    assert_eq!(Grid::try_from([10; 81]), Err(GridError::Value(10)));
}

#[test]
fn names() {
    use {Difficulty as D, Symmetry as S};
    has_names(Engine::ALL, Engine::name, &[(Engine::Slow, "slow"), (Engine::Fast, "fast"), (Engine::Simd, "simd")]);
    let wide = [(Isa::Avx512, "avx512"), (Isa::Avx2, "avx2"), (Isa::Portable, "portable")];
    has_names(
        Isa::ALL,
        Isa::name,
        &[wide, [(Isa::Sse42, "sse4.2"), (Isa::Sse2, "sse2"), (Isa::Neon, "neon")]].concat(),
    );
    has_names(D::ALL, D::name, &[(D::Any, "any"), (D::Easy, "easy"), (D::Medium, "medium"), (D::Hard, "hard")]);
    has_names(D::ALL, D::name, &[(D::Extreme, "extreme")]);
    has_names(S::ALL, S::name, &[(S::None, "none"), (S::Rotate180, "rotate180"), (S::Rotate90, "rotate90")]);
    has_names(S::ALL, S::name, &[(S::Mirror, "mirror"), (S::Flip, "flip"), (S::Diagonal, "diagonal")]);
    assert_eq!((Engine::default(), D::default(), S::default()), (Engine::Simd, D::Any, S::None));
    assert_eq!(Status::ALL.map(Status::name), ["unique", "solved", "multiple", "unsolvable", "invalid", "gave-up"]);
}

#[test]
fn solving() {
    static STOP: AtomicBool = AtomicBool::new(false);
    assert_eq!(Isa::available().next(), Some(Isa::best()));
    let solver = Solver::default().engine(Engine::Simd).first(false).max_guesses(999).stop_when(&STOP);
    let (solver, puzzles) = (solver.isa(Isa::best()).unwrap(), [grid(A), grid(M)]);
    let (outcomes, mut effort): (Vec<Outcome>, Effort) = solver.solve_all_with_effort(&puzzles);
    assert_eq!((outcomes[0], &outcomes), (solver.solve(&puzzles[0]), &solver.solve_all(&puzzles)));
    assert!(outcomes[0].solution().unwrap().solves(&puzzles[0]));
    effort += Effort::default();
    let Effort { guesses, without_guess, rounds, lane_rounds, busy_lane_rounds, .. } = effort;
    assert!(guesses > 0 && without_guess < 2 && rounds > 0 && lane_rounds >= busy_lane_rounds);

    // These enums are exhaustive, so a new variant would break such a match.
    let status = match outcomes[1] {
        Outcome::Unique(_) => Status::Unique,
        Outcome::Solved(_) => Status::Solved,
        Outcome::Multiple(_) => Status::Multiple,
        Outcome::Unsolvable => Status::Unsolvable,
        Outcome::Invalid(_) => Status::Invalid,
        Outcome::GaveUp => Status::GaveUp,
    };
    assert_eq!(status, outcomes[1].status());
    match solver.count(&puzzles[1], 9) {
        Count::Exactly(count) => assert_eq!(count, 2),
        count @ (Count::AtLeast(_) | Count::Invalid(_) | Count::GaveUp) => panic!("{count}"),
    }
    assert_eq!(solver.count_all(&puzzles, 2), [Count::Exactly(1), Count::AtLeast(2)]);

    let mut steps = Vec::new();
    assert_eq!(solver.trace(&puzzles[0], |step| steps.push(step)), Outcome::Unique(grid(SA)));
    assert!(steps.contains(&Step::Backtrack) && steps.contains(&Step::Solution));
    assert!(steps.iter().any(|step| matches!(step, Step::Place(_, _, Reason::NakedSingle))));
    assert!(steps.iter().any(|step| matches!(step, Step::Place(_, _, Reason::HiddenSingle(_)))));
    assert!(steps.iter().any(|step| matches!(step, Step::Place(_, _, Reason::Guess))));
}

#[test]
fn seeded_series() {
    const GENERATOR: Generator = Generator::new(7).difficulty(Difficulty::Any).symmetry(Symmetry::None);
    let mut text = "puzzle,solution\n".to_owned();
    let copies = |(number, puzzle): (u64, Grid)| {
        augment([puzzle, *Solver::new().solve(&puzzle).solution().unwrap()], 11, number, 0..4).collect::<Vec<_>>()
    };
    let emitted = pipeline((0..).zip(GENERATOR.generate(0..3)), copies, |pairs| {
        text.extend(pairs.iter().map(|[puzzle, solution]| format!("{puzzle},{solution}\n")));
        Ok::<(), ()>(())
    });
    assert_eq!((emitted, text), (Ok(()), released("augment.csv")));
    let image = "915348276478296531326157948563479812194825763287631459859763124732914685641582397";
    assert_eq!(Transform::random(1, 2).clone().apply(&grid(SA)), grid(image));
}

#[cfg(feature = "dataset")]
mod files {
    use std::io::{Cursor, ErrorKind};

    use bitdoku::audit::{Audit, Deduplicator, Fate, Finding, Sameness, Score, ScoreError, check, score, solutions};
    use bitdoku::dataset::{Batch, Fault, Layout, ReadError, ReadOptions, Reader, Record};

    use super::*;
    use crate::common::{A2, SM, unsolvable};

    fn reader(text: String) -> Reader {
        let mut options = ReadOptions::default().clone();
        (options.column, options.layout, options.labels) = (Some("puzzle".to_owned()), Some(Layout::Records), true);
        (options.predictions, options.batch_size) = (false, Some(100));
        Reader::new("in", Cursor::new(format!("puzzle,solution\n{text}")), &options).unwrap()
    }

    #[test]
    fn reading() {
        let _ = (is_error::<Fault>, is_error::<ReadError>, is_error::<Finding>, is_error::<ScoreError>);
        has_names(Layout::ALL, Layout::name, &[(Layout::Records, "records"), (Layout::Grids, "grids")]);
        has_names(Layout::ALL, Layout::name, &[(Layout::Classroom, "classroom"), (Layout::Json, "json")]);
        let mut reader = reader(format!("{A},{SA}\n"));
        assert_eq!((reader.name(), reader.header()), ("in", Some(&b"puzzle,solution\n"[..])));
        let batch: Batch = reader.next().unwrap().unwrap().clone();
        let Record { line, puzzle, label, text, .. } = batch.record(0);
        assert_eq!((line, puzzle, label), (2, Ok(&batch.puzzles()[0]), Some(Ok(&grid(SA)))));
        assert_eq!((text.unwrap().len(), batch.records().len(), batch.progress()), (164, 1, 180));
        assert_eq!(Batch::default().puzzles(), []);

        let mut total = 0;
        let add = |count| {
            total += count;
            Ok::<(), ReadError>(())
        };
        let open = |path| Reader::open(path, &ReadOptions::default());
        open("datasets/hard.txt").unwrap().process(|batch| batch.puzzles().len(), add).unwrap();
        assert_eq!((total, open("absent").err().unwrap().io_kind()), (5000, Some(ErrorKind::NotFound)));
    }

    #[test]
    fn checking() {
        let text = format!("{A},{SM}\n{M},\n{},\n{},\n5,\n{SA},{SA}\n", unsolvable(), padded("11"));
        let (mut audit, mut found) = (Audit::default(), Vec::new());
        let visit = |_: &Batch, findings: &[(usize, Finding)]| {
            found.extend(findings.iter().map(|(_, finding)| finding.clone()));
            Ok::<(), ReadError>(())
        };
        audit += &check(reader(text.clone()), true, visit).unwrap();
        let Audit { puzzles, unique, multiple, unsolvable, invalid, labels, wrong_labels, not_minimal, .. } = audit;
        assert_eq!([puzzles, unique, multiple, unsolvable, invalid, labels, wrong_labels], [6, 2, 1, 1, 2, 3, 2]);
        assert_eq!((not_minimal, audit.clues[81]), (1, 1));
        use Finding::{Clash, Damaged, DamagedLabel, Multiple, SpareClue, Unsolvable, WrongLabel};
        assert!(matches!(
            found[..],
            [WrongLabel(_), Multiple, DamagedLabel(_), Unsolvable, Clash(_), Damaged(_), SpareClue(_)]
        ));
        let batch = reader(text).next().unwrap().unwrap();
        assert_eq!(solutions(&batch.records().collect::<Vec<_>>())[5], Ok(grid(SA)));
    }

    #[test]
    fn deduplicating() {
        for sameness in [Sameness::Exact, Sameness::Symmetry] {
            let (mut deduplicator, mut all) = (Deduplicator::new(sameness), Vec::new());
            deduplicator
                .exclude(reader(format!("{A},\n")), |_: &Batch, invalid: &[usize]| assert_eq!(invalid, [0; 0]))
                .unwrap();
            let visit = |_: &Batch, fates: &[Fate]| {
                all.extend_from_slice(fates);
                Ok::<(), ReadError>(())
            };
            deduplicator.dedupe(reader(format!("{A},\n{A2},\n{M},\n{M},\n5,\n")), visit).unwrap();
            let disguised = match sameness {
                Sameness::Exact => Fate::First,
                Sameness::Symmetry => Fate::DisguisedOverlap(2),
            };
            assert_eq!(all, [Fate::ExactOverlap(2), disguised, Fate::First, Fate::Repeat, Fate::Invalid]);
        }
    }

    #[test]
    fn scoring() {
        let (one, report) = (|label: &str| reader(format!("{M},{label}\n")), |_: &str, _: u64, _: &Finding| {});
        let total = score(one(SA), one(SM), report).unwrap();
        let Score { puzzles, right_puzzles, other_solutions, right_cells, blank_cells, right_blank_cells, .. } = total;
        assert_eq!([puzzles, right_puzzles, other_solutions, right_cells, blank_cells], [1, 1, 1, 81, 4]);
        assert_eq!([right_blank_cells, total.unreadable, total.left_out], [4, 0, 0]);
        let longer = score(one(SA), reader(format!("{M},{SA}\n").repeat(2)), report);
        assert!(matches!(longer, Err(ScoreError::Lengths(1, 2))));
        let _: fn(ReadError) -> ScoreError = ScoreError::Read;
    }
}
