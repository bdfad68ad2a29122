//! Steps 1 and 2: dropping the reasoning, and narrowing to a marked answer.

use memchr::{memchr_iter, memmem, memrchr_iter};

use crate::fault::Damage;
use crate::role_names::{Named, Sureness, is_reasoning, meaning};

/// The most bytes that the name of a tag or a key may have.
const LONGEST_NAME: usize = 64;
const BOXED: &[u8] = b"\\boxed";

/// `<name>` or `</name>`, and the bytes that it takes.
struct Tag<'a> {
    name: &'a [u8],
    closes: bool,
    start: usize,
    end: usize,
}

impl Tag<'_> {
    fn is_reasoning(&self) -> bool {
        is_reasoning(self.name)
    }
}

fn tags(text: &[u8]) -> impl DoubleEndedIterator<Item = Tag<'_>> {
    memchr_iter(b'<', text).filter_map(|start| {
        let length = text[start..].iter().take(LONGEST_NAME).position(|&byte| byte == b'>')?;
        let inside = &text[start + 1..start + length];
        let name = inside.strip_prefix(b"/");
        Some(Tag { name: name.unwrap_or(inside).trim_ascii(), closes: name.is_some(), start, end: start + length + 1 })
    })
}

/// Whether a text sets its reasoning or its answer apart.
pub fn has_marks(text: &[u8]) -> bool {
    tags(text).any(|tag| tag.closes || tag.is_reasoning()) || memmem::find(text, BOXED).is_some()
}

/// Whether a line starts some reasoning and does not end it, or ends some that it did not start.
pub fn has_open_reasoning(line: &[u8]) -> bool {
    tags(line).filter(Tag::is_reasoning).count() % 2 == 1
}

/// The part of `text` in which the answer must lie.
pub fn narrow<'a>(text: &'a [u8], tag: Option<&str>) -> Result<&'a [u8], Damage> {
    let mut text = without_reasoning(text);
    match (inside_last_tag(text, tag.unwrap_or("answer")), tag) {
        (Some(inside), _) => text = inside,
        (None, Some(tag)) => return Err(Damage::NoTag(tag.to_owned())),
        (None, None) => {}
    }
    if let Some(start) = memmem::rfind(text, BOXED) {
        text = first_value(text[start + BOXED.len()..].trim_ascii_start());
    }
    Ok(value_of_last_answer_key(text).unwrap_or(text))
}

/// The text after the last tag that closes some reasoning, up to any tag that opens more.
fn without_reasoning(text: &[u8]) -> &[u8] {
    let start = tags(text).rfind(|tag| tag.closes && tag.is_reasoning()).map_or(0, |tag| tag.end);
    let rest = &text[start..];
    &rest[..tags(rest).find(Tag::is_reasoning).map_or(rest.len(), |tag| tag.start)]
}

/// The text inside the last `<name>`. A tag that is not closed runs to the end, since the closing tag may have been
/// what stopped the model.
fn inside_last_tag<'a>(text: &'a [u8], name: &str) -> Option<&'a [u8]> {
    let is_named = |tag: &Tag| tag.name.eq_ignore_ascii_case(name.as_bytes());
    let rest = &text[tags(text).rfind(|tag| !tag.closes && is_named(tag))?.end..];
    Some(&rest[..tags(rest).find(is_named).map_or(rest.len(), |tag| tag.start)])
}

/// The value of the last quoted key that names an answer, such as `"solution": ...` in JSON or in a Python dict.
fn value_of_last_answer_key(text: &[u8]) -> Option<&[u8]> {
    memrchr_iter(b':', text).find_map(|colon| {
        let (quote @ (b'"' | b'\''), before) = text[..colon].trim_ascii_end().split_last()? else { return None };
        let length = before.iter().rev().take(LONGEST_NAME).position(|byte| byte == quote)?;
        let (before_key, key) = before.split_at(before.len() - length);
        let starts_member = matches!(before_key[..before_key.len() - 1].trim_ascii_end(), [] | [.., b'{' | b',']);
        let (named, sureness) = meaning(str::from_utf8(key).ok().filter(|_| starts_member)?)?;
        let names_an_answer = matches!(named, Named::Label | Named::Prediction) && sureness > Sureness::Hint;
        let value = first_value(text[colon + 1..].trim_ascii_start());
        // `"has_solution": true` and `"solutions": 1` say something about the answer, and are not it.
        let is_remark =
            matches!(value.to_ascii_lowercase().trim_ascii(), b"true" | [b'0'..=b'9', ..] if value.len() < 9);
        (names_an_answer && !is_remark).then_some(value)
    })
}

/// The string, the brackets or the word that `text` starts with. One that is cut off runs to the end.
fn first_value(text: &[u8]) -> &[u8] {
    let mut depth = 0_usize;
    let mut is_escaped = false;
    let mut ends_value = |&byte: &u8| match text[0] {
        quote @ (b'"' | b'\'') => {
            let is_quote = byte == quote && !is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
            depth += usize::from(is_quote);
            depth == 2
        }
        b'[' | b'{' => {
            depth += usize::from(matches!(byte, b'[' | b'{'));
            depth -= usize::from(matches!(byte, b']' | b'}'));
            depth == 0
        }
        _ => matches!(byte, b',' | b'}' | b'\n'),
    };
    &text[..text.iter().position(&mut ends_value).unwrap_or(text.len())]
}
