//! Lakes at any height: each of a recipe's `[fluids]` fills its columns from its level down to the first solid block.
//! Rivers are one more fluid, whose beds are dug and whose banks are raised first.

use fearless_simd::dispatch;

use crate::density::Evaluator;
use crate::lanes::{LANES, Lanes, whole};
use crate::recipe::{BlockId, Recipe};
use crate::terrain::fluid_levels::GroundLimits;
use crate::terrain::pass::{Context, Data, Pass, PassInfo, Workspace};
use crate::terrain::voxel::{Plane, SPAN, Tile, bits_below, sample_offset};

pub(crate) const PASS: PassInfo = PassInfo {
    name: "fluids",
    reads: &[Data::Solid, Data::Heights, Data::Fluids, Data::Samples],
    writes: &[Data::Fluids, Data::Solid, Data::Heights],
    compile,
};

/// A bank is solid for at least this many layers down from the surface of its river.
const CLOSED_BANK_LAYERS: i32 = 4;

struct Fluids;

struct Buffers {
    evaluator: Evaluator,
    /// Each output over the tile, in layers.
    outputs: Vec<Plane<f32>>,
}

fn compile(recipe: &Recipe, _level: u8) -> Option<Box<dyn Pass>> {
    if recipe.fluids.is_empty() { None } else { Some(Box::new(Fluids)) }
}

impl Pass for Fluids {
    fn run(&self, context: Context, work: &mut Workspace) {
        let Workspace { simd, tile, scratch, voxelizer, noise_memo, .. } = work;
        let Some(program) = &context.world.programs(tile.key.level).fluids else { return };
        let recipe = context.world.recipe();
        let fluids = &recipe.fluids;
        let buffers = scratch.get(|| Buffers { evaluator: Evaluator::new(*simd), outputs: Vec::new() });
        buffers.evaluator.load(program);
        buffers.evaluator.memo = noise_memo.take();
        buffers.outputs.resize(fluids.len() + 2 * usize::from(recipe.river_banks.is_some()), [0.0; _]);
        dispatch!(*simd, _simd => {
            buffers.sample(tile, &voxelizer.noise_samples);
            if let [banks, beds] = &buffers.outputs[fluids.len()..] {
                shape_channels(tile, banks, beds, recipe.sea_level - recipe.min_y);
            }
            // Backwards, so that where two overlap, the first is written last.
            for (fluid, levels) in fluids.iter().zip(&buffers.outputs).rev() {
                let mut tops = [0; _];
                for (top, &level) in tops.iter_mut().zip(levels) {
                    *top = whole(level.ceil().clamp(0.0, tile.height as f32));
                }
                fill(tile, fluid.block, &tops);
            }
        });
        *noise_memo = buffers.evaluator.memo.take();
    }
}

impl Buffers {
    /// Reuses `noise_samples`, the 2D samples of the shape pass.
    #[inline(always)]
    fn sample(&mut self, tile: &Tile, noise_samples: &[Plane<f32>]) {
        let [xs, zs] = tile.key.origin().map(|origin| -> [f64; SPAN] {
            std::array::from_fn(|index| (origin + sample_offset(index as isize - 1, tile.key.stride())) as f64)
        });
        for first in (0..SPAN * SPAN).step_by(LANES) {
            // The last batch overlaps the one before it.
            let first = first.min(SPAN * SPAN - LANES);
            let x = Lanes::from_fn(|lane| xs[(first + lane) / SPAN]);
            let z = Lanes::from_fn(|lane| zs[(first + lane) % SPAN]);
            for (shared, plane) in self.evaluator.shared_noises.iter_mut().zip(noise_samples) {
                shared.copy_from_slice(&plane[first..][..LANES]);
            }
            self.evaluator.run_flat(&x, &z);
            for (output, layers) in self.outputs.iter_mut().enumerate() {
                for (layer, y) in layers[first..SPAN * SPAN].iter_mut().zip(self.evaluator.output(output, 0).iter()) {
                    *layer = y - tile.min_y as f32;
                }
            }
        }
    }
}

/// Brings the ground of each column within its limits. The sea fills what is dug below `sea_layer`.
#[inline(always)]
fn shape_channels(tile: &mut Tile, banks: &Plane<f32>, beds: &Plane<f32>, sea_layer: i32) {
    for column in 0..SPAN * SPAN {
        let top = tile.tops[column];
        if banks[column] < 0.0 && beds[column] >= top {
            continue;
        }
        let limits = GroundLimits::new(banks[column], beds[column], tile.height);
        tile.tops[column] = limits.apply(top);
        let [bed, bank] = [limits.bed, limits.bank].map(|layers| whole(layers.max(0.0).ceil()));
        // Where the ground overhangs the water, the bank closes the hollow beneath it.
        let bank_foot = whole(top.ceil()).min(bank - CLOSED_BANK_LAYERS);
        for plane in 0..tile.solid.planes().len() {
            let solid = &mut tile.solid.planes_mut()[plane][column];
            let dug = *solid & !bits_below(bed, plane);
            let raised = bits_below(bank, plane) & !bits_below(bank_foot, plane);
            *solid = *solid & !dug | raised;
            for (fluid, added) in [(&mut tile.water, dug & bits_below(sea_layer, plane)), (&mut tile.lava, 0)] {
                if let Some(words) = fluid.planes_mut().get_mut(plane) {
                    words[column] = words[column] & !raised | added;
                }
            }
        }
    }
}

/// Fills each column with `block` from below its entry in `tops` down to the first solid block, in place of any other
/// fluid.
#[inline(always)]
fn fill(tile: &mut Tile, block: BlockId, tops: &Plane<i32>) {
    let layers = tops.iter().fold(0, |highest, &top| highest.max(top)) as usize;
    let Tile { solid, water, lava, opaque_sea, .. } = tile;
    let (own, other) = if block == BlockId::WATER { (water, lava) } else { (lava, water) };
    own.grow(layers);
    // All bits are set for a column that has met no solid block yet.
    let mut is_open: Plane = [u32::MAX; _];
    for plane in (0..layers.div_ceil(32)).rev() {
        let mut filled: Plane = [0; _];
        for (column, &solid) in solid.plane(plane).iter().enumerate() {
            let beneath = bits_below(tops[column], plane);
            let floor = solid & beneath;
            let up_to_floor = u32::MAX.checked_shr(floor.leading_zeros()).unwrap_or(0);
            filled[column] = beneath & !up_to_floor & is_open[column];
            is_open[column] &= if floor == 0 { u32::MAX } else { 0 };
        }
        for (word, filled) in own.planes_mut()[plane].iter_mut().zip(&filled) {
            *word |= filled;
        }
        for mask in [&mut *other, &mut opaque_sea.mask] {
            for (word, filled) in mask.planes_mut().get_mut(plane).into_iter().flatten().zip(&filled) {
                *word &= !filled;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::recipe::{BlockId, Document};
    use crate::terrain::{BlockPos, Generator, Stage, TileKey, World};

    fn world(text: &str) -> World {
        World::new(Document::new("", text).check().unwrap())
    }

    /// The blocks of a column as runs from the bottom up, each with the y above it.
    fn runs(world: &World, x: i64, level: u8) -> Vec<(BlockId, i32)> {
        let mut generator = Generator::default();
        let tile = generator.generate(world, TileKey::containing([x, 0], level), Stage::Full);
        let blocks: Vec<_> = (0..256).map(|y| (tile.block(BlockPos { x, y, z: 0 }).unwrap(), y + 1)).collect();
        blocks.chunk_by(|a, b| a.0 == b.0).map(|run| run[run.len() - 1]).collect()
    }

    #[test]
    fn a_lake_stops_at_its_bed_and_keeps_to_its_place_at_every_level() {
        let [stone, air, water] = [BlockId::STONE, BlockId::AIR, BlockId::WATER];
        // A cave from 30 to 40, the ground at 60, and a floating slab from 150 to 160.
        let world = world(
            "sea_level = 0\nfunctions.density = 'max(min(59.5 - y, abs(y - 34.5) - 5), 5 - abs(y - 154.5))'\n\
             fluids.lake = { level = 99.2, when = 'x' }",
        );
        for level in [0, 3] {
            let below = [(stone, 30), (air, 40), (stone, 60)];
            let above = [(air, 150), (stone, 160), (air, 256)];
            assert_eq!(runs(&world, 100, level), [&below[..], &[(water, 100)], &above].concat());
            assert_eq!(runs(&world, -100, level), [below, above].concat());
        }
    }

    #[test]
    fn where_fluids_overlap_the_first_wins_and_the_sea_is_last() {
        let world = world(
            "sea_level = 70\nfunctions.density = '19.5 - y'\n\
             fluids = { melt = { block = 'lava', level = 33 }, pond = { level = 50 }, top = { block = 'lava', level = 65 } }",
        );
        let [lava, water] = [BlockId::LAVA, BlockId::WATER];
        let expected = [(BlockId::STONE, 20), (lava, 33), (water, 50), (lava, 65), (water, 70), (BlockId::AIR, 256)];
        assert_eq!(runs(&world, 5, 0), expected);
    }

    #[test]
    fn no_tree_or_building_stands_in_a_lake() {
        let text = "sea_level = 0\nfunctions.density = '59.5 - y'\nsurface = [{ top = 'grass' }]\n\
                    features = { trees.kinds.oak = 8, villages.spacing = 192, temples.spacing = 192 }\n\
                    fluids.lake = { level = 62, when = 'x' }";
        let world = world(text);
        let mut generator = Generator::default();
        let mut blocks_above_ground = |x: i32| -> u32 {
            let keys = (0..6).map(|z| TileKey { level: 0, x, z });
            let count = |key| {
                generator
                    .generate(&world, key, Stage::Full)
                    .solid
                    .plane(2)
                    .iter()
                    .map(|word| word.count_ones())
                    .sum::<u32>()
            };
            keys.map(count).sum()
        };
        assert!(blocks_above_ground(-2) > 0);
        assert_eq!((1..6).map(blocks_above_ground).sum::<u32>(), 0);
    }

    #[test]
    fn faults_name_the_key() {
        for (fluid, message) in [
            ("level = 'y'", "fluids.a.level: this has one value for each column"),
            ("level = 3, block = 'lawa'", "`lava`"),
            ("block = 'lava'", "`level` is missing"),
        ] {
            let error = Document::new("", &format!("functions.density = '1 - y'\nfluids.a = {{ {fluid} }}")).check();
            let error = error.unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}
