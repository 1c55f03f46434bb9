//! Finds the game's client jar among those that the launcher has installed.

use std::fs;
use std::path::{Path, PathBuf};

use super::pack::game_format;

/// Where the launcher keeps its files on this system, the usual place first.
fn launcher_folders() -> Vec<PathBuf> {
    let (base, names): (_, &[&str]) = if cfg!(windows) {
        (dirs::config_dir(), &[".minecraft"])
    } else if cfg!(target_os = "macos") {
        (dirs::config_dir(), &["minecraft"])
    } else {
        (dirs::home_dir(), &[".minecraft", ".var/app/com.mojang.Minecraft/.minecraft"])
    };
    base.iter().flat_map(|base| names.iter().map(|name| base.join(name))).collect()
}

/// The newest supported client jar of the installed launcher.
pub fn find_game() -> Option<PathBuf> {
    launcher_folders().iter().find_map(|folder| newest_jar(folder))
}

/// The newest supported jar among the `versions/NAME/NAME.jar` of a launcher's folder.
pub(crate) fn newest_jar(launcher: &Path) -> Option<PathBuf> {
    let supported = |version: fs::DirEntry| {
        let mut name = version.file_name();
        name.push(".jar");
        let jar = version.path().join(name);
        let format = game_format(&jar).ok()?;
        format.refusal().is_none().then_some((format, jar))
    };
    fs::read_dir(launcher.join("versions")).ok()?.flatten().filter_map(supported).max().map(|(_, jar)| jar)
}

/// What to tell a user whose world needs the game's own data, when there is none.
pub fn where_to_find_game() -> String {
    let launcher = launcher_folders().into_iter().next().unwrap_or_else(|| ".minecraft".into());
    format!(
        "This needs Minecraft's own data, from a client jar of Java Edition 1.19 to 26.2. Start such a version once, \
         so that the launcher saves it as {}, or give a jar with --game PATH",
        launcher.join("versions").join("VERSION").join("VERSION.jar").display()
    )
}
