//! Sets of ids, and the tags that they name. Unlike all other files, the tags of all packs are merged.

use std::collections::HashSet;

use super::packs::Pack;
use super::stack::Stack;
use crate::datapack::findings::MAX_FINDINGS;
use crate::datapack::ids::{FileKind, full_id};
use crate::datapack::json::{Node, PackFault, PackResult, Value};

/// How deep tags may refer to tags.
const MAX_TAG_DEPTH: usize = 64;

/// What the ids of a set stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SetOf {
    Blocks,
    /// Files of this kind.
    Files(FileKind),
}

/// The state of a walk through tags.
#[derive(Default)]
struct Expansion {
    ids: Vec<String>,
    /// The ids, and with their `#` the tags, that have come up.
    seen: HashSet<String>,
    /// The tags that are being expanded, outermost first.
    path: Vec<String>,
}

impl Stack {
    /// The ids of the set at `node`, in order and each once. It is an id, a list of ids, or `#` and the id of a tag.
    pub(crate) fn set(&self, node: Node, of: SetOf) -> PackResult<Vec<String>> {
        let mut expansion = Expansion::default();
        for item in node.items().unwrap_or_else(|_| vec![node]) {
            self.expand(item, of, &mut expansion)?;
        }
        Ok(expansion.ids)
    }

    /// The members of a set of files, of which a list may also hold some in place. A member is `None` if it is faulty or
    /// missing. `faults` is told why, unless it is full or only the game's own data is wanting.
    pub(crate) fn members<'a>(
        &'a self,
        set: Node<'a>,
        kind: FileKind,
        faults: &mut Vec<PackFault>,
    ) -> Vec<Option<Node<'a>>> {
        let mut members = Vec::new();
        for item in set.items().unwrap_or_else(|_| vec![set]) {
            let ids = match item.value() {
                Value::Object(_) => {
                    members.push(Some(item));
                    continue;
                }
                Value::Text(text) if text.starts_with('#') => self.set(item, SetOf::Files(kind)),
                _ => item.id().map(|id| vec![id]),
            };
            for id in ids.map_or_else(|fault| vec![Err(fault)], |ids| ids.into_iter().map(Ok).collect()) {
                let member = match id {
                    // Looking for a likely spelling takes time.
                    Ok(id) if faults.len() >= MAX_FINDINGS && self.file(kind, &id).is_none() => Ok(None),
                    id => id.and_then(|id| self.root_of(&id, kind, item)),
                };
                members.push(member.map_err(|fault| faults.push(fault)).ok().flatten());
                faults.truncate(MAX_FINDINGS);
            }
        }
        members
    }

    /// `node` if that is an object, or else the file whose id it is.
    pub(crate) fn in_place_or_file<'a>(&'a self, node: Node<'a>, kind: FileKind) -> PackResult<Option<Node<'a>>> {
        if let Value::Object(_) = node.value() { Ok(Some(node)) } else { self.root_of(&node.id()?, kind, node) }
    }

    fn root_of(&self, id: &str, kind: FileKind, reference: Node) -> PackResult<Option<Node<'_>>> {
        match self.file(kind, id) {
            Some(file) => file.root().map(Some),
            None if self.may_be_games(kind, id) => Ok(None),
            None => Err(reference.fault(self.missing(kind, id))),
        }
    }

    /// The ids in the tag `id`. `None` if no pack has it.
    pub(crate) fn tag(&self, id: &str, of: SetOf) -> PackResult<Option<Vec<String>>> {
        let mut expansion = Expansion::default();
        Ok(self.expand_tag(id, of, &mut expansion)?.then_some(expansion.ids))
    }

    /// The ids in the tag whose id is at `name`. `None` if it is missing only for want of the game's own data.
    pub(crate) fn required_tag(&self, name: Node, of: SetOf) -> PackResult<Option<Vec<String>>> {
        let id = name.id()?;
        match self.tag(&id, of)? {
            None if !self.may_be_games(self.kind_of_tag(of), &id) => {
                Err(name.fault(format!("no pack has the tag `{id}`")))
            }
            ids => Ok(ids),
        }
    }

    fn expand(&self, item: Node, of: SetOf, expansion: &mut Expansion) -> PackResult<()> {
        let is_required = item.get("required").map_or(Ok(true), Node::flag)?;
        let name = if let Value::Object(_) = item.value() { item.require("id")? } else { item };
        let Some(tag) = name.text()?.strip_prefix('#') else {
            let id = name.id()?;
            let is_dropped = !is_required && matches!(of, SetOf::Files(kind) if self.file(kind, &id).is_none());
            if !is_dropped && expansion.seen.insert(id.clone()) {
                expansion.ids.push(id);
            }
            return Ok(());
        };
        let id = full_id(tag).ok_or_else(|| name.expected("`#` and the id of a tag"))?;
        if let Some(start) = expansion.path.iter().position(|outer| *outer == id) {
            return Err(
                name.fault(format!("the tag `{id}` holds itself: {} → {id}", expansion.path[start..].join(" → ")))
            );
        }
        if expansion.path.len() == MAX_TAG_DEPTH {
            return Err(name.fault(format!("tags may nest only {MAX_TAG_DEPTH} deep")));
        }
        if expansion.seen.insert(format!("#{id}")) && !self.expand_tag(&id, of, expansion)? && is_required {
            if self.may_be_games(self.kind_of_tag(of), &id) {
                return Ok(());
            }
            return Err(name.fault(format!("no pack has the tag `{id}`")));
        }
        Ok(())
    }

    fn kind_of_tag(&self, of: SetOf) -> FileKind {
        match of {
            SetOf::Blocks if self.format.has_singular_tag_folders() => FileKind::BlockTag,
            SetOf::Blocks => FileKind::OldBlockTag,
            SetOf::Files(_) => FileKind::WorldgenTag,
        }
    }

    /// Returns whether any pack has the tag.
    fn expand_tag(&self, id: &str, of: SetOf, expansion: &mut Expansion) -> PackResult<bool> {
        let kind = self.kind_of_tag(of);
        let file_id = match of {
            SetOf::Blocks => id.to_owned(),
            SetOf::Files(kind) => id.replacen(':', &format!(":{}", kind.folder().trim_start_matches("worldgen/")), 1),
        };
        if self.file(kind, &file_id).is_none() {
            return Ok(false);
        }
        let mut values = Vec::new();
        for pack in self.game_pack.iter().chain(&self.packs).flat_map(Pack::parts) {
            let Some(entry) =
                pack.own_files(self.format).filter(|entry| entry.kind == kind && entry.id == file_id).last()
            else {
                continue;
            };
            let root = entry.file.root()?;
            if root.get("replace").map_or(Ok(false), Node::flag)? {
                values.clear();
            }
            values.extend(root.require("values")?.items()?);
        }
        expansion.path.push(id.into());
        for value in values {
            self.expand(value, of, expansion)?;
        }
        expansion.path.pop();
        Ok(true)
    }
}
