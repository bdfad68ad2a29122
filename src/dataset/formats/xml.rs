//! XML, such as OpenSudoku's `<game data="..."/>`.
//!
//! An element is a row. Its attributes and its text are its columns, named `game.data` and `game`. Each element of the
//! puzzle's kind is one record, and any other with a value is skipped.

use std::collections::HashMap;
use std::io::Cursor;
use std::sync::Arc;

use quick_xml::events::Event;

use super::opened::{BatchJob, Opened, Source, ready_job};
use crate::answer::Value;
use crate::dataset::columns::{ColumnProfile, Roles, Skipped};
use crate::dataset::error::ReadError;
use crate::dataset::limits::{MAX_COLUMNS, MAX_DEPTH, MAX_LINE_BYTES};
use crate::dataset::options::ReadOptions;
use crate::dataset::plan::InputFormat;
use crate::util::printable;

/// Whether a text starts as XML does. A model's answer may start with a tag too.
pub fn probe(head: &[u8], predictions: bool) -> bool {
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
struct Elements {
    xml: quick_xml::Reader<Cursor<Arc<[u8]>>>,
    open: Vec<Element>,
    /// An offset in the text, and its line.
    counted: (usize, u64),
}

impl Elements {
    fn new(text: Arc<[u8]>) -> Elements {
        let mut xml = quick_xml::Reader::from_reader(Cursor::new(text));
        xml.config_mut().expand_empty_elements = true;
        Elements { xml, open: Vec::new(), counted: (0, 1) }
    }

    fn next(&mut self) -> Result<Option<Element>, ReadError> {
        let mut buffer = Vec::new();
        loop {
            let (counted, line) = self.counted;
            let offset = self.xml.get_ref().position() as usize;
            let document = self.xml.get_ref().get_ref().as_ref();
            let line = line + memchr::memchr_iter(b'\n', &document[counted..offset]).count() as u64;
            self.counted = (offset, line);
            let refuse = |cause: &dyn ToString| {
                ReadError::new(format_args!("not valid XML: {}", printable(&cause.to_string()))).at(line)
            };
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
    elements: Elements,
    roles: Roles,
    /// The name of the elements that are records.
    record: String,
    batch_size: usize,
}

/// Walks the document once to check it and to sample its columns. The kind of element that has the puzzle column makes
/// the records, and only its columns get roles.
pub fn open(text: &Arc<[u8]>, options: &ReadOptions) -> Result<Opened, ReadError> {
    let notation = &options.notation();
    let mut columns = Vec::<(ColumnProfile, String)>::new();
    let mut positions = HashMap::new();
    let mut elements = Elements::new(Arc::clone(text));
    // The whole document is walked, so that a damaged one is refused before any result.
    let mut seen = 0;
    while (seen < options.sample_rows() || !options.is_trial)
        && let Some(element) = elements.next()?
    {
        seen += 1;
        if seen <= options.sample_rows() {
            for (name, value) in &element.fields {
                let position = *positions.entry(name.clone()).or_insert(columns.len());
                if position == columns.len() {
                    columns.push((ColumnProfile::new(Some(name.clone()), position + 1), element.name.clone()));
                }
                columns[position].0.add(&value.as_bytes().into(), notation);
            }
        }
        if columns.len() > MAX_COLUMNS {
            return Err(ReadError::new("the XML has too many kinds of element and attribute"));
        }
    }
    let all = columns.iter().map(|(column, _)| column.clone()).collect();
    let chosen = Roles::assign(all, &ReadOptions { labels: false, ..options.clone() })?;
    let record = columns[chosen.puzzle.or(chosen.prediction).unwrap_or(0)].1.clone();
    let own = columns.into_iter().filter(|(_, element)| *element == record).map(|(column, _)| column).collect();
    let roles = Roles::assign(own, options)?;
    let source = Xml {
        elements: Elements::new(Arc::clone(text)),
        roles: roles.clone(),
        record,
        batch_size: options.records_per_batch(),
    };
    Ok(Opened::with_columns(InputFormat::Xml, &roles, source))
}

impl Source for Xml {
    fn next_job(&mut self) -> Result<Option<BatchJob>, ReadError> {
        let mut batch = self.roles.new_batch(0);
        while batch.lines.len() < self.batch_size
            && let Some(Element { line, name, fields, .. }) = self.elements.next()?
        {
            if name == self.record {
                self.roles.push_row(&mut batch, line, &|column| {
                    let field = fields.iter().find(|(name, _)| Some(name) == self.roles.columns[column].name.as_ref());
                    field.map_or(Value::Null, |(_, value)| value.as_bytes().into())
                })?;
            } else if !fields.is_empty() {
                let holds_grid =
                    fields.iter().any(|(_, value)| Value::from(value.as_bytes()).has_sound_grid(&self.roles.notation));
                batch.skipped.add(Skipped::value(line, &name, holds_grid));
            }
        }
        batch.progress = self.elements.counted.0 as u64;
        Ok((!batch.lines.is_empty() || !batch.skipped.is_empty()).then(|| ready_job(batch)))
    }
}
