//! Procedural block textures: for each [`Pattern`], how much lighter or darker each texel is than its block.

use glam::{IVec2, Vec2};

use crate::recipe::Pattern;

/// Texels along the side of a face.
pub const SIDE: usize = 16;
const PERIOD: i32 = SIDE as i32;

/// The top, the side and the bottom, row by row. The mean of each is 1.
pub fn faces(pattern: Pattern) -> [Vec<f32>; 3] {
    [false, true, false].map(|is_side| {
        let texel = |index: i32| shade(pattern, IVec2::new(index % PERIOD, index / PERIOD), is_side);
        let shades = Vec::from_iter((0..PERIOD * PERIOD).map(texel));
        let mean = shades.iter().sum::<f32>() / shades.len() as f32;
        shades.into_iter().map(|shade| shade / mean).collect()
    })
}

/// Whether each block may shift the pattern along, which hides that it repeats.
pub fn may_shift(pattern: Pattern) -> bool {
    !matches!(pattern, Pattern::Bark | Pattern::Planks | Pattern::Bricks | Pattern::Window | Pattern::Lava)
}

fn shade(pattern: Pattern, texel: IVec2, is_side: bool) -> f32 {
    let speck = random(texel, 0);
    let noise = |size: [i32; 2]| value_noise(texel, size.into());
    let darker_if = |is_dark: bool, amount: f32| if is_dark { -amount } else { 0.0 };
    1.0 + match pattern {
        Pattern::Plain => 0.035 * speck + 0.04 * noise([4, 4]),
        Pattern::Rock => {
            let beds = noise(if is_side { [8, 2] } else { [4, 4] });
            0.06 * speck + 0.07 * (3.0 * beds).round() + darker_if(noise([8, 4]).abs() < 0.05, 0.2)
        }
        Pattern::Pebbles => {
            let (stone, gap) = cellular(texel, 4);
            0.06 * speck + 0.24 * stone + darker_if(gap < 0.6, 0.3)
        }
        Pattern::Soil => 0.14 * speck + 0.14 * noise([2, 2]) + darker_if(random(texel, 1) > 0.9, -0.35),
        Pattern::Sand => 0.075 * speck + 0.045 * noise([8, 2]) + darker_if(random(texel, 1) > 0.93, 0.14),
        Pattern::Snow => 0.025 * speck + 0.035 * noise([8, 4]),
        Pattern::Ice => 0.06 * noise([8, 8]) + darker_if(cellular(texel, 8).1 < 0.5, -0.18),
        // Blades hang down the sides, and thin out towards the foot.
        Pattern::Grass if is_side => 0.08 * speck + 0.24 * noise([1, 4]) - 0.014 * texel.y as f32,
        Pattern::Grass => 0.17 * speck + 0.14 * noise([2, 2]),
        Pattern::Leaves => 0.14 * speck + 0.36 * noise([2, 2]) + darker_if(random(texel, 1) > 0.62, 0.5),
        Pattern::Bark if is_side => 0.07 * speck + 0.32 * noise([1, 8]) + 0.12 * noise([2, 16]),
        Pattern::Bark => 0.05 * speck + darker_if((texel.as_vec2() - 7.5).length() % 2.5 < 1.0, 0.25),
        Pattern::Planks => 0.12 * noise([8, 1]) + darker_if(texel.y % 4 == 3, 0.35),
        Pattern::Bricks => {
            let along = (texel.x + texel.y / 4 % 2 * 4) % PERIOD;
            let brick = random(IVec2::new(along / 8, texel.y / 4), 1);
            0.05 * speck + 0.12 * brick + darker_if(texel.y % 4 == 3 || along % 8 == 7, 0.35)
        }
        Pattern::Window => darker_if(texel.to_array().iter().any(|along| [0, 7, 8, 15].contains(along)), 0.75),
        Pattern::Lava => 0.3 * noise([4, 4]) + darker_if(cellular(texel, 8).1 < 1.1, -0.55),
    }
}

/// From −1 to 1.
fn random(point: IVec2, layer: u64) -> f32 {
    let seed = u64::from(point.x.cast_unsigned()) << 40 | u64::from(point.y.cast_unsigned()) << 16 | layer;
    2.0 * fastrand::Rng::with_seed(seed).f32() - 1.0
}

/// From −1 to 1, on a lattice of cells of this size that tiles with the face.
fn value_noise(texel: IVec2, size: IVec2) -> f32 {
    let Vec2 { x, y } = (texel % size).as_vec2() / size.as_vec2();
    let layer = u64::from((size.x * PERIOD + size.y).cast_unsigned());
    let corner = |east, south| random((texel / size + IVec2::new(east, south)) % (PERIOD / size), layer);
    let edge = |south| corner(0, south) * (1.0 - x) + corner(1, south) * x;
    edge(0) * (1.0 - y) + edge(1) * y
}

/// A random number for the nearest of some scattered points, and how much further the second nearest is.
fn cellular(texel: IVec2, size: i32) -> (f32, f32) {
    let mut points = Vec::from_iter((0..9).map(|index| {
        let cell = texel / size + IVec2::new(index % 3, index / 3) - 1;
        let [x, y, value] = [2, 3, 4].map(|layer| random(cell.rem_euclid(IVec2::splat(PERIOD / size)), layer));
        let point = (cell.as_vec2() + 0.5 + 0.4 * Vec2::new(x, y)) * size as f32;
        (point.distance(texel.as_vec2()), value)
    }));
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    (points[0].1, points[1].0 - points[0].0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn natural_materials_differ_close_up_and_keep_their_colour_from_afar() {
        let sides = [Pattern::Grass, Pattern::Rock, Pattern::Sand, Pattern::Bark, Pattern::Leaves].map(|pattern| {
            let [_, side, _] = faces(pattern);
            assert!((side.iter().sum::<f32>() / 256.0 - 1.0).abs() < 1e-4);
            assert!(side.iter().all(|shade| (0.0..2.0).contains(shade)), "{pattern:?}");
            side
        });
        for (index, side) in sides.iter().enumerate() {
            for other in &sides[..index] {
                assert!(side.iter().zip(other).map(|(a, b)| (a - b).abs()).sum::<f32>() / 256.0 > 0.05);
            }
        }
    }
}
