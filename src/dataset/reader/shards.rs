//! Reading the files of one input, one after the other.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use super::message::open_typed;
use super::summary::Ledger;
use crate::dataset::columns::{Skipped, Skips};
use crate::dataset::detect::{self, FirstRecords};
use crate::dataset::error::{ReadError, Setting};
use crate::dataset::formats::{BatchJob, Opened, RowFormat, Source, npz};
use crate::dataset::options::{Keep, Predictions, ReadOptions};
use crate::dataset::plan::{Compression, InputFormat};
use crate::dataset::source::{Bytes, FileList, Input, Location, Shard, StoredFile, is_archive, members_of};
use crate::puzzle::Size;
use crate::util::printable;

/// Something that is yet to be opened.
pub enum Waiting {
    Path(PathBuf),
    Shard(Shard),
    Bytes(Bytes),
    Typed(String),
}

/// A source that goes on to the next shard whenever one ends.
pub struct Shards {
    waiting: VecDeque<(String, Waiting)>,
    current: Option<Current>,
    options: ReadOptions,
    ledger: Ledger,
    /// The first shard that has records, which the others must be like.
    first: Option<First>,
    /// The stored bytes of the shards that have ended.
    bytes_done: u64,
}

struct Current {
    name: Arc<str>,
    source: Box<dyn Source>,
    stored_bytes: u64,
    /// Stored bytes for each byte that the source counts.
    scale: f64,
}

struct First {
    name: String,
    rows: RowFormat,
    size: Size,
    is_solved: bool,
}

impl Shards {
    /// Opens shards until one has records, and takes the input's plan from that. If none has records, the plan comes
    /// from the first that has columns.
    pub fn open(
        name: &str,
        input: Waiting,
        options: &ReadOptions,
        ledger: &Ledger,
    ) -> Result<(Opened, FirstRecords), ReadError> {
        let waiting = VecDeque::from([(name.to_owned(), input)]);
        let mut shards = Shards {
            waiting,
            current: None,
            options: options.clone(),
            ledger: ledger.clone(),
            first: None,
            bytes_done: 0,
        };
        let mut files = Vec::new();
        let mut chosen: Option<(Opened, FirstRecords)> = None;
        while shards.first.is_none()
            && let Some(next) = shards.open_next()?
        {
            files.extend(shards.current.as_ref().map(|current| current.name.to_string()));
            if !next.0.is_empty || chosen.as_ref().is_none_or(|(opened, _)| matches!(opened.rows, RowFormat::NotKept)) {
                chosen = Some(next);
            }
        }
        let no_shard = || {
            ReadError::new(
                "this folder or pattern has no file of puzzles, but only hidden files and documents, or nothing",
            )
            .in_file(name)
        };
        let (mut opened, opening) = chosen.ok_or_else(no_shard)?;
        files.extend(shards.waiting.iter().map(|(name, _)| name.clone()));
        opened.plan.files = files;
        opened.source = Box::new(shards);
        Ok((opened, opening))
    }

    /// Makes the next shard the current one, and returns what is known of it. Its source stays in `current`.
    fn open_next(&mut self) -> Result<Option<(Opened, FirstRecords)>, ReadError> {
        self.bytes_done += self.current.take().map_or(0, |current| current.stored_bytes);
        while let Some((name, waiting)) = self.waiting.pop_front() {
            let may_be_description = matches!(&waiting, Waiting::Shard(files) if files[0].may_be_description());
            match self.open_one(&name, waiting) {
                Ok(None) => {}
                Err(error) if error.lacks_puzzles() && may_be_description => self.skip(vec![name]),
                opened => return opened.map_err(|error| error.in_file(&name)),
            }
        }
        Ok(None)
    }

    /// Decides the layout of one shard, and makes it current. For a path or an archive, it only lists the shards.
    fn open_one(&mut self, name: &str, waiting: Waiting) -> Result<Option<(Opened, FirstRecords)>, ReadError> {
        let file = if let Waiting::Shard(files) = &waiting { files.first().cloned() } else { None };
        let opened = match waiting {
            Waiting::Path(path) => {
                self.queue(FileList::of_path(&path)?);
                None
            }
            Waiting::Shard(arrays) if arrays.len() > 1 => Some(npz::open(&arrays, &self.options.for_grids_alone())?),
            Waiting::Shard(files) => self.open_bytes(name, files[0].bytes()?, files[0].member().is_some())?,
            Waiting::Bytes(bytes) => self.open_bytes(name, bytes, false)?,
            Waiting::Typed(text) => {
                // Nothing is to be judged by its first records.
                self.options.line_buffered = true;
                Some(open_typed(&text, &self.options)?)
            }
        };
        let Some(opened) = opened else { return Ok(None) };
        let (mut opened, opening) = detect::judge(opened, &self.options)?;
        self.ledger.enter(name, std::mem::take(&mut opened.skipped));
        if !opened.is_empty {
            self.compare_with_first(name, &opened, opening.is_solved)?;
        }
        let source = std::mem::replace(&mut opened.source, Box::new(VecDeque::new()));
        let mut current = Current { name: name.into(), source, stored_bytes: 0, scale: 1.0 };
        if let Some(file) = file {
            self.refuse_column_in_path(&file, &opened)?;
            current.stored_bytes = file.stored_bytes();
            if let Some(member) = file.member() {
                current.scale = member.packed_size as f64 / member.size.max(1) as f64;
                opened.plan.compression.get_or_insert(Compression::Zip);
            }
            if opened.plan.format == InputFormat::Npy && current.stored_bytes > 0 {
                opened.arrays.push(file);
            }
        }
        self.current = Some(current);
        Ok(Some((opened, opening)))
    }

    /// Opens some bytes, unless they are an archive of shards. Its members are then next in line.
    fn open_bytes(&mut self, name: &str, bytes: Bytes, is_member: bool) -> Result<Option<Opened>, ReadError> {
        if self.options.line_buffered {
            self.options.given_symbols()?;
            return Ok(Some(detect::line_by_line(bytes, &self.options)));
        }
        let input = Input::open(if self.options.waits { bytes.without_deadlines() } else { bytes })?;
        if !is_archive(&input.buffer) {
            return detect::open(input, &self.options).map(Some);
        }
        if is_member {
            return Err(ReadError::new("this is a zip archive inside another; unpack the outer one"));
        }
        let mut files = Vec::new();
        for (parts, member) in members_of(input.into_stored()?)? {
            let name = format!("{name}/{}", printable(&parts.join("/")));
            files.push(StoredFile { name, parts, location: Location::Archive(member) });
        }
        if npz::probe(&files) {
            let opened = npz::open(&files, &self.options.for_grids_alone())?;
            return Ok(Some(Opened { arrays: files, ..opened }));
        }
        let list = FileList::of_files(files)?;
        if list.shards.is_empty() {
            return Err(ReadError::new("this is an empty zip archive, or one without a file of puzzles"));
        }
        self.queue(list);
        Ok(None)
    }

    fn queue(&mut self, list: FileList) {
        self.skip(list.skipped);
        for shard in list.shards.into_iter().rev() {
            self.waiting.push_front((npz::name_of(&shard), Waiting::Shard(shard)));
        }
    }

    fn skip(&self, files: Vec<String>) {
        let mut skips = Skips::default();
        files.into_iter().for_each(|file| skips.add(Skipped::file(file)));
        self.ledger.enter("", skips);
    }

    fn refuse_column_in_path(&self, file: &StoredFile, opened: &Opened) -> Result<(), ReadError> {
        let is_in_file = |name: &str| opened.plan.columns.iter().any(|column| column.name.as_deref() == Some(name));
        match file.columns_in_path().find(|name| !is_in_file(name)) {
            Some(column) if self.options.keep != Keep::Nothing => Err(ReadError::column_in_path(column)),
            _ => Ok(()),
        }
    }

    fn compare_with_first(&mut self, name: &str, opened: &Opened, is_solved: bool) -> Result<(), ReadError> {
        let size = opened.plan.symbols.size();
        self.options.likely_symbols.get_or_insert(opened.plan.symbols);
        let first = self.first.get_or_insert_with(|| First {
            name: name.to_owned(),
            rows: opened.rows.clone(),
            size,
            is_solved,
        });
        let other = &first.name;
        if first.size != size {
            return Err(ReadError::new(format_args!(
                "its puzzles are {size}, and those of {other} {}; one input has one size",
                first.size
            )));
        }
        if self.options.keep != Keep::Nothing && !first.rows.is_like(&opened.rows) {
            let cause =
                format!("its header or layout differs from that of {other}{}", first.rows.difference(&opened.rows));
            return Err(ReadError::new(cause + ", so their records cannot share a file"));
        }
        if first.is_solved != is_solved && self.options.predictions != Predictions::Alone {
            let cause = format!(
                "this or {other} holds puzzles, and the other only complete grids; name one, and give labels with"
            );
            return Err(ReadError::new(cause).advising(Setting::LabelFile, ""));
        }
        Ok(())
    }
}

impl Source for Shards {
    fn next_job(&mut self) -> Result<Option<BatchJob>, ReadError> {
        while let Some(current) = &mut self.current {
            let Some(job) = current.source.next_job().map_err(|error| error.in_file(&current.name))? else {
                self.open_next()?;
                continue;
            };
            let name = Arc::clone(&current.name);
            let ledger = self.ledger.clone();
            let bytes_done = self.bytes_done;
            let scale = current.scale;
            return Ok(Some(Box::new(move || {
                let mut batch = job().map_err(|error| error.in_file(&name))?;
                ledger.enter(&name, std::mem::take(&mut batch.skipped));
                batch.progress = bytes_done + (batch.progress as f64 * scale) as u64;
                batch.name = name;
                Ok(batch)
            })));
        }
        Ok(None)
    }
}
