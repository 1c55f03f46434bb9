//! A world that the game has saved: its seed, the packs that it has enabled, and its dimensions.

use std::fs;
use std::path::{Component, Path, PathBuf};

use serde_json::Value;

use super::nbt::{is_gzip, read_nbt};
use super::packs::{META, has_extension};
use crate::datapack::findings::listed;
use crate::datapack::ids::{FileKind, OVERWORLD, full_id};
use crate::datapack::json::{PackFault, PackResult};
use crate::files;

const LEVEL: &str = "level.dat";
/// From 26.1, this file has the seed and the dimensions.
const GENERATION: &str = "data/minecraft/world_gen_settings.dat";
/// The `DataVersion` of 1.18. Earlier versions make their terrain in another way.
const FIRST_DATA_VERSION: i64 = 2860;
/// What the list of enabled packs calls the game's own data.
const GAME: &str = "vanilla";

/// What decides the terrain of a saved world.
#[derive(Debug)]
pub(crate) struct SavedWorld {
    pub folder: PathBuf,
    pub seed: i64,
    /// The version of the game that last saved it, such as `1.21.4`.
    pub game_version: Option<String>,
    /// Lowest first.
    pub packs: Vec<ListedPack>,
    /// Each dimension by id, as a pack's file would have it.
    pub dimensions: Vec<(String, Value)>,
    /// What the user should know about its packs.
    pub notes: Vec<String>,
}

/// A pack in a list whose packs can be switched off.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ListedPack {
    pub path: PathBuf,
    pub is_enabled: bool,
}

impl SavedWorld {
    /// The folder of a saved world that holds its packs.
    pub const PACKS_FOLDER: &str = "datapacks";

    /// The `level.dat` of the saved world that `path` is, or is a main file of. A renamed copy counts too.
    pub fn level_file(path: &Path) -> Option<PathBuf> {
        let level = if path.is_dir() {
            // A pack's folder may have a stray one.
            Some(path.join(LEVEL)).filter(|_| !path.join(META).is_file())?
        } else if path.ends_with(GENERATION) {
            path.ancestors().nth(Path::new(GENERATION).components().count())?.join(LEVEL)
        } else if path.ends_with(LEVEL) || (has_extension(path, &["dat", "dat_old"]) && is_gzip(path)) {
            path.into()
        } else {
            return None;
        };
        level.is_file().then_some(level)
    }

    /// Reads the `level.dat` at `path`, and the files beside it that it needs.
    pub fn read(path: &Path) -> PackResult<Self> {
        let fault = |message: String| PackFault::plain(path.display(), message);
        let folder = files::folder_of(path);
        let mut level = read_nbt(path)?;
        let data = level.get_mut("Data").filter(|data| data.is_object());
        let data = data.ok_or_else(|| fault(format!("not the {LEVEL} of a saved world: it has no `Data`")))?;
        let game_version = data.pointer("/Version/Name").and_then(Value::as_str).map(String::from);
        refuse_if_too_old(data, game_version.as_deref()).map_err(fault)?;

        let separate_file = folder.join(GENERATION);
        let (origin, generation) = if separate_file.is_file() && data.get("WorldGenSettings").is_none() {
            (&*separate_file, read_nbt(&separate_file)?.get_mut("data").map(Value::take))
        } else {
            (path, data.get_mut("WorldGenSettings").map(Value::take))
        };
        let fault = |message: String| PackFault::plain(origin.display(), message);
        let generation = generation.ok_or_else(|| {
            fault(format!("it has no seed. From 26.1, a world's folder has that under `data` in {GENERATION}"))
        })?;
        let seed = generation["seed"].as_i64().ok_or_else(|| fault("its `seed` is missing or not a number".into()))?;
        let dimensions = read_dimensions(&generation["dimensions"]).map_err(fault)?;

        let enabled = data.pointer("/DataPacks/Enabled").and_then(Value::as_array);
        let names: Vec<_> = enabled.into_iter().flatten().filter_map(Value::as_str).collect();
        let (packs, notes) = find_packs(&folder.join(Self::PACKS_FOLDER), &names);
        Ok(Self { folder: folder.into(), seed, game_version, packs, dimensions, notes })
    }

    /// If the overworld is flat, the first dimension that the game does not have and that has a terrain to show.
    pub fn own_dimension_if_flat(&self) -> Option<&str> {
        let has_terrain = |dimension: &Value| dimension["generator"]["type"] == "minecraft:noise";
        self.dimensions.iter().find(|(id, dimension)| id == OVERWORLD && !has_terrain(dimension))?;
        let is_own = |id: &str| !FileKind::Dimension.is_game_id(id);
        self.dimensions.iter().find(|(id, dimension)| is_own(id) && has_terrain(dimension)).map(|(id, _)| id.as_str())
    }

    /// The packs in the folder of a world that is yet to be made, by name. A server enables them all.
    pub fn packs_of_new_world(folder: &Path) -> Vec<PathBuf> {
        let entries = fs::read_dir(folder.join(Self::PACKS_FOLDER)).into_iter().flatten().flatten();
        let mut packs: Vec<_> = entries.map(|entry| entry.path()).collect();
        packs.retain(|path| path.join(META).is_file() || (path.is_file() && has_extension(path, &["zip"])));
        packs.sort();
        packs
    }
}

fn refuse_if_too_old(data: &Value, game_version: Option<&str>) -> Result<(), String> {
    let old_seed = data["RandomSeed"].as_i64();
    let is_too_old = data["DataVersion"].as_i64().map_or(old_seed.is_some(), |version| version < FIRST_DATA_VERSION);
    if !is_too_old {
        return Ok(());
    }
    let version = game_version.map_or("an old version of Minecraft".into(), |name| format!("Minecraft {name}"));
    let seed = old_seed.or(data["WorldGenSettings"]["seed"].as_i64());
    let seed = seed.map(|seed| format!(". Its seed is {seed}")).unwrap_or_default();
    Err(format!("this world was saved by {version}, and only worlds of 1.18 and later are read{seed}"))
}

fn read_dimensions(table: &Value) -> Result<Vec<(String, Value)>, String> {
    let entries = table.as_object().ok_or("its `dimensions` are missing or not a compound")?;
    let read = |(id, dimension): (&String, &Value)| match full_id(id) {
        Some(id) => Ok((id, dimension.clone())),
        None => Err(format!("`{id}` in its `dimensions` is not an id")),
    };
    entries.iter().map(read).collect()
}

/// The packs in `folder` that the `names` of the enabled ones stand for, and notes on those that are not read.
fn find_packs(folder: &Path, names: &[&str]) -> (Vec<ListedPack>, Vec<String>) {
    let place_of_game = names.iter().position(|&name| name == GAME).unwrap_or(0);
    let mut packs = Vec::new();
    let mut built_in = Vec::new();
    let mut missing = Vec::new();
    let mut beneath_game = Vec::new();
    for (place, &name) in names.iter().enumerate().filter(|&(_, &name)| name != GAME) {
        let Some(file) = name.strip_prefix("file/") else {
            built_in.push(format!("`{name}`"));
            continue;
        };
        let path = folder.join(file);
        let is_plain_name = matches!(Path::new(file).components().collect::<Vec<_>>()[..], [Component::Normal(_)]);
        if !is_plain_name || !path.exists() {
            missing.push(format!("`{file}`"));
            continue;
        }
        if place < place_of_game {
            beneath_game.push(format!("`{file}`"));
        }
        packs.push(ListedPack { path, is_enabled: place >= place_of_game });
    }
    let mut notes = Vec::new();
    for (names, note) in [
        (missing, "enabled, but not in the world's `datapacks`, so left out"),
        (beneath_game, "beneath the game's own data, whose files win, so switched off here"),
        (built_in, "part of the game or of a mod, so left out. If a mod shapes the terrain, add its jar as a pack"),
    ] {
        if !names.is_empty() {
            notes.push(format!("{}: {note}", listed(&names)));
        }
    }
    (packs, notes)
}
