//! Loads the game and its packs once, for a document and all of its copies.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use toml_edit::Value;

use crate::datapack::tectonic;
use crate::datapack::{GameRecord, PackFault, Stack, find_game};

/// In the record of a pack that has yet to be found, the key for the name of the patch pack that needs it.
pub(crate) const BENEATH: &str = "beneath";

/// What a document needs besides its text to find its packs. Copies share what has been read.
#[derive(Clone, Debug, Default)]
pub(crate) struct PackCache {
    /// The game's data, if it was given.
    pub game: Option<PathBuf>,
    /// What the text's paths are relative to.
    pub folder: PathBuf,
    pub recorded_game: RecordedGame,
    /// The records of the packs that were found in a folder, by the paths that took their places in the text.
    pub found_records: HashMap<String, Value>,
    loaded: Arc<Mutex<Option<CachedStack>>>,
}

/// The stack that was loaded last, with the paths that it came from.
#[derive(Debug)]
struct CachedStack {
    game: Option<PathBuf>,
    packs: Vec<PathBuf>,
    stack: Arc<Stack>,
}

impl PartialEq for PackCache {
    fn eq(&self, other: &Self) -> bool {
        self.game == other.game && self.folder == other.folder
    }
}

impl PackCache {
    /// Makes the next call of [`Self::stack`] read the files again.
    pub fn clear(&self) {
        *self.loaded.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }

    /// The game with `packs` on top. The files are read only if the paths differ from those of the last call.
    pub fn stack(&self, packs: &[&str], changes: &tectonic::Values) -> Result<Arc<Stack>, PackFault> {
        let packs: Vec<_> = packs.iter().map(|pack| self.folder.join(pack)).collect();
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(loaded) = loaded
            .as_ref()
            .filter(|loaded| loaded.game == self.game && loaded.packs == packs && loaded.stack.mods.fit(changes))
        {
            return Ok(Arc::clone(&loaded.stack));
        }
        let stack = Arc::new(Stack::load(self.game.clone().or_else(find_game).as_deref(), &packs, changes)?);
        *loaded = Some(CachedStack { game: self.game.clone(), packs, stack: Arc::clone(&stack) });
        Ok(stack)
    }
}

/// The game's data that a document records, as opposed to the data that it would load.
#[derive(Clone, Debug, Default)]
pub(crate) enum RecordedGame {
    #[default]
    None,
    /// The document is a portable copy of a world that was made with this game. It loads nothing.
    MadeWith(GameRecord),
    /// The document comes from a screenshot that was taken with this game.
    Expected(GameRecord),
}
