//! The columns of a Parquet file as the reader sees them, and their values.

use parquet::errors::ParquetError;
use parquet::file::reader::FileReader;
use parquet::schema::types::{ColumnDescriptor, SchemaDescriptor};

use super::file::ParquetFile;
use super::leaf::{Decoded, Leaf};
use crate::dataset::value::{CHAT_COLUMNS, CONTENT_KEYS, SPEAKER_KEYS, Value};

/// Where a column's values are stored, as positions among the file's leaf columns.
#[derive(Clone, Copy, Debug)]
pub enum Origin {
    Leaf(usize),
    /// The question (`part` 0) or the answer (1) of a chat.
    Chat {
        speaker: usize,
        content: usize,
        part: usize,
    },
}

/// The name and origin of each column.
pub fn all(schema: &SchemaDescriptor) -> Vec<(String, Origin)> {
    let names: Vec<String> = schema.columns().iter().map(|column| name(column)).collect();
    let mut columns = Vec::new();
    for (index, name) in names.iter().enumerate() {
        let (chat, key) = name.rsplit_once('.').unwrap_or_default();
        let is_content = CONTENT_KEYS.contains(&key) && schema.column(index).max_rep_level() == 1;
        let speaker =
            SPEAKER_KEYS.iter().find_map(|key| names.iter().position(|other| *other == format!("{chat}.{key}")));
        match speaker.filter(|_| is_content) {
            Some(speaker) => columns.extend((0..2).map(|part| {
                (format!("{chat}.{}", CHAT_COLUMNS[part]), Origin::Chat { speaker, content: index, part })
            })),
            None => columns.push((name.clone(), Origin::Leaf(index))),
        }
    }
    columns
}

/// A column's path, without the levels that only make it a list.
fn name(column: &ColumnDescriptor) -> String {
    let is_wrapper = |part: &str| {
        column.max_rep_level() > 0 && ["list", "element", "item", "array", "bag", "array_element"].contains(&part)
    };
    let parts = column.path().parts().iter().enumerate().filter(|(depth, part)| *depth == 0 || !is_wrapper(part));
    parts.map(|(_, part)| part.as_str()).collect::<Vec<_>>().join(".")
}

impl Origin {
    pub fn leaves(self) -> Vec<usize> {
        match self {
            Origin::Leaf(leaf) => vec![leaf],
            Origin::Chat { speaker, content, .. } => vec![content, speaker],
        }
    }

    pub fn open(self, file: &ParquetFile, group: usize) -> Result<Vec<Leaf>, ParquetError> {
        let group = file.get_row_group(group)?;
        let open = |leaf| {
            Ok(Leaf { column: group.metadata().schema_descr().column(leaf), reader: group.get_column_reader(leaf)? })
        };
        self.leaves().into_iter().map(open).collect()
    }

    /// A value for each row, from what was decoded of its [`leaves`](Origin::leaves).
    pub fn values(self, leaves: &[Decoded]) -> Vec<Value<'_>> {
        let Origin::Chat { part, .. } = self else { return leaves[0].values().collect() };
        let turns = leaves[1].items().zip(leaves[0].items());
        turns
            .map(|(speakers, contents)| {
                std::mem::take(&mut Value::chat(speakers.into_iter().zip(contents).collect())[part])
            })
            .collect()
    }
}
