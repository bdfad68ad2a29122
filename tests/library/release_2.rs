//! The public items that commit 3dfc15a added, used as a program written against it may. Never loosen these tests.

use bitdoku::audit::{
    Deduplicator, Fate, Finding, GroupScores, Mark, Sameness, Score, check_all, score_all, solutions_of,
};
use bitdoku::logic::{
    BadRating, Deduction, Ending, Explanation, Link, Rated, Rater, Rating, Technique, explain, explain_all,
    mean_guesses,
};
use bitdoku::{
    Count, Engine, Generator, Grid, Ideas, Listing, Outcome, Search, Selection, Solver, Status, Transform, Unmet,
    enumerate, minimize_all,
};

use crate::common::{A, A2, M, SA, SM};
use crate::grid;

#[test]
fn searching() {
    let solver = Solver::new().engine(Engine::Solo);
    let Search { count, solution, guesses, .. } = solver.search(&grid(M), 9);
    assert_eq!((count, count.status()), (Count::Exactly(2), Status::Multiple));
    assert!(solution.unwrap().solves(&grid(M)) && guesses > 0);
    assert_eq!(Status::Unsolvable.sentence(), "No solution exists.");
    let _ = |ideas: Ideas| -> Outcome { solver.trace_with(ideas, &grid(A), |_| {}) };
    let Listing { index, solutions, total, .. } = enumerate(&[grid(M)], 9).flatten().next().unwrap();
    assert_eq!((index, solutions.len(), total), (0, 2, Some(Count::Exactly(2))));
    assert_eq!(Grid::from_lossy([10; 81]), Grid::EMPTY);
    assert_eq!(Grid::EMPTY.legal_digits(), Ok([0x1ff; 81]));
}

#[test]
fn making() {
    let selection: Selection = Generator::new(7).select(Some(22..=22), None).unwrap().tries(Selection::TRIES);
    let puzzles = selection.generate(1).unwrap();
    assert!(puzzles[0].to_string().starts_with("..7.5..1...6....8....1.....4.1....2"));
    let visit = |streamed: &[Grid], _tries: u64| {
        assert!(puzzles.starts_with(streamed));
        Ok::<(), Unmet>(())
    };
    selection.stream(1, visit).unwrap();
    assert_eq!(minimize_all(&[grid(M)], 7), [Err(Status::Multiple)]);
    let transform = Transform::of_copy(11, 0, 0);
    let first_cell = grid(SA).digits()[usize::from(transform.sources()[0])];
    assert_eq!(transform.apply(&grid(SA)).digits()[0], transform.labels()[usize::from(first_cell)]);
}

#[test]
fn rating() {
    const RATER: Rater = Rater::new().max_rating(Rating::NESTED);
    let rated: Rated = RATER.rate(&grid(A));
    let (rating, technique) = (rated.rating().unwrap(), rated.technique().unwrap());
    assert_eq!((rating.tenths(), f64::from(rating), technique.name()), (26, 2.6, "pointing"));
    assert_eq!(
        (technique.rating(), rated.status(), RATER.rate_all(&[grid(A2)])),
        (rating, Status::Unique, vec![rated])
    );
    assert!(Technique::ALL.contains(&technique) && Rating::try_from(2.6).is_ok_and(|same| same == rating));
    let low: Result<Rating, BadRating> = "1.2".parse();
    assert!(matches!(Rater::new().max_rating(low.unwrap()).rate(&grid(A)), Rated::Beyond(_)));
    assert_eq!(mean_guesses(&grid(A)), Some(6.0));

    let Explanation { steps, ending, .. } = explain(&grid(A), 1);
    let Deduction { technique, rating, place, remove, .. } = &steps[0];
    assert!(technique.rating() <= *rating && place.is_some() && remove.is_empty());
    assert_eq!((ending.name(), steps[0].chains().len()), ("step-limit", 0));
    let _ = steps[0].cells().count();
    let _ = |Link { cell, digit, holds, because, by, .. }: Link| (cell, digit, holds, because, by);
    assert!(matches!(explain_all(&[grid(M)], 9)[0].ending, Ending::Unrated(Status::Multiple)));
}

#[test]
fn auditing_slices() {
    let (puzzles, labels) = ([grid(A), grid(M)], [grid(SM)]);
    assert_eq!(check_all(&puzzles, &labels, false).0.wrong_labels, 1);
    assert!(matches!(solutions_of(&puzzles, &labels)[..], [Err(Finding::WrongLabel(_)), Ok(_)]));
    let mark = Mark::of(&grid(M), &grid(SA), Some(&grid(SM)));
    let Mark { found, solved, other_solution, right_cells, blank_cells, right_blank_cells, .. } = mark;
    assert_eq!((found && solved && other_solution, [right_cells, blank_cells, right_blank_cells]), (true, [81, 4, 4]));
    assert_eq!([mark.violations, mark.changed_clues], [0, 0]);
    assert_eq!(score_all(&[grid(M)], &[grid(SA)], &[Some(grid(SM))]), [Ok(mark)]);
    let (mut score, mut groups) = (Score::default(), GroupScores::default());
    score.add(Some(&mark));
    let mut score = Score::default();
    score.add(Some(&mark));
    groups.add("easy".to_owned(), Some(score)).unwrap();
    assert_eq!(groups.into_sorted(), [("easy".to_owned(), score)]);
    let mut deduplicator = Deduplicator::by_solution(Sameness::Symmetry);
    assert_eq!(deduplicator.exclude_all(&puzzles, &[]), [1]);
    let fates = deduplicator.dedupe_all(&[grid(A2)], &[]);
    assert!(fates == [Fate::DisguisedOverlap(1)] && !fates[0].is_kept());
}

#[cfg(feature = "dataset")]
mod files {
    use std::io::Cursor;

    use bitdoku::audit::{ScoreError, intended_solutions, score_each};
    use bitdoku::dataset::write::{Chunk, Column, Encoder, Format, Pair, Row, Value, Writer};
    use bitdoku::dataset::{
        Batch, Field, Plan, PlannedColumn, ReadOptions, Reader, Role, Summary, is_decoding, prediction_in, printable,
    };

    use super::*;

    fn reader(predictions: bool) -> Reader {
        let mut options = ReadOptions::default();
        (options.labels, options.rows, options.columns, options.waits) = (true, true, true, true);
        (options.label_column, options.line_buffered, options.predictions) = (Some("s".to_owned()), false, predictions);
        Reader::new("in", Cursor::new(format!("# note\nid,q,s\n7,{A},{SA}\n")), &options).unwrap()
    }

    #[test]
    fn plans_and_fields() {
        let _ = Reader::stdin;
        let mut input = reader(false);
        let Plan { format, compression, delimiter, header_line, label_position, note_lines, columns, .. } =
            input.plan();
        assert_eq!((*format, *compression, *delimiter, *header_line), ("table", None, Some(','), Some(2)));
        assert_eq!((*label_position, *note_lines), (None, 0));
        let PlannedColumn { number, name, roles, holds, .. } = &columns[1];
        assert_eq!((*number, name.as_deref(), &roles[..]), (2, Some("q"), &[Role::Puzzle][..]));
        assert_eq!((*holds, Role::Label.to_string()), ("grids with blanks", "label".to_owned()));
        let (field, summary): (Field, Summary) = (input.field("id", "--by").unwrap(), input.summary());
        let batch = input.next().unwrap().unwrap();
        assert_eq!((field.values(&batch), summary.skipped_lines()), (vec!["7".to_owned()], 1));
        assert_eq!(intended_solutions(&[batch.record(0)]), [Ok(grid(SA))]);
        assert_eq!((prediction_in(SA), printable("\n"), is_decoding()), (Some(grid(SA)), "\\n".to_owned(), false));
        let visit = |_: &Batch, marks: &[Option<Mark>]| {
            assert!(marks.iter().all(|mark| mark.unwrap().solved));
            Ok::<(), ScoreError>(())
        };
        assert_eq!(score_each(reader(false), reader(true), |_, _, _| {}, visit).unwrap().puzzles, 1);
    }

    struct Own;

    impl Row for Own {
        const COLUMNS: &'static [Column] = &[
            Column::LINE,
            Column::PUZZLE,
            Column::text("t"),
            Column::integer("i"),
            Column::real("r"),
            Column::boolean("b"),
        ];
        const FILLER: Option<u8> = None;
        const REPLACES_GRIDS: bool = false;

        fn value(&self, column: usize) -> Value<'_> {
            [Value::Null, None.into(), "x".into(), Value::Integer(1), Value::Real(0.5), Value::Boolean(true)][column]
                .clone()
        }

        fn grid(&self) -> Option<&Grid> {
            None
        }

        fn word(&self) -> Value<'_> {
            Value::Grid(&Grid::EMPTY)
        }

        fn sentence(&self) -> &'static str {
            ""
        }
    }

    #[test]
    fn writing() {
        let mut input = reader(false);
        let mut writer = Writer::new(Cursor::new(Vec::new()), "out.csv".as_ref());
        assert!(writer.is_text() && writer.can_keep(&input));
        let encoder: Encoder = writer.begin::<Own>(Some(Format::Csv), Some(&input)).unwrap();
        let chunk: Chunk = encoder.encode_for(&input.next().unwrap().unwrap(), [(0, Own)]).unwrap();
        assert!(encoder.writes_columns() && encoder.encode([Pair::new(None, None)]).is_err());
        writer.write(chunk).and_then(|()| writer.write_text(b"end")).unwrap();
        let expected = format!("id,q,s,bitdoku_t,bitdoku_i,bitdoku_r,bitdoku_b\n7,{A},{SA},x,1,0.5,true\nend");
        assert_eq!(writer.finish().unwrap().into_inner(), expected.as_bytes());
        assert_eq!(
            Format::ALL.iter().map(|format| format.name()).collect::<Vec<_>>()[..4],
            ["line", "csv", "jsonl", "grid"]
        );
    }
}
