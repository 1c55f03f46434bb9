//! Quads as the plain vertices and triangles that other programs draw.

use glam::{IVec3, UVec3, Vec3};

use super::{Face, Quad};

/// One face of a box of blocks.
#[derive(Clone, Copy)]
pub(crate) struct Rectangle {
    face: Face,
    low: IVec3,
    high: IVec3,
}

impl Rectangle {
    /// Indices into [`Self::corners`].
    pub const TRIANGLES: [u32; 6] = [0, 1, 2, 0, 2, 3];

    /// A quad of the tile whose first column and layer are at `corner`.
    pub fn new(quad: Quad, corner: IVec3) -> Self {
        let face = quad.face();
        let [along_u, along_v] = quad.size().map(|faces| faces as i32 - 1);
        let [u, v] = face.tangents().map(IVec3::from);
        let low = corner + UVec3::from(quad.position()).as_ivec3();
        Self { face, low, high: low + u * along_u + v * along_v + 1 }
    }

    /// The same, in blocks, for a tile whose columns are `stride` blocks wide.
    pub fn with_stride(quad: Quad, corner: IVec3, stride: u32) -> Self {
        let Self { face, low, high } = Self::new(quad, IVec3::ZERO);
        let scale = UVec3::new(stride, 1, stride).as_ivec3();
        Self { face, low: corner + low * scale, high: corner + high * scale }
    }

    /// The part that belongs to this many columns along x and z, from 0.
    pub fn within(self, [width, depth]: [u32; 2]) -> Option<Self> {
        let low = self.low.max(IVec3::new(0, i32::MIN, 0));
        let high = self.high.min(IVec3::new(width as i32, i32::MAX, depth as i32));
        low.cmplt(high).all().then_some(Self { low, high, ..self })
    }

    pub fn normal(&self) -> [f32; 3] {
        self.face.normal().map(|step| step as f32)
    }

    /// Anticlockwise, seen from outside.
    pub fn corners(&self) -> [Vec3; 4] {
        let normal = IVec3::from(self.face.normal());
        let extent = self.high - self.low;
        let [u, v] = self.face.tangents().map(IVec3::from);
        let [u, v] = if u.cross(v) == normal { [u, v] } else { [v, u] }.map(|axis| axis * extent);
        let start = self.low + normal.max(IVec3::ZERO) * extent;
        [start, start + u, start + u + v, start + v].map(|corner| corner.as_vec3())
    }

    /// The triangles of `count` rectangles whose corners follow one another.
    pub fn indices(count: usize) -> impl Iterator<Item = u32> {
        (0..).step_by(4).take(count).flat_map(|first| Self::TRIANGLES.map(|corner| first + corner))
    }
}
