//! Generates and meshes the same kind of terrain with Farlands and with published crates, on one
//! thread, taking turns. The crates pick their instruction set when they are compiled, so run:
//!
//!     RUSTFLAGS='-C target-cpu=native' cargo bench --no-default-features

mod lattice;
mod stacks;

use std::time::Instant;

use farlands::mesh::Mesher;
use farlands::recipe::Document;
use farlands::terrain::{Generator, Stage, TILE_WIDTH, TileKey, World};

/// The side of the square that each turn makes, in blocks. It is a multiple of every mesher's width: 16, 62 and 64.
const SIDE: usize = 1984;
/// Each turn has a seed of its own.
const TURNS: u32 = 7;

/// What one turn made.
#[derive(Default)]
struct Work {
    quads: usize,
    faces: usize,
}

impl Work {
    fn count(&mut self, areas: impl IntoIterator<Item = usize>) {
        for area in areas {
            self.quads += 1;
            self.faces += area;
        }
    }
}

/// Is given the seed.
type Stack = fn(u32) -> Work;

const STACKS: [(&str, Stack); 4] = [
    ("Farlands, with occlusion", farlands),
    ("quick-noise + binary-greedy-meshing", stacks::binary_greedy::<true>),
    ("the same, with no voxel array: one kind of block", stacks::binary_greedy::<false>),
    ("noise + block-mesh", stacks::block_mesh),
];

fn farlands(seed: u32) -> Work {
    let recipe = Document::new("world", include_str!("world.toml")).apply(&[format!("seed={seed}")]);
    let world = World::new(recipe.expect("the benchmark's world has no faults"));
    let (mut generator, mut mesher, mut work) = (Generator::default(), Mesher::default(), Work::default());
    let tiles = (SIDE / TILE_WIDTH) as i32;
    for key in (0..tiles).flat_map(|x| (0..tiles).map(move |z| TileKey { level: 0, x, z })) {
        let mesh = mesher.mesh(generator.generate(&world, key, Stage::Full));
        work.count(mesh.visible().iter().map(|quad| quad.area() as usize));
    }
    work
}

fn main() {
    if !cfg!(any(target_feature = "avx2", target_feature = "neon")) {
        eprintln!("This is unfair to the other crates: set RUSTFLAGS='-C target-cpu=native'.");
    }
    let chunks = (SIDE / 16).pow(2) as f64;
    let mut turns = STACKS.map(|_| Vec::new());
    for seed in 1..=TURNS {
        for ((_, stack), turns) in STACKS.iter().zip(&mut turns) {
            let start = Instant::now();
            let work = stack(seed);
            turns.push((start.elapsed().as_secs_f64() * 1e6 / chunks, work));
        }
    }
    turns.iter_mut().for_each(|turns| turns.sort_by(|a, b| a.0.total_cmp(&b.0)));
    let medians = turns.each_ref().map(|turns| &turns[turns.len() / 2]);
    println!("{:50}{:>9}{:>8}{:>8}{:>8}", "For each 16×16×256 chunk", "µs", "ratio", "quads", "faces");
    for ((name, _), (micros, work)) in STACKS.iter().zip(medians) {
        let [quads, faces] = [work.quads, work.faces].map(|count| count as f64 / chunks);
        println!("{name:50}{micros:9.1}{:8.2}{quads:8.0}{faces:8.0}", micros / medians[0].0);
    }
}
