//! The GPU buffers of the tiles, and the draw calls that pull vertices from them.

use std::sync::Arc;

use foldhash::HashMap;
use wgpu::BufferUsages;
use wgpu::util::DeviceExt;

use super::bindings::{create_bind_group, create_buffer};
use super::draw_list::{Draw, DrawList};
use super::scene::Scene;
use super::targets::describe_texture;
use crate::mesh::{MESH_PALETTE_CAPACITY, TileMesh};
use crate::terrain::TILE_WIDTH;

/// The most quads in one draw call: as many as 16-bit indices reach.
const QUADS_PER_DRAW: usize = 1 << 14;
/// The most quads in one buffer. A storage binding may be as small as 128 MiB.
const QUADS_PER_PAGE: usize = 1 << 23;

/// A software adapter holds all the triangles of a pass in memory, at hundreds of bytes each, but each pass costs it
/// milliseconds. So a pass has at least this many quads, and more when the tiles themselves take little memory.
const MIN_QUADS_PER_SOFTWARE_PASS: usize = 120_000;
/// For every 16 quads by which all the tiles together fall short of this, a software pass has one more.
const TYPICAL_TOTAL_QUADS: usize = 4_500_000;

/// A mesh's address, as a key. It is unique only while an `Arc` keeps the mesh alive.
fn address(mesh: &Arc<TileMesh>) -> usize {
    Arc::as_ptr(mesh).addr()
}

struct GpuTile {
    /// Keeps its address from being reused.
    _mesh: Arc<TileMesh>,
    quad_pages: Vec<wgpu::BindGroup>,
    heightfield: Option<wgpu::BindGroup>,
}

pub struct TileBuffers {
    tiles: HashMap<usize, GpuTile>,
    indices: wgpu::Buffer,
    /// Bound in place of a tile's palette where the shader does not read one.
    no_palette: wgpu::Buffer,
    pub is_software: bool,
    quads_per_pass: usize,
}

impl TileBuffers {
    pub fn new(device: &wgpu::Device) -> Self {
        let indices: Vec<_> =
            (0..QUADS_PER_DRAW as u16).map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad + corner)).collect();
        Self {
            tiles: HashMap::default(),
            indices: create_buffer(device, &indices, BufferUsages::INDEX),
            no_palette: create_buffer(device, &[0u32], BufferUsages::STORAGE),
            is_software: device.adapter_info().device_type == wgpu::DeviceType::Cpu,
            quads_per_pass: usize::MAX,
        }
    }

    /// Uploads the tiles of `scenes` that are new, and frees all others.
    pub fn retain_only<'a>(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        layout: &wgpu::BindGroupLayout,
        scenes: impl IntoIterator<Item = &'a Scene>,
    ) {
        let mut before = std::mem::take(&mut self.tiles);
        self.tiles.reserve(before.len());
        let mut total_quads = 0;
        for scene in scenes {
            for mesh in scene.tiles.tiles.iter().map(|tile| &tile.mesh) {
                total_quads += mesh.quads().len();
                self.tiles.entry(address(mesh)).or_insert_with(|| {
                    before.remove(&address(mesh)).unwrap_or_else(|| {
                        let own_palette = scene.has_tile_palettes().then(|| upload_palette(device, mesh));
                        upload(device, queue, layout, mesh, own_palette.as_ref().unwrap_or(&self.no_palette))
                    })
                });
            }
        }
        if self.is_software {
            self.quads_per_pass = MIN_QUADS_PER_SOFTWARE_PASS + TYPICAL_TOTAL_QUADS.saturating_sub(total_quads) / 16;
        }
    }

    /// Draws `list` in one or more passes. `begin_pass` is told whether each is the first.
    pub fn draw(
        &self,
        device: &wgpu::Device,
        list: &DrawList,
        mut begin_pass: impl FnMut(bool) -> wgpu::RenderPass<'static>,
    ) {
        let mut pass = begin_pass(true);
        if list.is_empty() {
            return;
        }
        let instances = create_buffer(device, &list.instances, BufferUsages::VERTEX);
        let mut quads_in_pass = 0;
        let mut bound_page = None;
        for Draw { mesh, instance, quads, is_heightfield } in &list.draws {
            if quads_in_pass >= self.quads_per_pass {
                drop(pass);
                pass = begin_pass(false);
                quads_in_pass = 0;
                bound_page = None;
            }
            if quads_in_pass == 0 {
                pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
                pass.set_vertex_buffer(0, instances.slice(..));
            }
            quads_in_pass += quads.len();

            let mut next = quads.start;
            while next < quads.end {
                let page = next / QUADS_PER_PAGE;
                let first = next % QUADS_PER_PAGE;
                let count = (quads.end - next).min(QUADS_PER_DRAW).min(QUADS_PER_PAGE - first);
                if bound_page != Some((*instance, page)) {
                    bound_page = Some((*instance, page));
                    let tile = &self.tiles[&address(mesh)];
                    let bindings = if *is_heightfield { tile.heightfield.as_ref() } else { tile.quad_pages.get(page) };
                    pass.set_bind_group(1, bindings, &[]);
                }
                pass.draw_indexed(0..6 * count as u32, 4 * first as i32, *instance..instance + 1);
                next += count;
            }
        }
    }
}

fn upload_palette(device: &wgpu::Device, mesh: &TileMesh) -> wgpu::Buffer {
    let mut ids = [0u32; MESH_PALETTE_CAPACITY];
    for (slot, id) in ids.iter_mut().zip(mesh.palette()) {
        *slot = id.0.into();
    }
    create_buffer(device, &ids, BufferUsages::STORAGE)
}

fn upload(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    layout: &wgpu::BindGroupLayout,
    mesh: &Arc<TileMesh>,
    palette: &wgpu::Buffer,
) -> GpuTile {
    let descriptor =
        describe_texture([TILE_WIDTH as u32; 2], wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureUsages::empty());
    let normal_map = device.create_texture_with_data(queue, &descriptor, Default::default(), mesh.relief.texels());
    let normal_map = normal_map.create_view(&Default::default());
    let bind_page = |words: &[[u32; 2]]| {
        let page = create_buffer(device, words, BufferUsages::STORAGE);
        let normal_map = wgpu::BindingResource::TextureView(&normal_map);
        create_bind_group(device, layout, &[page.as_entire_binding(), normal_map, palette.as_entire_binding()])
    };
    GpuTile {
        _mesh: Arc::clone(mesh),
        quad_pages: mesh.quads().chunks(QUADS_PER_PAGE).map(bytemuck::cast_slice).map(bind_page).collect(),
        heightfield: mesh.sheet.as_ref().map(|heightfield| bind_page(heightfield.nodes())),
    }
}
