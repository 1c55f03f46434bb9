//! The quadtree that a camera wants: each tile is split until its columns are small on screen.

use glam::{DVec3, Vec3Swizzles};

use super::pose::{Frustum, Lens};
use super::stream::SLACK_BLOCKS;
use super::style::{Order, Style};
use crate::terrain::cut::{Cut, Remains};
use crate::terrain::{TILE_WIDTH, TileKey, World};

/// The nearest horizon, in blocks.
pub const MIN_DISTANCE: f64 = 16.0;
/// The farthest horizon, in blocks.
pub const MAX_DISTANCE: f64 = 131_072.0;

/// The level of the quadtree's top. Its tiles are as wide as the farthest reach.
pub(super) const TOP_LEVEL: u8 = 12;

/// How far the horizon moves out for each block that the camera climbs above the world.
const REACH_PER_ALTITUDE: f64 = 4.0;

/// Land this many times as far away as it is high counts as seen edge on: 8,192 blocks for a world 256 high.
const EDGE_ON_RATIO: f64 = 32.0;

/// Tiles have their deep caves within this many blocks of a camera that is above the ground, and of one below it.
const INTERIOR_BLOCKS: [f64; 2] = [96.0, 320.0];
/// They also have them this many blocks behind a cut face, up to a level at which caves are too small to see.
const BEHIND_CUT_BLOCKS: f64 = 32.0;
const COARSEST_CUT_INTERIOR: u8 = 2;
/// A cut face is block for block at least this far out, since wider columns have no ores.
const CUT_DETAIL_BLOCKS: f64 = 256.0;
/// The least and the most that an x-ray reaches, in blocks. Nothing hides anything in it, and it is all full detail.
const XRAY_BLOCKS: [f64; 2] = [128.0, 1024.0];

/// The shading of corners has faded out where a pixel is this many blocks wide: see `remoteness` in `shaders/frame.wgsl`.
const OCCLUSION_BLOCKS_PER_PIXEL: f64 = 0.42;

/// How much of a world is wanted, and how finely.
#[derive(Clone, Debug, PartialEq)]
pub struct Demand {
    /// The horizon, in blocks.
    pub distance: f64,
    /// The radius that is drawn block for block.
    pub detail: f64,
    /// The widest that a column beyond that should be on screen.
    pub column_pixels: f32,
    /// The picture that the tiles are for.
    pub lens: Lens,
    /// What they show.
    pub style: Style,
}

impl Demand {
    /// The horizon from a camera at `y`. It widens with altitude, so that the land below stays in view.
    pub fn reach(&self, world: &World, y: f64) -> f64 {
        if self.style.xray().is_some() {
            return self.detail.clamp(XRAY_BLOCKS[0], XRAY_BLOCKS[1]).min(self.distance);
        }
        let ceiling = f64::from(world.recipe().ceiling());
        (self.distance + REACH_PER_ALTITUDE * (y - ceiling).max(0.0)).min(2.0 * MAX_DISTANCE)
    }
}

/// A pure function of the eye, the demand and the world: what was streamed before does not affect it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Selection {
    eye: DVec3,
    reach: f64,
    y_range: [f64; 2],
    detail: f64,
    /// A tile is fine enough from this many of its columns away.
    columns_away: f64,
    /// No tile is finer than this. It is 0 unless memory is very short.
    finest_level: u8,
    /// Full-detail tiles nearer than this have their interior.
    interior: f64,
    /// Those nearer than this have occlusion.
    occlusion: f64,
    cut: Option<Cut>,
    cut_detail: f64,
    /// The level of the first, coarse cover: at least 128 columns across the horizon.
    pub root_level: u8,
}

impl Selection {
    /// Each step of `coarsening` makes columns √2 times as wide.
    pub fn new(eye: DVec3, demand: &Demand, world: &World, coarsening: u8, is_underground: bool) -> Self {
        let (reach, scale) = (demand.reach(world, eye.y), 0.5f64.powf(f64::from(coarsening) / 2.0));
        let root_level = (reach as usize / TILE_WIDTH).max(1).ilog2() as u8;
        // The tiles round the eye would be split however wide columns may be, so they need a limit too.
        let finest_level = (coarsening.saturating_sub(3) / 2).min(TOP_LEVEL);
        let (detail, interior) = match demand.style {
            Style::Smooth => (demand.detail * scale, 0.0),
            Style::Blocks { xray: None, .. } => (demand.detail * scale, INTERIOR_BLOCKS[usize::from(is_underground)]),
            Style::Blocks { xray: Some(_), .. } => (f64::INFINITY, f64::INFINITY),
        };
        Self {
            eye,
            reach,
            y_range: [world.recipe().min_y, world.recipe().ceiling()].map(f64::from),
            detail,
            interior,
            occlusion: OCCLUSION_BLOCKS_PER_PIXEL * f64::from(demand.lens.focal_pixels()) + SLACK_BLOCKS,
            cut: demand.style.cut(),
            cut_detail: CUT_DETAIL_BLOCKS * scale,
            columns_away: f64::from(demand.lens.focal_pixels() / demand.column_pixels) * scale,
            finest_level,
            root_level: root_level.clamp(finest_level, TOP_LEVEL),
        }
    }

    /// The tiles of the coarsest level round the eye.
    pub fn tops(&self) -> impl Iterator<Item = TileKey> {
        let corner =
            |side: f64| TileKey::containing((self.eye.xz() + side * self.reach).floor().as_i64vec2().into(), TOP_LEVEL);
        let (low, high) = (corner(-1.0), corner(1.0));
        (low.x..=high.x).flat_map(move |x| (low.z..=high.z).map(move |z| TileKey { level: TOP_LEVEL, x, z }))
    }

    pub fn reaches(&self, key: TileKey) -> bool {
        self.offset(key).xz().length() < self.reach
    }

    pub fn splits(&self, key: TileKey) -> bool {
        let offset = self.offset(key);
        let distance = offset.length();
        // Land seen nearly edge on is only a thin band in the picture, where wider columns do not show.
        let thickness = (self.y_range[1] - self.y_range[0]).max(256.0) + offset.y.abs();
        let allowance = (distance / (EDGE_ON_RATIO * thickness)).clamp(1.0, 4.0).sqrt();
        let is_too_wide = key.level > 1 && distance * allowance < f64::from(key.stride()) * self.columns_away;
        let is_near = distance < self.detail || (distance < self.cut_detail && self.blocks_from_cut(key) <= 0.0);
        key.level > self.finest_level && (key.level > self.root_level || is_near || is_too_wide)
    }

    /// How a tile should be made.
    pub fn order(&self, key: TileKey) -> Order {
        let heights = self.y_range[0] as i32..self.y_range[1] as i32;
        let remains = self.cut.map_or(Remains::Whole, |cut| cut.remains(key, &heights));
        let is_opened = key.level <= COARSEST_CUT_INTERIOR && self.blocks_from_cut(key) < BEHIND_CUT_BLOCKS;
        // Only near tiles can be flown into before they are replaced.
        let is_within = |blocks| key.level == 0 && self.offset(key).length() < blocks;
        let has_interior = (is_within(self.interior) || is_opened) && remains != Remains::Nothing;
        Order { key, has_interior, has_occlusion: is_within(self.occlusion), remains }
    }

    /// From the tile to the plane. It is 0 or less where that goes through it.
    fn blocks_from_cut(&self, key: TileKey) -> f64 {
        self.cut.map_or(f64::INFINITY, |cut| {
            let ([low, high], at) = (self.bounds(key).map(|corner| corner[cut.axis as usize]), cut.at as f64);
            (low - at).max(at - high)
        })
    }

    /// Higher is sooner. The first cover leads; then the tiles that replace the widest columns on
    /// screen, which are the coarse and the near ones. Siblings rank equal, as they appear together.
    pub fn urgency(&self, key: TileKey, frustum: &Frustum) -> f64 {
        let is_root = key.level >= self.root_level;
        let replaced = if is_root { key } else { key.parent() };
        let width = replaced.width() as f64;
        let on_screen = width / (self.offset(replaced).length() + width / 2.0 + 8.0);
        on_screen * if frustum.sees(self.bounds(replaced)) { 1.0 } else { 0.25 } + if is_root { 10.0 } else { 0.0 }
    }

    fn bounds(&self, key: TileKey) -> [DVec3; 2] {
        let ([x, z], width) = (key.origin().map(|blocks| blocks as f64), key.width() as f64);
        [DVec3::new(x, self.y_range[0], z), DVec3::new(x + width, self.y_range[1], z + width)]
    }

    /// From the eye to the nearest point of the tile.
    fn offset(&self, key: TileKey) -> DVec3 {
        let [low, high] = self.bounds(key);
        self.eye.clamp(low, high) - self.eye
    }
}
