//! Traces a value of a terrain file to its pack, its file and its line, and to the files that this one overrides.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::stack::Stack;
use super::worldgen::Function;
use crate::datapack::json::{File, Node};

/// The pack, or the game, that a file is in.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Home {
    /// Its folder or archive.
    pub root: PathBuf,
    pub name: String,
    /// The path of the file within it. Empty for a loose file.
    pub path: String,
    pub is_game: bool,
}

/// A line of a file of a pack, or of the game.
#[derive(Clone, Debug)]
pub(crate) struct SourceLine {
    pub home: Home,
    /// Counted from 1.
    pub line: usize,
    #[cfg_attr(not(feature = "app"), allow(dead_code, reason = "only the editor opens it"))]
    pub file: Arc<File>,
}

impl SourceLine {
    /// The file on the disk, unless it is in an archive or belongs to the game.
    #[cfg(feature = "app")]
    pub fn editable_path(&self) -> Option<&Path> {
        Some(Path::new(&self.file.origin)).filter(|path| !self.home.is_game && path.is_file())
    }
}

impl fmt::Display for SourceLine {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { home: Home { name, path, .. }, line, .. } = self;
        if path.is_empty() { write!(formatter, "{name}:{line}") } else { write!(formatter, "{name}, {path}:{line}") }
    }
}

impl Stack {
    pub(crate) fn home_of(&self, file: &File) -> Home {
        let game = self.game.iter().map(|path| (path, format!("Minecraft {}", self.format.version()), true));
        let packs = self.packs.iter().map(|pack| (&pack.path, pack.name(), false));
        let home = |(root, name, is_game): (&PathBuf, String, bool)| {
            let within = Path::new(&file.origin).strip_prefix(&*root.to_string_lossy()).ok()?;
            let path = within.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            Some(Home { root: root.clone(), name, path, is_game })
        };
        // One pack may lie within the folder of another.
        let innermost = game.chain(packs).filter_map(home).min_by_key(|home| home.path.len());
        innermost.unwrap_or(Home { root: PathBuf::new(), name: "Farlands".into(), path: String::new(), is_game: true })
    }

    /// Where `function` is written, and then each function that it overrides, from the highest down.
    pub(crate) fn sources_of(&self, function: &Function) -> Vec<SourceLine> {
        let Ok(root) = function.file.root() else { return Vec::new() };
        let node = root.at(function.root);
        let lower = self.overridden_by(&function.file).into_iter().rev().filter_map(|file| match file.root() {
            Ok(root) => Some(self.line_of(same_place(node, root)?)),
            Err(_) => Some(SourceLine { home: self.home_of(file), line: 1, file: Arc::clone(file) }),
        });
        [self.line_of(node)].into_iter().chain(lower).collect()
    }

    /// The files that `file` takes the place of, lowest first.
    pub(crate) fn overridden_by(&self, file: &File) -> Vec<&Arc<File>> {
        let wanted = self.id_of(file);
        let all = self.game_pack.iter().chain(&self.packs).flat_map(|pack| pack.files(self.format));
        let versions = all.filter(|entry| Some((entry.kind, entry.id.as_str())) == wanted).map(|entry| &entry.file);
        versions.take_while(|lower| lower.origin != file.origin).collect()
    }

    pub(crate) fn line_of(&self, node: Node) -> SourceLine {
        let line = node.file.text[..node.extent().start].matches('\n').count() + 1;
        SourceLine { home: self.home_of(node.file), line, file: Arc::clone(node.file) }
    }
}

/// The value that the keys which lead to `node` lead to from `root`, in another file.
fn same_place<'a>(mut node: Node, root: Node<'a>) -> Option<Node<'a>> {
    let mut keys = Vec::new();
    while node.index > 0 {
        keys.push(node.key());
        node = node.parent();
    }
    keys.into_iter().rev().try_fold(root, Node::get)
}
