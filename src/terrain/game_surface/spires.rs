//! The pillars of eroded badlands, and icebergs. Both are built into the game, for biomes with certain ids.

use super::SurfaceJob;
use super::batch::{Batch, Row, WIDTH};
use crate::datapack::biomes::BiomeId;
use crate::recipe::{BlockId, SpireNoises};
use crate::terrain::voxel::Tile;

/// Those biomes, as far as a tile has them.
pub(super) struct SpireBiomes {
    pillars: Vec<BiomeId>,
    icebergs: Vec<BiomeId>,
}

/// The y just above each column's highest block that is not air.
type Tops = Row<i32>;

impl SpireBiomes {
    pub fn of_tile(job: SurfaceJob) -> Self {
        let present = |ids: &[&str]| {
            ids.iter().filter_map(|id| job.cover.source.find(id)).filter(|&biome| job.biomes.has(biome)).collect()
        };
        Self {
            pillars: present(&["minecraft:eroded_badlands"]),
            icebergs: present(&["minecraft:frozen_ocean", "minecraft:deep_frozen_ocean"]),
        }
    }

    /// Raises the pillars, which are bare rock, and returns the new tops.
    pub fn raise_pillars(&self, job: SurfaceJob, batch: &Batch, tops: &Tops, tile: &mut Tile) -> Tops {
        let mut raised = *tops;
        for (lane, _) in lanes_in(&self.pillars, job, batch, tops) {
            let Some((strength, roof)) = shape(&job.surface.pillars, batch, lane, [0.2, 0.75], 0.0) else { continue };
            let peak = (64.0 + (strength * strength * 2.5).min((roof * 50.0).ceil() + 24.0)).floor() as i32;
            let column = batch.columns[lane];
            let mut beneath = (0..(tops[lane] - tile.min_y) as usize).rev();
            let is_rock =
                |layer: usize| tile.solid.contains(column, layer) && tile.material(column, layer) == BlockId::STONE;
            let is_flooded = beneath
                .find(|&layer| is_rock(layer) || tile.water.contains(column, layer))
                .is_some_and(|layer| !is_rock(layer));
            if tops[lane] > peak || is_flooded {
                continue;
            }
            raised[lane] = (peak + 1).min(tile.min_y + tile.height as i32);
            for layer in (tops[lane] - tile.min_y) as usize..(raised[lane] - tile.min_y) as usize {
                tile.solidify(layer / 32, column, 1 << (layer % 32), BlockId::STONE);
            }
            tile.tops[column] = (raised[lane] - tile.min_y) as f32 - 0.5;
        }
        raised
    }

    /// `tops` are those from before the rules.
    pub fn freeze_icebergs(&self, job: SurfaceJob, batch: &Batch, tops: &Tops, tile: &mut Tile) {
        let sea = job.sea_level;
        for (lane, biome) in lanes_in(&self.icebergs, job, batch, tops) {
            let Some((strength, roof)) = shape(&job.surface.icebergs, batch, lane, [1.28, 1.17], 1.8) else { continue };
            let [x, z, temperature_y] = [batch.x[lane], batch.z[lane], job.cover.temperature_sea_level];
            let is_thawing =
                job.cover.source.biomes[biome.index()].temperature_at([x, temperature_y, z], temperature_y) > 0.1;
            let height =
                (strength * strength * 1.2).min((roof * 40.0).ceil() + 14.0) - if is_thawing { 2.0 } else { 0.0 };
            let [peak, keel] = match height > 2.0 {
                true => [height + f64::from(sea), f64::from(sea) - height - 7.0],
                false if job.cover.format.is_from_26_3() => continue,
                false => [0.0; 2],
            };
            let has_keel = keel != 0.0 || job.cover.format.is_from_26_3();
            let mut random = job.surface.random.at([x, 0, z]);
            let mut snow_left = 3 + random.below(4);
            let snow_line = sea + 18 + random.below(10) as i32;
            let column = batch.columns[lane];
            for y in (batch.floor[lane].max(tile.min_y)..=tops[lane].max((peak as i32).saturating_add(1))).rev() {
                let layer = (y - tile.min_y) as usize;
                let is_water = tile.water.contains(column, layer);
                let is_air = !is_water && !tile.solid.contains(column, layer) && !tile.lava.contains(column, layer);
                let freezes = (is_air && y < peak as i32 && random.double() > 0.01)
                    || (is_water && (keel as i32) < y && y < sea && has_keel && random.double() > 0.15);
                if !freezes || layer >= tile.height {
                    continue;
                }
                let is_snow = y > snow_line && snow_left > 0;
                snow_left -= u32::from(is_snow);
                tile.solidify(
                    layer / 32,
                    column,
                    1 << (layer % 32),
                    if is_snow { job.surface.snow } else { job.surface.packed_ice },
                );
                if is_water {
                    tile.water.replace_bits(column, layer, 1, 0);
                }
                tile.tops[column] = tile.tops[column].max(layer as f32 + 0.5);
            }
        }
    }
}

/// The lanes whose columns are in one of `biomes`, each with its biome.
fn lanes_in<'a>(
    biomes: &'a [BiomeId],
    job: SurfaceJob<'a>,
    batch: &'a Batch,
    tops: &'a Tops,
) -> impl Iterator<Item = (usize, BiomeId)> {
    let biome = move |lane: usize| {
        let y = if job.surface.has_column_biomes_at_0 { 0 } else { tops[lane] };
        (lane, job.biomes.at(batch.columns[lane], [batch.x[lane], y, batch.z[lane]]))
    };
    (0..if biomes.is_empty() { 0 } else { WIDTH }).map(biome).filter(|(_, biome)| biomes.contains(biome))
}

/// How strongly a spire stands in a column, if that is above `least`, and how high its roof is. `scales` are those of
/// the pillar's noise and of the roof's.
fn shape(noises: &SpireNoises, batch: &Batch, lane: usize, scales: [f64; 2], least: f64) -> Option<(f64, f64)> {
    let [x, z] = [batch.x[lane], batch.z[lane]].map(f64::from);
    let pillar =
        Some(noises.pillar.sample(x * scales[0], None, z * scales[0]) * 15.0).filter(|&pillar| pillar > least)?;
    let strength =
        Some((noises.surface.sample(x, None, z) * 8.25).abs().min(pillar)).filter(|&strength| strength > least)?;
    Some((strength, (noises.roof.sample(x * scales[1], None, z * scales[1]) * 1.5).abs()))
}
