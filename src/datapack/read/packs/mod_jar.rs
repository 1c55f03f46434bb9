//! What a mod's jar has besides its `data`: the mod's ids, its built-in packs, and the jars of other mods.

use std::path::Path;
use std::sync::Arc;

use toml_edit::DocumentMut;

use super::archive::Archive;
use super::locate::has_terrain;
use super::pack::{META, Pack, has_extension};
use crate::datapack::findings::listed;
use crate::datapack::json::{File, Node, PackFault, PackResult};

const FABRIC: &str = "fabric.mod.json";
/// The files that describe a mod: Fabric's, NeoForge's and Forge's.
const METADATA: [&str; 3] = [FABRIC, "META-INF/neoforge.mods.toml", "META-INF/mods.toml"];
pub(super) const BUILT_IN_PACKS: &str = "resourcepacks/";
const NESTED_JARS: [&str; 2] = ["META-INF/jars/", "META-INF/jarjar/"];

/// The largest file of metadata. Parsed TOML takes far more memory than its text.
const MAX_METADATA_BYTES: usize = 1 << 20;
/// The most built-in packs of one mod.
const MAX_BUILT_IN_PACKS: usize = 1024;

/// A mod that a jar declares.
#[derive(Debug)]
pub(crate) struct ModName {
    pub id: String,
    pub version: String,
}

/// The parts of a mod.
#[derive(Debug, Default)]
pub(crate) struct ModContents {
    pub names: Vec<ModName>,
    /// The mods in its jar, which lie beneath it.
    pub nested: Vec<Pack>,
    /// The built-in pack that is taken to be on, which lies above it.
    pub built_in: Option<Box<Pack>>,
}

impl ModContents {
    /// What is read of an unpacked mod, and not of a pack.
    pub(super) const PATHS: [&str; 3] = [FABRIC, "META-INF", BUILT_IN_PACKS];
}

pub(super) fn is_mod(archive: &Archive, folder: &str) -> bool {
    METADATA.iter().any(|name| archive.has(&format!("{folder}{name}")))
}

impl Pack {
    /// The mods that it is and that it holds.
    pub(crate) fn mod_names(&self) -> impl Iterator<Item = &ModName> {
        self.parts().into_iter().flat_map(|part| &part.of_mod).flat_map(|contents| &contents.names)
    }

    /// Fills in [`Self::of_mod`], if it is a mod. Its own files have been read.
    pub(super) fn read_mod(&mut self, archive: &mut Archive) -> PackResult<()> {
        if self.root.contains(BUILT_IN_PACKS) || !is_mod(archive, &self.root) {
            return Ok(());
        }
        let names = self.read_names(archive)?;
        let built_in = match self.choose_built_in(archive, &names)? {
            Some(name) => Some(Box::new(Self::read(archive, format!("{}{BUILT_IN_PACKS}{name}/", self.root))?)),
            None => None,
        };
        let mut nested = Vec::new();
        for folder in NESTED_JARS.map(|folder| format!("{}{folder}", self.root)) {
            for name in archive.list(&folder).iter().filter(|name| has_extension(Path::new(name), &["jar"])) {
                let mut inner = archive.open_inner(&format!("{folder}{name}"))?;
                nested.push(Self::read(&mut inner, String::new())?);
                archive.totals = inner.totals;
            }
        }
        self.of_mod = Some(ModContents { names, nested, built_in });
        Ok(())
    }

    fn read_names(&mut self, archive: &mut Archive) -> PackResult<Vec<ModName>> {
        let mut names = Vec::new();
        for path in METADATA {
            let Some(file) = archive.read(&format!("{}{path}", self.root))? else { continue };
            if file.text.len() > MAX_METADATA_BYTES {
                let message = format!("too large: a mod's metadata may be at most {} MiB", MAX_METADATA_BYTES >> 20);
                return Err(PackFault::plain(&file.origin, message));
            }
            let declared = if path == FABRIC { fabric_names(&file) } else { forge_names(&file) };
            match declared {
                Some(declared) => names.extend(declared),
                None => self.notes.push(format!("{}: no mod's id can be read from its {path}", self.name())),
            }
        }
        Ok(names)
    }

    /// Which built-in packs are on is up to the mod's code. This takes the one that has the mod's id as its name or,
    /// if the mod has no other terrain, the only one with terrain. The others with terrain get a note.
    fn choose_built_in(&mut self, archive: &Archive, names: &[ModName]) -> PackResult<Option<String>> {
        let folder = format!("{}{BUILT_IN_PACKS}", self.root);
        let listing = archive.list(&folder);
        if listing.len() > MAX_BUILT_IN_PACKS {
            let message = format!("too large: a mod may have at most {MAX_BUILT_IN_PACKS} built-in packs");
            return Err(PackFault::plain(self.path.display(), message));
        }
        let mut packs: Vec<_> = listing.iter().filter_map(|name| name.strip_suffix('/')).collect();
        packs.retain(|name| {
            archive.has(&format!("{folder}{name}/{META}")) && has_terrain(archive, &format!("{folder}{name}/"))
        });
        let own_name = self.name();
        let mut chosen = packs.iter().copied().find(|&name| names.iter().any(|of_mod| of_mod.id == name));
        if let (None, &[only]) = (chosen, &packs[..])
            && self.all_files().next().is_none()
        {
            self.notes.push(format!("{own_name}: its built-in pack `{only}` is taken to be on"));
            chosen = Some(only);
        }
        packs.retain(|&name| Some(name) != chosen);
        if let Some(first) = packs.first() {
            let others: Vec<_> = packs.iter().map(|name| format!("`{name}`")).collect();
            self.notes.push(format!(
                "{own_name} has built-in packs that are taken to be off: {}. To switch one on, add it as a pack by a \
                 path such as {own_name}/{folder}{first}",
                listed(&others)
            ));
        }
        Ok(chosen.map(String::from))
    }
}

/// The mod's id, and the others that it answers to.
fn fabric_names(file: &Arc<File>) -> Option<Vec<ModName>> {
    let root = file.root().ok()?;
    let version = root.get("version").and_then(|field| field.text().ok()).unwrap_or_default();
    let aliases = root.get("provides").and_then(|list| list.items().ok()).unwrap_or_default();
    let name = |field: Node| Some(ModName { id: field.text().ok()?.into(), version: version.into() });
    [root.get("id")?].into_iter().chain(aliases).map(name).collect()
}

fn forge_names(file: &File) -> Option<Vec<ModName>> {
    let tree: DocumentMut = file.text.parse().ok()?;
    let mods = tree.get("mods")?;
    let mut names = Vec::new();
    for entry in (0..).map_while(|index| mods.get(index)) {
        let text = |key| entry.get(key).and_then(|item| item.as_str());
        names.push(ModName { id: text("modId")?.into(), version: text("version").unwrap_or_default().into() });
    }
    Some(names)
}
