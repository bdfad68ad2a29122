//! Step 1: telling a model's reasoning from what it says afterwards.

use memchr::{memmem, memrchr};

use super::names::is_reasoning;
use super::tag::Tag;

/// What starts and what ends the reasoning, in models that do not use a pair of tags such as `<think>` for it.
const PAIRS: [(&str, &str); 14] = [
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|channel|>analysis", "<|channel|>final"),
    ("<|channel>thought", "<channel|>"),
    ("<|think|>", "<|content|>"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|START_THINKING|>", "<|END_THINKING|>"),
    ("<|inner_prefix|>", "<|inner_suffix|>"),
    ("<|thinking|>", "<|/thinking|>"),
    ("<unused94>", "<unused95>"),
    ("<start_working_out>", "<end_working_out>"),
    ("<|im_start|>think", "<|im_start|>answer"),
    ("Here are my reasoning steps:", "[BEGIN FINAL RESPONSE]"),
    ("Here is my thought process:", "Here is my response:"),
];

/// What is left of an analysis channel and of the final one, when a text is decoded without its special tokens.
const BARE_CHANNELS: (&[u8], &[u8]) = (b"analysis", b"assistantfinal");

/// Something that starts or ends reasoning, and the bytes that it takes.
struct ReasoningMark {
    closes: bool,
    start: usize,
    end: usize,
}

impl ReasoningMark {
    fn at(text: &[u8], start: usize) -> Option<ReasoningMark> {
        for (opener, closer) in PAIRS {
            for (mark, closes) in [(opener, false), (closer, true)] {
                let end = start + mark.len();
                if text.get(start..end).is_some_and(|found| found.eq_ignore_ascii_case(mark.as_bytes())) {
                    return Some(ReasoningMark { closes, start, end });
                }
            }
        }
        let tag = Tag::at(text, start).filter(|tag| is_reasoning(tag.name))?;
        Some(ReasoningMark { closes: tag.closes, start, end: tag.end })
    }
}

fn marks(text: &[u8]) -> impl DoubleEndedIterator<Item = ReasoningMark> {
    const TRIANGLE: u8 = "◁".as_bytes()[0];
    let starts = (0..text.len()).filter(|&start| matches!(text[start], b'<' | b'[' | b'H' | TRIANGLE));
    starts.filter_map(|start| ReasoningMark::at(text, start))
}

/// What a model said outside its reasoning.
pub struct Said<'a> {
    pub text: &'a [u8],
    /// Whether some reasoning ends before it. If not, and the prompt opened some, all of it is reasoning after all.
    pub follows_reasoning: bool,
}

/// The text after the last mark that closes some reasoning, up to any mark that opens more.
pub fn without_reasoning(text: &[u8]) -> Said<'_> {
    let last_end = marks(text).rfind(|mark| mark.closes).map(|mark| mark.end);
    let (analysis, last_channel) = BARE_CHANNELS;
    // In prose, a space or a colon would follow.
    let is_analysis =
        matches!(text.trim_ascii_start().strip_prefix(analysis), Some([next, ..]) if !b" :".contains(next));
    let bare_end = memmem::rfind(text, last_channel).map(|start| start + last_channel.len());
    let start = last_end.max(bare_end);
    let rest = match start {
        Some(start) => &text[start..],
        None if is_analysis => &[],
        None => text,
    };
    let end = marks(rest).next().map_or(rest.len(), |mark| mark.start);
    Said { text: &rest[..end], follows_reasoning: start.is_some() }
}

/// Whether a prompt ends inside reasoning, which the model then goes on with. A mark in the middle of a sentence, as in
/// "reason in `<think>` tags", is only mentioned.
pub fn opens_reasoning(prompt: &[u8]) -> bool {
    let Some(mark) = marks(prompt).next_back().filter(|mark| !mark.closes) else { return false };
    let line_start = memrchr(b'\n', &prompt[..mark.start]).map_or(0, |end| end + 1);
    let before = prompt[line_start..mark.start].trim_ascii_end();
    let starts_turn = matches!(before, [] | [.., b':' | b'>' | b']' | b'.']) || before.ends_with(b"assistant");
    starts_turn || prompt[mark.end..].trim_ascii().is_empty()
}

pub fn has_reasoning(text: &[u8]) -> bool {
    marks(text).next().is_some()
}

/// Whether a line starts some reasoning and does not end it, or ends some that it did not start.
pub fn has_open_reasoning(line: &[u8]) -> bool {
    marks(line).count() % 2 == 1
}
