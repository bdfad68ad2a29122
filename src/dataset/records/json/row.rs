//! The columns of one row of JSON, and the record that they make.

use std::borrow::Cow;
use std::collections::HashMap;

use super::chat::{chat, content, lone_turn, typed_parts};
use super::walk::{children, is_container, is_object, unquoted};
use crate::dataset::error::Refusal;
use crate::dataset::limits::{MAX_COLUMNS, MAX_LINE_BYTES};
use crate::dataset::options::ReadOptions;
use crate::dataset::plan::roles::{Column, Roles};
use crate::dataset::records::batch::Batch;
use crate::dataset::records::chat::{CHAT_COLUMNS, CONTENT_KEYS, TYPE_KEY};
use crate::dataset::records::text::cells::Found;
use crate::dataset::records::value::{Kind, Notation, Value};
use crate::fault::Damage;
use crate::role_names::{Named, is_called, is_reasoning, last_part};

pub struct Field<'a> {
    /// The keys that lead to it, joined by dots.
    name: String,
    value: Value<'a>,
    pub text: &'a str,
}

/// Reads some JSON as the value of one column.
pub fn value(text: &str, notation: Notation) -> Value<'_> {
    match text.as_bytes() {
        _ if text.len() > MAX_LINE_BYTES => {
            Value::Cells(Found::new(Err(Damage::Json(Refusal::LongLine.to_string().replace("line", "value")).into())))
        }
        [b'"', inside @ .., b'"'] if !inside.contains(&b'\\') => Value::from(inside).with_notation(&notation),
        [b'"', ..] => Value::Text(Cow::Owned(unquoted(text))).with_notation(&notation),
        [b'[', ..] => list(text, notation),
        [b'{', ..] => object(text, notation),
        b"null" => Value::Null,
        // A longer number may be a grid, and would lose its digits.
        number if number.len() <= "-1.0".len() => text.parse().map_or(number.into(), Value::Number),
        other => other.into(),
    }
}

fn list(text: &str, notation: Notation) -> Value<'_> {
    if let Some(exchange) = chat(text, notation) {
        return Value::List(exchange.into());
    }
    let items = || children(text).into_iter().map(|(_, item)| value(item, notation)).collect();
    typed_parts(text, notation).unwrap_or_else(|| Value::list(items(), notation))
}

/// An object inside a list, as the list of its values. Any content comes last, and reasoning is left out.
fn object(text: &str, notation: Notation) -> Value<'_> {
    if let Some(exchange) = lone_turn(text, notation) {
        return Value::List(exchange.into());
    }
    let mut members = children(text);
    if members.iter().any(|(key, kind)| key == TYPE_KEY && is_reasoning(kind.trim_matches('"').as_bytes())) {
        return Value::Null;
    }
    members.retain(|(key, _)| !is_reasoning(key.as_bytes()));
    members.sort_by_key(|(key, _)| CONTENT_KEYS.contains(&&**key));
    Value::List(members.into_iter().map(|(key, member)| value_under(&key, member, notation)).collect())
}

fn value_under<'a>(key: &str, text: &'a str, notation: Notation) -> Value<'a> {
    let has_objects = text.strip_prefix('[').is_some_and(|items| is_object(items.trim_start()));
    if has_objects && ["content", "parts"].contains(&key) { content(text, notation) } else { value(text, notation) }
}

/// Adds a field for each column of `text`. `name` has the keys that lead to `text`, joined by dots.
pub fn flatten<'a>(name: &str, text: &'a str, notation: Notation, fields: &mut Vec<Field<'a>>) {
    /// Bounds the memory of the names in one row.
    const LONGEST_NAME: usize = 1024;
    if fields.len() > MAX_COLUMNS {
        return;
    }
    let within = |key: &str| if name.is_empty() { key.to_owned() } else { format!("{name}.{key}") };
    if let Some(parts) = chat(text, notation) {
        fields.extend(CHAT_COLUMNS.into_iter().zip(parts).map(|(key, value)| Field { name: within(key), value, text }));
    } else if is_object(text) && text.len() <= 8 * MAX_LINE_BYTES && name.len() <= LONGEST_NAME {
        children(text).into_iter().for_each(|(key, member)| flatten(&within(&key), member, notation, fields));
    } else {
        fields.push(Field { name: name.to_owned(), value: value_under(last_part(name), text, notation), text });
    }
}

/// The columns of a whole row. If the row is an array, as in `[["puzzle", "solution"], ..]`, its items are called by
/// `names`, or else by their numbers.
pub fn fields<'a>(text: &'a str, names: &[String], notation: Notation) -> Vec<Field<'a>> {
    let mut fields = Vec::new();
    flatten("", text, notation, &mut fields);
    if is_container(text) && matches!(&fields[..], [Field { name, value: Value::List(_), .. }] if name.is_empty()) {
        fields.clear();
        for (index, (_, item)) in children(text).into_iter().enumerate() {
            flatten(&names.get(index).cloned().unwrap_or_else(|| (index + 1).to_string()), item, notation, &mut fields);
        }
    }
    fields
}

/// The columns of some JSON by name, and their roles.
#[derive(Clone, Debug)]
pub struct Schema {
    pub roles: Roles,
    pub notation: Notation,
    positions: HashMap<String, usize>,
}

impl Schema {
    /// Finds the columns in a sample of `rows`, and gives them their roles.
    ///
    /// `is_whole` says that these are all the rows. If they are not, a column that a flag names is added even if the
    /// sample lacks it, since it may come later.
    pub fn of<'a>(
        rows: impl Iterator<Item = Vec<Field<'a>>>,
        is_whole: bool,
        options: &ReadOptions,
    ) -> Result<Schema, Refusal> {
        let mut columns = Vec::<Column>::new();
        let mut positions = HashMap::new();
        for field in rows.flatten() {
            let position = *positions.entry(field.name.clone()).or_insert(columns.len());
            if position == columns.len() {
                columns.push(Column::new(Some(field.name).filter(|name| !name.is_empty()), 0));
            }
            columns[position].add(&field.value);
            if columns.len() > MAX_COLUMNS {
                return Err(Refusal::JsonValues);
            }
        }
        for wanted in [&options.column, &options.label_column].into_iter().flatten().filter(|_| !is_whole) {
            let names_it = |name: &str| is_called(name, wanted) || name.starts_with(&format!("{wanted}."));
            if wanted.parse::<usize>().is_err()
                && !columns.iter().any(|column| column.name.as_deref().is_some_and(names_it))
            {
                columns.push(Column::new(Some(wanted.clone()), 0));
            }
        }
        // A row that is only `null` has no columns.
        if columns.len() > 1 {
            columns.retain(|column| column.name.is_some() || column.has_grids());
        }
        // Keys have no order to rely on, so the columns that may be grids take the first numbers.
        columns.sort_by_key(|column| {
            !column.has_grids() && column.named(Named::Puzzle).or(column.named(Named::Prediction)).is_none()
        });
        (1..).zip(&mut columns).for_each(|(number, column)| column.number = number);
        let positions = columns
            .iter()
            .enumerate()
            .map(|(index, column)| (column.name.clone().unwrap_or_default(), index))
            .collect();
        Ok(Schema { roles: Roles::assign(columns, options)?, notation: options.notation(), positions })
    }

    pub fn field<'f, 'a>(&self, fields: &'f [Field<'a>], column: usize) -> Option<&'f Field<'a>> {
        let name = self.roles.columns[column].name.as_deref().unwrap_or_default();
        fields.iter().rfind(|field| field.name == name)
    }

    pub fn puzzle_field<'f, 'a>(&self, fields: &'f [Field<'a>]) -> Option<&'f Field<'a>> {
        self.field(fields, self.roles.puzzle)
    }

    /// The text of a row's puzzle, and of its label if it has one.
    pub fn grid_texts<'a>(&self, fields: &[Field<'a>]) -> [Option<&'a str>; 2] {
        let puzzle = self.puzzle_field(fields);
        let is_late_label = |field: &&Field| {
            puzzle.is_none_or(|puzzle| puzzle.name != field.name) && field.value.kind() == Kind::Complete
        };
        let label =
            self.roles.label.map_or_else(|| fields.iter().find(is_late_label), |label| self.field(fields, label));
        [puzzle, label].map(|field| field.filter(|field| field.value.kind().is_grid()).map(|field| field.text))
    }

    pub fn push(&self, batch: &mut Batch, line: u64, fields: &[Field]) -> Result<(), Refusal> {
        if fields.len() > MAX_COLUMNS {
            self.push_damaged(batch, line, Damage::Json(format!("the row has more than {MAX_COLUMNS} values")));
            return Ok(());
        }
        let value = |column| self.field(fields, column).map_or(&Value::Null, |field| &field.value);
        let is_watched = |field: &&Field| {
            self.roles.watches_new_columns()
                && self.positions.get(&field.name).is_none_or(|&index| self.roles.watches(index))
        };
        let watched = fields.iter().filter(is_watched).map(|field| (&field.value, || format!("{:?}", field.name)));
        self.roles.note_prompt(batch, self.roles.prompt.map_or(&Value::Null, value));
        self.roles.push(batch, line, [value(self.roles.puzzle), self.roles.label.map_or(&Value::Null, value)], watched)
    }

    /// Adds the record of a line that is no JSON.
    pub fn push_damaged(&self, batch: &mut Batch, line: u64, damage: Damage) {
        batch.push(line, Err(damage.clone().into()), self.roles.label.map(|_| Err(damage.into())));
    }
}
