//! Checks a recipe's tables and builds the [`Recipe`].

use std::sync::LazyLock;

use super::biomes::{self, BiomeTables};
use super::blocks::parse_colour;
use super::fault::RecipeError;
use super::features::Features;
use super::fields::{Field, Report};
use super::functions::Functions;
use super::noises::Noises;
use super::packs::PackCache;
use super::params::read_param;
use super::source::Base;
use super::surface::read_surface;
use super::toml_text::TomlText;
use super::view::read_view;
use super::{Bands, MAX_RECIPE_BYTES, Palette, Recipe, SurfaceRule, limits, settings_edits};
use crate::datapack::{Settings, Stack};
use crate::density::Cell;
use crate::noise::Seeding;
use crate::suggest;

const PACK_COVER: &str = include_str!("../../assets/pack-cover.toml");
/// The newest format that this release reads.
const VERSION: i64 = 1;
/// The most layers in a world.
pub const MAX_HEIGHT: u32 = 4064;
/// The farthest from y = 0 that a world's floor or its sea may be.
pub(super) const FARTHEST_Y: i64 = 4096;

pub(super) const KEYS: &[&str] = &[
    "version",
    "description",
    "seed",
    "sea_level",
    "cell",
    "min_y",
    "height",
    "params",
    "noises",
    "functions",
    "blocks",
    "surface",
    "bands",
    "source",
    "constants",
    "settings",
    "biomes",
    "fixed_biome",
    "features",
    "ores",
    "view",
];

/// The keys of the top level that are not tables. Written after a table's heading, they become that table's.
pub(super) const TOP_LEVEL_VALUES: [&str; 8] =
    ["version", "description", "seed", "sea_level", "cell", "min_y", "height", "fixed_biome"];

pub(super) fn belongs_at_the_top(name: &str) -> String {
    format!("the world's `{name}` belongs at the top of the file, above the first [table]")
}

/// Tells a key that is wrong in its table, but would be right at the top level, where it belongs.
fn add_hints_on_placement(mut error: RecipeError) -> RecipeError {
    for fault in &mut error.faults {
        let Some((table, name)) = fault.key.rsplit_once('.') else { continue };
        let is_unknown = fault.message.starts_with("unknown key");
        let is_in_formula = fault.place.as_ref().is_some_and(|place| place.within.is_some());
        // `height` is also a usual name for a function.
        let is_ill_formed_entry = KEYS.contains(&table) && !(name == "height" && is_in_formula);
        if TOP_LEVEL_VALUES.contains(&name) && (is_unknown || is_ill_formed_entry) {
            let cause = if is_unknown { format!("unknown key `{name}`") } else { fault.message.clone() };
            fault.message = format!("{cause}; {}", belongs_at_the_top(name));
        }
    }
    error
}

pub(super) fn read(origin: &str, toml: &TomlText, pack_cache: &PackCache) -> Result<Recipe, RecipeError> {
    let text = toml.as_str();
    if text.len() as u64 > MAX_RECIPE_BYTES {
        return Err(RecipeError::plain(origin, too_long()));
    }
    let report = Report::new(origin, text);
    match toml.parsed() {
        Ok(tree) => {
            let recipe =
                report.conclude(recipe(&report.root(tree.as_table()), pack_cache)).map_err(add_hints_on_placement)?;
            limits::excess_of_work(&recipe).map_or(Ok(recipe), |message| Err(RecipeError::plain(origin, message)))
        }
        Err(error) => {
            report.add("", error.span(), syntax_message(text, error));
            report.conclude(None)
        }
    }
}

pub(super) fn too_long() -> String {
    format!("a recipe may be at most {} MiB", MAX_RECIPE_BYTES >> 20)
}

fn syntax_message(text: &str, error: &toml_edit::TomlError) -> String {
    let near = error.span().map_or(0, |span| text.floor_char_boundary(span.start));
    let line = text[text[..near].rfind('\n').map_or(0, |end| end + 1)..].lines().next().unwrap_or_default();
    let has_decimal_comma = line.split('=').skip(1).any(|value| {
        let first = value.split(['[', '"', '\'', '#']).next().unwrap_or_default();
        first.as_bytes().windows(3).any(|three| matches!(three, [b'0'..=b'9', b',', b'0'..=b'9']))
    });
    let hint = match () {
        () if has_decimal_comma => "; write numbers with no comma, and decimals with a point, as in 0.5",
        () if line.contains(['“', '”', '‘', '’']) => "; use straight quotes, not curly ones",
        () if line.contains('\u{a0}') => "; this line has a no-break space, which must be a plain one",
        () if line.starts_with("```") => "; remove the ``` lines round the recipe",
        () if line.contains(":\\") => "; put a Windows path in single quotes, or write / for each \\",
        () => "",
    };
    format!("not valid TOML: {}{hint}", error.message().trim_end())
}

pub(super) fn recipe(root: &Field, pack_cache: &PackCache) -> Option<Recipe> {
    if let Some(field) = root.get("version")
        && let version = field.integer(1..=i32::MAX.into())?
        && version > VERSION
    {
        return field.fail(format!("this recipe is of version {version}, and needs a newer Farlands"));
    }
    root.allow_only(KEYS);
    limits::check_counts(root)?;
    let seed = root.get("seed").and_then(|field| field.seed()).unwrap_or_default();
    let base = match root.get("source") {
        Some(table) => Some(Base::read(&table, pack_cache)?),
        None => None,
    };
    settings_edits::check_tables(root, base.as_ref());
    let root = &settings_edits::with_open_edits(root, base.as_ref());
    let (stack, settings) = base.as_ref().map(|base| (&*base.stack, &base.settings)).unzip();
    let Extent { sea_level, cell, min_y, height } = Extent::read(root, settings);

    let legacy = settings.is_some_and(|settings| settings.is_legacy);
    let seeding = Seeding { seed, legacy, before_26_1: stack.is_some_and(Stack::is_before_26_1) };
    let (mut formulas, biome_tables) = (root.entries_of("functions"), BiomeTables::new(root));
    let derived = biome_tables.formulas(formulas.iter().any(|field| field.name == biomes::CHOICE));
    formulas.retain(|field| field.name != biomes::CHOICE || biome_tables.fixed.is_none());
    let mut functions = Functions::new(sea_level.into(), seeding, root.report(), base.as_ref());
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
    let is_covered =
        base.as_ref().is_some_and(Base::has_soil) && ["surface", "biomes"].iter().all(|key| root.get(key).is_none());
    let cover = is_covered.then(|| pack_cover(&mut palette, &mut functions)).flatten();
    let heights = [min_y, min_y + height as i32];
    let rules = base.as_ref().map(|base| base.rules(&mut functions, &mut palette, heights, cell.height));
    read_blocks(root, &mut palette);
    let (biomes, soils) = biome_tables.read(&mut palette, &mut functions);
    let mut surface = cover.unwrap_or_else(|| read_surface(root, &biomes, &mut palette, &mut functions));
    surface.extend(soils);
    let features = Features::read(root, &biomes, &mut palette, &mut functions);
    let bands = Bands::read(root, heights[1], &mut palette, &mut functions).unwrap_or_default();
    let own_choice = functions.scope.values.get(biomes::CHOICE).copied().filter(|_| !biomes.is_empty());
    let biome = own_choice.unwrap_or_else(|| functions.graph.constant(0.0));

    if base.is_none()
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
        source: base.as_ref().map(|base| base.source(&mut functions)),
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

/// The size of a world and of its cells, and the height of its sea.
struct Extent {
    sea_level: i32,
    cell: Cell,
    min_y: i32,
    height: u32,
}

impl Extent {
    /// What the recipe leaves out is taken from `settings`, or else has its default.
    fn read(root: &Field, settings: Option<&Settings>) -> Self {
        let (sea_level, cell, heights) = settings.map_or((63, Cell::default(), 0..256), |settings| {
            (settings.sea_level, settings.cell, settings.heights.clone())
        });
        let own_sea = root.get("sea_level").and_then(|field| field.integer(-FARTHEST_Y..=FARTHEST_Y));
        let own_floor = root.get("min_y").and_then(|field| layers(&field, -FARTHEST_Y, FARTHEST_Y));
        let own_height = root.get("height").and_then(|field| layers(&field, 16, MAX_HEIGHT.into()));
        // All three were checked against far smaller limits.
        Self {
            sea_level: own_sea.map_or(sea_level, |y| y as i32),
            cell: root.get("cell").and_then(|field| read_cell(&field)).unwrap_or(cell),
            min_y: own_floor.map_or(heights.start, |y| y as i32),
            height: own_height.map_or(heights.len() as u32, |layers| layers as u32),
        }
    }
}

fn read_cell(field: &Field) -> Option<Cell> {
    let size = |item: &Field| {
        let size = item.integer(1..=16)? as u32;
        if Cell::SIZES.contains(&size) { Some(size) } else { item.fail("expected 1, 2, 4, 8 or 16") }
    };
    match &field.items()?[..] {
        [width, height] => size(width).zip(size(height)).map(|(width, height)| Cell { width, height }),
        _ => field.fail("expected [width, height], such as [8, 4]"),
    }
}

fn layers(field: &Field, lowest: i64, highest: i64) -> Option<i64> {
    let value = field.integer(lowest..=highest)?;
    if value % 16 == 0 { Some(value) } else { field.fail(format!("must be a multiple of 16, but is {value}")) }
}

/// Reads `[blocks]` into the palette.
fn read_blocks(root: &Field, palette: &mut Palette) {
    for field in root.entries_of("blocks") {
        field.parsed(|text| palette.define(field.name, parse_colour(text)?));
    }
}

/// The soil of a pack's world. It is left bare if the functions that the rules read are faulty.
fn pack_cover(palette: &mut Palette, functions: &mut Functions) -> Option<Vec<SurfaceRule>> {
    static COVER: LazyLock<TomlText> = LazyLock::new(|| TomlText::new(PACK_COVER));
    let tree = COVER.parsed().ok()?;
    let report = Report::new("", PACK_COVER);
    read_blocks(&report.root(tree.as_table()), palette);
    report.conclude(Some(read_surface(&report.root(tree.as_table()), &[], palette, functions))).ok()
}
