//! Checks a recipe's tables and builds the [`Recipe`].

use super::functions::Functions;
use super::hints::{add_hints_on_placement, syntax_message};
use super::keys::TOP_LEVEL_KEYS;
use super::limits::{MAX_RECIPE_BYTES, check_counts, too_long_message};
use super::tables::bands::read_bands;
use super::tables::biomes::BiomeTables;
use super::tables::blocks::read_blocks;
use super::tables::extent::Extent;
use super::tables::features::read_features;
use super::tables::noises::Noises;
use super::tables::params::read_param;
use super::tables::surface::read_surface;
use super::tables::view::read_view;
use crate::datapack::Stack;
use crate::noise::Seeding;
use crate::recipe::fault::RecipeError;
use crate::recipe::minecraft::read::cover::pack_cover;
use crate::recipe::minecraft::read::pack_cache::PackCache;
use crate::recipe::minecraft::read::settings_keys::{check_settings_tables, with_open_edits};
use crate::recipe::minecraft::read::source::LoadedPacks;
use crate::recipe::model::{BIOME_FUNCTION, FARTHEST_Y, Palette, Recipe, excess_of_work};
use crate::recipe::toml::diagnostics::Diagnostics;
use crate::recipe::toml::field::Field;
use crate::recipe::toml::text::TomlText;
use crate::suggest;

/// The newest format that this release reads.
const VERSION: i64 = 1;
pub(crate) fn check_text(origin: &str, toml: &TomlText, pack_cache: &PackCache) -> Result<Recipe, RecipeError> {
    let text = toml.as_str();
    if text.len() as u64 > MAX_RECIPE_BYTES {
        return Err(RecipeError::plain(origin, too_long_message()));
    }
    let diagnostics = Diagnostics::new(origin, text);
    match toml.parsed() {
        Ok(tree) => {
            let recipe = diagnostics
                .conclude(read_recipe(&diagnostics.root(tree.as_table()), pack_cache))
                .map_err(add_hints_on_placement)?;
            excess_of_work(&recipe).map_or(Ok(recipe), |message| Err(RecipeError::plain(origin, message)))
        }
        Err(error) => {
            diagnostics.add("", error.span(), syntax_message(text, error));
            diagnostics.conclude(None)
        }
    }
}

pub(crate) fn read_recipe(root: &Field, pack_cache: &PackCache) -> Option<Recipe> {
    if let Some(field) = root.get("version")
        && let version = field.integer(1..=i32::MAX.into())?
        && version > VERSION
    {
        return field.fail(format!("this recipe is of version {version}, and needs a newer Farlands"));
    }
    root.allow_only(TOP_LEVEL_KEYS);
    check_counts(root)?;
    let seed = root.get("seed").and_then(|field| field.seed()).unwrap_or_default();
    let packs = match root.get("source") {
        Some(table) => Some(LoadedPacks::read(&table, pack_cache)?),
        None => None,
    };
    check_settings_tables(root, packs.as_ref());
    let root = &with_open_edits(root, packs.as_ref());
    let (stack, settings) = packs.as_ref().map(|packs| (&*packs.stack, &packs.settings)).unzip();
    let Extent { sea_level, cell, min_y, height } = Extent::read(root, settings);

    let legacy = settings.is_some_and(|settings| settings.is_legacy);
    let seeding = Seeding { seed, legacy, before_26_1: stack.is_some_and(Stack::is_before_26_1) };
    let (mut formulas, biome_tables) = (root.entries_of("functions"), BiomeTables::new(root));
    let derived = biome_tables.formulas(formulas.iter().any(|field| field.name == BIOME_FUNCTION));
    formulas.retain(|field| field.name != BIOME_FUNCTION || biome_tables.fixed.is_none());
    let mut functions = Functions::new(sea_level.into(), seeding, root.diagnostics(), packs.as_ref());
    // A faulty entry still gets a stand-in, so that the formulas that use it are not blamed too.
    let mut params = Vec::new();
    for field in root.entries_of("params") {
        let param = read_param(&field);
        functions.define_param(&field, param.value);
        params.push(param);
    }
    let noises = Noises::define(&root.entries_of("noises"), stack, &mut functions.scope);
    functions.define_all(&formulas, &derived, &root.entries_of("constants"));
    let sea_level = if root.get("sea_level").is_some() {
        sea_level
    } else {
        sea_level_of_formulas(&functions).unwrap_or(sea_level)
    };

    let mut palette = settings.map_or_else(Palette::default, |settings| Palette::of_game(&settings.block));
    let is_covered = packs.as_ref().is_some_and(LoadedPacks::has_soil)
        && ["surface", "biomes"].iter().all(|key| root.get(key).is_none());
    let cover = is_covered.then(|| pack_cover(&mut palette, &mut functions)).flatten();
    let heights = [min_y, min_y + height as i32];
    let rules = packs.as_ref().map(|packs| packs.rules(&mut functions, &mut palette, heights, cell.height));
    read_blocks(root, &mut palette);
    let (biomes, soils) = biome_tables.read(&mut palette, &mut functions);
    let mut surface = cover.unwrap_or_else(|| read_surface(root, &biomes, &mut palette, &mut functions));
    surface.extend(soils);
    let features = read_features(root, &biomes, &mut palette, &mut functions);
    let bands = read_bands(root, heights[1], &mut palette, &mut functions).unwrap_or_default();
    let own_choice = functions.scope.values.get(BIOME_FUNCTION).copied().filter(|_| !biomes.is_empty());
    let biome = own_choice.unwrap_or_else(|| functions.graph.constant(0.0));

    if packs.is_none()
        && let table = root.require("functions")?
        && table.get("density").is_none()
    {
        let similar = suggest::closest("density", formulas.iter().map(|field| field.name));
        let hint =
            similar.map_or("it decides which blocks are solid".into(), |name| format!("is `{name}` a misspelling?"));
        return table.fail(format!("`density` is missing: {hint}"));
    }
    let (noises, mut sliders) = noises.controls(|id| functions.used_noises.contains(id));
    sliders.append(&mut functions.sliders);
    let named = |name| functions.scope.values.get(name).copied();
    Some(Recipe {
        description: root.text_of("description"),
        seed,
        sea_level,
        min_y,
        height,
        cell,
        params,
        noises,
        sliders,
        density: named("density").or_else(|| named("final_density"))?,
        source: packs.as_ref().map(|packs| packs.source(&mut functions)),
        rules: match rules {
            Some(of_game) => Some(of_game?),
            None => None,
        },
        formulas: functions.formulas,
        graph: functions.graph,
        scope: functions.scope,
        surface,
        biomes,
        biome,
        fixed_biome: biome_tables.fixed,
        features,
        view: root.get("view").map(|table| read_view(&table)).unwrap_or_default(),
        bands,
        palette,
    })
}

/// A parameter or a function called `sea_level` is the sea's level too, if it is one number.
fn sea_level_of_formulas(functions: &Functions) -> Option<i32> {
    let level = functions.graph.as_constant(*functions.scope.values.get("sea_level")?)?;
    let farthest = FARTHEST_Y as f64;
    // The sea fills the blocks whose y is below the level.
    level.is_finite().then(|| level.ceil().clamp(-farthest, farthest) as i32)
}
