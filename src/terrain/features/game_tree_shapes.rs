//! Voxel templates of the game's trees. They have its blocks and heights, and roughly its shapes.

use super::tree_shapes::{LEAVES, LOG, REACH, Template};
use crate::datapack::features::{Crown, GameTree};
use crate::models::Voxel;

/// The colour of the part of a wide trunk that reaches down to a slope.
pub(super) const ROOT: u8 = 2;
/// How many sizes each kind has.
pub(super) const SIZES: usize = 6;
const WIDEST: f64 = REACH as f64 + 0.5;

/// The height of the trunk of one size.
pub(super) fn trunk_height(tree: &GameTree, size: usize) -> u8 {
    let (shortest, tallest) = tree.trunk_heights.clone().into_inner();
    shortest + ((usize::from(tallest - shortest) + 1) * (2 * size + 1) / (2 * SIZES)) as u8
}

/// How many columns a tree of middling size covers.
pub(super) fn crown_area(tree: &GameTree) -> f64 {
    let trunk = trunk_height(tree, SIZES / 2);
    let radius = (0..=trunk + 2).map(|y| crown_radius(tree, trunk, y)).fold(0.5, f64::max);
    std::f64::consts::PI * (radius + if tree.is_wide { 0.5 } else { 0.0 }).powi(2)
}

/// The leaves at height `y` are those nearer to the trunk than this.
fn crown_radius(tree: &GameTree, trunk: u8, y: u8) -> f64 {
    // The layer just above the trunk has a depth of 0.
    let depth = f64::from(trunk) + 1.0 - f64::from(y);
    let trunk = f64::from(trunk);
    let tier = if depth % 2.0 == 0.0 { -0.9 } else { 0.0 };
    let within = |depths: std::ops::Range<f64>, radius: f64| if depths.contains(&depth) { radius } else { 0.0 };
    let radius = match tree.crown {
        Crown::Blob { radius, layers } => {
            within(0.0..layers.into(), f64::from(radius) + [-0.8, -0.5, 0.5][(depth.max(0.0) as usize).min(2)])
        }
        Crown::Spruce => within(-1.0..trunk - 1.0, 1.45 + 0.36 * depth + tier),
        Crown::Pine { height } if tree.is_wide => {
            within(0.0..f64::from(height) + 1.0, 1.2 + 2.8 * depth / f64::from(height.max(1)) + tier)
        }
        Crown::Pine { height } => within(-1.0..f64::from(height.max(1)), (1.3 + 0.6 * depth).min(2.3)),
        Crown::Plate => within(0.0..2.0, 2.2 + 1.3 * depth),
        Crown::Umbrella => within(0.0..4.0, [2.3, 3.2, 3.5, 2.3][(depth.max(0.0) as usize).min(3)]),
        Crown::Rounded => {
            let half_height = (1.8 + 0.16 * trunk).min(4.5);
            let from_middle = (depth + 1.5 - half_height) / half_height;
            (2.6 + 0.15 * trunk).min(WIDEST) * (1.0 - from_middle * from_middle).max(0.0).sqrt()
        }
        Crown::Bush => within(-1.0..2.0, 1.5 + depth),
        Crown::Bell => within(0.0..(2.0 + trunk / 3.0).floor() + 1.0, if depth == 0.0 { 1.5 } else { 2.5 }),
        Crown::Disc => within(0.0..1.0, WIDEST),
    };
    radius.min(WIDEST)
}

/// A wide trunk takes the columns 0 and 1 along x and z.
pub(super) fn grow(tree: &GameTree, size: usize) -> Template {
    let trunk = trunk_height(tree, size);
    let last = i16::from(tree.is_wide);
    let reach = REACH as i16;
    let mut voxels = Vec::new();
    for (x, z) in (-reach..=last + reach).flat_map(|x| (-reach..=last + reach).map(move |z| (x, z))) {
        let [across, along] = [x, z].map(|index| f64::from(index - index.clamp(0, last)));
        let distance = (across * across + along * along).sqrt();
        if distance == 0.0 {
            voxels.extend((1..=trunk).map(|y| Voxel { x, z, y, colour: LOG }));
            voxels.extend(tree.is_wide.then_some(Voxel { x, z, y: 0, colour: ROOT }));
        }
        let leaves = (1..=trunk + 2).filter(|&y| distance < crown_radius(tree, trunk, y));
        voxels.extend(leaves.map(|y| Voxel { x, z, y, colour: LEAVES }));
    }
    Template::new(&voxels, crown_area(tree), if tree.is_wide { REACH as i32 } else { 0 })
}
