//! Write-behind storage for the explorer's own files, so that a slow disk never holds up a frame.

use std::collections::HashMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::anyhow;

use crate::app::background::{Pool, Task};
use crate::files;

/// What each file should hold, or `None` if it should be removed.
type Writes = HashMap<PathBuf, Option<Vec<u8>>>;

/// Dropping it waits until everything is written.
#[derive(Default)]
pub struct BackgroundWriter {
    shared: Arc<Shared>,
    /// Each returns an error that has not been reported yet, if it met one.
    flushes: Vec<Task<Option<anyhow::Error>>>,
}

#[derive(Default)]
struct Shared {
    /// Never locked while the disk is in use. A newer write replaces an older one, so a drag writes few drafts.
    queued: Mutex<Writes>,
    /// Writes that failed, and are tried again by the next flush. Its lock lets only one flush run at a time.
    unwritten: Mutex<Writes>,
}

impl BackgroundWriter {
    /// `None` removes the file.
    pub fn write(&mut self, file: PathBuf, contents: Option<Vec<u8>>) {
        self.shared.queued.lock().unwrap_or_else(PoisonError::into_inner).insert(file, contents);
        let shared = Arc::clone(&self.shared);
        self.flushes.push(Task::spawn(Pool::Io, move || shared.flush()));
    }

    pub fn take_failures(&mut self) -> Vec<anyhow::Error> {
        let mut failures = Vec::new();
        for flush in &mut self.flushes {
            match flush.poll() {
                Some(Ok(failure)) => failures.extend(failure),
                Some(Err(bug)) => failures.push(bug.into()),
                None => {}
            }
        }
        self.flushes.retain(Task::is_running);
        failures
    }
}

impl Drop for BackgroundWriter {
    fn drop(&mut self) {
        for flush in self.flushes.drain(..) {
            flush.wait();
        }
        self.shared.flush();
    }
}

impl Shared {
    /// Of a run of failures, only the first is returned.
    fn flush(&self) -> Option<anyhow::Error> {
        let mut unwritten = self.unwritten.lock().unwrap_or_else(PoisonError::into_inner);
        let was_failing = !unwritten.is_empty();
        unwritten.extend(self.queued.lock().unwrap_or_else(PoisonError::into_inner).drain());
        store_all(&mut unwritten).filter(|_| !was_failing)
    }
}

/// Writes or removes `file` at once.
pub fn store(file: &Path, contents: Option<&[u8]>) -> io::Result<()> {
    match contents {
        Some(contents) => files::replace_private(file, contents),
        None if file.exists() => fs::remove_file(file),
        None => Ok(()),
    }
}

/// Leaves the writes that failed in `waiting`. Files are removed last, and only if every write succeeded, because a
/// new draft may be the replacement for an old one.
fn store_all(waiting: &mut Writes) -> Option<anyhow::Error> {
    let mut failure = None;
    for is_removal in [false, true] {
        waiting.retain(|file, contents| {
            if contents.is_none() != is_removal {
                return true;
            }
            let Err(error) = store(file, contents.as_deref()) else { return false };
            let advice = "Bookmarks and unsaved edits may not outlast this run";
            failure = Some(anyhow!("cannot write {}: {error}. {advice}", file.display()));
            true
        });
        if failure.is_some() {
            break;
        }
    }
    failure
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_old_draft_is_not_removed_while_its_successor_cannot_be_written() {
        let folder = tempfile::tempdir().unwrap();
        let [old, obstacle] = ["old", "obstacle"].map(|name| folder.path().join(name));
        fs::write(&old, "").unwrap();
        fs::write(&obstacle, "").unwrap();
        let waiting = &mut HashMap::from([(old.clone(), None), (obstacle.join("new"), Some(b"edits".into()))]);
        assert!(store_all(waiting).is_some() && old.exists());

        fs::remove_file(&obstacle).unwrap();
        assert!(store_all(waiting).is_none() && !old.exists());
        assert_eq!(fs::read(obstacle.join("new")).unwrap(), b"edits");
    }
}
