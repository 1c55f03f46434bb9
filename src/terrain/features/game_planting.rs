//! Plants the game's trees in a tile.
//!
//! A tree that crosses a tile's border takes its ground from the site sampler and the surface rules, so that both tiles
//! agree. One that stands on a lower floor, of which those know nothing, is moved until it lies within its tile.

use glam::{I64Vec2, I64Vec3, Vec3Swizzles};

use super::canopy::{Canopy, FIRST_CANOPY_LEVEL, raised_share};
use super::forests::CELL_BLOCKS;
use super::game_forests::GameForests;
use super::game_tree_shapes::{SIZES, trunk_height};
use super::placement::{BrushOp, Footprint};
use super::rasterizer::Rasterizer;
use super::roots::{Candidate, Surroundings};
use super::tree_shapes::{LEAVES, LOG, REACH};
use crate::datapack::aquifer::Fluid;
use crate::datapack::biomes::BiomeId;
use crate::datapack::features::{Floors, Planting};
use crate::noise::CellRng;
use crate::recipe::BlockId;
use crate::terrain::game_biomes::{BiomeSampler, TileBiomes};
use crate::terrain::game_carvers::NearbyTunnels;
use crate::terrain::game_surface::{SurfacePainter, TopBlock};
use crate::terrain::voxel::{SPAN, TILE_WIDTH, Tile, column_index, set_bits};

/// What the game's earlier stages know of the land in and round a tile.
pub(crate) struct GameLand<'a> {
    pub biomes: &'a TileBiomes,
    pub biome_sampler: &'a mut BiomeSampler,
    pub surface: &'a mut SurfacePainter,
    /// `None` if the tile has not been carved.
    pub tunnels: Option<&'a NearbyTunnels>,
}

/// A cell's tree, before anything is known of the land.
#[derive(Clone, Copy)]
struct Sapling {
    /// It grows where the density is above this.
    threshold: f64,
    rng: CellRng,
}

struct Tree<'a> {
    /// The block that it stands on.
    ground: I64Vec3,
    planting: &'a Planting,
    size: usize,
}

impl GameForests {
    #[inline(always)]
    pub fn plant(&self, land: &mut GameLand, surroundings: &mut Surroundings, rasterizer: &mut Rasterizer) {
        let level = rasterizer.tile.key.level;
        if level >= FIRST_CANOPY_LEVEL {
            let canopies = Vec::from_iter((0..SPAN * SPAN).map(|column| self.canopy(land.biomes, rasterizer, column)));
            return rasterizer.raise_canopy(surroundings.placements, |column, _| canopies[column]);
        }
        let mut trees = self.on_highest_floor(land, surroundings, rasterizer);
        if self.has_layers {
            self.on_every_floor(land.biomes, rasterizer.tile, &mut trees);
        }
        // Where crowns meet, the same one must win in every tile.
        trees.sort_by_key(|tree| [tree.ground.x, tree.ground.z]);
        for Tree { ground, planting, size } in trees {
            let species = &self.species[planting.tree];
            surroundings.objects.record(species.name(), ground, 0);
            // A wide trunk stays within its cell, which bounds how far its crown reaches.
            let is_last = |blocks: i64| species.tree.is_wide && blocks.rem_euclid(CELL_BLOCKS) == CELL_BLOCKS - 1;
            let root = ground - I64Vec3::new(is_last(ground.x).into(), 0, is_last(ground.z).into());
            rasterizer.stamp(&species.template(size).stamps[usize::from(level)], root, |colour| {
                match (colour, if colour == LEAVES { species.leaves } else { species.log }) {
                    (_, BlockId::AIR | BlockId::WATER | BlockId::LAVA) => BrushOp::Nothing,
                    (LOG, log) if level == 0 => BrushOp::Fill(log),
                    (_, block) => BrushOp::FillOpen(block),
                }
            });
        }
    }

    /// The column and the sapling of each cell that touches `area`.
    fn saplings(&self, area: Footprint) -> impl Iterator<Item = (I64Vec2, Sapling)> {
        area.cells(CELL_BLOCKS).map(|cell| {
            let mut rng = CellRng::at(self.seed, cell.into());
            let column = cell * CELL_BLOCKS + I64Vec2::new(rng.below(CELL_BLOCKS), rng.below(CELL_BLOCKS));
            (column, Sapling { threshold: rng.uniform(), rng })
        })
    }

    /// The tree that a sapling would become on `ground`, if its biome has enough trees.
    fn grow(&self, mut sapling: Sapling, ground: I64Vec3, biome: BiomeId, floors: Floors) -> Option<Tree<'_>> {
        if sapling.threshold >= self.stand(biome, floors, ground.xz()).density {
            return None;
        }
        let planting = self.pick(biome, floors, ground.xz(), &mut sapling.rng)?;
        Some(Tree { ground, planting, size: sapling.rng.below(SIZES as i64) as usize })
    }

    fn on_highest_floor(
        &self,
        land: &mut GameLand,
        surroundings: &mut Surroundings,
        rasterizer: &Rasterizer,
    ) -> Vec<Tree<'_>> {
        let tile = &*rasterizer.tile;
        let biomes = land.biomes;
        let cell = |column: I64Vec2| column.div_euclid(I64Vec2::splat(CELL_BLOCKS)).as_ivec2();
        let mut candidates = Vec::new();
        for (column, sapling) in self.saplings(inside(tile).grown(REACH)) {
            let Some(candidate) = Candidate::new(tile, column, REACH, sapling) else { continue };
            // The site sampler is slow, so it is spared where no biome at any height has enough trees.
            let grows = |biome| sapling.threshold < self.stand(biome, Floors::Highest, column).density;
            let may_grow = candidate.in_tile.is_some() || biomes.of_cell_column(cell(column).into()).any(grows);
            if may_grow && !surroundings.placements.is_clearing(Footprint::around(column, 0)) {
                candidates.push(candidate);
            }
        }
        let mut trees = Vec::new();
        let mut shared = Vec::new();
        for (ground, candidate) in surroundings.grounds(rasterizer, &candidates).into_iter().zip(&candidates) {
            let above = (ground + I64Vec3::Y).as_ivec3();
            match candidate.in_tile.map(|[x, z]| column_index(x, z)) {
                _ if ground.y < tile.min_y.into() => {}
                Some(column) => {
                    let layer = (ground.y - i64::from(tile.min_y)) as usize;
                    let biome = biomes.at(column, above.into());
                    let tree = self.grow(candidate.object, ground, biome, Floors::Highest);
                    trees.extend(tree.filter(|tree| self.stands_on(tree.planting, tile, column, layer)));
                }
                None => {
                    let biome = biomes.of_cell((above >> 2_i32).into());
                    shared.extend(self.grow(candidate.object, ground, biome, Floors::Highest));
                }
            }
        }
        self.retain_rooted(&mut shared, land, surroundings, tile);
        trees.append(&mut shared);
        trees
    }

    /// Keeps the trees whose ground suits them, without reading any block.
    fn retain_rooted(&self, trees: &mut Vec<Tree>, land: &mut GameLand, surroundings: &Surroundings, tile: &Tile) {
        let recipe = surroundings.world.recipe();
        let Some(climate) = surroundings.world.climate(0).filter(|_| !trees.is_empty()) else { return };
        trees.retain(|tree| {
            !land.tunnels.is_some_and(|tunnels| tunnels.holds(tile, tree.ground))
                && !surroundings.placements.brushes.iter().any(|brush| brush.removes(tree.ground))
        });
        let sea_surface = Some(recipe.sea_level).filter(|_| recipe.sea_fluid() != Fluid::Air);
        let positions = Vec::from_iter(trees.iter().map(|tree| tree.ground.as_ivec3().to_array()));
        let cells = Vec::from_iter(positions.iter().map(|&position| climate.cell_of(position)));
        let biomes = land.biome_sampler.at_cells(climate, &cells);
        let tops = Vec::from_iter(positions.into_iter().zip(biomes).map(|(position, biome)| TopBlock {
            position,
            biome,
            fluid_surface: sea_surface.filter(|&surface| surface > position[1] + 1),
            solid_beneath: position[1] - tile.min_y,
            is_steep: false,
        }));
        let mut grounds = land.surface.decide(recipe, &tops).into_iter().zip(&tops);
        trees.retain(|tree| {
            grounds.next().is_some_and(|(block, top)| {
                let water_depth = top.fluid_surface.map_or(0, |surface| surface - top.position[1] - 1);
                self.suits(tree.planting, block.unwrap_or(BlockId::STONE), water_depth as u32)
            })
        });
    }

    fn on_every_floor<'a>(&'a self, biomes: &TileBiomes, tile: &Tile, trees: &mut Vec<Tree<'a>>) {
        let room = inside(tile).grown(-REACH - 2);
        for (place, mut sapling) in self.saplings(inside(tile)) {
            let place = place.clamp(room.low, room.high);
            let local = (place - I64Vec2::from(tile.key.origin())) >> tile.key.level;
            let column = column_index(local.x as isize, local.y as isize);
            for plane in 0..tile.solid.planes().len() {
                let floors = tile.solid.plane(plane)[column] & !tile.solid.bits_from(column, 32 * plane + 1);
                for layer in set_bits(floors).map(|bit| 32 * plane + bit) {
                    let ground = place.extend(i64::from(tile.min_y) + layer as i64).xzy();
                    let biome = biomes.at(column, ground.as_ivec3().into());
                    let tree = self.grow(sapling, ground, biome, Floors::Every);
                    trees.extend(tree.filter(|tree| self.stands_on(tree.planting, tile, column, layer)));
                    sapling.threshold = sapling.rng.uniform();
                }
            }
        }
    }

    /// Whether a block of the tile is a floor that suits `planting`.
    #[inline(always)]
    fn stands_on(&self, planting: &Planting, tile: &Tile, column: usize, layer: usize) -> bool {
        let is_floor = tile.solid.bits_from(column, layer) & 0b11 == 0b01 && !tile.lava.contains(column, layer + 1);
        let water_depth = tile.water.bits_from(column, layer + 1).trailing_ones();
        is_floor && self.suits(planting, tile.material(column, layer), water_depth)
    }

    /// The trees that a wide column stands for, if it stands for any.
    #[inline(always)]
    fn canopy(&self, biomes: &TileBiomes, rasterizer: &Rasterizer, column: usize) -> Option<Canopy> {
        let tile = &*rasterizer.tile;
        let [x, z] = tile.column_position(column);
        let place = I64Vec2::new(x.into(), z.into());
        let biome = biomes.at(column, [x, 0, z]);
        let cover = Some(self.stand(biome, Floors::Highest, place).cover).filter(|&cover| cover > 0.0)?;
        let mut rng = CellRng::at(self.seed, place.into());
        if !rng.chance(raised_share(cover, tile.key.level)) {
            return None;
        }
        let planting = self.pick(biome, Floors::Highest, place, &mut rng)?;
        let species = &self.species[planting.tree];
        // Crowns of many sizes would be mere noise from farther off.
        let size = if tile.key.level < FIRST_CANOPY_LEVEL + 2 { rng.below(SIZES as i64 / 2) as usize } else { 0 };
        let has_leaves = ![BlockId::AIR, BlockId::WATER, BlockId::LAVA].contains(&species.leaves);
        (has_leaves && self.stands_on(planting, tile, column, rasterizer.ground(column).try_into().ok()?))
            .then(|| Canopy { height: trunk_height(&species.tree, size).into(), block: species.leaves })
    }
}

/// The blocks of a tile, without its apron.
fn inside(tile: &Tile) -> Footprint {
    let origin = I64Vec2::from(tile.key.origin());
    Footprint { low: origin, high: origin + ((TILE_WIDTH as i64) << tile.key.level) - 1 }
}
