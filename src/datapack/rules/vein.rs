//! The game's large veins: its fixed ones of copper and iron, and from 26.3 those of a material rule.

use std::ops::RangeInclusive;

use crate::density::NodeId;
use crate::noise::RandomFactory;

/// A vein that the game has built in, up to 26.2.
pub struct FixedVein {
    /// The filler, the ore and the raw block.
    pub blocks: [&'static str; 3],
    heights: RangeInclusive<i32>,
    /// A formula for whether `vein_toggle` chooses this vein.
    side: &'static str,
}

pub const FIXED_VEINS: [FixedVein; 2] = [
    FixedVein {
        blocks: ["minecraft:granite", "minecraft:copper_ore", "minecraft:raw_copper_block"],
        heights: 0..=50,
        side: "vein_toggle",
    },
    FixedVein {
        blocks: ["minecraft:tuff", "minecraft:deepslate_iron_ore", "minecraft:raw_iron_block"],
        heights: -60..=-8,
        side: "-vein_toggle",
    },
];

/// Positive wherever a fixed vein may be. It is a little wide, so that a toggle of exactly the threshold is inside.
pub const FIXED_OUTLINE: &str = "min(abs(vein_toggle) - 0.399999, -vein_ridged)";

impl FixedVein {
    pub const RAW_CHANCE: f64 = 0.02;

    /// Formulas for the `density`, `richness` and `filler_gap` of an `ore_vein` that gives the same blocks. `ridged` is a
    /// formula for `vein_ridged`.
    pub fn formulas(&self, ridged: &str) -> [String; 3] {
        let (lowest, highest, side) = (self.heights.start(), self.heights.end(), self.side);
        let [threshold, richest_at, chance, poorest, richest, gap] = [0.4, 0.6, 0.7, 0.1, 0.3, -0.3f32].map(f64::from);
        let taper = format!("clamp(min({highest} - y, y - {lowest}), 0, 20) * 0.01 - 0.2");
        let on_ridge = format!("interval_select({ridged}, [0], [{chance}, -1])");
        let where_strong = format!("interval_select({side} + ({taper}), [{threshold}], [-1, {on_ridge}])");
        [
            format!("range_choice(y, {lowest}, {highest} + 1, {where_strong}, -1)"),
            format!(
                "remap(clamp(abs(vein_toggle), {threshold}, {richest_at}), {threshold}, {richest_at}, {poorest}, {richest})"
            ),
            format!("{gap} - vein_gap"),
        ]
    }
}

/// The functions and random numbers behind a world's veins.
#[derive(Clone, Debug)]
pub struct Veins {
    pub random: RandomFactory,
    /// Positive wherever a vein may be.
    pub outline: NodeId,
    /// In the order in which they are tried.
    pub veins: Vec<Vein>,
}

#[derive(Clone, Debug)]
pub struct Vein {
    /// The share of the blocks that it takes, the share of those that may be ore, and what forbids ore where it is
    /// not negative.
    pub functions: [NodeId; 3],
    pub raw_chance: f32,
}

impl Veins {
    /// The functions of each vein in turn.
    pub fn functions(&self) -> impl Iterator<Item = NodeId> {
        self.veins.iter().flat_map(|vein| vein.functions)
    }

    /// For a solid block within the outline that is part of a vein: the index of its block, where each vein has a
    /// filler, an ore and a raw block in turn. `value` gives one of [`Self::functions`] there, by index.
    #[inline]
    pub fn block(&self, position: [i32; 3], value: impl Fn(usize) -> f64) -> Option<usize> {
        self.veins.iter().zip((0..).step_by(3)).find_map(|(vein, first)| {
            let density = value(first);
            if density <= 0.0 {
                return None;
            }
            let mut random = self.random.at(position);
            if f64::from(random.float()) > density {
                return None;
            }
            let is_ore = f64::from(random.float()) < value(first + 1) && value(first + 2) < 0.0;
            if !is_ore {
                return Some(first);
            }
            Some(if random.float() < vein.raw_chance { first + 2 } else { first + 1 })
        })
    }
}
