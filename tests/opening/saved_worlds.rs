//! Worlds that the game has saved, and servers.

use std::fs;
use std::io::Write;

use farlands::picture::{Image, Shot, View};
use farlands::recipe::Document;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use super::{Sandbox, dimension, settings, write};

const SEED: i64 = -4_172_144_997_902_289_642;
const OVERWORLD: &str = "minecraft/worldgen/noise_settings/overworld";

/// `json` as the game would store it.
fn nbt(json: &Value) -> fastnbt::Value {
    use fastnbt::Value as Nbt;
    match json {
        Value::Bool(flag) => Nbt::Byte((*flag).into()),
        Value::Number(number) => match number.as_i64() {
            Some(whole) => i32::try_from(whole).map_or(Nbt::Long(whole), Nbt::Int),
            None => Nbt::Double(number.as_f64().unwrap()),
        },
        Value::String(text) => Nbt::String(text.clone()),
        Value::Array(items) => Nbt::List(items.iter().map(nbt).collect()),
        Value::Object(entries) => Nbt::Compound(entries.iter().map(|(key, value)| (key.clone(), nbt(value))).collect()),
        Value::Null => unreachable!("NBT has no null"),
    }
}

impl Sandbox {
    fn write_nbt(&self, name: &str, json: &Value) {
        let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(&fastnbt::to_bytes(&nbt(json)).unwrap()).unwrap();
        write(&self.path(name), encoder.finish().unwrap());
    }

    /// Saves a world as versions before 26.1 do.
    fn write_world(&self, name: &str, enabled: &[&str], dimensions: Value) {
        let data = json!({
            "DataVersion": 4189,
            "Version": {"Name": "26.2"},
            "DataPacks": {"Enabled": enabled, "Disabled": ["file/off"]},
            "WorldGenSettings": {"seed": SEED, "dimensions": dimensions},
        });
        self.write_nbt(&format!("{name}/level.dat"), &json!({"Data": data}));
    }

    fn seed_of(&self, world: &str) -> i64 {
        let mut document = Document::open(self.path(world)).unwrap();
        document.set_game(&self.path("game"));
        document.check().unwrap().seed.0
    }
}

fn overworld(settings: impl Into<Value>) -> Value {
    json!({"minecraft:overworld": dimension(settings)})
}

/// The world `world`, whose packs `b` and then `a` are enabled. They put the sea at 10 and 20.
fn with_world() -> Sandbox {
    let sandbox = Sandbox::with_game();
    for (name, sea_level) in [("a", 20), ("b", 10), ("off", 30)] {
        sandbox.write_pack(&format!("world/datapacks/{name}"), &[(OVERWORLD, settings(sea_level))]);
    }
    sandbox.write_world("world", &["vanilla", "file/b", "file/a"], overworld("minecraft:overworld"));
    sandbox
}

#[test]
fn a_saved_world_has_its_seed_and_its_enabled_packs_in_order() {
    let sandbox = with_world();
    for world in ["world", "world/level.dat"] {
        sandbox.assert_opens(&format!("{world} --game game"), 20, "");
        assert_eq!(sandbox.seed_of(world), SEED);
    }
    assert!(sandbox.run("check world --game game").unwrap().contains("world: no faults"));
    for (enabled, sea_level, note) in [
        (["vanilla", "file/a", "file/b"], 10, ""),
        (["vanilla", "file/a", "file/gone.zip"], 20, "`gone.zip`: enabled, but not in"),
        (["vanilla", "file/a", "file/../datapacks/b"], 20, "enabled, but not in"),
        (["vanilla", "fabric", "file/a"], 20, "`fabric`: part of the game or of a mod"),
        (["file/a", "file/b", "vanilla"], 63, "beneath the game's own data"),
    ] {
        sandbox.write_world("world", &enabled, overworld("minecraft:overworld"));
        sandbox.assert_opens("world --game game", sea_level, note);
    }
}

#[test]
fn saved_dimensions_give_way_to_a_packs_file_and_to_a_chosen_preset() {
    let sandbox = Sandbox::with_game();
    let mut dimensions = overworld(settings(15));
    dimensions["mine:sky"] = dimension("minecraft:end");
    sandbox.write_world("world", &["vanilla"], dimensions.clone());
    sandbox.write_pack("fixed", &[("minecraft/dimension/overworld", dimension(settings(8)))]);
    for (options, sea_level) in
        [("", 15), ("--dimension mine:sky", 1), ("--pack fixed", 8), ("--world-preset amplified", 70)]
    {
        sandbox.assert_opens(&format!("world --game game {options}"), sea_level, "");
    }
    // The game takes a dimension's file in place of the saved one, so that is where an edit must go.
    sandbox.run("pack world --game game --set sea_level=16 -o patch").unwrap();
    assert!(sandbox.path("patch/data/minecraft/dimension/overworld.json").is_file());
    sandbox.assert_opens("world --game game --pack patch", 16, "");

    dimensions["minecraft:overworld"]["generator"] = json!({"type": "minecraft:flat", "settings": {"layers": []}});
    sandbox.write_world("world", &["vanilla"], dimensions);
    sandbox.assert_opens("world --game game", 1, "because the overworld is flat");
    sandbox.assert_refuses("world --game game --dimension overworld", "the only generator that uses density");
}

#[test]
fn from_26_1_the_seed_and_the_dimensions_have_a_file_of_their_own() {
    let sandbox = Sandbox::with_game();
    sandbox.write_nbt("world/level.dat", &json!({"Data": {"DataVersion": 4786, "Version": {"Name": "26.1"}}}));
    sandbox.assert_refuses("world", "data/minecraft/world_gen_settings.dat");
    let file = "world/data/minecraft/world_gen_settings.dat";
    sandbox.write_nbt(file, &json!({"data": {"seed": 7, "dimensions": overworld("minecraft:amplified")}}));
    for world in ["world", file] {
        let note = "this world is of Minecraft 26.1, but is made with the data of 26.2";
        sandbox.assert_opens(&format!("{world} --game game"), 70, note);
        assert_eq!(sandbox.seed_of(world), 7);
    }
}

#[test]
fn a_saved_world_lasts_as_a_recipe_and_in_a_screenshot() {
    let sandbox = with_world();
    let mut dimensions = overworld("minecraft:overworld");
    dimensions["mine:sky"] = dimension(settings(15));
    sandbox.write_world("world", &["vanilla", "file/b", "file/a"], dimensions);
    let mut document = Document::open(sandbox.path("world")).unwrap();
    document.set_game(&sandbox.path("game"));
    document.save(&sandbox.path("mine.toml")).unwrap();
    let shot = Shot::new(&document, View::default(), [2, 2]).unwrap();
    for picture in ["beside.png", "world/within.png"] {
        write(&sandbox.path(picture), shot.to_png(&Image::from_fn([2, 2], |_, _| [0; 3])).unwrap());
    }
    write(&sandbox.path("shown.toml"), sandbox.run("show world --game game").unwrap());
    fs::remove_file(sandbox.path("world/level.dat")).unwrap();
    for copy in ["mine.toml", "shown.toml", "beside.png", "world/within.png"] {
        sandbox.assert_opens(&format!("{copy} --game game"), 20, "");
        sandbox.assert_opens(&format!("{copy} --game game --dimension mine:sky"), 15, "");
        assert!(sandbox.run(&format!("show {copy} --game game")).unwrap().contains(&format!("seed = {SEED}")));
    }

    sandbox.write_pack("world/datapacks/a", &[(OVERWORLD, settings(21))]);
    document.reread_packs();
    assert_eq!(document.check().unwrap().sea_level, 21);
}

#[test]
fn a_world_that_cannot_be_read_is_refused_with_the_cause() {
    let sandbox = Sandbox::new();
    for (level, cause) in [
        (json!({"data": {}}), "it has no `Data`"),
        (json!({"Data": 3}), "it has no `Data`"),
        (json!({"Data": {"RandomSeed": 99}}), "only worlds of 1.18 and later are read. Its seed is 99"),
        (json!({"Data": {"DataVersion": 2586, "Version": {"Name": "1.16.5"}}}), "saved by Minecraft 1.16.5"),
        (json!({"Data": {"WorldGenSettings": "none", "Version": 1, "DataPacks": []}}), "its `seed` is missing"),
        (json!({"Data": {"WorldGenSettings": {"seed": 5}}}), "its `dimensions` are missing"),
        (json!({"Data": {"WorldGenSettings": {"seed": 5, "dimensions": {"A B": 1}}}}), "`A B` in its `dimensions`"),
    ] {
        sandbox.write_nbt("world/level.dat", &level);
        sandbox.assert_refuses("world", cause);
    }
    write(&sandbox.path("world/level.dat"), "");
    sandbox.assert_refuses("world", "level.dat: cannot be read as NBT");
    // A recipe is known by its content, whatever its name.
    write(&sandbox.path("recipe.dat"), "sea_level = 9\nfunctions.density = '-y'");
    sandbox.assert_opens("recipe.dat", 9, "");
}

#[test]
fn a_server_has_its_preset_its_seed_and_the_packs_of_its_world() {
    let sandbox = with_world();
    let set = |lines: &str| write(&sandbox.path("server.properties"), format!("simulation-distance=10\n{lines}"));
    set("level-seed=");
    sandbox.assert_opens("server.properties --game game", 20, "");
    assert_eq!(sandbox.seed_of("server.properties"), SEED);
    set("level-seed=5\nlevel-type=minecraft\\:amplified");
    sandbox.assert_opens("server.properties --game game", 70, &format!("`world` was made with the seed {SEED}"));
    assert_eq!(sandbox.seed_of("server.properties"), 5);

    // A world that is yet to be made.
    sandbox.write_pack("new/datapacks/a", &[("mine/worldgen/world_preset/hills", super::preset(settings(12)))]);
    set("level-seed=5\nlevel-name=new\nlevel-type=mine\\:hills");
    sandbox.assert_opens("server.properties --game game", 12, "");
    set("level-seed=5\nlevel-name=new\nlevel-type=mine\\:hills\ninitial-disabled-packs=file/a");
    sandbox.assert_refuses("server.properties --game game", "unknown world preset `mine:hills`");
}
