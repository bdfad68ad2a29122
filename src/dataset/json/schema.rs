//! Which columns of some JSON are puzzles, and which are their labels.

use std::collections::{HashMap, HashSet};

use super::walk::Leaf;
use crate::dataset::ReadOptions;
use crate::dataset::columns::{self, Column, names_label, names_prediction, names_puzzle};
use crate::dataset::error::Refusal;

/// The roles of the columns, by name. A label has the number of its puzzle column.
#[derive(Debug)]
pub(in crate::dataset) struct Schema {
    pub(super) puzzles: HashMap<String, usize>,
    pub(super) labels: HashMap<String, usize>,
    /// The keys that lead to each list of records with a puzzle among their fields.
    records: HashSet<String>,
}

impl Schema {
    /// Whether a leaf is a field of a record, or stands where a whole record should.
    pub(super) fn lies_in_record(&self, leaf: &Leaf) -> bool {
        self.records.contains(if leaf.is_field { parent(leaf.column) } else { leaf.column })
    }
}

/// What the columns hold.
#[derive(Default)]
pub(super) struct Survey {
    columns: Vec<Column>,
    positions: HashMap<String, usize>,
    /// Whether any grid is a field of a row, and whether a row has two with blanks.
    has_rows: bool,
    side_by_side: bool,
    last_open_record: Option<u64>,
}

impl Survey {
    /// Each line of JSON Lines is another row.
    pub fn start_line(&mut self) {
        self.last_open_record = None;
    }

    pub fn add(&mut self, leaf: &Leaf) {
        if leaf.reading.is_none() && !names_puzzle(leaf.column) && !names_prediction(leaf.column) {
            return;
        }
        let position = *self.positions.entry(leaf.column.to_owned()).or_insert(self.columns.len());
        if position == self.columns.len() {
            self.columns.push(Column { name: Some(leaf.column.to_owned()), number: position + 1, ..Column::default() });
        }
        self.has_rows |= leaf.is_field && leaf.reading.is_some();
        match &leaf.reading {
            Some(Ok(grid)) => {
                self.columns[position].count_grid(grid);
                if leaf.is_field && grid.clue_count() < 81 {
                    self.side_by_side |= self.last_open_record.replace(leaf.record) == Some(leaf.record);
                }
            }
            Some(Err(_)) => self.columns[position].damaged += 1,
            None => {}
        }
    }

    pub fn conclude(self, options: &ReadOptions) -> Result<Schema, Refusal> {
        let roles = columns::assign(&self.columns, options, self.side_by_side)?;
        let main = &self.columns[roles.puzzle];
        // Keys such as "easy" and "hard" name sets of puzzles, not the fields of one record.
        let shape = |column: &str| (column.matches('.').count(), column.rsplit('.').next().map(str::to_owned));
        // `tuesday.puzzle` is a set like `monday.puzzle`, even if all of it is damaged.
        let is_twin = |column: &Column| {
            shape(name(column)) == shape(name(main)) && column.complete == 0 && !names_label(parent(name(column)))
        };
        let is_set = |column: &&Column| options.column.is_none() && (column.holds_puzzles() || is_twin(column));
        let mut puzzles = HashMap::from([(name(main).to_owned(), 0)]);
        for column in self.columns.iter().filter(is_set) {
            let number = puzzles.len();
            puzzles.entry(name(column).to_owned()).or_insert(number);
        }
        let labels = match roles.label {
            Some(label) if puzzles.len() == 1 => HashMap::from([(name(&self.columns[label]).to_owned(), 0)]),
            _ => self.pair_labels(&puzzles),
        };
        let records = puzzles.keys().filter(|_| self.has_rows).map(|name| parent(name).to_owned()).collect();

        // Where no key says which is the puzzle, a damaged or complete grid under a key of its own is a set too.
        let is_keyed = options.column.is_none() && !self.has_rows && !names_puzzle(name(main));
        let is_spare = |column: &&Column| !column.is_named_as_label() && !labels.contains_key(name(column));
        for column in
            self.columns.iter().filter(|column| is_keyed && column.grids() + column.damaged > 0).filter(is_spare)
        {
            puzzles.entry(name(column).to_owned()).or_insert(usize::MAX);
        }
        Ok(Schema { puzzles, labels, records })
    }

    /// A column of complete grids labels the set whose keys differ from its own in one place, as `easy.solution` does
    /// `easy.puzzle`, and `solution.monday` does `puzzle.monday`.
    fn pair_labels(&self, puzzles: &HashMap<String, usize>) -> HashMap<String, usize> {
        let relatives: HashMap<_, usize> =
            puzzles.iter().flat_map(|(name, &number)| kinships(name).map(move |kinship| (kinship, number))).collect();
        let pair = |column: &Column| {
            let number = kinships(name(column)).find_map(|kinship| relatives.get(&kinship))?;
            Some((name(column).to_owned(), *number))
        };
        self.columns
            .iter()
            .filter(|column| column.complete > 0 && !puzzles.contains_key(name(column)))
            .filter_map(pair)
            .collect()
    }
}

fn name(column: &Column) -> &str {
    column.name.as_deref().unwrap_or_default()
}

fn parent(column: &str) -> &str {
    column.rsplit_once('.').map_or("", |(parent, _)| parent)
}

/// What lies before and after the last key of a column, and then its last but one.
fn kinships(column: &str) -> impl Iterator<Item = (&str, &str)> {
    column.rsplit_once('.').into_iter().flat_map(|(before, last)| [(before, ""), (parent(before), last)])
}
