//! Constructive solid geometry: a feature as a list of box and ellipsoid brushes, in the world's coordinates.

use glam::{DVec3, I64Vec2, I64Vec3, Vec2, Vec3, Vec3Swizzles};

use crate::lanes::whole;
use crate::recipe::BlockId;

/// Columns, from `low` to `high` inclusive.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Footprint {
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

/// What a brush does to the blocks that it covers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BrushOp {
    /// Removes solid blocks, but none that holds back the sea. Lava fills the deepest.
    Dig,
    /// Like `Dig`, but in a tile seen only from outside it digs only near the surface.
    Tunnel,
    /// Removes solid blocks.
    Clear,
    /// Like `Clear`, but only at full detail: wide columns would miss the walls around it.
    ClearDetail,
    /// Replaces everything with water or lava.
    Flood(BlockId),
    /// Replaces everything.
    Fill(BlockId),
    /// Like `Fill`, but only at full detail: a wide column would exaggerate it.
    FillDetail(BlockId),
    /// Replaces what is not solid.
    FillOpen(BlockId),
    /// Replaces what is solid.
    ReplaceSolid(BlockId),
    /// Replaces the top of the ground where that is dry, at any height.
    Pave(BlockId),
    /// Replaces bare stone.
    Ore(BlockId),
    /// Changes nothing.
    Nothing,
}

/// An ellipsoid. It holds the blocks whose centres are in it.
#[derive(Clone, Copy)]
struct Ellipsoid {
    /// From the centre of the block at the brush's lowest corner.
    centre: Vec3,
    inverse_radii: Vec2,
    height: f32,
}

/// A box, or the part of an ellipsoid that is in a box.
#[derive(Clone, Copy)]
pub(crate) struct Brush {
    pub low: I64Vec3,
    /// Inclusive.
    pub high: I64Vec3,
    ellipsoid: Option<Ellipsoid>,
    pub op: BrushOp,
}

impl Brush {
    pub fn between(a: I64Vec3, b: I64Vec3, op: BrushOp) -> Self {
        Self { low: a.min(b), high: a.max(b), ellipsoid: None, op }
    }

    #[inline(always)]
    pub fn ellipsoid(centre: DVec3, radii: DVec3, op: BrushOp) -> Self {
        let centre = centre - 0.5;
        let radii = radii.max(DVec3::splat(1e-3));
        let low = (centre - radii).ceil();
        let high = (centre + radii).floor();
        let ellipsoid = Ellipsoid {
            centre: (centre - low).as_vec3(),
            inverse_radii: radii.xz().as_vec2().recip(),
            height: radii.y as f32,
        };
        Self { low: low.as_i64vec3(), high: high.as_i64vec3(), ellipsoid: Some(ellipsoid), op }
    }

    /// The part from `low` to `high` in y, inclusive.
    pub fn within(mut self, low: i64, high: i64) -> Self {
        let raised = low.max(self.low.y);
        if let Some(ellipsoid) = &mut self.ellipsoid {
            ellipsoid.centre.y -= (raised - self.low.y) as f32;
        }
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
        let Some(Ellipsoid { centre, inverse_radii, height }) = self.ellipsoid else { return (0, all) };
        let across = (x as f32 - centre.x) * inverse_radii.x;
        let along = (z as f32 - centre.z) * inverse_radii.y;
        let height_squared = 1.0 - across * across - along * along;
        let half = height * if height_squared > 0.0 { height_squared } else { 0.0 }.sqrt();
        (whole((centre.y - half).floor() + 1.0).max(0), whole((centre.y + half).ceil()).min(all))
    }

    /// Whether it removes rock, but none that holds back the sea.
    pub fn digs(&self) -> bool {
        matches!(self.op, BrushOp::Dig | BrushOp::Tunnel)
    }

    /// Whether it digs at `block`.
    pub fn removes(&self, block: I64Vec3) -> bool {
        let is_in_box = self.low.cmple(block).all() && block.cmple(self.high).all();
        if !is_in_box || !self.digs() {
            return false;
        }
        let offset = (block - self.low).as_ivec3();
        let (start, end) = self.heights(offset.x, offset.z);
        (start..end).contains(&offset.y)
    }
}

/// What a group of brushes makes, for the list of objects.
pub(crate) struct Building {
    pub kind: &'static str,
    /// The block at the centre of its floor.
    pub floor: I64Vec3,
    pub quarters: i64,
}

/// The brushes that touch an area, in the order in which they are painted.
#[derive(Default)]
pub(crate) struct PlacementList {
    pub area: Footprint,
    pub brushes: Vec<Brush>,
    /// How many of those belong to carvers, which come first.
    carver_count: usize,
    /// Where no tree or scattered object may stand.
    pub clearings: Vec<Footprint>,
    pub buildings: Vec<Building>,
}

impl PlacementList {
    pub fn new(area: Footprint) -> Self {
        Self { area, ..Self::default() }
    }

    /// Marks all the brushes so far as carvers'.
    pub fn end_carvers(&mut self) {
        self.carver_count = self.brushes.len();
    }

    pub fn carvers(&self) -> &[Brush] {
        &self.brushes[..self.carver_count]
    }

    pub fn structures(&self) -> &[Brush] {
        &self.brushes[self.carver_count..]
    }

    /// Whether any column within `radius` of `centre` is in the area.
    #[inline]
    pub fn overlaps_square(&self, centre: I64Vec2, radius: i64) -> bool {
        self.area.overlaps(Footprint::around(centre, radius))
    }

    /// Whether any of `spot` is in a clearing.
    #[inline(always)]
    pub fn is_clearing(&self, spot: Footprint) -> bool {
        self.clearings.iter().any(|clearing| clearing.overlaps(spot))
    }

    #[inline]
    pub fn add(&mut self, brush: Brush) {
        if self.area.overlaps(brush.footprint()) {
            self.brushes.push(brush);
        }
    }

    /// A builder with local coordinates, turned by `quarters` about `origin`.
    pub fn builder(&mut self, origin: I64Vec3, quarters: i64) -> Builder<'_> {
        Builder { placements: self, origin, quarters }
    }
}

/// A direction along the ground, after `quarters` quarter turns.
pub(crate) fn turned(step: I64Vec2, quarters: i64) -> I64Vec2 {
    (0..quarters.rem_euclid(4)).fold(step, |step, _| step.perp())
}

/// Draws boxes for a design that can face any way. Its front is towards −z.
pub(crate) struct Builder<'a> {
    placements: &'a mut PlacementList,
    origin: I64Vec3,
    quarters: i64,
}

impl Builder<'_> {
    /// The world position of a local one.
    pub fn to_world(&self, [x, y, z]: [i64; 3]) -> I64Vec3 {
        self.origin + turned(I64Vec2::new(x, z), self.quarters).extend(y).xzy()
    }

    /// Lists the design as a building of this kind.
    pub fn name(&mut self, kind: &'static str) {
        self.placements.buildings.push(Building { kind, floor: self.origin, quarters: self.quarters });
    }

    /// Paints from one corner to the other, inclusive.
    pub fn paint(&mut self, from: [i64; 3], to: [i64; 3], op: BrushOp) {
        self.placements.add(Brush::between(self.to_world(from), self.to_world(to), op));
    }

    /// Paints a box and its mirror image across x = 0.
    pub fn paint_mirrored(&mut self, from: [i64; 3], to: [i64; 3], op: BrushOp) {
        for side in [1, -1] {
            self.paint([side * from[0], from[1], from[2]], [side * to[0], to[1], to[2]], op);
        }
    }

    /// A box centred on the origin, reaching `half` along x and z.
    pub fn paint_centred(&mut self, half: [i64; 2], [low, high]: [i64; 2], op: BrushOp) {
        self.paint([-half[0], low, -half[1]], [half[0], high, half[1]], op);
    }

    /// Makes a level plot at y = 0: built up where the ground is lower, cut where it is higher, and free of trees.
    pub fn flatten(&mut self, half: [i64; 2], footing: BlockId) {
        self.paint_centred(half, [-10, 0], BrushOp::FillOpen(footing));
        self.paint_centred(half, [1, 12], BrushOp::Clear);
        self.keep_clear([-half[0], 0, -half[1]], [half[0], 0, half[1]]);
    }

    /// Keeps the crowns of trees out of a box.
    pub fn keep_clear(&mut self, from: [i64; 3], to: [i64; 3]) {
        let plot = Brush::between(self.to_world(from), self.to_world(to), BrushOp::Clear).footprint();
        self.placements.clearings.push(plot.grown(super::tree_shapes::REACH));
    }
}
