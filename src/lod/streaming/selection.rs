//! Quadtree level-of-detail selection by screen-space error: a tile is split until its columns are small on screen.

use glam::{DVec3, Vec3Swizzles};

use super::style::{TileRequest, TileStyle};
use crate::lod::camera::{CameraView, Frustum};
use crate::lod::limits::MAX_DISTANCE;
use crate::mesh::filters::cut::{Cut, Remains};
use crate::terrain::{TILE_WIDTH, TileKey, World};

/// The level of the quadtree's top. Its tiles are as wide as the longest reach.
pub(super) const TOP_LEVEL: u8 = 12;

/// Tiles are selected again only once a camera has moved this many blocks, so that hovering on a
/// threshold does not flip between two levels.
pub(super) const HYSTERESIS_BLOCKS: f64 = 8.0;

/// How far the view distance grows for each block that the camera climbs above the world.
const REACH_PER_ALTITUDE: f64 = 4.0;

/// Land this many times as far away as it is high counts as seen edge on: 8,192 blocks for a world 256 high.
const EDGE_ON_RATIO: f64 = 32.0;

/// Tiles have their deep caves within this many blocks of a camera that is above the ground.
const INTERIOR_BLOCKS_ABOVE_GROUND: f64 = 96.0;
/// The same for a camera that is below it.
const INTERIOR_BLOCKS_UNDERGROUND: f64 = 320.0;
/// They also have them this many blocks behind a cut face.
const INTERIOR_BLOCKS_BEHIND_CUT: f64 = 32.0;
/// Above this level, the caves behind a cut face are too small to see.
const COARSEST_CUT_INTERIOR: u8 = 2;
/// A cut face is at full detail at least this far out, since wider columns have no ores.
const CUT_DETAIL_BLOCKS: f64 = 256.0;
/// The limits of an x-ray's reach, in blocks. It is short because all of it is at full detail, with nothing hidden.
const MIN_XRAY_BLOCKS: f64 = 128.0;
const MAX_XRAY_BLOCKS: f64 = 1024.0;

/// The faces of blocks have faded out where a pixel is this many blocks wide: see `distance_fade` in `shaders/frame.wgsl`.
const FADED_BLOCKS_PER_PIXEL: f64 = 0.42;

/// Beyond the radius of full detail, ground is drawn as a height field once a block is narrower than this on screen.
const LEAST_BLOCK_PIXELS: f64 = 3.0;

/// In a preview, columns that are out of view are this many times wider again. They only cast shadows.
const PREVIEW_OUT_OF_VIEW: f64 = 3.0;

/// How much of a world a camera wants, and how finely.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LodSettings {
    /// The view distance, in blocks.
    pub distance: f64,
    /// The radius that is drawn at full detail, in blocks.
    pub detail: f64,
    /// The widest that a column beyond that radius should be on screen.
    pub column_pixels: f32,
}

impl LodSettings {
    /// How far tiles reach from a camera at `y`. It grows with altitude, so that the land below stays in view.
    pub fn reach(&self, world: &World, style: &TileStyle, y: f64) -> f64 {
        if style.xray().is_some() {
            return self.detail.clamp(MIN_XRAY_BLOCKS, MAX_XRAY_BLOCKS).min(self.distance);
        }
        let altitude = (y - f64::from(world.recipe().ceiling())).max(0.0);
        (self.distance + REACH_PER_ALTITUDE * altitude).min(2.0 * MAX_DISTANCE)
    }
}

/// A camera that tiles are streamed round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewer {
    /// Where it is, and what it sees.
    pub camera: CameraView,
    /// What it wants.
    pub lod: LodSettings,
}

/// The tiles that one viewer wants. It is a pure function of its inputs: what was streamed before does not affect it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct ViewerSelection {
    eye: DVec3,
    reach: f64,
    floor_y: f64,
    ceiling_y: f64,
    detail_radius: f64,
    /// A tile is fine enough when it is at least this many of its own columns away.
    columns_away: f64,
    /// No tile is finer than this. It is 0 unless memory is very short.
    finest_level: u8,
    /// Full-detail tiles nearer than this have their interior.
    interior_radius: f64,
    /// Full-detail tiles nearer than this have ambient occlusion.
    occlusion_radius: f64,
    /// Tiles of the two finest levels are drawn as blocks if they are nearer than this.
    block_radius: f64,
    cut: Option<Cut>,
    cut_detail_radius: f64,
    /// The level of the coarse tiles that are made first. They give at least 128 columns across the view.
    root_level: u8,
    preview: Option<Preview>,
}

/// The first picture of a world is made of fewer, coarser tiles, and most of those are in view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Preview {
    pub frustum: Frustum,
    /// How many times wider than usual the columns in view are.
    pub widening: f64,
    /// Whether still coarser tiles are made first, because it is taking long.
    pub has_placeholders: bool,
}

impl Preview {
    fn widening_of(&self, bounds: [DVec3; 2]) -> f64 {
        if self.frustum.intersects(bounds) { self.widening } else { self.widening * PREVIEW_OUT_OF_VIEW }
    }
}

impl ViewerSelection {
    /// `eye` stands in for the viewer's own. Each step of `coarsening` makes columns √2 times as wide.
    pub fn new(
        eye: DVec3,
        is_underground: bool,
        viewer: &Viewer,
        world: &World,
        style: &TileStyle,
        coarsening: u8,
        preview: Option<Preview>,
    ) -> Self {
        let reach = viewer.lod.reach(world, style, eye.y);
        let focal_pixels = viewer.camera.perspective.focal_pixels();
        let scale = 0.5f64.powf(f64::from(coarsening) / 2.0);
        let root_level = (reach as usize / TILE_WIDTH).max(1).ilog2() as u8;
        // The tiles around the eye would be split however wide columns may be, so they need a limit too.
        let finest_level = (coarsening.saturating_sub(3) / 2).min(TOP_LEVEL);
        let interior_radius = match style {
            TileStyle::Smooth => 0.0,
            TileStyle::Blocks { xray: Some(_), .. } => f64::INFINITY,
            TileStyle::Blocks { .. } if is_underground => INTERIOR_BLOCKS_UNDERGROUND,
            TileStyle::Blocks { .. } if preview.is_some() => 0.0,
            TileStyle::Blocks { .. } => INTERIOR_BLOCKS_ABOVE_GROUND,
        };
        let detail_radius = if style.xray().is_some() { f64::INFINITY } else { viewer.lod.detail * scale };
        let widening = preview.map_or(1.0, |preview| preview.widening);
        Self {
            eye,
            reach,
            floor_y: world.recipe().min_y.into(),
            ceiling_y: world.recipe().ceiling().into(),
            detail_radius,
            interior_radius,
            block_radius: detail_radius.max(f64::from(focal_pixels) / LEAST_BLOCK_PIXELS) / widening,
            occlusion_radius: FADED_BLOCKS_PER_PIXEL * f64::from(focal_pixels) + HYSTERESIS_BLOCKS,
            cut: style.cut(),
            cut_detail_radius: CUT_DETAIL_BLOCKS * scale,
            columns_away: f64::from(focal_pixels / viewer.lod.column_pixels) * scale,
            finest_level,
            preview,
            root_level: root_level.clamp(finest_level, TOP_LEVEL),
        }
    }

    fn top_tiles(&self) -> impl Iterator<Item = TileKey> {
        let tile_at =
            |offset: f64| TileKey::containing((self.eye.xz() + offset).floor().as_i64vec2().into(), TOP_LEVEL);
        let low = tile_at(-self.reach);
        let high = tile_at(self.reach);
        (low.x..=high.x).flat_map(move |x| (low.z..=high.z).map(move |z| TileKey { level: TOP_LEVEL, x, z }))
    }

    fn reaches(&self, key: TileKey) -> bool {
        self.offset_to(key).xz().length() < self.reach
    }

    fn splits(&self, key: TileKey) -> bool {
        let offset = self.offset_to(key);
        let widening = self.preview.map_or(1.0, |preview| preview.widening_of(self.bounds(key)));
        let distance = offset.length() * widening;
        // Land seen nearly edge on is only a thin band in the picture, where wider columns do not show.
        let thickness = (self.ceiling_y - self.floor_y).max(256.0) + offset.y.abs();
        let allowance = (offset.length() / (EDGE_ON_RATIO * thickness)).clamp(1.0, 4.0).sqrt();
        let is_too_wide = key.level > 1 && distance * allowance < f64::from(key.stride()) * self.columns_away;
        let is_near_cut = distance < self.cut_detail_radius && self.blocks_from_cut(key) <= 0.0;
        let is_near = distance < self.detail_radius || is_near_cut;
        key.level > self.finest_level && (key.level > self.root_level || is_near || is_too_wide)
    }

    fn request(&self, key: TileKey) -> TileRequest {
        let heights = self.floor_y as i32..self.ceiling_y as i32;
        let remains = self.cut.map_or(Remains::Whole, |cut| cut.remains(key, &heights));
        let is_opened = key.level <= COARSEST_CUT_INTERIOR && self.blocks_from_cut(key) < INTERIOR_BLOCKS_BEHIND_CUT;
        let is_within = |radius| key.level == 0 && self.offset_to(key).length() < radius;
        // Only near tiles can be flown into before they are replaced.
        let has_interior = (is_within(self.interior_radius) || is_opened) && remains != Remains::Nothing;
        let shows_blocks = key.level <= 1 && self.offset_to(key).length() < self.block_radius;
        let is_far = !shows_blocks && !has_interior && remains == Remains::Whole;
        TileRequest { key, has_interior, has_occlusion: is_within(self.occlusion_radius) && !is_far, is_far, remains }
    }

    /// From the tile to the plane of the cut. It is 0 or less where the plane goes through the tile.
    fn blocks_from_cut(&self, key: TileKey) -> f64 {
        let Some(cut) = self.cut else { return f64::INFINITY };
        let [low, high] = self.bounds(key).map(|corner| corner[cut.axis as usize]);
        let plane = cut.at as f64;
        (low - plane).max(plane - high)
    }

    /// Root tiles come first. Then come the tiles that replace the widest columns on screen, which are
    /// the coarse and the near ones. Siblings rank equal, because they appear together.
    fn priority(&self, key: TileKey, frustum: &Frustum) -> f64 {
        let is_root = key.level >= self.root_level;
        let replaced = if is_root { key } else { key.parent() };
        let width = replaced.width() as f64;
        let size_on_screen = width / (self.offset_to(replaced).length() + width / 2.0 + 8.0);
        let weight = if frustum.intersects(self.bounds(replaced)) { 1.0 } else { 0.25 };
        size_on_screen * weight + if is_root { 10.0 } else { 0.0 }
    }

    fn bounds(&self, key: TileKey) -> [DVec3; 2] {
        key.bounds(self.floor_y, self.ceiling_y)
    }

    /// From the eye to the nearest point of the tile.
    fn offset_to(&self, key: TileKey) -> DVec3 {
        let [low, high] = self.bounds(key);
        self.eye.clamp(low, high) - self.eye
    }
}

/// The tiles that any of the viewers wants, each as fine as the most demanding viewer wants it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Selection(pub Vec<ViewerSelection>);

impl Selection {
    /// The tiles of the quadtree's top level that are near a viewer.
    pub fn top_tiles(&self) -> Vec<TileKey> {
        let mut keys = Vec::new();
        for key in self.0.iter().flat_map(ViewerSelection::top_tiles) {
            if !keys.contains(&key) {
                keys.push(key);
            }
        }
        keys
    }

    pub fn reaches(&self, key: TileKey) -> bool {
        self.0.iter().any(|viewer| viewer.reaches(key))
    }

    pub fn splits(&self, key: TileKey) -> bool {
        self.reaching(key).any(|viewer| viewer.splits(key))
    }

    /// Whether the tile is fine enough to be shown while its children are being made.
    pub fn is_usable_placeholder(&self, key: TileKey) -> bool {
        self.reaching(key).any(|viewer| {
            key.level <= viewer.root_level && viewer.preview.is_none_or(|preview| preview.has_placeholders)
        })
    }

    /// How a tile should be made. `None` if there is no viewer.
    pub fn request(&self, key: TileKey) -> Option<TileRequest> {
        self.0.iter().map(|viewer| viewer.request(key)).reduce(|first, second| TileRequest {
            has_interior: first.has_interior || second.has_interior,
            has_occlusion: first.has_occlusion || second.has_occlusion,
            is_far: first.is_far && second.is_far,
            ..first
        })
    }

    /// Tiles with a higher priority are made sooner. It is never negative. `frusta` has one for each viewer.
    pub fn priority(&self, key: TileKey, frusta: &[Frustum]) -> f64 {
        let viewers = self.0.iter().zip(frusta).filter(|(viewer, _)| viewer.reaches(key));
        viewers.map(|(viewer, frustum)| viewer.priority(key, frustum)).fold(0.0, f64::max)
    }

    fn reaching(&self, key: TileKey) -> impl Iterator<Item = &ViewerSelection> {
        self.0.iter().filter(move |viewer| viewer.reaches(key))
    }
}
