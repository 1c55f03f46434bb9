//! The game's large veins of copper and iron.

use std::ops::{Range, RangeInclusive};

use crate::density::{BinaryOp, Graph, NodeId, UnaryOp};
use crate::lanes::lerp;
use crate::noise::RandomFactory;

/// The filler, the ore and the raw block of a copper vein, then those of an iron vein.
pub const BLOCKS: [&str; 6] = [
    "minecraft:granite",
    "minecraft:copper_ore",
    "minecraft:raw_copper_block",
    "minecraft:tuff",
    "minecraft:deepslate_iron_ore",
    "minecraft:raw_iron_block",
];
/// Multiples of 16 between which all veins lie.
pub const HEIGHTS: Range<i32> = -64..64;

const COPPER: RangeInclusive<i32> = 0..=50;
const IRON: RangeInclusive<i32> = -60..=-8;
/// How far from 0 `vein_toggle` must be for a vein.
const THRESHOLD: f32 = 0.4;
/// How far from 0 `vein_toggle` is where a vein is richest.
const RICHEST_AT: f32 = 0.6;
/// The share of ore at the threshold.
const MIN_RICHNESS: f32 = 0.1;
const MAX_RICHNESS: f32 = 0.3;

/// The functions and random numbers behind a world's veins.
#[derive(Clone, Debug)]
pub struct Veins {
    pub random: RandomFactory,
    /// Positive wherever a vein may be.
    pub outline: NodeId,
    pub toggle: NodeId,
    pub gap: NodeId,
}

impl Veins {
    pub fn new(graph: &mut Graph, random: RandomFactory, [toggle, ridged, gap]: [NodeId; 3]) -> Self {
        // A little wide, so that a toggle of exactly the threshold is inside.
        let threshold = graph.constant(f64::from(THRESHOLD) - 1e-6);
        let zero = graph.constant(0.0);
        let strength = graph.unary(UnaryOp::Abs, toggle);
        let strong = graph.binary(BinaryOp::Sub, strength, threshold);
        let on_ridge = graph.binary(BinaryOp::Sub, zero, ridged);
        Self { random, outline: graph.binary(BinaryOp::Min, strong, on_ridge), toggle, gap }
    }

    /// The index in [`BLOCKS`] of a solid block within the outline, if it is part of a vein.
    pub fn block(&self, position: [i32; 3], toggle: f64, gap: f64) -> Option<usize> {
        let (heights, filler) = if toggle > 0.0 { (COPPER, 0) } else { (IRON, 3) };
        let inset = (heights.end() - position[1]).min(position[1] - heights.start());
        let strength = toggle.abs();
        let threshold = f64::from(THRESHOLD);
        let mut random = self.random.at(position);
        if inset < 0
            || strength + lerp((f64::from(inset) / 20.0).min(1.0), -0.2, 0.0) < threshold
            || random.float() > 0.7
        {
            return None;
        }
        let share = ((strength - threshold) / (f64::from(RICHEST_AT) - threshold)).clamp(0.0, 1.0);
        let richness = lerp(share, f64::from(MIN_RICHNESS), f64::from(MAX_RICHNESS));
        let is_ore = f64::from(random.float()) < richness && gap > f64::from(-0.3f32);
        if !is_ore {
            return Some(filler);
        }
        let is_raw_block = random.float() < 0.02;
        Some(if is_raw_block { filler + 2 } else { filler + 1 })
    }
}
