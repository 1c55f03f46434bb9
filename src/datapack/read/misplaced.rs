//! Finds the files of a pack that look meant for terrain, but whose paths the game passes over.
//!
//! A file looks meant for terrain if its folders nearly spell one of the game's, or else if its content is
//! that of a terrain file. Either way gives the path that it should have had, and the difference is the reason.

use std::collections::{BTreeMap, BTreeSet};

use super::packs::{Archive, META, Pack};
use super::worldgen::kind_of_content;
use crate::datapack::findings::Misplaced;
use crate::datapack::ids::{FileKind, full_id};
use crate::datapack::json::PackFault;
use crate::suggest;

/// The most files whose content is read to see what they are.
const MAX_SNIFFED: usize = 500;
/// The ends of names that someone has put out of use on purpose.
const BACKUP_SUFFIXES: [&str; 6] = ["~", ".bak", ".old", ".orig", ".disabled", ".off"];
/// Folders in a namespace that hold other things than terrain, often by the thousand.
#[rustfmt::skip]
const OTHER_FOLDERS: [&str; 17] = [
    "advancement", "advancements", "function", "functions", "loot_table", "loot_tables", "recipe", "recipes",
    "structure", "structures", "tags", "worldgen/biome", "worldgen/configured_feature", "worldgen/placed_feature",
    "worldgen/processor_list", "worldgen/structure", "worldgen/template_pool",
];

/// Besides the kinds that shape the terrain, those whose misplaced files are found by the names of their folders.
const COVER_KINDS: [FileKind; 5] = [
    FileKind::Biome,
    FileKind::ParameterList,
    FileKind::ConfiguredCarver,
    FileKind::PlacedFeature,
    FileKind::ConfiguredFeature,
];

/// What a pack holds besides the terrain files that are read.
#[derive(Debug, Default)]
pub(crate) struct PathScan {
    pub misplaced: Vec<Misplaced>,
    /// The folders of other data, each with its number of files.
    pub passed_over: Vec<String>,
}

/// Where a file seems meant to be.
struct IntendedPath {
    kind: FileKind,
    /// The folders before `data`, other than an overlay's.
    prefix: String,
    namespace: String,
    /// Its path within the folder of its kind, with whatever extension it has.
    name: String,
}

/// Why the game ignores a file.
struct Ignored {
    reason: String,
    /// See [`Misplaced::meant_for`].
    meant_for: String,
}

struct Scanner<'a> {
    pack: &'a Pack,
    archive: Archive,
    sniffed: usize,
}

pub(super) fn scan_paths(pack: &Pack) -> PathScan {
    let mut scan = PathScan::default();
    let built_in = pack.of_mod.as_ref().and_then(|contents| contents.built_in.as_deref());
    scan_part(pack, built_in, &mut scan);
    if let Some(built_in) = built_in {
        scan_part(built_in, None, &mut scan);
    }
    scan
}

/// Looks at the files of `pack`, but for those of the pack `within` it.
fn scan_part(pack: &Pack, within: Option<&Pack>, scan: &mut PathScan) {
    let Ok(archive) = Archive::open(&pack.path) else { return };
    let (mut paths, is_complete) = archive.all_files(&pack.root);
    if let Some(folder) = within.and_then(|inner| inner.root.strip_prefix(&pack.root)) {
        paths.retain(|path| !path.starts_with(folder));
    }
    let mut scanner = Scanner { pack, archive, sniffed: 0 };
    let foreign_roots = scanner.foreign_roots(&paths);
    let mut counts = BTreeMap::<String, usize>::new();
    for path in &paths {
        let mut folders = path.match_indices('/').map(|(end, _)| &path[..=end]);
        if let Some(root) = folders.find(|&folder| foreign_roots.contains(folder)) {
            *counts.entry(root.into()).or_default() += 1;
            continue;
        }
        let (overlay, inner) = scanner.split_overlay(path);
        if let Some(Ignored { reason, meant_for }) = scanner.why_ignored(overlay, inner) {
            let origin = pack.path.join(format!("{}{path}", pack.root));
            let fault = PackFault::plain(origin.display(), format!("this has no effect, because {reason}"));
            scan.misplaced.push(Misplaced { fault, meant_for });
        } else if let Some(folder) = other_data_folder(inner)
            && (folder == "tags" || FileKind::of_path(inner).is_none())
        {
            *counts.entry(format!("{folder}/")).or_default() += 1;
        }
    }
    for (folder, count) in counts {
        scan.passed_over.push(format!("{folder} ({count} {})", if count == 1 { "file" } else { "files" }));
    }
    if !is_complete {
        scan.passed_over.insert(0, format!("the names of all but {} of its files", paths.len()));
    }
}

impl Scanner<'_> {
    /// The folders that a mod loader may read: its own overlays, and packs within this one.
    fn foreign_roots(&self, paths: &[String]) -> BTreeSet<String> {
        let mut roots = BTreeSet::new();
        let meta = self.pack.meta_file.as_ref().and_then(|file| file.root().ok());
        let sections =
            meta.into_iter().flat_map(|root| root.entries()).filter(|section| section.key().ends_with(":overlays"));
        for list in sections.filter_map(|section| section.get("entries")?.items().ok()) {
            let folders = list.into_iter().filter_map(|entry| entry.get("directory")?.text().ok());
            roots.extend(folders.map(|folder| format!("{folder}/")));
        }
        let nested = paths.iter().filter_map(|path| path.strip_suffix(META)).filter(|folder| folder.ends_with('/'));
        roots.extend(nested.map(String::from));
        roots.retain(|root| root != "data/" && self.split_overlay(root).0.is_empty());
        roots
    }

    /// The overlay's folder that `path` starts with, if any, and the rest.
    fn split_overlay<'p>(&self, path: &'p str) -> (&'p str, &'p str) {
        match path.split_once('/') {
            Some((first, _)) if self.pack.meta.overlays.iter().any(|overlay| overlay.folder == first) => {
                path.split_at(first.len() + 1)
            }
            _ => ("", path),
        }
    }

    /// Why the game ignores the file at `path` in `overlay`, if it does and the file looks meant for terrain.
    fn why_ignored(&mut self, overlay: &str, path: &str) -> Option<Ignored> {
        let full_path = format!("{}{overlay}{path}", self.pack.root);
        if BACKUP_SUFFIXES.iter().any(|suffix| path.ends_with(suffix)) {
            return None;
        }
        let intended = intended_by_path(path);
        if let Some(target) = self.archive.dangling_target(&full_path) {
            let is_overlay = self.pack.meta.overlays.iter().any(|overlay| overlay.folder == path);
            let matters = intended.is_some() || is_overlay || path == META || is_above_terrain(path);
            let reason = format!("it is a link to {}, which does not exist", target.display());
            return matters.then(|| Ignored { reason, meant_for: path.into() });
        }
        if FileKind::of_path(path).is_some() {
            return None;
        }
        if self.pack.meta_file.is_none() && path.to_lowercase().starts_with(META) {
            return Some(Ignored { reason: format!("it must be called exactly `{META}`"), meant_for: META.into() });
        }
        let intended = match intended {
            Some(intended) if is_json_name(&intended.name) || self.sniff(&full_path).is_some() => intended,
            Some(intended) if intended.kind.game_names().contains(&stem(&intended.name)) => intended,
            Some(_) => return None,
            None => self.intended_by_content(&full_path, path)?,
        };
        let expected = intended.expected_path();
        let reason = format!("{}. The game would read it at {overlay}{expected}", intended.reason(path, &expected));
        Some(Ignored { reason, meant_for: expected })
    }

    /// For a file in no folder of terrain.
    fn intended_by_content(&mut self, full_path: &str, path: &str) -> Option<IntendedPath> {
        let steps: Vec<_> = path.split('/').collect();
        let name = *steps.last()?;
        let is_in_data = steps.len() > 1 && steps[0] == "data";
        let is_other = other_data_folder(path).is_some_and(|folder| OTHER_FOLDERS.contains(&folder));
        if !is_json_name(name) || is_other || !(is_in_data || steps.len() == 1) {
            return None;
        }
        let namespace = if steps.len() > 2 && !resembles(steps[1], "worldgen") { steps[1] } else { "minecraft" };
        let kind = self.sniff(full_path)?;
        Some(IntendedPath { kind, prefix: String::new(), namespace: namespace.into(), name: name.into() })
    }

    /// The kind of terrain file that its content is.
    fn sniff(&mut self, full_path: &str) -> Option<FileKind> {
        if self.sniffed == MAX_SNIFFED {
            return None;
        }
        self.sniffed += 1;
        match self.archive.read(full_path) {
            Ok(file) => kind_of_content(file?.root().ok()?),
            Err(_) => {
                // The pack is too large to read any more of.
                self.sniffed = MAX_SNIFFED;
                None
            }
        }
    }
}

impl IntendedPath {
    fn expected_path(&self) -> String {
        let as_id = |text: &str| -> String {
            let is_valid = |c: char| c == '/' || (c != ':' && full_id(&c.to_string()).is_some());
            text.to_lowercase().chars().map(|c| if is_valid(c) { c } else { '_' }).collect()
        };
        self.kind.path_in_pack(&format!("{}:{}", as_id(&self.namespace), as_id(stem(&self.name))))
    }

    /// The first thing that sets `path` apart from `expected`.
    fn reason(&self, path: &str, expected: &str) -> String {
        let folder = self.kind.folder();
        if !self.prefix.is_empty() {
            format!("it is in the folder `{}`, which {META} does not list as an overlay", self.prefix)
        } else if path.eq_ignore_ascii_case(expected) {
            "its path has capital letters".into()
        } else if !path.starts_with(&format!("data/{}/{folder}", self.namespace)) {
            format!("the game looks for this kind of file only in data/NAMESPACE/{folder}")
        } else if !path.ends_with(".json") {
            "its name does not end in `.json`".into()
        } else {
            "an id may have only a to z, digits, `_`, `-`, `.` and `/`".into()
        }
    }
}

/// Whether `path`, taken as a folder, could have terrain files within it.
fn is_above_terrain(path: &str) -> bool {
    match path.splitn(3, '/').collect::<Vec<_>>()[..] {
        ["data"] | ["data", _] => true,
        ["data", _, rest] => FileKind::FOLDERS.iter().any(|(_, folder)| folder.starts_with(&format!("{rest}/"))),
        _ => false,
    }
}

/// Such as `recipe` or `worldgen/biome`, for a file in `data` that is in no folder of terrain.
fn other_data_folder(path: &str) -> Option<&str> {
    let (_, rest) = path.strip_prefix("data/")?.split_once('/')?;
    if FileKind::FOLDERS.iter().any(|(_, folder)| rest.starts_with(folder)) {
        return None;
    }
    let depth = usize::from(rest.starts_with("worldgen/"));
    rest.match_indices('/').nth(depth).map(|(end, _)| &rest[..end])
}

/// Reads `path` as `PREFIX/data/NAMESPACE/worldgen/KIND/NAME`, where any folder may be misspelt or missing.
fn intended_by_path(path: &str) -> Option<IntendedPath> {
    let steps: Vec<_> = path.split('/').collect();
    let folders = &steps[..steps.len() - 1];
    (0..folders.len()).find_map(|index| {
        let kind = kind_of_folder(folders[index])?;
        let (before, has_worldgen) = match &folders[..index] {
            [before @ .., last] if resembles(last, "worldgen") => (before, true),
            before => (before, false),
        };
        let (prefix, namespace) = match before {
            // Mods have folders of their own with such names.
            _ if !has_worldgen && !kind.shapes_terrain() => return None,
            [prefix @ .., data, namespace] if resembles(data, "data") => (prefix, *namespace),
            // Without `worldgen`, a lone `noise` or `dimension` could be anything, a namespace included.
            _ if !has_worldgen => return None,
            [prefix @ .., data] if resembles(data, "data") => (prefix, "minecraft"),
            [namespace] => (&[][..], *namespace),
            [] => (before, "minecraft"),
            _ => return None,
        };
        Some(IntendedPath {
            kind,
            prefix: prefix.join("/"),
            namespace: namespace.into(),
            name: steps[index + 1..].join("/"),
        })
    })
}

fn kind_of_folder(name: &str) -> Option<FileKind> {
    let own_name = |folder: &'static str| folder.trim_start_matches("worldgen/").trim_end_matches('/');
    let mut kinds = FileKind::FOLDERS.into_iter().map(|(kind, _)| kind).chain(COVER_KINDS);
    kinds.find(|kind| resembles(name, own_name(kind.folder())))
}

/// Whether `name` is `wanted`, but for case, punctuation and one letter.
fn resembles(name: &str, wanted: &str) -> bool {
    name == wanted || suggest::sure_misspelling_of(name, [wanted]).is_some()
}

/// Whether one of its extensions is `json`, or nearly.
fn is_json_name(name: &str) -> bool {
    let file_name = name.rsplit('/').next().unwrap_or(name);
    file_name.split('.').skip(1).any(|extension| resembles(extension, "json"))
}

/// `name` without any extension.
fn stem(name: &str) -> &str {
    let start = name.rfind('/').map_or(0, |slash| slash + 1);
    name[start..].find('.').map_or(name, |dot| &name[..start + dot])
}
