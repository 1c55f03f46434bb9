//! Tiled rendering: a large picture is drawn in upright strips, so that the render targets stay small.
//!
//! Water mirrors land that is above it in the picture, so each strip has the full height. It also has a margin on each
//! side, for the reflected rays that drift sideways.

use std::ops::Range;

/// A picture of more pixels than this is drawn in strips. It is a 4K screen's, and takes about 430 MB on the device.
pub const MAX_PIXELS_AT_ONCE: u32 = 3840 * 2160;

/// The width of a margin, as a share of the picture's height.
const MARGIN: f32 = 0.08;

/// Ranges of a picture's columns of pixels.
#[derive(Clone, Debug, PartialEq)]
pub struct Strip {
    pub drawn: Range<u32>,
    /// Without the margins.
    pub kept: Range<u32>,
}

/// Strips that are all drawn equally wide, so that they share their targets. They have about `max_pixels` at most.
pub fn strips([width, height]: [u32; 2], max_pixels: u32) -> Vec<Strip> {
    // No strip is so narrow that it is mostly margins.
    let drawn_width = (max_pixels / height).max(height / 4).min(width);
    let margin = if drawn_width == width { 0 } else { (MARGIN * height as f32) as u32 };
    let kept_width = drawn_width - 2 * margin;
    let strip = |start: u32| {
        let first = start.saturating_sub(margin).min(width - drawn_width);
        Strip { drawn: first..first + drawn_width, kept: start..width.min(start + kept_width) }
    };
    (0..width).step_by(kept_width as usize).map(strip).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strips_cover_each_column_once_and_stay_small() {
        assert_eq!(strips([3840, 2160], MAX_PIXELS_AT_ONCE), [Strip { drawn: 0..3840, kept: 0..3840 }]);
        for size in [[2, 2], [2, 8192], [8192, 2], [3841, 2160], [7680, 4320], [8192, 8192]] {
            let strips = strips(size, MAX_PIXELS_AT_ONCE);
            assert!(strips.iter().flat_map(|strip| strip.kept.clone()).eq(0..size[0]), "{size:?}");
            for Strip { drawn, kept } in strips {
                assert!(drawn.start <= kept.start && kept.end <= drawn.end && drawn.end <= size[0], "{size:?}");
                assert!(drawn.len() as u32 * size[1] <= 2 * MAX_PIXELS_AT_ONCE + MAX_PIXELS_AT_ONCE / 10, "{size:?}");
            }
        }
    }
}
