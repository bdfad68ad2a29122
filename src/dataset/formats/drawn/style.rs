//! What one line of a drawn grid is.

use std::borrow::Cow;

use super::frame::framed_cells;
use crate::answer::{Cells, Notation, Token, excerpt, groups};
use crate::puzzle::pencilmarks;
use crate::util::sort_by;

pub enum DrawnLine {
    /// An empty line or a rule. It may lie between bands as well as between grids.
    Gap,
    /// Words, which end a grid. If they have many cells, they may be a row with several typing errors.
    Title(Cells),
    /// A row, which may have bad cells, or too few or too many.
    Row(Cells),
    /// A spreadsheet's empty row: a row of blanks, or the space between two grids.
    Spacer,
}

/// Whether a line only numbers the columns, from 0 or 1.
pub fn numbers_columns(line: &[u8], notation: &Notation) -> bool {
    let numbers = || notation.tokens(line).map(|(token, _)| token.value().filter(|_| token != Token::Blank));
    [0, 1].into_iter().any(|first| numbers().eq((first..first + notation.side as u8).map(Some)))
}

/// The position that a label such as `3`, `C`, `r3` or `Row 3:` gives its line, and the rest of the line.
fn split_label<'a>(line: &'a [u8], notation: &Notation) -> Option<(u8, &'a [u8])> {
    let mut rest = &line[line.iter().position(|byte| !b" \t|\"".contains(byte))?..];
    match rest {
        [b'r' | b'R', b'o' | b'O', b'w' | b'W', after @ ..] => rest = after.trim_ascii_start(),
        [b'r' | b'R', after @ ..] if after.first().is_some_and(u8::is_ascii_digit) => rest = after,
        _ => {}
    }
    let (position, rest) = match *rest {
        [tens @ b'0'..=b'2', ones @ b'0'..=b'9', ref rest @ ..] if notation.side > 9 => {
            (10 * (tens - b'0') + ones - b'0', rest)
        }
        [figure @ b'0'..=b'9', ref rest @ ..] => (figure - b'0', rest),
        [letter, ref rest @ ..] if letter.is_ascii_alphabetic() => (letter, rest),
        _ => return None,
    };
    let rest = match rest {
        [b':', rest @ ..] => rest,
        [b')' | b'"' | b'.', rest @ ..] | rest if rest.first().is_some_and(|&next| !notation.is_cell(next)) => rest,
        _ => return None,
    };
    Some((position, if let [b',' | b';' | b'\t', rest @ ..] = rest { rest } else { rest }))
}

/// How one input writes the rows of its grids.
#[derive(Clone, Debug, Default)]
pub struct Style {
    notation: Notation,
    /// Whether its cells list candidates.
    has_candidates: bool,
    /// The characters that it uses for blanks. They decide whether `---------` is a row or a rule.
    blanks: Vec<u8>,
    /// Which field is empty in every row, and so no blank: one after the last cell, or a margin.
    spare_field: Option<usize>,
    /// Whether each row starts with its number or letter.
    has_row_labels: bool,
    /// Whether those labels could not pass for cells, so that a whole row of cells is a row without one.
    has_marked_labels: bool,
}

impl Style {
    /// The style of some `lines` that draw grids of candidates, if they do.
    pub fn of_candidates(lines: &[&[u8]]) -> Option<Style> {
        let rows: Vec<_> = lines.iter().filter_map(|line| pencilmarks::drawn_row(line)).collect();
        (rows.len() > 4 && rows.chunks(9).any(pencilmarks::show_candidates))
            .then(|| Style { has_candidates: true, ..Style::default() })
    }

    /// Learns from some `lines` whether rows have labels, which characters are blanks, and whether a field is spare.
    pub fn of(lines: &[&[u8]], notation: &Notation) -> Style {
        let side = notation.side;
        let plain_lines = Vec::from_iter(lines.iter().map(|line| without_box_drawing(line)));
        let lines = Vec::from_iter(plain_lines.iter().map(AsRef::as_ref));
        let mut style = Style { notation: notation.clone(), ..Style::default() };
        let is_sound = |line: &[u8]| match style.classify(line) {
            DrawnLine::Row(cells) => cells.are_whole(side),
            other => matches!(other, DrawnLine::Spacer),
        };
        let label_of = |line| split_label(line, notation).filter(|(_, rest)| is_sound(rest));
        let labelled: Vec<_> = lines.iter().copied().filter_map(label_of).collect();
        let has_row_labels = labelled.windows(side).any(|rows| rows.windows(2).all(|pair| pair[0].0 + 1 == pair[1].0));
        let has_strays = |line: &&[u8]| notation.tokens(line).any(|(token, _)| token == Token::Bad);
        let has_marked_labels = has_row_labels && lines.iter().filter(|line| label_of(line).is_some()).all(has_strays);
        let rows: Vec<&[u8]> = if has_row_labels {
            labelled.into_iter().map(|(_, rest)| rest).collect()
        } else {
            let is_row = |line: &&[u8]| {
                line.len() + 1 >= side && matches!(style.classify(line), DrawnLine::Row(_) | DrawnLine::Spacer)
            };
            lines.iter().copied().filter(is_row).collect()
        };

        for row in rows.iter().filter(|row| !numbers_columns(row, notation)) {
            let has_empty_cell =
                style.fields(row).is_some_and(|fields| fields.iter().take(side).any(|field| field.is_empty()));
            let cells = style.cells(row);
            if !has_empty_cell && cells.are_whole(side) && cells.tokens.iter().any(|token| token.value() > Some(0)) {
                let blanks = notation.tokens(without_name_or_note(row)).filter(|(token, _)| token.value() == Some(0));
                style.blanks.extend(blanks.map(|(_, text)| text[0]));
            }
        }
        sort_by(&mut style.blanks, Ord::cmp);
        style.blanks.dedup();
        let spares = |row, index: usize| {
            style.fields(row).is_some_and(|fields| fields.len() == side + 1 && fields[index].is_empty())
        };
        let spare_field =
            [side, 0].into_iter().find(|&index| 2 * rows.len() > side && rows.iter().all(|row| spares(row, index)));
        Style { spare_field, has_row_labels, has_marked_labels, ..style }
    }

    /// Says what a line is, other than a comment.
    pub fn classify(&self, line: &[u8]) -> DrawnLine {
        if self.has_candidates {
            return classify_candidates(line, &self.notation);
        }
        let line = &without_box_drawing(line);
        let unlabelled = self.classify_cells(line);
        if !self.has_row_labels {
            return unlabelled;
        }
        let is_sound = |line: &DrawnLine| matches!(line, DrawnLine::Row(cells) if cells.are_whole(self.notation.side));
        match split_label(line, &self.notation).map(|(_, rest)| self.classify_cells(rest)) {
            Some(row) if (is_sound(&row) || matches!(row, DrawnLine::Spacer)) && !line.starts_with(b",") => row,
            _ if numbers_columns(line, &self.notation) => DrawnLine::Title(Cells::default()),
            _ if self.has_marked_labels && is_sound(&unlabelled) => unlabelled,
            labelled => labelled.unwrap_or(unlabelled),
        }
    }

    fn cells(&self, line: &[u8]) -> Cells {
        self.notation.tokens(without_name_or_note(line)).collect()
    }

    /// Classifies a line that has no row label: by its fields, else by positions between bars, else by its characters.
    fn classify_cells(&self, line: &[u8]) -> DrawnLine {
        let side = self.notation.side;
        if line.len() == side
            && line.iter().all(|&byte| byte == b'.' || byte.is_ascii_digit())
            && !line.starts_with(b"..")
        {
            return DrawnLine::Row(line.chunks(1).map(|mark| (self.notation.token(mark[0]), mark)).collect());
        }
        let cells = self.cells(line);
        if let Some(by_fields) = self.fields(line).and_then(|fields| self.classify_fields(&fields, &cells)) {
            return by_fields;
        }
        if self.blanks.is_empty()
            && !cells.are_whole(side)
            && let Some(cells) = framed_cells(line, &self.notation)
        {
            return DrawnLine::Row(cells);
        }
        self.classify_characters(line, cells)
    }

    /// The fields of a line that has about one for each cell, without their quotes and brackets.
    fn fields<'a>(&self, line: &'a [u8]) -> Option<Vec<&'a [u8]>> {
        if line.iter().filter(|byte| matches!(byte, b'|' | b',' | b';' | b'\t')).count() < self.notation.half_row() {
            return None;
        }
        let count = |delimiter: &u8| line.iter().filter(|&byte| byte == delimiter).count();
        // A frame has a bar on each side of each box.
        let box_shape = self.notation.symbols.size().box_shape();
        let is_enough = |delimiter: &u8| {
            count(delimiter) >= self.notation.half_row()
                && (*delimiter != b'|' || count(delimiter) > box_shape.0.max(box_shape.1) + 1)
        };
        let delimiter = b"|,;\t".iter().copied().filter(is_enough).max_by_key(count)?;
        let framed = |open: u8, close: u8| {
            let inside = line.trim_ascii().strip_prefix(&[open])?;
            Some(&inside[..memchr::memrchr(close, inside)?])
        };
        // One bar fewer than cells only lie between them, even if the outer cells are empty.
        let within_bars = if count(&b'|') + 1 == self.notation.side { None } else { framed(b'|', b'|') };
        let inside = within_bars.or(framed(b'[', b']')).or(framed(b'{', b'}')).unwrap_or(line);
        let bare = |field: &'a [u8]| {
            if groups(field).nth(1).is_some() { field } else { groups(field).next().unwrap_or_default() }
        };
        Some(inside.split(|&byte| byte == delimiter).map(bare).collect())
    }

    /// Classifies a line that has a field for each cell. `None` if its `characters` alone are the better guide.
    fn classify_fields(&self, fields: &[&[u8]], characters: &Cells) -> Option<DrawnLine> {
        let side = self.notation.side;
        let fields = match (self.spare_field, fields) {
            (Some(0), [[], cells @ ..]) | (Some(1..), [cells @ .., []]) => cells,
            _ => fields,
        };
        let cells: Cells = fields.iter().map(|&field| (self.notation.item(field), field)).collect();
        let strays = cells.tokens.iter().filter(|&&token| token == Token::Bad).count();
        let filled = fields.iter().filter(|field| !field.is_empty()).count() - strays;
        if strays > 0 {
            let is_mistyped = fields.len() == side
                && filled > 0
                && !characters.are_whole(side)
                && (strays == 1 || characters.stray.is_none());
            return is_mistyped.then_some(DrawnLine::Row(cells));
        }
        if filled == 0 {
            return Some(if fields.len() == side && self.blanks.is_empty() {
                DrawnLine::Spacer
            } else {
                DrawnLine::Gap
            });
        }
        (fields.len() == side || characters.tokens.len() != side || self.blanks.is_empty())
            .then_some(DrawnLine::Row(cells))
    }

    /// Classifies a line by its characters, as a rule, a title, or a sound or damaged row. A *native* cell is a digit,
    /// or a blank that this input uses.
    fn classify_characters(&self, line: &[u8], cells: Cells) -> DrawnLine {
        let notation = &self.notation;
        let side = notation.side;
        if cells.are_whole(side) && cells.tokens.iter().any(|token| token.value() > Some(0)) {
            return DrawnLine::Row(cells);
        }
        let strays = cells.tokens.iter().filter(|&&token| token == Token::Bad).count();
        let text = without_name_or_note(line);
        let is_native = |&(token, text): &(Token, &[u8])| match token {
            Token::Blank => self.blanks.contains(&text[0]) || (self.blanks.is_empty() && text[0] == b'.'),
            token => token != Token::Bad || text[0].is_ascii_digit(),
        };
        let native = if strays == 0 && !cells.tokens.contains(&Token::Blank) {
            cells.tokens.len()
        } else {
            notation.tokens(text).filter(is_native).count()
        };
        // A line of blanks that is much longer than a row is a rule, not a row with a few too many.
        let has_rule_shape =
            native == 0 || line.contains(&b'+') || native > side + 3 || (native != side && !line.contains(&b'.'));
        if has_rule_shape && !String::from_utf8_lossy(text).contains(char::is_alphanumeric) {
            return DrawnLine::Gap;
        }
        // With two cells fewer than a row, and one stray, a line is still a row.
        if strays > 0 && (strays > 1 || native + 2 < side) && native != side.min(cells.tokens.len()) {
            // Each short word discounts a cell, so that `Puzzle 12345` is a title.
            let is_like_a_row = native.saturating_sub(strays / 3) >= notation.half_row();
            return DrawnLine::Title(if is_like_a_row { cells } else { Cells::default() });
        }
        if strays > 1 && cells.tokens.len() > side {
            return DrawnLine::Title(Cells::default());
        }
        if cells.tokens.len() == side {
            return DrawnLine::Row(cells);
        }
        // A date, in an input whose blanks are not dashes.
        if matches!(text.trim_ascii(), [_, _, _, _, b'-', _, _, b'-', _, _]) && native == 8 {
            return DrawnLine::Title(Cells::default());
        }
        DrawnLine::Row(if groups(text).count() == side {
            groups(text).map(|item| (notation.item(item), item)).collect()
        } else {
            cells
        })
    }
}

fn classify_candidates(line: &[u8], notation: &Notation) -> DrawnLine {
    if let Some(row) = pencilmarks::drawn_row(line) {
        return DrawnLine::Row(Cells { tokens: row.map(Token::Candidates).into(), stray: None });
    }
    let cells = groups(line)
        .filter(|word| word.len() <= 9 && word.iter().all(|byte| matches!(byte, b'.' | b'0'..=b'9')))
        .count();
    if !line.iter().any(u8::is_ascii_alphanumeric) {
        DrawnLine::Gap
    } else if cells >= notation.half_row() {
        DrawnLine::Row(Cells { tokens: vec![Token::Bad; cells], stray: Some(excerpt(line.trim_ascii())) })
    } else {
        DrawnLine::Title(Cells::default())
    }
}

/// The bracketed part of `board = [..]`, or what precedes a `#` or `//` note. A line that only opens a literal, as
/// `int grid[9][9] = {` does, is left with just a word.
fn without_name_or_note(line: &[u8]) -> &[u8] {
    if !line.iter().any(|byte| matches!(byte, b'=' | b'#' | b'/' | b']' | b'}')) {
        return line;
    }
    if line.contains(&b'=') && matches!(line.trim_ascii_end().last(), Some(b'{' | b'[' | b'(')) {
        return b"RSTUVW";
    }
    let note = (0..line.len()).find(|&at| line[at] == b'#' || line[at..].starts_with(b"//"));
    let text = &line[..note.unwrap_or(line.len())];
    let Some(close) = text.iter().rposition(|byte| b"]}".contains(byte)) else { return text };
    let literal = &text[..=close];
    let assigned = literal.iter().position(|&byte| byte == b'=').map_or(literal, |equals| &literal[equals..]);
    assigned.iter().position(|byte| b"[{".contains(byte)).map_or(text, |open| &assigned[open..])
}

/// A line with ASCII in place of the characters that draw boxes, and of other kinds of space.
fn without_box_drawing(line: &[u8]) -> Cow<'_, [u8]> {
    if line.is_ascii() {
        return line.into();
    }
    let plain = |character: char| match character {
        '│' | '┃' | '║' => '|',
        '\u{2500}'..='\u{259f}' => '=',
        _ if character.is_whitespace() && !character.is_ascii() => ' ',
        _ => character,
    };
    String::from_utf8_lossy(line).chars().map(plain).collect::<String>().into_bytes().into()
}
