//! A tile's mesh as the plain arrays that engines take.

use std::ops::Range;

use glam::{IVec3, Vec3, Vec3Swizzles};

use crate::mesh::{ChunkSet, Face, Group, Rectangle, TileMesh};
use crate::recipe::Palette;

/// The surface of one tile. y is up, and one unit is a block.
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    /// The x and z of the tile's lowest corner. Positions count from there, so they are exact anywhere in the world.
    pub origin: [i64; 2],
    /// Along x and along z, in blocks.
    pub width: i64,
    /// The visible faces of solid blocks and of lava.
    pub solid: Triangles,
    /// The faces of water, to be drawn with blending.
    pub water: Triangles,
    /// Buried walls on the tile's four sides. Draw them too if a neighbour has another level, and no gap opens.
    pub skirts: Triangles,
}

/// An indexed list of triangles. Each vertex has a position, a normal and a colour.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Triangles {
    /// x and z count from [`Mesh::origin`]; y is the world's.
    pub positions: Vec<[f32; 3]>,
    /// Of length 1, pointing outwards.
    pub normals: Vec<[f32; 3]>,
    /// Linear RGBA, with no lighting.
    pub colours: Vec<[f32; 4]>,
    /// Three for each triangle, anticlockwise when seen from outside.
    pub indices: Vec<u32>,
}

impl Mesh {
    pub(crate) fn new(mesh: &TileMesh, palette: &Palette) -> Self {
        let colours: Vec<_> = mesh.palette().iter().map(|&block| palette.linear_rgba(block)).collect();
        let is_tinted = Vec::from_iter(mesh.palette().iter().map(|&block| palette.is_tinted_in_exports(block)));
        let colour = |index: usize, corner: Vec3| match usize::from(mesh.quads()[index].palette_index()) {
            entry if !is_tinted[entry] && mesh.palette_overflow().is_empty() => colours[entry],
            _ => palette.exported_rgba(mesh.block(index), mesh.tint_at(corner.xz().into())),
        };
        let corner = IVec3::Y * mesh.min_y;
        let stride = mesh.key.stride() as f32;
        let triangles = |quads: Range<usize>| {
            let mut triangles = Triangles { indices: Rectangle::indices(quads.len()).collect(), ..Default::default() };
            for index in quads {
                let rectangle = Rectangle::new(mesh.quads()[index], corner);
                triangles
                    .positions
                    .extend(rectangle.corners().map(|at| (at * Vec3::new(stride, 1.0, stride)).to_array()));
                triangles.normals.extend([rectangle.normal(); 4]);
                triangles.colours.extend(rectangle.corners().map(|corner| colour(index, corner)));
            }
            triangles
        };
        let water = mesh.range(Group::Water);
        let mut plain = Self {
            origin: mesh.key.origin(),
            width: mesh.key.width(),
            solid: triangles(0..water.start),
            skirts: triangles(water.end..mesh.quads().len()),
            water: triangles(water),
        };
        if let Some(heightfield) = &mesh.sheet {
            let add = |triangles: &mut Triangles, range: Range<usize>| {
                for &vertex in heightfield.triangles()[range].as_flattened() {
                    let position = heightfield.vertices()[usize::from(vertex)].position();
                    let (normal, block) = heightfield.surface_at(position.xz());
                    triangles.indices.push(triangles.positions.len() as u32);
                    triangles.positions.push((corner.as_vec3() + position * Vec3::new(stride, 1.0, stride)).into());
                    triangles.normals.push(normal.into());
                    triangles.colours.push(palette.exported_rgba(block, mesh.tint_at(position.xz().into())));
                }
            };
            for range in heightfield.top(ChunkSet::MAX).chain([heightfield.underside()]) {
                add(&mut plain.solid, range);
            }
            for side in Face::SIDES {
                add(&mut plain.skirts, heightfield.skirt(side));
            }
        }
        plain
    }
}
