//! The mesh of a far tile: a height field over the tops of its blocks, with quads only for what hangs above that.
//!
//! Wide columns drawn as boxes look like stacks of cubes, and take several times as many triangles.

use fearless_simd::dispatch;

use super::packed::{HeightfieldMesh, Surface};
use super::rtin::GRID;
use super::{cliffs, overhangs, water};
use crate::mesh::greedy::Mesher;
use crate::mesh::normal_map::{NormalAndCrest, NormalHeightMap};
use crate::mesh::occluders::OccluderGrid;
use crate::mesh::quad::Quad;
use crate::mesh::tile_mesh::TileMesh;
use crate::recipe::BlockId;
use crate::terrain::{Mask, Plane, SPAN, TILE_WIDTH, Tile, column_index};

/// How far the triangles may be from the ground, as a share of a column's width.
const TOLERANCE_COLUMNS: f32 = 0.5;

/// From this level on, a column is wider than a tree, and a forest is an even canopy.
const FIRST_EVEN_CANOPY_LEVEL: u8 = 3;

/// Fewer quads than this are a few overhangs, which do well enough with the normals of their own faces.
const LEAST_QUADS_FOR_NORMAL_MAP: usize = 1024;

const LAST_COLUMN: isize = TILE_WIDTH as isize - 1;

/// A far tile, before it is meshed.
struct Parts {
    surface: Surface,
    water: Vec<Quad>,
    overhangs: Option<Mask>,
}

impl Mesher {
    /// `None` for a tile that only blocks can show: one with strata in its cliffs, or with a column over the void.
    pub(crate) fn mesh_far(&mut self, tile: &Tile) -> Option<TileMesh> {
        let Parts { mut surface, water, overhangs } = dispatch!(self.simd, _simd => split(tile))?;
        let heightfield = HeightfieldMesh::new(&mut surface, tile.world_kinds);
        let mut blocks = match overhangs {
            Some(solid) => self.mesh_with(&tile.with_only(solid), false),
            None => TileMesh::empty(tile.key, tile.min_y),
        };
        if blocks.quads().len() < LEAST_QUADS_FOR_NORMAL_MAP {
            blocks.relief = NormalHeightMap::blank();
        }
        let occluders = OccluderGrid::of_heightfield(tile, &surface.tops);
        Some(TileMesh {
            occluders: Some(occluders),
            tints: tile.tints.clone(),
            ..blocks.with_heightfield(heightfield, water)
        })
    }
}

#[inline(always)]
fn split(tile: &Tile) -> Option<Parts> {
    if cliffs::show_strata(tile) {
        return None;
    }
    let mut heights = tile.solid.heights();
    let overhangs = overhangs::separate(tile, &mut heights);
    extend_into_apron(tile, &mut heights);
    let lava = tile.lava.heights();
    let mut levels = tile.water.heights();
    let mut ground: Plane<f32> = [0.0; _];
    let mut unstepped: Plane<f32> = [0.0; _];
    let mut lowest = i32::MAX;
    for column in 0..SPAN * SPAN {
        let height = heights[column].max(lava[column]);
        levels[column] = if levels[column] > height { levels[column] } else { 0 };
        ground[column] = height as f32;
        // Normals come from the heights with their fractions, or a gentle slope would show its steps.
        let fraction = if lava[column] > heights[column] { 0.0 } else { tile.tops[column] - tile.tops[column].ceil() };
        unstepped[column] = height as f32 + fraction;
        lowest = lowest.min(height);
    }
    if lowest == 0 {
        return None;
    }

    let mut blocks = vec![BlockId::STONE; SPAN * SPAN];
    let mut shading = vec![NormalAndCrest::default(); SPAN * SPAN];
    for x in 0..=LAST_COLUMN {
        let first = column_index(x, 0);
        shading[first..][..TILE_WIDTH].copy_from_slice(&NormalAndCrest::of_row(&unstepped, x, tile.key.stride()));
        for column in first..first + TILE_WIDTH {
            blocks[column] = if lava[column] > heights[column] {
                tile.opaque_fluid(column, lava[column] as usize - 1)
            } else {
                tile.material(column, heights[column] as usize - 1)
            };
        }
    }
    for (outer, inner) in apron() {
        blocks[outer] = blocks[inner];
        shading[outer] = shading[inner];
    }

    if tile.key.level >= FIRST_EVEN_CANOPY_LEVEL {
        even_out_canopy(tile, &levels, &mut ground);
    }
    let mut tops = Box::new([[0.0; GRID]; GRID]);
    let mut regions = Box::new([[0; GRID]; GRID]);
    // A node on the border lies between a column of this tile and one of the next.
    let columns = |node: usize| [node as isize - isize::from(node.is_multiple_of(TILE_WIDTH)), node as isize];
    for x in 0..GRID {
        let [west, east] = columns(x).map(|x| column_index(x, 0));
        for z in 0..GRID {
            let [north, south] = columns(z);
            let around = [(west, north), (west, south), (east, north), (east, south)];
            let around = around.map(|(row, z)| row.wrapping_add_signed(z));
            tops[x][z] = around.map(|column| ground[column]).iter().sum::<f32>() / 4.0;
            regions[x][z] = u8::from(around.iter().any(|&column| levels[column] as f32 > tops[x][z]));
        }
    }
    let tolerance = TOLERANCE_COLUMNS * tile.key.stride() as f32;
    let surface = Surface { tops, undersides: None, regions, tolerance, shading, blocks };
    Some(Parts { surface, water: water::quads(&levels, &ground), overhangs })
}

/// Gives each dry column the mean height above the bare ground of the 3×3 around it. Normals keep the unevenness.
#[inline(always)]
fn even_out_canopy(tile: &Tile, water_levels: &Plane<i32>, ground: &mut Plane<f32>) {
    let mut rises: Plane<f32> = [0.0; _];
    for column in 0..SPAN * SPAN {
        rises[column] = (ground[column] - tile.tops[column].ceil()).max(0.0);
    }
    for first in (0..=LAST_COLUMN).map(|x| column_index(x, 0)) {
        let mut sums = [0.0; TILE_WIDTH];
        for start in [first - SPAN, first, first + SPAN].into_iter().flat_map(|middle| middle - 1..=middle + 1) {
            for (sum, rise) in sums.iter_mut().zip(&rises[start..]) {
                *sum += rise;
            }
        }
        for (column, sum) in (first..).zip(sums) {
            ground[column] += if water_levels[column] == 0 { sum / 9.0 - rises[column] } else { 0.0 };
        }
    }
}

/// The apron has no trees, and keeps its overhangs. So each of its columns is raised or lowered as the one beside it is.
#[inline(always)]
fn extend_into_apron(tile: &Tile, heights: &mut Plane<i32>) {
    let bare = |column: usize| tile.tops[column].ceil() as i32;
    for (outer, inner) in apron() {
        let rise = heights[inner] - bare(inner);
        let overhangs = (heights[inner]..bare(outer)).any(|layer| !tile.solid.contains(outer, layer as usize));
        heights[outer] = if rise < 0 || overhangs { bare(outer).min(heights[inner]) } else { bare(outer) + rise };
    }
}

/// Each column of the apron, with the nearest column of the tile.
fn apron() -> impl Iterator<Item = (usize, usize)> {
    let sides = |along| [[-1, along], [LAST_COLUMN + 1, along], [along, -1], [along, LAST_COLUMN + 1]];
    let inside = |index: isize| index.clamp(0, LAST_COLUMN);
    (-1..=LAST_COLUMN + 1).flat_map(sides).map(move |[x, z]| (column_index(x, z), column_index(inside(x), inside(z))))
}
