//! Tests of the built-in lists, the searches and the zoom, against values that are known from the game.

use md5::{Digest, Md5};

use super::climate::{ClimateBox, Entry};
use super::*;
use crate::datapack::Format;
use crate::noise::Seed;

/// The overworld's list, with a biome of its own for each entry, and the names of those.
fn overworld(major: u32) -> (ParameterList, Vec<&'static str>) {
    let format = Format { major, minor: 0 };
    let (boxes, names): (Vec<_>, Vec<_>) = built_in::overworld(format).into_iter().unzip();
    let entries = (0..).zip(boxes).map(|(index, bounds)| Entry { bounds, biome: BiomeId(index) });
    (ParameterList::new(entries.collect(), format.biome_tree_branching()), names)
}

#[test]
fn the_overworld_has_the_games_entries_in_the_games_order() {
    for (major, expected) in [
        (107, "4668264abafab579dd4748e121d30b48"),
        (71, "b68f2b0419393d789d74a437febb1618"),
        (61, "8a9792270e7a16b6edee6ca2d47be659"),
        (15, "d78036d815828f59518c9861d853b15e"),
        (12, "53ad0f292e7c75b82cc87d1490aeb620"),
        (10, "926a1b81ad55cf6911d48eb56cc00f6c"),
    ] {
        let (list, names) = overworld(major);
        let mut hasher = Md5::new();
        for Entry { bounds, biome } in &list.tree.entries {
            let ranges = Vec::from_iter(bounds.min.iter().zip(bounds.max).map(|(min, max)| format!("{min} {max}")));
            hasher.update(format!("minecraft:{} {}\n", names[biome.index()], ranges.join(" ")));
        }
        assert_eq!(format!("{:032x}", u128::from_be_bytes(hasher.finalize().into())), expected, "format {major}");
    }
}

#[test]
fn a_column_finds_what_trying_every_entry_does() {
    let mut random = fastrand::Rng::with_seed(3);
    for (count, depths) in [(1, 1), (5, 2), (60, 3), (300, 4), (300, 30)] {
        // Few distinct numbers, so that boxes share faces and points lie on them.
        let entry = |_| {
            let mut ranges = [(); 7].map(|()| [random.i32(-3..1) * 2, random.i32(0..3) * 2]);
            ranges[DEPTH] = [random.i32(0..depths) * 2; 2];
            Entry { bounds: ClimateBox::of_ranges(ranges), biome: BiomeId(random.u16(0..4)) }
        };
        let entries: Vec<_> = (0..count).map(entry).collect();
        let list = ParameterList::new(entries.clone(), 6);
        let mut column = Column::default();
        for _ in 0..2000 {
            let mut climate = [(); 7].map(|()| random.i32(-7..7));
            climate[6] = 0;
            let least = entries.iter().map(|entry| entry.bounds.distance_squared(&climate)).min();
            let is_nearest = |entry: &&Entry| Some(entry.bounds.distance_squared(&climate)) == least;
            let biomes = Vec::from_iter(list.tree.entries.iter().filter(is_nearest).map(|entry| entry.biome));
            list.start_column(climate, &mut column);
            let expected = biomes.iter().all(|&biome| biome == biomes[0]).then_some(biomes[0]);
            assert_eq!(list.at_depth(&mut column, climate[DEPTH]), expected);
            assert_eq!(list.nearest(&climate).biome, biomes[0]);
        }
    }
}

#[test]
fn zoom_and_temperature_have_the_games_values() {
    let zoom = Zoom::new(Seed(0));
    assert_eq!(
        [0, 1, 2].map(|axis| Zoom::jitter(zoom.jitter_bits([1, 2, 3]), axis)),
        [-0.15556640625, -0.03515625, -0.28388671875]
    );
    assert_eq!(zoom.cell_of([113, 40, 67]), [27, 9, 16]);

    let taiga = GameBiome { temperature: 0.25, ..GameBiome::missing(String::new()) };
    assert_eq!(taiga.temperature_at([113, 160, 67], 63), 0.14825465);
    let frozen = GameBiome { temperature: 0.0, is_frozen: true, ..taiga };
    assert_eq!(
        (0..64 * 64).filter(|index| frozen.temperature_at([index / 64, 63, index % 64], 63) == 0.2).count(),
        2470
    );
}
