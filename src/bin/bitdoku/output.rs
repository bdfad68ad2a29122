//! The outputs of a run. None replaces a file until all are complete.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use bitdoku::Table;
use bitdoku::dataset::{Chunk, Encoder, Format, OutputName, Reader, ReportFormat, Writer};
use clap::Args;

use crate::console::shown;
use crate::sources::Sources;
use crate::staged::StagedFile;
use crate::target::Target;

#[derive(Args)]
pub struct OutputArg {
    /// Write to this file, whose name picks the format; it is replaced only once the run succeeds
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl OutputArg {
    pub fn path(&self) -> &Path {
        self.output.as_deref().unwrap_or(Path::new("-"))
    }

    pub fn is_stdout(&self) -> bool {
        self.path() == "-"
    }

    /// The format of a table here, if that is `given` or the name asks for one.
    pub fn table_format(&self, given: Option<Format>) -> Result<Option<Format>> {
        OutputName::of(self.path()).and_then(|name| name.table_format(given)).with_context(|| failure(self.path()))
    }

    /// The format of a report here: one that is `given`, one of those `offered` that the name asks for, or plain text.
    pub fn report_format(&self, given: Option<ReportFormat>, offered: &[ReportFormat]) -> Result<ReportFormat> {
        OutputName::of(self.path())
            .and_then(|name| name.report_format(given, offered))
            .with_context(|| failure(self.path()))
    }
}

fn failure(path: &Path) -> String {
    format!("cannot write to {}", if path == "-" { "standard output".to_owned() } else { shown(path) })
}

/// Dropping it without [`finish`](Output::finish) leaves an old file as it was.
pub struct Output {
    pub path: PathBuf,
    pub writer: Writer,
    file: Option<StagedFile>,
}

/// A place to write to, and what it will hold.
#[derive(Clone, Copy)]
pub enum Destination<'a> {
    /// Text about the inputs.
    Report(&'a Path, ReportFormat),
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
        let (Destination::Report(path, _) | Destination::Results(path) | Destination::KeptRows(path)) = destination;
        sources.refuse_loss(path, matches!(destination, Destination::KeptRows(_)))?;
        let open = || -> Result<Output> {
            let name = OutputName::of(path)?;
            if let Destination::Report(_, format) = destination {
                name.report_format(Some(format), &[format])?;
            }
            let Target { outlet, file } = Target::open(path, is_one_of_several)?;
            let writer = Writer::new(outlet, name).keep_notes(sources.is_replaced_by(path));
            Ok(Output { path: path.to_owned(), writer, file })
        };
        open().with_context(|| failure(path))
    }

    /// Whether it is a file, which no one reads until it is complete.
    pub fn is_file(&self) -> bool {
        self.file.is_some()
    }

    /// Prepares for tables that stand alone. Where the name asks for no format, they have the `usual` one.
    pub fn begin(
        &mut self,
        given: Option<Format>,
        usual: Format,
        columns: &Table,
        input: Option<&Reader>,
    ) -> Result<Encoder> {
        let format = self.writer.name().table_format(given);
        format
            .and_then(|format| self.writer.begin(format.unwrap_or(usual), columns, input))
            .with_context(|| failure(&self.path))
    }

    pub fn put(&mut self, chunk: Chunk) -> Result<()> {
        self.writer.write(chunk).with_context(|| failure(&self.path))
    }

    /// Writes the text of a report.
    pub fn write(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.writer.write_text(bytes.as_ref()).with_context(|| failure(&self.path))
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
        let mut files = Vec::new();
        for Output { path, writer, file } in outputs.into_iter().flatten() {
            writer.finish().with_context(|| failure(&path))?;
            files.extend(file);
        }
        StagedFile::commit_together(&files)
    }
}
