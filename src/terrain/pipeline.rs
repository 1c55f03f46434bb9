//! The generation pipeline: the ordered list of passes, and how much of it each stage runs.

use super::compiled::CompiledRecipe;
use super::pass::{Context, Data, Pass, PassInfo, Workspace};
use super::voxel::TileKey;
use super::{minecraft, passes};
use crate::recipe::Recipe;

/// Every pass, in the order in which they run. A world skips those whose `compile` returns `None`.
const PASSES: &[PassInfo] = &[
    passes::shape::PASS,
    minecraft::ties::PASS,
    minecraft::ordered_shape::PASS,
    passes::cave_fill::PASS,
    passes::sea::PASS,
    minecraft::sea::PASS,
    minecraft::aquifers::near::PASS,
    minecraft::aquifers::far::PASS,
    minecraft::sea::OPAQUE_SEA_PASS,
    passes::fluids::PASS,
    passes::biomes::PASS,
    passes::surface::PASS,
    passes::bands::SOIL_PASS,
    minecraft::veins::PASS,
    minecraft::cover::BIOMES_PASS,
    minecraft::cover::SURFACE_PASS,
    minecraft::carvers::PASS,
    passes::features::PLACEMENT_PASS,
    passes::features::CARVERS_PASS,
    passes::features::STRUCTURES_PASS,
    passes::ores::PASS,
    passes::trees::PASS,
    minecraft::trees::PASS,
    minecraft::snow::PASS,
    passes::scatter::PASS,
    passes::bands::ROCK_PASS,
    passes::tints::PASS,
];

const _: () = assert!(reads_follow_writes(PASSES), "a pass reads what no earlier pass writes");

/// How far generation goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    /// Bare rock, fluids and ore veins.
    Terrain,
    /// Rock, fluids and soil, with no features.
    Soil,
    /// Everything.
    #[default]
    Full,
    /// Everything that decides which blocks are solid, but no ores.
    Solids,
    /// The same solid blocks, of no particular material.
    Outline,
    /// What shows from outside: no ores, and no caves well below the open ground nearby.
    Exterior,
    /// Bare rock and fluids: the least that settles the height of the ground.
    Fluids,
    /// Bare rock, with no fluids of any meaning.
    Shape,
    /// Bare terrain, and the biomes of a Minecraft world.
    Biomes,
    /// A Minecraft world after its surface rules.
    Surface,
    /// A Minecraft world after its carvers.
    Carvers,
}

impl Stage {
    /// The pass after which the list stops, unless it runs to the end.
    fn last_pass(self) -> Option<&'static str> {
        match self {
            Self::Shape => Some(minecraft::ordered_shape::PASS.name),
            Self::Fluids => Some(passes::fluids::PASS.name),
            Self::Terrain => Some(minecraft::veins::PASS.name),
            Self::Biomes => Some(minecraft::cover::BIOMES_PASS.name),
            Self::Surface => Some(minecraft::cover::SURFACE_PASS.name),
            Self::Carvers => Some(minecraft::carvers::PASS.name),
            Self::Outline => Some(passes::scatter::PASS.name),
            Self::Soil | Self::Full | Self::Solids | Self::Exterior => None,
        }
    }

    /// The data that it does not need. Passes that write any of it are skipped.
    fn omitted(self) -> &'static [Data] {
        match self {
            Self::Shape | Self::Fluids | Self::Terrain => &[Data::Biomes, Data::Soil],
            Self::Soil => &[Data::Ores, Data::Features],
            Self::Biomes => &[Data::Soil],
            Self::Full | Self::Surface | Self::Carvers => &[],
            Self::Solids => &[Data::Ores],
            Self::Outline => &[Data::Ores, Data::Soil],
            Self::Exterior => &[Data::Ores, Data::Interior],
        }
    }

    /// The positions in [`PASSES`] of the passes that it runs.
    fn passes(self) -> impl Iterator<Item = usize> {
        let last = self.last_pass().and_then(|name| PASSES.iter().position(|pass| pass.name == name));
        let is_wanted = move |&index: &usize| !PASSES[index].writes.iter().any(|data| self.omitted().contains(data));
        (0..=last.unwrap_or(PASSES.len() - 1)).filter(is_wanted)
    }
}

/// Each of [`PASSES`], compiled for one world and one level of detail.
pub(super) struct Pipeline(Vec<Option<Box<dyn Pass>>>);

impl Pipeline {
    pub fn new(recipe: &Recipe, level: u8) -> Self {
        Self(PASSES.iter().map(|pass| (pass.compile)(recipe, level)).collect())
    }

    /// Generates the workspace's tile.
    pub fn run(&self, world: &CompiledRecipe, key: TileKey, stage: Stage, work: &mut Workspace) {
        let context = start(world, key, stage, work);
        for index in stage.passes() {
            if let Some(pass) = &self.0[index] {
                pass.run(context, work);
            }
        }
    }
}

/// Empties the workspace's tile for the first pass.
fn start<'a>(world: &'a CompiledRecipe, key: TileKey, stage: Stage, work: &mut Workspace) -> Context<'a> {
    let recipe = world.recipe();
    work.tile.reset(key, recipe.min_y, recipe.height as usize);
    work.tile.world_kinds = recipe.palette.blocks().len();
    // The game's carvers and trees go by what the blocks are made of.
    if stage == Stage::Outline && recipe.game_cover.is_none() {
        work.tile.materials.stop_recording();
    }
    Context { world, omitted: stage.omitted() }
}

const fn reads_follow_writes(mut passes: &[PassInfo]) -> bool {
    const fn as_bits(data: &[Data]) -> u32 {
        match data {
            [] => 0,
            [first, rest @ ..] => 1 << *first as u32 | as_bits(rest),
        }
    }
    let mut written = 0;
    while let [pass, rest @ ..] = passes {
        if as_bits(pass.reads) & !written != 0 {
            return false;
        }
        written |= as_bits(pass.writes);
        passes = rest;
    }
    true
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use fearless_simd::Level;

    use super::*;
    use crate::recipe::Document;
    use crate::terrain::World;
    use crate::terrain::tests::{TABLELANDS, preset, small_world, spires, spires_with};

    #[test]
    fn a_pass_that_comes_before_its_input_is_caught() {
        assert!(reads_follow_writes(&[passes::shape::PASS, passes::sea::PASS]));
        assert!(!reads_follow_writes(&[passes::sea::PASS, passes::shape::PASS]));
    }

    #[test]
    fn a_stage_stops_at_its_last_pass_and_skips_what_it_omits() {
        let after_fluids = |stage: Stage| {
            let names = stage.passes().map(|index| PASSES[index].name);
            Vec::from_iter(names.skip_while(|&name| name != "fluids").skip(1)).join(", ")
        };
        assert_eq!(after_fluids(Stage::Fluids), "");
        assert_eq!(after_fluids(Stage::Terrain), "veins");
        assert_eq!(
            after_fluids(Stage::Soil),
            "biomes, surface, soil bands, game biomes, surface rules, snow, rock bands, tints"
        );
        assert_eq!(
            after_fluids(Stage::Outline),
            "biomes, game biomes, surface rules, game carvers, placement, carvers, structures, trees, game trees, snow, scatter"
        );
        assert_eq!(Stage::Full.passes().count(), PASSES.len());
    }

    #[test]
    fn each_pass_changes_only_what_it_declares() {
        let crowded = "surface = [{ top = 'grass' }]\nbands = { count = 3, from = 0, to = 60, colours = ['#123456'] }\n\
                       features = { caves.per_chunk = 1, water_lakes.per_chunk = 1, ores = {}, trees.forest = 1 }\n\
                       scatter.rocks = { model = 'builtin:boulder.vox', per_chunk = 1 }\n\
                       fluids.pond = { level = 50, when = 'x - 100' }";
        let worlds = [
            preset("highlands"),
            small_world(crowded, "40.5 - y", ""),
            spires(""),
            World::new(Document::open(TABLELANDS).unwrap().apply(&["functions.continents=1".to_owned()]).unwrap()),
            spires("[functions]\ndensity = 'min(1, cache_once(70 - y))'"),
            spires("[functions]\ndensity = 'interpolated(70.000000001 - y)'"),
            spires("[functions]\ndensity = '-y / 1000'\nfluid_level_floodedness = -1\npreliminary_surface_level = 300"),
            spires_with(
                "\"ore_veins_enabled\": false",
                "\"ore_veins_enabled\": true",
                &["vein_toggle=0.9", "vein_ridged=-1"],
            ),
            spires_with("minecraft:water", "minecraft:ice", &["density=-1"]),
        ];
        let mut work = Workspace::new(Level::new());
        let mut effective = BTreeSet::new();
        for world in &worlds {
            for (level, stage) in [(0, Stage::Full), (2, Stage::Exterior)] {
                let context = start(world.compiled(), TileKey { level, x: 1, z: -2 }, stage, &mut work);
                for index in stage.passes() {
                    let Some(pass) = &world.pipeline(level).0[index] else { continue };
                    let PassInfo { name, writes, .. } = PASSES[index];
                    let before = work.tile.clone();
                    pass.run(context, &mut work);
                    let after = &work.tile;
                    let same_fluids = before.water == after.water
                        && before.lava == after.lava
                        && before.opaque_sea == after.opaque_sea;
                    let paints =
                        [Data::Soil, Data::Cover, Data::Ores, Data::Features].iter().any(|data| writes.contains(data));
                    assert!(before.solid == after.solid || writes.contains(&Data::Solid), "{name}");
                    assert!(before.tops == after.tops || writes.contains(&Data::Heights), "{name}");
                    assert!(same_fluids || writes.contains(&Data::Fluids), "{name}");
                    assert!(before.materials == after.materials || paints, "{name}");
                    if before != *after {
                        effective.insert(name);
                    }
                }
            }
        }
        // These write only to the workspace.
        let idle = Vec::from_iter(PASSES.iter().map(|pass| pass.name).filter(|name| !effective.contains(name)));
        assert_eq!(idle, ["biomes", "game biomes", "placement"]);
    }
}
