//! Resolves the names of biomes, where other tables refer to them.

use crate::recipe::model::{Biome, BiomeSet};
use crate::recipe::toml::field::Field;
use crate::suggest;

/// The biomes that `table` lists under `biomes`, or all if it has no such list.
pub(super) fn read_biome_set(table: &Field, biomes: &[Biome]) -> BiomeSet {
    let Some(items) = table.get("biomes").and_then(|field| field.items()) else { return BiomeSet::ALL };
    let names: Vec<_> = biomes.iter().map(|biome| biome.name.as_str()).collect();
    let mut bits = 0;
    for item in items {
        if let Some(index) = read_biome_index(&item, &names) {
            bits |= 1 << index;
        }
    }
    BiomeSet(bits)
}

/// The position in `names` of the name in `field`.
pub(super) fn read_biome_index(field: &Field, names: &[&str]) -> Option<usize> {
    let name = field.text()?;
    let found = names.iter().position(|&known| known == name);
    found.or_else(|| field.fail(suggest::unknown("biome", name, names.iter().copied())))
}
