//! Colours as hexadecimal numbers and text.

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

/// The red, green and blue of `0xRRGGBB`.
pub(crate) fn unpack_colour(colour: u32) -> [u8; 3] {
    let [_, red, green, blue] = colour.to_be_bytes();
    [red, green, blue]
}
