//! A `.glb` with `--scale` or `--size`.

use glam::Vec3;

use crate::Workshop;

/// A plane that rises to the east and the south.
const RAMP: &str = "sea_level = 0\nfunctions.density = '100 + x / 64 + z / 128 - y'";

impl Workshop {
    fn triangles(&self, name: &str) -> Vec<[Vec3; 3]> {
        let gltf = gltf::Gltf::from_slice(&self.read(name)).unwrap();
        let mut triangles = Vec::new();
        for primitive in gltf.meshes().flat_map(|mesh| mesh.primitives()) {
            let reader = primitive.reader(|_| gltf.blob.as_deref());
            let positions = Vec::from_iter(reader.read_positions().unwrap().map(Vec3::from));
            let corners =
                Vec::from_iter(reader.read_indices().unwrap().into_u32().map(|index| positions[index as usize]));
            triangles.extend(corners.as_chunks().0);
        }
        triangles
    }
}

#[test]
fn a_coarse_mesh_covers_exactly_its_area_and_follows_the_ground() {
    let workshop = Workshop::of(RAMP);
    for ([width, depth], options, tolerance) in [
        ([5001, 703], "--scale 40", 1.5),
        ([5001, 703], "--size 101x15 --smooth", 1e-3),
        ([5, 3], "--scale 40 --smooth", 1e-3),
    ] {
        let notes = workshop.export(&format!("--area -2507,-300,{width},{depth} -o a.glb {options}"));
        assert!(notes.ends_with("rounded down to 32\n"), "{notes}");
        let triangles = workshop.triangles("a.glb");
        let footprint: f64 = triangles.iter().map(|[a, b, c]| f64::from((b - a).cross(c - a).y) / 2.0).sum();
        assert_eq!(footprint, f64::from(width * depth), "{options}");
        assert!(triangles.len() < 10_000);
        for corner in triangles.as_flattened() {
            assert!((0.0..=width as f32).contains(&corner.x) && (0.0..=depth as f32).contains(&corner.z), "{corner}");
            let ground = 100.0 + (corner.x - 2507.0) / 64.0 + (corner.z - 300.0) / 128.0;
            assert!((corner.y - ground).abs() < tolerance, "{options}: {corner}, not at {ground}");
        }
    }
}
