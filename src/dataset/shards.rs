//! Reading the files of one input, one after the other.

use std::collections::VecDeque;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bytes::archive::{Archive, Member};
use super::bytes::files::Listing;
use super::bytes::{Bytes, Input};
use super::error::{Refusal, printable};
use super::options::ReadOptions;
use super::plan::decision::Compression;
use super::plan::opening::{Opening, read_opening};
use super::plan::sniff::{self, RowFormat, Sniffed};
use super::records::npz;
use super::records::source::{Job, Source};
use super::records::summary::{Ledger, Skipped, Skips};
use crate::sized::Size;

enum Place {
    File(PathBuf),
    Member(Member),
    Bytes(Bytes),
}

/// A source that goes on to the next shard whenever one ends.
pub(super) struct Shards {
    waiting: VecDeque<(String, Place)>,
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
    size: u64,
    board_size: Size,
    /// Stored bytes for each byte that the source counts.
    scale: f64,
}

struct First {
    name: Arc<str>,
    row_format: RowFormat,
    is_solved: bool,
}

/// An input that is ready to be read, and what its first shard with records showed.
pub(super) struct Opened {
    pub sniffed: Sniffed,
    pub opening: Opening,
    pub files: Vec<String>,
}

impl Shards {
    pub fn of_path(path: &Path, options: &ReadOptions, ledger: &Ledger) -> Result<Opened, Refusal> {
        let listing = Listing::of(path)?;
        if listing.shards.is_empty() {
            return Err(Refusal::NoShards);
        }
        let name = |path: &Path| printable(&path.to_string_lossy());
        let mut shards = Shards::new(options, ledger);
        shards.skip(listing.skipped.iter().map(|path| name(path)));
        shards.waiting.extend(listing.shards.into_iter().map(|path| (name(&path), Place::File(path))));
        shards.start()
    }

    pub fn of_bytes(name: &str, bytes: Bytes, options: &ReadOptions, ledger: &Ledger) -> Result<Opened, Refusal> {
        let mut shards = Shards::new(options, ledger);
        shards.waiting.push_back((name.to_owned(), Place::Bytes(bytes)));
        shards.start()
    }

    fn new(options: &ReadOptions, ledger: &Ledger) -> Shards {
        let options = options.clone();
        let ledger = ledger.clone();
        Shards { waiting: VecDeque::new(), current: None, options, ledger, first: None, bytes_done: 0 }
    }

    fn skip(&self, files: impl Iterator<Item = String>) {
        let mut skips = Skips::default();
        files.for_each(|file| skips.add(Skipped::file(file)));
        self.ledger.enter("", skips);
    }

    /// Opens shards until one has records, and takes the input's plan from that. If none has records, the plan comes
    /// from the first that has columns.
    fn start(mut self) -> Result<Opened, Refusal> {
        let mut files = Vec::new();
        let mut chosen = (Sniffed::empty(), Opening::default());
        while self.first.is_none()
            && let Some(opened) = self.open_next()?
        {
            files.extend(self.current.as_ref().map(|current| current.name.to_string()));
            if !opened.0.is_empty || matches!(chosen.0.row_format, RowFormat::NotKept) {
                chosen = opened;
            }
        }
        files.extend(self.waiting.iter().map(|(name, _)| name.clone()));
        let (sniffed, opening) = chosen;
        Ok(Opened { sniffed: Sniffed { source: Box::new(self), ..sniffed }, opening, files })
    }

    /// Makes the next shard the current one, and returns what is known of it. Its source stays in `current`. An archive
    /// is replaced by its members.
    fn open_next(&mut self) -> Result<Option<(Sniffed, Opening)>, Refusal> {
        self.bytes_done += self.current.take().map_or(0, |current| current.size);
        while let Some((name, place)) = self.waiting.pop_front() {
            let name = Arc::from(name);
            if let Some(opened) = self.open(&name, place).map_err(|refusal| refusal.in_file(&name))? {
                return Ok(Some(opened));
            }
        }
        Ok(None)
    }

    /// Decides the layout of one shard, checks it against the first, and makes it current. `None` for an archive of
    /// shards.
    fn open(&mut self, name: &Arc<str>, place: Place) -> Result<Option<(Sniffed, Opening)>, Refusal> {
        let (bytes, member) = match place {
            Place::File(path) => (Bytes::of_file(File::open(path)?)?, None),
            Place::Member(member) => (member.bytes(), Some(member)),
            Place::Bytes(bytes) => (bytes, None),
        };
        let size = member.as_ref().map_or(bytes.size(), |member| member.packed_size);
        let Some(mut sniffed) = self.sniff(name, bytes, member.is_some())? else { return Ok(None) };
        sniffed.decision.compression = sniffed.decision.compression.or(member.as_ref().map(|_| Compression::Zip));
        sniff::refuse_inapplicable_flags(&sniffed, &self.options)?;
        self.ledger.enter(name, std::mem::take(&mut sniffed.skipped));
        let opening = read_opening(&mut sniffed, &self.options)?;
        if !sniffed.is_empty {
            self.compare_with_first(name, &sniffed.row_format, opening.is_solved)?;
            // One input has one size.
            self.options.symbols = Some(sniffed.decision.symbols);
        }
        let scale = member.map_or(1.0, |member| member.packed_size as f64 / member.size.max(1) as f64);
        let source = std::mem::replace(&mut sniffed.source, Box::new(None));
        self.current =
            Some(Current { name: Arc::clone(name), source, size, board_size: sniffed.decision.symbols.size(), scale });
        Ok(Some((sniffed, opening)))
    }

    /// Decides the layout of some bytes. Returns `None` for an archive of shards, and puts its members next in line.
    fn sniff(&mut self, name: &str, bytes: Bytes, is_member: bool) -> Result<Option<Sniffed>, Refusal> {
        if self.options.line_buffered {
            return Ok(Some(sniff::line_by_line(bytes, &self.options)));
        }
        let input = Input::open(if self.options.waits { bytes.without_deadlines() } else { bytes })?;
        if !Archive::starts(&input.buffer) {
            return sniff::sniff(input, &self.options).map(Some);
        }
        if is_member {
            return Err(Refusal::Foreign("this is a zip archive inside another; unpack the outer one"));
        }
        let archive = Archive::open(input.into_stored()?)?;
        let within = |member: &str| format!("{name}/{}", printable(member));
        self.skip(archive.skipped.iter().map(|member| within(member)));
        if archive.holds_arrays() {
            return npz::open(&archive.members, &self.options).map(Some);
        }
        if archive.members.is_empty() {
            return Err(Refusal::Foreign("this is an empty zip archive, or one without a file of puzzles"));
        }
        for member in archive.members.into_iter().rev() {
            self.waiting.push_front((within(&member.name), Place::Member(member)));
        }
        Ok(None)
    }

    fn compare_with_first(&mut self, name: &Arc<str>, row_format: &RowFormat, is_solved: bool) -> Result<(), Refusal> {
        let first = self.first.get_or_insert_with(|| First {
            name: Arc::clone(name),
            row_format: row_format.clone(),
            is_solved,
        });
        if (self.options.rows || self.options.columns) && !first.row_format.is_like(row_format) {
            return Err(Refusal::OtherShape(first.name.to_string()));
        }
        if first.is_solved != is_solved && !self.options.predictions {
            return Err(Refusal::LabelsAsShard(first.name.to_string()));
        }
        Ok(())
    }
}

impl Source for Shards {
    fn next_job(&mut self) -> Result<Option<Job>, Refusal> {
        while let Some(current) = &mut self.current {
            let Some(job) = current.source.next_job().map_err(|refusal| refusal.in_file(&current.name))? else {
                self.open_next()?;
                continue;
            };
            let name = Arc::clone(&current.name);
            let ledger = self.ledger.clone();
            let bytes_done = self.bytes_done;
            let scale = current.scale;
            let size = current.board_size;
            let takes_candidates = self.options.candidates;
            return Ok(Some(Box::new(move || {
                let mut batch = job().map_err(|refusal| refusal.in_file(&name))?;
                ledger.enter(&name, std::mem::take(&mut batch.skipped));
                batch.progress = bytes_done + (batch.progress as f64 * scale) as u64;
                batch.name = name;
                batch.size = size;
                if !takes_candidates {
                    batch.refuse_candidates();
                }
                Ok(batch)
            })));
        }
        Ok(None)
    }
}
