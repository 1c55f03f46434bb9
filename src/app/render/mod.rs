//! The terrain renderer. Start at [`Renderer`].
//!
//! It needs only a device, so the window and the off-screen studio share it. For each pane it
//! redraws the shadow maps that are out of date, records ground and water depth, and lights the
//! result in a compute pass, once for each of the frame's [`exposures`].

mod daylight;
mod exposures;
mod pipelines;
mod plugin;
mod shadows;
mod targets;
mod tiles;
mod uniforms;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use self::daylight::Daylight;
use self::exposures::Exposure;
use self::pipelines::{Layouts, Pipelines, ShadingInputs, Variant};
pub(super) use self::plugin::{WindowScene, plugin};
use self::shadows::ShadowMaps;
use self::targets::Targets;
use self::tiles::{DrawList, TileStore};
use self::uniforms::{Frame, Setting, Water};
use crate::horizon::{Landscape, Lens, Medium, Pose, Scrutiny, Sight, Sighting, Stream, Style};
use crate::mesh::Face;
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

    /// Whether the two differ at most in their choice of tiles.
    fn shows_same_world(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.landscape.world, &other.landscape.world)
            && self.landscape.style.is_like(&other.landscape.style)
            && (&self.palette, self.viewport, self.scissor) == (&other.palette, other.viewport, other.scissor)
    }

    fn lens(&self) -> Lens {
        Lens { size: [self.viewport[2], self.viewport[3]] }
    }
}

impl PartialEq for Pane {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.landscape, &other.landscape) && self.shows_same_world(other)
    }
}

/// Everything that is in a frame.
#[derive(Clone, PartialEq)]
pub struct Scene {
    pub size: [u32; 2],
    pub view: View,
    pub panes: Vec<Pane>,
    /// Whether more frames follow at once, so that this one may build on the last.
    pub is_in_flight: bool,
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
    last_scene: Option<Scene>,
    /// How many there have been.
    exposures: usize,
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
            last_scene: None,
            exposures: 0,
            upload_time,
        }
    }

    /// Forgets all but its compiled shaders. The next picture is the same as a new renderer's.
    pub fn clear(&mut self) {
        self.tiles.clear();
        (self.targets, self.shadows, self.last_scene, self.exposures) = (None, Vec::new(), None, 0);
    }

    /// Records the work for `scene`, and returns the texture that will hold it: 8-bit sRGB values.
    pub fn draw(&mut self, encoder: &mut wgpu::CommandEncoder, scene: &Scene) -> wgpu::Texture {
        let start = Instant::now();
        let meshes = scene.panes.iter().flat_map(|pane| &pane.landscape.tiles).map(|tile| &tile.mesh);
        self.tiles.retain_only(&self.device, &self.queue, &self.layouts.tile, meshes);
        self.upload_time = start.elapsed();

        let variant = Variant::new(&scene.view, &Style::PLAIN, Water::None, false);
        let targets = self.targets.take().filter(|targets| targets.fits(scene.size, variant.is_antialiased));
        let targets = targets.unwrap_or_else(|| Targets::new(&self.device, scene.size, variant.is_antialiased));
        self.shadows.retain(|maps| maps.size() == variant.shadow_size());
        self.shadows.resize_with(scene.panes.len(), || ShadowMaps::new(&self.device, variant.shadow_size()));

        let flown_from =
            self.last_scene.replace(scene.clone()).and_then(|before| exposures::flown_from(&before, scene));
        let exposures =
            exposures::plan(scene.view.quality, variant.is_antialiased, flown_from.is_some(), self.exposures);
        let take = Take { targets: &targets, view: &scene.view, flown_from, exposures: &exposures };
        for (index, pane) in scene.panes.iter().enumerate().filter(|(_, pane)| !pane.scissor[2..].contains(&0)) {
            self.draw_pane(encoder, &take, pane, index);
        }
        self.exposures += exposures.len();
        self.targets.insert(targets).picture.clone()
    }

    fn draw_pane(&mut self, encoder: &mut wgpu::CommandEncoder, take: &Take, pane: &Pane, index: usize) {
        let (&Take { targets, view, flown_from, exposures }, landscape) = (take, &pane.landscape);
        let (device, layouts, eye) = (&self.device, &self.layouts, view.pose.eye());
        let scrutiny = if self.tiles.is_software { Scrutiny::Posts } else { Scrutiny::Chunks };
        let Sight { medium, sightings } = landscape.sight(&view.pose, pane.lens(), scrutiny);
        let (ground, water) = visible_quads(eye, sightings);
        let setting = Setting {
            daylight: match landscape.style.xray() {
                Some(_) => Daylight::XRAY,
                None if landscape.is_indoors(eye) => Daylight::INDOORS,
                None => Daylight::at(view.time),
            },
            water: match landscape.has_level_sea() {
                _ if water.is_empty() => Water::None,
                true => Water::Plane,
                false => Water::Drawn,
            },
            is_under_water: medium == Medium::Water,
        };
        let variant = Variant::new(view, &landscape.style, setting.water, setting.is_under_water);
        let pipelines = &*self.pipelines.entry(variant).or_insert_with(|| Pipelines::new(device, layouts, variant));
        let mut shadow_passes = self.shadows[index].update(landscape, eye, &setting.daylight, flown_from.is_some());
        let shadows = &self.shadows[index];
        let frame = Frame::new(view, pane, &setting, shadows);
        let frame = flown_from.map_or(frame, |earlier| frame.flown(&earlier, &view.pose, pane.lens()));

        for (turn, &exposure) in (self.exposures..).zip(exposures) {
            let uniforms = &tiles::buffer(device, &[frame.for_exposure(exposure)], wgpu::BufferUsages::UNIFORM);
            let shared = layouts.bind_geometry(device, uniforms);
            let with = |pipeline, mut pass: wgpu::RenderPass<'static>| {
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, &shared, &[]);
                pass
            };
            for pass in shadow_passes.drain(..) {
                self.tiles.draw(device, &pass.casters, |is_first| {
                    with(&pipelines.shadow, shadows.begin_pass(encoder, &pass, is_first))
                });
            }
            self.tiles.draw(device, &ground, |is_first| {
                with(&pipelines.ground, targets.begin_ground_pass(encoder, pane, is_first))
            });
            if setting.water == Water::Drawn {
                self.tiles.draw(device, &water, |is_first| {
                    with(&pipelines.water, targets.begin_water_pass(encoder, pane, is_first))
                });
            }
            pipelines.shade(
                device,
                encoder,
                &ShadingInputs { layouts, uniforms, targets, shadows, scissor: pane.scissor },
                turn,
            );
        }
    }
}

/// What the panes of one frame share.
struct Take<'a> {
    targets: &'a Targets,
    view: &'a View,
    flown_from: Option<Pose>,
    exposures: &'a [Exposure],
}

/// The ground and the water that may be in sight, nearest first.
fn visible_quads<'a>(eye: glam::DVec3, sightings: Vec<Sighting<'a>>) -> (DrawList<'a>, DrawList<'a>) {
    let (mut ground, mut water) = (DrawList::new(eye, 0), DrawList::new(eye, 0));
    for Sighting { tile, chunks, facing } in sightings {
        let [low, high] = tile.mesh.bounds();
        let skirt_faces_eye = |side: Face| {
            let normal = glam::IVec3::from(side.normal()).as_dvec3();
            (eye - low).dot(normal).min((eye - high).dot(normal)) > 0.0
        };
        ground.add_ground(tile, |face| facing[face as usize], skirt_faces_eye);
        water.add_water(&tile.mesh, chunks);
    }
    (ground, water)
}
