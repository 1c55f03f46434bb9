//! Edits to a pack, from the command line.
#![cfg(test)]

mod common;
#[path = "common/three_dimensions.rs"]
mod three_dimensions;

use std::fs;

use common::Sandbox;
use farlands::picture::{Image, Shot, View};
use serde_json::json;
use three_dimensions::*;

#[test]
fn the_command_line_sets_the_dimension_that_it_opens() {
    let sandbox = sandbox();
    recipe_file(&sandbox, "sea_level = 70");
    let sea_level =
        |arguments: &str| sandbox.run(&format!("show {arguments} --function sea_level --game game")).unwrap();
    for (arguments, expected) in [
        ("minecraft --set sea_level=100", "100"),
        ("base --dimension the_nether --set sea_level=40", "40"),
        ("base --set sea_level=40 --set source.dimension=the_nether", "40"),
        ("mine.toml", "70"),
        ("mine.toml --dimension the_nether", "32"),
        ("mine.toml --settings nether", "32"),
        ("mine.toml --set source.dimension=the_end", "0"),
    ] {
        assert_eq!(sea_level(arguments).trim(), expected, "{arguments}");
    }
    let (_, message) = sandbox.run("check base --set sea_level=high --game game").unwrap_err();
    assert!(message.contains("--set sea_level=high"), "{message}");
}

#[test]
fn an_edit_without_a_target_is_one_warning_in_a_file_and_an_error_in_a_setting() {
    let sandbox = sandbox();
    let run = |arguments: &str| sandbox.command(&format!("{arguments} --game game")).output().unwrap();
    for edit in [
        "constants.final_density.gone=1",
        "constants.'test:gone'.value=1",
        "noises.'test:gone'.first_octave=1",
        "settings.'test:gone'.sea_level=1",
    ] {
        recipe_file(&sandbox, edit);
        let opened = run("sample mine.toml --function density 0,0,0");
        let told = String::from_utf8_lossy(&opened.stderr);
        assert!(
            opened.status.success() && told.matches("warning:").count() == 1 && told.contains("set aside"),
            "{told}"
        );
        assert_eq!(run("check mine.toml").status.code(), Some(1), "{edit}");
        assert_eq!(run(&format!("show base --set {edit}")).status.code(), Some(1), "{edit}");
    }
    recipe_file(&sandbox, "settings.'minecraft:end'.functions.density = 'missing'");
    assert!(String::from_utf8_lossy(&run("check mine.toml").stderr).contains("`missing`"));
}

#[test]
fn a_patch_pack_finds_the_packs_beneath_it_or_names_them() {
    let sandbox = sandbox();
    let run = |arguments: &str| sandbox.run(&format!("{arguments} --game game"));
    fs::create_dir(sandbox.path("far")).unwrap();
    let expected = run("chunk base --set sea_level=80 --chunk 0,0").unwrap();
    for output in ["patch.zip", "far/patch.zip", "far/base"] {
        run(&format!("pack base --set sea_level=80 -o {output}")).unwrap();
        if output.starts_with("far") {
            let (_, message) = run(&format!("check {output}")).unwrap_err();
            assert!(message.contains("holds only changes to the pack `base`"), "{message}");
            assert!(run(&format!("chunk {output} --pack base --chunk 0,0")).unwrap() == expected);
        }
    }
    assert!(run("chunk patch.zip --chunk 0,0").unwrap() == expected);
    let meta = fs::read_to_string(sandbox.path("far/base/pack.mcmeta")).unwrap();
    assert!(meta.contains("\"base\"") && !meta.contains(['/', '\\']), "{meta}");
    let (_, message) = run("check minecraft --pack patch.zip").unwrap_err();
    assert!(message.contains("patch.zip was made to go on top of `base`, which is not beneath it"), "{message}");

    run("pack patch.zip --set cell=[8,4] -o second.zip").unwrap();
    write(&sandbox, "base", GROUND, &json!(1));
    let second = check(&open(&sandbox, "second.zip"));
    assert_eq!((second.sea_level, second.cell.width), (80, 8));
    assert!(second.source.unwrap().notes.iter().any(|note| note.contains("`base`, which has changed since")));
}

#[test]
fn a_screenshot_that_is_opened_with_another_game_gets_a_warning() {
    let sandbox = sandbox();
    let shot = Shot::new(&recipe_file(&sandbox, "sea_level = 70"), View::default(), [2, 2]).unwrap();
    fs::write(sandbox.path("shot.png"), shot.to_png(&Image::from_fn([2, 2], |_, _| [0; 3])).unwrap()).unwrap();
    write(&sandbox, "older", "version.json", &json!({"pack_version": 61}));
    write(&sandbox, "older", &settings_file("overworld"), &settings(63, json!(0)));
    for (game, is_warned) in [("game", false), ("older", true)] {
        let output = sandbox.command(&format!("chunk shot.png --chunk 0,0 --game {game}")).output().unwrap();
        let told = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{told}");
        assert_eq!(told.contains("Minecraft 26.2, but is opened with the data of Minecraft 1.21.4"), is_warned);
    }
}
