//! One pack, a mod, the game's own data, or a loose file, read into memory.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use md5::{Digest, Md5};

use super::archive::{Archive, ReadTotals, TerrainFile, path_on_disk, read_loose};
use super::locate::{Location, locate};
use super::meta::{Meta, Overlay, read_game_format};
use super::mod_jar::ModContents;
use super::records::PackRecord;
use crate::datapack::ids::FileKind;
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
    /// Present if it is a mod.
    pub(crate) of_mod: Option<ModContents>,
    /// The origins of its files whose load conditions do not hold.
    pub(crate) unloaded: HashSet<String>,
    /// What the user should know about it.
    pub(crate) notes: Vec<String>,
    pub(crate) totals: ReadTotals,
}

impl Pack {
    /// Whether `path` is a folder, or a file that is named or starts like a pack or a loose file. A path
    /// that leads into such a file counts too.
    pub fn is_at(path: &Path) -> bool {
        let path = path_on_disk(path);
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

    /// Where a pack with this [name](Self::name) would be in `folder`. A name cannot lead out of it.
    pub fn path_in(folder: &Path, name: &str) -> PathBuf {
        let steps = Path::new(name).components().rev().take_while(|step| matches!(step, Component::Normal(_)));
        let mut path = folder.to_owned();
        path.extend(Vec::from_iter(steps).into_iter().rev());
        path
    }

    /// Whether two paths lead to the same folder or file, which may be within an archive.
    pub fn is_same_path(a: &Path, b: &Path) -> bool {
        let [outer_a, outer_b] = [a, b].map(path_on_disk);
        a.strip_prefix(outer_a) == b.strip_prefix(outer_b) && same_file::is_same_file(outer_a, outer_b).unwrap_or(false)
    }

    pub fn open(path: &Path) -> PackResult<Self> {
        if has_extension(path, &["json"]) && path.is_file() {
            let file = read_loose(path)?;
            return Ok(Self { totals: ReadTotals::of(&file), loose: Some(file), path: path.into(), ..Self::default() });
        }
        let mut archive = Archive::open(path)?;
        match locate(&mut archive)? {
            Location::Folder(root) => {
                let mut pack = Self::read(&mut archive, root)?;
                if !pack.root.is_empty() && !pack.is_wrapped_in_folder() {
                    let (name, root) = (pack.name(), &pack.root);
                    pack.notes.push(format!("{name}: the pack is its folder `{root}`, and the game needs just that"));
                }
                Ok(pack)
            }
            Location::Archive(name) => Self::open(&path.join(name)),
        }
    }

    /// The packs at `paths`, within the limits of one world.
    pub(crate) fn open_all(paths: &[PathBuf]) -> PackResult<Vec<Self>> {
        let mut totals = ReadTotals::default();
        let mut packs = Vec::new();
        for path in paths {
            let pack = Self::open(path)?;
            totals.add(pack.totals, path)?;
            packs.push(pack);
        }
        Ok(packs)
    }

    /// The pack or the mod in the folder `root` of `archive`.
    pub(super) fn read(archive: &mut Archive, root: String) -> PackResult<Self> {
        let mut pack = Self { path: archive.path.clone(), root, ..Self::default() };
        pack.meta_file = archive.read(&format!("{}{META}", pack.root))?;
        pack.read_meta()?;
        pack.layers.push(archive.terrain_files(&pack.root)?);
        for overlay in &pack.meta.overlays {
            pack.layers.push(archive.terrain_files(&format!("{}{}/", pack.root, overlay.folder))?);
        }
        pack.read_mod(archive)?;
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
            return vec![self.path_on_disk().into()];
        }
        let root = self.path.join(&self.root);
        let overlays = self.meta.overlays.iter().map(|overlay| overlay.folder.as_str());
        let of_mod = self.of_mod.iter().flat_map(|_| ModContents::PATHS);
        [META, "pack.png", "data"].into_iter().chain(overlays).chain(of_mod).map(|name| root.join(name)).collect()
    }

    /// Whether its folder was zipped or copied in place of its content, which the game cannot load. A repository is
    /// not meant for the game: its pack lies deeper, or in a folder beside other files.
    pub(crate) fn is_wrapped_in_folder(&self) -> bool {
        let is_alone = || std::fs::read_dir(&self.path).map_or(true, |entries| entries.count() == 1);
        self.root.matches('/').count() == 1 && is_alone()
    }

    /// The archive that its path leads into, or else that path.
    pub fn path_on_disk(&self) -> &Path {
        path_on_disk(&self.path)
    }

    /// The packs that it consists of, lowest first. Only a mod has more than itself.
    pub(crate) fn parts(&self) -> Vec<&Self> {
        let Some(contents) = &self.of_mod else { return vec![self] };
        contents.nested.iter().flat_map(Self::parts).chain([self]).chain(contents.built_in.as_deref()).collect()
    }

    /// The part that says which versions of the game it is for.
    pub(crate) fn main_part(&self) -> &Self {
        self.of_mod.as_ref().and_then(|contents| contents.built_in.as_deref()).unwrap_or(self)
    }

    /// The packs that this one was made to go on top of, lowest first.
    pub fn beneath(&self) -> &[PackRecord] {
        &self.meta.beneath
    }

    /// The file's or folder's own name. For a path that leads into an archive, it starts with the archive's.
    pub fn name(&self) -> String {
        let outside = self.path_on_disk().parent().unwrap_or(Path::new(""));
        let steps = self.path.strip_prefix(outside).unwrap_or(&self.path).iter();
        steps.map(|step| step.to_string_lossy()).collect::<Vec<_>>().join("/")
    }

    /// Whether it is one JSON file, which the game cannot load.
    pub fn is_loose(&self) -> bool {
        self.loose.is_some()
    }

    /// Identifies its terrain files, whether they are in a folder or a zip.
    pub fn digest(&self) -> String {
        self.digest_of(self.all_files())
    }

    /// Whether `digest` identifies it. One that release 0.1.0 stored covers only the kinds of file that it read.
    pub fn has_digest(&self, digest: &str) -> bool {
        let layers = self.layers_where(|overlay| overlay.condition.is_none());
        self.digest() == digest
            || self.digest_of(layers.filter(|entry| entry.kind <= FileKind::DimensionType)) == digest
    }

    fn digest_of<'a>(&self, files: impl Iterator<Item = &'a TerrainFile>) -> String {
        let mut hasher = Md5::new();
        for TerrainFile { kind, id, file } in files {
            hasher.update(format!("{} {id} {}\n", kind.noun(), file.text.len()));
            hasher.update(&file.text);
        }
        if let Some(file) = &self.loose {
            hasher.update(&file.text);
        }
        format!("{:032x}", u128::from_be_bytes(hasher.finalize().into()))
    }

    /// The digest of only the files that shape the bare terrain.
    pub fn terrain_digest(&self) -> String {
        self.digest_of(self.all_files().filter(|entry| entry.kind.shapes_terrain()))
    }

    /// The files that a game of this format reads. A later file replaces an earlier one of the same id.
    pub(crate) fn files(&self, game: Format) -> impl Iterator<Item = &TerrainFile> {
        self.parts().into_iter().flat_map(move |part| part.own_files(game))
    }

    /// [`Self::files`], without those of its other parts.
    pub(crate) fn own_files(&self, game: Format) -> impl Iterator<Item = &TerrainFile> {
        let files = self.layers_where(move |overlay| overlay.is_active(game));
        files.filter(|entry| !self.unloaded.contains(&entry.file.origin))
    }

    /// Its files for any version of the game, and for any mods.
    pub(crate) fn all_files(&self) -> impl Iterator<Item = &TerrainFile> {
        self.parts().into_iter().flat_map(|part| part.layers.iter().flatten())
    }

    /// The pack's own files, and those of the overlays that `applies` picks.
    fn layers_where(&self, applies: impl Fn(&Overlay) -> bool) -> impl Iterator<Item = &TerrainFile> {
        let is_active = [true].into_iter().chain(self.meta.overlays.iter().map(applies));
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
