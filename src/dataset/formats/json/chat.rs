//! The turns and the parts of a chat in JSON.

use std::borrow::Cow;

use super::row::value;
use super::walk::{children, is_object};
use crate::answer::chat::{
    CHANNEL_KEY, CONTENT_KEYS, MessagePart, SPEAKER_KEYS, TEXT_KEY, THOUGHT_KEY, TYPE_KEY, Turn, exchange, message,
};
use crate::answer::{Notation, Value};
use crate::dataset::limits::MAX_LINE_BYTES;

struct Members<'a>(Vec<(Cow<'a, str>, &'a str)>);

impl<'a> Members<'a> {
    /// The JSON of the first of `keys` that is there, and is not null.
    fn text(&self, keys: &[&str]) -> Option<&'a str> {
        self.0.iter().find(|(key, text)| keys.contains(&&**key) && *text != "null").map(|&(_, text)| text)
    }

    fn value(&self, keys: &[&str], notation: &Notation) -> Value<'a> {
        self.text(keys).map_or(Value::Null, |text| value(text, notation))
    }

    fn part(&self, notation: &Notation) -> MessagePart<'a> {
        MessagePart {
            text: self.value(&CONTENT_KEYS, notation),
            kind: self.value(&[TYPE_KEY], notation),
            thought: self.value(&[THOUGHT_KEY], notation),
        }
    }

    fn turn(&self, notation: &Notation) -> Turn<'a> {
        Turn {
            speaker: self.value(&SPEAKER_KEYS, notation),
            channel: self.value(&[CHANNEL_KEY], notation),
            content: self.text(&CONTENT_KEYS).map_or(Value::Null, |text| content(text, notation)),
        }
    }
}

/// The members of each item, if `text` is a list that starts with an object.
fn objects(text: &str) -> Option<Vec<Members<'_>>> {
    if text.len() > MAX_LINE_BYTES || !is_object(text.strip_prefix('[')?.trim_start()) {
        return None;
    }
    Some(children(text).into_iter().map(|(_, item)| Members(children(item))).collect())
}

/// The turns of a chat, if `text` is one. A turn may lack content, as the call of a tool does.
fn turns(text: &str) -> Option<Vec<Members<'_>>> {
    let turns = objects(text)?;
    let have_speakers = turns.iter().all(|turn| turn.text(&SPEAKER_KEYS).is_some());
    let has_content = turns.iter().flat_map(|turn| &turn.0).any(|(key, _)| CONTENT_KEYS.contains(&&**key));
    (have_speakers && has_content).then_some(turns)
}

pub fn is_chat(text: &str) -> bool {
    turns(text).is_some()
}

/// The question and the answer of a chat.
pub fn chat<'a>(text: &'a str, notation: &Notation) -> Option<[Value<'a>; 2]> {
    Some(exchange(turns(text)?.iter().map(|turn| turn.turn(notation)).collect(), notation))
}

/// The message in a list whose items show that they are parts, such as `{"type": "text", "text": ".."}`.
pub fn typed_parts<'a>(text: &'a str, notation: &Notation) -> Option<Value<'a>> {
    let parts = objects(text)?;
    let is_typed = |part: &Members| part.text(&[TYPE_KEY, THOUGHT_KEY]).and(part.text(&[TEXT_KEY])).is_some();
    parts.iter().any(is_typed).then(|| content(text, notation))
}

/// What lies under one of the keys of a turn's content. A list of texts or of objects there is a list of parts.
pub fn content<'a>(text: &'a str, notation: &Notation) -> Value<'a> {
    let first_item = text.strip_prefix('[').unwrap_or_default().trim_start();
    if text.len() > MAX_LINE_BYTES || !first_item.starts_with(['{', '"']) {
        return value(text, notation);
    }
    let parts = children(text).into_iter().map(|(_, item)| {
        if is_object(item) {
            Members(children(item)).part(notation)
        } else {
            MessagePart { text: value(item, notation), ..MessagePart::default() }
        }
    });
    message(parts, notation)
}

/// What the model said in one turn that stands alone, if `text` is such a turn.
pub fn lone_turn<'a>(text: &'a str, notation: &Notation) -> Option<[Value<'a>; 2]> {
    let members = Members(children(text));
    let is_turn = members.text(&SPEAKER_KEYS).and(members.text(&CONTENT_KEYS)).is_some();
    is_turn.then(|| exchange(vec![members.turn(notation)], notation))
}
