//! Saying what a run is doing, when it has been long without a result.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use crate::console::{guesses_since_result, say};

/// How long a run may be silent. Each further message waits twice as long as the one before.
const PATIENCE: Duration = Duration::from_secs(10);

/// Its thread ends once every copy has been dropped.
#[derive(Clone)]
pub struct Watchdog(Arc<Mutex<Wait>>);

struct Wait {
    command: String,
    input: Option<String>,
    /// What has been done so far.
    done: String,
    /// When the last result came. It is absent while the run is idle, or shows its progress in another way.
    since: Option<Instant>,
    patience: Duration,
}

impl Watchdog {
    pub fn new(command: &str, is_quiet: bool) -> Watchdog {
        let since = Some(Instant::now());
        let wait = Wait { command: command.to_owned(), input: None, done: String::new(), since, patience: PATIENCE };
        let watchdog = Watchdog(Arc::new(Mutex::new(wait)));
        if !is_quiet {
            let wait = Arc::downgrade(&watchdog.0);
            // A run that cannot have another thread is only silent.
            std::thread::Builder::new().spawn(move || watch(&wait)).ok();
        }
        watchdog
    }

    fn wait(&self) -> MutexGuard<'_, Wait> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn set_input(&self, name: &str) {
        self.wait().input = Some(name.to_owned());
    }

    pub fn set_done(&self, done: String) {
        self.wait().done = done;
    }

    /// Starts to wait for a result.
    pub fn restart(&self) {
        let mut wait = self.wait();
        wait.since = Some(Instant::now());
        wait.patience = PATIENCE;
    }

    /// Waits anew, unless it is paused.
    pub fn note_result(&self) {
        let is_waiting = self.wait().since.is_some();
        if is_waiting {
            self.restart();
        }
    }

    pub fn pause(&self) {
        self.wait().since = None;
    }
}

fn watch(wait: &Weak<Mutex<Wait>>) {
    loop {
        std::thread::sleep(PATIENCE / 10);
        let Some(watchdog) = wait.upgrade().map(Watchdog) else { return };
        let message = watchdog.wait().overdue();
        if let Some(message) = message {
            say(message);
        }
    }
}

impl Wait {
    /// What to say, if it is time to.
    fn overdue(&mut self) -> Option<String> {
        let waited = self.since?.elapsed();
        if waited < self.patience {
            return None;
        }
        self.patience *= 2;
        let input = self.input.as_ref().map(|name| format!(" on {name}")).unwrap_or_default();
        let done = if self.done.is_empty() { String::new() } else { format!("; so far {}", self.done) };
        let seconds = waited.as_secs();
        Some(format!(
            "{} is still working{input}, {seconds} s without a result{done}{}",
            self.command,
            guesses_since_result()
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_wait_is_reported_ever_more_rarely() {
        let watchdog = Watchdog::new("rate", true);
        watchdog.set_input("hard.txt");
        watchdog.set_done("3 puzzles".to_owned());
        let after = |seconds| {
            let mut wait = watchdog.wait();
            wait.since = Instant::now().checked_sub(Duration::from_secs(seconds));
            wait.overdue()
        };
        assert_eq!(after(5), None);
        assert!(after(10).is_some_and(|message| message.starts_with("rate is still working on hard.txt")));
        assert_eq!(after(15), None);
        assert!(after(20).is_some_and(|message| message.ends_with("without a result; so far 3 puzzles")));
        watchdog.pause();
        assert_eq!(watchdog.wait().overdue(), None);
    }
}
