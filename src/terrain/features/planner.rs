//! Decides where the features stand.
//!
//! Each kind has a grid. A cell's dice, and what the surveyor says of the land, decide all that
//! starts in that cell. So every tile that it reaches plans the very same thing.

use glam::{DVec3, I64Vec2};

use super::sketch::{Footprint, Sketch};
use super::survey::{Site, Surveyor};
use super::{FeaturePlan, lakes, landmarks, mines, tunnels, villages};
use crate::noise::Dice;
use crate::recipe::{BiomeSet, BlockId, Feature, FeatureKind};
use crate::terrain::{CHUNK_WIDTH, World};

/// How many scattered points are gathered to find a building's place.
const POINTS_GATHERED: usize = 8;

/// Sketches one feature at a place, or returns `None` if it does not fit there.
type Design = fn(&mut Planner, &Feature, I64Vec2, Dice) -> Option<()>;

/// How one kind is spread over the world.
pub(super) struct Scatter {
    pub kind: FeatureKind,
    design: Design,
    /// How far a feature reaches from its place.
    reach: i64,
    /// The coarsest level that shows it from outside. `None` if it is always buried.
    pub seen_to_level: Option<u8>,
}

/// In the order in which they are painted: whatever holds a fluid comes after all that digs.
pub(super) const SCATTERS: [Scatter; 10] = {
    const fn scatter(kind: FeatureKind, design: Design, reach: i64, seen_to_level: Option<u8>) -> Scatter {
        Scatter { kind, design, reach, seen_to_level }
    }
    let walk = tunnels::REACH + CHUNK_WIDTH as i64;
    [
        scatter(FeatureKind::Caves, tunnels::caves, walk, Some(0)),
        scatter(FeatureKind::Ravines, tunnels::ravines, walk, Some(1)),
        scatter(FeatureKind::Mineshafts, mines::mineshafts, mines::RADIUS, None),
        scatter(FeatureKind::Strongholds, mines::strongholds, mines::RADIUS, None),
        scatter(FeatureKind::Dungeons, tunnels::dungeons, walk, None),
        scatter(FeatureKind::WaterLakes, lakes::lakes, lakes::REACH, Some(1)),
        scatter(FeatureKind::LavaLakes, lakes::lakes, lakes::REACH, Some(1)),
        scatter(FeatureKind::Villages, villages::villages, villages::RADIUS, Some(2)),
        scatter(FeatureKind::Temples, landmarks::temples, landmarks::TEMPLE_RADIUS, Some(3)),
        scatter(FeatureKind::Monuments, landmarks::monuments, landmarks::MONUMENT_RADIUS, Some(2)),
    ]
};

/// Where to stand to see a feature.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Visit {
    /// Where the camera goes.
    pub eye: DVec3,
    /// What it looks at.
    pub target: DVec3,
}

pub(super) struct Planner<'a> {
    pub world: &'a World,
    pub plan: &'a FeaturePlan,
    pub surveyor: &'a mut Surveyor,
    pub walks: &'a mut tunnels::Walks,
    pub sketch: Sketch,
    /// Whether what is buried may be left out.
    pub is_exterior: bool,
    pub visits: Vec<Visit>,
}

impl Scatter {
    pub fn of(kind: FeatureKind) -> Option<&'static Self> {
        SCATTERS.iter().find(|scatter| scatter.kind == kind)
    }

    /// The width of its grid's cells, unless they are chunks.
    fn spacing(feature: &Feature) -> Option<i64> {
        (feature.kind.about().amounts.first()?.key == "spacing").then(|| feature.amounts[0].value as i64)
    }

    pub fn cell_width(feature: &Feature) -> i64 {
        Self::spacing(feature).unwrap_or(CHUNK_WIDTH as i64)
    }
}

impl Planner<'_> {
    /// Sketches whatever of one kind touches the sketch's area.
    pub fn sketch_all(&mut self, scatter: &Scatter, feature: &Feature) {
        for cell in self.sketch.area.grown(scatter.reach).cells(Scatter::cell_width(feature)) {
            let (place, dice) = self.place(scatter, feature, cell);
            if self.sketch.wants(place, scatter.reach) {
                (scatter.design)(self, feature, place, dice);
            }
        }
    }

    /// Where a cell's feature would be: at a chunk's corner, or at the highest of some points on a slow noise.
    fn place(&self, scatter: &Scatter, feature: &Feature, cell: I64Vec2) -> (I64Vec2, Dice) {
        // Dungeons follow the caves.
        let owner = if feature.kind == FeatureKind::Dungeons { FeatureKind::Caves } else { feature.kind };
        let mut dice = Dice::at(self.plan.seeds[owner as usize], cell.into());
        let Some(width) = Scatter::spacing(feature) else { return (cell * CHUNK_WIDTH as i64, dice) };
        let mut within = || scatter.reach + dice.below(width - 2 * scatter.reach);
        let points = [(); POINTS_GATHERED].map(|()| {
            let point = cell * width + I64Vec2::new(within(), within());
            let [x, z] = (point.as_dvec2() / width as f64).to_array();
            (point, self.plan.gathering.sample(x, Some(f64::from(owner as u8) * 7.3), z))
        });
        (points.into_iter().fold(points[0], |best, point| if point.1 > best.1 { point } else { best }).0, dice)
    }

    /// Whether a feature of this kind may stand within `radius` of `column`, whether or not the land lets it.
    pub fn is_near(&self, kind: FeatureKind, column: I64Vec2, radius: i64) -> bool {
        let (Some(scatter), Some(feature)) = (Scatter::of(kind), self.world.recipe().features.on(kind)) else {
            return false;
        };
        let mut cells = Footprint::around(column, radius).cells(Scatter::cell_width(feature));
        cells.any(|cell| (self.place(scatter, feature, cell).0 - column).abs().max_element() <= radius + scatter.reach)
    }

    pub fn is_built_near(&self, column: I64Vec2) -> bool {
        [FeatureKind::Villages, FeatureKind::Temples].iter().any(|&kind| self.is_near(kind, column, lakes::REACH))
    }

    /// Whether the biome at `column` is one of the feature's.
    pub fn allows(&mut self, feature: &Feature, column: I64Vec2) -> bool {
        feature.biomes == BiomeSet::ALL
            || self.surveyor.climates(self.world, &[column]).iter().all(|growth| feature.biomes.contains(growth.biome))
    }

    pub fn site(&mut self, column: I64Vec2) -> Option<Site> {
        self.surveyor.sites(self.world, &[column]).pop()
    }

    /// The site at `column`, if it is land that the feature may stand on, with room above.
    pub fn dry_site(&mut self, feature: &Feature, column: I64Vec2) -> Option<Site> {
        let recipe = self.world.recipe();
        let heights = i64::from(recipe.sea_level.max(recipe.min_y))..i64::from(recipe.ceiling()) - 20;
        self.site(column).filter(|site| heights.contains(&site.y) && feature.biomes.contains(site.growth.biome))
    }

    pub fn lowest_ground(&mut self, columns: impl IntoIterator<Item = I64Vec2>) -> i64 {
        self.surveyor.heights(self.world, columns).into_iter().min().unwrap_or(i64::MIN)
    }

    /// The y of the highest block that fills with lava when it is dug, or of the world's floor.
    pub fn lava_level(&self) -> i64 {
        let recipe = self.world.recipe();
        let caves = recipe.features.on(FeatureKind::Caves).map(Feature::values);
        caves.map_or(i64::MIN, |[_, _, _, lava_level]| lava_level as i64).max(recipe.min_y.into())
    }

    /// The recipe has put every block that a feature lists in its palette.
    pub fn blocks<const N: usize>(&self, names: [&str; N]) -> Option<[BlockId; N]> {
        let ids: Option<Vec<_>> = names.iter().map(|name| self.world.recipe().palette.find(name)).collect();
        ids?.try_into().ok()
    }

    pub fn offer_visit(&mut self, eye: DVec3, target: DVec3) {
        self.visits.push(Visit { eye, target });
    }
}
