//! Runs the surface rules on single blocks, wherever they are.

use fearless_simd::dispatch;

use super::SurfaceJob;
use super::batch::{WIDTH, flagged, row};
use super::painter::SurfacePainter;
use super::rules::NO_FLUID;
use crate::datapack::biomes::BiomeId;
use crate::recipe::{BlockId, Recipe};
use crate::terrain::game_biomes::TileBiomes;

/// A solid block with none just above it. It counts as being above the preliminary surface.
pub(crate) struct TopBlock {
    pub position: [i32; 3],
    pub biome: BiomeId,
    /// The y just above the fluid that lies on it.
    pub fluid_surface: Option<i32>,
    pub solid_beneath: i32,
    pub is_steep: bool,
}

impl SurfacePainter {
    /// What the rules give for each of `tops`, if anything.
    pub fn decide(&mut self, recipe: &Recipe, tops: &[TopBlock]) -> Vec<Option<BlockId>> {
        let mut decided = vec![None; tops.len()];
        let Self { simd, batch, blocks, interpreter, placed, .. } = self;
        batch.load(None);
        for (tops, decided) in tops.chunks(WIDTH).zip(decided.chunks_mut(WIDTH)) {
            let top = |lane: usize| &tops[lane.min(tops.len() - 1)];
            let biomes = TileBiomes::of_columns(tops.iter().map(|top| top.biome).collect());
            let Some(job) = SurfaceJob::new(recipe, &biomes) else { break };
            batch.start_scattered(job, row(|lane| top(lane).position[0]), row(|lane| top(lane).position[2]));
            batch.is_steep = row(|lane| top(lane).is_steep.into());
            blocks.start_tops(
                row(|lane| top(lane).position[1]),
                row(|lane| top(lane).fluid_surface.unwrap_or(NO_FLUID)),
                row(|lane| top(lane).solid_beneath),
            );
            blocks.present = tops.iter().map(|top| top.biome).collect();
            blocks.present.dedup();
            dispatch!(*simd, _simd => interpreter.run(job, batch, blocks, row(|lane| (lane < tops.len()).into()), placed));
            for (block, bits) in placed.kinds.drain(..) {
                for lane in flagged(&bits.map(|bit| bit as u8)) {
                    decided[lane] = Some(block);
                }
            }
        }
        decided
    }
}
