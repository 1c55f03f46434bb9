//! Finds the pack in a folder or an archive that has other things round it, as a repository has.

use std::collections::VecDeque;
use std::path::Path;

use super::archive::Archive;
use super::mod_jar::{BUILT_IN_PACKS, is_mod};
use super::pack::{META, Pack, has_extension};
use crate::datapack::findings::listed;
use crate::datapack::json::{PackFault, PackResult};

/// How many folders deep a pack is looked for.
const MAX_DEPTH: usize = 8;
/// The most folders that are searched.
const MAX_FOLDERS: usize = 10_000;
/// The most zips and jars that are looked into.
const MAX_ARCHIVES: usize = 256;
/// Folders that hold no pack, and often thousands of files.
const SKIPPED: [&str; 3] = ["__MACOSX/", "node_modules/", "data/"];

/// Where a pack lies within an archive or a folder.
pub(super) enum Location {
    /// With its `/`. It is empty for the top.
    Folder(String),
    Archive(String),
}

impl Location {
    fn path(&self) -> &str {
        let (Self::Folder(path) | Self::Archive(path)) = self;
        path.trim_end_matches('/')
    }
}

impl Pack {
    /// What the fault says to do, if a path holds several packs.
    pub(crate) const CHOICE_ADVICE: &str = "Add the one that you want to the path";

    /// The paths of the packs within `path`, if it has several and so cannot be opened as one.
    #[cfg(feature = "app")]
    pub fn choices_in(path: &Path) -> Vec<std::path::PathBuf> {
        let found = Archive::open(path).and_then(|mut archive| candidates(&mut archive)).unwrap_or_default();
        if found.len() > 1 { found.iter().map(|location| path.join(location.path())).collect() } else { Vec::new() }
    }
}

/// The one pack in `archive`.
pub(super) fn locate(archive: &mut Archive) -> PackResult<Location> {
    let mut found = candidates(archive)?;
    let message = match &found[..] {
        [_] => return Ok(found.remove(0)),
        [] => format!("not a data pack: it has no {META} and no `data` folder"),
        [first, ..] => {
            let names: Vec<_> = found.iter().map(|location| format!("`{}`", location.path())).collect();
            let example = archive.path.join(first.path());
            format!(
                "it holds {} packs: {}. {}, as in {}",
                names.len(),
                listed(&names),
                Pack::CHOICE_ADVICE,
                example.display()
            )
        }
    };
    Err(PackFault::plain(archive.path.display(), message))
}

/// The packs with terrain if there are any, in folders or else in archives. Failing that, the other packs.
fn candidates(archive: &mut Archive) -> PackResult<Vec<Location>> {
    let top = || vec![Location::Folder(String::new())];
    if is_marked(archive, "") || archive.has_terrain("") {
        return Ok(top());
    }
    let is_jar = has_extension(&archive.path, &["jar"]);
    let Search { with_terrain, others, archives } = Search::run(archive)?;
    if !with_terrain.is_empty() {
        return Ok(with_terrain.into_iter().map(Location::Folder).collect());
    }
    if is_jar || archive.list("").contains("data/") {
        return Ok(top());
    }
    if archives.len() > MAX_ARCHIVES {
        return Err(too_much_to_search(archive, &format!("{MAX_ARCHIVES} zips and jars")));
    }
    let mut found = Vec::new();
    for name in archives {
        match archive.open_inner(&name) {
            Ok(inner) if holds_terrain(&inner) => found.push(Location::Archive(name)),
            // A file that is no archive is passed over, but one that takes the totals past a limit is not.
            _ => archive.totals.add(Default::default(), &archive.path)?,
        }
    }
    Ok(if found.is_empty() { others.into_iter().map(Location::Folder).collect() } else { found })
}

fn holds_terrain(archive: &Archive) -> bool {
    has_terrain(archive, "") || Search::run(archive).is_ok_and(|search| !search.with_terrain.is_empty())
}

/// What a breadth-first search of an archive's folders has found. It does not look inside a pack that has terrain.
#[derive(Default)]
struct Search {
    with_terrain: Vec<String>,
    /// Packs and mods with no terrain.
    others: Vec<String>,
    archives: Vec<String>,
}

impl Search {
    fn run(archive: &Archive) -> PackResult<Self> {
        let mut search = Self::default();
        let mut waiting = VecDeque::from([(String::new(), 1)]);
        let mut folders = 0;
        while let Some((parent, depth)) = waiting.pop_front() {
            for name in archive.list(&parent) {
                let path = format!("{parent}{name}");
                if name.starts_with('.') || SKIPPED.contains(&name.as_str()) {
                    continue;
                }
                if !name.ends_with('/') {
                    search.archives.extend(has_extension(Path::new(&name), &["zip", "jar"]).then_some(path));
                    continue;
                }
                folders += 1;
                if folders > MAX_FOLDERS {
                    return Err(too_much_to_search(archive, &format!("{MAX_FOLDERS} folders")));
                }
                if has_terrain(archive, &path) {
                    search.with_terrain.push(path);
                } else if is_marked(archive, &path) {
                    search.others.push(path);
                } else if depth < MAX_DEPTH {
                    waiting.push_back((path, depth + 1));
                }
            }
        }
        Ok(search)
    }
}

fn too_much_to_search(archive: &Archive, limit: &str) -> PackFault {
    let message = format!("not a data pack, and it has more than {limit} to search for one: give the pack's own path");
    PackFault::plain(archive.path.display(), message)
}

/// Whether `folder` says that it is a pack or a mod.
fn is_marked(archive: &Archive, folder: &str) -> bool {
    archive.has(&format!("{folder}{META}")) || is_mod(archive, folder)
}

/// Whether `folder` has terrain files in its `data`, in what may be an overlay, or in a built-in pack.
pub(super) fn has_terrain(archive: &Archive, folder: &str) -> bool {
    let in_subfolder = |parent: &str| {
        let mut subfolders = archive.list(parent).into_iter().filter(|name| name.ends_with('/'));
        subfolders.any(|name| archive.has_terrain(&format!("{parent}{name}")))
    };
    archive.has_terrain(folder)
        || (archive.has(&format!("{folder}{META}")) && in_subfolder(folder))
        || (is_mod(archive, folder) && in_subfolder(&format!("{folder}{BUILT_IN_PACKS}")))
}
