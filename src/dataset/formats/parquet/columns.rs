//! The columns of a Parquet file as the reader sees them, and their values.

use parquet::schema::types::{ColumnDescriptor, SchemaDescriptor};

use super::leaf::Decoded;
use crate::answer::chat::{
    CHANNEL_KEY, CHAT_COLUMNS, CONTENT_KEYS, MessagePart, SPEAKER_KEYS, TEXT_KEY, THOUGHT_KEY, TYPE_KEY, Turn,
    exchange, message,
};
use crate::answer::{Notation, Value};

/// Where a column's values are stored, as positions among the file's leaf columns.
#[derive(Clone, Copy, Debug)]
pub enum ColumnOrigin {
    Leaf(usize),
    /// One message, in parts.
    Message(MessageLeaves),
    /// One of the two [columns](CHAT_COLUMNS) of a chat.
    Chat {
        speaker: usize,
        channel: Option<usize>,
        content: MessageLeaves,
        column: usize,
    },
}

/// The leaf columns of what is said in a message, and of what tells its parts apart.
#[derive(Clone, Copy, Debug)]
pub struct MessageLeaves {
    text: usize,
    kind: Option<usize>,
    thought: Option<usize>,
}

/// The name and origin of each column.
pub fn all(schema: &SchemaDescriptor) -> Vec<(String, ColumnOrigin)> {
    let names: Vec<String> = schema.columns().iter().map(|column| name(column)).collect();
    let depth = |leaf: usize| schema.column(leaf).max_rep_level();
    let find = |parent: &str, key: &str| names.iter().position(|name| name.rsplit_once('.') == Some((parent, key)));
    let speaker_in = |turn: &str| {
        SPEAKER_KEYS
            .iter()
            .find_map(|key| find(turn, key))
            .filter(|&leaf| depth(leaf) > 0 || find(turn, CHANNEL_KEY).is_some())
    };
    let mut columns = Vec::new();
    let mut turns = Vec::new();
    for (text, name) in names.iter().enumerate() {
        let (parent, key) = name.rsplit_once('.').unwrap_or_default();
        // A turn that stands alone is read as a chat only where its channel may say that it is reasoning.
        if !CONTENT_KEYS.contains(&key) || (depth(text) == 0 && find(parent, CHANNEL_KEY).is_none()) {
            columns.push((name.clone(), ColumnOrigin::Leaf(text)));
            continue;
        }
        let (outer, outer_key) = parent.rsplit_once('.').unwrap_or_default();
        let parts = MessageLeaves { text, kind: find(parent, TYPE_KEY), thought: find(parent, THOUGHT_KEY) };
        let are_parts =
            key == TEXT_KEY && (CONTENT_KEYS.contains(&outer_key) || parts.kind.or(parts.thought).is_some());
        let (turn, speaker, content) = match (speaker_in(parent), speaker_in(outer)) {
            (Some(speaker), _) => (parent, speaker, MessageLeaves { text, kind: None, thought: None }),
            (None, Some(speaker)) if are_parts => (outer, speaker, parts),
            _ => {
                columns.push((
                    name.clone(),
                    if are_parts && depth(text) > 0 { ColumnOrigin::Message(parts) } else { ColumnOrigin::Leaf(text) },
                ));
                continue;
            }
        };
        let channel = find(turn, CHANNEL_KEY);
        for (column, key) in CHAT_COLUMNS.into_iter().enumerate() {
            columns.push((format!("{turn}.{key}"), ColumnOrigin::Chat { speaker, channel, content, column }));
        }
        turns.push(format!("{turn}."));
    }
    // As in JSON, the other keys of a turn are no columns.
    let is_in_turn = |name: &str| turns.iter().any(|turn| name.starts_with(turn));
    columns.retain(|(name, origin)| matches!(origin, ColumnOrigin::Chat { .. }) || !is_in_turn(name));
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

impl ColumnOrigin {
    /// The first has the values themselves.
    pub fn leaves(self) -> Vec<usize> {
        match self {
            ColumnOrigin::Leaf(leaf) => vec![leaf],
            ColumnOrigin::Message(content) => content.leaves().collect(),
            ColumnOrigin::Chat { speaker, channel, content, .. } => {
                content.leaves().chain([speaker]).chain(channel).collect()
            }
        }
    }

    /// A value for each row. `leaf` gives what was decoded of each of its [`leaves`](ColumnOrigin::leaves).
    pub fn values<'a>(self, leaf: impl Fn(usize) -> &'a Decoded, notation: &Notation) -> Vec<Value<'a>> {
        match self {
            ColumnOrigin::Leaf(index) => leaf(index).row_values(notation).collect(),
            ColumnOrigin::Message(content) => {
                let depth = leaf(content.text).column.max_rep_level() - 1;
                content.messages(&leaf, depth, notation).into_iter().map(Value::List).collect()
            }
            ColumnOrigin::Chat { speaker, channel, content, column } => {
                let depth = leaf(speaker).column.max_rep_level();
                let mut speakers = Groups::of(Some(leaf(speaker)), depth);
                let mut channels = Groups::of(channel.map(&leaf), depth);
                let mut turn = |content| Turn { speaker: speakers.next_one(), channel: channels.next_one(), content };
                let chats = content.messages(&leaf, depth, notation).into_iter();
                let exchanges = chats.map(|messages| exchange(messages.into_iter().map(&mut turn).collect(), notation));
                exchanges.map(|mut exchange| std::mem::take(&mut exchange[column])).collect()
            }
        }
    }
}

impl MessageLeaves {
    fn leaves(self) -> impl Iterator<Item = usize> {
        [Some(self.text), self.kind, self.thought].into_iter().flatten()
    }

    /// The messages of each row: one for each item of the lists at a `depth`.
    fn messages<'a>(
        self,
        leaf: &impl Fn(usize) -> &'a Decoded,
        depth: i16,
        notation: &Notation,
    ) -> Vec<Vec<Value<'a>>> {
        let mut kinds = Groups::of(self.kind.map(leaf), depth);
        let mut thoughts = Groups::of(self.thought.map(leaf), depth);
        let mut next_message = |texts: Vec<Value<'a>>| {
            let details = kinds.next_group().zip(thoughts.next_group());
            message(
                texts.into_iter().zip(details).map(|(text, (kind, thought))| MessagePart { text, kind, thought }),
                notation,
            )
        };
        leaf(self.text).groups(depth).map(|row| row.into_iter().map(&mut next_message).collect()).collect()
    }
}

/// The [groups](Decoded::groups) of a leaf column, one row after another. Whatever is not there is null.
struct Groups<'a>(std::vec::IntoIter<Vec<Value<'a>>>);

impl<'a> Groups<'a> {
    fn of(leaf: Option<&'a Decoded>, depth: i16) -> Groups<'a> {
        let groups: Vec<_> = leaf.into_iter().flat_map(|leaf| leaf.groups(depth)).flatten().collect();
        Groups(groups.into_iter())
    }

    fn next_group(&mut self) -> impl Iterator<Item = Value<'a>> + use<'a> {
        self.0.next().unwrap_or_default().into_iter().chain(std::iter::repeat(Value::Null))
    }

    fn next_one(&mut self) -> Value<'a> {
        self.next_group().next().unwrap_or_default()
    }
}
