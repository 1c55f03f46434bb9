//! Finds the nearest feature of a kind, by planning ever larger areas.

use fearless_simd::Level;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::planner::{Planner, Scatter, Visit};
use super::sketch::{Footprint, Sketch};
use super::survey::Surveyor;
use super::tunnels::Walks;
use crate::recipe::{BlockId, FeatureKind};
use crate::terrain::{BlockPos, Generator, Stage, TileKey, WORLD_RADIUS, World};

/// The search ends this many cells of the feature's grid away.
const FARTHEST_CELLS: i64 = 32;
/// It also ends after this many places have turned out to be buried or in the open.
const MOST_REJECTED: usize = 200;

impl World {
    /// Where to stand to see the feature of this kind that is nearest to this x and z. `None` if
    /// the kind is off, has no sites, or has none within 32 cells of its grid.
    pub fn nearest(&self, kind: FeatureKind, from: [f64; 2]) -> Option<Visit> {
        let (plan, scatter, feature) = (self.features()?, Scatter::of(kind)?, self.recipe().features.on(kind)?);
        let (from, width) = (DVec2::from(from), Scatter::cell_width(feature));
        let (mut surveyor, mut generator) = (Surveyor::new(Level::new()), Generator::default());
        let distance = |visit: &Visit| visit.target.xz().distance(from);
        let mut searched = 0.0;
        (1..=FARTHEST_CELLS.ilog2()).find_map(|doublings| {
            let sketch = Sketch::new(Footprint::around(from.as_i64vec2(), width << doublings));
            let mut planner = Planner {
                world: self,
                plan,
                surveyor: &mut surveyor,
                walks: &mut Walks::default(),
                sketch,
                is_exterior: false,
                visits: Vec::new(),
            };
            planner.sketch_all(scatter, feature);
            let ring = std::mem::replace(&mut searched, (width << doublings) as f64)..searched;
            planner.visits.retain(|visit| ring.contains(&distance(visit)));
            planner.visits.retain(|visit| visit.eye.abs().max_element() < WORLD_RADIUS as f64);
            planner.visits.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
            planner.visits.into_iter().take(MOST_REJECTED).find_map(|visit| self.try_out(&mut generator, kind, visit))
        })
    }

    /// A tunnel may run through the sky or lie under lava, and a hill may stand where a view was planned.
    fn try_out(&self, generator: &mut Generator, kind: FeatureKind, visit: Visit) -> Option<Visit> {
        let at = visit.eye.floor().as_i64vec3();
        let tile = generator.generate(self, TileKey::containing(at.xz().into(), 0), Stage::Full);
        let is_open = |rise: i32| {
            matches!(
                tile.block(BlockPos { x: at.x, y: at.y as i32 + rise, z: at.z }),
                Some(BlockId::AIR | BlockId::WATER)
            )
        };
        let depth = f64::from(tile.ground_y(at.xz().into())?) - visit.eye.y;
        match kind {
            FeatureKind::Caves | FeatureKind::Ravines => (is_open(0) && depth > 4.0).then_some(visit),
            _ => (0..128)
                .find(|&rise| is_open(rise))
                .map(|rise| Visit { eye: visit.eye + DVec3::Y * f64::from(rise), ..visit }),
        }
    }
}
