//! Frames a slice with its axes and its colour scale.

use super::numbers::{brief, ticks};
use super::slice::Slice;
use super::statistics::Values;
use crate::export::map::{Plane, Rgb, View};
use crate::picture::Image;

const BACKGROUND: Rgb = [17, 21, 27];
const FOREGROUND: Rgb = [196, 202, 210];

/// Letters are 5 dots wide and 7 high: a row in each byte, from the top. The core has no other font.
const LETTERS: [(char, u64); 16] = [
    ('0', 0x0E_11_13_15_19_11_0E),
    ('1', 0x04_0C_04_04_04_04_0E),
    ('2', 0x0E_11_01_02_04_08_1F),
    ('3', 0x1E_01_01_0E_01_01_1E),
    ('4', 0x02_06_0A_12_1F_02_02),
    ('5', 0x1F_10_1E_01_01_11_0E),
    ('6', 0x06_08_10_1E_11_11_0E),
    ('7', 0x1F_01_02_04_08_08_08),
    ('8', 0x0E_11_11_0E_11_11_0E),
    ('9', 0x0E_11_11_0F_01_02_0C),
    ('-', 0x00_00_00_0E_00_00_00),
    ('.', 0x00_00_00_00_00_0C_0C),
    ('e', 0x00_00_0E_11_1F_10_0E),
    ('x', 0x00_00_11_0A_04_0A_11),
    ('y', 0x00_00_11_11_0F_01_0E),
    ('z', 0x00_00_1F_02_04_08_1F),
];
/// From one letter to the next, in pixels.
const PITCH: i32 = 6;
const MARGIN: i32 = 20;
const HISTOGRAM_HEIGHT: i32 = 36;
const COLOUR_BAR_HEIGHT: i32 = 10;
const LEAST_SCALE_WIDTH: i32 = 192;

impl Slice {
    /// Adds margins with the coordinates of `view` on `plane`. A heat map also gets its histogram and
    /// its colour scale.
    pub fn add_legend(&mut self, plane: Plane, view: View) {
        let [width, height] = view.size().map(u32::cast_signed);
        let values = &self.statistics.values;
        let [first, last] = view.corners().map(|corner| plane.flip(corner));
        let label_width = |side: usize| PITCH * (first[side].abs().max(last[side].abs()).max(1.0).log10() as i32 + 2);
        let left = label_width(1) + MARGIN;
        let bottom = MARGIN + height;
        let scale_height = if values.count > 0 { HISTOGRAM_HEIGHT + COLOUR_BAR_HEIGHT + MARGIN + 4 } else { 0 };
        let scale_width = width.max(LEAST_SCALE_WIDTH);
        let size = [left + scale_width + MARGIN + label_width(0) / 2, bottom + MARGIN + 4 + scale_height];
        let mut framed = Image::from_fn(size.map(i32::cast_unsigned), |_, _| BACKGROUND);
        framed.paste(&self.image, [left, MARGIN].map(i32::cast_unsigned));

        let marks = |side: usize, gap: i32| {
            let blocks = first[side].min(last[side])..first[side].max(last[side]);
            let mark = move |tick: f64| (tick.to_string(), ((tick - first[side]).abs() / view.scale()) as i32);
            ticks(blocks, f64::from(gap) * view.scale()).map(mark)
        };
        for (label, x) in marks(0, label_width(0) + 24) {
            fill(&mut framed, [left + x, bottom], [1, 4], FOREGROUND);
            write(&mut framed, &label, [left + x, bottom + 10], 0.5);
        }
        for (label, y) in marks(1, 32) {
            fill(&mut framed, [left - 4, MARGIN + y], [4, 1], FOREGROUND);
            write(&mut framed, &label, [left - 6, MARGIN + y], 1.0);
        }
        let [across, down] = plane.axes().map(Plane::letter);
        write(&mut framed, across, [left + width + 8, bottom - 4], 0.0);
        write(&mut framed, down, [left, MARGIN / 2], 0.0);

        if values.count > 0 {
            draw_scale(&mut framed, values, [left, bottom + MARGIN + 4], scale_width);
        }
        self.image = framed;
    }
}

/// Draws the histogram, the colour bar beneath it, and the values at the bar's ends and middle.
fn draw_scale(image: &mut Image, values: &Values, [left, top]: [i32; 2], width: i32) {
    let bars = values.bars();
    let base = top + HISTOGRAM_HEIGHT;
    for x in 0..width {
        let (colour, share) = bars[x as usize * bars.len() / width as usize];
        let bar = (share * HISTOGRAM_HEIGHT as f32).ceil() as i32;
        fill(image, [left + x, base - bar], [1, bar], colour);
        let colour = values.scale.colour_at(x as f32 / width as f32);
        fill(image, [left + x, base + 2], [1, COLOUR_BAR_HEIGHT], colour);
    }
    for (value, along) in values.scale.marks().into_iter().zip([0.0, 0.5, 1.0]) {
        let x = left + (along * width as f32) as i32;
        write(image, &brief(value.into(), 3), [x, base + COLOUR_BAR_HEIGHT + 10], along);
    }
}

fn fill(image: &mut Image, [left, top]: [i32; 2], [width, height]: [i32; 2], colour: Rgb) {
    for y in top..top + height {
        for x in left..left + width {
            image.blend([x, y].map(i32::cast_unsigned), colour, 1.0);
        }
    }
}

/// `y` is the middle of the line, and `anchor` the share of the text that is left of `x`.
fn write(image: &mut Image, text: &str, [x, y]: [i32; 2], anchor: f32) {
    let left = x - (anchor * (PITCH * text.len() as i32) as f32) as i32;
    for (letter, left) in text.chars().zip((left..).step_by(PITCH as usize)) {
        let dots = LETTERS.iter().find(|(known, _)| *known == letter).map_or(0, |(_, dots)| *dots);
        for bit in (0..56).filter(|bit| dots >> bit & 1 == 1) {
            fill(image, [left + 4 - bit % 8, y + 3 - bit / 8], [1, 1], FOREGROUND);
        }
    }
}
