//! The part of the world that a mesh covers, and its level of detail.

use glam::{IVec3, Vec3};

use crate::export::limits::MAX_MESH_SCALE;
use crate::export::raster::grid::SampleGrid;
use crate::export::{Area, ExportError, Format, Resolution};
use crate::mesh::{Quad, Rectangle};
use crate::terrain::TileKey;

/// An area that is small enough for a mesh at its level of detail.
#[derive(Clone, Copy)]
pub struct MeshRegion {
    pub area: Area,
    pub level: u8,
    /// The spacing that was asked for, in blocks.
    scale: f64,
}

impl MeshRegion {
    /// At the coarsest level of detail that is at least as fine as `resolution`.
    pub fn new(area: Area, resolution: Option<Resolution>) -> Result<Self, ExportError> {
        let [along_x, along_z] = SampleGrid::new(area, resolution)?.spacing;
        let finest = along_x.min(along_z);
        if !(1.0..=MAX_MESH_SCALE).contains(&finest) {
            return Err(ExportError::BadMeshScale { scale: finest });
        }
        let region = Self { area, level: (finest as u32).ilog2() as u8, scale: along_x.max(along_z) };
        Format::Glb.check_size(area.size().map(|blocks| blocks.div_ceil(region.stride())), resolution)?;
        Ok(region)
    }

    /// The width of a column, in blocks.
    pub fn stride(self) -> u32 {
        1 << self.level
    }

    /// The columns of its level that the area touches.
    pub fn columns(self) -> Area {
        Area::spanning(
            self.area.ranges().map(|blocks| blocks.start >> self.level..((blocks.end - 1) >> self.level) + 1),
        )
    }

    /// The part of `quad`, of the tile `key`, that lies within the area.
    pub fn clip(self, quad: Quad, key: TileKey, min_y: i32) -> Option<Rectangle> {
        // The tile is at the area, whose size is limited, so the offset fits an `i32`.
        let [x, z] = [0, 1].map(|axis| (key.origin()[axis] - self.area.origin()[axis]) as i32);
        Rectangle::with_stride(quad, IVec3::new(x, min_y, z), self.stride()).within(self.area.size())
    }

    /// The x and z of a position in the area, in columns of the tile `key`.
    pub fn in_columns(self, position: Vec3, key: TileKey) -> [f32; 2] {
        let offset = |axis: usize| (self.area.origin()[axis] - key.origin()[axis]) as f32;
        [position.x + offset(0), position.z + offset(1)].map(|blocks| blocks / self.stride() as f32)
    }

    /// Says so if the scale is not the one that was asked for.
    pub fn note(self) -> Option<String> {
        let stride = self.stride();
        let note = format!("note: a mesh's scale is a power of two, so {} is rounded down to {stride}", self.scale);
        (self.scale != f64::from(stride)).then_some(note)
    }
}
