//! Tests of the heights, blocks and meshes that a `Terrain` gives.

use glam::Vec3;

use super::*;
use crate::recipe::Document;
use crate::terrain::{MAX_LEVEL, WORLD_RADIUS};

fn terrain(text: &str) -> Terrain {
    Terrain::new(Document::new("world", text).check().unwrap())
}

/// Each triangle's centre, its normal and its colour.
fn faces(triangles: &Triangles) -> impl Iterator<Item = (Vec3, Vec3, [f32; 4])> {
    triangles.indices.as_chunks::<3>().0.iter().map(|corners| {
        let [a, b, c] = corners.map(|index| Vec3::from(triangles.positions[index as usize]));
        let across = (b - a).cross(c - a);
        let first = corners[0] as usize;
        assert_eq!(across.normalize().round().to_array(), triangles.normals[first], "it is wound the wrong way");
        ((a + b + c) / 3.0, triangles.normals[first].into(), triangles.colours[first])
    })
}

#[test]
fn heights_blocks_and_chunks_follow_the_density() {
    let terrain = terrain("min_y = -32\nheight = 96\nsea_level = 4\n[functions]\ndensity = 'x + 2 * z - y - 10.5'");
    for (x, z) in [(0, 0), (-1, -1), (-64, 30), (-65, 64), (63, -9)] {
        let top = (x + 2 * z - 11) as i32;
        assert_eq!(terrain.height(x, z), Some(top));
        assert!((terrain.ground(x, z).unwrap() - (top as f32 + 0.5)).abs() < 1e-3);
        let above = if top < 3 { BlockId::WATER } else { BlockId::AIR };
        assert_eq!([top, top + 1].map(|y| terrain.block(x, y, z)), [BlockId::STONE, above]);
    }
    assert_eq!((terrain.height(-100, 0), terrain.ground(-100, 0)), (None, None));
    let chunk = terrain.chunk(-1, 1);
    assert_eq!(chunk.len(), 16 * 96 * 16);
    for (index, block) in (0..).zip(chunk) {
        assert_eq!(block, terrain.block(index / 16 / 96 - 16, (index / 16 % 96 - 32) as i32, index % 16 + 16));
    }
}

#[test]
fn each_triangle_parts_a_block_of_its_colour_from_open_space() {
    let terrain = Terrain::open("highlands").unwrap();
    let mesh = terrain.mesh(-100, 1_000_000_100, 0).unwrap();
    let palette = &terrain.recipe().palette;
    assert_eq!((mesh.origin, mesh.width), ([-128, 1_000_000_064], 64));
    assert!(mesh.solid.indices.len() > 600);
    let block = |at: Vec3| {
        let at = at.floor().as_ivec3();
        terrain.block(mesh.origin[0] + i64::from(at.x), at.y, mesh.origin[1] + i64::from(at.z))
    };
    for (centre, normal, colour) in faces(&mesh.solid) {
        assert_eq!(colour, palette.linear_rgba(block(centre - normal / 2.0)));
        assert!([BlockId::AIR, BlockId::WATER, BlockId::LAVA].contains(&block(centre + normal / 2.0)));
    }
}

#[test]
fn a_mesh_of_any_level_covers_its_tile() {
    let terrain = terrain("min_y = -16\nheight = 64\nsea_level = 20\n[functions]\ndensity = '9.5 - y'");
    for level in [0, 1, 5, MAX_LEVEL] {
        let mesh = terrain.mesh(-1, 0, level).unwrap();
        assert_eq!((mesh.origin, mesh.width), ([-64 << level, 0], 64 << level));
        let width = mesh.width as f32;
        let area = |triangles: &Triangles| {
            let rectangles = triangles.positions.as_chunks::<4>().0.iter().map(|corners| corners.map(Vec3::from));
            rectangles.map(|[a, b, _, d]| a.distance(b) * a.distance(d)).sum::<f32>()
        };
        for (triangles, y, is_opaque) in [(&mesh.solid, 10.0, true), (&mesh.water, 20.0, false)] {
            assert!(triangles.positions.iter().all(|at| at[1] == y));
            assert!(triangles.colours.iter().all(|colour| (colour[3] == 1.0) == is_opaque));
            assert_eq!(area(triangles), width * width);
        }
        assert_eq!(area(&mesh.skirts), 4.0 * width * 26.0);
    }
}

#[test]
fn heights_outlast_the_blocks_of_their_tile() {
    let terrain = terrain("height = 32\nfunctions.density = 'x / 64 - y + 0.5'").with_cache(1);
    let row = || Vec::from_iter((0..16).map(|tile| terrain.height(64 * tile, 0).unwrap()));
    assert_eq!(row(), Vec::from_iter(0..16));
    terrain.block(0, 0, 1000);
    assert_eq!(row(), Vec::from_iter(0..16));
    let is_kept = terrain.tiles.slot(TileKey::containing([0, 1000], 0)).get().is_some();
    assert!(is_kept, "the second row generated a tile");
}

#[test]
fn a_chunk_holds_every_kind_of_block_in_its_place() {
    let terrain = Terrain::open("classic").unwrap();
    let mut kinds = std::collections::BTreeSet::new();
    for (x, z) in (-2..2).flat_map(|x| (-2..2).map(move |z| (x, z))) {
        for (index, block) in (0..).zip(terrain.chunk(x, z)) {
            let [east, south] = [16 * x + index / 16 / 256, 16 * z + index % 16].map(i64::from);
            assert_eq!(block, terrain.block(east, index / 16 % 256, south));
            kinds.insert(block);
        }
    }
    assert!(kinds.len() > 10 && kinds.contains(&BlockId::LAVA), "{kinds:?}");
}

#[test]
fn any_coordinate_is_answered() {
    let terrain = Terrain::open("highlands").unwrap();
    for far in [i64::MIN, -WORLD_RADIUS - 1, WORLD_RADIUS, 1 << 38, i64::MAX] {
        for (x, z) in [(far, 0), (0, far)] {
            assert_eq!((terrain.height(x, z), terrain.ground(x, z), terrain.mesh(x, z, 0)), (None, None, None));
            assert_eq!(terrain.block(x, 0, z), BlockId::AIR);
        }
    }
    for edge in [-WORLD_RADIUS, WORLD_RADIUS - 1] {
        assert!(terrain.height(edge, edge).is_some());
        assert_eq!([i32::MIN, i32::MAX].map(|y| terrain.block(edge, y, edge)), [BlockId::AIR; 2]);
        for level in 0..=u8::MAX {
            assert_eq!(terrain.mesh(edge, edge, level).is_some(), level <= MAX_LEVEL);
        }
    }
    assert_eq!(terrain.chunk(i32::MIN, i32::MAX), vec![BlockId::AIR; terrain.chunk(0, 0).len()]);
}

#[test]
fn threads_that_crowd_a_small_cache_get_the_same_answers() {
    let ask = |terrain: &Terrain, x: i64| (terrain.height(x, 5), terrain.block(x, 30, 5), terrain.mesh(x, 5, 0));
    let places = [-130, -1, 0, 64, 200];
    let alone = Terrain::open("highlands").unwrap();
    let shared = Terrain::open("highlands").unwrap().with_cache(2);
    let expected = places.map(|x| ask(&alone, x));
    std::thread::scope(|scope| {
        for seed in 0..4 {
            let shared = &shared;
            let expected = &expected;
            let mut random = fastrand::Rng::with_seed(seed);
            scope.spawn(move || {
                for index in (0..8).map(|_| random.usize(..places.len())) {
                    assert!(ask(shared, places[index]) == expected[index]);
                }
            });
        }
    });
}

#[test]
fn functions_and_biomes_are_read_by_name_and_place() {
    let terrain = terrain("functions = { density = 'tilt - y', tilt = 'x + 10 * z + 100 * y', pole = '1 / x' }");
    assert_eq!(terrain.function("tilt", [1.5, 3.0, 2.0]), Ok(321.5));
    let grid = [vec![1.0, 2.0], vec![5.0, 6.0], vec![3.0, 4.0]];
    assert_eq!(
        terrain.function_on_grid("tilt", &grid).unwrap(),
        [531.0, 532.0, 541.0, 542.0, 631.0, 632.0, 641.0, 642.0]
    );
    assert_eq!(terrain.function_on_grid("pole", &[0.0; 3].map(|at| vec![at])).unwrap(), [f32::INFINITY]);
    assert_eq!(terrain.function_on_grid("tilt", &Default::default()), Ok(Vec::new()));
    assert!(terrain.function("tilde", [0.0; 3]).unwrap_err().to_string().contains("`tilt`"));
    assert_eq!(terrain.function("tilt", [f64::NAN; 3]), Err(FunctionError::OutsideWorld));
    assert!(terrain.biome(0, 0).is_none());

    let highlands = Terrain::open("highlands").unwrap();
    assert!(highlands.biome(0, 0).is_some() && highlands.biome(i64::MAX, 0).is_none());
}

#[test]
fn the_smooth_mesh_lies_on_the_ground_at_every_level() {
    let terrain = terrain("sea_level = 0\nfunctions.density = '100 + x / 8 - z / 16 - y'");
    for level in [0, 2] {
        let mesh = terrain.smooth_mesh(-1, 1, level).unwrap();
        assert_eq!((mesh.origin, mesh.width), ([-64 << level, 0], 64 << level));
        assert!(!mesh.solid.indices.is_empty() && mesh.water.indices.is_empty());
        for [x, y, z] in mesh.solid.positions {
            assert!((100.0 + (mesh.origin[0] as f32 + x) / 8.0 - z / 16.0 - y).abs() < 0.25, "{x} {y} {z}");
        }
    }
    assert_eq!(terrain.smooth_mesh(0, 0, MAX_LEVEL + 1), None);
}
