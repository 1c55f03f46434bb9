//! Validation of data packs: what the game would refuse, which files have no effect, and what was not looked at.
//!
//! Reading a pack is lenient, so that it can be seen and mended. This is the strict counterpart. Start at
//! [`Stack::check`]; [`schema`] has the rules for a file's content, and [`validate`] applies them.

mod biomes;
mod function;
mod meta;
mod modifier;
mod schema;
mod unknown_keys;
mod unreferenced;
mod validate;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;
use std::sync::Arc;

use self::validate::{Files, Findings, Validator};
use super::findings::{MAX_FINDINGS, PackCheck, listed};
use super::ids::FileKind;
use super::json::{File, PackFault};
use super::read::{META, Pack, Stack, TerrainFile};
use super::version::Format;

impl Stack {
    /// Validates each pack against the version of the game that it is for. The result is cached.
    pub fn check(&self) -> &PackCheck {
        self.checked.get_or_init(|| self.check_packs())
    }

    fn check_packs(&self) -> PackCheck {
        let mut check = PackCheck::default();
        if self.packs.is_empty() {
            return check;
        }
        for index in 0..self.packs.len() {
            self.check_pack(index, &mut check);
        }
        check.refusals.extend(self.refusals_for_filters());
        // A loose file may lie in a pack too, and would then be reported twice.
        for faults in [&mut check.refusals, &mut check.ignored_keys] {
            let mut seen = HashSet::new();
            faults.retain(|fault| seen.insert((fault.origin.clone(), fault.path.clone(), fault.message.clone())));
            faults.truncate(MAX_FINDINGS);
        }
        check.misplaced = self.misplaced().cloned().collect();
        check.unreferenced = unreferenced::find(self);
        check.notes.push(
            "not checked: whether the blocks that terrain files name exist, the settings of flat \
             worlds, and all of a dimension type but its heights"
                .into(),
        );
        check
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
        validator.finish().refusals
    }

    fn check_pack(&self, index: usize, check: &mut PackCheck) {
        let pack = &self.packs[index];
        let name = pack.name();
        // A loose file is taken to be for the same version as the pack beneath it.
        let declaring = self.packs[..=index].iter().rfind(|pack| !pack.is_loose());
        let format = declaring.map_or(self.format, |pack| pack.main_part().meta.formats.nearest_to(self.format));
        let version = format.version();
        let findings = self.validate_pack(index, format);
        check.refusals.extend(findings.refusals);
        check.ignored_keys.extend(findings.ignored_keys);
        if format == self.format {
            check.notes.push(format!("{name} is checked as Minecraft {version} loads it"));
        } else {
            check.notes.push(format!("{name} is checked as Minecraft {version} loads it, which its {META} names"));
            let of_game =
                if self.game.is_some() { self.validate_pack(index, self.format).refusals } else { Vec::new() };
            let is_new = |fault: &PackFault| !check.refusals.iter().any(|known| known.is_at_place_of(fault));
            if let Some(fault) = of_game.into_iter().find(is_new) {
                check.notes.push(format!(
                    "the game that was read, Minecraft {}, would refuse {name}: {}: {}",
                    self.format.version(),
                    fault.origin,
                    fault.message
                ));
            }
        }

        let mut passed_over = Vec::new();
        for overlay in pack.main_part().meta.overlays.iter().filter(|overlay| !overlay.is_active(format)) {
            let reason = if overlay.is_for(format) { "for other mods or settings" } else { "for other versions" };
            passed_over.push(format!("{}/ ({reason})", overlay.folder));
        }
        passed_over.extend_from_slice(&self.scans()[index].passed_over);
        if !passed_over.is_empty() {
            check.notes.push(format!("not checked in {name}: {}", listed(&passed_over)));
        }
    }

    /// What a game of this format refuses or ignores in the pack at `index`, but for files that a higher pack replaces.
    fn validate_pack(&self, index: usize, format: Format) -> Findings {
        let pack = &self.packs[index];
        let files = files_of(pack, format);
        let mut validator = Validator::new(self, &files, format);
        if let Some(file) = &pack.loose {
            validator.loose_file(file);
            return validator.finish();
        }
        validator.pack_layout(pack);
        let higher = self.packs[index + 1..].iter().flat_map(|pack| pack.files(self.format));
        let replaced: BTreeSet<_> = higher.map(|entry| (entry.kind, &entry.id)).collect();
        for ((kind, id), file) in &files {
            if !replaced.contains(&(*kind, id)) {
                validator.file_with_id(*kind, id, file);
            }
        }
        validator.finish()
    }
}

/// What a game of this format would refuse in a new pack on top of `stack`, given its texts by path.
pub(super) fn refusals_in_new_pack(texts: &BTreeMap<String, String>, stack: &Stack, format: Format) -> Vec<PackFault> {
    let read = |path: &str| File::new(format!("the new pack's {path}"), texts[path].as_bytes());
    let files: Files = texts.keys().filter_map(|path| Some((FileKind::of_path(path)?, read(path)))).collect();
    let meta = read(META);
    let mut validator = Validator::new(stack, &files, format);
    validator.meta_file(&meta);
    for ((kind, id), file) in &files {
        validator.file_with_id(*kind, id, file);
    }
    validator.finish().refusals
}

impl PackFault {
    fn is_at_place_of(&self, other: &Self) -> bool {
        let span = |fault: &Self| fault.place.as_ref().map(|(_, span)| span.clone());
        self.origin == other.origin && span(self) == span(other)
    }
}

fn files_of(pack: &Pack, format: Format) -> Files {
    let mut files = Files::new();
    for TerrainFile { kind, id, file } in pack.files(format) {
        files.insert((*kind, id.clone()), Arc::clone(file));
    }
    files
}
