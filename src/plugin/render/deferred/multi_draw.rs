//! Records a draw list as indirect multi-draws: one for each page and kind of geometry, however many tiles it has.

use wgpu::BufferUsages;
use wgpu::util::DrawIndexedIndirectArgs;

use super::bindings::create_buffer;
use super::draw_list::{DrawCounts, DrawList, Geometry, QUADS_PER_DRAW};
use super::pipelines::GeometryPipelines;
use super::tile_arena::TileArena;

/// A software adapter holds all the triangles of a pass in memory, at hundreds of bytes each, but each pass costs it
/// milliseconds. So there a pass ends after about this many.
const TRIANGLES_PER_SOFTWARE_PASS: usize = 400_000;

pub struct MultiDraw {
    device: wgpu::Device,
    /// Two triangles for every four vertices.
    quad_indices: wgpu::Buffer,
    triangles_per_pass: usize,
}

impl MultiDraw {
    /// Without this, each draw is recorded by itself.
    pub const FEATURE: wgpu::Features = wgpu::Features::INDIRECT_FIRST_INSTANCE;

    pub fn new(device: &wgpu::Device, is_software: bool) -> Self {
        let indices: Vec<_> =
            (0..QUADS_PER_DRAW as u16).map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad + corner)).collect();
        Self {
            device: device.clone(),
            quad_indices: create_buffer(device, &indices, BufferUsages::INDEX),
            triangles_per_pass: if is_software { TRIANGLES_PER_SOFTWARE_PASS } else { usize::MAX },
        }
    }

    /// Draws `list` in one or more passes. `begin_pass` is told whether each is the first.
    pub fn record(
        &self,
        list: &DrawList,
        arena: &TileArena,
        pipelines: &GeometryPipelines,
        mut begin_pass: impl FnMut(bool) -> wgpu::RenderPass<'static>,
    ) -> DrawCounts {
        let mut counts = DrawCounts::default();
        let mut pass = begin_pass(true);
        if list.is_empty() {
            return counts;
        }
        let instances = create_buffer(&self.device, &list.instances, BufferUsages::VERTEX);
        let all_draws: Vec<_> = list.batches.values().flatten().copied().collect();
        let arguments = create_buffer(&self.device, &all_draws, BufferUsages::INDIRECT);
        let mut triangles_in_pass = 0;
        for (&(geometry, page), batch) in &list.batches {
            let page = arena.page(page);
            let mut rest = &batch[..];
            while !rest.is_empty() {
                if triangles_in_pass >= self.triangles_per_pass {
                    drop(pass);
                    pass = begin_pass(false);
                    triangles_in_pass = 0;
                }
                let (draws, triangles) = take_draws(&mut rest, self.triangles_per_pass - triangles_in_pass);
                triangles_in_pass += triangles;

                pass.set_bind_group(1, &page.bindings, &[]);
                pass.set_vertex_buffer(0, instances.slice(..));
                match geometry {
                    Geometry::Quads => {
                        pass.set_pipeline(&pipelines.quads);
                        pass.set_index_buffer(self.quad_indices.slice(..), wgpu::IndexFormat::Uint16);
                        counts.quads += triangles / 2;
                    }
                    Geometry::Heightfield => {
                        pass.set_pipeline(pipelines.heightfield.as_ref().expect("only water has none"));
                        pass.set_index_buffer(page.buffer.slice(..), wgpu::IndexFormat::Uint16);
                        pass.set_vertex_buffer(1, page.buffer.slice(..));
                        counts.triangles += triangles;
                    }
                }
                if self.device.features().contains(Self::FEATURE) {
                    let offset = counts.draws * size_of::<DrawIndexedIndirectArgs>();
                    pass.multi_draw_indexed_indirect(&arguments, offset as u64, draws.len() as u32);
                    counts.calls += 1;
                } else {
                    for draw in draws {
                        let indices = draw.first_index..draw.first_index + draw.index_count;
                        pass.draw_indexed(indices, draw.base_vertex, draw.first_instance..draw.first_instance + 1);
                    }
                    counts.calls += draws.len();
                }
                counts.draws += draws.len();
            }
        }
        counts
    }
}

/// Takes draws from the front until they have at least `enough` triangles, and says how many they have.
fn take_draws<'a>(draws: &mut &'a [DrawIndexedIndirectArgs], enough: usize) -> (&'a [DrawIndexedIndirectArgs], usize) {
    let mut count = 0;
    let mut triangles = 0;
    while count < draws.len() && triangles < enough {
        triangles += draws[count].index_count as usize / 3;
        count += 1;
    }
    let (taken, rest) = draws.split_at(count);
    *draws = rest;
    (taken, triangles)
}
