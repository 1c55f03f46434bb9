//! What the explorer keeps between runs: recent worlds, bookmarks, and edits that were not saved.
//!
//! Each run has a draft file of its own, so several can be open at once. A thread does the writing,
//! so a slow disk never holds up a frame.

use std::collections::HashMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::SystemTime;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::files;
use crate::horizon::Pose;
use crate::recipe::Document;

const LISTS_FILE: &str = "state.json";
const DRAFTS_FOLDER: &str = "drafts";
const MOST_RECENT: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    pub name: String,
    pub pose: Pose,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Lists {
    recent: Vec<PathBuf>,
    bookmarks: Vec<Bookmark>,
}

/// Edits that were not saved.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub name: String,
    path: Option<PathBuf>,
    /// The text that was edited.
    pub base: String,
    /// The last text that had no faults.
    pub edited: String,
    /// The text after that, if it is faulty.
    #[serde(default)]
    pub unfinished: Option<String>,
    pub pose: Pose,
    #[serde(skip)]
    file: PathBuf,
}

impl Draft {
    /// Its file as that is now, or else what was edited.
    pub fn newest(&self) -> Document {
        let file = self.path.as_ref().and_then(|path| Document::open(path).ok());
        file.unwrap_or_else(|| Document::new(&self.name, &self.base))
    }
}

/// A file and what it should hold, or `None` to remove it.
type Write = (PathBuf, Option<Vec<u8>>);

pub struct Memory {
    folder: PathBuf,
    lists: Lists,
    draft: Option<Draft>,
    /// Newest first.
    offers: Vec<Draft>,
    writer: Option<(Sender<Write>, JoinHandle<()>)>,
    failures: Mutex<Receiver<anyhow::Error>>,
}

impl Memory {
    /// The platform's folder for such things.
    pub fn usual_folder() -> PathBuf {
        dirs::state_dir().or_else(dirs::data_local_dir).unwrap_or_else(std::env::temp_dir).join("farlands")
    }

    pub fn open(folder: PathBuf) -> Self {
        let (failure, failures) = channel();
        let lists = read(&folder.join(LISTS_FILE), &failure).unwrap_or_default();
        let mut files: Vec<_> = fs::read_dir(folder.join(DRAFTS_FOLDER))
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .collect();
        files.retain(|file| file.extension().is_some_and(|extension| extension == "json"));
        files.sort_by(|a, b| b.cmp(a));
        let offers =
            files.into_iter().filter_map(|file| read(&file, &failure).map(|draft| Draft { file, ..draft })).collect();
        let (sender, writes) = channel();
        let writer = thread::spawn(move || write_all(&writes, &failure));
        Self { folder, lists, draft: None, offers, writer: Some((sender, writer)), failures: Mutex::new(failures) }
    }

    /// Something that could not be read or written.
    pub fn take_failure(&mut self) -> Option<anyhow::Error> {
        self.failures.get_mut().ok()?.try_recv().ok()
    }

    pub fn recent(&self) -> &[PathBuf] {
        &self.lists.recent
    }

    pub fn add_recent(&mut self, path: &Path) {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        self.change_lists(|lists| {
            lists.recent.retain(|other| *other != path && other.to_str().is_some());
            lists.recent.splice(..0, path.to_str().map(PathBuf::from));
            lists.recent.truncate(MOST_RECENT);
        });
    }

    pub fn bookmarks(&self) -> &[Bookmark] {
        &self.lists.bookmarks
    }

    pub fn add_bookmark(&mut self, bookmark: Bookmark) {
        self.change_lists(|lists| lists.bookmarks.push(bookmark));
    }

    pub fn remove_bookmark(&mut self, bookmark: &Bookmark) {
        self.change_lists(|lists| lists.bookmarks.retain(|other| other != bookmark));
    }

    /// These changes are rare, and start from the file so as to keep those of another window.
    fn change_lists(&mut self, change: impl FnOnce(&mut Lists)) {
        let (file, (failure, _)) = (self.folder.join(LISTS_FILE), channel());
        if let Some(lists) = read(&file, &failure) {
            self.lists = lists;
        }
        change(&mut self.lists);
        let contents = serde_json::to_vec_pretty(&self.lists).ok();
        if store(&file, contents.as_deref()).is_err() {
            // The writer tries again, and reports why it cannot.
            self.send(file, contents);
        }
    }

    /// The drafts of earlier runs, and of worlds that were left in this one.
    pub fn offers(&self) -> &[Draft] {
        &self.offers
    }

    pub fn discard(&mut self, draft: &Draft) {
        self.offers.retain(|offer| offer != draft);
        self.send(draft.file.clone(), None);
    }

    /// Stores a document, its last good form and its latest as this run's draft. `None` removes the draft.
    pub fn keep_draft(&mut self, unsaved: Option<[&Document; 3]>, pose: Pose) {
        let kept = self.draft.as_ref().map(|draft| draft.unfinished.as_ref().unwrap_or(&draft.edited).as_str());
        if unsaved.map(|[.., latest]| latest.text()) == kept {
            return;
        }
        let file = self.draft.take().map_or_else(|| self.new_draft_file(), |draft| draft.file);
        self.draft = unsaved.map(|[base, edited, latest]| Draft {
            name: edited.name().into(),
            path: edited.path().and_then(|path| std::path::absolute(path).ok()).filter(|path| path.to_str().is_some()),
            base: base.text().into(),
            edited: edited.text().into(),
            unfinished: (latest.text() != edited.text()).then(|| latest.text().into()),
            pose,
            file: file.clone(),
        });
        self.send(file, self.draft.as_ref().and_then(|draft| serde_json::to_vec_pretty(draft).ok()));
    }

    /// Leaves this run's draft on offer, so that the next edits get a new one.
    pub fn set_draft_aside(&mut self) {
        self.offers.splice(..0, self.draft.take());
    }

    fn new_draft_file(&self) -> PathBuf {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        self.folder.join(DRAFTS_FOLDER).join(format!("{now:020}-{}.json", std::process::id()))
    }

    fn send(&self, file: PathBuf, contents: Option<Vec<u8>>) {
        self.writer.iter().for_each(|(sender, _)| _ = sender.send((file.clone(), contents.clone())));
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if let Some((sender, writer)) = self.writer.take() {
            drop(sender);
            let _ = writer.join();
        }
    }
}

/// A file that is damaged is renamed, so that nothing is written over it.
fn read<T: DeserializeOwned>(file: &Path, failure: &Sender<anyhow::Error>) -> Option<T> {
    let set_aside = |error| {
        let kept = file.with_extension("damaged");
        let _ = fs::rename(file, &kept);
        let _ = failure.send(anyhow::anyhow!(
            "{} was damaged ({error}), and is kept as {}",
            file.display(),
            kept.display()
        ));
    };
    serde_json::from_slice(&fs::read(file).ok()?).map_err(set_aside).ok()
}

fn store(file: &Path, contents: Option<&[u8]>) -> io::Result<()> {
    match contents {
        Some(contents) => {
            file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| files::replace(file, contents))
        }
        None if file.exists() => fs::remove_file(file),
        None => Ok(()),
    }
}

fn write_all(writes: &Receiver<Write>, failure: &Sender<anyhow::Error>) {
    let mut has_failed = false;
    while let Ok(first) = writes.recv() {
        // Of a drag's many drafts, only the newest is written. Removals come last, after what replaces them.
        let mut newest = Vec::from_iter(HashMap::<_, _>::from_iter([first].into_iter().chain(writes.try_iter())));
        newest.sort_by_key(|(_, contents)| contents.is_none());
        for (file, contents) in newest {
            if let Err(error) = store(&file, contents.as_deref())
                && !std::mem::replace(&mut has_failed, true)
            {
                let advice = "Bookmarks and unsaved edits will not outlast this run";
                let _ = failure.send(anyhow::anyhow!("cannot write {}: {error}. {advice}", file.display()));
            }
        }
    }
}
