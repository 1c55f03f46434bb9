//! Plants the forests. Each square of 4×4 blocks has room for one tree.
//!
//! At full detail a tree near a tile's border is seated by the surveyor, so that both tiles agree. Any
//! other is seated by its own tile, which is far quicker. Far tiles only ever add blocks, and leave
//! their rim alone, so no hole can open between them.

use glam::{I64Vec2, Vec3Swizzles};

use super::canvas::Canvas;
use super::crowns::{self, Design, REACH};
use super::planner::Planner;
use super::sketch::{Footprint, Paint};
use crate::noise::{Dice, Seed};
use crate::recipe::{BlockId, Feature, Grove, Recipe, Tree};
use crate::terrain::TILE_WIDTH;
use crate::terrain::mask::{Plane, column_index};
use crate::terrain::surface::Growth;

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

    #[inline(always)]
    pub fn plant(&self, planner: &mut Planner, growth: &Plane<Growth>, canvas: &mut Canvas) {
        let key = canvas.tile.key;
        if key.level >= FIRST_CANOPY_LEVEL {
            return self.raise_canopy(planner, growth, canvas);
        }
        let (origin, area) = (I64Vec2::from(key.origin()), Canvas::area(canvas.tile).grown(REACH));
        let densest = self.by_biome.iter().map(|wood| wood.density).fold(0.0, f64::max);
        let (mut trees, mut shared) = (Vec::new(), Vec::new());
        for cell in area.cells(CELL_BLOCKS) {
            let mut dice = Dice::at(self.seed, cell.into());
            let need = dice.share();
            let column = cell * CELL_BLOCKS + I64Vec2::new(dice.below(CELL_BLOCKS), dice.below(CELL_BLOCKS));
            let (seedling, local) = (Seedling { column, need, dice }, (column - origin) >> key.level);
            let spot = Footprint::around(column, 0);
            if need >= densest || !area.overlaps(spot) || is_clearing(planner, spot) {
                continue;
            }
            if key.level == 0 && (local.min_element() <= REACH || local.max_element() >= LAST_COLUMN - REACH) {
                shared.push(seedling);
                continue;
            }
            let index = index_of(local.clamp(I64Vec2::ZERO, I64Vec2::splat(LAST_COLUMN)));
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
        let (key, coarseness) = (canvas.tile.key, f64::from(canvas.tile.key.level - FIRST_CANOPY_LEVEL));
        let first = I64Vec2::from(key.origin()) >> key.level;
        for local in (Footprint { low: I64Vec2::ZERO, high: I64Vec2::splat(LAST_COLUMN) }).cells(1) {
            let index = index_of(local);
            if growth[index].forest <= 0.0 {
                continue;
            }
            let wood = &self.by_biome[usize::from(growth[index].biome)];
            // A wide column stands for many trees, so it follows the majority more closely.
            let cover = 0.35 + (wood.cover * f64::from(growth[index].forest) - 0.35) * (1.0 + 0.7 * coarseness);
            let mut dice = Dice::at(self.seed, (first + local).into());
            if dice.chance(cover)
                && !is_clearing(planner, Footprint::around((first + local) << key.level, 0))
                && let Some((tree, [_, leaves])) = wood.pick(&mut dice)
            {
                let size = if coarseness < 2.0 { dice.share() / (1.0 + coarseness) } else { 0.0 };
                let ground = canvas.ground(index);
                canvas.span(index, ground + 1..ground + crowns::design(tree, size).top, Paint::Fill(leaves));
            }
        }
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
    let columns = if level == 0 { -1..=LAST_COLUMN + 1 } else { 0..=LAST_COLUMN };
    let index = |blocks: I64Vec2| {
        let local = blocks >> level;
        (columns.contains(&local.x) && columns.contains(&local.y)).then(|| index_of(local))
    };
    for (offset, run) in &design.leaves {
        // A wide column takes the leaves of one of its blocks: the one that is placed as the trunk is in its own.
        if let Some(column) = index(root + *offset).filter(|_| *offset >> level << level == *offset) {
            canvas.span(column, ground + run.start..ground + run.end, Paint::Patch(leaves));
        }
    }
    if let Some(column) = index(root) {
        canvas.span(column, ground + 1..ground + design.trunk + 1, Paint::Fill(log));
    }
}
