//! Shadow maps out to the horizon.
//!
//! Cascades would draw near tiles into every map, and follow the camera. Here each map holds the
//! tiles of its own levels only, and is fixed to the world: a tile is drawn once, and a map is redrawn
//! only when its tiles or the sun change. Only the faces turned away from the sun are drawn, so a lit
//! face cannot shadow itself.

use std::collections::BTreeSet;
use std::mem;
use std::sync::Arc;

use glam::{DMat3, DMat4, DVec2, DVec3, Mat4, Vec3, Vec3Swizzles};

use super::daylight::Daylight;
use super::targets::{begin_pass, describe};
use super::tiles::{DrawList, bounds, skirts};
use crate::horizon::{DrawnTile, Landscape};
use crate::mesh::{Face, Group};
use crate::terrain::{TileKey, World};

/// `SHADOW_MAPS` in `shaders/frame.wgsl`.
pub const MAPS: usize = 6;
pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth16Unorm;

/// Map 0 reaches this far from the camera, and follows it in steps.
const NEAR_RADIUS_BLOCKS: f64 = 96.0;
const NEAR_STEP_BLOCKS: f64 = 16.0;
/// A camera that moves further in one frame has jumped, not flown.
const LONGEST_STEP_BLOCKS: f64 = 64.0;

/// What a map shows.
#[derive(Default)]
struct Contents {
    /// The box that it covers, in the sun's axes.
    low: DVec3,
    high: DVec3,
    tiles: BTreeSet<CasterKey>,
    /// For how many frames it has been out of date.
    frames_behind: u32,
}

/// Within one world, this decides what a tile casts.
type CasterKey = (TileKey, [bool; 4]);

fn caster_key(tile: &DrawnTile) -> CasterKey {
    (tile.mesh.key, tile.skirts)
}

/// What to draw into one map.
pub struct ShadowPass<'a> {
    map: usize,
    clears: bool,
    pub casters: DrawList<'a>,
}

pub struct ShadowMaps {
    pub texture: wgpu::Texture,
    /// Rows: across, up, and away from the sun.
    sun_from_world: DMat3,
    world: Option<Arc<World>>,
    eye: DVec3,
    maps: [Contents; MAPS],
}

/// The map that holds the tiles of `level`.
fn map_of(level: u8) -> usize {
    (1 + usize::from(level).div_ceil(2)).min(MAPS - 1)
}

impl ShadowMaps {
    /// A `size` of 1 turns shadows off.
    pub fn new(device: &wgpu::Device, size: u32) -> Self {
        let mut layers = describe([size; 2], FORMAT, wgpu::TextureUsages::RENDER_ATTACHMENT);
        layers.size.depth_or_array_layers = MAPS as u32;
        Self {
            texture: device.create_texture(&layers),
            sun_from_world: DMat3::ZERO,
            world: None,
            eye: DVec3::ZERO,
            maps: Default::default(),
        }
    }

    pub fn size(&self) -> u32 {
        self.texture.width()
    }

    /// How many maps the shader need look at.
    pub fn count(&self) -> usize {
        self.maps.iter().rposition(|map| !map.tiles.is_empty()).map_or(0, |last| last + 1)
    }

    /// Whether a map was left for a later frame.
    pub fn is_behind(&self) -> bool {
        self.maps.iter().any(|map| map.frames_behind > 0)
    }

    /// Fits the maps to the landscape, and returns what to draw into those that have changed.
    ///
    /// In flight, only the map that has waited longest is redrawn. The others just gain their new
    /// tiles, so no shadow ever goes missing: it is only cast twice for a frame or two.
    pub fn update<'a>(&mut self, landscape: &'a Landscape, eye: DVec3, daylight: &Daylight) -> Vec<ShadowPass<'a>> {
        let to_sun = daylight.direction;
        if self.size() == 1 || !daylight.is_outdoors {
            self.maps = Default::default();
            return Vec::new();
        }
        let away = -to_sun.as_dvec3();
        let across = DVec3::Y.cross(away).normalize();
        let sun_from_world = DMat3::from_cols(across, away.cross(across), away).transpose();
        let is_new = mem::replace(&mut self.sun_from_world, sun_from_world) != sun_from_world
            || !self.world.as_ref().is_some_and(|world| Arc::ptr_eq(world, &landscape.world));
        let is_flying = (1e-9..LONGEST_STEP_BLOCKS).contains(&mem::replace(&mut self.eye, eye).distance(eye));
        self.world = Some(Arc::clone(&landscape.world));

        let wanted: [_; MAPS] = std::array::from_fn(|map| self.choose(landscape, map));
        for (map, (fitted, _)) in self.maps.iter_mut().zip(&wanted) {
            let is_current = (map.low, map.high) == (fitted.low, fitted.high) && map.tiles == fitted.tiles;
            map.frames_behind = if is_current && !is_new { 0 } else { map.frames_behind + 1 };
        }
        let most_behind = (0..MAPS).rev().max_by_key(|&map| self.maps[map].frames_behind);

        let mut passes = Vec::new();
        for (map, (fitted, mut tiles)) in wanted.into_iter().enumerate() {
            let held = &mut self.maps[map];
            if held.frames_behind == 0 {
                continue;
            }
            let clears = is_new || !is_flying || most_behind == Some(map) || held.tiles.is_empty();
            if clears {
                *held = fitted;
            } else {
                tiles.retain(|tile| !held.tiles.contains(&caster_key(tile)));
                held.tiles.extend(fitted.tiles);
            }
            if !tiles.is_empty() {
                passes.push(ShadowPass { map, clears, casters: casters(&tiles, eye, map, to_sun) });
            }
        }
        passes
    }

    /// What a map should hold.
    fn choose<'a>(&self, landscape: &'a Landscape, map: usize) -> (Contents, Vec<&'a DrawnTile>) {
        let window = (map == 0).then(|| {
            let centre = ((self.sun_from_world * self.eye).xy() / NEAR_STEP_BLOCKS).round() * NEAR_STEP_BLOCKS;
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
        let [low, high] = bounds(&tile.mesh);
        let (centre, half) =
            (self.sun_from_world * ((low + high) / 2.0), self.sun_from_world.abs() * ((high - low) / 2.0));
        [centre - half, centre + half]
    }

    fn fit(&self, tiles: &[&DrawnTile], window: Option<[DVec2; 2]>) -> Contents {
        let Some([low, high]) =
            tiles.iter().map(|tile| self.extent(tile)).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
        else {
            return Contents::default();
        };
        // Texels come in few sizes and lie on a grid fixed to the world, so edges do not crawl.
        let ([from, to], texels) = (window.unwrap_or([low.xy(), high.xy()]), f64::from(self.size()));
        let texel = ((to - from) / (texels - 4.0)).map(|blocks| ((blocks.log2() * 2.0).ceil() / 2.0).exp2());
        let corner = ((from / texel).floor() - 1.0) * texel;
        let tiles = tiles.iter().map(|tile| caster_key(tile)).collect();
        Contents {
            low: corner.extend(low.z - 1.0),
            high: (corner + texel * texels).extend(high.z + 1.0),
            tiles,
            frames_behind: 0,
        }
    }

    /// From a position relative to `eye` to the map's clip space. An empty map holds no position.
    pub fn matrix(&self, map: usize, eye: DVec3) -> Mat4 {
        let Contents { low, high, tiles, .. } = &self.maps[map];
        if tiles.is_empty() {
            return Mat4::from_translation(Vec3::splat(9.0)) * Mat4::from_diagonal(glam::Vec4::W);
        }
        let (low, high) = (*low - self.sun_from_world * eye, *high - self.sun_from_world * eye);
        (DMat4::orthographic_lh(low.x, high.x, low.y, high.y, low.z, high.z) * DMat4::from_mat3(self.sun_from_world))
            .as_mat4()
    }

    pub fn texel_blocks(&self, map: usize) -> f32 {
        ((self.maps[map].high - self.maps[map].low).xy().max_element() / f64::from(self.size())) as f32
    }

    pub fn begin_pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder, pass: &ShadowPass) -> wgpu::RenderPass<'a> {
        let layer = self.texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(wgpu::TextureViewDimension::D2),
            base_array_layer: pass.map as u32,
            array_layer_count: Some(1),
            ..Default::default()
        });
        begin_pass(encoder, None, &layer, pass.clears.then_some(1.0))
    }
}

fn casters<'a>(tiles: &[&'a DrawnTile], eye: DVec3, map: usize, to_sun: Vec3) -> DrawList<'a> {
    let is_in_shade = |face: &Face| glam::IVec3::from(face.normal()).as_vec3().dot(to_sun) < 0.0;
    let mut list = DrawList::new(eye, map);
    for tile in tiles {
        let faces = Face::ALL.into_iter().filter(is_in_shade).map(Group::Solid);
        list.add(&tile.mesh, faces.chain(skirts(tile).filter(is_in_shade).map(Group::Skirt)));
    }
    list
}
