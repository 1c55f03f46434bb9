//! Cached shadow maps, one for each pair of levels of detail.
//!
//! Cascades would draw near tiles into every map, and follow the camera. Here each map holds the
//! tiles of its own levels only, and is fixed to the world: a tile is drawn once, and a map is redrawn
//! only when its tiles or the sun change. Only the faces turned away from the sun are drawn, so a lit
//! face cannot shadow itself.

use std::sync::Arc;

use foldhash::HashSet;
use glam::{DMat3, DMat4, DVec2, DVec3, Mat4, Vec3, Vec3Swizzles};

use super::daylight::Daylight;
use super::draw_list::DrawList;
use super::scene::{Phase, Scene};
use super::targets::{begin_pass, describe_texture};
use super::tile_arena::TileArena;
use crate::lod::{DrawnTile, Frustum, TileRequest, TileSet};
use crate::mesh::{ChunkSet, Face};
use crate::picture::Quality;
use crate::terrain::World;

const MAPS: usize = 5;
/// `SHADOW_SLOTS` in `shaders/frame.wgsl`.
pub const SLOTS: usize = MAPS + 1;
pub const SHADOW_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth16Unorm;

/// Map 0 reaches this far from the camera, and follows it in steps.
const NEAR_RADIUS_BLOCKS: f64 = 94.0;
const NEAR_STEP_BLOCKS: f64 = 16.0;
/// While the scene changes, about this many triangles a frame are added to the maps.
const TRIANGLE_BUDGET: usize = 80_000;
/// And at most about this many of those go to rebuilding a map, which is less urgent.
const REBUILDING_BUDGET: usize = 25_000;

/// What a map shows.
#[derive(Default)]
struct Contents {
    /// The box that it covers, in the sun's axes.
    bounds: [DVec3; 2],
    tiles: HashSet<CasterKey>,
    /// For how many frames it has been out of date.
    frames_behind: u32,
}

impl Contents {
    fn holds(&self, tile: &DrawnTile) -> bool {
        self.tiles.contains(&caster_key(tile))
    }
}

/// Within one world, this decides what shadow a tile casts.
#[derive(PartialEq, Eq, Hash)]
struct CasterKey {
    request: TileRequest,
    skirts: [bool; 4],
    is_smooth: bool,
}

fn caster_key(tile: &DrawnTile) -> CasterKey {
    CasterKey { request: tile.request, skirts: tile.skirts, is_smooth: tile.mesh.sheet.is_some() }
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

/// The map that holds the tiles of `level`, where the finest tiles are of level `finest`. Tiles that are too coarse for
/// the last map cast no shadows: from the ground that is beyond some 20,000 blocks, where they would not show.
fn map_of(level: u8, finest: u8) -> usize {
    1 + usize::from(level - finest / 2 * 2).div_ceil(2)
}

/// A box around a tile and its shadow, which runs along `away` down to the world's floor.
fn shadow_bounds(tile: &DrawnTile, away: DVec3) -> [DVec3; 2] {
    let [low, high] = tile.mesh.bounds();
    let floor_y = f64::from(tile.mesh.min_y);
    let run = away * (high.y - floor_y) / (-away.y).max(0.01);
    [low.min(low + run).with_y(floor_y), high.max(high + run)]
}

impl ShadowMaps {
    /// The width of a map in texels. 1 turns shadows off.
    pub fn size_for(quality: Quality) -> u32 {
        match quality {
            Quality::Low => 1,
            Quality::Medium => 1536,
            Quality::High => 3072,
        }
    }

    pub fn new(device: &wgpu::Device, size: u32) -> Self {
        let mut layers = describe_texture([size; 2], SHADOW_FORMAT, wgpu::TextureUsages::RENDER_ATTACHMENT);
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

    /// Fits the maps to the tiles, and returns what to draw into those that have changed.
    ///
    /// While the scene changes, only the tiles whose shadows may be in view are drawn, and only an edit or a move of the
    /// sun redraws a whole map. New tiles are first added to each map, so that no shadow is missing. What is left of the
    /// budget goes to rebuilding one map at a time in the spare slot, without its old tiles.
    pub fn update<'a>(&mut self, arena: &'a TileArena, scene: &Scene, daylight: &Daylight) -> Vec<ShadowPass<'a>> {
        let tile_set = &*scene.tiles;
        let eye = scene.camera.eye;
        let is_changing = scene.phase == Phase::Changing;
        if self.size() == 1 || !daylight.casts_shadows {
            self.forget_contents();
            return Vec::new();
        }
        let away = -daylight.direction.as_dvec3();
        let across = DVec3::Y.cross(away).normalize_or(DVec3::X);
        let sun_from_world = DMat3::from_cols(across, away.cross(across), away).transpose();
        let is_same_world = self.world.as_ref().is_some_and(|world| Arc::ptr_eq(world, &tile_set.world));
        if self.sun_from_world != sun_from_world || !is_same_world {
            self.sun_from_world = sun_from_world;
            self.world = Some(Arc::clone(&tile_set.world));
            self.forget_contents();
        }

        let wanted: [_; MAPS] = std::array::from_fn(|map| self.choose(tile_set, map, eye));
        let mut passes = Vec::new();
        let mut budget = TRIANGLE_BUDGET;
        let frustum = Frustum::new(&scene.camera);
        let is_needed = |tile: &&DrawnTile| !is_changing || frustum.intersects(shadow_bounds(tile, away));
        let needed = |map: usize| wanted[map].1.iter().copied().filter(is_needed);
        for (map, (bounds, tiles)) in wanted.iter().enumerate() {
            let held = &mut self.slots[map];
            let has_old_tiles = tiles.iter().filter(|tile| held.holds(tile)).count() < held.tiles.len();
            let is_complete = is_changing || held.tiles.len() == tiles.len();
            let is_current = held.bounds == *bounds && !has_old_tiles && is_complete;
            held.frames_behind = if is_current { 0 } else { held.frames_behind + 1 };
            let starts_afresh = !is_current && (!is_changing || held.bounds == <[DVec3; 2]>::default());
            if starts_afresh {
                *held = Contents { bounds: *bounds, ..Contents::default() };
            }
            let pass = self.add(arena, map, needed(map), if starts_afresh { usize::MAX } else { budget }, eye);
            let spent = pass.as_ref().map_or(0, |pass| pass.casters.triangle_count());
            budget = if starts_afresh { 0 } else { budget.saturating_sub(spent) };
            passes.extend(pass);
        }

        if !is_changing {
            self.rebuilding = None;
        }
        if self.rebuilding.is_none() {
            self.rebuilding = (0..MAPS)
                .filter(|&map| self.slots[map].frames_behind > 0)
                .max_by_key(|&map| self.slots[map].frames_behind);
            self.slots[MAPS] = Contents { bounds: wanted[self.rebuilding.unwrap_or(0)].0, ..Contents::default() };
        }
        if let Some(map) = self.rebuilding.filter(|_| budget > 0) {
            passes.extend(self.add(arena, MAPS, needed(map), budget.min(REBUILDING_BUDGET), eye));
            // The passes refer to slots, so the two change places only once nothing more is drawn.
            if passes.iter().all(|pass| pass.layer != self.layers[MAPS] && pass.layer != self.layers[map]) {
                self.slots.swap(map, MAPS);
                self.layers.swap(map, MAPS);
                self.rebuilding = None;
            }
        }
        passes
    }

    fn forget_contents(&mut self) {
        self.slots = Default::default();
        self.rebuilding = None;
    }

    /// Draws those of `tiles` that a slot lacks, until about `most_triangles` are spent.
    fn add<'a, 't>(
        &mut self,
        arena: &'a TileArena,
        slot: usize,
        tiles: impl Iterator<Item = &'t DrawnTile>,
        most_triangles: usize,
        eye: DVec3,
    ) -> Option<ShadowPass<'a>> {
        let away = self.sun_from_world.row(2);
        let is_in_shade = |face: Face| glam::IVec3::from(face.normal()).as_dvec3().dot(away) > 0.0;
        let held = &mut self.slots[slot];
        let mut casters = DrawList::new(arena, eye, slot);
        let count_before = held.tiles.len();
        for tile in tiles {
            if casters.triangle_count() < most_triangles && held.tiles.insert(caster_key(tile)) {
                let skirts = std::array::from_fn(|side| tile.skirts[side] && is_in_shade(Face::SIDES[side]));
                casters.add_ground(tile, |face| if is_in_shade(face) { ChunkSet::MAX } else { 0 }, skirts);
            }
        }
        (held.tiles.len() > count_before).then_some(ShadowPass {
            layer: self.layers[slot],
            clears: count_before == 0,
            casters,
        })
    }

    /// The box that a map should cover, and its tiles.
    fn choose<'a>(&self, tile_set: &'a TileSet, map: usize, eye: DVec3) -> ([DVec3; 2], Vec<&'a DrawnTile>) {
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
        let finest = tile_set.tiles.iter().map(|tile| tile.mesh.key.level).min().unwrap_or(0);
        let tiles =
            tile_set.tiles.iter().filter(|tile| map_of(tile.mesh.key.level, finest) == map.max(1)).filter(is_in_window);
        let tiles: Vec<_> = tiles.collect();
        (self.fit(&tiles, window), tiles)
    }

    /// The box around a tile, in the sun's axes.
    fn extent(&self, tile: &DrawnTile) -> [DVec3; 2] {
        let [low, high] = tile.mesh.bounds();
        let centre = self.sun_from_world * ((low + high) / 2.0);
        let half = self.sun_from_world.abs() * ((high - low) / 2.0);
        [centre - half, centre + half]
    }

    fn fit(&self, tiles: &[&DrawnTile], window: Option<[DVec2; 2]>) -> [DVec3; 2] {
        let Some([low, high]) =
            tiles.iter().map(|tile| self.extent(tile)).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
        else {
            return Default::default();
        };
        // Texels come in few sizes and lie on a grid fixed to the world, so edges do not crawl.
        let [from, to] = window.unwrap_or([low.xy(), high.xy()]);
        let texels = f64::from(self.size());
        let texel = ((to - from) / (texels - 4.0)).map(|blocks| ((blocks.log2() * 2.0).ceil() / 2.0).exp2());
        let corner = ((from / texel).floor() - 1.0) * texel;
        [corner.extend(low.z - 1.0), (corner + texel * texels).extend(high.z + 1.0)]
    }

    /// From a position relative to `eye` to a slot's clip space. For an empty slot, every position is outside.
    pub fn matrix(&self, slot: usize, eye: DVec3) -> Mat4 {
        let Contents { bounds: [low, high], tiles, .. } = &self.slots[slot];
        if tiles.is_empty() {
            return Mat4::from_translation(Vec3::splat(9.0)) * Mat4::from_diagonal(glam::Vec4::W);
        }
        let low = *low - self.sun_from_world * eye;
        let high = *high - self.sun_from_world * eye;
        (DMat4::orthographic_lh(low.x, high.x, low.y, high.y, low.z, high.z) * DMat4::from_mat3(self.sun_from_world))
            .as_mat4()
    }

    pub fn texel_blocks(&self, slot: usize) -> f32 {
        ((self.slots[slot].bounds[1] - self.slots[slot].bounds[0]).xy().max_element() / f64::from(self.size())) as f32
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
