//! The render targets of one view: G-buffer, depth buffers, TAA history and the finished picture.

use super::shaders::Variant;

pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
pub const PICTURE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub const REFLECTIONS_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
/// `pack_surface` in `shaders/frame.wgsl` has the layout.
pub const G_BUFFER_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rg32Uint;

/// What decides the sizes and formats of the targets.
#[derive(Clone, Copy, PartialEq)]
pub struct TargetFormat {
    pub size: [u32; 2],
    has_effects: bool,
    has_taa: bool,
}

impl TargetFormat {
    pub fn new(size: [u32; 2], variant: Variant) -> Self {
        Self { size, has_effects: variant.has_effects, has_taa: variant.has_taa }
    }
}

pub struct Targets {
    pub format: TargetFormat,
    pub g_buffer: wgpu::TextureView,
    pub ground_depth: wgpu::TextureView,
    pub water_depth: wgpu::TextureView,
    /// What the water mirrors, and the sun on it. It has a single texel if there are no effects.
    pub reflections: wgpu::TextureView,
    /// The newest sample, lit. Without TAA it is the picture.
    pub lit: wgpu::Texture,
    /// With TAA there are three: the picture on show, and two that take turns while a mean is built up.
    histories: Vec<wgpu::Texture>,
    newest: usize,
    shown: usize,
}

/// A plain 2D texture with one level.
pub fn describe_texture(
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

/// A pass that clears `depth` to `farthest`, if that is given. `colour` is never cleared, since it is read only where
/// depth has been written.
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
    pub fn new(device: &wgpu::Device, format: TargetFormat) -> Self {
        let create = |size, texture_format, usage| {
            device.create_texture(&describe_texture(size, texture_format, usage)).create_view(&Default::default())
        };
        let attachment = |texture_format| create(format.size, texture_format, wgpu::TextureUsages::RENDER_ATTACHMENT);
        let picture = || {
            let usage = wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::COPY_SRC;
            device.create_texture(&wgpu::TextureDescriptor {
                view_formats: &[PICTURE_FORMAT.add_srgb_suffix()],
                ..describe_texture(format.size, PICTURE_FORMAT, usage)
            })
        };
        let reflections_size = if format.has_effects { format.size } else { [1; 2] };
        Self {
            format,
            g_buffer: attachment(G_BUFFER_FORMAT),
            ground_depth: attachment(DEPTH_FORMAT),
            water_depth: attachment(DEPTH_FORMAT),
            reflections: create(reflections_size, REFLECTIONS_FORMAT, wgpu::TextureUsages::STORAGE_BINDING),
            lit: picture(),
            histories: std::iter::repeat_with(picture).take(if format.has_taa { 3 } else { 0 }).collect(),
            newest: 0,
            shown: 0,
        }
    }

    /// Makes the history that was just written the one to read next. If it `is_shown`, it also becomes the picture.
    pub fn advance_history(&mut self, is_shown: bool) {
        self.newest = self.next_history();
        if is_shown {
            self.shown = self.newest;
        }
    }

    /// The history to read, and the one to write. `None` without TAA.
    pub fn history_pair(&self) -> Option<[&wgpu::Texture; 2]> {
        Some([self.histories.get(self.newest)?, self.histories.get(self.next_history())?])
    }

    fn next_history(&self) -> usize {
        (0..3).find(|&index| index != self.newest && index != self.shown).expect("at most two are in use")
    }

    pub fn picture(&self) -> &wgpu::Texture {
        self.histories.get(self.shown).unwrap_or(&self.lit)
    }

    pub fn begin_ground_pass(&self, encoder: &mut wgpu::CommandEncoder, clears: bool) -> wgpu::RenderPass<'static> {
        begin_pass(encoder, Some(&self.g_buffer), &self.ground_depth, clears.then_some(0.0))
    }

    pub fn begin_water_pass(&self, encoder: &mut wgpu::CommandEncoder, clears: bool) -> wgpu::RenderPass<'static> {
        begin_pass(encoder, None, &self.water_depth, clears.then_some(0.0))
    }
}
