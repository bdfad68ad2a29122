//! Recognising files of other kinds, so that the message can say what they are.

use crate::dataset::error::ReadError;

/// How much of the start of a file is looked at to tell its kind.
const START_BYTES: usize = 4096;

/// Refuses a file that is surely of another kind.
pub fn refuse_other_files(head: &[u8]) -> Result<(), ReadError> {
    const SIGNATURES: [(&[u8], &str); 5] = [
        (b"\xfd7zXZ\0", "compressed with xz, not gzip or zstd; unpack it first"),
        (b"version https://git-lfs", "this is a Git LFS pointer, not the data; fetch the file with `git lfs pull`"),
        (b"ARROW1\0", "this is an Arrow (Feather) file; save it as Parquet"),
        (b"\xff\xff\xff\xff", "this is an Arrow stream, as save_to_disk writes it; save it as Parquet"),
        (b"%PDF-", "this is a PDF document, not puzzle text"),
    ];
    let start = &head[..head.len().min(START_BYTES)];
    if let Some((_, message)) = SIGNATURES.iter().find(|(signature, _)| start.starts_with(signature)) {
        return Err(ReadError::new(message));
    }
    if start.starts_with(b"BZh") && start.get(4..10) == Some(b"1AY&SY") {
        return Err(ReadError::new("compressed with bzip2, not gzip or zstd; unpack it first"));
    }
    // One control character in twenty is more than stray bytes explain.
    let controls = start.iter().filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()).count();
    if controls > 1 && controls * 20 > start.len() {
        return Err(
            ReadError::new("binary data, not puzzle text (if it is UTF-16 text, it needs a byte order mark)").at(1)
        );
    }
    let markup = start.trim_ascii_start().to_ascii_lowercase();
    let has = |tags: &[&str]| tags.iter().any(|tag| memchr::memmem::find(&markup, tag.as_bytes()).is_some());
    match &markup[..] {
        [b'<', ..] if has(&["<html", "<!doctype html", "<table", "<body", "<div", "<pre"]) => {
            Err(ReadError::new("this is HTML, not puzzle text; perhaps a page was saved in place of the file"))
        }
        _ => Ok(()),
    }
}
