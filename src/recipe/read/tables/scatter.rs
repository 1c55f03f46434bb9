//! `[scatter]`: voxel models that are scattered by rule, or placed.

use super::biome_names::read_biome_set;
use super::features::amounts::read_limited;
use super::surface::{read_ground_limits, read_limit};
use crate::models::decode_vox;
use crate::noise::Seed;
use crate::recipe::model::{Biome, Palette, Scatter, ScatterModel, hex_colour};
use crate::recipe::read::functions::builder::Functions;
use crate::recipe::read::linked_files::LinkedFiles;
use crate::recipe::toml::field::Field;

/// The keys that say where objects are scattered. They do not apply to placed ones.
pub(crate) const SCATTER_LIMIT_KEYS: [&str; 7] =
    ["above", "below", "steeper_than", "flatter_than", "when", "biomes", "underwater"];

/// One on every column.
const MAX_PER_CHUNK: f64 = 256.0;
/// The world's radius, in blocks.
const FARTHEST_PLACE: i64 = 2_000_000_000;
const MAX_SINK_LAYERS: i64 = 256;

/// The entries that have no faults, in the order of the file.
pub(crate) fn read_scatters(
    root: &Field,
    seed: Seed,
    biomes: &[Biome],
    palette: &mut Palette,
    functions: &mut Functions,
) -> Vec<Scatter> {
    let tables = root.entries_of("scatter");
    tables.iter().filter_map(|table| read_scatter(table, seed, biomes, palette, functions)).collect()
}

fn read_scatter(
    table: &Field,
    seed: Seed,
    biomes: &[Biome],
    palette: &mut Palette,
    functions: &mut Functions,
) -> Option<Scatter> {
    if !table.allow_only(&[&["model", "per_chunk", "at", "turn", "sink"][..], &SCATTER_LIMIT_KEYS].concat()) {
        return None;
    }
    let models = table.require("model").and_then(|field| read_models(&field, functions.files, palette));
    let per_chunk = table.get("per_chunk").and_then(|field| read_limited(&field, &(0.0..=MAX_PER_CHUNK), functions));
    let [above, below, steeper_than, flatter_than] = read_ground_limits(table, functions);
    let when = read_limit(table, "when", 1.0, functions);
    let sink_layers = table.get("sink").and_then(|field| field.integer(0..=MAX_SINK_LAYERS));
    Some(Scatter {
        name: table.name.into(),
        seed: seed.derive(table.key()),
        per_chunk: per_chunk.map_or(0.0, |amount| amount.value),
        places: table.items_of("at").iter().filter_map(read_place).collect(),
        limits: [above, below, steeper_than, flatter_than, when],
        biomes: read_biome_set(table, biomes),
        is_underwater_allowed: table.get("underwater").and_then(|field| field.boolean()).unwrap_or(false),
        quarter_turns: table.get("turn").and_then(|field| read_turn(&field)),
        sink_layers: sink_layers.unwrap_or(0) as i32,
        models: models?,
    })
}

/// One model, or a list.
fn read_models(field: &Field, files: LinkedFiles, palette: &mut Palette) -> Option<Vec<ScatterModel>> {
    let links = if field.is_list() { field.items()? } else { vec![field.clone()] };
    if links.is_empty() {
        return field.fail("expected at least one .vox file");
    }
    // Every one is tried, so that all their faults are found.
    let models = Vec::from_iter(links.iter().map(|link| read_model(link, files, palette)));
    models.into_iter().collect()
}

fn read_model(link: &Field, files: LinkedFiles, palette: &mut Palette) -> Option<ScatterModel> {
    let file = files.load(link, 0, |_, bytes| decode_vox(bytes))?;
    let blocks = file.contents.colours.iter().map(|&colour| {
        let name = hex_colour(colour).replace('#', "vox_");
        // `[blocks]` may have given it another colour.
        palette.find(&name).map_or_else(|| palette.define(&name, colour), Ok)
    });
    Some(ScatterModel { blocks: link.check(blocks.collect())?, shape: file.contents, digest: file.digest.0 })
}

fn read_place(field: &Field) -> Option<[i64; 2]> {
    let items = if field.is_list() { field.items()? } else { Vec::new() };
    let [x, z] = &items[..] else { return field.fail("each place is an x and a z, as in `at = [[120, -40]]`") };
    let [x, z] = [x, z].map(|field| field.integer(-FARTHEST_PLACE..=FARTHEST_PLACE));
    Some([x?, z?])
}

/// In quarter turns.
fn read_turn(field: &Field) -> Option<u8> {
    let quarters = if field.as_str().is_none() { field.number()? / 90.0 } else { f64::NAN };
    if quarters.fract() != 0.0 {
        return field.fail("blocks turn only by quarters: write 0, 90, 180 or 270, or leave this out for random turns");
    }
    Some(quarters.rem_euclid(4.0) as u8)
}
