//! Tests of the lints: which recipes get a warning, and what it says.

use toml_edit::{DocumentMut, Item};

use crate::recipe::*;

const FLAT: &str = "functions.density = '70 - y'\n";
const BIOMES: &str = "functions.density = '9 * biome_hills - y'\n\
                      biomes.plains = { when = 'x', values.hills = 1 }\nbiomes.desert.values.hills = 2\n";
const PACK: &str = concat!("source.packs = ['", env!("CARGO_MANIFEST_DIR"), "/assets/packs/spires']\n");
const NOISY: &str = "functions.density = '80 + 30 * n(x, z) - y'\n";
const IN_CELLS: &str = "functions.density = 'interpolated(80 + 30 * n(x, z) - y)'\n";

fn warnings(text: &str) -> Vec<Warning> {
    let document = Document::new("test", text);
    document.warnings(&document.check().unwrap_or_else(|error| panic!("{error}")))
}

fn messages(text: &str) -> Vec<String> {
    warnings(text).iter().map(|warning| format!("{}: {}", warning.fault.key, warning.fault.message)).collect()
}

/// Each case is a sound recipe, lines to add to it, and the key and a part of the one warning that they give.
fn assert_warned(cases: &[(&str, &str, &str, &str)]) {
    let mut failures = Vec::new();
    for (base, lines, key, part) in cases {
        let found = messages(&format!("{base}{lines}"));
        if !matches!(&found[..], [only] if only.starts_with(&format!("{key}: ")) && only.contains(part)) {
            failures.push(format!("{lines}: {found:?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn an_unused_name_is_told_with_what_was_meant() {
    assert_warned(&[
        (FLAT, "blocks.stnoe = '#102030'", "blocks.stnoe", "did you mean `stone`?"),
        (FLAT, "blocks.Grass = '#102030'", "blocks.Grass", "did you mean `grass`?"),
        (FLAT, "blocks.oak-leave = '#102030'", "blocks.oak-leave", "did you mean `oak_leaves`?"),
        (FLAT, "blocks.kryptonite = '#102030'", "blocks.kryptonite", "nothing uses the block"),
        (FLAT, "blocks.air = '#102030'", "blocks.air", "never drawn"),
        (FLAT, "params.lift = { value = 1, help = 'lift' }", "params.lift", "nothing uses the parameter"),
        (FLAT, "params.sea_levl = 1", "params.sea_levl", "did you mean `sea_level`?"),
        (FLAT, "noises.n = { kind = 'gradient', wavelength = 90 }", "noises.n", "nothing uses the noise"),
        (BIOMES, "biomes.desert.values.hils = 2", "biomes.desert.values.hils", "did you mean `hills`?"),
        (BIOMES, "biomes.desert.values.dunes = 2", "biomes.desert.values.dunes", "`biome_dunes`"),
        (BIOMES, "functions.biomes = 0", "functions.biomes", "did you mean `biome`?"),
        (PACK, "blocks.'minecraft:stnoe' = '#102030'", "blocks.minecraft:stnoe", "did you mean `stone`?"),
        (PACK, "functions.densty = 1", "functions.densty", "did you mean `density`?"),
        (PACK, "functions.final_densty = 1", "functions.final_densty", "did you mean `final_density`?"),
        (PACK, "functions.caves = 1", "functions.caves", "did you mean `spires:caves`?"),
        (PACK, "functions.depth = 1", "functions.depth", "did you mean `spires:depth`?"),
        (PACK, "params.erosoin = 1", "params.erosoin", "did you mean `erosion`?"),
        (PACK, "noises.towers = { kind = 'hash', wavelength = 9 }", "noises.towers", "did you mean `spires:towers`?"),
        (PACK, "blocks = { water = '#102030', 'minecraft:water' = '#302010' }", "blocks.minecraft:water", "only one"),
    ]);
}

#[test]
fn a_top_level_key_under_a_table_is_told_where_it_belongs() {
    assert_warned(&[
        (FLAT, "[params]\nseed = 5", "params.seed", "above the first [table]"),
        (FLAT, "[params]\nmin_y = -64", "params.min_y", "above the first [table]"),
        (FLAT, "functions.height = 512", "functions.height", "above the first [table]"),
    ]);
    for lines in ["[params]\ncell = [4, 4]", "[view]\nseed = 3", "[[surface]]\ntop = 'sand'\nsea_level = 3"] {
        let error = Document::new("", &format!("{FLAT}{lines}")).check().unwrap_err().to_string();
        assert!(error.contains("above the first [table]"), "{error}");
    }
}

#[test]
fn there_is_one_sea_level() {
    for definition in ["params.sea_level = { value = 100, min = 0, max = 200 }", "functions.sea_level = '2 * 50'"] {
        let text = format!("functions.density = 'sea_level - 20 - y'\n{definition}");
        let levels = |recipe: Recipe| (recipe.sea_level, recipe.graph.sample(recipe.density, [0.0; 3]));
        assert_eq!(levels(Document::new("", &text).check().unwrap()), (100, 80.0));
        assert_eq!(levels(Document::new("", &text).apply(&["sea_level=50".into()]).unwrap()), (50, 30.0));
        assert_eq!(messages(&text), [""; 0]);
    }
    assert_warned(&[
        (FLAT, "sea_level = 40\nparams.sea_level = 100", "params.sea_level", "the sea is at 40"),
        (FLAT, "functions.sea_level = 'x'", "functions.sea_level", "stays at 63"),
    ]);
}

#[test]
fn keys_that_others_cancel_are_told() {
    let lifted = "functions.density = 'p - y'\n";
    assert_warned(&[
        (FLAT, "cell = [4, 4]", "cell", "only `interpolated`"),
        (lifted, "params.p = { value = true, max = 9 }", "params.p.max", "a switch"),
        (lifted, "params.p = { value = 2, choices = ['a', 'b'] }", "params.p.value", "none of the 2 choices"),
        (
            NOISY,
            "noises.n = { kind = 'gradient', wavelength = 90, lacunarity = 3 }",
            "noises.n.lacunarity",
            "one octave",
        ),
        (
            NOISY,
            "noises.n = { kind = 'hash', wavelength = 9, seed = 1, seed_name = 'a' }",
            "noises.n.seed_name",
            "`seed`",
        ),
        (NOISY, "noises.n = { kind = 'hash', wavelength = 9, offset = [0, 5, 0] }", "noises.n.offset", "no y"),
    ]);
}

#[test]
fn options_of_a_noise_that_do_nothing_are_told() {
    let base = &format!("{NOISY}[noises.n]\nkind = 'fnl:perlin'\n");
    assert_warned(&[
        (base, "wavelength = 90\nweighted_strength = 1", "noises.n.weighted_strength", "one octave"),
        (base, "wavelength = 90\nping_pong_strength = 1", "noises.n.ping_pong_strength", "without `style"),
        (base, "wavelength = 90\nrotation = 'improve-xz-planes'", "noises.n.rotation", "only 3D"),
        (base, "wavelength = 90\nwarp = { amplitude = 9, octaves = 2 }", "noises.n.warp.octaves", "`fractal`"),
        (base, "wavelength = [90, 9, 90]", "noises.n.wavelength", "no y to stretch"),
    ]);
}

#[test]
fn a_noise_that_the_grid_cannot_resolve_is_told() {
    assert_warned(&[
        (NOISY, "noises.n = { kind = 'noise-rs:perlin', wavelength = 1 }", "noises.n.wavelength", "at every block"),
        (
            NOISY,
            "noises.n = { kind = 'fnl:perlin', wavelength = 0.5, octaves = 3 }",
            "noises.n.wavelength",
            "same value",
        ),
        (IN_CELLS, "noises.n = { kind = 'fnl:perlin', wavelength = 8 }", "noises.n.wavelength", "every corner"),
        (IN_CELLS, "noises.n = { kind = 'gradient', wavelength = 3 }", "noises.n.wavelength", "smaller `cell`"),
        (NOISY, "noises.n = { kind = 'gradient', wavelength = 1 }", "noises.n.wavelength", "speckle"),
        (NOISY, "noises.n = { kind = 'gradient', wavelength = 1e9 }", "noises.n.wavelength", "hardly changes"),
        (
            NOISY,
            "noises.n = { kind = 'minecraft', first_octave = -7, amplitudes = [0] }",
            "noises.n.amplitudes",
            "is 0",
        ),
        (
            "functions.density = '80 + n(99 * x, 99 * z) - y'\n",
            "noises.n = { kind = 'gradient', wavelength = 64 }",
            "noises.n.wavelength",
            "unscaled",
        ),
        (NOISY, "noises.n = { kind = 'gradient', wavelength = 0.013 }", "noises.n.wavelength", "`wavelength = 77`"),
        (
            NOISY,
            "noises.n = { kind = 'minecraft', first_octave = 7, amplitudes = [1] }",
            "noises.n.first_octave",
            "negative",
        ),
    ]);
}

#[test]
fn soil_and_bands_that_never_show_are_told() {
    assert_warned(&[
        (FLAT, "surface = [{ top = 'grass' }, { top = 'snow', above = 90 }]", "surface.1", "`surface.0` fits"),
        (FLAT, "surface = [{ top = 'dirt', above = 80 }, { top = 'snow', above = 90 }]", "surface.1", "`surface.0`"),
        (FLAT, "surface = [{ top = 'snow', above = 90, below = 60 }]", "surface.0", "swapped"),
        (FLAT, "surface = [{ top = 'snow', above = 300 }]", "surface.0.above", "y = 255"),
        (FLAT, "surface = [{ top = 'snow', steeper_than = 45 }]", "surface.0.steeper_than", "write 1.00"),
        (FLAT, "surface = [{ top = 'snow', under = 'dirt', depth = 0 }]", "surface.0.under", "`depth` of 0"),
        (FLAT, "surface = [{ top = 'snow', biomes = [] }]", "surface.0", "empty"),
        (BIOMES, "biomes.desert.top = 'sand'\nsurface = [{ top = 'grass' }]", "biomes.desert.top", "`surface.0`"),
        (FLAT, "bands = { count = 2, from = 90, to = 9, colours = ['#000000'] }", "bands.from", "swap"),
        (FLAT, "bands.list = [{ below = -5, colour = '#000000' }]", "bands.list.0", "no layers"),
        (
            FLAT,
            "bands.list = [{ below = 5, colour = '#000000' }]\nblocks.band_1 = '#ffffff'",
            "blocks.band_1",
            "[bands]",
        ),
    ]);
}

#[test]
fn biomes_and_features_that_have_no_place_are_told() {
    assert_warned(&[
        (BIOMES, "biomes.tundra.top = 'snow'", "biomes.tundra", "`desert` comes before it"),
        (FLAT, "biomes.desert = { when = 'x', top = 'sand' }", "biomes.desert.when", "the last biome"),
        (BIOMES, "biomes.desert.blend = 0.3", "biomes.desert.blend", "needs both"),
        (BIOMES, "functions.biome = 'x'", "biomes.plains.when", "own function"),
        (FLAT, "biomes = { alps.when = 'y - 90', plains = {} }", "biomes.alps.when", "cannot follow y"),
        (FLAT, "features.trees.forest = 'y_clamped_gradient(60, 90, 1, 0)'", "features.trees.forest", "follow y"),
        (FLAT, "features.trees = {}\nsurface = [{ top = 'sand' }]", "features.trees", "`trees = true`"),
        (FLAT, "features.trees.kinds.oak = 1\nbiomes.a.trees.birch = 1", "features.trees.kinds", "every biome"),
        (FLAT, "surface = [{ top = 'sand', trees = true }]", "surface.0.trees", "no trees"),
        (FLAT, "biomes = { a.when = 1, b = {} }", "biomes.b", "fits everywhere"),
        (FLAT, "features.villages.biomes = []", "features.villages.biomes", "no biome"),
        (FLAT, "sea_level = 0\nfeatures.lava_oceans = {}", "features.lava_oceans", "no sea"),
        (FLAT, "features.caves.highest = -20", "features.caves", "outside the world"),
        (FLAT, "ores.gold = { lowest = 300, highest = 400 }", "ores.gold", "outside the world"),
        (FLAT, "ores.gold.block = 'stone'", "ores.gold.block", "changes nothing"),
    ]);
}

#[test]
fn land_above_the_top_is_offered_the_least_height_that_fits() {
    for (text, height) in [
        ("functions.density = '400 - sqrt(x*x + z*z) / 4 - y'", 400),
        ("functions.density = '1000.5 - y'\nmin_y = -64", 1072),
        ("functions.density = 'max(70, 600 - sqrt(square(x - 900) + square(z + 400))) - y'", 608),
        ("functions.density = 'max(70 - y, 20 - abs(y - 330))'", 352),
        ("functions.density = '90 - y'\nheight = 64", 96),
    ] {
        let [Warning { kind: WarningKind::Clipped, fix: Some(fix), .. }] = &warnings(text)[..] else {
            panic!("{text}: {:?}", messages(text));
        };
        assert_eq!((fix.key, fix.value.as_integer()), ("height", Some(height)), "{text}");
        let mut document = Document::new("", text);
        document.set(&[fix.key], fix.value.clone()).unwrap();
        assert_eq!(messages(document.text()), [""; 0], "{text}");
    }
    assert_warned(&[
        ("", "functions.density = '9000 - y'", "functions.density", "lower the land"),
        ("", "functions.density = '-30 - y'", "functions.density", "lower `min_y`"),
    ]);
}

#[test]
fn what_is_deliberate_has_no_warning() {
    for (base, lines) in [
        // Roofs, a plateau that is cut on purpose, and noise that fills all space.
        ("", "functions.density = 'max(40 - y, y - 220)'"),
        ("", "functions.density = 'max(40 - y, 20 - abs(y - 250))'"),
        ("", "functions.density = 'min(400 - abs(x) - y, 256 - y)'"),
        ("", "functions.density = 'n(x, y, z)'\nnoises.n = { kind = 'gradient', wavelength = 40 }"),
        // Functions to sample, and what only they use.
        (FLAT, "functions.height = 'p * x'\nfunctions.densty = 1\nparams.p = 1"),
        (FLAT, "blocks = { brass = '#102030', podzol = '#102030' }\nsurface = [{ top = 'brass' }]"),
        (FLAT, "blocks.brass = '#102030'\nores.own.block = 'brass'\nfeatures.ores.enabled = false"),
        (FLAT, "features.caves = { enabled = false, width = 2 }"),
        (FLAT, "surface = [{ top = 'snow', when = 'y - 60' }, { top = 'grass' }]"),
        (FLAT, "biomes = { alps.when = 'x + y * 0', plains = {} }"),
        (NOISY, "noises.n = { kind = 'hash', wavelength = 1 }"),
        (NOISY, "noises.n = { kind = 'fnl:cellular', wavelength = 90, return_type = 'cell-value', period = 512 }"),
        ("", "functions.density = '80 + n(x, z / 90) - y'\nnoises.n = { kind = 'gradient', wavelength = [90, 1, 1] }"),
        (NOISY, "noises.n = { kind = 'gradient', wavelength = 90, octaves = 1, persistence = 0.7 }"),
        ("", "functions.density = '80 + n(x / 90, z / 90) - y'\nnoises.n = { kind = 'fnl:perlin', wavelength = 1 }"),
        (PACK, "blocks = { stone = '#102030', 'minecraft:water' = '#102030' }"),
        (PACK, "functions.density = 'densty'\nfunctions.densty = '70 - y'\nparams.erosion = 0"),
    ] {
        assert_eq!(messages(&format!("{base}{lines}")), [""; 0], "{lines}");
    }
}

fn presets() -> impl Iterator<Item = Document> {
    PRESETS.iter().map(Document::from).filter(|preset| !preset.has_source())
}

#[test]
fn no_preset_has_a_warning() {
    let found: Vec<_> = presets().flat_map(|preset| messages(preset.text())).collect();
    assert_eq!(found, [""; 0]);
    assert_eq!(messages(PACK), [""; 0]);
}

#[test]
fn a_setting_is_refused_for_its_own_warning_only() {
    let apply =
        |text: &str, setting: &str| Document::new("", text).apply(&[setting.into()]).map_err(|it| it.to_string());
    let misspelt = format!("{FLAT}blocks.stnoe = '#102030'\n");
    assert!(apply(&misspelt, "sea_level=9").is_ok());
    assert!(apply(&misspelt, "height=32").is_ok());
    assert!(apply(&misspelt, "blocks.stnoe=#000000").unwrap_err().starts_with("--set blocks.stnoe=#000000: "));
    assert!(apply(PACK, "functions.caves=64").unwrap_err().ends_with("did you mean `spires:caves`?"));
}

#[test]
fn a_setting_that_this_world_does_not_read_is_inactive() {
    let off = format!("{FLAT}features.caves.enabled = false\nfeatures.ores.enabled = false\n");
    let spare = format!("{FLAT}functions.spare = 'p'\nparams.p = 1\n");
    let one_octave = format!("{NOISY}noises.n = {{ kind = 'gradient', wavelength = 90, octaves = 1 }}\n");
    let fixed = format!("fixed_biome = 'plains'\n{BIOMES}");
    for (text, setting, part) in [
        (off.as_str(), "features.caves.width=2", "`features.caves` is off"),
        (&off, "ores.coal.size=20", "`features.ores` is off"),
        (&spare, "params.p=2", "only functions that the world does not use"),
        (FLAT, "functions.probe=x", "nothing uses the function"),
        (FLAT, "blocks.podzol=#102030", "has no `podzol`"),
        (&one_octave, "noises.n.persistence=0.9", "one octave"),
        (&fixed, "biomes.desert.top=sand", "`fixed_biome`"),
        (PACK, "functions.continents=1", "does not read `continents`"),
    ] {
        let applied = Document::new("", text).apply_as("--set", &[setting.into()]).unwrap();
        let error = applied.strict().err().map(|error| error.to_string()).unwrap_or_default();
        assert!(error.starts_with(&format!("--set {setting}: ")) && error.contains(part), "{setting}: {error}");
    }
    let applied = Document::new("", PACK).apply_as("--set", &["functions.'spires:caves'=1".into()]).unwrap();
    assert!(applied.strict().is_ok());
}

#[test]
fn a_setting_for_another_dimension_is_inactive() {
    let pack = tempfile::tempdir().unwrap();
    let folder = pack.path().join("data/minecraft/worldgen/noise_settings");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(pack.path().join("pack.mcmeta"), r#"{"pack": {"pack_format": 107, "description": ""}}"#).unwrap();
    for name in ["overworld.json", "nether.json"] {
        std::fs::write(folder.join(name), include_str!("../../../assets/blank-settings.json")).unwrap();
    }
    let inactive = |id: &str| {
        let setting = format!("settings.'minecraft:{id}'.sea_level=9");
        Document::open(pack.path()).unwrap().apply_as("--set", &[setting]).unwrap().inactive
    };
    assert!(inactive("nether")[0].message.contains("are not open"));
    assert_eq!(inactive("overworld"), []);
}

/// The key and the value of every number, switch and string in `item`.
fn leaves(item: &Item, key: &mut Vec<String>, found: &mut Vec<(Vec<String>, Value)>) {
    let children: Vec<(String, &Item)> = match item.as_table_like() {
        Some(table) => table.iter().map(|(name, child)| (name.into(), child)).collect(),
        None => (0..).map_while(|index: usize| Some((index.to_string(), item.get(index)?))).collect(),
    };
    if let Some(value) = item.as_value().filter(|value| !value.is_array() && !value.is_inline_table()) {
        found.push((key.clone(), value.clone()));
    }
    for (name, child) in children {
        key.push(name);
        leaves(child, key, found);
        key.pop();
    }
}

/// All of a recipe that can be seen: in the world, on the map, in the first view or in the panel.
fn appearance(recipe: &Recipe) -> String {
    let noises: Vec<_> = recipe.noises.iter().map(|noise| &noise.help).collect();
    let labels: Vec<_> = recipe.params.iter().map(|it| (&it.range, &it.help, &it.group, &it.kind)).collect();
    let colours: Vec<_> = recipe.biomes.iter().map(|biome| biome.colour).collect();
    let bands: Vec<_> = recipe.bands.list.iter().map(|band| &band.name).collect();
    let seen = (recipe.terrain_digest(), &recipe.palette, recipe.view, &recipe.description);
    format!("{seen:?} {noises:?} {labels:?} {colours:?} {bands:?}")
}

/// Values for a key, of which at least one should show. A number may have to cross a threshold first.
fn other_values(value: &Value, random: &mut fastrand::Rng) -> Vec<Value> {
    let step = random.i64(1..=3);
    match value {
        Value::Boolean(flag) => vec![(!flag.value()).into()],
        Value::Integer(number) => [step, 16 * step, -step].map(|step| (number.value() + step).into()).into(),
        Value::Float(number) => vec![(number.value() * (1.0 + 0.1 * step as f64) + 0.01).into()],
        Value::String(text) if text.value().starts_with('#') => vec![format!("#{:06x}", random.u32(..1 << 24)).into()],
        Value::String(text) => {
            [format!("({}) + {step}", text.value()), format!("({}) - 9", text.value())].map(Value::from).into()
        }
        _ => Vec::new(),
    }
}

#[test]
fn changing_any_key_of_a_preset_changes_the_world_the_view_or_the_messages() {
    /// The variations of `classic` share nearly all their keys with it, so they get a sample.
    const KEYS_OF_VARIATION: usize = 25;
    let mut random = fastrand::Rng::with_seed(14);
    let mut silent = Vec::new();
    for preset in presets() {
        let recipe = preset.check().unwrap();
        let before = appearance(&recipe);
        let mut keys = Vec::new();
        leaves(preset.text().parse::<DocumentMut>().unwrap().as_item(), &mut Vec::new(), &mut keys);
        assert!(keys.len() > 15, "{}", preset.name());
        if preset.name() != "classic" && crate::recipe::Customized::of(&recipe).is_some() {
            random.shuffle(&mut keys);
            keys.truncate(KEYS_OF_VARIATION);
        }
        for (key, value) in keys {
            let key: Vec<_> = key.iter().map(String::as_str).collect();
            // The game stores this setting and never uses it, as its help says.
            if key[..] == ["params", "depthNoiseScaleExponent", "value"] {
                continue;
            }
            let shows = |other: Value| {
                let mut document = preset.clone();
                document.set(&key, other).unwrap();
                document.check().map_or(true, |it| appearance(&it) != before || !document.warnings(&it).is_empty())
            };
            if !other_values(&value, &mut random).into_iter().any(shows) {
                silent.push(format!("{}: {}", preset.name(), key.join(".")));
            }
        }
    }
    assert_eq!(silent, [""; 0]);
}
