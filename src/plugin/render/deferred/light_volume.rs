//! The light that glowing blocks cast, in a coarse grid around the camera. Nothing stops it: it only fades with distance.

use std::sync::Arc;

use foldhash::HashMap;
use glam::{DVec3, I64Vec3, IVec3, UVec3, Vec3};

use super::scene::Scene;
use super::targets::describe_texture;
use crate::address::ByAddress;
use crate::mesh::TileMesh;
use crate::recipe::{Palette, Pattern, linear_colour};

/// `LIGHT_VOLUME_BLOCKS` in `shaders/light.wgsl` is the product of these two.
const CELLS: UVec3 = UVec3::new(48, 32, 48);
const CELL_BLOCKS: i64 = 4;
/// The grid follows the camera in steps of this many cells.
const STEP_CELLS: i64 = 4;
/// What is left of the square of the light after one cell.
const FALLOFF: f32 = 0.3;
/// The brightness next to one face whose glow is 1. Several faces add up as a root of squares.
const FACE_LIGHT: f32 = 0.075;
/// Light that is fainter than this is dropped, or deep lava would show on the ground above it.
const FAINTEST: f32 = 0.025;
/// The light of a window at night.
const WINDOW_LIGHT: Vec3 = Vec3::new(3.4, 2.1, 0.9);

/// The glowing faces of a tile that lie in one cell.
struct Emitter {
    cell: I64Vec3,
    /// The sums of the squares of their light: at any hour, and besides that at night.
    squares: [Vec3; 2],
}

pub struct LightVolume {
    pub texture: wgpu::Texture,
    /// The lowest cell.
    first: I64Vec3,
    is_night: bool,
    palette: Arc<Palette>,
    /// For each tile at full detail that it reaches.
    emitters: HashMap<ByAddress<TileMesh>, Vec<Emitter>>,
    is_dark: bool,
}

impl LightVolume {
    pub fn new(device: &wgpu::Device) -> Self {
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            size: wgpu::Extent3d { width: CELLS.x, height: CELLS.y, depth_or_array_layers: CELLS.z },
            dimension: wgpu::TextureDimension::D3,
            ..describe_texture([1; 2], wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureUsages::COPY_DST)
        });
        let (palette, emitters) = Default::default();
        Self { texture, first: I64Vec3::ZERO, is_night: false, palette, emitters, is_dark: true }
    }

    /// The middle of the grid, in blocks.
    pub fn centre(&self) -> DVec3 {
        ((self.first + CELLS.as_i64vec3() / 2) * CELL_BLOCKS).as_dvec3()
    }

    /// Works the light out again, if the grid has to move or what glows in it has changed.
    pub fn update(&mut self, queue: &wgpu::Queue, scene: &Scene, is_night: bool) {
        let steps = (scene.camera.eye / (CELL_BLOCKS * STEP_CELLS) as f64).round().as_i64vec3();
        let first = steps * STEP_CELLS - CELLS.as_i64vec3() / 2;
        let mut has_changed = (first, is_night) != (self.first, self.is_night);
        (self.first, self.is_night) = (first, is_night);
        if self.palette != scene.palette {
            self.palette = Arc::clone(&scene.palette);
            self.emitters.clear();
            has_changed = true;
        }
        let [low, high] = [first, first + CELLS.as_i64vec3()].map(|cell| (cell * CELL_BLOCKS).as_dvec3());
        let mut stale = std::mem::take(&mut self.emitters);
        for mesh in scene.tiles.tiles.iter().map(|tile| &tile.mesh).filter(|mesh| mesh.key.level == 0) {
            let [mesh_low, mesh_high] = mesh.bounds();
            if mesh_low.cmplt(high).all() && mesh_high.cmpgt(low).all() {
                let key = ByAddress(Arc::clone(mesh));
                let known = stale.remove(&key);
                let is_new = known.is_none();
                let emitters = known.unwrap_or_else(|| emitters_of(mesh, &scene.palette));
                has_changed |= is_new && !emitters.is_empty();
                self.emitters.insert(key, emitters);
            }
        }
        if has_changed || stale.values().any(|emitters| !emitters.is_empty()) {
            self.upload(queue);
        }
    }

    fn upload(&mut self, queue: &wgpu::Queue) {
        let in_grid = |emitter: &Emitter| {
            let cell = UVec3::try_from(emitter.cell - self.first).ok().filter(|cell| cell.cmplt(CELLS).all())?;
            let square = emitter.squares[0] + emitter.squares[1] * f32::from(self.is_night);
            (square != Vec3::ZERO).then_some((((cell.z * CELLS.y + cell.y) * CELLS.x + cell.x) as usize, square))
        };
        let mut sources = Vec::from_iter(self.emitters.values().flatten().filter_map(in_grid));
        if std::mem::replace(&mut self.is_dark, sources.is_empty()) && self.is_dark {
            return;
        }
        // No two tiles share a cell but on their borders, so this makes the sums the same in any order of tiles.
        sources.sort_by_key(|&(index, square)| (index, square.x.to_bits()));
        let mut squares = vec![[0.0; 4]; CELLS.element_product() as usize];
        for (index, square) in sources {
            squares[index] = (Vec3::from_slice(&squares[index]) + square).extend(0.0).into();
        }
        let squares = squares.as_flattened_mut();
        let mut stride = 4;
        for cells in CELLS.to_array().map(|cells| cells as usize) {
            squares.chunks_mut(stride * cells).for_each(|line| spread(line, stride));
            stride *= cells;
        }
        let texels = Vec::from_iter(squares.iter().map(|square| ((square.sqrt() - FAINTEST) * 255.0) as u8));
        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * CELLS.x), rows_per_image: Some(CELLS.y) };
        queue.write_texture(self.texture.as_image_copy(), &texels, layout, self.texture.size());
    }
}

/// An exponential blur of `values`, in which neighbours are `stride` apart: a recursive filter, run each way.
fn spread(values: &mut [f32], stride: usize) {
    for index in stride..values.len() {
        values[index] += FALLOFF * values[index - stride];
    }
    for index in (stride..values.len()).rev() {
        values[index - stride] += FALLOFF * values[index];
    }
}

fn emitters_of(mesh: &TileMesh, palette: &Palette) -> Vec<Emitter> {
    let squares = Vec::from_iter(mesh.palette().iter().map(|&id| {
        let block = &palette[id];
        let at_night = if block.pattern() == Pattern::Window { WINDOW_LIGHT } else { Vec3::ZERO };
        let squares = [Vec3::from(linear_colour(block.colour)) * block.glow, at_night];
        (squares != [Vec3::ZERO; 2]).then(|| squares.map(|light| light * light * FACE_LIGHT.powi(2)))
    }));
    let [x, z] = mesh.key.origin();
    let origin = I64Vec3::new(x, mesh.min_y.into(), z);
    let mut cells = HashMap::<I64Vec3, [Vec3; 2]>::default();
    for quad in mesh.visible() {
        let Some(squares) = squares[usize::from(quad.palette_index())] else { continue };
        let [u, v] = quad.face().tangents().map(IVec3::from);
        let [along_u, along_v] = quad.size().map(u32::cast_signed);
        let first = UVec3::from(quad.position()).as_ivec3() + IVec3::from(quad.face().normal());
        for offset in (0..along_u).flat_map(|steps| (0..along_v).map(move |others| first + u * steps + v * others)) {
            let cell = (origin + offset.as_i64vec3()).div_euclid(I64Vec3::splat(CELL_BLOCKS));
            let sums = cells.entry(cell).or_default();
            *sums = [sums[0] + squares[0], sums[1] + squares[1]];
        }
    }
    cells.into_iter().map(|(cell, squares)| Emitter { cell, squares }).collect()
}
