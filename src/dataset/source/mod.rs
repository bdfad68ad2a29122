//! From a path to text: the files that it stands for, and their bytes, unpacked and in UTF-8.

mod archive;
mod files;
mod gzip;
mod input;
mod pipe;
mod stored;

pub(super) use archive::{is_archive, members_of};
pub use files::files_of;
pub(super) use files::{FileList, Location, Shard, StoredFile};
pub(super) use input::{Bytes, Input};
pub(super) use stored::Stored;
