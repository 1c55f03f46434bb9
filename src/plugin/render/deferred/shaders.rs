//! Shader permutations: the WGSL sources, and the constants that select a variant of them.

use super::scene::{Environment, Scene, WaterSource};
use crate::lod::TileStyle;
use crate::picture::{DebugView, Quality};

/// Joins files of the `shaders` folder into one module.
macro_rules! wgsl {
    ($($name:literal),*) => { concat!($(include_str!(concat!("../../../../shaders/", $name, ".wgsl"))),*) };
}

pub const GEOMETRY: &str = wgsl!("frame", "noise", "terrain", "smooth");
pub const LIGHTING: &str = wgsl!("frame", "noise", "screen", "depth", "sky", "shadows", "bump", "lighting");
pub const TAA: &str = wgsl!("frame", "noise", "screen", "taa");
pub const COMPOSITE: &str = wgsl!("frame", "noise", "screen", "depth", "composite");

/// The settings that are compiled into the shaders, each as a constant of the same name in capitals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Variant {
    /// Shadows, clouds, waves and reflected land.
    pub has_effects: bool,
    pub has_taa: bool,
    pub has_debug_overlay: bool,
    pub has_water: bool,
    pub has_underwater: bool,
    pub has_sky: bool,
    /// Whether a tile's 8-bit indices must be looked up in its own palette, and the G-buffer holds 16-bit ids.
    pub has_tile_palettes: bool,
    pub is_smooth: bool,
    pub is_cut: bool,
    pub is_xray: bool,
}

impl Variant {
    /// A software adapter runs both sides of every branch for every pixel. So at low quality, the code for water and
    /// for being under it is left out until it is needed. At other qualities, a pause to compile it would be worse.
    pub fn new(scene: &Scene, environment: &Environment) -> Self {
        let settings = &scene.settings;
        let style = &scene.tiles.style;
        let has_effects = settings.quality != Quality::Low;
        Self {
            has_effects,
            // Blending would turn a pinhole from magenta to a faint tint.
            has_taa: has_effects && settings.debug != Some(DebugView::Holes),
            has_debug_overlay: settings.chunk_borders
                || matches!(settings.debug, Some(DebugView::Wireframe | DebugView::Lod)),
            has_water: has_effects || environment.water != WaterSource::None,
            has_underwater: has_effects || environment.is_under_water,
            has_sky: settings.draws_sky,
            has_tile_palettes: scene.has_tile_palettes(),
            is_smooth: *style == TileStyle::Smooth,
            is_cut: style.cut().is_some(),
            is_xray: style.xray().is_some(),
        }
    }

    pub fn compile(self, device: &wgpu::Device, shader: &str) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(self.source(shader).into());
        device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
    }

    fn source(mut self, shader: &str) -> String {
        let lit_format = if self.has_taa { "rgba16float" } else { "rgba8unorm" };
        let mut source = format!("alias LitTexture = texture_storage_2d<{lit_format}, write>;\n");
        for (name, value) in self.constants() {
            source += &format!("const {name} = {value};\n");
        }
        source + shader
    }

    fn constants(&mut self) -> [(&'static str, &mut bool); 10] {
        [
            ("HAS_EFFECTS", &mut self.has_effects),
            ("HAS_TAA", &mut self.has_taa),
            ("HAS_DEBUG_OVERLAY", &mut self.has_debug_overlay),
            ("HAS_WATER", &mut self.has_water),
            ("HAS_UNDERWATER", &mut self.has_underwater),
            ("HAS_SKY", &mut self.has_sky),
            ("HAS_TILE_PALETTES", &mut self.has_tile_palettes),
            ("IS_SMOOTH", &mut self.is_smooth),
            ("IS_CUT", &mut self.is_cut),
            ("IS_XRAY", &mut self.is_xray),
        ]
    }
}

#[cfg(test)]
mod tests {
    use naga::valid::{Capabilities, ValidationFlags, Validator};

    use super::super::uniforms::Frame;
    use super::*;

    /// Every combination of the constants that `shader` reads.
    fn variants_of(shader: &str) -> Vec<Variant> {
        let mut variants = vec![Variant::default()];
        for (index, (name, _)) in Variant::default().constants().into_iter().enumerate() {
            if shader.contains(name) {
                let mut switched_on = variants.clone();
                for variant in &mut switched_on {
                    *variant.constants()[index].1 = true;
                }
                variants.append(&mut switched_on);
            }
        }
        variants
    }

    /// Metal and SPIR-V leave the result undefined otherwise.
    #[test]
    fn the_edges_of_every_smoothstep_are_constants_in_rising_order() {
        for call in [GEOMETRY, LIGHTING, TAA, COMPOSITE].iter().flat_map(|shader| shader.split("smoothstep(").skip(1)) {
            let edges: Vec<f32> = call.split(',').take(2).map(|edge| edge.trim().parse().unwrap()).collect();
            assert!(edges[0] < edges[1], "{edges:?}");
        }
    }

    #[test]
    fn every_variant_of_every_shader_is_valid_and_agrees_on_the_size_of_the_frame() {
        for shader in [GEOMETRY, LIGHTING, TAA, COMPOSITE] {
            for variant in variants_of(shader) {
                let source = variant.source(shader);
                let module = naga::front::wgsl::parse_str(&source)
                    .unwrap_or_else(|error| panic!("{variant:?}: {}", error.emit_to_string(&source)));
                if let Err(error) = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module) {
                    panic!("{variant:?}: {}", error.emit_to_string(&source));
                }
                let (_, frame) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some("Frame")).unwrap();
                assert_eq!(frame.inner.size(module.to_ctx()) as usize, size_of::<Frame>());
            }
        }
    }
}
