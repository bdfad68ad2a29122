//! The tags with which a model sets parts of its text apart.

use memchr::memchr_iter;

/// The most bytes that the name of a tag or a key may have.
pub const LONGEST_NAME: usize = 64;

/// `<name>` or `</name>`, and the bytes that it takes.
pub struct Tag<'a> {
    pub name: &'a [u8],
    pub closes: bool,
    pub start: usize,
    pub end: usize,
}

impl Tag<'_> {
    pub fn at(text: &[u8], start: usize) -> Option<Tag<'_>> {
        let rest = text[start..].strip_prefix(b"<")?;
        let length = rest.iter().take(LONGEST_NAME).position(|&byte| byte == b'>')?;
        let inside = &rest[..length];
        let name = inside.strip_prefix(b"/");
        Some(Tag { name: name.unwrap_or(inside).trim_ascii(), closes: name.is_some(), start, end: start + length + 2 })
    }
}

pub fn tags(text: &[u8]) -> impl DoubleEndedIterator<Item = Tag<'_>> {
    memchr_iter(b'<', text).filter_map(|start| Tag::at(text, start))
}
