//! Draw lists: the ranges of quads that one pass draws, with an instance for each tile.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use crate::lod::DrawnTile;
use crate::mesh::{ChunkSet, Face, Group, HeightfieldMesh, TileMesh};

/// `Tile` in `shaders/terrain.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    /// The corner of the tile's layer 0, relative to the eye.
    origin: [f32; 3],
    stride: f32,
    first_layer: f32,
    layer_count: f32,
    shadow_slot: f32,
}

impl Instance {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x3],
    };
}

/// Ranges of quads for one pass.
pub struct DrawList<'a> {
    eye: DVec3,
    shadow_slot: usize,
    pub instances: Vec<Instance>,
    pub draws: Vec<Draw<'a>>,
    quads: usize,
}

pub struct Draw<'a> {
    pub mesh: &'a Arc<TileMesh>,
    pub instance: u32,
    pub quads: Range<usize>,
    /// Whether the quads are the cells of the tile's height field.
    pub is_heightfield: bool,
}

impl<'a> DrawList<'a> {
    pub fn new(eye: DVec3, shadow_slot: usize) -> Self {
        Self { eye, shadow_slot, instances: Vec::new(), draws: Vec::new(), quads: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.draws.is_empty()
    }

    pub fn quads(&self) -> usize {
        self.quads
    }

    /// Adds the faces of each direction in the chunks that `wanted` gives for it, and those of the tile's skirts that
    /// `has_skirt` accepts. The top of a height field has no single direction, and is added whole.
    pub fn add_ground(
        &mut self,
        tile: &'a DrawnTile,
        wanted: impl Fn(Face) -> ChunkSet,
        has_skirt: impl Fn(Face) -> bool,
    ) {
        let sides = Face::SIDES.into_iter().zip(tile.skirts);
        let skirts = sides.filter_map(|(side, is_needed)| (is_needed && has_skirt(side)).then_some(side));
        // The height field of a tile with no ground has nothing to draw.
        if let Some(heightfield) = tile.mesh.sheet.as_ref().filter(|_| !tile.mesh.layers.is_empty()) {
            let underside = (wanted(Face::Down) != 0).then(|| heightfield.underside());
            let ranges =
                [HeightfieldMesh::GROUND].into_iter().chain(skirts.map(HeightfieldMesh::skirt)).chain(underside);
            self.add_ranges(&tile.mesh, ranges, true);
        } else {
            let faces = Face::ALL.into_iter().flat_map(|face| tile.mesh.ranges(Group::Solid(face), wanted(face)));
            self.add_ranges(&tile.mesh, faces.chain(skirts.map(|side| tile.mesh.range(Group::Skirt(side)))), false);
        }
    }

    pub fn add_water(&mut self, mesh: &'a Arc<TileMesh>, chunks: ChunkSet) {
        self.add_ranges(mesh, mesh.ranges(Group::Water, chunks), false);
    }

    fn add_ranges(
        &mut self,
        mesh: &'a Arc<TileMesh>,
        ranges: impl Iterator<Item = Range<usize>>,
        is_heightfield: bool,
    ) {
        let instance = self.instances.len() as u32;
        for quads in ranges.filter(|quads| !quads.is_empty()) {
            self.quads += quads.len();
            match self.draws.last_mut() {
                Some(last) if last.instance == instance && last.quads.end == quads.start => last.quads.end = quads.end,
                _ => self.draws.push(Draw { mesh, instance, quads, is_heightfield }),
            }
        }
        // Subtracting before narrowing keeps full precision at any distance from the origin.
        let origin = (mesh.bounds()[0].with_y(mesh.min_y.into()) - self.eye).as_vec3();
        self.instances.push(Instance {
            origin: origin.into(),
            stride: mesh.key.stride() as f32,
            first_layer: mesh.layers.start as f32,
            layer_count: mesh.layers.len() as f32,
            shadow_slot: self.shadow_slot as f32,
        });
    }
}
