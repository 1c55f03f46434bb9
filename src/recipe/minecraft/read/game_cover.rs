//! Gives a world that is made from packs the game's biomes, surface rules, trees and snow.

use std::sync::Arc;

use super::source::LoadedPacks;
use crate::datapack::biomes::{BiomeSource, CLIMATE_FIELDS, Zoom};
use crate::datapack::resources::BiomeStyles;
use crate::datapack::surface::{BAND_BLOCKS, Step, clay_bands};
use crate::datapack::{FileKind, Settings, WorldHeights};
use crate::density::{Cell, NodeId, UnaryOp};
use crate::noise::NormalNoise;
use crate::recipe::model::{Biome, BlockId, Frost, GameCover, GameSurface, Palette, SpireNoises};
use crate::recipe::read::functions::builder::Functions;
use crate::recipe::read::tables::extent::Extent;
use crate::recipe::toml::field::Field;

/// The sea level that temperatures went by before 1.21.2.
const USUAL_SEA_LEVEL: i32 = 63;

const OTHER_AIRS: [&str; 2] = ["minecraft:cave_air", "minecraft:void_air"];

/// All kinds of air are one block.
fn placed_block(id: &str, palette: &mut Palette) -> Option<BlockId> {
    if OTHER_AIRS.contains(&id) { Some(BlockId::AIR) } else { palette.game_block(id) }
}

impl LoadedPacks {
    /// `None` if the world keeps a cover of Farlands' own, or of its recipe's. A note then says why.
    pub fn game_cover(
        &self,
        root: &Field,
        extent: &Extent,
        palette: &mut Palette,
        functions: &mut Functions,
    ) -> Option<GameCover> {
        let Self { stack, settings, .. } = self;
        if root.get("biomes").is_some() {
            functions.pack_usage.cover_note =
                Some("the recipe's `[biomes]` take the place of the game's biomes and surface rules");
            return None;
        }
        let source = match stack.biome_source(settings) {
            Ok(source) if source.biomes.iter().any(|biome| stack.file(FileKind::Biome, &biome.id).is_some()) => {
                Some(source)
            }
            Ok(source) if stack.all(FileKind::Biome).next().is_some() && stack.game.is_some() => Some(source),
            Ok(_) => None,
            Err(fault) => {
                functions.tolerate([&fault]);
                None
            }
        };
        let has_own_surface = root.get("surface").is_some();
        let Some(source) = source else {
            let note =
                "there are no biomes to go by, so the ground's cover is Farlands' own and not the surface rule's";
            functions.pack_usage.cover_note = (!has_own_surface).then_some(note);
            return None;
        };
        functions.tolerate(&source.faults);
        let surface = if has_own_surface {
            functions.pack_usage.cover_note =
                Some("the recipe's `[[surface]]` takes the place of the game's surface rule, carvers, trees and snow");
            None
        } else {
            Some(Arc::new(self.game_surface(&source, extent, palette, functions)?))
        };
        let mut tree_blocks = Vec::new();
        let mut frost = None;
        if !has_own_surface {
            functions.tolerate(source.carvers.faults.iter().chain(&source.features.faults));
            let has_own_trees = root.get("features").is_some_and(|features| features.get("trees").is_some());
            for tree in source.features.trees.iter().filter(|_| !has_own_trees) {
                tree_blocks.push([placed_block(&tree.log, palette)?, placed_block(&tree.leaves, palette)?]);
            }
            if source.features.freezes.contains(&true) {
                frost = Some(Frost {
                    snow: palette.game_block("minecraft:snow")?,
                    ice: palette.game_block("minecraft:ice")?,
                });
            }
        }
        let climate: Vec<_> = CLIMATE_FIELDS.iter().map(|field| functions.node(field)).collect::<Option<_>>()?;
        let room = settings.world_heights();
        Some(GameCover {
            format: stack.format,
            stack: Arc::clone(stack),
            listed: source.biomes.iter().map(|biome| Biome::of_game(&biome.id)).collect(),
            styles: BiomeStyles::read(stack, settings, &source.biomes),
            source,
            climate: climate.try_into().ok()?,
            zoom: Zoom::new(functions.scope.seeding.seed),
            heights: room.start.min(extent.min_y)..room.end.max(extent.ceiling()),
            temperature_sea_level: if stack.format.has_temperature_by_sea_level() {
                extent.sea_level
            } else {
                USUAL_SEA_LEVEL
            },
            surface,
            tree_blocks,
            frost,
        })
    }

    fn game_surface(
        &self,
        biomes: &BiomeSource,
        extent: &Extent,
        palette: &mut Palette,
        functions: &mut Functions,
    ) -> Option<GameSurface> {
        let Self { stack, settings, .. } = self;
        let heights = WorldHeights { generated: extent.min_y..extent.ceiling(), sea_level: extent.sea_level };
        let rules = stack.surface_rules(settings, biomes, &heights);
        functions.tolerate(&rules.faults);
        functions
            .pack_usage
            .files
            .extend(rules.places.chunk_by(|a, b| Arc::ptr_eq(&a.0, &b.0)).map(|run| Arc::clone(&run[0].0)));
        let seeding = functions.scope.seeding;
        let preliminary_surface = self.blended_surface(extent, functions)?;
        // Without the game's data, its own noises are 0.
        let mut noise = |id: &str| {
            functions.pack_usage.noises.insert(id.into());
            functions.pack_usage.files.extend(stack.file(FileKind::Noise, id).cloned());
            let known = functions.scope.noises.get(id).cloned();
            known.unwrap_or_else(|| Arc::new(seeding.normal(id, &NormalNoise::default().to_settings())))
        };
        let mut spires = |name: &str| SpireNoises {
            surface: noise(&format!("minecraft:{name}_surface")),
            pillar: noise(&format!("minecraft:{name}_pillar")),
            roof: noise(&format!("minecraft:{name}_pillar_roof")),
        };
        let [pillars, icebergs] = ["badlands", "iceberg"].map(&mut spires);
        let terracotta =
            BAND_BLOCKS.map(|id| rules.steps.contains(&Step::Bands).then(|| palette.game_block(id)).flatten());
        Some(GameSurface {
            blocks: rules.blocks.iter().map(|id| placed_block(id, palette)).collect::<Option<_>>()?,
            noises: rules.noises.iter().map(|id| noise(id)).collect(),
            randoms: rules.random_names.iter().map(|name| seeding.factory(name)).collect(),
            bands: clay_bands(seeding.root().named("minecraft:clay_bands"))
                .map(|band| terracotta[band].unwrap_or(BlockId::STONE)),
            random: seeding.root(),
            preliminary_surface,
            soil_depth: noise("minecraft:surface"),
            secondary_depth: noise("minecraft:surface_secondary"),
            band_offset: noise("minecraft:clay_bands_offset"),
            pillars,
            icebergs,
            packed_ice: palette.game_block("minecraft:packed_ice")?,
            snow: palette.game_block("minecraft:snow_block")?,
            has_column_biomes_at_0: settings.is_legacy && !stack.format.is_from_26_3(),
            rules,
        })
    }

    /// Up to 26.2 the game blends the preliminary surface of a chunk's four corners. Later, the router says how.
    fn blended_surface(&self, extent: &Extent, functions: &mut Functions) -> Option<NodeId> {
        if self.stack.format.is_from_26_3() {
            return functions.node(Settings::CHUNK_SURFACE);
        }
        let surface = self.preliminary_surface(extent, functions)?;
        let graph = &mut functions.graph;
        let whole = graph.unary(UnaryOp::Floor, surface);
        Some(graph.trilinear(whole, Cell { width: 16, height: 1 }).unwrap_or(whole))
    }
}
