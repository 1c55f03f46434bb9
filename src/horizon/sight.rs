//! Which chunks a camera may see: those in its pyramid that no nearer ground hides.
//!
//! Going outwards from the eye, it keeps the skyline of the solid ground met so far. A chunk that
//! lies wholly beneath that skyline is hidden. Every estimate errs towards drawing, so the picture is the same.

use std::ops::Range;

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};

use super::landscape::{DrawnTile, Landscape, Medium};
use super::pose::{Frustum, Lens, Pose};
use crate::mesh::{CHUNKS_IN_TILE, ChunkSet, Face, POST_WIDTH, TileMesh};

/// The skyline has a height for this many directions.
const BEARINGS: usize = 2048;

/// What a camera is in, and what it may see.
pub struct Sight<'a> {
    /// What is round the eye.
    pub medium: Medium,
    /// Nearest first.
    pub sightings: Vec<Sighting<'a>>,
}

/// A tile that is in the camera's pyramid.
pub struct Sighting<'a> {
    /// Which it is.
    pub tile: &'a DrawnTile,
    /// Its chunks that may be in sight.
    pub chunks: ChunkSet,
    /// For each of [`Face::ALL`], those of them whose faces of that kind may look towards the eye.
    pub facing: [ChunkSet; Face::ALL.len()],
}

/// How hard to look for hidden chunks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scrutiny {
    /// Each chunk is one box.
    Chunks,
    /// Each is sixteen, which takes several times as long. That pays where triangles are dear.
    Posts,
}

/// An upright box, relative to the eye.
#[derive(Clone, Copy)]
struct Pillar {
    /// Along the ground, to its nearest and farthest points.
    distances: [f32; 2],
    /// The directions that it spans, in [`BEARINGS`] of a turn. The second may be past a whole turn.
    bearings: [f32; 2],
    /// The y below which it is solid, and the y above which it is empty.
    heights: [f32; 2],
}

/// A chunk that may hide others, or be hidden.
struct Candidate {
    sighting: usize,
    chunk: usize,
    pillar: Pillar,
}

/// For each bearing, the steepest rise over run of the solid ground met so far.
struct Skyline([f32; BEARINGS]);

impl Landscape {
    /// Looks at it from `pose`.
    pub fn sight(&self, pose: &Pose, lens: Lens, scrutiny: Scrutiny) -> Sight<'_> {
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

        let (mut sightings, mut candidates) = (Vec::with_capacity(tiles.len()), Vec::new());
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
                let pillar = Pillar::new([low.with_y(solid), high]);
                candidates.extend(pillar.map(|pillar| Candidate { sighting: sightings.len(), chunk, pillar }));
            }
            sightings.push(sighting);
        }
        // From within the ground, and from beneath the floor, no face of it looks towards the eye.
        let medium = self.medium(eye);
        if medium != Medium::Ground && eye.y > self.world.recipe().min_y.into() {
            hide(&candidates, &mut sightings, eye, scrutiny);
        }
        Sight { medium, sightings }
    }
}

impl Pillar {
    /// `None` if the eye is almost above it.
    fn new([low, high]: [Vec3; 2]) -> Option<Self> {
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
        Some(Self { distances, bearings, heights: [low.y, high.y] })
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

impl Skyline {
    fn hides(&self, &Pillar { distances: [near, far], bearings: [first, last], heights: [_, top] }: &Pillar) -> bool {
        let rise = (top / near).max(top / far);
        let shows =
            |touched: Range<usize>| self.0[touched].iter().fold(false, |shows, &height| shows | (height <= rise));
        !wrapped(first as usize..last as usize + 1).into_iter().any(shows)
    }

    fn add(&mut self, &Pillar { distances: [near, far], bearings: [first, last], heights: [solid, _] }: &Pillar) {
        let rise = (solid / near).min(solid / far);
        for covered in wrapped(first as usize + 1..last as usize) {
            self.0[covered].iter_mut().for_each(|height| *height = if rise > *height { rise } else { *height });
        }
    }
}

/// The posts of a chunk that has a pillar, if its tile has any.
fn posts(mesh: &TileMesh, chunk: usize, eye: DVec3) -> Option<impl Iterator<Item = Pillar>> {
    let corner = (mesh.chunk_bounds(chunk)[0].with_y(mesh.min_y.into()) - eye).as_vec3();
    let width = (POST_WIDTH as u32 * mesh.key.stride()) as f32;
    Some(mesh.posts.as_ref()?.of_chunk(chunk).filter_map(move |([x, z], layers)| {
        let low = corner + Vec3::new(x as f32 * width, layers.start.into(), z as f32 * width);
        let high = low + Vec3::new(width, layers.len() as f32, width);
        Pillar::new([low.with_y(if layers.start > 0 { low.y } else { f32::NEG_INFINITY }), high])
    }))
}

fn hide(candidates: &[Candidate], sightings: &mut [Sighting], eye: DVec3, scrutiny: Scrutiny) {
    // A chunk is looked at when its near side is reached, and hides others once its far side has been.
    let events = candidates.iter().enumerate().flat_map(|(index, Candidate { pillar, .. })| {
        [0, 1].map(|side| u64::from(pillar.distances[side].to_bits()) << 32 | (index << 1 | side) as u64)
    });
    let mut events: Vec<_> = events.collect();
    events.sort_unstable();
    let mut skyline = Skyline([f32::NEG_INFINITY; _]);
    for event in events {
        let (Candidate { sighting, chunk, pillar }, is_far_side) =
            (&candidates[event as u32 as usize >> 1], event & 1 == 1);
        let Sighting { tile, chunks, facing } = &mut sightings[*sighting];
        let posts = || posts(&tile.mesh, *chunk, eye).filter(|_| scrutiny == Scrutiny::Posts);
        if !is_far_side {
            if skyline.hides(pillar) || posts().is_some_and(|mut posts| posts.all(|post| skyline.hides(&post))) {
                facing.iter_mut().chain([chunks]).for_each(|set| *set &= !(1 << chunk));
            }
        } else if *chunks >> chunk & 1 == 1 {
            skyline.add(pillar);
            posts().into_iter().flatten().for_each(|post| skyline.add(&post));
        }
    }
}
