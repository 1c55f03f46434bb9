//! The kinds of input: where each starts from, and how it becomes a world.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use farlands::picture::{Image, Shot, View};
use farlands::recipe::{Customized, Document, PRESETS, Recipe};

type Opened = Result<Document, Box<dyn Error>>;

pub struct Target {
    pub seeds: fn() -> Vec<String>,
    pub open: fn(&str) -> Opened,
}

impl Target {
    pub fn named(name: &str) -> Self {
        match name {
            "formula" => Self { seeds: formula_seeds, open: open_formula },
            "density" => Self { seeds: density_seeds, open: open_density },
            "customized" => Self { seeds: customized_seeds, open: open_customized },
            "screenshot" => Self { seeds: screenshot_seeds, open: open_screenshot },
            _ => panic!("the targets are formula, density, customized and screenshot"),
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
