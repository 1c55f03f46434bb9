//! Decodes PNG and `.r16` files to greys. A size is checked before any memory is taken for it.

use std::io::Cursor;

use png::{BitDepth, Decoder, DecodingError, Transformations};
use thiserror::Error;

use super::raster::Raster;

/// The side of the largest square image: one more than a power of 2, as engines' heightmaps are.
const MAX_SIDE: u64 = 8193;
const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

/// Why a file cannot be used as an image.
#[derive(Debug, Error)]
pub(crate) enum ImageError {
    #[error("it is not a PNG file. An image is a PNG, or raw 16-bit greys in a file that ends in .r16")]
    NotPng,
    #[error("it is empty")]
    Empty,
    #[error("it is cut short")]
    Truncated,
    #[error("it is damaged: {0}")]
    Damaged(DecodingError),
    #[error("it is {width}×{height} pixels, and an image may have at most as many as {MAX_SIDE}×{MAX_SIDE}")]
    TooLarge { width: u32, height: u32 },
    #[error(
        "its {bytes} bytes are not a square of 16-bit pixels. If it is not cut short, give `size = [WIDTH, HEIGHT]`"
    )]
    NotSquare { bytes: usize },
    #[error("it has {bytes} bytes, but a `size` of {width}×{height} takes {}", 2 * u64::from(*.width) * u64::from(*.height))]
    WrongSize { bytes: usize, width: u32, height: u32 },
}

impl From<DecodingError> for ImageError {
    fn from(error: DecodingError) -> Self {
        match error {
            // The bytes are in memory, so reading can only run out of them.
            DecodingError::IoError(_) => Self::Truncated,
            _ => Self::Damaged(error),
        }
    }
}

impl Raster {
    /// The most pixels that an image may have.
    pub const MAX_PIXELS: u64 = MAX_SIDE * MAX_SIDE;

    /// A PNG of any colour type and depth. A colour gives its luma, over black if it is transparent. Gamma is ignored.
    pub fn from_png(bytes: &[u8]) -> Result<Self, ImageError> {
        if bytes.is_empty() {
            return Err(ImageError::Empty);
        }
        if !bytes.iter().zip(PNG_SIGNATURE).all(|(byte, expected)| byte == expected) {
            return Err(ImageError::NotPng);
        }
        let mut decoder = Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(Transformations::EXPAND);
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let (width, height) = decoder.read_header_info()?.size();
        check_size([width, height])?;

        let mut reader = decoder.read_info()?;
        let mut buffer = vec![0; reader.output_buffer_size().ok_or(ImageError::TooLarge { width, height })?];
        let frame = reader.next_frame(&mut buffer)?;
        let channels = frame.color_type.samples();
        let samples = &buffer[..frame.buffer_size()];
        let pixels = if frame.bit_depth == BitDepth::Sixteen {
            greys(samples.as_chunks().0, channels, u16::from_be_bytes)
        } else {
            greys(samples, channels, |sample| u16::from_be_bytes([sample; 2]))
        };
        Ok(Self::new([frame.width, frame.height], pixels))
    }

    /// Little-endian 16-bit greys with no header. Without a `size`, they must make a square.
    pub fn from_r16(bytes: &[u8], size: Option<[u32; 2]>) -> Result<Self, ImageError> {
        if bytes.is_empty() {
            return Err(ImageError::Empty);
        }
        // The root of a length fits in 32 bits.
        let [width, height] = size.unwrap_or([(bytes.len() / 2).isqrt() as u32; 2]);
        check_size([width, height])?;
        if bytes.len() as u64 != 2 * u64::from(width) * u64::from(height) {
            let bytes = bytes.len();
            return Err(match size {
                Some(_) => ImageError::WrongSize { bytes, width, height },
                None => ImageError::NotSquare { bytes },
            });
        }
        Ok(Self::new([width, height], bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect()))
    }
}

fn check_size([width, height]: [u32; 2]) -> Result<(), ImageError> {
    if u64::from(width) * u64::from(height) > Raster::MAX_PIXELS {
        return Err(ImageError::TooLarge { width, height });
    }
    Ok(())
}

/// A grey for each pixel of `channels` samples: grey or RGB, with or without alpha. `widen` scales a sample to 16 bits.
fn greys<T: Copy>(samples: &[T], channels: usize, widen: impl Fn(T) -> u16) -> Vec<u16> {
    const OPAQUE: u32 = u16::MAX as u32;
    let grey = |pixel: &[T]| {
        let channel = |index: usize| u32::from(widen(pixel[index]));
        // The weights of Rec. 709.
        let luma = if channels < 3 {
            channel(0)
        } else {
            (2126 * channel(0) + 7152 * channel(1) + 722 * channel(2) + 5000) / 10_000
        };
        let alpha = if channels.is_multiple_of(2) { channel(channels - 1) } else { OPAQUE };
        // It is at most the luma, which is a mean of `u16`s.
        ((luma * alpha + OPAQUE / 2) / OPAQUE) as u16
    };
    samples.chunks_exact(channels).map(grey).collect()
}
