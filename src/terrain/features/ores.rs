//! Veins of ore: so many tries in each chunk, each an oblong blob that replaces bare stone.

use std::f64::consts::PI;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::canvas::Canvas;
use super::sketch::{Paint, Stroke};
use crate::noise::{Dice, Seed};
use crate::recipe::Ore;
use crate::terrain::CHUNK_WIDTH;

/// A vein is at most this many times longer than a round one would be.
const STRETCH: f64 = 1.5;

#[inline(always)]
pub(super) fn lay(ore: &Ore, seed: Seed, canvas: &mut Canvas) {
    let [size, tries, lowest, highest] = ore.amounts.map(|amount| amount.value);
    // This follows what the game's sizes give: 7 blocks at 9, 22 at 17 and 110 at 33.
    let volume = 0.55 * size + 0.0025 * size * size * size;
    let height = 0.75 * volume.sqrt().sqrt();
    let radius = (0.75 * volume / (PI * height)).sqrt();
    let (area, width) = (Canvas::area(canvas.tile), CHUNK_WIDTH as f64);
    for chunk in area.grown((radius * STRETCH) as i64 + 1).cells(CHUNK_WIDTH as i64).filter(|_| size > 0.0) {
        let mut dice = Dice::at(seed, chunk.into());
        for _ in 0..dice.count(tries) {
            let place = (chunk.as_dvec2() + DVec2::new(dice.share(), dice.share())) * width;
            let (first, second, stretch) = (dice.share(), dice.share(), dice.between(1.0 / STRETCH, STRETCH));
            let y = lowest + (highest - lowest) * if ore.is_peaked { (first + second) / 2.0 } else { first };
            let radii = DVec3::new(radius * stretch, height, radius / stretch);
            canvas.paint(&Stroke::blob(place.extend(y).xzy(), radii, Paint::Ore(ore.block)));
        }
    }
}
