//! Which installed game a world gets. Each game here has its sea at a level of its own.

use std::fs;
use std::io::Write;

use farlands::picture::{Image, Shot, View};
use farlands::recipe::Document;
use serde_json::json;
use zip::write::SimpleFileOptions;

use super::{SETTINGS_FOLDER, Sandbox, settings, write};

fn in_mojangs(name: &str) -> String {
    format!("home/.minecraft/versions/{name}/{name}.jar")
}

impl Sandbox {
    /// A name with a `w` is a snapshot's. A game with no sea level has no terrain files.
    fn write_jar(&self, path: &str, name: &str, format: u32, sea_level: Option<i32>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        let version = json!({"id": name, "name": name, "stable": !name.contains('w'), "pack_version": format});
        let terrain = sea_level.map(|level| (format!("{SETTINGS_FOLDER}/overworld.json"), settings(level)));
        let mut zip = zip::ZipWriter::new(fs::File::create(self.path(path)).unwrap());
        for (file, contents) in [("version.json".to_owned(), version)].into_iter().chain(terrain) {
            zip.start_file(file, SimpleFileOptions::default()).unwrap();
            zip.write_all(contents.to_string().as_bytes()).unwrap();
        }
        zip.finish().unwrap();
    }

    fn install(&self, name: &str, format: u32, sea_level: i32) {
        self.write_jar(&in_mojangs(name), name, format, Some(sea_level));
    }

    /// A pack in the format before 26.3, which leaves the sea as the game has it.
    fn write_old_pack(&self, name: &str, lowest: u32, highest: u32) {
        self.write_pack(name, &[("minecraft/worldgen/noise/erosion", json!({"firstOctave": -3, "amplitudes": [1]}))]);
        let pack = json!({"description": "", "pack_format": lowest, "supported_formats": [lowest, highest]});
        write(&self.path(name).join("pack.mcmeta"), json!({"pack": pack}).to_string());
    }
}

#[test]
fn each_launchers_jar_is_found_and_so_is_one_in_a_folder_that_is_given() {
    let prism = "libraries/com/mojang/minecraft/1.21.4/minecraft-1.21.4-client.jar";
    for (launcher, jar) in [
        (".minecraft", "versions/1.21.4/1.21.4.jar"),
        (".local/share/PrismLauncher", prism),
        (".var/app/org.prismlauncher.PrismLauncher/data/PrismLauncher", prism),
        (".local/share/ModrinthApp", "meta/versions/1.21.4-0.16.9/1.21.4-0.16.9.jar"),
        ("curseforge/minecraft", "Install/versions/1.21.4/1.21.4.jar"),
        ("Documents/curseforge/minecraft", "Install/versions/1.21.4/1.21.4.jar"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write_jar(&format!("home/{launcher}/{jar}"), "1.21.4", 61, Some(14));
        write(&sandbox.path(&in_mojangs("fabric-loader")), "");
        sandbox.assert_opens("minecraft", 14, "");
        sandbox.assert_opens(&format!("minecraft --game home/{launcher}"), 14, "");
    }
}

#[test]
fn jars_without_terrain_and_snapshots_are_passed_over_and_named() {
    let sandbox = Sandbox::new();
    sandbox.write_jar(&in_mojangs("1.19.2"), "1.19.2", 10, None);
    sandbox.write_pack("whole", &[("minecraft/worldgen/noise_settings/overworld", settings(5))]);
    sandbox.assert_opens("whole", 5, "no game is used. Passed over: 1.19.2 (its jar has no terrain files)");
    sandbox.assert_refuses("minecraft", "Passed over: 1.19.2");
    sandbox.assert_refuses("minecraft --game home/.minecraft", "none of its games can be used: 1.19.2");

    sandbox.install("25w02a", 62, 25);
    sandbox.assert_opens("minecraft", 25, "");
    sandbox.install("1.21.4", 61, 14);
    sandbox.assert_opens("minecraft", 14, "25w02a (a snapshot)");
    sandbox.install("26w30a", 112, 26);
    sandbox.assert_opens("minecraft", 14, "26w30a (its format is not read)");
    sandbox.install("1.21.9", 88, 19);
    sandbox.install("1.21.10", 88, 20);
    sandbox.assert_opens("minecraft", 20, "the game is Minecraft 1.21.10");
}

#[test]
fn a_pack_gets_a_game_that_it_is_written_for() {
    let sandbox = Sandbox::new();
    sandbox.install("1.21", 48, 10);
    sandbox.install("1.21.4", 61, 14);
    sandbox.install("26.2", 107, 22);
    sandbox.install("26.3", 121, 23);
    for (lowest, highest, sea_level, note) in [
        (48, 48, 10, "26.2 (the packs are for another version)"),
        (48, 71, 14, "the game is Minecraft 1.21.4"),
        (15, 15, 10, "the game is Minecraft 1.21."),
        (15, 999, 22, "Passed over: 26.3 ("),
    ] {
        sandbox.write_old_pack("pack", lowest, highest);
        sandbox.assert_opens("pack", sea_level, note);
    }
}

#[test]
fn a_named_version_beats_the_remembered_game_which_beats_the_newest() {
    let sandbox = Sandbox::new();
    sandbox.install("1.21", 48, 10);
    sandbox.install("1.21.1", 48, 11);
    sandbox.install("1.21.4", 61, 14);
    sandbox.install("26.2", 107, 22);
    sandbox.assert_opens("minecraft --set source.game_version='1.21'", 10, "");
    sandbox.assert_opens("minecraft --set source.game_version='1.21.2'", 14, "this world is of Minecraft 1.21.2");

    sandbox.write_jar("own.jar", "1.21.5", 71, Some(15));
    write(&sandbox.path("state/farlands/game.txt"), sandbox.path("own.jar").to_str().unwrap());
    sandbox.assert_opens("minecraft", 15, "");
    sandbox.assert_opens("minecraft --set source.game_version='1.21.1'", 11, "");
    sandbox.assert_opens(&format!("minecraft --game {}", in_mojangs("1.21.4")), 14, "");
    sandbox.write_old_pack("pack", 61, 61);
    sandbox.assert_opens("pack", 14, "1.21.5 (the packs are for another version)");
    fs::remove_file(sandbox.path("own.jar")).unwrap();
    sandbox.assert_opens("minecraft", 22, "");
}

#[test]
fn a_screenshot_gets_the_game_that_it_was_taken_with() {
    let sandbox = Sandbox::new();
    sandbox.install("1.21.4", 61, 14);
    sandbox.install("26.2", 107, 22);
    let document = Document::open(sandbox.path(&in_mojangs("1.21.4"))).unwrap();
    let shot = Shot::new(&document, View::default(), [2, 2]).unwrap();
    write(&sandbox.path("shot.png"), shot.to_png(&Image::from_fn([2, 2], |_, _| [0; 3])).unwrap());
    sandbox.assert_opens("shot.png", 14, "");
}
