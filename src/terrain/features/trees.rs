//! Plants the forests. Each square of 4×4 blocks has room for one tree.
//!
//! At full detail a tree near a tile's border is seated by the surveyor, so that both tiles agree. Any
//! other is seated by its own tile, which is far quicker. Far tiles only ever add blocks, and leave
//! their rim alone, so no hole can open between them.

use glam::{I64Vec2, Vec3Swizzles};

use super::canvas::{Canvas, Run, run};
use super::crowns::{self, Design, REACH};
use super::planner::Planner;
use super::sketch::{Footprint, Paint};
use crate::noise::{Dice, Seed};
use crate::recipe::{BlockId, Feature, Grove, Recipe, Tree};
use crate::terrain::mask::{Plane, RUN_LENGTH, bits_below, column_index};
use crate::terrain::surface::Growth;
use crate::terrain::{TILE_WIDTH, Tile};

const CELL_BLOCKS: i64 = 4;
/// From this level on, a column is as wide as a tree, and is simply raised to the forest's height.
const FIRST_CANOPY_LEVEL: u8 = 2;
const LAST_COLUMN: i64 = TILE_WIDTH as i64 - 1;

/// The trees of one biome.
struct Wood {
    /// The share of cells that have a tree, in full forest.
    density: f64,
    /// The share of the ground that their crowns would cover, if they never overlapped.
    cover: f64,
    /// Each kind, with the share of the trees that are of it or of an earlier kind, and its two blocks.
    kinds: Vec<(f64, Tree, [BlockId; 2])>,
}

pub(super) struct Woods {
    seed: Seed,
    by_biome: Vec<Wood>,
}

/// A cell's lot, drawn before anything is known of the land.
#[derive(Clone, Copy)]
struct Seedling {
    column: I64Vec2,
    /// It grows where the density is above this.
    need: f64,
    dice: Dice,
}

impl Wood {
    #[inline(always)]
    fn pick(&self, dice: &mut Dice) -> Option<(Tree, [BlockId; 2])> {
        let draw = dice.share();
        self.kinds.iter().find(|kind| draw < kind.0).map(|&(_, tree, blocks)| (tree, blocks))
    }
}

impl Woods {
    pub fn new(recipe: &Recipe, feature: &Feature, seed: Seed) -> Self {
        let [amount] = feature.values();
        let wood = |grove: &Grove| {
            let (total, mut so_far) = (grove.0.iter().sum::<f64>(), 0.0);
            let kinds = grove.kinds().map(|(tree, count)| {
                so_far += count;
                (so_far / total, tree, tree.blocks().map(|name| recipe.palette.find(name).unwrap_or_default()))
            });
            let shade: f64 = grove.kinds().map(|(tree, count)| count * crowns::design(tree, 0.5).shade).sum();
            Wood { density: amount * total / Grove::FULL, cover: amount * shade / 256.0, kinds: kinds.collect() }
        };
        Self { seed, by_biome: recipe.features.groves.iter().map(wood).collect() }
    }

    /// The lots that may grow a tree that reaches `tile`, each with the column of the tile that seats it, if one does.
    #[inline(always)]
    fn seedlings(&self, tile: &Tile) -> Vec<(Seedling, Option<I64Vec2>)> {
        let (key, area) = (tile.key, Canvas::area(tile).grown(REACH));
        let densest = self.by_biome.iter().map(|wood| wood.density).fold(0.0, f64::max);
        let mut seedlings = Vec::new();
        for cell in area.cells(CELL_BLOCKS) {
            let mut dice = Dice::at(self.seed, cell.into());
            let need = dice.share();
            let column = cell * CELL_BLOCKS + I64Vec2::new(dice.below(CELL_BLOCKS), dice.below(CELL_BLOCKS));
            if need < densest && area.overlaps(Footprint::around(column, 0)) {
                let local = (column - I64Vec2::from(key.origin())) >> key.level;
                let is_shared =
                    key.level == 0 && (local.min_element() <= REACH || local.max_element() >= LAST_COLUMN - REACH);
                let seat = (!is_shared).then(|| local.clamp(I64Vec2::ZERO, I64Vec2::splat(LAST_COLUMN)));
                seedlings.push((Seedling { column, need, dice }, seat));
            }
        }
        seedlings
    }

    /// The only columns of a tile at full detail whose growth [`Self::plant`] reads.
    pub fn possible_roots(&self, tile: &Tile) -> Vec<[isize; 2]> {
        self.seedlings(tile)
            .into_iter()
            .filter_map(|(_, seat)| Some(seat?.to_array().map(|along| along as isize)))
            .collect()
    }

    #[inline(always)]
    pub fn plant(&self, planner: &mut Planner, growth: &Plane<Growth>, canvas: &mut Canvas) {
        let key = canvas.tile.key;
        if key.level >= FIRST_CANOPY_LEVEL {
            return self.raise_canopy(planner, growth, canvas);
        }
        let (origin, mut trees, mut shared) = (I64Vec2::from(key.origin()), Vec::new(), Vec::new());
        for (seedling, seat) in self.seedlings(canvas.tile) {
            if is_clearing(planner, Footprint::around(seedling.column, 0)) {
                continue;
            }
            let Some(index) = seat.map(index_of) else {
                shared.push(seedling);
                continue;
            };
            let ground = canvas.ground(index);
            if self.sprouts(&seedling, growth[index]) && canvas.tile.solid.contains(index, ground as usize) {
                trees.push((seedling, growth[index].biome, ground));
            }
        }
        trees.extend(self.seat_shared(planner, shared));
        // Where crowns meet, the same one must win in every tile.
        trees.sort_by_key(|(seedling, ..)| seedling.column.to_array());
        for (Seedling { column, mut dice, .. }, biome, ground) in trees {
            if let Some((tree, blocks)) = self.by_biome[usize::from(biome)].pick(&mut dice) {
                draw(canvas, crowns::design(tree, dice.share()), blocks, column - origin, ground);
            }
        }
    }

    #[inline(always)]
    fn sprouts(&self, seedling: &Seedling, growth: Growth) -> bool {
        seedling.need < self.by_biome[usize::from(growth.biome)].density * f64::from(growth.forest)
    }

    /// Those that grow, each with its biome and the layer that it stands on.
    fn seat_shared(&self, planner: &mut Planner, mut seedlings: Vec<Seedling>) -> Vec<(Seedling, u8, i32)> {
        let columns = |seedlings: &[Seedling]| seedlings.iter().map(|seedling| seedling.column).collect::<Vec<_>>();
        let mut climates = planner.surveyor.climates(planner.world, &columns(&seedlings)).into_iter();
        seedlings.retain(|seedling| climates.next().is_some_and(|climate| self.sprouts(seedling, climate)));
        let sites = planner.surveyor.sites(planner.world, &columns(&seedlings));
        let is_undermined = |root| planner.sketch.strokes.iter().any(|stroke| stroke.removes(root));
        let grown = seedlings.into_iter().zip(sites).filter(|(seedling, site)| {
            self.sprouts(seedling, site.growth) && !is_undermined(seedling.column.extend(site.y).xzy())
        });
        let min_y = planner.world.recipe().min_y;
        grown.map(|(seedling, site)| (seedling, site.growth.biome, site.y as i32 - min_y)).collect()
    }

    #[inline(always)]
    fn raise_canopy(&self, planner: &Planner, growth: &Plane<Growth>, canvas: &mut Canvas) {
        let key = canvas.tile.key;
        for x in 0..=LAST_COLUMN {
            for z in (0..=LAST_COLUMN).step_by(RUN_LENGTH) {
                let (first, local) = (index_of(I64Vec2::new(x, z)), I64Vec2::new(x, z));
                let (grounds, mut heights, mut slots) = (canvas.grounds(first), [0; RUN_LENGTH], [0; RUN_LENGTH]);
                let (mut lowest, mut highest) = (i32::MAX, 0);
                for lane in (0..RUN_LENGTH).filter(|lane| growth[first + lane].forest > 0.0) {
                    let place = I64Vec2::from(key.origin()) + ((local + I64Vec2::Y * lane as i64) << key.level);
                    if let Some((height, leaves)) = self.canopy(place, key.level, growth[first + lane])
                        && !is_clearing(planner, Footprint::around(place, 0))
                    {
                        heights[lane] = height;
                        slots[lane] = canvas.tile.materials.intern(leaves).into();
                        (lowest, highest) = (lowest.min(grounds[lane]), highest.max(grounds[lane] + height));
                    }
                }
                for plane in canvas.planes(lowest..highest) {
                    let bits = run(|lane| {
                        bits_below(grounds[lane] + heights[lane], plane) & !bits_below(grounds[lane] + 1, plane)
                    });
                    canvas.fill_slots(plane, first, bits, slots);
                }
            }
        }
    }

    /// The height and the leaves of the trees that a wide column stands for, if it stands for any.
    #[inline(always)]
    fn canopy(&self, place: I64Vec2, level: u8, growth: Growth) -> Option<(i32, BlockId)> {
        let (wood, coarseness) = (&self.by_biome[usize::from(growth.biome)], f64::from(level - FIRST_CANOPY_LEVEL));
        // The wider it is, the more closely it follows the majority.
        let cover = 0.35 + (wood.cover * f64::from(growth.forest) - 0.35) * (1.0 + 0.7 * coarseness);
        let mut dice = Dice::at(self.seed, place.into());
        let (tree, [_, leaves]) = dice.chance(cover).then(|| wood.pick(&mut dice))??;
        let size = if coarseness < 2.0 { dice.share() / (1.0 + coarseness) } else { 0.0 };
        Some((crowns::design(tree, size).top, leaves))
    }
}

#[inline(always)]
fn is_clearing(planner: &Planner, spot: Footprint) -> bool {
    planner.sketch.clearings.iter().any(|clearing| clearing.overlaps(spot))
}

#[inline(always)]
fn index_of(local: I64Vec2) -> usize {
    column_index(local.x as isize, local.y as isize)
}

/// `root` is in blocks from the tile's origin.
#[inline(always)]
fn draw(canvas: &mut Canvas, design: &Design, [log, leaves]: [BlockId; 2], root: I64Vec2, ground: i32) {
    let level = canvas.tile.key.level;
    let ((first, last), root, reach) =
        (if level == 0 { (-1, LAST_COLUMN + 1) } else { (0, LAST_COLUMN) }, root >> level, REACH >> level);
    let (low, high) = ((root - reach).max(I64Vec2::splat(first)), (root + reach).min(I64Vec2::splat(last)));
    // A wide trunk would hide a narrow crown.
    let trunk_paint = if level == 0 { Paint::Fill(log) } else { Paint::Patch(log) };
    // Wide columns take every other row of the design.
    let in_design = |column: i64, root: i64| (REACH + ((column - root) << level)) as usize;
    for x in (low.x..=high.x).filter(|_| low.y <= high.y) {
        let (mut crown, mut trunk) = ([0; RUN_LENGTH], [0; RUN_LENGTH]);
        for (lane, z) in (low.y..=high.y).enumerate() {
            crown[lane] = design.leaves[in_design(x, root.x)][in_design(z, root.y)];
            trunk[lane] = if I64Vec2::new(x, z) == root { (2 << design.trunk) - 2 } else { 0 };
        }
        for plane in canvas.planes(ground..ground + design.top + 1) {
            let shift = 32 + ground - 32 * plane as i32;
            let placed = |bits: Run| run(|lane| (u64::from(bits[lane]) << shift >> 32) as u32);
            canvas.apply(plane, index_of(low.with_x(x)), placed(crown), Paint::Patch(leaves));
            if x == root.x {
                canvas.apply(plane, index_of(low.with_x(x)), placed(trunk), trunk_paint);
            }
        }
    }
}
