//! One pack, the game's own data, or a loose file, read into memory.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use md5::{Digest, Md5};

use super::archive::{Archive, Tally, read_loose};
use super::file::{File, FileKind, PackFault};
use super::json::Read;
use super::meta::{Format, Meta};

pub(super) const META: &str = "pack.mcmeta";

type Files = Vec<(FileKind, String, Arc<File>)>;

/// A pack's terrain files, for every version of the game.
#[derive(Debug, Default)]
pub struct Pack {
    pub path: PathBuf,
    /// The folder within it that holds the pack, with its `/`. The game needs it to be empty.
    pub(super) root: String,
    pub(super) meta_file: Option<Arc<File>>,
    pub(super) meta: Meta,
    /// The pack's own files, then those of each overlay.
    pub(super) layers: Vec<Files>,
    /// The file, if it is one density function, noise settings or dimension by itself.
    pub(super) loose: Option<Arc<File>>,
    /// What the user should know about it.
    pub(super) notes: Vec<String>,
    pub(super) tally: Tally,
}

impl Pack {
    /// Whether `path` is a folder, or a file that is named or starts like a pack or a loose file.
    pub fn is_at(path: &Path) -> bool {
        let starts_like_zip = || {
            let mut start = [0; 4];
            std::fs::File::open(path).and_then(|mut file| std::io::Read::read_exact(&mut file, &mut start)).is_ok()
                && start == *b"PK\x03\x04"
        };
        path.is_dir() || (path.is_file() && (has_extension(path, &["zip", "jar", "json"]) || starts_like_zip()))
    }

    /// Whether `path` is the game's own data, and not a pack to put on top of it.
    pub fn is_game(path: &Path) -> bool {
        game_format(path).is_ok()
            && Archive::open(path).is_ok_and(|archive| !archive.list("data/minecraft/").is_empty())
    }

    /// The pack that the file at `path` lies in, or is the `pack.mcmeta` of.
    pub fn around(path: &Path) -> Option<&Path> {
        let holds = |folder: &&Path| path.starts_with(folder.join("data")) || path == folder.join(META);
        path.ancestors().filter(holds).find(|folder| folder.join(META).is_file())
    }

    pub fn open(path: &Path) -> Read<Self> {
        let mut pack = Self { path: path.into(), ..Self::default() };
        if has_extension(path, &["json"]) && path.is_file() {
            let file = read_loose(path)?;
            return Ok(Self { tally: Tally::of(&file), loose: Some(file), ..pack });
        }
        let (mut archive, name) = (Archive::open(path)?, pack.name());
        let root = top_folder(&archive).unwrap_or_default();
        pack.meta_file = archive.read(&format!("{root}{META}"))?;
        match pack.meta_file.as_ref().map(File::root) {
            Some(Ok(meta)) => pack.meta = Meta::read(meta)?,
            Some(Err(_)) => pack.notes.push(format!("{name}: its {META} is not JSON, so no overlay or filter applies")),
            None if has_extension(path, &["jar"]) || is_root(&archive, &root) => {}
            None => {
                let message = format!("not a data pack: it has no {META} and no `data` folder");
                return Err(PackFault::plain(path.display(), message));
            }
        }
        pack.notes.extend(pack.meta.formats.refusal().map(|format| format!("{name}: its {META} declares {format}")));
        pack.notes.extend(pack.meta.unread.iter().map(|expression| {
            format!("{name}: the filter `{expression}` in its {META} is not understood, so it hides nothing here")
        }));
        let overlays = pack.meta.overlays.iter().map(|(folder, _)| format!("{root}{folder}/"));
        let roots = [root.clone()].into_iter().chain(overlays);
        pack.layers = roots.map(|root| archive.terrain_files(&root)).collect::<Read<_>>()?;
        Ok(Self { root, tally: archive.tally, ..pack })
    }

    /// The file's or folder's own name.
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into()
    }

    /// Whether it is one JSON file, which the game cannot load.
    pub fn is_loose(&self) -> bool {
        self.loose.is_some()
    }

    /// Identifies its terrain files, whether they are in a folder or a zip.
    pub fn digest(&self) -> String {
        let mut hasher = Md5::new();
        for (kind, id, file) in self.layers.iter().flatten() {
            hasher.update(format!("{} {id} {}\n", kind.noun(), file.text.len()));
            hasher.update(&file.text);
        }
        self.loose.iter().for_each(|file| hasher.update(&file.text));
        format!("{:032x}", u128::from_be_bytes(hasher.finalize().into()))
    }

    /// The files that a game of this format reads. A later one beats an earlier.
    pub(super) fn files(&self, game: Format) -> impl Iterator<Item = &(FileKind, String, Arc<File>)> {
        let is_active =
            [true].into_iter().chain(self.meta.overlays.iter().map(move |(_, formats)| formats.admit(game)));
        self.layers.iter().zip(is_active).filter(|&(_, is_active)| is_active).flat_map(|(files, _)| files)
    }
}

/// The format of the client jar, or the unpacked one, at `path`.
pub(super) fn game_format(path: &Path) -> Read<Format> {
    let not_the_game = || PackFault::plain(path.display(), "not Minecraft's client jar: it has no version.json");
    Format::of_game(Archive::open(path)?.read("version.json")?.ok_or_else(not_the_game)?.root()?)
}

pub(super) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

fn is_root(archive: &Archive, folder: &str) -> bool {
    archive.list(folder).iter().any(|name| name == META || name == "data/")
}

/// The one folder that holds the pack, where someone zipped the folder instead of its content.
fn top_folder(archive: &Archive) -> Option<String> {
    if is_root(archive, "") {
        return None;
    }
    let mut roots = archive.list("");
    roots.retain(|name| name.ends_with('/') && name != "__MACOSX/" && archive.list(name).contains(META));
    roots.pop_first().filter(|_| roots.is_empty())
}
