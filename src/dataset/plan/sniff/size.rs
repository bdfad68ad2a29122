//! Deciding that a text holds puzzles of another size than 9x9, and which symbols they are written in.

use crate::answer::blocks_from_the_end;
use crate::dataset::error::Refusal;
use crate::dataset::limits::SAMPLE_ROWS;
use crate::dataset::options::ReadOptions;
use crate::dataset::records::drawn::first_boards;
use crate::dataset::records::text::lines::lines;
use crate::dataset::records::text::row::is_comment;
use crate::dataset::records::value::Value;
use crate::sized::parse::{Vote, elect};
use crate::sized::{Board, Size, Symbols};

/// Room for a few of the largest boards, however they are written.
const SAMPLE_BYTES: usize = 32 << 10;
/// A word of about 81 cells is a 9x9 grid, sound or mistyped.
const CLASSIC_LENGTHS: std::ops::RangeInclusive<usize> = 72..=90;

/// Returns `options` with the symbols of the boards in `head`. They are unchanged if the text is to be read as 9x9.
///
/// Each board that can be read in some set of symbols is a vote for that set. Unless a size was given, a 9x9 grid in
/// the sample settles the size as 9x9.
pub fn detect(head: &[u8], options: &ReadOptions) -> Result<ReadOptions, Refusal> {
    if !options.detects_size() || (options.size.is_none() && sample(head).flat_map(words).any(is_classic)) {
        return Ok(options.clone());
    }
    let start = &head[..head.len().min(SAMPLE_BYTES)];
    let mut votes = votes_of_words(start);
    if votes.is_empty() {
        let has_grid =
            |text: &[u8]| Value::from(text).has_sound_grid() || !votes_of_pieces(text, Symbols::default()).is_empty();
        if options.size.is_none() && has_grid(start) {
            return Ok(options.clone());
        }
        let sizes = other_sizes().filter(|&size| options.size.is_none_or(|wanted| size == wanted));
        votes = sizes.flat_map(Symbols::customary).flat_map(|symbols| votes_of_pieces(start, symbols)).collect();
    } else if options.size.is_none() && sample(start).any(|line| Value::from(line).has_sound_grid()) {
        return Ok(options.clone());
    }
    let symbols = elect(votes, options.size)
        .map_err(|[one, other]| Refusal::AmbiguousSymbols(one.to_string(), other.to_string()))?;
    Ok(ReadOptions { symbols, ..options.clone() })
}

fn other_sizes() -> impl Iterator<Item = Size> {
    Size::all().filter(|&size| size != Size::CLASSIC)
}

fn is_classic(word: &[u8]) -> bool {
    let is_of_cells = word.iter().filter(|byte| byte.is_ascii_alphabetic()).count() < 9 || word.len() == 81;
    (CLASSIC_LENGTHS.contains(&word.len()) && is_of_cells) || word.len() == 729
}

/// A vote for each board that is written as one word, which is quick to find. There are no votes unless most lines that
/// have a long word have such a board.
fn votes_of_words(text: &[u8]) -> Vec<Vote> {
    let all_symbols: Vec<Symbols> = other_sizes().flat_map(Symbols::customary).collect();
    let mut votes = Vec::new();
    let mut majority = 0;
    for line in sample(text).filter(|line| words(line).next().is_some()) {
        let before = votes.len();
        for word in words(line) {
            votes.extend(
                all_symbols.iter().filter_map(|&tried| Some(Vote { tried, board: Board::from_word(word, tried)? })),
            );
        }
        majority += if votes.len() > before { 1 } else { -1 };
    }
    if majority > 0 { votes } else { Vec::new() }
}

/// The boards in each piece of a text that may be one value: all of it, a line, a field, a string or a list.
fn votes_of_pieces(text: &[u8], tried: Symbols) -> Vec<Vote> {
    let mut pieces = vec![text];
    pieces.extend(text.split(|&byte| byte == b'"'));
    for line in sample(text) {
        pieces.push(line);
        pieces.extend(line.split(|byte| b",;\t".contains(byte)));
    }
    let mut open = Vec::new();
    for at in memchr::memchr2_iter(b'[', b']', text) {
        match text[at] {
            b'[' => open.push(at),
            // Deeply nested lists are left out, since each list is read again with every list around it.
            _ => pieces.extend(open.pop().map(|start| &text[start..at]).filter(|_| open.len() < 8)),
        }
    }
    pieces.retain(|piece| piece.len() >= tried.size().cells());
    pieces.sort_by_key(|piece| piece.len());
    let blocks = pieces.into_iter().flat_map(|piece| blocks_from_the_end(piece, tried));
    let boards = blocks.filter(|block| block.is_regular).filter_map(|block| block.board());
    boards.chain(first_boards(text, tried)).map(|board| Vote { tried, board }).take(16).collect()
}

fn sample(head: &[u8]) -> impl Iterator<Item = &[u8]> {
    lines(head).filter(|line| !is_comment(line)).take(SAMPLE_ROWS)
}

/// The runs of symbols and blanks that are as long as the smallest board, and are more than a rule.
fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    let words = line.split(|byte| !byte.is_ascii_alphanumeric() && !b"._-*".contains(byte));
    words.filter(|word| word.len() >= 16 && word.iter().any(|&byte| byte.is_ascii_alphanumeric() && byte != b'0'))
}
