//! Shadow maps out to the horizon.
//!
//! Cascades would draw near tiles into every map, and follow the camera. Here each map holds the
//! tiles of its own levels only, and is fixed to the world: a tile is drawn once, and a map is redrawn
//! only when its tiles or the sun change. Only the faces turned away from the sun are drawn, so a lit
//! face cannot shadow itself.

use glam::{DMat3, DMat4, DVec2, DVec3, Mat4, Vec3, Vec3Swizzles};

use super::targets::{begin_pass, describe};
use super::tiles::{DrawList, bounds, identity, skirts};
use crate::horizon::{DrawnTile, Landscape};
use crate::mesh::{Face, Group};

/// `SHADOW_MAPS` in `shaders/frame.wgsl`.
pub const MAPS: usize = 6;
pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth16Unorm;

/// Map 0 reaches this far from the camera, and follows it in steps.
const NEAR_RADIUS_BLOCKS: f64 = 96.0;
const NEAR_STEP_BLOCKS: f64 = 16.0;

/// What a map shows.
#[derive(Default)]
struct Contents {
    /// The box that it covers, in the sun's axes.
    low: DVec3,
    high: DVec3,
    tiles: Vec<DrawnTile>,
}

pub struct ShadowMaps {
    pub texture: wgpu::Texture,
    /// Rows: across, up, and away from the sun.
    sun_from_world: DMat3,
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
        Self { texture: device.create_texture(&layers), sun_from_world: DMat3::ZERO, maps: Default::default() }
    }

    pub fn size(&self) -> u32 {
        self.texture.width()
    }

    /// How many maps the shader need look at.
    pub fn count(&self) -> usize {
        self.maps.iter().rposition(|map| !map.tiles.is_empty()).map_or(0, |last| last + 1)
    }

    /// Fits the maps to the picture, and returns what to draw into each that has changed.
    pub fn update<'a>(&mut self, landscape: &'a Landscape, eye: DVec3, to_sun: Vec3) -> Vec<(usize, DrawList<'a>)> {
        if self.size() == 1 {
            return Vec::new();
        }
        let away = -to_sun.as_dvec3();
        let across = DVec3::Y.cross(away).normalize();
        let sun_from_world = DMat3::from_cols(across, away.cross(across), away).transpose();
        let sun_moved = std::mem::replace(&mut self.sun_from_world, sun_from_world) != sun_from_world;

        let mut changed = Vec::new();
        for map in 0..MAPS {
            let mut tiles: Vec<_> =
                landscape.tiles.iter().filter(|tile| map_of(tile.mesh.key.level) == map.max(1)).collect();
            let window = (map == 0).then(|| {
                let centre = ((sun_from_world * eye).xy() / NEAR_STEP_BLOCKS).round() * NEAR_STEP_BLOCKS;
                [centre - NEAR_RADIUS_BLOCKS, centre + NEAR_RADIUS_BLOCKS]
            });
            if let Some([low, high]) = window {
                tiles.retain(|tile| matches!(self.extent(tile), [from, to] if from.xy().cmplt(high).all() && to.xy().cmpgt(low).all()));
            }
            let (fitted, old) = (self.fit(&tiles, window), &self.maps[map]);
            let same =
                |(a, b): (&DrawnTile, &DrawnTile)| identity(&a.mesh) == identity(&b.mesh) && a.skirts == b.skirts;
            let is_current = (old.low, old.high, old.tiles.len()) == (fitted.low, fitted.high, tiles.len())
                && old.tiles.iter().zip(&fitted.tiles).all(same);
            if !tiles.is_empty() && (sun_moved || !is_current) {
                changed.push((map, casters(&tiles, eye, map, to_sun)));
            }
            self.maps[map] = fitted;
        }
        changed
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
        let tiles = tiles.iter().map(|&tile| tile.clone()).collect();
        Contents { low: corner.extend(low.z - 1.0), high: (corner + texel * texels).extend(high.z + 1.0), tiles }
    }

    /// From a position relative to `eye` to the map's clip space. An empty map holds no position.
    pub fn matrix(&self, map: usize, eye: DVec3) -> Mat4 {
        let Contents { low, high, tiles } = &self.maps[map];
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

    pub fn begin_pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder, map: usize) -> wgpu::RenderPass<'a> {
        let layer = self.texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(wgpu::TextureViewDimension::D2),
            base_array_layer: map as u32,
            array_layer_count: Some(1),
            ..Default::default()
        });
        begin_pass(encoder, None, &layer, 1.0)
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
