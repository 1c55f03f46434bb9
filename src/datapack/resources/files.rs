//! The `assets` of a stack of packs, where the highest pack that has a file wins.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bitmap::Bitmap;
use crate::datapack::json::{File, PackFault, PackResult};
use crate::datapack::read::{Archive, MAX_FILE_BYTES, META, Meta, Stack};
use crate::datapack::version::Format;
use crate::files::{InputKind, add_input};

/// The kinds of file, by their folders.
#[derive(Clone, Copy)]
pub(super) enum Asset {
    BlockStates,
    Model,
    Texture,
}

impl Asset {
    /// The path of `id` within a pack.
    pub fn path(self, id: &str) -> String {
        let (namespace, name) = id.split_once(':').unwrap_or(("minecraft", id));
        match self {
            Self::BlockStates => format!("assets/{namespace}/blockstates/{name}.json"),
            Self::Model => format!("assets/{namespace}/models/{name}.json"),
            Self::Texture => format!("assets/{namespace}/textures/{name}.png"),
        }
    }
}

/// One pack.
struct Layer {
    archive: Archive,
    /// The folders that may hold `assets`, each with its `/`: the pack's own, and then its overlays.
    roots: Vec<String>,
    meta: Meta,
}

/// A file's place in the stack.
struct Location {
    layer: usize,
    /// Within that archive.
    path: String,
}

pub(super) struct ResourceFiles {
    /// Lowest first.
    layers: Vec<Layer>,
    /// Whether the game's own models are among them.
    pub has_game_art: bool,
    /// Faults that only leave something out.
    pub faults: Vec<PackFault>,
}

impl ResourceFiles {
    /// `packs` are resource packs, to go on top of whatever art the game and the packs of `stack` have.
    pub fn open(stack: &Stack, packs: &[PathBuf]) -> PackResult<Self> {
        let mut files = Self { layers: Vec::new(), has_game_art: false, faults: Vec::new() };
        let mut format = None;
        if let Some(game) = &stack.game {
            let mut archive = Archive::open(game)?;
            format = archive.read("version.json")?.and_then(|file| resource_format(&file));
            files.has_game_art = archive.has(&Asset::Model.path("block/cube_all"));
            files.add(archive, String::new(), None);
        }
        for pack in stack.packs.iter().filter(|pack| !pack.is_loose()) {
            files.add(Archive::open(&pack.path)?, pack.root.clone(), format);
        }
        for path in packs {
            let archive = Archive::open(path)?;
            let root = find_root(&archive, path)?;
            add_input(&if path.is_dir() { path.join(&root).join("assets") } else { path.clone() }, InputKind::Data);
            files.add(archive, root, format);
        }
        Ok(files)
    }

    /// Overlays apply only if the game's resource `format` is known.
    fn add(&mut self, mut archive: Archive, root: String, format: Option<Format>) {
        let file = archive.read(&format!("{root}{META}"));
        let meta = file.and_then(|file| file.map(|file| Meta::read(file.root()?)).transpose());
        if !has_assets(&archive, &root) && !meta.iter().flatten().any(|meta| !meta.overlays.is_empty()) {
            return;
        }
        let meta = meta.map_err(|fault| self.faults.push(fault)).ok().flatten().unwrap_or_default();
        let overlays =
            meta.overlays.iter().filter(|overlay| format.is_some_and(|format| overlay.has_assets_for(format)));
        let overlays = overlays.map(|overlay| format!("{root}{}/", overlay.folder));
        let roots = [root.clone()].into_iter().chain(overlays).collect();
        self.layers.push(Layer { archive, roots, meta });
    }

    fn find(&self, path: &str) -> Option<Location> {
        // An id may have dots in it, but must not lead out of its pack.
        if path.split('/').any(|step| step == "..") {
            return None;
        }
        let (namespace, within) = path.strip_prefix("assets/")?.split_once('/')?;
        for (layer, Layer { archive, roots, meta }) in self.layers.iter().enumerate().rev() {
            if let Some(path) = roots.iter().rev().map(|root| format!("{root}{path}")).find(|path| archive.has(path)) {
                return Some(Location { layer, path });
            }
            if meta.hides_path(namespace, within) {
                break;
            }
        }
        None
    }

    pub fn has(&self, kind: Asset, id: &str) -> bool {
        self.find(&kind.path(id)).is_some()
    }

    pub fn json(&mut self, kind: Asset, id: &str) -> PackResult<Option<Arc<File>>> {
        self.find(&kind.path(id)).map(|location| self.json_at(&location)).transpose()
    }

    fn json_at(&mut self, location: &Location) -> PackResult<Arc<File>> {
        let archive = &mut self.layers[location.layer].archive;
        let bytes = archive.read_bytes(&location.path, MAX_FILE_BYTES)?.unwrap_or_default();
        Ok(File::new(archive.path.join(&location.path).display().to_string(), &bytes))
    }

    /// The picture `id`, or its first frame, and the path of its file.
    pub fn picture(&mut self, id: &str) -> PackResult<Option<(Bitmap, PathBuf)>> {
        let path = Asset::Texture.path(id);
        let Some(location) = self.find(&path) else { return Ok(None) };
        let archive = &mut self.layers[location.layer].archive;
        let origin = archive.path.join(&location.path);
        let bytes = archive.read_bytes(&location.path, MAX_FILE_BYTES)?.unwrap_or_default();
        let mut bitmap = Bitmap::from_png(&bytes).map_err(|cause| PackFault::plain(origin.display(), cause))?;
        if let Some(meta) = self.find(&format!("{path}.mcmeta")).filter(|meta| meta.layer >= location.layer)
            && let Some(animation) = self.json_at(&meta)?.root()?.get("animation")
        {
            bitmap = bitmap.first_frame(animation)?;
        }
        Ok(Some((bitmap, origin)))
    }
}

fn has_assets(archive: &Archive, root: &str) -> bool {
    !archive.list(&format!("{root}assets/")).is_empty()
}

/// The top of a resource pack, or the one folder there that it was zipped in.
fn find_root(archive: &Archive, path: &Path) -> PackResult<String> {
    let is_pack = |root: &String| has_assets(archive, root) || archive.has(&format!("{root}{META}"));
    let folders = archive.list("").into_iter().filter(|name| name.ends_with('/') && name != "__MACOSX/");
    let roots = Vec::from_iter([String::new()].into_iter().chain(folders).filter(is_pack));
    let has_art = |root: &str| {
        has_assets(archive, root) || archive.list(root).iter().any(|name| has_assets(archive, &format!("{root}{name}")))
    };
    match &roots[..] {
        [root, others @ ..] if (root.is_empty() || others.is_empty()) && has_art(root) => Ok(root.clone()),
        _ => Err(PackFault::plain(path.display(), "not a resource pack: it has no `assets` folder")),
    }
}

/// From a jar's `version.json`.
fn resource_format(file: &Arc<File>) -> Option<Format> {
    let version = file.root().ok()?.get("pack_version")?;
    let number = |key| version.get(key)?.number().ok().map(|number| number as u32);
    Some(Format {
        major: number("resource_major").or(number("resource"))?,
        minor: number("resource_minor").unwrap_or(0),
    })
}
