//! Shaders, pipelines and their bindings.

use bevy::render::render_resource::binding_types as slot;
use bevy::render::render_resource::{BindGroupLayoutEntries, SamplerBindingType, ShaderStages, TextureSampleType};
use wgpu::BindingResource::{Sampler, TextureView};

use super::shadows::{self, ShadowMaps};
use super::targets::{DEPTH_FORMAT, PICTURE_FORMAT, SURFACE_FORMAT, Targets};
use super::tiles::Instance;
use crate::picture::{DebugView, Quality, View};

macro_rules! shader {
    ($($name:literal),*) => { concat!($(include_str!(concat!("../../../shaders/", $name, ".wgsl"))),*) };
}

const TERRAIN: &str = shader!("frame", "terrain");
const LIGHTING: &str = shader!("frame", "noise", "sky", "shadows", "lighting");

/// The settings that are compiled into the shaders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    quality: Quality,
    debugging: bool,
    diving: bool,
}

impl Variant {
    /// A software adapter runs every branch for every pixel, so at low quality the code for being
    /// under water is left out until it is needed. Otherwise a pause to compile it would be worse.
    pub fn new(view: &View, is_under_water: bool) -> Self {
        let debugging = view.chunk_borders || matches!(view.debug, Some(DebugView::Wireframe | DebugView::Lod));
        Self { quality: view.quality, debugging, diving: is_under_water || view.quality != Quality::Low }
    }

    pub fn samples(self) -> u32 {
        if self.quality == Quality::Low { 1 } else { 4 }
    }

    pub fn shadow_size(self) -> u32 {
        match self.quality {
            Quality::Low => 1,
            Quality::Medium => 2048,
            Quality::High => 4096,
        }
    }

    fn source(self, shader: &str) -> String {
        let (Self { debugging, diving, .. }, samples, detailed) = (self, self.samples(), self.quality != Quality::Low);
        let kind = if samples > 1 { "multisampled_2d" } else { "2d" };
        format!(
            "const SAMPLES = {samples}; const DEBUGGING = {debugging}; const DIVING = {diving};
            const DETAILED = {detailed};
            alias SurfaceTexture = texture_{kind}<u32>; alias DepthTexture = texture_depth_{kind};
            {shader}"
        )
    }
}

/// Binds `resources` to the slots 0, 1, 2 and so on.
pub fn bind<const N: usize>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: [wgpu::BindingResource; N],
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

fn layout(device: &wgpu::Device, entries: &[wgpu::BindGroupLayoutEntry]) -> wgpu::BindGroupLayout {
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
}

fn pipeline_layout(
    device: &wgpu::Device,
    bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
) -> wgpu::PipelineLayout {
    device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() })
}

/// What all variants share.
pub struct Layouts {
    geometry: wgpu::BindGroupLayout,
    pub tile: wgpu::BindGroupLayout,
    relief_sampler: wgpu::Sampler,
    shadow_sampler: wgpu::Sampler,
}

impl Layouts {
    pub fn new(device: &wgpu::Device) -> Self {
        let geometry = (slot::uniform_buffer_sized(false, None), slot::sampler(SamplerBindingType::Filtering));
        let tile = (
            slot::storage_buffer_read_only_sized(false, None),
            slot::texture_2d(TextureSampleType::Float { filterable: true }),
        );
        let sampler = |compare| {
            let linear = wgpu::FilterMode::Linear;
            device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: linear,
                min_filter: linear,
                compare,
                ..Default::default()
            })
        };
        Self {
            geometry: layout(device, &BindGroupLayoutEntries::sequential(ShaderStages::VERTEX_FRAGMENT, geometry)),
            tile: layout(device, &BindGroupLayoutEntries::sequential(ShaderStages::VERTEX_FRAGMENT, tile)),
            relief_sampler: sampler(None),
            shadow_sampler: sampler(Some(wgpu::CompareFunction::LessEqual)),
        }
    }

    pub fn bind_geometry(&self, device: &wgpu::Device, uniforms: &wgpu::Buffer) -> wgpu::BindGroup {
        bind(device, &self.geometry, [uniforms.as_entire_binding(), Sampler(&self.relief_sampler)])
    }
}

pub struct Pipelines {
    pub ground: wgpu::RenderPipeline,
    pub water: wgpu::RenderPipeline,
    pub shadow: wgpu::RenderPipeline,
    pub lighting: wgpu::ComputePipeline,
    lighting_inputs: wgpu::BindGroupLayout,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, layouts: &Layouts, variant: Variant) -> Self {
        let compile = |shader| {
            let source = wgpu::ShaderSource::Wgsl(variant.source(shader).into());
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
        };
        let terrain = compile(TERRAIN);
        let geometry_layout = pipeline_layout(device, &[Some(&layouts.geometry), Some(&layouts.tile)]);
        let geometry = |vertex, fragment: Option<&str>, format, nearer, count| {
            let targets = [Some(SURFACE_FORMAT.into())];
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(vertex),
                layout: Some(&geometry_layout),
                vertex: wgpu::VertexState {
                    module: &terrain,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers: &[wgpu::VertexBufferLayout {
                        array_stride: size_of::<Instance>() as u64,
                        step_mode: wgpu::VertexStepMode::Instance,
                        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x3],
                    }],
                },
                fragment: fragment.map(|entry_point| wgpu::FragmentState {
                    module: &terrain,
                    entry_point: Some(entry_point),
                    compilation_options: Default::default(),
                    targets: &targets,
                }),
                // Water is seen from both sides, and shadows are cast by back faces.
                primitive: wgpu::PrimitiveState { cull_mode: fragment.map(|_| wgpu::Face::Back), ..Default::default() },
                depth_stencil: Some(wgpu::DepthStencilState {
                    format,
                    depth_write_enabled: Some(true),
                    depth_compare: Some(nearer),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: wgpu::MultisampleState { count, ..Default::default() },
                multiview_mask: None,
                cache: None,
            })
        };
        let (samples, greater) = (variant.samples(), wgpu::CompareFunction::Greater);
        let lighting_inputs = lighting_layout(device, samples > 1);
        Self {
            ground: geometry("terrain_vertex", Some("terrain_fragment"), DEPTH_FORMAT, greater, samples),
            water: geometry("water_vertex", None, DEPTH_FORMAT, greater, samples),
            shadow: geometry("shadow_vertex", None, shadows::FORMAT, wgpu::CompareFunction::Less, 1),
            lighting: device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some("lighting"),
                layout: Some(&pipeline_layout(device, &[Some(&lighting_inputs)])),
                module: &compile(LIGHTING),
                entry_point: Some("light"),
                compilation_options: Default::default(),
                cache: None,
            }),
            lighting_inputs,
        }
    }

    pub fn bind_lighting(
        &self,
        device: &wgpu::Device,
        layouts: &Layouts,
        uniforms: &wgpu::Buffer,
        targets: &Targets,
        shadows: &ShadowMaps,
    ) -> wgpu::BindGroup {
        let [picture, shadows] =
            [&targets.picture, &shadows.texture].map(|texture| texture.create_view(&Default::default()));
        let resources = [
            uniforms.as_entire_binding(),
            TextureView(&targets.surfaces),
            TextureView(&targets.ground_depth),
            TextureView(&targets.water_depth),
            TextureView(&picture),
            TextureView(&shadows),
            Sampler(&layouts.shadow_sampler),
        ];
        bind(device, &self.lighting_inputs, resources)
    }
}

fn lighting_layout(device: &wgpu::Device, multisampled: bool) -> wgpu::BindGroupLayout {
    let recorded = if multisampled { slot::texture_2d_multisampled } else { slot::texture_2d };
    let slots = (
        slot::uniform_buffer_sized(false, None),
        recorded(TextureSampleType::Uint),
        recorded(TextureSampleType::Depth),
        recorded(TextureSampleType::Depth),
        slot::texture_storage_2d(PICTURE_FORMAT, wgpu::StorageTextureAccess::WriteOnly),
        slot::texture_2d_array(TextureSampleType::Depth),
        slot::sampler(SamplerBindingType::Comparison),
    );
    layout(device, &BindGroupLayoutEntries::sequential(ShaderStages::COMPUTE, slots))
}

#[cfg(test)]
mod tests {
    use naga::valid::{Capabilities, ValidationFlags, Validator};

    use super::*;

    #[test]
    fn every_shader_variant_is_valid_and_agrees_on_the_frame() {
        for (quality, debugging) in [(Quality::Low, false), (Quality::Medium, true), (Quality::High, false)] {
            for shader in [TERRAIN, LIGHTING] {
                let source = Variant { quality, debugging, diving: debugging }.source(shader);
                let module = naga::front::wgsl::parse_str(&source)
                    .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
                Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module).unwrap();
                let (_, frame) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some("Frame")).unwrap();
                assert_eq!(frame.inner.size(module.to_ctx()) as usize, size_of::<super::super::uniforms::Frame>());
            }
        }
    }
}
