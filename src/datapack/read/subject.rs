//! Finds the dimension or the world preset that a pack is about, so that it opens on the terrain that it changes.
//!
//! This goes by the pack's own files and the game's well-known ids, so it needs no game data.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::dimensions::{NORMAL_PRESET, USUAL_DIMENSIONS, noise_settings_of};
use super::mods::{Modifier, ModifierKind};
use super::packs::{Archive, Pack};
use super::worldgen::kind_of_content;
use crate::datapack::ids::{FileKind, OVERWORLD, full_id};
use crate::datapack::json::{File, Node};
use crate::datapack::version::Format;

/// The world presets that the game offers when a world is made.
const OFFERED_PRESETS: &str = "data/minecraft/tags/worldgen/world_preset/normal.json";

/// The game's files that belong to another terrain than the usual overworld, by words in their ids. Each row also has
/// the world preset and the dimension of that terrain.
const OTHER_TERRAINS: [(&[&str], Option<&str>, &str); 4] = [
    (&["nether", "netherrack", "soul", "patch"], None, "minecraft:the_nether"),
    (&["end"], None, "minecraft:the_end"),
    (&["amplified"], Some("minecraft:amplified"), OVERWORLD),
    (&["large"], Some("minecraft:large_biomes"), OVERWORLD),
];

/// A terrain that a pack adds or changes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Subject {
    /// `None` for the usual one.
    pub world_preset: Option<String>,
    pub dimension: String,
}

/// How likely a terrain is to be the point of a pack, the most likely first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Overworld,
    OfferedPreset,
    OwnPreset,
    OwnDimension,
    /// With its row in [`OTHER_TERRAINS`].
    OtherOfGame(usize),
    /// A new dimension that has noise settings of the game.
    CopyOfGame,
}

impl Subject {
    fn new(world_preset: Option<&str>, dimension: &str) -> Self {
        Self { world_preset: world_preset.map(String::from), dimension: dimension.into() }
    }

    /// The dimension, unless it is the one that a world opens on anyway.
    pub fn other_dimension(&self) -> Option<&str> {
        Some(&*self.dimension).filter(|&id| id != OVERWORLD)
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (&self.world_preset, self.other_dimension()) {
            (Some(preset), Some(id)) => write!(formatter, "the dimension `{id}` of the world preset `{preset}`"),
            (Some(preset), None) => write!(formatter, "the world preset `{preset}`"),
            (None, _) => write!(formatter, "the dimension `{}`", self.dimension),
        }
    }
}

impl Pack {
    /// The terrains that it adds or changes, the most likely to be its point first.
    pub(crate) fn subjects(&self) -> Vec<Subject> {
        let offered = self.offered_presets();
        let mut found = Vec::new();
        for ((kind, id), file) in self.files_as_declared() {
            match kind {
                FileKind::WorldPreset => {
                    let Some(table) = file.root().ok().and_then(|root| root.get("dimensions")) else { continue };
                    for entry in table.entries() {
                        let Some(dimension) = full_id(entry.key()) else { continue };
                        let Some(rank) = rank_of_dimension(&dimension, entry) else { continue };
                        found.push(match id {
                            NORMAL_PRESET => (rank, Subject::new(None, &dimension)),
                            _ if offered.iter().any(|other| other == id) => {
                                (Rank::OfferedPreset, Subject::new(Some(id), &dimension))
                            }
                            _ => (Rank::OwnPreset, Subject::new(Some(id), &dimension)),
                        });
                    }
                }
                FileKind::Dimension => {
                    let rank = file.root().ok().and_then(|root| rank_of_dimension(id, root));
                    found.extend(rank.map(|rank| (rank, Subject::new(None, id))));
                }
                FileKind::Function | FileKind::Noise | FileKind::Settings if kind.is_game_id(id) => {
                    found.push(terrain_of_game_file(id));
                }
                FileKind::Modifier => found.extend(terrain_of_modifier(id, file)),
                _ => {}
            }
        }
        // Within a preset, the overworld comes first.
        found.sort_by_key(|(rank, subject)| (*rank, subject.other_dimension().is_some(), subject.clone()));
        found.dedup_by(|(_, a), (_, b)| a == b);
        found.into_iter().map(|(_, subject)| subject).collect()
    }

    /// The files that a game which it declares would read. A loose world preset stands for the usual one.
    fn files_as_declared(&self) -> BTreeMap<(FileKind, &str), &Arc<File>> {
        let format = self.main_part().meta.formats.nearest_to(Format::WITHOUT_GAME);
        let mut files = BTreeMap::new();
        files.extend(self.files(format).map(|entry| ((entry.kind, entry.id.as_str()), &entry.file)));
        files.extend(self.loose_preset().map(|file| ((FileKind::WorldPreset, NORMAL_PRESET), file)));
        files
    }

    /// The ids of the dimensions that it has files for, outside its overlays.
    pub(crate) fn dimensions_in_every_version(&self) -> impl Iterator<Item = &str> {
        let files = self.layers.first().into_iter().flatten();
        files.filter(|entry| entry.kind == FileKind::Dimension).map(|entry| entry.id.as_str())
    }

    /// The file, if it is one world preset by itself.
    pub(super) fn loose_preset(&self) -> Option<&Arc<File>> {
        self.loose.as_ref().filter(|file| file.root().ok().and_then(kind_of_content) == Some(FileKind::WorldPreset))
    }

    fn offered_presets(&self) -> Vec<String> {
        let read = || {
            let tag = Archive::open(&self.path).ok()?.read(&format!("{}{OFFERED_PRESETS}", self.root)).ok()??;
            let values = tag.root().ok()?.get("values")?.items().ok()?;
            Some(values.into_iter().filter_map(|value| value.get("id").unwrap_or(value).id().ok()).collect())
        };
        read().unwrap_or_default()
    }
}

/// `None` if the dimension `id`, which is described at `root`, has its usual terrain or none from density functions.
fn rank_of_dimension(id: &str, root: Node) -> Option<Rank> {
    let settings_id = noise_settings_of(root)?.id().ok();
    match USUAL_DIMENSIONS.iter().find(|(usual, _)| *usual == id) {
        Some((_, usual_settings)) if settings_id.as_deref() == Some(usual_settings) => None,
        Some(_) => Some(terrain_of_game_file(id).0),
        None if settings_id.is_some_and(|id| FileKind::Settings.is_game_id(&id)) => Some(Rank::CopyOfGame),
        None => Some(Rank::OwnDimension),
    }
}

fn terrain_of_modifier(id: &str, file: &Arc<File>) -> Option<(Rank, Subject)> {
    let (kind, target) = match Modifier::read(id, file.root().ok()?).ok()??.kind {
        ModifierKind::WrapFunction { target } => (FileKind::Function, target),
        ModifierKind::WrapRouter { dimension, .. } => (FileKind::Dimension, dimension),
        ModifierKind::SetHeights { settings, .. } => (FileKind::Settings, settings),
    };
    kind.is_game_id(&target).then(|| terrain_of_game_file(&target))
}

fn terrain_of_game_file(id: &str) -> (Rank, Subject) {
    for (row, (words, world_preset, dimension)) in OTHER_TERRAINS.into_iter().enumerate() {
        if id.split([':', '/', '_']).any(|word| words.contains(&word)) {
            return (Rank::OtherOfGame(row), Subject::new(world_preset, dimension));
        }
    }
    (Rank::Overworld, Subject::new(None, OVERWORLD))
}
