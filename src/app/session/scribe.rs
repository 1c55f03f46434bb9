//! Reads and writes the explorer's own files, and reports what goes wrong without getting in the way.
//!
//! A thread does the writing, so a slow disk never holds up a frame.

use std::collections::HashMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, JoinHandle};

use anyhow::anyhow;
use serde::de::DeserializeOwned;

use crate::files::{self, Text};

/// What a file should hold, or `None` to remove it.
type Contents = Option<Vec<u8>>;
type Write = (PathBuf, Contents);

/// Dropping it waits for the last of the writing.
pub struct Scribe {
    writer: Option<(Sender<Write>, JoinHandle<()>)>,
    failure: Sender<anyhow::Error>,
    failures: Mutex<Receiver<anyhow::Error>>,
}

impl Scribe {
    pub fn start() -> Self {
        let ((sender, writes), (failure, failures)) = (channel(), channel());
        let theirs = failure.clone();
        let writer = thread::spawn(move || write_all(&writes, &theirs));
        Self { writer: Some((sender, writer)), failure, failures: Mutex::new(failures) }
    }

    pub fn take_failure(&mut self) -> Option<anyhow::Error> {
        self.failures.get_mut().ok()?.try_recv().ok()
    }

    /// A file that is damaged is renamed, so that nothing is written over it.
    pub fn read<T: DeserializeOwned>(&self, file: &Path) -> Option<T> {
        let set_aside = |error| {
            let kept = file.with_extension("damaged");
            let fate =
                fs::rename(file, &kept).map_or("is ignored".into(), |()| format!("is kept as {}", kept.display()));
            let _ = self.failure.send(anyhow!("{} was damaged ({error}), and {fate}", file.display()));
        };
        serde_json::from_str(&Text::decode(&fs::read(file).ok()?).text).map_err(set_aside).ok()
    }

    pub fn write(&self, file: PathBuf, contents: Contents) {
        if let Some((sender, _)) = &self.writer {
            let _ = sender.send((file, contents));
        }
    }
}

impl Drop for Scribe {
    fn drop(&mut self) {
        if let Some((sender, writer)) = self.writer.take() {
            drop(sender);
            let _ = writer.join();
        }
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

/// What cannot be written is tried again with the next write, and at the end.
fn write_all(writes: &Receiver<Write>, failure: &Sender<anyhow::Error>) {
    let (mut waiting, mut was_failing) = (HashMap::new(), false);
    while let Ok(first) = writes.recv() {
        // Of a drag's many drafts, only the newest is written.
        waiting.extend([first].into_iter().chain(writes.try_iter()));
        let error = store_all(&mut waiting);
        if !std::mem::replace(&mut was_failing, error.is_some()) {
            error.into_iter().for_each(|error| _ = failure.send(error));
        }
    }
    store_all(&mut waiting);
}

/// Leaves in `waiting` what is not done. Nothing is removed until all that may replace it is written.
fn store_all(waiting: &mut HashMap<PathBuf, Contents>) -> Option<anyhow::Error> {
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
        [&old, &obstacle].into_iter().for_each(|file| fs::write(file, "").unwrap());
        let waiting = &mut HashMap::from([(old.clone(), None), (obstacle.join("new"), Some(b"edits".into()))]);
        assert!(store_all(waiting).is_some() && old.exists());

        fs::remove_file(&obstacle).unwrap();
        assert!(store_all(waiting).is_none() && !old.exists());
        assert_eq!(fs::read(obstacle.join("new")).unwrap(), b"edits");
    }
}
