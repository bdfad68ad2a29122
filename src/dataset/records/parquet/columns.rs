//! The columns of a Parquet file as the reader sees them, and their values.

use parquet::schema::types::{ColumnDescriptor, SchemaDescriptor};

use super::leaf::Decoded;
use crate::dataset::records::value::{CHAT_COLUMNS, CONTENT_KEYS, Notation, SPEAKER_KEYS, Value};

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
pub fn name(column: &ColumnDescriptor) -> String {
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

    /// A value for each row. `leaf` gives what was decoded of each of its [`leaves`](Origin::leaves).
    pub fn values<'a>(self, leaf: impl Fn(usize) -> &'a Decoded, notation: Notation) -> Vec<Value<'a>> {
        match self {
            Origin::Leaf(index) => leaf(index).row_values(notation).collect(),
            Origin::Chat { speaker, content, part } => {
                let chats = leaf(speaker).items(notation).zip(leaf(content).items(notation));
                let turns = chats.map(|(speakers, contents)| speakers.into_iter().zip(contents).collect());
                turns.map(|turns| std::mem::take(&mut Value::chat(turns)[part])).collect()
            }
        }
    }
}
