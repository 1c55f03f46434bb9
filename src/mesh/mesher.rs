//! Finds the windows of a tile that hold a surface, and meshes them.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};

use super::greedy::{Greedy, Source};
use super::window::{LAYERS, Window, rows};
use super::{CHUNKS_ACROSS, CHUNKS_IN_TILE, ChunkPart, Face, Group, Quad, Relief, TileMesh, skirts};
use crate::recipe::BlockId;
use crate::terrain::{CHUNK_WIDTH, Mask, Tile, column_index};

/// What a pass over a chunk makes faces for.
#[derive(Clone, Copy, PartialEq)]
enum Matter {
    Solid,
    Water,
    /// And any other fluid that cannot be seen through. It is drawn with the solid faces.
    Lava,
}

/// The buffers that one thread needs to mesh tiles.
pub struct Mesher {
    level: Level,
    greedy: Greedy,
    with_occlusion: bool,
    solid: Window,
    fluid: Window,
    materials: [Window; u8::BITS as usize],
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
    pub(super) fn with_simd(level: Level) -> Self {
        Self {
            level,
            greedy: Greedy::new(),
            with_occlusion: false,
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

    /// The same, with occlusion or without.
    pub fn mesh_with(&mut self, tile: &Tile, occlusion: bool) -> TileMesh {
        self.with_occlusion = occlusion;
        self.groups.iter_mut().for_each(Vec::clear);
        let (mut chunks, mut layers) = (Box::<[ChunkPart; CHUNKS_IN_TILE]>::default(), tile.height as u32..0);
        for (index, part) in chunks.iter_mut().enumerate() {
            let [x, z] = [index / CHUNKS_ACROSS, index % CHUNKS_ACROSS].map(|chunks| (chunks * CHUNK_WIDTH) as u32);
            let mut own = tile.height as u32..0;
            for matter in [Matter::Solid, Matter::Water, Matter::Lava] {
                dispatch!(self.level, simd => self.mesh_chunk(simd, tile, [x, z], matter, &mut own));
            }
            layers = layers.start.min(own.start)..layers.end.max(own.end);
            *part = ChunkPart {
                layers: own.start.min(own.end)..own.end,
                // With no face beneath the lowest, all that is down there is alike.
                is_grounded: tile.solid.contains(column_index(x as isize, z as isize), 0),
                ends: std::array::from_fn(|group| self.groups[group].len() as u32),
            };
        }
        for face in Face::SIDES {
            dispatch!(self.level, _simd => skirts::mesh(tile, face, &mut self.groups[Group::Skirt(face).index()]));
        }
        let mut group_starts = [0; Group::COUNT + 1];
        for (index, group) in self.groups.iter().enumerate() {
            group_starts[index + 1] = group_starts[index] + group.len();
        }
        let layers = layers.start.min(layers.end)..layers.end;
        let relief = dispatch!(self.level, _simd => Relief::new(tile, &layers));
        let quads = self.groups.concat();
        TileMesh {
            key: tile.key,
            min_y: tile.min_y,
            layers,
            relief,
            sheet: None,
            posts: None,
            quads,
            group_starts,
            chunks: Some(chunks),
        }
    }

    #[inline(always)]
    fn mesh_chunk<S: Simd>(&mut self, simd: S, tile: &Tile, [x, z]: [u32; 2], matter: Matter, layers: &mut Range<u32>) {
        let (mask, base) = match matter {
            Matter::Solid => (&tile.solid, BlockId::STONE),
            Matter::Water => (&tile.water, BlockId::WATER),
            Matter::Lava => (&tile.lava, BlockId::LAVA),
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
                self.solid.0.iter_mut().zip(&self.fluid.0).for_each(|(blocker, fluid)| *blocker |= fluid);
            }
            let id_bits = self.load_materials(tile, matter, origin);
            let source = Source {
                origin,
                blocks: if matter == Matter::Solid { &self.solid } else { &self.fluid },
                blockers: &self.solid,
                materials: &self.materials[..id_bits],
                base,
                with_occlusion: matter == Matter::Solid && self.with_occlusion,
            };
            macro_rules! mesh_faces {
                ($($face:literal)*) => {$(
                    let group = if matter == Matter::Water { Group::Water } else { Group::Solid(Face::ALL[$face]) };
                    let (greedy, quads) = (&mut self.greedy, &mut self.groups[group.index()]);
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

    /// Loads the bits in which each block's id differs from the usual one, and says how many there are.
    #[inline(always)]
    fn load_materials(&mut self, tile: &Tile, matter: Matter, origin: [u32; 3]) -> usize {
        let (sea, sea_blocks) = &tile.opaque_sea;
        let unlike_lava = sea.0 ^ BlockId::LAVA.0;
        let count = match matter {
            Matter::Solid => tile.materials.len(),
            Matter::Water => 0,
            Matter::Lava => (u8::BITS - unlike_lava.leading_zeros()) as usize,
        };
        for (bit, window) in self.materials[..count].iter_mut().enumerate() {
            match matter {
                Matter::Solid => window.load(&tile.materials[bit], origin),
                _ if unlike_lava >> bit & 1 == 1 => window.load(sea_blocks, origin),
                _ => *window = Window::EMPTY,
            }
        }
        count
    }

    /// Marks the layers that have one of `blocks`, and open space in or next to the same layer.
    #[inline(always)]
    fn find_exposed(&mut self, blocks: &Mask, solid: &Mask, chunk: [u32; 2]) {
        self.exposed.clear();
        let (mut present_below, mut open_below) = (0, 0);
        for plane in 0..=blocks.planes().len() {
            let (mut any, mut all) = ([0; CHUNK_WIDTH], [u32::MAX; CHUNK_WIDTH]);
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
            (present_below, open_below) = (present, open);
        }
    }
}

/// The first set bit at or after `start`.
#[inline(always)]
fn first_set_from(words: &[u32], start: u32) -> Option<u32> {
    (start / 32..words.len() as u32).find_map(|index| {
        let bits = words[index as usize] & u32::MAX << start.saturating_sub(32 * index);
        (bits != 0).then(|| 32 * index + bits.trailing_zeros())
    })
}
