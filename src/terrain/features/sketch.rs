//! A feature as a list of strokes in the world's coordinates. Each tile paints the part that it holds.

use glam::{DVec3, I64Vec2, I64Vec3, Vec2, Vec3, Vec3Swizzles};

use crate::lanes::whole;
use crate::recipe::BlockId;

/// Columns, from `low` to `high` inclusive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Footprint {
    pub low: I64Vec2,
    pub high: I64Vec2,
}

impl Footprint {
    pub fn around(centre: I64Vec2, radius: i64) -> Self {
        Self { low: centre, high: centre }.grown(radius)
    }

    pub fn grown(self, blocks: i64) -> Self {
        Self { low: self.low - blocks, high: self.high + blocks }
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.low.cmple(other.high).all() && other.low.cmple(self.high).all()
    }

    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn corners(self) -> [I64Vec2; 4] {
        [self.low, self.low.with_x(self.high.x), self.high.with_x(self.low.x), self.high]
    }

    /// The squares of a grid that it touches, in an order that is the same for any footprint.
    pub fn cells(self, width: i64) -> impl Iterator<Item = I64Vec2> {
        let [low, high] = [self.low, self.high].map(|blocks| blocks.div_euclid(I64Vec2::splat(width)));
        (low.x..=high.x).flat_map(move |x| (low.y..=high.y).map(move |z| I64Vec2::new(x, z)))
    }
}

/// What a stroke does to the blocks that it covers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Paint {
    /// Removes solid blocks, but none that holds back the sea. Lava fills the deepest.
    Dig,
    /// The same, but from outside only the part near the surface is wanted.
    Tunnel,
    /// Removes solid blocks.
    Clear,
    /// The same, but not from afar, where wide columns would miss the walls.
    Hollow,
    /// Replaces everything with water or lava.
    Flood(BlockId),
    /// Replaces everything.
    Fill(BlockId),
    /// The same, but not from afar, where it would be too wide.
    Trim(BlockId),
    /// Replaces what is not solid.
    Patch(BlockId),
    /// Replaces what is solid.
    Line(BlockId),
    /// Replaces the top of the ground where that is dry, at any height.
    Pave(BlockId),
    /// Replaces bare stone.
    Ore(BlockId),
}

/// An ellipsoid. It holds the blocks whose centres are in it.
#[derive(Clone, Copy)]
struct Blob {
    /// From the centre of the block at the stroke's lowest corner.
    centre: Vec3,
    inverse_radii: Vec2,
    height: f32,
}

/// A box, or the part of a blob that is in a box.
#[derive(Clone, Copy)]
pub(super) struct Stroke {
    pub low: I64Vec3,
    /// Inclusive.
    pub high: I64Vec3,
    blob: Option<Blob>,
    pub paint: Paint,
}

impl Stroke {
    pub fn between(a: I64Vec3, b: I64Vec3, paint: Paint) -> Self {
        Self { low: a.min(b), high: a.max(b), blob: None, paint }
    }

    #[inline(always)]
    pub fn blob(centre: DVec3, radii: DVec3, paint: Paint) -> Self {
        let (centre, radii) = (centre - 0.5, radii.max(DVec3::splat(1e-3)));
        let (low, high) = ((centre - radii).ceil(), (centre + radii).floor());
        let blob = Blob {
            centre: (centre - low).as_vec3(),
            inverse_radii: radii.xz().as_vec2().recip(),
            height: radii.y as f32,
        };
        Self { low: low.as_i64vec3(), high: high.as_i64vec3(), blob: Some(blob), paint }
    }

    /// The part from `low` to `high` in y, inclusive.
    pub fn within(mut self, low: i64, high: i64) -> Self {
        let raised = low.max(self.low.y);
        self.blob.iter_mut().for_each(|blob| blob.centre.y -= (raised - self.low.y) as f32);
        Self { low: self.low.with_y(raised), high: self.high.with_y(self.high.y.min(high)), ..self }
    }

    #[inline(always)]
    pub fn footprint(&self) -> Footprint {
        Footprint { low: self.low.xz(), high: self.high.xz() }
    }

    /// What it covers of a column that is `x` and `z` from its lowest corner: the first y and the
    /// one past the last, counted from that corner. They may be the wrong way round.
    #[inline(always)]
    pub fn heights(&self, x: i32, z: i32) -> (i32, i32) {
        let all = (self.high.y - self.low.y + 1) as i32;
        let Some(Blob { centre, inverse_radii, height }) = self.blob else { return (0, all) };
        let (across, along) = ((x as f32 - centre.x) * inverse_radii.x, (z as f32 - centre.z) * inverse_radii.y);
        let left = 1.0 - across * across - along * along;
        let half = height * if left > 0.0 { left } else { 0.0 }.sqrt();
        (whole((centre.y - half).floor() + 1.0).max(0), whole((centre.y + half).ceil()).min(all))
    }

    pub fn removes(&self, block: I64Vec3) -> bool {
        let is_in_box = self.low.cmple(block).all() && block.cmple(self.high).all();
        is_in_box && matches!(self.paint, Paint::Dig | Paint::Tunnel) && {
            let offset = (block - self.low).as_ivec3();
            let (start, end) = self.heights(offset.x, offset.z);
            (start..end).contains(&offset.y)
        }
    }
}

/// The strokes that touch an area, in the order in which they are painted.
pub(super) struct Sketch {
    pub area: Footprint,
    pub strokes: Vec<Stroke>,
    /// Where no tree may stand.
    pub clearings: Vec<Footprint>,
}

impl Sketch {
    pub fn new(area: Footprint) -> Self {
        Self { area, strokes: Vec::new(), clearings: Vec::new() }
    }

    /// Whether anything within `radius` of `centre` matters.
    #[inline]
    pub fn wants(&self, centre: I64Vec2, radius: i64) -> bool {
        self.area.overlaps(Footprint::around(centre, radius))
    }

    #[inline]
    pub fn add(&mut self, stroke: Stroke) {
        if self.area.overlaps(stroke.footprint()) {
            self.strokes.push(stroke);
        }
    }

    /// Draws in coordinates of its own, turned by `quarters` about `origin`.
    pub fn builder(&mut self, origin: I64Vec3, quarters: i64) -> Builder<'_> {
        Builder { sketch: self, origin, quarters }
    }
}

/// A direction along the ground, after `quarters` quarter turns.
pub(super) fn turned(step: I64Vec2, quarters: i64) -> I64Vec2 {
    (0..quarters.rem_euclid(4)).fold(step, |step, _| step.perp())
}

/// Draws boxes for a design that can face any way. Its front is towards −z.
pub(super) struct Builder<'a> {
    sketch: &'a mut Sketch,
    origin: I64Vec3,
    quarters: i64,
}

impl Builder<'_> {
    /// In the world.
    pub fn place(&self, [x, y, z]: [i64; 3]) -> I64Vec3 {
        self.origin + turned(I64Vec2::new(x, z), self.quarters).extend(y).xzy()
    }

    /// Paints from one corner to the other, inclusive.
    pub fn paint(&mut self, from: [i64; 3], to: [i64; 3], paint: Paint) {
        self.sketch.add(Stroke::between(self.place(from), self.place(to), paint));
    }

    /// The same, and its mirror image across x = 0.
    pub fn pair(&mut self, from: [i64; 3], to: [i64; 3], paint: Paint) {
        for side in [1, -1] {
            self.paint([side * from[0], from[1], from[2]], [side * to[0], to[1], to[2]], paint);
        }
    }

    /// A box centred on the origin, reaching `half` along x and z.
    pub fn slab(&mut self, half: [i64; 2], [low, high]: [i64; 2], paint: Paint) {
        self.paint([-half[0], low, -half[1]], [half[0], high, half[1]], paint);
    }

    /// Makes a level plot at y = 0: built up where the ground is lower, cut where it is higher, and free of trees.
    pub fn level(&mut self, half: [i64; 2], footing: BlockId) {
        self.slab(half, [-10, 0], Paint::Patch(footing));
        self.slab(half, [1, 12], Paint::Clear);
        self.keep_clear([-half[0], 0, -half[1]], [half[0], 0, half[1]]);
    }

    /// Keeps the crowns of trees out of a box.
    pub fn keep_clear(&mut self, from: [i64; 3], to: [i64; 3]) {
        let plot = Stroke::between(self.place(from), self.place(to), Paint::Clear).footprint();
        self.sketch.clearings.push(plot.grown(super::crowns::REACH));
    }
}
