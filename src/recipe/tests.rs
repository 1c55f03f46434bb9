//! Tests of reading and editing recipes: defaults, faults and digests.

use super::*;
use crate::density::Cell;
use crate::noise::Seed;

const RECIPE: &str = r#"# Hills.
version = 1
seed = "hello"

[params]
ground = { value = 96, min = 0, max = 255, help = "Raises the land" } # metres
squash = 0.01 # per block

[noises.land]
kind = "gradient"
wavelength = 256

[functions]
density = """
interpolated(
    land(x, y, z) - depth)"""
depth = "(y - ground) * squash"
"#;

fn applied(settings: &[&str]) -> Result<(Document, Recipe), String> {
    let mut document = Document::new("hills.toml", RECIPE);
    let settings: Vec<_> = settings.iter().map(|setting| setting.to_string()).collect();
    let recipe = document.apply(&settings).map_err(|error| error.to_string())?;
    Ok((document, recipe))
}

fn digest(text: &str) -> u64 {
    Document::new("", text).check().unwrap().terrain_digest()
}

#[test]
fn missing_keys_take_their_defaults() {
    let (_, recipe) = applied(&[]).unwrap();
    assert_eq!((recipe.seed, recipe.sea_level, recipe.min_y, recipe.height), (Seed(99_162_322), 63, 0, 256));
    assert_eq!(recipe.cell, Cell { width: 8, height: 4 });
    let crate::noise::NoiseSource::Fractal { settings: noise, .. } = recipe.noises[0].source else {
        panic!("not a fractal")
    };
    assert_eq!((noise.octaves, noise.persistence, noise.lacunarity), (1, 0.5, 2.0));
    assert_eq!(recipe.graph.sample(recipe.function("depth").unwrap(), [0.0, 196.0, 0.0]), 1.0);
}

#[test]
fn every_preset_is_valid_and_explains_its_controls() {
    for preset in PRESETS.iter().filter(|&preset| !Document::from(preset).has_source()) {
        let recipe = Document::from(preset).check().unwrap();
        assert!(!recipe.description.is_empty());
        for Param { name, value, range, help, kind, .. } in &recipe.params {
            let fits = *kind == ParamKind::Switch || range.as_ref().unwrap().contains(value);
            assert!(fits && !help.is_empty(), "{}: {name}", preset.name);
        }
        assert!(recipe.noises.iter().all(|noise| !noise.help.is_empty()));
    }
}

#[test]
fn a_fault_names_its_file_line_and_key() {
    for (right, wrong, expected) in [
        (
            "wavelength",
            "wavelenght",
            "11:1: noises.land.wavelenght: unknown key `wavelenght`; did you mean `wavelength`?",
        ),
        ("= 256", "= 0", "11:14: noises.land.wavelength: expected 0.000001 to"),
        ("= 256", "= nan", "11:14: noises.land.wavelength: expected a finite number"),
        (
            "= 256",
            "= \"256\"",
            "11:14: noises.land.wavelength: expected a finite number; write a number without quotes",
        ),
        ("\"gradient\"", "\"gradiant\"", "10:8: noises.land.kind: unknown kind of noise `gradiant`; did you mean"),
        ("- depth", "- dpeth", "16:21: functions.density: unknown name `dpeth`; did you mean `depth`?"),
        ("* squash", "* density", "17:25: functions.depth: `density` depends on itself: density → depth → density"),
        ("density =", "densty =", "13:1: functions: `density` is missing: is `densty` a misspelling?"),
        ("squash = ", "y = 1\nsquash = ", "7:1: params.y: `y` is already a coordinate"),
        ("version = 1", "version = 2\nnew = 1", "2:11: version: this recipe is of version 2"),
        ("version = 1", "cell = [8, 3]", "2:12: cell.1: expected 1, 2, 4, 8 or 16"),
        ("version = 1", "height = 100", "2:10: height: must be a multiple of 16"),
        (
            "version = 1",
            "surface = [{ top = 'gras' }]",
            "2:20: surface.0.top: unknown block `gras`; did you mean `grass`?",
        ),
    ] {
        let error = Document::new("hills.toml", &RECIPE.replace(right, wrong)).check().unwrap_err().to_string();
        assert!(error.contains(&format!("hills.toml:{expected}")), "{wrong}: {error}");
    }
}

#[test]
fn the_first_view_may_be_wherever_a_camera_may() {
    let (farthest, highest) = (crate::terrain::WORLD_RADIUS as f64, crate::lod::Pose::HIGHEST);
    let at = |x: f64, y: f64| applied(&[&format!("view.at=[{x}, {y}, 0]")]).map(|(_, recipe)| recipe.view.at);
    assert_eq!(at(-farthest, highest), Ok(Some([-farthest, highest, 0.0])));
    assert!(at(farthest + 1.0, 0.0).is_err() && at(0.0, highest + 1.0).is_err());
}

#[test]
fn every_fault_is_reported_once() {
    let text = RECIPE.replace("0.01", "[]").replace("256", "-1").replace("(y -", "(y ~");
    let faults = Document::new("", &text).check().unwrap_err().faults;
    let keys: Vec<_> = faults.iter().map(|fault| fault.key.as_str()).collect();
    assert_eq!(keys, ["params.squash", "noises.land.wavelength", "functions.depth"]);
}

#[test]
fn files_as_people_save_them_give_the_same_world() {
    for text in
        [RECIPE.replace('\n', "\r\n"), format!("\u{feff}{RECIPE}"), RECIPE.replace("version = 1", "height = 256.0")]
    {
        assert_eq!(digest(&text), digest(RECIPE));
    }
    let comma = Document::new("", &RECIPE.replace("0.01", "0,01")).check().unwrap_err();
    assert!(comma.to_string().contains("decimals with a point"), "{comma}");
}

#[test]
fn edits_keep_comments_ranges_and_help() {
    let (document, _) = applied(&["params.ground=70", "params.squash = 0.02"]).unwrap();
    assert_eq!(document.text(), RECIPE.replace("96", "70").replace("0.01", "0.02"));
}

#[test]
fn settings_reach_every_kind_of_key() {
    let (_, recipe) = applied(&[
        "cell=[4,8]",
        "cell.0=2",
        "seed=two words",
        "params.squash.max=1",
        "noises.land.kind=noise-rs:value",
        "noises.extra.kind=gradient",
        "noises.extra.wavelength=9",
        "params.lift=3",
        "functions.density=interpolated(extra(x, z) + land(x, z) + lift - y)",
        "functions.probe=7",
        "blocks.stone=#ff0000",
    ])
    .unwrap();
    assert_eq!((recipe.cell, Some(recipe.seed)), (Cell { width: 2, height: 8 }, Seed::from_text("two words")));
    assert_eq!((recipe.params[1].value, *recipe.params[1].range.as_ref().unwrap().end()), (0.01, 1.0));
    assert_eq!(recipe.graph.as_constant(recipe.function("probe").unwrap()), Some(7.0));
    assert_eq!((recipe.noises.len(), recipe.palette.blocks()[0].colour), (2, [255, 0, 0]));
}

#[test]
fn a_wrong_setting_is_blamed_and_never_ignored() {
    for (setting, expected) in [
        ("params.sqash=1", "did you mean `squash`?"),
        ("params.other=1", "the choices are ground, squash"),
        ("noises.lnd.octaves=2", "did you mean `land`?"),
        ("functions.densty=1", "did you mean `density`?"),
        ("noises.land.octave=2", "did you mean `octaves`?"),
        ("noises.land.octaves=65", "from 1 to 64"),
        ("sea_levle=2", "did you mean `sea_level`?"),
        ("params.squash=0,5", "with a point"),
        ("seed.x=1", "`seed` has no `x`"),
        ("seed", "expected KEY=VALUE"),
    ] {
        let error = applied(&[setting]).unwrap_err();
        assert!(error.starts_with(&format!("--set {setting}: ")) && error.contains(expected), "{error}");
    }
}

#[test]
fn a_misspelt_setting_never_becomes_a_new_entry() {
    let with = |setting: &str| crate::terrain::tests::first_highlands().apply(&[setting.into()]);
    for (setting, meant) in [
        ("biomes.dessert.top=snow", "desert"),
        ("biomes.ocean.values.hils=2", "hills"),
        ("biomes.desert.values.hils=2", "hills"),
        ("biomes.desert.values={hills=1, clifs=2}", "cliffs"),
        ("ores.coall.block=gold_ore", "coal"),
        ("blocks.stnoe=#102030", "stone"),
    ] {
        let error = with(setting).unwrap_err().to_string();
        assert!(error.starts_with(&format!("--set {setting}: ")), "{error}");
        assert!(error.ends_with(&format!("did you mean `{meant}`?")), "{error}");
    }
    assert!(with("ores.coal2.block=coal_ore").is_ok());
    assert!(with("biomes.glacier.top=snow").unwrap_err().to_string().contains("never chosen"));
}

#[test]
fn only_edits_that_change_blocks_change_the_digest() {
    let with = |setting| applied(&[setting]).unwrap().1.terrain_digest();
    for same in ["blocks.stone=#112233", "params.ground.help=Up", "functions.unused=x"] {
        assert_eq!(with(same), digest(RECIPE), "{same}");
    }
    for different in ["seed=1", "sea_level=1", "cell=[4,4]", "params.ground=95", "noises.land.octaves=2"] {
        assert_ne!(with(different), digest(RECIPE), "{different}");
    }
}

#[test]
fn a_long_chain_of_functions_needs_no_deep_stack() {
    let chain: String = (0..20_000).map(|link| format!("f{link} = 'f{} + y'\n", link + 1)).collect();
    let recipe = Document::new("", &format!("[functions]\ndensity = 'f0'\n{chain}f20000 = 0")).check().unwrap();
    assert_eq!(recipe.graph.sample(recipe.density, [0.0, 1.0, 0.0]), 20_000.0);
}
