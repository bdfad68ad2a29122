//! One value of a dataset that lies in memory, read just as it would be in a file.

use std::collections::VecDeque;

use crate::answer::{Content, Notation, Value, strict};
use crate::dataset::columns::Roles;
use crate::dataset::detect::size;
use crate::dataset::error::ReadError;
use crate::dataset::formats::{Opened, json};
use crate::dataset::options::ReadOptions;
use crate::dataset::plan::{InputFormat, Plan};
use crate::puzzle::{Board, Fault, Puzzle, Symbols};

/// A prompt, a puzzle, a label or a model's answer.
#[derive(Clone, Debug, Default)]
pub enum Message {
    /// Nothing.
    #[default]
    Null,
    /// A grid, or any words.
    Text(String),
    /// A chat, a turn or a list of cells, as valid JSON.
    Json(String),
}

/// Some messages as an input.
fn open(messages: &[&Message], options: &ReadOptions) -> Result<Opened, ReadError> {
    let roles = Roles::of_one_column(options);
    let mut batch = roles.new_batch(messages.len());
    for (line, message) in (1..).zip(messages) {
        roles.push_row(&mut batch, line, &|_| message.value(&roles.notation))?;
    }
    Ok(Opened::new(Plan::new(InputFormat::Lines, roles.notation.symbols), VecDeque::from([batch])))
}

/// The symbols that `options` gives, or else those of the puzzles in some messages.
///
/// # Errors
/// If they are in doubt, or the puzzles are sound only with tall boxes.
pub fn symbols_of(messages: &[&Message], options: &ReadOptions) -> Result<Symbols, ReadError> {
    let symbols = size::settle(options, &[&|options| open(messages, options)])?;
    if options.size.is_none() && symbols.size().transposed().is_tall() {
        let batch = open(messages, &options.with_symbols(symbols))?.source.next_batch()?;
        size::refuse_tall_boxes(&batch.unwrap_or_default().records.puzzles)?;
    }
    Ok(symbols)
}

/// The board that a text is, if it is nothing but its cells or, at 9x9, its candidates.
pub fn board_of(text: &str, symbols: Symbols) -> Option<Board> {
    let notation = &Notation::new(symbols, 0);
    let board = strict::whole(text.trim().as_bytes(), notation)
        .or_else(|| strict::word(text.replace(char::is_whitespace, "").as_bytes(), notation));
    board.or_else(|| strict::candidates(text.trim().as_bytes(), notation)?.reading.ok())
}

/// Opens a puzzle that a person has typed, with white space anywhere.
pub(super) fn open_typed(text: &str, options: &ReadOptions) -> Result<Opened, ReadError> {
    let typed = Message::Text(text.to_owned());
    let packed = Message::Text(text.split_whitespace().collect());
    let symbols = symbols_of(&[&typed], options)?;
    let is_sound = typed.value(&Notation::new(symbols, 0)).has_sound_grid(&Notation::new(symbols, 0));
    open(&[if is_sound || symbols.are_numbers() { &typed } else { &packed }], &options.with_symbols(symbols))
}

impl Message {
    /// The message that some JSON is. It is null if the JSON is past the reader's limits.
    pub fn of_json(text: &str) -> Message {
        json::parse(text.as_bytes()).map_or(Message::Null, |text| Message::Json(text.into_owned()))
    }

    fn value(&self, notation: &Notation) -> Value<'_> {
        match self {
            Message::Null => Value::Null,
            Message::Text(text) => text.as_bytes().into(),
            Message::Json(text) => json::value(text, notation),
        }
    }

    /// The puzzle that it sets, if any. Among words, numbers that make no sound puzzle belong to some other task.
    pub(crate) fn puzzle(&self, symbols: Symbols) -> Option<Result<Board, Fault>> {
        let notation = &Notation::new(symbols, 0);
        let value = self.value(notation);
        let is_bare_grid = value.content(notation).is_grid() && !value.has_words(notation);
        let puzzle = value.puzzle(true, true, notation);
        let is_sound = |board: Puzzle| board.violations() == 0 && board.clue_count() + 1 >= notation.side;
        (is_bare_grid || puzzle.as_ref().is_ok_and(|board| is_sound(board.view()))).then_some(puzzle)
    }

    /// Whether it is words or a number, with nothing like a grid in it.
    pub(crate) fn is_other_answer(&self, symbols: Symbols) -> bool {
        let notation = &Notation::new(symbols, 0);
        matches!(self.value(notation).content(notation), Content::Words | Content::Number)
    }

    /// The label that it holds, unless it is empty.
    pub(crate) fn label(&self, symbols: Symbols) -> Option<Result<Board, Fault>> {
        let notation = &Notation::new(symbols, 0);
        let value = self.value(notation);
        (value.content(notation) != Content::Empty).then(|| value.last_grid(notation).reading)
    }

    /// The grid that it gives as a model's answer to `prompt`, which sets `puzzle`. With a `tag`, only what lies inside
    /// that tag counts.
    pub fn answer(
        &self,
        prompt: &Message,
        puzzle: Option<Puzzle>,
        tag: Option<&str>,
        symbols: Symbols,
    ) -> Option<Board> {
        let notation = &Notation::new(symbols, 0);
        let answer = self.value(notation).prediction(tag, notation);
        let answer = if prompt.value(notation).opens_reasoning() { answer.after_open_prompt() } else { answer };
        answer.to(puzzle).ok()
    }
}
