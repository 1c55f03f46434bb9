//! The dimension and the world preset that a pack opens on, and packs that are switched off.

use farlands::recipe::Document;
use serde_json::json;

use super::{Sandbox, dimension, preset, settings, write};

const HILLS: &str = "mine/worldgen/noise_settings/hills";

fn with_packs() -> Sandbox {
    let sandbox = Sandbox::with_game();
    sandbox.write_pack("sky", &[("mine/dimension/sky", dimension("mine:hills")), (HILLS, settings(11))]);
    sandbox.write_pack(
        "presets",
        &[
            ("mine/worldgen/world_preset/a", preset(settings(21))),
            ("mine/worldgen/world_preset/b", preset("mine:hills")),
            ("minecraft/tags/worldgen/world_preset/normal", json!({"values": ["mine:b"]})),
            (HILLS, settings(22)),
        ],
    );
    sandbox
}

#[test]
fn a_pack_opens_on_the_terrain_that_it_is_about() {
    let of_game = |name| format!("minecraft/worldgen/noise_settings/{name}");
    let [overworld, nether, amplified] = ["overworld", "nether", "amplified"].map(of_game);
    let sky = || ("mine/dimension/sky", dimension(settings(11)));
    let flat = json!({"type": "overworld", "generator": {"type": "flat", "settings": {"layers": []}}});
    let other_biomes = ("minecraft/dimension/overworld", dimension("minecraft:overworld"));
    for (files, sea_level, note) in [
        (vec![sky()], 11, "opened on the dimension `mine:sky`"),
        (vec![sky(), (&overworld, settings(5))], 5, ""),
        (vec![sky(), ("minecraft/worldgen/density_function/overworld/offset", json!(0))], 63, ""),
        (vec![sky(), (&nether, settings(6))], 11, "It also has the dimension `minecraft:the_nether`"),
        (vec![(&nether, settings(6)), other_biomes], 6, "opened on the dimension `minecraft:the_nether`"),
        (vec![(&nether, settings(6)), ("mine/dimension/mine", dimension("overworld"))], 6, "the_nether"),
        (vec![("minecraft/worldgen/density_function/end/sloped_cheese", json!(0))], 1, "`minecraft:the_end`"),
        (vec![(&amplified, settings(7))], 7, "opened on the world preset `minecraft:amplified`"),
        (vec![("mine/dimension/void", flat)], 63, ""),
    ] {
        let sandbox = Sandbox::with_game();
        sandbox.write_pack("pack", &files);
        sandbox.assert_opens("pack --game game", sea_level, note);
    }
}

#[test]
fn a_world_preset_opens_from_its_pack_or_its_file_with_or_without_the_game() {
    let sandbox = with_packs();
    write(&sandbox.path("loose.json"), preset(settings(23)).to_string());
    for game in ["", "--game game"] {
        sandbox.assert_opens(&format!("presets {game}"), 22, "opened on the world preset `mine:b`");
        sandbox.assert_opens(&format!("presets/data/mine/worldgen/world_preset/a.json {game}"), 21, "`mine:a`");
        sandbox.assert_opens(&format!("loose.json {game}"), 23, "");
    }
    sandbox.run("pack loose.json --game game --set sea_level=24 -o saved").unwrap();
    sandbox.assert_opens("saved --game game", 24, "");
}

#[test]
fn options_take_the_place_of_the_choice() {
    let sandbox = with_packs();
    sandbox.write_pack("fixed", &[("minecraft/dimension/overworld", dimension(settings(8)))]);
    for (arguments, sea_level, note) in [
        ("sky --dimension overworld", 63, ""),
        ("sky --world-preset amplified", 70, ""),
        ("sky --set source.settings=nether", 32, ""),
        ("presets --world-preset mine:a", 21, ""),
        ("presets --world-preset normal", 63, ""),
        ("presets --dimension overworld", 22, "the pack's world preset `mine:b`"),
        ("presets --settings amplified", 70, ""),
        ("--world-preset amplified --dimension the_nether", 32, ""),
        ("fixed --world-preset amplified", 8, "`minecraft:amplified` has no effect here"),
    ] {
        sandbox.assert_opens(&format!("{arguments} --game game"), sea_level, note);
    }
    sandbox.assert_refuses("presets --world-preset mine:bb --game game", "did you mean `mine:b`?");
    sandbox.assert_refuses("highlands --world-preset amplified", "need a world made from packs");
    sandbox.assert_refuses("presets --world-preset mine:a --set source.settings=end", "not both");
}

#[test]
fn a_recipe_keeps_the_choice_and_one_that_has_none_keeps_the_overworld() {
    let sandbox = with_packs();
    for (pack, sea_level) in [("sky", 11), ("presets", 22)] {
        Document::open(sandbox.path(pack)).unwrap().save(&sandbox.path("chosen.toml")).unwrap();
        sandbox.assert_opens("chosen.toml --game game", sea_level, "");
        write(&sandbox.path("plain.toml"), format!("source.packs = ['{pack}']"));
        sandbox.assert_opens("plain.toml --game game", 63, "");
    }
}

#[test]
fn an_edit_stays_with_the_settings_of_its_world_preset() {
    let sandbox = with_packs();
    write(&sandbox.path("mine.toml"), "sea_level = 40\nsource.packs = []");
    sandbox.assert_opens("mine.toml --game game --world-preset amplified", 70, "");
    sandbox.assert_opens("mine.toml --game game --world-preset normal", 40, "");
}

#[test]
fn a_pack_that_is_switched_off_keeps_its_place_and_stays_out_of_screenshots() {
    let sandbox = Sandbox::with_game();
    for (name, sea_level) in [("low", 10), ("high", 20)] {
        sandbox.write_pack(name, &[("minecraft/worldgen/noise_settings/overworld", settings(sea_level))]);
    }
    write(&sandbox.path("mine.toml"), "source.packs = [{ path = 'low' }, { path = 'high', enabled = false }]");
    sandbox.assert_opens("mine.toml", 10, "");
    sandbox.assert_opens("mine.toml --pack high", 20, "");

    let document = Document::open(sandbox.path("mine.toml")).unwrap();
    let portable = document.portable_text().unwrap();
    assert!(portable.contains("low") && !portable.contains("high") && !document.lacks_packs(), "{portable}");
    std::fs::create_dir(sandbox.path("elsewhere")).unwrap();
    document.save(&sandbox.path("elsewhere/copy.toml")).unwrap();
    sandbox.assert_opens("elsewhere/copy.toml --set source.packs.1.enabled=true", 20, "");
    sandbox.assert_refuses("mine.toml --set source.packs.1.enable=true", "did you mean `enabled`?");
}
