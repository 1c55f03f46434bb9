//! What the explorer keeps between runs: recent worlds, bookmarks, the layout, and edits that were not saved.
//!
//! A draft is `drafts/TIME-RUN.json`. While a run lasts it holds a lock on `drafts/RUN.lock`, and no other run offers
//! its drafts.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::anyhow;
use bevy::prelude::Resource;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::workbench::Workbench;
use super::writer::{BackgroundWriter, store};
use crate::files::{self, LockFile, Text};
use crate::lod::Pose;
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
    /// The draft's file as it is on disk now or, if there is none, the text that was edited.
    pub fn current_document(&self) -> Document {
        let file = self.path.as_ref().and_then(|path| Document::open(path).ok());
        file.unwrap_or_else(|| Document::new(&self.name, &self.base))
    }
}

#[derive(Resource)]
pub struct PersistentState {
    folder: PathBuf,
    lists: Lists,
    /// Whether a write of the lists has ever failed, so that the file may be older than `lists`.
    are_lists_ahead: bool,
    /// The unsaved edits to the open world.
    draft: Option<Draft>,
    /// Newest first.
    recoverable_drafts: Vec<Draft>,
    /// Damaged files that have not been reported yet.
    read_failures: Vec<anyhow::Error>,
    writer: BackgroundWriter,
    /// Tells this run's drafts from those of others. Process ids are reused, so it is random.
    run_id: String,
    /// Taken with the first draft. It is declared after `writer`, so that it outlasts the writing.
    lock: Option<LockFile>,
}

impl PersistentState {
    pub fn open(folder: PathBuf) -> Self {
        let mut read_failures = Vec::new();
        let lists = read_json(&folder.join(LISTS_FILE), &mut read_failures).unwrap_or_default();
        let recoverable_drafts = read_drafts(&folder.join(DRAFTS_FOLDER), &mut read_failures);
        Self {
            folder,
            lists,
            are_lists_ahead: false,
            draft: None,
            recoverable_drafts,
            read_failures,
            writer: BackgroundWriter::default(),
            run_id: format!("{:016x}", fastrand::u64(..)),
            lock: None,
        }
    }

    /// The files that could not be read or written since the last call.
    pub fn take_failures(&mut self) -> Vec<anyhow::Error> {
        let mut failures = std::mem::take(&mut self.read_failures);
        failures.extend(self.writer.take_failures());
        failures
    }

    /// Reads a file of the state folder that another part of the explorer owns. A damaged one is reported.
    pub fn read_file<T: DeserializeOwned>(&mut self, name: &str) -> Option<T> {
        read_json(&self.folder.join(name), &mut self.read_failures)
    }

    /// Writes such a file in the background.
    pub fn write_file(&mut self, name: &str, value: &impl Serialize) {
        self.writer.write(self.folder.join(name), serde_json::to_vec_pretty(value).ok());
    }

    pub fn recent(&self) -> &[PathBuf] {
        &self.lists.recent
    }

    pub fn add_recent(&mut self, path: &Path) {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        self.change_lists(|lists| {
            lists.recent.retain(|other| *other != path && other.to_str().is_some());
            // JSON cannot hold a path that is not Unicode.
            if path.to_str().is_some() {
                lists.recent.insert(0, path);
            }
            lists.recent.truncate(MOST_RECENT);
        });
    }

    /// The game that the user chose last, here or in another window.
    pub fn game(&self) -> Option<PathBuf> {
        files::remembered_game(&self.folder)
    }

    pub fn remember_game(&self, game: Option<&Path>) -> anyhow::Result<()> {
        files::remember_game(&self.folder, game).map_err(|error| anyhow!("the game cannot be remembered: {error}"))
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
        let file = self.folder.join(LISTS_FILE);
        if !self.are_lists_ahead
            && let Some(lists) = read_json(&file, &mut self.read_failures)
        {
            self.lists = lists;
        }
        change(&mut self.lists);
        let contents = serde_json::to_vec_pretty(&self.lists).ok();
        self.are_lists_ahead = self.are_lists_ahead || store(&file, contents.as_deref()).is_err();
        if self.are_lists_ahead {
            // The writer tries again, and reports why it cannot.
            self.writer.write(file, contents);
        }
    }

    /// The drafts of earlier runs, and of worlds that were left in this one.
    pub fn recoverable_drafts(&self) -> &[Draft] {
        &self.recoverable_drafts
    }

    pub fn discard(&mut self, draft: &Draft) {
        self.recoverable_drafts.retain(|other| other != draft);
        self.writer.write(draft.file.clone(), None);
    }

    /// Stores the workbench's unsaved edits as the current draft, or removes that draft if there are none.
    pub fn keep_draft(&mut self, workbench: &Workbench, pose: Pose) {
        let good = &workbench.good().document;
        let latest = workbench.document();
        let unsaved_text = workbench.is_edited().then(|| latest.text());
        let kept_text = self.draft.as_ref().map(|draft| draft.unfinished.as_ref().unwrap_or(&draft.edited).as_str());
        if unsaved_text == kept_text {
            return;
        }
        let file = self.draft.take().map_or_else(|| self.new_draft_file(), |draft| draft.file);
        if self.lock.is_none() {
            // If this fails then so does writing the draft, and that is reported.
            self.lock = LockFile::acquire(lock_path(&file)).ok();
        }
        self.draft = unsaved_text.map(|_| Draft {
            name: good.name().into(),
            path: good.path().and_then(|path| std::path::absolute(path).ok()).filter(|path| path.to_str().is_some()),
            base: workbench.base().text().into(),
            edited: good.text().into(),
            unfinished: (latest.text() != good.text()).then(|| latest.text().into()),
            pose,
            file: file.clone(),
        });
        self.writer.write(file, self.draft.as_ref().and_then(|draft| serde_json::to_vec_pretty(draft).ok()));
    }

    /// Makes the current draft a recoverable one. The next edit starts a new draft.
    pub fn set_draft_aside(&mut self) {
        if let Some(draft) = self.draft.take() {
            self.recoverable_drafts.insert(0, draft);
        }
    }

    fn new_draft_file(&self) -> PathBuf {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        self.folder.join(DRAFTS_FOLDER).join(format!("{now:020}-{}.json", self.run_id))
    }
}

impl Drop for PersistentState {
    /// Where the file system has no locks, another run may have offered this run's draft and discarded it.
    fn drop(&mut self) {
        if let Some(draft) = self.draft.as_ref().filter(|draft| !draft.file.exists()) {
            self.writer.write(draft.file.clone(), serde_json::to_vec_pretty(draft).ok());
        }
    }
}

/// A damaged file is added to `failures` and renamed, so that nothing is written over it.
fn read_json<T: DeserializeOwned>(file: &Path, failures: &mut Vec<anyhow::Error>) -> Option<T> {
    let text = Text::decode(&fs::read(file).ok()?).text;
    let error = match serde_json::from_str(&text) {
        Ok(value) => return Some(value),
        Err(error) => error,
    };
    let backup = file.with_extension("damaged");
    let consequence = match fs::rename(file, &backup) {
        Ok(()) => format!("is kept as {}", backup.display()),
        Err(_) => "is ignored".into(),
    };
    failures.push(anyhow!("{} was damaged ({error}), and {consequence}", file.display()));
    None
}

/// The drafts of runs that have ended, newest first.
fn read_drafts(folder: &Path, failures: &mut Vec<anyhow::Error>) -> Vec<Draft> {
    let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
    let mut files: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    remove_stale_locks(&files);
    files.sort();
    let mut drafts = Vec::new();
    for file in files.into_iter().rev() {
        if file.extension().is_some_and(|extension| extension == "json")
            && !LockFile::is_held(&lock_path(&file))
            && let Some(draft) = read_json(&file, failures)
        {
            drafts.push(Draft { file, ..draft });
        }
    }
    drafts
}

/// The lock file of the run that wrote `draft`.
fn lock_path(draft: &Path) -> PathBuf {
    let name = draft.file_stem().unwrap_or_default().to_string_lossy();
    let run_id = name.rsplit('-').next().unwrap_or_default();
    draft.with_file_name(format!("{run_id}.lock"))
}

/// Removes those of `files` that are the locks of runs that crashed.
fn remove_stale_locks(files: &[PathBuf]) {
    for file in files {
        if file.extension().is_some_and(|extension| extension == "lock") && !LockFile::is_held(file) {
            let _ = fs::remove_file(file);
        }
    }
}
