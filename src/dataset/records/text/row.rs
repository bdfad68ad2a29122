//! What one line of a drawn grid is, and the grid that nine of them make.

use super::cells::{NEAR_MISS_CELLS, groups, is_cell, is_separator, item_value, whole_grid, without_name_or_note};
use crate::fault::{Damage, Reading, excerpt};
use crate::grid::{Grid, cell_value};

pub enum Line {
    /// An empty line, a rule or a comment. It may lie between bands as well as between grids.
    Gap,
    /// Words, which end a grid. `cells` tells a title from a row with several typing errors.
    Title {
        cells: usize,
        stray: char,
    },
    Row(Row),
}

pub enum Row {
    Sound([u8; 9]),
    /// A spreadsheet's empty row: nine blanks, or the space between two grids.
    Empty,
    Miscounted(usize),
    /// Something that is no cell, and the row with a blank in its place if it has one.
    Stray(String, Option<[u8; 9]>),
}

/// A row and its line.
pub type Numbered = (u64, Row);

/// Whether a line is a comment. A spreadsheet's `#N/A` is a damaged value instead, and `#12` before a grid is an id.
pub fn is_comment(line: &[u8]) -> bool {
    let is_row = || {
        let mut fields = line.split(|byte| b",;\t".contains(byte)).map(<[u8]>::trim_ascii);
        let is_id =
            |first: &[u8]| first.len() < NEAR_MISS_CELLS && !first.starts_with(b"# ") && !first.starts_with(b"//");
        fields.next().is_some_and(is_id) && fields.any(|field| whole_grid(field).is_some())
    };
    let text = line.trim_ascii_start();
    ((text.starts_with(b"#") && !is_spreadsheet_error(text)) || text.starts_with(b"//")) && !is_row()
}

pub fn is_spreadsheet_error(text: &[u8]) -> bool {
    ["#DIV/0!", "#N/A", "#NAME?", "#NUM!", "#REF!", "#VALUE!"].iter().any(|error| text.starts_with(error.as_bytes()))
}

/// Whether a line only numbers nine columns, from 0 or 1.
pub fn numbers_columns(line: &[u8]) -> bool {
    matches!(&Marks::of(line).cells[..], b"012345678" | b"123456789")
}

/// The position that a label such as `3`, `C`, `r3` or `Row 3:` gives its line, and the rest of the line.
fn split_label(line: &[u8]) -> Option<(u8, &[u8])> {
    let mut rest = &line[line.iter().position(|byte| !b" \t|\"".contains(byte))?..];
    if let Some(word) = [&b"row"[..], b"r"].iter().find(|word| rest.to_ascii_lowercase().starts_with(word)) {
        rest = rest[word.len()..].trim_ascii_start();
    }
    match rest {
        [label, b':' | b')' | b'"', rest @ ..] | [label, b'.', rest @ ..]
            if rest.first().is_some_and(|&next| !is_cell(next)) =>
        {
            Some((*label, rest))
        }
        [label, b':', rest @ ..] => Some((*label, rest)),
        [label, rest @ ..] if rest.first().is_some_and(|&next| !is_cell(next)) => Some((*label, rest)),
        _ => None,
    }
    .filter(|(label, _)| label.is_ascii_alphanumeric())
    .map(|(label, rest)| {
        (label, rest.strip_prefix(b",").or(rest.strip_prefix(b";")).or(rest.strip_prefix(b"\t")).unwrap_or(rest))
    })
}

/// How one input writes the rows of its grids.
#[derive(Clone, Debug, Default)]
pub struct Style {
    /// The characters that it uses for blanks. They decide whether `---------` is a row or a rule.
    blanks: Vec<u8>,
    /// Which of ten fields is empty in every row, and so no blank: the last, or a margin.
    spare_field: Option<usize>,
    /// Whether each row starts with its number or letter.
    pub has_row_labels: bool,
    /// Whether those labels could not pass for cells, so that a line of nine cells is a row without one.
    has_marked_labels: bool,
}

impl Style {
    /// Learns from some `lines` whether rows have labels, which characters are blanks, and whether a field is spare.
    pub fn of(lines: &[&[u8]]) -> Style {
        let plain = Style::default();
        let is_sound = |line: &[u8]| matches!(plain.classify(line), Line::Row(Row::Sound(_) | Row::Empty));
        let labelled: Vec<_> =
            lines.iter().filter_map(|line| split_label(line)).filter(|(_, rest)| is_sound(rest)).collect();
        let has_row_labels = labelled.windows(9).any(|nine| nine.windows(2).all(|pair| pair[0].0 + 1 == pair[1].0));
        let has_strays = |line: &&[u8]| !Marks::of(line).strays.is_empty();
        let is_labelled = |line: &&&[u8]| split_label(line).is_some_and(|(_, rest)| is_sound(rest));
        let has_marked_labels = has_row_labels && lines.iter().filter(is_labelled).all(has_strays);
        let rows: Vec<&[u8]> = if has_row_labels {
            labelled.into_iter().map(|(_, rest)| rest).collect()
        } else {
            lines
                .iter()
                .copied()
                .filter(|line| line.len() >= 8 && matches!(plain.classify(line), Line::Row(_)))
                .collect()
        };

        let has_empty_cell = |row: &[u8]| fields(row).is_some_and(|fields| fields.iter().take(9).any(is_empty));
        let marks = rows.iter().filter(|row| !has_empty_cell(row) && !numbers_columns(row)).map(|row| Marks::of(row));
        let sound = marks.filter(|marks| marks.is_row() && marks.has_clue());
        let mut blanks: Vec<u8> =
            sound.flat_map(|marks| marks.cells).filter(|&cell| cell_value(cell) == Some(0)).collect();
        blanks.sort_unstable();
        blanks.dedup();
        let spares = |row, index: usize| fields(row).is_some_and(|all| all.len() == 10 && is_empty(&all[index]));
        let is_spare = |&index: &usize| 2 * rows.len() > 9 && rows.iter().all(|row| spares(row, index));
        Style { blanks, spare_field: [9, 0].into_iter().find(is_spare), has_row_labels, has_marked_labels }
    }

    pub fn classify(&self, line: &[u8]) -> Line {
        if is_comment(line) {
            return Line::Gap;
        }
        if !self.has_row_labels {
            return self.classify_cells(line);
        }
        let unlabelled = self.classify_cells(line);
        let labelled = split_label(line).map(|(_, rest)| self.classify_cells(rest));
        match (labelled, unlabelled) {
            (Some(row @ Line::Row(Row::Sound(_) | Row::Empty)), _) if !line.starts_with(b",") => row,
            _ if numbers_columns(line) => Line::Title { cells: 0, stray: ' ' },
            (_, row @ Line::Row(Row::Sound(_))) if self.has_marked_labels => row,
            (Some(other), _) | (None, other) => other,
        }
    }

    /// Classifies a line that has no row label: by its fields, else by positions between bars, else by its characters.
    fn classify_cells(&self, line: &[u8]) -> Line {
        let marks = Marks::of(line);
        let by_field = fields(line).and_then(|fields| self.classify_fields(&fields, &marks));
        let by_position = || (self.blanks.is_empty() && !marks.is_row()).then(|| framed_cells(line))?;
        by_field
            .or_else(|| by_position().map(|cells| Line::Row(Row::Sound(cells))))
            .unwrap_or_else(|| self.classify_marks(line, &marks))
    }

    /// Classifies a line that has a field for each cell. `None` if its characters alone are the better guide.
    fn classify_fields(&self, fields: &[Field], marks: &Marks) -> Option<Line> {
        let fields = match (self.spare_field, fields) {
            (Some(9), [cells @ .., Ok(None)]) | (Some(0), [Ok(None), cells @ ..]) => cells,
            _ => fields,
        };
        let filled = fields.iter().filter(|field| matches!(field, Ok(Some(_)))).count();
        let mut strays = fields.iter().filter_map(|field| field.clone().err());
        let cells = <&[Field; 9]>::try_from(fields).ok();
        let cells = cells.map(|cells| cells.clone().map(|cell| cell.unwrap_or(None).unwrap_or(0)));
        match (strays.next(), cells) {
            (Some(stray), Some(_))
                if filled > 0 && !marks.is_row() && (strays.next().is_none() || marks.strays.is_empty()) =>
            {
                Some(Line::Row(Row::Stray(stray, cells)))
            }
            (Some(_), _) => None,
            (None, Some(_)) if filled == 0 && self.blanks.is_empty() => Some(Line::Row(Row::Empty)),
            _ if filled == 0 => Some(Line::Gap),
            (None, Some(cells)) => Some(Line::Row(Row::Sound(cells))),
            _ if marks.cells.len() == 9 && !self.blanks.is_empty() => None,
            _ => Some(Line::Row(Row::Miscounted(fields.len()))),
        }
    }

    /// Classifies a line by its characters, as a rule, a title, or a sound or damaged row. A *native* cell is a digit,
    /// or a blank that this input uses.
    fn classify_marks(&self, line: &[u8], marks: &Marks) -> Line {
        /// A longer line of blanks is a rule, not a row with a few too many.
        const LONGEST_ROW: usize = 12;
        /// With two cells fewer than a row, and one stray, a line is still a row.
        const MISTYPED_ROW: usize = 7;
        let is_native = |cell: &u8| {
            cell.is_ascii_digit() || self.blanks.contains(cell) || (self.blanks.is_empty() && *cell == b'.')
        };
        let native = marks.cells.iter().filter(|cell| is_native(cell)).count();
        let is_rule = !marks.cells.iter().any(|cell| cell.is_ascii_alphanumeric())
            && !marks.strays.iter().any(|stray| stray.is_alphanumeric())
            && (native == 0
                || line.contains(&b'+')
                || native > LONGEST_ROW
                || (native != 9 && !marks.cells.contains(&b'.')));
        let foreign = marks.cells.iter().find(|cell| !is_native(cell)).map(|&cell| char::from(cell));
        let stray_row = |stray: String| Line::Row(Row::Stray(stray, with_blanks_for_strays(line)));
        match (<[u8; 9]>::try_from(marks.cells.as_slice()), marks.strays.first().copied()) {
            _ if is_rule => Line::Gap,
            (Ok(cells), None) => Line::Row(Row::Sound(cells.map(|cell| cell_value(cell).unwrap_or(0)))),
            (_, Some(stray)) if marks.strays.len() == 1 && native >= MISTYPED_ROW => stray_row(stray.into()),
            // Each short word discounts a cell, so that `Puzzle 12345` is a title.
            (_, Some(stray)) => Line::Title { cells: native.saturating_sub(marks.strays.len() / 3), stray },
            // A date, in an input whose blanks are not dashes.
            (_, None) if foreign == Some('-') && native == 8 && groups(line).count() == 1 => {
                Line::Title { cells: 0, stray: '-' }
            }
            (_, None) => match groups(line).find(|item| item.len() > 1).filter(|_| groups(line).count() == 9) {
                Some(item) => stray_row(excerpt(item)),
                None => Line::Row(Row::Miscounted(marks.cells.len())),
            },
        }
    }
}

/// The cells of a line that has nine items or nine characters.
fn with_blanks_for_strays(line: &[u8]) -> Option<[u8; 9]> {
    let items: Vec<u8> = groups(line).map(|item| item_value(item).unwrap_or(0)).collect();
    let marks: Vec<u8> = groups(line).flatten().map(|&mark| cell_value(mark).unwrap_or(0)).collect();
    items.try_into().or(marks.try_into()).ok()
}

/// The cells of a row like `| 9 1   |     3 |       |`, in which bars set the boxes apart and a space is a blank.
fn framed_cells(line: &[u8]) -> Option<[u8; 9]> {
    let line = String::from_utf8_lossy(line);
    let parts: Vec<&str> = line.split(['|', '│', '┃', '║']).collect();
    let boxes = match parts[..] {
        [left, a, b, c, right] if left.trim().is_empty() && right.trim().is_empty() => [a, b, c],
        [a, b, c] => [a, b, c],
        _ => return None,
    };
    // The middle box has a bar on each side, so it shows the spacing.
    let width = boxes[1].len();
    let places = match width {
        3 => [0, 1, 2],
        5 => [0, 2, 4],
        7 => [1, 3, 5],
        9 => [1, 4, 7],
        _ => return None,
    };
    let padded = [format!("{:>width$}", boxes[0]), boxes[1].to_owned(), format!("{:<width$}", boxes[2].trim_end())];
    let mut cells = [0; 9];
    for (text, cells) in padded.iter().zip(cells.chunks_mut(3)) {
        for (at, mark) in text.bytes().enumerate().filter(|&(_, mark)| mark != b' ') {
            let place = places.iter().position(|&place| place == at).filter(|_| text.len() == width)?;
            cells[place] = cell_value(mark).filter(|&digit| digit > 0)?;
        }
    }
    Some(cells)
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
        let text = if opens_literal { b"name" } else { without_name_or_note(line) };
        for character in String::from_utf8_lossy(text).chars() {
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
    /// A frame around three boxes has four bars.
    const FEWEST_DELIMITERS: usize = 5;
    let count = |delimiter: &u8| line.iter().filter(|&byte| byte == delimiter).count();
    let delimiter =
        b"|,;\t".iter().copied().filter(|delimiter| count(delimiter) >= FEWEST_DELIMITERS).max_by_key(count)?;
    let framed = |open: u8, close: &[u8]| {
        let inside = line.trim_ascii().strip_prefix(&[open])?;
        Some(&inside[..inside.iter().rposition(|byte| close.contains(byte))?])
    };
    // Eight bars only lie between nine cells, even if the outer ones are empty.
    let within_bars = if count(&b'|') == 8 { None } else { framed(b'|', b"|") };
    let inside = within_bars.or(framed(b'[', b"]")).or(framed(b'{', b"}")).unwrap_or(line);
    let field = |text: &[u8]| {
        let marks: Vec<u8> = groups(text).flatten().copied().collect();
        (!marks.is_empty()).then(|| item_value(&marks).ok_or_else(|| excerpt(text.trim_ascii()))).transpose()
    };
    Some(inside.split(|&byte| byte == delimiter).map(field).collect())
}

/// The grid of some rows, which should be nine.
pub fn assemble(rows: &[Numbered]) -> Reading {
    let start = rows[0].0;
    if rows.len() != 9 {
        return Err(Damage::Rows { start, end: rows[rows.len() - 1].0, rows: rows.len() }.into());
    }
    let mut grid = Grid::EMPTY;
    let mut first_stray = None;
    let mut is_whole = true;
    for (cells, &(line, ref row)) in grid.0.as_chunks_mut().0.iter_mut().zip(rows) {
        match *row {
            Row::Sound(row) => *cells = row,
            Row::Empty => {}
            Row::Miscounted(cells) => return Err(Damage::RowLength { start, line, cells }.into()),
            Row::Stray(ref value, row) => {
                first_stray.get_or_insert((line, value.clone()));
                *cells = row.unwrap_or_default();
                is_whole = is_whole && row.is_some();
            }
        }
    }
    let Some((line, value)) = first_stray else { return Ok(grid) };
    Err(Damage::RowCharacter { start, line, value, rest: is_whole.then(|| Box::new(grid)) }.into())
}

/// Whether some rows, even if they make no grid, show a blank.
pub fn have_blanks(rows: &[Numbered]) -> bool {
    rows.iter().any(|(_, row)| matches!(row, Row::Empty) || matches!(row, Row::Sound(cells) if cells.contains(&0)))
}
