//! The renderer's input: one terrain's tiles, one camera, and the light and water around it.

use std::sync::Arc;

use glam::Vec3;

use super::daylight::Daylight;
use crate::lod::{CameraView, Medium, TileSet};
use crate::mesh::MESH_PALETTE_CAPACITY;
use crate::plugin::TerrainViewer;
use crate::recipe::Palette;

/// Everything that decides one picture of one terrain.
#[derive(Clone)]
pub struct Scene {
    pub tiles: Arc<TileSet>,
    pub palette: Arc<Palette>,
    pub camera: CameraView,
    pub settings: TerrainViewer,
    /// A unit vector towards the sun.
    pub sun_direction: Vec3,
    /// Whether more frames follow at once, so that TAA may spread its samples over them.
    pub is_moving: bool,
}

impl Scene {
    /// Whether the two differ at most in where the camera is and in the choice of tiles.
    pub(super) fn has_same_look(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.tiles.world, &other.tiles.world)
            && self.tiles.style.is_compatible(&other.tiles.style)
            && Arc::ptr_eq(&self.palette, &other.palette)
            && self.camera.perspective.size == other.camera.perspective.size
            && self.settings == other.settings
            && self.sun_direction == other.sun_direction
    }

    /// In a world of at most 256 blocks, the 8 bits of a quad are the block's id, and no tile needs a palette.
    pub(super) fn has_tile_palettes(&self) -> bool {
        self.palette.blocks().len() > MESH_PALETTE_CAPACITY
    }

    pub(super) fn gives_same_picture(&self, other: &Self) -> bool {
        self.has_same_look(other)
            && self.tiles.has_same_tiles(&other.tiles)
            && self.camera == other.camera
            && self.is_moving == other.is_moving
    }
}

/// Where the lighting pass finds the surface of the water.
#[derive(Clone, Copy, PartialEq)]
pub enum WaterSource {
    None,
    /// A sea that fills all open space below its level is a plane, and need not be drawn.
    Plane,
    DepthBuffer,
}

/// The light and the water around the camera.
pub struct Environment {
    pub daylight: Daylight,
    pub water: WaterSource,
    pub is_under_water: bool,
}

impl Environment {
    /// `medium` is what the camera is in.
    pub fn new(scene: &Scene, medium: Medium, is_water_visible: bool) -> Self {
        let daylight = if scene.tiles.style.xray().is_some() {
            Daylight::XRAY
        } else if scene.tiles.is_indoors(scene.camera.eye) {
            Daylight::INDOORS
        } else {
            Daylight::outdoors(scene.sun_direction)
        };
        let water = if !is_water_visible {
            WaterSource::None
        } else if scene.tiles.has_level_sea() {
            WaterSource::Plane
        } else {
            WaterSource::DepthBuffer
        };
        Self { daylight, water, is_under_water: medium == Medium::Water }
    }
}
