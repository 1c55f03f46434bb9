//! The pipelines of one shader variant, and the compute passes that shade the G-buffer.

use bevy::render::render_resource::binding_types as slot;
use bevy::render::render_resource::{BindGroupLayoutEntries, SamplerBindingType, ShaderStages, TextureSampleType};
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::CompareFunction::{Greater, Less};

use super::bindings::{Layouts, create_bind_group, create_layout, create_pipeline_layout, depth_state};
use super::draw_list::{DrawCounts, Instance};
use super::light_volume::LightVolume;
use super::materials::Materials;
use super::plants::Tuft;
use super::renderer::{Pass, Profiler};
use super::shaders::{self, Variant};
use super::shadows::{SHADOW_FORMAT, ShadowMaps};
use super::targets::{DEPTH_FORMAT, G_BUFFER_FORMAT, PICTURE_FORMAT, REFLECTIONS_FORMAT, Targets};
use crate::mesh::HeightfieldVertex;

/// The width and height of a workgroup in each compute shader.
const WORKGROUP_PIXELS: u32 = 8;

/// See `start_thread` in `shaders/screen.wgsl`.
const INTERLEAVED_ROWS: u32 = 8;

/// A `HeightfieldVertex`.
const HEIGHTFIELD_VERTICES: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<HeightfieldVertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![3 => Uint32],
};

pub struct Pipelines {
    pub ground: GeometryPipelines,
    pub water: GeometryPipelines,
    pub shadow: GeometryPipelines,
    pub plants: wgpu::RenderPipeline,
    reflections: Option<wgpu::ComputePipeline>,
    lighting: wgpu::ComputePipeline,
    taa: Option<TaaPipelines>,
}

/// A software adapter runs both sides of every branch, so each case has a shader of its own.
struct TaaPipelines {
    still: wgpu::ComputePipeline,
    reprojecting: wgpu::ComputePipeline,
}

/// The pipelines of one pass, for each kind of geometry.
pub struct GeometryPipelines {
    pub quads: wgpu::RenderPipeline,
    /// `None` for water, which is all quads.
    pub heightfield: Option<wgpu::RenderPipeline>,
}

/// How the geometry pipelines differ from each other.
#[derive(Clone)]
struct GeometryPass {
    vertex_entry: &'static str,
    /// Whether it reads a page of tiles.
    has_page: bool,
    buffers: &'static [wgpu::VertexBufferLayout<'static>],
    /// `None` for a pass that writes only depth.
    fragment_entry: Option<&'static str>,
    cull_mode: Option<wgpu::Face>,
    depth: wgpu::DepthStencilState,
}

/// What [`Pipelines::shade`] reads and writes.
pub struct ShadingInputs<'a> {
    pub layouts: &'a Layouts,
    pub uniforms: &'a wgpu::Buffer,
    pub materials: &'a Materials,
    pub light_volume: &'a LightVolume,
    pub targets: &'a Targets,
    pub shadows: &'a ShadowMaps,
    pub reflection_pixels: u32,
    pub is_checkered: bool,
    /// Whether the TAA history must be reprojected.
    pub has_history: bool,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, layouts: &Layouts, variant: Variant) -> Self {
        let module = variant.compile(device, shaders::GEOMETRY);
        let groups = [Some(&layouts.frame), Some(&layouts.page)];
        let colour_targets = [Some(G_BUFFER_FORMAT.into())];
        let geometry = |pass: GeometryPass| {
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(pass.vertex_entry),
                layout: Some(&create_pipeline_layout(device, &groups[..1 + usize::from(pass.has_page)])),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: Some(pass.vertex_entry),
                    compilation_options: Default::default(),
                    buffers: pass.buffers,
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

        let ground = GeometryPass {
            vertex_entry: "terrain_vertex",
            has_page: true,
            buffers: &[Instance::LAYOUT],
            fragment_entry: Some("terrain_fragment"),
            cull_mode: Some(wgpu::Face::Back),
            depth: depth_state(DEPTH_FORMAT, Greater),
        };
        let heightfield = GeometryPass {
            vertex_entry: "heightfield_vertex",
            buffers: &[Instance::LAYOUT, HEIGHTFIELD_VERTICES],
            fragment_entry: Some("heightfield_fragment"),
            // Smooth ground is also seen from within.
            cull_mode: (!variant.is_smooth).then_some(wgpu::Face::Back),
            ..ground.clone()
        };
        let plants = GeometryPass {
            vertex_entry: "plant_vertex",
            has_page: false,
            buffers: &[Tuft::LAYOUT],
            fragment_entry: Some("plant_fragment"),
            cull_mode: None,
            ..ground.clone()
        };
        let water =
            GeometryPass { vertex_entry: "water_vertex", fragment_entry: None, cull_mode: None, ..ground.clone() };
        // Only the faces turned away from the sun cast shadows. Quads are chosen by their direction on the CPU. A height
        // field's triangles are culled here: the sun's view is mirrored, so its back faces are the sunlit ones.
        let shadow =
            GeometryPass { vertex_entry: "shadow_vertex", depth: depth_state(SHADOW_FORMAT, Less), ..water.clone() };
        let heightfield_shadow = GeometryPass {
            vertex_entry: "heightfield_shadow_vertex",
            buffers: heightfield.buffers,
            cull_mode: Some(wgpu::Face::Back),
            ..shadow.clone()
        };
        let pair = |quads, heightfield: Option<_>| GeometryPipelines {
            quads: geometry(quads),
            heightfield: heightfield.map(geometry),
        };
        let reflections = || compute(shaders::REFLECTIONS, "reflect_water", shading_layout(device, REFLECTIONS_FORMAT));
        Self {
            ground: pair(ground, Some(heightfield)),
            water: pair(water, None),
            shadow: pair(shadow, Some(heightfield_shadow)),
            plants: geometry(plants),
            reflections: variant.has_effects.then(reflections),
            lighting: compute(shaders::LIGHTING, "light", shading_layout(device, PICTURE_FORMAT)),
            taa: variant.has_taa.then(|| TaaPipelines {
                still: compute(shaders::TAA, "resolve", taa_layout(device)),
                reprojecting: compute(shaders::TAA, "reproject_and_resolve", taa_layout(device)),
            }),
        }
    }

    /// Lights the G-buffer, and blends the result into the picture.
    pub fn shade(
        &self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        inputs: &ShadingInputs,
        profiler: &mut impl Profiler,
    ) {
        let &ShadingInputs { layouts, uniforms, materials, targets, shadows, reflection_pixels, is_checkered, .. } =
            inputs;
        let lit = targets.lit.create_view(&Default::default());
        let shadow_maps = shadows.texture.create_view(&Default::default());
        let light_volume = inputs.light_volume.texture.create_view(&Default::default());
        let mut dispatch = |name, pipeline: &wgpu::ComputePipeline, pixels_per_thread: [u32; 2], resources: &[_]| {
            let size = targets.format.size;
            let [columns, rows] = [0, 1].map(|axis| size[axis].div_ceil(WORKGROUP_PIXELS * pixels_per_thread[axis]));
            let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &create_bind_group(device, &pipeline.get_bind_group_layout(0), resources), &[]);
            pass.dispatch_workgroups(columns, rows.div_ceil(INTERLEAVED_ROWS), INTERLEAVED_ROWS);
            drop(pass);
            profiler.end_pass(encoder, name, DrawCounts::default());
        };
        let shading_resources = |input, output| {
            [
                uniforms.as_entire_binding(),
                TextureView(&targets.ground_depth),
                TextureView(&targets.water_depth),
                TextureView(&targets.g_buffer),
                TextureView(output),
                TextureView(&shadow_maps),
                Sampler(&layouts.shadow_sampler),
                materials.blocks.as_entire_binding(),
                TextureView(input),
                materials.texels.as_entire_binding(),
                TextureView(&light_volume),
                Sampler(&layouts.linear_sampler),
            ]
        };
        if let Some(pipeline) = &self.reflections {
            // It reads no earlier pass, so any other texture does as its input.
            let resources = shading_resources(&lit, &targets.reflections);
            dispatch(Pass::Reflections, pipeline, [reflection_pixels; 2], &resources);
        }
        let lit_pixels = [if is_checkered { 2 } else { 1 }, 1];
        dispatch(Pass::Lighting, &self.lighting, lit_pixels, &shading_resources(&targets.reflections, &lit));
        if let (Some(taa), Some(histories)) = (&self.taa, targets.history_pair()) {
            let [history, next_history] = histories.map(|history| history.create_view(&Default::default()));
            let resources = [
                uniforms.as_entire_binding(),
                TextureView(&targets.ground_depth),
                TextureView(&targets.water_depth),
                TextureView(&lit),
                TextureView(&history),
                Sampler(&layouts.linear_sampler),
                TextureView(&next_history),
            ];
            dispatch(Pass::Taa, if inputs.has_history { &taa.reprojecting } else { &taa.still }, [1; 2], &resources);
        }
    }
}

fn shading_layout(device: &wgpu::Device, output_format: wgpu::TextureFormat) -> wgpu::BindGroupLayout {
    let slots = (
        slot::uniform_buffer_sized(false, None),
        slot::texture_depth_2d(),
        slot::texture_depth_2d(),
        slot::texture_2d(TextureSampleType::Uint),
        slot::texture_storage_2d(output_format, wgpu::StorageTextureAccess::WriteOnly),
        slot::texture_2d_array(TextureSampleType::Depth),
        slot::sampler(SamplerBindingType::Comparison),
        slot::storage_buffer_read_only_sized(false, None),
        slot::texture_2d(TextureSampleType::Float { filterable: false }),
        slot::storage_buffer_read_only_sized(false, None),
        slot::texture_3d(TextureSampleType::Float { filterable: true }),
        slot::sampler(SamplerBindingType::Filtering),
    );
    create_layout(device, &BindGroupLayoutEntries::sequential(ShaderStages::COMPUTE, slots))
}

fn taa_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let slots = (
        slot::uniform_buffer_sized(false, None),
        slot::texture_depth_2d(),
        slot::texture_depth_2d(),
        slot::texture_2d(TextureSampleType::Float { filterable: true }),
        slot::texture_2d(TextureSampleType::Float { filterable: true }),
        slot::sampler(SamplerBindingType::Filtering),
        slot::texture_storage_2d(PICTURE_FORMAT, wgpu::StorageTextureAccess::WriteOnly),
    );
    create_layout(device, &BindGroupLayoutEntries::sequential(ShaderStages::COMPUTE, slots))
}
