//! Where an output goes: standard output, a device or pipe, or a file that is replaced only once it is complete.

use std::fs::OpenOptions;
use std::io::{self, Seek, Write};
use std::iter::successors;
use std::path::{Path, PathBuf};

use bitdoku::dataset::Outlet;

use crate::identity::Identity;
use crate::staged::StagedFile;

pub struct Target {
    pub outlet: Box<dyn Outlet>,
    /// The new file that `outlet` writes to, unless that is a stream.
    pub file: Option<StagedFile>,
}

struct OpenStream {
    stream: Box<dyn Write + Send>,
    /// Whether the run goes on for its other outputs when this one's reader has left.
    is_one_of_several: bool,
}

impl Target {
    pub fn open(path: &Path, is_one_of_several: bool) -> io::Result<Target> {
        if let Some(stream) = open_stream(path)? {
            return Ok(Target { outlet: Box::new(OpenStream { stream, is_one_of_several }), file: None });
        }
        let is_denied = OpenOptions::new()
            .write(true)
            .open(path)
            .is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied);
        if is_denied && path.exists() || path.metadata().is_ok_and(|file| file.permissions().readonly()) {
            return Err(io::Error::other("it is write-protected (read-only)"));
        }
        let staged = StagedFile::open(resolve(path)?)?;
        Ok(Target { outlet: Box::new(staged.file.try_clone()?), file: Some(staged) })
    }
}

/// Opens a path that is written directly, since it is a descriptor, a device or a pipe.
fn open_stream(path: &Path) -> io::Result<Option<Box<dyn Write + Send>>> {
    if path == "-" {
        return Ok(Some(Box::new(io::stdout())));
    }
    let is_descriptor =
        |link: PathBuf| ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|name| link.starts_with(name));
    if !links(path)?.any(is_descriptor) && (path.is_file() || !path.exists()) {
        return Ok(None);
    }
    // Opened anew, a descriptor would have an offset of its own, and write over what its owner writes.
    Ok(Some(match Identity::of_file(path) {
        file @ Some(_) if file == Identity::of_stdout() => Box::new(io::stdout()),
        file @ Some(_) if file == Identity::of_stderr() => Box::new(io::stderr()),
        _ => Box::new(OpenOptions::new().append(true).open(path)?),
    }))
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

impl OpenStream {
    fn unless_closed<T>(&self, result: io::Result<T>, instead: T) -> io::Result<T> {
        match result {
            Err(error) if self.is_one_of_several && error.kind() == io::ErrorKind::BrokenPipe => Ok(instead),
            result => result,
        }
    }
}

impl Write for OpenStream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.stream.write(bytes);
        self.unless_closed(written, bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let flushed = self.stream.flush();
        self.unless_closed(flushed, ())
    }
}

impl Seek for OpenStream {
    fn seek(&mut self, _: io::SeekFrom) -> io::Result<u64> {
        Err(io::ErrorKind::NotSeekable.into())
    }
}
