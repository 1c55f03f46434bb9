//! Shader permutations: the WGSL sources, and the constants that select a variant of them.

use super::scene::Scene;
use crate::lod::TileStyle;
use crate::picture::{DebugView, Quality};

/// Joins files of the `shaders` folder into one module.
macro_rules! wgsl {
    ($($name:literal),*) => { concat!($(include_str!(concat!("../../../../shaders/", $name, ".wgsl"))),*) };
}

pub const GEOMETRY: &str = wgsl!("frame", "noise", "terrain", "heightfield", "plants");
pub const REFLECTIONS: &str =
    wgsl!("frame", "noise", "screen", "depth", "sky", "shadows", "materials", "light", "reflections");
pub const LIGHTING: &str =
    wgsl!("frame", "noise", "screen", "depth", "sky", "shadows", "materials", "light", "bump", "lighting");
pub const TAA: &str = wgsl!("frame", "noise", "screen", "depth", "taa");
pub const COMPOSITE: &str = wgsl!("frame", "noise", "screen", "depth", "composite");

/// The settings that are compiled into the shaders, each as a constant of the same name in capitals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Variant {
    /// Shadows, clouds, waves and reflected land.
    pub has_effects: bool,
    pub has_taa: bool,
    pub has_debug_overlay: bool,
    pub has_sky: bool,
    /// Whether a tile's 8-bit indices must be looked up in its own palette.
    pub has_tile_palettes: bool,
    pub is_smooth: bool,
    pub is_cut: bool,
    pub is_xray: bool,
}

impl Variant {
    /// It depends on the settings, and not on what is in view, so no flight and no drag waits for a shader to compile.
    pub fn new(scene: &Scene) -> Self {
        let settings = &scene.settings;
        let style = &scene.tiles.style;
        Self {
            has_effects: settings.quality != Quality::Low,
            has_taa: scene.has_taa(),
            has_debug_overlay: settings.chunk_borders
                || matches!(settings.debug, Some(DebugView::Wireframe | DebugView::Lod)),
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
        let mut source = String::new();
        for (name, value) in self.constants() {
            source += &format!("const {name} = {value};\n");
        }
        source + shader
    }

    fn constants(&mut self) -> [(&'static str, &mut bool); 8] {
        [
            ("HAS_EFFECTS", &mut self.has_effects),
            ("HAS_TAA", &mut self.has_taa),
            ("HAS_DEBUG_OVERLAY", &mut self.has_debug_overlay),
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
        for call in [GEOMETRY, REFLECTIONS, LIGHTING, TAA, COMPOSITE]
            .iter()
            .flat_map(|shader| shader.split("smoothstep(").skip(1))
        {
            let edges: Vec<f32> = call.split(',').take(2).map(|edge| edge.trim().parse().unwrap()).collect();
            assert!(edges[0] < edges[1], "{edges:?}");
        }
    }

    #[test]
    fn every_variant_of_every_shader_is_valid_and_agrees_on_the_size_of_the_frame() {
        for shader in [GEOMETRY, REFLECTIONS, LIGHTING, TAA, COMPOSITE] {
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
