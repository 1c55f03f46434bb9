//! The mesh of a tile in the smooth view.

use super::ground::{Heightfield, NODES};
use super::packed::{HeightfieldMesh, Surface, VOID};
use super::rtin::GRID;
use crate::mesh::normal_map::NormalAndCrest;
use crate::mesh::tile_mesh::TileMesh;
use crate::recipe::BlockId;
use crate::terrain::{Tile, column_index};

/// How far the triangles may be from the ground, as a share of a column's width.
const TOLERANCE_COLUMNS: f32 = 0.06;

impl TileMesh {
    /// The height field of a tile, and its open water.
    pub fn smooth(tile: &Tile) -> Self {
        let ground = Heightfield::new(tile);
        let heightfield = HeightfieldMesh::new(&mut surface(&ground, tile.key.stride()), tile.world_kinds);
        Self { tints: tile.tints.clone(), ..Self::empty(tile.key, tile.min_y) }
            .with_heightfield(heightfield, ground.water())
    }
}

fn surface(ground: &Heightfield, stride: u32) -> Surface {
    let water_levels = ground.water_levels();
    let nodes: Vec<_> = (0..NODES * NODES).map(|index| ground.node([index / NODES, index % NODES])).collect();
    let mut tops = Box::new([[0.0; GRID]; GRID]);
    let mut undersides = tops.clone();
    let mut regions = Box::new([[VOID; GRID]; GRID]);
    // The grid has a node on each border, so it has no room for that of the first column.
    let in_tile = |index: usize| if index == 0 { -1 } else { index as isize };
    for x in 0..GRID {
        for z in 0..GRID {
            let column = column_index(in_tile(x), in_tile(z));
            // The fringe of an island may lie in the column that is left out. A node beside that then stands in for it.
            let [near_x, near_z] = [x, z].map(|index| if index <= 1 { 0 } else { in_tile(index) });
            let places = [[in_tile(x), in_tile(z)], [near_x, in_tile(z)], [in_tile(x), near_z], [near_x, near_z]];
            let Some(node) = places.into_iter().find_map(|[x, z]| nodes[column_index(x, z)]) else { continue };
            tops[x][z] = node.height;
            undersides[x][z] = node.underside as f32;
            regions[x][z] = if node.is_fringe { VOID } else { u8::from(water_levels[column] > 0) };
        }
    }
    let shading = nodes.iter().map(|node| node.map(|node| NormalAndCrest::new(node.normal, node.crest)));
    Surface {
        tops,
        undersides: undersides.as_flattened().iter().any(|&height| height > 0.0).then_some(undersides),
        regions,
        tolerance: TOLERANCE_COLUMNS * stride as f32,
        shading: shading.map(Option::unwrap_or_default).collect(),
        blocks: nodes.iter().map(|node| node.map_or(BlockId::STONE, |node| node.block)).collect(),
    }
}
