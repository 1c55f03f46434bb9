//! Every key and option has an effect, or the command says that it has none.
#![cfg(test)]

mod common;

use std::fs;
use std::path::Path;

use common::Sandbox;
use farlands::Terrain;
use farlands::picture::{Image, Shot, View};
use farlands::recipe::Document;
use serde_json::{Value, json};

const CONE: &str = "[functions]\ndensity = '400 - sqrt(x*x + z*z) / 4 - y'";

fn sandbox_with(recipe: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("world.toml"), recipe).unwrap();
    sandbox
}

/// What a command that succeeds prints on standard error.
fn remarks(sandbox: &Sandbox, arguments: &str) -> String {
    let output = sandbox.command(arguments).output().unwrap();
    let remarks = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{arguments}: {remarks}");
    remarks
}

/// The names of the blocks of the column at the origin, from the floor up.
fn column(sandbox: &Sandbox, world: &str) -> Vec<String> {
    let chunk: Value = serde_json::from_str(&sandbox.run(&format!("chunk {world} --chunk 0,0")).unwrap()).unwrap();
    let indices =
        chunk["blocks"].as_array().unwrap().iter().step_by(16).take(chunk["height"].as_u64().unwrap() as usize);
    indices.map(|index| chunk["palette"][index.as_u64().unwrap() as usize].as_str().unwrap().into()).collect()
}

#[test]
fn check_fails_on_a_warning_and_other_commands_print_it() {
    let misplaced = "[params]\nseed = 5\nmin_y = -64\n[functions]\ndensity = '70 - y'";
    for (recipe, parts) in [
        (misplaced, ["world.toml:2:1: params.seed: ", "world.toml:3:1: params.min_y: "]),
        (CONE, ["land is cut off at y = 256", "`height = 400` fits it"]),
    ] {
        let sandbox = sandbox_with(recipe);
        let (status, told) = sandbox.run("check world.toml").unwrap_err();
        let printed = remarks(&sandbox, "chunk world.toml --chunk 0,0");
        assert!(status == 1 && parts.iter().all(|part| told.contains(part) && printed.contains(part)), "{told}");
    }
    assert!(sandbox_with(CONE).run("check world.toml --set height=400").unwrap().contains("no faults"));
}

#[test]
fn a_setting_that_nothing_reads_fails_unless_it_is_sampled_or_written_out() {
    let sandbox = Sandbox::new();
    let (status, told) = sandbox.run("chunk density --chunk 0,0 --set functions.probe=7").unwrap_err();
    assert!(status == 1 && told.contains("--set functions.probe=7: "), "{told}");
    assert_eq!(sandbox.run("sample density --set functions.probe=7 --function probe 0,0,0").unwrap(), "7\n");
    assert_eq!(remarks(&sandbox, "slice density --set functions.probe=x --function 2*probe --size 4x4 -o a.png"), "");
    assert!(remarks(&sandbox, "sample density --set functions.probe=7 0,0,0").contains("nothing uses"));
    assert!(sandbox.run("show density --set functions.probe=7").unwrap().contains("probe = 7"));
}

#[test]
fn options_that_conflict_or_cannot_apply_are_a_wrong_call() {
    let mut calls = vec![
        ("check --seed 7 --set seed=8", "both set `seed`"),
        ("check --set params.erosion=1 --set params.erosion=2", "both set `params.erosion`"),
        ("check --set cell.0=2 --set cell=[4,4]", "both set `cell`"),
        ("check --dimension the_end --set source.dimension=the_nether", "both set `source.dimension`"),
        ("check density --dimension the_end", "need a world made from packs"),
        ("map --area 0,0,4,4 -o a.png --y 9", "--y is for the layer of a function"),
        ("map --area 0,0,4,4 -o a.png --layer height --range 0,9", "--range is for"),
        ("slice -o a.png --blocks --function height", "cannot be used with"),
        ("slice -o a.png --blocks --raw", "cannot be used with"),
        ("export --area 0,0,4,4 -o a.glb --smooth --no-smooth", "cannot be used with"),
        ("export --area 0,0,4,4 -o a.npy --no-smooth", "must end in .glb"),
        ("map --area 0,0,4,4 -o a.png --set view.time=3", "has no camera"),
        ("export --area 0,0,4,4 -o a.glb --set view.time=3", "has no camera"),
        ("export --area 0,0,4,4 -o a.npy --set view.smooth=true", "has no camera"),
    ];
    if cfg!(feature = "app") {
        calls.extend([
            ("shot -o a.png --smooth --xray caves", "always shows blocks"),
            ("shot -o a.png --cut y=900", "misses the world"),
            ("shot -o a.png --time 9 --set view.time=8", "both set `view.time`"),
            ("shot -o a.png --debug holes --haze 2", "--haze has no effect"),
            ("bench retune --time 9", "--time has no effect"),
            ("bench retune --haze 2", "--haze has no effect"),
            ("bench retune --debug lod", "--debug has no effect"),
            ("bench retune --chunk-borders", "--chunk-borders has no effect"),
            ("sweep -o a.png --vary seed=1,2 --seed 7", "both set `seed`"),
            ("sweep -o a.png --vary seed=1,2 --steps 5", "--steps is for a range"),
            ("film -o a.png --orbit --bounce", "--vary"),
            ("film -o frames --orbit --fps 12", "--fps has no effect"),
            ("film -o a.png --path a.png,b.png --at 0,0,0", "cannot be used with"),
            ("film -o a.png --vary view.time=6..18 --time 9", "both set the time"),
            ("film -o a.png --vary seed=1..9 --radius 9", "--orbit"),
            ("sweep -o a.png --vary view.time=6..18", "share one view"),
            ("compare end end -o a.png --set-b params.dome.max=9", "only for the panel"),
        ]);
    }
    for (arguments, part) in calls {
        let failure = Sandbox::new().run(arguments).unwrap_err();
        assert!(failure.0 == 2 && failure.1.contains(part), "{arguments}: {failure:?}");
    }
    assert_eq!(remarks(&Sandbox::new(), "check density --seed 7 --set seed=7 --set cell=[4,4] --set cell.0=2"), "");
}

#[test]
fn an_option_that_every_command_takes_gets_a_note_where_it_does_nothing() {
    let sandbox = sandbox_with("functions.density = '70 - y'\nfunctions.flat = 'x'");
    for arguments in [
        "presets --seed 7",
        "customized classic --seed 7",
        "check world.toml --seed 7",
        "check world.toml --game game.jar",
        "map world.toml --area 0,0,4,4 -o a.png --layer flat --y 9",
    ] {
        assert!(remarks(&sandbox, arguments).contains("no effect"), "{arguments}");
    }
}

#[test]
fn a_preset_after_an_equals_sign_is_not_a_recipe() {
    let sandbox = sandbox_with("options = '{\"seaLevel\":40,\"useCaves\":false}'\n");
    assert!(sandbox.run("customized world.toml").unwrap().contains("\"seaLevel\":40,\"useCaves\":false"));
}

#[test]
fn a_screenshot_of_0_1_0_keeps_the_world_in_its_picture() {
    const RECIPE: &str = "[params]\nsea_level = 100\n[functions]\ndensity = 'sea_level - 50 - y'\nrise = 'y - 40'\n\
                          [[surface]]\ntop = 'snow'\nwhen = 'rise # high up'\n[[surface]]\ntop = 'grass'\n";
    let sandbox = sandbox_with(RECIPE);
    let image = Image::from_fn([2, 2], |_, _| [0; 3]);
    let record = json!({"version": 1, "name": "old", "recipe": RECIPE, "size": [2, 2], "view": {}});
    fs::write(sandbox.path("old.png"), image.to_png(Some(("Farlands", record.to_string()))).unwrap()).unwrap();
    let shot = Shot::new(&Document::new("new", RECIPE), View::default(), [2, 2]).unwrap();
    fs::write(sandbox.path("new.png"), shot.to_png(&image).unwrap()).unwrap();

    for (world, top, sea_level) in [("old.png", "grass", 63), ("new.png", "snow", 100), ("world.toml", "snow", 100)] {
        let blocks = column(&sandbox, world);
        assert_eq!([&blocks[49], &blocks[sea_level - 1], &blocks[sea_level]], [top, "water", "air"], "{world}");
        assert!(sandbox.run(&format!("check {world}")).is_ok() && Terrain::open(sandbox.path(world)).is_ok());
    }
}

/// Copies the example pack, which needs no game, to the folder `name`.
fn copy_spires(sandbox: &Sandbox, name: &str) {
    fn copy(from: &Path, to: &Path) {
        fs::create_dir_all(to).unwrap();
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            if entry.path().is_dir() {
                copy(&entry.path(), &to.join(entry.file_name()));
            } else {
                fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
            }
        }
    }
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/packs/spires"), &sandbox.path(name));
}

/// The pack `base`, and beside it `patch.zip`, which raises its sea to 100.
fn sandbox_with_patch() -> Sandbox {
    let sandbox = Sandbox::new();
    copy_spires(&sandbox, "base");
    sandbox.run("pack base --set sea_level=100 -o patch.zip").unwrap();
    sandbox
}

fn save_screenshot(document: &Document, path: &Path) {
    let shot = Shot::new(document, View::default(), [2, 2]).unwrap();
    fs::write(path, shot.to_png(&Image::from_fn([2, 2], |_, _| [0; 3])).unwrap()).unwrap();
}

/// What a command that fails with status 1 prints on standard error.
#[track_caller]
fn failure(sandbox: &Sandbox, arguments: &str) -> String {
    let (status, told) = sandbox.run(arguments).expect_err(arguments);
    assert_eq!(status, 1, "{arguments}: {told}");
    told
}

#[test]
fn a_pack_that_is_found_and_given_or_given_twice_is_loaded_once() {
    let sandbox = sandbox_with_patch();
    copy_spires(&sandbox, "elsewhere/base");
    save_screenshot(&Document::open(sandbox.path("patch.zip")).unwrap(), &sandbox.path("shot.png"));
    for world in [
        "patch.zip --pack base",
        "patch.zip --pack elsewhere/base",
        "shot.png --pack base",
        "shot.png --pack elsewhere/base",
        "base --pack patch.zip --pack elsewhere/../base",
    ] {
        assert_eq!(sandbox.run(&format!("sample {world} --function sea_level 0,0,0")).unwrap(), "100\n", "{world}");
    }
    assert!(remarks(&sandbox, "check base --pack ./base").contains("has that pack already"));
    fs::write(sandbox.path("twice.toml"), "source.packs = ['base', 'patch.zip', './base']").unwrap();
    assert!(failure(&sandbox, "check twice.toml").contains("listed twice"));
}

#[cfg(unix)]
#[test]
fn a_link_to_a_patch_pack_finds_the_base_beside_its_target() {
    let sandbox = sandbox_with_patch();
    fs::create_dir(sandbox.path("links")).unwrap();
    std::os::unix::fs::symlink("../patch.zip", sandbox.path("links/patch.zip")).unwrap();
    assert_eq!(sandbox.run("sample links/patch.zip --function sea_level 0,0,0").unwrap(), "100\n");
}

#[test]
fn a_setting_of_1_8_that_changes_nothing_fails() {
    let sandbox = Sandbox::new();
    let classic = sandbox.run("show classic").unwrap();
    fs::write(sandbox.path("copy.toml"), classic.replace("[params]\n", "[params]\nseaLevel = 100\n")).unwrap();
    for world in ["classic --set params.seaLevel=100", "copy.toml"] {
        assert!(failure(&sandbox, &format!("check {world}")).contains("did you mean `sea_level`?"), "{world}");
    }
    assert!(failure(&sandbox, "check classic --set params.depthNoiseScaleExponent=2").contains("no formula reads"));
    let preset = sandbox.run("customized classic --set params.depthNoiseScaleExponent=2").unwrap();
    assert!(preset.contains("\"depthNoiseScaleExponent\":2"), "{preset}");

    fs::write(sandbox.path("typo.json"), r#"{"sealevel": 40}"#).unwrap();
    assert!(failure(&sandbox, "check typo.json").contains("warning: typo.json: `sealevel` is ignored"));
    fs::write(sandbox.path("later.json"), r#"{"seaLevel": 40, "useMansions": true, "_comment": ""}"#).unwrap();
    assert!(remarks(&sandbox, "check later.json").starts_with("note: "));
}

#[test]
fn a_setting_that_only_inactive_keys_read_fails() {
    let sandbox = sandbox_with(
        "[params]\namount = 4\nground = 70\n[functions]\ndensity = 'ground - y'\ndoubled = '2 * amount'\n\
         [features.dungeons]\nenabled = false\ntries = 'doubled + ground'",
    );
    for (settings, cause) in [
        ("classic --set params.useDungeons=false --set params.dungeonChance=50", "`features.dungeons` is off"),
        ("classic --set features.ores.enabled=false --set params.coalSize=3", "`features.ores` is off"),
        ("world.toml --set params.amount=5", "`features.dungeons.tries` reads it"),
        ("world.toml --set functions.doubled=5", "`features.dungeons.tries` reads it"),
    ] {
        let told = failure(&sandbox, &format!("check {settings}"));
        assert!(told.contains(cause), "{told}");
    }
    for settings in [
        "classic --set params.useDungeons=false",
        "classic --set params.dungeonChance=50",
        "world.toml --set params.ground=80",
    ] {
        assert_eq!(remarks(&sandbox, &format!("check {settings}")), "");
    }
}

#[test]
fn a_setting_of_an_unknown_name_is_blamed_and_gets_the_choices() {
    let sandbox = Sandbox::new();
    for (setting, expected) in [
        ("noises.land.octaves=6", "unknown noise `land`; the choices are"),
        ("params.mountains=3", "unknown parameter `mountains`; the choices are"),
        ("params.other.max=3", "unknown parameter `other`; the choices are"),
    ] {
        let told = failure(&sandbox, &format!("check --set params.erosion=9 --set {setting} --seed 1"));
        assert!(told.starts_with(&format!("error: --set {setting}: ")) && told.contains(expected), "{told}");
        assert_eq!(told.lines().count(), 1, "{told}");
    }
    for advice in [sandbox.run("check --help").unwrap(), failure(&sandbox, "check --set seed")] {
        let example = advice.split_whitespace().find(|word| word.starts_with("noises.")).unwrap();
        sandbox.run(&format!("check --set {}", example.trim_end_matches(';'))).unwrap();
    }
}

#[test]
fn check_fails_on_a_screenshot_that_was_taken_with_another_game() {
    let sandbox = sandbox_with_patch();
    let settings = sandbox.path("game/data/minecraft/worldgen/noise_settings");
    fs::create_dir_all(&settings).unwrap();
    fs::write(settings.join("overworld.json"), "{}").unwrap();
    fs::write(sandbox.path("game/version.json"), r#"{"pack_version": {"data_major": 107, "data_minor": 1}}"#).unwrap();
    let mut document = Document::open(sandbox.path("base")).unwrap();
    document.set_game(&sandbox.path("game"));
    save_screenshot(&document, &sandbox.path("shot.png"));
    sandbox.run("check shot.png --game game").unwrap();

    fs::write(settings.join("overworld.json"), "{ }").unwrap();
    assert!(failure(&sandbox, "check shot.png --game game").contains("warning: shot.png: this picture was taken"));
}

#[test]
fn a_place_is_in_the_file_on_disk_or_is_left_out() {
    let sandbox = sandbox_with("[source]\npacks = ['base']\n[constants.final_density]\nnowhere = 0.3\n");
    copy_spires(&sandbox, "base");
    for options in ["", "--seed 7", "--set sea_level=70", "--settings overworld --seed 7"] {
        let told = failure(&sandbox, &format!("check world.toml {options}"));
        assert!(told.contains("warning: world.toml:4:1: "), "{options}: {told}");
    }
    fs::write(sandbox.path("inline.toml"), "params = { unused = 1, ground = 70 }\nfunctions.density = 'ground - y'")
        .unwrap();
    assert!(failure(&sandbox, "check inline.toml --set params.ground=100").contains("inline.toml: params.unused: "));
}
