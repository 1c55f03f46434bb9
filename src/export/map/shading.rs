//! Hillshading with horizon-based shadows: the top block of each column, in the light of a low sun from the north-west.

use glam::{Vec2, Vec3};

use super::colour::{Rgb, from_rgb, to_rgb};
use super::roof;
use crate::export::Area;
use crate::export::area::within_tile;
use crate::lanes::lerp;
use crate::recipe::{BlockId, Palette, TintBlend};
use crate::terrain::{BlockPos, Generator, Stage, Tile, World, column_index, highest_layers};

/// The direction towards the sun.
const SUN: Vec3 = Vec3::new(-0.57, 0.592, -0.57);
/// Warm sun and cool sky add up to about white on flat ground.
const SUNLIGHT: Vec3 = Vec3::new(1.31, 1.19, 1.0);
const SKYLIGHT: Vec3 = Vec3::new(0.27, 0.32, 0.47);
/// How many columns towards the sun each test for a shadow looks.
const SHADOW_STEPS: [usize; 12] = [1, 2, 3, 4, 6, 8, 11, 15, 20, 26, 33, 42];
/// Ground towards the sun starts to cast a shadow at the first rise over run, and casts a full one at the second.
const PENUMBRA: [f32; 2] = [0.4, 0.9];
/// The most by which a block is lighter or darker than its kind.
const GRAIN: f32 = 0.022;
/// Ground pales towards this colour as it rises, so that height shows even on bare stone.
const SUMMIT: Vec3 = Vec3::new(232.0, 224.0, 208.0);
/// Shallow water is the palette's colour times this.
const SHALLOWS: Vec3 = Vec3::new(3.0, 2.05, 1.5);
const FOAM: Vec3 = Vec3::new(225.0, 240.0, 240.0);
/// Where a column has no block at all.
const VOID: Rgb = [16, 20, 30];

/// What the sky sees of one column.
#[derive(Clone, Copy, Default)]
struct Column {
    /// The highest solid block, if there is one.
    ground: Option<BlockId>,
    /// The fluid that lies on it, if there is one.
    fluid: Option<BlockId>,
    tint: TintBlend,
    /// Of the water, in blocks.
    depth: f32,
    /// The rise of the ground over one column, towards +x and +z.
    rise: Vec2,
    /// How far the ground stands above the mean of its neighbours.
    crest: f32,
    /// From −1 to 1: how much lighter its block is than others of the kind.
    grain: f32,
    /// From 0 at the sea to 1 at the top of the world.
    altitude: f32,
}

/// The columns of an area, row by row.
struct Survey {
    columns: Vec<Column>,
    /// Of the ground or the water on it, in layers, for casting shadows.
    heights: Vec<f32>,
}

/// Row by row, the colours of `area`, which counts columns of `level`.
pub(super) fn colours(generator: &mut Generator, world: &World, area: Area, level: u8) -> Vec<Rgb> {
    let reach = SHADOW_STEPS[SHADOW_STEPS.len() - 1] as i64;
    let surveyed = Area::spanning(area.ranges().map(|range| range.start - reach..range.end));
    let mut survey =
        Survey { columns: vec![Column::default(); surveyed.count()], heights: vec![0.0; surveyed.count()] };
    let sea_layer = (world.recipe().sea_level - world.recipe().min_y).max(0) as f32;
    for (key, part) in surveyed.tiles(level) {
        survey.add(&roof::uncovered(world, generator.generate(world, key, Stage::Solids)), part, surveyed, sea_layer);
    }

    // Wide columns smooth the slopes away, so relief is exaggerated, and more as the map gets coarser.
    let run = 0.75 * 2f32.powf(0.76 * f32::from(level));
    let palette = &world.recipe().palette;
    let [x, zs] = area.ranges();
    let mut colours = Vec::with_capacity(area.count());
    for z in zs {
        let start = surveyed.index([x.start, z]);
        let row = start..start + area.width();
        let mut horizons = vec![0f32; area.width()];
        for step in SHADOW_STEPS {
            let sunwards = &survey.heights[start - step * (surveyed.width() + 1)..];
            let per_run = 1.0 / (step as f32 * std::f32::consts::SQRT_2 * run);
            for ((horizon, there), here) in horizons.iter_mut().zip(sunwards).zip(&survey.heights[row.clone()]) {
                *horizon = horizon.max((there - here) * per_run);
            }
        }
        colours
            .extend(survey.columns[row].iter().zip(horizons).map(|(column, rise)| column.colour(palette, run, rise)));
    }
    colours
}

impl Survey {
    fn add(&mut self, tile: &Tile, part: Area, surveyed: Area, sea_layer: f32) {
        let solid = highest_layers(&tile.solid);
        let water = highest_layers(&tile.water);
        let level = tile.key.level;
        // Close up, the steps between layers show, like contour lines.
        let stepped = match level {
            0 => 0.4,
            1 => 0.2,
            _ => 0.0,
        };
        for [x, z] in part.columns() {
            let tile_x = within_tile(x);
            let tile_z = within_tile(z);
            let layer = solid[tile_x][tile_z];
            let water_layer = water[tile_x][tile_z];
            let block = |layer: i16| {
                let y = tile.min_y + i32::from(layer);
                tile.block(BlockPos { x: x << level, y, z: z << level }).filter(|&block| block != BlockId::AIR)
            };
            let smooth = |east, south| tile.tops[column_index(tile_x as isize + east, tile_z as isize + south)];
            let top = |east, south| lerp(stepped, smooth(east, south), (smooth(east, south) as i32) as f32);
            let here = top(0, 0);
            let west = top(-1, 0);
            let east = top(1, 0);
            let north = top(0, -1);
            let south = top(0, 1);
            let height = smooth(0, 0).clamp(layer.into(), f32::from(layer) + 1.0);
            let water_height = f32::from(water_layer);
            let index = surveyed.index([x, z]);
            // Trees and buildings count for less as columns widen, or their shadows would streak the map.
            let standing = (height - smooth(0, 0)).max(0.0);
            self.heights[index] = (height - standing * (1.0 - 0.6 / tile.key.stride() as f32)).max(water_height);
            self.columns[index] = Column {
                ground: block(layer),
                fluid: block(layer.max(water_layer - 1) + 1),
                tint: tile.tint_at([tile_x, tile_z]),
                depth: water_height - height,
                rise: Vec2::new(east - west, south - north) / 2.0,
                crest: here - (west + east + north + south) / 4.0,
                grain: 2.0 * fastrand::Rng::with_seed((x << 32 ^ z) as u64).f32() - 1.0,
                altitude: ((height - sea_layer) / (tile.height as f32 - sea_layer).max(1.0)).max(0.0),
            };
        }
    }
}

impl Column {
    /// `run` is the width that a column is taken to have, and `horizon` the steepest rise over run towards the sun.
    fn colour(&self, palette: &Palette, run: f32, horizon: f32) -> Rgb {
        let paint = |block: BlockId| from_rgb(palette.tinted(block, self.tint));
        let sunshine = 1.0 - 0.8 * smoothstep(PENUMBRA, horizon);
        let normal = Vec3::new(-self.rise.x, run, -self.rise.y).normalize_or(Vec3::Y);
        let ambient = 0.7 + 0.3 * normal.y + (0.5 * self.crest / run).clamp(-0.3, 0.3);
        // Light that wraps a little round the hill keeps the shape of its dark side readable.
        let facing = ((normal.dot(SUN) + 0.15) / 1.25).max(0.0);
        let tint = |block| (paint(block) * (1.0 + GRAIN * self.grain)).lerp(SUMMIT, 0.42 * self.altitude.powi(2));
        let ground = self.ground.map(|block| lit(tint(block), facing * sunshine, ambient));
        match (self.fluid, ground) {
            (Some(BlockId::WATER), bed) => {
                let water = self.water(paint(BlockId::WATER), bed, facing);
                to_rgb(lit(water, SUN.y * (0.4 + 0.6 * sunshine), 1.0))
            }
            (Some(fluid), _) => to_rgb(paint(fluid)),
            (None, ground) => ground.map_or(VOID, to_rgb),
        }
    }

    /// The bed shows through the shallows, and its relief is still faintly seen in the deep.
    fn water(&self, colour: Vec3, bed: Option<Vec3>, bed_facing: f32) -> Vec3 {
        // Each falls from 1 at the shore to a half at the depth given.
        let fade = |half: f32| half / (half + self.depth.max(0.0));
        let body = (colour * 0.62).lerp(colour * SHALLOWS, fade(8.0)) * (0.87 + 0.22 * bed_facing);
        bed.map_or(body, |bed| body.lerp(bed, 0.5 * fade(3.5).powi(2))).lerp(FOAM, 0.3 * fade(0.6).powi(2))
    }
}

/// Light adds up linearly, and the square root brings it near enough to sRGB.
fn lit(colour: Vec3, sun: f32, sky: f32) -> Vec3 {
    let lit = colour * (SUNLIGHT * sun + SKYLIGHT * sky).map(f32::sqrt);
    // Highlights are eased towards white, so that sunlit snow keeps its shape.
    let excess = (lit - 205.0).max(Vec3::ZERO);
    lit - excess * excess / (excess + 85.0)
}

fn smoothstep([start, end]: [f32; 2], value: f32) -> f32 {
    let t = ((value - start) / (end - start)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
