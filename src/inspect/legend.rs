//! Frames a slice with its axes and its colour scale.

use super::{Slice, brief, ticks};
use crate::export::map::{Plane, Rgb, View};
use crate::picture::Image;

const PAPER: Rgb = [17, 21, 27];
const INK: Rgb = [196, 202, 210];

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
/// The heights of the histogram and of the colour bar beneath it.
const BARS: [i32; 2] = [36, 10];
const LEAST_SCALE_WIDTH: i32 = 192;

impl Slice {
    /// Adds margins with the coordinates of `view` on `plane`. A heat map also gets its histogram and
    /// its colour scale.
    pub fn add_legend(&mut self, plane: Plane, view: View) {
        let ([width, height], values) = (view.size().map(u32::cast_signed), &self.statistics.values);
        let [first, last] = view.corners().map(|corner| plane.flip(corner));
        let room = |side: usize| PITCH * (first[side].abs().max(last[side].abs()).max(1.0).log10() as i32 + 2);
        let (left, bottom) = (room(1) + MARGIN, MARGIN + height);
        let scale_height = if values.count > 0 { BARS[0] + BARS[1] + MARGIN + 4 } else { 0 };
        let scale_width = width.max(LEAST_SCALE_WIDTH);
        let size = [left + scale_width + MARGIN + room(0) / 2, bottom + MARGIN + 4 + scale_height];
        let mut sheet = Image::from_fn(size.map(i32::cast_unsigned), |_, _| PAPER);
        sheet.paste(&self.image, [left, MARGIN].map(i32::cast_unsigned));

        let marks = |side: usize, gap: i32| {
            let blocks = first[side].min(last[side])..first[side].max(last[side]);
            let mark = move |tick: f64| (tick.to_string(), ((tick - first[side]).abs() / view.scale()) as i32);
            ticks(blocks, f64::from(gap) * view.scale()).map(mark)
        };
        for (label, x) in marks(0, room(0) + 24) {
            fill(&mut sheet, [left + x, bottom], [1, 4], INK);
            write(&mut sheet, &label, [left + x, bottom + 10], 0.5);
        }
        for (label, y) in marks(1, 32) {
            fill(&mut sheet, [left - 4, MARGIN + y], [4, 1], INK);
            write(&mut sheet, &label, [left - 6, MARGIN + y], 1.0);
        }
        let [across, down] = plane.axes().map(Plane::letter);
        write(&mut sheet, across, [left + width + 8, bottom - 4], 0.0);
        write(&mut sheet, down, [left, MARGIN / 2], 0.0);

        if values.count > 0 {
            let (bars, base) = (values.bars(), bottom + MARGIN + 4 + BARS[0]);
            for x in 0..scale_width {
                let (colour, share) = bars[x as usize * bars.len() / scale_width as usize];
                let bar = (share * BARS[0] as f32).ceil() as i32;
                fill(&mut sheet, [left + x, base - bar], [1, bar], colour);
                let colour = values.scale.colour_at(x as f32 / scale_width as f32);
                fill(&mut sheet, [left + x, base + 2], [1, BARS[1]], colour);
            }
            for (value, along) in values.scale.marks().into_iter().zip([0.0, 0.5, 1.0]) {
                let x = left + (along * scale_width as f32) as i32;
                write(&mut sheet, &brief(value.into(), 3), [x, base + BARS[1] + 10], along);
            }
        }
        self.image = sheet;
    }
}

fn fill(image: &mut Image, [left, top]: [i32; 2], [width, height]: [i32; 2], colour: Rgb) {
    for (x, y) in (top..top + height).flat_map(|y| (left..left + width).map(move |x| (x, y))) {
        image.blend([x, y].map(i32::cast_unsigned), colour, 1.0);
    }
}

/// `y` is the middle of the line, and `anchor` the share of the text that is left of `x`.
fn write(image: &mut Image, text: &str, [x, y]: [i32; 2], anchor: f32) {
    let left = x - (anchor * (PITCH * text.len() as i32) as f32) as i32;
    for (letter, left) in text.chars().zip((left..).step_by(PITCH as usize)) {
        let dots = LETTERS.iter().find(|(known, _)| *known == letter).map_or(0, |(_, dots)| *dots);
        for bit in (0..56).filter(|bit| dots >> bit & 1 == 1) {
            fill(image, [left + 4 - bit % 8, y + 3 - bit / 8], [1, 1], INK);
        }
    }
}
