//! The list of what stands in a tile, for games that put their own meshes there.

use glam::I64Vec3;

use crate::terrain::voxel::TileKey;

/// A tree, a building or a scattered model.
#[derive(Clone, Debug, PartialEq)]
pub struct PlacedObject {
    /// A tree's species, such as `oak`; a building, such as `house`; or the name of an entry of `[scatter]`.
    pub kind: String,
    /// Of the column that it is centred on.
    pub x: i64,
    /// Of the lowest block above the ground that it stands on.
    pub y: i32,
    /// Of the column that it is centred on.
    pub z: i64,
    /// In degrees, clockwise as seen from above. At 0 a building's front faces north, towards −z, and a model is as in its file.
    pub turn: f32,
}

/// Collects the objects of one tile, if asked to.
#[derive(Default)]
pub(crate) struct ObjectLog {
    /// `None` in ordinary generation.
    tile: Option<TileKey>,
    objects: Vec<PlacedObject>,
}

impl ObjectLog {
    pub fn of_tile(key: TileKey) -> Self {
        Self { tile: Some(key), objects: Vec::new() }
    }

    /// Records an object that stands on the block `ground`, if that is in the tile.
    #[inline]
    pub fn record(&mut self, kind: &str, ground: I64Vec3, quarter_turns: i64) {
        if self.tile.is_some_and(|key| key == TileKey::containing([ground.x, ground.z], key.level)) {
            let turn = 90.0 * quarter_turns.rem_euclid(4) as f32;
            // A world's heights are within a few thousand blocks of zero.
            self.objects.push(PlacedObject {
                kind: kind.into(),
                x: ground.x,
                y: ground.y as i32 + 1,
                z: ground.z,
                turn,
            });
        }
    }

    pub fn into_objects(self) -> Vec<PlacedObject> {
        self.objects
    }
}
