//! How high the blocks of a tile reach, in small squares of columns. That says what they hide, and what hides them.

use std::ops::Range;

use super::CHUNKS_ACROSS;
use crate::terrain::{CHUNK_WIDTH, TILE_WIDTH, Tile, column_index};

/// Columns along the side of a post.
pub const POST_WIDTH: usize = 4;
const POSTS_ACROSS_TILE: usize = TILE_WIDTH / POST_WIDTH;
const POSTS_ACROSS_CHUNK: usize = CHUNK_WIDTH / POST_WIDTH;

/// For each square of columns, by x and then z: the layer below which all is solid, and the layer from which all is air.
#[derive(Clone, Debug, PartialEq)]
pub struct Posts(Box<[[Range<u16>; POSTS_ACROSS_TILE]; POSTS_ACROSS_TILE]>);

impl Posts {
    /// Those of `tile`.
    pub fn new(tile: &Tile) -> Self {
        let mut posts = Self(Box::default());
        for (x, posts) in posts.0.iter_mut().enumerate() {
            for plane in 0..tile.solid.planes().len() {
                let (mut all, mut any) = ([u32::MAX; TILE_WIDTH], [0; TILE_WIDTH]);
                for row in (x * POST_WIDTH..).take(POST_WIDTH).map(|x| column_index(x as isize, 0)) {
                    let [solid, water, lava] =
                        [&tile.solid, &tile.water, &tile.lava].map(|mask| &mask.plane(plane)[row..][..TILE_WIDTH]);
                    for z in 0..TILE_WIDTH {
                        all[z] &= solid[z];
                        any[z] |= solid[z] | water[z] | lava[z];
                    }
                }
                let bottom = 32 * plane as u16;
                for (post, (all, any)) in posts.iter_mut().zip(all.chunks(POST_WIDTH).zip(any.chunks(POST_WIDTH))) {
                    if post.start == bottom {
                        post.start += all.iter().fold(u32::MAX, |a, b| a & b).trailing_ones() as u16;
                    }
                    if let Some(highest) = any.iter().fold(0, |a, b| a | b).checked_ilog2() {
                        post.end = bottom + highest as u16 + 1;
                    }
                }
            }
        }
        posts
    }

    /// Each post of a chunk: how many posts it is from the chunk's corner along x and z, and its layers.
    pub fn of_chunk(&self, chunk: usize) -> impl Iterator<Item = ([usize; 2], Range<u16>)> {
        let [west, north] = [chunk / CHUNKS_ACROSS, chunk % CHUNKS_ACROSS].map(|chunks| chunks * POSTS_ACROSS_CHUNK);
        let places = (0..POSTS_ACROSS_CHUNK).flat_map(|x| (0..POSTS_ACROSS_CHUNK).map(move |z| [x, z]));
        places.map(move |[x, z]| ([x, z], self.0[west + x][north + z].clone()))
    }
}
