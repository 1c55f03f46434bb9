//! The folder in which the program keeps things between runs, and the choice of game that all commands share.

use std::fs;
use std::path::{Path, PathBuf};

use super::Text;

const GAME_FILE: &str = "game.txt";

/// The platform's folder for application state.
pub fn state_folder() -> PathBuf {
    dirs::state_dir().or_else(dirs::data_local_dir).unwrap_or_else(std::env::temp_dir).join("farlands")
}

/// The game that the user last chose in the explorer.
pub fn remembered_game(state_folder: &Path) -> Option<PathBuf> {
    let text = Text::decode(&fs::read(state_folder.join(GAME_FILE)).ok()?).text;
    text.lines().next().filter(|line| !line.is_empty()).map(PathBuf::from)
}

/// Sets what [`remembered_game`] gives.
#[cfg(feature = "app")]
pub fn remember_game(state_folder: &Path, game: Option<&Path>) -> std::io::Result<()> {
    let line = game.map(|game| format!("{}\n", super::absolute_path(game).display())).unwrap_or_default();
    super::replace_private(&state_folder.join(GAME_FILE), line.as_bytes())
}
