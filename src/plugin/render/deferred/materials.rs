//! A palette on the GPU: each block's colour, tint and textures. `shaders/materials.wgsl` reads the same layouts.

use std::sync::{Arc, LazyLock};

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

use super::bindings::create_buffer;
use super::patterns;
use crate::datapack::resources::BlockTextures;
use crate::recipe::{Palette, Pattern, linear_colour};

/// The colours of flowers. Their materials follow those of the blocks.
const PETALS: [[u8; 3]; 4] = [[244, 242, 230], [246, 206, 52], [212, 58, 44], [132, 116, 220]];

/// The texels start with this many for each of 256 styles: its tints, after one that is not used.
const TEXELS_PER_STYLE: usize = 4;
const STYLE_TEXELS: usize = 256 * TEXELS_PER_STYLE;

const IS_PATTERN: u32 = 1 << 8;
const MAY_SHIFT: u32 = 1 << 9;
const IS_WINDOW: u32 = 1 << 10;

/// The texels of every pattern, in order. One that is as light as its block has a half.
static PATTERN_TEXELS: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let faces = Pattern::ALL.into_iter().flat_map(patterns::faces);
    let texels = |shades: Vec<f32>| shades.into_iter().map(|shade| Vec3::splat(0.5 * shade).extend(1.0)).collect();
    faces.flat_map(|shades| with_mips(texels(shades), patterns::SIDE)).collect()
});

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Material {
    colour: [f32; 3],
    glow: f32,
    /// The tint at which it has just its colour, as a texel. The last byte has the number of that tint, or 0.
    neutral_tint: u32,
    first_texel: u32,
    /// The logarithm of its textures' side, and flags.
    texture: u32,
    padding: u32,
}

pub struct Materials {
    pub palette: Arc<Palette>,
    pub blocks: wgpu::Buffer,
    /// The tints of each style, and then the textures: three faces each, with the smallest mip level of a face first.
    pub texels: wgpu::Buffer,
}

impl Materials {
    pub fn new(device: &wgpu::Device, palette: &Arc<Palette>) -> Self {
        let mut texels = vec![0; STYLE_TEXELS];
        for (texels, style) in texels.chunks_mut(TEXELS_PER_STYLE).zip(&palette.scenery.styles) {
            texels[1..].copy_from_slice(&style.tints.map(|tint| pack(linear(tint, 0))));
        }
        texels.extend(&*PATTERN_TEXELS);
        let mut materials = Vec::new();
        for (block, appearance) in palette.blocks().iter().zip(&palette.appearances) {
            let mut material = Material { glow: block.glow, ..Material::new(block.colour, block.pattern()) };
            if let Some((tint, neutral)) = appearance.tint {
                material.neutral_tint = pack(linear(neutral, tint as u8 + 1));
            }
            if let Some(BlockTextures { side, faces, .. }) = appearance.textures.as_deref() {
                material.first_texel = texels.len() as u32;
                material.texture = side.ilog2();
                for face in faces {
                    let pixels = face.iter().map(|&[red, green, blue, tint]| linear([red, green, blue], tint));
                    texels.extend(with_mips(pixels.collect(), *side));
                }
            }
            materials.push(material);
        }
        materials.extend(PETALS.map(|colour| Material::new(colour, Pattern::Plain)));
        let usage = wgpu::BufferUsages::STORAGE;
        let blocks = create_buffer(device, &materials, usage);
        Self { palette: Arc::clone(palette), blocks, texels: create_buffer(device, &texels, usage) }
    }
}

impl Material {
    fn new(colour: [u8; 3], pattern: Pattern) -> Self {
        let flag = |flag, is_set: bool| flag * u32::from(is_set);
        let flags = flag(MAY_SHIFT, patterns::may_shift(pattern)) | flag(IS_WINDOW, pattern == Pattern::Window);
        Self {
            colour: linear_colour(colour),
            first_texel: (STYLE_TEXELS + PATTERN_TEXELS.len() / Pattern::ALL.len() * pattern as usize) as u32,
            texture: patterns::SIDE.ilog2() | IS_PATTERN | flags,
            ..Self::zeroed()
        }
    }
}

fn linear(colour: [u8; 3], last_byte: u8) -> Vec4 {
    Vec3::from(linear_colour(colour)).extend(f32::from(last_byte) / 255.0)
}

/// A texel has the square roots of linear colours, which are cheaper to decode than sRGB.
fn pack(texel: Vec4) -> u32 {
    let encoded = texel.truncate().map(f32::sqrt).extend(texel.w);
    u32::from_le_bytes(encoded.to_array().map(|channel| (channel * 255.0).round() as u8))
}

/// All the mip levels of a square, the smallest first.
fn with_mips(texels: Vec<Vec4>, side: usize) -> Vec<u32> {
    let half = side / 2;
    let mean = |index: usize| {
        let first = 2 * (index / half * side + index % half);
        [0, 1, side, side + 1].iter().map(|step| texels[first + step]).sum::<Vec4>() / 4.0
    };
    let mut levels = if side > 1 { with_mips((0..half * half).map(mean).collect(), half) } else { Vec::new() };
    levels.extend(texels.into_iter().map(pack));
    levels
}
