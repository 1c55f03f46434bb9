//! The game's own data with packs on top, where the highest pack that has a file wins.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::misplaced::{PathScan, scan_paths};
use super::mods::{Mods, tectonic};
use super::packs::{GameChoice, GameRecord, Pack, TerrainFile, game_format, where_to_find_game};
use super::worldgen::{Function, format_of_content, read_noise};
use crate::datapack::biomes::BiomeSourceCache;
use crate::datapack::findings::{MAX_FINDINGS, Misplaced, PackCheck};
use crate::datapack::ids::FileKind;
use crate::datapack::json::{File, Node, PackFault, PackResult};
use crate::datapack::version::Format;
use crate::files::{InputKind, add_input};
use crate::noise::NormalNoise;
use crate::suggest;

/// Bounds the memory of the noises: each amplitude becomes two octaves, with tables of their own.
const MAX_AMPLITUDES_IN_ALL: usize = 65_536;

/// Packs, read and parsed. Making a world of them needs no more reading.
#[derive(Debug)]
pub struct Stack {
    /// Where the game's own data was read from, if there is any.
    pub game: Option<PathBuf>,
    pub game_record: GameRecord,
    /// The game's own files, including those that packs override.
    pub(super) game_pack: Option<Pack>,
    /// How that game was chosen.
    pub(crate) game_choice: GameChoice,
    /// The world preset that was chosen, if one was. See [`Self::choose_dimensions`].
    pub(super) world_preset: Option<String>,
    /// Lowest first.
    pub packs: Vec<Pack>,
    pub functions: BTreeMap<String, PackResult<Function>>,
    pub noises: BTreeMap<String, PackResult<NormalNoise>>,
    /// The format of the game, or if there is none, one that the packs are for.
    pub format: Format,
    pub(crate) mods: Mods,
    pub(super) files: BTreeMap<(FileKind, String), Arc<File>>,
    /// For each pack, the files that are not read. Listing them is slow, so it waits until a message needs it.
    scans: OnceLock<Vec<PathScan>>,
    /// The lists of biomes that have been arranged for searching.
    pub(crate) biome_sources: BiomeSourceCache,
    /// The result of [`Self::check`].
    pub(crate) checked: OnceLock<PackCheck>,
}

impl Stack {
    /// `game` is a client jar, or an unpacked one.
    /// `changes` are to the settings of the mod Tectonic.
    pub fn load(game: Option<&Path>, packs: &[PathBuf], changes: &tectonic::Values) -> PackResult<Self> {
        let mut packs = Pack::open_all(packs)?;
        let (format, game) = match game {
            Some(path) => {
                let (format, game) = open_game(path)?;
                (format, Some(game))
            }
            None => (format_without_game(&packs), None),
        };
        let mods = Mods::select(&mut packs, changes)?;
        for path in game.iter().chain(&packs).flat_map(Pack::own_paths) {
            add_input(&path, InputKind::Data);
        }
        let record = |game: &Pack| GameRecord { version: format.version().into(), digest: game.terrain_digest() };
        let mut stack = Self {
            files: files_in_effect(game.iter().chain(&packs), format),
            game_record: game.as_ref().map(record).unwrap_or_default(),
            game: game.as_ref().map(|game| game.path.clone()),
            game_pack: game,
            game_choice: GameChoice::default(),
            world_preset: None,
            packs,
            format,
            mods,
            functions: BTreeMap::new(),
            noises: BTreeMap::new(),
            scans: OnceLock::new(),
            biome_sources: BiomeSourceCache::default(),
            checked: OnceLock::new(),
        };
        stack.mods.modify_files(&mut stack.files)?;
        stack.functions = stack.parse_all(FileKind::Function, Function::read);
        stack.mods.modify_functions(&mut stack.functions, format)?;
        stack.noises = stack.parse_all(FileKind::Noise, read_noise);
        let amplitudes: usize = stack.noises.values().flatten().map(|noise| noise.amplitudes.len()).sum();
        if amplitudes > MAX_AMPLITUDES_IN_ALL {
            let message =
                format!("the noises of a world's packs may have at most {MAX_AMPLITUDES_IN_ALL} amplitudes in all");
            return Err(PackFault::plain("", message));
        }
        Ok(stack)
    }

    /// A stack with no game and no packs, for writing a pack in this format.
    pub fn empty(format: Format) -> PackResult<Self> {
        Ok(Self { format, ..Self::load(None, &[], &tectonic::Values::default())? })
    }

    fn parse_all<T>(&self, kind: FileKind, read: fn(Node, Format) -> PackResult<T>) -> BTreeMap<String, PackResult<T>> {
        self.all(kind).map(|(id, file)| (id.into(), file.root().and_then(|root| read(root, self.format)))).collect()
    }

    pub fn file(&self, kind: FileKind, id: &str) -> Option<&Arc<File>> {
        self.files.get(&(kind, id.into()))
    }

    /// The kind and id of `file`, unless it is a loose one from outside the packs.
    pub(crate) fn id_of(&self, file: &File) -> Option<(FileKind, &str)> {
        self.files.iter().find(|(_, known)| known.origin == file.origin).map(|((kind, id), _)| (*kind, id.as_str()))
    }

    pub(crate) fn all(&self, kind: FileKind) -> impl Iterator<Item = (&str, &Arc<File>)> {
        self.files.iter().filter(move |((found, _), _)| *found == kind).map(|((_, id), file)| (id.as_str(), file))
    }

    /// Whether `id` is missing only for want of the game's own data, as far as can be told.
    pub fn needs_game_for(&self, id: &str) -> bool {
        self.game.is_none() && id.starts_with("minecraft:")
    }

    /// Whether `id` is in the game's namespace, and no file of its kind was read from the game.
    pub(crate) fn may_be_games(&self, kind: FileKind, id: &str) -> bool {
        let has_kind = |game: &Pack| game.files(self.format).any(|file| file.kind == kind);
        id.starts_with("minecraft:") && self.file(kind, id).is_none() && !self.game_pack.as_ref().is_some_and(has_kind)
    }

    /// Says that no pack has this file, and what to do about it.
    pub fn missing(&self, kind: FileKind, id: &str) -> String {
        let path = PathBuf::from(kind.path_in_pack(id));
        if let Some(Misplaced { fault, .. }) = self.misplaced().find(|file| path.starts_with(&file.meant_for)) {
            format!("no pack has the {} `{id}`. See {}: {}", kind.noun(), fault.origin, fault.message)
        } else if self.needs_game_for(id) {
            format!("no pack has the {} `{id}`. {}", kind.noun(), where_to_find_game())
        } else {
            suggest::unknown(kind.noun(), id, self.all(kind).map(|(id, _)| id))
        }
    }

    /// For each pack, what it holds besides the terrain files that are read.
    pub(crate) fn scans(&self) -> &[PathScan] {
        let scan = |pack: &Pack| if pack.is_loose() { PathScan::default() } else { scan_paths(pack) };
        self.scans.get_or_init(|| self.packs.iter().map(scan).collect())
    }

    /// The first few files that look meant for terrain, but that the game does not read.
    pub(crate) fn misplaced(&self) -> impl Iterator<Item = &Misplaced> {
        self.scans().iter().flat_map(|scan| &scan.misplaced).take(MAX_FINDINGS)
    }

    /// A note on each pack that a patch pack was made to go on top of, and that is not beneath it as it was then.
    pub fn notes_on_patches(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.packs.iter().all(|pack| pack.beneath().is_empty()) {
            return notes;
        }
        for (index, patch) in self.packs.iter().enumerate() {
            let lower = &self.packs[..index];
            for wanted in patch.beneath() {
                if lower.iter().any(|pack| pack.has_digest(&wanted.digest)) {
                    continue;
                }
                let has_name = lower.iter().any(|pack| pack.name() == wanted.name);
                let state = if has_name { "has changed since" } else { "is not beneath it" };
                notes.push(format!("{} was made to go on top of `{}`, which {state}", patch.name(), wanted.name));
            }
        }
        notes
    }

    /// What the user should know about the packs, for a world that is made of the files `used`.
    pub fn notes(&self, used: &[Arc<File>]) -> Vec<String> {
        let mut notes = self.mods.notes();
        let used: HashSet<_> = used.iter().map(|file| &file.origin).collect();
        for pack in &self.packs {
            notes.extend(pack.parts().into_iter().flat_map(|part| part.notes.clone()));
            let mut files = pack.files(self.format).map(|entry| &entry.file).chain(&pack.loose).peekable();
            if files.peek().is_none() && pack.meta.filters.is_empty() {
                notes.push(format!(
                    "{} changes no terrain: it has no density functions, noises or dimensions",
                    pack.name()
                ));
            } else if !files.any(|file| used.contains(&file.origin))
                && pack.files(self.format).all(|entry| entry.kind.shapes_terrain())
            {
                notes.push(format!("{} changes no terrain in this dimension", pack.name()));
            }
        }
        notes
    }
}

/// The oldest format from [`Format::WITHOUT_GAME`] on that every pack can be for.
fn format_without_game(packs: &[Pack]) -> Format {
    let needed = |pack: &Pack| match &pack.loose {
        Some(file) => file.root().map_or(Format::WITHOUT_GAME, format_of_content),
        None => pack.meta.formats.nearest_to(Format::WITHOUT_GAME),
    };
    packs.iter().map(needed).fold(Format::WITHOUT_GAME, Format::max)
}

/// The files that are left once each pack, lowest first, has hidden and replaced those beneath it.
fn files_in_effect<'a>(
    packs: impl Iterator<Item = &'a Pack>,
    format: Format,
) -> BTreeMap<(FileKind, String), Arc<File>> {
    let mut files = BTreeMap::<(FileKind, String), _>::new();
    for pack in packs.flat_map(Pack::parts) {
        files.retain(|(kind, id), _| !pack.meta.hides(*kind, id));
        for TerrainFile { kind, id, file } in pack.own_files(format) {
            files.insert((*kind, id.clone()), Arc::clone(file));
        }
    }
    files
}

fn open_game(path: &Path) -> PackResult<(Format, Pack)> {
    let format = game_format(path)?;
    if let Some(format) = format.refusal() {
        return Err(PackFault::plain(path.display(), format!("this game has {format}")));
    }
    let game = Pack::open(path)?;
    if !game.files(format).any(|entry| entry.kind == FileKind::Settings) {
        let message = "it holds no terrain files: the jars of servers and of the oldest versions have none. \
                       Give a newer client jar, or a folder with this version.json and the `data` that the game's reports give";
        return Err(PackFault::plain(path.display(), message));
    }
    Ok((format, game))
}
