//! Telling whether two names, or a name and a standard stream, are one regular file.

use std::path::Path;

use same_file::Handle;

#[derive(PartialEq)]
pub struct Identity(Handle);

impl Identity {
    pub fn of_file(path: &Path) -> Option<Identity> {
        // Opening anything else, such as a named pipe, may block.
        path.is_file().then(|| Handle::from_path(path).ok().map(Identity))?
    }

    pub fn of_input(path: &Path) -> Option<Identity> {
        if path == "-" { Handle::stdin().ok().map(Identity) } else { Identity::of_file(path) }
    }

    pub fn of_stdout() -> Option<Identity> {
        Handle::stdout().ok().map(Identity)
    }

    pub fn of_stderr() -> Option<Identity> {
        Handle::stderr().ok().map(Identity)
    }
}
