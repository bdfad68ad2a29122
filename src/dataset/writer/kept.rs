//! An input's own rows of text, with results added. A `bitdoku_` column that is there already is replaced in place.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use super::entry::{Entry, Written, added_columns, new_grids};
use super::refuse;
use super::respell::respell;
use super::text::{push_field, push_json, push_member, push_quoted};
use crate::answer::Notation;
use crate::answer::lines::without_ending;
use crate::dataset::columns::Batch;
use crate::dataset::formats::json::{self, JsonLines};
use crate::dataset::formats::table::Delimited;
use crate::puzzle::{Puzzles, Table};
use crate::util::sort_by_key;

/// What is to be done to the rows of one batch.
pub struct Changes<'a> {
    added: Vec<(String, Written<'a>)>,
    new_grids: Option<[&'a Puzzles; 2]>,
    notation: Notation,
    offset: i64,
}

/// New text for a part of a row.
type Edit = (Range<usize>, Vec<u8>);

/// The row of each result of `table`, as `push_row` appends it. That gets the row without its ending. The `notes`,
/// which are parts of the batch's text, keep their places among the rows.
pub fn encode(
    table: &Table,
    batch: &Batch,
    notes: Vec<Range<usize>>,
    offset: i64,
    push_row: impl Fn(&mut Vec<u8>, &[u8], &Changes, usize) -> io::Result<()>,
) -> io::Result<Vec<u8>> {
    let notation = Notation::new(batch.records.puzzles.symbols(), 0);
    let changes = Changes { added: added_columns(table), new_grids: new_grids(table), notation, offset };
    let mut text = Vec::with_capacity(table.source_rows.len() * 300);
    let mut notes = notes.into_iter().peekable();
    for (row, &source) in table.source_rows.iter().enumerate() {
        let Some(span) = batch.spans.get(source as usize) else { return refuse("the input's rows were not kept") };
        while let Some(note) = notes.next_if(|note| note.start < span.start) {
            text.extend_from_slice(&batch.text[note]);
        }
        let source_row = &batch.text[span.clone()];
        if changes.added.is_empty() {
            text.extend_from_slice(without_ending(source_row));
        } else if let Err(error) = push_row(&mut text, without_ending(source_row), &changes, row) {
            return refuse(format_args!("{}:{}: {error}", batch.name(), batch.lines[source as usize]));
        }
        text.extend_from_slice(ending(source_row));
    }
    for note in notes {
        text.extend_from_slice(without_ending(&batch.text[note.clone()]));
        text.extend_from_slice(ending(&batch.text[note]));
    }
    Ok(text)
}

/// Whether a row that is no record is worth keeping. A count of the records would go stale.
pub fn is_note(row: &[u8]) -> bool {
    !row.trim_ascii().iter().all(u8::is_ascii_digit)
}

/// The ending of a row, or the one to give it.
fn ending(row: &[u8]) -> &[u8] {
    let length = row.iter().rev().take_while(|byte| b"\r\n".contains(byte)).count();
    if length == 0 { b"\n" } else { &row[row.len() - length..] }
}

impl Changes<'_> {
    /// The results of a row as members of JSON, each after a comma. One that its `object` has already is an edit
    /// instead.
    fn as_members(&self, object: Option<&str>, row: usize, edits: &mut Vec<Edit>) -> Vec<u8> {
        let object = object.filter(|object| object.contains("\"bitdoku_")).unwrap_or("{}");
        let old_members = json::children(object);
        let mut new_members = Vec::new();
        for (name, column) in &self.added {
            if let Some((_, old)) = old_members.iter().rfind(|(key, _)| key == name) {
                let start = old.as_ptr().addr() - object.as_ptr().addr();
                let mut value = Vec::new();
                push_json(&mut value, column.entry(row));
                edits.push((start..start + old.len(), value));
            } else {
                new_members.push(b',');
                push_member(&mut new_members, name, column.entry(row));
            }
        }
        new_members
    }
    /// Adds the edits that put a row's new grids at the `places` of its old ones.
    fn replace_grids(
        &self,
        body: &[u8],
        places: [Option<Range<usize>>; 2],
        row: usize,
        edits: &mut Vec<Edit>,
    ) -> io::Result<()> {
        for (grids, place) in self.new_grids.into_iter().flatten().zip(places) {
            let Some(place) = place.filter(|place| !edits.iter().any(|(other, _)| other == place)) else { continue };
            let old = &body[place.clone()];
            let is_absent = matches!(old, b"" | b"\"\"" | b"null");
            if !is_absent && let Ok(grid) = grids.row(row) {
                edits.push((place, respell(old, grid, &self.notation, self.offset)?));
            }
        }
        Ok(())
    }
}

/// Edits the row that starts at `start` in `text`. The later parts go first, since an edit may change the length.
fn apply(text: &mut Vec<u8>, start: usize, mut edits: Vec<Edit>) {
    sort_by_key(&mut edits, |(place, _)| place.start);
    for (place, new) in edits.into_iter().rev() {
        text.splice(start + place.start..start + place.end, new);
    }
}

/// How results join the rows of one table.
pub struct KeptTable {
    pub table: Arc<Delimited>,
    /// For each result, the column that it replaces, if the table has one of its name.
    replaced: Vec<Option<usize>>,
    /// All that goes above the first record.
    pub header: Vec<u8>,
}

impl KeptTable {
    pub fn new(table: &Arc<Delimited>, columns: &Table, keeps_notes: bool) -> KeptTable {
        let added = added_columns(columns);
        let replaced: Vec<_> = added.iter().map(|(name, _)| table.column_named(name)).collect();
        let mut header = Vec::new();
        if keeps_notes {
            header.extend(table.title_rows.iter().filter(|row| is_note(row)).flatten());
        }
        if let Some((_, row)) = &table.header {
            header.extend_from_slice(without_ending(row));
            if !added.is_empty() {
                header.resize(header.len() + table.fields_lacking_in(without_ending(row)), table.delimiter());
            }
            for ((name, _), _) in added.iter().zip(&replaced).filter(|(_, replaced)| replaced.is_none()) {
                header.push(table.delimiter());
                header.extend_from_slice(name.as_bytes());
            }
            header.extend_from_slice(ending(row));
        }
        KeptTable { table: Arc::clone(table), replaced, header }
    }

    /// Whether the rows of both can share a file. Lists that gain no column may have any words beside their puzzles.
    pub fn is_like(&self, other: &KeptTable) -> bool {
        let are_bare_lists = self.table.is_list() && other.table.is_list() && self.replaced.is_empty();
        are_bare_lists || self.table.signature() == other.table.signature()
    }

    /// Appends `body` with its results. Those must lie under their own names, so a short row is padded first. A row
    /// with too many fields is an error, unless the extra ones are empty.
    pub fn push_row(&self, text: &mut Vec<u8>, body: &[u8], changes: &Changes, row: usize) -> io::Result<()> {
        let table = &self.table;
        let delimiter = table.delimiter();
        let start = text.len();
        self.push_to_width(text, body)?;
        let mut edits = Vec::new();
        for ((_, column), &replaced) in changes.added.iter().zip(&self.replaced) {
            if let Some(place) = replaced.and_then(|replaced| table.place_of(replaced, &text[start..])) {
                let mut field = Vec::new();
                self.push_field(&mut field, column.entry(row));
                edits.push((place, field));
            }
        }
        if changes.new_grids.is_some() {
            let places = table.grid_columns().map(|column| table.place_of(column?, &text[start..]));
            changes.replace_grids(&text[start..], places, row, &mut edits)?;
        }
        apply(text, start, edits);
        if !table.has_fields() && body.contains(&delimiter) && !(body.starts_with(b"\"") && body.ends_with(b"\"")) {
            let field = text.split_off(start);
            push_quoted(text, &field);
        }
        for ((_, column), _) in changes.added.iter().zip(&self.replaced).filter(|(_, replaced)| replaced.is_none()) {
            text.push(delimiter);
            self.push_field(text, column.entry(row));
        }
        Ok(())
    }

    /// Appends `body` with just as many fields as the table has.
    #[inline(always)]
    fn push_to_width(&self, text: &mut Vec<u8>, mut body: &[u8]) -> io::Result<()> {
        let delimiter = self.table.delimiter();
        let lacking = self.table.fields_lacking(body);
        let surplus = -lacking;
        for _ in 0..surplus {
            let too_wide = "the row has more fields than the others, so its results would lie in other columns";
            body = body.strip_suffix(&[delimiter]).ok_or_else(|| io::Error::other(too_wide))?;
        }
        text.extend_from_slice(body);
        for _ in 0..lacking {
            text.push(delimiter);
            self.push_field(text, Entry::Null);
        }
        Ok(())
    }

    #[inline(always)]
    fn push_field(&self, text: &mut Vec<u8>, entry: Entry) {
        let delimiter = self.table.delimiter();
        // Between spaces, only quotes show an empty field.
        if matches!(entry, Entry::Null) && delimiter == b' ' && !self.table.is_list() {
            text.extend_from_slice(b"\"\"");
        }
        push_field(text, entry, delimiter);
    }
}

/// Appends a line of JSON with its results as members. Only an object can take more members, so anything else becomes
/// the member `bitdoku_row` of a new object.
pub fn push_json_row(
    text: &mut Vec<u8>,
    lines: &JsonLines,
    body: &[u8],
    changes: &Changes,
    row: usize,
) -> io::Result<()> {
    let body = body.trim_ascii();
    let parsed = json::parse(body).ok();
    let mut edits = Vec::new();
    if changes.new_grids.is_some() {
        changes.replace_grids(body, lines.grid_places(body), row, &mut edits)?;
    }
    let new_members = changes.as_members(parsed.as_deref().filter(|text| text.ends_with('}')), row, &mut edits);
    let start = text.len();
    if let Some(members) = body.strip_suffix(b"}")
        && parsed.is_some()
    {
        text.extend_from_slice(members);
        apply(text, start, edits);
    } else {
        const OPENING: &[u8] = b"{\"bitdoku_row\":";
        text.extend_from_slice(OPENING);
        match parsed {
            Some(_) => text.extend_from_slice(body),
            None => push_json(text, Entry::Text(&String::from_utf8_lossy(body))),
        }
        apply(text, start + OPENING.len(), edits);
    }
    // The first member of an object has no comma before it.
    let is_first = text[start..].trim_ascii() == b"{";
    text.extend_from_slice(if is_first { &new_members[1..] } else { &new_members });
    text.push(b'}');
    Ok(())
}
