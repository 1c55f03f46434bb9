//! The ground as a height field in binary glTF: a vertex for each column, and two triangles a square.

use std::collections::BTreeMap;
use std::io::Write;
use std::ops::Range;

use foldhash::HashMap;
use glam::Vec3;

use super::gltf::{self, Geometry, Surface, Vertex};
use super::region::MeshRegion;
use crate::export::area::within_tile;
use crate::export::{Area, ExportError, Job};
use crate::lanes::lerp;
use crate::mesh::{Face, Heightfield, HeightfieldNode};
use crate::recipe::{BlockId, TintBlend};
use crate::terrain::{Generator, Stage, World, sample_offset};

/// The triangles of one kind of block.
#[derive(Default)]
struct Patch {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    /// The index in `vertices` for each node that is used, by its index and by whether it is on top or beneath.
    vertex_of_node: HashMap<(usize, Face), u32>,
}

impl Geometry for Patch {
    fn vertex_count(&self) -> usize {
        self.vertices.len()
    }

    fn index_count(&self) -> usize {
        self.indices.len()
    }

    fn vertices(&self) -> impl Iterator<Item = Vertex> {
        self.vertices.iter().copied()
    }

    fn indices(&self) -> impl Iterator<Item = u32> {
        self.indices.iter().copied()
    }
}

/// The columns whose nodes span an area. Where columns are wider than a block, the outermost nodes may lie beyond it.
struct NodeGrid {
    region: MeshRegion,
    columns: Area,
}

impl NodeGrid {
    fn new(region: MeshRegion) -> Self {
        let column_at_or_before = |blocks: i64| (blocks - sample_offset(0, region.stride())) >> region.level;
        let spanning = |blocks: Range<i64>| column_at_or_before(blocks.start)..column_at_or_before(blocks.end - 1) + 2;
        Self { region, columns: Area::spanning(region.area.ranges().map(spanning)) }
    }

    /// Where a node was sampled, in blocks from the area's corner.
    fn sampled_position(&self, axis: usize, index: usize) -> f32 {
        let column = self.columns.origin()[axis] as isize + index as isize;
        (sample_offset(column, self.region.stride()) - self.region.area.origin()[axis]) as f32
    }

    /// The same, moved on to the area's border if it is outside.
    fn position(&self, axis: usize, index: usize) -> f32 {
        self.sampled_position(axis, index).clamp(0.0, self.region.area.size()[axis] as f32)
    }

    /// The index of the node that is nearest to a position in the area.
    fn nearest(&self, [x, _, z]: [f32; 3]) -> usize {
        let along = |axis: usize, blocks: f32| {
            let index = ((blocks - self.sampled_position(axis, 0)) / self.region.stride() as f32).round() as usize;
            index.min(self.columns.size()[axis] as usize - 1)
        };
        along(1, z) * self.columns.width() + along(0, x)
    }

    /// Gives the nodes that [`Self::position`] moves the height of the ground at their new place.
    fn trim(&self, nodes: &mut [Option<HeightfieldNode>]) {
        let counts = self.columns.size().map(|count| count as usize);
        let steps = [1, counts[0]];
        for axis in 0..2 {
            let last = counts[axis] - 1;
            for (outer, inner) in [(0, 1), (last, last - 1)] {
                // With only two nodes, the first has been moved by the time that the last is.
                let inner_position = if inner == 0 { 0.0 } else { self.sampled_position(axis, inner) };
                let sampled = self.sampled_position(axis, outer);
                let share = (self.position(axis, outer) - sampled) / (inner_position - sampled);
                for first in (0..counts[1 - axis]).map(|line| line * steps[1 - axis]) {
                    if let Some(towards) = nodes[first + inner * steps[axis]]
                        && let Some(node) = &mut nodes[first + outer * steps[axis]]
                    {
                        node.height = lerp(share, node.height, towards.height);
                    }
                }
            }
        }
    }
}

pub fn write(world: &World, region: MeshRegion, job: Job, output: &mut dyn Write) -> Result<(), ExportError> {
    let grid = NodeGrid::new(region);
    let corners = grid.columns;
    let mut nodes = vec![None; corners.count()];
    let mut tints = vec![TintBlend::default(); corners.count()];
    let mut water = Vec::new();
    let min_y = world.recipe().min_y;
    job.run(
        &corners.tiles(region.level),
        |generator: &mut Generator, &(key, part)| {
            let tile = generator.generate(world, key, Stage::Soil);
            let ground = Heightfield::new(tile);
            let node = |column: [usize; 2]| (ground.node(column.map(|index| index + 1)), tile.tint_at(column));
            (Vec::from_iter(part.columns().map(|column| node(column.map(within_tile)))), ground.water())
        },
        |&(key, part), (found, quads)| {
            for (column, (node, tint)) in part.columns().zip(found) {
                nodes[corners.index(column)] = node;
                tints[corners.index(column)] = tint;
            }
            water.extend(quads.into_iter().filter_map(|quad| region.clip(quad, key, min_y)));
            Ok(())
        },
    )?;

    let mut patches = BTreeMap::new();
    grid.trim(&mut nodes);
    triangulate(&nodes, &grid, min_y, Face::Up, &mut patches);
    if nodes.iter().flatten().any(|node| node.underside > 0) {
        triangulate(&undersides(&nodes, corners.width(), region.stride()), &grid, min_y, Face::Down, &mut patches);
    }
    if !water.is_empty() {
        let patch: &mut Patch = patches.entry(BlockId::WATER).or_default();
        let first = patch.vertices.len() as u32;
        patch.indices.extend(water.indices().map(|index| first + index));
        patch.vertices.extend(water.vertices());
    }
    let palette = &world.recipe().palette;
    let coloured = |(block, patch): (BlockId, Patch)| {
        let vertices = if palette.is_tinted_in_exports(block) { &patch.vertices[..] } else { &[] };
        let colours =
            vertices.iter().map(|vertex| palette.tinted(block, tints[grid.nearest(vertex.position)])).collect();
        (block, Surface { geometry: patch, colours })
    };
    gltf::write_model(&patches.into_iter().map(coloured).collect(), palette, output)
}

/// The nodes of the height field beneath floating ground, which is bare rock.
fn undersides(nodes: &[Option<HeightfieldNode>], width: usize, stride: u32) -> Vec<Option<HeightfieldNode>> {
    let beneath = |index: usize| {
        let node = nodes[index]?;
        let at = |other: usize| nodes.get(other).copied().flatten().unwrap_or(node).underside as f32;
        let x = index % width;
        let row = index - x;
        let rise_x = at(row + (x + 1).min(width - 1)) - at(row + x.saturating_sub(1));
        let normal =
            Vec3::new(rise_x, -2.0 * stride as f32, at(index + width) - at(index.wrapping_sub(width))).normalize();
        Some(HeightfieldNode { height: node.underside as f32, normal, block: BlockId::STONE, ..node })
    };
    (0..nodes.len()).map(beneath).collect()
}

/// Adds the triangles that face up or down. Each goes to the patch of the block that most of its corners have.
fn triangulate(
    nodes: &[Option<HeightfieldNode>],
    grid: &NodeGrid,
    min_y: i32,
    face: Face,
    patches: &mut BTreeMap<BlockId, Patch>,
) {
    let width = grid.columns.width();
    for first in (0..nodes.len() - width).filter(|index| index % width != width - 1) {
        let square = [first, first + width, first + 1, first + width + 1].map(|index| Some((index, nodes[index]?)));
        let [Some(a), Some(b), Some(c), Some(d)] = square else { continue };
        if [a, b, c, d].iter().all(|(_, node)| node.is_fringe) {
            continue;
        }
        let triangles = if face == Face::Up { [[a, b, c], [c, b, d]] } else { [[a, c, b], [b, c, d]] };
        for triangle in triangles {
            let blocks = triangle.map(|(_, node)| node.block);
            let patch = patches.entry(if blocks[1] == blocks[2] { blocks[1] } else { blocks[0] }).or_default();
            for (index, node) in triangle {
                let next_vertex = patch.vertices.len() as u32;
                let vertex = *patch.vertex_of_node.entry((index, face)).or_insert(next_vertex);
                if vertex == next_vertex {
                    let position =
                        [grid.position(0, index % width), min_y as f32 + node.height, grid.position(1, index / width)];
                    patch.vertices.push(Vertex { position, normal: node.normal.into() });
                }
                patch.indices.push(vertex);
            }
        }
    }
}
