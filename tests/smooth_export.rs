//! `export --smooth`, read back by another crate.
#![cfg(test)]

mod common;

use std::collections::HashMap;

use common::Sandbox;
use glam::Vec3;

/// A material's name, and the corners.
type Triangle = (String, [Vec3; 3]);

/// Exports a world with this density and grass on it, and checks that every triangle faces as its normals do.
fn export(head: &str, density: &str, options: &str) -> Vec<Triangle> {
    let sandbox = Sandbox::new();
    let recipe = format!("{head}\nfunctions.density = '{density}'\n[[surface]]\ntop = 'grass'");
    std::fs::write(sandbox.path("world.toml"), recipe).unwrap();
    sandbox.run(&format!("export world.toml --area -70,-40,140,90 -o a.glb {options}")).unwrap();
    let gltf = gltf::Gltf::open(sandbox.path("a.glb")).unwrap();
    let mut triangles = Vec::new();
    for primitive in gltf.meshes().flat_map(|mesh| mesh.primitives()) {
        let reader = primitive.reader(|_| gltf.blob.as_deref());
        let positions: Vec<_> = reader.read_positions().unwrap().map(Vec3::from).collect();
        let normals: Vec<_> = reader.read_normals().unwrap().map(Vec3::from).collect();
        let indices: Vec<_> = reader.read_indices().unwrap().into_u32().map(|index| index as usize).collect();
        for corners in indices.as_chunks::<3>().0 {
            let [a, b, c] = corners.map(|index| positions[index]);
            let normal: Vec3 = corners.iter().map(|&index| normals[index]).sum();
            assert!((b - a).cross(c - a).y * normal.y >= 0.0 && normals[corners[0]].is_normalized());
            triangles.push((primitive.material().name().unwrap().into(), [a, b, c]));
        }
    }
    triangles
}

/// What the triangles of one material cover, seen from above.
fn footprint(triangles: &[Triangle], material: &str) -> f32 {
    triangles.iter().filter(|(name, _)| name == material).map(|(_, [a, b, c])| (b - a).cross(c - a).y / 2.0).sum()
}

const SLOPE: &str = "63.1 + x / 4 + z / 50 - y";

#[test]
fn the_mesh_covers_the_area_at_the_heights_of_the_density() {
    let triangles = export("", SLOPE, "--smooth --threads 3");
    assert_eq!(footprint(&triangles, "grass"), 140.0 * 90.0);
    assert!((66.0 * 90.0..69.0 * 90.0).contains(&footprint(&triangles, "water")));
    for (material, corners) in &triangles {
        let height =
            |at: &Vec3| if material == "water" { 62.0 } else { 63.1 + (at.x - 70.0) / 4.0 + (at.z - 40.0) / 50.0 };
        assert!(corners.iter().all(|at| (at.y - height(at)).abs() < 1e-3), "{material} {corners:?}");
    }
    assert!(triangles == export("", SLOPE, "--smooth --threads 1"));
}

#[test]
fn an_island_is_watertight() {
    let triangles = export("sea_level = 0", "30 - sqrt(x * x + z * z + square(y - 100))", "--smooth");
    let mut edges = HashMap::<_, i32>::new();
    for (_, corners) in &triangles {
        for first in 0..3 {
            let [from, to] = [first, (first + 1) % 3].map(|corner| corners[corner].to_array().map(f32::to_bits));
            *edges.entry((from.min(to), from.max(to))).or_default() += if from < to { 1 } else { -1 };
        }
    }
    assert!(triangles.len() > 10_000 && edges.values().all(|&balance| balance == 0));
}

#[test]
fn a_world_that_starts_smooth_exports_so_unless_told_not_to() {
    let [smooth, blocks] = ["--smooth", ""].map(|options| export("", SLOPE, options));
    assert!(smooth != blocks);
    assert!(export("view.smooth = true", SLOPE, "") == smooth);
    assert!(export("view.smooth = true", SLOPE, "--no-smooth") == blocks);

    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("smooth.toml"), "view.smooth = true\nfunctions.density = '70 - y'").unwrap();
    sandbox.run("export smooth.toml --area 0,0,4,4 -o a.npy").unwrap();
    assert!(sandbox.run("export --smooth --area 0,0,4,4 -o a.vox").unwrap_err().1.contains("must end in .glb"));
}
