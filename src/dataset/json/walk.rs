//! Stepping through valid JSON without building a tree.

use std::fmt;

use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::dataset::error::Refusal;
use crate::dataset::limits::MAX_DEPTH;

pub fn is_object(text: &str) -> bool {
    text.starts_with('{')
}

pub fn is_container(text: &str) -> bool {
    text.starts_with(['[', '{'])
}

/// The value that is all of `text`, if it is valid and not too deep to walk.
pub fn checked(value: &RawValue) -> Result<&str, Refusal> {
    let (mut depth, mut in_string, mut bytes) = (0, false, value.get().bytes());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string && depth == MAX_DEPTH => return Err(Refusal::JsonDepth),
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth -= 1,
            _ => {}
        }
    }
    Ok(value.get())
}

/// The keys and texts of the members of an object, or of the items of an array, whose keys are empty.
pub fn children(text: &str) -> Vec<(String, &str)> {
    let mut children = Vec::new();
    for_each_child(text, |key, child| children.push((key, child)));
    children
}

/// The same, one at a time. Anything else has no children.
pub fn for_each_child<'a>(text: &'a str, each: impl FnMut(String, &'a str)) {
    if is_container(text) {
        // The text has been checked.
        serde_json::Deserializer::from_str(text).deserialize_any(Children(each)).ok();
    }
}

/// The text of a JSON string, in which half a surrogate pair does no harm.
pub fn unquoted(string: &str) -> Vec<u8> {
    let bytes = serde_json::Deserializer::from_str(string).deserialize_bytes(Bytes);
    bytes.unwrap_or_default()
}

struct Children<F>(F);

impl<'de, F: FnMut(String, &'de str)> Visitor<'de> for Children<F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array or an object")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element::<&RawValue>()? {
            self.0(String::new(), item.get());
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<(), A::Error> {
        while let Some((key, value)) = entries.next_entry::<&RawValue, &RawValue>()? {
            self.0(String::from_utf8_lossy(&unquoted(key.get())).into_owned(), value.get());
        }
        Ok(())
    }
}

struct Bytes;

impl Visitor<'_> for Bytes {
    type Value = Vec<u8>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Vec<u8>, E> {
        Ok(bytes.to_vec())
    }
}
