//! Bind group layouts, and short forms of `wgpu`'s descriptors.

use bevy::render::render_resource::binding_types as slot;
use bevy::render::render_resource::{BindGroupLayoutEntries, SamplerBindingType, ShaderStages, TextureSampleType};
use wgpu::util::{BufferInitDescriptor, DeviceExt};

/// What all shader variants share.
pub struct Layouts {
    /// Group 0 of the geometry passes.
    pub frame: wgpu::BindGroupLayout,
    /// Group 1 of the geometry passes.
    pub page: wgpu::BindGroupLayout,
    pub linear_sampler: wgpu::Sampler,
    pub shadow_sampler: wgpu::Sampler,
}

impl Layouts {
    pub fn new(device: &wgpu::Device) -> Self {
        let frame = (slot::uniform_buffer_sized(false, None), slot::sampler(SamplerBindingType::Filtering));
        let page = (
            slot::storage_buffer_read_only_sized(false, None),
            slot::texture_2d(TextureSampleType::Float { filterable: true }),
        );
        let sampler = |compare| {
            device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                compare,
                ..Default::default()
            })
        };
        Self {
            frame: create_layout(device, &BindGroupLayoutEntries::sequential(ShaderStages::VERTEX_FRAGMENT, frame)),
            page: create_layout(device, &BindGroupLayoutEntries::sequential(ShaderStages::VERTEX_FRAGMENT, page)),
            linear_sampler: sampler(None),
            shadow_sampler: sampler(Some(wgpu::CompareFunction::LessEqual)),
        }
    }

    pub fn bind_frame(&self, device: &wgpu::Device, uniforms: &wgpu::Buffer) -> wgpu::BindGroup {
        let resources = [uniforms.as_entire_binding(), wgpu::BindingResource::Sampler(&self.linear_sampler)];
        create_bind_group(device, &self.frame, &resources)
    }
}

/// Binds `resources` to the slots 0, 1, 2 and so on.
pub fn create_bind_group(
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

pub fn create_layout(device: &wgpu::Device, entries: &[wgpu::BindGroupLayoutEntry]) -> wgpu::BindGroupLayout {
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
}

pub fn create_pipeline_layout(
    device: &wgpu::Device,
    bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
) -> wgpu::PipelineLayout {
    device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() })
}

pub fn create_buffer<T: bytemuck::Pod>(
    device: &wgpu::Device,
    contents: &[T],
    usage: wgpu::BufferUsages,
) -> wgpu::Buffer {
    device.create_buffer_init(&BufferInitDescriptor { label: None, contents: bytemuck::cast_slice(contents), usage })
}

/// Writes depth where `compare` passes.
pub fn depth_state(format: wgpu::TextureFormat, compare: wgpu::CompareFunction) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format,
        depth_write_enabled: Some(true),
        depth_compare: Some(compare),
        stencil: Default::default(),
        bias: Default::default(),
    }
}
