//! Finding the rows of a JSON document.
//!
//! The items of an array are rows. An object is one row, or has a row under each key, or a column under each key, or
//! sets such as `"easy"` and `"hard"` that are any of these in turn. Its names and the places of its puzzles say which.

use super::chat::is_chat;
use super::member::{JsonMember, SAMPLE_GRIDS, is_leaf};
use super::walk::{check_size, children, for_each_child, is_object, key_text, length, too_many_values};
use crate::answer::names::{Named, is_called, meaning};
use crate::dataset::error::{ReadError, Setting};
use crate::dataset::limits::{MAX_ITEMS, MAX_VALUES};
use crate::dataset::options::ReadOptions;

/// One column's part of a row. `name` is a position in [`Shape::names`]. `start` and `end` are offsets in the document,
/// which fit in 32 bits since a document is under 4 GiB.
#[derive(Clone, Copy)]
pub struct RowPart {
    pub starts_row: bool,
    pub name: u16,
    pub start: u32,
    pub end: u32,
}

impl RowPart {
    pub fn length(self) -> usize {
        (self.end - self.start) as usize
    }
}

pub struct Shape<'a> {
    document: &'a str,
    options: &'a ReadOptions,
    pub parts: Vec<RowPart>,
    /// The names of the columns. The first is empty, and is for a part that is a whole row.
    pub names: Vec<String>,
    /// The names of the items of rows that are arrays.
    pub item_names: Vec<String>,
    /// The offsets of the values that only say how the rows are laid out, such as the `index` of pandas.
    pub structure: Vec<u32>,
    rows: usize,
    /// Why the document cannot be read. Once there is one, nothing more is added.
    refusal: Option<ReadError>,
}

/// Whether a whole document is one object that is one record, as a line of JSON Lines is.
pub fn is_one_row(text: &str, options: &ReadOptions) -> bool {
    let mut shape = Shape::new(text, options);
    let is_split = is_object(text) && check_size(text).is_ok() && shape.split(text).is_ok();
    is_split && matches!(shape.parts[..], [part] if part.length() == text.len())
}

fn are_numbered(members: &[JsonMember]) -> bool {
    members.iter().all(|member| member.key().parse::<i64>().is_ok())
}

/// The position of the only member that passes `test`.
fn only<'a>(members: &[JsonMember<'a>], test: impl Fn(&JsonMember<'a>) -> bool) -> Option<usize> {
    let mut found = (0..members.len()).filter(|&index| test(&members[index]));
    found.next().filter(|_| found.next().is_none())
}

impl<'a> Shape<'a> {
    pub fn new(document: &'a str, options: &'a ReadOptions) -> Shape<'a> {
        Shape {
            document,
            options,
            parts: Vec::new(),
            names: vec![String::new()],
            item_names: Vec::new(),
            structure: Vec::new(),
            rows: 0,
            refusal: None,
        }
    }

    /// Adds the rows of a whole value.
    pub fn split(&mut self, text: &'a str) -> Result<(), ReadError> {
        self.split_value(text);
        self.refusal.take().map_or(Ok(()), Err)
    }

    fn offset(&self, text: &str) -> u32 {
        (text.as_ptr().addr() - self.document.as_ptr().addr()) as u32
    }

    fn split_value(&mut self, text: &'a str) {
        if self.refusal.is_some() {
            return;
        }
        if is_leaf(text) {
            self.push("", text, true);
        } else if is_object(text) {
            self.split_object(text);
        } else {
            for_each_child(text, |_, item| self.push("", item, true));
        }
    }

    /// Adds the rows of an object. These readings are tried in order: an orient of pandas, one row, columns that their
    /// names show, a row under each key, columns that their contents show, and sets.
    fn split_object(&mut self, object: &'a str) {
        let mut members = JsonMember::all(object);
        let member = |key: &str| members.iter().find(|member| member.key() == key).map(|member| member.text);
        // The `split` and `table` orients of pandas.
        if let Some(data) = member("data")
            && member("index").or(member("columns")).or(member("schema")).is_some()
        {
            let names = member("columns").filter(|names| names.len() < 1 << 20).unwrap_or_default();
            self.item_names = children(names).into_iter().map(|(_, name)| key_text(name).into_owned()).collect();
            let layout = ["index", "columns", "schema"].into_iter().filter_map(member);
            let starts: Vec<u32> = layout.map(|text| self.offset(text)).collect();
            self.structure.extend(starts);
            return self.split_value(data);
        }
        // `--column easy.puzzle` picks one set.
        let leads_to = |member: &JsonMember| {
            self.options
                .column
                .as_ref()
                .is_some_and(|wanted| wanted.split('.').rev().skip(1).any(|key| key == member.key()))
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
        // If only the inner keys are numbers, they number the rows, and so the members are columns.
        let is_row = |member: &JsonMember| {
            let inner = JsonMember::all(member.text);
            self.is_row(&inner) && (are_numbered(&members) || !are_numbered(&inner))
        };
        let are_rows = members.iter().all(|member| is_object(member.text) || member.text == "null")
            && members.iter().filter(|member| member.has_puzzles()).take(SAMPLE_GRIDS.into()).any(is_row);
        if are_rows || (are_numbered(&members) && members.iter().all(|member| member.is_leaf)) {
            return members.iter().for_each(|member| self.push("", member.text, true));
        }
        let lead = if members.iter().any(JsonMember::has_puzzles) {
            only(&members, JsonMember::has_puzzles)
        } else {
            members.iter().position(JsonMember::has_grids)
        };
        let has_lone_grid = || members.iter().any(|member| member.is_leaf && member.has_grids());
        match lead.filter(|&lead| !members[lead].is_leaf && !has_lone_grid()) {
            Some(lead) => self.split_columns(&members, lead),
            None => self.split_sets(&members),
        }
    }

    /// The member that a flag or its own name makes the puzzles, or the predictions.
    fn named_member(&self, members: &[JsonMember]) -> Option<usize> {
        let flagged =
            |member: &JsonMember| self.options.column.as_ref().is_some_and(|wanted| is_called(&member.key(), wanted));
        let is_puzzle = |member: &JsonMember| member.named() == Some(Named::Puzzle);
        let is_answer = |member: &JsonMember| member.named().is_some() && member.is_named_as_answer();
        let is_named_grids = |member: &JsonMember| is_puzzle(member) && member.has_grids();
        if let Some(chosen) = only(members, flagged).or(only(members, is_named_grids)) {
            return Some(chosen);
        }
        let first_answer = members.iter().position(is_answer);
        if first_answer.is_some() && members.iter().any(is_named_grids) {
            return members.iter().position(is_named_grids);
        }
        if members.iter().any(JsonMember::has_puzzles) { None } else { only(members, is_puzzle).or(first_answer) }
    }

    /// Whether an object is one record: it names a single puzzle, or has one beside other values.
    fn is_row(&self, members: &[JsonMember]) -> bool {
        let is_detail = |member: &JsonMember| member.is_leaf && member.text != "null" && member.damaged == 0;
        let is_beside_others = |&puzzle: &usize| {
            let is_alone = members.len() == 1 && !is_chat(members[puzzle].text);
            members[puzzle].is_leaf
                && !is_alone
                && (members.len() == 1 || members.iter().filter(|member| is_detail(member)).count() > 1)
        };
        match self.named_member(members) {
            Some(named) => members[named].is_leaf,
            None => only(members, JsonMember::has_puzzles).filter(is_beside_others).is_some(),
        }
    }

    /// Reads the members as columns, with a row for each key or position of the member at index `lead`.
    ///
    /// Another collection is a column if it is as long as that one, is named as an answer, or has grids under keys. Any
    /// other collection of grids makes the document a refusal, unless a name has settled the puzzle column.
    fn split_columns(&mut self, members: &[JsonMember<'a>], lead: usize) {
        let first = members[lead];
        let rows = length(members[lead].text);
        let is_named = self.named_member(members).is_some();
        let mut columns = vec![first];
        let mut values = rows;
        for (_, &member) in members.iter().enumerate().filter(|&(index, member)| index != lead && !member.is_leaf) {
            let is_alike = is_object(member.text) == is_object(first.text);
            let is_keyed = is_alike && is_object(first.text);
            let items = length(member.text);
            if (is_alike || member.has_grids()) && items == rows
                || member.is_named_as_answer()
                || member.has_grids() && is_keyed
            {
                columns.push(member);
                values += items;
            } else if member.has_grids() && !is_named {
                let lists = format!("the lists {:?} and {:?}", first.key(), member.key());
                let cause = format!("{lists} hold grids and differ in length, so they are no columns; choose one with");
                self.refusal = Some(ReadError::new(cause).advising(Setting::Column, ""));
            }
        }
        if self.parts.len() + values > MAX_VALUES {
            self.refusal = Some(too_many_values());
        }
        let is_flagged = self.options.column.as_ref().is_some_and(|wanted| is_called(&first.key(), wanted));
        if columns.len() == 1 && !is_flagged && meaning(&first.key()).is_none() {
            return self.split_value(first.text);
        }
        let keys: Vec<_> = columns.iter().map(JsonMember::key).collect();
        self.zip(&keys.iter().zip(&columns).map(|(key, member)| (&**key, member.text)).collect::<Vec<_>>());
    }

    /// Adds a row for each key or position of the first column, with the values that the other columns have there. Each
    /// column is a name and its JSON. A key that holds a set of rows, such as `"easy"`, is zipped in turn.
    fn zip(&mut self, columns: &[(&str, &'a str)]) {
        let document = self.document;
        let text_of = |[start, end]: [u32; 2]| &document[start as usize..end as usize];
        let is_keyed = is_object(columns[0].1);
        // The places of the keys and the values of each other column, sorted by key if they have keys.
        let mut others: Vec<Vec<[[u32; 2]; 2]>> = Vec::new();
        let mut values = self.parts.len();
        for &(_, text) in &columns[1..] {
            if self.refusal.is_some() || values > MAX_VALUES {
                self.refusal.get_or_insert_with(too_many_values);
                return;
            }
            let mut entries = Vec::with_capacity(length(text));
            let place = |text: &str| [self.offset(text), self.offset(text) + text.len() as u32];
            for_each_child(text, |key, child| entries.push([place(key), place(child)]));
            if is_keyed && is_object(text) {
                entries.sort_unstable_by_key(|&[key, _]| text_of(key));
            }
            values += entries.len();
            others.push(entries);
        }
        // Reserve the room at once. Growing by doubling would take up to twice as much, and hold the old block too.
        self.parts.reserve(length(columns[0].1).saturating_mul(columns.len()).min(values + MAX_ITEMS));
        let mut position = 0;
        for_each_child(columns[0].1, |key, child| {
            let beside = others.iter().zip(&columns[1..]).filter_map(|(entries, &(name, text))| {
                let by_key = || entries.binary_search_by_key(&key, |&[key, _]| text_of(key)).ok();
                let index = if is_keyed && is_object(text) { by_key()? } else { position };
                Some((name, text_of(entries.get(index)?[1])))
            });
            let row: Vec<_> = [(columns[0].0, child)].into_iter().chain(beside).collect();
            position += 1;
            let is_set = is_keyed
                && key_text(key).parse::<i64>().is_err()
                && !is_leaf(child)
                && !(is_object(child) && self.is_row(&JsonMember::all(child)));
            if is_set {
                return self.zip(&row);
            }
            // A row that is an array keeps its items apart.
            let is_tuple = row.len() == 1 && !is_leaf(child);
            for (index, &(name, text)) in row.iter().enumerate() {
                self.push(if is_tuple { "" } else { name }, text, index == 0);
            }
        });
    }

    /// Each member with puzzles is a set of rows. A member of solutions belongs to the one before it.
    fn split_sets(&mut self, members: &[JsonMember<'a>]) {
        let mut rest = members;
        while let [member, after @ ..] = rest {
            rest = after;
            let labels = |next: &&JsonMember| {
                next.has_only_answers()
                    && next.is_leaf == member.is_leaf
                    && (next.is_named_as_answer() || (!next.is_leaf && length(next.text) == length(member.text)))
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
                    self.split_value(member.text)
                }
                None => {}
            }
        }
    }

    fn push(&mut self, name: &str, text: &str, starts_row: bool) {
        let position = self.names.iter().position(|known| known == name).unwrap_or(self.names.len());
        self.rows += usize::from(starts_row);
        let has_room = self.rows <= MAX_ITEMS && self.parts.len() < MAX_VALUES;
        let Some(index) = u16::try_from(position).ok().filter(|_| has_room) else {
            self.refusal.get_or_insert_with(too_many_values);
            return;
        };
        if position == self.names.len() {
            self.names.push(name.to_owned());
        }
        let start = self.offset(text);
        self.parts.push(RowPart { starts_row, name: index, start, end: start + text.len() as u32 });
    }
}
