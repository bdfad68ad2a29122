//! Chats, whichever format stores them: what was asked, and what the model said to it.

use std::borrow::Cow;

use super::names::is_reasoning;
use super::notation::Notation;
use super::value::Value;

/// The keys of a turn.
pub(crate) const SPEAKER_KEYS: [&str; 2] = ["role", "from"];
pub(crate) const CONTENT_KEYS: [&str; 4] = ["content", "value", "text", "parts"];
pub(crate) const CHANNEL_KEY: &str = "channel";
/// The keys of a part of a message.
pub(crate) const TEXT_KEY: &str = "text";
pub(crate) const TYPE_KEY: &str = "type";
pub(crate) const THOUGHT_KEY: &str = "thought";
/// The names of the two columns that a chat becomes.
pub(crate) const CHAT_COLUMNS: [&str; 2] = ["user", "assistant"];

/// What stands for a turn that is all reasoning. It is an answer, though a wrong one.
const ONLY_REASONING: &[u8] = b"<think></think>";

/// A part of a message: some text, some reasoning, a picture or the call of a tool.
#[derive(Default)]
pub(crate) struct MessagePart<'a> {
    pub text: Value<'a>,
    pub kind: Value<'a>,
    /// `true` for reasoning, in chats whose parts have no type.
    pub thought: Value<'a>,
}

pub(crate) struct Turn<'a> {
    pub speaker: Value<'a>,
    pub channel: Value<'a>,
    pub content: Value<'a>,
}

fn is_one_of(value: &Value, names: &[&str]) -> bool {
    value.text().is_some_and(|text| names.iter().any(|name| text.eq_ignore_ascii_case(name.as_bytes())))
}

impl MessagePart<'_> {
    fn is_said(&self) -> bool {
        let is_text = self.kind.text().is_none() || is_one_of(&self.kind, &["text", "input_text", "output_text"]);
        is_text && !is_one_of(&self.thought, &["true"]) && !matches!(self.text, Value::Null)
    }
}

impl Turn<'_> {
    fn is_model(&self) -> bool {
        is_one_of(&self.speaker, &["assistant", "model", "gpt", "bot", "ai"])
    }

    fn is_reasoning(&self) -> bool {
        self.channel.text().is_some_and(is_reasoning)
    }

    fn sets_puzzle(&self, notation: &Notation) -> bool {
        !self.is_model() && self.content.grids(notation).iter().any(|found| found.has_blanks)
    }
}

/// A message that comes in parts, as one text. Parts that are not text, such as the numbers of a grid, stay a list.
pub(crate) fn message<'a>(parts: impl Iterator<Item = MessagePart<'a>>, notation: &Notation) -> Value<'a> {
    let said: Vec<Value> = parts.filter(MessagePart::is_said).map(|part| part.text).collect();
    match said.iter().map(Value::text).collect::<Option<Vec<_>>>() {
        Some(texts) => Value::Text(Cow::Owned(texts.join(&b'\n'))),
        None => Value::list(said, notation),
    }
}

/// The two [columns](CHAT_COLUMNS) of a chat: the last turn that sets a puzzle, and the model's turns after it. Earlier
/// exchanges are examples.
pub(crate) fn exchange<'a>(mut turns: Vec<Turn<'a>>, notation: &Notation) -> [Value<'a>; 2] {
    let asking = turns
        .iter()
        .rposition(|turn| turn.sets_puzzle(notation))
        .or_else(|| turns.iter().rposition(|turn| !turn.is_model()));
    let later = turns.split_off(asking.map_or(0, |index| index + 1));
    let question = turns.pop().map_or(Value::Null, |turn| turn.content);
    let mut answers: Vec<Value> = Vec::new();
    for turn in later.into_iter().filter(Turn::is_model) {
        let mut content = if turn.is_reasoning() { Value::from(ONLY_REASONING) } else { turn.content };
        // A turn that was begun for the model, inside its reasoning, goes on in the next.
        if let Some(rest) = content.text()
            && answers.last().is_some_and(Value::opens_reasoning)
        {
            content = Value::Text([b"<think>", rest].concat().into());
        }
        answers.push(content);
    }
    [question, Value::List(answers)]
}
