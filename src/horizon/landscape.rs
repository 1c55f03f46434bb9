//! What a stream has to show.

use std::sync::Arc;

use glam::DVec3;

use crate::mesh::{Face, Group, Quad, TileMesh};
use crate::recipe::BlockId;
use crate::terrain::{TileKey, World};

/// A tile to draw.
#[derive(Clone, Debug)]
pub struct DrawnTile {
    /// Its geometry.
    pub mesh: Arc<TileMesh>,
    /// For each of [`Face::SIDES`], whether it borders a tile of another level there.
    pub skirts: [bool; 4],
}

/// Tiles of one world that do not overlap.
pub struct Landscape {
    /// The world that they are of.
    pub world: Arc<World>,
    /// In a fixed order.
    pub tiles: Vec<DrawnTile>,
}

impl Landscape {
    /// Whether the only water is a sea that fills all open space below its level.
    pub fn has_level_sea(&self) -> bool {
        let recipe = self.world.recipe();
        recipe.sea_level < recipe.min_y + recipe.height.cast_signed()
            && recipe.rules.as_ref().is_none_or(|rules| rules.aquifers.is_none() && rules.sea_block == BlockId::WATER)
    }

    /// Whether `eye` is inside a world that has a roof, such as the Nether.
    pub fn is_indoors(&self, eye: DVec3) -> bool {
        let recipe = self.world.recipe();
        eye.y < f64::from(recipe.min_y) + f64::from(recipe.height) && self.world.is_roofed()
    }

    /// Whether the first face straight above `eye` is the surface of water, or a roof below the sea's.
    pub fn is_under_water(&self, eye: DVec3) -> bool {
        let block = eye.floor().as_i64vec3();
        let holds_eye = |mesh: &&Arc<TileMesh>| TileKey::containing([block.x, block.z], mesh.key.level) == mesh.key;
        let Some(mesh) = self.tiles.iter().map(|tile| &tile.mesh).find(holds_eye) else { return false };
        let ([west, north], level) = (mesh.key.origin(), mesh.key.level);
        let (x, z) = (((block.x - west) >> level) as u32, ((block.z - north) >> level) as u32);
        let layer = block.y - i64::from(mesh.min_y);
        let is_overhead = |quad: &&Quad| {
            let ([first_x, y, first_z], [along_z, along_x]) = (quad.position(), quad.size());
            let covers = (first_x..first_x + along_x).contains(&x) && (first_z..first_z + along_z).contains(&z);
            covers && i64::from(y) >= layer && matches!(quad.face(), Face::Up | Face::Down)
        };
        let groups = [Group::Water, Group::Solid(Face::Down), Group::Solid(Face::Up)];
        let overhead = groups.iter().flat_map(|&group| &mesh.quads()[mesh.range(group)]).filter(is_overhead);
        layer >= 0
            && overhead.min_by_key(|quad| (quad.position()[1], quad.face())).is_some_and(|quad| match quad.face() {
                Face::Up => quad.block() == BlockId::WATER,
                _ => {
                    quad.block() != BlockId::WATER
                        && self.has_level_sea()
                        && block.y < self.world.recipe().sea_level.into()
                }
            })
    }
}
