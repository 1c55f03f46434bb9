//! `[biomes]`: regions with their own soil, plants and values.

use super::biome_names::read_biome_index;
use super::features::trees::read_tree_mix;
use super::surface::{SOIL_KEYS, read_soil};
use crate::recipe::model::{BIOME_FUNCTION, Biome, BiomeSet, BlockId, MAX_BIOMES, Palette, SurfaceRule, parse_colour};
use crate::recipe::read::functions::builder::Functions;
use crate::recipe::toml::field::Field;

/// The tables of the biomes. Their formulas are defined first, and the rest is read once all functions are built.
pub(crate) struct BiomeTables<'a> {
    /// `[biomes]` itself.
    pub(super) parent: Option<Field<'a>>,
    pub(super) entries: Vec<Field<'a>>,
    /// The index of `fixed_biome`.
    pub fixed: Option<usize>,
}

impl<'a> BiomeTables<'a> {
    pub fn new(root: &Field<'a>) -> Self {
        let parent = root.get("biomes");
        let mut entries: Vec<_> = parent.iter().flat_map(Field::entries).collect();
        if let Some(extra) = entries.get(MAX_BIOMES) {
            extra.fail_name(format!("a world may have at most {MAX_BIOMES} biomes"));
        }
        entries.truncate(MAX_BIOMES);
        let keys = [&SOIL_KEYS[..], &["when", "blend", "values", "colour", "trees"]].concat();
        entries.retain(|table| table.allow_only(&keys));
        let names: Vec<_> = entries.iter().map(|table| table.name).collect();
        let fixed = root.get("fixed_biome").and_then(|field| read_biome_index(&field, &names));
        Self { parent, entries, fixed }
    }

    /// The entries of `[functions]`, without the recipe's own [`BIOME_FUNCTION`] if `fixed_biome` takes its place.
    pub fn without_overruled(&self, mut functions: Vec<Field<'a>>) -> Vec<Field<'a>> {
        if self.fixed.is_some() {
            functions.retain(|field| field.name != BIOME_FUNCTION);
        }
        functions
    }

    /// The biomes, and a surface rule for each that has a soil.
    pub fn read(&self, palette: &mut Palette, functions: &mut Functions) -> (Vec<Biome>, Vec<SurfaceRule>) {
        let mut biomes = Vec::new();
        let mut rules = Vec::new();
        for (index, table) in self.entries.iter().enumerate() {
            let has_soil = SOIL_KEYS.iter().any(|key| table.get(key).is_some());
            let soil = if has_soil { read_soil(table, palette, functions) } else { None };
            let own_colour = table.get("colour").and_then(|field| field.parsed(parse_colour));
            let top = soil.as_ref().map_or(BlockId::STONE, |soil| soil.top);
            biomes.push(Biome {
                name: table.name.into(),
                colour: own_colour.unwrap_or(palette[top].colour),
                trees: table.get("trees").map(|table| read_tree_mix(&table)),
            });
            if let Some(soil) = soil {
                rules.push(SurfaceRule { biomes: BiomeSet(1 << index), is_fertile: true, ..soil });
            }
        }
        (biomes, rules)
    }
}
