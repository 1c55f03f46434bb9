//! The walker's box, tested against the blocks. Positions are those of the middle of its bottom.

use glam::DVec3;

use super::{Blocks, Halt};
use crate::lod::Medium;

/// Lengths are in blocks.
pub const HALF_WIDTH: f64 = 0.3;
pub const HEIGHT: f64 = 1.8;
pub const EYE_HEIGHT: f64 = 1.62;
/// A body swims in water that is deeper than this, and floats with this much of it submerged.
const CHEST_HEIGHT: f64 = 1.25;

/// Whether the body overlaps no ground. It may touch some.
pub fn fits(feet: DVec3, blocks: &impl Blocks) -> Result<bool, Halt> {
    let low = (feet - DVec3::new(HALF_WIDTH, 0.0, HALF_WIDTH)).floor().as_i64vec3();
    let high = (feet + DVec3::new(HALF_WIDTH, HEIGHT, HALF_WIDTH)).ceil().as_i64vec3();
    for x in low.x..high.x {
        for z in low.z..high.z {
            for y in low.y..high.y {
                if blocks.medium([x, y, z].into()).ok_or(Halt::Pending)? == Medium::Ground {
                    return Ok(false);
                }
            }
        }
    }
    Ok(true)
}

/// Whether the water is deep enough to carry the body.
pub fn floats(feet: DVec3, blocks: &impl Blocks) -> Result<bool, Halt> {
    let chest = (feet + DVec3::Y * CHEST_HEIGHT).floor().as_i64vec3();
    Ok(blocks.medium(chest).ok_or(Halt::Pending)? == Medium::Water)
}

/// `feet` if the body fits there, or else the first place straight above where it does.
pub fn lifted_clear(mut feet: DVec3, blocks: &impl Blocks) -> Result<DVec3, Halt> {
    while !fits(feet, blocks)? {
        feet.y = feet.y.floor() + 1.0;
    }
    Ok(feet)
}
