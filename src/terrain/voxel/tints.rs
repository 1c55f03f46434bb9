//! The biomes' tints across a tile, blended over cells of 4×4 columns.
//!
//! It holds indices of styles, not colours, so a tile outlasts a change of colour.

use std::array::from_fn;

use super::coords::TILE_WIDTH;
use crate::recipe::TintBlend;

/// The width of a cell, in columns.
pub(crate) const CELL_COLUMNS: usize = 4;
/// Cells along the side of a tile.
pub(crate) const CELLS: usize = TILE_WIDTH / CELL_COLUMNS;
/// A corner's share has four bits.
const WHOLE_SHARE: u32 = 15;

/// By x, and then z. `shaders/terrain.wgsl` unpacks the same layout.
///
/// | Bits, from the lowest | Hold |
/// |---|---|
/// | 8, 8 | The cell's two commonest styles |
/// | 4 × 4 | The share of the second at each corner, with z changing fastest |
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TintMap(pub [u32; CELLS * CELLS]);

impl TintMap {
    /// `styles` has one for each cell and for a rim of one cell, by x and then z. Style 0 counts for nothing.
    ///
    /// A corner has the mean of the four cells around it, so two tiles that agree on their rims meet without a seam.
    pub fn blend(styles: &[[u8; CELLS + 2]; CELLS + 2]) -> Self {
        Self(from_fn(|cell| {
            let around: [[u8; 3]; 3] = from_fn(|x| from_fn(|z| styles[cell / CELLS + x][cell % CELLS + z]));
            let all = around.as_flattened();
            if all.iter().all(|&style| style == all[0]) {
                return u32::from(all[0]) * 0x101;
            }
            let count = |styles: &[u8], wanted: u8| styles.iter().filter(|&&style| style == wanted).count() as u32;
            let commonest = |besides: u8| {
                let others = all.iter().copied().filter(|&style| style != 0 && style != besides);
                others.max_by_key(|&style| (style == around[1][1], count(all, style))).unwrap_or(besides)
            };
            let first = commonest(0);
            let second = commonest(first);
            let share = |corner: usize| {
                let four: [u8; 4] = from_fn(|index| around[corner / 2 + index / 2][corner % 2 + index % 2]);
                WHOLE_SHARE * count(&four, second) / (count(&four, first) + count(&four, second)).max(1)
            };
            (0..4).fold(u32::from(first) | u32::from(second) << 8, |bits, corner| {
                bits | share(corner) << (16 + 4 * corner)
            })
        }))
    }

    /// The blend at an x and z in columns from the tile's corner. Without a map, nothing is tinted.
    pub fn at(map: Option<&Self>, place: [f32; 2]) -> TintBlend {
        let Some(Self(cells)) = map else { return TintBlend::default() };
        let in_cells = place.map(|columns| (columns / CELL_COLUMNS as f32).clamp(0.0, CELLS as f32 - 1e-3));
        let bits = cells[in_cells[0] as usize * CELLS + in_cells[1] as usize];
        let [x, z] = in_cells.map(f32::fract);
        let corner = |index: u32| (bits >> (16 + 4 * index) & WHOLE_SHARE) as f32 / WHOLE_SHARE as f32;
        let edge = |first: u32| corner(first) * (1.0 - z) + corner(first + 1) * z;
        TintBlend { styles: [bits as u8, (bits >> 8) as u8], share: edge(0) * (1.0 - x) + edge(2) * x }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn share_of(map: &TintMap, style: u8, place: [f32; 2]) -> f32 {
        let TintBlend { styles, share } = TintMap::at(Some(map), place);
        f32::from(styles[0] == style) * (1.0 - share) + f32::from(styles[1] == style) * share
    }

    #[test]
    fn a_border_becomes_an_even_ramp_two_cells_wide() {
        let map = TintMap::blend(&from_fn(|x| [if x <= 8 { 3 } else { 7 }; _]));
        for x in 0..64 {
            let expected = ((x as f32 - 28.0) / 8.0).clamp(0.0, 1.0);
            assert!((share_of(&map, 7, [x as f32, 21.5]) - expected).abs() < 0.07, "{x}");
        }
    }

    #[test]
    fn cells_with_no_style_take_that_of_their_neighbours() {
        let map = TintMap::blend(&from_fn(|_| from_fn(|z| if z <= 8 { 5 } else { 0 })));
        assert_eq!(share_of(&map, 5, [9.0, 35.0]), 1.0);
        assert_eq!(TintMap::at(Some(&map), [9.0, 37.0]), TintBlend::default());
    }
}
