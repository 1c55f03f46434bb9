//! Reads a recipe's tables in order, and assembles the [`Recipe`].
//!
//! That order decides the ids of the graph's nodes and of the blocks, so stored worlds depend on it.

use super::functions::builder::Functions;
use super::hints::{add_hints_on_placement, syntax_message};
use super::keys::TOP_LEVEL_KEYS;
use super::limits::{MAX_RECIPE_BYTES, check_counts, too_long_message};
use super::linked_files::LinkedFiles;
use super::tables::bands::read_bands;
use super::tables::biome_formulas::biome_functions;
use super::tables::biomes::BiomeTables;
use super::tables::blocks::read_blocks;
use super::tables::extent::Extent;
use super::tables::features::read_features;
use super::tables::fluids::{read_fluids, waterline};
use super::tables::noises::Noises;
use super::tables::params::read_params;
use super::tables::rivers::{read_rivers, river_functions};
use super::tables::scatter::read_scatters;
use super::tables::scenery::read_scenery;
use super::tables::surface::read_surface;
use super::tables::view::read_view;
use crate::noise::{Seed, Seeding};
use crate::recipe::fault::RecipeError;
use crate::recipe::minecraft::read::cover::pack_cover;
use crate::recipe::minecraft::read::noises::normal_noise_sliders;
use crate::recipe::minecraft::read::pack_cache::PackCache;
use crate::recipe::minecraft::read::settings_keys::{check_settings_tables, with_open_edits};
use crate::recipe::minecraft::read::source::LoadedPacks;
use crate::recipe::model::{
    BIOME_FUNCTION, Bands, Biome, FARTHEST_Y, Features, GameCover, GameRules, Palette, Recipe, SurfaceRule, check_work,
};
use crate::recipe::toml::diagnostics::Diagnostics;
use crate::recipe::toml::field::Field;
use crate::recipe::toml::text::TomlText;
use crate::suggest;

/// The newest format that this release reads.
const VERSION: i64 = 1;

/// The world that `toml` describes, or all of its faults. Messages call the text `origin`.
pub(crate) fn check_text(
    origin: &str,
    toml: &TomlText,
    pack_cache: &PackCache,
    files: LinkedFiles,
) -> Result<Recipe, RecipeError> {
    let text = toml.as_str();
    if text.len() as u64 > MAX_RECIPE_BYTES {
        return Err(RecipeError::plain(origin, too_long_message()));
    }
    let diagnostics = Diagnostics::new(origin, text);
    let tree = match toml.parsed() {
        Ok(tree) => tree,
        Err(error) => {
            diagnostics.add_at("", error.span(), None, syntax_message(text, error));
            return diagnostics.finish(None);
        }
    };
    let recipe = read_recipe(&diagnostics.root(tree.as_table()), pack_cache, files);
    let recipe = diagnostics.finish(recipe).map_err(add_hints_on_placement)?;
    check_work(&recipe).map_err(|message| RecipeError::plain(origin, message))?;
    Ok(recipe)
}

/// Faults go to the diagnostics of `root`. A recipe may be returned in spite of them.
pub(crate) fn read_recipe(root: &Field, pack_cache: &PackCache, files: LinkedFiles) -> Option<Recipe> {
    check_version(root)?;
    root.allow_only(TOP_LEVEL_KEYS);
    check_counts(root)?;
    let seed = root.get("seed").and_then(|field| field.seed()).unwrap_or_default();
    let Some(source) = root.get("source") else {
        check_settings_tables(root, None);
        return read_world(root, seed, None, files);
    };
    let packs = LoadedPacks::read(&source, pack_cache)?;
    check_settings_tables(root, Some(&packs));
    read_world(&with_open_edits(root, Some(&packs)), seed, Some(&packs), files)
}

fn check_version(root: &Field) -> Option<()> {
    let Some(field) = root.get("version") else { return Some(()) };
    let version = field.integer(1..=i32::MAX.into())?;
    if version > VERSION {
        return field.fail(format!("this recipe is of version {version}, and needs a newer Farlands"));
    }
    Some(())
}

fn read_world(root: &Field, seed: Seed, packs: Option<&LoadedPacks>, files: LinkedFiles) -> Option<Recipe> {
    let extent = Extent::read(root, packs.map(|packs| &packs.settings));
    let function_fields = root.entries_of("functions");
    let biome_tables = BiomeTables::new(root);

    let seeding = match packs {
        Some(packs) => packs.seeding(seed),
        None => Seeding { seed, legacy: false, before_26_1: false },
    };
    let mut functions = Functions::new(&extent, seeding, root.diagnostics(), packs, files);
    let mut derived = biome_functions(&biome_tables, function_fields.iter().any(|field| field.name == BIOME_FUNCTION));
    derived.extend(river_functions(root).unwrap_or_default());
    let function_fields = biome_tables.without_overruled(function_fields);
    let params = read_params(root, &mut functions);
    let noises = Noises::define(
        &root.entries_of("noises"),
        packs.map(|packs| &*packs.stack),
        functions.files,
        &mut functions.scope,
    );
    functions.define_all(&function_fields, &derived, &root.entries_of("constants"));
    let sea_level = sea_level_of_formulas(root, &functions).unwrap_or(extent.sea_level);

    let Materials { mut palette, rules, game_cover, biomes, surface, features, bands } =
        Materials::read(root, packs, &extent, &biome_tables, &mut functions);
    let biome = match functions.node(BIOME_FUNCTION) {
        Some(node) if !biomes.is_empty() => node,
        _ => functions.graph.constant(0.0),
    };

    let mut fluids = read_fluids(root, &mut functions);
    let rivers = read_rivers(root, &mut functions);
    fluids.extend(rivers.as_ref().map(|rivers| rivers.water.clone()));
    let levels = fluids.iter().map(|fluid| fluid.level).chain(rivers.as_ref().map(|rivers| rivers.waterline));
    let waterline = waterline(&mut functions.graph, sea_level.max(extent.min_y), levels);
    let scatters = read_scatters(root, seed, &biomes, &mut palette, &mut functions);
    read_scenery(root, packs, game_cover.as_ref(), &surface, &mut palette, &mut functions);

    if packs.is_none() {
        require_density(root, &function_fields)?;
    }
    let description = root.text_of("description");
    let density = functions.node("density").or_else(|| functions.node("final_density"))?;
    if packs.is_some() && rules.is_none() {
        return None;
    }
    if let Some(packs) = packs {
        let router = packs.settings.router.iter().filter_map(|(name, _)| functions.node(name));
        let roots = Vec::from_iter(router.chain([density]));
        functions.graph.find_needs_of_precision(&roots, extent.min_y..extent.ceiling());
    }
    let noises = noises.into_used(&functions.pack_usage.noises);
    let mut sliders: Vec<_> = noises.iter().flat_map(normal_noise_sliders).collect();
    sliders.append(&mut functions.pack_usage.sliders);
    sliders.extend(packs.iter().flat_map(|packs| packs.mod_sliders(&functions.pack_usage.mod_names)));
    Some(Recipe {
        description,
        seed,
        sea_level,
        min_y: extent.min_y,
        height: extent.height,
        cell: extent.cell,
        params,
        noises,
        sliders,
        density,
        source: packs.map(|packs| packs.describe(&functions, density, &extent)),
        rules,
        game_cover,
        biome_overlay: Vec::new(),
        formulas: functions.formulas,
        graph: functions.graph,
        scope: functions.scope,
        fluids,
        waterline,
        river_banks: rivers.map(|rivers| rivers.banks),
        surface,
        biomes,
        biome,
        fixed_biome: biome_tables.fixed,
        features,
        scatters,
        view: root.get("view").map(|table| read_view(&table)).unwrap_or_default(),
        bands,
        palette,
    })
}

/// All that decides which kind of block goes where.
struct Materials {
    palette: Palette,
    /// `None` without packs, or if a function that the rules need is faulty.
    rules: Option<GameRules>,
    game_cover: Option<GameCover>,
    biomes: Vec<Biome>,
    surface: Vec<SurfaceRule>,
    features: Features,
    bands: Bands,
}

impl Materials {
    fn read(
        root: &Field,
        packs: Option<&LoadedPacks>,
        extent: &Extent,
        biome_tables: &BiomeTables,
        functions: &mut Functions,
    ) -> Self {
        let mut palette = packs.map_or_else(Palette::default, |packs| Palette::of_game(&packs.settings.block));
        let game_cover = packs.and_then(|packs| packs.game_cover(root, extent, &mut palette, functions));
        let cover =
            packs.filter(|_| game_cover.is_none()).and_then(|packs| pack_cover(root, packs, &mut palette, functions));
        let rules = packs.and_then(|packs| packs.rules(extent, &mut palette, functions));
        read_blocks(root, &mut palette);
        let (biomes, biome_soils) = biome_tables.read(&mut palette, functions);
        let mut surface = cover.unwrap_or_else(|| read_surface(root, &biomes, &mut palette, functions));
        surface.extend(biome_soils);
        let features = read_features(root, &biomes, &mut palette, functions);
        let bands = read_bands(root, extent.ceiling(), &mut palette, functions).unwrap_or_default();
        Self { palette, rules, game_cover, biomes, surface, features, bands }
    }
}

fn require_density(root: &Field, function_fields: &[Field]) -> Option<()> {
    let table = root.require("functions")?;
    if table.get("density").is_some() {
        return Some(());
    }
    let hint = match suggest::closest("density", function_fields.iter().map(|field| field.name)) {
        Some(name) => format!("is `{name}` a misspelling?"),
        None => "it decides which blocks are solid".into(),
    };
    table.fail(format!("`density` is missing: {hint}"))
}

/// A parameter or a function called `sea_level` sets the sea's level if it is constant, unless the top level does.
fn sea_level_of_formulas(root: &Field, functions: &Functions) -> Option<i32> {
    if root.get("sea_level").is_some() {
        return None;
    }
    let level = functions.graph.as_constant(functions.node("sea_level")?)?;
    let farthest = FARTHEST_Y as f64;
    // The sea fills the blocks whose y is below the level.
    level.is_finite().then(|| level.ceil().clamp(-farthest, farthest) as i32)
}
