//! Properties of simplified height fields, and of the far tiles that are made of them.

use fastrand::Rng;
use foldhash::HashMap;
use glam::{Vec2, Vec3Swizzles};

use super::rtin::{GRID, Grid, Rtin};
use crate::mesh::{ChunkSet, Face, Group, Mesher, TileMesh};
use crate::recipe::BlockId;
use crate::terrain::tests::{preset, small_world};
use crate::terrain::{CHUNK_WIDTH, Generator, Stage, TILE_WIDTH, Tile, TileKey, World, column_index};

fn tile_of(world: &World, key: TileKey) -> Tile {
    Generator::default().generate(world, key, Stage::Exterior).clone()
}

fn random_key(random: &mut Rng) -> TileKey {
    TileKey { level: random.u8(1..7), x: random.i32(-9..9), z: random.i32(-9..9) }
}

/// The layers of the solid quads that face one way over a column.
fn faces_over(mesh: &TileMesh, face: Face, [x, z]: [u32; 2]) -> Vec<u32> {
    let quads = mesh.quads()[mesh.range(Group::Solid(face))].iter().map(|quad| (quad.position(), quad.size()));
    let covers = |(at, size): &([u32; 3], [u32; 2])| x.wrapping_sub(at[0]) < size[1] && z.wrapping_sub(at[2]) < size[0];
    quads.filter(covers).map(|(at, _)| at[1]).collect()
}

#[test]
fn the_triangles_cover_the_grid_once_with_no_t_junction() {
    let mut random = Rng::with_seed(1);
    for spikes in [0, 1, 30, 3000] {
        let mut heights: Grid<f32> = [[0.0; GRID]; GRID];
        for _ in 0..spikes {
            heights[random.usize(..GRID)][random.usize(..GRID)] = 9.0;
        }
        let rtin = Rtin::new(&[&heights], &[[0; GRID]; GRID], 1.0);
        let mut edges = HashMap::default();
        let mut area = 0.0;
        for chunk in 0..16 {
            rtin.triangles([chunk / 4, chunk % 4].map(|chunks| chunks * CHUNK_WIDTH), &mut |nodes| {
                let [a, b, c] = nodes.map(|[x, z]| Vec2::new(z as f32, x as f32));
                assert!((b - a).perp_dot(c - a) > 0.0 && nodes.iter().all(|&node| rtin.keeps(node)), "{nodes:?}");
                area += (b - a).perp_dot(c - a) / 2.0;
                for corner in 0..3 {
                    assert_eq!(edges.insert((nodes[corner], nodes[(corner + 1) % 3]), ()), None);
                }
            });
        }
        assert_eq!(area, (TILE_WIDTH * TILE_WIDTH) as f32);
        for &(from, to) in edges.keys() {
            let is_border = (0..2).any(|axis| from[axis] == to[axis] && from[axis] % TILE_WIDTH == 0);
            assert!(is_border || edges.contains_key(&(to, from)), "{from:?} to {to:?}");
        }
        assert!(spikes > 0 || edges.len() == 3 * 32);
        let mut projected = heights;
        rtin.project(&mut projected);
        assert_eq!(projected, heights);
    }
}

#[test]
fn far_ground_follows_the_blocks_and_keeps_every_shore() {
    let mut random = Rng::with_seed(2);
    let soil = "[[surface]]\ntop = 'grass'";
    // Hills, and then a plain that is cut off level with the sea's surface.
    for density in ["interpolated(24 + 50 * land(x / 8, z / 8) - y)", "min(19.5 - y, 22 + 20 * land(x / 8, z / 8) - y)"]
    {
        let world = small_world("", density, soil);
        let sea = (world.recipe().sea_level - world.recipe().min_y) as f32;
        let mut counts = [0; 2];
        for _ in 0..8 {
            let tile = tile_of(&world, random_key(&mut random));
            let mesh = Mesher::default().mesh_far(&tile).unwrap();
            let ground = mesh.sheet.as_ref().unwrap();
            let heights = tile.solid.heights();
            for [x, z] in (0..200).map(|_| [random.u32(1..64), random.u32(1..64)]) {
                let expected = heights[column_index(x as isize, z as isize)] as f32;
                let height = ground.extent([x, z]).unwrap().end;
                assert!((height - expected).abs() <= 1.5 * tile.key.stride() as f32, "{height} for {expected}");
                assert_eq!(height > sea - 0.1, expected >= sea, "{height} for {expected} in {:?}", tile.key);
                let block = ground.surface_at(Vec2::new(x as f32, z as f32)).1;
                assert_eq!(block, tile.material(column_index(x as isize, z as isize), expected as usize - 1));
                counts[usize::from(expected >= sea)] += 1;
            }
        }
        assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
    }
}

#[test]
fn far_land_keeps_what_floats_or_hangs_and_leaves_out_closed_caves() {
    let key = TileKey { level: 2, x: 0, z: 0 };
    let far = |density| Mesher::default().mesh_far(&tile_of(&small_world("", density, ""), key));
    // Layers count from y = −16.
    let sheet = far("max(21.5 - y, 1.6 - abs(y - 50))").unwrap();
    assert_eq!([Face::Down, Face::Up].map(|face| faces_over(&sheet, face, [30, 30])), [[65], [67]]);
    assert_eq!(sheet.sheet.unwrap().extent([30, 30]), Some(0.0..38.0));

    let ledge = far("max(21.5 - y, min(49.5 - y, max(100 - x, min(112 - x, y - 39.5))))").unwrap();
    assert_eq!([27, 28].map(|x| faces_over(&ledge, Face::Down, [x, 9])), [vec![56], vec![]]);
    assert!((ledge.sheet.unwrap().extent([27, 9]).unwrap().end - 38.0).abs() <= 2.0);

    let cave = far("min(49.5 - y, sqrt(square(x - 128) + square(z - 128) + 36 * square(y - 40)) - 40)").unwrap();
    assert!(cave.quads().is_empty() && cave.sheet.unwrap().triangles().len() < 100);

    assert!(far("20 - abs(y - 40)").is_none(), "land over the void is left to the block mesher");
}

#[test]
fn no_far_ground_reaches_up_to_a_floating_island_or_to_its_trees() {
    let world = preset("sky-islands");
    let mut random = Rng::with_seed(4);
    let mut islands = 0;
    for level in [0, 1, 2, 3].repeat(6) {
        let tile = tile_of(&world, TileKey { level, ..random_key(&mut random) });
        let Some(mesh) = Mesher::default().mesh_far(&tile) else { continue };
        let lowest = mesh.quads()[mesh.range(Group::Solid(Face::Down))].iter().map(|quad| quad.position()[1]).min();
        let ground = mesh.sheet.as_ref().unwrap();
        let highest = ground.vertices().iter().map(|vertex| vertex.position().y as u32).max().unwrap();
        assert!(lowest.is_none_or(|lowest| highest < lowest), "{highest} under {lowest:?} in {:?}", tile.key);
        islands += usize::from(lowest.is_some());
    }
    assert!(islands > 5, "{islands}");
}

#[test]
fn a_smooth_island_has_no_spike_down_to_the_floor() {
    let world = small_world("", "min(80 * land(x, z), 9) - abs(y - 30)", "");
    let mut random = Rng::with_seed(5);
    for _ in 0..40 {
        let tile = Generator::default().generate(&world, random_key(&mut random), Stage::Soil).clone();
        let lowest = (0..66 * 66).filter_map(|column| tile.solid.lowest(column)).min().unwrap_or(0) as f32;
        let ground = TileMesh::smooth(&tile).sheet.unwrap();
        for &vertex in ground.triangles().as_flattened() {
            let position = ground.vertices()[usize::from(vertex)].position();
            assert!(position.y >= lowest - 1.0, "{position} in {:?}", tile.key);
        }
    }
}

#[test]
fn a_far_tower_keeps_its_height_as_blocks() {
    let world = small_world("scatter.light = { model = 'builtin:lighthouse.vox', at = [[70, 70]] }", "21.5 - y", "");
    for level in 1..=5 {
        let mesh = Mesher::default().mesh_far(&tile_of(&world, TileKey { level, x: 0, z: 0 })).unwrap();
        // The ground and the lighthouse each have 38 layers.
        assert_eq!(faces_over(&mesh, Face::Up, [70 >> level; 2]), [75], "level {level}");
    }
}

#[test]
fn cliffs_with_strata_stay_blocks() {
    let bands = "bands = { count = 12, from = 0, to = 60, colours = ['#123456', '#654321'] }";
    for (settings, rise, is_heightfield) in [(bands, 40, false), (bands, 1, true), ("", 40, true)] {
        let world = small_world(settings, &format!("10.5 + {rise} * clamp(x - 100, 0, 1) - y"), "");
        let tile = tile_of(&world, TileKey { level: 2, x: 0, z: 0 });
        assert_eq!(Mesher::default().mesh_far(&tile).is_some(), is_heightfield, "{settings} {rise}");
    }
}

#[test]
fn a_far_tiles_bounds_and_occluders_hold_its_triangles() {
    let mut random = Rng::with_seed(3);
    let world = preset("highlands");
    let mut has_water = false;
    for _ in 0..12 {
        let Some(mesh) = Mesher::default().mesh_far(&tile_of(&world, random_key(&mut random))) else { continue };
        let ground = mesh.sheet.as_ref().unwrap();
        has_water |= mesh.quads().iter().any(|quad| quad.block() == BlockId::WATER);
        for (chunk, triangles) in ground.top(ChunkSet::MAX).enumerate() {
            let [low, high] = mesh.chunk_bounds(chunk).map(|corner| corner.y as f32);
            let corner = Vec2::new((chunk / 4) as f32, (chunk % 4) as f32) * CHUNK_WIDTH as f32;
            for &vertex in ground.triangles()[triangles].as_flattened() {
                let position = ground.vertices()[usize::from(vertex)].position();
                assert!((low..=high).contains(&position.y) && mesh.is_grounded(chunk));
                assert!(
                    (position.xz() - corner).min_element() >= 0.0 && (position.xz() - corner).max_element() <= 16.5
                );
            }
            for (cell, layers) in mesh.occluders.as_ref().unwrap().of_chunk(chunk).step_by(5) {
                let column = [0, 1].map(|axis| corner[axis] as u32 + 4 * cell[axis] as u32 + 2);
                let height = ground.extent(column).unwrap().end;
                assert!(f32::from(layers.start) <= height + 0.1 && height <= f32::from(layers.end), "{layers:?}");
            }
        }
    }
    assert!(has_water);
}
