//! The document being tuned, with its undo history, a three-way merge against its file, and its last valid version.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Context;
use bevy::prelude::Resource;

use crate::address::ByAddress;
use crate::app::tracked::Snapshot;
use crate::compare::{Difference, carry_edits, lost_edits};
use crate::datapack::Stack;
use crate::edit::Solo;
use crate::files;
use crate::recipe::{Document, GamePaths, History, PackEdit, PackUpdate, Recipe, RecipeError, SourceKey, Value};

/// A document that has no faults, and its world.
pub struct CheckedWorld {
    pub document: Document,
    pub recipe: Recipe,
    /// The document with its packs recorded as they were when the world was made from them.
    pub portable: Document,
    /// Its edits to its packs, with what those had in their places then.
    pub edits: Vec<PackEdit>,
    /// See [`Document::game_mismatch`].
    pub game_mismatch: Option<String>,
    /// The game and the packs, if it is made from them.
    pub stack: Option<Arc<Stack>>,
}

impl CheckedWorld {
    fn new(document: Document) -> Result<Arc<Self>, RecipeError> {
        let recipe = document.check()?;
        Self::of_world(document, recipe)
    }

    /// `recipe` is the world of `document`.
    fn of_world(document: Document, recipe: Recipe) -> Result<Arc<Self>, RecipeError> {
        let portable = document.portable()?;
        let edits = if recipe.source.is_some() { document.pack_edits() } else { Vec::new() };
        let game_mismatch = document.game_mismatch();
        let stack = recipe.source.as_ref().and_then(|_| document.stack().ok());
        Ok(Arc::new(Self { document, recipe, portable, edits, game_mismatch, stack }))
    }
}

/// Where a world came from. Undo does not change this: it cannot take back a save.
struct Origin {
    /// As it was opened, last saved or last reloaded.
    original: Arc<CheckedWorld>,
    /// The last valid version, which is shown if undo returns to a text that has faults.
    last_good: Arc<CheckedWorld>,
    /// The file when `original` was made. `original` may also have settings from the command line.
    on_disk: Option<Document>,
    /// What is wrong with the file now.
    file_error: Option<RecipeError>,
    /// Edits that lost to changes in the file or in the packs. Side A is the user's value, and side B the file's.
    conflicts: Vec<Difference>,
}

impl Origin {
    fn new(original: Arc<CheckedWorld>, on_disk: Option<Document>) -> Self {
        Self { last_good: Arc::clone(&original), original, on_disk, file_error: None, conflicts: Vec::new() }
    }
}

#[derive(Clone)]
struct UndoState {
    text: String,
    game: GamePaths,
    origin: Arc<Mutex<Origin>>,
}

impl UndoState {
    fn new(original: Arc<CheckedWorld>, on_disk: Option<Document>) -> Self {
        let text = original.document.text().into();
        Self {
            text,
            game: original.document.game_paths(),
            origin: Arc::new(Mutex::new(Origin::new(original, on_disk))),
        }
    }
}

#[derive(Resource)]
pub struct Workbench {
    history: History<UndoState>,
    document: Document,
    good: Arc<CheckedWorld>,
    shown: Arc<CheckedWorld>,
    defaults: Arc<CheckedWorld>,
    /// The original world and the source that `defaults` was made from. Making it may mean reading packs again.
    defaults_key: Option<(ByAddress<CheckedWorld>, SourceKey)>,
    /// A node that is shown in place of `good`, with the world that it makes.
    solo: Option<(Solo, Arc<CheckedWorld>)>,
    error: Option<RecipeError>,
    /// Whether each edit regenerates the world.
    pub is_live: bool,
    must_regenerate: bool,
    /// Counts changes, for change detection.
    revision: u64,
}

impl Snapshot for Workbench {
    type Value = (u64, bool);

    fn snapshot(&self) -> Self::Value {
        (self.revision, self.is_live)
    }
}

fn read_file(document: &Document) -> Option<Document> {
    Document::open(document.path()?).ok()
}

impl Workbench {
    pub fn new(document: Document) -> Result<Self, RecipeError> {
        let good = CheckedWorld::new(document.clone())?;
        let history = History::new(UndoState::new(Arc::clone(&good), read_file(&document)));
        let shown = Arc::clone(&good);
        let defaults = Arc::clone(&good);
        Ok(Self {
            history,
            document,
            good,
            shown,
            defaults,
            defaults_key: None,
            solo: None,
            error: None,
            is_live: true,
            must_regenerate: false,
            revision: 0,
        })
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    /// What the controls reset to.
    pub fn defaults(&self) -> &Arc<CheckedWorld> {
        &self.defaults
    }

    /// The last document that had no faults.
    pub fn good(&self) -> &Arc<CheckedWorld> {
        &self.good
    }

    /// That document's world.
    pub fn recipe(&self) -> &Recipe {
        &self.good.recipe
    }

    /// The world on screen. It lags behind [`Self::good`] while live regeneration is off, and is the node's
    /// world while a node is shown alone.
    pub fn shown(&self) -> &Arc<CheckedWorld> {
        &self.shown
    }

    /// What is wrong with the document now, or else with its file.
    pub fn error(&self) -> Option<RecipeError> {
        self.error.clone().or_else(|| self.origin().file_error.clone())
    }

    /// What is wrong with the document alone.
    pub fn document_error(&self) -> Option<&RecipeError> {
        self.error.as_ref()
    }

    pub fn is_edited(&self) -> bool {
        self.document.text() != self.origin().original.document.text()
    }

    /// The merge base of the edits: the file if there is one, or else the world as it was opened.
    pub fn base(&self) -> Document {
        let origin = self.origin();
        origin.on_disk.as_ref().unwrap_or(&origin.original.document).clone()
    }

    pub fn set(&mut self, key: &[&str], value: impl Into<Value>) {
        self.change(|document| document.set(key, value));
    }

    /// Every edit comes through here. All edits until [`Self::finish_step`] form one undo step.
    pub fn change(&mut self, edit: impl FnOnce(&mut Document) -> Result<(), RecipeError>) {
        let mut document = self.document.clone();
        match edit(&mut document) {
            Err(error) => {
                self.error = Some(error);
                self.revision += 1;
            }
            Ok(()) if document.text() == self.document.text() => {}
            Ok(()) => {
                self.history.change(UndoState { text: document.text().into(), ..self.history.present().clone() });
                self.check();
            }
        }
    }

    /// Changes to the text of `document`, in a step of its own.
    pub fn replace(&mut self, document: &Document) {
        self.finish_step();
        self.change(|own| {
            *own = own.with_text(document.text());
            Ok(())
        });
        self.finish_step();
    }

    /// Makes the world with another game, in a step that can be undone. One that cannot be read changes nothing.
    pub fn use_game(&mut self, game: GamePaths) -> Result<(), RecipeError> {
        let mut document = self.document.clone();
        document.set_game_paths(game.clone());
        document.stack()?;
        self.finish_step();
        self.history.change(UndoState { game, ..self.history.present().clone() });
        self.finish_step();
        self.check();
        self.regenerate();
        Ok(())
    }

    pub fn finish_step(&mut self) {
        self.history.finish_step();
    }

    /// Switches to `document`, in a step that can be undone. A faulty one changes nothing.
    pub fn open(&mut self, document: Document) -> Result<(), RecipeError> {
        let on_disk = document.path().map(|_| document.clone());
        let state = UndoState::new(CheckedWorld::new(document)?, on_disk);
        self.finish_step();
        self.history.change(state);
        self.solo = None;
        self.finish_step();
        self.check();
        self.regenerate();
        Ok(())
    }

    /// Never writes a recipe that would not open, nor over changes that have not been taken in.
    pub fn save(&mut self, path: &Path) -> anyhow::Result<()> {
        let saved = CheckedWorld::new(self.document.clone().at(path)).context("the recipe has faults")?;
        if self.document.path() == Some(path) {
            let has_changed =
                path.exists() && read_file(&self.document).is_none_or(|file| file.text() != self.base().text());
            anyhow::ensure!(!has_changed, "another program has changed it. Mend it there, or use Save as");
        }
        self.document.save(path)?;
        let on_disk = read_file(&saved.document);
        *self.origin() = Origin::new(saved, on_disk);
        self.check();
        Ok(())
    }

    /// Writes `update`, which was made from the document. Its edits are then the pack's, so they leave the recipe.
    pub fn save_into_pack(&mut self, update: &PackUpdate) -> anyhow::Result<()> {
        let remaining = self.document.without_pack_edits()?;
        let mut original = self.origin().original.document.clone();
        // Settings from the command line have been saved too. A recipe's file keeps its edits until it is saved.
        if original.path().is_none() {
            original = original.without_pack_edits()?;
        }
        update.save()?;
        self.document.reread_packs();
        if let Ok(original) = CheckedWorld::new(original) {
            self.origin().original = original;
        }
        self.replace(&remaining);
        Ok(())
    }

    /// Reads the recipe's file and those that it names again. Settings that were changed here, and not in the
    /// file, are kept. A faulty file shows its error, and changes nothing. Says whether there are new conflicts.
    pub fn reload(&mut self) -> bool {
        let earlier = Arc::clone(&self.good);
        self.document.reread_packs();
        // The controls reset to what the packs have now.
        let original = self.origin().original.document.clone();
        if let Ok(original) = CheckedWorld::new(original) {
            self.origin().original = original;
        }
        let merged = self.merge_file();
        self.origin().file_error = merged.clone().err();
        self.check();
        let has_pack_conflicts = self.drop_overruled_pack_edits(&earlier.edits);
        merged == Ok(true) || has_pack_conflicts
    }

    /// Removes the edits of values that a pack's own files have changed since `earlier`. They become conflicts.
    /// Says whether there were any.
    fn drop_overruled_pack_edits(&mut self, earlier: &[PackEdit]) -> bool {
        let earlier: HashMap<_, _> = earlier.iter().map(|edit| (&edit.key, edit)).collect();
        let mut merged = self.document.clone();
        let mut lost = Vec::new();
        for edit in self.document.pack_edits() {
            let key: Vec<_> = edit.key.iter().map(String::as_str).collect();
            if let Some(theirs) = earlier.get(&edit.key).and_then(|earlier| edit.overruled_since(earlier))
                && merged.remove(&key).is_ok()
            {
                lost.push(Difference {
                    key: edit.key.clone(),
                    values: [Some(edit.value.clone()), Some(theirs.clone())],
                });
            }
        }
        !lost.is_empty() && self.accept_merge(&merged, lost)
    }

    fn merge_file(&mut self) -> Result<bool, RecipeError> {
        let Some(path) = self.document.path() else { return Ok(false) };
        let base = self.base();
        let mut file = Document::open(path)?;
        if file.text() == base.text() {
            return Ok(false);
        }
        file.set_game_paths(self.document.game_paths());
        let original = CheckedWorld::new(file.clone())?;
        // After Save as, the file's paths are relative to another folder than the document's.
        self.document = self.document.relocated(&files::follow_links(path));
        let conflicts = self.take_conflicts();
        *self.origin() = Origin { conflicts, ..Origin::new(original, Some(file.clone())) };
        Ok(self.rebase_edits(&base, &file))
    }

    /// Moves the edits that were made to `base` on to `newer`. Those that do not fit become conflicts.
    /// Says whether any did.
    pub fn rebase_edits(&mut self, base: &Document, newer: &Document) -> bool {
        let merged = carry_edits(base, &self.document, newer).unwrap_or_else(|_| newer.clone());
        let lost = lost_edits(base, &self.document, &merged);
        self.accept_merge(&merged, lost)
    }

    /// Changes to `merged`, and keeps the edits that it has `lost` as conflicts. Says whether there are any.
    fn accept_merge(&mut self, merged: &Document, lost: Vec<Difference>) -> bool {
        self.origin().conflicts.retain(|old| lost.iter().all(|new| new.key != old.key));
        self.origin().conflicts.extend_from_slice(&lost);
        self.replace(merged);
        !lost.is_empty()
    }

    /// The conflicts that the user has not resolved yet.
    pub fn conflicts(&self) -> Vec<Difference> {
        self.origin().conflicts.clone()
    }

    pub fn take_conflicts(&mut self) -> Vec<Difference> {
        self.revision += 1;
        std::mem::take(&mut self.origin().conflicts)
    }

    /// Resolves every conflict in the user's favour, in one undo step.
    pub fn restore_conflicting_edits(&mut self) {
        let conflicts = self.take_conflicts();
        self.finish_step();
        self.change(|document| {
            for conflict in &conflicts {
                conflict.take_a(document)?;
            }
            Ok(())
        });
        self.finish_step();
    }

    /// The recipe's packs and its own file.
    pub fn source_files(&self) -> Vec<PathBuf> {
        let mut files = self.document.pack_paths();
        files.extend(self.document.path().map(Path::to_owned));
        files
    }

    /// The node that is shown alone as the terrain.
    pub fn solo(&self) -> Option<&Solo> {
        self.solo.as_ref().map(|(solo, _)| solo)
    }

    /// Shows one node alone, if it can be, or else the whole world. The document does not change.
    pub fn show_alone(&mut self, solo: Option<Solo>) {
        self.follow_solo(solo);
        self.regenerate();
    }

    fn follow_solo(&mut self, solo: Option<Solo>) {
        let world = |solo: &Solo| {
            let alone = solo.world(&self.good.document, &self.good.recipe)?;
            CheckedWorld::of_world(alone.document, alone.recipe).ok()
        };
        self.solo = solo.and_then(|solo| world(&solo).map(|world| (solo, world)));
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    pub fn undo(&mut self) {
        self.history.undo();
        self.check();
    }

    pub fn redo(&mut self) {
        self.history.redo();
        self.check();
    }

    /// Asks for the world to be made again, changed or not.
    pub fn regenerate(&mut self) {
        self.must_regenerate = true;
        self.revision += 1;
    }

    /// Brings [`Self::shown`] up to date if it should be, and says whether its tiles must be made again.
    pub fn update_shown(&mut self) -> bool {
        let is_asked = std::mem::take(&mut self.must_regenerate);
        let wanted = self.solo.as_ref().map_or(&self.good, |(_, world)| world);
        let differs = self.shown.recipe.terrain_digest() != wanted.recipe.terrain_digest();
        if is_asked || self.is_live || !differs {
            self.shown = Arc::clone(wanted);
        }
        is_asked || (self.is_live && differs)
    }

    fn origin(&self) -> MutexGuard<'_, Origin> {
        self.history.present().origin.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Rebuilds the document, its world and its defaults from the history's present state.
    fn check(&mut self) {
        self.revision += 1;
        let original = Arc::clone(&self.origin().original);
        self.document = original.document.with_text(&self.history.present().text);
        self.document.set_game_paths(self.history.present().game.clone());
        match CheckedWorld::new(self.document.clone()) {
            Ok(world) => {
                self.origin().last_good = world;
                self.error = None;
            }
            Err(error) => self.error = Some(error),
        }
        let good = Arc::clone(&self.origin().last_good);
        self.good = good;
        self.follow_solo(self.solo().cloned());
        self.update_defaults(original);
    }

    /// Each dimension, and each stack of packs, has a sea level and numbers of its own to reset to.
    fn update_defaults(&mut self, original: Arc<CheckedWorld>) {
        let source_key = self.good.document.source_key();
        let key = (ByAddress(Arc::clone(&original)), source_key.clone());
        if self.defaults_key.as_ref() == Some(&key) {
            return;
        }
        self.defaults_key = Some(key);
        let in_other_source = || CheckedWorld::new(original.document.with_source_of(&self.good.document)?).ok();
        let other = (original.document.source_key() != source_key).then(in_other_source).flatten();
        self.defaults = other.unwrap_or(original);
    }
}
