//! Feature placement on jittered grids.
//!
//! Each kind of feature has a grid. A random number generator seeded by the cell, and samples of the bare ground, decide
//! all that starts in that cell. So every tile that a feature reaches plans the very same thing.

use glam::{DVec3, I64Vec2};

use super::cave_paths::CarverCache;
use super::placement::{Footprint, PlacementList};
use super::rasterizer::lava_level;
use super::site_sampler::{Site, SiteSampler};
use crate::noise::{CellRng, Noise, NoiseKind, NoiseSettings, Seed};
use crate::recipe::{BiomeSet, BlockId, Feature, FeatureKind, Recipe};
use crate::terrain::compiled::CompiledRecipe;
use crate::terrain::voxel::CHUNK_WIDTH;

/// How many random points of a cell compete to be a building's place.
const CANDIDATE_POINTS: usize = 8;

/// Adds the brushes of one feature at a place, or returns `None` if it does not fit there.
pub(super) type PlanFeature = fn(&mut Planner, &Feature, I64Vec2, CellRng) -> Option<()>;

/// How one kind is spread over the world.
pub(crate) struct FeatureGrid {
    pub kind: FeatureKind,
    pub(super) plan: PlanFeature,
    /// How far a feature reaches from its place.
    pub(super) reach: i64,
    /// The coarsest level that shows it from outside. `None` if it is always buried.
    pub seen_to_level: Option<u8>,
    /// Whether the carvers' pass applies it, rather than the structures'.
    pub is_carver: bool,
}

/// The seed of one kind of feature.
pub(crate) fn seed_of(recipe: &Recipe, kind: FeatureKind) -> Seed {
    recipe.seed.derive(kind.info().name)
}

/// The random sources that place the features of one world.
pub(crate) struct FeatureSeeds {
    by_kind: [Seed; FeatureKind::ALL.len()],
    /// A slow noise near whose peaks buildings stand. It is sampled in cells of their grid.
    clustering: Noise,
}

impl FeatureSeeds {
    pub fn new(recipe: &Recipe) -> Self {
        let clustering = NoiseSettings {
            kind: NoiseKind::Gradient,
            seed: recipe.seed.derive("gathering"),
            wavelength: 0.61,
            octaves: 1,
            persistence: 0.5,
            lacunarity: 2.0,
        };
        Self { by_kind: FeatureKind::ALL.map(|kind| seed_of(recipe, kind)), clustering: Noise::new(&clustering) }
    }

    pub fn of(&self, kind: FeatureKind) -> Seed {
        self.by_kind[kind as usize]
    }
}

/// Where to stand to see a feature.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FeatureView {
    /// Where the camera goes.
    pub eye: DVec3,
    /// What it looks at.
    pub target: DVec3,
}

/// Lists the features that touch an area.
pub(crate) struct Planner<'a> {
    pub world: &'a CompiledRecipe,
    pub seeds: &'a FeatureSeeds,
    /// Every kind, for features that keep away from others.
    pub grids: &'a [FeatureGrid],
    pub sites: &'a mut SiteSampler,
    pub carver_cache: &'a mut CarverCache,
    pub placements: PlacementList,
    /// Whether what is buried may be left out.
    pub is_exterior: bool,
    pub views: Vec<FeatureView>,
}

impl FeatureGrid {
    /// The width of its grid's cells, unless they are chunks.
    fn spacing(feature: &Feature) -> Option<i64> {
        (feature.kind.info().amounts.first()?.key == "spacing").then(|| feature.amounts[0].value as i64)
    }

    pub fn cell_width(feature: &Feature) -> i64 {
        Self::spacing(feature).unwrap_or(CHUNK_WIDTH as i64)
    }
}

impl Planner<'_> {
    /// Adds every feature of one kind that touches the area.
    pub fn place_all(&mut self, grid: &FeatureGrid, feature: &Feature) {
        for cell in self.placements.area.grown(grid.reach).cells(FeatureGrid::cell_width(feature)) {
            let (place, rng) = self.place(grid, feature, cell);
            if self.placements.overlaps_square(place, grid.reach) {
                (grid.plan)(self, feature, place, rng);
            }
        }
    }

    /// Where a cell's feature would be: at a chunk's corner, or at the highest of some points on a slow noise.
    fn place(&self, grid: &FeatureGrid, feature: &Feature, cell: I64Vec2) -> (I64Vec2, CellRng) {
        // Dungeons follow the caves.
        let owner = if feature.kind == FeatureKind::Dungeons { FeatureKind::Caves } else { feature.kind };
        let mut rng = CellRng::at(self.seeds.of(owner), cell.into());
        let Some(width) = FeatureGrid::spacing(feature) else { return (cell * CHUNK_WIDTH as i64, rng) };
        let mut within = || grid.reach + rng.below(width - 2 * grid.reach);
        let points = [(); CANDIDATE_POINTS].map(|()| {
            let point = cell * width + I64Vec2::new(within(), within());
            let [x, z] = (point.as_dvec2() / width as f64).to_array();
            (point, self.seeds.clustering.sample(x, Some(f64::from(owner as u8) * 7.3), z))
        });
        let (mut best, mut highest) = points[0];
        for (point, value) in points {
            if value > highest {
                best = point;
                highest = value;
            }
        }
        (best, rng)
    }

    /// Whether a feature of this kind may stand within `radius` of `column`, whether or not the land lets it.
    pub fn is_near(&self, kind: FeatureKind, column: I64Vec2, radius: i64) -> bool {
        let Some(grid) = self.grids.iter().find(|grid| grid.kind == kind) else { return false };
        let Some(feature) = self.world.recipe().features.on(kind) else { return false };
        let mut cells = Footprint::around(column, radius).cells(FeatureGrid::cell_width(feature));
        cells.any(|cell| (self.place(grid, feature, cell).0 - column).abs().max_element() <= radius + grid.reach)
    }

    /// Whether a village or a temple may stand within `radius` of `column`.
    pub fn is_built_near(&self, column: I64Vec2, radius: i64) -> bool {
        [FeatureKind::Villages, FeatureKind::Temples].iter().any(|&kind| self.is_near(kind, column, radius))
    }

    /// Whether the biome at `column` is one of the feature's.
    pub fn allows(&mut self, feature: &Feature, column: I64Vec2) -> bool {
        if feature.biomes == BiomeSet::ALL {
            return true;
        }
        let climates = self.sites.climates(self.world, &[column]);
        feature.biomes.contains(climates[0].biome)
    }

    pub fn site(&mut self, column: I64Vec2) -> Option<Site> {
        self.sites.sample(self.world, &[column]).pop()
    }

    /// The site at `column`, if it is land that the feature may stand on, with room above.
    pub fn dry_site(&mut self, feature: &Feature, column: I64Vec2) -> Option<Site> {
        let heights = self.sites.waterline(self.world, [column])..i64::from(self.world.recipe().ceiling()) - 20;
        self.site(column).filter(|site| heights.contains(&site.y) && feature.biomes.contains(site.vegetation.biome))
    }

    pub fn lowest_ground(&mut self, columns: impl IntoIterator<Item = I64Vec2>) -> i64 {
        self.sites.heights(self.world, columns).into_iter().min().unwrap_or(i64::MIN)
    }

    pub fn lava_level(&self) -> i64 {
        lava_level(self.world.recipe())
    }

    /// The ids of some blocks. Reading the recipe added all that its features list to the palette.
    pub fn blocks<const N: usize>(&self, names: [&str; N]) -> Option<[BlockId; N]> {
        let ids: Option<Vec<_>> = names.iter().map(|name| self.world.recipe().palette.find(name)).collect();
        ids?.try_into().ok()
    }

    pub fn add_view(&mut self, eye: DVec3, target: DVec3) {
        self.views.push(FeatureView { eye, target });
    }
}
