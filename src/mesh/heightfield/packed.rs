//! A height field as a renderer takes it: 4-byte vertices, 16-bit indices, and a texture of normals and blocks.
//!
//! `shaders/heightfield.wgsl` unpacks the same layouts.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::rtin::{GRID, Grid, Node, Rtin};
use crate::mesh::normal_map::NormalAndCrest;
use crate::mesh::palette::MeshPalette;
use crate::mesh::quad::Face;
use crate::mesh::tile_mesh::{CHUNKS_ACROSS, CHUNKS_IN_TILE, ChunkSet};
use crate::recipe::BlockId;
use crate::terrain::{CHUNK_WIDTH, SPAN, TILE_WIDTH, set_bits};

const HEIGHT_STEPS: f32 = 32.0;
const ON_UNDERSIDE: u32 = 1 << 14;

/// The region of a node that is over the void. A triangle with no other kind of corner is left out.
pub(super) const VOID: u8 = u8::MAX;

/// The triangles are stored in groups: the top of each chunk, then a skirt for each face, then the underside.
const FIRST_SKIRT: usize = CHUNKS_IN_TILE;
const UNDERSIDE: usize = FIRST_SKIRT + Face::ALL.len();

/// A corner of a height field's triangles.
///
/// Its bits, from the lowest: the node along x 7, the node along z 7, on the underside 1, the height in 32nds of a
/// layer 17.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct HeightfieldVertex(u32);

impl HeightfieldVertex {
    fn new([x, z]: Node, height: f32) -> Self {
        // There are 65 nodes along a side, and a world has at most 4,064 layers.
        Self(x as u32 | (z as u32) << 7 | ((height * HEIGHT_STEPS + 0.5) as u32) << 15)
    }

    /// In columns and layers from the tile's origin.
    ///
    /// Node n is in the middle of column n, except that the first and the last are on the tile's border.
    pub fn position(self) -> Vec3 {
        let across = |node: u32| if node.is_multiple_of(TILE_WIDTH as u32) { node as f32 } else { node as f32 + 0.5 };
        Vec3::new(across(self.0 & 127), (self.0 >> 15) as f32 / HEIGHT_STEPS, across(self.0 >> 7 & 127))
    }
}

/// What a [`HeightfieldMesh`] is made from. Heights are in layers.
pub(super) struct Surface {
    pub tops: Box<Grid<f32>>,
    /// Only if some of the ground floats.
    pub undersides: Option<Box<Grid<f32>>>,
    /// The borders between regions, such as dry land, the sea bed and the [`VOID`], are not simplified.
    pub regions: Box<Grid<u8>>,
    /// How far a node may be from the triangles that replace it.
    pub tolerance: f32,
    /// For each column, and a ring on the tile's border, with z running fastest.
    pub shading: Vec<NormalAndCrest>,
    /// The topmost block in the same places.
    pub blocks: Vec<BlockId>,
}

/// The ground of a tile as a simplified triangle mesh.
#[derive(Clone, Debug, PartialEq)]
pub struct HeightfieldMesh {
    vertices: Vec<HeightfieldVertex>,
    triangles: Vec<[u16; 3]>,
    /// Where each group of triangles starts, and where the last one ends.
    group_starts: [u32; UNDERSIDE + 2],
    texels: Box<[[u8; 4]]>,
    is_whole: bool,
    pub(in crate::mesh) palette: MeshPalette,
}

impl HeightfieldMesh {
    /// The width and the height of its texture.
    pub const TEXTURE_WIDTH: usize = SPAN;

    /// It also moves the tops of `surface` onto the simplified triangles.
    pub(super) fn new(surface: &mut Surface, world_kinds: usize) -> Self {
        let palette = MeshPalette::new(world_kinds, surface.blocks.iter().map(|&block| (block, 1)));
        let texel = |(shading, &block): (&NormalAndCrest, _)| shading.texel(palette.index_of(block)).to_le_bytes();
        let texels = surface.shading.iter().zip(&surface.blocks).map(texel).collect();
        let is_whole = !surface.regions.as_flattened().contains(&VOID);
        let mut mesh =
            Self { vertices: Vec::new(), triangles: Vec::new(), group_starts: [0; _], texels, is_whole, palette };

        // The top and the underside keep the same nodes, so that the skirts meet both.
        let surfaces = Vec::from_iter([&*surface.tops].into_iter().chain(surface.undersides.as_deref()));
        let rtin = Rtin::new(&surfaces, &surface.regions, surface.tolerance);
        let top_vertices = mesh.add_vertices(&rtin, &surface.tops);
        for chunk in 0..CHUNKS_IN_TILE {
            mesh.add_triangles(&rtin, chunk, &top_vertices, &surface.regions);
            mesh.end_group(chunk);
        }
        for face in Face::ALL {
            mesh.add_skirt(face, &rtin, &top_vertices, surface);
            mesh.end_group(FIRST_SKIRT + face as usize);
        }
        if let Some(undersides) = &surface.undersides {
            let first_vertex = mesh.vertices.len();
            let vertices = mesh.add_vertices(&rtin, undersides);
            for vertex in &mut mesh.vertices[first_vertex..] {
                vertex.0 |= ON_UNDERSIDE;
            }
            let first = mesh.triangles.len();
            for chunk in 0..CHUNKS_IN_TILE {
                mesh.add_triangles(&rtin, chunk, &vertices, &surface.regions);
            }
            for triangle in &mut mesh.triangles[first..] {
                triangle.reverse();
            }
        }
        mesh.end_group(UNDERSIDE);
        mesh.vertices.shrink_to_fit();
        mesh.triangles.shrink_to_fit();
        rtin.project(&mut surface.tops);
        mesh
    }

    fn add_vertex(&mut self, node: Node, height: f32) -> u16 {
        self.vertices.push(HeightfieldVertex::new(node, height));
        // Two surfaces and their skirts have fewer than 9,000.
        (self.vertices.len() - 1) as u16
    }

    /// Returns the vertex of each node that is kept.
    fn add_vertices(&mut self, rtin: &Rtin, heights: &Grid<f32>) -> Box<Grid<u16>> {
        let mut vertices = Box::new([[0; GRID]; GRID]);
        for x in 0..GRID {
            for z in (0..GRID).filter(|&z| rtin.keeps([x, z])) {
                vertices[x][z] = self.add_vertex([x, z], heights[x][z]);
            }
        }
        vertices
    }

    fn add_triangles(&mut self, rtin: &Rtin, chunk: usize, vertices: &Grid<u16>, regions: &Grid<u8>) {
        let corner = [chunk / CHUNKS_ACROSS, chunk % CHUNKS_ACROSS].map(|chunks| chunks * CHUNK_WIDTH);
        rtin.triangles(corner, &mut |nodes| {
            if nodes.iter().any(|&[x, z]| regions[x][z] != VOID) {
                self.triangles.push(nodes.map(|[x, z]| vertices[x][z]));
            }
        });
    }

    /// A wall from one edge of the top down to the underside. The faces that look up or down have none.
    fn add_skirt(&mut self, face: Face, rtin: &Rtin, top_vertices: &Grid<u16>, surface: &Surface) {
        // From left to right, seen from outside.
        let node = match face {
            Face::West => |along| [0, along],
            Face::East => |along| [TILE_WIDTH, TILE_WIDTH - along],
            Face::North => |along| [TILE_WIDTH - along, 0],
            Face::South => |along| [along, TILE_WIDTH],
            Face::Down | Face::Up => return,
        };
        let mut left = None;
        for [x, z] in (0..GRID).map(node).filter(|&node| rtin.keeps(node)) {
            let high = top_vertices[x][z];
            let low = self.add_vertex([x, z], surface.undersides.as_ref().map_or(0.0, |heights| heights[x][z]));
            let is_void = surface.regions[x][z] == VOID;
            if let Some((left_high, left_low, left_is_void)) = left.replace((high, low, is_void))
                && !(left_is_void && is_void)
            {
                self.triangles.extend([[left_high, left_low, high], [high, left_low, low]]);
            }
        }
    }

    fn end_group(&mut self, group: usize) {
        self.group_starts[group + 1] = self.triangles.len() as u32;
    }

    fn group(&self, group: usize) -> Range<usize> {
        self.group_starts[group] as usize..self.group_starts[group + 1] as usize
    }

    /// Every vertex.
    pub fn vertices(&self) -> &[HeightfieldVertex] {
        &self.vertices
    }

    /// Every triangle, as indices into [`Self::vertices`]. They wind anticlockwise, seen from outside.
    pub fn triangles(&self) -> &[[u16; 3]] {
        &self.triangles
    }

    /// Where the top of some chunks lies in [`Self::triangles`].
    pub fn top(&self, chunks: ChunkSet) -> impl Iterator<Item = Range<usize>> {
        set_bits(chunks.into()).map(|chunk| self.group(chunk))
    }

    /// The same for the wall that hangs from one side. Tiles are simplified one by one, so it is needed between any two.
    pub fn skirt(&self, side: Face) -> Range<usize> {
        self.group(FIRST_SKIRT + side as usize)
    }

    /// The same for the underside. There is none where all ground stands on the world's floor.
    pub fn underside(&self) -> Range<usize> {
        self.group(UNDERSIDE)
    }

    /// A texel for each column, and a ring of them on the tile's border, with z running fastest.
    ///
    /// They are those of a [`NormalHeightMap`](crate::mesh::NormalHeightMap), but that the third byte is an index into
    /// [`Self::palette`].
    pub fn texels(&self) -> &[[u8; 4]] {
        &self.texels
    }

    /// The block that each index in its texture stands for.
    pub fn palette(&self) -> &[BlockId] {
        self.palette.blocks()
    }

    /// The normal and the block of the column that is nearest to a place in the tile, given in columns.
    pub fn surface_at(&self, place: Vec2) -> (Vec3, BlockId) {
        let [x, z] = place.to_array().map(|columns| (columns as usize).min(TILE_WIDTH - 1) + 1);
        let [normal_x, normal_z, index, _] = self.texels[x * SPAN + z];
        let lean = Vec2::new(normal_x.into(), normal_z.into()) / 127.5 - 1.0;
        let normal = Vec3::new(lean.x, (1.0 - lean.length_squared()).max(0.0).sqrt(), lean.y);
        (normal.normalize(), self.palette()[usize::from(index)])
    }

    /// The layers between a column's underside and its top, or `None` over the void.
    pub fn extent(&self, [x, z]: [u32; 2]) -> Option<Range<f32>> {
        let place = Vec2::new(x as f32, z as f32) + 0.5;
        let top = self.height_at(place, 0..self.group(FIRST_SKIRT).start)?;
        Some(self.height_at(place, self.underside()).unwrap_or(0.0)..top)
    }

    /// The height of the one among `triangles` that covers `place`.
    fn height_at(&self, place: Vec2, triangles: Range<usize>) -> Option<f32> {
        self.triangles[triangles].iter().find_map(|triangle| {
            let corners = triangle.map(|vertex| self.vertices[usize::from(vertex)].position());
            let [a, b, c] = corners.map(|corner| corner.xz() - place);
            let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
            let weights = areas / areas.element_sum();
            (weights.min_element() >= 0.0).then(|| weights.dot(corners.map(|corner| corner.y).into()))
        })
    }

    /// Whether it covers every column.
    pub(in crate::mesh) fn is_whole(&self) -> bool {
        self.is_whole
    }

    /// The layers that some triangles pass through. `None` if there are none.
    pub(in crate::mesh) fn layers(&self, triangles: Range<usize>) -> Option<Range<u32>> {
        let mut lowest = u32::MAX;
        let mut highest = 0;
        for &vertex in self.triangles[triangles].as_flattened() {
            // The height is in the highest bits.
            lowest = lowest.min(self.vertices[usize::from(vertex)].0);
            highest = highest.max(self.vertices[usize::from(vertex)].0);
        }
        let layer = |bits| HeightfieldVertex(bits).position().y as u32;
        (lowest <= highest).then(|| layer(lowest)..layer(highest) + 1)
    }

    /// The memory that it takes.
    pub(in crate::mesh) fn bytes(&self) -> usize {
        size_of_val(self.vertices())
            + size_of_val(self.triangles())
            + size_of_val(self.texels())
            + size_of_val(self.palette())
    }
}
