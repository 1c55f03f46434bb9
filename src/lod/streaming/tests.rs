//! Properties of tile selection and streaming, under moving viewers and edits.

use std::sync::Arc;

use fastrand::Rng;
use glam::{DVec2, DVec3, UVec3};

use super::selection::TOP_LEVEL;
use super::*;
use crate::lod::camera::Frustum;
use crate::lod::{CameraView, Medium, Perspective, Pose, good_view};
use crate::mesh::filters::cut::{Axis, Cut, Remains, Side};
use crate::mesh::filters::xray::Xray;
use crate::mesh::{Face, Group, TileMesh};
use crate::terrain::tests::{preset, small_world, unsound_recipe};
use crate::terrain::{TileKey, World};

/// What one viewer asks of a stream.
#[derive(Clone, Debug)]
struct Demand {
    distance: f64,
    detail: f64,
    style: TileStyle,
}

const DEMAND: Demand = Demand { distance: 3000.0, detail: 100.0, style: TileStyle::PLAIN };
const PICTURE_SIZE: [u32; 2] = [640, 360];

impl Demand {
    fn viewer(&self, pose: &Pose) -> Viewer {
        let lod = LodSettings { distance: self.distance, detail: self.detail, column_pixels: 6.0 };
        Viewer { camera: CameraView::new(pose, PICTURE_SIZE), lod }
    }
}

fn update(stream: &mut Stream, pose: &Pose, demand: &Demand) {
    stream.update(&[demand.viewer(pose)], &demand.style);
}

fn hills(seed: u32) -> World {
    small_world(&format!("seed = {seed}"), "interpolated(30 + 20 * land(x, z) - y)", "")
}

fn at(x: f64, y: f64, z: f64) -> Pose {
    Pose { at: [x, y, z], ..Pose::default() }
}

fn settle(stream: &mut Stream, pose: &Pose, demand: &Demand) {
    update(stream, pose, demand);
    while !stream.is_settled() {
        while stream.queue().make_next_tile() {}
        update(stream, pose, demand);
    }
}

fn settled(world: World, pose: &Pose, demand: &Demand) -> Stream {
    let mut stream = Stream::new(Arc::new(world));
    settle(&mut stream, pose, demand);
    stream
}

/// One frame in which at most `tiles` get made.
fn step(stream: &mut Stream, pose: &Pose, tiles: usize) {
    (0..tiles).for_each(|_| _ = stream.queue().make_next_tile());
    update(stream, pose, &DEMAND);
}

fn meshes(stream: &Stream) -> Vec<&TileMesh> {
    stream.shown().unwrap().tiles.iter().map(|tile| &*tile.mesh).collect()
}

/// Checks that random places within `radius` are each in exactly one drawn tile, and gives those tiles.
fn cover_of(stream: &Stream, pose: &Pose, radius: f64, random: &mut Rng) -> Vec<(f64, TileKey)> {
    let drawn: std::collections::HashSet<_> = meshes(stream).iter().map(|mesh| mesh.key).collect();
    let probe = |_| {
        let offset = DVec2::from_angle(random.f64() * 7.0) * radius * random.f64().powi(2);
        let column = (DVec2::new(pose.at[0], pose.at[2]) + offset).floor().as_i64vec2().into();
        let holders: Vec<_> =
            (0..=TOP_LEVEL).map(|level| TileKey::containing(column, level)).filter(|key| drawn.contains(key)).collect();
        assert_eq!(holders.len(), 1, "{column:?} is in {holders:?}");
        (offset.length(), holders[0])
    };
    (0..500).map(probe).collect()
}

#[test]
fn the_tiles_cover_the_horizon_exactly_once_and_finely_enough() {
    let mut random = Rng::with_seed(8);
    for pose in [at(0.0, 50.0, 0.0), at(-1.0, 60.0, 1e9), at(2e9, 20_000.0, -2e9)] {
        let stream = settled(hills(1), &pose, &DEMAND);
        for (across, key) in cover_of(
            &stream,
            &pose,
            DEMAND.viewer(&pose).lod.reach(stream.world(), &DEMAND.style, pose.at[1]) - 2.0,
            &mut random,
        ) {
            let away = across.hypot((pose.at[1] - 64.0).max(0.0)) + 2.0;
            let pixels = key.stride() as f32 * Perspective::standard(PICTURE_SIZE).focal_pixels() / away as f32;
            assert!(key.level == 0 || (away > DEMAND.detail && (key.level == 1 || pixels <= 6.0)), "{key:?} at {away}");
        }
    }
}

#[test]
fn several_viewers_share_one_set_of_tiles_that_is_fine_enough_for_each() {
    let mut random = Rng::with_seed(3);
    let poses = [at(0.0, 50.0, 0.0), at(700.0, 50.0, -300.0), at(1e6, 50.0, 0.0)];
    let mut stream = Stream::new(Arc::new(hills(1)));
    while !stream.is_settled() {
        stream.update(&poses.map(|pose| DEMAND.viewer(&pose)), &TileStyle::PLAIN);
        while stream.queue().make_next_tile() {}
    }
    for pose in &poses {
        for (distance, key) in cover_of(&stream, pose, 2900.0, &mut random) {
            assert!(key.level == 0 || distance + 2.0 > DEMAND.detail, "{key:?} at {distance}");
        }
    }
    settle(&mut stream, &poses[1], &DEMAND);
    assert!(meshes(&stream) == meshes(&settled(hills(1), &poses[1], &DEMAND)));
}

#[test]
fn flying_and_refining_never_open_a_hole() {
    let (mut random, mut pose) = (Rng::with_seed(9), at(0.0, 50.0, 0.0));
    let mut stream = settled(hills(1), &pose, &DEMAND);
    for frame in 0..300 {
        pose.at[0] += 9.0;
        pose.at[1] = 50.0 + f64::from(frame % 100);
        if frame % 70 == 0 {
            stream.set_world(hills(frame));
        }
        step(&mut stream, &pose, 6);
        cover_of(&stream, &pose, 1500.0, &mut random);
    }
}

#[test]
fn a_burst_of_edits_and_jumps_settles_as_a_fresh_start_would() {
    let (mut random, mut pose, mut seed) = (Rng::with_seed(10), Pose::default(), 0);
    let mut stream = Stream::new(Arc::new(hills(seed)));
    let queue = Arc::clone(stream.queue());
    for _ in 0..4 {
        std::thread::scope(|scope| {
            for _ in 0..40 {
                if random.bool() {
                    seed += 1;
                    stream.set_world(hills(seed));
                } else {
                    pose = at(random.f64() * 9000.0, random.f64() * 900.0, random.f64() * -9000.0);
                }
                step(&mut stream, &pose, random.usize(..30));
                scope.spawn(|| (0..20).for_each(|_| _ = queue.make_next_tile()));
            }
            settle(&mut stream, &pose, &DEMAND);
        });
        assert!(meshes(&stream) == meshes(&settled(hills(seed), &pose, &DEMAND)));
    }
}

#[test]
fn a_continuous_drag_keeps_giving_whole_pictures() {
    let pose = at(0.0, 50.0, 0.0);
    let mut stream = settled(hills(0), &pose, &DEMAND);
    let mut seeds = Vec::new();
    for seed in 1..=60 {
        stream.set_world(hills(seed));
        step(&mut stream, &pose, 40);
        cover_of(&stream, &pose, 2900.0, &mut Rng::with_seed(11));
        seeds.push(stream.shown().unwrap().world.recipe().seed.0);
    }
    seeds.dedup();
    assert!(seeds.len() >= 10 && seeds.is_sorted(), "{seeds:?}");
}

/// Edits the world, and makes tiles until it is on show.
fn edit(stream: &mut Stream, world: World, pose: &Pose, demand: &Demand) {
    stream.set_world(world);
    update(stream, pose, demand);
    while !stream.is_current() {
        while stream.queue().make_next_tile() {}
        update(stream, pose, demand);
    }
}

#[test]
fn a_preview_that_is_late_is_filled_with_coarser_tiles() {
    let pose = at(0.0, 50.0, 0.0);
    let mut stream = settled(hills(0), &pose, &DEMAND);
    stream.set_world(hills(1));
    update(&mut stream, &pose, &DEMAND);
    let preview_tiles = stream.pending_tiles();
    std::thread::sleep(super::stream::PREVIEW_DEADLINE);
    update(&mut stream, &pose, &DEMAND);
    step(&mut stream, &pose, preview_tiles / 3);
    assert!(stream.is_current());
    cover_of(&stream, &pose, 2900.0, &mut Rng::with_seed(11));
}

#[test]
fn a_drag_makes_few_tiles_and_stays_within_four_times_the_settled_columns() {
    let pose = Pose { pitch: 10.0, ..at(9.0, 70.0, 30.0) };
    let demand = Demand { detail: 320.0, ..DEMAND };
    let camera = demand.viewer(&pose).camera;
    let mut stream = settled(hills(0), &pose, &demand);
    let settled = Arc::clone(stream.shown().unwrap());
    edit(&mut stream, hills(1), &pose, &demand);
    let preview = stream.shown().unwrap();
    let widest = preview.widest_column_pixels(&camera);
    assert!(stream.queue().waiting() == 0 && !stream.is_settled());
    assert!(widest > settled.widest_column_pixels(&camera) && widest <= 4.0 * 6.0, "{widest}");
    assert!(2 * preview.tiles.len() < settled.tiles.len(), "{} of {}", preview.tiles.len(), settled.tiles.len());
}

#[test]
fn a_drag_underground_keeps_the_caves_around_the_camera() {
    let pose = at(9.0, -5.0, 30.0);
    let mut stream = settled(hills(0), &pose, &DEMAND);
    for seed in 1..4 {
        edit(&mut stream, hills(seed), &pose, &DEMAND);
        let around = stream.shown().unwrap().tiles.iter().find(|tile| tile.mesh.key == TileKey::containing([9, 30], 0));
        assert!(around.unwrap().request.has_interior, "seed {seed}");
    }
}

#[test]
fn noise_samples_that_outlive_an_edit_change_no_tile() {
    let pose = at(300.0, 90.0, 650.0);
    let mut document = crate::recipe::Document::open("highlands").unwrap();
    let mut stream = Stream::new(Arc::new(preset("highlands")));
    let edits = ["land=0.1", "land=0.2", "land=0.3", "erosion=50", "biome_size=2", "hill_height=0", "hill_height=9"];
    let edits = edits.map(|edit| format!("params.{edit}"));
    for setting in edits.into_iter().chain(["seed=3", "noises.hills.octaves=2", "cell=[4,8]"].map(String::from)) {
        edit(&mut stream, World::new(document.apply(std::slice::from_ref(&setting)).unwrap()), &pose, &DEMAND);
        let shown = stream.shown().unwrap();
        for tile in shown.tiles.iter().step_by(5) {
            assert!(*tile.mesh == tile.request.make(&shown.world, &shown.style, &mut None).unwrap(), "{setting}");
        }
    }
}

#[test]
fn an_edit_that_empties_the_world_leaves_no_mesh() {
    let mut stream = settled(hills(1), &Pose::default(), &DEMAND);
    stream.set_world(small_world("", "-1", ""));
    settle(&mut stream, &Pose::default(), &DEMAND);
    assert!(
        meshes(&stream).iter().flat_map(|mesh| mesh.quads()).all(|quad| quad.block() == crate::recipe::BlockId::WATER)
    );
}

#[test]
fn a_camera_that_hovers_or_turns_costs_nothing() {
    let mut stream = settled(hills(1), &at(64.0, 50.0, 0.0), &DEMAND);
    let before = Arc::clone(stream.shown().unwrap());
    for frame in 0..50u8 {
        update(&mut stream, &Pose { yaw: frame.into(), ..at(61.0 + f64::from(frame % 7), 50.0, 0.0) }, &DEMAND);
        assert!(stream.is_settled() && stream.queue().waiting() == 0 && Arc::ptr_eq(stream.shown().unwrap(), &before));
    }
}

#[test]
fn too_much_geometry_is_coarsened_until_it_is_gone() {
    let mut stream = Stream::new(Arc::new(small_world("", "fine(3 * x, 3 * y, 3 * z)", "")));
    stream.budget_bytes = 24 << 20;
    settle(&mut stream, &Pose::default(), &DEMAND);
    let bytes: usize = meshes(&stream).iter().map(|mesh| mesh.bytes()).sum();
    assert!(stream.coarsening() > 1.0 && bytes <= stream.budget_bytes, "{bytes} bytes at {}", stream.coarsening());
    cover_of(&stream, &Pose::default(), 2900.0, &mut Rng::with_seed(12));

    stream.set_world(small_world("", "1", ""));
    settle(&mut stream, &Pose::default(), &DEMAND);
    assert_eq!(stream.coarsening(), 1.0);
}

fn cut(axis: Axis, at: i64) -> Demand {
    Demand {
        distance: 600.0,
        style: TileStyle::Blocks { cut: Some(Cut { axis, at, keep: Side::Lower }), xray: None },
        ..DEMAND
    }
}

#[test]
fn only_near_tiles_have_an_interior_and_skirts_close_it_off() {
    let demand = Demand { distance: 600.0, detail: 500.0, ..DEMAND };
    for (y, radius) in [(60.0, 96.0), (0.0, 320.0)] {
        let stream = settled(hills(1), &at(5.0, y, 9.0), &demand);
        let tiles = &stream.shown().unwrap().tiles;
        for DrawnTile { request, skirts, .. } in tiles {
            let (eye, low) = (DVec2::new(5.0, 9.0), DVec2::from(request.key.origin().map(|blocks| blocks as f64)));
            let away = eye.clamp(low, low + request.key.width() as f64).distance(eye);
            assert_eq!(request.has_interior, away < radius, "{request:?}");
            if let Some(east) = tiles.iter().find(|tile| tile.request.key == request.key.offset(1, 0)) {
                let differ = (request.has_interior, request.is_far) != (east.request.has_interior, east.request.is_far);
                assert_eq!([skirts[1], east.skirts[0]], [differ; 2]);
            }
        }
    }
}

#[test]
fn any_path_through_styles_and_places_settles_as_a_fresh_start_would() {
    let (mut random, world) = (Rng::with_seed(15), crate::mesh::filters::cut::tests::cavernous);
    let mut stream = Stream::new(Arc::new(world()));
    let (mut pose, mut demand) = (Pose::default(), DEMAND);
    for _ in 0..6 {
        for _ in 0..6 {
            pose = at(pose.at[0] + 9.0 + random.f64() * 50.0, random.f64() * 70.0 - 10.0, 0.0);
            demand = cut([Axis::X, Axis::Y][random.usize(..2)], random.i64(0..60));
            match random.u8(..6) {
                0 => demand.style = TileStyle::Smooth,
                1 => demand.style = TileStyle::Blocks { cut: None, xray: Some(Xray::Caves) },
                2 => demand.style = TileStyle::PLAIN,
                _ => {}
            }
            (0..random.usize(..60)).for_each(|_| _ = stream.queue().make_next_tile());
            update(&mut stream, &pose, &demand);
        }
        let fresh = settled(world(), &pose, &demand);
        let mut fork = stream.fork();
        for stream in [&mut stream, &mut fork] {
            settle(stream, &pose, &demand);
            assert!(meshes(stream) == meshes(&fresh), "{demand:?}");
        }
    }
}

#[test]
fn moving_a_cut_keeps_the_picture_and_remakes_only_the_tiles_at_the_plane() {
    let pose = at(40.0, 50.0, 0.0);
    let mut stream = settled(hills(1), &pose, &cut(Axis::X, 10));
    let (before, made) = (Arc::clone(stream.shown().unwrap()), stream.made_tiles());
    update(&mut stream, &pose, &cut(Axis::X, 20));
    assert!(stream.is_current() && !stream.is_settled() && meshes(&stream).len() == before.tiles.len());
    settle(&mut stream, &pose, &cut(Axis::X, 20));
    let crossed = before.tiles.iter().filter(|tile| matches!(tile.request.remains, Remains::Part(_))).count();
    assert!(stream.made_tiles() - made == crossed as u64 && crossed < before.tiles.len() / 4);
}

#[test]
fn the_first_view_is_above_land() {
    for world in [preset("highlands"), preset("density"), hills(3), small_world("", "x / 400 - y", "")] {
        let pose = good_view(&world);
        let column = [pose.at[0] as i64, pose.at[2] as i64];
        let mut generator = crate::terrain::Generator::default();
        let tile = generator.generate(&world, TileKey::containing(column, 0), crate::terrain::Stage::Terrain);
        let ground = f64::from(tile.ground_y(column).unwrap());
        assert!(ground > world.recipe().sea_level.into() && pose.at[1] > ground + 10.0, "{pose:?} over {ground}");
    }
}

#[test]
fn the_camera_knows_what_it_is_in() {
    // Ground up to 0 and a slab from 10 to 14, under a sea whose level is 20.
    let stream = settled(small_world("", "max(0.5 - y, 2.5 - abs(y - 12))", ""), &Pose::default(), &DEMAND);
    let medium = |y| stream.shown().unwrap().medium(DVec3::new(-3.5, y, 7.5));
    let expected = [Medium::Ground, Medium::Water, Medium::Ground, Medium::Water, Medium::Air];
    assert_eq!([-4.0, 5.0, 12.0, 19.9, 20.1].map(medium), expected);
}

#[test]
fn ground_hides_some_chunks_and_never_one_that_a_ray_can_reach() {
    let (mut random, mut hidden) = (Rng::with_seed(8), [0; 2]);
    let demand = Demand { distance: 300.0, detail: 400.0, ..DEMAND };
    // Hills, and then overhangs and floating rock.
    for (seed, density) in (0..12).zip(["28 + 45 * land(x, z) - y", "28 + 60 * land(x, 3 * y, z) - y"].repeat(6)) {
        let pose = Pose { yaw: 360.0 * random.f32(), pitch: 5.0, ..at(0.3, 34.0 + 12.0 * random.f64(), 0.6) };
        let stream = settled(small_world(&format!("seed = {seed}"), density, ""), &pose, &demand);
        let (tile_set, frustum) = (stream.shown().unwrap(), Frustum::new(&demand.viewer(&pose).camera));
        let recipe = tile_set.world.recipe();
        let is_solid = |at: DVec3| recipe.graph.sample(recipe.density, at.floor().into()) > 0.0;
        for (detail, hidden) in [CullingDetail::Coarse, CullingDetail::Fine].into_iter().zip(&mut hidden) {
            for VisibleTile { tile, chunks, .. } in tile_set.cull(&demand.viewer(&pose).camera, detail).tiles {
                let (mesh, corner) = (&tile.mesh, tile.mesh.bounds()[0].with_y(tile.mesh.min_y.into()));
                for chunk in
                    (0..16).filter(|&chunk| chunks >> chunk & 1 == 0 && frustum.intersects(mesh.chunk_bounds(chunk)))
                {
                    let tops = mesh.ranges(Group::Solid(Face::Up), 1 << chunk).flat_map(|range| &mesh.quads()[range]);
                    let Some(highest) = tops.max_by_key(|quad| quad.position()[1]) else { continue };
                    let above = DVec3::new(random.f64(), 1.001, random.f64());
                    let target = corner + UVec3::from(highest.position()).as_dvec3() + above;
                    // Short of the target, so that its own block does not count.
                    let mut ray = (1..1160).map(|step| pose.eye().lerp(target, f64::from(step) / 1200.0));
                    assert!(ray.any(is_solid), "{target} of world {seed} shows, with {detail:?}");
                    *hidden += 1;
                }
            }
        }
    }
    assert!(hidden[0] > 100 && hidden[1] > hidden[0] * 5 / 4, "{hidden:?}");
}

#[test]
fn tiles_that_fail_are_reported_and_the_next_world_is_whole() {
    let pose = at(0.0, 60.0, 0.0);
    let demand = Demand { distance: 200.0, ..DEMAND };
    let mut stream = settled(World::new(unsound_recipe()), &pose, &demand);
    assert!(stream.flaw().is_some() && meshes(&stream).iter().all(|mesh| mesh.visible().is_empty()));

    let mut fork = stream.fork();
    settle(&mut fork, &pose, &demand);
    assert!(fork.flaw().is_some(), "the holes were handed on as good tiles");

    stream.set_world(hills(1));
    settle(&mut stream, &pose, &demand);
    assert!(stream.flaw().is_none() && meshes(&stream) == meshes(&settled(hills(1), &pose, &demand)));
}
