//! Builds the game's sea, aquifers and ore veins from the fields of the noise router.

use super::source::LoadedPacks;
use crate::datapack::Settings;
use crate::datapack::aquifer::{Aquifers, FIXED_EXCLUSION, Fluid, INITIAL_DENSITY_OF_GROUND};
use crate::datapack::vein::{FIXED_OUTLINE, FIXED_VEINS, FixedVein, Vein, Veins};
use crate::density::{BinaryOp, NodeId, Search};
use crate::formula::{Formula, Scope};
use crate::recipe::model::{BlockId, GameRules, OreVeins, Palette};
use crate::recipe::read::functions::builder::Functions;
use crate::recipe::read::tables::extent::Extent;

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
        let settings = &self.settings;
        let aquifers = if settings.has_aquifers { Some(self.aquifers(extent, functions)?) } else { None };
        let has_veins = settings.has_veins || !settings.veins.is_empty();
        let veins = if has_veins { Some(veins(settings, palette, functions)?) } else { None };
        Some(GameRules { sea, sea_block, lava_level: self.lava_level(), aquifers, veins })
    }

    /// Up to 26.2, the game's estimate of the ground's height.
    pub(super) fn preliminary_surface(&self, extent: &Extent, functions: &mut Functions) -> Option<NodeId> {
        functions.node(Settings::SURFACE_LEVEL).or_else(|| surface_of_initial_density(extent, functions))
    }

    fn aquifers(&self, extent: &Extent, functions: &mut Functions) -> Option<Aquifers> {
        let (surface, exclusion) = if self.stack.format.is_from_26_3() {
            (
                functions.node(Settings::AQUIFER_SURFACE)?,
                functions.graph.conjuncts(functions.node(Settings::EXCLUSION)?),
            )
        } else {
            let surface = self.preliminary_surface(extent, functions);
            (surface?, [lower(FIXED_EXCLUSION[0], functions)?, lower(FIXED_EXCLUSION[1], functions)?])
        };
        Some(Aquifers {
            random: functions.scope.seeding.factory("minecraft:aquifer"),
            surface,
            barrier: functions.node("barrier")?,
            exclusion,
            floodedness: functions.node("fluid_level_floodedness")?,
            spread: functions.node("fluid_level_spread")?,
            lava: functions.node("lava")?,
        })
    }
}

/// One of the game's own formulas over the noise router. `None` if a field that it reads is faulty.
fn lower(text: &str, functions: &mut Functions) -> Option<NodeId> {
    let values = functions.scope.values.iter().filter(|(name, _)| text.contains(*name));
    // The recipe's own noises and functions must not hide the built-in ones.
    let scope = Scope { values: values.map(|(name, &node)| (name.clone(), node)).collect(), ..Scope::default() };
    Formula::parse(text).and_then(|formula| formula.lower(&mut functions.graph, &scope)).ok()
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

fn veins(settings: &Settings, palette: &mut Palette, functions: &mut Functions) -> Option<OreVeins> {
    let mut veins = Vec::new();
    let mut blocks = Vec::new();
    let outline = if settings.has_veins {
        for vein in &FIXED_VEINS {
            // The outline has tested `vein_ridged` already.
            let [density, richness, gap] = vein.formulas("-1").map(|text| lower(&text, functions));
            veins.push(Vein { functions: [density?, richness?, gap?], raw_chance: FixedVein::RAW_CHANCE as f32 });
            blocks.extend(vein.blocks);
        }
        lower(FIXED_OUTLINE, functions)?
    } else {
        for rule in &settings.veins {
            let [density, richness, gap] = rule.functions.each_ref().map(|(name, _)| functions.node(name));
            veins.push(Vein { functions: [density?, richness?, gap?], raw_chance: rule.raw_chance });
            blocks.extend(rule.blocks.iter().map(String::as_str));
        }
        veins.iter().map(|vein| vein.functions[0]).reduce(|a, b| functions.graph.binary(BinaryOp::Max, a, b))?
    };
    let blocks = blocks.into_iter().map(|name| palette.game_block(name)).collect::<Option<_>>()?;
    let random = functions.scope.seeding.factory("minecraft:ore");
    Some(OreVeins { shape: Veins { random, outline, veins }, blocks })
}
