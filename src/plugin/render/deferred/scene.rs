//! The renderer's input: one terrain's tiles, one camera, and the light and water around it.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::daylight::{AirColours, Daylight};
use super::taa::TaaSample;
use crate::datapack::resources::{BiomeColours, Rgb, Sky};
use crate::lod::{CameraView, Medium, TileSet};
use crate::mesh::MESH_PALETTE_CAPACITY;
use crate::picture::{DebugView, Quality};
use crate::plugin::TerrainViewer;
use crate::recipe::{Palette, linear_colour};

const CHANGING_REFLECTION_PIXELS: u32 = 3;
/// The air has the mean colours of the biomes at 5×5 places around the camera, which are this far apart.
const AIR_SAMPLE_BLOCKS: f64 = 5.0;

/// Everything that decides one picture of one terrain.
#[derive(Clone)]
pub struct Scene {
    pub tiles: Arc<TileSet>,
    pub palette: Arc<Palette>,
    pub camera: CameraView,
    pub settings: TerrainViewer,
    /// A unit vector towards the sun.
    pub sun_direction: Vec3,
    pub phase: Phase,
}

/// How much work a scene deserves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// The next frame will differ. So this one takes a single TAA sample, with coarser reflections, and it only catches
    /// up on its shadow maps.
    Changing,
    /// It gets the final picture, once it has all of its TAA samples. It should have this many by now.
    Resting { samples: usize },
}

impl Phase {
    /// The final picture, at once.
    #[cfg(feature = "app")]
    pub const FINAL: Self = Self::Resting { samples: usize::MAX };
}

impl Scene {
    /// Whether the two differ at most in where the camera is and in the choice of tiles.
    pub fn has_same_look(&self, other: &Self) -> bool {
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

    fn air_colours(&self) -> AirColours {
        let offset = |index: u8| DVec3::new((index / 5).into(), 0.0, (index % 5).into()) - 2.0;
        let blends = Vec::from_iter(
            (0..25).map(|index| self.tiles.tint_at(self.camera.eye + offset(index) * AIR_SAMPLE_BLOCKS)),
        );
        let mean = |which: fn(&BiomeColours) -> Rgb| {
            let sum: Vec3 = blends.iter().map(|&blend| Vec3::from(self.palette.biome_colour(blend, which))).sum();
            linear_colour((sum / blends.len() as f32).to_array()).into()
        };
        AirColours {
            sky: mean(|biome| biome.sky),
            fog: mean(|biome| biome.fog),
            water_fog: mean(|biome| biome.water_fog),
        }
    }

    /// Blending would turn a pinhole from magenta to a faint tint.
    pub(super) fn has_taa(&self) -> bool {
        self.settings.quality != Quality::Low && self.settings.debug != Some(DebugView::Holes)
    }

    /// The width of the square of pixels that share a reflected ray.
    pub(super) fn reflection_pixels(&self) -> u32 {
        if self.phase == Phase::Changing { CHANGING_REFLECTION_PIXELS } else { 1 }
    }

    /// How many of its samples at rest it should have by now.
    pub fn samples_so_far(&self) -> usize {
        if let Phase::Resting { samples } = self.phase { samples } else { 0 }
    }

    /// How many samples the final picture has. It is 0 if that is no better than a changing one.
    pub fn samples_at_rest(&self) -> usize {
        if self.settings.quality == Quality::Low { 0 } else { TaaSample::at_rest(self).len() }
    }

    /// Whether it gets the final picture.
    pub fn is_final(&self) -> bool {
        self.samples_so_far() >= self.samples_at_rest()
    }

    /// Whether the two differ at most in their phase.
    pub fn gives_same_picture(&self, other: &Self) -> bool {
        self.has_same_look(other) && self.tiles.has_same_tiles(&other.tiles) && self.camera == other.camera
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
    pub water_fog: Vec3,
}

impl Environment {
    /// `medium` is what the camera is in.
    pub fn new(scene: &Scene, medium: Medium, is_water_visible: bool) -> Self {
        let air = scene.air_colours();
        let daylight = match scene.palette.scenery.sky {
            _ if scene.tiles.style.xray().is_some() => Daylight::XRAY,
            Sky::Nether => Daylight::nether(&air),
            _ if scene.tiles.is_indoors(scene.camera.eye) => Daylight::INDOORS,
            Sky::Overworld => Daylight::overworld(scene.sun_direction, &air),
            Sky::End => Daylight::end(scene.sun_direction, &air),
        };
        let water = if !is_water_visible {
            WaterSource::None
        } else if scene.tiles.has_level_sea() {
            WaterSource::Plane
        } else {
            WaterSource::DepthBuffer
        };
        Self { daylight, water, is_under_water: medium == Medium::Water, water_fog: air.water_fog }
    }
}
