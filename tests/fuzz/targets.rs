//! The kinds of input: where each starts from, and how it becomes a world.

use std::error::Error;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use farlands::picture::{Image, Shot, View};
use farlands::recipe::{Customized, Document, PRESETS, PackFormat, Recipe};
use serde_json::{Value, json};

type Opened = Result<Document, Box<dyn Error>>;

pub struct Target {
    pub seeds: Box<dyn Fn() -> Vec<Vec<u8>> + Send + Sync>,
    /// `None` for bytes that are not this kind of input at all.
    pub open: Box<dyn Fn(&[u8]) -> Option<Opened> + Send + Sync>,
}

impl Target {
    pub fn named(name: &str) -> Self {
        match name {
            "formula" => Self::of_text(formula_seeds, open_formula),
            "density" => Self::of_text(density_seeds, open_density),
            "customized" => Self::of_text(customized_seeds, open_customized),
            "screenshot" => Self::of_text(screenshot_seeds, open_screenshot),
            "pack" => Self::of_text(pack_seeds, open_pack),
            "nbt" => Self { seeds: Box::new(nbt_seeds), open: Box::new(|bytes| Some(open_nbt(bytes))) },
            _ => panic!("the targets are formula, density, pack, nbt, customized and screenshot"),
        }
    }

    fn of_text(seeds: fn() -> Vec<String>, open: fn(&str) -> Opened) -> Self {
        Self {
            seeds: Box::new(move || seeds().into_iter().map(String::into_bytes).collect()),
            open: Box::new(move |bytes| str::from_utf8(bytes).ok().map(open)),
        }
    }
}

/// `run` removes it, with the rest of its temporary folder.
static SCRATCH: LazyLock<PathBuf> = LazyLock::new(|| tempfile::tempdir().expect("there is a temporary folder").keep());

fn presets() -> impl Iterator<Item = (Document, Recipe)> {
    PRESETS.iter().map(Document::from).filter_map(|document| document.check().ok().map(|recipe| (document, recipe)))
}

fn lines(text: &str) -> Vec<String> {
    text.lines().map(String::from).collect()
}

fn formula_seeds() -> Vec<String> {
    lines(include_str!("seeds/formulas.txt"))
}

/// The formula is the density, and also feeds the biomes, the soil and the trees.
fn open_formula(text: &str) -> Opened {
    let mut document = Document::new("formula", include_str!("seeds/formula.toml"));
    document.set(&["functions", "fuzzed"], text)?;
    Ok(document)
}

const PACK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/packs/spires");
/// It has biomes, surface rules, a carver and trees.
const COVERED_PACK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/packs/tablelands");

fn json_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).expect("the pack is there").flatten().map(|entry| entry.path());
    entries.flat_map(|path| if path.is_dir() { json_files(&path) } else { vec![path] }).collect()
}

fn density_seeds() -> Vec<String> {
    let files = json_files(&Path::new(PACK).join("data")).into_iter().flat_map(fs::read_to_string);
    files.chain(lines(include_str!("seeds/density.txt"))).collect()
}

/// A noise, or else a loose function or noise settings, on top of the example pack.
fn open_density(text: &str) -> Opened {
    let (pack, file) = match text.contains("amplitudes") {
        true => (SCRATCH.join("pack"), SCRATCH.join("pack/data/spires/worldgen/noise/land.json")),
        false => (SCRATCH.join("loose.json"), SCRATCH.join("loose.json")),
    };
    file.parent().map(fs::create_dir_all).transpose()?;
    fs::write(file, text)?;
    let mut document = Document::open(PACK)?;
    document.add_packs(&[pack])?;
    Ok(document)
}

/// Each pack, with each of the functions that are listed for it. Then the covered pack, with each group of further files.
fn pack_seeds() -> Vec<String> {
    let read = |name: String| {
        fs::read_to_string(format!("{}/seeds/packs/{name}.txt", env!("CARGO_MANIFEST_DIR"))).expect("the seed is there")
    };
    let mut seeds = Vec::new();
    for name in ["26.3", "26.4", "mod"] {
        let pack = read(name.into());
        for function in read(format!("{name}-functions")).lines() {
            seeds.push(format!("{pack}data/f/worldgen/density_function/fuzzed.json {function}\n"));
        }
    }
    let mut covered = String::new();
    for path in json_files(Path::new(COVERED_PACK)) {
        let name = path.strip_prefix(COVERED_PACK).expect("it is in the pack").display();
        let json: Value = serde_json::from_slice(&fs::read(&path).expect("it is readable")).expect("it is JSON");
        covered += &format!("{name} {json}\n");
    }
    seeds.extend(read("cover".into()).split("\n\n").map(|files| format!("{covered}{files}\n")));
    seeds.push(covered);
    seeds
}

/// Each line is a file of a pack or a mod: its path, a space, and its contents. The pack is also checked and converted.
fn open_pack(text: &str) -> Opened {
    let pack = SCRATCH.join("whole");
    let _ = fs::remove_dir_all(&pack);
    fs::create_dir(&pack)?;
    for (name, contents) in text.lines().filter_map(|line| line.split_once(' ')) {
        // A mutated path must not lead out of the folder.
        if Path::new(name).components().all(|step| matches!(step, Component::Normal(_))) {
            let file = pack.join(name);
            file.parent().map(fs::create_dir_all).transpose()?;
            fs::write(file, contents)?;
        }
    }
    let document = Document::open(pack)?;
    document.warnings(&document.check()?);
    let _ = document.to_pack_for("converted", PackFormat::V26_3);
    Ok(document)
}

/// Saved worlds in both forms, whose overworld has its settings by id, or written in place.
fn nbt_seeds() -> Vec<Vec<u8>> {
    let file = Path::new(PACK).join("data/minecraft/worldgen/noise_settings/overworld.json");
    let in_place = serde_json::from_slice(&fs::read(file).expect("the pack is there")).expect("it is JSON");
    let mut seeds = Vec::new();
    for settings in [json!("minecraft:overworld"), in_place] {
        let generator = json!({"type": "minecraft:noise", "settings": settings});
        let generation =
            json!({"seed": -7, "dimensions": {"overworld": {"type": "overworld", "generator": generator}}});
        let data = json!({
            "DataVersion": 4189,
            "Version": {"Name": "1.21.4"},
            "DataPacks": {"Enabled": ["vanilla", "fabric", "file/spires"]},
        });
        let mut with_generation = data.clone();
        with_generation["WorldGenSettings"] = generation.clone();
        for level in [json!({"Data": with_generation}), json!({"Data": data, "data": generation})] {
            seeds.push(fastnbt::to_bytes(&nbt(&level)).expect("it can be written"));
        }
    }
    seeds
}

fn nbt(json: &Value) -> fastnbt::Value {
    use fastnbt::Value as Nbt;
    match json {
        Value::Null => Nbt::IntArray(fastnbt::IntArray::new(Vec::new())),
        Value::Bool(flag) => Nbt::Byte((*flag).into()),
        Value::Number(number) => number.as_i64().map_or(Nbt::Double(number.as_f64().unwrap_or(0.0)), Nbt::Long),
        Value::String(text) => Nbt::String(text.clone()),
        Value::Array(items) => Nbt::List(items.iter().map(nbt).collect()),
        Value::Object(entries) => Nbt::Compound(entries.iter().map(|(key, value)| (key.clone(), nbt(value))).collect()),
    }
}

/// The bytes are both of the NBT files of a saved world, whose `datapacks` has the example pack.
fn open_nbt(bytes: &[u8]) -> Opened {
    let world = SCRATCH.join("world");
    if !world.exists() {
        fs::create_dir_all(world.join("data/minecraft"))?;
        fs::create_dir(world.join("datapacks"))?;
        std::os::unix::fs::symlink(PACK, world.join("datapacks/spires"))?;
    }
    for file in ["level.dat", "data/minecraft/world_gen_settings.dat"] {
        fs::write(world.join(file), bytes)?;
    }
    Ok(Document::open(world)?)
}

fn customized_seeds() -> Vec<String> {
    let whole = presets().filter_map(|(_, recipe)| Customized::of(&recipe)).map(|preset| preset.to_json());
    let pairs = |json: String| {
        let pairs: Vec<_> = json.trim_matches(['{', '}']).split(',').collect();
        pairs.chunks(4).map(|some| format!("{{{}}}", some.join(","))).collect::<Vec<_>>()
    };
    let whole: Vec<_> = whole.collect();
    [pairs(whole[0].clone()), whole].concat()
}

fn open_customized(text: &str) -> Opened {
    Ok(Customized::parse("preset", text)?.document("preset")?)
}

fn screenshot_seeds() -> Vec<String> {
    let small = ["seeds/formula", "../stored/tables"].map(|name| format!("{}/{name}.toml", env!("CARGO_MANIFEST_DIR")));
    let own = presets().take(11).map(|(document, _)| document).chain(small.iter().flat_map(Document::open));
    let record = |document: Document| {
        let bare: Vec<_> = document.text().lines().filter(|line| !line.starts_with('#')).collect();
        serde_json::to_string(&Shot::new(&document.with_text(&bare.join("\n")), View::default(), [2, 2]).ok()?).ok()
    };
    own.filter_map(record).collect()
}

/// The text is the record, in an otherwise valid PNG.
fn open_screenshot(text: &str) -> Opened {
    let path = SCRATCH.join("shot.png");
    fs::write(&path, Image::from_fn([2, 2], |_, _| [0; 3]).to_png(Some(("Farlands", text.into())))?)?;
    let document = Shot::read(&path)?.document([])?;
    // A mutated path must not lead the fuzzer around the disk.
    if document.pack_paths().is_empty() { Ok(document) } else { Err("it names packs".into()) }
}
