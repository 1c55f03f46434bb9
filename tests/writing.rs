//! No command loses a file that it was given, and a saved recipe differs only by its edit.
#![cfg(test)]
#![cfg(unix)]

mod common;

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use common::Sandbox;
use farlands::picture::{Image, Shot, View};
use farlands::recipe::Document;

const RECIPE: &str = "# Für später 🌋\nseed = 1\n\n[functions]\ndensity = '''\n50\n- y'''\n";
const MAP: &str = "map --area 0,0,16,16";

fn write_screenshot(sandbox: &Sandbox, name: &str) {
    let shot = Shot::new(&Document::new("flat", RECIPE), View::default(), [2, 2]).unwrap();
    fs::write(sandbox.path(name), shot.to_png(&Image::from_fn([2, 2], |_, _| [0; 3])).unwrap()).unwrap();
}

fn copy_example_pack(sandbox: &Sandbox, name: &str) {
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/packs/spires");
    assert!(Command::new("cp").arg("-r").arg(example).arg(sandbox.path(name)).status().unwrap().success());
}

/// Runs `command -o output`, which must fail for `cause` and leave the file as it is.
fn assert_refused(sandbox: &Sandbox, command: &str, output: &str, cause: &str) {
    let before = fs::read(sandbox.path(output)).unwrap();
    let (status, message) = sandbox.run(&format!("{command} -o {output}")).unwrap_err();
    assert!(status == 1 && message.contains(cause), "{command} -o {output}: {message}");
    assert_eq!(fs::read(sandbox.path(output)).unwrap(), before);
}

#[test]
fn no_command_replaces_its_screenshot_or_a_read_only_file() {
    let sandbox = Sandbox::new();
    write_screenshot(&sandbox, "shot.png");
    symlink("shot.png", sandbox.path("soft.png")).unwrap();
    fs::hard_link(sandbox.path("shot.png"), sandbox.path("hard.png")).unwrap();
    fs::write(sandbox.path("locked.png"), "kept").unwrap();
    fs::set_permissions(sandbox.path("locked.png"), Permissions::from_mode(0o444)).unwrap();

    let mut commands =
        vec!["map shot.png --area 0,0,16,16", "export soft.png --area 0,0,16,16", "slice shot.png --size 16x16"];
    if cfg!(feature = "app") {
        commands.extend([
            "shot shot.png",
            "sweep shot.png --vary seed=1,2",
            "film shot.png --orbit --frames 2",
            "film density --path shot.png,shot.png --frames 2",
            "compare shot.png density",
            "compare density shot.png",
        ]);
    }
    for command in commands {
        for output in ["./shot.png", "soft.png", "hard.png"] {
            assert_refused(&sandbox, command, output, "would replace the input");
        }
        assert_refused(&sandbox, command, "locked.png", "read-only");
    }
}

#[test]
fn recipes_and_packs_are_inputs_too() {
    let sandbox = Sandbox::new();
    copy_example_pack(&sandbox, "pack");
    fs::write(sandbox.path("pack/pack.png"), "an icon").unwrap();
    fs::write(sandbox.path("pack/data/notes.png"), "not read, but part of the pack").unwrap();
    fs::write(sandbox.path("flat.toml"), RECIPE).unwrap();
    fs::write(sandbox.path("preset.txt"), "{\"seaLevel\":40}").unwrap();
    fs::write(sandbox.path("loose.json"), "0.5").unwrap();
    fs::write(sandbox.path("on-pack.toml"), "source.packs = ['pack']").unwrap();
    sandbox.run("pack flat.toml -o flat.zip").unwrap();

    for (number, (world, file)) in [
        ("flat.toml", "flat.toml"),
        ("preset.txt", "preset.txt"),
        ("loose.json", "loose.json"),
        ("pack --pack flat.zip --dimension overworld", "flat.zip"),
        ("pack", "pack/pack.png"),
        ("pack", "pack/data/notes.png"),
        ("on-pack.toml", "pack/pack.mcmeta"),
        ("on-pack.toml", "pack/data/spires/worldgen/density_function/land.json"),
    ]
    .into_iter()
    .enumerate()
    {
        let link = format!("link-{number}.png");
        symlink(file, sandbox.path(&link)).unwrap();
        assert_refused(&sandbox, &format!("{MAP} {world}"), &link, "the input");
    }

    // An earlier output is no input, even in the pack's own folder.
    for _ in 0..2 {
        sandbox.run(&format!("{MAP} pack -o map.png")).unwrap();
        sandbox.run(&format!("{MAP} pack -o pack/map.png")).unwrap();
    }
}

#[test]
fn a_link_to_a_recipe_finds_its_packs_and_is_saved_through() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("project")).unwrap();
    copy_example_pack(&sandbox, "project/pack");
    let text = "seed = 1\n\n[source]\npacks = ['pack']\n";
    fs::write(sandbox.path("project/world.toml"), text).unwrap();
    symlink("project/world.toml", sandbox.path("link.toml")).unwrap();
    sandbox.run("check link.toml").unwrap();

    let mut document = Document::open(sandbox.path("link.toml")).unwrap();
    document.set(&["seed"], 2).unwrap();
    document.save(&sandbox.path("link.toml")).unwrap();
    assert_eq!(fs::read_to_string(sandbox.path("project/world.toml")).unwrap(), text.replace('1', "2"));
}

#[test]
fn saving_a_recipe_changes_only_the_edit() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    type Encoder<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let forms: [Encoder; 5] = [
        &|text| text.into(),
        &|text| text.replacen('\n', "\r\n", 1).into(),
        &|text| windows(text).into(),
        &|text| windows(text).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        &|text| windows(text).encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in forms {
        let sandbox = Sandbox::new();
        let file = sandbox.path("world.toml");
        fs::write(&file, encode(RECIPE)).unwrap();
        let mut document = Document::open(&file).unwrap();
        assert_eq!(document.text(), RECIPE);
        document.set(&["seed"], 2).unwrap();
        document.save(&file).unwrap();
        assert_eq!(fs::read(&file).unwrap(), encode(&RECIPE.replace("seed = 1", "seed = 2")));
    }
}
