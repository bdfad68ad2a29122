//! Deciding that a text holds puzzles of another size than 9x9, and which symbols they are written in.

use crate::board::{Board, Size, Symbols};
use crate::dataset::error::Refusal;
use crate::dataset::limits::SAMPLE_ROWS;
use crate::dataset::options::ReadOptions;
use crate::dataset::text::lines::lines;
use crate::dataset::text::row::is_comment;
use crate::dataset::value::Value;

/// The symbols of the boards in `head`, or `None` if it is to be read as 9x9.
pub fn symbols_of(head: &[u8], options: &ReadOptions) -> Result<Option<Symbols>, Refusal> {
    if !options.takes_boards || options.symbols.is_some() || options.size == Some(Size::CLASSIC) {
        return Ok(options.symbols);
    }
    let Some(size) = options.size.or_else(|| certain_size(head)) else { return Ok(None) };
    let words: Vec<&[u8]> = sample(head).flat_map(words).filter(|word| word.len() == size.cells()).collect();
    let fit = |symbols: &Symbols| words.iter().filter(|word| Board::from_text(word, symbols).is_some()).count();
    let mut customary = Symbols::customary(size);
    let best = customary.iter().map(fit).max().unwrap_or(0);
    customary.retain(|symbols| fit(symbols) == best);
    match customary[..] {
        _ if best == 0 || (size.side() < 9 && customary[0] == Symbols::usual(size)) => Ok(Some(Symbols::usual(size))),
        [one, other, ..] => Err(Refusal::AmbiguousSymbols(one.to_string(), other.to_string())),
        _ => Ok(customary.first().copied()),
    }
}

/// The size of most lines, unless the text has a 9x9 grid too.
fn certain_size(head: &[u8]) -> Option<Size> {
    /// A 9x9 puzzle that is cut short can pass for a smaller one by chance, but not so many times running.
    const FEWEST_SMALL: usize = 3;
    let mut sizes = Vec::new();
    for line in sample(head).filter(|line| words(line).next().is_some()) {
        let size = words(line).find_map(size_of);
        if words(line).any(|word| word.len() == 81) || (size.is_none() && Value::from(line).has_sound_grid()) {
            return None;
        }
        sizes.push(size);
    }
    let size = Size::all().find(|&size| 2 * sizes.iter().filter(|&&each| each == Some(size)).count() > sizes.len())?;
    let is_doubtful = size.side() == 8 && sizes.len() < FEWEST_SMALL;
    (!is_doubtful && !sample(head).any(|line| Value::from(line).has_sound_grid())).then_some(size)
}

fn size_of(word: &[u8]) -> Option<Size> {
    let size = Size::all().find(|size| size.cells() == word.len() && *size != Size::CLASSIC)?;
    let is_sound =
        |symbols: &Symbols| Board::from_text(word, symbols).is_some_and(|board| board.first_clash().is_none());
    Symbols::customary(size).iter().any(is_sound).then_some(size)
}

fn sample(head: &[u8]) -> impl Iterator<Item = &[u8]> {
    lines(head).filter(|line| !is_comment(line)).take(SAMPLE_ROWS)
}

/// The runs of symbols and blanks that are as long as the smallest board, and are more than a rule.
fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    let words = line.split(|byte| !byte.is_ascii_alphanumeric() && !b"._-*".contains(byte));
    words.filter(|word| word.len() >= 16 && word.iter().any(|&byte| byte.is_ascii_alphanumeric() && byte != b'0'))
}
