//! Where results go: standard output, a device or pipe, or a file that is replaced only once it is complete.

use std::collections::BTreeSet;
use std::fs::OpenOptions;
use std::io::{self, Seek, Write};
use std::iter::successors;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;
use bitdoku::dataset::Reader;
use bitdoku::dataset::write::{Chunk, Encoder, Format, Row, Writer};
use clap::Args;

use crate::console::shown;
use crate::identity::Identity;
use crate::sources::Sources;

#[derive(Args)]
pub struct OutputArg {
    /// Write to this file, which .gz, .zst, .parquet or .npy make so; it is replaced only once the run succeeds
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl OutputArg {
    pub fn path(&self) -> &Path {
        self.output.as_deref().unwrap_or(Path::new("-"))
    }

    /// CSV, for a command that has it as its usual format, unless the output is an array.
    pub fn csv_unless_array(&self) -> Option<Format> {
        let is_npy = self.path().extension().is_some_and(|ending| ending.eq_ignore_ascii_case("npy"));
        (!is_npy).then_some(Format::Csv)
    }

    pub fn is_stdout(&self) -> bool {
        self.path() == "-"
    }
}

/// Dropping it without [`finish`](Output::finish) leaves an old file as it was.
pub struct Output {
    name: String,
    pub path: PathBuf,
    writer: Writer<Target>,
    /// Whether it is a file, which no one reads until it is complete.
    pub is_file: bool,
}

enum Target {
    /// With `is_one_of_several`, the run goes on for its other outputs when this one's reader has left.
    Stream {
        stream: Box<dyn Write + Send>,
        is_one_of_several: bool,
    },
    File(AtomicWriteFile),
}

/// A place to write to, and what it will hold.
#[derive(Clone, Copy)]
pub enum Destination<'a> {
    /// Text about the inputs.
    Report(&'a Path),
    /// Rows of results.
    Results(&'a Path),
    /// The input's own rows, perhaps with more columns. Only these may replace their input.
    KeptRows(&'a Path),
}

impl Output {
    pub fn open(destination: Destination, sources: &Sources) -> Result<Output> {
        Output::open_among(destination, sources, false)
    }

    /// Opens a command's main output and those of its other outputs that are asked for.
    pub fn open_together<const N: usize>(
        main: Destination,
        others: [Option<Destination>; N],
        sources: &Sources,
    ) -> Result<(Output, [Option<Output>; N])> {
        let mut opened = [const { None }; N];
        for (output, destination) in opened.iter_mut().zip(others) {
            if let Some(destination) = destination {
                *output = Some(Output::open_among(destination, sources, true)?);
            }
        }
        Ok((Output::open_among(main, sources, others.iter().any(Option::is_some))?, opened))
    }

    fn open_among(destination: Destination, sources: &Sources, is_one_of_several: bool) -> Result<Output> {
        let (Destination::Report(path) | Destination::Results(path) | Destination::KeptRows(path)) = destination;
        sources.refuse_loss(path, matches!(destination, Destination::KeptRows(_)))?;
        let name = if path == "-" { "standard output".to_owned() } else { shown(path) };
        let target = Target::open(path, is_one_of_several).with_context(|| format!("cannot write to {name}"))?;
        let is_file = matches!(target, Target::File(_));
        let writer = Writer::new(target, path);
        let is_report = matches!(destination, Destination::Report(_));
        ensure!(writer.is_text() || !is_report, "cannot write to {name}: this report is text, not Parquet or NumPy");
        Ok(Output { is_file, writer, name, path: path.to_owned() })
    }

    pub fn is_array(&self) -> bool {
        self.writer.is_array()
    }

    pub fn is_text(&self) -> bool {
        self.writer.is_text()
    }

    pub fn can_keep(&self, input: &Reader) -> bool {
        self.writer.can_keep(input)
    }

    /// Prepares for rows of `R`, which are added to those of an input that is `kept`.
    pub fn begin<R: Row>(&mut self, format: Option<Format>, kept: Option<&Reader>) -> Result<Encoder> {
        let subject = kept.map_or(format!("cannot write to {}", self.name), |input| input.name().to_owned());
        self.writer.begin::<R>(format, kept).context(subject)
    }

    pub fn put(&mut self, chunk: Chunk) -> Result<()> {
        self.writer.write(chunk).with_context(|| format!("cannot write to {}", self.name))
    }

    /// Writes the text of a report.
    pub fn write(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        ensure!(self.is_text(), "cannot write to {}: this is text, not Parquet or NumPy", self.name);
        self.writer.write_text(bytes.as_ref()).with_context(|| format!("cannot write to {}", self.name))
    }

    /// Writes the last of the output.
    pub fn finish_with(mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.write(bytes)?;
        self.finish()
    }

    pub fn finish(self) -> Result<()> {
        Output::finish_together([Some(self)])
    }

    /// Replaces no file until every output has been written and has reached the disk.
    pub fn finish_together(outputs: impl IntoIterator<Item = Option<Output>>) -> Result<()> {
        let mut written = Vec::new();
        for Output { name, writer, .. } in outputs.into_iter().flatten() {
            written.push((
                writer.finish().and_then(Target::settle).with_context(|| format!("cannot write to {name}"))?,
                name,
            ));
        }
        for (file, name) in written {
            file.map(AtomicWriteFile::commit).transpose().with_context(|| format!("cannot write to {name}"))?;
        }
        Ok(())
    }
}

impl Target {
    fn open(path: &Path, is_one_of_several: bool) -> io::Result<Target> {
        let stream = |stream: Box<dyn Write + Send>| Ok(Target::Stream { stream, is_one_of_several });
        let is_descriptor = |link: PathBuf| {
            ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|name| link.starts_with(name))
        };
        let existing = path.metadata().ok();
        if path == "-" {
            stream(Box::new(io::stdout()))
        } else if links(path)?.any(is_descriptor) || existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            // Opened anew, a descriptor would have an offset of its own, and write over what its owner writes.
            match Identity::of_file(path) {
                file @ Some(_) if file == Identity::of_stdout() => stream(Box::new(io::stdout())),
                file @ Some(_) if file == Identity::of_stderr() => stream(Box::new(io::stderr())),
                _ => stream(Box::new(OpenOptions::new().append(true).open(path)?)),
            }
        } else {
            let is_denied = || {
                OpenOptions::new()
                    .write(true)
                    .open(path)
                    .is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied)
            };
            if existing.is_some_and(|existing| existing.permissions().readonly() || is_denied()) {
                return Err(io::Error::other("it is write-protected (read-only)"));
            }
            static CLAIMED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
            let path = resolve(path)?;
            if !CLAIMED.lock().is_ok_and(|mut claimed| claimed.insert(path.clone())) {
                return Err(io::Error::other("it is named for two outputs"));
            }
            AtomicWriteFile::open(path).map(Target::File)
        }
    }

    /// Does all that can fail short of replacing the old file, and returns the new one.
    fn settle(self) -> io::Result<Option<AtomicWriteFile>> {
        match self {
            Target::Stream { mut stream, is_one_of_several } => {
                unless_closed(stream.flush(), is_one_of_several, ()).map(|()| None)
            }
            Target::File(file) => file.sync_all().map(|()| Some(file)),
        }
    }
}

fn unless_closed<T>(result: io::Result<T>, is_one_of_several: bool, instead: T) -> io::Result<T> {
    match result {
        Err(error) if is_one_of_several && error.kind() == io::ErrorKind::BrokenPipe => Ok(instead),
        result => result,
    }
}

/// A path, and each that a symbolic link leads to from there.
fn links(path: &Path) -> io::Result<impl Iterator<Item = PathBuf>> {
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.with_file_name(link.read_link().ok()?));
    Ok(successors(Some(std::path::absolute(path)?), follow).take(MOST_LINKS))
}

/// The one true name of a file that may not exist yet. A symbolic link stands for what it points to.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let end = links(path)?.last().unwrap_or_default();
    match (end.parent(), end.file_name()) {
        (Some(folder), Some(name))
            if !end.to_string_lossy().ends_with(std::path::is_separator) && !end.is_symlink() =>
        {
            Ok(folder.canonicalize()?.join(name))
        }
        _ => Err(io::Error::other("that is not the name of a file")),
    }
}

impl Write for Target {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Target::Stream { stream, is_one_of_several } => {
                unless_closed(stream.write(bytes), *is_one_of_several, bytes.len())
            }
            Target::File(file) => file.write(bytes),
        }
    }

    /// Settling flushes.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Target {
    fn seek(&mut self, position: io::SeekFrom) -> io::Result<u64> {
        match self {
            Target::Stream { .. } => Err(io::ErrorKind::NotSeekable.into()),
            Target::File(file) => file.seek(position),
        }
    }
}
