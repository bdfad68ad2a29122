//! What the reader decided about one input. The public [`Plan`] is made from it, and no code reads that back.

use crate::dataset::plan::words::{Plan, PlannedColumn, Role};
use crate::sized::Symbols;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Empty,
    Lines,
    Table,
    Grids,
    Groups,
    Classroom,
    Json,
    JsonLines,
    Xml,
    #[cfg_attr(not(feature = "parquet"), expect(dead_code))]
    Parquet,
    Npy,
    Npz,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Compression {
    Gzip,
    Zstd,
    Zip,
}

/// Where the label lies in a repeating group of lines, seen from the puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LabelPlace {
    Before,
    After,
}

/// What the first values of a column are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Holds {
    Puzzles,
    PuzzlesInText,
    Solutions,
    SolutionsInText,
    DamagedGrids,
    Nothing,
    Numbers,
    Text,
}

#[derive(Clone, Debug)]
pub(crate) struct DecidedColumn {
    pub number: usize,
    pub name: Option<String>,
    pub roles: Vec<Role>,
    pub holds: Holds,
    /// Whether its grids come as numbers, which may be shifted.
    pub has_arrays: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Decision {
    pub format: Format,
    /// The size of the grids, and how their digits are written.
    pub symbols: Symbols,
    pub compression: Option<Compression>,
    pub delimiter: Option<u8>,
    pub header_line: Option<u64>,
    pub label_place: Option<LabelPlace>,
    pub note_lines: usize,
    pub columns: Vec<DecidedColumn>,
}

impl Decision {
    pub fn of(format: Format) -> Decision {
        Decision {
            format,
            symbols: Symbols::default(),
            compression: None,
            delimiter: None,
            header_line: None,
            label_place: None,
            note_lines: 0,
            columns: Vec::new(),
        }
    }

    pub fn column_of(&self, role: Role) -> Option<&DecidedColumn> {
        self.columns.iter().find(|column| column.roles.contains(&role))
    }

    /// This decision in words, for an input made of `files`.
    pub fn plan(&self, files: Vec<String>) -> Plan {
        Plan {
            format: self.format.name(),
            compression: self.compression.map(Compression::name),
            delimiter: self.delimiter.map(char::from),
            header_line: self.header_line,
            label_position: self.label_place.map(|place| match place {
                LabelPlace::Before => "before the puzzle",
                LabelPlace::After => "after the puzzle",
            }),
            note_lines: self.note_lines,
            columns: self.columns.iter().map(DecidedColumn::planned).collect(),
            side: self.symbols.size().side(),
            symbols: self.symbols.to_string(),
            files,
        }
    }
}

impl Format {
    pub fn name(self) -> &'static str {
        match self {
            Format::Empty => "empty",
            Format::Lines => "lines",
            Format::Table => "table",
            Format::Grids => "grids",
            Format::Groups => "groups of lines",
            Format::Classroom => "classroom",
            Format::Json => "json",
            Format::JsonLines => "json lines",
            Format::Xml => "xml",
            Format::Parquet => "parquet",
            Format::Npy => "npy",
            Format::Npz => "npz",
        }
    }
}

impl Compression {
    pub fn name(self) -> &'static str {
        match self {
            Compression::Gzip => "gzip",
            Compression::Zstd => "zstd",
            Compression::Zip => "zip",
        }
    }
}

impl DecidedColumn {
    pub fn planned(&self) -> PlannedColumn {
        let holds = match self.holds {
            Holds::Puzzles => "grids with blanks",
            Holds::PuzzlesInText => "puzzles inside text",
            Holds::Solutions => "complete grids",
            Holds::SolutionsInText => "complete grids inside text",
            Holds::DamagedGrids => "damaged grids",
            Holds::Nothing => "nothing",
            Holds::Numbers => "numbers",
            Holds::Text => "text",
        };
        PlannedColumn { number: self.number, name: self.name.clone(), roles: self.roles.clone(), holds }
    }
}
