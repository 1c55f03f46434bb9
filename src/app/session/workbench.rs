//! The document being tuned, its history, and the last world that it rightly described.

use std::io;
use std::path::Path;
use std::sync::Arc;

use crate::compare::differences;
use crate::recipe::{Document, History, Recipe, RecipeError, Value};

/// A document that has no faults, and its world.
pub struct Checked {
    pub document: Document,
    pub recipe: Recipe,
}

#[derive(Clone)]
struct State {
    document: Document,
    /// As it was opened or last saved.
    original: Arc<Checked>,
    /// Its file as it was last read. `original` has the command line's settings on top of that.
    on_disk: Option<Arc<Document>>,
}

fn read_file(document: &Document) -> Option<Arc<Document>> {
    Document::open(document.path()?).ok().map(Arc::new)
}

pub struct Workbench {
    history: History<State>,
    good: Arc<Checked>,
    shown: Arc<Checked>,
    error: Option<RecipeError>,
    /// Whether each edit regenerates the world.
    pub is_live: bool,
    must_regenerate: bool,
}

impl Workbench {
    pub fn new(document: Document, recipe: Recipe) -> Self {
        let good = Arc::new(Checked { document: document.clone(), recipe });
        let history = History::new(State { on_disk: read_file(&document), document, original: Arc::clone(&good) });
        Self { history, shown: Arc::clone(&good), good, error: None, is_live: true, must_regenerate: false }
    }

    pub fn document(&self) -> &Document {
        &self.history.present().document
    }

    pub fn original(&self) -> &Document {
        &self.history.present().original.document
    }

    /// What the controls reset to.
    pub fn defaults(&self) -> &Arc<Checked> {
        &self.history.present().original
    }

    /// The last document that had no faults.
    pub fn good(&self) -> &Arc<Checked> {
        &self.good
    }

    /// That document's world.
    pub fn recipe(&self) -> &Recipe {
        &self.good.recipe
    }

    /// The one on screen. It lags behind the last good one while live regeneration is off.
    pub fn shown(&self) -> &Arc<Checked> {
        &self.shown
    }

    /// What is wrong with the document now.
    pub fn error(&self) -> Option<&RecipeError> {
        self.error.as_ref()
    }

    pub fn is_edited(&self) -> bool {
        self.document().text() != self.original().text()
    }

    pub fn set(&mut self, key: &[&str], value: impl Into<Value>) {
        self.change(|document| document.set(key, value));
    }

    /// Every edit comes through here. Those up to [`Self::finish_step`] undo together.
    pub fn change(&mut self, edit: impl FnOnce(&mut Document) -> Result<(), RecipeError>) {
        let mut state = self.history.present().clone();
        match edit(&mut state.document) {
            Err(error) => self.error = Some(error),
            Ok(()) if state.document == *self.document() => {}
            Ok(()) => {
                self.history.change(state);
                self.check();
            }
        }
    }

    pub fn finish_step(&mut self) {
        self.history.finish_step();
    }

    /// Switches to `document`, in a step that can be undone. A faulty one changes nothing.
    pub fn open(&mut self, document: Document) -> Result<(), RecipeError> {
        let recipe = document.check()?;
        self.rebase(document, recipe);
        self.regenerate();
        Ok(())
    }

    pub fn save(&mut self, path: &Path) -> io::Result<()> {
        self.document().save(path)?;
        self.rebase(self.document().clone().at(path), self.recipe().clone());
        Ok(())
    }

    /// Reads the recipe's file and its packs again. Settings that were changed here, and not in the
    /// file, are kept. A faulty file shows its error, and changes nothing.
    pub fn reload(&mut self) {
        self.document().reread_packs();
        self.check();
        if let Err(error) = self.merge_file() {
            self.error = Some(error);
        }
    }

    fn merge_file(&mut self) -> Result<(), RecipeError> {
        let (ours, before) = (self.document().clone(), self.history.present().on_disk.clone());
        let Some((path, before)) = ours.path().zip(before) else { return Ok(()) };
        let mut theirs = Document::open(path)?;
        if theirs.text() == before.text() {
            return Ok(());
        }
        ours.game().iter().for_each(|game| theirs.set_game(game));
        let recipe = theirs.check()?;
        let (mut merged, their_changes) = (theirs.clone(), differences(&theirs, &before));
        for ours in
            differences(&ours, &before).iter().filter(|ours| their_changes.iter().all(|theirs| theirs.key != ours.key))
        {
            ours.take_a(&mut merged)?;
        }
        // A setting that no longer fits the file is left behind, where undo finds it.
        let document = if merged.check().is_ok() { merged } else { theirs.clone() };
        let on_disk = Some(Arc::new(theirs.clone()));
        self.step_to(State { document, on_disk, original: Arc::new(Checked { document: theirs, recipe }) });
        Ok(())
    }

    fn rebase(&mut self, document: Document, recipe: Recipe) {
        let (on_disk, original) = (read_file(&document), Arc::new(Checked { document: document.clone(), recipe }));
        self.step_to(State { document, original, on_disk });
    }

    fn step_to(&mut self, state: State) {
        self.finish_step();
        self.history.change(state);
        self.finish_step();
        self.check();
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
    }

    /// Brings [`Self::shown`] up to date if it should be, and says whether its tiles must be made again.
    pub fn take_regeneration(&mut self) -> bool {
        let is_asked = std::mem::take(&mut self.must_regenerate);
        let differs = self.shown.recipe.terrain_digest() != self.good.recipe.terrain_digest();
        if is_asked || self.is_live || !differs {
            self.shown = Arc::clone(&self.good);
        }
        is_asked || (self.is_live && differs)
    }

    fn check(&mut self) {
        let document = self.document().clone();
        self.error = document.check().map(|recipe| self.good = Arc::new(Checked { document, recipe })).err();
    }
}
