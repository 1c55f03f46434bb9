//! The game's own data with packs on top, where the highest pack that has a file wins.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::archive::Tally;
use super::check::PackCheck;
use super::file::{File, FileKind, PackFault};
use super::function::Function;
use super::identity::GameRecord;
use super::json::{Node, Read};
use super::launcher::{newest_jar, where_to_find_game};
use super::meta::{FOR_26_3, Format};
use super::pack::{Pack, game_format};
use crate::files::{InputKind, add_input};
use crate::noise::NormalSettings;
use crate::suggest;

/// Each becomes two octaves, with tables of their own.
const MAX_AMPLITUDES_IN_ALL: usize = 65_536;

/// Packs, read and parsed. Making a world of them needs no more reading.
#[derive(Debug)]
pub struct Stack {
    /// Where the game's own data was read from, if there is any.
    pub game: Option<PathBuf>,
    pub game_record: GameRecord,
    /// Lowest first.
    pub packs: Vec<Pack>,
    pub functions: BTreeMap<String, Read<Function>>,
    pub noises: BTreeMap<String, Read<NormalSettings>>,
    /// The game's, or without it the newest that is read.
    pub format: Format,
    files: BTreeMap<(FileKind, String), Arc<File>>,
    pub(super) checked: OnceLock<PackCheck>,
}

impl Stack {
    /// `game` is a client jar, an unpacked one, or a launcher's folder.
    pub fn load(game: Option<&Path>, packs: &[PathBuf]) -> Read<Self> {
        let (format, game) = match game {
            Some(path) => {
                open_game(&newest_jar(path).unwrap_or(path.into())).map(|(format, game)| (format, Some(game)))?
            }
            None => (Format::V26_2, None),
        };
        let mut tally = Tally::default();
        let open = |path: &PathBuf| Pack::open(path).and_then(|pack| tally.add(pack.tally, path).map(|()| pack));
        let packs = packs.iter().map(open).collect::<Read<Vec<_>>>()?;
        let mut files = BTreeMap::<(FileKind, String), _>::new();
        for pack in game.iter().chain(&packs) {
            add_input(&pack.path, InputKind::Data);
            files.retain(|(kind, id), _| !pack.meta.filters.iter().any(|filter| filter.hides(*kind, id)));
            files.extend(pack.files(format).map(|(kind, id, file)| ((*kind, id.clone()), Arc::clone(file))));
        }
        let (functions, noises) = Default::default();
        let record = |game: &Pack| GameRecord { version: format.version().into(), digest: game.digest() };
        let game_record = game.as_ref().map(record).unwrap_or_default();
        let mut stack = Self {
            game: game.map(|game| game.path),
            game_record,
            packs,
            functions,
            noises,
            format,
            files,
            checked: OnceLock::new(),
        };
        stack.functions = stack.parse_all(FileKind::Function, Function::read);
        stack.noises = stack.parse_all(FileKind::Noise, read_noise);
        if stack.noises.values().flatten().map(|noise| noise.amplitudes.len()).sum::<usize>() > MAX_AMPLITUDES_IN_ALL {
            let message =
                format!("the noises of a world's packs may have at most {MAX_AMPLITUDES_IN_ALL} amplitudes in all");
            return Err(PackFault::plain("", message));
        }
        Ok(stack)
    }

    fn parse_all<T>(&self, kind: FileKind, read: fn(Node) -> Read<T>) -> BTreeMap<String, Read<T>> {
        self.all(kind).map(|(id, file)| (id.into(), file.root().and_then(read))).collect()
    }

    /// Whether the game seeds the Nether's climate the old way.
    pub fn is_before_26_1(&self) -> bool {
        self.format < Format::V26_1
    }

    pub fn file(&self, kind: FileKind, id: &str) -> Option<&Arc<File>> {
        self.files.get(&(kind, id.into()))
    }

    /// The kind and id of `file`, unless it is a loose one from outside the packs.
    pub(super) fn id_of(&self, file: &File) -> Option<(FileKind, &str)> {
        self.files.iter().find(|(_, known)| known.origin == file.origin).map(|((kind, id), _)| (*kind, id.as_str()))
    }

    pub(super) fn all(&self, kind: FileKind) -> impl Iterator<Item = (&str, &Arc<File>)> {
        self.files.iter().filter(move |((found, _), _)| *found == kind).map(|((_, id), file)| (id.as_str(), file))
    }

    /// Whether `id` is missing only for want of the game's own data, as far as can be told.
    pub fn needs_game_for(&self, id: &str) -> bool {
        self.game.is_none() && id.starts_with("minecraft:")
    }

    /// Says that no pack has this file, and what to do about it.
    pub fn missing(&self, kind: FileKind, id: &str) -> String {
        if let Some(PackFault { origin, message, .. }) = self.misplaced_as(kind, id) {
            return format!("no pack has the {} `{id}`. See {origin}: {message}", kind.noun());
        }
        match self.needs_game_for(id) {
            true => format!("no pack has the {} `{id}`. {}", kind.noun(), where_to_find_game()),
            false => suggest::unknown(kind.noun(), id, self.all(kind).map(|(id, _)| id)),
        }
    }

    /// What the user should know about the packs, for a world that is made of the files `used`.
    pub fn notes(&self, used: &[Arc<File>]) -> Vec<String> {
        let mut notes = Vec::new();
        for pack in &self.packs {
            notes.extend_from_slice(&pack.notes);
            let mut files = pack.files(self.format).map(|(.., file)| file).chain(&pack.loose).peekable();
            if files.peek().is_none() && pack.meta.filters.is_empty() {
                notes.push(format!(
                    "{} changes no terrain: it has no density functions, noises or dimensions",
                    pack.name()
                ));
            } else if !files.any(|file| used.iter().any(|used| Arc::ptr_eq(used, file))) {
                notes.push(format!("{} changes no terrain in this dimension", pack.name()));
            }
        }
        notes
    }
}

fn open_game(path: &Path) -> Read<(Format, Pack)> {
    let format = game_format(path)?;
    if let Some(format) = format.refusal() {
        return Err(PackFault::plain(path.display(), format!("this game has {format}")));
    }
    let game = Pack::open(path)?;
    if !game.files(format).any(|(kind, ..)| *kind == FileKind::Settings) {
        let message = "it holds no terrain files: the jars of servers and of the oldest versions have none. \
                       Give a newer client jar, or a folder with this version.json and the `data` that the game's reports give";
        return Err(PackFault::plain(path.display(), message));
    }
    Ok((format, game))
}

pub(super) fn read_noise(root: Node) -> Read<NormalSettings> {
    if let Some(field) = root.get("base_octave").filter(|_| root.get("firstOctave").is_none()) {
        return Err(field.fault(format!("this is {FOR_26_3}")));
    }
    let first_octave = root.require_among("firstOctave", &[])?.integer(NormalSettings::FIRST_OCTAVES)? as i32;
    let list = root.require_among("amplitudes", &[])?;
    let amplitudes = list.items()?.into_iter().map(Node::number).collect::<Read<Vec<_>>>()?;
    if amplitudes.len() > NormalSettings::MAX_AMPLITUDES {
        return Err(list.fault(format!("a noise may have at most {} amplitudes", NormalSettings::MAX_AMPLITUDES)));
    }
    Ok(NormalSettings { first_octave, amplitudes })
}
