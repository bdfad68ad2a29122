//! Stepping through valid JSON without building a tree.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::dataset::error::ReadError;
use crate::dataset::limits::{MAX_DEPTH, MAX_ITEMS};

pub fn is_object(text: &str) -> bool {
    text.starts_with('{')
}

pub fn is_container(text: &str) -> bool {
    text.starts_with(['[', '{'])
}

pub fn too_many_values() -> ReadError {
    ReadError::new(format_args!(
        "the JSON has more values than the limit, which is {MAX_ITEMS} in one list; JSON Lines has no limit"
    ))
}

/// Makes sure that a text is not too deep to walk, and has no list or object too long to be of puzzles.
pub fn check_size(text: &str) -> Result<(), ReadError> {
    // The commas so far in each container that is open.
    let mut commas = [0; MAX_DEPTH + 1];
    let mut depth = 0;
    for (_, byte) in outside_strings(text.as_bytes()) {
        match byte {
            b'[' | b'{' if depth == MAX_DEPTH => {
                return Err(ReadError::new(format_args!(
                    "the JSON is nested deeper than the limit of {MAX_DEPTH} levels"
                )));
            }
            b'[' | b'{' => {
                depth += 1;
                commas[depth] = 0;
            }
            b']' | b'}' => depth = depth.saturating_sub(1),
            b',' if commas[depth] == MAX_ITEMS => return Err(too_many_values()),
            b',' => commas[depth] += 1,
            _ => {}
        }
    }
    Ok(())
}

/// The bytes that lie in no string, with their offsets.
fn outside_strings(text: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        while *text.get(at)? == b'"' {
            at += 1;
            loop {
                at += memchr::memchr2(b'"', b'\\', text.get(at..)?)? + 1;
                if text[at - 1] == b'"' {
                    break;
                }
                at += 1;
            }
        }
        at += 1;
        Some((at - 1, text[at - 1]))
    })
}

/// Makes JSON of what Python writes, with no change in length: `NaN` becomes a blank string, and `Infinity` a number.
/// A byte that is not UTF-8 becomes a tilde.
pub fn mended(mut text: Vec<u8>) -> String {
    let mut at = 0;
    while let Err(error) = str::from_utf8(&text[at..]) {
        at += error.valid_up_to();
        text[at] = b'~';
    }
    let mut at = 0;
    let has = |word: &[u8]| memchr::memmem::find(&text, word).is_some();
    let has_any = has(b"NaN") || has(b"Infinity");
    while has_any
        && let Some(offset) =
            { outside_strings(&text[at..]).find(|(_, byte)| b"NI".contains(byte)).map(|(offset, _)| offset) }
    {
        at += offset;
        for (word, valid) in [(&b"NaN"[..], &b"\" \""[..]), (b"Infinity", b"1e999   ")] {
            if text[at..].starts_with(word) {
                text[at..at + word.len()].copy_from_slice(valid);
                at += word.len() - 1;
            }
        }
        at += 1;
    }
    String::from_utf8(text).unwrap_or_default()
}

/// The keys and texts of the members of an object, or of the items of an array, whose keys are empty.
pub fn children(text: &str) -> Vec<(Cow<'_, str>, &str)> {
    let mut children = Vec::new();
    for_each_child(text, |key, child| children.push((key_text(key), child)));
    children
}

/// Calls `each` with every key and child of `text`, with keys as they are written. Only arrays and objects have
/// children.
pub fn for_each_child<'a>(text: &'a str, each: impl FnMut(&'a str, &'a str)) {
    if is_container(text) {
        // The text is known to be valid JSON, so there is no error to handle.
        serde_json::Deserializer::from_str(text).deserialize_any(Children(each)).ok();
    }
}

/// How many items or members a value has.
pub fn length(text: &str) -> usize {
    let mut length = 0;
    for_each_child(text, |_, _| length += 1);
    length
}

/// The text of a key as [`for_each_child`] gives it.
pub fn key_text(key: &str) -> Cow<'_, str> {
    match key.as_bytes() {
        [b'"', inside @ .., b'"'] if !inside.contains(&b'\\') => key[1..key.len() - 1].into(),
        [b'"', ..] => String::from_utf8_lossy(&unquoted(key)).into_owned().into(),
        _ => key.into(),
    }
}

/// The text of a JSON string, with its escapes undone. Half a surrogate pair is no error.
pub fn unquoted(string: &str) -> Vec<u8> {
    let bytes = serde_json::Deserializer::from_str(string).deserialize_bytes(Unescaped);
    bytes.unwrap_or_default()
}

struct Children<F>(F);

impl<'de, F: FnMut(&'de str, &'de str)> Visitor<'de> for Children<F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array or an object")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element::<&RawValue>()? {
            self.0(&item.get()[..0], item.get());
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<(), A::Error> {
        while let Some((key, value)) = entries.next_entry::<&RawValue, &RawValue>()? {
            self.0(key.get(), value.get());
        }
        Ok(())
    }
}

struct Unescaped;

impl Visitor<'_> for Unescaped {
    type Value = Vec<u8>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Vec<u8>, E> {
        Ok(bytes.to_vec())
    }
}
