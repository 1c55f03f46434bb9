//! The set of tiles that a stream shows, and point queries on their meshes.

use std::sync::Arc;

use glam::{DVec3, Vec3Swizzles};

use super::style::{TileRequest, TileStyle};
use crate::lod::medium::Medium;
use crate::mesh::{Face, Group, Quad, TileMesh};
use crate::recipe::BlockId;
use crate::terrain::{TileKey, World};

/// A tile to draw.
#[derive(Clone, Debug)]
pub struct DrawnTile {
    /// Its geometry.
    pub mesh: Arc<TileMesh>,
    /// How it was made.
    pub request: TileRequest,
    /// For each of [`Face::SIDES`], whether it borders a tile of another level there, or one made in another way.
    pub skirts: [bool; 4],
}

/// Tiles of one world that do not overlap.
pub struct TileSet {
    /// The world that they are of.
    pub world: Arc<World>,
    /// What they show of it.
    pub style: TileStyle,
    /// In a fixed order.
    pub tiles: Vec<DrawnTile>,
}

impl TileSet {
    /// Whether both hold the very same meshes, with the same skirts.
    pub fn has_same_tiles(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&DrawnTile, &DrawnTile)| Arc::ptr_eq(&a.mesh, &b.mesh) && a.skirts == b.skirts;
        self.tiles.len() == other.tiles.len() && self.tiles.iter().zip(&other.tiles).all(is_same)
    }

    /// Whether the only water is a sea that fills all open space below its level.
    pub fn has_level_sea(&self) -> bool {
        !self.style.looks_inside() && self.world.recipe().has_level_sea()
    }

    /// Whether `eye` is inside a world that has a roof, such as the Nether.
    pub fn is_indoors(&self, eye: DVec3) -> bool {
        self.style == TileStyle::PLAIN && eye.y < f64::from(self.world.recipe().ceiling()) && self.world.is_roofed()
    }

    /// How far `eye` is beneath the top of the ground, in a world that is shown as it is and has a sky. Otherwise 0.
    pub fn depth_underground(&self, eye: DVec3) -> f64 {
        let place = eye.xz().floor().as_i64vec2().into();
        let mesh = self.mesh_at(place).filter(|_| self.style == TileStyle::PLAIN && !self.world.is_roofed());
        mesh.map_or(0.0, |mesh| (mesh.skyline_y(mesh.column(place)) - eye.y).max(0.0))
    }

    /// The biomes' tints in the column of `position`.
    #[cfg(feature = "bevy")]
    pub(crate) fn tint_at(&self, position: DVec3) -> crate::recipe::TintBlend {
        self.mesh_at(position.xz().floor().as_i64vec2().into()).map_or_else(Default::default, |mesh| {
            mesh.tint_at(((position - mesh.bounds()[0]).xz() / f64::from(mesh.key.stride())).as_vec2().into())
        })
    }

    /// The share of their area that is taken by tiles with nothing above the sea, if that is of water.
    #[cfg(feature = "bevy")]
    pub(crate) fn open_sea_share(&self) -> f64 {
        let recipe = self.world.recipe();
        let is_open_sea = |mesh: &TileMesh| {
            !mesh.range(Group::Water).is_empty() && mesh.bounds()[1].y <= f64::from(recipe.sea_level) + 1.0
        };
        let area = |tile: &DrawnTile| (tile.mesh.key.width() as f64).powi(2);
        let sea: f64 = self.tiles.iter().filter(|tile| is_open_sea(&tile.mesh)).map(area).sum();
        sea / self.tiles.iter().map(area).sum::<f64>().max(1.0)
    }

    fn mesh_at(&self, place: [i64; 2]) -> Option<&TileMesh> {
        self.tiles.iter().map(|tile| &*tile.mesh).find(|mesh| TileKey::containing(place, mesh.key.level) == mesh.key)
    }

    /// What `eye` is in, going by the first face straight above it.
    pub fn medium(&self, eye: DVec3) -> Medium {
        if self.style.xray().is_some() {
            return Medium::Air;
        }
        let block = eye.floor().as_i64vec3();
        let Some(mesh) = self.mesh_at([block.x, block.z]) else { return Medium::Air };
        let [x, z] = mesh.column([block.x, block.z]);
        let extent = mesh.sheet.as_ref().and_then(|heightfield| heightfield.extent([x, z]));
        if extent.is_some_and(|extent| extent.contains(&((eye.y - f64::from(mesh.min_y)) as f32))) {
            return Medium::Ground;
        }
        let layer = block.y - i64::from(mesh.min_y);
        let is_overhead = |quad: &&Quad| {
            let [first_x, y, first_z] = quad.position();
            let [along_z, along_x] = quad.size();
            let covers = (first_x..first_x + along_x).contains(&x) && (first_z..first_z + along_z).contains(&z);
            covers && i64::from(y) >= layer && matches!(quad.face(), Face::Up | Face::Down)
        };
        let groups = [Group::Water, Group::Solid(Face::Down), Group::Solid(Face::Up)];
        let overhead = groups.iter().flat_map(|&group| &mesh.quads()[mesh.range(group)]).filter(is_overhead);
        let first = overhead.min_by_key(|quad| (quad.position()[1], quad.face()));
        let is_below_sea = self.has_level_sea() && layer >= 0 && block.y < self.world.recipe().sea_level.into();
        match first.map(|quad| (quad.face(), quad.block() == BlockId::WATER)) {
            Some((Face::Up, true)) if layer >= 0 => Medium::Water,
            Some((Face::Up, false)) => Medium::Ground,
            Some((_, false)) if is_below_sea => Medium::Water,
            _ => Medium::Air,
        }
    }
}
