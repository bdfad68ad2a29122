//! A grid as text, both ways.

use std::fmt::{self, Write};
use std::str::FromStr;

use super::grid::{Grid, GridError};

/// The characters that stand for a blank cell.
pub(crate) const BLANKS: &[u8] = b"0._-xX?*";

/// Whether `byte` stands for a blank cell. Written without branches, so that loops over it vectorise.
#[inline(always)]
fn is_blank(byte: u8) -> bool {
    BLANKS.iter().fold(false, |found, &blank| found | (byte == blank))
}

/// The digit that `byte` stands for, 0 for a blank.
#[inline(always)]
fn cell_value(byte: u8) -> Option<u8> {
    match byte {
        b'1'..=b'9' => Some(byte - b'0'),
        _ => is_blank(byte).then_some(0),
    }
}

impl Grid {
    /// Reads exactly 81 cell characters. This is the hot path of every dataset, so it knows only `.` and `0`.
    pub(crate) fn from_plain(text: &[u8; 81]) -> Option<Grid> {
        let mut grid = Grid::EMPTY;
        grid.read_plain(text).then_some(grid)
    }

    /// [`from_plain`](Grid::from_plain) in place, which spares a copy. If it is false, the grid holds
    /// rubbish.
    #[inline(never)]
    pub(crate) fn read_plain(&mut self, text: &[u8; 81]) -> bool {
        let value = |byte: u8| if byte == b'.' { 0 } else { byte ^ b'0' };
        // Sixteen cells at a time, with a flag for each, so that the compiler needs no horizontal sums.
        let mut excess = [0; 16];
        for (cells, bytes) in self.0.as_chunks_mut::<16>().0.iter_mut().zip(text.as_chunks::<16>().0) {
            for i in 0..16 {
                cells[i] = value(bytes[i]);
                excess[i] |= cells[i].saturating_sub(9);
            }
        }
        self.0[80] = value(text[80]);
        excess == [0; 16] && self.0[80] <= 9
    }

    /// The 81 cells as ASCII, with dots for blank cells: what [`Display`](fmt::Display) prints, without allocating.
    #[inline]
    pub fn to_ascii(&self) -> [u8; 81] {
        let mut text = [0; 81];
        spell(&self.0, &mut text);
        text
    }

    /// The same for many grids, each on a line.
    pub fn to_lines(grids: &[Grid]) -> Vec<u8> {
        let line_of = |grid: &Grid| {
            let mut line = [b'\n'; 82];
            let [cells @ .., _] = &mut line;
            spell(&grid.0, cells);
            line
        };
        Vec::from_iter(grids.iter().map(line_of)).into_flattened()
    }
}

/// Writes the 81 `digits` of a grid as ASCII.
#[inline(always)]
fn spell(digits: &[u8; 81], text: &mut [u8; 81]) {
    let spell = |digit: u8| if digit == 0 { b'.' } else { b'0' + digit };
    // Sixteen cells at a time, or the compiler leaves a fifth of them to a scalar loop.
    for (bytes, cells) in text.as_chunks_mut::<16>().0.iter_mut().zip(digits.as_chunks::<16>().0) {
        for i in 0..16 {
            bytes[i] = spell(cells[i]);
        }
    }
    text[80] = spell(digits[80]);
}

impl FromStr for Grid {
    type Err = GridError;

    /// Reads 81 cells in row order. A blank cell is one of `0 . _ - x ? *`. White space is ignored.
    fn from_str(text: &str) -> Result<Grid, GridError> {
        if let Some(grid) = text.as_bytes().try_into().ok().and_then(Grid::from_plain) {
            return Ok(grid);
        }
        let mut grid = Grid::EMPTY;
        let mut found = 0;
        for character in text.chars().filter(|character| !character.is_whitespace()) {
            let value = u8::try_from(character).ok().and_then(cell_value).ok_or(GridError::Character(character))?;
            if let Some(cell) = grid.0.get_mut(found) {
                *cell = value;
            }
            found += 1;
        }
        if found == 81 { Ok(grid) } else { Err(GridError::Length(found)) }
    }
}

/// One line of 81 characters, with dots for blank cells. `{:#}` prints nine rows of spaced cells.
impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, byte) in self.to_ascii().into_iter().enumerate() {
            if f.alternate() && index > 0 {
                f.write_char(if index % 9 == 0 { '\n' } else { ' ' })?;
            }
            f.write_char(byte.into())?;
        }
        Ok(())
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Grid({self})")
    }
}
