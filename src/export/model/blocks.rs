//! The visible faces of blocks, from the greedy mesher, as glTF.
//!
//! x and z count from the area's lowest corner, so that `f32` is exact wherever the area is; y is the world's.

use std::collections::BTreeMap;
use std::io::Write;

use super::gltf::{self, Geometry, Surface, Vertex};
use super::region::MeshRegion;
use crate::export::limits::MAX_MODEL_BYTES;
use crate::export::{ExportError, Job};
use crate::mesh::{Mesher, Rectangle};
use crate::recipe::BlockId;
use crate::terrain::{Generator, Stage, World};

const RECTANGLE_BYTES: usize = size_of::<[Vertex; 4]>() + size_of_val(&Rectangle::TRIANGLES);

pub fn write(world: &World, region: MeshRegion, job: Job, output: &mut dyn Write) -> Result<(), ExportError> {
    let mut surfaces: BTreeMap<BlockId, Surface<Vec<Rectangle>>> = BTreeMap::new();
    let palette = &world.recipe().palette;
    let mut bytes = 0;
    let stage = if region.level == 0 { Stage::Full } else { Stage::Exterior };
    job.run(
        &region.columns().tiles(region.level),
        |(generator, mesher): &mut (Generator, Mesher), &(key, _)| {
            // The file holds no ambient occlusion, which would only keep faces from merging.
            mesher.mesh_with(generator.generate(world, key, stage), false)
        },
        |_, mesh| {
            for (index, &quad) in mesh.visible().iter().enumerate() {
                if let Some(rectangle) = region.clip(quad, mesh.key, mesh.min_y) {
                    let block = mesh.block(index);
                    let surface = surfaces.entry(block).or_default();
                    surface.geometry.push(rectangle);
                    if palette.is_tinted_in_exports(block) {
                        let tints = rectangle.corners().map(|corner| mesh.tint_at(region.in_columns(corner, mesh.key)));
                        surface.colours.extend(tints.map(|tint| palette.tinted(block, tint)));
                        bytes += size_of::<[[f32; 3]; 4]>();
                    }
                    bytes += RECTANGLE_BYTES;
                }
            }
            if bytes < MAX_MODEL_BYTES { Ok(()) } else { Err(ExportError::FileTooLarge) }
        },
    )?;
    gltf::write_model(&surfaces, palette, output)
}

impl Geometry for Vec<Rectangle> {
    fn vertex_count(&self) -> usize {
        4 * self.len()
    }

    fn index_count(&self) -> usize {
        Rectangle::TRIANGLES.len() * self.len()
    }

    fn vertices(&self) -> impl Iterator<Item = Vertex> {
        self.iter().flat_map(|rectangle| {
            rectangle.corners().map(|corner| Vertex { position: corner.to_array(), normal: rectangle.normal() })
        })
    }

    fn indices(&self) -> impl Iterator<Item = u32> {
        Rectangle::indices(self.len())
    }
}
