//! Empty-space skipping for the greedy mesher: finds the windows of a tile that hold a surface, and meshes those.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};

use super::merge::{Greedy, Source};
use super::skirts;
use super::window::{LAYERS, Window, rows};
use crate::mesh::normal_map::NormalHeightMap;
use crate::mesh::palette::MeshPalette;
use crate::mesh::quad::{Face, Quad};
use crate::mesh::tile_mesh::{CHUNKS_ACROSS, CHUNKS_IN_TILE, ChunkPart, Group, TileMesh};
use crate::recipe::BlockId;
use crate::terrain::{CHUNK_WIDTH, Mask, STONE_SLOT, Slot, Tile, column_index};

/// What a pass over a chunk makes faces for.
#[derive(Clone, Copy, PartialEq)]
enum Matter {
    Solid,
    Water,
    /// And any other fluid that cannot be seen through. It is drawn with the solid faces.
    Lava,
}

/// The slots of a tile's palette, then one each for lava and an opaque sea if the tile may have those.
///
/// Water needs no slot. It has a group of its own, and the same index in every mesh's palette.
struct Slots {
    kinds: Vec<BlockId>,
    /// Even, so that the opaque sea's differs from it in one bit.
    lava: usize,
}

impl Slots {
    fn of(tile: &Tile) -> Self {
        let mut kinds = tile.materials.kinds().to_vec();
        let lava = kinds.len().next_multiple_of(2);
        if !tile.lava.planes().is_empty() {
            kinds.resize(lava, BlockId::STONE);
            kinds.extend([BlockId::LAVA, tile.opaque_sea.block]);
        }
        Self { kinds, lava }
    }
}

/// The buffers that one thread needs to mesh tiles.
pub struct Mesher {
    pub(in crate::mesh) simd: Level,
    greedy: Greedy,
    with_occlusion: bool,
    /// Which byte of their slots the quads get.
    slot_byte: usize,
    solid: Window,
    fluid: Window,
    materials: [Window; Slot::BITS as usize],
    /// For each plane, the layers of the chunk at hand that may have faces.
    exposed: Vec<u32>,
    groups: [Vec<Quad>; Group::COUNT],
}

impl Default for Mesher {
    fn default() -> Self {
        Self::with_simd(Level::new())
    }
}

impl Mesher {
    pub(in crate::mesh) fn with_simd(simd: Level) -> Self {
        Self {
            simd,
            greedy: Greedy::new(),
            with_occlusion: false,
            slot_byte: 0,
            solid: Window::EMPTY,
            fluid: Window::EMPTY,
            materials: [Window::EMPTY; _],
            exposed: Vec::new(),
            groups: Default::default(),
        }
    }

    /// Covers each visible face of the tile with exactly one quad. Only tiles at full detail get
    /// occlusion: farther off it is too small to see, and would keep faces from merging.
    pub fn mesh(&mut self, tile: &Tile) -> TileMesh {
        self.mesh_with(tile, tile.key.level == 0)
    }

    /// Like [`Self::mesh`], but the caller chooses whether to compute occlusion.
    pub fn mesh_with(&mut self, tile: &Tile, occlusion: bool) -> TileMesh {
        self.with_occlusion = occlusion;
        let slots = Slots::of(tile);
        // A quad holds one byte of its slot. Meshing gives the same quads each time, so a tile that has more slots than
        // that is meshed once more for their high bytes.
        let mut high_bytes = Vec::new();
        if slots.kinds.len() > 1 << u8::BITS {
            self.fill_groups(tile, &slots, 1);
            high_bytes.extend(self.groups.iter().flatten().map(|quad| quad.palette_index()));
        }
        let (chunks, layers) = self.fill_groups(tile, &slots, 0);
        let mut group_starts = [0; Group::COUNT + 1];
        for (index, group) in self.groups.iter().enumerate() {
            group_starts[index + 1] = group_starts[index] + group.len();
        }
        let mut quads = self.groups.concat();
        let water = group_starts[Group::Water.index()]..group_starts[Group::Water.index() + 1];
        let (palette, exact_blocks) = index_by_palette(&mut quads, water, &high_bytes, &slots.kinds, tile.world_kinds);
        let relief = dispatch!(self.simd, _simd => NormalHeightMap::new(tile, &layers));
        TileMesh {
            key: tile.key,
            min_y: tile.min_y,
            layers,
            relief,
            sheet: None,
            #[cfg(any(feature = "bevy", test))]
            occluders: None,
            #[cfg(feature = "bevy")]
            caves: None,
            tints: tile.tints.clone(),
            quads,
            palette,
            exact_blocks,
            group_starts,
            chunks: Some(chunks),
        }
    }

    /// Meshes the tile into `self.groups`, where each quad has byte number `slot_byte` of its slot as its palette index.
    /// Returns each chunk's part of the groups, and the layers that have visible faces.
    fn fill_groups(
        &mut self,
        tile: &Tile,
        slots: &Slots,
        slot_byte: usize,
    ) -> (Box<[ChunkPart; CHUNKS_IN_TILE]>, Range<u32>) {
        self.slot_byte = slot_byte;
        for group in &mut self.groups {
            group.clear();
        }
        let mut chunks = Box::<[ChunkPart; CHUNKS_IN_TILE]>::default();
        let mut layers = tile.height as u32..0;
        for (index, part) in chunks.iter_mut().enumerate() {
            let [x, z] = [index / CHUNKS_ACROSS, index % CHUNKS_ACROSS].map(|chunks| (chunks * CHUNK_WIDTH) as u32);
            let mut chunk_layers = tile.height as u32..0;
            for matter in [Matter::Solid, Matter::Water, Matter::Lava] {
                dispatch!(self.simd, simd => self.mesh_chunk(simd, tile, slots, [x, z], matter, &mut chunk_layers));
            }
            layers = layers.start.min(chunk_layers.start)..layers.end.max(chunk_layers.end);
            *part = ChunkPart {
                layers: chunk_layers.start.min(chunk_layers.end)..chunk_layers.end,
                // There is no face below the lowest, so every block down there is like the one on the world's floor.
                is_grounded: tile.solid.contains(column_index(x as isize, z as isize), 0),
                ends: std::array::from_fn(|group| self.groups[group].len() as u32),
            };
        }
        for face in Face::SIDES {
            let quads = &mut self.groups[Group::Skirt(face).index()];
            dispatch!(self.simd, _simd => skirts::mesh(tile, face, slot_byte, quads));
        }
        (chunks, layers.start.min(layers.end)..layers.end)
    }

    #[inline(always)]
    fn mesh_chunk<S: Simd>(
        &mut self,
        simd: S,
        tile: &Tile,
        slots: &Slots,
        [x, z]: [u32; 2],
        matter: Matter,
        layers: &mut Range<u32>,
    ) {
        let (mask, usual_slot) = match matter {
            Matter::Solid => (&tile.solid, STONE_SLOT.into()),
            Matter::Water => (&tile.water, BlockId::WATER.0.into()),
            Matter::Lava => (&tile.lava, slots.lava),
        };
        if mask.planes().is_empty() {
            return;
        }
        self.find_exposed(mask, &tile.solid, [x, z]);
        let mut next = 0;
        while let Some(layer) = first_set_from(&self.exposed, next) {
            let origin = [x, layer, z];
            self.solid.load(&tile.solid, origin);
            if matter != Matter::Solid {
                self.fluid.load(mask, origin);
                for (blocker, fluid) in self.solid.0.iter_mut().zip(&self.fluid.0) {
                    *blocker |= fluid;
                }
            }
            let slot_bits = self.load_materials(tile, matter, origin);
            let materials = &self.materials[..slot_bits];
            let source = Source {
                origin,
                blocks: if matter == Matter::Solid { &self.solid } else { &self.fluid },
                blockers: &self.solid,
                materials,
                recorded: materials.chunks(u8::BITS as usize).nth(self.slot_byte).unwrap_or_default(),
                base: usual_slot.to_le_bytes()[self.slot_byte],
                with_occlusion: matter == Matter::Solid && self.with_occlusion,
            };
            macro_rules! mesh_faces {
                ($($face:literal)*) => {$(
                    let group = if matter == Matter::Water { Group::Water } else { Group::Solid(Face::ALL[$face]) };
                    let greedy = &mut self.greedy;
                    let quads = &mut self.groups[group.index()];
                    simd.vectorize(#[inline(always)] || greedy.mesh::<$face, S>(simd, &source, quads));
                )*};
            }
            mesh_faces!(0 1 2 3 4 5);
            next = layer + LAYERS as u32;
            layers.start = layers.start.min(layer);
        }
        if let Some(plane) = self.exposed.iter().rposition(|&bits| bits != 0) {
            layers.end = layers.end.max(32 * (plane as u32 + 1) - self.exposed[plane].leading_zeros());
        }
    }

    /// Loads the bits in which each block's slot differs from the usual one, and says how many there are.
    #[inline(always)]
    fn load_materials(&mut self, tile: &Tile, matter: Matter, origin: [u32; 3]) -> usize {
        let opaque_sea = &tile.opaque_sea.mask;
        let masks = match matter {
            Matter::Solid => tile.materials.masks(),
            Matter::Lava if !opaque_sea.planes().is_empty() => std::slice::from_ref(opaque_sea),
            Matter::Lava | Matter::Water => &[],
        };
        for (window, mask) in self.materials.iter_mut().zip(masks) {
            window.load(mask, origin);
        }
        masks.len()
    }

    /// Marks the layers that have one of `blocks`, and open space in or next to the same layer.
    #[inline(always)]
    fn find_exposed(&mut self, blocks: &Mask, solid: &Mask, chunk: [u32; 2]) {
        self.exposed.clear();
        let mut present_below = 0;
        let mut open_below = 0;
        for plane in 0..=blocks.planes().len() {
            let mut any = [0; CHUNK_WIDTH];
            let mut all = [u32::MAX; CHUNK_WIDTH];
            for (blocks, solid) in rows(blocks.plane(plane), chunk).zip(rows(solid.plane(plane), chunk)) {
                for z in 0..CHUNK_WIDTH {
                    any[z] |= blocks[z + 1];
                    all[z] &= (blocks[z] | solid[z]) & (blocks[z + 2] | solid[z + 2]);
                }
            }
            let present = any.into_iter().fold(0, |a, b| a | b);
            let open = !all.into_iter().fold(u32::MAX, |a, b| a & b);
            if let Some(below) = self.exposed.last_mut() {
                *below |= present_below & open << 31;
            }
            self.exposed.push(present & (open | open << 1 | open >> 1 | open_below >> 31));
            present_below = present;
            open_below = open;
        }
    }
}

/// Replaces the slots in `quads` with indices into a new palette. If that overflows, also returns each quad's block.
///
/// A quad holds the low byte of its slot, and `high_bytes` the rest unless that is 0 for all. `kinds` has the block in
/// each slot. The quads in the range `water` have their final index already.
fn index_by_palette(
    quads: &mut [Quad],
    water: Range<usize>,
    high_bytes: &[u8],
    kinds: &[BlockId],
    world_kinds: usize,
) -> (MeshPalette, Vec<BlockId>) {
    let slotted = [0..water.start, water.end..quads.len()];
    let numbers = || slotted.clone().into_iter().flatten();
    let slot = |number: usize, quad: Quad| {
        usize::from(high_bytes.get(number).copied().unwrap_or(0)) << u8::BITS | usize::from(quad.palette_index())
    };
    // Lazy, since only a world with very many kinds needs the areas.
    let areas = std::iter::once_with(|| {
        let mut areas = vec![0; kinds.len()];
        for number in numbers() {
            areas[slot(number, quads[number])] += quads[number].area();
        }
        kinds.iter().copied().zip(areas).filter(|&(_, area)| area > 0)
    });
    let palette = MeshPalette::new(world_kinds, areas.flatten());

    let mut exact_blocks = Vec::new();
    if !palette.overflow().is_empty() {
        exact_blocks.resize(quads.len(), BlockId::WATER);
        for number in numbers() {
            exact_blocks[number] = kinds[slot(number, quads[number])];
        }
    }

    let indices: Vec<_> = kinds.iter().map(|&kind| palette.index_of(kind)).collect();
    let is_identity = indices.iter().enumerate().all(|(slot, &index)| slot == usize::from(index));
    if !high_bytes.is_empty() {
        for number in numbers() {
            quads[number] = quads[number].with_palette_index(indices[slot(number, quads[number])]);
        }
    } else if !is_identity {
        // A table for every byte leaves no bounds to check.
        let table: [u8; 1 << u8::BITS] = std::array::from_fn(|slot| indices.get(slot).copied().unwrap_or(0));
        for range in slotted {
            for quad in &mut quads[range] {
                *quad = quad.with_palette_index(table[usize::from(quad.palette_index())]);
            }
        }
    }
    (palette, exact_blocks)
}

/// The first set bit at or after `start`.
#[inline(always)]
fn first_set_from(words: &[u32], start: u32) -> Option<u32> {
    (start / 32..words.len() as u32).find_map(|index| {
        let bits = words[index as usize] & u32::MAX << start.saturating_sub(32 * index);
        (bits != 0).then(|| 32 * index + bits.trailing_zeros())
    })
}
