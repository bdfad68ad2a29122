//! Parsing a text that holds one board, and inferring the size and symbols of an input from samples of it.

use std::str::FromStr;

use super::board::{BadBoard, Board};
use super::pencilmarks;
use super::shape::{MOST_CELLS, Size};
use super::symbols::Symbols;

const BLANKS: &[u8] = b".0_-*";

impl Board {
    /// Reads a character for each cell, or else a number, with any white space or commas between them.
    ///
    /// # Errors
    /// If the cells do not fit `symbols`. All blanks must be written alike, so `0` is never both a blank and a symbol.
    pub fn from_text(text: &str, symbols: Symbols) -> Result<Board, BadBoard> {
        if let Some(board) = Board::from_word(text.as_bytes(), symbols) {
            return Ok(board);
        }
        let items: Vec<&str> =
            text.split(|mark: char| mark.is_whitespace() || mark == ',').filter(|item| !item.is_empty()).collect();
        let mark = |item: &&str| match item.parse::<u8>() {
            Ok(number @ 10..) if symbols.are_numbers() && usize::from(number) <= symbols.size().side() => {
                Some(symbols.mark(number))
            }
            _ => item.bytes().next().filter(|_| item.len() == 1),
        };
        let word =
            if symbols.are_numbers() { items.iter().map(mark).collect() } else { Some(items.concat().into_bytes()) };
        word.and_then(|word| Board::from_word(&word, symbols)).ok_or(BadBoard)
    }

    /// Reads exactly one character for each cell.
    pub(crate) fn from_word(word: &[u8], symbols: Symbols) -> Option<Board> {
        if word.len() != symbols.size().cells() {
            return None;
        }
        let mut values = [u8::MAX; 256];
        for (digit, &symbol) in (1..).zip(symbols.list()) {
            values[usize::from(symbol)] = digit;
        }
        if let Some(&blank) = word.iter().find(|&&mark| values[usize::from(mark)] == u8::MAX) {
            values[usize::from(blank)] = BLANKS.contains(&blank).then_some(0)?;
        }
        let mut digits = [0; MOST_CELLS];
        for (digit, &mark) in digits.iter_mut().zip(word) {
            *digit = values[usize::from(mark)];
        }
        Board::from_digits(&digits[..word.len()], symbols).ok()
    }
}

impl FromStr for Board {
    type Err = BadBoard;

    /// Reads a 9x9 puzzle with or without candidates, or a board of another size if the text leaves no doubt about its
    /// symbols.
    fn from_str(text: &str) -> Result<Board, BadBoard> {
        let grid: Option<crate::Grid> = text.parse().ok();
        if let Some(board) = grid.map(Board::from).or_else(|| pencilmarks::read(text.as_bytes())) {
            return Ok(board);
        }
        let symbols = notation_of_words(&[text], None).ok().flatten().ok_or(BadBoard)?;
        Board::from_text(text, symbols)
    }
}

/// Evidence for one set of symbols: a piece of the input could be read as this board.
pub(crate) struct Vote {
    /// The symbols that were tried.
    pub tried: Symbols,
    pub board: Board,
}

/// The size and symbols that explain most of an input, or `None` if it is to be read as 9x9.
///
/// # Errors
/// If two sets of symbols explain it equally well. The error holds both.
pub(crate) fn elect(mut votes: Vec<Vote>, size: Option<Size>) -> Result<Option<Symbols>, [Symbols; 2]> {
    /// A 9x9 puzzle that is cut short can pass for 8x8 by chance, so 8x8 needs at least this many boards.
    const FEWEST_OF_SIDE_8: usize = 3;
    // Each size is weighed by the cells of its boards. Boards with clashes do not count, since sixteen 4x4 puzzles also
    // read as one 16x16 board. Nor do boards with hardly a clue, since an id can read as one.
    let cells_of = |size: Size| {
        let sound = votes.iter().filter(|vote| vote.board.size() == size && !vote.board.has_clash());
        let count = sound
            .filter(|vote| vote.board.digits().iter().filter(|&&digit| digit != 0).count() >= size.side() - 1)
            .count();
        if size.side() == 8 && count < FEWEST_OF_SIDE_8 { 0 } else { count * size.cells() }
    };
    let commonest = || Size::all().max_by_key(|&size| cells_of(size)).filter(|&size| cells_of(size) > 0);
    let Some(size) = size.or_else(commonest) else { return Ok(None) };
    votes.retain(|vote| vote.board.size() == size);

    let support = |symbols: &Symbols| votes.iter().filter(|vote| vote.tried == *symbols).count();
    let mut customary = Symbols::customary(size);
    let most = customary.iter().map(support).max().unwrap_or(0);
    customary.retain(|symbols| support(symbols) == most);
    let has_numbers = votes.iter().any(|vote| vote.board.symbols().are_numbers());
    match customary[..] {
        [first, ..] if first == Symbols::usual(size) && (most == 0 || has_numbers || size < Size::CLASSIC) => {
            Ok(Some(if has_numbers { Symbols::numbers(size) } else { first }))
        }
        [one, other, ..] => Err([one, other]),
        _ => Ok(customary.first().copied()),
    }
}

/// The symbols in which `texts` are written, or `None` for 9x9. Each text is either one board or damaged. Unless `size`
/// is given, one 9x9 grid among them makes them all 9x9.
pub fn notation_of_words(texts: &[&str], size: Option<Size>) -> Result<Option<Symbols>, [Symbols; 2]> {
    let is_classic = |text: &&str| text.parse::<crate::Grid>().is_ok();
    if size.map_or_else(|| texts.iter().any(is_classic), |size| size == Size::CLASSIC) {
        return Ok(None);
    }
    let mut votes = Vec::new();
    for tried in Size::all().filter(|&size| size != Size::CLASSIC).flat_map(Symbols::customary) {
        let numbers = Symbols::numbers(tried.size());
        let as_numbers = |text| Board::from_text(text, numbers).ok().filter(|_| tried == Symbols::usual(tried.size()));
        let boards = texts.iter().filter_map(|text| Board::from_text(text, tried).ok().or_else(|| as_numbers(text)));
        votes.extend(boards.map(|board| Vote { tried, board }));
    }
    elect(votes, size)
}
