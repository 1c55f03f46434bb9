//! Feeds one kind of input to Farlands, through to generating and meshing. Start it with `run`.
#![no_main]

mod targets;

use std::error::Error;
use std::path::PathBuf;
use std::sync::LazyLock;

use farlands::mesh::Mesher;
use farlands::recipe::Document;
use farlands::terrain::{Generator, Stage, TileKey, WORLD_RADIUS, World};
use libfuzzer_sys::{Corpus, fuzz_mutator, fuzz_target, fuzzer_mutate};
use regex::bytes::Regex;
use targets::Target;

static TARGET: LazyLock<Target> = LazyLock::new(|| Target::named(&variable("FUZZ_TARGET")));

fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set"))
}

fn write_seeds() {
    let corpus = PathBuf::from(variable("FUZZ_CORPUS"));
    if std::fs::create_dir(&corpus).is_ok() {
        for (index, seed) in (TARGET.seeds)().iter().enumerate() {
            if let Some(Err(error)) = (TARGET.open)(seed).map(|opened| Ok::<_, Box<dyn Error>>(opened?.check()?)) {
                eprintln!("seed {index} gives no world: {error}");
            }
            std::fs::write(corpus.join(format!("seed-{index}")), seed).expect("the corpus can be written");
        }
    }
}

/// Makes a tile at full detail and a far one. `variety` picks where, and how far.
fn exercise(document: &Document, variety: usize) -> Result<(), Box<dyn Error>> {
    let world = World::new(document.check()?);
    let place = [[0, 0], [-700, 300], [12_550_800, -40], [WORLD_RADIUS - 1, -WORLD_RADIUS]][variety % 4];
    let (mut generator, mut mesher) = (Generator::default(), Mesher::default());
    for (level, stage) in [(0, Stage::Full), ([1, 3, 6, 11, 20][variety % 5], Stage::Exterior)] {
        mesher.mesh(generator.generate(&world, TileKey::containing(place, level), stage));
    }
    Ok(())
}

const EDGES: &str = "0 1 -1 2 16 0.5 255 4064 -4064 4096 -4096 8192 -8192 999999 -999999 2147483647 -2147483648 \
                     1e-6 1e-30 1e-300 1e12 1e19 -1e19 3e38 -3e38 1e300 -1e300 1.7e308";

/// The text with one of its numbers replaced by an extreme one. Unlike most changes, that keeps it readable.
fn with_extreme_number(text: &[u8], random: &mut fastrand::Rng) -> Option<Vec<u8>> {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"-?(?-u:\b)[0-9][0-9.]*(e-?[0-9]+)?").expect("it is valid"));
    let number = random.choice(Vec::from_iter(NUMBER.find_iter(text)))?;
    let edge = random.choice(Vec::from_iter(EDGES.split(' ')))?;
    Some([&text[..number.start()], edge.as_bytes(), &text[number.end()..]].concat())
}

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let changed = random.bool().then(|| with_extreme_number(&data[..size], &mut random)).flatten();
    let Some(changed) = changed.filter(|text| text.len() <= max_size) else {
        return fuzzer_mutate(data, size, max_size);
    };
    data[..changed.len()].copy_from_slice(&changed);
    changed.len()
});

fuzz_target!(init: write_seeds(), |bytes: &[u8]| -> Corpus {
    let Some(opened) = (TARGET.open)(bytes) else { return Corpus::Reject };
    if let Err(error) = opened.and_then(|document| exercise(&document, bytes.len())) {
        assert!(!error.to_string().is_empty());
    }
    Corpus::Keep
});
