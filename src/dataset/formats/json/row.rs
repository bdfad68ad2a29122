//! The columns of one row of JSON, and the record that they make.

use std::borrow::Cow;
use std::collections::HashMap;

use super::chat::{chat, content, is_chat, lone_turn, typed_parts};
use super::member::is_leaf;
use super::walk::{children, is_object, too_many_values, unquoted};
use crate::answer::chat::{CHANNEL_KEY, CHAT_COLUMNS, CONTENT_KEYS, SPEAKER_KEYS, TYPE_KEY};
use crate::answer::names::{Named, is_called, is_reasoning, last_part, meaning};
use crate::answer::{Notation, Value};
use crate::dataset::columns::{Batch, ColumnProfile, Roles};
use crate::dataset::error::ReadError;
use crate::dataset::limits::{MAX_COLUMNS, MAX_LINE_BYTES};
use crate::dataset::options::ReadOptions;
use crate::dataset::plan::Role;
use crate::util::sort_by_key;

pub struct Field<'a> {
    /// The keys that lead to it, joined by dots.
    name: String,
    pub text: &'a str,
    /// If the text is a chat, which of its [columns](CHAT_COLUMNS) this is.
    chat_column: Option<usize>,
}

impl<'a> Field<'a> {
    fn value(&self, notation: &Notation) -> Value<'a> {
        match self.chat_column {
            Some(column) => {
                chat(self.text, notation).map_or(Value::Null, |mut parts| std::mem::take(&mut parts[column]))
            }
            None => value_under(last_part(&self.name), self.text, notation),
        }
    }

    /// A string without its quotes, or any other value as it is written.
    fn as_written(&self) -> Value<'a> {
        match self.text {
            "null" | "\" \"" => Value::Null,
            text if text.starts_with('"') => Value::Text(unquoted(text).into()),
            text => text.as_bytes().into(),
        }
    }
}

/// Reads some JSON as the value of one column.
pub fn value<'a>(text: &'a str, notation: &Notation) -> Value<'a> {
    match text.as_bytes() {
        _ if text.len() > MAX_LINE_BYTES => {
            Value::damaged(format_args!("the value is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20))
        }
        [b'"', inside @ .., b'"'] if !inside.contains(&b'\\') => Value::from(inside),
        [b'"', ..] => Value::Text(Cow::Owned(unquoted(text))),
        [b'[', ..] => list(text, notation),
        [b'{', ..] => object(text, notation),
        b"null" => Value::Null,
        // A longer number may be a grid, and would lose its digits.
        number if number.len() <= "-1.0".len() => text.parse().map_or(number.into(), Value::Number),
        other => other.into(),
    }
}

fn list<'a>(text: &'a str, notation: &Notation) -> Value<'a> {
    if let Some(exchange) = chat(text, notation) {
        return Value::List(exchange.into());
    }
    let items = || children(text).into_iter().map(|(_, item)| value(item, notation)).collect();
    typed_parts(text, notation).unwrap_or_else(|| Value::list(items(), notation))
}

/// An object inside a list, as the list of its values. Any content comes last, and reasoning is left out.
fn object<'a>(text: &'a str, notation: &Notation) -> Value<'a> {
    if let Some(exchange) = lone_turn(text, notation) {
        return Value::List(exchange.into());
    }
    let mut members = children(text);
    if is_unsaid(&members) {
        return Value::Null;
    }
    members.retain(|(key, _)| !is_reasoning(key.as_bytes()));
    sort_by_key(&mut members, |(key, _)| CONTENT_KEYS.contains(&&**key));
    Value::List(members.into_iter().map(|(key, member)| value_under(&key, member, notation)).collect())
}

/// Whether the members of an object say that it is reasoning or the reply of a tool, and so no answer.
fn is_unsaid(members: &[(Cow<str>, &str)]) -> bool {
    let kinds = members.iter().filter(|(key, _)| [TYPE_KEY, CHANNEL_KEY, SPEAKER_KEYS[0]].contains(&&**key));
    kinds.map(|(_, kind)| kind.trim_matches('"')).any(|kind| kind == "tool" || is_reasoning(kind.as_bytes()))
}

fn value_under<'a>(key: &str, text: &'a str, notation: &Notation) -> Value<'a> {
    let has_objects = text.strip_prefix('[').is_some_and(|items| is_object(items.trim_start()));
    if has_objects && ["content", "parts"].contains(&key) { content(text, notation) } else { value(text, notation) }
}

/// Adds a field for each column of `text`. `name` has the keys that lead to `text`, joined by dots.
pub fn flatten<'a>(name: &str, text: &'a str, fields: &mut Vec<Field<'a>>) {
    /// Bounds the memory of the names in one row.
    const LONGEST_NAME: usize = 1024;
    if fields.len() > MAX_COLUMNS {
        return;
    }
    let within = |key: &str| if name.is_empty() { key.to_owned() } else { format!("{name}.{key}") };
    if is_chat(text) {
        let field = |(column, key)| Field { name: within(key), text, chat_column: Some(column) };
        fields.extend(CHAT_COLUMNS.into_iter().enumerate().map(field));
    } else if is_object(text) && text.len() <= 8 * MAX_LINE_BYTES && name.len() <= LONGEST_NAME {
        let members = children(text);
        let is_unsaid = !name.is_empty() && is_unsaid(&members);
        for (key, member) in members.iter().filter(|(key, _)| !(is_unsaid && CONTENT_KEYS.contains(&&**key))) {
            flatten(&within(key), member, fields);
        }
    } else {
        fields.push(Field { name: name.to_owned(), text, chat_column: None });
    }
}

/// The columns of a whole row. If the row is an array, as in `[["puzzle", "solution"], ..]`, its items are called by
/// `names`, or else by their numbers.
pub fn fields<'a>(text: &'a str, names: &[String]) -> Vec<Field<'a>> {
    let mut fields = Vec::new();
    if is_object(text) || is_leaf(text) {
        flatten("", text, &mut fields);
        return fields;
    }
    for (index, (_, item)) in children(text).into_iter().enumerate() {
        flatten(&names.get(index).cloned().unwrap_or_else(|| (index + 1).to_string()), item, &mut fields);
    }
    fields
}

/// The columns of some JSON by name, and their roles.
#[derive(Clone, Debug)]
pub struct Schema {
    pub roles: Roles,
    /// The role that a grid under a new key could have had.
    in_doubt: Option<Role>,
}

impl Schema {
    /// Finds the columns in a sample of `rows`, and gives them their roles.
    ///
    /// `is_whole` says that these are all the rows. If they are not, a column that a setting names is added even if the
    /// sample lacks it, since it may come later.
    pub fn of<'a>(
        rows: impl Iterator<Item = Vec<Field<'a>>>,
        is_whole: bool,
        options: &ReadOptions,
    ) -> Result<Schema, ReadError> {
        let mut columns = Vec::<ColumnProfile>::new();
        let mut positions = HashMap::new();
        let notation = &options.notation();
        for field in rows.flatten() {
            let position = *positions.entry(field.name.clone()).or_insert(columns.len());
            if position == columns.len() {
                columns.push(ColumnProfile::new(Some(field.name.clone()).filter(|name| !name.is_empty()), 0));
            }
            columns[position].add(&field.value(notation), notation);
            if columns.len() > MAX_COLUMNS {
                return Err(too_many_values());
            }
        }
        if !is_whole {
            for wanted in [&options.column, &options.label_column, &options.predictions_column].into_iter().flatten() {
                let names_it = |name: &str| is_called(name, wanted) || name.starts_with(&format!("{wanted}."));
                if wanted.parse::<usize>().is_err()
                    && !columns.iter().any(|column| column.name.as_deref().is_some_and(names_it))
                {
                    columns.push(ColumnProfile::new(Some(wanted.clone()), 0));
                }
            }
        }
        // A row that is only `null` has no columns.
        if columns.len() > 1 {
            columns.retain(|column| column.name.is_some() || column.has_grids());
        }
        // Keys have no order to rely on, so the columns that may be grids take the first numbers.
        sort_by_key(&mut columns, |column| {
            !column.has_grids() && column.named(Named::Puzzle).or(column.named(Named::Prediction)).is_none()
        });
        (1..).zip(&mut columns).for_each(|(number, column)| column.number = number);
        let roles = Roles::assign(columns, options)?;
        Ok(Schema { in_doubt: roles.in_doubt(options), roles })
    }

    /// The field of a row in the column with this index.
    pub fn field<'f, 'a>(&self, fields: &'f [Field<'a>], column: Option<usize>) -> Option<&'f Field<'a>> {
        let name = self.roles.columns[column?].name.as_deref().unwrap_or_default();
        fields.iter().rfind(|field| field.name == name)
    }

    /// Whether a field has a grid under a key that the sample lacked, and whose name allows this `role`.
    fn is_late_grid(&self, field: &Field, role: Role) -> bool {
        let Roles { columns, notation, .. } = &self.roles;
        let is_allowed = |(named, _)| role != Role::Label || named == Named::Label;
        field.text.len() >= notation.cells()
            && !columns.iter().any(|column| column.name.as_deref().unwrap_or_default() == field.name)
            && meaning(&field.name).is_none_or(is_allowed)
            && field.value(notation).has_sound_grid(notation)
    }

    pub fn push(&self, batch: &mut Batch, line: u64, fields: &[Field]) -> Result<(), ReadError> {
        let roles = &self.roles;
        if fields.len() > MAX_COLUMNS {
            return roles.push_row(batch, line, &|_| {
                Value::damaged(format_args!("the row has more than {MAX_COLUMNS} values"))
            });
        }
        if let Some(role) = self.in_doubt
            && let Some(field) = fields.iter().find(|field| self.is_late_grid(field, role))
        {
            return Err(Roles::late_grid(role, &format!("{:?}", field.name)).at(line));
        }
        roles.push_row(batch, line, &|column| match self.field(fields, Some(column)) {
            Some(field) if Some(column) == roles.group => field.as_written(),
            Some(field) => field.value(roles.notation_of(column)),
            None => Value::Null,
        })
    }
}
