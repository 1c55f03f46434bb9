//! Loads the game and its packs once, for a document and all of its copies.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use toml_edit::Value;

use super::stack_request::StackRequest;
use crate::datapack::resources::Resources;
use crate::datapack::{GameRecord, GameRequest, PackFault, Stack, tectonic};

/// In the record of a pack that has yet to be found, the key for the name of the patch pack that needs it.
pub(crate) const BENEATH: &str = "beneath";

/// What a document needs besides its text to find its packs. Copies share what has been read.
#[derive(Clone, Debug, Default)]
pub(crate) struct PackCache {
    /// The game's data, if it was given.
    pub game: Option<PathBuf>,
    /// The game that the user chose earlier. It is taken if none was given and it suits the world.
    pub preferred_game: Option<PathBuf>,
    /// What the text's paths are relative to.
    pub folder: PathBuf,
    pub recorded_game: RecordedGame,
    /// The records of the packs that were found in a folder, by the paths that took their places in the text.
    pub found_records: HashMap<String, Value>,
    loaded: Arc<Mutex<Option<CachedStack>>>,
    /// Those that were opened last. They hold on to their stack, so a reload of that opens them again too.
    resources: Arc<Mutex<Option<Arc<Resources>>>>,
}

/// The stack that was loaded last, with what it came from.
#[derive(Debug)]
struct CachedStack {
    game: GameRequest,
    request: StackRequest,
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

    /// The game with the packs of `request` on top. The files are read only if the last call asked for something else.
    pub fn stack(&self, request: &StackRequest, changes: &tectonic::Values) -> Result<Arc<Stack>, PackFault> {
        let packs: Vec<_> = request.packs.iter().map(|pack| self.folder.join(pack)).collect();
        let game = self.game_request(request);
        // The same packs may be written relative to another folder.
        let request = StackRequest { packs: Vec::new(), ..request.clone() };
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        let is_same = |loaded: &&CachedStack| loaded.game == game && loaded.packs == packs && loaded.request == request;
        if let Some(loaded) = loaded.as_ref().filter(is_same).filter(|loaded| loaded.stack.mods.fit(changes)) {
            return Ok(Arc::clone(&loaded.stack));
        }
        let game_choice = game.choose(&packs)?;
        let mut stack = Stack::load(game_choice.path.as_deref(), &packs, changes)?;
        stack.game_choice = game_choice;
        stack.choose_dimensions(request.world_preset.as_deref(), &request.saved_dimensions);
        let stack = Arc::new(stack);
        *loaded = Some(CachedStack { game, request, packs, stack: Arc::clone(&stack) });
        Ok(stack)
    }

    /// The art of `stack`, with the resource packs at `paths` on top.
    pub fn resources(&self, stack: &Arc<Stack>, paths: &[String]) -> Result<Arc<Resources>, PackFault> {
        let paths = Vec::from_iter(paths.iter().map(|path| self.folder.join(path)));
        let mut opened = self.resources.lock().unwrap_or_else(PoisonError::into_inner);
        let resources = match opened.take().filter(|resources| resources.is_of(stack, &paths)) {
            Some(resources) => resources,
            None => Arc::new(Resources::open(stack, &paths)?),
        };
        Ok(Arc::clone(opened.insert(resources)))
    }

    fn game_request(&self, request: &StackRequest) -> GameRequest {
        let recorded_version = match &self.recorded_game {
            RecordedGame::Expected(record) => Some(record.version.clone()),
            _ => None,
        };
        GameRequest {
            given: self.game.clone(),
            recorded_version,
            version: request.game_version.clone(),
            preferred: self.preferred_game.clone(),
        }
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
