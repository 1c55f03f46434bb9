//! Reads `pack.mcmeta`: the formats that a pack is for, its overlays and its filters.

use std::ops::RangeInclusive;

use regex::{Regex, RegexBuilder};

use super::records::PackRecord;
use crate::datapack::ids::FileKind;
use crate::datapack::json::{Node, PackResult, Value};
use crate::datapack::version::Format;

/// The most overlays of a pack, and the most filters.
const MAX_ENTRIES: usize = 1024;
/// A filter that compiles to more than this is not understood.
const MAX_FILTER_BYTES: usize = 256 << 10;

/// The format that a jar's `version.json` gives.
pub(super) fn read_game_format(root: Node) -> PackResult<Format> {
    let version = root.require("pack_version")?;
    let major = version.get("data_major").or(version.get("data")).unwrap_or(version);
    Ok(Format { major: number(major)?, minor: version.get("data_minor").map_or(Ok(0), number)? })
}

fn number(node: Node) -> PackResult<u32> {
    Ok(node.integer(0..=i32::MAX.into())? as u32)
}

/// Spelled `n`, `[low, high]` or `{"min_inclusive": low, "max_inclusive": high}`.
fn range(node: Node) -> PackResult<RangeInclusive<Format>> {
    let [low, high] = match node.value() {
        Value::Object(_) => [node.require("min_inclusive")?, node.require("max_inclusive")?],
        Value::List(_) => node.items()?.try_into().map_err(|_| node.fault("expected [lowest, highest]"))?,
        _ => [node; 2],
    };
    Ok(Format { major: number(low)?, minor: 0 }..=Format { major: number(high)?, minor: u32::MAX })
}

/// Spelled `major`, `[major]` or `[major, minor]`.
fn version(node: Node, default_minor: u32) -> PackResult<Format> {
    match node.items().unwrap_or_else(|_| vec![node])[..] {
        [major] => Ok(Format { major: number(major)?, minor: default_minor }),
        [major, minor] => Ok(Format { major: number(major)?, minor: number(minor)? }),
        _ => Err(node.fault("expected [major] or [major, minor]")),
    }
}

/// The formats that a pack or an overlay is for, in the older and the newer spelling.
#[derive(Debug, Default)]
pub(crate) struct Formats {
    /// From `pack_format`, `supported_formats` or `formats`.
    range: Option<RangeInclusive<Format>>,
    /// From `min_format` and `max_format`.
    versions: Option<RangeInclusive<Format>>,
}

impl Formats {
    pub fn read(node: Node, range_node: Option<Node>) -> PackResult<Self> {
        let versions = match node.get("min_format").zip(node.get("max_format")) {
            Some((low, high)) => Some(version(low, 0)?..=version(high, u32::MAX)?),
            None => None,
        };
        Ok(Self { range: range_node.map(range).transpose()?, versions })
    }

    /// Whether `game` is among these formats. Games before 1.21.9 know only the older spelling.
    pub fn admit(&self, game: Format) -> bool {
        let versions = self.versions.as_ref().filter(|_| game.has_min_and_max_format());
        versions.or(self.range.as_ref()).is_some_and(|formats| formats.contains(&game))
    }

    /// `game` if it is among these, and otherwise the nearest of these that is read, if any is.
    pub fn nearest_to(&self, game: Format) -> Format {
        let declared = self.versions.as_ref().or(self.range.as_ref());
        match declared {
            Some(formats) if !self.admit(game) && !self.is_reversed() && self.refusal().is_none() => {
                let nearest = game.clamp(*formats.start(), *formats.end());
                // A range may start or end among the snapshots of 26.3.
                match nearest.refusal() {
                    None => nearest,
                    Some(_) if nearest > game => Format::V26_3,
                    Some(_) => Format::WITHOUT_GAME,
                }
            }
            _ => game,
        }
    }

    /// Whether a lowest format is above the highest.
    pub fn is_reversed(&self) -> bool {
        self.versions.iter().chain(&self.range).any(RangeInclusive::is_empty)
    }

    /// Describes these formats for a message, if none of them is one that is read.
    pub fn refusal(&self) -> Option<&'static str> {
        let formats = self.versions.as_ref().or(self.range.as_ref())?;
        formats.start().refusal().filter(|&refusal| formats.end().refusal() == Some(refusal))
    }
}

/// One entry of the filter that hides files of lower packs.
#[derive(Debug)]
pub(crate) struct Filter {
    namespace: Option<Regex>,
    path: Option<Regex>,
}

/// A folder whose files replace the pack's own in some versions of the game, or with some mods.
#[derive(Debug)]
pub(crate) struct Overlay {
    pub folder: String,
    /// `None` if it is for every version.
    pub formats: Option<Formats>,
    /// Present if a mod loader reads it, and not the game.
    pub condition: Option<OverlayCondition>,
}

/// The condition of a mod loader's overlay.
#[derive(Debug)]
pub(crate) struct OverlayCondition {
    /// The overlay's entry, as an index among the JSON values of the `pack.mcmeta`.
    pub entry: usize,
    /// False until the pack is in a stack.
    pub holds: bool,
}

impl Overlay {
    /// Whether it is for a game of this format, whatever its condition.
    pub fn is_for(&self, game: Format) -> bool {
        game.has_overlays() && self.formats.as_ref().is_none_or(|formats| formats.admit(game))
    }

    /// Whether a game of this *resource* format reads it, in a resource pack.
    pub fn has_assets_for(&self, game: Format) -> bool {
        let declared = self.formats.iter().flat_map(|formats| formats.versions.iter().chain(&formats.range));
        self.condition.is_none() && declared.take(1).any(|formats| formats.contains(&game))
    }

    /// Whether a game of this format reads it.
    pub fn is_active(&self, game: Format) -> bool {
        self.is_for(game) && self.condition.as_ref().is_none_or(|condition| condition.holds)
    }
}

/// A `pack.mcmeta`.
#[derive(Debug, Default)]
pub(crate) struct Meta {
    pub formats: Formats,
    /// A later overlay takes precedence over an earlier one.
    pub overlays: Vec<Overlay>,
    pub filters: Vec<Filter>,
    /// The expressions of the filters that were left out, such as those that use Java's look-around.
    pub unread: Vec<String>,
    /// For a patch pack, the packs that it was made to go on top of.
    pub beneath: Vec<PackRecord>,
}

impl Meta {
    /// Whether its filter hides this file of a lower pack. The namespace and the path may match different entries.
    pub fn hides(&self, kind: FileKind, id: &str) -> bool {
        let (namespace, name) = id.split_once(':').unwrap_or_default();
        !self.filters.is_empty() && self.hides_path(namespace, &kind.path(name))
    }

    /// The same, for a file with this path within its namespace's folder.
    pub fn hides_path(&self, namespace: &str, path: &str) -> bool {
        let fits = |pattern: &Option<Regex>, text: &str| pattern.as_ref().is_none_or(|pattern| pattern.is_match(text));
        self.filters.iter().any(|filter| fits(&filter.namespace, namespace))
            && self.filters.iter().any(|filter| fits(&filter.path, path))
    }

    pub fn read(root: Node) -> PackResult<Self> {
        let list = |table, key| root.get(table).map_or(Ok(Vec::new()), |table| entries(table.require(key)?));
        // The pack's own formats only ever cause a warning, so a fault in them is ignored.
        let formats = root
            .get("pack")
            .and_then(|pack| Formats::read(pack, pack.get("supported_formats").or(pack.get("pack_format"))).ok());
        let filter_entries = list("filter", "block")?;
        let mut overlays = list("overlays", "entries")?.into_iter().map(overlay).collect::<PackResult<Vec<_>>>()?;
        overlays.extend(loader_overlays(root)?);
        let mut filters = Vec::new();
        let mut unread = Vec::new();
        for entry in filter_entries {
            if let Some(filter) = filter(entry, &mut unread)? {
                filters.push(filter);
            }
        }
        Ok(Self {
            formats: formats.unwrap_or_default(),
            overlays,
            filters,
            unread,
            // The game ignores this section, so a fault in it is ignored too.
            beneath: PackRecord::read_beneath(root).unwrap_or_default(),
        })
    }
}

fn entries(list: Node) -> PackResult<Vec<Node>> {
    let items = list.items()?;
    if items.len() <= MAX_ENTRIES {
        Ok(items)
    } else {
        Err(list.fault(format!("there may be at most {MAX_ENTRIES} of these")))
    }
}

fn overlay(entry: Node) -> PackResult<Overlay> {
    let directory = entry.require("directory")?;
    let name = directory.text()?;
    if name.trim_matches('.').is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c)) {
        return Err(directory.expected("the name of a folder in the pack, of letters, digits, `_`, `-` and `.`"));
    }
    Ok(Overlay { folder: name.into(), formats: Some(Formats::read(entry, entry.get("formats"))?), condition: None })
}

/// The overlays for Fabric, or else those for NeoForge. The game loads a pack whatever these sections hold, so a faulty
/// entry is left out.
fn loader_overlays(root: Node) -> PackResult<Vec<Overlay>> {
    let fabric = root.get("fabric:overlays");
    let list = fabric.or(root.get("neoforge:overlays")).and_then(|section| section.get("entries"));
    let Some(list) = list.filter(|list| matches!(list.value(), Value::List(_))) else { return Ok(Vec::new()) };
    let mut overlays = Vec::new();
    for entry in entries(list)? {
        let is_whole = fabric.is_none() || entry.get("condition").is_some();
        if is_whole && let Ok(Overlay { folder, formats, .. }) = overlay(entry) {
            let condition = Some(OverlayCondition { entry: entry.index, holds: false });
            overlays.push(Overlay { folder, formats: formats.filter(|_| fabric.is_none()), condition });
        }
    }
    Ok(overlays)
}

/// `None` if it has an expression that cannot be read, which is added to `unread`.
fn filter(entry: Node, unread: &mut Vec<String>) -> PackResult<Option<Filter>> {
    let unread_before = unread.len();
    let mut pattern = |key: &str| -> PackResult<Option<Regex>> {
        let Some(node) = entry.get(key) else { return Ok(None) };
        let text = node.text()?;
        let regex = RegexBuilder::new(text).size_limit(MAX_FILTER_BYTES).build().ok();
        if regex.is_none() {
            unread.push(text.into());
        }
        Ok(regex)
    };
    let filter = Filter { namespace: pattern("namespace")?, path: pattern("path")? };
    Ok((unread.len() == unread_before).then_some(filter))
}
