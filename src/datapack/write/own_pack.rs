//! Puts the files of a new pack into one of the packs that it was made from, in place of those that are in effect.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use similar::TextDiff;

use super::edit_files::carried_over;
use super::new_pack::NewPack;
use super::standard_json::standard_json;
use crate::datapack::ids::FileKind;
use crate::datapack::json::{File, PackFault, PackResult};
use crate::datapack::read::{Pack, Stack};
use crate::files::{self, TextChange};

/// Changes to the files of a pack in a folder, which are yet to be saved.
#[derive(Clone, Debug)]
pub struct PackUpdate {
    /// In the order of their ids.
    pub files: Vec<FileUpdate>,
    /// What the user should know, such as what the pack cannot carry.
    pub notes: Vec<String>,
}

/// One file that a [`PackUpdate`] changes or adds.
#[derive(Clone, Debug)]
pub struct FileUpdate {
    /// Its path within the pack.
    pub name: String,
    /// The name of the game or the lower pack whose file it is a copy of, if it is a new override.
    pub overrides: Option<String>,
    /// The file that is in effect until then.
    original: Option<Arc<File>>,
    change: TextChange,
}

impl FileUpdate {
    /// Whether the pack does not have it yet.
    pub fn is_new(&self) -> bool {
        self.change.before.is_none()
    }

    /// The hunks of a unified diff from the file that is in effect until then, with this many lines of context.
    pub fn diff(&self, context: usize) -> String {
        let original = self.original.as_ref().map_or("", |file| &file.text);
        let diff = TextDiff::from_lines(original, self.change.after.as_str());
        diff.unified_diff().context_radius(context).missing_newline_hint(false).to_string()
    }
}

impl PackUpdate {
    /// Writes all the files, or none. It is refused if one has changed on the disk since it was read.
    pub fn save(&self) -> io::Result<()> {
        files::change_together(&Vec::from_iter(self.files.iter().map(|file| file.change.clone())))
    }
}

/// A pack of a stack that can be written into.
pub(crate) struct OwnPack<'a> {
    stack: &'a Stack,
    pack: &'a Pack,
    higher: &'a [Pack],
}

impl<'a> OwnPack<'a> {
    /// The pack at `folder`, or `None` if the stack does not have it. The error says why it cannot be written into.
    pub fn find(stack: &'a Stack, folder: &Path) -> PackResult<Option<Self>> {
        let refuse = |message: &str| Err(PackFault::plain(folder.display(), message));
        if !folder.exists() {
            return refuse("there is no such folder. For a new pack, use `pack -o` or Save as pack");
        }
        if Pack::is_game(folder) || stack.game.as_ref().is_some_and(|game| is_within(folder, game)) {
            return refuse("the game's own data is never written into. Save into a pack of your own, or as a new pack");
        }
        if !folder.is_dir() {
            return refuse("only a pack in a folder is written into. Unpack this one, or save a new pack");
        }
        if let Some(loose) = stack.packs.iter().find(|pack| pack.is_loose()) {
            let name = loose.name();
            return refuse(&format!("this world is of the loose file {name}. To save into a pack, open that pack"));
        }
        let is_folder = |pack: &Pack| same_file::is_same_file(&pack.path, folder).unwrap_or(false);
        let index = stack.packs.iter().rposition(is_folder);
        Ok(index.map(|index| Self { stack, pack: &stack.packs[index], higher: &stack.packs[index + 1..] }))
    }

    /// The namespace for new functions: the one that most of its own files are in, or else its name.
    pub fn namespace(&self) -> String {
        let mut counts = BTreeMap::<_, usize>::new();
        for (namespace, _) in self.pack.files(self.stack.format).filter_map(|entry| entry.id.split_once(':')) {
            *counts.entry(namespace).or_default() += 1;
        }
        counts.remove("minecraft");
        counts.into_iter().max_by_key(|&(_, count)| count).map_or_else(|| self.pack.name(), |(name, _)| name.into())
    }

    /// What puts the terrain files of `patch` into effect. `seen` is the stack that the user's edits were made to,
    /// which may lack this pack.
    pub fn update(&self, mut patch: NewPack, seen: &Stack) -> Result<PackUpdate, Vec<PackFault>> {
        let mut update = PackUpdate { files: Vec::new(), notes: std::mem::take(&mut patch.notes) };
        let format = self.stack.format;
        let declared = self.pack.main_part().meta.formats.nearest_to(format);
        if declared.version() != format.version() {
            update.notes.push(format!(
                "the changes are written for Minecraft {}, but this pack is for {}. For that version, give its jar \
                 with --game",
                format.version(),
                declared.version()
            ));
        }
        let mut faults = self.new_refusals(&patch);
        for (path, text) in patch.files {
            let Some((kind, id)) = FileKind::of_path(&path) else { continue };
            match self.file_update(kind, &id, text, seen) {
                Ok(file) if file.change.before.as_ref() == Some(&file.change.after) => {}
                Ok(file) => {
                    update.notes.extend(self.note_on_versions(kind, &id, &file));
                    update.files.push(file);
                }
                Err(message) => faults.push(PackFault::plain(self.pack.path.display(), format!("{path}: {message}"))),
            }
        }
        if faults.is_empty() { Ok(update) } else { Err(faults) }
    }

    /// What the game would refuse in `patch`, except what it refuses in the same files already.
    fn new_refusals(&self, patch: &NewPack) -> Vec<PackFault> {
        let refusals_of = |mut pack: NewPack| {
            pack.make_standard();
            pack.refusals(self.stack)
        };
        let mut unedited = patch.clone();
        for (path, text) in &mut unedited.files {
            if let Some((kind, id)) = FileKind::of_path(path) {
                *text = self.stack.file(kind, &id).map_or(String::new(), |file| file.text.clone());
            }
        }
        let known = refusals_of(unedited);
        let mut refusals = refusals_of(patch.clone());
        refusals.retain(|new| !known.iter().any(|old| old.path == new.path && old.message == new.message));
        // The places are in text that the user cannot see.
        refusals.into_iter().map(|fault| PackFault { place: None, ..fault }).collect()
    }

    fn file_update(&self, kind: FileKind, id: &str, text: String, seen: &Stack) -> Result<FileUpdate, String> {
        let format = self.stack.format;
        let replaces = |pack: &&Pack| {
            pack.files(format).any(|entry| entry.kind == kind && entry.id == id) || pack.meta.hides(kind, id)
        };
        if let Some(higher) = self.higher.iter().rfind(replaces) {
            let name = higher.name();
            return Err(format!("{name} is above this pack and replaces the file, so the edit would have no effect"));
        }
        let mut original = self.stack.file(kind, id);
        if original.map(|file| &file.text) != seen.file(kind, id).map(|file| &file.text) {
            return Err("this pack has its own version, which the edits were not made to. Add the pack to the \
                        world with --pack"
                .into());
        }
        let home = original.map(|file| self.stack.home_of(file));
        let (name, before, after, overrides) = match original.zip(home) {
            Some((file, home)) if home.root == self.pack.path => {
                let on_disk = self.pack.all_files().map(|entry| &entry.file).find(|own| own.origin == file.origin);
                // A mod may have changed what was read, as Tectonic does the heights. Its changes are not saved.
                let on_disk = on_disk.unwrap_or(file);
                let carried = (on_disk.text != file.text).then(|| carried_over(on_disk, &file.text, &text)).flatten();
                original = Some(on_disk);
                (home.path, Some(on_disk.text.clone()), carried.unwrap_or(text), None)
            }
            other => {
                let name = format!("{}{}", self.pack.main_part().root, kind.path_in_pack(id));
                (name, None, standard_json(&text), other.map(|(_, home)| home.name))
            }
        };
        let path = self.pack.path.join(&name);
        // An id may have `..` in it.
        if name.split('/').any(|step| step.trim_matches('.').is_empty()) {
            return Err("that is not a path within a pack: rename that function or noise".into());
        }
        let others = self.stack.game.iter().chain(self.stack.packs.iter().map(|pack| &pack.path));
        if let Some(other) =
            others.filter(|other| !is_within(&self.pack.path, other)).find(|other| is_within(&path, other))
        {
            return Err(format!("it leads into {}, which is not written into", other.display()));
        }
        Ok(FileUpdate { name, overrides, original: original.cloned(), change: TextChange { path, before, after } })
    }

    /// Says so if the pack has this file for other versions of the game too, or if a new one will serve them as well.
    fn note_on_versions(&self, kind: FileKind, id: &str, file: &FileUpdate) -> Option<String> {
        let copies = self.pack.all_files().filter(|entry| entry.kind == kind && entry.id == id);
        let others: Vec<_> =
            copies.map(|entry| self.stack.home_of(&entry.file).path).filter(|path| *path != file.name).collect();
        let version = self.stack.format.version();
        if !others.is_empty() {
            return Some(format!("not changed, because Minecraft {version} does not read it: {}", others.join(", ")));
        }
        let serves_other_versions = file.overrides.is_some() && !self.pack.meta.overlays.is_empty();
        serves_other_versions.then(|| {
            format!("{} is written for Minecraft {version}, but is in no overlay, so every version reads it", file.name)
        })
    }
}

/// Whether `path`, which need not exist yet, leads to `folder` or into it.
fn is_within(path: &Path, folder: &Path) -> bool {
    let real = |path: &Path| -> Option<PathBuf> { path.ancestors().find_map(|part| fs::canonicalize(part).ok()) };
    real(&files::follow_links(path)).zip(real(folder)).is_some_and(|(path, folder)| path.starts_with(folder))
}
