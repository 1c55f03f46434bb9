//! Expanding-ring search for the nearest feature of a kind: plans ever larger squares round a place.
//!
//! Planning is too slow to cross an ocean. So if there is nothing nearby, a sparse scan of the ground picks the
//! nearest places that suit the feature, and the search goes on from those.

use fearless_simd::Level;
use glam::{DVec2, DVec3, I64Vec2, Vec3Swizzles};

use super::features::{
    CarverCache, FEATURE_GRIDS, FeatureGrid, FeatureSeeds, FeatureView, Footprint, PlacementList, Planner, SiteSampler,
};
use super::generator::Generator;
use super::pipeline::Stage;
use super::voxel::{BlockPos, TileKey, WORLD_RADIUS};
use super::world::World;
use crate::recipe::{BlockId, Feature, FeatureKind};

/// Planning round the starting place ends this many cells of the feature's grid away.
const NEARBY_CELLS: i64 = 32;
/// Planning round a place that the scan has picked ends this many cells away.
const REMOTE_CELLS: i64 = 16;
/// The scan ends this many blocks away.
const SCAN_RADIUS: i64 = 65_536;
/// Out to any radius, the scan's columns are no farther apart than that radius divided by this.
const SCAN_STEPS: i64 = 12;
/// The most places that the scan picks.
const MOST_REMOTE_PLACES: usize = 6;
/// In one square, at most this many planned features are checked against the real blocks.
const MOST_CHECKED: usize = 200;
/// A view of a tunnel is at least this many blocks beneath the ground.
const LEAST_TUNNEL_DEPTH: f64 = 4.0;

impl World {
    /// Where to stand to see the feature of this kind that is nearest to this x and z. Beyond 32 cells of the kind's
    /// grid, a nearer one may be missed. `None` if the kind is off, has no sites, or none is found.
    pub fn nearest(&self, kind: FeatureKind, from: [f64; 2]) -> Option<FeatureView> {
        let mut search = Search {
            world: self,
            seeds: FeatureSeeds::new(self.recipe()),
            grid: FEATURE_GRIDS.iter().find(|grid| grid.kind == kind)?,
            feature: self.recipe().features.on(kind)?,
            sites: SiteSampler::new(Level::new()),
            generator: Generator::default(),
        };
        let from = DVec2::from(from);
        search.around(from, NEARBY_CELLS).or_else(|| search.far_from(from))
    }
}

struct Search<'a> {
    world: &'a World,
    seeds: FeatureSeeds,
    grid: &'static FeatureGrid,
    feature: &'a Feature,
    sites: SiteSampler,
    generator: Generator,
}

impl Search<'_> {
    /// The nearest feature within `cells` cells of `centre`.
    fn around(&mut self, centre: DVec2, cells: i64) -> Option<FeatureView> {
        let distance = |view: &FeatureView| view.target.xz().distance(centre);
        let mut searched = 0.0;
        for doublings in 1..=cells.ilog2() {
            let radius = FeatureGrid::cell_width(self.feature) << doublings;
            let ring = searched..radius as f64;
            searched = ring.end;

            let mut views = self.planned_in(Footprint::around(centre.as_i64vec2(), radius));
            views.retain(|view| ring.contains(&distance(view)));
            views.retain(|view| view.eye.abs().max_element() < WORLD_RADIUS as f64);
            if self.is_tunnel() {
                views = self.without_unusable_tunnels(views);
            }
            views.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
            if let Some(view) = views.into_iter().take(MOST_CHECKED).find_map(|view| self.check(view)) {
                return Some(view);
            }
        }
        None
    }

    /// A feature near one of the nearest suitable places beyond [`NEARBY_CELLS`].
    fn far_from(&mut self, from: DVec2) -> Option<FeatureView> {
        let cell_width = FeatureGrid::cell_width(self.feature);
        let mut tried: Vec<DVec2> = Vec::new();
        let mut inner_radius = NEARBY_CELLS * cell_width;
        while inner_radius < SCAN_RADIUS {
            for place in self.suitable_places(from, inner_radius) {
                if tried.iter().any(|other| other.distance(place) < (REMOTE_CELLS * cell_width) as f64) {
                    continue;
                }
                tried.push(place);
                let found = self.around(place, REMOTE_CELLS);
                if found.is_some() || tried.len() == MOST_REMOTE_PLACES {
                    return found;
                }
            }
            inner_radius *= 2;
        }
        None
    }

    /// Columns between `inner_radius` and twice that from `centre` whose biome and height suit the feature,
    /// nearest first.
    fn suitable_places(&mut self, centre: DVec2, inner_radius: i64) -> Vec<DVec2> {
        let spacing = 2 * inner_radius / SCAN_STEPS;
        let mut offsets = Vec::new();
        for x in -SCAN_STEPS..=SCAN_STEPS {
            offsets.extend((-SCAN_STEPS..=SCAN_STEPS).map(|z| I64Vec2::new(x, z) * spacing));
        }
        offsets.retain(|offset| (inner_radius.pow(2)..=4 * inner_radius.pow(2)).contains(&offset.length_squared()));
        offsets.sort_by_key(|offset| offset.length_squared());
        let mut columns: Vec<_> = offsets.iter().map(|offset| centre.as_i64vec2() + offset).collect();
        columns.retain(|column| column.abs().max_element() < WORLD_RADIUS);

        let recipe = self.world.recipe();
        let lowest_land = i64::from(recipe.sea_level.max(recipe.min_y));
        let wants_land = self.feature.kind != FeatureKind::Monuments;
        let mut places = Vec::new();
        for (column, site) in columns.iter().zip(self.sites.sample(self.world.compiled(), &columns)) {
            if (site.y >= lowest_land) == wants_land && self.feature.biomes.contains(site.vegetation.biome) {
                places.push(column.as_dvec2());
            }
        }
        places
    }

    fn planned_in(&mut self, area: Footprint) -> Vec<FeatureView> {
        let mut planner = Planner {
            world: self.world.compiled(),
            seeds: &self.seeds,
            grids: &FEATURE_GRIDS,
            sites: &mut self.sites,
            carver_cache: &mut CarverCache::default(),
            placements: PlacementList::new(area),
            is_exterior: false,
            views: Vec::new(),
        };
        planner.place_all(self.grid, self.feature);
        planner.views
    }

    /// Tunnels are planned with no regard to the ground.
    fn is_tunnel(&self) -> bool {
        matches!(self.feature.kind, FeatureKind::Caves | FeatureKind::Ravines)
    }

    /// Drops the tunnels that are in the sky, the sea or the caves' lava. It is far quicker than [`Self::check`].
    fn without_unusable_tunnels(&mut self, mut views: Vec<FeatureView>) -> Vec<FeatureView> {
        if self.feature.kind == FeatureKind::Caves {
            let [_, _, _, lava_level] = self.feature.values();
            views.retain(|view| view.eye.y > lava_level);
        }
        let columns = views.iter().map(|view| view.eye.xz().floor().as_i64vec2());
        let heights = self.sites.heights(self.world.compiled(), columns);
        let is_deep = |(view, height): &(FeatureView, i64)| (height + 1) as f64 - view.eye.y > LEAST_TUNNEL_DEPTH;
        views.into_iter().zip(heights).filter(is_deep).map(|(view, _)| view).collect()
    }

    /// Checks a planned view against the real blocks. The camera of a tunnel must be inside that tunnel. Any other
    /// camera is raised until it is out of the ground.
    fn check(&mut self, view: FeatureView) -> Option<FeatureView> {
        let is_tunnel = self.is_tunnel();
        let at = view.eye.floor().as_i64vec3();
        let tile = self.generator.generate(self.world, TileKey::containing(at.xz().into(), 0), Stage::Full);
        let is_open = |rise: i32| {
            let block = tile.block(BlockPos { x: at.x, y: at.y as i32 + rise, z: at.z });
            matches!(block, Some(BlockId::AIR | BlockId::WATER))
        };
        if is_tunnel {
            let depth = f64::from(tile.ground_y(at.xz().into())?) - view.eye.y;
            return (is_open(0) && depth > LEAST_TUNNEL_DEPTH).then_some(view);
        }
        let rise = (0..128).find(|&rise| is_open(rise))?;
        Some(FeatureView { eye: view.eye + DVec3::Y * f64::from(rise), ..view })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recipe::Document;

    #[test]
    fn the_search_crosses_the_sea_to_an_island() {
        let text = "sea_level = 40\nheight = 128\nfeatures.caves = {}\nfeatures.water_lakes = {}
            functions.density = 'interpolated(clamp(300 - sqrt(x * x + z * z) / 4, 3, 90) - y)'";
        let world = World::new(Document::new("island", text).check().unwrap());
        for kind in [FeatureKind::Caves, FeatureKind::WaterLakes] {
            for from in [[900.0, 2000.0], [-9000.0, 300.0]] {
                let target = world.nearest(kind, from).unwrap().target.xz();
                assert!(target.length() < 1200.0 && target.dot(from.into()) > 0.0, "{kind:?} from {from:?}: {target}");
            }
        }
    }
}
