//! The parameter lists of the overworld and of the Nether, which the game builds in its code.
//!
//! Each axis of the overworld is cut into *bands*. A `[first, last]` here is a run of bands, counted from 0.

use super::climate::ClimateBox;
use crate::datapack::version::Format;

const TEMPERATURE: [i32; 6] = [-10000, -4500, -1500, 2000, 5500, 10000];
const HUMIDITY: [i32; 6] = [-10000, -3500, -1000, 1000, 3000, 10000];
/// Mushroom islands, deep ocean, ocean, coast, and near, middle and far inland.
const CONTINENTALNESS: [i32; 8] = [-12000, -10500, -4550, -1900, -1100, 300, 3000, 10000];
const EROSION: [i32; 8] = [-10000, -7799, -3750, -2225, 500, 4500, 5500, 10000];
const WEIRDNESS: [i32; 14] =
    [-10000, -9333, -7666, -5666, -4000, -2666, -500, 500, 2666, 4000, 5666, 7666, 9333, 10000];
const ALL: [i32; 2] = [-10000, 10000];
const CAVE_DEPTH: [i32; 2] = [2000, 9000];

/// A box, and the name of its biome without the game's namespace.
pub(super) type NamedBox = (ClimateBox, &'static str);
type Bands = [usize; 2];

/// What a band of weirdness makes of the land.
#[derive(Clone, Copy, PartialEq)]
enum Relief {
    Peak,
    High,
    Mid,
    Low,
    Valley,
}

/// One band each of temperature and humidity, on one side of weirdness.
#[derive(Clone, Copy)]
struct Place {
    temperature: usize,
    humidity: usize,
    is_weird: bool,
    format: Format,
}

pub(super) fn nether() -> Vec<NamedBox> {
    let point = |(name, temperature, humidity, offset)| {
        (ClimateBox::of_ranges([temperature, humidity, 0, 0, 0, 0, offset].map(|at| [at; 2])), name)
    };
    [
        ("nether_wastes", 0, 0, 0),
        ("soul_sand_valley", 0, -5000, 0),
        ("crimson_forest", 4000, 0, 0),
        ("warped_forest", 0, 5000, 3750),
        ("basalt_deltas", -5000, 0, 1750),
    ]
    .map(point)
    .into()
}

pub(super) fn overworld(format: Format) -> Vec<NamedBox> {
    let mut boxes = caves(format);
    // Each biome of the surface is also found far beneath it.
    let mut add = |temperature, humidity, continents, erosion, weirdness, name| {
        let range = |edges: &[i32], [first, last]: Bands| [edges[first], edges[last + 1]];
        let [temperature, humidity] = [range(&TEMPERATURE, temperature), range(&HUMIDITY, humidity)];
        let [continents, erosion] = [range(&CONTINENTALNESS, continents), range(&EROSION, erosion)];
        for depth in [0, 10000] {
            let ranges = [temperature, humidity, continents, erosion, [depth; 2], range(&WEIRDNESS, weirdness), [0; 2]];
            boxes.push((ClimateBox::of_ranges(ranges), name));
        }
    };
    let deep_oceans = ["deep_frozen_ocean", "deep_cold_ocean", "deep_ocean", "deep_lukewarm_ocean", "warm_ocean"];
    let oceans = ["frozen_ocean", "cold_ocean", "ocean", "lukewarm_ocean", "warm_ocean"];
    add([0, 4], [0, 4], [0, 0], [0, 6], [0, 12], "mushroom_fields");
    for temperature in 0..5 {
        add([temperature; 2], [0, 4], [1, 1], [0, 6], [0, 12], deep_oceans[temperature]);
        add([temperature; 2], [0, 4], [2, 2], [0, 6], [0, 12], oceans[temperature]);
    }

    use Relief::{High, Low, Mid, Peak, Valley};
    for (band, relief) in
        [Mid, High, Peak, High, Mid, Low, Valley, Low, Mid, High, Peak, High, Mid].into_iter().enumerate()
    {
        for (temperature, continents, erosion, name) in wetlands(relief) {
            add(temperature, [0, 4], continents, erosion, [band; 2], name);
        }
        for (temperature, humidity) in
            (0..5).flat_map(|temperature| (0..5).map(move |humidity| (temperature, humidity)))
        {
            for (continents, erosion, name) in
                (Place { temperature, humidity, is_weird: band >= 6, format }).land(relief)
            {
                add([temperature; 2], [humidity; 2], continents, erosion, [band; 2], name);
            }
        }
    }
    boxes
}

fn caves(format: Format) -> Vec<NamedBox> {
    let mut caves = vec![
        ([ALL, ALL, [8000, 10000], ALL, CAVE_DEPTH, ALL, [0; 2]], "dripstone_caves"),
        ([ALL, [7000, 10000], ALL, ALL, CAVE_DEPTH, ALL, [0; 2]], "lush_caves"),
        ([ALL, ALL, ALL, [-10000, -3750], [11000; 2], ALL, [0; 2]], "deep_dark"),
    ];
    if format >= Format::V26_2 {
        caves.push(([ALL, ALL, [-1900, 5500], [4500, 10000], CAVE_DEPTH, [-11000, -8500], [0; 2]], "sulfur_caves"));
    }
    caves.into_iter().map(|(ranges, name)| (ClimateBox::of_ranges(ranges), name)).collect()
}

/// The shores, swamps and rivers, which take any humidity: their temperature, continentalness and erosion.
fn wetlands(relief: Relief) -> Vec<(Bands, Bands, Bands, &'static str)> {
    let mut boxes = vec![([1, 2], [4, 6], [6, 6], "swamp"), ([3, 4], [4, 6], [6, 6], "mangrove_swamp")];
    match relief {
        Relief::Peak | Relief::High => boxes.clear(),
        Relief::Mid | Relief::Low => boxes.push(([0, 4], [3, 3], [0, 2], "stony_shore")),
        Relief::Valley => {
            boxes.push(([0, 0], [4, 6], [6, 6], "frozen_river"));
            for (continents, erosion) in [([3, 3], [0, 1]), ([4, 4], [0, 1]), ([3, 6], [2, 5]), ([3, 3], [6, 6])] {
                boxes.extend([([0, 0], continents, erosion, "frozen_river"), ([1, 4], continents, erosion, "river")]);
            }
        }
    }
    boxes
}

impl Place {
    /// The other biomes of the land: their continentalness and erosion.
    #[rustfmt::skip]
    fn land(self, relief: Relief) -> Vec<(Bands, Bands, &'static str)> {
        let Self { temperature, humidity, is_weird, .. } = self;
        let (middle, plateau, shattered) = (self.middle(), self.plateau(), self.shattered());
        let hot = if temperature == 4 { plateau } else { middle };
        let slope = if temperature >= 3 { plateau } else if humidity <= 1 { "snowy_slopes" } else { "grove" };
        let [cold, upland] = [hot, plateau].map(|otherwise| if temperature == 0 { slope } else { otherwise });
        let peak = match temperature { 0..=2 => self.either("jagged_peaks/frozen_peaks"), 3 => "stony_peaks", _ => plateau };
        let beach = match temperature { 0 => "snowy_beach", 4 => "desert", _ => "beach" };
        let coast = if is_weird { middle } else { beach };
        let windy = |otherwise| if is_weird && temperature >= 2 && humidity <= 3 { "windswept_savanna" } else { otherwise };

        let mut boxes = match relief {
            Relief::Peak => vec![
                ([3, 6], [0, 0], peak), ([3, 4], [1, 1], cold), ([5, 6], [1, 1], peak), ([3, 4], [5, 5], windy(shattered)),
            ],
            Relief::High => vec![
                ([3, 3], [0, 1], middle), ([4, 4], [0, 0], slope), ([5, 6], [0, 0], peak), ([4, 4], [1, 1], cold),
                ([5, 6], [1, 1], slope), ([3, 4], [5, 5], windy(middle)),
            ],
            Relief::Mid => vec![
                ([4, 6], [0, 0], slope), ([4, 5], [1, 1], cold), ([6, 6], [1, 1], upland), ([4, 4], [2, 2], middle),
                ([5, 5], [2, 2], hot), ([6, 6], [2, 2], plateau), ([3, 4], [3, 3], middle), ([5, 6], [3, 3], hot),
                ([5, 6], [5, 5], shattered), ([3, 3], [6, 6], coast), ([if is_weird { 3 } else { 4 }, 6], [4, 4], middle),
            ],
            Relief::Low => vec![
                ([4, 4], [0, 1], hot), ([5, 6], [0, 1], cold), ([4, 4], [2, 3], middle), ([5, 6], [2, 3], hot),
                ([3, 3], [3, 4], beach), ([4, 6], [4, 4], middle), ([5, 6], [5, 5], middle), ([3, 3], [6, 6], beach),
            ],
            Relief::Valley => vec![([5, 6], [0, 1], hot)],
        };
        match relief {
            Relief::Peak | Relief::High => boxes.extend([
                ([3, 4], [2, 3], middle), ([5, 6], [2, 2], plateau), ([5, 5], [3, 3], hot), ([6, 6], [3, 3], plateau),
                ([3, 6], [4, 4], middle), ([5, 6], [5, 5], shattered), ([3, 6], [6, 6], middle),
            ]),
            Relief::Mid | Relief::Low => {
                boxes.extend([([3, 3], [5, 5], windy(coast)), ([4, 4], [5, 5], windy(middle))]);
                boxes.extend((relief == Relief::Mid && !is_weird).then_some(([3, 3], [4, 4], beach)));
                boxes.extend((temperature == 0).then_some(([4, 6], [6, 6], middle)));
            }
            Relief::Valley => {}
        }
        boxes
    }

    /// The name before the `/` on the negative side of weirdness, and the one after it on the other.
    fn either(self, names: &'static str) -> &'static str {
        names.split_once('/').map_or(names, |(plain, weird)| if self.is_weird { weird } else { plain })
    }

    #[rustfmt::skip]
    fn middle(self) -> &'static str {
        let cool_and_dry = if self.format.is_from_26_3() { "plains/dappled_forest" } else { "plains" };
        let table = [
            ["snowy_plains/ice_spikes", "snowy_plains", "snowy_plains/snowy_taiga", "snowy_taiga", "taiga"],
            [cool_and_dry, "plains", "forest", "taiga", "old_growth_spruce_taiga/old_growth_pine_taiga"],
            ["flower_forest/sunflower_plains", "plains", "forest", "birch_forest/old_growth_birch_forest", "dark_forest"],
            ["savanna", "savanna", "forest/plains", "jungle/sparse_jungle", "jungle/bamboo_jungle"],
            ["desert"; 5],
        ];
        self.either(table[self.temperature][self.humidity])
    }

    #[rustfmt::skip]
    fn plateau(self) -> &'static str {
        // Cherry groves came with 1.20, and pale gardens with 1.21.4. They spread in 1.21.5.
        let cherry = if self.format.major >= 15 { "meadow/cherry_grove" } else { "meadow" };
        let pale = match self.format.major { ..61 => "dark_forest", 61 => "dark_forest/pale_garden", _ => "pale_garden" };
        let table = [
            ["snowy_plains/ice_spikes", "snowy_plains", "snowy_plains", "snowy_taiga", "snowy_taiga"],
            [cherry, "meadow", "forest/meadow", "taiga/meadow", "old_growth_spruce_taiga/old_growth_pine_taiga"],
            [cherry, cherry, "meadow/forest", "meadow/birch_forest", pale],
            ["savanna_plateau", "savanna_plateau", "forest", "forest", "jungle"],
            ["badlands/eroded_badlands", "badlands/eroded_badlands", "badlands", "wooded_badlands", "wooded_badlands"],
        ];
        self.either(table[self.temperature][self.humidity])
    }

    fn shattered(self) -> &'static str {
        match (self.temperature, self.humidity) {
            (3.., _) => self.middle(),
            (_, 3..) => "windswept_forest",
            (0..=1, 0..=1) => "windswept_gravelly_hills",
            _ => "windswept_hills",
        }
    }
}
