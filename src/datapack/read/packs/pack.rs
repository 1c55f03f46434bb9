//! One pack, the game's own data, or a loose file, read into memory.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use md5::{Digest, Md5};

use super::archive::{Archive, ReadTotals, TerrainFile, read_loose};
use super::meta::{Meta, read_game_format};
use super::records::PackRecord;
use crate::datapack::json::{File, PackFault, PackResult};
use crate::datapack::version::Format;

pub(crate) const META: &str = "pack.mcmeta";

/// A pack's terrain files, for every version of the game.
#[derive(Debug, Default)]
pub struct Pack {
    pub path: PathBuf,
    /// The folder within it that holds the pack, with its `/`. The game needs it to be empty.
    pub(crate) root: String,
    pub(crate) meta_file: Option<Arc<File>>,
    pub(crate) meta: Meta,
    /// The pack's own files, then those of each overlay.
    pub(crate) layers: Vec<Vec<TerrainFile>>,
    /// The file, if it is one density function, noise settings or dimension by itself.
    pub(crate) loose: Option<Arc<File>>,
    /// What the user should know about it.
    pub(crate) notes: Vec<String>,
    pub(crate) totals: ReadTotals,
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

    pub fn open(path: &Path) -> PackResult<Self> {
        let mut pack = Self { path: path.into(), ..Self::default() };
        if has_extension(path, &["json"]) && path.is_file() {
            let file = read_loose(path)?;
            return Ok(Self { totals: ReadTotals::of(&file), loose: Some(file), ..pack });
        }
        let mut archive = Archive::open(path)?;
        pack.root = top_folder(&archive).unwrap_or_default();
        pack.meta_file = archive.read(&format!("{}{META}", pack.root))?;
        if pack.meta_file.is_none() && !has_extension(path, &["jar"]) && !is_root(&archive, &pack.root) {
            let message = format!("not a data pack: it has no {META} and no `data` folder");
            return Err(PackFault::plain(path.display(), message));
        }
        pack.read_meta()?;
        pack.layers.push(archive.terrain_files(&pack.root)?);
        for overlay in &pack.meta.overlays {
            pack.layers.push(archive.terrain_files(&format!("{}{}/", pack.root, overlay.folder))?);
        }
        pack.totals = archive.totals;
        Ok(pack)
    }

    /// Reads `meta_file`, if there is one, and notes what in it has no effect.
    fn read_meta(&mut self) -> PackResult<()> {
        let name = self.name();
        let Some(file) = &self.meta_file else { return Ok(()) };
        let Ok(root) = file.root() else {
            self.notes.push(format!("{name}: its {META} is not JSON, so no overlay or filter applies"));
            return Ok(());
        };
        self.meta = Meta::read(root)?;
        if let Some(format) = self.meta.formats.refusal() {
            self.notes.push(format!("{name}: its {META} declares {format}"));
        }
        for expression in &self.meta.unread {
            self.notes.push(format!(
                "{name}: the filter `{expression}` in its {META} is not understood, so it hides nothing here"
            ));
        }
        Ok(())
    }

    /// The files and folders that the pack is made of. A pack's folder may hold other things too, such as exports.
    pub fn own_paths(&self) -> Vec<PathBuf> {
        if !self.path.is_dir() {
            return vec![self.path.clone()];
        }
        let root = self.path.join(&self.root);
        let overlays = self.meta.overlays.iter().map(|overlay| overlay.folder.as_str());
        [META, "pack.png", "data"].into_iter().chain(overlays).map(|name| root.join(name)).collect()
    }

    /// The packs that this one was made to go on top of, lowest first.
    pub fn beneath(&self) -> &[PackRecord] {
        &self.meta.beneath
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
        for TerrainFile { kind, id, file } in self.layers.iter().flatten() {
            hasher.update(format!("{} {id} {}\n", kind.noun(), file.text.len()));
            hasher.update(&file.text);
        }
        if let Some(file) = &self.loose {
            hasher.update(&file.text);
        }
        format!("{:032x}", u128::from_be_bytes(hasher.finalize().into()))
    }

    /// The files that a game of this format reads. A later file replaces an earlier one of the same id.
    pub(crate) fn files(&self, game: Format) -> impl Iterator<Item = &TerrainFile> {
        let is_active = [true].into_iter().chain(self.meta.overlays.iter().map(move |overlay| overlay.is_active(game)));
        self.layers.iter().zip(is_active).filter(|&(_, is_active)| is_active).flat_map(|(files, _)| files)
    }
}

impl PackRecord {
    pub fn of(pack: &Pack) -> Self {
        Self { name: pack.name(), digest: pack.digest() }
    }
}

/// The format of the client jar, or the unpacked one, at `path`.
pub(crate) fn game_format(path: &Path) -> PackResult<Format> {
    let not_the_game = || PackFault::plain(path.display(), "not Minecraft's client jar: it has no version.json");
    let file = Archive::open(path)?.read("version.json")?.ok_or_else(not_the_game)?;
    read_game_format(file.root()?)
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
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
    if roots.len() == 1 { roots.pop_first() } else { None }
}
