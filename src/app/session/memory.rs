//! What the explorer keeps between runs: recent worlds, bookmarks, and edits that were not saved.
//!
//! A draft is `drafts/TIME-RUN.json`. While a run lasts it holds a lock on `drafts/RUN.lock`, and no other run offers
//! its drafts.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::scribe::{Scribe, store};
use crate::files::LockFile;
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
    /// Its file as that is now, or else what was edited.
    pub fn newest(&self) -> Document {
        let file = self.path.as_ref().and_then(|path| Document::open(path).ok());
        file.unwrap_or_else(|| Document::new(&self.name, &self.base))
    }
}

/// What a draft is made from.
#[derive(Clone, Copy)]
pub struct Unsaved<'a> {
    /// What was edited.
    pub base: &'a Document,
    /// Its last form that had no faults.
    pub good: &'a Document,
    pub latest: &'a Document,
}

pub struct Memory {
    folder: PathBuf,
    lists: Lists,
    /// Whether their file once could not be written, and so may be behind them.
    are_lists_ahead: bool,
    draft: Option<Draft>,
    /// Newest first.
    offers: Vec<Draft>,
    scribe: Scribe,
    /// Tells this run's drafts from those of others. Process ids are reused, so it is random.
    run_id: String,
    /// Taken with the first draft. It is declared after `scribe`, so that it outlasts the writing.
    lock: Option<LockFile>,
}

impl Memory {
    /// The platform's folder for such things.
    pub fn usual_folder() -> PathBuf {
        dirs::state_dir().or_else(dirs::data_local_dir).unwrap_or_else(std::env::temp_dir).join("farlands")
    }

    pub fn open(folder: PathBuf) -> Self {
        let scribe = Scribe::start();
        let lists = scribe.read(&folder.join(LISTS_FILE)).unwrap_or_default();
        let mut files: Vec<_> = fs::read_dir(folder.join(DRAFTS_FOLDER))
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .collect();
        remove_stale_locks(&files);
        files.retain(|file| file.extension().is_some_and(|extension| extension == "json"));
        files.retain(|file| !LockFile::is_held(&lock_path(file)));
        files.sort_by(|a, b| b.cmp(a));
        let offers =
            files.into_iter().filter_map(|file| scribe.read(&file).map(|draft| Draft { file, ..draft })).collect();
        let run_id = format!("{:016x}", fastrand::u64(..));
        Self { folder, lists, are_lists_ahead: false, draft: None, offers, scribe, run_id, lock: None }
    }

    /// Something that could not be read or written.
    pub fn take_failure(&mut self) -> Option<anyhow::Error> {
        self.scribe.take_failure()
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
        let file = self.folder.join(LISTS_FILE);
        if !self.are_lists_ahead
            && let Some(lists) = self.scribe.read(&file)
        {
            self.lists = lists;
        }
        change(&mut self.lists);
        let contents = serde_json::to_vec_pretty(&self.lists).ok();
        self.are_lists_ahead = self.are_lists_ahead || store(&file, contents.as_deref()).is_err();
        if self.are_lists_ahead {
            // The scribe tries again, and reports why it cannot.
            self.scribe.write(file, contents);
        }
    }

    /// The drafts of earlier runs, and of worlds that were left in this one.
    pub fn offers(&self) -> &[Draft] {
        &self.offers
    }

    pub fn discard(&mut self, draft: &Draft) {
        self.offers.retain(|offer| offer != draft);
        self.scribe.write(draft.file.clone(), None);
    }

    /// Stores `unsaved` as this run's draft. `None` removes the draft.
    pub fn keep_draft(&mut self, unsaved: Option<Unsaved>, pose: Pose) {
        let kept = self.draft.as_ref().map(|draft| draft.unfinished.as_ref().unwrap_or(&draft.edited).as_str());
        if unsaved.map(|unsaved| unsaved.latest.text()) == kept {
            return;
        }
        let file = self.draft.take().map_or_else(|| self.new_draft_file(), |draft| draft.file);
        if self.lock.is_none() {
            // If this fails then so does writing the draft, and that is reported.
            self.lock = LockFile::acquire(lock_path(&file)).ok();
        }
        self.draft = unsaved.map(|Unsaved { base, good, latest }| Draft {
            name: good.name().into(),
            path: good.path().and_then(|path| std::path::absolute(path).ok()).filter(|path| path.to_str().is_some()),
            base: base.text().into(),
            edited: good.text().into(),
            unfinished: (latest.text() != good.text()).then(|| latest.text().into()),
            pose,
            file: file.clone(),
        });
        self.scribe.write(file, self.draft.as_ref().and_then(|draft| serde_json::to_vec_pretty(draft).ok()));
    }

    /// Leaves this run's draft on offer, so that the next edits get a new one.
    pub fn set_draft_aside(&mut self) {
        self.offers.splice(..0, self.draft.take());
    }

    fn new_draft_file(&self) -> PathBuf {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        self.folder.join(DRAFTS_FOLDER).join(format!("{now:020}-{}.json", self.run_id))
    }
}

impl Drop for Memory {
    /// Where the file system has no locks, another run may have offered this run's draft and discarded it.
    fn drop(&mut self) {
        if let Some(draft) = self.draft.as_ref().filter(|draft| !draft.file.exists()) {
            self.scribe.write(draft.file.clone(), serde_json::to_vec_pretty(draft).ok());
        }
    }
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
