//! Walks down the columns of a tile, and puts what the surface rules give in the place of bare rock.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use super::SurfaceJob;
use super::batch::{Area, Batch, Row, WIDTH, flagged, is_any, row};
use super::rules::{Blocks, Interpreter, NO_FLUID, Placed};
use super::spires::SpireBiomes;
use crate::density::Program;
use crate::recipe::BlockId;
use crate::terrain::voxel::{CHUNK_WIDTH, Mask, SPAN, Tile, TileBlock, bits_below};

/// Ground is steep if it falls this many blocks across two.
pub(crate) const STEEP_FALL: i32 = 4;
/// In a far tile, the preliminary surface is taken to lie this far beneath the ground.
const FAR_FLOOR_DEPTH: i32 = 8;

/// One thread's buffers.
pub(crate) struct SurfacePainter {
    pub(super) simd: Level,
    pub(super) batch: Box<Batch>,
    pub(super) blocks: Box<Blocks>,
    pub(super) interpreter: Box<Interpreter>,
    pub(super) placed: Placed,
    /// A block to watch in the next tile, and then the index of the step that decided it.
    pub traced: Option<(TileBlock, Option<usize>)>,
}

impl SurfacePainter {
    pub fn new(simd: Level) -> Self {
        Self {
            simd,
            batch: Box::new(Batch::new(simd)),
            blocks: Box::new(Blocks::new()),
            interpreter: Box::new(Interpreter::new()),
            placed: Placed::default(),
            traced: None,
        }
    }

    /// Gives it the world's preliminary surface, which only tiles at full detail use.
    pub fn start(&mut self, preliminary_surface: Option<&Arc<Program>>) {
        self.batch.load(preliminary_surface);
    }

    /// Covers every block from `lowest_layer` up. The apron is done too, since a rule may open a block there.
    pub fn cover(&mut self, job: SurfaceJob, tile: &mut Tile, lowest_layer: usize) {
        let spires = SpireBiomes::of_tile(job);
        dispatch!(self.simd, _simd => for area in Area::squares().chain([Area::Apron]) {
            self.batch.start(job, tile, area);
            let tops = self.tops(tile, &[&tile.solid, &tile.water, &tile.lava]);
            let raised = spires.raise_pillars(job, &self.batch, &tops, tile);
            if area != Area::Apron {
                self.mark_steep(&raised, if job.cover.format.raises_pillars_first() { &raised } else { &tops }, tile);
            }
            let highest = raised.iter().fold(tile.min_y, |highest, &top| highest.max(top));
            self.walk(job, tile, lowest_layer, ((highest - tile.min_y) as usize).min(tile.height));
            spires.freeze_icebergs(job, &self.batch, &tops, tile);
        });
    }

    /// For a far tile: decides only the top block of each column, and gives its kind to the blocks beneath it. At full
    /// detail a slope shows only top blocks, and so must the tall sides of wide columns.
    pub fn cover_tops(&mut self, job: SurfaceJob, tile: &mut Tile) {
        let spires = SpireBiomes::of_tile(job);
        let stride = tile.key.stride().min(tile.height as u32) as i32;
        dispatch!(self.simd, _simd => for area in Area::squares() {
            self.batch.start(job, tile, area);
            let tops = self.tops(tile, &[&tile.solid, &tile.water, &tile.lava]);
            spires.raise_pillars(job, &self.batch, &tops, tile);
            let ground = self.tops(tile, &[&tile.solid]);
            let Self { batch, blocks, interpreter, placed, .. } = self;
            let fall = (STEEP_FALL as u32 * tile.key.stride()) as f32;
            let falls = |high: usize, low: usize| tile.tops[high] >= tile.tops[low] + fall;
            batch.is_steep = batch.columns.map(|column| (falls(column + 1, column - 1) || falls(column - SPAN, column + SPAN)).into());

            let fluid_surface = row(|lane| if tops[lane] > ground[lane] { tops[lane] } else { NO_FLUID });
            blocks.start_tops(row(|lane| ground[lane] - 1), fluid_surface, row(|lane| ground[lane] - 1 - tile.min_y));
            job.biomes.list_present(&area.bounds(), 0, &mut blocks.present);
            interpreter.run(job, batch, blocks, row(|lane| (ground[lane] > tile.min_y).into()), placed);

            let layers = row(|lane| ground[lane] - tile.min_y);
            let lowest_plane = (blocks.heights.start() - tile.min_y - 2 * stride).max(0) as usize / 32;
            for (block, bits) in placed.kinds.drain(..) {
                let depth = if is_open(block) { 1 } else { 2 * stride + 1 };
                for plane in lowest_plane..=(blocks.heights.end() - tile.min_y).max(0) as usize / 32 {
                    // Caves are painted too, or their rock would look like strata to the mesher.
                    let near_top = |lane: usize| bits_below(layers[lane], plane) & !bits_below(layers[lane] - depth, plane);
                    place(batch, tile, plane, &row(|lane| bits[lane].wrapping_neg() & near_top(lane)), block);
                }
            }
            self.cover_walls(job, tile, &ground, 2 * stride + 1);
            self.batch.floor = row(|lane| ground[lane] - FAR_FLOOR_DEPTH);
            spires.freeze_icebergs(job, &self.batch, &tops, tile);
        });
    }

    /// In a far tile, decides the blocks of cliffs that show beneath the `covered` layers at the top of each column. The
    /// wider the columns, the more layers share one decision.
    #[inline(always)]
    fn cover_walls(&mut self, job: SurfaceJob, tile: &mut Tile, ground: &Row<i32>, covered: i32) {
        let Self { batch, blocks, interpreter, placed, .. } = self;
        let feet = batch.columns.map(|column| {
            let beside = [column - SPAN, column - 1, column + 1, column + SPAN].map(|other| tile.tops[other] as i32);
            tile.min_y + beside.into_iter().fold(i32::MAX, i32::min)
        });
        let thickness = (covered / 4).max(1);
        let tallest = (0..WIDTH).map(|lane| ground[lane] - feet[lane]).fold(0, i32::max);
        for depth in (covered..tallest).step_by(thickness as usize) {
            let y = row(|lane| (ground[lane] - depth - 1).max(tile.min_y));
            blocks.start_tops(y, blocks.fluid_surface, row(|lane| y[lane] - tile.min_y));
            blocks.above = [depth + 1; _];
            interpreter.run(job, batch, blocks, row(|lane| (ground[lane] - depth > feet[lane]).into()), placed);
            for (block, bits) in placed.kinds.drain(..).filter(|(block, _)| !is_open(*block)) {
                for lane in flagged(&bits.map(|bit| bit as u8)) {
                    let end = y[lane] + 1 - tile.min_y;
                    for plane in (end - thickness).max(0) as usize / 32..=(end - 1) as usize / 32 {
                        let layers = bits_below(end, plane) & !bits_below(end - thickness, plane);
                        tile.materials.set_bits(plane, batch.columns[lane], layers, block);
                    }
                }
            }
        }
    }

    /// For each column, the y just above its highest block in any of `masks`.
    #[inline(always)]
    fn tops(&self, tile: &Tile, masks: &[&Mask]) -> Row<i32> {
        let mut tops = [tile.min_y; WIDTH];
        for plane in (0..tile.height.div_ceil(32)).rev() {
            let words = self.union(masks, plane);
            let ceiling = tile.min_y + 32 * (plane as i32 + 1);
            tops = row(|lane| {
                if words[lane] == 0 { tops[lane] } else { tops[lane].max(ceiling - words[lane].leading_zeros() as i32) }
            });
            if tops.iter().fold(i32::MAX, |lowest, &top| lowest.min(top)) > tile.min_y {
                break;
            }
        }
        tops
    }

    #[inline(always)]
    fn union(&self, masks: &[&Mask], plane: usize) -> Row<u32> {
        let mut all = [0; WIDTH];
        for mask in masks.iter().filter(|mask| plane < mask.planes().len()) {
            let words = self.batch.gather(mask.plane(plane));
            all = row(|lane| all[lane] | words[lane]);
        }
        all
    }

    /// The game looks only within the chunk. Of its neighbours it sees `earlier` to the west and north, and `later`
    /// to the east and south.
    #[inline(always)]
    fn mark_steep(&mut self, earlier: &Row<i32>, later: &Row<i32>, tile: &Tile) {
        let fall = STEEP_FALL.saturating_mul(tile.key.stride() as i32);
        let last = CHUNK_WIDTH - 1;
        self.batch.is_steep = row(|lane| {
            let [x, z] = [lane / CHUNK_WIDTH, lane % CHUNK_WIDTH];
            let [west, north] =
                [earlier[if x > 0 { lane - CHUNK_WIDTH } else { lane }], earlier[lane - usize::from(z > 0)]];
            let east = if x < last { later[lane + CHUNK_WIDTH] } else { earlier[lane] };
            let south = if z < last { later[lane + 1] } else { earlier[lane] };
            (south - north >= fall || west - east >= fall).into()
        });
    }

    /// Runs the rules on the layers of the batch from just below `end` down to `lowest`.
    #[inline(always)]
    fn walk(&mut self, job: SurfaceJob, tile: &mut Tile, lowest: usize, end: usize) {
        let mut solid_beneath = vec![[0; WIDTH]];
        for plane in 0..end.div_ceil(32).saturating_sub(1) {
            let (words, beneath) = (self.batch.gather(tile.solid.plane(plane)), &solid_beneath[plane]);
            solid_beneath.push(row(|lane| {
                words[lane].leading_ones() as i32 + if words[lane] == u32::MAX { beneath[lane] } else { 0 }
            }));
        }
        (self.blocks.above, self.blocks.fluid_surface) = ([0; _], [NO_FLUID; _]);
        for plane in (lowest / 32..end.div_ceil(32)).rev() {
            let fluid = self.union(&[&tile.water, &tile.lava], plane);
            self.blocks.veins = self.union(&Vec::from_iter(tile.materials.masks()), plane);
            let Self { batch, blocks, interpreter, placed, traced, .. } = self;
            (blocks.solid, blocks.solid_beneath) = (batch.gather(tile.solid.plane(plane)), solid_beneath[plane]);
            // Up to 26.2 a rule replaces only the default block.
            let is_any_block = job.cover.format.is_from_26_3();
            let candidates = row(|lane| blocks.solid[lane] & if is_any_block { u32::MAX } else { !blocks.veins[lane] });
            for layer in (lowest.max(32 * plane)..end.min(32 * (plane + 1))).rev() {
                let (y, bit) = (tile.min_y + layer as i32, layer as u32 % 32);
                blocks.descend(y, bit, &fluid);
                // Blocks choose among new cells at every fourth layer.
                if layer + 1 == end || (y & 3 == 1 && tile.key.level == 0) {
                    job.biomes.list_present(&batch.area.bounds(), y, &mut blocks.present);
                }
                let pending = row(|lane| (candidates[lane] >> bit & 1) as u8);
                if !is_any(&pending) {
                    continue;
                }
                let watched = traced.filter(|(block, _)| block.layer == layer);
                interpreter.traced = watched.and_then(|(block, _)| {
                    Some((batch.columns.iter().position(|&column| column == block.column)?, None))
                });
                interpreter.run(job, batch, blocks, pending, placed);
                if let Some(((_, found), (_, step))) = traced.as_mut().zip(interpreter.traced.take()) {
                    *found = step;
                }
            }
            for (block, bits) in placed.kinds.drain(..) {
                place(batch, tile, plane, &bits, block);
            }
        }
    }
}

impl Blocks {
    /// Moves down to the layer at `y`, which is the bit `bit` of `solid` and of `fluid`.
    #[inline(always)]
    fn descend(&mut self, y: i32, bit: u32, fluid: &Row<u32>) {
        (self.y, self.heights, self.bit) = ([y; _], y..=y, bit);
        for (lane, fluid) in fluid.iter().enumerate() {
            let is_solid = self.solid[lane] >> bit & 1 == 1;
            let is_fluid = !is_solid & (fluid >> bit & 1 == 1);
            let is_air = !is_solid & !is_fluid;
            let surface = self.fluid_surface[lane];
            let surface = if is_fluid & (surface == NO_FLUID) { y + 1 } else { surface };
            self.fluid_surface[lane] = if is_air { NO_FLUID } else { surface };
            self.above[lane] = if is_air { 0 } else { self.above[lane] + i32::from(is_solid) };
        }
    }
}

fn is_open(block: BlockId) -> bool {
    matches!(block, BlockId::AIR | BlockId::WATER | BlockId::LAVA)
}

/// Makes the blocks `bits` of one plane of a batch into `block`.
#[inline(always)]
fn place(batch: &Batch, tile: &mut Tile, plane: usize, bits: &Row<u32>, block: BlockId) {
    if !is_open(block) {
        let slot = tile.materials.intern(block);
        for (index, mask) in tile.materials.masks_mut().iter_mut().enumerate() {
            batch.scatter(mask, plane, bits, slot >> index & 1 == 1);
        }
        return;
    }
    batch.scatter(&mut tile.solid, plane, bits, false);
    if block != BlockId::AIR {
        let fluid = if block == BlockId::WATER { &mut tile.water } else { &mut tile.lava };
        fluid.grow(32 * (plane + 1));
        batch.scatter(fluid, plane, bits, true);
    }
    for column in flagged(&row(|lane| (bits[lane] != 0).into())).map(|lane| batch.columns[lane]) {
        while tile.tops[column] > 0.0 && !tile.solid.contains(column, tile.tops[column].ceil() as usize - 1) {
            tile.tops[column] = (tile.tops[column] - 1.0).max(0.0);
        }
    }
}
