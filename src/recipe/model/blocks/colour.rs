//! Colours as hexadecimal numbers and text.

use crate::datapack::resources::unpack_colour;

/// Reads `#rrggbb`.
pub(crate) fn parse_colour(text: &str) -> Result<[u8; 3], String> {
    let digits = text.strip_prefix('#').filter(|hex| hex.len() == 6 && !hex.starts_with('+'));
    let colour = digits.and_then(|hex| u32::from_str_radix(hex, 16).ok()).map(unpack_colour);
    colour.ok_or_else(|| "expected a colour such as \"#669a3a\"".into())
}

/// A colour as a recipe writes it.
pub(crate) fn hex_colour([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// From 8-bit sRGB, which may have a fraction, to linear light from 0 to 1.
pub(crate) fn linear_colour(colour: [impl Into<f32>; 3]) -> [f32; 3] {
    colour.map(|channel| match channel.into() / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        srgb => ((srgb + 0.055) / 1.055).powf(2.4),
    })
}
