//! Validation of data packs: what the game would refuse, which files have no effect, and what was not looked at.
//!
//! Reading a pack is lenient, so that it can be seen and mended. This is the strict counterpart. Start at
//! [`Stack::check`]; [`validate`] has the rules for a file's content, and [`misplaced`] those for its path.

mod function;
mod meta;
mod misplaced;
mod schema;
mod unreferenced;
mod validate;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;
use std::sync::Arc;

use self::validate::Validator;
use super::file::{File, FileKind, PackFault};
use super::meta::Format;
use super::pack::{META, Pack};
use super::{NewPack, Stack};

/// The most findings of one sort that are kept.
const MAX_FINDINGS: usize = 50;
/// The most names in one line of a note.
const MAX_NAMES: usize = 12;

/// The files of one pack that a version of the game reads, by kind and id.
type Files = BTreeMap<(FileKind, String), Arc<File>>;

/// What validating the packs of a stack has found.
#[derive(Debug, Default)]
pub struct PackCheck {
    /// What keeps the game from loading the packs.
    pub refusals: Vec<PackFault>,
    /// Files that look meant for terrain, but that the game does not read.
    pub misplaced: Vec<Misplaced>,
    /// Files that the game reads, but that no other refers to.
    pub unreferenced: Vec<Unreferenced>,
    /// What the packs were held to, and what was not looked at.
    pub notes: Vec<String>,
}

/// A file that looks meant for terrain, but that the game does not read.
#[derive(Debug)]
pub struct Misplaced {
    pub fault: PackFault,
    /// The path in a pack of the file or folder that it was probably meant to be.
    meant_for: String,
}

/// A file that no other refers to, and that replaces none of the game's. A recipe may still use it.
#[derive(Debug)]
pub struct Unreferenced {
    pub kind: FileKind,
    pub id: String,
    /// Present if its id looks like a slip for one that would have had an effect.
    pub near_miss: Option<PackFault>,
}

impl Stack {
    /// Validates its packs, each against the version of the game that it is for. The result is kept.
    pub fn check(&self) -> &PackCheck {
        self.checked.get_or_init(|| {
            let mut check = PackCheck::default();
            if self.packs.is_empty() {
                return check;
            }
            for index in 0..self.packs.len() {
                self.check_pack(index, &mut check);
            }
            check.refusals.extend(self.refusals_for_filters());
            // A loose file may lie in a pack too.
            let mut places = HashSet::new();
            check
                .refusals
                .retain(|fault| places.insert((fault.origin.clone(), fault.path.clone(), fault.message.clone())));
            check.refusals.truncate(MAX_FINDINGS);
            check.misplaced.truncate(MAX_FINDINGS);
            check.unreferenced = unreferenced::find(self);
            check.notes.push(
                "not checked: whether the blocks and biomes that terrain files name exist, the settings of flat \
                 worlds, and all of a dimension type but its heights"
                    .into(),
            );
            check
        })
    }

    /// The fault of a file that was probably meant to be the missing one of this kind and id.
    pub(super) fn misplaced_as(&self, kind: FileKind, id: &str) -> Option<&PackFault> {
        let path = kind.path_in_pack(id);
        let found = self.check().misplaced.iter().find(|file| Path::new(&path).starts_with(&file.meant_for));
        found.map(|file| &file.fault)
    }

    /// The faults of the game's own files, if a filter may have hidden something that they refer to.
    fn refusals_for_filters(&self) -> Vec<PackFault> {
        let Some(game) = &self.game else { return Vec::new() };
        if self.packs.iter().all(|pack| pack.meta.filters.is_empty()) {
            return Vec::new();
        }
        let no_files = Files::new();
        let mut validator = Validator::new(self, &no_files, self.format);
        for (kind, _) in FileKind::FOLDERS {
            for (_, file) in self.all(kind).filter(|(_, file)| Path::new(&file.origin).starts_with(game)) {
                validator.file(kind, file);
            }
        }
        validator.into_faults()
    }

    fn check_pack(&self, index: usize, check: &mut PackCheck) {
        let pack = &self.packs[index];
        let name = pack.name();
        // A loose file is taken to be for the same version as the pack beneath it.
        let declaring = self.packs[..=index].iter().rfind(|pack| !pack.is_loose());
        let format = declaring.map_or(self.format, |pack| pack.meta.formats.nearest_to(self.format));
        let version = format.version();
        check.refusals.extend(self.refusals(index, format));
        if format == self.format {
            check.notes.push(format!("{name} is checked as Minecraft {version} loads it"));
        } else {
            check.notes.push(format!("{name} is checked as Minecraft {version} loads it, which its {META} names"));
            let mut of_game = self.game.iter().flat_map(|_| self.refusals(index, self.format));
            if let Some(fault) = of_game.find(|fault| !check.refusals.iter().any(|known| known.is_at_place_of(fault))) {
                check.notes.push(format!(
                    "the game that was read, Minecraft {}, would refuse {name}: {}: {}",
                    self.format.version(),
                    fault.origin,
                    fault.message
                ));
            }
        }

        let inactive = pack.meta.overlays.iter().filter(|(_, formats)| !formats.admit(format));
        let mut passed_over: Vec<_> = inactive.map(|(folder, _)| format!("{folder}/ (for other versions)")).collect();
        if !pack.is_loose() {
            let survey = misplaced::survey(pack);
            check.misplaced.extend(survey.misplaced);
            passed_over.extend(survey.passed_over);
        }
        if !passed_over.is_empty() {
            check.notes.push(format!("not checked in {name}: {}", listed(&passed_over)));
        }
    }

    /// What a game of this format refuses in the pack at `index`. It never reads what a higher pack replaces.
    fn refusals(&self, index: usize, format: Format) -> Vec<PackFault> {
        let pack = &self.packs[index];
        let files = files_of(pack, format);
        let mut validator = Validator::new(self, &files, format);
        if let Some(file) = &pack.loose {
            validator.loose_file(file);
            return validator.into_faults();
        }
        validator.pack_layout(pack);
        let higher = self.packs[index + 1..].iter().flat_map(|pack| pack.files(self.format));
        let replaced: BTreeSet<_> = higher.map(|(kind, id, _)| (*kind, id)).collect();
        for ((kind, id), file) in &files {
            if !replaced.contains(&(*kind, id)) {
                validator.file_with_id(*kind, id, file);
            }
        }
        validator.into_faults()
    }
}

impl NewPack {
    /// What the game of `stack` would refuse in it, on top of that stack.
    pub(crate) fn refusals(&self, stack: &Stack) -> Vec<PackFault> {
        let read = |path: &str, text: &str| File::new(format!("the new pack's {path}"), text.as_bytes());
        let mut files = Files::new();
        for (path, text) in &self.files {
            let in_data = path.strip_prefix("data/").and_then(|path| path.split_once('/'));
            if let Some(key) = in_data.and_then(|(namespace, path)| FileKind::of(namespace, path)) {
                files.insert(key, read(path, text));
            }
        }
        let meta = read(META, &self.files[META]);
        let mut validator = Validator::new(stack, &files, stack.format);
        validator.meta_file(&meta);
        for ((kind, id), file) in &files {
            validator.file_with_id(*kind, id, file);
        }
        validator.into_faults()
    }
}

impl PackFault {
    fn is_at_place_of(&self, other: &Self) -> bool {
        let span = |fault: &Self| fault.place.as_ref().map(|(_, span)| span.clone());
        self.origin == other.origin && span(self) == span(other)
    }
}

fn files_of(pack: &Pack, format: Format) -> Files {
    let mut files = Files::new();
    for (kind, id, file) in pack.files(format) {
        files.insert((*kind, id.clone()), Arc::clone(file));
    }
    files
}

/// The first few of `names`, and how many more there are.
pub fn listed(names: &[String]) -> String {
    let shown = names[..names.len().min(MAX_NAMES)].join(", ");
    match names.len().saturating_sub(MAX_NAMES) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
