//! The lenient policy: the cells of one line of prose. Markup of any kind is skipped.
//!
//! Some marks may be a cell or markup: `*` is a blank or bold type, and `.` a blank or a full stop. Such a mark is
//! *doubtful*, and counts only if the row needs it to be whole.

use super::notation::{Notation, Token};

/// What a text is searched for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// A model's answer, which must not gain by hedging: a digit after a grid spoils it.
    Answer,
    /// The puzzles and labels of a file, beside which there may be ids and ratings.
    Grids,
}

/// The cells of a line, or of a part of one.
pub struct Stretch {
    pub cells: Vec<Token>,
    /// The words that they make up, and how many of those are not as long as the middle one.
    pub words: usize,
    pub odd_words: usize,
    /// How many letters its line has, which tells a sentence from a label.
    pub letters: usize,
    pub is_below_gap: bool,
}

/// A line, or a part of one that markup such as LaTeX's `\\` sets apart.
pub enum Piece {
    Words,
    /// Nothing, a rule, or only markup.
    Gap,
    Row(Stretch),
}

// The kinds of doubtful mark, as bits. A sure cell has none.
const SURE: u8 = 0;
/// A full stop or an underscore at the edge of a word.
const EDGE: u8 = 1;
/// A lone letter or symbol.
const LETTER: u8 = 2;
const DASH: u8 = 4;
const STAR: u8 = 8;
/// Nothing between two delimiters.
const EMPTY: u8 = 16;

#[derive(Clone, Copy)]
struct Sign {
    cell: Token,
    doubt: u8,
    /// The number of its word in the line.
    word: usize,
}

/// LaTeX commands whose arguments hold no cell.
const LAYOUT_COMMANDS: [&[u8]; 10] =
    [b"begin", b"end", b"cline", b"hspace", b"vspace", b"color", b"cellcolor", b"rule", b"renewcommand", b"setlength"];

/// Appends the parts of `line`: at least one.
pub fn split(line: &[u8], notation: &Notation, purpose: Purpose, parts: &mut Vec<Piece>) {
    if line.trim_ascii_start().starts_with(b"```") && line.len() < 20 {
        return parts.push(Piece::Words);
    }
    let mut reader = LineReader {
        notation,
        purpose,
        side: notation.side,
        words: 0,
        parts,
        marks: Vec::with_capacity(16),
        stretches: Vec::new(),
        letters: 0,
        delimiter: None,
    };
    let mut rest = line;
    while !rest.is_empty() {
        rest = &rest[reader.read_token(rest)..];
    }
    reader.end_part();
}

struct LineReader<'a> {
    notation: &'a Notation,
    purpose: Purpose,
    /// How many words have had marks.
    words: usize,
    side: usize,
    parts: &'a mut Vec<Piece>,
    /// The marks since the last word.
    marks: Vec<Sign>,
    /// The cells of each earlier *stretch*, which is a run of marks that no prose interrupts.
    stretches: Vec<Stretch>,
    letters: usize,
    /// The delimiter before this place, if nothing has followed it.
    delimiter: Option<u8>,
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'-' | b'*' | b'?')
}

fn length_while(text: &[u8], test: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|&&byte| test(byte)).count()
}

/// Whether `text` starts with a length in LaTeX, such as `[4pt]`.
fn is_length(text: &[u8]) -> bool {
    text.starts_with(b"[") && text.iter().take("[-10.5pt]".len()).any(|&byte| byte == b't')
}

impl LineReader<'_> {
    /// Reads what `text` starts with, and returns its length.
    fn read_token(&mut self, text: &[u8]) -> usize {
        match *text {
            [b' ', ..] => 1,
            [first, ..] if is_in_word(first) => {
                let length = length_while(text, is_in_word);
                self.read_word(&text[..length]);
                // A word before a colon is a label, so it is kept apart from the cells after it.
                if text.get(length) == Some(&b':') {
                    self.end_stretch();
                }
                length
            }
            [b'\\', ..] => self.read_command(text),
            [b'<', next, ..] if next.is_ascii_alphabetic() || b"/|".contains(&next) => {
                let length = text.iter().take(200).position(|&byte| byte == b'>').map_or(1, |end| end + 1);
                if text.starts_with(b"<br") || text.starts_with(b"</tr") {
                    self.end_part();
                }
                length
            }
            [b'"', b':', ..] => {
                self.end_stretch();
                2
            }
            // The full stop after a list is no cell.
            [b']' | b'}', b'.'] | [b']' | b'}', b'.', b' ', ..] => 2,
            [b'|', b'|', ..] => 1,
            [delimiter @ (b'|' | b',' | b'&' | b'\t'), ..] => {
                if self.delimiter == Some(delimiter) {
                    self.push(Token::Blank, EMPTY);
                }
                self.delimiter = Some(delimiter);
                1
            }
            [0x80..=0xff, ..] => self.read_symbol(text),
            _ => 1,
        }
    }

    fn push(&mut self, cell: Token, doubt: u8) {
        self.words += 1;
        self.marks.push(Sign { cell, doubt, word: self.words });
        self.delimiter = None;
    }

    /// Reads the LaTeX command or the escape that `text` starts with, and returns its length. That includes any
    /// arguments that hold no cell.
    fn read_command(&mut self, text: &[u8]) -> usize {
        let name = &text[1..1 + length_while(&text[1..], |byte| byte.is_ascii_alphabetic())];
        // LaTeX's line break, or JSON's.
        let is_break = matches!(text, [_, b'\\', ..]) || matches!(name, [b'n'] | [b'n', b'A'..=b'Z', ..]);
        let mut length = if is_break { 2 } else { 1 + name.len() };
        let has_spacing = is_break && text[1] == b'\\' && is_length(&text[2..]);
        if is_break || name == b"end" {
            self.end_part();
        }
        if LAYOUT_COMMANDS.contains(&name) || has_spacing {
            let mut depth = 0;
            for &byte in &text[length..] {
                match byte {
                    b'{' | b'[' => depth += 1,
                    _ if depth == 0 => break,
                    b'}' | b']' => depth -= 1,
                    _ => {}
                }
                length += 1;
            }
        }
        if name == b"textcolor" {
            length += length_while(&text[length..], |byte| byte != b'}');
        }
        length
    }

    /// Reads the non-ASCII character that `text` starts with, and returns its length in bytes.
    fn read_symbol(&mut self, text: &[u8]) -> usize {
        let start = text[..text.len().min(4)].utf8_chunks().next();
        let Some(symbol) = start.and_then(|chunk| chunk.valid().chars().next()) else { return 1 };
        match symbol {
            '０'..='９' => self.read_cells(&[b'0' + (u32::from(symbol) - u32::from('０')) as u8]),
            _ if symbol.is_numeric() => self.push(Token::Bad, SURE),
            _ if symbol.is_alphabetic() => self.read_prose(1),
            _ if self.notation.item(&text[..symbol.len_utf8()]) == Token::Blank => self.push(Token::Blank, LETTER),
            _ => {}
        }
        symbol.len_utf8()
    }

    fn read_prose(&mut self, letters: usize) {
        self.end_stretch();
        self.letters += letters;
    }

    /// The cell of a character that is a numeral or one of the symbols.
    #[inline]
    fn cell_of(&self, byte: u8) -> Option<Token> {
        Some(self.notation.token(byte)).filter(|&token| token != Token::Blank && self.notation.is_cell(byte))
    }

    /// Whether letters that are symbols count as cells in this word. `BAD` may be three cells, but is more likely
    /// English.
    fn may_be_cells(&self, word: &[u8]) -> bool {
        let box_columns = self.notation.symbols.size().box_shape().1;
        word.len() >= self.side || [1, box_columns].contains(&word.len()) || !word.iter().all(u8::is_ascii_alphabetic)
    }

    /// Decides whether a word is one cell, a run of cells or prose, and reads it as that.
    fn read_word(&mut self, word: &[u8]) {
        let symbols = if self.may_be_cells(word) { self.notation.symbols.list() } else { &[] };
        let is_letter =
            |byte: u8| byte.is_ascii_alphabetic() && !matches!(byte, b'x' | b'X') && !symbols.contains(&byte);
        let letters = word.iter().filter(|&&byte| is_letter(byte)).count();
        match *word {
            [b'0'..=b'9'] | [b'0'..=b'9', b'.', b'0'] => self.push(self.notation.item(word), SURE),
            [_, _]
                if self.notation.has_numbers
                    && (word.iter().all(u8::is_ascii_digit) || word == b"__" || word == b"..") =>
            {
                self.push(self.notation.item(word), SURE);
            }
            [b'-', b'1'..=b'9'] => self.push(Token::Bad, SURE),
            _ if letters == 0 => self.read_cells(word),
            [_] => self.push(Token::Bad, LETTER),
            _ if word == b"None" || word == b"null" => self.push(Token::Blank, SURE),
            // A few letters among many cells are bad cells. Several together, at the start, are a word.
            _ if word.len() > 8 * letters => {
                let prefix = length_while(word, is_letter);
                let prefix = if prefix > 1 { prefix } else { 0 };
                self.read_cells(&word[prefix..]);
            }
            _ => self.read_prose(letters),
        }
    }

    /// Adds a mark for each character of `word`, and notes which marks are doubtful.
    fn read_cells(&mut self, word: &[u8]) {
        // A word that is a whole grid shares no row with a number before it, such as an id, or after it.
        let long =
            if self.purpose == Purpose::Grids { self.notation.half_grid() + 1 } else { self.notation.cells() - 1 };
        let first_digit = word.iter().position(|&byte| self.cell_of(byte).is_some());
        let last_digit = word.iter().rposition(|&byte| self.cell_of(byte).is_some());
        let is_long = word.len() >= long && first_digit.is_some();
        let follows_grid = self.marks.len() >= long && self.marks[0].word == self.marks[long - 1].word;
        if is_long || (follows_grid && word.len() > 1) {
            self.end_stretch();
        }
        self.words += 1;
        let last_stop = word.iter().rposition(|&byte| byte == b'.');
        for (index, &byte) in word.iter().enumerate() {
            let is_before = first_digit.is_some_and(|first| index < first);
            let is_after = last_digit.is_some_and(|last| index > last);
            let (cell, doubt) = self.cell_of(byte).map_or_else(
                || match byte {
                    b'*' => (Token::Blank, STAR),
                    b'-' => (Token::Blank, DASH),
                    b'x' | b'X' => (Token::Blank, if word.len() == 1 { LETTER } else { SURE }),
                    b'_' if is_before || is_after => (Token::Blank, EDGE),
                    b'.' if is_after && last_stop == Some(index) => (Token::Blank, EDGE),
                    b'.' | b'_' | b'?' => (Token::Blank, SURE),
                    _ => (Token::Bad, SURE),
                },
                |cell| (cell, SURE),
            );
            self.marks.push(Sign { cell, doubt, word: self.words });
        }
        self.delimiter = None;
        if is_long && self.purpose == Purpose::Grids {
            self.end_stretch();
        }
    }

    /// Turns the pending marks into the cells of a stretch. Afterwards no mark is pending.
    fn end_stretch(&mut self) {
        self.delimiter = None;
        let marks = if self.marks.is_empty() { Vec::new() } else { settle(&self.marks, self.side) };
        self.marks.clear();
        if marks.is_empty() {
            return;
        }
        let words = || marks.chunk_by(|one, next| one.word == next.word).map(<[Sign]>::len);
        let count = words().count();
        let usual = words().nth(count / 2);
        let odd_words = words().filter(|&length| Some(length) != usual).count();
        let cells = marks.iter().map(|mark| mark.cell).collect();
        self.stretches.push(Stretch { cells, words: count, odd_words, letters: 0, is_below_gap: false });
    }

    /// Ends a line or a part of one. Adds a row for each stretch that looks like one or, if none does, a gap or words.
    fn end_part(&mut self) {
        self.end_stretch();
        let letters = std::mem::take(&mut self.letters);
        let is_bare = letters == 0 && self.stretches.len() <= 1;
        let parts_before = self.parts.len();
        // Among words, fewer cells than this are some numbers rather than a row.
        let fewest = self.side - self.side / 4;
        let rows = self.stretches.drain(..).filter(|row| is_bare || row.cells.len() >= fewest);
        self.parts.extend(rows.map(|row| Piece::Row(Stretch { letters, ..row })));
        if self.parts.len() == parts_before {
            self.parts.push(if letters == 0 { Piece::Gap } else { Piece::Words });
        }
    }
}

/// The marks of a stretch that count: the sure ones, and whichever kind of doubtful mark makes them a whole row or
/// grid.
fn settle(marks: &[Sign], side: usize) -> Vec<Sign> {
    let whole = [side, side * side];
    let counted = |doubts: u8| marks.iter().filter(move |mark| mark.doubt & !doubts == 0);
    let cells = |doubts: u8| counted(doubts).copied().collect::<Vec<_>>();
    let sure = cells(SURE);
    if whole.contains(&sure.len()) {
        return sure;
    }
    let has_digit = sure.iter().any(|mark| mark.cell.value() != Some(0));
    if !has_digit && sure.len() != side - 1 {
        // A rule, or the empty head of a table.
        return Vec::new();
    }
    // The full stop after 80 digits of 81 does not make them a grid.
    let lacks_a_digit = sure.len() == side * side - 1 && sure.iter().all(|mark| mark.cell.value() != Some(0));
    let choices = [SURE, EDGE, LETTER, DASH, STAR, EMPTY, EDGE | LETTER | DASH | STAR];
    let making = |lengths: &[usize]| choices.into_iter().find(|&doubts| lengths.contains(&counted(doubts).count()));
    if let Some(doubts) = making(&whole).filter(|&doubts| !(doubts == EDGE && lacks_a_digit)) {
        return cells(doubts);
    }
    // Among cells that stand apart, a longer number such as 10 is one bad cell.
    let words: Vec<&[Sign]> = marks.chunk_by(|one, next| one.word == next.word).collect();
    let word_cell = |word: &[Sign]| if let [mark] = word { *mark } else { Sign { cell: Token::Bad, ..word[0] } };
    let long_words = words.iter().filter(|word| word.len() > 1).count();
    if whole.contains(&words.len()) && 3 * long_words <= words.len() && sure.len() == marks.len() {
        return words.into_iter().map(word_cell).collect();
    }
    // A row and its label.
    making(&[side + 1]).map_or(sure, cells)
}
