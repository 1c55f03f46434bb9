//! The textures of one block, put together from the layers of its faces.

use super::Rgb;
use super::bitmap::{Bitmap, mean};
use super::files::ResourceFiles;
use super::models::{FaceLayer, faces};
use super::tints::{Tint, fixed_tint};
use crate::datapack::json::{PackFault, PackResult};

/// Larger pictures are scaled down to this many pixels along a side.
const MAX_SIDE: usize = 64;
/// Blocks are opaque, so a hole, as between leaves, is filled with the mean colour times this.
const HOLE_SHADE: f32 = 0.45;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct BlockTextures {
    /// The width and height of each face: a power of two.
    pub side: usize,
    /// The top, the side and the bottom, row by row, in sRGB and as they are in plains. The fourth byte says how much a
    /// pixel follows the biome's tint.
    pub faces: [Vec<[u8; 4]>; 3],
    /// The mean of the face that shows most: a trunk's side, and any other block's top.
    pub colour: Rgb,
    /// Whether any pixel follows the biome's tint.
    pub is_tinted: bool,
}

impl BlockTextures {
    /// `None` if no pack has the block `id`.
    pub(super) fn read(files: &mut ResourceFiles, id: &str) -> PackResult<Option<Self>> {
        let Some(faces) = faces(files, id)? else { return Ok(None) };
        let mut pictures = [const { Vec::new() }; 3];
        for (pictures, layers) in pictures.iter_mut().zip(&faces) {
            for layer in layers {
                pictures.push((square_picture(files, layer)?, layer.is_tinted));
            }
        }
        let side = pictures.iter().flatten().map(|(picture, _)| picture.width).max().unwrap_or(1);
        let faces = pictures.map(|layers| Face::of_layers(&layers, side, id));
        let is_trunk = id.ends_with("_log") || id.ends_with("_stem");
        let [red, green, blue, _] = mean(&faces[usize::from(is_trunk)].pixels);
        let is_tinted = faces.iter().flat_map(|face| &face.tint_shares).any(|&share| share > 0);
        Ok(Some(Self { side, faces: faces.map(Face::filled), colour: [red, green, blue], is_tinted }))
    }
}

/// The picture of `layer`, with a side that is a power of two.
fn square_picture(files: &mut ResourceFiles, layer: &FaceLayer) -> PackResult<Bitmap> {
    let (picture, path) = files.picture(&layer.texture)?.ok_or_else(|| layer.if_missing.clone())?;
    let Bitmap { width, height, .. } = picture;
    if width != height {
        let message = format!(
            "it is {width}×{height} pixels, but a block's texture must be square, or have an .mcmeta with `animation`"
        );
        return Err(PackFault::plain(path.display(), message));
    }
    let side = width.next_power_of_two().min(MAX_SIDE);
    Ok(Bitmap { width: side, height: side, pixels: picture.resampled(side) })
}

struct Face {
    pixels: Vec<[u8; 4]>,
    tint_shares: Vec<u8>,
}

impl Face {
    /// Draws each picture over those before it. Each comes with whether the tint of the block `id` applies to it.
    fn of_layers(layers: &[(Bitmap, bool)], side: usize, id: &str) -> Self {
        let biome_tint = Tint::of_block(id);
        let tint = fixed_tint(id).or(biome_tint.map(Tint::in_plains));
        let mut face = Self { pixels: vec![[0; 4]; side * side], tint_shares: vec![0; side * side] };
        for (picture, is_tinted) in layers {
            let factor = tint.filter(|_| *is_tinted).unwrap_or([u8::MAX; 3]);
            let share = if *is_tinted && biome_tint.is_some() { u8::MAX } else { 0 };
            for (index, over) in picture.resampled(side).into_iter().enumerate() {
                let under = &mut face.pixels[index];
                let cover = f32::from(over[3]) / f32::from(over[3].max(under[3]).max(1));
                let blend = |under: u8, over: f32| (f32::from(under) * (1.0 - cover) + over * cover).round() as u8;
                for channel in 0..3 {
                    under[channel] =
                        blend(under[channel], f32::from(over[channel]) * f32::from(factor[channel]) / 255.0);
                }
                under[3] = under[3].max(over[3]);
                face.tint_shares[index] = blend(face.tint_shares[index], share.into());
            }
        }
        face
    }

    fn filled(self) -> Vec<[u8; 4]> {
        let mean = mean(&self.pixels);
        let most_tint = self.tint_shares.iter().copied().max().unwrap_or(0);
        let fill = |(pixel, share): ([u8; 4], u8)| match pixel {
            [.., 0] => {
                let [red, green, blue, _] = mean.map(|channel| (f32::from(channel) * HOLE_SHADE) as u8);
                [red, green, blue, most_tint]
            }
            [red, green, blue, _] => [red, green, blue, share],
        };
        self.pixels.into_iter().zip(self.tint_shares).map(fill).collect()
    }
}
