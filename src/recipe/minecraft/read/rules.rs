//! Builds the game's sea, aquifers and ore veins from the fields of the noise router.

use super::source::LoadedPacks;
use crate::datapack::Settings;
use crate::datapack::aquifer::{Aquifers, Fluid};
use crate::datapack::vein::{self, Veins};
use crate::density::{BinaryOp, NodeId, Search};
use crate::recipe::model::{BlockId, GameRules, OreVeins, Palette};
use crate::recipe::read::functions::builder::Functions;
use crate::recipe::read::tables::extent::Extent;

/// Before 1.21.9, the ground is estimated to be where the initial density is above this.
const INITIAL_DENSITY_OF_GROUND: f64 = 0.390625;

impl LoadedPacks {
    /// `None` if a function that the rules need is faulty.
    pub fn rules(&self, extent: &Extent, palette: &mut Palette, functions: &mut Functions) -> Option<GameRules> {
        let sea_block = palette.game_block(&self.settings.fluid)?;
        let sea = match sea_block {
            BlockId::AIR => Fluid::Air,
            BlockId::WATER => Fluid::Water,
            BlockId::LAVA => Fluid::Lava,
            _ => Fluid::Other,
        };
        let aquifers = if self.settings.has_aquifers { Some(aquifers(extent, functions)?) } else { None };
        let veins = if self.settings.has_veins { Some(veins(palette, functions)?) } else { None };
        Some(GameRules { sea, sea_block, lava_level: self.lava_level(), aquifers, veins })
    }
}

fn aquifers(extent: &Extent, functions: &mut Functions) -> Option<Aquifers> {
    let surface = functions.node(Settings::SURFACE_LEVEL).or_else(|| surface_of_initial_density(extent, functions))?;
    Some(Aquifers {
        random: functions.scope.seeding.factory("minecraft:aquifer"),
        surface,
        barrier: functions.node("barrier")?,
        erosion: functions.node("erosion")?,
        depth: functions.node("depth")?,
        floodedness: functions.node("fluid_level_floodedness")?,
        spread: functions.node("fluid_level_spread")?,
        lava: functions.node("lava")?,
    })
}

/// The height of the ground as the game estimates it before 1.21.9, by searching down from the ceiling.
fn surface_of_initial_density(extent: &Extent, functions: &mut Functions) -> Option<NodeId> {
    let threshold = functions.graph.constant(INITIAL_DENSITY_OF_GROUND);
    let ceiling = functions.graph.constant(extent.ceiling().into());
    let initial_density = functions.node(Settings::INITIAL_DENSITY)?;
    let density = functions.graph.binary(BinaryOp::Sub, initial_density, threshold);
    let search = Search { lowest: extent.min_y, step: extent.cell.height, otherwise: i32::MAX };
    let surface = functions.graph.top_surface(search, density, ceiling);
    if surface.is_none() {
        functions.diagnostics.add(Settings::INITIAL_DENSITY, "`find_top_surface` nests too deep".into());
    }
    surface
}

fn veins(palette: &mut Palette, functions: &mut Functions) -> Option<OreVeins> {
    let inputs = [functions.node("vein_toggle")?, functions.node("vein_ridged")?, functions.node("vein_gap")?];
    let blocks = vein::BLOCKS.iter().map(|name| palette.game_block(name)).collect::<Option<_>>()?;
    let random = functions.scope.seeding.factory("minecraft:ore");
    Some(OreVeins { shape: Veins::new(&mut functions.graph, random, inputs), blocks })
}
