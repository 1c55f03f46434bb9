//! The textures that a frame is drawn into.

use super::Pane;

pub const SURFACE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Uint;
pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
pub const PICTURE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub const BLEND_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

pub struct Targets {
    pub surfaces: wgpu::TextureView,
    pub ground_depth: wgpu::TextureView,
    pub water_depth: wgpu::TextureView,
    /// Only with anti-aliasing: one exposure, then two blends of exposures, which take turns.
    pub blends: Option<[wgpu::TextureView; 3]>,
    pub picture: wgpu::Texture,
}

/// A plain 2D texture with one level.
pub fn describe(
    size: [u32; 2],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    }
}

/// A pass that clears `depth` to `farthest`, if given. `colour` is never cleared: depth tells where it is stale.
pub fn begin_pass(
    encoder: &mut wgpu::CommandEncoder,
    colour: Option<&wgpu::TextureView>,
    depth: &wgpu::TextureView,
    farthest: Option<f32>,
) -> wgpu::RenderPass<'static> {
    let colour = colour.map(|view| {
        Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
        })
    });
    encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: colour.as_slice(),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: depth,
                depth_ops: Some(wgpu::Operations {
                    load: farthest.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear),
                    store: wgpu::StoreOp::Store,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
        .forget_lifetime()
}

impl Targets {
    pub fn new(device: &wgpu::Device, size: [u32; 2], is_antialiased: bool) -> Self {
        let create =
            |format, usage| device.create_texture(&describe(size, format, usage)).create_view(&Default::default());
        let (attachment, storage) = (wgpu::TextureUsages::RENDER_ATTACHMENT, wgpu::TextureUsages::STORAGE_BINDING);
        let picture = describe(size, PICTURE_FORMAT, storage | wgpu::TextureUsages::COPY_SRC);
        Self {
            surfaces: create(SURFACE_FORMAT, attachment),
            ground_depth: create(DEPTH_FORMAT, attachment),
            water_depth: create(DEPTH_FORMAT, attachment),
            blends: is_antialiased.then(|| [(); 3].map(|()| create(BLEND_FORMAT, storage))),
            picture: device.create_texture(&wgpu::TextureDescriptor {
                view_formats: &[PICTURE_FORMAT.add_srgb_suffix()],
                ..picture
            }),
        }
    }

    pub fn fits(&self, size: [u32; 2], is_antialiased: bool) -> bool {
        ([self.picture.width(), self.picture.height()], self.blends.is_some()) == (size, is_antialiased)
    }

    pub fn begin_ground_pass(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        pane: &Pane,
        clears: bool,
    ) -> wgpu::RenderPass<'static> {
        confine(begin_pass(encoder, Some(&self.surfaces), &self.ground_depth, clears.then_some(0.0)), pane)
    }

    pub fn begin_water_pass(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        pane: &Pane,
        clears: bool,
    ) -> wgpu::RenderPass<'static> {
        confine(begin_pass(encoder, None, &self.water_depth, clears.then_some(0.0)), pane)
    }
}

fn confine(mut pass: wgpu::RenderPass<'static>, pane: &Pane) -> wgpu::RenderPass<'static> {
    let ([x, y, width, height], scissor) = (pane.viewport.map(|pixels| pixels as f32), pane.scissor);
    pass.set_viewport(x, y, width, height, 0.0, 1.0);
    pass.set_scissor_rect(scissor[0], scissor[1], scissor[2], scissor[3]);
    pass
}
