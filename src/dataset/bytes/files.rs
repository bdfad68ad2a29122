//! The files that a path stands for: itself, the shards in a folder, or those that a pattern matches.

use std::io;
use std::path::{Path, PathBuf};

/// The deepest that folders may nest. Only a link that leads in a circle is likely to go deeper.
const MOST_LEVELS: usize = 16;

#[derive(Default)]
pub struct Listing {
    /// In name order.
    pub shards: Vec<PathBuf>,
    pub skipped: Vec<PathBuf>,
}

/// Whether a file or a folder is not a shard, but only lies beside them, as `_SUCCESS`, hidden files and a README do.
pub fn is_beside_shards(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let is_document = ["readme", "license", "licence"].contains(&name.split('.').next().unwrap_or_default());
    name.starts_with(['_', '.']) || is_document || name.ends_with(".md")
}

impl Listing {
    pub fn of(path: &Path) -> io::Result<Listing> {
        let mut listing = Listing::default();
        match (path.metadata(), path.to_str().filter(|text| text.contains(['*', '?', '[']))) {
            (Ok(kind), _) if kind.is_dir() => listing.add_folder(path, 0)?,
            (Ok(_), _) => listing.shards.push(path.to_owned()),
            (Err(error), None) => return Err(error),
            (Err(error), Some(pattern)) => {
                let Ok(matches) = glob::glob(pattern) else { return Err(error) };
                let matches = matches.collect::<Result<Vec<_>, _>>()?;
                if matches.is_empty() {
                    return Err(io::Error::new(io::ErrorKind::NotFound, "no file has this name, or matches it"));
                }
                // Names that start with `_` are usually skipped, but a pattern such as `_part-*` asks for them.
                let asks_for_underscores =
                    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"_"));
                matches.into_iter().try_for_each(|found| listing.add(found, asks_for_underscores, 0))?;
            }
        }
        Ok(listing)
    }

    fn add_folder(&mut self, folder: &Path, level: usize) -> io::Result<()> {
        if level > MOST_LEVELS {
            return Err(io::Error::other("its folders nest too deeply; perhaps a link leads in a circle"));
        }
        let mut paths = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        paths.into_iter().try_for_each(|path| self.add(path, false, level))
    }

    fn add(&mut self, path: PathBuf, is_wanted: bool, level: usize) -> io::Result<()> {
        if !is_wanted && is_beside_shards(&path.file_name().unwrap_or_default().to_string_lossy()) {
            self.skipped.push(path);
        } else if path.is_dir() {
            self.add_folder(&path, level + 1)?;
        } else {
            self.shards.push(path);
        }
        Ok(())
    }
}

/// The files that reading `path` would open.
#[doc(hidden)]
pub fn files_of(path: &Path) -> io::Result<Vec<PathBuf>> {
    Ok(Listing::of(path)?.shards)
}
