//! The `Frame` of `shaders/frame.wgsl`, where each field is explained.

use bevy::color::{ColorToComponents, LinearRgba, Srgba};
use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3};

use super::Pane;
use super::daylight::Daylight;
use super::exposures::Exposure;
use super::shadows::{SLOTS, ShadowMaps};
use crate::horizon::{Lens, Pose, Style};
use crate::mesh::MESH_PALETTE_CAPACITY;
use crate::picture::View;

/// `PERIOD` in `shaders/noise.wgsl`.
const PATTERN_PERIOD_BLOCKS: f64 = (1 << 20) as f64;

/// `NEAR_PLANE` in `shaders/frame.wgsl`.
const NEAR_PLANE_BLOCKS: f32 = 0.1;
const INDOOR_HAZE_BLOCKS: f32 = 260.0;

/// Where the lighting pass finds the surface of the water.
#[derive(Clone, Copy, PartialEq)]
pub enum Water {
    None,
    /// A sea that fills all open space below its level is a plane, and need not be drawn.
    Plane,
    Drawn,
}

/// What the camera is in the midst of.
pub struct Setting {
    pub daylight: Daylight,
    pub water: Water,
    pub is_under_water: bool,
}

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
    shadow_map_count: u32,
    viewport: [f32; 4],
    scissor: [u32; 4],
    jitter: [f32; 2],
    sample_weight: f32,
    is_flying: u32,
    sea_to_floor: f32,
    lamp: f32,
    padding: [u32; 2],
    earlier_clip_from_camera: [f32; 16],
    shadow_from_camera: [[f32; 16]; SLOTS],
    shadow_slots: [[f32; 4]; SLOTS],
    palette: [[f32; 4]; MESH_PALETTE_CAPACITY],
}

fn projection(pose: &Pose, lens: Lens) -> Mat4 {
    let ([right, up, ahead], half) = (pose.axes(), lens.half_extent());
    let [x, y, w] = [right / half.x, up / half.y, ahead].map(|row| row.extend(0.0));
    Mat4::from_cols(x, y, Vec3::ZERO.extend(NEAR_PLANE_BLOCKS), w).transpose()
}

impl Frame {
    /// For the first exposure of a still picture, sampled at the centres of the pixels.
    pub fn new(view: &View, pane: &Pane, setting: &Setting, shadows: &ShadowMaps) -> Self {
        let Setting { daylight, water, is_under_water } = setting;
        let (eye, [right, up, ahead], lens) = (view.pose.eye(), view.pose.axes(), pane.lens());
        let world = &pane.landscape.world;
        // Smooth water is a block lower: see `mesh::Ground`.
        let sea_y = world.recipe().sea_level.saturating_sub((pane.landscape.style == Style::Smooth).into());
        let altitude = eye.y - f64::from(sea_y);
        let mut palette = [[0.0; 4]; MESH_PALETTE_CAPACITY];
        for (entry, block) in palette.iter_mut().zip(pane.palette.blocks()) {
            let [red, green, blue] = block.colour;
            entry[..3].copy_from_slice(&LinearRgba::from(Srgba::rgb_u8(red, green, blue)).to_f32_array_no_alpha());
            entry[3] = block.glow;
        }
        let haze_blocks =
            if !pane.landscape.is_indoors(eye) { view.distance.max(6000.0) as f32 } else { INDOOR_HAZE_BLOCKS };
        let wrap = |blocks: f64| blocks.floor().rem_euclid(PATTERN_PERIOD_BLOCKS) as i32;
        Self {
            clip_from_camera: projection(&view.pose, lens).to_cols_array(),
            right: (right * lens.half_extent().x).into(),
            pixel: 1.0 / lens.focal_pixels(),
            up: (up * lens.half_extent().y).into(),
            reach: view.demand(lens.size).reach(world, eye.y) as f32,
            ahead: ahead.into(),
            // The haze thins as the horizon recedes, or a far horizon would show nothing more.
            haze: view.haze * 0.95 / haze_blocks,
            eye_block: [wrap(eye.x), eye.y.floor() as i32, wrap(eye.z)],
            debug: view.debug.map_or(0, |debug| debug as u32),
            eye_fraction: (eye - eye.floor()).as_vec3().into(),
            altitude: altitude as f32,
            light_direction: daylight.direction.into(),
            night: daylight.night,
            light_colour: daylight.colour.into(),
            is_under_water: (*is_under_water).into(),
            zenith: daylight.zenith.into(),
            water: *water as u32,
            horizon: daylight.horizon.into(),
            chunk_borders: view.chunk_borders.into(),
            glow: daylight.glow.into(),
            shadow_map_count: shadows.count() as u32,
            viewport: pane.viewport.map(|pixels| pixels as f32),
            scissor: pane.scissor,
            jitter: [0.0; 2],
            sample_weight: 1.0,
            is_flying: 0,
            sea_to_floor: sea_y.saturating_sub(world.recipe().min_y) as f32,
            lamp: ((pane.landscape.depth_underground(eye) as f32 - 4.0) / 8.0).clamp(0.0, 1.0),
            padding: [0; 2],
            earlier_clip_from_camera: [0.0; 16],
            shadow_from_camera: std::array::from_fn(|slot| shadows.matrix(slot, eye).to_cols_array()),
            shadow_slots: std::array::from_fn(|slot| {
                [shadows.texel_blocks(slot), shadows.layers[slot] as f32, 0.0, 0.0]
            }),
            palette,
        }
    }

    pub fn for_exposure(self, exposure: Exposure) -> Self {
        let shift = Vec3::new(-exposure.jitter[0] / self.viewport[2], exposure.jitter[1] / self.viewport[3], 0.0) * 2.0;
        let clip_from_camera =
            (Mat4::from_translation(shift) * Mat4::from_cols_array(&self.clip_from_camera)).to_cols_array();
        Self { clip_from_camera, jitter: exposure.jitter, sample_weight: exposure.weight, ..self }
    }

    /// For a frame that goes on from one taken at `earlier`.
    pub fn flown(self, earlier: &Pose, now: &Pose, lens: Lens) -> Self {
        let travel = Mat4::from_translation((now.eye() - earlier.eye()).as_vec3());
        Self { is_flying: 1, earlier_clip_from_camera: (projection(earlier, lens) * travel).to_cols_array(), ..self }
    }
}
