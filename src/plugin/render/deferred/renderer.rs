//! The deferred renderer: shadow maps, then a G-buffer pass and a lighting pass for each TAA sample.

use foldhash::HashMap;
use glam::{DVec3, IVec3};

use super::bindings::{Layouts, create_buffer};
use super::draw_list::DrawList;
use super::pipelines::{Pipelines, ShadingInputs};
use super::scene::{Environment, Scene, WaterSource};
use super::shaders::Variant;
use super::shadows::ShadowMaps;
use super::taa;
use super::targets::{TargetFormat, Targets};
use super::tile_buffers::TileBuffers;
use super::uniforms::{Frame, palette_colours};
use crate::lod::{CullingDetail, CullingResult, VisibleTile};
use crate::mesh::Face;

/// A finished picture, and what is needed to work out its depth.
#[derive(Clone)]
pub struct Picture {
    /// 8-bit sRGB. Without a sky, it has premultiplied alpha.
    pub colour: wgpu::Texture,
    pub ground_depth: wgpu::TextureView,
    pub water_depth: wgpu::TextureView,
    /// The [`Frame`] of its last sample.
    pub uniforms: wgpu::Buffer,
}

/// What the renderer keeps from one picture of a view to the next.
#[derive(Default)]
pub struct ViewState {
    targets: Option<Targets>,
    shadows: Option<ShadowMaps>,
    last: Option<(Scene, Picture)>,
    /// TAA samples drawn so far. It picks the next jitter offset, and which history texture is read.
    sample_count: usize,
}

/// What all views share: the pipelines, and the tiles on the device.
pub struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    layouts: Layouts,
    pipelines: HashMap<Variant, Pipelines>,
    tiles: TileBuffers,
}

impl Renderer {
    pub fn new(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let layouts = Layouts::new(&device);
        let tiles = TileBuffers::new(&device);
        Self { device, queue, layouts, tiles, pipelines: HashMap::default() }
    }

    /// Uploads the tiles of `scenes` that are new, and frees all others. Only these scenes can then be drawn.
    pub fn set_tiles<'a>(&mut self, scenes: impl IntoIterator<Item = &'a Scene>) {
        self.tiles.retain_only(&self.device, &self.queue, &self.layouts.tile, scenes);
    }

    /// Records the passes that draw `scene`. If nothing has changed since the view's last picture, that is used again.
    pub fn draw(&mut self, encoder: &mut wgpu::CommandEncoder, view: &mut ViewState, scene: &Scene) -> Picture {
        if let Some((last_scene, picture)) = &view.last
            && last_scene.gives_same_picture(scene)
        {
            return picture.clone();
        }
        let last_camera = view.last.take().and_then(|(last_scene, _)| taa::reprojectable_camera(&last_scene, scene));

        let eye = scene.camera.eye;
        let detail = if self.tiles.is_software { CullingDetail::Fine } else { CullingDetail::Coarse };
        let CullingResult { medium, tiles: visible } = scene.tiles.cull(&scene.camera, detail);
        let (ground, water) = draw_lists(eye, visible);
        let environment = Environment::new(scene, medium, !water.is_empty());

        let device = &self.device;
        let variant = Variant::new(scene, &environment);
        let pipelines = self.pipelines.entry(variant).or_insert_with(|| Pipelines::new(device, &self.layouts, variant));

        let format = TargetFormat::new(scene.camera.perspective.size, variant);
        view.targets.take_if(|targets| targets.format != format);
        let targets = view.targets.get_or_insert_with(|| Targets::new(device, format));

        let shadow_size = ShadowMaps::size_for(scene.settings.quality);
        view.shadows.take_if(|shadows| shadows.size() != shadow_size);
        let shadows = view.shadows.get_or_insert_with(|| ShadowMaps::new(device, shadow_size));
        let mut shadow_passes = shadows.update(&scene.tiles, eye, &environment.daylight, last_camera.is_some());

        let frame = Frame::new(scene, &environment, shadows, last_camera.as_ref());
        let palette = create_buffer(device, &palette_colours(&scene.palette), wgpu::BufferUsages::STORAGE);
        let samples = taa::samples(scene.settings.quality, variant.has_taa, last_camera.is_some(), view.sample_count);
        let mut last_uniforms = None;
        for sample in samples {
            let uniforms = create_buffer(device, &[frame.with_sample(sample)], wgpu::BufferUsages::UNIFORM);
            let frame_bindings = self.layouts.bind_frame(device, &uniforms);
            let prepare = |pipeline, mut pass: wgpu::RenderPass<'static>| {
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, &frame_bindings, &[]);
                pass
            };
            // The shadow maps are drawn once, with the first sample.
            for pass in shadow_passes.drain(..) {
                self.tiles.draw(device, &pass.casters, |is_first| {
                    prepare(&pipelines.shadow, shadows.begin_pass(encoder, &pass, is_first))
                });
            }
            self.tiles.draw(device, &ground, |is_first| {
                prepare(&pipelines.ground, targets.begin_ground_pass(encoder, is_first))
            });
            if environment.water == WaterSource::DepthBuffer {
                self.tiles.draw(device, &water, |is_first| {
                    prepare(&pipelines.water, targets.begin_water_pass(encoder, is_first))
                });
            }
            let inputs =
                ShadingInputs { layouts: &self.layouts, uniforms: &uniforms, palette: &palette, targets, shadows };
            pipelines.shade(device, encoder, &inputs, view.sample_count);
            view.sample_count += 1;
            last_uniforms = Some(uniforms);
        }

        let picture = Picture {
            colour: targets.picture.clone(),
            ground_depth: targets.ground_depth.clone(),
            water_depth: targets.water_depth.clone(),
            uniforms: last_uniforms.expect("a picture has at least one sample"),
        };
        view.last = Some((scene.clone(), picture.clone()));
        picture
    }
}

/// The quads of the ground and those of the water, nearest first.
fn draw_lists<'a>(eye: DVec3, visible: Vec<VisibleTile<'a>>) -> (DrawList<'a>, DrawList<'a>) {
    let mut ground = DrawList::new(eye, 0);
    let mut water = DrawList::new(eye, 0);
    for VisibleTile { tile, chunks, front_facing } in visible {
        let [low, high] = tile.mesh.bounds();
        let skirt_faces_eye = |side: Face| {
            let normal = IVec3::from(side.normal()).as_dvec3();
            (eye - low).dot(normal).min((eye - high).dot(normal)) > 0.0
        };
        ground.add_ground(tile, |face| front_facing[face as usize], skirt_faces_eye);
        water.add_water(&tile.mesh, chunks);
    }
    (ground, water)
}
