//! Which data of the game a world is made with: recorded in a screenshot, and compared when that is opened.

use super::read::pack_cache::RecordedGame;
use crate::datapack::GameRecord;
use crate::recipe::document::Document;
use crate::recipe::fault::RecipeError;

impl Document {
    /// A copy for a screenshot to carry. It records the packs and the game as they are now, and names no folder.
    pub fn portable(&self) -> Result<Self, RecipeError> {
        let mut copy = Self::new(self.name(), &self.portable_text()?);
        copy.pack_cache.recorded_game = self.game_record().map_or(RecordedGame::None, RecordedGame::MadeWith);
        Ok(copy)
    }

    /// The game that its world is made with, if it has a `[source]` that can be read.
    pub(crate) fn game_record(&self) -> Option<GameRecord> {
        match &self.pack_cache.recorded_game {
            RecordedGame::MadeWith(game) => Some(game.clone()),
            _ if self.has_source() => Some(self.stack().ok()?.game_record.clone()),
            _ => None,
        }
    }

    pub(crate) fn expect_game(&mut self, game: GameRecord) {
        self.pack_cache.recorded_game = RecordedGame::Expected(game);
    }

    /// What to tell the user, if it comes from a screenshot that was taken with other data of the game.
    pub fn game_mismatch(&self) -> Option<String> {
        let RecordedGame::Expected(expected) = &self.pack_cache.recorded_game else { return None };
        expected.mismatch(&self.game_record()?)
    }
}
