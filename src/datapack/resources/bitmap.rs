//! Pictures with 8 bits for each of red, green, blue and alpha.

use std::io::Cursor;

use png::{Decoder, DecodingError, Transformations};

use crate::datapack::json::{Node, PackResult};

/// The side of the largest square picture.
const MAX_SIDE: u32 = 4096;

#[derive(Clone, Debug)]
pub(super) struct Bitmap {
    pub width: usize,
    pub height: usize,
    /// Row by row, from the top.
    pub pixels: Vec<[u8; 4]>,
}

impl Bitmap {
    /// A PNG of any colour type and depth. Its size is checked before any memory is taken for it.
    pub fn from_png(bytes: &[u8]) -> Result<Self, String> {
        let damaged = |error| match error {
            DecodingError::IoError(_) => "not a whole PNG picture: it is cut short".to_owned(),
            error => format!("not a sound PNG picture: {error}"),
        };
        let mut decoder = Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(Transformations::normalize_to_color8() | Transformations::ALPHA);
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
        if u64::from(width) * u64::from(height) > u64::from(MAX_SIDE).pow(2) {
            return Err(format!(
                "it is {width}×{height} pixels, and a texture may have at most as many as {MAX_SIDE}×{MAX_SIDE}"
            ));
        }
        let mut reader = decoder.read_info().map_err(damaged)?;
        let mut buffer = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let frame = reader.next_frame(&mut buffer).map_err(damaged)?;
        let pixel = |samples: &[u8]| match *samples {
            [grey, alpha] => [grey, grey, grey, alpha],
            [red, green, blue, alpha] => [red, green, blue, alpha],
            _ => unreachable!("the decoder adds alpha to all {} channels", samples.len()),
        };
        let pixels = buffer[..frame.buffer_size()].chunks_exact(frame.color_type.samples()).map(pixel).collect();
        Ok(Self { width: frame.width as usize, height: frame.height as usize, pixels })
    }

    /// The frame that `animation`, of an `.mcmeta`, shows first.
    pub fn first_frame(&self, animation: Node) -> PackResult<Self> {
        let side = |key, whole: usize| {
            animation.get(key).map(|node| node.integer(1..=whole as i64).map(|pixels| pixels as usize)).transpose()
        };
        let [width, height] = match [side("width", self.width)?, side("height", self.height)?] {
            [None, None] => [self.width.min(self.height); 2],
            [width, height] => [width.unwrap_or(self.width), height.unwrap_or(self.height)],
        };
        if !self.width.is_multiple_of(width) || !self.height.is_multiple_of(height) {
            return Err(animation.fault(format!(
                "the picture is {}×{} pixels, which is not a whole number of frames of {width}×{height}",
                self.width, self.height
            )));
        }
        let across = self.width / width;
        let last = across * (self.height / height) - 1;
        let frames = animation.get("frames").map(Node::items).transpose()?.unwrap_or_default();
        let index =
            frames.first().map_or(Ok(0), |&frame| frame.get("index").unwrap_or(frame).integer(0..=last as i64))?;
        let [left, top] = [index as usize % across * width, index as usize / across * height];
        let rows = self.pixels.chunks(self.width).skip(top).take(height);
        Ok(Self { width, height, pixels: rows.flat_map(|row| &row[left..left + width]).copied().collect() })
    }

    /// The pixels of a square that is `side` wide. Each is the mean of those that it covers, weighted by their alpha.
    pub fn resampled(&self, side: usize) -> Vec<[u8; 4]> {
        let covered = |index: usize, whole: usize| {
            let first = index * whole / side;
            first..((index + 1) * whole / side).max(first + 1)
        };
        let pixel = |index: usize| {
            let columns = covered(index % side, self.width);
            mean(covered(index / side, self.height).flat_map(|row| &self.pixels[row * self.width..][columns.clone()]))
        };
        (0..side * side).map(pixel).collect()
    }
}

/// The mean colour, weighted by alpha, and the mean alpha.
pub(super) fn mean<'a>(pixels: impl IntoIterator<Item = &'a [u8; 4]>) -> [u8; 4] {
    let mut sums = [0; 3];
    let mut weight = 0;
    let mut count = 0;
    for pixel in pixels {
        for (sum, &channel) in sums.iter_mut().zip(pixel) {
            *sum += u64::from(channel) * u64::from(pixel[3]);
        }
        weight += u64::from(pixel[3]);
        count += 1;
    }
    let [red, green, blue] = sums.map(|sum| (sum / weight.max(1)) as u8);
    [red, green, blue, (weight / count.max(1)) as u8]
}
