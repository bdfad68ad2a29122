//! Where results go: standard output, a device or pipe, or a file that is replaced only once it is complete.

use std::collections::BTreeSet;
use std::fs::OpenOptions;
use std::io::{self, Write};
use std::iter::successors;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;
use clap::Args;
use flate2::write::GzEncoder;

#[derive(Args)]
pub struct OutputArg {
    /// Write to this file, compressed if it ends in .gz or .zst; it is replaced only once the run succeeds
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl OutputArg {
    pub fn open(&self) -> Result<Output> {
        Output::open(self.output.as_deref().unwrap_or(Path::new("-")))
    }

    pub fn is_stdout(&self) -> bool {
        self.output.as_ref().is_none_or(|path| path == "-")
    }
}

/// Dropping it without [`finish`](Output::finish) leaves an old file as it was.
pub struct Output {
    name: String,
    encoder: Encoder,
}

enum Encoder {
    Plain(Target),
    Gzip(GzEncoder<Target>),
    Zstd(zstd::Encoder<'static, Target>),
}

enum Target {
    Stream(Box<dyn Write + Send>),
    File(AtomicWriteFile),
}

impl Output {
    pub fn open(path: &Path) -> Result<Output> {
        let name = if path == "-" { "standard output".to_owned() } else { path.display().to_string() };
        let encoder = Target::open(path).and_then(|target| match path.extension().and_then(|ending| ending.to_str()) {
            Some("gz") => Ok(Encoder::Gzip(GzEncoder::new(target, flate2::Compression::new(2)))),
            Some("zst") => zstd::Encoder::new(target, 1).map(Encoder::Zstd),
            _ => Ok(Encoder::Plain(target)),
        });
        Ok(Output { encoder: encoder.with_context(|| format!("cannot write to {name}"))?, name })
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        let writer: &mut dyn Write = match &mut self.encoder {
            Encoder::Plain(target) => target,
            Encoder::Gzip(encoder) => encoder,
            Encoder::Zstd(encoder) => encoder,
        };
        writer.write_all(bytes.as_ref()).with_context(|| format!("cannot write to {}", self.name))
    }

    /// Writes the last of the output.
    pub fn finish_with(mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.write(bytes)?;
        self.finish()
    }

    pub fn finish(self) -> Result<()> {
        let target = match self.encoder {
            Encoder::Plain(target) => Ok(target),
            Encoder::Gzip(encoder) => encoder.finish(),
            Encoder::Zstd(encoder) => encoder.finish(),
        };
        target.and_then(Target::commit).with_context(|| format!("cannot write to {}", self.name))
    }
}

impl Target {
    fn open(path: &Path) -> io::Result<Target> {
        let is_descriptor =
            ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|name| path.starts_with(name));
        if path == "-" {
            Ok(Target::Stream(Box::new(io::stdout())))
        } else if is_descriptor || path.metadata().is_ok_and(|existing| !existing.is_file()) {
            Ok(Target::Stream(Box::new(OpenOptions::new().append(true).open(path)?)))
        } else {
            static CLAIMED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
            let path = resolve(path)?;
            if !CLAIMED.lock().is_ok_and(|mut claimed| claimed.insert(path.clone())) {
                return Err(io::Error::other("it is named for two outputs"));
            }
            AtomicWriteFile::open(path).map(Target::File)
        }
    }

    fn commit(self) -> io::Result<()> {
        match self {
            Target::Stream(mut stream) => stream.flush(),
            Target::File(file) => file.commit(),
        }
    }
}

/// The one true name of a file that may not exist yet. A symbolic link stands for what it points to.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.with_file_name(link.read_link().ok()?));
    let end = successors(Some(std::path::absolute(path)?), follow).take(MOST_LINKS).last().unwrap_or_default();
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
            Target::Stream(stream) => stream.write(bytes),
            Target::File(file) => file.write(bytes),
        }
    }

    /// Committing flushes.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
