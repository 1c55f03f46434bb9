//! Finds the client jars that Mojang's launcher, Prism, Modrinth and CurseForge have installed.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use super::archive::Archive;
use super::meta::read_game_format;
use crate::datapack::findings::listed;
use crate::datapack::ids::FileKind;
use crate::datapack::version::Format;

/// Where a launcher keeps its versions within its own folder, and what a jar's name has before and after the name of
/// the version's folder.
const LAYOUTS: [(&str, &str, &str); 4] = [
    ("versions", "", ".jar"),
    ("libraries/com/mojang/minecraft", "minecraft-", "-client.jar"),
    ("meta/versions", "", ".jar"),
    ("Install/versions", "", ".jar"),
];

/// A copy of the game's data.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Game {
    /// A client jar, or an unpacked one.
    pub path: PathBuf,
    /// Such as `1.21.4`.
    pub name: String,
    /// Differs from the name in some snapshots.
    id: String,
    pub(super) format: Format,
    pub is_release: bool,
    has_terrain: bool,
}

impl Game {
    /// `None` if there is no `version.json` at `path`, as in a mod loader's jar.
    pub fn at(path: &Path) -> Option<Self> {
        /// Listing a jar is slow, and a launcher may have dozens. The key has a jar's size and the time of its writing.
        type Jars = BTreeMap<(PathBuf, u64, Option<SystemTime>), Option<Game>>;
        static JARS: Mutex<Jars> = Mutex::new(BTreeMap::new());

        let metadata = fs::metadata(path).ok()?;
        if metadata.is_dir() {
            return Self::read(path);
        }
        let key = (path.into(), metadata.len(), metadata.modified().ok());
        JARS.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert_with(|| Self::read(path)).clone()
    }

    fn read(path: &Path) -> Option<Self> {
        let mut archive = Archive::open(path).ok()?;
        let file = archive.read("version.json").ok()??;
        let root = file.root().ok()?;
        let format = read_game_format(root).ok()?;
        let text = |key| root.get(key).and_then(|node| node.text().ok());
        let name = text("name").or(text("id")).unwrap_or(format.version());
        Some(Self {
            path: path.into(),
            name: name.into(),
            id: text("id").unwrap_or(name).into(),
            format,
            is_release: root.get("stable").and_then(|node| node.flag().ok()).unwrap_or(true),
            has_terrain: !archive.list(&format!("data/minecraft/{}", FileKind::Settings.folder())).is_empty(),
        })
    }

    pub(super) fn is_version(&self, name: &str) -> bool {
        self.name == name || self.id == name
    }

    /// Why no world can be made from it, if none can.
    pub(super) fn why_unusable(&self) -> Option<&'static str> {
        if self.format.refusal().is_some() {
            Some("its format is not read")
        } else {
            (!self.has_terrain).then_some("its jar has no terrain files")
        }
    }

    /// The games of all launchers that worlds can be made from, newest first.
    #[cfg(feature = "app")]
    pub fn installed() -> Vec<Self> {
        let mut games = all_games();
        games.retain(|game| game.why_unusable().is_none());
        games
    }
}

/// A program that installs the game.
pub(crate) struct Launcher {
    #[cfg_attr(not(feature = "app"), allow(dead_code, reason = "only the file dialog shows it"))]
    pub name: &'static str,
    pub folder: PathBuf,
}

impl Launcher {
    /// Those whose folders are on this system, Mojang's first.
    pub fn installed() -> Vec<Self> {
        let home = dirs::home_dir();
        let data = dirs::data_dir();
        let places = [
            ("Minecraft Launcher", &mojangs_folder(), ""),
            ("Minecraft Launcher (Flatpak)", &home, ".var/app/com.mojang.Minecraft/.minecraft"),
            ("Prism", &data, "PrismLauncher"),
            ("Prism (Flatpak)", &home, ".var/app/org.prismlauncher.PrismLauncher/data/PrismLauncher"),
            ("Modrinth", &data, "ModrinthApp"),
            ("CurseForge", &home, "curseforge/minecraft"),
            ("CurseForge", &home, "Documents/curseforge/minecraft"),
            ("CurseForge", &dirs::document_dir(), "curseforge/minecraft"),
        ];
        let launcher =
            |(name, base, path): (_, &Option<PathBuf>, _)| Some(Self { name, folder: base.as_ref()?.join(path) });
        let mut launchers: Vec<_> = places.into_iter().filter_map(launcher).collect();
        launchers.retain(|launcher| launcher.folder.is_dir());
        launchers.dedup_by(|a, b| a.folder == b.folder);
        launchers
    }
}

fn mojangs_folder() -> Option<PathBuf> {
    if cfg!(windows) {
        Some(dirs::data_dir()?.join(".minecraft"))
    } else if cfg!(target_os = "macos") {
        Some(dirs::data_dir()?.join("minecraft"))
    } else {
        Some(dirs::home_dir()?.join(".minecraft"))
    }
}

/// The games of all launchers, newest first, usable or not.
pub(super) fn all_games() -> Vec<Game> {
    games_in(&Vec::from_iter(Launcher::installed().into_iter().map(|launcher| launcher.folder)))
}

/// The games in these folders of launchers, newest first. A version that several have is listed once.
pub(super) fn games_in(launchers: &[PathBuf]) -> Vec<Game> {
    let mut games: Vec<Game> = Vec::new();
    for game in launchers.iter().flat_map(|launcher| jars_in(launcher)).filter_map(|jar| Game::at(&jar)) {
        let identity = |game: &Game| (game.id.clone(), game.format, game.is_release, game.has_terrain);
        if games.iter().all(|known| identity(known) != identity(&game)) {
            games.push(game);
        }
    }
    games.sort_by_key(|game| std::cmp::Reverse((game.format, version_numbers(&game.name))));
    games
}

fn jars_in(launcher: &Path) -> Vec<PathBuf> {
    let mut jars = Vec::new();
    for (folder, prefix, suffix) in LAYOUTS {
        for version in fs::read_dir(launcher.join(folder)).into_iter().flatten().flatten() {
            jars.push(version.path().join(format!("{prefix}{}{suffix}", version.file_name().to_string_lossy())));
        }
    }
    // The game's own folder comes before a mod loader's copy, whose name is longer.
    jars.sort_by_key(|jar| (jar.as_os_str().len(), jar.clone()));
    jars
}

/// The numbers at the start of a version's name, by which releases are ordered: 1.21.10 comes after 1.21.9.
pub(super) fn version_numbers(name: &str) -> Vec<u32> {
    name.split(['.', '-', ' ']).map_while(|part| part.parse().ok()).collect()
}

/// Names each of `games` that is unusable, with the reason.
pub(super) fn describe_unusable(games: &[Game]) -> Vec<String> {
    games.iter().filter_map(|game| Some(format!("{} ({})", game.name, game.why_unusable()?))).collect()
}

/// What to tell a user whose world needs the game's own data, when there is none.
pub fn where_to_find_game() -> String {
    let usual = mojangs_folder().unwrap_or(".minecraft".into());
    let advice = format!(
        "This needs Minecraft's own data, from a client jar of Java Edition 1.19.3 or later. Start such a version \
         once, in Prism, Modrinth, CurseForge or Mojang's launcher, which saves it as {}, or give a jar with --game PATH",
        usual.join("versions").join("VERSION").join("VERSION.jar").display()
    );
    match &describe_unusable(&all_games())[..] {
        [] => advice,
        unusable => format!("{advice}. Passed over: {}", listed(unusable)),
    }
}
