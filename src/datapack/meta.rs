//! Format numbers, and what `pack.mcmeta` says about overlays and filters.

use std::ops::RangeInclusive;

use regex::{Regex, RegexBuilder};
use serde_json::json;

use super::file::FileKind;
use super::identity::PackRecord;
use super::json::{Node, Read, Value};
use crate::formula::Builtin;
use crate::formula::builtins::{FieldType, GameVersion};

/// The major and minor number of a data pack format, which stands for a version of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Format(u32, u32);

/// What to tell the author of a file in a format that is not read.
pub(super) const FOR_1_18_2: &str = "the format of Minecraft 1.18.2, and Farlands reads 1.19 to 26.2";
pub(super) const FOR_26_3: &str = "the format of Minecraft 26.3 or later, and Farlands reads 1.19 to 26.2";

/// The most overlays of a pack, and the most filters.
const MAX_ENTRIES: usize = 1024;
/// A filter that compiles to more than this is not understood.
const MAX_FILTER_BYTES: usize = 256 << 10;

impl Format {
    const V1_19: Self = Self(10, 0);
    pub const V1_20_2: Self = Self(18, 0);
    pub const V1_21_6: Self = Self(80, 0);
    pub const V1_21_9: Self = Self(88, 0);
    pub const V26_1: Self = Self(101, 0);
    pub const V26_2: Self = Self(107, 1);

    /// From a jar's `version.json`.
    pub(super) fn of_game(root: Node) -> Read<Self> {
        let version = root.require("pack_version")?;
        let major = version.get("data_major").or(version.get("data")).unwrap_or(version);
        Ok(Self(number(major)?, version.get("data_minor").map_or(Ok(0), number)?))
    }

    /// The first version of the game that has this format.
    pub fn version(self) -> &'static str {
        #[rustfmt::skip]
        const VERSIONS: [(u32, &str); 15] = [
            (10, "1.19"), (12, "1.19.4"), (15, "1.20"), (18, "1.20.2"), (26, "1.20.3"), (41, "1.20.5"), (48, "1.21"),
            (57, "1.21.2"), (61, "1.21.4"), (71, "1.21.5"), (80, "1.21.6"), (81, "1.21.7"), (88, "1.21.9"),
            (94, "1.21.11"), (101, "26.1"),
        ];
        VERSIONS.iter().find(|(major, _)| self.0 <= *major).map_or("26.2", |(_, version)| version)
    }

    /// The format of a version that the table of built-in functions names.
    fn of(version: GameVersion) -> Self {
        match version {
            GameVersion::V1_21_9 => Self::V1_21_9,
            GameVersion::V26_2 => Self::V26_2,
        }
    }

    pub(super) fn is_at_least(self, version: GameVersion) -> bool {
        self.0 >= Self::of(version).0
    }

    /// Whether the game has a type of density function for `builtin`.
    pub(super) fn has_type(self, builtin: &Builtin) -> bool {
        self.why_it_lacks(builtin).is_none()
    }

    /// Says that the game has no type of density function for `builtin`, if it has none.
    pub(super) fn why_it_lacks(self, builtin: &Builtin) -> Option<String> {
        let name = builtin.name;
        let Some(game_type) = builtin.game_type else { return Some(format!("the game has no `{name}`")) };
        if let Some(version) = game_type.added_in.filter(|&version| !self.is_at_least(version)) {
            return Some(format!("before {} the game has no `{name}`", Self::of(version).version()));
        }
        let version = game_type.removed_in.filter(|&version| self.is_at_least(version))?;
        Some(format!("from {} the game has no `{name}`", Self::of(version).version()))
    }

    /// Whether the game takes a function in such a field only if it is written in place.
    pub(super) fn refuses_id_in(self, field: FieldType) -> bool {
        matches!(field, FieldType::InlineFunctionBefore(version) if !self.is_at_least(version))
    }

    /// The `pack.mcmeta` of a pack for this format alone.
    pub(super) fn meta(self, description: &str) -> serde_json::Value {
        match self < Self::V1_21_9 {
            true => json!({"pack": {"description": description, "pack_format": self.0}}),
            false => json!({"pack": {"description": description, "min_format": self.0, "max_format": self.0}}),
        }
    }

    /// Which format this is, if it is not one that is read.
    pub(super) fn refusal(self) -> Option<&'static str> {
        (self < Self::V1_19).then_some(FOR_1_18_2).or((self.0 > Self::V26_2.0).then_some(FOR_26_3))
    }
}

fn number(node: Node) -> Read<u32> {
    Ok(node.integer(0..=i32::MAX.into())? as u32)
}

/// Spelled `n`, `[low, high]` or `{"min_inclusive": low, "max_inclusive": high}`.
fn range(node: Node) -> Read<RangeInclusive<Format>> {
    let [low, high] = match node.value() {
        Value::Object(_) => [node.require("min_inclusive")?, node.require("max_inclusive")?],
        Value::List(_) => node.items()?.try_into().map_err(|_| node.fault("expected [lowest, highest]"))?,
        _ => [node; 2],
    };
    Ok(Format(number(low)?, 0)..=Format(number(high)?, u32::MAX))
}

/// Spelled `major`, `[major]` or `[major, minor]`.
fn version(node: Node, default_minor: u32) -> Read<Format> {
    match node.items().unwrap_or_else(|_| vec![node])[..] {
        [major] => Ok(Format(number(major)?, default_minor)),
        [major, minor] => Ok(Format(number(major)?, number(minor)?)),
        _ => Err(node.fault("expected [major] or [major, minor]")),
    }
}

/// The formats that a pack or an overlay is for, in the older and the newer spelling.
#[derive(Debug, Default)]
pub(super) struct Formats {
    range: Option<RangeInclusive<Format>>,
    versions: Option<RangeInclusive<Format>>,
}

impl Formats {
    pub fn read(node: Node, range_node: Option<Node>) -> Read<Self> {
        let versions = match node.get("min_format").zip(node.get("max_format")) {
            Some((low, high)) => Some(version(low, 0)?..=version(high, u32::MAX)?),
            None => None,
        };
        Ok(Self { range: range_node.map(range).transpose()?, versions })
    }

    /// Games before 1.21.9 know only the older spelling.
    pub fn admit(&self, game: Format) -> bool {
        let versions = self.versions.as_ref().filter(|_| game >= Format::V1_21_9);
        versions.or(self.range.as_ref()).is_some_and(|formats| formats.contains(&game))
    }

    /// `game` if it is among these, and otherwise the nearest of these that is read, if any is.
    pub fn nearest_to(&self, game: Format) -> Format {
        let declared = self.versions.as_ref().or(self.range.as_ref());
        match declared {
            Some(formats) if !self.admit(game) && !self.is_reversed() && self.refusal().is_none() => {
                game.clamp(*formats.start(), *formats.end())
            }
            _ => game,
        }
    }

    /// Whether a lowest format is above the highest.
    pub fn is_reversed(&self) -> bool {
        self.versions.iter().chain(&self.range).any(RangeInclusive::is_empty)
    }

    /// Which format these are, if none of them is one that is read.
    pub fn refusal(&self) -> Option<&'static str> {
        let formats = self.versions.as_ref().or(self.range.as_ref())?;
        formats.start().refusal().filter(|&refusal| formats.end().refusal() == Some(refusal))
    }
}

/// Hides files of lower packs.
#[derive(Debug)]
pub(super) struct Filter {
    namespace: Option<Regex>,
    path: Option<Regex>,
}

impl Filter {
    pub fn hides(&self, kind: FileKind, id: &str) -> bool {
        let (namespace, name) = id.split_once(':').unwrap_or_default();
        let path = kind.path(name);
        let fits = |pattern: &Option<Regex>, text| pattern.as_ref().is_none_or(|pattern| pattern.is_match(text));
        fits(&self.namespace, namespace) && fits(&self.path, &path)
    }
}

/// A `pack.mcmeta`.
#[derive(Debug, Default)]
pub(super) struct Meta {
    pub formats: Formats,
    /// Folders, of which a later one beats an earlier.
    pub overlays: Vec<(String, Formats)>,
    pub filters: Vec<Filter>,
    /// The expressions of the filters that were left out, such as those that use Java's look-around.
    pub unread: Vec<String>,
    /// For a patch pack, the packs that it was made to go on top of.
    pub beneath: Vec<PackRecord>,
}

impl Meta {
    pub fn read(root: Node) -> Read<Self> {
        let list = |table, key| root.get(table).map_or(Ok(Vec::new()), |table| entries(table.require(key)?));
        // The pack's own formats only ever cause a warning, so a fault in them is none.
        let formats = root
            .get("pack")
            .and_then(|pack| Formats::read(pack, pack.get("supported_formats").or(pack.get("pack_format"))).ok());
        let mut unread = Vec::new();
        let filters = list("filter", "block")?.into_iter().filter_map(|entry| filter(entry, &mut unread).transpose());
        Ok(Self {
            formats: formats.unwrap_or_default(),
            overlays: list("overlays", "entries")?.into_iter().map(overlay).collect::<Read<_>>()?,
            filters: filters.collect::<Read<_>>()?,
            unread,
            // The game ignores this section, so a fault in it is none.
            beneath: PackRecord::read_beneath(root).unwrap_or_default(),
        })
    }
}

fn entries(list: Node) -> Read<Vec<Node>> {
    let items = list.items()?;
    if items.len() <= MAX_ENTRIES {
        Ok(items)
    } else {
        Err(list.fault(format!("there may be at most {MAX_ENTRIES} of these")))
    }
}

fn overlay(entry: Node) -> Read<(String, Formats)> {
    let directory = entry.require("directory")?;
    let name = directory.text()?;
    if name.trim_matches('.').is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c)) {
        return Err(directory.expected("the name of a folder in the pack, of letters, digits, `_`, `-` and `.`"));
    }
    Ok((name.into(), Formats::read(entry, entry.get("formats"))?))
}

/// `None` if it has an expression that cannot be read, which is added to `unread`.
fn filter(entry: Node, unread: &mut Vec<String>) -> Read<Option<Filter>> {
    let [namespace, path] = ["namespace", "path"].map(|key| entry.get(key).map(|node| node.text()).transpose());
    let compile = |text| RegexBuilder::new(text).size_limit(MAX_FILTER_BYTES).build();
    let patterns = [namespace?, path?]
        .map(|text| text.map(|text| compile(text).map_err(|_| unread.push(text.into()))).transpose());
    Ok(if let [Ok(namespace), Ok(path)] = patterns { Some(Filter { namespace, path }) } else { None })
}
