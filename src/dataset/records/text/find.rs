//! The grids inside a text, such as a prompt or a model's answer.

use std::ops::Range;

use super::candidates;
use super::cells::{
    Found, NEAR_MISS_CELLS, NEAR_MISS_ROW_CELLS, groups, is_cell, is_near_miss, is_separator, is_stub, whole_grid,
    without_fractions,
};
use super::lines::lines;
use super::row::{Line, Numbered, Row, Style, assemble, have_blanks, numbers_columns};
use crate::grid::Grid;

/// Every grid and near miss in `text`, in order. A grid lies within a line, or is drawn as nine rows.
pub fn grids(text: &[u8]) -> Vec<Found> {
    if let Some(grid) = whole_grid(text) {
        return vec![Found::new(Ok(grid))];
    }
    if let Some(found) = candidates::find(text) {
        return vec![found];
    }
    if is_stub(text) {
        return vec![Found::of(text)];
    }
    if text.len() < NEAR_MISS_CELLS {
        return Vec::new();
    }
    // Text that was escaped as JSON once too often has a backslash and an `n` for each line break.
    let unescaped = memchr::memmem::find(text, b"\\n").map(|_| String::from_utf8_lossy(text).replace("\\n", "\n"));
    let lines: Vec<_> = lines(unescaped.as_ref().map_or(text, String::as_bytes)).map(without_fractions).collect();
    let mut finder = Finder::default();
    if 2 * lines.len() > 9 {
        finder.style =
            Some(Style::of(&lines.iter().map(AsRef::as_ref).filter(|line| !is_prose(line)).collect::<Vec<_>>()));
    }
    for (number, line) in (1..).zip(&lines) {
        finder.read_line(number, line);
    }
    finder.end_run(None);
    // An empty grid beside a real one only shows the format.
    if finder.found.len() > 1 {
        finder.found.retain(|found| found.reading != Ok(Grid::EMPTY));
    }
    finder.found
}

#[derive(Default)]
struct Finder {
    /// Absent if the text has too few lines to draw a grid.
    style: Option<Style>,
    found: Vec<Found>,
    /// Rows with nothing but gaps between them.
    run: Vec<Numbered>,
    /// Nine cells that ended the words before the run, and may be its first row.
    lead: Option<Numbered>,
}

impl Finder {
    /// Adds a row of a drawn grid to the run. Any other line, except a gap, ends the run and is searched for grids.
    fn read_line(&mut self, number: u64, line: &[u8]) {
        if let Some(found) = candidates::find(line) {
            self.end_run(None);
            return self.found.push(found);
        }
        let kind = self.style.as_ref().filter(|_| !is_prose(line)).map(|style| style.classify(line));
        let stretches = match kind {
            Some(Line::Gap) if line.len() < 81 => return,
            Some(Line::Row(Row::Miscounted(..NEAR_MISS_ROW_CELLS | NEAR_MISS_CELLS..))) => stretches(line),
            Some(Line::Row(row)) if !is_near_miss(line) => return self.run.push((number, row)),
            _ => stretches(line),
        };
        let row_in = |stretch: Option<&Range<usize>>| {
            let text = &line[stretch?.clone()];
            let sound = |text| match self.style.as_ref()?.classify(text) {
                Line::Row(row @ Row::Sound(_)) => Some((number, row)),
                _ => None,
            };
            sound(text).or_else(|| sound(text.trim_ascii_end().strip_suffix(b".")?))
        };
        let trailer = row_in(stretches.first());
        let lead = row_in(stretches.last());
        let in_line: Vec<Found> = stretches.iter().flat_map(|stretch| in_stretch(line, stretch.clone())).collect();
        let start = &line[..line.len().min(200)];
        let is_gap = matches!(self.style.as_ref().map(|style| style.classify(start)), Some(Line::Gap));
        if is_gap && in_line.is_empty() {
            return;
        }
        self.end_run(trailer);
        self.found.extend(in_line);
        self.lead = lead;
    }

    /// Turns the run into grids. If it lacks a row or two, they are taken from the words before and after it.
    ///
    /// `trailer` is nine cells that begin the words after the run, and may be its last row.
    fn end_run(&mut self, trailer: Option<Numbered>) {
        let mut rows = std::mem::take(&mut self.run);
        let lead = self.lead.take();
        if rows.len() % 9 == 1
            && matches!(rows[0].1, Row::Sound(cells) if numbers_columns(&cells.map(|cell| b'0' + cell)))
        {
            rows.remove(0);
        }
        let lacking = rows.len().next_multiple_of(9) - rows.len();
        match (lacking, lead, trailer) {
            (2, Some(lead), Some(trailer)) => rows = [lead].into_iter().chain(rows).chain([trailer]).collect(),
            // With a row on each side, nothing says which belongs to the grid.
            (1, Some(lead), None) => rows.insert(0, lead),
            (1, None, Some(trailer)) => rows.push(trailer),
            _ => {}
        }
        let height = if rows.len().is_multiple_of(9) { 9 } else { rows.len() };
        for rows in rows.chunks(height).filter(|rows| 2 * rows.len() > 9) {
            self.found.push(Found { reading: assemble(rows), has_blanks: have_blanks(rows) });
        }
    }
}

/// Whether a line has too many letters to be a row, even with a label or a note. This spares classifying it.
fn is_prose(line: &[u8]) -> bool {
    line.iter().filter(|byte| byte.is_ascii_alphabetic()).nth(NEAR_MISS_CELLS).is_some()
}

/// The parts of a line that lie between its words, and between punctuation that never lies between cells.
fn stretches(line: &[u8]) -> Vec<Range<usize>> {
    let in_token = |byte: u8| is_cell(byte) || byte.is_ascii_alphabetic() || !byte.is_ascii();
    let mut stretches = Vec::new();
    let mut start = 0;
    let mut at = 0;
    for token in line.chunk_by(|&left, &right| in_token(left) && in_token(right)) {
        let letters = token.iter().filter(|&&byte| !is_cell(byte)).count();
        // A lone letter between cells is a bad cell. So is one among many cells, as `is_near_miss` has it.
        let is_between_cells = || {
            let has_digit = |item: Option<&[u8]>| item.is_some_and(|item| item.len() == 1 && is_cell(item[0]));
            let before = line[start..at].rsplit(|&byte| is_separator(byte)).find(|item| !item.is_empty());
            token.len() == 1 && in_token(token[0]) && has_digit(before) && has_digit(groups(&line[at + 1..]).next())
        };
        let is_kept = letters == 0 || is_separator(token[0]) || is_near_miss(token) || is_between_cells();
        if !is_kept {
            stretches.push(start..at);
            start = at + token.len();
        }
        at += token.len();
    }
    stretches.push(start..at);
    stretches.retain(|stretch| stretch.len() >= 9);
    stretches
}

/// The grids in one stretch of a line: long words, or else the whole stretch.
fn in_stretch(line: &[u8], stretch: Range<usize>) -> Vec<Found> {
    let text = line[stretch.clone()].trim_ascii();
    let is_in_sentence = line[..stretch.start].iter().any(u8::is_ascii_alphabetic);
    let read = |text: &[u8]| {
        let grid = whole_grid(text).or_else(|| whole_grid(without_markup(text, is_in_sentence)));
        grid.map(|grid| Found::new(Ok(grid))).or_else(|| candidates::find(text))
    };
    let miss = |text: &[u8]| is_near_miss(text).then(|| Found::of(without_markup(text, is_in_sentence)));
    let words = text.split(|&byte| byte != b'+' && is_separator(byte));
    let long: Vec<&[u8]> = words.filter(|word| word.len() >= NEAR_MISS_CELLS).collect();
    if long.is_empty() || whole_grid(text).is_some() {
        // A list of ratings or of moves has many digits too, but no even groups.
        let is_even = |text: &&[u8]| {
            let widest =
                [1, 3, 9].map(|width| groups(text).filter(|group| group.len() == width).count()).into_iter().max();
            widest.is_some_and(|even| 4 * even > 3 * groups(text).count())
        };
        return read(text).or_else(|| miss(Some(text).filter(is_even)?)).into_iter().collect();
    }
    // A long run of one blank is a rule.
    let has_clue = |word: &&[u8]| word.iter().any(u8::is_ascii_digit) || (word.len() == 81 && word[0] == b'.');
    long.into_iter().filter(has_clue).filter_map(|word| read(word).or_else(|| miss(word))).collect()
}

/// A grid without the `**bold**` around it, or the full stop after it. Those characters are blanks too, so a full stop
/// goes only if it ends a sentence, or if the grid has no other.
fn without_markup(text: &[u8], is_in_sentence: bool) -> &[u8] {
    fn unwrapped(text: &[u8]) -> Option<&[u8]> {
        [&b"**"[..], b"__", b"*", b"_"].iter().find_map(|mark| text.strip_prefix(*mark)?.strip_suffix(*mark))
    }
    let is_too_long = |text: &[u8]| groups(text).flatten().count() > 81;
    let stopless =
        text.strip_suffix(b".").filter(|rest| is_too_long(text) && (is_in_sentence || !rest.contains(&b'.')));
    let text = stopless.unwrap_or(text);
    let text = unwrapped(text).filter(|_| is_too_long(text)).unwrap_or(text);
    // The end of `**Answer:**`.
    text.strip_prefix(b"** ").filter(|_| is_too_long(text)).unwrap_or(text)
}
