//! Builds the game's sea, aquifers and ore veins from the fields of the noise router.

use super::source::LoadedPacks;
use crate::datapack::Settings;
use crate::datapack::aquifer::{Aquifers, Fluid};
use crate::datapack::vein::{self, Veins};
use crate::density::{BinaryOp, Search};
use crate::recipe::model::{BlockId, GameRules, Palette};
use crate::recipe::read::functions::Functions;

/// Before 1.21.9, the ground is estimated to be where the initial density is above this.
const INITIAL_DENSITY_OF_GROUND: f64 = 0.390625;

impl LoadedPacks {
    /// `None` if a function that the rules need is faulty.
    pub fn rules(
        &self,
        functions: &mut Functions,
        palette: &mut Palette,
        [floor, ceiling]: [i32; 2],
        step: u32,
    ) -> Option<GameRules> {
        let (graph, seeding) = (&mut functions.graph, functions.scope.seeding);
        let node = |name: &str| functions.scope.values.get(name).copied();
        let mut rules = GameRules {
            sea: Fluid::Other,
            sea_block: palette.game_block(&self.settings.fluid)?,
            aquifers: None,
            veins: None,
        };
        for (id, fluid) in [(BlockId::AIR, Fluid::Air), (BlockId::WATER, Fluid::Water), (BlockId::LAVA, Fluid::Lava)] {
            rules.sea = if id == rules.sea_block { fluid } else { rules.sea };
        }
        if self.settings.has_aquifers {
            let surface = node(Settings::SURFACE_LEVEL).or_else(|| {
                let [threshold, ceiling] =
                    [INITIAL_DENSITY_OF_GROUND, ceiling.into()].map(|value| graph.constant(value));
                let density = graph.binary(BinaryOp::Sub, node(Settings::INITIAL_DENSITY)?, threshold);
                graph.top_surface(Search { lowest: floor, step, otherwise: i32::MAX }, density, ceiling).or_else(|| {
                    functions.diagnostics.add(
                        Settings::INITIAL_DENSITY,
                        None,
                        "`find_top_surface` nests too deep".into(),
                    );
                    None
                })
            })?;
            rules.aquifers = Some(Aquifers {
                random: seeding.factory("minecraft:aquifer"),
                surface,
                barrier: node("barrier")?,
                erosion: node("erosion")?,
                depth: node("depth")?,
                floodedness: node("fluid_level_floodedness")?,
                spread: node("fluid_level_spread")?,
                lava: node("lava")?,
            });
        }
        if self.settings.has_veins {
            let inputs = [node("vein_toggle")?, node("vein_ridged")?, node("vein_gap")?];
            let blocks = vein::BLOCKS.iter().map(|name| palette.game_block(name)).collect::<Option<_>>()?;
            rules.veins = Some((Veins::new(graph, seeding.factory("minecraft:ore"), inputs), blocks));
        }
        Some(rules)
    }
}
