//! The tiles on the GPU: their geometry is suballocated from a few large pages, and their textures from an atlas.
//!
//! A tile has no buffer, texture or bind group of its own. The default view fits in one page, so a pass binds once.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use offset_allocator::{Allocation, Allocator};
use wgpu::BufferUsages;

use super::bindings::create_bind_group;
use super::scene::Scene;
use super::targets::describe_texture;
use crate::address::ByAddress;
use crate::mesh::{HeightfieldMesh, MESH_PALETTE_CAPACITY, Quad, TileMesh};
use crate::recipe::BlockId;
use crate::terrain::{CELLS, TILE_WIDTH};

const PAGE_BYTES: usize = 32 << 20;
/// Pages are allocated in units of one quad.
const UNIT_BYTES: usize = size_of::<Quad>();
/// A tile with more quads than this is stored in pieces, so that each fits in a page.
const QUADS_PER_PIECE: usize = 1 << 20;

const ATLAS_TEXELS: u32 = 2048;
const TEXEL_BYTES: usize = 4;
/// A slot of the atlas has room for a texture. Beneath it are three tables of 256 texels: a palette, the tints of the
/// cells, and their cave map. See `table_texel` in `shaders/terrain.wgsl`.
const SLOT_WIDTH: u32 = HeightfieldMesh::TEXTURE_WIDTH as u32;
const TABLE_WIDTH: usize = 64;
const SLOT_HEIGHT: u32 = SLOT_WIDTH + (size_of::<Tables>() / TEXEL_BYTES / TABLE_WIDTH) as u32;

type Tables = [[[u8; TEXEL_BYTES]; MESH_PALETTE_CAPACITY]; 3];
const _: () = assert!(CELLS * CELLS == MESH_PALETTE_CAPACITY);

pub struct Page {
    pub buffer: wgpu::Buffer,
    pub bindings: wgpu::BindGroup,
    atlas: wgpu::Texture,
    allocator: Allocator,
    /// The first texel of each slot that is not in use.
    free_slots: Vec<[u32; 2]>,
    piece_count: usize,
}

/// Some geometry in a page, with its slot in that page's atlas.
pub struct Piece {
    pub page: usize,
    pub slot: [u32; 2],
    allocation: Allocation,
}

/// Where one tile is.
pub struct GpuTile {
    quads: Vec<Piece>,
    /// Its vertices, and then its triangles.
    pub heightfield: Option<Piece>,
}

/// What goes into a [`Piece`].
struct Contents<'a> {
    geometry: [&'a [u8]; 2],
    texels: &'a [u8],
    texture_width: usize,
    mesh: &'a TileMesh,
    palette: &'a [BlockId],
}

pub struct TileArena {
    device: wgpu::Device,
    queue: wgpu::Queue,
    layout: wgpu::BindGroupLayout,
    /// A page that empties is dropped, and leaves its number free.
    pages: Vec<Option<Page>>,
    tiles: HashMap<ByAddress<TileMesh>, GpuTile>,
}

impl Contents<'_> {
    /// Zeros mean no tint and no caves.
    fn tables(&self) -> Tables {
        let mut palette = [[0; TEXEL_BYTES]; _];
        for (texel, id) in palette.iter_mut().zip(self.palette) {
            *texel = u32::from(id.0).to_le_bytes();
        }
        let tints = self.mesh.tints.as_ref().map_or([[0; _]; _], |tints| tints.0.map(u32::to_le_bytes));
        [palette, tints, self.mesh.caves.as_ref().map_or([[0; _]; _], |caves| *caves.0)]
    }
}

impl Piece {
    pub fn offset_bytes(&self) -> usize {
        self.allocation.offset as usize * UNIT_BYTES
    }
}

impl GpuTile {
    /// The pieces that hold a range of the tile's quads, each with the range of its page that they take.
    pub fn locate(&self, quads: Range<usize>) -> impl Iterator<Item = (&Piece, Range<usize>)> {
        (quads.start / QUADS_PER_PIECE..quads.end.div_ceil(QUADS_PER_PIECE)).map(move |index| {
            let piece = &self.quads[index];
            let first = index * QUADS_PER_PIECE;
            let in_page =
                |quad: usize| piece.offset_bytes() / UNIT_BYTES + quad.clamp(first, first + QUADS_PER_PIECE) - first;
            (piece, in_page(quads.start)..in_page(quads.end))
        })
    }
}

impl TileArena {
    /// `layout` is that of each page's bind group.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, layout: &wgpu::BindGroupLayout) -> Self {
        let (device, queue, layout) = (device.clone(), queue.clone(), layout.clone());
        Self { device, queue, layout, pages: Vec::new(), tiles: HashMap::default() }
    }

    /// Uploads the tiles of `scenes` that are new, and frees all others.
    pub fn retain_only<'a>(&mut self, scenes: impl IntoIterator<Item = &'a Scene>) {
        let mut stale = std::mem::take(&mut self.tiles);
        self.tiles.reserve(stale.len());
        let mut missing = Vec::new();
        for scene in scenes {
            for mesh in scene.tiles.tiles.iter().map(|tile| ByAddress(Arc::clone(&tile.mesh))) {
                match stale.remove(&mesh) {
                    Some(tile) => drop(self.tiles.insert(mesh, tile)),
                    None => missing.push(mesh),
                }
            }
        }
        // The queue writes after all that it has drawn, so the room can be used again at once.
        for piece in stale.into_values().flat_map(|tile| tile.quads.into_iter().chain(tile.heightfield)) {
            self.pages[piece.page].as_mut().expect("a page outlives its pieces").free(&piece);
        }
        for mesh in missing {
            if !self.tiles.contains_key(&mesh) {
                let tile = self.upload(&mesh);
                self.tiles.insert(mesh, tile);
            }
        }
        for page in &mut self.pages {
            page.take_if(|page| page.piece_count == 0);
        }
    }

    /// The mesh must be in one of the scenes that were last given.
    pub fn tile(&self, mesh: &Arc<TileMesh>) -> &GpuTile {
        &self.tiles[&ByAddress(Arc::clone(mesh))]
    }

    pub fn page(&self, number: usize) -> &Page {
        self.pages[number].as_ref().expect("a page outlives its pieces")
    }

    fn upload(&mut self, mesh: &TileMesh) -> GpuTile {
        let quads = mesh.quads().chunks(QUADS_PER_PIECE).map(|quads| Contents {
            geometry: [bytemuck::cast_slice(quads), &[]],
            texels: mesh.relief.texels(),
            texture_width: TILE_WIDTH,
            mesh,
            palette: mesh.palette(),
        });
        let quads = quads.map(|contents| self.store(&contents)).collect();
        let heightfield = mesh.sheet.as_ref().filter(|heightfield| !heightfield.triangles().is_empty());
        let heightfield = heightfield.map(|heightfield| {
            self.store(&Contents {
                geometry: [bytemuck::cast_slice(heightfield.vertices()), bytemuck::cast_slice(heightfield.triangles())],
                texels: heightfield.texels().as_flattened(),
                texture_width: HeightfieldMesh::TEXTURE_WIDTH,
                mesh,
                palette: heightfield.palette(),
            })
        });
        GpuTile { quads, heightfield }
    }

    fn store(&mut self, contents: &Contents) -> Piece {
        let [first, second] = contents.geometry;
        let size = (first.len() + second.len()).next_multiple_of(UNIT_BYTES);
        let piece = self.allocate(size);
        let page = self.page(piece.page);
        let size = wgpu::BufferSize::new(size as u64).expect("a piece is not empty");
        // It is `None` on a device that has failed, which reports that itself.
        if let Some(mut staging) = self.queue.write_buffer_with(&page.buffer, piece.offset_bytes() as u64, size) {
            staging.slice(..first.len()).copy_from_slice(first);
            staging.slice(first.len()..first.len() + second.len()).copy_from_slice(second);
        }
        if !contents.texels.is_empty() {
            self.write_texels(page, piece.slot, contents.texels, contents.texture_width);
        }
        let tables = contents.tables();
        self.write_texels(page, [piece.slot[0], piece.slot[1] + SLOT_WIDTH], bytemuck::bytes_of(&tables), TABLE_WIDTH);
        piece
    }

    fn allocate(&mut self, bytes: usize) -> Piece {
        for number in 0.. {
            if number == self.pages.len() {
                self.pages.push(None);
            }
            let page = self.pages[number].get_or_insert_with(|| Page::new(&self.device, &self.layout));
            if let Some(&slot) = page.free_slots.last()
                && let Some(allocation) = page.allocator.allocate((bytes / UNIT_BYTES) as u32)
            {
                page.free_slots.pop();
                page.piece_count += 1;
                return Piece { page: number, slot, allocation };
            }
        }
        unreachable!("an empty page has room for any piece")
    }

    fn write_texels(&self, page: &Page, [x, y]: [u32; 2], texels: &[u8], width: usize) {
        let row_bytes = width * TEXEL_BYTES;
        let height = (texels.len() / row_bytes) as u32;
        self.queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..page.atlas.as_image_copy() },
            texels,
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes as u32), ..Default::default() },
            wgpu::Extent3d { width: width as u32, height, depth_or_array_layers: 1 },
        );
    }
}

impl Page {
    fn new(device: &wgpu::Device, layout: &wgpu::BindGroupLayout) -> Self {
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("terrain_page"),
            size: PAGE_BYTES as u64,
            usage: BufferUsages::STORAGE | BufferUsages::VERTEX | BufferUsages::INDEX | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let atlas = describe_texture([ATLAS_TEXELS; 2], wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureUsages::COPY_DST);
        let atlas = device.create_texture(&atlas);
        let view = atlas.create_view(&Default::default());
        let resources = [buffer.as_entire_binding(), wgpu::BindingResource::TextureView(&view)];
        let row = |row| (0..ATLAS_TEXELS / SLOT_WIDTH).map(move |column| [column * SLOT_WIDTH, row * SLOT_HEIGHT]);
        let free_slots: Vec<_> = (0..ATLAS_TEXELS / SLOT_HEIGHT).flat_map(row).collect();
        // The allocator needs a node for each piece, and one for each gap between them.
        let nodes = 2 * free_slots.len() as u32 + 4;
        Self {
            bindings: create_bind_group(device, layout, &resources),
            buffer,
            atlas,
            allocator: Allocator::with_max_allocs((PAGE_BYTES / UNIT_BYTES) as u32, nodes),
            free_slots,
            piece_count: 0,
        }
    }

    fn free(&mut self, piece: &Piece) {
        self.allocator.free(piece.allocation);
        self.free_slots.push(piece.slot);
        self.piece_count -= 1;
    }
}
