//! Checks a recipe's tables and builds the [`Recipe`].

use std::sync::Arc;

use super::fault::RecipeError;
use super::fields::{Field, Report};
use super::functions::Functions;
use super::{BlockId, NamedNoise, Palette, Param, Recipe, SurfaceRule};
use crate::density::Cell;
use crate::noise::{Noise, NoiseKind, NoiseSettings, Seed};
use crate::suggest;

/// The newest format that this release reads.
const VERSION: i64 = 1;
/// The most layers in a world.
pub const MAX_HEIGHT: u32 = 4064;
/// The most octaves in a noise.
pub const MAX_OCTAVES: u32 = 64;
/// The farthest from y = 0 that a world's floor or its sea may be.
const FARTHEST_Y: i64 = 4096;

const KEYS: [&str; 12] = [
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
];

pub(super) fn read(origin: &str, text: &str) -> Result<Recipe, RecipeError> {
    let report = Report::new(origin, text);
    match toml_edit::Document::parse(text) {
        Ok(tree) => report.conclude(recipe(&report.root(tree.as_table()))),
        Err(error) => {
            report.add("", error.span(), syntax_message(text, &error));
            report.conclude(None)
        }
    }
}

fn syntax_message(text: &str, error: &toml_edit::TomlError) -> String {
    let near = error.span().map_or(0, |span| text.floor_char_boundary(span.start));
    let line = text[text[..near].rfind('\n').map_or(0, |end| end + 1)..].lines().next().unwrap_or_default();
    let has_decimal_comma = line.as_bytes().windows(3).any(|three| matches!(three, [b'0'..=b'9', b',', b'0'..=b'9']))
        && !line.contains('[');
    let hint = match () {
        () if has_decimal_comma => "; write numbers with no comma, and decimals with a point, as in 0.5",
        () if line.contains(['“', '”', '‘', '’']) => "; use straight quotes, not curly ones",
        () => "",
    };
    format!("not valid TOML: {}{hint}", error.message().trim_end())
}

fn recipe(root: &Field) -> Option<Recipe> {
    if let Some(field) = root.get("version")
        && let version = field.integer(1..=i32::MAX.into())?
        && version > VERSION
    {
        return field.fail(format!("this recipe is of version {version}, and needs a newer Farlands"));
    }
    root.allow_only(&KEYS);
    let entries = |name| root.get(name).map(|table| table.entries()).unwrap_or_default();
    let seed = root.get("seed").and_then(|field| read_seed(&field)).unwrap_or_default();
    let sea_level = root.get("sea_level").and_then(|field| field.integer(-FARTHEST_Y..=FARTHEST_Y)).unwrap_or(63);
    let cell = root.get("cell").and_then(|field| read_cell(&field)).unwrap_or_default();
    let min_y = root.get("min_y").and_then(|field| layers(&field, -FARTHEST_Y, FARTHEST_Y)).unwrap_or(0);
    let height = root.get("height").and_then(|field| layers(&field, 16, MAX_HEIGHT.into())).unwrap_or(256);

    // A faulty entry still gets a stand-in, so that the formulas that use it are not blamed too.
    let mut functions = Functions::new(sea_level as f64);
    let mut params = Vec::new();
    for field in entries("params") {
        let param = read_param(&field);
        functions.define_param(&field, param.value);
        params.push(param);
    }
    let noises: Vec<_> = entries("noises").iter().map(|field| read_noise(field, seed)).collect();
    functions
        .scope
        .noises
        .extend(noises.iter().map(|noise| (noise.name.clone(), Arc::new(Noise::new(&noise.settings)))));
    functions.define_all(&entries("functions"));

    let mut palette = Palette::default();
    for field in entries("blocks") {
        field.text().and_then(|colour| palette.define(field.name, colour).map_or_else(|error| field.fail(error), Some));
    }
    let rules = root.get("surface").and_then(|field| field.items()).unwrap_or_default();
    let surface = rules.iter().filter_map(|rule| read_surface_rule(rule, &palette, &mut functions)).collect();

    let table = root.require("functions")?;
    if table.get("density").is_none() {
        let similar = suggest::closest("density", entries("functions").iter().map(|field| field.name));
        let hint =
            similar.map_or("it decides which blocks are solid".into(), |name| format!("is `{name}` a misspelling?"));
        return table.fail(format!("`density` is missing: {hint}"));
    }
    Some(Recipe {
        description: optional_text(root, "description"),
        seed,
        // All three were checked against far smaller limits.
        sea_level: sea_level as i32,
        min_y: min_y as i32,
        height: height as u32,
        cell,
        params,
        noises,
        density: *functions.scope.values.get("density")?,
        graph: functions.graph,
        scope: functions.scope,
        surface,
        palette,
    })
}

fn optional_text(table: &Field, name: &str) -> String {
    table.get(name).and_then(|field| field.text()).unwrap_or_default().into()
}

fn read_seed(field: &Field) -> Option<Seed> {
    match field.as_str() {
        Some(text) => Seed::from_text(text).or_else(|| field.fail("a seed cannot be blank")),
        None => field.integer(i64::MIN..=i64::MAX).map(Seed),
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

fn read_param(field: &Field) -> Param {
    let (mut value, mut range) = (Some(field.clone()), None);
    if field.is_table() {
        field.allow_only(&["value", "min", "max", "help"]);
        value = field.require("value");
    }
    let value = value.and_then(|field| field.number()).unwrap_or(1.0);
    match ["min", "max"].map(|end| field.get(end).and_then(|field| field.number())) {
        [Some(min), Some(max)] if min > max => range = field.fail(format!("`min` is {min}, which is above `max`")),
        [None, None] => {}
        [min, max] => {
            let reach = 2.0 * (value - min.or(max).unwrap_or(0.0)).abs().max(0.5);
            range = min.or(max.map(|max| max - reach)).map(|min| min..=max.unwrap_or(min + reach));
        }
    }
    Param { name: field.name.into(), value, range, help: optional_text(field, "help") }
}

fn read_noise(field: &Field, world_seed: Seed) -> NamedNoise {
    let is_table = field.allow_only(&["kind", "wavelength", "octaves", "persistence", "lacunarity", "seed", "help"]);
    let required = |name| if is_table { field.require(name) } else { None };
    let kind = required("kind").and_then(|field| {
        let name = field.text()?;
        let kind = NoiseKind::ALL.iter().find(|(known, _)| *known == name).map(|&(_, kind)| kind);
        kind.or_else(|| field.fail(suggest::unknown("kind of noise", name, NoiseKind::ALL.map(|(name, _)| name))))
    });
    let kind = kind.unwrap_or(NoiseKind::Gradient);
    let own_seed = field.get("seed").and_then(|field| match kind {
        NoiseKind::Library(_) if field.as_str().is_none() => field.integer(i32::MIN.into()..=u32::MAX.into()).map(Seed),
        _ => read_seed(&field),
    });
    let number = |name, range| field.get(name).and_then(|field| field.number_in(range));
    let settings = NoiseSettings {
        kind,
        seed: own_seed.unwrap_or_else(|| world_seed.derive(field.name)),
        wavelength: required("wavelength").and_then(|field| field.number_in(1e-6..=1e12)).unwrap_or(1.0),
        octaves: field.get("octaves").and_then(|field| field.integer(1..=MAX_OCTAVES.into())).unwrap_or(1) as u32,
        persistence: number("persistence", 0.0..=100.0).unwrap_or(0.5),
        lacunarity: number("lacunarity", 0.01..=100.0).unwrap_or(2.0),
    };
    NamedNoise {
        name: field.name.into(),
        help: optional_text(field, "help"),
        settings,
        has_own_seed: own_seed.is_some(),
    }
}

fn read_surface_rule(field: &Field, palette: &Palette, functions: &mut Functions) -> Option<SurfaceRule> {
    if !field.allow_only(&["top", "under", "depth", "above", "below", "steeper_than", "flatter_than"]) {
        return None;
    }
    let block = |field: Field| {
        let name = field.text()?;
        match palette.find(name) {
            Some(BlockId::AIR | BlockId::WATER) => field.fail("the ground must be a solid block"),
            Some(id) => Some(id),
            None => {
                field.fail(suggest::unknown("block", name, palette.blocks().iter().map(|block| block.name.as_str())))
            }
        }
    };
    let (top, under) = (field.require("top").and_then(block), field.get("under").and_then(block));
    let depth = field.get("depth").and_then(|field| field.integer(0..=MAX_HEIGHT.into())).unwrap_or(3) as u32;
    let mut limits = |lower, upper| {
        [(lower, f64::MIN), (upper, f64::MAX)].map(|(name, open)| {
            field.get(name).and_then(|field| functions.lower(&field)).unwrap_or_else(|| functions.graph.constant(open))
        })
    };
    let (heights, slopes) = (limits("above", "below"), limits("steeper_than", "flatter_than"));
    Some(SurfaceRule { top: top?, under: under.or(top)?, depth, heights, slopes })
}
