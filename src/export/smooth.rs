//! The ground as a height field in binary glTF: a vertex at each whole x and z, and two triangles a square.

use std::collections::BTreeMap;
use std::io::Write;

use foldhash::HashMap;
use glam::Vec3;

use super::area::within_tile;
use super::glb::{self, Geometry, Vertex};
use super::{Area, ExportError, Job};
use crate::mesh::{Face, Heightfield, HeightfieldNode};
use crate::recipe::BlockId;
use crate::terrain::{Generator, Stage, World};

/// The triangles of one kind of block.
#[derive(Default)]
struct Patch {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    /// For each node of the area that it uses, on top or beneath, the index of its vertex.
    known: HashMap<(usize, Face), u32>,
}

impl Geometry for Patch {
    fn counts(&self) -> [usize; 2] {
        [self.vertices.len(), self.indices.len()]
    }

    fn vertices(&self) -> impl Iterator<Item = Vertex> {
        self.vertices.iter().copied()
    }

    fn indices(&self) -> impl Iterator<Item = u32> {
        self.indices.iter().copied()
    }
}

pub(super) fn write(world: &World, area: Area, job: Job, output: &mut dyn Write) -> Result<(), ExportError> {
    // The far corners of the last squares are in the next column.
    let corners = Area::spanning(area.ranges().map(|range| range.start..range.end + 1));
    let (mut nodes, mut water) = (vec![None; corners.count()], Vec::new());
    let min_y = world.recipe().min_y;
    job.run(
        &corners.tiles(0),
        |generator: &mut Generator, &(key, part)| {
            let ground = Heightfield::new(generator.generate(world, key, Stage::Soil));
            let nodes = columns(part).map(|column| ground.node(column.map(|blocks| within_tile(blocks) + 1)));
            (nodes.collect::<Vec<_>>(), ground.water())
        },
        |&(key, part), (found, quads)| {
            columns(part).zip(found).for_each(|(column, node)| nodes[corners.index(column)] = node);
            water.extend(quads.into_iter().filter_map(|quad| glb::clipped(quad, key, min_y, area)));
            Ok(())
        },
    )?;

    let (mut patches, width) = (BTreeMap::new(), corners.width());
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
    glb::write_model(&patches, &world.recipe().palette, output)
}

fn columns(area: Area) -> impl Iterator<Item = [i64; 2]> {
    let [xs, zs] = area.ranges();
    zs.flat_map(move |z| xs.clone().map(move |x| [x, z]))
}

/// The nodes of the height field beneath floating ground, which is bare rock.
fn undersides(nodes: &[Option<HeightfieldNode>], width: usize) -> Vec<Option<HeightfieldNode>> {
    let beneath = |index: usize| {
        let node = nodes[index]?;
        let at = |other: usize| nodes.get(other).copied().flatten().unwrap_or(node).underside as f32;
        let (x, row) = (index % width, index - index % width);
        let rise_x = at(row + (x + 1).min(width - 1)) - at(row + x.saturating_sub(1));
        let normal = Vec3::new(rise_x, -2.0, at(index + width) - at(index.wrapping_sub(width))).normalize();
        Some(HeightfieldNode { height: node.underside as f32, normal, block: BlockId::STONE, ..node })
    };
    (0..nodes.len()).map(beneath).collect()
}

/// Adds the triangles that look to `face`. Each is of the block that most of its corners are.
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
        for triangle in if face == Face::Up { [[a, b, c], [c, b, d]] } else { [[a, c, b], [b, c, d]] } {
            let blocks = triangle.map(|(_, node)| node.block);
            let patch = patches.entry(if blocks[1] == blocks[2] { blocks[1] } else { blocks[0] }).or_default();
            for (index, node) in triangle {
                patch.indices.push(*patch.known.entry((index, face)).or_insert_with(|| {
                    let position =
                        Vec3::new((index % width) as f32, min_y as f32 + node.height, (index / width) as f32);
                    patch.vertices.push([position.into(), node.normal.into()]);
                    patch.vertices.len() as u32 - 1
                }));
            }
        }
    }
}
