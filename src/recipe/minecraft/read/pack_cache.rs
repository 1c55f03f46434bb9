//! Loads the game and its packs once, for a document and all of its copies.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use crate::datapack::{GameRecord, PackFault, Stack, find_game};

/// In the record of a pack that has yet to be found, the key for the name of the patch pack that needs it.
pub(crate) const BENEATH: &str = "beneath";

/// What a document needs besides its text to find its packs. Copies share what has been read.
#[derive(Clone, Debug, Default)]
pub(crate) struct PackCache {
    pub game: Option<PathBuf>,
    /// What the text's paths are relative to.
    pub folder: PathBuf,
    pub recorded_game: RecordedGame,
    loaded: Arc<Mutex<Option<Loaded>>>,
}

#[derive(Debug)]
struct Loaded {
    game: Option<PathBuf>,
    packs: Vec<PathBuf>,
    stack: Arc<Stack>,
}

impl PartialEq for PackCache {
    fn eq(&self, other: &Self) -> bool {
        (&self.game, &self.folder) == (&other.game, &other.folder)
    }
}

impl PackCache {
    /// Makes the next call of [`Self::stack`] read the files again.
    pub fn clear(&self) {
        *self.loaded.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }

    pub fn stack(&self, packs: &[&str]) -> Result<Arc<Stack>, PackFault> {
        let packs: Vec<_> = packs.iter().map(|pack| self.folder.join(pack)).collect();
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(loaded) = loaded.as_ref().filter(|loaded| loaded.game == self.game && loaded.packs == packs) {
            return Ok(Arc::clone(&loaded.stack));
        }
        let stack = Arc::new(Stack::load(self.game.clone().or_else(find_game).as_deref(), &packs)?);
        *loaded = Some(Loaded { game: self.game.clone(), packs, stack: Arc::clone(&stack) });
        Ok(stack)
    }
}

/// What a document knows of games other than the one that it would load.
#[derive(Clone, Debug, Default)]
pub(crate) enum RecordedGame {
    #[default]
    None,
    /// It is a copy that loads nothing, and stands for a world that was made with this game.
    MadeWith(GameRecord),
    /// It comes from a screenshot that was taken with this game.
    Expected(GameRecord),
}
