//! A pipe or a device, which can be waited for with a deadline.

use std::fs::File;
use std::io::{self, Read};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use crate::util::lock;

/// The time until which a read may wait, or `None` to wait for ever. It is shared, so that it can be set while the pipe
/// is wrapped in decoders.
pub type Deadline = Arc<Mutex<Option<Instant>>>;

/// Past its deadline, a read that would have to wait fails with `WouldBlock`, after which the decoders can go on.
pub struct Pipe {
    pub file: File,
    pub deadline: Deadline,
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let deadline = *lock(&self.deadline);
        match deadline {
            Some(deadline) if !is_ready_by(&self.file, deadline)? => Err(io::ErrorKind::WouldBlock.into()),
            _ => self.file.read(buffer),
        }
    }
}

#[cfg(unix)]
fn is_ready_by(file: &File, deadline: Instant) -> io::Result<bool> {
    use rustix::event::{PollFd, PollFlags, poll};

    let timeout = deadline.saturating_duration_since(Instant::now()).try_into().map_err(io::Error::other)?;
    Ok(poll(&mut [PollFd::new(file, PollFlags::IN)], Some(&timeout))? > 0)
}

#[cfg(not(unix))]
fn is_ready_by(_: &File, _: Instant) -> io::Result<bool> {
    Ok(true)
}
