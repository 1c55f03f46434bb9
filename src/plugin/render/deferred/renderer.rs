//! The deferred renderer: shadow maps, then a G-buffer pass and the shading passes for each TAA sample.

use foldhash::HashMap;
use glam::{DVec3, IVec3};

use super::bindings::{Layouts, create_buffer};
use super::draw_list::{DrawCounts, DrawList};
use super::light_volume::LightVolume;
use super::materials::Materials;
use super::multi_draw::MultiDraw;
use super::pipelines::{Pipelines, ShadingInputs};
use super::plants;
use super::scene::{Environment, Phase, Scene, WaterSource};
use super::shaders::Variant;
use super::shadows::ShadowMaps;
use super::taa::{self, TaaSample};
use super::targets::{TargetFormat, Targets};
use super::tile_arena::TileArena;
use super::uniforms::Frame;
use crate::lod::{CameraView, CullingDetail, CullingResult, VisibleTile};
use crate::mesh::{Face, chunks_along};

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

/// The steps of drawing, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    Shadows,
    Geometry,
    Reflections,
    Lighting,
    Taa,
}

/// Follows the recording of a picture, to measure it.
pub trait Profiler {
    /// The commands of `pass` have just been recorded.
    fn end_pass(&mut self, encoder: &mut wgpu::CommandEncoder, pass: Pass, counts: DrawCounts);
}

impl Profiler for () {
    fn end_pass(&mut self, _: &mut wgpu::CommandEncoder, _: Pass, _: DrawCounts) {}
}

/// What the renderer keeps from one picture of a view to the next.
#[derive(Default)]
pub struct ViewState {
    targets: Option<Targets>,
    shadows: Option<ShadowMaps>,
    materials: Option<Materials>,
    light_volume: Option<LightVolume>,
    last: Option<(Scene, Picture)>,
    /// How many of the last scene's samples at rest have been drawn.
    samples_at_rest: usize,
    /// TAA samples drawn so far. It picks the next jitter offset.
    sample_count: usize,
}

/// What all views share: the pipelines, and the tiles on the device.
pub struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    is_software: bool,
    layouts: Layouts,
    pipelines: HashMap<Variant, Pipelines>,
    arena: TileArena,
    multi_draw: MultiDraw,
}

impl Renderer {
    /// What it uses if the device has it.
    #[cfg(feature = "app")]
    pub const OPTIONAL_FEATURES: wgpu::Features = MultiDraw::FEATURE;

    pub fn new(device: wgpu::Device, queue: &wgpu::Queue) -> Self {
        let is_software = device.adapter_info().device_type == wgpu::DeviceType::Cpu;
        let layouts = Layouts::new(&device);
        let arena = TileArena::new(&device, queue, &layouts.page);
        let multi_draw = MultiDraw::new(&device, is_software);
        Self { device, queue: queue.clone(), is_software, layouts, arena, multi_draw, pipelines: HashMap::default() }
    }

    /// Uploads the tiles of `scenes` that are new, and frees all others. Only these scenes can then be drawn.
    pub fn set_tiles<'a>(&mut self, scenes: impl IntoIterator<Item = &'a Scene>) {
        self.arena.retain_only(scenes);
    }

    /// Records the passes that draw `scene`. A scene at rest gets only the samples that the view's last picture lacks.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        view: &mut ViewState,
        scene: &Scene,
        profiler: &mut impl Profiler,
    ) -> Picture {
        let last = view.last.take();
        let is_unchanged = last.as_ref().is_some_and(|(last_scene, _)| last_scene.gives_same_picture(scene));
        let samples_done = if is_unchanged { view.samples_at_rest } else { 0 };
        let mut last_camera = None;
        let mut samples = TaaSample::at_rest(scene);
        match scene.phase {
            Phase::Changing => {
                last_camera = last.as_ref().and_then(|(last_scene, _)| taa::reprojectable_camera(last_scene, scene));
                samples = vec![TaaSample::changing(scene, last_camera.is_some(), view.sample_count)];
                view.samples_at_rest = 0;
            }
            Phase::Resting { samples: wanted } => {
                // With no picture to keep on show meanwhile, it needs them all now.
                samples.truncate(if is_unchanged { wanted.max(samples_done) } else { usize::MAX });
                view.samples_at_rest = samples.len();
                samples.drain(..samples_done);
            }
        }
        let picture = match last {
            Some((_, picture)) if samples.is_empty() => picture,
            _ => self.draw_samples(encoder, view, scene, &samples, last_camera, profiler),
        };
        view.last = Some((scene.clone(), picture.clone()));
        picture
    }

    /// `last_camera` is that of the TAA history, if the samples are to be blended with it.
    fn draw_samples(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        view: &mut ViewState,
        scene: &Scene,
        samples: &[TaaSample],
        last_camera: Option<CameraView>,
        profiler: &mut impl Profiler,
    ) -> Picture {
        let Self { device, layouts, arena, multi_draw, .. } = self;
        let detail = if self.is_software { CullingDetail::Fine } else { CullingDetail::Coarse };
        let CullingResult { medium, tiles: visible } = scene.tiles.cull(&scene.camera, detail);
        let tufts = plants::tufts(scene, &visible);
        let (ground, water) = draw_lists(arena, scene.camera.eye, visible);
        let environment = Environment::new(scene, medium, !water.is_empty());

        let variant = Variant::new(scene);
        let pipelines = self.pipelines.entry(variant).or_insert_with(|| Pipelines::new(device, layouts, variant));

        let format = TargetFormat::new(scene.camera.perspective.size, variant);
        view.targets.take_if(|targets| targets.format != format);
        let targets = view.targets.get_or_insert_with(|| Targets::new(device, format));

        let shadow_size = ShadowMaps::size_for(scene.settings.quality);
        view.shadows.take_if(|shadows| shadows.size() != shadow_size);
        let shadows = view.shadows.get_or_insert_with(|| ShadowMaps::new(device, shadow_size));
        let mut shadow_passes = shadows.update(arena, scene, &environment.daylight);

        view.materials.take_if(|materials| materials.palette != scene.palette);
        let materials = view.materials.get_or_insert_with(|| Materials::new(device, &scene.palette));
        let light_volume = view.light_volume.get_or_insert_with(|| LightVolume::new(device));
        light_volume.update(&self.queue, scene, environment.daylight.night > 0.0);
        let tuft_buffer = (!tufts.is_empty()).then(|| create_buffer(device, &tufts, wgpu::BufferUsages::VERTEX));

        let frame = Frame::new(scene, &environment, shadows, light_volume, last_camera.as_ref());
        let mut last_uniforms = None;
        for &sample in samples {
            let uniforms = create_buffer(device, &[frame.with_sample(sample)], wgpu::BufferUsages::UNIFORM);
            let frame_bindings = layouts.bind_frame(device, &uniforms);
            let with_frame = |mut pass: wgpu::RenderPass<'static>| {
                pass.set_bind_group(0, &frame_bindings, &[]);
                pass
            };

            // The shadow maps are drawn once, with the first sample.
            let mut counts = DrawCounts::default();
            for pass in shadow_passes.drain(..) {
                let begin = |is_first| with_frame(shadows.begin_pass(encoder, &pass, is_first));
                counts += multi_draw.record(&pass.casters, arena, &pipelines.shadow, begin);
            }
            profiler.end_pass(encoder, Pass::Shadows, counts);

            let begin = |is_first| with_frame(targets.begin_ground_pass(encoder, is_first));
            let mut counts = multi_draw.record(&ground, arena, &pipelines.ground, begin);
            if let Some(buffer) = &tuft_buffer {
                let mut pass = with_frame(targets.begin_ground_pass(encoder, false));
                pass.set_pipeline(&pipelines.plants);
                pass.set_vertex_buffer(0, buffer.slice(..));
                pass.draw(0..plants::VERTICES, 0..tufts.len() as u32);
            }
            if environment.water == WaterSource::DepthBuffer {
                let begin = |is_first| with_frame(targets.begin_water_pass(encoder, is_first));
                counts += multi_draw.record(&water, arena, &pipelines.water, begin);
            }
            profiler.end_pass(encoder, Pass::Geometry, counts);

            let inputs = ShadingInputs {
                layouts,
                uniforms: &uniforms,
                materials,
                light_volume,
                targets,
                shadows,
                reflection_pixels: scene.reflection_pixels(),
                is_checkered: sample.checkerboard.is_some(),
                has_history: last_camera.is_some(),
            };
            pipelines.shade(device, encoder, &inputs, profiler);
            targets.advance_history(sample.is_shown);
            view.sample_count += 1;
            last_uniforms = Some(uniforms);
        }

        Picture {
            colour: targets.picture().clone(),
            ground_depth: targets.ground_depth.clone(),
            water_depth: targets.water_depth.clone(),
            uniforms: last_uniforms.expect("a picture has at least one sample"),
        }
    }
}

/// The geometry of the ground and that of the water, nearest first.
fn draw_lists<'a>(arena: &'a TileArena, eye: DVec3, visible: Vec<VisibleTile>) -> (DrawList<'a>, DrawList<'a>) {
    let mut ground = DrawList::new(arena, eye, 0);
    let mut water = DrawList::new(arena, eye, 0);
    for VisibleTile { tile, chunks, front_facing } in visible {
        let [low, high] = tile.mesh.bounds();
        let skirts = std::array::from_fn(|index| {
            let side = Face::SIDES[index];
            let normal = IVec3::from(side.normal()).as_dvec3();
            let faces_eye = (eye - low).dot(normal).min((eye - high).dot(normal)) > 0.0;
            // Height fields are simplified one by one, which leaves thin cracks between any two.
            let shows_crack = tile.mesh.sheet.is_some() && chunks & chunks_along(side) != 0;
            faces_eye && (tile.skirts[index] || shows_crack)
        });
        ground.add_ground(tile, |face| front_facing[face as usize], skirts);
        water.add_water(tile, chunks);
    }
    (ground, water)
}
