//! Flooding by height in a Minecraft world: a floor of lava, and above it a sea of any block.

use crate::datapack::aquifer::{self, Fluid, LAVA_LEVEL, Status};
use crate::recipe::{BlockId, Recipe};
use crate::terrain::pass::{Context, Data, Pass, PassInfo, Workspace};
use crate::terrain::passes::sea::Sea;
use crate::terrain::voxel::OpaqueSea;

/// Puts the sea in the water mask, whatever it is made of, for the aquifers to work on.
pub(crate) const PASS: PassInfo =
    PassInfo { name: "lava floor and sea", reads: &[Data::Solid], writes: &[Data::Fluids], compile };

/// After the aquifers, moves a sea that is not water to the mask of opaque fluids.
pub(crate) const OPAQUE_SEA_PASS: PassInfo =
    PassInfo { name: "opaque sea", reads: &[Data::Fluids], writes: &[Data::Fluids], compile: compile_opaque_sea };

pub(super) fn sea_of(recipe: &Recipe) -> aquifer::Sea {
    let status = Status { level: recipe.sea_level, fluid: recipe.sea_fluid() };
    aquifer::Sea { status, floor: recipe.rules.as_ref().map_or(LAVA_LEVEL, |rules| rules.lava_level) }
}

fn compile(recipe: &Recipe, _level: u8) -> Option<Box<dyn Pass>> {
    recipe.rules.as_ref()?;
    let sea = sea_of(recipe);
    let water_level = if matches!(sea.status.fluid, Fluid::Water | Fluid::Other) { sea.status.level } else { Sea::DRY };
    Some(Box::new(Sea { lava_level: sea.lava_level(), water_level }))
}

struct OpaqueSeaPass {
    /// `None` for water, lava and air.
    block: Option<BlockId>,
}

fn compile_opaque_sea(recipe: &Recipe, _level: u8) -> Option<Box<dyn Pass>> {
    let block = recipe.rules.as_ref()?.sea_block;
    Some(Box::new(OpaqueSeaPass { block: (recipe.sea_fluid() == Fluid::Other).then_some(block) }))
}

impl Pass for OpaqueSeaPass {
    fn run(&self, _context: Context, work: &mut Workspace) {
        let tile = &mut work.tile;
        if let Some(block) = self.block {
            tile.lava.add(&tile.water);
            tile.opaque_sea = OpaqueSea { block, mask: std::mem::take(&mut tile.water) };
        }
        // The aquifers grew both masks to the tile's full height.
        tile.water.trim();
        tile.lava.trim();
    }
}
