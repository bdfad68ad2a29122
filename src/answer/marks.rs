//! Step 2: narrowing to a marked answer.

use memchr::{memmem, memrchr_iter};

use super::names::{Named, Sureness, meaning};
use super::reasoning::has_reasoning;
use super::tag::{LONGEST_NAME, Tag, tags};

const BOXED: &[u8] = b"\\boxed";

/// Whether a text sets its reasoning or its answer apart.
pub fn has_marks(text: &[u8]) -> bool {
    tags(text).any(|tag| tag.closes) || has_reasoning(text) || memmem::find(text, BOXED).is_some()
}

/// The part of `text` in which the answer must lie, unless it lacks the `tag`.
pub fn narrow<'a>(mut text: &'a [u8], tag: Option<&str>) -> Option<&'a [u8]> {
    match (inside_last_tag(text, tag.unwrap_or("answer")), tag) {
        (Some(inside), _) => text = inside,
        (None, Some(_)) => return None,
        (None, None) => {}
    }
    if let Some(start) = memmem::rfind(text, BOXED) {
        text = first_value(text[start + BOXED.len()..].trim_ascii_start());
    }
    Some(value_of_last_answer_key(text).unwrap_or(text))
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
        if !matches!(named, Named::Label | Named::Prediction) || sureness == Sureness::Hint {
            return None;
        }
        let value = first_value(text[colon + 1..].trim_ascii_start());
        // `"has_solution": true` and `"solutions": 1` say something about the answer, and are not it.
        let is_remark =
            value.len() < 9 && matches!(value.to_ascii_lowercase().trim_ascii(), b"true" | [b'0'..=b'9', ..]);
        (!is_remark).then_some(value)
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
