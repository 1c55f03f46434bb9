//! Tufts of grass and flowers on the grassy blocks near the camera. They are only drawn: no block knows of them.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, UVec3};

use super::scene::Scene;
use crate::lod::{TileStyle, VisibleTile};
use crate::mesh::{CHUNKS_IN_TILE, Face, Group};
use crate::picture::Quality;
use crate::recipe::{BlockId, Pattern};

/// For each tuft: `BLADES` triangles, and two for a flower. See `shaders/plants.wgsl`.
pub const VERTICES: u32 = 3 * (6 + 2);

/// `Tuft` in `shaders/plants.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Tuft {
    /// The middle of its block's top, relative to the eye.
    foot: [f32; 3],
    /// Its block, and in the high half the first material of petals.
    materials: u32,
    /// As the G-buffer has it.
    tint: u32,
}

impl Tuft {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Uint32x2],
    };
}

/// How far from the eye they reach, in blocks.
pub fn reach(scene: &Scene) -> f64 {
    match scene.settings.quality {
        Quality::Low => 20.0,
        Quality::Medium => 32.0,
        Quality::High => 56.0,
    }
}

/// Those in the chunks that are in view. A world with the game's own surface has none, since they are not the game's.
pub fn tufts(scene: &Scene, visible: &[VisibleTile]) -> Vec<Tuft> {
    let mut tufts = Vec::new();
    let has_game_surface = scene.tiles.world.recipe().game_cover.as_ref().is_some_and(|cover| cover.surface.is_some());
    if scene.tiles.style != TileStyle::PLAIN || scene.settings.debug.is_some() || has_game_surface {
        return tufts;
    }
    let (eye, reach) = (scene.camera.eye, reach(scene));
    let is_near = |[low, high]: [DVec3; 2]| eye.clamp(low, high.max(low)).distance(eye) < reach;
    let petals = u32::from(u16::try_from(scene.palette.blocks().len()).unwrap_or(BlockId::GRASS.0)) << 16;
    for VisibleTile { tile, chunks, .. } in visible {
        let mesh = &tile.mesh;
        if mesh.key.level > 0 || !is_near(mesh.bounds()) {
            continue;
        }
        let is_grassy = Vec::from_iter(mesh.palette().iter().map(|&id| scene.palette[id].pattern() == Pattern::Grass));
        let near = (0..CHUNKS_IN_TILE).filter(|&chunk| is_near(mesh.chunk_bounds(chunk))).map(|chunk| 1 << chunk);
        let tops = mesh.ranges(Group::Solid(Face::Up), chunks & near.sum::<u16>()).flatten();
        let origin = (mesh.bounds()[0].with_y(mesh.min_y.into()) + DVec3::new(0.5, 1.0, 0.5) - eye).as_vec3();
        for index in tops.filter(|&index| is_grassy[usize::from(mesh.quads()[index].palette_index())]) {
            let quad = mesh.quads()[index];
            let [along_z, along_x] = quad.size();
            for step in (0..along_x).flat_map(|x| (0..along_z).map(move |z| UVec3::new(x, 0, z))) {
                let block = (UVec3::from(quad.position()) + step).as_vec3();
                let foot = origin + block;
                if f64::from(foot.length()) < reach && foot.dot(scene.camera.ahead) > -1.0 {
                    let tint = mesh.tint_at([block.x + 0.5, block.z + 0.5]).to_bits();
                    tufts.push(Tuft { foot: foot.into(), materials: u32::from(mesh.block(index).0) | petals, tint });
                }
            }
        }
    }
    tufts
}
