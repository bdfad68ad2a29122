//! What one line of a drawn grid is.

use crate::dataset::cells::{is_cell, is_separator, without_name_or_note};
use crate::dataset::error::excerpt;
use crate::dataset::text::is_comment;
use crate::grid::cell_value;

pub(super) enum Line {
    /// An empty line, a rule or a comment. It may lie between bands as well as between grids.
    Gap,
    /// Words, which end a grid. `cells` tells a title from a row with several typing errors.
    Title {
        cells: usize,
        stray: char,
    },
    Row(Row),
}

pub(super) enum Row {
    Sound([u8; 9]),
    /// A spreadsheet's empty row: nine blanks, or the space between two grids.
    Empty,
    Miscounted(usize),
    Stray(String),
}

/// The habits of one input.
#[derive(Clone, Debug, Default)]
pub(super) struct Style {
    /// The characters that it uses for blanks. They decide whether `---------` is a row or a rule.
    blanks: Vec<u8>,
    /// Which of ten fields is empty in every row, and so no blank: the last, or a margin.
    spare_field: Option<usize>,
}

impl Style {
    pub fn of(rows: &[&[u8]]) -> Style {
        let has_empty_cell = |row: &[u8]| fields(row).is_some_and(|fields| fields.iter().take(9).any(is_empty));
        let marks = rows.iter().filter(|row| !has_empty_cell(row)).map(|row| Marks::of(row));
        let sound = marks.filter(|marks| marks.is_row() && marks.has_clue());
        let spares = |row, index: usize| fields(row).is_some_and(|all| all.len() == 10 && is_empty(&all[index]));
        let is_spare = |&index: &usize| rows.len() >= 5 && rows.iter().all(|row| spares(row, index));
        let mut blanks: Vec<u8> =
            sound.flat_map(|marks| marks.cells).filter(|&cell| cell_value(cell) == Some(0)).collect();
        blanks.sort_unstable();
        blanks.dedup();
        Style { blanks, spare_field: [9, 0].into_iter().find(is_spare) }
    }

    pub fn classify(&self, line: &[u8]) -> Line {
        if is_comment(line) {
            return Line::Gap;
        }
        let marks = Marks::of(line);
        let by_field = fields(line).and_then(|fields| self.classify_fields(&fields, &marks));
        by_field.unwrap_or_else(|| self.classify_marks(line, &marks))
    }

    /// A line with a field for each cell, unless its marks alone say more.
    fn classify_fields(&self, fields: &[Field], marks: &Marks) -> Option<Line> {
        let fields = match (self.spare_field, fields) {
            (Some(9), [cells @ .., Ok(None)]) | (Some(0), [Ok(None), cells @ ..]) => cells,
            _ => fields,
        };
        let filled = fields.iter().filter(|field| matches!(field, Ok(Some(_)))).count();
        let mut strays = fields.iter().filter_map(|field| field.clone().err());
        match (strays.next(), strays.next(), <&[Field; 9]>::try_from(fields)) {
            (Some(stray), None, Ok(_)) if filled > 0 && !marks.is_row() => Some(Line::Row(Row::Stray(stray))),
            (Some(_), ..) => None,
            (None, _, Ok(_)) if filled == 0 && self.blanks.is_empty() => Some(Line::Row(Row::Empty)),
            _ if filled == 0 => Some(Line::Gap),
            (None, _, Ok(cells)) => {
                Some(Line::Row(Row::Sound(cells.clone().map(|cell| cell.unwrap_or(None).unwrap_or(0)))))
            }
            _ if marks.cells.len() == 9 && !self.blanks.is_empty() => None,
            _ => Some(Line::Row(Row::Miscounted(fields.len()))),
        }
    }

    fn classify_marks(&self, line: &[u8], marks: &Marks) -> Line {
        let is_native = |cell: &u8| {
            cell.is_ascii_digit() || self.blanks.contains(cell) || (self.blanks.is_empty() && *cell == b'.')
        };
        let native = marks.cells.iter().filter(|cell| is_native(cell)).count();
        let is_rule = !marks.cells.iter().any(|cell| cell.is_ascii_alphanumeric())
            && !marks.strays.iter().any(|stray| stray.is_alphanumeric())
            && (native == 0 || line.contains(&b'+') || native > 12 || (native != 9 && !marks.cells.contains(&b'.')));
        let foreign = marks.cells.iter().find(|cell| !is_native(cell)).map(|&cell| char::from(cell));
        match (<[u8; 9]>::try_from(marks.cells.as_slice()), marks.strays.first().copied()) {
            _ if is_rule => Line::Gap,
            (Ok(cells), None) => Line::Row(Row::Sound(cells.map(|cell| cell_value(cell).unwrap_or(0)))),
            (_, Some(stray)) if marks.strays.len() == 1 && native >= 7 => Line::Row(Row::Stray(stray.into())),
            (_, Some(stray)) => Line::Title { cells: native.saturating_sub(marks.strays.len() / 3), stray },
            // A date, in an input whose blanks are not dashes.
            (_, None) if foreign == Some('-') && native == 8 => Line::Title { cells: 0, stray: '-' },
            (_, None) => Line::Row(Row::Miscounted(marks.cells.len())),
        }
    }
}

/// A line without its punctuation.
struct Marks {
    cells: Vec<u8>,
    strays: Vec<char>,
}

impl Marks {
    fn of(line: &[u8]) -> Marks {
        let mut marks = Marks { cells: Vec::with_capacity(16), strays: Vec::new() };
        // `int grid[9][9] = {` opens a literal, and holds no cell.
        let opens_literal = line.contains(&b'=') && matches!(line.trim_ascii_end().last(), Some(b'{' | b'[' | b'('));
        for character in
            String::from_utf8_lossy(if opens_literal { b"name" } else { without_name_or_note(line) }).chars()
        {
            match u8::try_from(character).ok().filter(u8::is_ascii) {
                Some(byte) if is_cell(byte) => marks.cells.push(byte),
                Some(byte) if is_separator(byte) || b"!`".contains(&byte) => {}
                _ if character.is_whitespace() || ('\u{2500}'..='\u{259f}').contains(&character) => {}
                _ => marks.strays.push(character),
            }
        }
        marks
    }

    fn is_row(&self) -> bool {
        self.cells.len() == 9 && self.strays.is_empty()
    }

    fn has_clue(&self) -> bool {
        self.cells.iter().any(|cell| matches!(cell, b'1'..=b'9'))
    }
}

/// A cell, nothing, or text that is no cell.
type Field = Result<Option<u8>, String>;

fn is_empty(field: &Field) -> bool {
    *field == Ok(None)
}

/// The fields of a line that has about one for each cell.
fn fields(line: &[u8]) -> Option<Vec<Field>> {
    let count = |delimiter: &u8| line.iter().filter(|&byte| byte == delimiter).count();
    let delimiter = b"|,;\t".iter().copied().filter(|delimiter| count(delimiter) >= 5).max_by_key(count)?;
    let framed = |open: u8, close: &[u8]| {
        let inside = line.trim_ascii().strip_prefix(&[open])?;
        Some(&inside[..inside.iter().rposition(|byte| close.contains(byte))?])
    };
    let inside =
        framed(b'|', b"|").filter(|_| count(&b'|') != 8).or(framed(b'[', b"]")).or(framed(b'{', b"}")).unwrap_or(line);
    let field = |text: &[u8]| {
        let marks: Vec<u8> = text.iter().copied().filter(|&byte| !is_separator(byte)).collect();
        let stray = || excerpt(text.trim_ascii());
        match marks[..] {
            [] => Ok(None),
            _ if marks == b"None" || marks == b"null" => Ok(Some(0)),
            // A data frame with empty cells holds floats.
            [mark] | [mark @ b'0'..=b'9', b'.', b'0'] => cell_value(mark).map(Some).ok_or_else(stray),
            _ => Err(stray()),
        }
    };
    Some(inside.split(|&byte| byte == delimiter).map(field).collect())
}
