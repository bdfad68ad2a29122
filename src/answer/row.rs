//! Step 4: the cells of one line. Markup is noise, whatever its kind.
//!
//! Some marks may be a cell or markup: `*` is a blank or bold type, and `.` a blank or a full stop. Such a mark is
//! *doubtful*, and counts only if the row needs it to be whole.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    /// A digit, or 0 for a blank.
    Value(u8),
    Bad,
}

pub struct Row {
    pub cells: Vec<Cell>,
    /// How many letters its line has, which tells a sentence from a label.
    pub letters: usize,
    pub is_below_gap: bool,
}

/// A line, or a part of one that markup such as LaTeX's `\\` sets apart.
pub enum Part {
    Words,
    /// Nothing, a rule, or only markup.
    Gap,
    Row(Row),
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
struct Mark {
    cell: Cell,
    doubt: u8,
    starts_word: bool,
}

/// LaTeX commands whose arguments hold no cell.
const LAYOUT_COMMANDS: [&[u8]; 10] =
    [b"begin", b"end", b"cline", b"hspace", b"vspace", b"color", b"cellcolor", b"rule", b"renewcommand", b"setlength"];
/// Among words, fewer cells than this are some numbers rather than a row.
const FEWEST_AMONG_WORDS: usize = 7;

/// Appends the parts of `line`: at least one.
pub fn split(line: &[u8], parts: &mut Vec<Part>) {
    if line.trim_ascii_start().starts_with(b"```") && line.len() < 20 {
        return parts.push(Part::Words);
    }
    let mut reader =
        LineReader { parts, marks: Vec::with_capacity(16), stretches: Vec::new(), letters: 0, delimiter: None };
    let mut rest = line;
    while !rest.is_empty() {
        rest = &rest[reader.read_token(rest)..];
    }
    reader.end_part();
}

struct LineReader<'a> {
    parts: &'a mut Vec<Part>,
    /// The marks since the last word.
    marks: Vec<Mark>,
    /// The cells of each earlier stretch of marks.
    stretches: Vec<Vec<Cell>>,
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

impl LineReader<'_> {
    /// Reads what `text` starts with, and returns its length.
    fn read_token(&mut self, text: &[u8]) -> usize {
        match *text {
            [b' ', ..] => 1,
            [first, ..] if is_in_word(first) => {
                let length = length_while(text, is_in_word);
                self.read_word(&text[..length]);
                // What a colon follows is a label.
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
            [b'|', b'|', ..] => 1,
            [delimiter @ (b'|' | b',' | b'&' | b'\t'), ..] => {
                if self.delimiter == Some(delimiter) {
                    self.push(Cell::Value(0), EMPTY);
                }
                self.delimiter = Some(delimiter);
                1
            }
            [0x80..=0xff, ..] => self.read_symbol(text),
            _ => 1,
        }
    }

    fn push(&mut self, cell: Cell, doubt: u8) {
        self.marks.push(Mark { cell, doubt, starts_word: true });
        self.delimiter = None;
    }

    fn read_command(&mut self, text: &[u8]) -> usize {
        let name = &text[1..1 + length_while(&text[1..], |byte| byte.is_ascii_alphabetic())];
        // LaTeX's line break, or JSON's.
        let is_break = matches!(text, [_, b'\\', ..]) || matches!(name, [b'n'] | [b'n', b'A'..=b'Z', ..]);
        let mut length = if is_break { 2 } else { 1 + name.len() };
        let has_spacing = is_break && text[1] == b'\\' && text[2..].starts_with(b"[") && text.contains(&b't');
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

    fn read_symbol(&mut self, text: &[u8]) -> usize {
        let start = text[..text.len().min(4)].utf8_chunks().next();
        let Some(symbol) = start.and_then(|chunk| chunk.valid().chars().next()) else { return 1 };
        match symbol {
            '０'..='９' => self.push(Cell::Value((u32::from(symbol) - u32::from('０')) as u8), SURE),
            _ if symbol.is_numeric() => self.push(Cell::Bad, SURE),
            _ if symbol.is_alphabetic() => self.read_prose(1),
            '□' | '·' | '◻' | '⬜' | '☐' => self.push(Cell::Value(0), LETTER),
            _ => {}
        }
        symbol.len_utf8()
    }

    fn read_prose(&mut self, letters: usize) {
        self.end_stretch();
        self.letters += letters;
    }

    fn read_word(&mut self, word: &[u8]) {
        let is_letter = |byte: u8| byte.is_ascii_alphabetic() && !matches!(byte, b'x' | b'X');
        let letters = word.iter().filter(|&&byte| is_letter(byte)).count();
        match *word {
            [digit @ b'0'..=b'9'] | [digit @ b'0'..=b'9', b'.', b'0'] => self.push(Cell::Value(digit - b'0'), SURE),
            [b'-', b'1'..=b'9'] => self.push(Cell::Bad, SURE),
            _ if letters == 0 => self.read_cells(word),
            [_] => self.push(Cell::Bad, LETTER),
            _ if word == b"None" || word == b"null" => self.push(Cell::Value(0), SURE),
            // A few letters among many cells are bad cells. Several together, at the start, are a word.
            _ if word.len() > 8 * letters => {
                let prefix = length_while(word, is_letter);
                let prefix = if prefix > 1 { prefix } else { 0 };
                self.read_cells(&word[prefix..]);
            }
            _ => self.read_prose(letters),
        }
    }

    fn read_cells(&mut self, word: &[u8]) {
        // A word that is a whole grid shares no row with a number before it, such as an id, or after it.
        let is_long = word.len() >= 80 && word.iter().any(u8::is_ascii_digit);
        let follows_grid = self.marks.len() >= 80 && self.marks[1..80].iter().all(|mark| !mark.starts_word);
        if is_long || (follows_grid && word.len() > 1) {
            self.end_stretch();
        }
        let first_digit = word.iter().position(u8::is_ascii_digit);
        let last_digit = word.iter().rposition(u8::is_ascii_digit);
        let last_stop = word.iter().rposition(|&byte| byte == b'.');
        for (index, &byte) in word.iter().enumerate() {
            let is_before = first_digit.is_some_and(|first| index < first);
            let is_after = last_digit.is_some_and(|last| index > last);
            let (cell, doubt) = match byte {
                b'0'..=b'9' => (Cell::Value(byte - b'0'), SURE),
                b'*' => (Cell::Value(0), STAR),
                b'-' => (Cell::Value(0), DASH),
                b'x' | b'X' => (Cell::Value(0), if word.len() == 1 { LETTER } else { SURE }),
                b'_' if is_before || is_after => (Cell::Value(0), EDGE),
                b'.' if is_after && last_stop == Some(index) => (Cell::Value(0), EDGE),
                b'.' | b'_' | b'?' => (Cell::Value(0), SURE),
                _ => (Cell::Bad, SURE),
            };
            self.marks.push(Mark { cell, doubt, starts_word: index == 0 });
        }
        self.delimiter = None;
    }

    fn end_stretch(&mut self) {
        self.delimiter = None;
        if !self.marks.is_empty() {
            let cells = settle(&self.marks);
            self.stretches.extend((!cells.is_empty()).then_some(cells));
            self.marks.clear();
        }
    }

    fn end_part(&mut self) {
        self.end_stretch();
        let letters = std::mem::take(&mut self.letters);
        let is_bare = letters == 0 && self.stretches.len() <= 1;
        let parts_before = self.parts.len();
        let rows = self.stretches.drain(..).filter(|cells| is_bare || cells.len() >= FEWEST_AMONG_WORDS);
        self.parts.extend(rows.map(|cells| Part::Row(Row { cells, letters, is_below_gap: false })));
        if self.parts.len() == parts_before {
            self.parts.push(if letters == 0 { Part::Gap } else { Part::Words });
        }
    }
}

/// The cells of a stretch: the sure ones, and whichever kind of doubtful mark makes them a whole row or grid.
fn settle(marks: &[Mark]) -> Vec<Cell> {
    let counted = |doubts: u8| marks.iter().filter(move |mark| mark.doubt & !doubts == 0);
    let cells = |doubts: u8| counted(doubts).map(|mark| mark.cell).collect::<Vec<_>>();
    let sure = cells(SURE);
    if matches!(sure.len(), 9 | 81) {
        return sure;
    }
    let has_digit = sure.iter().any(|&cell| cell != Cell::Value(0));
    if !has_digit && sure.len() != 8 {
        // A rule, or the empty head of a table.
        return Vec::new();
    }
    // The full stop after 80 digits does not make them a grid.
    let lacks_a_digit = sure.len() == 80 && !sure.contains(&Cell::Value(0));
    let choices = [SURE, EDGE, LETTER, DASH, STAR, EMPTY, EDGE | LETTER | DASH | STAR];
    let making = |lengths: &[usize]| choices.into_iter().find(|&doubts| lengths.contains(&counted(doubts).count()));
    if let Some(doubts) = making(&[9, 81]).filter(|&doubts| !(doubts == EDGE && lacks_a_digit)) {
        return cells(doubts);
    }
    // Among cells that stand apart, a longer number such as 10 is one bad cell.
    let words: Vec<&[Mark]> = marks.chunk_by(|_, next| !next.starts_word).collect();
    let word_cell = |word: &[Mark]| if let [mark] = word { mark.cell } else { Cell::Bad };
    let long_words = words.iter().filter(|word| word.len() > 1).count();
    if matches!(words.len(), 9 | 81) && 3 * long_words <= words.len() && sure.len() == marks.len() {
        return words.into_iter().map(word_cell).collect();
    }
    // Nine cells and a label.
    making(&[10]).map_or(sure, cells)
}
