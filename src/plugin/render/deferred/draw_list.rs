//! Draw lists: the arguments of the indirect draws of one pass, with an instance for each piece of a tile.

use std::collections::BTreeMap;
use std::ops::{AddAssign, Range};

use bytemuck::{Pod, Zeroable};
use glam::DVec3;
use wgpu::util::DrawIndexedIndirectArgs;

use super::tile_arena::{Piece, TileArena};
use crate::lod::DrawnTile;
use crate::mesh::{ChunkSet, Face, Group, HeightfieldVertex, TileMesh};

/// The most quads in one draw: as many as 16-bit indices reach.
pub const QUADS_PER_DRAW: usize = 1 << 14;

/// `Tile` in `shaders/terrain.wgsl`.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    /// The corner of the tile's layer 0, relative to the eye.
    origin: [f32; 3],
    stride: f32,
    first_layer: f32,
    layer_count: f32,
    shadow_slot: f32,
    atlas_slot: [u16; 2],
}

impl Instance {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x3, 2 => Uint32],
    };
}

/// Each kind has pipelines of its own. Quads are mostly nearer, so they are drawn first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Geometry {
    Quads,
    Heightfield,
}

/// How much was drawn.
#[derive(Clone, Copy, Default)]
pub struct DrawCounts {
    /// Commands that the CPU recorded.
    pub calls: usize,
    /// Ranges of geometry that those drew.
    pub draws: usize,
    pub quads: usize,
    /// Those of height fields.
    pub triangles: usize,
}

impl AddAssign for DrawCounts {
    fn add_assign(&mut self, other: Self) {
        self.calls += other.calls;
        self.draws += other.draws;
        self.quads += other.quads;
        self.triangles += other.triangles;
    }
}

/// What one pass draws.
pub struct DrawList<'a> {
    arena: &'a TileArena,
    eye: DVec3,
    shadow_slot: usize,
    pub instances: Vec<Instance>,
    /// By their kind and their page, and otherwise in the order in which they were added.
    pub batches: BTreeMap<(Geometry, usize), Vec<DrawIndexedIndirectArgs>>,
    triangle_count: usize,
}

impl<'a> DrawList<'a> {
    pub fn new(arena: &'a TileArena, eye: DVec3, shadow_slot: usize) -> Self {
        Self { arena, eye, shadow_slot, instances: Vec::new(), batches: BTreeMap::new(), triangle_count: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.batches.is_empty()
    }

    /// A quad counts as two.
    pub fn triangle_count(&self) -> usize {
        self.triangle_count
    }

    /// Adds the faces of each direction in the chunks that `wanted` gives for it, and those of [`Face::SIDES`] that have
    /// `skirts`. The top of a height field has no single direction, so it is added wherever any is wanted.
    pub fn add_ground(&mut self, tile: &DrawnTile, wanted: impl Fn(Face) -> ChunkSet, skirts: [bool; 4]) {
        let mesh = &*tile.mesh;
        let stored = self.arena.tile(&tile.mesh);
        let skirts = Face::SIDES.into_iter().zip(skirts).filter_map(|(side, has_skirt)| has_skirt.then_some(side));

        let faces = Face::ALL.into_iter().flat_map(|face| mesh.ranges(Group::Solid(face), wanted(face)));
        self.add_quads(tile, faces.chain(skirts.clone().map(|side| mesh.range(Group::Skirt(side)))));

        let Some((heightfield, piece)) = mesh.sheet.as_ref().zip(stored.heightfield.as_ref()) else { return };
        let chunks = Face::ALL.into_iter().fold(0, |chunks, face| chunks | wanted(face));
        let underside = (wanted(Face::Down) != 0).then(|| heightfield.underside());
        let ranges = heightfield.top(chunks).chain(skirts.map(|side| heightfield.skirt(side))).chain(underside);
        let first_vertex = piece.offset_bytes() / size_of::<HeightfieldVertex>();
        let first_index = (piece.offset_bytes() + size_of_val(heightfield.vertices())) / size_of::<u16>();
        for triangles in joined(ranges) {
            let indices = first_index + 3 * triangles.start..first_index + 3 * triangles.end;
            self.push(Geometry::Heightfield, mesh, piece, indices, first_vertex);
        }
    }

    pub fn add_water(&mut self, tile: &DrawnTile, chunks: ChunkSet) {
        self.add_quads(tile, tile.mesh.ranges(Group::Water, chunks));
    }

    fn add_quads(&mut self, tile: &DrawnTile, ranges: impl Iterator<Item = Range<usize>>) {
        let stored = self.arena.tile(&tile.mesh);
        for (piece, quads) in joined(ranges).flat_map(|quads| stored.locate(quads)) {
            for first in quads.clone().step_by(QUADS_PER_DRAW) {
                let count = (quads.end - first).min(QUADS_PER_DRAW);
                self.push(Geometry::Quads, &tile.mesh, piece, 0..6 * count, 4 * first);
            }
        }
    }

    fn push(&mut self, geometry: Geometry, mesh: &TileMesh, piece: &Piece, indices: Range<usize>, first_vertex: usize) {
        let layers = mesh.relief.layers();
        let instance = Instance {
            // Subtracting before narrowing keeps full precision at any distance from the origin.
            origin: (mesh.bounds()[0].with_y(mesh.min_y.into()) - self.eye).as_vec3().into(),
            stride: mesh.key.stride() as f32,
            first_layer: layers.start as f32,
            layer_count: layers.len() as f32,
            shadow_slot: self.shadow_slot as f32,
            atlas_slot: piece.slot.map(|texels| texels as u16),
        };
        if self.instances.last() != Some(&instance) {
            self.instances.push(instance);
        }
        self.triangle_count += indices.len() / 3;
        // A page has 32 MiB, so all of these fit.
        self.batches.entry((geometry, piece.page)).or_default().push(DrawIndexedIndirectArgs {
            index_count: indices.len() as u32,
            instance_count: 1,
            first_index: indices.start as u32,
            base_vertex: first_vertex as i32,
            first_instance: self.instances.len() as u32 - 1,
        });
    }
}

/// Leaves out empty ranges, and joins each to the one before it if they touch.
fn joined(ranges: impl Iterator<Item = Range<usize>>) -> impl Iterator<Item = Range<usize>> {
    let mut ranges = ranges.filter(|range| !range.is_empty()).peekable();
    std::iter::from_fn(move || {
        let mut range = ranges.next()?;
        while let Some(next) = ranges.next_if(|next| next.start == range.end) {
            range.end = next.end;
        }
        Some(range)
    })
}
