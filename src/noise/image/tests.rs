//! Tests of decoding, filtering and mip levels.

use std::sync::Arc;

use fearless_simd::Level;
use png::{BitDepth, ColorType};

use super::*;
use crate::lanes::Lanes;
use crate::noise::{Noise, Points};

/// A 16-bit greyscale PNG.
pub(crate) fn grey_png(size: [u32; 2], pixels: &[u16]) -> Vec<u8> {
    let bytes = Vec::from_iter(pixels.iter().flat_map(|pixel| pixel.to_be_bytes()));
    encode(size, ColorType::Grayscale, BitDepth::Sixteen, &bytes)
}

/// One with a palette has opaque white, then white that is one fifth opaque.
fn encode([width, height]: [u32; 2], colour: ColorType, depth: BitDepth, samples: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        encoder.set_palette(vec![255; 6]);
        encoder.set_trns(vec![255, 51]);
    }
    encoder.write_header().unwrap().write_image_data(samples).unwrap();
    file
}

pub(in crate::noise) fn placed(size: [u32; 2], pixels: Vec<u16>, area: [f64; 4], filter: ImageFilter) -> Noise {
    Noise::of_image(Arc::new(MipChain::new(Raster::new(size, pixels))), 0, &ImageSettings { area, filter, size })
}

/// What a tile whose columns are `spacing` apart gets at this place.
fn far(noise: &Noise, spacing: f64, x: f64, z: f64) -> f64 {
    let mut output = [Lanes::default()];
    let points = Points { x: &[Lanes::splat(x)], y: None, z: &[Lanes::splat(z)], is_y_uniform: true };
    noise.fill(Level::new(), noise.octaves_resolved(spacing), &points, &mut output);
    output[0][0].into()
}

/// Rewrites the checksum of each chunk, so that damage gets past it.
fn mend_checksums(file: &mut [u8]) {
    let mut start = 8;
    while let Some(&length) = file.get(start..).and_then(<[u8]>::first_chunk) {
        let end = start + 8 + u32::from_be_bytes(length) as usize;
        if end + 4 > file.len() {
            return;
        }
        let shift = |crc: u32, _| (crc >> 1) ^ (0xedb8_8320 * (crc & 1));
        let crc = file[start + 4..end].iter().fold(u32::MAX, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift));
        file[end..end + 4].copy_from_slice(&(!crc).to_be_bytes());
        start = end + 4;
    }
}

#[test]
fn every_kind_of_png_gives_its_luma_over_black() {
    use BitDepth::{Eight, One, Sixteen};
    use ColorType::{Grayscale, GrayscaleAlpha, Indexed, Rgb, Rgba};
    let cases: [(_, _, &[u8], [u16; 2]); 8] = [
        (Grayscale, One, &[0b0100_0000], [0, 65535]),
        (Grayscale, Eight, &[51, 255], [13107, 65535]),
        (Grayscale, Sixteen, &[1, 2, 255, 254], [258, 65534]),
        (GrayscaleAlpha, Eight, &[255, 0, 255, 51], [0, 13107]),
        (Rgb, Eight, &[0, 255, 0, 51, 51, 51], [46871, 13107]),
        (Rgb, Sixteen, &[255, 255, 0, 0, 0, 0, 1, 2, 1, 2, 1, 2], [13933, 258]),
        (Rgba, Eight, &[255, 255, 255, 0, 0, 0, 255, 255], [0, 4732]),
        (Indexed, Eight, &[0, 1], [65535, 13107]),
    ];
    for (colour, depth, samples, greys) in cases {
        let raster = Raster::from_png(&encode([2, 1], colour, depth, samples)).unwrap();
        assert_eq!(raster, Raster::new([2, 1], greys.into()), "{colour:?} {depth:?}");
    }
}

#[test]
fn a_raw_file_is_little_endian_and_square_unless_it_has_a_size() {
    let bytes = [1, 0, 0, 1, 255, 255, 2, 0];
    let pixels = vec![1, 256, 65535, 2];
    assert_eq!(Raster::from_r16(&bytes, None).unwrap(), Raster::new([2, 2], pixels.clone()));
    assert_eq!(Raster::from_r16(&bytes, Some([4, 1])).unwrap(), Raster::new([4, 1], pixels));
    for length in [0, 1, 3, 6, 7] {
        assert!(Raster::from_r16(&bytes[..length], None).is_err(), "{length} bytes");
    }
}

#[test]
fn a_huge_png_is_refused_from_its_header() {
    for side in [8194, u32::MAX >> 1] {
        let mut file = grey_png([1, 1], &[0]);
        file[16..24].copy_from_slice([side.to_be_bytes(); 2].as_flattened());
        mend_checksums(&mut file);
        let message = Raster::from_png(&file).unwrap_err().to_string();
        assert!(message.contains(&format!("{side}×{side} pixels")) && message.contains("8193×8193"), "{message}");
    }
}

#[test]
fn a_damaged_png_is_decoded_or_refused() {
    let mut random = fastrand::Rng::with_seed(4);
    let files = [
        grey_png([5, 4], &Vec::from_iter((0..20).map(|_| random.u16(..)))),
        encode([3, 2], ColorType::Indexed, BitDepth::Eight, &[0, 1, 1, 0, 1, 0]),
        encode([2, 2], ColorType::Rgba, BitDepth::Eight, &[200; 16]),
    ];
    let mut decoded = 0;
    for round in 0..6000 {
        let mut file = files[round % files.len()].clone();
        for _ in 0..random.usize(1..=3) {
            let at = random.usize(..file.len());
            match random.u8(..8) {
                0 => file.truncate(at + 1),
                1 => file.insert(at, random.u8(..)),
                2..=4 => file[at] = random.u8(..=16),
                _ => file[at] ^= 1 << random.u8(..8),
            }
        }
        mend_checksums(&mut file);
        if let Ok(raster) = Raster::from_png(&file) {
            let noise = placed(raster.size(), raster.pixels().into(), [0.0, 0.0, 9.0, 9.0], ImageFilter::Cubic);
            assert!((0.0..=1.0).contains(&noise.sample(4.0, None, 5.0)));
            decoded += 1;
        }
    }
    assert!((100..5000).contains(&decoded), "{decoded} were decoded");
}

#[test]
fn pixels_are_blended_between_their_centres_and_go_on_outwards() {
    let noise = placed([2, 2], vec![0, 65535, 13107, 26214], [100.0, -40.0, 20.0, 40.0], ImageFilter::Linear);
    for (x, z, expected) in [
        (105.0, -30.0, 0.0),
        (115.0, -30.0, 1.0),
        (105.0, -10.0, 0.2),
        (107.5, -30.0, 0.25),
        (110.0, -20.0, 0.4),
        (1e9, -1e9, 1.0),
        (110.0, 1e9, 0.3),
    ] {
        assert!((noise.sample(x, None, z) - expected).abs() < 1e-6, "at {x} {z}");
        assert_eq!(noise.sample(x, Some(77.0), z), noise.sample(x, None, z));
    }
}

#[test]
fn the_cubic_filter_follows_a_parabola_and_never_overshoots() {
    let area = [-0.5, 0.0, 6.0, 1.0];
    let parabola = placed([6, 1], Vec::from_iter((0..6).map(|x| 1000 * x * x)), area, ImageFilter::Cubic);
    let step = placed([6, 1], vec![100, 100, 100, 9000, 9000, 9000], area, ImageFilter::Cubic);
    for x in (8..=32).map(|eighths| f64::from(eighths) / 8.0) {
        assert!((parabola.sample(x, None, 0.0) * 65535.0 - 1000.0 * x * x).abs() < 0.01, "at {x}");
        assert!((99.99..9000.01).contains(&(step.sample(x, None, 0.0) * 65535.0)), "at {x}");
    }
    assert!(step.limit(usize::MAX) < 9001.0 / 65535.0);
}

#[test]
fn far_tiles_average_fine_detail_and_keep_broad_shapes_in_place() {
    let [width, height] = [101, 77];
    let image = |pixel: fn(u16, u16) -> u16| {
        let pixels = (0..height).flat_map(|z| (0..width).map(move |x| pixel(x, z))).collect();
        placed([width, height].map(u32::from), pixels, [0.0, 0.0, 202.0, 154.0], ImageFilter::Linear)
    };
    let chequers = image(|x, z| (x + z) % 2 * 65535);
    let ramp = image(|x, z| 300 * x + 200 * z);
    assert_eq!([0.0, 2.0, 3.9].map(|spacing| far(&chequers, spacing, 83.0, 61.0)), [1.0; 3]);
    for spacing in [4.0, 8.0, 16.0, 32.0] {
        assert!((far(&chequers, spacing, 83.0, 61.0) - 0.5).abs() < 1e-4, "at a spacing of {spacing}");
        assert!((far(&ramp, spacing, 83.0, 61.0) - ramp.sample(83.0, None, 61.0)).abs() < 1e-4, "{spacing}");
    }
}

#[test]
fn a_black_rim_stays_black_to_the_horizon_at_every_level() {
    let is_inside = |index: usize| (1..8).contains(&(index % 9)) && (1..8).contains(&(index / 9));
    let pixels = (0..81).map(|index| 65535 * u16::from(is_inside(index))).collect();
    let island = placed([9, 9], pixels, [0.0, 0.0, 9.0, 9.0], ImageFilter::Linear);
    for spacing in [0.0, 2.0, 4.0, 8.0, 16.0, 1e6] {
        assert!(far(&island, spacing, 4.5, 4.5) > 0.05, "at a spacing of {spacing}");
        for [x, z] in [[-99.0, 4.5], [99.0, 4.5], [4.5, -99.0], [4.5, 99.0], [99.0, 99.0]] {
            assert_eq!(far(&island, spacing, x, z), 0.0, "at {x} {z}, at a spacing of {spacing}");
        }
    }
}
