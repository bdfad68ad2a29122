//! Files that are being written, and that take their names only once all are complete.
//!
//! On Linux such a file usually has no name at all. Elsewhere it is a hidden file, which must not outlive the run.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, Once};

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;
use bitdoku::util::lock;

use crate::console::shown;

/// Every file that is staged, by the name that it is to have. Dropping one deletes it.
static STAGED: Mutex<BTreeMap<PathBuf, AtomicWriteFile>> = Mutex::new(BTreeMap::new());

/// One such file. Dropping it leaves any old file of its name as it was.
pub struct StagedFile {
    path: PathBuf,
    pub file: File,
}

impl StagedFile {
    /// `path` must be the file's one true name, without links.
    pub fn open(path: PathBuf) -> io::Result<StagedFile> {
        static HANDLER: Once = Once::new();
        // This is refused only if Ctrl-C is being ignored, and then it needs no handler.
        HANDLER.call_once(|| drop(ctrlc::try_set_handler(discard_all_and_stop)));
        let mut staged = lock(&STAGED);
        if staged.contains_key(&path) {
            return Err(io::Error::other("it is named for two outputs"));
        }
        let atomic = AtomicWriteFile::open(&path)?;
        let file = atomic.as_file().try_clone()?;
        staged.insert(path.clone(), atomic);
        Ok(StagedFile { path, file })
    }

    /// Gives each file its name, once all have reached the disk. Ctrl-C cannot come between two of them.
    pub fn commit_together(files: &[StagedFile]) -> Result<()> {
        let failure = |file: &StagedFile| format!("cannot write to {}", shown(&file.path));
        for file in files {
            file.file.sync_all().with_context(|| failure(file))?;
        }
        let mut staged = lock(&STAGED);
        for file in files {
            if let Some(atomic) = staged.remove(&file.path) {
                atomic.commit().with_context(|| failure(file))?;
            }
        }
        Ok(())
    }
}

impl Drop for StagedFile {
    fn drop(&mut self) {
        lock(&STAGED).remove(&self.path);
    }
}

/// Ends the process by the signal itself, so that a script which runs it stops too.
fn discard_all_and_stop() {
    let mut staged = lock(&STAGED);
    staged.clear();
    signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGINT).ok();
}
