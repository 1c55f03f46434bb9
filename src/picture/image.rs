//! An RGB image in memory, and its encoding as PNG.

use std::io::{self, BufRead, Seek, Write};

use crate::lanes::lerp;

/// The most pixels along the side of a rendered picture.
pub const MAX_PICTURE_SIDE: u32 = 8192;

/// Opaque sRGB pixels, row by row from the top.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    /// Width and height.
    pub size: [u32; 2],
    /// Red, green and blue.
    pub pixels: Vec<[u8; 3]>,
}

impl Image {
    /// An image whose pixels are a function of x and y.
    pub fn from_fn(size: [u32; 2], mut pixel: impl FnMut(u32, u32) -> [u8; 3]) -> Self {
        let [width, height] = size;
        let mut pixels = Vec::with_capacity(width as usize * height as usize);
        for y in 0..height {
            for x in 0..width {
                pixels.push(pixel(x, y));
            }
        }
        Self { size, pixels }
    }

    /// The pixel at x and y.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 3] {
        self.pixels[(y * self.size[0] + x) as usize]
    }

    /// Mixes `colour` into a pixel, if it is within the image.
    pub fn blend(&mut self, [x, y]: [u32; 2], colour: [u8; 3], opacity: f32) {
        if x < self.size[0] && y < self.size[1] {
            let pixel = &mut self.pixels[(y * self.size[0] + x) as usize];
            for (channel, new) in pixel.iter_mut().zip(colour) {
                *channel = lerp(opacity, f32::from(*channel), f32::from(new)).round() as u8;
            }
        }
    }

    /// Copies `other` into this image, with its top left corner at `corner`. It panics if `other` is too wide.
    pub fn paste(&mut self, other: &Self, corner: [u32; 2]) {
        let rows = self.pixels.chunks_mut(self.size[0] as usize).skip(corner[1] as usize);
        for (row, source) in rows.zip(other.pixels.chunks(other.size[0] as usize)) {
            row[corner[0] as usize..][..source.len()].copy_from_slice(source);
        }
    }

    /// A smaller copy, no wider or higher than `longest`.
    pub fn thumbnail(&self, longest: u32) -> Self {
        let step = self.size[0].max(self.size[1]).div_ceil(longest);
        // Each new pixel is the mean of a box of the old ones.
        let [box_width, box_height] = self.size.map(|pixels| step.min(pixels));
        Self::from_fn([self.size[0] / box_width, self.size[1] / box_height], |x, y| {
            let mut sums = [0; 3];
            for row in y * box_height..(y + 1) * box_height {
                for column in x * box_width..(x + 1) * box_width {
                    for (sum, channel) in sums.iter_mut().zip(self.pixel(column, row)) {
                        *sum += u32::from(channel);
                    }
                }
            }
            sums.map(|sum| (sum / (box_width * box_height)) as u8)
        })
    }

    /// As a PNG file, with an optional keyword and its text.
    pub fn to_png(&self, text: Option<(&str, String)>) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut writer = self.png_encoder(&mut bytes, text)?.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    }

    /// An encoder for images of this size.
    pub(crate) fn png_encoder<W: Write>(
        &self,
        output: W,
        text: Option<(&str, String)>,
    ) -> io::Result<png::Encoder<'static, W>> {
        let mut encoder = png::Encoder::new(output, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_deflate_compression(png::DeflateCompression::Level(2));
        if let Some((keyword, text)) = text {
            encoder.add_itxt_chunk(keyword.into(), text)?;
        }
        Ok(encoder)
    }

    /// Reads a PNG of any colour type. It fails if a side is longer than [`MAX_PICTURE_SIDE`].
    pub fn from_png(source: impl BufRead + Seek) -> io::Result<Self> {
        let mut decoder = png::Decoder::new(source);
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info()?;
        let fits = reader.info().width.max(reader.info().height) <= MAX_PICTURE_SIDE;
        let length = reader.output_buffer_size().filter(|_| fits).ok_or(png::DecodingError::LimitsExceeded)?;
        let mut bytes = vec![0; length];
        let frame = reader.next_frame(&mut bytes)?;
        let pixels = bytes[..frame.buffer_size()].chunks(frame.color_type.samples()).map(|pixel| match *pixel {
            [red, green, blue, ..] => [red, green, blue],
            _ => [pixel[0]; 3],
        });
        Ok(Self { size: [frame.width, frame.height], pixels: pixels.collect() })
    }
}
