//! The pipelines of one shader variant, and the compute passes that shade the G-buffer.

use bevy::render::render_resource::binding_types as slot;
use bevy::render::render_resource::{BindGroupLayoutEntries, SamplerBindingType, ShaderStages, TextureSampleType};
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::CompareFunction::{Greater, Less};

use super::bindings::{Layouts, create_bind_group, create_layout, create_pipeline_layout, depth_state};
use super::draw_list::Instance;
use super::shaders::{self, Variant};
use super::shadows::{SHADOW_FORMAT, ShadowMaps};
use super::targets::{DEPTH_FORMAT, HISTORY_FORMAT, PICTURE_FORMAT, Targets, g_buffer_format};

/// The width and height of a workgroup in `lighting.wgsl` and `taa.wgsl`.
const WORKGROUP_PIXELS: u32 = 8;

pub struct Pipelines {
    pub ground: wgpu::RenderPipeline,
    pub water: wgpu::RenderPipeline,
    pub shadow: wgpu::RenderPipeline,
    lighting: wgpu::ComputePipeline,
    taa: Option<wgpu::ComputePipeline>,
}

/// How the geometry pipelines differ from each other.
struct GeometryPass {
    vertex_entry: &'static str,
    /// `None` for a pass that writes only depth.
    fragment_entry: Option<&'static str>,
    cull_mode: Option<wgpu::Face>,
    depth: wgpu::DepthStencilState,
}

/// What [`Pipelines::shade`] reads and writes.
pub struct ShadingInputs<'a> {
    pub layouts: &'a Layouts,
    pub uniforms: &'a wgpu::Buffer,
    pub palette: &'a wgpu::Buffer,
    pub targets: &'a Targets,
    pub shadows: &'a ShadowMaps,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, layouts: &Layouts, variant: Variant) -> Self {
        let module = variant.compile(device, shaders::GEOMETRY);
        let layout = create_pipeline_layout(device, &[Some(&layouts.frame), Some(&layouts.tile)]);
        let colour_targets = [Some(g_buffer_format(variant).into())];
        let geometry = |pass: GeometryPass| {
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(pass.vertex_entry),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: Some(pass.vertex_entry),
                    compilation_options: Default::default(),
                    buffers: &[Instance::LAYOUT],
                },
                fragment: pass.fragment_entry.map(|entry_point| wgpu::FragmentState {
                    module: &module,
                    entry_point: Some(entry_point),
                    compilation_options: Default::default(),
                    targets: &colour_targets,
                }),
                primitive: wgpu::PrimitiveState { cull_mode: pass.cull_mode, ..Default::default() },
                depth_stencil: Some(pass.depth),
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
        };
        let compute = |shader, entry_point, bindings: wgpu::BindGroupLayout| {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry_point),
                layout: Some(&create_pipeline_layout(device, &[Some(&bindings)])),
                module: &variant.compile(device, shader),
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                cache: None,
            })
        };

        let is_smooth = variant.is_smooth;
        let ground = GeometryPass {
            vertex_entry: if is_smooth { "heightfield_vertex" } else { "terrain_vertex" },
            fragment_entry: Some(if is_smooth { "heightfield_fragment" } else { "terrain_fragment" }),
            // A height field is also seen from beneath.
            cull_mode: (!is_smooth).then_some(wgpu::Face::Back),
            depth: depth_state(DEPTH_FORMAT, Greater),
        };
        let water = GeometryPass {
            vertex_entry: "water_vertex",
            fragment_entry: None,
            cull_mode: None,
            depth: depth_state(DEPTH_FORMAT, Greater),
        };
        // Only the faces turned away from the sun cast shadows. Quads are chosen by their direction on the CPU. A height
        // field's triangles are culled here: the sun's view is mirrored, so its back faces are the sunlit ones.
        let shadow = GeometryPass {
            vertex_entry: if is_smooth { "heightfield_shadow_vertex" } else { "shadow_vertex" },
            fragment_entry: None,
            cull_mode: is_smooth.then_some(wgpu::Face::Back),
            depth: depth_state(SHADOW_FORMAT, Less),
        };
        Self {
            ground: geometry(ground),
            water: geometry(water),
            shadow: geometry(shadow),
            lighting: compute(shaders::LIGHTING, "light", lighting_layout(device, variant)),
            taa: variant.has_taa.then(|| compute(shaders::TAA, "resolve", taa_layout(device))),
        }
    }

    /// Lights the G-buffer, and blends the result into the picture. `sample_count` is how many samples came before.
    pub fn shade(
        &self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        inputs: &ShadingInputs,
        sample_count: usize,
    ) {
        let ShadingInputs { layouts, uniforms, palette, targets, shadows } = inputs;
        let picture = targets.picture.create_view(&Default::default());
        let shadow_maps = shadows.texture.create_view(&Default::default());
        let columns = targets.picture.width().div_ceil(WORKGROUP_PIXELS);
        let rows = targets.picture.height().div_ceil(WORKGROUP_PIXELS);
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        let mut dispatch = |pipeline: &wgpu::ComputePipeline, resources: &[_]| {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &create_bind_group(device, &pipeline.get_bind_group_layout(0), resources), &[]);
            pass.dispatch_workgroups(columns, rows, 1);
        };
        dispatch(
            &self.lighting,
            &[
                uniforms.as_entire_binding(),
                TextureView(&targets.ground_depth),
                TextureView(&targets.water_depth),
                TextureView(&targets.g_buffer),
                TextureView(targets.taa.as_ref().map_or(&picture, |taa| &taa.sample)),
                TextureView(&shadow_maps),
                Sampler(&layouts.shadow_sampler),
                palette.as_entire_binding(),
            ],
        );
        if let (Some(pipeline), Some(taa)) = (&self.taa, &targets.taa) {
            dispatch(
                pipeline,
                &[
                    uniforms.as_entire_binding(),
                    TextureView(&taa.sample),
                    TextureView(&taa.histories[sample_count % 2]),
                    Sampler(&layouts.linear_sampler),
                    TextureView(&taa.histories[(sample_count + 1) % 2]),
                    TextureView(&picture),
                ],
            );
        }
    }
}

fn lighting_layout(device: &wgpu::Device, variant: Variant) -> wgpu::BindGroupLayout {
    let lit_format = if variant.has_taa { HISTORY_FORMAT } else { PICTURE_FORMAT };
    let slots = (
        slot::uniform_buffer_sized(false, None),
        slot::texture_depth_2d(),
        slot::texture_depth_2d(),
        slot::texture_2d(TextureSampleType::Uint),
        slot::texture_storage_2d(lit_format, wgpu::StorageTextureAccess::WriteOnly),
        slot::texture_2d_array(TextureSampleType::Depth),
        slot::sampler(SamplerBindingType::Comparison),
        slot::storage_buffer_read_only_sized(false, None),
    );
    create_layout(device, &BindGroupLayoutEntries::sequential(ShaderStages::COMPUTE, slots))
}

fn taa_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let slots = (
        slot::uniform_buffer_sized(false, None),
        slot::texture_2d(TextureSampleType::Float { filterable: true }),
        slot::texture_2d(TextureSampleType::Float { filterable: true }),
        slot::sampler(SamplerBindingType::Filtering),
        slot::texture_storage_2d(HISTORY_FORMAT, wgpu::StorageTextureAccess::WriteOnly),
        slot::texture_storage_2d(PICTURE_FORMAT, wgpu::StorageTextureAccess::WriteOnly),
    );
    create_layout(device, &BindGroupLayoutEntries::sequential(ShaderStages::COMPUTE, slots))
}
