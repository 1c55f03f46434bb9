//! The published crates. Each samples every node once, and meshes only the boxes that hold a surface.

use block_mesh::ndshape::{ConstShape, ConstShape3u32};
use block_mesh::{GreedyQuadsBuffer, MergeVoxel, RIGHT_HANDED_Y_UP_CONFIG, Voxel, VoxelVisibility, greedy_quads};
use noise::{Fbm, MultiFractal, NoiseFn, Perlin};

use crate::lattice::{LEVELS, Lattice, NODES, OCTAVES, PERSISTENCE, WAVELENGTH};
use crate::{SIDE, Work};

fn squares(width: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..SIDE).step_by(width).flat_map(move |x| (0..SIDE).step_by(width).map(move |z| [x, z]))
}

/// The mesher reads its voxels only to compare kinds, so a world of one kind can do without filling them.
pub fn binary_greedy<const FILLS_VOXELS: bool>(seed: u32) -> Work {
    let lattice = Lattice::new(|nodes| {
        let grid = quick_noise::Grid::<3>::new(NODES, NODES, LEVELS).seed(seed.into());
        let noise = grid.builder::<quick_noise::Fbm, quick_noise::Perlin>().octaves(OCTAVES).persistence(PERSISTENCE);
        // Levels are 4 blocks apart, and nodes twice that.
        noise.frequency(4.0 / WAVELENGTH).scaling(2.0, 2.0, 1.0).fill(nodes);
    });
    let (mut mesher, mut work) = (binary_greedy_meshing::Mesher::<62>::new(), Work::default());
    let (mut voxels, mut opaque, transparent) = (vec![1; 64 * 64 * 64], vec![0; 64 * 64], vec![0; 64 * 64]);
    for [x, z] in squares(62) {
        let signs = lattice.signs([x, z], 64);
        for y in (0..256).step_by(62).filter(|&y| signs.between(y, y + 63).is_none()) {
            lattice.fill::<64>([x, y, z], &signs, &mut opaque);
            for (row, mask) in voxels.chunks_exact_mut(64).zip(&opaque).filter(|_| FILLS_VOXELS) {
                row.iter_mut().enumerate().for_each(|(z, voxel)| *voxel = (mask >> z & 1) as u16);
            }
            mesher.clear();
            mesher.fast_mesh(&voxels, &opaque, &transparent);
            work.count(mesher.quads.iter().flatten().map(|quad| (quad.width() * quad.height()) as usize));
        }
    }
    work
}

#[derive(Clone, Copy)]
struct IsSolid(bool);

impl Voxel for IsSolid {
    fn get_visibility(&self) -> VoxelVisibility {
        if self.0 { VoxelVisibility::Opaque } else { VoxelVisibility::Empty }
    }
}

impl MergeVoxel for IsSolid {
    type MergeValue = bool;

    fn merge_value(&self) -> bool {
        self.0
    }
}

pub fn block_mesh(seed: u32) -> Work {
    type Section = ConstShape3u32<18, 18, 18>;
    let noise = Fbm::<Perlin>::new(seed).set_octaves(OCTAVES).set_persistence(PERSISTENCE.into());
    let noise = noise.set_lacunarity(2.0).set_frequency(1.0 / f64::from(WAVELENGTH));
    let lattice = Lattice::new(|nodes| {
        let places =
            (0..LEVELS).flat_map(|y| (0..NODES).flat_map(move |x| (0..NODES).map(move |z| [8 * x, 4 * y, 8 * z])));
        nodes.iter_mut().zip(places).for_each(|(node, at)| *node = noise.get(at.map(|blocks| blocks as f64)) as f32);
    });
    let (mut voxels, mut masks) = ([IsSolid(false); Section::SIZE as usize], [0; 18 * 18]);
    let (mut buffer, mut work) = (GreedyQuadsBuffer::new(voxels.len()), Work::default());
    for [x, z] in squares(16) {
        let signs = lattice.signs([x, z], 18);
        for y in (0..256).step_by(16).filter(|&y| signs.between(y, y + 17).is_none()) {
            lattice.fill::<18>([x, y, z], &signs, &mut masks);
            for (row, mask) in voxels.chunks_exact_mut(18).zip(masks) {
                row.iter_mut().enumerate().for_each(|(z, voxel)| *voxel = IsSolid(mask >> z & 1 == 1));
            }
            greedy_quads(&voxels, &Section {}, [0; 3], [17; 3], &RIGHT_HANDED_Y_UP_CONFIG.faces, &mut buffer);
            work.count(buffer.quads.groups.iter().flatten().map(|quad| (quad.width * quad.height) as usize));
        }
    }
    work
}
