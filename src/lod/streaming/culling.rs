//! Frustum culling and horizon occlusion culling of chunks.
//!
//! Chunks are swept outwards from the eye. A horizon buffer keeps, for each direction, the steepest slope up to the solid
//! ground met so far, and a chunk that lies wholly below it is hidden. Every estimate errs towards drawing, so culling
//! never changes the picture.

use std::ops::Range;

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};

use super::tile_set::{DrawnTile, TileSet};
use crate::lod::camera::{CameraView, Frustum};
use crate::lod::medium::Medium;
use crate::mesh::{CHUNKS_IN_TILE, ChunkSet, Face, OCCLUDER_WIDTH, TileMesh};
use crate::terrain::set_bits;

/// The horizon buffer has a slope for this many directions.
const BEARINGS: usize = 2048;

/// What a camera is in, and what it may see.
pub struct CullingResult<'a> {
    /// What is around the eye.
    pub medium: Medium,
    /// Nearest first.
    pub tiles: Vec<VisibleTile<'a>>,
}

/// A tile that is in the camera's frustum.
pub struct VisibleTile<'a> {
    /// Its mesh and skirts.
    pub tile: &'a DrawnTile,
    /// Its chunks that may be visible.
    pub chunks: ChunkSet,
    /// For each of [`Face::ALL`], the visible chunks in which a face of that direction may be turned towards the eye.
    pub front_facing: [ChunkSet; Face::ALL.len()],
}

/// How finely the ground is approximated when looking for hidden chunks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CullingDetail {
    /// Each chunk is one box.
    Coarse,
    /// Each chunk is sixteen boxes. That takes several times as long, and pays where triangles are slow to draw.
    Fine,
}

/// An upright box in polar coordinates around the eye. It hides what is behind its solid part, and can itself be hidden.
#[derive(Clone, Copy)]
struct Occluder {
    /// The horizontal distance to its nearest point.
    near: f32,
    /// The horizontal distance to its farthest point.
    far: f32,
    /// The first direction that it spans, where a whole turn is [`BEARINGS`].
    first_bearing: f32,
    /// The last direction, which may be past a whole turn.
    last_bearing: f32,
    /// It is solid below this height above the eye.
    solid_y: f32,
    /// It is empty above this height above the eye.
    top_y: f32,
}

/// A chunk that may hide others, or be hidden.
struct Candidate {
    /// An index into the visible tiles.
    tile: usize,
    chunk: usize,
    occluder: Occluder,
}

/// For each bearing, the steepest rise over run to the solid ground met so far.
struct HorizonBuffer([f32; BEARINGS]);

impl TileSet {
    /// Finds the chunks that `camera` may see.
    pub fn cull(&self, camera: &CameraView, detail: CullingDetail) -> CullingResult<'_> {
        let eye = camera.eye;
        let frustum = Frustum::new(camera);
        let is_in_frustum = |tile: &&DrawnTile| {
            let [low, high] = tile.mesh.bounds();
            // Skirts go down to the floor.
            frustum.intersects([low.with_y(tile.mesh.min_y.into()), high]) || tile.mesh.layers.is_empty()
        };
        let mut in_frustum: Vec<_> = self.tiles.iter().filter(is_in_frustum).collect();
        in_frustum.sort_by_cached_key(|tile| {
            let [low, high] = tile.mesh.bounds();
            eye.clamp(low, high).distance_squared(eye).to_bits()
        });

        let mut tiles = Vec::with_capacity(in_frustum.len());
        let mut candidates = Vec::new();
        for tile in in_frustum {
            let mut visible = VisibleTile { tile, chunks: 0, front_facing: [0; _] };
            for chunk in 0..CHUNKS_IN_TILE {
                let bounds = tile.mesh.chunk_bounds(chunk);
                // A chunk with no faces has no height.
                if bounds[0].y == bounds[1].y || !frustum.intersects(bounds) {
                    continue;
                }
                let [low, high] = bounds.map(|corner| (corner - eye).as_vec3());
                visible.chunks |= 1 << chunk;
                for (face, chunks) in visible.front_facing.iter_mut().enumerate() {
                    let axis = face / 2;
                    let may_face_eye = if face % 2 == 0 { high[axis] > 0.0 } else { low[axis] < 0.0 };
                    *chunks |= ChunkSet::from(may_face_eye) << chunk;
                }
                if let Some(occluder) = Occluder::new(low, high, tile.mesh.is_grounded(chunk)) {
                    candidates.push(Candidate { tile: tiles.len(), chunk, occluder });
                }
            }
            tiles.push(visible);
        }
        // From within the ground, and from beneath the floor, only back faces are in the way, and they hide nothing.
        let medium = self.medium(eye);
        if medium != Medium::Ground && eye.y > self.world.recipe().min_y.into() {
            remove_hidden_chunks(&candidates, &mut tiles, eye, detail);
        }
        CullingResult { medium, tiles }
    }

    /// How coarse the picture is: the width in pixels of the widest column that `camera` may see, among those that stand
    /// for more than one block. It is 0 if all is at full detail.
    pub fn widest_column_pixels(&self, camera: &CameraView) -> f64 {
        let mut widest = 0.0f64;
        for VisibleTile { tile, chunks, .. } in self.cull(camera, CullingDetail::Coarse).tiles {
            let stride = f64::from(tile.mesh.key.stride());
            for chunk in set_bits(chunks.into()).filter(|_| tile.mesh.key.level > 0) {
                let [low, high] = tile.mesh.chunk_bounds(chunk);
                let distance = camera.eye.clamp(low, high).distance(camera.eye).max(stride);
                widest = widest.max(stride / distance * f64::from(camera.perspective.focal_pixels()));
            }
        }
        widest
    }
}

impl Occluder {
    /// From the corners of a box, relative to the eye. `None` if the eye is almost above it.
    fn new(low: Vec3, high: Vec3, is_solid_below: bool) -> Option<Self> {
        let from = low.xz();
        let to = high.xz();
        let near = Vec2::ZERO.clamp(from, to).length();
        if near < 1.0 {
            return None;
        }
        // A box that straddles bearing 0 is measured on past a whole turn.
        let straddles = from.x > 0.0 && from.y < 0.0 && to.y >= 0.0;
        let bearings = [from, from.with_x(to.x), to.with_x(from.x), to].map(|corner| {
            let whole_turn = if straddles && corner.y >= 0.0 { BEARINGS as f32 } else { 0.0 };
            bearing(corner) + whole_turn
        });
        Some(Self {
            near,
            far: from.abs().max(to.abs()).length(),
            first_bearing: bearings.into_iter().fold(f32::MAX, f32::min),
            last_bearing: bearings.into_iter().fold(0.0, f32::max),
            solid_y: if is_solid_below { low.y } else { f32::NEG_INFINITY },
            top_y: high.y,
        })
    }
}

/// A pseudo-angle: it grows with the angle from +x, though not in proportion to it.
fn bearing(direction: Vec2) -> f32 {
    let across = direction.x / direction.abs().element_sum();
    let quarter_turns = if direction.y >= 0.0 { 1.0 - across } else { 3.0 + across };
    quarter_turns * (BEARINGS / 4) as f32
}

/// Splits a range of bearings that may go past a whole turn into two that do not.
fn wrapped(range: Range<usize>) -> [Range<usize>; 2] {
    let start = range.start.min(range.end);
    [start.min(BEARINGS)..range.end.min(BEARINGS), start.saturating_sub(BEARINGS)..range.end.saturating_sub(BEARINGS)]
}

impl HorizonBuffer {
    fn hides(&self, occluder: &Occluder) -> bool {
        let slope = (occluder.top_y / occluder.near).max(occluder.top_y / occluder.far);
        let touched = wrapped(occluder.first_bearing as usize..occluder.last_bearing as usize + 1);
        // With no early exit, the inner loop is vectorised.
        let shows =
            |range: Range<usize>| self.0[range].iter().fold(false, |shows, &horizon| shows | (horizon <= slope));
        !touched.into_iter().any(shows)
    }

    fn add(&mut self, occluder: &Occluder) {
        let slope = (occluder.solid_y / occluder.near).min(occluder.solid_y / occluder.far);
        for covered in wrapped(occluder.first_bearing as usize + 1..occluder.last_bearing as usize) {
            for horizon in &mut self.0[covered] {
                *horizon = if slope > *horizon { slope } else { *horizon };
            }
        }
    }
}

/// The sixteen smaller boxes of a chunk, if its tile has them.
fn fine_occluders(mesh: &TileMesh, chunk: usize, eye: DVec3) -> Option<impl Iterator<Item = Occluder>> {
    let corner = (mesh.chunk_bounds(chunk)[0].with_y(mesh.min_y.into()) - eye).as_vec3();
    let width = (OCCLUDER_WIDTH as u32 * mesh.key.stride()) as f32;
    Some(mesh.occluders.as_ref()?.of_chunk(chunk).filter_map(move |([x, z], layers)| {
        let low = corner + Vec3::new(x as f32 * width, layers.start.into(), z as f32 * width);
        let high = low + Vec3::new(width, layers.len() as f32, width);
        Occluder::new(low, high, layers.start > 0)
    }))
}

fn remove_hidden_chunks(candidates: &[Candidate], tiles: &mut [VisibleTile], eye: DVec3, detail: CullingDetail) {
    // The sweep tests a chunk when it reaches its near side, and adds it to the horizon when it reaches its far side.
    // An event is one integer, so that it sorts quickly: the distance, the candidate's index, and a bit for the side.
    let mut events = Vec::with_capacity(2 * candidates.len());
    for (index, Candidate { occluder, .. }) in (0u64..).zip(candidates) {
        events.push(u64::from(occluder.near.to_bits()) << 32 | index << 1);
        events.push(u64::from(occluder.far.to_bits()) << 32 | index << 1 | 1);
    }
    events.sort_unstable();

    let mut horizon = HorizonBuffer([f32::NEG_INFINITY; _]);
    for event in events {
        let Candidate { tile, chunk, occluder } = &candidates[event as u32 as usize >> 1];
        let is_far_side = event & 1 == 1;
        let VisibleTile { tile, chunks, front_facing } = &mut tiles[*tile];
        let parts = || fine_occluders(&tile.mesh, *chunk, eye).filter(|_| detail == CullingDetail::Fine);
        if !is_far_side {
            if horizon.hides(occluder) || parts().is_some_and(|mut parts| parts.all(|part| horizon.hides(&part))) {
                for set in front_facing.iter_mut().chain([chunks]) {
                    *set &= !(1 << chunk);
                }
            }
        } else if *chunks >> chunk & 1 == 1 {
            horizon.add(occluder);
            for part in parts().into_iter().flatten() {
                horizon.add(&part);
            }
        }
    }
}
