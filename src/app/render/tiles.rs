//! Tiles on the device, and lists of their quads to draw.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use glam::DVec3;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

use super::pipelines::bind;
use super::targets::describe;
use crate::horizon::DrawnTile;
use crate::mesh::{ChunkSet, Face, Group, Sheet, TileMesh};
use crate::terrain::TILE_WIDTH;

/// The most quads in one draw call: as many as 16-bit indices reach.
const QUADS_PER_DRAW: usize = 1 << 14;
/// The most quads in one buffer. A storage binding may be as small as 128 MiB.
const QUADS_PER_PAGE: usize = 1 << 23;

/// A software adapter holds a whole pass's triangles in memory, at hundreds of bytes each, but each
/// pass takes it milliseconds. So a pass has this many quads, and more while the tiles leave room.
const QUADS_PER_SOFTWARE_PASS: usize = 120_000;
/// Each 16 quads fewer than this in the tiles make room for one more in a pass.
const QUADS_THAT_LEAVE_NO_ROOM: usize = 4_500_000;

/// `Tile` in `shaders/terrain.wgsl`.
pub type Instance = [f32; 7];

/// Tells meshes apart for as long as someone holds them.
fn identity(mesh: &Arc<TileMesh>) -> usize {
    Arc::as_ptr(mesh).addr()
}

/// Ranges of quads for one pass.
pub struct DrawList<'a> {
    eye: DVec3,
    shadow_slot: usize,
    instances: Vec<Instance>,
    draws: Vec<Draw<'a>>,
    quads: usize,
}

struct Draw<'a> {
    mesh: &'a Arc<TileMesh>,
    instance: u32,
    quads: Range<usize>,
    /// Whether they are the squares of its sheet.
    is_sheet: bool,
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

    /// Adds, for each direction, the faces of the chunks that are `wanted`, and a needed skirt if it `has_skirt`.
    /// A sheet looks every way.
    pub fn add_ground(
        &mut self,
        tile: &'a DrawnTile,
        wanted: impl Fn(Face) -> ChunkSet,
        has_skirt: impl Fn(Face) -> bool,
    ) {
        let sides = Face::SIDES.into_iter().zip(tile.skirts);
        let skirts = sides.filter_map(|(side, is_needed)| (is_needed && has_skirt(side)).then_some(side));
        // A tile of the void has a sheet with nothing to draw, and no quads either.
        if let Some(sheet) = tile.mesh.sheet.as_ref().filter(|_| !tile.mesh.layers.is_empty()) {
            let underside = (wanted(Face::Down) != 0).then(|| sheet.underside());
            let ranges = [Sheet::GROUND].into_iter().chain(skirts.map(Sheet::skirt)).chain(underside);
            self.add_ranges(&tile.mesh, ranges, true);
        } else {
            let faces = Face::ALL.into_iter().flat_map(|face| tile.mesh.ranges(Group::Solid(face), wanted(face)));
            self.add_ranges(&tile.mesh, faces.chain(skirts.map(|side| tile.mesh.range(Group::Skirt(side)))), false);
        }
    }

    pub fn add_water(&mut self, mesh: &'a Arc<TileMesh>, chunks: ChunkSet) {
        self.add_ranges(mesh, mesh.ranges(Group::Water, chunks), false);
    }

    fn add_ranges(&mut self, mesh: &'a Arc<TileMesh>, ranges: impl Iterator<Item = Range<usize>>, is_sheet: bool) {
        let instance = self.instances.len() as u32;
        for quads in ranges.filter(|quads| !quads.is_empty()) {
            self.quads += quads.len();
            match self.draws.last_mut() {
                Some(last) if last.instance == instance && last.quads.end == quads.start => last.quads.end = quads.end,
                _ => self.draws.push(Draw { mesh, instance, quads, is_sheet }),
            }
        }
        // Subtracting before narrowing keeps full precision at any distance from the origin.
        let [x, y, z] = (mesh.bounds()[0].with_y(mesh.min_y.into()) - self.eye).as_vec3().into();
        let (first, count) = (mesh.layers.start as f32, mesh.layers.len() as f32);
        self.instances.push([x, y, z, mesh.key.stride() as f32, first, count, self.shadow_slot as f32]);
    }
}

struct StoredTile {
    /// Keeps its identity from being reused.
    _mesh: Arc<TileMesh>,
    pages: Vec<wgpu::BindGroup>,
    sheet: Option<wgpu::BindGroup>,
}

pub struct TileStore {
    tiles: HashMap<usize, StoredTile>,
    indices: wgpu::Buffer,
    pub is_software: bool,
    quads_per_pass: usize,
}

impl TileStore {
    pub fn new(device: &wgpu::Device) -> Self {
        let indices: Vec<_> =
            (0..QUADS_PER_DRAW as u16).map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad + corner)).collect();
        let is_software = device.adapter_info().device_type == wgpu::DeviceType::Cpu;
        Self {
            is_software,
            quads_per_pass: usize::MAX,
            tiles: HashMap::default(),
            indices: buffer(device, &indices, wgpu::BufferUsages::INDEX),
        }
    }

    pub fn clear(&mut self) {
        self.tiles.clear();
    }

    /// Uploads those of `meshes` that are new, and frees all others.
    pub fn retain_only<'a>(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        layout: &wgpu::BindGroupLayout,
        meshes: impl Iterator<Item = &'a Arc<TileMesh>>,
    ) {
        let mut before = std::mem::take(&mut self.tiles);
        self.tiles.reserve(before.len());
        let mut room = QUADS_THAT_LEAVE_NO_ROOM;
        for mesh in meshes {
            room = room.saturating_sub(mesh.quads().len());
            let stored = || before.remove(&identity(mesh)).unwrap_or_else(|| upload(device, queue, layout, mesh));
            self.tiles.entry(identity(mesh)).or_insert_with(stored);
        }
        if self.is_software {
            self.quads_per_pass = QUADS_PER_SOFTWARE_PASS + room / 16;
        }
    }

    /// Draws `list` in passes from `begin`, which is told whether each is the first.
    pub fn draw(
        &self,
        device: &wgpu::Device,
        list: &DrawList,
        mut begin: impl FnMut(bool) -> wgpu::RenderPass<'static>,
    ) {
        let mut pass = begin(true);
        if list.is_empty() {
            return;
        }
        let instances = buffer(device, &list.instances, wgpu::BufferUsages::VERTEX);
        let (mut quads_in_pass, mut bound) = (0, None);
        for Draw { mesh, instance, quads, is_sheet } in &list.draws {
            if quads_in_pass >= self.quads_per_pass {
                drop(pass);
                (pass, quads_in_pass, bound) = (begin(false), 0, None);
            }
            if quads_in_pass == 0 {
                pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
                pass.set_vertex_buffer(0, instances.slice(..));
            }
            quads_in_pass += quads.len();
            let mut next = quads.start;
            while next < quads.end {
                let (page, first) = (next / QUADS_PER_PAGE, next % QUADS_PER_PAGE);
                let count = (quads.end - next).min(QUADS_PER_DRAW).min(QUADS_PER_PAGE - first);
                if bound.replace((*instance, page)) != Some((*instance, page)) {
                    let StoredTile { pages, sheet, .. } = &self.tiles[&identity(mesh)];
                    pass.set_bind_group(1, if *is_sheet { sheet.as_ref() } else { pages.get(page) }, &[]);
                }
                pass.draw_indexed(0..6 * count as u32, 4 * first as i32, *instance..instance + 1);
                next += count;
            }
        }
    }
}

pub fn buffer<T: bytemuck::Pod>(device: &wgpu::Device, contents: &[T], usage: wgpu::BufferUsages) -> wgpu::Buffer {
    device.create_buffer_init(&BufferInitDescriptor { label: None, contents: bytemuck::cast_slice(contents), usage })
}

fn upload(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    layout: &wgpu::BindGroupLayout,
    mesh: &Arc<TileMesh>,
) -> StoredTile {
    let relief = describe([TILE_WIDTH as u32; 2], wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureUsages::empty());
    let relief = device.create_texture_with_data(queue, &relief, Default::default(), mesh.relief.texels());
    let relief = relief.create_view(&Default::default());
    let page = |quads: &[[u32; 2]]| {
        let quads = buffer(device, quads, wgpu::BufferUsages::STORAGE);
        bind(device, layout, &[quads.as_entire_binding(), wgpu::BindingResource::TextureView(&relief)])
    };
    StoredTile {
        _mesh: Arc::clone(mesh),
        pages: mesh.quads().chunks(QUADS_PER_PAGE).map(bytemuck::cast_slice).map(page).collect(),
        sheet: mesh.sheet.as_ref().map(Sheet::nodes).map(page),
    }
}
