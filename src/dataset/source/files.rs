//! The files that a path or an archive stands for. A folder, a pattern and a zip share one rule for what to skip.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io;
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use super::archive::Member;
use super::input::Bytes;
use crate::answer::names::{Named, meaning};
use crate::dataset::error::ReadError;
use crate::util::{printable, sort_by};

/// Files in which tools describe a dataset. They could hold puzzles all the same, so they are skipped only if not.
const DESCRIPTIONS: [&str; 7] = [
    "dataset.json",
    "dataset_info.json",
    "dataset_infos.json",
    "dataset_dict.json",
    "dataset-metadata.json",
    "state.json",
    "identifiers.json",
];

/// Where a file's bytes are.
#[derive(Clone)]
pub enum Location {
    Disk(PathBuf),
    Archive(Member),
}

/// One file of an input.
#[derive(Clone)]
pub struct StoredFile {
    /// What messages call it.
    pub name: String,
    /// The names of its folders within the input, and then its own.
    pub parts: Vec<String>,
    pub location: Location,
}

/// One file of records, or several arrays that are their columns.
pub type Shard = Vec<StoredFile>;

#[derive(Default)]
pub struct FileList {
    /// In name order.
    pub shards: Vec<Shard>,
    pub skipped: Vec<String>,
}

impl StoredFile {
    pub fn bytes(&self) -> Result<Bytes, ReadError> {
        match &self.location {
            Location::Disk(path) => Bytes::of_file(File::open(path)?),
            Location::Archive(member) => member.bytes(),
        }
    }

    fn own_name(&self) -> &str {
        self.parts.last().map_or("", String::as_str)
    }

    /// The name of its column, if it is an array.
    pub fn array_name(&self) -> Option<&str> {
        self.own_name().strip_suffix(".npy")
    }

    pub fn may_be_description(&self) -> bool {
        DESCRIPTIONS.contains(&self.own_name())
    }

    /// The columns that lie in its path, as in Hive's `split=train/part-0.parquet`.
    pub fn columns_in_path(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().rev().skip(1).filter_map(|folder| Some(folder.split_once('=')?.0))
    }

    pub fn member(&self) -> Option<&Member> {
        if let Location::Archive(member) = &self.location { Some(member) } else { None }
    }

    pub fn stored_bytes(&self) -> u64 {
        match &self.location {
            Location::Disk(path) => path.metadata().map_or(0, |file| file.len()),
            Location::Archive(member) => member.packed_size,
        }
    }

    /// What the arrays of one shard have in common: their folder, any prefix such as `all__`, and their number.
    fn array_group(&self) -> Option<(&[String], &str, String)> {
        let name = self.array_name()?;
        let prefix = name.split_once("__").map_or("", |(prefix, _)| prefix);
        Some((self.parts.split_last()?.1, prefix, name.matches(char::is_numeric).collect()))
    }
}

/// Whether a file or a folder only lies beside the shards, as `_SUCCESS`, hidden files and a README do.
fn is_beside_shards(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let is_document =
        ["readme", "license", "licence"].contains(&name.split(['.', '-', '_']).next().unwrap_or_default());
    name.starts_with(['_', '.', '~'])
        || is_document
        || name.ends_with(".md")
        || ["desktop.ini", "thumbs.db"].contains(&&*name)
}

impl FileList {
    /// Lists a file, a folder, or whatever a pattern matches.
    pub fn of_path(path: &Path) -> Result<FileList, ReadError> {
        let is_wild = |part: &Component| part.as_os_str().to_string_lossy().contains(['*', '?', '[']);
        let (root, starts) = match path.metadata() {
            Ok(_) => (path.to_owned(), vec![path.to_owned()]),
            Err(error) if !path.components().any(|part| is_wild(&part)) => return Err(error.into()),
            Err(_) => (path.components().take_while(|part| !is_wild(part)).collect(), matches_of(path)?),
        };
        // Names that start with `_` are usually skipped, but a pattern such as `_part-*` asks for them.
        let asks_for_underscores =
            path != root && path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"_"));
        let mut files = Vec::new();
        let mut seen = HashSet::new();
        for start in starts {
            let mut walk = WalkDir::new(start).follow_links(true).sort_by_file_name().into_iter();
            while let Some(entry) = walk.next() {
                let entry = entry.map_err(io::Error::from)?;
                let within = entry.path().strip_prefix(&root).unwrap_or(entry.path());
                let mut parts: Vec<String> = within.iter().map(|part| part.to_string_lossy().into_owned()).collect();
                if asks_for_underscores && let Some(name) = parts.last_mut() {
                    *name = name.trim_start_matches('_').to_owned();
                }
                if entry.file_type().is_dir() {
                    if !parts.iter().any(|part| is_beside_shards(part)) {
                        continue;
                    }
                    walk.skip_current_dir();
                }
                if seen.insert(entry.path().canonicalize().unwrap_or_else(|_| entry.path().to_owned())) {
                    let name = printable(&entry.path().to_string_lossy());
                    files.push(StoredFile { name, parts, location: Location::Disk(entry.into_path()) });
                }
            }
        }
        FileList::of_files(files)
    }

    /// Sorts files into shards and those that are skipped.
    pub fn of_files(mut files: Vec<StoredFile>) -> Result<FileList, ReadError> {
        if files.iter().flat_map(|file| &file.parts).any(|part| part == "_delta_log") {
            return Err(ReadError::new(
                "this is a Delta table, whose folder also keeps the rows that were removed; export it as plain Parquet",
            ));
        }
        sort_by(&mut files, |left, right| left.parts.cmp(&right.parts));
        let (skipped, files): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|file| file.parts.iter().any(|part| is_beside_shards(part)));

        // Arrays are columns if one of their group is named as the labels or the predictions.
        let is_answer = |file: &&StoredFile| {
            matches!(file.array_name().and_then(meaning), Some((Named::Label | Named::Prediction, _)))
        };
        let mut groups: BTreeMap<_, Option<usize>> =
            files.iter().filter(is_answer).filter_map(|file| Some((file.array_group()?, None))).collect();
        let mut shards: Vec<Shard> = Vec::new();
        for file in &files {
            let group = file.array_group().and_then(|group| groups.get_mut(&group));
            match group.map(|index| *index.get_or_insert(shards.len())) {
                Some(index) if index < shards.len() => shards[index].push(file.clone()),
                _ => shards.push(vec![file.clone()]),
            }
        }
        Ok(FileList { shards, skipped: skipped.into_iter().map(|file| file.name).collect() })
    }
}

fn matches_of(pattern: &Path) -> io::Result<Vec<PathBuf>> {
    // A last `**` matches only folders.
    let pattern = if pattern.ends_with("**") { pattern.join("*") } else { pattern.to_owned() };
    let matches = glob::glob(&pattern.to_string_lossy()).into_iter().flatten().collect::<Result<Vec<_>, _>>()?;
    if matches.is_empty() {
        return Err(io::Error::new(io::ErrorKind::NotFound, "no file has this name, or matches it"));
    }
    Ok(matches)
}

/// The files that reading `path` would open.
///
/// # Errors
/// If there is no such file, or a folder cannot be read.
pub fn files_of(path: &Path) -> Result<Vec<PathBuf>, ReadError> {
    let on_disk = |file: StoredFile| if let Location::Disk(path) = file.location { Some(path) } else { None };
    Ok(FileList::of_path(path)?.shards.into_iter().flatten().filter_map(on_disk).collect())
}
