//! The mesh of one tile: its quads, grouped by direction and by chunk so that a renderer can cull either.

use std::ops::Range;
use std::sync::Arc;

use glam::DVec3;

#[cfg(feature = "bevy")]
use super::cave_map::CaveMap;
use super::filters::cut::{Side, TileCut};
use super::heightfield::HeightfieldMesh;
use super::normal_map::NormalHeightMap;
#[cfg(any(feature = "bevy", test))]
use super::occluders::OccluderGrid;
use super::palette::MeshPalette;
use super::quad::{Face, Quad};
use crate::recipe::{BlockId, TintBlend};
use crate::terrain::{CHUNK_WIDTH, TILE_WIDTH, TileKey, TintMap, set_bits};

pub(super) const CHUNKS_ACROSS: usize = TILE_WIDTH / CHUNK_WIDTH;
/// How many chunks a tile has. They are numbered along z, and then along x.
pub const CHUNKS_IN_TILE: usize = CHUNKS_ACROSS * CHUNKS_ACROSS;
/// A bit for each chunk of a tile.
pub type ChunkSet = u16;

/// The chunks along one side of a tile.
#[cfg(feature = "bevy")]
pub(crate) fn chunks_along(side: Face) -> ChunkSet {
    match side {
        Face::West => 0x000f,
        Face::East => 0xf000,
        Face::North => 0x1111,
        Face::South => 0x8888,
        Face::Down | Face::Up => ChunkSet::MAX,
    }
}

/// One chunk's part of a mesh.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct ChunkPart {
    /// The layers that have visible faces.
    pub layers: Range<u32>,
    /// Whether all of it is solid below those.
    pub is_grounded: bool,
    /// Where its quads end within each group but the skirts.
    pub ends: [u32; Group::WHOLE_CHUNKS],
}

/// The kinds of quad in a mesh. Each is stored together, so that it can be drawn or left out whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// The visible faces of solid blocks, and of lava, that look one way.
    Solid(Face),
    /// The faces of water that are not against water or ground.
    Water,
    /// The buried cross-section of the ground on one side of the tile. It closes the gap to a
    /// neighbour of another level.
    Skirt(Face),
}

impl Group {
    pub(super) const COUNT: usize = 13;
    /// How many come before the skirts.
    const WHOLE_CHUNKS: usize = 7;

    pub(super) fn index(self) -> usize {
        match self {
            Self::Solid(face) => face as usize,
            Self::Water => 6,
            Self::Skirt(face) => 7 + face as usize,
        }
    }
}

/// All that is needed to draw one tile.
#[derive(Clone, Debug, PartialEq)]
pub struct TileMesh {
    /// Which tile it is.
    pub key: TileKey,
    /// The y of layer 0.
    pub min_y: i32,
    /// The layers that have visible faces.
    pub layers: Range<u32>,
    /// The normal and height map of the smooth ground, for shading from afar.
    pub relief: NormalHeightMap,
    /// The ground of a smooth or a far tile. Such a tile has quads only for its water, and for what hangs above the ground.
    pub sheet: Option<HeightfieldMesh>,
    /// For occlusion culling. Only a tile that is to be drawn as blocks has them.
    #[cfg(any(feature = "bevy", test))]
    pub(crate) occluders: Option<OccluderGrid>,
    /// Only a tile at full detail that is to be drawn whole has one.
    #[cfg(feature = "bevy")]
    pub(crate) caves: Option<CaveMap>,
    pub(crate) tints: Option<Arc<TintMap>>,
    pub(super) quads: Vec<Quad>,
    pub(super) palette: MeshPalette,
    /// The block of each quad, if the palette has no room for some of them. Otherwise empty.
    pub(super) exact_blocks: Vec<BlockId>,
    pub(super) group_starts: [usize; Group::COUNT + 1],
    /// `None` for an empty tile.
    pub(super) chunks: Option<Box<[ChunkPart; CHUNKS_IN_TILE]>>,
}

impl TileMesh {
    /// A tile with nothing in it.
    pub fn empty(key: TileKey, min_y: i32) -> Self {
        Self {
            key,
            min_y,
            layers: 0..0,
            relief: NormalHeightMap::blank(),
            sheet: None,
            #[cfg(any(feature = "bevy", test))]
            occluders: None,
            #[cfg(feature = "bevy")]
            caves: None,
            tints: None,
            quads: Vec::new(),
            palette: MeshPalette::built_in(),
            exact_blocks: Vec::new(),
            group_starts: [0; _],
            chunks: None,
        }
    }

    /// Adds ground beneath a mesh that has no water and no skirts, and the surface of the water over that ground.
    pub(super) fn with_heightfield(mut self, heightfield: HeightfieldMesh, water: Vec<Quad>) -> Self {
        let underside = heightfield.layers(heightfield.underside());
        let mut chunks = self.chunks.take().unwrap_or_default();
        for (part, top) in chunks.iter_mut().zip(heightfield.top(ChunkSet::MAX)) {
            let top = heightfield.layers(top);
            part.is_grounded = underside.is_none() && heightfield.is_whole();
            part.layers = top.into_iter().chain(underside.clone()).fold(part.layers.clone(), union);
        }
        for quad in &water {
            let [x, layer, z] = quad.position().map(|index| index as usize);
            let [along_z, along_x] = quad.size().map(|columns| columns as usize);
            for row in chunks.chunks_mut(CHUNKS_ACROSS).take((x + along_x).div_ceil(CHUNK_WIDTH)).skip(x / CHUNK_WIDTH)
            {
                for part in &mut row[z / CHUNK_WIDTH..(z + along_z).div_ceil(CHUNK_WIDTH)] {
                    part.layers = union(part.layers.clone(), layer as u32..layer as u32 + 1);
                }
            }
        }
        self.layers = chunks.iter().map(|part| part.layers.clone()).fold(0..0, union);
        self.chunks = Some(chunks);
        for start in &mut self.group_starts[Group::Water.index() + 1..] {
            *start += water.len();
        }
        if !self.exact_blocks.is_empty() {
            self.exact_blocks.extend(water.iter().map(|_| BlockId::WATER));
        }
        self.quads.extend(water);
        self.sheet = Some(heightfield);
        self
    }

    /// Adds the [`OccluderGrid`] of the tile that it was made from.
    #[cfg(any(feature = "bevy", test))]
    pub(crate) fn with_occluders(self, tile: &crate::terrain::Tile) -> Self {
        Self { occluders: Some(OccluderGrid::new(tile)), ..self }
    }

    /// Adds the [`CaveMap`] of the tile that it was made from.
    #[cfg(feature = "bevy")]
    pub(crate) fn add_cave_map(&mut self, tile: &crate::terrain::Tile) {
        self.caves = Some(CaveMap::new(tile, self.relief.layers()));
    }

    /// The biomes' tints at an x and z in columns from its corner.
    pub(crate) fn tint_at(&self, place: [f32; 2]) -> TintBlend {
        TintMap::at(self.tints.as_deref(), place)
    }

    /// Marks the quads that lie in the plane by which the tile was cut.
    pub fn mark_cut_face(&mut self, cut: TileCut) {
        // The cut face looks towards the side that was removed.
        let face = Face::ALL[2 * cut.axis as usize + usize::from(cut.keep == Side::Lower)];
        let range = self.range(Group::Solid(face));
        for quad in &mut self.quads[range] {
            if quad.position()[cut.axis as usize].cast_signed() == cut.last {
                quad.mark_as_cut();
            }
        }
    }

    /// The column that holds this x and z, which must be within the tile.
    pub fn column(&self, place: [i64; 2]) -> [u32; 2] {
        [0, 1].map(|axis| ((place[axis] - self.key.origin()[axis]) >> self.key.level) as u32)
    }

    /// Roughly the y at which the blocks of a column meet the sky.
    pub fn skyline_y(&self, column: [u32; 2]) -> f64 {
        let layer = match &self.sheet {
            Some(heightfield) => heightfield.extent(column).map_or(0.0, |extent| extent.end),
            None => self.relief.height(column),
        };
        f64::from(self.min_y) + f64::from(layer)
    }

    /// Every quad, group after group.
    pub fn quads(&self) -> &[Quad] {
        &self.quads
    }

    /// The block that each [`Quad::palette_index`] stands for. It has at most 256 entries.
    ///
    /// In a world of at most 256 kinds of block, each index is the block's id. In a larger world that holds only for
    /// the built-in blocks, which include all of [`BlockId`]'s constants.
    pub fn palette(&self) -> &[BlockId] {
        self.palette.blocks()
    }

    /// The kinds of block in this mesh for which [`Self::palette`] has no room. It is empty unless this one tile shows
    /// more than 247 kinds besides the built-in ones, in a world of more than 256.
    ///
    /// These are the kinds that cover the least. They have the palette index of stone, so a renderer that draws by
    /// index should say so. [`Self::block`] still gives their true kind.
    pub fn palette_overflow(&self) -> &[BlockId] {
        match (self.palette.overflow(), &self.sheet) {
            ([], Some(heightfield)) => heightfield.palette.overflow(),
            (overflow, _) => overflow,
        }
    }

    /// What the quad at this index of [`Self::quads`] is made of.
    ///
    /// # Panics
    ///
    /// If there is no such quad.
    pub fn block(&self, index: usize) -> BlockId {
        match self.exact_blocks.get(index) {
            Some(&block) => block,
            None => self.palette()[usize::from(self.quads[index].palette_index())],
        }
    }

    /// Where a group lies in [`Self::quads`].
    pub fn range(&self, group: Group) -> Range<usize> {
        self.group_starts[group.index()]..self.group_starts[group.index() + 1]
    }

    /// The parts of [`Self::range`] that belong to some of its chunks. A skirt, or the water over a height field,
    /// is whole.
    pub fn ranges(&self, group: Group, chunks: ChunkSet) -> impl Iterator<Item = Range<usize>> {
        let whole = self.range(group);
        let index = group.index();
        let is_whole = index >= Group::WHOLE_CHUNKS || (group == Group::Water && self.sheet.is_some());
        let parts = self.chunks.as_deref().filter(|_| !is_whole);
        let first = whole.start;
        let end = move |parts: &[ChunkPart]| first + parts.last().map_or(0, |part| part.ends[index] as usize);
        let wanted = parts.into_iter().flat_map(move |parts| {
            set_bits(chunks.into()).map(move |chunk| end(&parts[..chunk])..end(&parts[..=chunk]))
        });
        wanted.chain((parts.is_none() && chunks != 0).then_some(whole))
    }

    /// The corners of the box that holds its true faces, in blocks.
    pub fn bounds(&self) -> [DVec3; 2] {
        self.bounds_of([0; 2], self.key.width(), &self.layers)
    }

    /// The corners of the box that holds the true faces of one chunk, in blocks.
    pub fn chunk_bounds(&self, chunk: usize) -> [DVec3; 2] {
        let width = self.key.width() / CHUNKS_ACROSS as i64;
        let layers = self.chunks.as_ref().map_or(&self.layers, |parts| &parts[chunk].layers);
        self.bounds_of(
            [chunk / CHUNKS_ACROSS, chunk % CHUNKS_ACROSS].map(|chunks| chunks as i64 * width),
            width,
            layers,
        )
    }

    fn bounds_of(&self, offset: [i64; 2], width: i64, layers: &Range<u32>) -> [DVec3; 2] {
        let [x, z] = [0, 1].map(|axis| (self.key.origin()[axis] + offset[axis]) as f64);
        let y = |layer: u32| f64::from(self.min_y) + f64::from(layer);
        [DVec3::new(x, y(layers.start), z), DVec3::new(x + width as f64, y(layers.end), z + width as f64)]
    }

    /// Whether a chunk is solid from the world's floor up to its [`Self::chunk_bounds`].
    pub fn is_grounded(&self, chunk: usize) -> bool {
        self.chunks.as_ref().is_some_and(|parts| parts[chunk].is_grounded)
    }

    /// The quads of the true faces: all but the skirts.
    pub fn visible(&self) -> &[Quad] {
        &self.quads[..self.range(Group::Water).end]
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of_val(self.quads())
            + size_of_val(self.palette())
            + size_of_val(&self.exact_blocks[..])
            + self.relief.texels().len()
            + self.sheet.as_ref().map_or(0, HeightfieldMesh::bytes)
    }
}

/// The shortest range that holds both. An empty one adds nothing.
fn union(a: Range<u32>, b: Range<u32>) -> Range<u32> {
    match (a.is_empty(), b.is_empty()) {
        (true, _) => b,
        (_, true) => a,
        _ => a.start.min(b.start)..a.end.max(b.end),
    }
}
