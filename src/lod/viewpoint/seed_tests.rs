//! Tests that the camera still shows a landscape after the seed changes.
//!
//! The picture is judged by tracing its pixels through the blocks that the library gives to a game, which has nothing
//! in common with the way that the camera's place is chosen.

use crate::Terrain;
use crate::lod::{Enclosure, Pose, clear_camera, good_view};
use crate::recipe::{BlockId, Document, PRESETS, Recipe};
use crate::terrain::World;
use glam::DVec3;

const SEEDS: usize = 50;
/// The width and height of the traced picture.
const PIXELS: [u16; 2] = [8, 5];
/// A pixel whose ray meets nothing within this many blocks shows the distance or the sky.
const FOREGROUND_BLOCKS: u16 = 48;
/// One that meets nothing within this many shows the sky.
const SKY_BLOCKS: u16 = 1024;

fn block_at(terrain: &Terrain, place: DVec3) -> BlockId {
    let block = place.floor().as_i64vec3();
    terrain.block(block.x, block.y as i32, block.z)
}

/// What is wrong with the picture from `pose`, if anything.
fn flaw(recipe: &Recipe, pose: &Pose) -> Option<String> {
    let terrain = Terrain::new(recipe.clone());
    let block = block_at(&terrain, pose.eye());
    if block != BlockId::AIR {
        return Some(format!("the camera is in {}", recipe.palette[block].name));
    }
    let rays = pixel_rays(pose);
    let along = |ray: &DVec3, blocks: u16| block_at(&terrain, pose.eye() + *ray * f64::from(blocks));
    let is_opaque = |block| block != BlockId::AIR && block != BlockId::WATER;
    let is_foreground = |ray: &&DVec3| (1..FOREGROUND_BLOCKS).any(|blocks| is_opaque(along(ray, blocks)));
    let percent = 100 * rays.iter().filter(is_foreground).count() / rays.len();
    if percent > 75 {
        return Some(format!("the foreground fills {percent}% of the picture"));
    }
    let meets_something = |ray| (0..SKY_BLOCKS).step_by(4).any(|blocks| along(ray, blocks) != BlockId::AIR);
    (!rays.iter().any(meets_something)).then(|| "there is only sky".into())
}

/// A unit vector through each pixel, from the bottom row up. The picture is 60° high and 90° wide.
fn pixel_rays(pose: &Pose) -> Vec<DVec3> {
    let [right, up, ahead] = pose.axes();
    let mut rays = Vec::new();
    for row in 0..PIXELS[1] {
        for column in 0..PIXELS[0] {
            let sideways = (f32::from(column) + 0.5) / f32::from(PIXELS[0]) * 2.0 - 1.0;
            let upwards = ((f32::from(row) + 0.5) / f32::from(PIXELS[1]) * 2.0 - 1.0) * 0.58;
            rays.push((ahead + right * sideways + up * upwards).as_dvec3().normalize());
        }
    }
    rays
}

/// Tries random seeds from the preset's first view. Returns how many of them gave a bad picture until the camera moved.
fn try_random_seeds(document: &Document) -> usize {
    let first = [World::new(document.check().expect("a preset has no faults"))];
    let start = good_view(&first[0]);
    let limit = Enclosure::chosen(&first, &start);
    let mut random = fastrand::Rng::with_seed(14);
    let mut rescued = 0;
    for _ in 0..SEEDS {
        let seed = random.i64(1..1_000_000);
        let recipe = document.clone().apply(&[format!("seed={seed}")]).expect("any seed will do");
        let pose = clear_camera(&[World::new(recipe.clone())], start, limit);
        assert_eq!(flaw(&recipe, &pose), None, "{} --seed {seed}: {pose:?}", document.name());
        if pose != start {
            assert!(pose.at[1] > start.at[1] && pose.at[1] < f64::from(recipe.ceiling() + 50), "{pose:?}");
            rescued += usize::from(flaw(&recipe, &start).is_some());
        }
    }
    rescued
}

#[test]
fn every_preset_shows_a_landscape_after_the_seed_changes() {
    let documents: Vec<_> = PRESETS.iter().map(Document::from).filter(|document| !document.has_source()).collect();
    let rescued: usize = std::thread::scope(|scope| {
        let threads: Vec<_> = documents.iter().map(|document| scope.spawn(|| try_random_seeds(document))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).sum()
    });
    assert!(rescued > 50, "only {rescued} seeds needed the camera to move, so this test shows little");
}
