//! The terrain renderer. Start at [`Renderer`].
//!
//! It needs only a device, so the window and the off-screen studio share it. For each pane it
//! redraws the shadow maps that are out of date, records ground and water depth, and lights the
//! result in a compute pass.

mod daylight;
mod pipelines;
mod plugin;
mod shadows;
mod targets;
mod tiles;
mod uniforms;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use wgpu::util::DeviceExt;

use self::daylight::Daylight;
use self::pipelines::{Layouts, Pipelines, Variant};
pub(super) use self::plugin::{WindowScene, plugin};
use self::shadows::ShadowMaps;
use self::targets::Targets;
use self::tiles::{DrawList, TileStore};
use self::uniforms::Water;
use crate::horizon::{Frustum, Landscape, Lens, Stream};
use crate::mesh::{Face, Group};
use crate::picture::View;
use crate::recipe::{Palette, Recipe};

/// x, y, width and height, in pixels.
pub type Rectangle = [u32; 4];

/// One world, in one part of the picture.
#[derive(Clone)]
pub struct Pane {
    pub landscape: Arc<Landscape>,
    pub palette: Palette,
    /// What the camera's view fills.
    pub viewport: Rectangle,
    /// The part of that which is drawn.
    pub scissor: Rectangle,
}

impl Pane {
    /// What `stream` has to show, if anything. If that is `recipe`'s terrain it takes `recipe`'s
    /// colours, so that changing one regenerates nothing.
    pub fn new(stream: &Stream, recipe: &Recipe, viewport: Rectangle, scissor: Rectangle) -> Option<Self> {
        let landscape = Arc::clone(stream.landscape()?);
        let own = landscape.world.recipe();
        let palette =
            if own.terrain_digest() == recipe.terrain_digest() { &recipe.palette } else { &own.palette }.clone();
        Some(Self { landscape, palette, viewport, scissor })
    }

    fn lens(&self) -> Lens {
        Lens { size: [self.viewport[2], self.viewport[3]] }
    }
}

impl PartialEq for Pane {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.landscape, &other.landscape)
            && (&self.palette, self.viewport, self.scissor) == (&other.palette, other.viewport, other.scissor)
    }
}

/// Everything that is in a frame.
#[derive(Clone, PartialEq)]
pub struct Scene {
    pub size: [u32; 2],
    pub view: View,
    pub panes: Vec<Pane>,
}

pub struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    layouts: Layouts,
    pipelines: HashMap<Variant, Pipelines>,
    tiles: TileStore,
    targets: Option<Targets>,
    /// One set for each pane.
    shadows: Vec<ShadowMaps>,
    /// How long the last frame spent sending new tiles to the device.
    pub upload_time: Duration,
}

impl Renderer {
    pub fn new(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let (layouts, tiles) = (Layouts::new(&device), TileStore::new(&device));
        let upload_time = Duration::ZERO;
        Self {
            device,
            queue,
            layouts,
            tiles,
            pipelines: HashMap::new(),
            targets: None,
            shadows: Vec::new(),
            upload_time,
        }
    }

    /// Whether drawing the last scene again would improve it.
    pub fn is_behind(&self) -> bool {
        self.shadows.iter().any(ShadowMaps::is_behind)
    }

    /// Records the work for `scene`, and returns the texture that will hold it: 8-bit sRGB values.
    pub fn draw(&mut self, encoder: &mut wgpu::CommandEncoder, scene: &Scene) -> wgpu::Texture {
        let start = Instant::now();
        let meshes = scene.panes.iter().flat_map(|pane| &pane.landscape.tiles).map(|tile| &tile.mesh);
        self.tiles.retain_only(&self.device, &self.queue, &self.layouts.tile, meshes);
        self.upload_time = start.elapsed();

        let variant = Variant::new(&scene.view, false);
        let targets = self.targets.take().filter(|targets| targets.fits(scene.size, variant.samples()));
        let targets = targets.unwrap_or_else(|| Targets::new(&self.device, scene.size, variant.samples()));
        self.shadows.retain(|maps| maps.size() == variant.shadow_size());
        self.shadows.resize_with(scene.panes.len(), || ShadowMaps::new(&self.device, variant.shadow_size()));

        for (index, pane) in scene.panes.iter().enumerate().filter(|(_, pane)| !pane.scissor[2..].contains(&0)) {
            self.draw_pane(encoder, &targets, &scene.view, pane, index);
        }
        self.targets.insert(targets).picture.clone()
    }

    fn draw_pane(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        targets: &Targets,
        view: &View,
        pane: &Pane,
        index: usize,
    ) {
        let is_under_water = pane.landscape.is_under_water(view.pose.eye());
        let variant = Variant::new(view, is_under_water);
        let pipelines =
            &*self.pipelines.entry(variant).or_insert_with(|| Pipelines::new(&self.device, &self.layouts, variant));
        let shadows = &mut self.shadows[index];
        let daylight =
            if pane.landscape.is_indoors(view.pose.eye()) { Daylight::INDOORS } else { Daylight::at(view.time) };
        let shadow_passes = shadows.update(&pane.landscape, view.pose.eye(), &daylight);
        let (ground, water) = visible_quads(view, pane);
        let water_source = match pane.landscape.has_level_sea() {
            _ if water.is_empty() => Water::None,
            true => Water::Plane,
            false => Water::Drawn,
        };
        let uniforms = self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("frame"),
            contents: bytemuck::bytes_of(&uniforms::Frame::new(
                view,
                pane,
                &daylight,
                shadows,
                water_source,
                is_under_water,
            )),
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let shared = self.layouts.bind_geometry(&self.device, &uniforms);
        let draw = |mut pass: wgpu::RenderPass, pipeline, list: &DrawList| {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &shared, &[]);
            self.tiles.draw(&self.device, &mut pass, list);
        };

        for pass in &shadow_passes {
            draw(shadows.begin_pass(encoder, pass), &pipelines.shadow, &pass.casters);
        }
        draw(targets.begin_ground_pass(encoder, pane), &pipelines.ground, &ground);
        if water_source == Water::Drawn {
            draw(targets.begin_water_pass(encoder, pane), &pipelines.water, &water);
        }

        let inputs = pipelines.bind_lighting(&self.device, &self.layouts, &uniforms, targets, shadows);
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        pass.set_pipeline(&pipelines.lighting);
        pass.set_bind_group(0, &inputs, &[]);
        pass.dispatch_workgroups(pane.scissor[2].div_ceil(8), pane.scissor[3].div_ceil(8), 1);
    }
}

/// The ground and the water that may be in sight, nearest first.
fn visible_quads<'a>(view: &View, pane: &'a Pane) -> (DrawList<'a>, DrawList<'a>) {
    let (eye, frustum) = (view.pose.eye(), Frustum::new(&view.pose, pane.lens()));
    let mut tiles: Vec<_> = pane.landscape.tiles.iter().map(|tile| (tile, tiles::bounds(&tile.mesh))).collect();
    // Skirts go down to the floor.
    tiles.retain(|(tile, [low, high])| {
        frustum.sees([low.with_y(tile.mesh.min_y.into()), *high]) || tile.mesh.layers.is_empty()
    });
    tiles.sort_by_cached_key(|(_, [low, high])| eye.clamp(*low, *high).distance_squared(eye).to_bits());

    let (mut ground, mut water) = (DrawList::new(eye, 0), DrawList::new(eye, 0));
    for (tile, [low, high]) in tiles {
        let may_face_eye = |face: &Face| {
            let normal = glam::IVec3::from(face.normal()).as_dvec3();
            (eye - low).dot(normal).max((eye - high).dot(normal)) > 0.0
        };
        let faces = Face::ALL.into_iter().filter(may_face_eye).map(Group::Solid);
        let skirts = tiles::skirts(tile).filter(may_face_eye).map(Group::Skirt);
        ground.add(&tile.mesh, faces.chain(skirts));
        water.add(&tile.mesh, [Group::Water]);
    }
    (ground, water)
}
