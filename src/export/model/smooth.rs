//! The ground as a height field in binary glTF: a vertex at each whole x and z, and two triangles a square.

use std::collections::BTreeMap;
use std::io::Write;

use foldhash::HashMap;
use glam::Vec3;

use super::blocks::clipped;
use super::gltf::{self, Geometry, Vertex};
use crate::export::area::within_tile;
use crate::export::{Area, ExportError, Job};
use crate::mesh::{Face, Heightfield, HeightfieldNode};
use crate::recipe::BlockId;
use crate::terrain::{Generator, Stage, World};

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

pub fn write(world: &World, area: Area, job: Job, output: &mut dyn Write) -> Result<(), ExportError> {
    // The far corners of the last squares are in the next column.
    let corners = Area::spanning(area.ranges().map(|range| range.start..range.end + 1));
    let mut nodes = vec![None; corners.count()];
    let mut water = Vec::new();
    let min_y = world.recipe().min_y;
    job.run(
        &corners.tiles(0),
        |generator: &mut Generator, &(key, part)| {
            let ground = Heightfield::new(generator.generate(world, key, Stage::Soil));
            let nodes = part.columns().map(|column| ground.node(column.map(|blocks| within_tile(blocks) + 1)));
            (nodes.collect::<Vec<_>>(), ground.water())
        },
        |&(key, part), (found, quads)| {
            for (column, node) in part.columns().zip(found) {
                nodes[corners.index(column)] = node;
            }
            water.extend(quads.into_iter().filter_map(|quad| clipped(quad, key, min_y, area)));
            Ok(())
        },
    )?;

    let mut patches = BTreeMap::new();
    let width = corners.width();
    triangulate(&nodes, width, min_y, Face::Up, &mut patches);
    if nodes.iter().flatten().any(|node| node.underside > 0) {
        triangulate(&undersides(&nodes, width), width, min_y, Face::Down, &mut patches);
    }
    if !water.is_empty() {
        let patch: &mut Patch = patches.entry(BlockId::WATER).or_default();
        let first = patch.vertices.len() as u32;
        patch.indices.extend(water.indices().map(|index| first + index));
        patch.vertices.extend(water.vertices());
    }
    gltf::write_model(&patches, &world.recipe().palette, output)
}

/// The nodes of the height field beneath floating ground, which is bare rock.
fn undersides(nodes: &[Option<HeightfieldNode>], width: usize) -> Vec<Option<HeightfieldNode>> {
    let beneath = |index: usize| {
        let node = nodes[index]?;
        let at = |other: usize| nodes.get(other).copied().flatten().unwrap_or(node).underside as f32;
        let x = index % width;
        let row = index - x;
        let rise_x = at(row + (x + 1).min(width - 1)) - at(row + x.saturating_sub(1));
        let normal = Vec3::new(rise_x, -2.0, at(index + width) - at(index.wrapping_sub(width))).normalize();
        Some(HeightfieldNode { height: node.underside as f32, normal, block: BlockId::STONE, ..node })
    };
    (0..nodes.len()).map(beneath).collect()
}

/// Adds the triangles that face up or down. Each goes to the patch of the block that most of its corners have.
fn triangulate(
    nodes: &[Option<HeightfieldNode>],
    width: usize,
    min_y: i32,
    face: Face,
    patches: &mut BTreeMap<BlockId, Patch>,
) {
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
                    let position = [(index % width) as f32, min_y as f32 + node.height, (index / width) as f32];
                    patch.vertices.push(Vertex { position, normal: node.normal.into() });
                }
                patch.indices.push(vertex);
            }
        }
    }
}
