//! Choosing the delimiter that suits a table best.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::Sample;
use crate::dataset::records::table::dialect::NO_DELIMITER;
use crate::dataset::records::table::span::{has_a_field_for_each_cell, spread_grids};
use crate::dataset::records::text::cells::{is_cell, whole_grid};
use crate::dataset::records::value::{Kind, Notation};

/// In order of preference, for rows that read equally well under several.
const DELIMITERS: [u8; 7] = [NO_DELIMITER, b',', b'\t', b';', b'|', b':', b' '];

/// How well a delimiter suits an input. The first field that differs decides.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    is_pasted: bool,
    names_a_role: bool,
    stray_quotes: Reverse<usize>,
    grids_set_apart: usize,
    fields: usize,
}

impl<'a> Sample<'a> {
    /// Tries each delimiter on the head of an input, and keeps the best [`Fit`]. `is_whole` says that nothing follows.
    pub fn of(head: &'a [u8], is_whole: bool, notation: Notation) -> Sample<'a> {
        let present = DELIMITERS.into_iter().skip(1).filter(|&delimiter| memchr::memchr(delimiter, head).is_some());
        let mut samples = Vec::new();
        for sample in present.map(|delimiter| Sample::split_by(delimiter, head, is_whole, notation)) {
            // Any other delimiter would break up its quoted texts, and take long to find that out.
            if sample.spans_lines && sample.width > 1 && sample.stray_quotes == 0 && sample.fit().names_a_role {
                return sample;
            }
            samples.push(sample);
        }
        let mut best = Sample::split_by(NO_DELIMITER, head, is_whole, notation);
        for sample in samples {
            if sample.width > 1 && sample.fit() > best.fit() {
                best = sample;
            }
        }
        if best.has_fixed_fields() { best } else { Sample::split_by(NO_DELIMITER, head, is_whole, notation) }
    }

    pub fn of_whole_lines(head: &'a [u8], is_whole: bool, notation: Notation) -> Sample<'a> {
        Sample::split_by(NO_DELIMITER, head, is_whole, notation)
    }

    fn fit(&self) -> Fit {
        let rows = self.fields_of_grid_rows();
        // A field that is a grid counts for more than one that has a grid in it, and that for more than a near miss.
        let of_field = |&field: &&[u8]| match self.kind_of(field) {
            _ if whole_grid(field).is_some() => 4,
            Kind::Puzzle | Kind::Complete => 3,
            Kind::Damaged => 1 + usize::from(field.iter().all(|&byte| is_cell(byte))),
            _ => 0,
        };
        let of_row = |row: &Vec<&[u8]>| {
            let spread = (4 * spread_grids(row, &rows).len()).max(2 * usize::from(has_a_field_for_each_cell(row)));
            row.iter().map(of_field).sum::<usize>() + spread
        };
        let names_a_role = !self.dialect.is_loose() && self.named_header().is_some();
        let is_regular =
            !self.dialect.is_loose() && self.header().is_some() && rows.iter().all(|row| row.len() == self.width);
        Fit {
            is_pasted: self.dialect.is_pasted,
            names_a_role,
            stray_quotes: Reverse(self.stray_quotes),
            grids_set_apart: rows.iter().map(of_row).sum(),
            fields: if is_regular { self.width } else { 1 },
        }
    }

    /// Whether grids keep to their fields. In a list whose lines start with any number of words, they do not.
    fn has_fixed_fields(&self) -> bool {
        let rows = self.fields_of_grid_rows();
        let first_grid = |row: &Vec<&[u8]>| row.iter().position(|&field| self.kind_of(field).is_grid());
        let places: BTreeSet<usize> = rows.iter().filter_map(first_grid).collect();
        let is_ragged = rows.iter().any(|row| row.len() != self.width);
        places.len() <= 1 || self.header().is_some() || !(self.dialect.is_loose() || is_ragged && self.width == 1)
    }
}
