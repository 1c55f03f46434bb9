//! Shaders, pipelines and their bindings.

use bevy::render::render_resource::binding_types as slot;
use bevy::render::render_resource::{BindGroupLayoutEntries, SamplerBindingType, ShaderStages, TextureSampleType};
use wgpu::BindingResource::{Sampler, TextureView};

use super::shadows::{self, ShadowMaps};
use super::targets::{BLEND_FORMAT, DEPTH_FORMAT, PICTURE_FORMAT, SURFACE_FORMAT, Targets};
use super::tiles::Instance;
use super::uniforms::Water;
use crate::horizon::Style;
use crate::picture::{DebugView, Quality, View};

macro_rules! shader {
    ($($name:literal),*) => { concat!($(include_str!(concat!("../../../shaders/", $name, ".wgsl"))),*) };
}

const TERRAIN: &str = shader!("frame", "noise", "terrain", "smooth");
const LIGHTING: &str = shader!("frame", "noise", "screen", "sky", "shadows", "soil", "lighting");
const RESOLVE: &str = shader!("frame", "noise", "screen", "resolve");

/// The settings that are compiled into the shaders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    quality: Quality,
    pub is_antialiased: bool,
    debugging: bool,
    watery: bool,
    diving: bool,
    smooth: bool,
    cutting: bool,
    xray: bool,
}

impl Variant {
    /// A software adapter runs every branch for every pixel, so at low quality the code for water,
    /// and for being under it, is left out until it is needed. Otherwise a pause to compile it would be worse.
    pub fn new(view: &View, style: &Style, water: Water, is_under_water: bool) -> Self {
        let debugging = view.chunk_borders || matches!(view.debug, Some(DebugView::Wireframe | DebugView::Lod));
        let detailed = view.quality != Quality::Low;
        // Blending would turn a pinhole from magenta to a faint tint.
        let is_antialiased = detailed && view.debug != Some(DebugView::Holes);
        Self {
            quality: view.quality,
            is_antialiased,
            debugging,
            watery: water != Water::None || detailed,
            diving: is_under_water || detailed,
            smooth: *style == Style::Smooth,
            cutting: style.cut().is_some(),
            xray: style.xray().is_some(),
        }
    }

    pub fn shadow_size(self) -> u32 {
        match self.quality {
            Quality::Low => 1,
            Quality::Medium => 1536,
            Quality::High => 3072,
        }
    }

    fn source(self, shader: &str) -> String {
        let Self { is_antialiased, debugging, watery, diving, quality, smooth, cutting, xray } = self;
        let (detailed, format) = (quality != Quality::Low, if is_antialiased { "rgba16float" } else { "rgba8unorm" });
        format!(
            "const ANTIALIASED = {is_antialiased}; const DETAILED = {detailed};
            const DEBUGGING = {debugging}; const WATERY = {watery}; const DIVING = {diving};
            const SMOOTH = {smooth}; const CUTTING = {cutting}; const XRAY = {xray};
            alias Exposure = texture_storage_2d<{format}, write>;
            {shader}"
        )
    }
}

/// Binds `resources` to the slots 0, 1, 2 and so on.
pub fn bind(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: &[wgpu::BindingResource],
) -> wgpu::BindGroup {
    let entries: Vec<_> = (0..)
        .zip(resources.iter().cloned())
        .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
        .collect();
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
    linear_sampler: wgpu::Sampler,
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
            linear_sampler: sampler(None),
            shadow_sampler: sampler(Some(wgpu::CompareFunction::LessEqual)),
        }
    }

    pub fn bind_geometry(&self, device: &wgpu::Device, uniforms: &wgpu::Buffer) -> wgpu::BindGroup {
        bind(device, &self.geometry, &[uniforms.as_entire_binding(), Sampler(&self.linear_sampler)])
    }
}

pub struct Pipelines {
    pub ground: wgpu::RenderPipeline,
    pub water: wgpu::RenderPipeline,
    pub shadow: wgpu::RenderPipeline,
    lighting: wgpu::ComputePipeline,
    resolve: Option<wgpu::ComputePipeline>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, layouts: &Layouts, variant: Variant) -> Self {
        let compile = |shader| {
            let source = wgpu::ShaderSource::Wgsl(variant.source(shader).into());
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
        };
        let terrain = compile(TERRAIN);
        let geometry_layout = pipeline_layout(device, &[Some(&layouts.geometry), Some(&layouts.tile)]);
        let geometry = |vertex, fragment: Option<&str>, cull_mode, format, nearer| {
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
                primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
                depth_stencil: Some(wgpu::DepthStencilState {
                    format,
                    depth_write_enabled: Some(true),
                    depth_compare: Some(nearer),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
        };
        let compute = |shader, entry_point, inputs: wgpu::BindGroupLayout| {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry_point),
                layout: Some(&pipeline_layout(device, &[Some(&inputs)])),
                module: &compile(shader),
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                cache: None,
            })
        };
        let exposure_format = if variant.is_antialiased { BLEND_FORMAT } else { PICTURE_FORMAT };
        // Water and sheets are seen from both sides. Shadows are cast by the faces turned from the sun:
        // blocks are sorted by direction, and a sheet's triangles are culled, as the sun's view is mirrored.
        let back = Some(wgpu::Face::Back);
        let (vertex, fragment, hidden, shadow_vertex, sunlit) = match variant.smooth {
            true => ("sheet_vertex", "sheet_fragment", None, "sheet_shadow_vertex", back),
            false => ("terrain_vertex", "terrain_fragment", back, "shadow_vertex", None),
        };
        Self {
            ground: geometry(vertex, Some(fragment), hidden, DEPTH_FORMAT, wgpu::CompareFunction::Greater),
            water: geometry("water_vertex", None, None, DEPTH_FORMAT, wgpu::CompareFunction::Greater),
            shadow: geometry(shadow_vertex, None, sunlit, shadows::FORMAT, wgpu::CompareFunction::Less),
            lighting: compute(LIGHTING, "light", lighting_layout(device, exposure_format)),
            resolve: variant.is_antialiased.then(|| compute(RESOLVE, "resolve", resolve_layout(device))),
        }
    }

    /// Lights what was recorded in `targets` within the scissor, and blends it into the picture.
    /// `turn` counts the exposures so far.
    pub fn shade(
        &self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        inputs: &ShadingInputs,
        turn: usize,
    ) {
        let ShadingInputs { layouts, uniforms, targets, shadows, scissor } = inputs;
        let [picture, shadows] =
            [&targets.picture, &shadows.texture].map(|texture| texture.create_view(&Default::default()));
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        let mut run = |pipeline: &wgpu::ComputePipeline, resources: &[_]| {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &bind(device, &pipeline.get_bind_group_layout(0), resources), &[]);
            pass.dispatch_workgroups(scissor[2].div_ceil(8), scissor[3].div_ceil(8), 1);
        };
        run(
            &self.lighting,
            &[
                uniforms.as_entire_binding(),
                TextureView(&targets.surfaces),
                TextureView(&targets.ground_depth),
                TextureView(&targets.water_depth),
                TextureView(targets.blends.as_ref().map_or(&picture, |blends| &blends[0])),
                TextureView(&shadows),
                Sampler(&layouts.shadow_sampler),
            ],
        );
        if let Some((resolve, blends)) = self.resolve.as_ref().zip(targets.blends.as_ref()) {
            run(
                resolve,
                &[
                    uniforms.as_entire_binding(),
                    TextureView(&blends[0]),
                    TextureView(&blends[1 + turn % 2]),
                    Sampler(&layouts.linear_sampler),
                    TextureView(&blends[2 - turn % 2]),
                    TextureView(&picture),
                ],
            );
        }
    }
}

/// What [`Pipelines::shade`] reads and writes.
pub struct ShadingInputs<'a> {
    pub layouts: &'a Layouts,
    pub uniforms: &'a wgpu::Buffer,
    pub targets: &'a Targets,
    pub shadows: &'a ShadowMaps,
    pub scissor: super::Rectangle,
}

fn lighting_layout(device: &wgpu::Device, exposure_format: wgpu::TextureFormat) -> wgpu::BindGroupLayout {
    let slots = (
        slot::uniform_buffer_sized(false, None),
        slot::texture_2d(TextureSampleType::Uint),
        slot::texture_depth_2d(),
        slot::texture_depth_2d(),
        slot::texture_storage_2d(exposure_format, wgpu::StorageTextureAccess::WriteOnly),
        slot::texture_2d_array(TextureSampleType::Depth),
        slot::sampler(SamplerBindingType::Comparison),
    );
    layout(device, &BindGroupLayoutEntries::sequential(ShaderStages::COMPUTE, slots))
}

fn resolve_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let slots = (
        slot::uniform_buffer_sized(false, None),
        slot::texture_2d(TextureSampleType::Float { filterable: true }),
        slot::texture_2d(TextureSampleType::Float { filterable: true }),
        slot::sampler(SamplerBindingType::Filtering),
        slot::texture_storage_2d(BLEND_FORMAT, wgpu::StorageTextureAccess::WriteOnly),
        slot::texture_storage_2d(PICTURE_FORMAT, wgpu::StorageTextureAccess::WriteOnly),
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
            for shader in [TERRAIN, LIGHTING, RESOLVE] {
                let (smooth, cutting, xray) = (quality == Quality::High, debugging, quality == Quality::Low);
                let source = Variant {
                    quality,
                    is_antialiased: debugging,
                    debugging,
                    watery: true,
                    diving: debugging,
                    smooth,
                    cutting,
                    xray,
                }
                .source(shader);
                let module = naga::front::wgsl::parse_str(&source)
                    .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
                Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module).unwrap();
                let (_, frame) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some("Frame")).unwrap();
                assert_eq!(frame.inner.size(module.to_ctx()) as usize, size_of::<super::super::uniforms::Frame>());
            }
        }
    }
}
