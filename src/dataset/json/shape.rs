//! Finding the rows of a JSON document.
//!
//! The items of an array are rows. An object is one row, or has a row under each key, or a column under each key, or
//! sets such as `"easy"` and `"hard"` that are any of these in turn. Its names and the places of its puzzles say which.

use std::collections::HashMap;

use super::row::{chat, value};
use super::walk::{children, for_each_child, is_container, is_object, unquoted};
use crate::dataset::options::ReadOptions;
use crate::dataset::roles::names::{Named, is_called, meaning};
use crate::dataset::value::Value;

/// Longer arrays are lists of things, however they are indented.
const LONGEST_GRID_BYTES: usize = 16 << 10;
/// Grids that are enough to tell a member of puzzles from one of solutions.
const SAMPLE_GRIDS: usize = 32;

/// One column's part of a row. `name` is a position in [`Shape::names`]. A document is under 4 GiB.
#[derive(Clone, Copy)]
pub struct Part {
    pub starts_row: bool,
    pub name: u16,
    pub start: u32,
    pub end: u32,
}

pub struct Shape<'a> {
    document: &'a str,
    options: &'a ReadOptions,
    pub parts: Vec<Part>,
    /// The first is empty, for a part that is a whole row.
    pub names: Vec<String>,
    /// The names of the items of rows that are arrays.
    pub item_names: Vec<String>,
}

/// A member of an object, and the grids in it.
struct Member<'a> {
    key: String,
    text: &'a str,
    /// Whether it is one value, rather than a collection of them.
    is_leaf: bool,
    puzzles: usize,
    damaged: usize,
    complete: usize,
}

impl<'a> Member<'a> {
    fn all(object: &'a str) -> Vec<Member<'a>> {
        let member = |(key, text)| {
            let mut member = Member { key, text, is_leaf: is_leaf(text), puzzles: 0, damaged: 0, complete: 0 };
            member.count(text);
            member
        };
        children(object).into_iter().map(member).collect()
    }

    fn count(&mut self, text: &str) {
        if text.len() < "4e80".len() || self.puzzles + self.damaged + self.complete >= SAMPLE_GRIDS {
            return;
        }
        if !is_leaf(text) {
            return for_each_child(text, |_, child| self.count(child));
        }
        let grids = chat(text).map_or_else(|| value(text), |[question, _]| question).grids();
        match grids.last() {
            Some(last) if last.is_puzzle() => self.puzzles += 1,
            Some(last) if last.has_blanks => self.damaged += 1,
            Some(_) => self.complete += 1,
            None => {}
        }
    }

    fn has_grids(&self) -> bool {
        self.puzzles + self.damaged + self.complete > 0
    }

    fn has_puzzles(&self) -> bool {
        self.puzzles > 0 || self.damaged > self.complete
    }

    fn has_only_answers(&self) -> bool {
        self.has_grids() && !self.has_puzzles()
    }

    /// What its key names it as. `puzzle7` is one puzzle of a set, not the column of them.
    fn named(&self) -> Option<Named> {
        meaning(&self.key).map(|(named, _)| named).filter(|_| !self.key.contains(|mark: char| mark.is_ascii_digit()))
    }

    fn is_named_as_answer(&self) -> bool {
        matches!(meaning(&self.key), Some((Named::Label | Named::Prediction, _)))
    }
}

fn is_leaf(text: &str) -> bool {
    let is_grid = || text.len() <= LONGEST_GRID_BYTES && matches!(value(text), Value::Cells(_));
    !is_container(text) || (!is_object(text) && (is_grid() || chat(text).is_some()))
}

fn are_numbered(members: &[Member]) -> bool {
    members.iter().all(|member| member.key.parse::<i64>().is_ok())
}

/// The position of the only member that passes `test`.
fn only<'a>(members: &[Member<'a>], test: impl Fn(&Member<'a>) -> bool) -> Option<usize> {
    let mut found = (0..members.len()).filter(|&index| test(&members[index]));
    found.next().filter(|_| found.next().is_none())
}

impl<'a> Shape<'a> {
    pub fn new(document: &'a str, options: &'a ReadOptions) -> Shape<'a> {
        Shape { document, options, parts: Vec::new(), names: vec![String::new()], item_names: Vec::new() }
    }

    /// Adds the rows of a whole value.
    pub fn split(&mut self, text: &'a str) {
        match is_object(text) {
            _ if is_leaf(text) => self.push("", text, true),
            true => self.split_object(text),
            false => for_each_child(text, |_, item| self.push("", item, true)),
        }
    }

    fn split_object(&mut self, object: &'a str) {
        let mut members = Member::all(object);
        let member = |key: &str| members.iter().find(|member| member.key == key).map(|member| member.text);
        // The `split` and `table` orients of pandas.
        if let Some(data) =
            member("data").filter(|_| member("index").or(member("columns")).or(member("schema")).is_some())
        {
            let name = |(_, name): (String, &str)| {
                if name.starts_with('"') {
                    String::from_utf8_lossy(&unquoted(name)).into_owned()
                } else {
                    name.to_owned()
                }
            };
            self.item_names = children(member("columns").unwrap_or_default()).into_iter().map(name).collect();
            return self.split(data);
        }
        // `--column easy.puzzle` picks one set.
        let leads_to = |member: &Member| {
            self.options
                .column
                .as_ref()
                .is_some_and(|wanted| wanted.split('.').rev().skip(1).any(|key| key == member.key))
        };
        if let Some(set) = only(&members, |member| leads_to(member) && !member.is_leaf) {
            members = vec![members.swap_remove(set)];
        }

        if self.is_row(&members) && !are_numbered(&members) {
            return self.push("", object, true);
        }
        if let Some(lead) = self.named_member(&members).filter(|&lead| !members[lead].is_leaf) {
            return self.split_columns(&members, lead);
        }
        // Where only the inner keys are numbers, it is those that number the rows.
        let is_row = |member: &Member| {
            let inner = Member::all(member.text);
            self.is_row(&inner) && (are_numbered(&members) || !are_numbered(&inner))
        };
        let are_rows = members.iter().all(|member| is_object(member.text) || member.text == "null")
            && members.iter().filter(|member| member.has_puzzles()).take(SAMPLE_GRIDS).any(is_row);
        if are_rows || (are_numbered(&members) && members.iter().all(|member| member.is_leaf)) {
            return members.iter().for_each(|member| self.push("", member.text, true));
        }
        let lead = only(&members, Member::has_puzzles).or_else(|| {
            members.iter().position(Member::has_grids).filter(|_| !members.iter().any(Member::has_puzzles))
        });
        match lead.filter(|&lead| {
            !members[lead].is_leaf && members.iter().all(|member| !member.is_leaf || !member.has_grids())
        }) {
            Some(lead) => self.split_columns(&members, lead),
            None => self.split_sets(&members),
        }
    }

    /// The member that a flag or its own name makes the puzzles, or the predictions.
    fn named_member(&self, members: &[Member]) -> Option<usize> {
        let flagged =
            |member: &Member| self.options.column.as_ref().is_some_and(|wanted| is_called(&member.key, wanted));
        let is_puzzle = |member: &Member| member.named() == Some(Named::Puzzle);
        let is_answer = |member: &Member| member.named().is_some() && member.is_named_as_answer();
        only(members, flagged)
            .or_else(|| only(members, |member| is_puzzle(member) && member.has_grids()))
            .or_else(|| {
                members
                    .iter()
                    .position(|member| is_puzzle(member) && member.has_grids())
                    .filter(|_| members.iter().any(is_answer))
            })
            .or_else(|| {
                (!members.iter().any(Member::has_puzzles))
                    .then(|| only(members, is_puzzle).or(members.iter().position(is_answer)))?
            })
    }

    /// Whether an object is one record: it names a single puzzle, or has one beside other values.
    fn is_row(&self, members: &[Member]) -> bool {
        let is_detail = |member: &Member| member.is_leaf && member.text != "null" && member.damaged == 0;
        let is_beside_others = |&puzzle: &usize| {
            let is_alone = members.len() == 1 && chat(members[puzzle].text).is_none();
            members[puzzle].is_leaf
                && !is_alone
                && (members.len() == 1 || members.iter().filter(|member| is_detail(member)).count() > 1)
        };
        match self.named_member(members) {
            Some(named) => members[named].is_leaf,
            None => only(members, Member::has_puzzles).filter(is_beside_others).is_some(),
        }
    }

    /// Each member that is a collection is a column, with a row for each key or position of the `lead`.
    fn split_columns(&mut self, members: &[Member<'a>], lead: usize) {
        let length = |text: &str| {
            let mut length = 0;
            for_each_child(text, |_, _| length += 1);
            length
        };
        let is_column = |member: &Member| {
            let is_alike = is_object(member.text) == is_object(members[lead].text);
            !member.is_leaf
                && (member.has_grids()
                    || member.is_named_as_answer()
                    || (is_alike && length(member.text) == length(members[lead].text)))
        };
        let others = members.iter().enumerate().filter(|&(index, member)| index != lead && is_column(member));
        let columns: Vec<_> = [&members[lead]]
            .into_iter()
            .chain(others.map(|(_, member)| member))
            .map(|member| (member.key.as_str(), member.text))
            .collect();
        match columns[..] {
            [(key, text)]
                if !self.options.column.as_ref().is_some_and(|wanted| is_called(key, wanted))
                    && meaning(key).is_none() =>
            {
                self.split(text)
            }
            _ => self.zip(&columns),
        }
    }

    fn zip(&mut self, columns: &[(&str, &'a str)]) {
        let is_keyed = is_object(columns[0].1);
        let column = |&(_, text): &(&str, &'a str)| {
            let (mut by_key, mut by_position) = (HashMap::new(), Vec::new());
            for_each_child(text, |key, child| match is_keyed && is_object(text) {
                true => drop(by_key.insert(key, child)),
                false => by_position.push(child),
            });
            (by_key, by_position.into_iter())
        };
        let mut others: Vec<_> = columns[1..].iter().map(column).collect();
        for_each_child(columns[0].1, |key, child| {
            let beside = others.iter_mut().zip(&columns[1..]).filter_map(|((by_key, by_position), &(name, _))| {
                Some((name, by_key.remove(&key).or_else(|| by_position.next())?))
            });
            let row: Vec<_> = [(columns[0].0, child)].into_iter().chain(beside).collect();
            let is_set = is_keyed
                && key.parse::<i64>().is_err()
                && !is_leaf(child)
                && !(is_object(child) && self.is_row(&Member::all(child)));
            if is_set {
                self.zip(&row);
            } else {
                // A row that is an array keeps its items apart.
                let is_tuple = row.len() == 1 && !is_leaf(child);
                row.iter()
                    .enumerate()
                    .for_each(|(index, &(name, text))| self.push(if is_tuple { "" } else { name }, text, index == 0));
            }
        });
    }

    /// Each member with puzzles is a set of rows. A member of solutions belongs to the one before it.
    fn split_sets(&mut self, members: &[Member<'a>]) {
        let mut rest = members;
        while let [member, after @ ..] = rest {
            rest = after;
            let labels = |next: &&Member| {
                next.has_only_answers()
                    && next.is_leaf == member.is_leaf
                    && (next.is_named_as_answer() || !next.is_leaf)
            };
            match after.first().filter(labels).filter(|_| member.has_puzzles()) {
                Some(label) if member.is_leaf => {
                    self.push("", member.text, true);
                    self.push("solution", label.text, false);
                    rest = &after[1..];
                }
                Some(label) => {
                    self.zip(&[("", member.text), ("solution", label.text)]);
                    rest = &after[1..];
                }
                None if member.has_grids() || (member.text == "null" && member.named() != Some(Named::Detail)) => {
                    self.split(member.text)
                }
                None => {}
            }
        }
    }

    fn push(&mut self, name: &str, text: &str, starts_row: bool) {
        let position = self.names.iter().position(|known| known == name).unwrap_or(self.names.len());
        let Ok(index) = u16::try_from(position) else { return };
        if position == self.names.len() {
            self.names.push(name.to_owned());
        }
        let start = text.as_ptr().addr() - self.document.as_ptr().addr();
        self.parts.push(Part { starts_row, name: index, start: start as u32, end: (start + text.len()) as u32 });
    }
}
