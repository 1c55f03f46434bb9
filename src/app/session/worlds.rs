//! Opening, saving and restoring worlds.

use std::path::{Path, PathBuf};

use anyhow::Context;

use super::Session;
use super::memory::Unsaved;
use crate::compare::carry_edits;
use crate::files;
use crate::picture::{Shot, View};
use crate::recipe::{Document, RecipeError};

impl Session {
    /// Opens a preset, a recipe, a screenshot or a pack. If that fails, the last good world stays.
    pub fn open(&mut self, world: &Path) {
        if Shot::is_named(world) {
            if let Some(shot) = self.report(Shot::read(world).map_err(Into::into))
                && self.adopt_shot(&shot, world)
            {
                self.view = shot.view;
            }
            return;
        }
        let Some(document) = self.report(Document::open(world).map_err(Into::into)) else { return };
        self.game = document.game().map(Path::to_owned).or(self.game.take());
        if self.resume_unfinished(&document) {
            return;
        }
        let Some(document) = self.report(self.completed(document).map_err(Into::into)) else { return };
        if self.adopt(document.clone()) {
            self.frame_new_world();
        } else if document.lacks_packs() {
            self.ask_for_missing(document, None);
        }
    }

    /// `document` with the present seed if it has none, and with those of its packs that are beside recent worlds.
    fn completed(&self, mut document: Document) -> Result<Document, RecipeError> {
        document.inherit_seed(self.workbench.recipe().seed)?;
        if document.lacks_packs() {
            for folder in self.memory.recent().iter().filter_map(|world| world.parent()) {
                document.find_packs_in(folder)?;
            }
        }
        Ok(document)
    }

    fn ask_for_missing(&mut self, document: Document, view: Option<View>) {
        self.unfinished_world = Some((document, view));
        self.tell("Drop what is missing on the window, or open it, and this world will follow".into());
    }

    /// Switches to the world of the screenshot at `path`, keeping the camera. Its packs are looked for
    /// beside it and beside the recent worlds. If one is missing it is asked for.
    pub fn adopt_shot(&mut self, shot: &Shot, path: &Path) -> bool {
        let real_path = files::follow_links(path);
        let near = [real_path.as_path()].into_iter().chain(self.memory.recent().iter().map(PathBuf::as_path));
        let document = shot.document(near.filter_map(Path::parent));
        let Some(document) = self.report(document.map_err(Into::into)) else { return false };
        let opened = self.adopt(document.clone());
        if !opened && document.has_source() {
            self.ask_for_missing(document, Some(shot.view.clone()));
        }
        opened
    }

    /// If `opened` is the pack or the game that a world was waiting for, goes on with that world.
    fn resume_unfinished(&mut self, opened: &Document) -> bool {
        let Some((mut document, view)) = self.unfinished_world.take() else { return false };
        let found_before = document.pack_paths().len();
        let folders = opened.pack_paths();
        let searched =
            folders.iter().filter_map(|pack| pack.parent()).try_for_each(|folder| document.find_packs_in(folder));
        if searched.is_err() || (document.pack_paths().len() == found_before && opened.game().is_none()) {
            return false;
        }
        match (self.adopt(document.clone()), view) {
            (true, Some(view)) => self.view = view,
            (true, None) => self.frame_new_world(),
            (false, view) => self.unfinished_world = Some((document, view)),
        }
        true
    }

    /// Switches to `document` and says whether it was right. Unsaved edits are kept as a draft.
    pub fn adopt(&mut self, mut document: Document) -> bool {
        self.game.iter().for_each(|game| document.set_game(game));
        self.keep_draft();
        let outcome = self.workbench.open(document);
        let opened = self.report(outcome.map_err(Into::into)).is_some();
        if opened {
            self.view.start_for(self.workbench.recipe());
            self.notices.clear();
            if let Some(mismatch) = self.workbench.good().game_mismatch.clone() {
                self.report::<()>(Err(anyhow::anyhow!(mismatch)));
            }
            self.memory.set_draft_aside();
            self.remember_files();
        }
        opened
    }

    pub fn save(&mut self, path: &Path) {
        let outcome = self.workbench.save(path).with_context(|| format!("cannot save {}", path.display()));
        if self.report(outcome).is_some() {
            self.tell(format!("Saved {}", path.display()));
            self.remember_files();
        }
    }

    /// Brings back the unsaved edits at `index` among those on offer.
    pub fn restore_draft(&mut self, index: usize) {
        let draft = self.memory.offers()[index].clone();
        let mut newest = draft.newest();
        self.game.iter().for_each(|game| newest.set_game(game));
        // If the edits do not fit the file as it is now they come back as they were, and Save asks for another name.
        let (base, edited) = (newest.with_text(&draft.base), newest.with_text(&draft.edited));
        let newest = carry_edits(&base, &edited, &newest).is_ok().then_some(newest);
        if self.adopt(newest.clone().unwrap_or_else(|| base.clone())) {
            let has_clashed = self.replay(&draft, &base, newest.as_ref());
            self.view.pose = draft.pose.confined();
            self.keep_draft();
            if !has_clashed {
                self.memory.discard(&draft);
            }
        }
    }

    /// Stores the unsaved edits, or forgets them once there are none.
    pub fn keep_draft(&mut self) {
        let base = self.workbench.is_edited().then(|| self.workbench.base());
        let (good, latest) = (&self.workbench.good().document, self.workbench.document());
        self.memory.keep_draft(base.as_ref().map(|base| Unsaved { base, good, latest }), self.view.pose);
    }

    /// The recipe's file and its packs.
    pub fn source_files(&self) -> Vec<PathBuf> {
        let document = self.workbench.document();
        document.pack_paths().into_iter().chain(document.path().map(Path::to_owned)).collect()
    }

    pub(super) fn remember_files(&mut self) {
        self.source_files().iter().for_each(|path| self.memory.add_recent(path));
    }
}
