//! XML, such as OpenSudoku's `<game data="..."/>`.
//!
//! An element is a row. Its attributes and its text are its columns, named `game.data` and `game`. Each element of the
//! puzzle's kind is one record, and any other with a value is skipped.

use std::collections::HashMap;

use quick_xml::events::Event;

use crate::dataset::error::Refusal;
use crate::dataset::limits::{MAX_COLUMNS, MAX_DEPTH, MAX_LINE_BYTES, SAMPLE_ROWS};
use crate::dataset::options::ReadOptions;
use crate::dataset::plan::decision::Format;
use crate::dataset::plan::roles::{Column, Roles};
use crate::dataset::plan::sniff::Sniffed;
use crate::dataset::records::batch::Batch;
use crate::dataset::records::source::{Job, Source, ready_job};
use crate::dataset::records::summary::Skipped;
use crate::dataset::records::value::Value;

/// Whether a text starts as XML does. A model's answer may start with a tag too.
pub(crate) fn detect(head: &[u8], predictions: bool) -> bool {
    let has = |mark: &[u8]| memchr::memmem::find(head, mark).is_some();
    let [b'<', next, ..] = head.trim_ascii_start() else { return false };
    b"?!".contains(next) || (!predictions && (has(b"</") || has(b"/>")))
}

struct Element {
    line: u64,
    name: String,
    /// The name and the value of each column.
    fields: Vec<(String, String)>,
    text: String,
}

/// The elements of a document, in the order in which they end.
struct Elements<R> {
    xml: quick_xml::Reader<std::io::Cursor<R>>,
    open: Vec<Element>,
    /// An offset in the text, and its line.
    counted: (usize, u64),
}

impl<R: AsRef<[u8]>> Elements<R> {
    fn new(text: R) -> Elements<R> {
        let mut xml = quick_xml::Reader::from_reader(std::io::Cursor::new(text));
        xml.config_mut().expand_empty_elements = true;
        Elements { xml, open: Vec::new(), counted: (0, 1) }
    }

    fn next(&mut self) -> Result<Option<Element>, Refusal> {
        let mut buffer = Vec::new();
        loop {
            let (counted, line) = self.counted;
            let offset = self.xml.get_ref().position() as usize;
            let document = self.xml.get_ref().get_ref().as_ref();
            let line = line + memchr::memchr_iter(b'\n', &document[counted..offset]).count() as u64;
            self.counted = (offset, line);
            let refuse = |cause: &dyn ToString| Refusal::Xml(cause.to_string().escape_debug().collect()).at(line);
            buffer.clear();
            let text = match self.xml.read_event_into(&mut buffer).map_err(|error| refuse(&error))? {
                Event::Start(tag) if self.open.len() >= MAX_DEPTH || tag.len() > MAX_LINE_BYTES => {
                    return Err(refuse(&"an element is too deep or too long"));
                }
                Event::Start(tag) => {
                    let name = tag.name().0.to_owned();
                    let mut fields = Vec::new();
                    for attribute in tag.attributes().with_checks(false) {
                        let attribute = attribute.map_err(|error| refuse(&error))?;
                        fields.push((format!("{name:.64}.{}", attribute.key.0), attribute.value.into_owned()));
                    }
                    self.open.push(Element { line, name, fields, text: String::new() });
                    continue;
                }
                Event::End(_) => return Ok(self.open.pop().map(Element::closed)),
                Event::Text(text) => text.to_string(),
                Event::CData(text) => text.to_string(),
                Event::Eof if self.open.is_empty() => return Ok(None),
                Event::Eof => return Err(refuse(&"it is cut off (truncated)")),
                _ => continue,
            };
            match self.open.last_mut() {
                _ if text.trim().is_empty() => {}
                Some(element) if element.text.len() + text.len() <= MAX_LINE_BYTES => element.text += &text,
                _ => return Err(refuse(&"some text is too long, or lies outside every element")),
            }
        }
    }
}

impl Element {
    fn closed(mut self) -> Element {
        if !self.text.is_empty() {
            self.fields.push((self.name.clone(), std::mem::take(&mut self.text)));
        }
        self
    }
}

struct Xml {
    elements: Elements<Vec<u8>>,
    roles: Roles,
    /// The name of the elements that are records.
    record: String,
    batch_size: usize,
}

/// Walks the document once to check it and to sample its columns. The kind of element that has the puzzle column makes
/// the records, and only its columns get roles.
pub(crate) fn open(text: Vec<u8>, options: &ReadOptions) -> Result<Sniffed, Refusal> {
    let mut columns = Vec::<(Column, String)>::new();
    let mut positions = HashMap::new();
    let mut elements = Elements::new(&text);
    // The whole document is walked, so that a damaged one is refused before any result.
    let mut seen = 0;
    while let Some(element) = elements.next()? {
        seen += 1;
        for (name, value) in element.fields.iter().filter(|_| seen <= SAMPLE_ROWS) {
            let position = *positions.entry(name.clone()).or_insert(columns.len());
            if position == columns.len() {
                columns.push((Column::new(Some(name.clone()), position + 1), element.name.clone()));
            }
            columns[position].0.add(&value.as_bytes().into());
        }
        if columns.len() > MAX_COLUMNS {
            return Err(Refusal::Xml("it has too many kinds of element and attribute".to_owned()));
        }
    }
    let all = columns.iter().map(|(column, _)| column.clone()).collect();
    let puzzle = Roles::assign(all, &ReadOptions { labels: false, ..options.clone() })?.puzzle;
    let record = columns[puzzle].1.clone();
    let own = columns.into_iter().filter(|(_, element)| *element == record).map(|(column, _)| column).collect();
    let roles = Roles::assign(own, &options.without_rows())?;
    let decision = roles.decision(Format::Xml);
    Ok(Sniffed::new(
        decision,
        Xml { elements: Elements::new(text), roles, record, batch_size: options.records_per_batch() },
    ))
}

impl Source for Xml {
    fn next_job(&mut self) -> Result<Option<Job>, Refusal> {
        let mut batch = Batch::default();
        while batch.lines.len() < self.batch_size
            && let Some(Element { line, name, fields, .. }) = self.elements.next()?
        {
            if name == self.record {
                self.roles.push_row(&mut batch, line, |column| {
                    let field = fields.iter().find(|(name, _)| Some(name) == self.roles.columns[column].name.as_ref());
                    field.map_or(Value::Null, |(_, value)| value.as_bytes().into())
                })?;
            } else if !fields.is_empty() {
                let holds_grid = fields.iter().any(|(_, value)| Value::from(value.as_bytes()).has_sound_grid());
                batch.skipped.add(Skipped::value(line, &name, holds_grid));
            }
        }
        batch.progress = self.elements.counted.0 as u64;
        Ok((!batch.lines.is_empty() || !batch.skipped.is_empty()).then(|| ready_job(batch)))
    }
}
