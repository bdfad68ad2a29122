use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use bitdoku::audit::{Part, PartSize, Split, Splitter, survey};
use bitdoku::dataset::{Batch, InputFormat, Keep, OutputName, ReadOptions, Reader, Setting};
use bitdoku::logic::Rater;
use clap::Args;
use tempfile::NamedTempFile;

use super::Finish;
use crate::args::SeedArg;
use crate::console::{Account, Console, shown, watched_solver};
use crate::input::{self, ReadArgs};
use crate::output::{Destination, Output};
use crate::{keep, render};

/// Split a dataset into train, validation and test sets that share no puzzle or solution
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku split all.parquet --test 10000 --validation 5% --stratify rating -o data")]
pub struct SplitCommand {
    /// The dataset: a file, a folder or a zip; - is standard input
    file: PathBuf,
    /// The rows of the test set, or a share such as 5%
    #[arg(long, value_name = "N")]
    test: PartSize,
    /// The same for a validation set
    #[arg(long, value_name = "N", default_value = "0", hide_default_value = true)]
    validation: PartSize,
    /// Give each part the same mix of this column; rating and clues are measured if there is no such column
    #[arg(long, value_name = "rating|clues|COLUMN")]
    stratify: Option<String>,
    #[command(flatten)]
    seed: SeedArg,
    /// Write the parts here, in the input's format; they replace those of an earlier split
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    #[command(flatten)]
    read: ReadArgs,
}

impl SplitCommand {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let copy = self.copy_of_pipe().with_context(|| shown(&self.file))?;
        let source = copy.as_ref().map_or(&*self.file, NamedTempFile::path);
        let mut options = self.read.options_for(&Splitter::NEEDS);
        options.waits = true;
        let mut first_options = options.clone();
        input::ask_for_groups(self.stratify.as_deref(), &mut first_options);
        let reader = self
            .open(source, &first_options)
            .map_err(|error| anyhow!(input::with_flags(&error, &[(Setting::GroupColumn, "--stratify")])))?;
        console.follow(&reader);
        options.keep = Keep::Chosen;
        let rereader = self.open(source, &options)?;
        let ending = OutputName::ending_like(&reader);
        let paths = Part::ALL.map(|part| self.output.join(format!("{part}.{ending}")));
        self.refuse_other_parts(&paths)?;
        let promise = Splitter::promise(reader.size());
        let split = self.decide(reader, source, console)?;
        console.track(input::size(source), false);
        self.write(rereader, &split, &paths, console)?;
        for part in Part::ALL {
            console.total.count(part.into(), split.mix.iter().map(|(_, rows)| rows[part as usize]).sum());
        }
        console.total.count("left out", console.total.failures);
        console.settle();
        if let Some(name) = &self.stratify {
            console.remark(render::split::mix(name, &split.mix).trim_end());
        }
        console.remark(promise);
        Ok(console.conclude())
    }

    /// The input is read twice, so a pipe is first copied to a file.
    fn copy_of_pipe(&self) -> io::Result<Option<NamedTempFile>> {
        let mut pipe: Box<dyn io::Read> = match self.file.metadata() {
            _ if self.file == Path::new("-") => Box::new(io::stdin()),
            Ok(kind) if !kind.is_file() && !kind.is_dir() => Box::new(std::fs::File::open(&self.file)?),
            _ => return Ok(None),
        };
        let mut copy = NamedTempFile::new()?;
        io::copy(&mut pipe, &mut copy)?;
        Ok(Some(copy))
    }

    fn open(&self, source: &Path, options: &ReadOptions) -> Result<Reader> {
        let is_pipe = |path: &PathBuf| path.metadata().is_ok_and(|kind| !kind.is_file() && !kind.is_dir());
        ensure!(!options.label_file.as_ref().is_some_and(is_pipe), "split reads --labels twice, so it must be a file");
        if source == self.file {
            return Ok(Reader::open(source, options)?);
        }
        let name = if self.file == Path::new("-") { "stdin".to_owned() } else { shown(&self.file) };
        Ok(Reader::new(&name, std::fs::File::open(source)?, options)?)
    }

    /// Refuses a folder that has the input, or other files that would be taken for parts of this split.
    fn refuse_other_parts(&self, paths: &[PathBuf]) -> Result<()> {
        for path in paths {
            self.read.sources(vec![&self.file]).refuse_loss(path, false)?;
        }
        ensure!(
            self.output.is_dir() || !self.output.exists(),
            "cannot write to {}: it is no folder",
            shown(&self.output)
        );
        // The Hugging Face hub keeps parts in a folder `data`.
        let entries = [self.output.clone(), self.output.join("data")].map(|folder| folder.read_dir());
        for entry in entries.into_iter().flatten().flatten() {
            let path = entry?.path();
            ensure!(
                !passes_for_part(&path) || paths.contains(&path),
                "{} would stay beside the new parts, and be taken for one; remove it, or name another folder",
                shown(&path)
            );
        }
        Ok(())
    }

    /// The first pass, which gives each record its part.
    fn decide(&self, reader: Reader, source: &Path, console: &mut Console) -> Result<Split> {
        let measure = input::measure_for(self.stratify.as_deref(), &reader)?;
        let name = reader.name().to_owned();
        let mut splitter = Splitter::default();
        console.track(input::size(source), false);
        let work = |mut batch: Batch| {
            if let Some(measure) = measure {
                batch.groups = measure.of(&batch.records.puzzles, Rater::new());
            }
            (survey(&watched_solver(), &batch.records), batch)
        };
        reader.process(work, |(survey, batch)| {
            let tally = splitter.add(survey, &batch.groups).with_context(|| name.clone())?;
            console.absorb(Account::new(&batch, tally));
            anyhow::Ok(())
        })?;
        console.settle();
        splitter.split(self.test, self.validation, self.seed.seed).context(name)
    }

    /// The second pass, which writes each record to its part.
    fn write(&self, reader: Reader, split: &Split, paths: &[PathBuf; 3], console: &mut Console) -> Result<()> {
        std::fs::create_dir_all(&self.output).with_context(|| format!("cannot write to {}", shown(&self.output)))?;
        let sources = self.read.sources(vec![&self.file]);
        let mut outputs = Vec::new();
        let mut encoders = Vec::new();
        for part in Part::ALL.into_iter().filter(|&part| split.parts.contains(&Some(part))) {
            let mut output = Output::open(Destination::Results(&paths[part as usize]), &sources)?;
            let is_chosen: Vec<bool> = split.parts.iter().map(|&own| own == Some(part)).collect();
            if !output.writer.copy_arrays(&reader, &is_chosen)? {
                encoders.push((
                    part,
                    output.writer.begin_records(None, &reader, true).with_context(|| reader.name().to_owned())?,
                ));
            }
            outputs.push(output);
        }
        if let Some((_, encoder)) = encoders.first() {
            if !encoder.keeps_rows() && ![InputFormat::Npy, InputFormat::Lines].contains(&reader.plan().format) {
                keep::note_loss(&reader, console);
            }
            let changed = format!("{} changed while it was being split", reader.name());
            let mut parts = &split.parts[..];
            let number = |batch: Result<Batch, _>| {
                let batch = batch?;
                Ok((parts.split_off(..batch.len()).with_context(|| changed.clone())?, batch))
            };
            let encode = |numbered: Result<(&[Option<Part>], Batch)>| {
                let (parts, batch) = numbered?;
                let rows =
                    |part: Part| (0..batch.len() as u32).filter(|&row| parts[row as usize] == Some(part)).collect();
                let chunks = encoders.iter().map(|(part, encoder)| encoder.encode_records(&batch, rows(*part)));
                anyhow::Ok((chunks.collect::<io::Result<Vec<_>>>()?, batch.progress()))
            };
            bitdoku::pipeline(reader.map(number), encode, |encoded| {
                let (chunks, progress) = encoded?;
                console.advance(progress, 0);
                outputs.iter_mut().zip(chunks).try_for_each(|(output, chunk)| output.put(chunk))
            })?;
            ensure!(parts.is_empty(), changed);
        }
        let has_validation = outputs.len() == Part::ALL.len();
        Output::finish_together(outputs.into_iter().map(Some))?;
        let stale = &paths[Part::Validation as usize];
        if !has_validation && stale.exists() {
            std::fs::remove_file(stale)
                .with_context(|| format!("cannot remove {}, which is of an earlier split", shown(stale)))?;
            console.note(format_args!("{} is removed, since it is no part of this split", shown(stale)));
        }
        Ok(())
    }
}

/// Whether a file or a folder is named as a part, as `val.csv` and `train-00000-of-00002.parquet` are. Hugging Face's
/// `load_dataset` would read it together with the part of that name.
fn passes_for_part(path: &Path) -> bool {
    const PARTS: [&str; 10] =
        ["train", "training", "validation", "valid", "val", "dev", "test", "testing", "eval", "evaluation"];
    const TABLES: [&str; 7] = ["csv", "tsv", "txt", "json", "jsonl", "parquet", "arrow"];
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let words = Vec::from_iter(name.split(|mark: char| !mark.is_alphabetic()));
    let is_array = matches!(words[..], [_, "npy" | "npz"]);
    let is_data = path.is_dir() || is_array || words.iter().skip(1).any(|word| TABLES.contains(word));
    is_data && !name.starts_with('.') && words.iter().any(|word| PARTS.contains(word))
}
