//! The seventh rule: whatever is written to a file ends in a record, or is counted as skipped.

use std::io::Cursor;

use bitdoku::dataset::{ReadOptions, Reader};
use bitdoku::{Grid, Transform};
use proptest::prelude::*;

use crate::common::A;
use crate::{grid, seeded};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Item {
    Puzzle,
    Cut,
    Word,
    Missing,
    Comment,
    CommentedOut,
}

#[derive(Clone, Copy, Debug)]
enum Format {
    Lines,
    Table(char),
    JsonLines,
    JsonList,
    JsonKeys,
    Xml,
}

fn puzzle(index: usize) -> Grid {
    Transform::random(3, index as u64).apply(&grid(A))
}

fn spell(format: Format, items: &[Item]) -> String {
    let each = items.iter().enumerate().map(|(index, item)| {
        let text = match item {
            Item::Puzzle | Item::CommentedOut => puzzle(index).to_string(),
            Item::Cut => puzzle(index).to_string()[3..].to_owned(),
            Item::Word | Item::Comment => "no luck".to_owned(),
            Item::Missing => "N/A".to_owned(),
        };
        let key = format!("day_{}", char::from(b'a' + index as u8));
        match (format, matches!(item, Item::Comment | Item::CommentedOut)) {
            (Format::Lines | Format::Table(_) | Format::JsonLines, true) => format!("# {text}"),
            (Format::Lines, _) => text,
            (Format::Table(delimiter), _) => format!("{index}{delimiter}{text}"),
            (Format::JsonLines, _) => format!("{{\"loss\": NaN, \"quiz\": \"{text}\"}}"),
            (Format::JsonList, _) => format!("\"{text}\""),
            (Format::JsonKeys, _) => format!("\"{key}\": \"{text}\""),
            (Format::Xml, true) => format!("<note>{text}</note>"),
            (Format::Xml, _) => format!("<game data=\"{text}\"/>"),
        }
    });
    let each: Vec<String> = each.collect();
    match format {
        Format::Lines | Format::JsonLines => each.join("\n"),
        Format::Table(delimiter) => format!("id{delimiter}puzzle\n{}\n", each.join("\r\n")),
        Format::JsonList => format!("[{}]", each.join(",\n")),
        Format::JsonKeys => format!("{{{}}}", each.join(",\n")),
        Format::Xml => format!("<opensudoku>\n{}\n</opensudoku>", each.join("\n")),
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn records_and_skipped_items_are_all_that_was_written(
        format in prop::sample::select(&[
            Format::Lines, Format::Table(','), Format::Table('\t'), Format::JsonLines, Format::JsonList,
            Format::JsonKeys, Format::Xml,
        ][..]),
        items in prop::collection::vec(
            prop::sample::select(&[
                Item::Puzzle, Item::Puzzle, Item::Puzzle, Item::Cut, Item::Word, Item::Missing, Item::Comment,
                Item::CommentedOut,
            ][..]),
            1..20,
        ),
        batch_size in prop::sample::select(&[1, 8192][..]),
    ) {
        let items = [&items[..], &[Item::Puzzle; 3]].concat();
        let text = spell(format, &items);
        let mut options = ReadOptions::default();
        options.batch_size = Some(batch_size);
        let reader = match Reader::new("in", Cursor::new(text.clone()), &options) {
            Ok(reader) => reader,
            Err(error) => {
                prop_assert!(error.to_string().contains("`column`"), "{error}\n{text}");
                return Ok(());
            }
        };
        let summary = reader.summary();
        let mut records = Vec::new();
        reader.for_each(|batch| records.extend(batch.unwrap().records.puzzles.rows().map(|puzzle| puzzle.ok()?.grid())));
        prop_assert_eq!(records.len() as u64 + summary.skipped_count(), items.len() as u64, "{}", text);
        prop_assert_eq!(summary.skipped().len() as u64, summary.skipped_count());

        // No grid is skipped without a message.
        let grids = items.iter().filter(|item| matches!(item, Item::Puzzle | Item::CommentedOut)).count();
        prop_assert_eq!(records.iter().flatten().count() as u64 + summary.skipped_grids(), grids as u64, "{}", text);
    }
}
