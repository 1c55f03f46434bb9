//! The options of `farlands export`. Each output is read back by another crate, and compared with a `Terrain`.
#![cfg(test)]

#[path = "../common/mod.rs"]
mod common;
mod engines;
mod layers;
mod meshes;
mod objects;

use std::fs;
use std::io::Cursor;

use common::Sandbox;
use farlands::Terrain;
use farlands::recipe::Document;

/// Hills with a sea, a lake above it, two biomes and trees, and no ground at all west of x = −200.
const RECIPE: &str = r#"
min_y = -32
height = 160
sea_level = 40
noises.land = { kind = "gradient", wavelength = 90, octaves = 2 }
fluids.lake = { level = 70, when = "x - 30" }
surface = [{ top = "sand", below = 45 }, { top = "grass", under = "dirt" }]
features.trees.kinds.oak = 3
biomes = { south = { when = "z - 9.5" }, north = {} }

[functions]
slope = "x + 2 * y + 3 * z"
density = "min(interpolated(50 + 40 * land(x, z) - y), 1000 * (x + 200.5))"
"#;

/// A folder that holds a recipe, and the same world in the library.
struct Workshop {
    sandbox: Sandbox,
    terrain: Terrain,
}

impl Workshop {
    fn new() -> Self {
        Self::of(RECIPE)
    }

    fn of(recipe: &str) -> Self {
        let sandbox = Sandbox::new();
        fs::write(sandbox.path("world.toml"), recipe).unwrap();
        Self { sandbox, terrain: Terrain::new(Document::new("world", recipe).check().unwrap()) }
    }

    /// Returns standard error.
    fn export(&self, options: &str) -> String {
        let output = self.sandbox.command(&format!("export world.toml {options}")).output().unwrap();
        assert!(output.status.success(), "{options}: {output:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.sandbox.path(name)).unwrap()
    }

    /// The size of a picture, and its bytes.
    fn png(&self, name: &str) -> ([u32; 2], Vec<u8>) {
        let mut reader = png::Decoder::new(Cursor::new(self.read(name))).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut pixels).unwrap();
        ([frame.width, frame.height], pixels)
    }

    /// The library's ground, interpolated between the four columns around a point.
    fn ground(&self, x: f64, z: f64) -> f64 {
        let around = |at: f64| [(at.floor(), 1.0 - (at - at.floor())), (at.ceil(), at - at.floor())];
        let corners = around(x).into_iter().flat_map(|x| around(z).map(|z| (x.0, z.0, x.1 * z.1)));
        corners.map(|(x, z, weight)| weight * self.terrain.ground(x as i64, z as i64).map_or(f64::NAN, f64::from)).sum()
    }
}

fn words(bytes: &[u8], decode: fn([u8; 2]) -> u16) -> Vec<u16> {
    bytes.as_chunks().0.iter().copied().map(decode).collect()
}

#[test]
fn what_cannot_be_done_is_refused_and_leaves_no_file() {
    let workshop = Workshop::new();
    for (options, status, message) in [
        ("-o a.glb --layer ground", 2, "--layer is only for a .npy"),
        ("-o a --for unity --layer ground", 2, "--layer is only for"),
        ("-o a.npy --layer ground --y 3", 2, "--y is only for"),
        ("-o a.npy --range 0,1", 2, "--range is only for"),
        ("-o a.vox --scale 2", 2, "--scale is only for"),
        ("-o a.csv --size 9x9", 2, "--size is only for"),
        ("-o a.npy --scale 2 --size 9x9", 2, "cannot be used with"),
        ("-o a.glb --for godot --smooth", 2, "must end in .glb"),
        ("-o a.png --range 1,1", 2, "below HIGH"),
        ("-o a.npy --scale 0", 1, "above 0"),
        ("-o a.npy --scale NaN", 1, "above 0"),
        ("-o a.npy --scale 1e-300", 1, "32768"),
        ("-o a.npy --size 1x9", 1, "at least 2"),
        ("-o a.npy --layer densty", 1, "`density`"),
        ("-o a.npy --layer flow", 1, "no [rivers]"),
        ("-o a.png --layer slope --size 20000x20000", 1, "give one"),
        ("-o a.glb --scale 0.5", 1, "from 1 to 4096"),
        ("-o a --for unity --size 512x512", 1, "513"),
        ("-o a --for unreal --size 505x1009", 1, "a square of"),
        ("-o a.npy --scale 64 --area 0,0,64000,64000", 1, "1000000 tiles"),
        ("-o a --for unity --area 0,0,64000,64", 1, "32768"),
    ] {
        let area = if options.contains("--area") { "" } else { "--area 0,0,64,64" };
        let error = workshop.sandbox.run(&format!("export world.toml {area} {options}")).unwrap_err();
        assert!(error.0 == status && error.1.contains(message), "{options}: {error:?}");
    }
    assert_eq!(fs::read_dir(workshop.sandbox.path("")).unwrap().count(), 1);
}
