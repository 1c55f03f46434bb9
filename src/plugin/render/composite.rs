//! Composites a terrain's picture into a camera's colour and depth targets, with a full-screen triangle.

use bevy::render::render_resource::binding_types as slot;
use bevy::render::render_resource::{BindGroupLayoutEntries, ShaderStages, TextureSampleType};
use bevy::render::view::{ExtractedView, ViewDepthTexture, ViewTarget};
use foldhash::HashMap;
use wgpu::BindingResource::TextureView;

use super::deferred::bindings::{create_bind_group, create_buffer, create_layout, create_pipeline_layout, depth_state};
use super::deferred::shaders::{self, Variant};
use super::deferred::{NEAR_PLANE_BLOCKS, Picture};
use crate::plugin::TerrainViewer;

/// The camera that a picture goes to.
pub struct Destination<'a> {
    pub view: &'a ExtractedView,
    pub target: &'a ViewTarget,
    pub depth: &'a ViewDepthTexture,
    /// The size of a block in Bevy's world.
    pub units_per_block: f32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PipelineKey {
    colour_format: wgpu::TextureFormat,
    /// `None` if depth is neither tested nor written.
    depth_format: Option<wgpu::TextureFormat>,
    msaa_samples: u32,
    has_sky: bool,
}

pub struct Compositor {
    device: wgpu::Device,
    layout: wgpu::BindGroupLayout,
    pipelines: HashMap<PipelineKey, wgpu::RenderPipeline>,
}

impl Compositor {
    pub fn new(device: &wgpu::Device) -> Self {
        let slots = (
            slot::uniform_buffer_sized(false, None),
            slot::texture_depth_2d(),
            slot::texture_depth_2d(),
            slot::texture_2d(TextureSampleType::Float { filterable: false }),
            slot::uniform_buffer_sized(false, None),
        );
        let layout = create_layout(device, &BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, slots));
        Self { device: device.clone(), layout, pipelines: HashMap::default() }
    }

    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        picture: &Picture,
        settings: &TerrainViewer,
        to: &Destination,
    ) {
        let key = PipelineKey {
            colour_format: to.target.main_texture_format(),
            depth_format: settings.shares_depth.then(|| to.depth.texture.format()),
            msaa_samples: to.depth.texture.sample_count(),
            has_sky: settings.draws_sky,
        };
        let pipeline = self.pipelines.entry(key).or_insert_with(|| create_pipeline(&self.device, &self.layout, key));

        // Both depths are linear in the inverse of the distance ahead, so one is a multiple of the other plus an offset.
        let projection = to.view.clip_from_view;
        let depth_scale = projection.w_axis.z / (NEAR_PLANE_BLOCKS * to.units_per_block);
        let depth_offset = -projection.z_axis.z;
        let depth_mapping = create_buffer(&self.device, &[depth_scale, depth_offset], wgpu::BufferUsages::UNIFORM);
        let linear_colour = picture.colour.create_view(&wgpu::TextureViewDescriptor {
            format: Some(picture.colour.format().add_srgb_suffix()),
            usage: Some(wgpu::TextureUsages::TEXTURE_BINDING),
            ..Default::default()
        });
        let resources = [
            picture.uniforms.as_entire_binding(),
            TextureView(&picture.ground_depth),
            TextureView(&picture.water_depth),
            TextureView(&linear_colour),
            depth_mapping.as_entire_binding(),
        ];

        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("terrain_composite"),
            color_attachments: &[Some(to.target.get_color_attachment())],
            depth_stencil_attachment: settings.shares_depth.then(|| to.depth.get_attachment(wgpu::StoreOp::Store)),
            ..Default::default()
        });
        let [x, y, width, height] = to.view.viewport.as_vec4().to_array();
        pass.set_viewport(x, y, width, height, 0.0, 1.0);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &create_bind_group(&self.device, &self.layout, &resources), &[]);
        pass.draw(0..3, 0..1);
    }
}

fn create_pipeline(device: &wgpu::Device, layout: &wgpu::BindGroupLayout, key: PipelineKey) -> wgpu::RenderPipeline {
    let module = Variant { has_sky: key.has_sky, ..Variant::default() }.compile(device, shaders::COMPOSITE);
    let blend = (!key.has_sky).then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("terrain_composite"),
        layout: Some(&create_pipeline_layout(device, &[Some(layout)])),
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: Some("full_screen_triangle"),
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: Some(if key.depth_format.is_some() { "composite_with_depth" } else { "composite_colour" }),
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState { blend, ..key.colour_format.into() })],
        }),
        primitive: Default::default(),
        // The sky has depth 0, which is what the target is cleared to.
        depth_stencil: key.depth_format.map(|format| depth_state(format, wgpu::CompareFunction::GreaterEqual)),
        multisample: wgpu::MultisampleState { count: key.msaa_samples, ..Default::default() },
        multiview_mask: None,
        cache: None,
    })
}
