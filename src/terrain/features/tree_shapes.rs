//! Voxel templates of the trees: a few sizes of each kind, built once from implicit shapes.

use std::sync::LazyLock;

use glam::DVec3;

use super::canopy::FIRST_CANOPY_LEVEL;
use crate::models::{Stamp, Voxel};
use crate::noise::{CellRng, Seed};
use crate::recipe::Tree;

/// No part of a tree is farther than this from its trunk, along x or z.
pub(crate) const REACH: i64 = 3;
const VARIANTS: usize = 8;
/// The colours of a tree's stamps.
pub(super) const LEAVES: u8 = 0;
pub(super) const LOG: u8 = 1;

/// One tree. Heights count from the block that it stands on.
pub(crate) struct Template {
    /// For each level that shows single trees.
    pub stamps: [Stamp; FIRST_CANOPY_LEVEL as usize],
    /// The height of its highest block.
    pub top: i32,
    /// How many columns it covers.
    pub crown_area: f64,
}

/// One of the templates of a kind. `which` runs from 0 to 1.
#[inline]
pub(crate) fn template(tree: Tree, which: f64) -> &'static Template {
    static TEMPLATES: LazyLock<[[Template; VARIANTS]; Tree::ALL.len()]> =
        LazyLock::new(|| Tree::ALL.map(|tree| std::array::from_fn(|variant| grow(tree, variant))));
    &TEMPLATES[tree as usize][(which * VARIANTS as f64) as usize]
}

fn grow(tree: Tree, variant: usize) -> Template {
    let mut rng = CellRng::at(Seed(tree as i64), [variant as i64, 0]);
    let size = variant as f64 / (VARIANTS - 1) as f64;
    let (shortest, tallest) = match tree {
        Tree::Oak | Tree::Maple => (4.0, 8.0),
        Tree::Birch => (6.0, 9.0),
        Tree::Spruce => (6.0, 12.0),
        Tree::Jungle => (7.0, 18.0),
        Tree::Acacia | Tree::Cherry => (4.0, 7.0),
        Tree::Cactus => (2.0, 6.0),
    };
    let trunk = (shortest + (tallest - shortest) * size).round();
    let lean = DVec3::new(rng.between(-0.45, 0.45), 0.0, rng.between(-0.45, 0.45));
    let is_leaf = |at: DVec3| {
        let round = |centre: f64, across: f64, up: f64| {
            ((at - lean.with_y(centre)) / DVec3::new(across, up, across)).length_squared() < 1.0
        };
        match tree {
            Tree::Oak | Tree::Maple => at.y > trunk - 2.5 && round(trunk, 2.6 + size, 2.3 + size),
            Tree::Birch => round(trunk - 0.7, 2.2 + 0.4 * size, 3.3 + size),
            Tree::Cherry => at.y > trunk - 1.5 && round(trunk, 3.1 + 0.7 * size, 2.6),
            Tree::Acacia => at.y >= trunk && round(trunk, 3.0 + 0.9 * size, 1.3),
            Tree::Jungle => (at.y > trunk - 1.5 && round(trunk, 3.2 + 0.7 * size, 2.2)) || round(0.5, 2.2, 2.2),
            Tree::Spruce => {
                // Every other layer is narrower, which gives the crown its tiers.
                let below_tip = trunk + 3.0 - at.y;
                let radius = 1.0 + (1.7 + size) * below_tip / trunk - if below_tip % 2.0 == 1.0 { 0.8 } else { 0.0 };
                let radius = if below_tip < 2.0 { 0.5 } else { radius.max(1.1) };
                (0.0..=trunk).contains(&below_tip) && at.with_y(0.0).length() < radius
            }
            Tree::Cactus => {
                let (out, across) = if variant.is_multiple_of(2) { (at.x, at.z) } else { (at.z, at.x) };
                let elbow = if out > 0.0 { 2.0 } else { 3.0 };
                let arm = if out.abs() == 2.0 { elbow..=elbow + 1.0 } else { elbow..=elbow };
                trunk > elbow + 1.0 && across == 0.0 && out.abs() <= 2.0 && arm.contains(&at.y)
            }
        }
    };
    let reach = REACH as i16;
    let mut voxels = Vec::new();
    let mut crown_area = 0.0;
    for (x, z) in (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |z| (x, z))) {
        let before = voxels.len();
        let leaves = (1..32u8).filter(|&y| is_leaf(DVec3::new(x.into(), y.into(), z.into())));
        voxels.extend(leaves.map(|y| Voxel { x, z, y, colour: LEAVES }));
        crown_area += f64::from(voxels.len() > before);
    }
    voxels.extend((1..=trunk as u8).map(|y| Voxel { x: 0, z: 0, y, colour: LOG }));
    Template::new(&voxels, crown_area, 0)
}

impl Template {
    /// Its voxels at height 0 are extended down to the ground, by up to `deepest_footing` layers.
    pub(super) fn new(voxels: &[Voxel], crown_area: f64, deepest_footing: i32) -> Self {
        let top = voxels.iter().map(|voxel| voxel.y).fold(0, u8::max).into();
        Self { stamps: std::array::from_fn(|level| stamp(voxels, level, deepest_footing)), top, crown_area }
    }
}

/// Wide columns take every other row of the tree.
fn stamp(voxels: &[Voxel], level: usize, deepest_footing: i32) -> Stamp {
    let stride = 1 << level;
    let kept = voxels.iter().filter(|voxel| voxel.x % stride == 0 && voxel.z % stride == 0);
    Stamp::new(
        &Vec::from_iter(kept.map(|&voxel| Voxel { x: voxel.x / stride, z: voxel.z / stride, ..voxel })),
        deepest_footing,
    )
}
