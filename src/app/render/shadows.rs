//! Shadow maps out to the horizon.
//!
//! Cascades would draw near tiles into every map, and follow the camera. Here each map holds the
//! tiles of its own levels only, and is fixed to the world: a tile is drawn once, and a map is redrawn
//! only when its tiles or the sun change. Only the faces turned away from the sun are drawn, so a lit
//! face cannot shadow itself.

use std::mem;
use std::sync::Arc;

use foldhash::HashSet;
use glam::{DMat3, DMat4, DVec2, DVec3, Mat4, Vec3, Vec3Swizzles};

use super::daylight::Daylight;
use super::targets::{begin_pass, describe};
use super::tiles::DrawList;
use crate::horizon::{DrawnTile, Landscape, Order};
use crate::mesh::{ChunkSet, Face};
use crate::terrain::World;

const MAPS: usize = 6;
/// `SHADOW_SLOTS` in `shaders/frame.wgsl`.
pub const SLOTS: usize = MAPS + 1;
pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth16Unorm;

/// Map 0 reaches this far from the camera, and follows it in steps.
const NEAR_RADIUS_BLOCKS: f64 = 94.0;
const NEAR_STEP_BLOCKS: f64 = 16.0;
/// In flight, about this many quads a frame go into the maps.
const QUADS_IN_FLIGHT: usize = 40_000;

/// What a map shows.
#[derive(Default)]
struct Contents {
    /// The box that it covers, in the sun's axes.
    frame: [DVec3; 2],
    tiles: HashSet<CasterKey>,
    /// For how many frames it has been out of date.
    frames_behind: u32,
}

impl Contents {
    fn holds(&self, tile: &DrawnTile) -> bool {
        self.tiles.contains(&caster_key(tile))
    }
}

/// Within one world, this decides what a tile casts.
type CasterKey = (Order, [bool; 4], bool);

fn caster_key(tile: &DrawnTile) -> CasterKey {
    (tile.order, tile.skirts, tile.mesh.sheet.is_some())
}

/// What to draw into one layer of the texture.
pub struct ShadowPass<'a> {
    layer: u32,
    clears: bool,
    pub casters: DrawList<'a>,
}

pub struct ShadowMaps {
    pub texture: wgpu::Texture,
    /// Rows: across, up, and away from the sun.
    sun_from_world: DMat3,
    world: Option<Arc<World>>,
    /// The maps, and last the spare in which one of them is rebuilt.
    slots: [Contents; SLOTS],
    /// Where in the texture each slot is.
    pub layers: [u32; SLOTS],
    rebuilding: Option<usize>,
}

/// The map that holds the tiles of `level`.
fn map_of(level: u8) -> usize {
    (1 + usize::from(level).div_ceil(2)).min(MAPS - 1)
}

impl ShadowMaps {
    /// A `size` of 1 turns shadows off.
    pub fn new(device: &wgpu::Device, size: u32) -> Self {
        let mut layers = describe([size; 2], FORMAT, wgpu::TextureUsages::RENDER_ATTACHMENT);
        layers.size.depth_or_array_layers = SLOTS as u32;
        Self {
            texture: device.create_texture(&layers),
            sun_from_world: DMat3::ZERO,
            world: None,
            slots: Default::default(),
            layers: std::array::from_fn(|slot| slot as u32),
            rebuilding: None,
        }
    }

    pub fn size(&self) -> u32 {
        self.texture.width()
    }

    /// How many maps the shader need look at.
    pub fn count(&self) -> usize {
        self.slots[..MAPS].iter().rposition(|map| !map.tiles.is_empty()).map_or(0, |last| last + 1)
    }

    /// Fits the maps to the landscape, and returns what to draw into those that have changed.
    ///
    /// In flight no frame redraws a whole map. Each gains its new tiles first, so no shadow goes
    /// missing. With the quads left over, one at a time is rebuilt in the spare, which drops its old ones.
    pub fn update<'a>(
        &mut self,
        landscape: &'a Landscape,
        eye: DVec3,
        daylight: &Daylight,
        is_flying: bool,
    ) -> Vec<ShadowPass<'a>> {
        if self.size() == 1 || !daylight.is_outdoors {
            (self.slots, self.rebuilding) = Default::default();
            return Vec::new();
        }
        let away = -daylight.direction.as_dvec3();
        let across = DVec3::Y.cross(away).normalize();
        let sun_from_world = DMat3::from_cols(across, away.cross(across), away).transpose();
        let is_same_world =
            self.world.replace(Arc::clone(&landscape.world)).is_some_and(|world| Arc::ptr_eq(&world, &landscape.world));
        if mem::replace(&mut self.sun_from_world, sun_from_world) != sun_from_world || !is_same_world {
            (self.slots, self.rebuilding) = Default::default();
        }

        let wanted: [_; MAPS] = std::array::from_fn(|map| self.choose(landscape, map, eye));
        let (mut passes, mut quads_left) = (Vec::new(), QUADS_IN_FLIGHT);
        for (map, (frame, tiles)) in wanted.iter().enumerate() {
            let held = &mut self.slots[map];
            let is_current =
                held.frame == *frame && held.tiles.len() == tiles.len() && tiles.iter().all(|tile| held.holds(tile));
            held.frames_behind = if is_current { 0 } else { held.frames_behind + 1 };
            let starts_afresh = !is_current && (!is_flying || held.tiles.is_empty());
            if starts_afresh {
                *held = Contents { frame: *frame, ..Contents::default() };
            }
            let pass = self.add(map, tiles, if starts_afresh { usize::MAX } else { quads_left }, eye);
            quads_left = quads_left.saturating_sub(pass.as_ref().map_or(0, |pass| pass.casters.quads()));
            passes.extend(pass);
        }

        self.rebuilding.take_if(|_| !is_flying);
        if self.rebuilding.is_none() {
            self.rebuilding = (0..MAPS)
                .filter(|&map| self.slots[map].frames_behind > 0)
                .max_by_key(|&map| self.slots[map].frames_behind);
            self.slots[MAPS] = Contents { frame: wanted[self.rebuilding.unwrap_or(0)].0, ..Contents::default() };
        }
        if let Some(map) = self.rebuilding.filter(|_| quads_left > 0) {
            passes.extend(self.add(MAPS, &wanted[map].1, quads_left, eye));
            // The passes refer to slots, so the two change places only once nothing more is drawn.
            if passes.iter().all(|pass| pass.layer != self.layers[MAPS] && pass.layer != self.layers[map]) {
                self.slots.swap(map, MAPS);
                self.layers.swap(map, MAPS);
                self.rebuilding = None;
            }
        }
        passes
    }

    /// Draws those of `tiles` that a slot lacks, until about `most_quads` are spent.
    fn add<'a>(
        &mut self,
        slot: usize,
        tiles: &[&'a DrawnTile],
        most_quads: usize,
        eye: DVec3,
    ) -> Option<ShadowPass<'a>> {
        let away = self.sun_from_world.row(2);
        let is_in_shade = |face: Face| glam::IVec3::from(face.normal()).as_dvec3().dot(away) > 0.0;
        let (held, mut casters) = (&mut self.slots[slot], DrawList::new(eye, slot));
        let count_before = held.tiles.len();
        for tile in tiles {
            if casters.quads() < most_quads && held.tiles.insert(caster_key(tile)) {
                casters.add_ground(tile, |face| if is_in_shade(face) { ChunkSet::MAX } else { 0 }, is_in_shade);
            }
        }
        (held.tiles.len() > count_before).then_some(ShadowPass {
            layer: self.layers[slot],
            clears: count_before == 0,
            casters,
        })
    }

    /// The box that a map should cover, and its tiles.
    fn choose<'a>(&self, landscape: &'a Landscape, map: usize, eye: DVec3) -> ([DVec3; 2], Vec<&'a DrawnTile>) {
        let window = (map == 0).then(|| {
            let centre = ((self.sun_from_world * eye).xy() / NEAR_STEP_BLOCKS).round() * NEAR_STEP_BLOCKS;
            [centre - NEAR_RADIUS_BLOCKS, centre + NEAR_RADIUS_BLOCKS]
        });
        let is_in_window = |tile: &&DrawnTile| {
            let overlaps = |[low, high]: [DVec2; 2], [from, to]: [DVec3; 2]| {
                from.xy().cmplt(high).all() && to.xy().cmpgt(low).all()
            };
            window.is_none_or(|window| overlaps(window, self.extent(tile)))
        };
        let tiles =
            landscape.tiles.iter().filter(|tile| map_of(tile.mesh.key.level) == map.max(1)).filter(is_in_window);
        let tiles: Vec<_> = tiles.collect();
        (self.fit(&tiles, window), tiles)
    }

    /// The box round a tile, in the sun's axes.
    fn extent(&self, tile: &DrawnTile) -> [DVec3; 2] {
        let [low, high] = tile.mesh.bounds();
        let (centre, half) =
            (self.sun_from_world * ((low + high) / 2.0), self.sun_from_world.abs() * ((high - low) / 2.0));
        [centre - half, centre + half]
    }

    fn fit(&self, tiles: &[&DrawnTile], window: Option<[DVec2; 2]>) -> [DVec3; 2] {
        let Some([low, high]) =
            tiles.iter().map(|tile| self.extent(tile)).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
        else {
            return Default::default();
        };
        // Texels come in few sizes and lie on a grid fixed to the world, so edges do not crawl.
        let ([from, to], texels) = (window.unwrap_or([low.xy(), high.xy()]), f64::from(self.size()));
        let texel = ((to - from) / (texels - 4.0)).map(|blocks| ((blocks.log2() * 2.0).ceil() / 2.0).exp2());
        let corner = ((from / texel).floor() - 1.0) * texel;
        [corner.extend(low.z - 1.0), (corner + texel * texels).extend(high.z + 1.0)]
    }

    /// From a position relative to `eye` to a slot's clip space. An empty slot holds no position.
    pub fn matrix(&self, slot: usize, eye: DVec3) -> Mat4 {
        let Contents { frame: [low, high], tiles, .. } = &self.slots[slot];
        if tiles.is_empty() {
            return Mat4::from_translation(Vec3::splat(9.0)) * Mat4::from_diagonal(glam::Vec4::W);
        }
        let (low, high) = (*low - self.sun_from_world * eye, *high - self.sun_from_world * eye);
        (DMat4::orthographic_lh(low.x, high.x, low.y, high.y, low.z, high.z) * DMat4::from_mat3(self.sun_from_world))
            .as_mat4()
    }

    pub fn texel_blocks(&self, slot: usize) -> f32 {
        ((self.slots[slot].frame[1] - self.slots[slot].frame[0]).xy().max_element() / f64::from(self.size())) as f32
    }

    pub fn begin_pass(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        pass: &ShadowPass,
        is_first: bool,
    ) -> wgpu::RenderPass<'static> {
        let layer = self.texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(wgpu::TextureViewDimension::D2),
            base_array_layer: pass.layer,
            array_layer_count: Some(1),
            ..Default::default()
        });
        begin_pass(encoder, None, &layer, (pass.clears && is_first).then_some(1.0))
    }
}
