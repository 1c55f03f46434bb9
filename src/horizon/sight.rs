//! Which chunks a camera may see: those in its pyramid that no nearer ground hides.
//!
//! Going outwards from the eye, it keeps the skyline of the solid ground met so far. A chunk that
//! lies wholly beneath that skyline is hidden. Every estimate errs towards drawing, so the picture is the same.

use std::ops::Range;

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};

use super::landscape::{DrawnTile, Landscape, Medium};
use super::pose::{Frustum, Lens, Pose};
use crate::mesh::{CHUNKS_IN_TILE, ChunkSet, Face};

/// The skyline has a height for this many directions.
const BEARINGS: usize = 2048;

/// A tile that is in the camera's pyramid.
pub struct Sighting<'a> {
    /// Which it is.
    pub tile: &'a DrawnTile,
    /// Its chunks that may be in sight.
    pub chunks: ChunkSet,
    /// For each of [`Face::ALL`], those of them whose faces of that kind may look towards the eye.
    pub facing: [ChunkSet; Face::ALL.len()],
}

/// One chunk, relative to the eye.
struct Pillar {
    sighting: usize,
    chunk: usize,
    /// Along the ground, to its nearest and farthest points.
    distances: [f32; 2],
    /// The directions that it spans, in [`BEARINGS`] of a turn. The second may be past a whole turn.
    bearings: [f32; 2],
    /// The y below which it is solid, and the y above which it is empty.
    heights: [f32; 2],
}

impl Landscape {
    /// Nearest first.
    pub fn in_sight(&self, pose: &Pose, lens: Lens) -> Vec<Sighting<'_>> {
        let (eye, frustum) = (pose.eye(), Frustum::new(pose, lens));
        // Skirts go down to the floor.
        let is_in_pyramid = |tile: &&DrawnTile| {
            let [low, high] = tile.mesh.bounds();
            frustum.sees([low.with_y(tile.mesh.min_y.into()), high]) || tile.mesh.layers.is_empty()
        };
        let mut tiles: Vec<_> = self.tiles.iter().filter(is_in_pyramid).collect();
        tiles.sort_by_cached_key(|tile| {
            let [low, high] = tile.mesh.bounds();
            eye.clamp(low, high).distance_squared(eye).to_bits()
        });

        let (mut sightings, mut pillars) = (Vec::with_capacity(tiles.len()), Vec::new());
        for tile in tiles {
            let mut sighting = Sighting { tile, chunks: 0, facing: [0; _] };
            for chunk in 0..CHUNKS_IN_TILE {
                let [low, high] = tile.mesh.chunk_bounds(chunk);
                if !frustum.sees([low, high]) {
                    continue;
                }
                let [low, high] = [low, high].map(|corner| (corner - eye).as_vec3());
                sighting.chunks |= 1 << chunk;
                for (face, set) in sighting.facing.iter_mut().enumerate() {
                    let may_face_eye = if face % 2 == 0 { high[face / 2] > 0.0 } else { low[face / 2] < 0.0 };
                    *set |= ChunkSet::from(may_face_eye) << chunk;
                }
                let solid = if tile.mesh.is_grounded(chunk) { low.y } else { f32::NEG_INFINITY };
                pillars.extend(Pillar::new(sightings.len(), chunk, [low.with_y(solid), high]));
            }
            sightings.push(sighting);
        }
        if self.ground_hides(eye) {
            hide(&pillars, &mut sightings);
        }
        sightings
    }

    /// From within the ground, and from beneath the floor, no face of it looks towards the eye.
    fn ground_hides(&self, eye: DVec3) -> bool {
        eye.y > self.world.recipe().min_y.into() && self.medium(eye) != Medium::Ground
    }
}

impl Pillar {
    /// `None` if the eye is almost above it.
    fn new(sighting: usize, chunk: usize, [low, high]: [Vec3; 2]) -> Option<Self> {
        let (from, to) = (low.xz(), high.xz());
        let distances = [Vec2::ZERO.clamp(from, to).length(), from.abs().max(to.abs()).length()];
        if distances[0] < 1.0 {
            return None;
        }
        // Those that straddle the start of a turn are measured past its end.
        let straddles = from.x > 0.0 && from.y < 0.0 && to.y >= 0.0;
        let corners = [from, from.with_x(to.x), to.with_x(from.x), to].map(|corner| {
            let turned = if straddles && corner.y >= 0.0 { BEARINGS as f32 } else { 0.0 };
            bearing(corner) + turned
        });
        let bearings = [corners.into_iter().fold(f32::MAX, f32::min), corners.into_iter().fold(0.0, f32::max)];
        Some(Self { sighting, chunk, distances, bearings, heights: [low.y, high.y] })
    }
}

/// Grows with the angle from +x, though not in proportion to it.
fn bearing(direction: Vec2) -> f32 {
    let across = direction.x / direction.abs().element_sum();
    (if direction.y >= 0.0 { 1.0 - across } else { 3.0 + across }) * (BEARINGS / 4) as f32
}

/// The bearings of a range that may go past a whole turn.
fn wrapped(range: Range<usize>) -> [Range<usize>; 2] {
    let start = range.start.min(range.end);
    [start.min(BEARINGS)..range.end.min(BEARINGS), start.saturating_sub(BEARINGS)..range.end.saturating_sub(BEARINGS)]
}

fn hide(pillars: &[Pillar], sightings: &mut [Sighting]) {
    // A pillar is looked at when its near side is reached, and hides others once its far side has been.
    let events = pillars.iter().enumerate().flat_map(|(index, pillar)| {
        [0, 1].map(|side| u64::from(pillar.distances[side].to_bits()) << 32 | (index << 1 | side) as u64)
    });
    let mut events: Vec<_> = events.collect();
    events.sort_unstable();
    // As rise over run.
    let mut skyline = [f32::NEG_INFINITY; BEARINGS];
    for event in events {
        let &Pillar { sighting, chunk, distances: [near, far], bearings: [first, last], heights: [solid, top] } =
            &pillars[event as u32 as usize >> 1];
        if event & 1 == 1 {
            let rise = (solid / near).min(solid / far);
            for covered in wrapped(first as usize + 1..last as usize) {
                skyline[covered].iter_mut().for_each(|height| *height = if rise > *height { rise } else { *height });
            }
            continue;
        }
        let rise = (top / near).max(top / far);
        let shows =
            |touched: Range<usize>| skyline[touched].iter().fold(false, |shows, &height| shows | (height <= rise));
        if !wrapped(first as usize..last as usize + 1).into_iter().any(shows) {
            let Sighting { chunks, facing, .. } = &mut sightings[sighting];
            facing.iter_mut().chain([chunks]).for_each(|set| *set &= !(1 << chunk));
        }
    }
}
