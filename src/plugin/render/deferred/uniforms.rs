//! The uniforms of a frame. `Frame` in `shaders/frame.wgsl` has the same layout, and explains each field.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3};

use super::light_volume::LightVolume;
use super::plants;
use super::scene::{Environment, Scene};
use super::shadows::{SLOTS, ShadowMaps};
use super::taa::TaaSample;
use crate::lod::{CameraView, TileStyle};

/// `PERIOD` in `shaders/noise.wgsl`.
const PATTERN_PERIOD_BLOCKS: f64 = (1 << 20) as f64;

/// `NEAR_PLANE` in `shaders/frame.wgsl`.
pub const NEAR_PLANE_BLOCKS: f32 = 0.1;
/// The distance at which haze hides most of a world that has a roof.
const INDOOR_HAZE_BLOCKS: f32 = 260.0;
/// The shortest such distance under the open sky.
const MIN_OUTDOOR_HAZE_BLOCKS: f64 = 6000.0;
/// The most by which a seed moves the clouds. Farther, `f32` would be too coarse for them.
const CLOUD_OFFSET_BLOCKS: f32 = 200_000.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Frame {
    clip_from_camera: [f32; 16],
    right: [f32; 3],
    pixel: f32,
    up: [f32; 3],
    reach: f32,
    ahead: [f32; 3],
    haze: f32,
    eye_block: [i32; 3],
    debug: u32,
    eye_fraction: [f32; 3],
    altitude: f32,
    light_direction: [f32; 3],
    night: f32,
    light_colour: [f32; 3],
    is_under_water: u32,
    zenith: [f32; 3],
    water: u32,
    horizon: [f32; 3],
    chunk_borders: u32,
    glow: [f32; 3],
    ceiling: f32,
    centre_ray: [f32; 3],
    sample_weight: f32,
    size: [f32; 2],
    jitter: [f32; 2],
    sea_to_floor: f32,
    lamp: f32,
    reflection_pixels: u32,
    checkerboard: u32,
    ambient: [f32; 3],
    sky: u32,
    water_fog: [f32; 3],
    tint: u32,
    light_volume_centre: [f32; 3],
    sea_beyond: f32,
    cloud_offset: [f32; 2],
    plant_reach: f32,
    padding: u32,
    last_clip_from_camera: [f32; 16],
    shadow_from_camera: [[f32; 16]; SLOTS],
    shadow_slots: [[f32; 4]; SLOTS],
}

impl Frame {
    /// For a sample at the centre of each pixel. `last_camera` is that of the TAA history, if there is any.
    pub fn new(
        scene: &Scene,
        environment: &Environment,
        shadows: &ShadowMaps,
        light_volume: &LightVolume,
        last_camera: Option<&CameraView>,
    ) -> Self {
        let Scene { tiles, camera, settings, .. } = scene;
        let Environment { daylight, water, is_under_water, water_fog } = environment;
        let eye = camera.eye;
        let recipe = tiles.world.recipe();
        let half_extent = camera.perspective.half_extent();
        // The water of a height field is a block lower, as its ground is.
        let sea_y = recipe.sea_level.saturating_sub((tiles.style == TileStyle::Smooth).into());
        // The haze thins as the view distance grows, or a longer one would show nothing more.
        let outdoor_haze_blocks = settings.distance.max(MIN_OUTDOOR_HAZE_BLOCKS) as f32;
        let haze_blocks = if tiles.is_indoors(eye) { INDOOR_HAZE_BLOCKS } else { outdoor_haze_blocks };
        let wrap = |blocks: f64| blocks.floor().rem_euclid(PATTERN_PERIOD_BLOCKS) as i32;
        let last_clip_from_camera = last_camera.map_or(Mat4::ZERO, |last| {
            last.clip_from_camera(NEAR_PLANE_BLOCKS) * Mat4::from_translation((eye - last.eye).as_vec3())
        });
        let mut random = fastrand::Rng::with_seed(recipe.seed.0.cast_unsigned());
        Self {
            clip_from_camera: camera.clip_from_camera(NEAR_PLANE_BLOCKS).to_cols_array(),
            right: (camera.right * half_extent.x).into(),
            pixel: 1.0 / camera.perspective.focal_pixels(),
            up: (camera.up * half_extent.y).into(),
            reach: settings.with_camera(*camera).lod.reach(&tiles.world, &tiles.style, eye.y) as f32,
            ahead: camera.ahead.into(),
            haze: settings.haze * 0.95 / haze_blocks,
            eye_block: [wrap(eye.x), eye.y.floor() as i32, wrap(eye.z)],
            debug: settings.debug.map_or(0, |debug| debug as u32),
            eye_fraction: (eye - eye.floor()).as_vec3().into(),
            altitude: (eye.y - f64::from(sea_y)) as f32,
            light_direction: daylight.direction.into(),
            night: daylight.night,
            light_colour: daylight.colour.into(),
            is_under_water: (*is_under_water).into(),
            zenith: daylight.zenith.into(),
            water: *water as u32,
            horizon: daylight.horizon.into(),
            chunk_borders: settings.chunk_borders.into(),
            glow: daylight.glow.into(),
            ceiling: (f64::from(recipe.ceiling()) - eye.y) as f32,
            centre_ray: camera.direction_through(Vec2::ZERO).into(),
            sample_weight: 1.0,
            size: camera.perspective.size.map(|pixels| pixels as f32),
            jitter: [0.0; 2],
            sea_to_floor: sea_y.saturating_sub(recipe.min_y) as f32,
            lamp: ((tiles.depth_underground(eye) as f32 - 4.0) / 8.0).clamp(0.0, 1.0),
            reflection_pixels: scene.reflection_pixels(),
            checkerboard: 0,
            ambient: daylight.ambient.into(),
            sky: daylight.sky as u32,
            water_fog: (*water_fog).into(),
            tint: tiles.tint_at(eye).to_bits(),
            light_volume_centre: (light_volume.centre() - eye).as_vec3().into(),
            sea_beyond: ((tiles.open_sea_share() as f32 - 0.6) / 0.3).clamp(0.0, 1.0),
            cloud_offset: [(); 2].map(|()| random.f32() * CLOUD_OFFSET_BLOCKS),
            plant_reach: plants::reach(scene) as f32,
            padding: 0,
            last_clip_from_camera: last_clip_from_camera.to_cols_array(),
            shadow_from_camera: std::array::from_fn(|slot| shadows.matrix(slot, eye).to_cols_array()),
            shadow_slots: std::array::from_fn(|slot| {
                [shadows.texel_blocks(slot), shadows.layers[slot] as f32, 0.0, 0.0]
            }),
        }
    }

    pub fn with_sample(self, sample: TaaSample) -> Self {
        let shift = Vec3::new(-sample.jitter[0] / self.size[0], sample.jitter[1] / self.size[1], 0.0) * 2.0;
        let clip_from_camera = Mat4::from_translation(shift) * Mat4::from_cols_array(&self.clip_from_camera);
        Self {
            clip_from_camera: clip_from_camera.to_cols_array(),
            jitter: sample.jitter,
            sample_weight: sample.weight,
            checkerboard: sample.checkerboard.map_or(0, |parity| parity as u32),
            ..self
        }
    }
}
