//! Height-field extraction from a tile: what the smooth view and the smooth export are made from.
//!
//! There is a *node* in the middle of each column, and a ring of nodes on the tile's border, halfway
//! to the apron. Two tiles of one level see the same columns there, so they agree on heights and normals.
//!
//! A block is decided at its lowest corner, so the ground lies up to a block under the tops of the blocks.
//! A fluid is therefore drawn at the y of its highest blocks, not over them, which keeps every shore where it is.
//!
//! Ground that floats has a second height field for its underside. The two meet in a *fringe* of nodes
//! just over the void, which makes an island a closed shape.

use glam::Vec3;

use super::water;
use crate::mesh::quad::Quad;
use crate::recipe::BlockId;
use crate::terrain::{Mask, Plane, SPAN, TILE_WIDTH, Tile};

/// Nodes along the side of a tile. Node n + 1 is in column n.
pub const NODES: usize = SPAN;

/// A point of the smooth ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HeightfieldNode {
    /// In layers: where the density last falls through zero, or the surface of the lava above that.
    pub height: f32,
    /// The lowest solid layer, which is 0 unless the ground floats.
    pub underside: u32,
    /// A unit vector.
    pub normal: Vec3,
    /// Above 0 on a crest and below 0 in a hollow.
    pub crest: f32,
    /// The topmost block.
    pub block: BlockId,
    /// Whether it is over the void. A square is part of the ground if one of its corners is not.
    pub is_fringe: bool,
}

/// The vertical extent of the ground in a column, in layers.
#[derive(Clone, Copy)]
struct Extent {
    underside: f32,
    top: f32,
}

/// The ground of one tile, seen from above.
pub struct Heightfield<'a> {
    tile: &'a Tile,
    /// For each column with the apron; `None` over the void.
    extents: Vec<Option<Extent>>,
}

impl<'a> Heightfield<'a> {
    /// The tile should be of [`Stage::Soil`](crate::terrain::Stage::Soil): features do not change its heights.
    pub fn new(tile: &'a Tile) -> Self {
        let extent = |column: usize| {
            let mut words = (0..).zip(tile.solid.planes()).map(|(index, plane)| (index, plane[column]));
            let lowest = words.find(|(_, word)| *word != 0).map(|(index, word)| 32 * index + word.trailing_zeros());
            let lava = fluid_level(tile, &tile.lava, column).map(|level| level as f32);
            // Lava with no ground under it reaches the world's floor.
            let underside = lowest.or(lava.map(|_| 0))? as f32;
            let top = lava.unwrap_or(tile.tops[column]);
            (underside <= top).then_some(Extent { underside, top })
        };
        Self { tile, extents: (0..SPAN * SPAN).map(extent).collect() }
    }

    /// The node with these indices along x and z, or `None` out in the void.
    pub fn node(&self, indices: [usize; 2]) -> Option<HeightfieldNode> {
        self.land(indices).or_else(|| self.fringe(indices))
    }

    fn land(&self, indices: [usize; 2]) -> Option<HeightfieldNode> {
        // The two columns that a node lies between, and the two across which its slope is taken.
        let [(xs, across_x), (zs, across_z)] = indices.map(|index| match index {
            0 => ([0, 1], [0, 1]),
            _ if index == NODES - 1 => ([index - 1, index], [index - 1, index]),
            _ => ([index; 2], [index - 1, index + 1]),
        });
        let extent = self.mean(xs, zs)?;
        let stride = self.tile.key.stride() as f32;
        let [west, east] = across_x.map(|x| self.mean([x; 2], zs).unwrap_or(extent).top);
        let [north, south] = across_z.map(|z| self.mean(xs, [z; 2]).unwrap_or(extent).top);
        let [run_x, run_z] = [across_x, across_z].map(|[from, to]| (to - from) as f32 * stride);
        let normal = Vec3::new((west - east) / run_x, 1.0, (north - south) / run_z).normalize();
        let crest = (4.0 * extent.top - west - east - north - south) * normal.y / (2.0 * stride);
        let [x, z] = indices.map(|index| index.clamp(1, TILE_WIDTH));
        let block = top_block(self.tile, x * SPAN + z);
        Some(HeightfieldNode {
            height: extent.top,
            underside: extent.underside as u32,
            normal,
            crest,
            block,
            is_fringe: false,
        })
    }

    /// The mean extent of those columns that have ground.
    fn mean(&self, xs: [usize; 2], zs: [usize; 2]) -> Option<Extent> {
        if xs[0] == xs[1] && zs[0] == zs[1] {
            return self.extents[xs[0] * SPAN + zs[0]];
        }
        let extents = xs.into_iter().flat_map(|x| zs.map(|z| self.extents[x * SPAN + z])).flatten();
        let mut sum = Extent { underside: 0.0, top: 0.0 };
        let mut count = 0.0;
        for extent in extents {
            sum.underside += extent.underside;
            sum.top += extent.top;
            count += 1.0;
        }
        (count > 0.0).then(|| Extent { underside: sum.underside / count, top: sum.top / count })
    }

    /// A node over the void, at half the height of the land beside it. A node on the tile's border uses only its
    /// neighbours along the border, so that the next tile gets the same result.
    fn fringe(&self, indices: [usize; 2]) -> Option<HeightfieldNode> {
        let [xs, zs] = indices.map(|at| if (1..=TILE_WIDTH).contains(&at) { at - 1..at + 2 } else { at..at + 1 });
        let mut beside = None;
        let mut middles = 0.0;
        let mut count = 0.0;
        let mut outwards = Vec3::Y;
        for [x, z] in xs.flat_map(|x| zs.clone().map(move |z| [x, z])) {
            let Some(land) = self.land([x, z]) else { continue };
            beside = Some(land);
            middles += (land.height + land.underside as f32) / 2.0;
            count += 1.0;
            outwards += Vec3::new(indices[0] as f32 - x as f32, 0.0, indices[1] as f32 - z as f32);
        }
        let block = beside?.block;
        let underside = (middles / count) as u32;
        let normal = outwards.normalize();
        Some(HeightfieldNode { height: underside as f32, underside, normal, crest: 0.0, block, is_fringe: true })
    }

    /// The surface of the open water.
    pub fn water(&self) -> Vec<Quad> {
        water::quads(&self.water_levels(), &self.tile.tops)
    }

    /// For each column, the height of its open water, or 0.
    pub(super) fn water_levels(&self) -> Plane<i32> {
        std::array::from_fn(|column| fluid_level(self.tile, &self.tile.water, column).map_or(0, u32::cast_signed))
    }
}

/// The top block of a column's bare ground, or the lava over that.
pub(crate) fn top_block(tile: &Tile, column: usize) -> BlockId {
    if let Some(level) = fluid_level(tile, &tile.lava, column) {
        return tile.opaque_fluid(column, level as usize);
    }
    // Rounding can put a top just past the layer that it belongs to.
    let layer = (tile.tops[column].ceil() as usize).saturating_sub(1);
    tile.material(column, layer.saturating_sub(usize::from(!tile.solid.contains(column, layer))))
}

/// The layer of a column's highest block of `fluid`, unless the ground covers that.
pub(crate) fn fluid_level(tile: &Tile, fluid: &Mask, column: usize) -> Option<u32> {
    let mut planes = fluid.planes().iter().enumerate().rev();
    let level = planes.find_map(|(index, plane)| Some(32 * index as u32 + plane[column].checked_ilog2()?))?;
    (level as f32 >= tile.tops[column]).then_some(level)
}
